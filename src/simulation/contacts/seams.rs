//! Smooth seams for Rapier.
//!
//! Rapier collides a body with each wall alone. A body that rests on one wall has sunk into it a
//! little, so it meets the end of the next one side on, and trips. This corrects those contacts.

use rapier2d::pipeline::ModifiableManifold;
use rapier2d::prelude::SolverContact;

use super::outline::Outline;
use super::terrain::{Piece, Seam};
use crate::physics::{Vector, left_of};
use crate::rapier_0_36::bodies::{rounded, widened};

/// Rapier makes contacts across gaps of up to this many metres.
pub(super) const CONTACT_DISTANCE: f64 = 0.02;
/// It measures a gap along a side's normal, so a corner that it meets can be √2 times as far.
const SEAM_DISTANCE: f64 = 1.5 * CONTACT_DISTANCE;
/// Directions that differ by less than this many radians are the same, to f32.
const SAME_DIRECTION: f64 = 1e-4;

/// The seams of `piece` that `body` could be touching.
pub(super) fn seams_near<'a>(
    piece: &'a Piece,
    body: &'a Outline,
) -> impl Iterator<Item = &'a Seam> {
    piece.seams.iter().filter(|seam| body.gap_to_point(seam.point).width < SEAM_DISTANCE)
}

/// Corrects the contacts between a wall and a body. `wall_is_first` gives their order in
/// `contacts`.
pub(super) fn smooth(
    piece: &Piece,
    body: &Outline,
    wall_is_first: bool,
    contacts: &mut ModifiableManifold,
) {
    let sign = if wall_is_first { 1.0 } else { -1.0 };
    let normal = widened(*contacts.normal) * sign;
    for seam in seams_near(piece, body) {
        if body.is_disc() {
            if seam.hides_end_from(body.centre) {
                contacts.solver_contacts.clear();
            }
            continue;
        }
        let Some((face, neighbour)) = open_side(seam, core_point_nearest(body, seam.point)) else {
            return contacts.solver_contacts.clear();
        };
        let along = normal.dot(&seam.inward);
        let is_on_face = along.abs() < SAME_DIRECTION && normal.dot(&face) > 0.0;
        let is_on_ridge = neighbour.dot(&face) < 0.0
            && normal.dot(&neighbour) < SAME_DIRECTION
            && along < -SAME_DIRECTION;
        // A normal that leans along the wall belongs to its other end.
        if is_on_face || is_on_ridge || along >= SAME_DIRECTION {
            continue;
        }
        *contacts.normal = rounded(face * sign);
        contacts.solver_contacts.clear();
        // Each contact keeps its impulse in one of the manifold's points.
        let points = against_face(&piece.outline, face, body).take(contacts.manifold.points.len());
        for (id, (point, height)) in points.enumerate() {
            let (on_wall, on_body) = (rounded(point - face * height), rounded(point));
            let (anchor1, anchor2) =
                if wall_is_first { (on_wall, on_body) } else { (on_body, on_wall) };
            let (dist, tangent_velocity) = (height as f32, rounded(Vector::zeros()));
            let contact_id = [id as _];
            contacts.solver_contacts.push(SolverContact {
                anchor1,
                anchor2,
                dist,
                tangent_velocity,
                contact_id,
            });
        }
        return;
    }
}

/// The point of a rectangle's middle line that is nearest `point`. Unlike the rectangle's edge,
/// it never sinks through a wall.
fn core_point_nearest(body: &Outline, point: Vector) -> Vector {
    let core = body.half_size.add_scalar(-body.half_size.min());
    let local =
        body.to_local(point - body.centre).zip_map(&core, |part, most| part.clamp(-most, most));
    body.centre + body.to_world(local)
}

/// The walls at a seam cut the plane into wedges. If the seam's own wall bounds the wedge that
/// holds `point`, this gives its normal on that side, and the way along the wedge's other wall.
fn open_side(seam: &Seam, point: Vector) -> Option<(Vector, Vector)> {
    // It rises from 0 to 4 with the angle anticlockwise from the wall.
    let bearing = |direction: &Vector| {
        let cosine = direction.dot(&seam.inward) / direction.norm();
        if seam.inward.perp(direction) >= 0.0 { 1.0 - cosine } else { 3.0 + cosine }
    };
    let by_bearing = |a: &&Vector, b: &&Vector| bearing(a).total_cmp(&bearing(b));
    let first = seam.branches.iter().min_by(by_bearing)?;
    let last = seam.branches.iter().max_by(by_bearing)?;
    let (own, left) = (bearing(&(point - seam.point)), left_of(seam.inward));
    if own <= bearing(first) {
        Some((left, *first))
    } else {
        (own >= bearing(last)).then_some((-left, *last))
    }
}

/// The points at which a rectangle touches the face of `wall` whose normal is `face`, each with
/// its height above that face: the ends of the part of its lowest side that is over the wall.
fn against_face(
    wall: &Outline,
    face: Vector,
    body: &Outline,
) -> impl Iterator<Item = (Vector, f64)> {
    let down = body.to_local(-face);
    let (middle, half) = if down.x.abs() > down.y.abs() {
        (Vector::new(body.half_size.x.copysign(down.x), 0.0), Vector::new(0.0, body.half_size.y))
    } else {
        (Vector::new(0.0, body.half_size.y.copysign(down.y)), Vector::new(body.half_size.x, 0.0))
    };
    let (middle, half) = (body.centre + body.to_world(middle), body.to_world(half));
    let (along, half_along) = ((middle - wall.centre).dot(&wall.nose), half.dot(&wall.nose));
    let is_over = (body.centre - wall.centre).dot(&face) > 0.0
        && along.abs() < wall.half_size.x + half_along.abs();
    let ends = [-1.0, 1.0].map(|end: f64| {
        let clipped = (along + end * half_along).clamp(-wall.half_size.x, wall.half_size.x);
        let point = middle + half * ((clipped - along) / half_along);
        (point, (point - wall.centre).dot(&face))
    });
    let heights = -body.half_size.min()..CONTACT_DISTANCE;
    ends.into_iter().filter(move |(_, height)| is_over && heights.contains(height))
}

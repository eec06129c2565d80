//! One lane's bodies, and the arrows on its subject.

use dragline::{State, Thruster};
use egui::{Align2, Color32, Mesh, Rect, Shape, Stroke, Vec2, vec2};

use super::pen::Pen;
use super::{fins, orders, ship};
use crate::flight::{Member, Role};
use crate::scenario::schema::shorten;
use crate::style::figure;
use crate::window::lab::{Lab, Lane, drag_and_lift};
use crate::window::theme;

/// A larger swarm is drawn as an even sample of this many.
const MOST_DOTS: usize = 40_000;

pub fn draw(pen: &Pen, lab: &Lab, lane: &Lane, blend: f64) {
    let is_ghost = !std::ptr::eq(lane, &lab.driver);
    let (setup, colour) = (&lane.flight.scenario.setup, theme::lane(lane.flight.integrator()));
    for member in &lane.flight.members {
        if member.count > 1 {
            swarm(
                pen,
                lane,
                member,
                blend,
                if is_ghost { colour.gamma_multiply(0.5) } else { colour },
            );
            continue;
        }
        let Some((body, state)) = lane.blended(member.id, blend).next() else { continue };
        let centre = pen.camera.screen(state.position());
        let shot = match member.role {
            Role::Projectile(index) => setup.projectiles.get(index),
            Role::Shot if setup.ships.is_empty() => setup.projectiles.first(),
            _ => None,
        };
        let length = shot.map_or(0.0, |shot| shot.length);
        if length == 0.0 && !is_ghost {
            fins::draw(pen, &state, body.fins(), 1.0, theme::LIFT);
        }
        match member.role {
            Role::Ship(index) if is_ghost => {
                ship::outline(pen, &setup.ships[index], &state, colour)
            }
            Role::Ship(index) => {
                orders::draw(pen, &body, &state, lab.passed_waypoints(index));
                let own = theme::ship(index);
                ship::draw(pen, &setup.ships[index], &body, &state, own.unwrap_or(colour));
                let radius = pen.points(ship::drawn_radius(pen.camera, &setup.ships[index]));
                let name = (setup.ships.len() > 1).then(|| shorten(&member.name));
                let words: Vec<String> =
                    name.into_iter().chain(orders::activity(lab, index, &body, &state)).collect();
                if !words.is_empty() {
                    pen.keep_clear(centre, radius);
                    let above = centre - vec2(0.0, radius + 3.0);
                    pen.label(
                        above,
                        Align2::CENTER_BOTTOM,
                        &words.join(": "),
                        own.unwrap_or(theme::TEXT),
                    );
                }
            }
            Role::Crate(index) => {
                cargo(pen, setup.crates[index].size, &state, is_ghost.then_some(colour))
            }
            // A ship's shots linger, so they are kept small, and its ghosts' are left out.
            Role::Shot if !setup.ships.is_empty() && is_ghost => {}
            Role::Projectile(_) | Role::Shot => {
                let radius = pen.points(body.body().solid().map_or(0.0, |solid| solid.radius()));
                let radius = radius.clamp(
                    if body.is_flying() && setup.ships.is_empty() { 4.5 } else { 2.5 },
                    60.0,
                );
                if length > 0.0 {
                    let (width, fade) = if is_ghost { (1.0, 0.6) } else { (2.0, 1.0) };
                    let stroke = Stroke::new(width, colour.gamma_multiply(fade));
                    fins::rod(pen, &state, length, body.fins(), stroke);
                } else if is_ghost {
                    pen.painter.circle_stroke(centre, radius + 1.0, Stroke::new(1.3, colour));
                } else {
                    pen.painter.circle_filled(centre, radius, colour);
                    // A spoke shows that the ball rolls.
                    if shot.is_some_and(|shot| shot.turns) {
                        let rim = centre + Vec2::angled(-state.heading() as f32) * radius;
                        pen.painter
                            .line_segment([centre, rim], Stroke::new(1.3, theme::BACKGROUND));
                    }
                }
                if !is_ghost
                    && member.role != Role::Shot
                    && (2..=8).contains(&setup.projectiles.len())
                {
                    let below = centre + vec2(0.0, 8.0);
                    pen.label(below, Align2::CENTER_TOP, &shorten(&member.name), theme::TEXT);
                }
            }
        }
    }
}

fn swarm(pen: &Pen, lane: &Lane, member: &Member, blend: f64, colour: Color32) {
    let size = if member.count > 500 { 2.0 } else { 3.0 };
    let mut mesh = Mesh::default();
    let mut last = pen.camera.frame.min;
    for (body, state) in lane.blended(member.id, blend).step_by(member.count.div_ceil(MOST_DOTS)) {
        let centre = pen.camera.screen(state.position());
        // Neighbours in a dense fan share a pixel, and one dot does for them all.
        if pen.camera.frame.contains(centre) && centre.distance_sq(last) > 1.0 {
            let shade = if body.is_flying() { colour } else { colour.gamma_multiply(0.6) };
            mesh.add_colored_rect(Rect::from_center_size(centre, Vec2::splat(size)), shade);
            last = centre;
        }
    }
    pen.painter.add(mesh);
}

fn cargo(pen: &Pen, [length, width]: [f64; 2], state: &State, ghost: Option<Color32>) {
    let corners = [[0.5, 0.5], [0.5, -0.5], [-0.5, -0.5], [-0.5, 0.5]].map(|[along, across]| {
        pen.camera.screen(state.anchor([along * length, across * width]).position())
    });
    if let Some(colour) = ghost {
        pen.painter.add(Shape::closed_line(
            corners.to_vec(),
            Stroke::new(1.0, colour.gamma_multiply(0.45)),
        ));
        return;
    }
    pen.painter.add(Shape::convex_polygon(
        corners.to_vec(),
        theme::RAISED,
        Stroke::new(2.0, theme::SOLID),
    ));
    for corner in 0..2 {
        pen.painter.line_segment(
            [corners[corner], corners[corner + 2]],
            Stroke::new(1.0, theme::SOLID.gamma_multiply(0.6)),
        );
    }
}

/// Velocity, thrust, drag and lift. A ship's top speed and full thrust each have a fixed length; a
/// shot's forces are drawn against its weight.
pub fn arrows(pen: &Pen, lane: &Lane, blend: f64) {
    let (setup, world) = (&lane.flight.scenario.setup, lane.flight.simulation.world());
    let Some(member) = lane.subject_member().filter(|_| setup.ships.len() < 2) else { return };
    let subject = lane.blended(member.id, blend).nth(member.count / 2);
    let Some((body, state)) = subject.filter(|(body, _)| body.is_flying()) else { return };
    let (full_speed, full_force) = match (setup.ships.first(), setup.projectiles.first()) {
        (Some(vessel), _) => {
            let strongest = vessel.thrusters.iter().map(Thruster::thrust).reduce(f64::max);
            (vessel.ship.max_speed(), strongest.unwrap_or(vessel.ship.thrust()))
        }
        (None, Some(cannon)) => (cannon.speed.max(state.speed()), 9.81 * body.body().mass()),
        (None, None) => return,
    };
    let [drag, lift] = drag_and_lift(&body, world.wind());
    let arrows = [
        (state.velocity(), 105.0 / full_speed, theme::VELOCITY, "speed", "m/s"),
        (body.load().force(), 70.0 / full_force, theme::THRUST, "thrust", "N"),
        (drag, 70.0 / full_force, theme::DRAG, "drag", "N"),
        (lift, 70.0 / full_force, theme::LIFT, "lift", "N"),
    ];
    // A ship's arrows start at its rim, where they do not hide it.
    let rim =
        setup.ships.first().map_or(0.0, |vessel| 1.2 * ship::drawn_radius(pen.camera, vessel));
    // Shorter in a small view.
    let shrink = f64::from(pen.camera.frame.size().min_elem() / 500.0).powi(2).clamp(0.5, 1.0);
    for (vector, scale, colour, name, unit) in arrows {
        let size = vector[0].hypot(vector[1]);
        let (text, from) = (
            format!("{name} {} {unit}", figure(size)),
            state.with_heading(vector[1].atan2(vector[0])),
        );
        pen.arrow(from.anchor([rim, 0.0]).position(), vector, size * scale * shrink, colour, &text);
    }
}

//! What touching does to a shot: bounces, support and friction.

use super::mover::{Impulse, Mover};
use super::outline::Outline;
use super::sweep::Obstacle;
use super::terrain::Surface;
use crate::physics::{State, Vector, left_of};

/// The fraction of a speed that is taken for rounding. Normals are good to about this.
pub(super) const ROUNDING: f64 = 1e-10;
/// A wall absorbs the impulse on a body that rests on it, if the impulse is within 45° of its
/// normal.
const BRACED: f64 = std::f64::consts::FRAC_1_SQRT_2;

/// A bound on a vector: its part along `normal` is at least `least`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Limit {
    pub normal: Vector,
    pub least: f64,
}

/// The vector nearest `wanted` that keeps within `limits`, if any does. In a plane it is `wanted`
/// itself, or lies on one limit's edge, or where two edges cross.
pub(super) fn nearest_within(
    wanted: Vector,
    limits: impl Iterator<Item = Limit> + Clone,
) -> Option<Vector> {
    let is_allowed = |vector: &Vector| {
        let slack = ROUNDING * (wanted.amax() + vector.amax());
        limits.clone().all(|limit| vector.dot(&limit.normal) >= limit.least - slack)
    };
    if is_allowed(&wanted) {
        return Some(wanted);
    }
    let nearer = |a: &Vector, b: &Vector| {
        (a - wanted).norm_squared().total_cmp(&(b - wanted).norm_squared())
    };
    let on_edges = limits.clone().filter_map(|Limit { normal, least }| {
        let shortfall = least - wanted.dot(&normal);
        (shortfall > 0.0).then(|| wanted + normal * shortfall)
    });
    on_edges.filter(is_allowed).min_by(nearer).or_else(|| {
        let pairs = limits.clone().flat_map(|a| limits.clone().map(move |b| (a, b)));
        let corners = pairs.filter(|(a, b)| a.normal.perp(&b.normal) > ROUNDING).map(|(a, b)| {
            (left_of(a.normal) * b.least - left_of(b.normal) * a.least) / a.normal.perp(&b.normal)
        });
        corners.filter(is_allowed).min_by(nearer)
    })
}

/// The restitution for a bounce at `speed`, against a force that presses at `pressing` m/s². A
/// hop that would last less than a tick is left out, or a ball would take endless hops to settle.
pub(super) fn restitution(surface: Surface, speed: f64, pressing: f64, dt: f64) -> f64 {
    if 2.0 * surface.restitution * speed > pressing * dt { surface.restitution } else { 0.0 }
}

/// `velocity` after a bounce off fixed things, which would just stop it at `stopped`.
///
/// This is Moreau's rule: go on past `stopped` by the restitution's fraction of the way there. It
/// treats all that is touched at once, so a ball dropped into a groove comes straight back up, and
/// it can never add speed. Friction takes off at most its fraction of that push.
pub(super) fn rebound(
    velocity: Vector,
    stopped: Vector,
    restitution: f64,
    friction: f64,
) -> Vector {
    let push = (stopped - velocity) * (1.0 + restitution);
    let grip = (friction * push.norm() / stopped.norm()).min(1.0);
    velocity + push - stopped * grip
}

/// For a shot that lies on a surface, with `along` left of its acceleration once `support` m/s²
/// holds it up: its acceleration with friction, and the seconds until it stops sliding.
pub(super) fn slide(velocity: Vector, along: Vector, support: f64, friction: f64) -> (Vector, f64) {
    let (speed, grip) = (velocity.norm(), friction * support);
    if speed == 0.0 {
        return (along * (1.0 - grip / along.norm()).max(0.0), f64::INFINITY);
    }
    let acceleration = along - velocity * (grip / speed);
    let slowing = -acceleration.dot(&velocity) / speed;
    (acceleration, if grip > 0.0 && slowing > 0.0 { speed / slowing } else { f64::INFINITY })
}

/// A ship or crate, as shots meet it.
///
/// Its path through the tick is already settled, so an impulse changes its velocity at once but its
/// position only from the next tick.
pub(super) struct Hull {
    /// Its shape and motion at the start of the tick.
    pub obstacle: Obstacle<'static>,
    /// Its state at the end of the tick, with the impulses so far.
    pub end: State,
    pub is_struck: bool,
    /// Its mean acceleration over the tick, in m/s².
    acceleration: Vector,
    inverse_mass: f64,
    inverse_inertia: f64,
    /// The normals of the terrain that it rests on.
    braces: Vec<Vector>,
}

impl Hull {
    pub fn all(hulls: &[Mover], impulses: &[Impulse], dt: f64) -> Vec<Self> {
        let mut struck: Vec<Self> =
            hulls.iter().enumerate().map(|(index, hull)| Self::new(index, hull, dt)).collect();
        for push in impulses.iter().filter(|push| push.pair.1.mover().is_none()) {
            if let Some(target) = struck.get_mut(push.pair.0) {
                target.braces.push(push.normal);
            }
        }
        struck
    }

    fn new(index: usize, hull: &Mover, dt: f64) -> Self {
        let (start, end) = (hull.path.start, hull.path.end);
        let outline = Outline::of(&hull.solid, start.position, start.heading);
        let obstacle = Obstacle {
            velocity: (end.position - start.position) / dt,
            spin: if outline.is_disc() { 0.0 } else { (end.heading - start.heading) / dt },
            ..Obstacle::still(index, &hull.solid, outline)
        };
        Self {
            obstacle,
            end: hull.after(),
            is_struck: false,
            acceleration: if hull.pushed.is_some() {
                Vector::zeros()
            } else {
                hull.acceleration(dt)
            },
            inverse_mass: 1.0 / hull.mass,
            inverse_inertia: 1.0 / hull.inertia,
            braces: Vec::new(),
        }
    }

    /// The velocity of its point at `arm` from its centre, `left` seconds before the tick ends.
    pub fn velocity_at(&self, arm: Vector, left: f64) -> Vector {
        self.end.velocity - self.acceleration * left + left_of(arm) * self.end.spin
    }

    /// Bounces a shot off its point at `arm`. The shot has `mass` kg, and an inertia of
    /// `beta`·m·r². `relative` is the velocity of the shot's own point of contact, less that of
    /// this point. Returns the change in the shot's velocity.
    pub fn strike(
        &mut self,
        arm: Vector,
        normal: Vector,
        relative: Vector,
        (mass, beta): (f64, f64),
        surface: Surface,
    ) -> Vector {
        let brace = self.braces.iter().find(|brace| brace.dot(&normal) > BRACED);
        // Its changes of velocity and spin when the shot takes a unit impulse along `way`.
        let response = |direction: Vector| match brace {
            Some(brace) => ((brace * brace.dot(&direction) - direction) * self.inverse_mass, 0.0),
            None => (-direction * self.inverse_mass, -arm.perp(&direction) * self.inverse_inertia),
        };
        let parting = |direction: Vector| {
            direction / mass - response(direction).0 - left_of(arm) * response(direction).1
        };
        let tangent = left_of(normal);
        let slip_per_impulse = parting(tangent).dot(&tangent) + 1.0 / (beta * mass);
        let push =
            -(1.0 + surface.restitution) * relative.dot(&normal) / parting(normal).dot(&normal);
        // Friction comes second and at most ends the slip, so neither impulse can add energy.
        let slip = (relative + parting(normal) * push).dot(&tangent);
        let most = surface.friction * push;
        let impulse = normal * push - tangent * (slip / slip_per_impulse).min(most).max(-most);
        let (velocity, spin) = response(impulse);
        self.end.velocity += velocity;
        self.end.spin += spin;
        self.is_struck = true;
        impulse / mass
    }
}

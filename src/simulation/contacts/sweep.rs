//! When a disc on a parabola first touches something.

use super::mover::Other;
use super::outline::{Gap, Outline};
use super::terrain::{Piece, Seam, Surface};
use crate::physics::{Ground, Solid, Vector, left_of, unit};
use crate::spatial::Bounds;

/// Bounds conservative advancement. A flat face takes one advance and a curve about five, but a
/// graze only halves its distance in each.
const MOST_ADVANCES: usize = 64;
/// How much of its inner radius a turning crate may swing into a shot before it is noticed.
const SWING_DEPTH: f64 = 0.02;
/// The smallest radius of a shot, in contact skins. With less, rounding would hide which side of a
/// wall it is on.
const LEAST_RADIUS: f64 = 1000.0;

/// Motion under a steady acceleration.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ballistic {
    pub position: Vector,
    pub velocity: Vector,
    pub acceleration: Vector,
}

impl Ballistic {
    /// The steady motion that takes `seconds` from one point to the other.
    pub fn straight(from: Vector, to: Vector, seconds: f64) -> Self {
        Self { position: from, velocity: (to - from) / seconds, acceleration: Vector::zeros() }
    }

    pub fn after(&self, seconds: f64) -> Self {
        let gain = self.acceleration * seconds;
        let position = self.position + (self.velocity + gain / 2.0) * seconds;
        Self { position, velocity: self.velocity + gain, ..*self }
    }

    /// A parabola stays within a·t²/8 of its chord.
    pub fn bounds(&self, seconds: f64) -> Bounds {
        let sag = self.acceleration.amax() * seconds * seconds / 8.0;
        Bounds::between(self.position, self.after(seconds).position).grown(sag)
    }

    /// When it comes down on `ground`; infinity if it does not.
    pub fn time_to_land(&self, ground: Ground) -> f64 {
        let height = ground.height(self.position);
        if !(0.0..f64::INFINITY).contains(&height) {
            return f64::INFINITY;
        }
        time_to_close(height, self.velocity.y * ground.up, self.acceleration.y * ground.up)
    }
}

/// When a gap of `clearance` first closes, given the rate at which it opens and that rate's own;
/// infinity if it never does. Each root is in the form that subtracts no near equals.
fn time_to_close(clearance: f64, speed: f64, acceleration: f64) -> f64 {
    let discriminant = speed * speed - 2.0 * acceleration * clearance;
    if speed < 0.0 && discriminant >= 0.0 {
        2.0 * clearance / (discriminant.sqrt() - speed)
    } else if acceleration < 0.0 {
        (discriminant.sqrt() + speed) / -acceleration
    } else {
        f64::INFINITY
    }
}

/// Something that a shot can hit, as it is at one moment.
#[derive(Clone, Copy, Debug)]
pub(super) struct Obstacle<'a> {
    pub which: Other,
    pub outline: Outline,
    pub surface: Surface,
    pub seams: &'a [Seam],
    /// How its outline moves, in m/s and rad/s.
    pub velocity: Vector,
    pub spin: f64,
}

impl<'a> Obstacle<'a> {
    pub fn fixed(index: usize, piece: &'a Piece) -> Self {
        let Piece { outline, surface, ref seams, .. } = *piece;
        let (which, velocity) = (Other::Piece(index), Vector::zeros());
        Self { which, outline, surface, seams, velocity, spin: 0.0 }
    }

    /// Mover number `index`, held still.
    pub fn still(index: usize, solid: &Solid, outline: Outline) -> Self {
        let (which, surface) = (Other::Mover(index), Surface::of(solid));
        Self { which, outline, surface, seams: &[], velocity: Vector::zeros(), spin: 0.0 }
    }

    pub fn after(&self, seconds: f64) -> Self {
        let mut outline = self.outline;
        outline.centre += self.velocity * seconds;
        if self.spin != 0.0 {
            outline.nose = outline.to_world(unit(self.spin * seconds));
        }
        Self { outline, ..*self }
    }

    pub fn velocity_at(&self, point: Vector) -> Vector {
        self.velocity + left_of(point - self.outline.centre) * self.spin
    }

    /// The gap to a disc of `radius` at the start of `arc`. A disc whose centre is on a wall is on
    /// the side that it moves to, or else the side on which it can rest.
    fn gap_to(&self, arc: &Ballistic, radius: f64) -> Gap {
        let (Gap { width, mut normal }, skin) =
            (self.outline.gap_to_point(arc.position), self.outline.skin());
        if width.abs() < skin && self.outline.half_size.y == 0.0 && !self.outline.is_disc() {
            let (across, speed) =
                (left_of(self.outline.nose), arc.velocity.dot(&left_of(self.outline.nose)));
            let moves_off = speed.abs() > 1e-9 * arc.velocity.norm();
            normal =
                across * if moves_off { speed } else { -arc.acceleration.dot(&across) }.signum();
        }
        Gap { width: width - radius.max(LEAST_RADIUS * skin), normal }
    }

    fn seam_hiding_end_from(&self, point: Vector) -> Option<&Seam> {
        self.seams.iter().find(|seam| seam.hides_end_from(point))
    }

    /// The gap to a disc of `radius` at the start of `arc`, if they touch.
    pub fn touch(&self, arc: &Ballistic, radius: f64) -> Option<Gap> {
        let gap = self.gap_to(arc, radius);
        (gap.width <= self.outline.skin() && self.seam_hiding_end_from(arc.position).is_none())
            .then_some(gap)
    }

    /// When a disc of `radius` on `arc` next touches it, if that is within `horizon` seconds. One
    /// that touches it at the start does so again only if it presses in, or leaves and comes back.
    ///
    /// A convex shape lies wholly behind its tangent. So the disc can go on until it reaches the
    /// tangent at the nearest point, and look again from there.
    pub fn time_to_touch(&self, arc: &Ballistic, radius: f64, horizon: f64) -> Option<f64> {
        let skin = self.outline.skin();
        let swing = self.spin.abs() * self.outline.half_size.norm();
        let mut time = 0.0;
        for advance in 0..MOST_ADVANCES {
            let (now, disc) = (self.after(time), arc.after(time));
            let Gap { width: mut clearance, mut normal } = now.gap_to(&disc, radius);
            if clearance <= skin {
                match self.seam_hiding_end_from(disc.position) {
                    Some(seam) => {
                        normal = -seam.inward;
                        clearance = (disc.position - seam.point).dot(&normal) + skin;
                    }
                    None if advance > 0 => break,
                    None => clearance = skin / 2.0,
                }
            }
            let (speed, rate) = (disc.velocity.dot(&normal), disc.acceleration.dot(&normal));
            let reach = |surface_speed: f64| time_to_close(clearance, speed - surface_speed, rate);
            let mut step = reach(now.velocity_at(disc.position).dot(&normal));
            if swing > 0.0 {
                // The tangent turns with a crate, whose corners can come on at up to `swing`.
                let safe = reach(now.velocity.dot(&normal) + swing);
                step = step.min(safe.max(SWING_DEPTH * self.outline.half_size.min() / swing));
            }
            time += step;
            if time > horizon || time.is_nan() {
                return None;
            }
        }
        Some(time)
    }
}

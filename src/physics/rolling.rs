//! A ball on a surface: friction at the point of contact, and rolling resistance.
//!
//! Everything here is per unit of the ball's mass, and along the surface. It serves for
//! accelerations and for impulses alike.

/// The motion of a ball along a surface, or the rate of change of that motion.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Roll {
    /// The speed of its centre.
    pub centre: f64,
    /// Its spin times its radius. The ball rolls with no slip where this equals `centre`.
    pub rim: f64,
}

/// The range of values that a dry friction can take.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Friction {
    least: f64,
    most: f64,
}

impl Friction {
    /// Friction of up to `limit`, which takes whatever value holds things still.
    pub fn holding(limit: f64) -> Self {
        Self { least: -limit, most: limit }
    }

    /// Friction of `limit` against `motion`, or holding if there is no motion.
    pub fn against(motion: f64, limit: f64) -> Self {
        let sliding = -limit.copysign(motion);
        if motion == 0.0 { Self::holding(limit) } else { Self { least: sliding, most: sliding } }
    }

    /// The nearest that it can come to `wanted`.
    pub fn toward(self, wanted: f64) -> f64 {
        wanted.max(self.least).min(self.most)
    }
}

impl Roll {
    /// What is left of this once `grip` has acted against the slip and `resistance` against the
    /// spin. The ball's inertia is `beta`·m·r².
    ///
    /// By Gauss's principle the two frictions take the values, within their ranges, that leave the
    /// least kinetic energy. Resistance is chosen as if the grip held, and again if it does not.
    pub fn resisted(self, beta: f64, grip: Friction, resistance: Friction) -> Self {
        let momentum = self.centre + beta * self.rim;
        let rolling = (momentum + resistance.toward(-momentum)) / (1.0 + beta);
        let friction = grip.toward(rolling - self.centre);
        if friction == rolling - self.centre {
            return Self { centre: rolling, rim: rolling };
        }
        let spin_momentum = beta * self.rim - friction;
        let rim = (spin_momentum + resistance.toward(-spin_momentum)) / beta;
        Self { centre: self.centre + friction, rim }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SPHERE: f64 = 0.4;

    fn after(centre: f64, rim: f64, grip: f64, resistance: f64) -> [f64; 2] {
        let [grip, resistance] = [grip, resistance].map(Friction::holding);
        let roll = Roll { centre, rim }.resisted(SPHERE, grip, resistance);
        [roll.centre, roll.rim].map(|part| (part * 1e9).round() / 1e9)
    }

    #[test]
    fn a_sliding_sphere_rolls_on_at_five_sevenths_of_its_speed() {
        assert_eq!(after(7.0, 0.0, 100.0, 0.0), [5.0, 5.0]);
    }

    #[test]
    fn too_little_grip_leaves_it_slipping() {
        assert_eq!(after(7.0, 0.0, 1.0, 0.0), [6.0, 2.5]);
    }

    #[test]
    fn resistance_slows_a_ball_and_never_reverses_it() {
        assert_eq!(after(5.0, 5.0, 100.0, 1.4), [4.0, 4.0]);
        assert_eq!(after(5.0, 5.0, 100.0, 50.0), [0.0, 0.0]);
    }

    #[test]
    fn resistance_stronger_than_the_grip_stops_the_spin_and_leaves_a_slide() {
        assert_eq!(after(5.0, 5.0, 1.0, 50.0), [4.0, 0.0]);
    }
}

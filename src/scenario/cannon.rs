//! The cannon: the first projectile of a scenario with no ship, which the arrow keys aim.

use super::Scenario;
use super::schema::Section;
use super::setup::Projectile;
use super::table::Value;
use crate::{Keys, math};

/// In degrees per second: from level to upright in three seconds.
const BARREL_RATE: f64 = 30.0;
/// Left and Right change the speed by this fraction of itself per second, so slow and fast guns
/// feel alike.
const SPEED_RATE: f64 = 0.4;
/// In m/s. A fraction of zero would never grow, and no gun is faster than the upper end.
const SPEED_RANGE: [f64; 2] = [0.1, 2000.0];

impl Projectile {
    /// The speed, and the angle in degrees, after `keys` have been held for `dt` seconds. `None`
    /// if they do not move the barrel.
    pub fn steered(&self, keys: Keys, dt: f64) -> Option<(f64, f64)> {
        let sign = |more: bool, less: bool| f64::from(i8::from(more) - i8::from(less));
        let (raise, hasten) = (sign(keys.up(), keys.down()), sign(keys.right(), keys.left()));
        let [slowest, fastest] = SPEED_RANGE;
        let changed = self.speed * math::exp(hasten * SPEED_RATE * dt);
        let speed = if hasten == 0.0 {
            self.speed
        } else {
            changed.clamp(slowest, self.speed.max(fastest))
        };
        (raise != 0.0 || hasten != 0.0)
            .then_some((speed, (self.angle + raise * BARREL_RATE * dt) % 360.0))
    }
}

#[doc(hidden)]
impl Scenario {
    /// Moves the cannon's barrel, if there is a cannon, as holding `keys` for `dt` seconds does.
    pub fn steer_cannon(&mut self, keys: Keys, dt: f64) {
        let (position, setup) = (self.first_of(Section::Projectile), &mut self.setup);
        let cannon = setup.projectiles.first_mut().filter(|_| setup.ships.is_empty());
        let Some(cannon) = cannon else { return };
        let Some((speed, angle)) = cannon.steered(keys, dt) else { return };
        let table = &mut self.tables[position];
        cannon.speed = speed;
        table.put("speed", Value::Number(speed));
        // A cannon that aims itself goes on doing so.
        if cannon.aim.is_none() {
            cannon.turn_to(angle, &setup.stage);
            table.put("angle", Value::Number(angle));
        }
    }
}

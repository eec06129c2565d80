//! Projectiles.

use std::f64::consts::PI;

use crate::{Attractor, Ball, Body, Field, Fin, Predictor, Solid, State, Trajectory, World};

use super::{BODY_LIMIT, Stage, body};
use crate::error::{LARGEST, positive};
use crate::math;
use crate::scenario::table::{Checked, Table, fault};

/// The most that a shot may be asked to make. The search is of little use past a few.
pub const MOST_BOUNCES: u32 = 100;

#[derive(Clone, Debug, PartialEq)]
pub struct Projectile {
    pub name: String,
    pub body: Body,
    pub fins: Vec<Fin>,
    pub radius: f64,
    /// Along its nose, in metres; 0 for a ball.
    pub length: f64,
    /// Whether it has an inertia of its own, given or from its length.
    pub turns: bool,
    /// In degrees. Without one, a shot that turns leaves nose first.
    pub heading: Option<f64>,
    pub position: [f64; 2],
    pub speed: f64,
    /// In degrees.
    pub angle: f64,
    /// In degrees per second, anticlockwise; for a launch to the right, if it is backspin.
    pub spin: f64,
    /// Whether the spin turns the other way in a launch to the left.
    pub is_backspin: bool,
    /// Given in place of speed and angle, and kept to the bit.
    pub(super) velocity: Option<[f64; 2]>,
    pub towards: Option<[f64; 2]>,
    pub aim: Option<Trajectory>,
    /// With this, `aim` sees what is solid, and may use so many bounces.
    pub bounces: Option<u32>,
    /// Seconds after which it goes off, and stops. `aim` has it at the target then.
    pub fuse: Option<f64>,
    /// Whether it is meant to come to rest at the target.
    pub at_rest: bool,
    /// What `aim` may choose from, in m/s and in degrees.
    pub speed_range: Option<[f64; 2]>,
    pub angle_range: Option<[f64; 2]>,
    pub count: usize,
    /// In degrees.
    pub spread: f64,
}

impl Projectile {
    pub fn new(table: &Table, stage: &Stage) -> Checked<Self> {
        let position = table.vector("position").unwrap_or_default();
        let (velocity, towards) = (table.vector("velocity"), table.vector("towards"));
        let direction =
            ["angle", "towards", "aim"].into_iter().find(|key| table.get(key).is_some());
        let speed = match (table.amount("speed")?, direction) {
            (Some(_), None) => {
                return fault("speed", "`speed` needs `angle` or `towards`; or give `velocity`");
            }
            (None, Some(key)) => return fault(key, format!("`{key}` needs `speed`, in m/s")),
            (Some(0.0), Some("aim")) => {
                return fault("speed", "`aim` needs a `speed` greater than zero");
            }
            (speed, _) => speed.or(velocity.map(|[x, y]| math::hypot(x, y))).unwrap_or(0.0),
        };
        if towards == Some(position) {
            let why = "`towards` is the same point as `position`, so it gives no direction";
            return fault("towards", why);
        }
        let course = towards.map(|[x, y]| [x - position[0], y - position[1]]).or(velocity);
        let angle = course
            .map(|[x, y]| math::atan2(y, x).to_degrees())
            .or(table.number("angle"))
            .unwrap_or(0.0);

        let radius =
            table.number("radius").or(table.choice("ball").map(Ball::radius)).unwrap_or(0.1);
        let length = table.amount("length")?.unwrap_or(0.0);
        let mut body = shaped(table, body(table, stage, radius)?, radius, length)?;
        if let Some(ground) = stage.ground {
            if position[1] < ground {
                let why = format!(
                    "`position` is below the ground at {ground}; raise it, or lower `ground`"
                );
                return fault("position", why);
            }
            let lowest = towards.map_or(ground, |[_, y]| ground.min(y));
            body = table.blame("towards", body.with_ground(lowest))?;
        }
        let count = table.number("count").unwrap_or(1.0);
        if !(1.0..=BODY_LIMIT as f64).contains(&count) {
            let why =
                format!("`count` must be from 1 to the limit of 1,000,000 bodies, not {count}");
            return fault("count", why);
        }
        let bounces = table.amount("bounces")?;
        if bounces.is_some_and(|bounces| bounces > MOST_BOUNCES.into()) {
            return fault("bounces", format!("`bounces` must be at most {MOST_BOUNCES}"));
        }
        let fuse =
            table.number("fuse").map(|it| table.blame("fuse", positive("fuse", it))).transpose()?;
        let at_rest = table.flag("at_rest") == Some(true);
        if at_rest && fuse.is_some() {
            return fault("at_rest", "`fuse` and `at_rest` clash: keep only one of them");
        }
        let [speed_range, angle_range] =
            ["speed_range", "angle_range"].map(|key| table.vector(key));
        if speed_range.is_some_and(|[least, most]| least < 0.0 || most < least.max(1e-12)) {
            let why = "`speed_range` must be two speeds, slowest first, such as [5, 30]";
            return fault("speed_range", why);
        }
        if angle_range.is_some_and(|[least, most]| most < least) {
            let why = "`angle_range` must be two angles, least first, such as [0, 80]";
            return fault("angle_range", why);
        }
        Ok(Self {
            name: table.name().to_owned(),
            body,
            fins: Vec::new(),
            radius,
            length,
            turns: length > 0.0 || table.get("inertia").is_some(),
            heading: table.number("heading"),
            position,
            speed,
            angle,
            spin: table.number("spin").or(table.number("backspin")).unwrap_or(0.0),
            is_backspin: table.get("backspin").is_some(),
            velocity,
            towards,
            aim: table.choice("aim"),
            bounces: bounces.map(|bounces| bounces as u32),
            fuse,
            at_rest,
            speed_range,
            angle_range,
            count: count as usize,
            spread: table.amount("spread")?.unwrap_or(0.0),
        })
    }

    /// The velocity that a table's `speed` and direction give; zero where it has none.
    pub fn velocity_of(table: &Table) -> [f64; 2] {
        let is_launched = table.get("speed").is_some();
        let projectile = Self::new(table, &Stage::default()).ok().filter(|_| is_launched);
        projectile.map_or([0.0; 2], |projectile| projectile.launch().velocity())
    }

    /// Gives it an `angle`, in degrees, in place of a `velocity` or a point to fire `towards`.
    pub fn turn_to(&mut self, angle: f64, stage: &Stage) {
        (self.angle, self.velocity) = (angle, None);
        // A point below the ground had lowered the shot's own ground to it.
        if let (Some(_), Some(ground)) = (self.towards.take(), stage.ground) {
            self.body = self.body.with_ground(ground).unwrap_or(self.body);
        }
    }

    /// The shot before it is given its velocity.
    pub fn muzzle(&self) -> State {
        self.muzzle_at(self.angle)
    }

    /// The same, for a launch at `angle` degrees.
    pub(super) fn muzzle_at(&self, angle: f64) -> State {
        let heading = self.heading.unwrap_or(if self.turns { angle } else { 0.0 });
        State::at(self.position)
            .with_spin(self.spin_at(angle).to_radians())
            .with_heading(heading.to_radians())
    }

    /// Its anticlockwise spin in a launch at `angle` degrees.
    pub fn spin_at(&self, angle: f64) -> f64 {
        let is_leftward = (angle + 90.0).rem_euclid(360.0) > 180.0;
        if self.is_backspin && is_leftward { 0.0 - self.spin } else { self.spin }
    }

    /// This projectile with the spin for the side that `target` is on, whatever its angle. Aim
    /// needs one spin for all of its trials.
    pub fn spun_towards(&self, target: [f64; 2]) -> Self {
        let spin = self.spin_at(if target[0] < self.position[0] { 180.0 } else { 0.0 });
        Self { spin, is_backspin: false, ..self.clone() }
    }

    /// Whether it leaves pointing along its launch.
    pub fn is_nose_first(&self) -> bool {
        self.turns && self.heading.is_none()
    }

    /// That of a sphere with its radius and its drag, from k = ½·ρ·Cd·π·r².
    pub fn drag_coefficient(&self, air_density: f64) -> f64 {
        self.body.drag().k() / (air_density * PI * self.radius * self.radius / 2.0)
    }

    /// Predicts its free flight.
    pub fn predictor(&self, world: &World, attractors: &[Attractor]) -> Predictor<Field> {
        Predictor::new(world, &self.body).with_attractors(attractors).with_fins(&self.fins)
    }

    /// The shot down the middle of the fan.
    pub fn launch(&self) -> State {
        let muzzle = self.muzzle();
        self.velocity.map_or_else(
            || muzzle.launched(self.speed, self.angle.to_radians()),
            |v| muzzle.with_velocity(v),
        )
    }

    /// `count` shots, evenly across the spread.
    pub fn fan(&self, count: usize) -> Vec<State> {
        if count == 1 {
            return vec![self.launch()];
        }
        let angle =
            |index: usize| self.angle + self.spread * (index as f64 / (count - 1) as f64 - 0.5);
        let launch = |angle: f64| self.muzzle_at(angle).launched(self.speed, angle.to_radians());
        (0..count).map(angle).map(launch).collect()
    }
}

/// `body`, with the inertia and the solid shape that the table gives it.
fn shaped(table: &Table, body: Body, radius: f64, length: f64) -> Checked<Body> {
    let (has_inertia, resistance) =
        (table.get("inertia").is_some(), table.amount("rolling_resistance")?);
    if resistance.is_some_and(|it| it > 0.0) && (length > 0.0 || !has_inertia) {
        let why =
            "`rolling_resistance` is for a ball that rolls: give it an `inertia`, and no `length`";
        return fault("rolling_resistance", why);
    }
    let body = if length > 0.0 {
        // Unless it is given, the inertia is a uniform rod's.
        let inertia = body.mass() * (length * length + 4.0 * radius * radius) / 12.0;
        let rod = table.blame("length", Solid::rod(length, radius))?;
        table.blame("length", body.with_inertia(inertia.clamp(1e-12, LARGEST)))?.with_solid(rod)
    } else if has_inertia {
        body.with_solid(table.blame("radius", Solid::ball(radius, resistance.unwrap_or(0.0)))?)
    } else {
        body.with_solid(table.blame("radius", Solid::shot(radius))?)
    };
    table.apply("inertia", body, Body::with_inertia)
}

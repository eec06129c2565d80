//! A scenario's tables as the library's values, with defaults filled in and ranges checked.

use dragline::{Aim, Body, Drag, Predictor, Ship, Solid, Solution, State, Trajectory, Wall, World};

use super::schema::Section;
use super::table::{Checked, Table, Value, fault};

pub const BODY_LIMIT: usize = 1_000_000;
const TICK_LIMIT: u64 = 100_000_000;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Setup {
    pub stage: Stage,
    pub target: Target,
    pub projectiles: Vec<Projectile>,
    pub engines: Vec<Engine>,
    pub ships: Vec<Vessel>,
    pub walls: Vec<Wall>,
    pub crates: Vec<Crate>,
}

impl Setup {
    pub fn body_count(&self) -> usize {
        let shots: usize = self.projectiles.iter().map(|projectile| projectile.count).sum();
        shots + self.ships.len() + self.crates.len()
    }

    /// Builds one table, as the `index`th of its section.
    pub fn build(&mut self, table: &Table, index: usize) -> Checked<()> {
        fn place<T>(list: &mut Vec<T>, index: usize, item: T) {
            if index < list.len() { list[index] = item } else { list.push(item) }
        }
        match table.section {
            Section::World => self.stage = Stage::new(table)?,
            Section::Target => self.target = Target::new(table)?,
            Section::Projectile => {
                place(&mut self.projectiles, index, Projectile::new(table, &self.stage)?)
            }
            Section::Engine => place(&mut self.engines, index, Engine::new(table)?),
            Section::Ship => place(&mut self.ships, index, Vessel::new(table, &self.stage, index)?),
            Section::Wall => place(&mut self.walls, index, wall(table)?),
            Section::Crate => place(&mut self.crates, index, Crate::new(table)?),
            Section::View | Section::Input => {}
        }
        Ok(())
    }
}

/// The `[world]` table.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Stage {
    pub world: World,
    /// In kg/m³.
    pub air_density: f64,
    pub ground: Option<f64>,
    /// In seconds.
    pub duration: f64,
}

impl Stage {
    pub fn new(table: &Table) -> Checked<Self> {
        let mut world =
            World::default().with_integrator(table.choice("integrator").unwrap_or_default());
        world = table.blame(
            "gravity",
            world.with_gravity(table.vector("gravity").unwrap_or(world.gravity())),
        )?;
        world = table.blame("wind", world.with_wind(table.vector("wind").unwrap_or_default()))?;
        world = table.apply("tick_rate", world, World::with_tick_rate)?;
        world = table.apply("substeps", world, |world, count| world.with_substeps(count as u32))?;
        let duration = table.amount("duration")?.unwrap_or(10.0);
        check_ticks(&world, duration).or_else(|why| fault("duration", why))?;
        let air_density = table.amount("air_density")?.unwrap_or(1.225);
        Ok(Self { world, air_density, ground: table.number("ground"), duration })
    }
}

pub fn check_ticks(world: &World, duration: f64) -> Result<(), String> {
    if world.ticks_in(duration) <= TICK_LIMIT {
        return Ok(());
    }
    let rate = world.tick_rate();
    Err(format!("a `duration` of {duration} s at {rate} Hz is past the limit of 100,000,000 ticks"))
}

/// A point for projectiles to aim at. Nothing collides with it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Target {
    pub position: [f64; 2],
    pub velocity: [f64; 2],
    /// Seconds after which it starts again; 0 for never.
    period: f64,
}

impl Target {
    fn new(table: &Table) -> Checked<Self> {
        Ok(Self {
            position: table.vector("position").unwrap_or_default(),
            velocity: table.vector("velocity").unwrap_or_default(),
            period: table.amount("period")?.unwrap_or(0.0),
        })
    }

    pub fn at(&self, time: f64) -> [f64; 2] {
        [0, 1].map(|axis| self.position[axis] + self.velocity[axis] * self.age(time))
    }

    /// The position from which, moving at `velocity`, it would be at `point` at `time`.
    pub fn start_for(&self, point: [f64; 2], velocity: [f64; 2], time: f64) -> [f64; 2] {
        [0, 1].map(|axis| point[axis] - velocity[axis] * self.age(time))
    }

    fn age(&self, time: f64) -> f64 {
        if self.period > 0.0 { time % self.period } else { time }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Projectile {
    pub name: String,
    pub body: Body,
    pub radius: f64,
    pub position: [f64; 2],
    pub speed: f64,
    /// In degrees.
    pub angle: f64,
    /// Given in place of speed and angle, and kept to the bit.
    velocity: Option<[f64; 2]>,
    pub towards: Option<[f64; 2]>,
    pub aim: Option<Trajectory>,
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
            (speed, _) => speed.or(velocity.map(|[x, y]| x.hypot(y))).unwrap_or(0.0),
        };
        if towards == Some(position) {
            return fault(
                "towards",
                "`towards` is the same point as `position`, so it gives no direction",
            );
        }
        let course = towards.map(|[x, y]| [x - position[0], y - position[1]]).or(velocity);
        let angle =
            course.map(|[x, y]| y.atan2(x).to_degrees()).or(table.number("angle")).unwrap_or(0.0);

        let radius = table.number("radius").unwrap_or(0.1);
        let mut body =
            body(table, stage, radius)?.with_solid(table.blame("radius", Solid::shot(radius))?);
        if let Some(ground) = stage.ground {
            if position[1] < ground {
                let why = format!(
                    "`position` is below the ground at {ground}; raise it, or lower `ground`"
                );
                return fault("position", why);
            }
            body = table.blame(
                "towards",
                body.with_ground(towards.map_or(ground, |[_, y]| ground.min(y))),
            )?;
        }
        let count = table.number("count").unwrap_or(1.0);
        if !(1.0..=BODY_LIMIT as f64).contains(&count) {
            return fault(
                "count",
                format!("`count` must be from 1 to the limit of 1,000,000 bodies, not {count}"),
            );
        }
        Ok(Self {
            name: table.name().to_owned(),
            body,
            radius,
            position,
            speed,
            angle,
            velocity,
            towards,
            aim: table.choice("aim"),
            count: count as usize,
            spread: table.amount("spread")?.unwrap_or(0.0),
        })
    }

    /// The shot down the middle of the fan.
    pub fn launch(&self) -> State {
        let muzzle = State::at(self.position);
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
        (0..count)
            .map(|index| State::at(self.position).launched(self.speed, angle(index).to_radians()))
            .collect()
    }

    /// This projectile as it is fired at `time`: with `aim`, turned to hit the target.
    pub fn aimed(
        &self,
        world: &World,
        target: &Target,
        time: f64,
    ) -> dragline::Result<(Self, Option<Solution>)> {
        let Some(trajectory) = self.aim else { return Ok((self.clone(), None)) };
        let point = target.at(time);
        // Long enough for a shot straight up to come back down, and never past the tick limit.
        let duration = (3.0 * self.speed / world.gravity()[1].abs()).clamp(10.0, 120.0);
        let aim = Aim::new(State::at(self.position), self.speed, point)?.with_duration(duration)?;
        let aim = aim.with_target_velocity(target.velocity)?.with_trajectory(trajectory);
        let solution = Predictor::new(world, &self.body).aim(&aim)?;
        let body = self
            .body
            .ground()
            .map_or(Ok(self.body), |ground| self.body.with_ground(ground.min(point[1])))?;
        let (angle, velocity) = (solution.angle.to_degrees(), Some(solution.velocity));
        Ok((Self { body, angle, velocity, ..self.clone() }, Some(solution)))
    }
}

/// An engine part: the ship's keys that it replaces.
#[derive(Clone, Debug, PartialEq)]
pub struct Engine {
    pub name: String,
    pub figures: [(&'static str, f64); 3],
}

impl Engine {
    fn new(table: &Table) -> Checked<Self> {
        Ok(Self { name: table.name().to_owned(), figures: Self::figures_of(&ship(table)?) })
    }

    pub fn figures_of(ship: &Ship) -> [(&'static str, f64); 3] {
        [
            ("thrust", ship.thrust()),
            ("torque", ship.torque()),
            ("thrust_turn_ratio", ship.thrust_turn_ratio()),
        ]
    }
}

/// A `[[ship]]`: the library's ship, with its body and its weapon.
#[derive(Clone, Debug, PartialEq)]
pub struct Vessel {
    pub name: String,
    pub body: Body,
    pub radius: f64,
    pub start: State,
    pub ship: Ship,
    /// Anchors are `[forward, left]`, in metres.
    pub engine_anchor: [f64; 2],
    pub weapon_anchor: [f64; 2],
    pub weapon_speed: f64,
    pub shot: Body,
}

impl Vessel {
    fn new(table: &Table, stage: &Stage, index: usize) -> Checked<Self> {
        let (radius, team) = (table.number("radius").unwrap_or(0.5), index as u32 + 1);
        let hull = table.blame("radius", Solid::disc(radius))?.with_team(team);
        let body = table.apply("inertia", body(table, stage, radius)?, Body::with_inertia)?;

        let number = |key: &str, default: f64| table.number(key).unwrap_or(default);
        let shot = table.blame("weapon_mass", Body::new(number("weapon_mass", 0.05)))?;
        let shot = shot
            .with_drag(table.blame("weapon_drag", Drag::quadratic(number("weapon_drag", 0.0005)))?)
            .with_solid(
                table
                    .blame("weapon_radius", Solid::shot(number("weapon_radius", 0.08)))?
                    .with_team(team),
            );
        Ok(Self {
            name: table.name().to_owned(),
            body: if table.get("solid") == Some(&Value::Flag(false)) {
                body
            } else {
                body.with_solid(hull)
            },
            radius,
            start: start(table, 90.0),
            ship: ship(table)?,
            engine_anchor: table.vector("engine_anchor").unwrap_or([-0.7 * radius, 0.0]),
            weapon_anchor: table.vector("weapon_anchor").unwrap_or([radius, 0.0]),
            weapon_speed: table.amount("weapon_speed")?.unwrap_or(20.0),
            shot: table.blame(
                "ground",
                stage.ground.map_or(Ok(shot), |ground| shot.with_ground(ground)),
            )?,
        })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Crate {
    pub name: String,
    pub body: Body,
    pub start: State,
    pub size: [f64; 2],
}

impl Crate {
    pub const DEFAULT_SIZE: [f64; 2] = [1.0, 1.0];

    fn new(table: &Table) -> Checked<Self> {
        let size = table.vector("size").unwrap_or(Self::DEFAULT_SIZE);
        let solid = table.blame("size", Solid::rectangle(size))?;
        let solid = surface(table, solid, Solid::with_restitution, Solid::with_friction)?;
        let body = body(table, &Stage::default(), 1.0)?.with_solid(solid);
        let inertia = body.mass() * (size[0] * size[0] + size[1] * size[1]) / 12.0;
        let body = table.blame("size", body.with_inertia(inertia.clamp(1e-12, 1e12)))?;
        Ok(Self { name: table.name().to_owned(), body, start: start(table, 0.0), size })
    }
}

type Builder<T> = fn(T, f64) -> dragline::Result<T>;

fn wall(table: &Table) -> Checked<Wall> {
    let (Some(from), Some(to)) = (table.vector("from"), table.vector("to")) else {
        return fault("from", "a [[wall]] needs both `from` and `to`");
    };
    let wall = Wall::new(from, to)
        .or_else(|_| fault("to", "a wall's `from` and `to` must be different points"))?;
    surface(table, wall, Wall::with_restitution, Wall::with_friction)
}

fn surface<T>(table: &Table, bare: T, restitution: Builder<T>, friction: Builder<T>) -> Checked<T> {
    let bouncy = table
        .blame("restitution", restitution(bare, table.number("restitution").unwrap_or(0.3)))?;
    table.blame("friction", friction(bouncy, table.number("friction").unwrap_or(0.5)))
}

fn start(table: &Table, default_heading: f64) -> State {
    State::at(table.vector("position").unwrap_or_default())
        .with_velocity(table.vector("velocity").unwrap_or_default())
        .with_heading(table.number("heading").unwrap_or(default_heading).to_radians())
        .with_spin(table.number("spin").unwrap_or(0.0).to_radians())
}

fn body(table: &Table, stage: &Stage, radius: f64) -> Checked<Body> {
    let body = table.apply("mass", Body::default(), Body::with_mass)?;
    table.blame("radius", Solid::disc(radius))?;
    let drag = table.apply("drag", Drag::default(), |_, k| Drag::quadratic(k))?;
    let drag = table
        .apply("drag_coefficient", drag, |_, cd| Drag::sphere(cd, radius, stage.air_density))?;
    let drag = table.apply("side_drag", drag, Drag::with_side_drag)?;
    Ok(body.with_drag(drag.with_law(table.choice("drag_law").unwrap_or_default())))
}

fn ship(table: &Table) -> Checked<Ship> {
    let figures: [(&'static str, Builder<Ship>); 13] = [
        ("thrust", Ship::with_thrust),
        ("torque", Ship::with_torque),
        ("max_speed", Ship::with_max_speed),
        ("max_turn_rate", |ship, degrees| ship.with_max_turn_rate(degrees.to_radians())),
        ("brake", Ship::with_brake),
        ("side_thrust", Ship::with_side_thrust),
        ("smoothing", Ship::with_smoothing),
        ("thrust_turn_ratio", Ship::with_thrust_turn_ratio),
        ("spin_damping", Ship::with_spin_damping),
        ("tolerance", Ship::with_tolerance),
        ("slow_radius", Ship::with_slow_radius),
        ("hold_radius", Ship::with_hold_radius),
        ("creep_speed", Ship::with_creep_speed),
    ];
    let chosen = Ship::default()
        .with_drive(table.choice("drive").unwrap_or_default())
        .with_settle(table.choice("settle").unwrap_or_default())
        .with_turning(table.choice("turning").unwrap_or_default())
        .with_arrival(table.choice("arrival").unwrap_or_default());
    figures.into_iter().try_fold(chosen, |ship, (key, builder)| table.apply(key, ship, builder))
}

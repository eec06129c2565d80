//! A scenario's tables as the library's values, with defaults filled in and ranges checked.

mod aiming;
mod obstacle;
mod part;
mod projectile;
mod target;
mod vessel;

use crate::{
    Attractor, Ball, Body, ContactModel, Drag, Fin, Simulation, Solid, State, Thruster, Wall, World,
};

pub use aiming::{Aimed, Aiming};
pub use obstacle::{Crate, attractor};
pub use part::Mounted;
pub use projectile::{MOST_BOUNCES, Projectile};
pub use target::Target;
pub use vessel::{EnginePart, Vessel};

use super::schema::Section;
use super::table::{Checked, Table, fault};

pub const BODY_LIMIT: usize = 1_000_000;
const TICK_LIMIT: u64 = 100_000_000;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Setup {
    pub stage: Stage,
    pub target: Target,
    pub projectiles: Vec<Projectile>,
    pub engines: Vec<EnginePart>,
    pub ships: Vec<Vessel>,
    /// Each `[[wall]]`'s in turn. One with `points` has several.
    pub walls: Vec<Wall>,
    /// Where each `[[wall]]`'s part of `walls` starts.
    pub wall_starts: Vec<usize>,
    pub crates: Vec<Crate>,
    pub attractors: Vec<Attractor>,
    /// Each is also among the `fins` of its body.
    pub fins: Vec<Mounted<Fin>>,
    /// Each is also among the `thrusters` of its ship.
    pub thrusters: Vec<Mounted<Thruster>>,
}

impl Setup {
    /// Whether the first ship is a boat, so that the wind is shown as a current.
    pub fn is_afloat(&self) -> bool {
        self.ships.first().is_some_and(Vessel::is_boat)
    }

    pub fn body_count(&self) -> usize {
        let shots: usize = self.projectiles.iter().map(|projectile| projectile.count).sum();
        shots + self.ships.len() + self.crates.len()
    }

    /// The corners of each `[[wall]]`, in order.
    pub fn outlines(&self) -> impl Iterator<Item = Vec<[f64; 2]>> {
        let ends = self.wall_starts.iter().skip(1).copied().chain([self.walls.len()]);
        self.wall_starts.iter().zip(ends).map(|(&start, end)| {
            let onward = self.walls[start..end].iter().map(|wall| wall.ends()[1]);
            [self.walls[start].ends()[0]].into_iter().chain(onward).collect()
        })
    }

    /// Whether a shot has anything to hit.
    pub fn has_solids(&self) -> bool {
        !(self.walls.is_empty() && self.crates.is_empty() && self.ships.is_empty())
            || self.attractors.iter().any(|attractor| attractor.radius() > 0.0)
    }

    /// All but the projectiles, at the start: ships first, and then crates.
    pub fn level(&self, world: World) -> crate::Result<Simulation> {
        let mut level = Simulation::new(world);
        level.set_contact_model(self.stage.contacts);
        level.set_walls(self.walls.iter().copied());
        level.set_attractors(self.attractors.iter().copied());
        for vessel in &self.ships {
            vessel.add_to(&mut level)?;
        }
        for cargo in &self.crates {
            let id = level.add(cargo.body, cargo.start)?;
            level.set_fins(id, &cargo.fins)?;
        }
        Ok(level)
    }

    /// The name of the body with this id in [`Self::level`].
    pub fn name_in_level(&self, id: crate::BodyId) -> &str {
        let ships = self.ships.iter().map(|vessel| vessel.name.as_str());
        let mut names = ships.chain(self.crates.iter().map(|cargo| cargo.name.as_str()));
        names.nth(id.0 as usize).unwrap_or_default()
    }

    /// Makes `walls` those of the `index`th `[[wall]]`.
    fn place_walls(&mut self, index: usize, walls: Vec<Wall>) {
        if index == self.wall_starts.len() {
            self.wall_starts.push(self.walls.len());
        }
        let start = self.wall_starts[index];
        let end = self.wall_starts.get(index + 1).copied().unwrap_or(self.walls.len());
        let new_end = start + walls.len();
        self.walls.splice(start..end, walls);
        if new_end != end {
            self.wall_starts[index + 1..]
                .iter_mut()
                .for_each(|later| *later = *later - end + new_end);
        }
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
            Section::Engine => place(&mut self.engines, index, EnginePart::new(table)?),
            Section::Ship => place(&mut self.ships, index, Vessel::new(table, &self.stage, index)?),
            Section::Wall => self.place_walls(index, obstacle::walls(table)?),
            Section::Crate => place(&mut self.crates, index, Crate::new(table)?),
            Section::Attractor => place(&mut self.attractors, index, attractor(table)?),
            Section::Fin => place(&mut self.fins, index, Mounted::fin(table, &self.stage)?),
            Section::Thruster => place(&mut self.thrusters, index, Mounted::thruster(table)?),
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
    pub contacts: ContactModel,
    /// In seconds.
    pub duration: f64,
}

impl Stage {
    pub fn new(table: &Table) -> Checked<Self> {
        let mut world =
            World::default().with_integrator(table.choice("integrator").unwrap_or_default());
        let gravity = table.vector("gravity").unwrap_or(world.gravity());
        world = table.blame("gravity", world.with_gravity(gravity))?;
        world = table.blame("wind", world.with_wind(table.vector("wind").unwrap_or_default()))?;
        world = table.apply("tick_rate", world, World::with_tick_rate)?;
        world = table.apply("substeps", world, |world, count| world.with_substeps(count as u32))?;
        let duration = table.amount("duration")?.unwrap_or(10.0);
        check_ticks(&world, duration).or_else(|why| fault("duration", why))?;
        let air_density = table.amount("air_density")?.unwrap_or(1.225);
        let (ground, contacts) =
            (table.number("ground"), table.choice("contacts").unwrap_or_default());
        Ok(Self { world, air_density, ground, contacts, duration })
    }
}

pub fn check_ticks(world: &World, duration: f64) -> Result<(), String> {
    if world.ticks_in(duration) <= TICK_LIMIT {
        return Ok(());
    }
    let rate = world.tick_rate();
    Err(format!("a `duration` of {duration} s at {rate} Hz is past the limit of 100,000,000 ticks"))
}

type Builder<T> = fn(T, f64) -> crate::Result<T>;

fn start(table: &Table, default_heading: f64) -> State {
    State::at(table.vector("position").unwrap_or_default())
        .with_velocity(table.vector("velocity").unwrap_or_default())
        .with_heading(table.number("heading").unwrap_or(default_heading).to_radians())
        .with_spin(table.number("spin").unwrap_or(0.0).to_radians())
}

fn body(table: &Table, stage: &Stage, radius: f64) -> Checked<Body> {
    let ball: Option<Ball> = table.choice("ball");
    let usual = table.blame("ball", Body::new(ball.map_or(1.0, Ball::mass)))?;
    let body = table.apply("mass", usual, Body::with_mass)?;
    table.blame("radius", Solid::disc(radius))?;
    let drag = match ball {
        Some(ball) => ball_drag(table, ball, radius, stage.air_density)?,
        None => given_drag(table, radius, stage.air_density)?,
    };
    let drag = table.apply("spin_decay", drag, Drag::with_spin_decay)?;
    Ok(body.with_drag(table.apply("linear_drag", drag, Drag::with_linear)?))
}

fn given_drag(table: &Table, radius: f64, air_density: f64) -> Checked<Drag> {
    let drag = table.apply("drag", Drag::default(), |_, k| Drag::quadratic(k))?;
    let drag =
        table.apply("drag_coefficient", drag, |_, cd| Drag::sphere(cd, radius, air_density))?;
    let drag = table.apply("lift", drag, |drag, lift| drag.with_lift(lift, radius, air_density))?;
    let drag = table.apply("side_drag", drag, Drag::with_side_drag)?;
    Ok(drag.with_law(table.choice("drag_law").unwrap_or_default()))
}

fn ball_drag(table: &Table, ball: Ball, radius: f64, air_density: f64) -> Checked<Drag> {
    let keys = ["drag", "drag_coefficient", "drag_law", "lift"];
    match keys.into_iter().find(|key| table.get(key).is_some()) {
        Some(key) => {
            let why = "a real ball has its own drag and lift, so keep only one of them";
            fault(key, format!("`ball` and `{key}` clash: {why}"))
        }
        None => table.blame("radius", Drag::ball(ball, radius, air_density)),
    }
}

//! The grid of shots in a sweep, and flying a stretch of it.

use std::ops::Range;

use dragline::{Attractor, Body, Fin, Outcome, Predictor, State};

use crate::failure::Failure;
use crate::scenario::schema::{Kind, Section, shorten};
use crate::scenario::setup::{Mounted, Projectile, Stage, Target};
use crate::scenario::table::Table;
use crate::scenario::{Place, Scenario, value};

const SHOT_LIMIT: u64 = 100_000_000;

/// One `--vary`.
pub struct Axis {
    pub path: String,
    pub count: u64,
    /// How many shots pass between its changes. The last axis changes with every shot.
    stride: u64,
    ends: [f64; 2],
    /// A power of ten that makes both ends whole, if there is one.
    scale: Option<f64>,
    place: Place,
}

impl Axis {
    fn parse(scenario: &Scenario, text: &str) -> Result<Self, String> {
        let form = || "write it as NAME.KEY=FROM:TO:COUNT, such as ball.angle=5:85:81".to_owned();
        let (path, range) = text.rsplit_once('=').ok_or_else(form)?;
        let numbers: Vec<f64> = range
            .split(':')
            .map(|part| part.trim().parse())
            .collect::<Result<_, _>>()
            .map_err(|_| form())?;
        let [from, to, count] = numbers[..] else { return Err(form()) };
        let place = scenario.resolve(path)?;
        let (key, kind) = place.field;
        if kind == Kind::Vector {
            return Err(format!("`{key}` is a vector: vary {path}.x or {path}.y"));
        } else if !matches!(kind, Kind::Number | Kind::Whole) || matches!(key, "count" | "spread") {
            return Err(format!("`{key}` is not a number of a single shot"));
        } else if !matches!(
            place.section,
            Section::World | Section::Projectile | Section::Attractor | Section::Fin
        ) {
            return Err(
                "only the keys of a projectile, its fins, an attractor or the world can be varied"
                    .to_owned(),
            );
        } else if !(count >= 1.0 && count.fract() == 0.0) {
            return Err(format!("the count must be a whole number, 1 or more, not {count}"));
        }
        value::checked_number(place.field, from).and(value::checked_number(place.field, to))?;
        let is_whole_at =
            |scale: &f64| [from, to].iter().all(|end| (end * scale).round() / scale == *end);
        let scale = (0..16).map(|digits| 10f64.powi(digits)).find(is_whole_at);
        let axis = Self {
            path: path.to_owned(),
            count: count as u64,
            stride: 1,
            ends: [from, to],
            scale,
            place,
        };
        // If the first step is whole, so are the rest.
        value::checked_number(place.field, axis.value(1.min(axis.count - 1)))?;
        Ok(axis)
    }

    /// Which of this axis's values a shot has.
    pub fn step_of(&self, shot: u64) -> u64 {
        shot / self.stride % self.count
    }

    /// Worked out in whole numbers and divided once, so that 0.1:0.5:5 holds 0.3 as a person
    /// would type it, and not 0.30000000000000004.
    pub fn value(&self, step: u64) -> f64 {
        let (steps, scale) = ((self.count - 1) as f64, self.scale.unwrap_or(1.0));
        let [from, to] = self.ends.map(|end| self.scale.map_or(end, |scale| (end * scale).round()));
        match step {
            0 => self.ends[0],
            _ if step + 1 == self.count => self.ends[1],
            _ => (from * steps + (to - from) * step as f64) / (steps * scale),
        }
    }
}

pub struct Grid {
    pub axes: Vec<Axis>,
    pub shots: u64,
    /// Which of the scenario's projectiles is flown.
    pub projectile: usize,
    /// The world's, the projectile's, and each attractor's.
    tables: Vec<Table>,
    target: Target,
}

pub struct Shot {
    pub stage: Stage,
    pub attractors: Vec<Attractor>,
    pub body: Body,
    pub fins: Vec<Fin>,
    pub launch: State,
}

impl Grid {
    pub fn new(scenario: &Scenario, varied: &[String]) -> Result<Self, Failure> {
        let mut axes: Vec<Axis> = Vec::new();
        for text in varied {
            let axis = Axis::parse(scenario, text)
                .map_err(|why| format!("--vary {}: {why}", shorten(text)))?;
            let rivals = axis
                .place
                .section
                .rivals()
                .iter()
                .filter(|keys| keys.contains(&axis.place.field.0));
            let is_rival = |key: &str| {
                key != axis.place.field.0 && rivals.clone().any(|keys| keys.contains(&key))
            };
            if let Some(other) =
                axes.iter().find(|other| other.place == axis.place || is_rival(other.place.field.0))
            {
                return Err(format!(
                    "--vary: {} and {} clash: keep only one of them",
                    other.path, axis.path
                )
                .into());
            }
            axes.push(axis);
        }
        let mut shots = 1u64;
        for axis in axes.iter_mut().rev() {
            (axis.stride, shots) = (shots, shots.saturating_mul(axis.count));
        }
        if shots > SHOT_LIMIT {
            return Err(Failure::new("the sweep is past the limit of 100,000,000 shots"));
        }
        let named = axes
            .iter()
            .filter(|axis| axis.place.section == Section::Projectile)
            .map(|axis| axis.place.index);
        let owners = axes.iter().filter(|axis| axis.place.section == Section::Fin).map(|axis| {
            let on = &scenario.setup.fins[axis.place.index].on;
            let owner = scenario.setup.projectiles.iter().position(|shot| shot.name == *on);
            owner.ok_or_else(|| format!("--vary: {} is not on a projectile", axis.path))
        });
        let mut named = named.chain(owners.collect::<Result<Vec<_>, _>>()?);
        let projectile = named.next().unwrap_or(0);
        if named.any(|other| other != projectile) {
            return Err(Failure::new("--vary names two projectiles: a sweep flies one"));
        }
        let table = scenario.tables_in(Section::Projectile).get(projectile);
        let table = table.ok_or_else(|| "the scenario has no [[projectile]]".to_owned())?.clone();
        let mut tables = vec![scenario.tables_in(Section::World)[0].clone(), table];
        tables.extend_from_slice(scenario.tables_in(Section::Attractor));
        tables.extend_from_slice(scenario.tables_in(Section::Fin));
        Ok(Self { axes, shots, projectile, tables, target: scenario.setup.target })
    }

    /// The shots at the corners of the grid, where its figures are at their most extreme.
    pub fn corners(&self) -> Result<Vec<Shot>, Failure> {
        let mut corners = vec![0];
        for axis in self.axes.iter().filter(|axis| axis.count > 1).take(10) {
            corners
                .extend(corners.clone().iter().map(|shot| shot + (axis.count - 1) * axis.stride));
        }
        corners.into_iter().map(|shot| self.build(shot, &mut self.tables.clone())).collect()
    }

    pub fn values(&self, shot: u64) -> impl Iterator<Item = f64> {
        self.axes.iter().map(move |axis| axis.value(axis.step_of(shot)))
    }

    /// "ball.angle = 40, ball.drag = 0.01".
    pub fn describe(&self, shot: u64) -> String {
        let pairs = self
            .axes
            .iter()
            .zip(self.values(shot))
            .map(|(axis, value)| format!("{} = {}", axis.path, tidy(value)));
        pairs.collect::<Vec<_>>().join(", ")
    }

    fn build(&self, shot: u64, tables: &mut [Table]) -> Result<Shot, Failure> {
        let refuse = |why: String| Failure::new(format!("at {}: {why}", self.describe(shot)));
        let first_fin = tables.partition_point(|table| table.section < Section::Fin);
        for (axis, number) in self.axes.iter().zip(self.values(shot)) {
            let table = &mut tables[match axis.place.section {
                Section::World => 0,
                Section::Projectile => 1,
                Section::Fin => first_fin + axis.place.index,
                _ => 2 + axis.place.index,
            }];
            axis.place.put(table, value::checked_number(axis.place.field, number).map_err(refuse)?);
        }
        let stage = Stage::new(&tables[0]).map_err(|fault| refuse(fault.message))?;
        let mut projectile =
            Projectile::new(&tables[1], &stage).map_err(|fault| refuse(fault.message))?;
        for table in &tables[first_fin..] {
            let mounted = Mounted::fin(table, &stage).map_err(|fault| refuse(fault.message))?;
            projectile.fins.extend((mounted.on == projectile.name).then_some(mounted.part));
        }
        let attractors = tables[2..first_fin].iter().map(crate::scenario::setup::attractor);
        let attractors: Vec<Attractor> =
            attractors.collect::<Result<_, _>>().map_err(|fault| refuse(fault.message))?;
        if projectile.aim.is_some() {
            projectile = projectile.aimed(&stage.world, &attractors, &self.target)?.shot;
        }
        Ok(Shot {
            stage,
            attractors,
            body: projectile.body,
            launch: projectile.launch(),
            fins: projectile.fins,
        })
    }

    /// Each shot's starting x, and how it ended. Those that differ only in their launch fly as
    /// one swarm, wherever in the stretch they lie.
    pub fn fly(&self, stretch: Range<u64>) -> Result<Vec<(f64, Outcome)>, Failure> {
        let is_launch = |axis: &Axis| {
            axis.place.section == Section::Projectile
                && matches!(
                    axis.place.field.0,
                    "speed" | "angle" | "velocity" | "position" | "spin" | "backspin" | "heading"
                )
        };
        let shared = |shot: u64| -> u64 {
            self.axes
                .iter()
                .filter(|axis| !is_launch(axis))
                .map(|axis| axis.step_of(shot) * axis.stride)
                .sum()
        };
        let mut order: Vec<(u64, u64)> = stretch.map(|shot| (shared(shot), shot)).collect();
        order.sort_unstable();

        let mut tables = self.tables.clone();
        let mut flown = Vec::with_capacity(order.len());
        for swarm in order.chunk_by(|a, b| a.0 == b.0) {
            let Shot { stage, attractors, body, fins, launch } =
                self.build(swarm[0].1, &mut tables)?;
            let rest =
                swarm[1..].iter().map(|&(_, shot)| Ok(self.build(shot, &mut tables)?.launch));
            let launches: Vec<State> =
                [Ok(launch)].into_iter().chain(rest).collect::<Result<_, Failure>>()?;
            let outcomes = Predictor::new(&stage.world, &body)
                .with_attractors(&attractors)
                .with_fins(&fins)
                .outcomes(&launches, stage.duration)?;
            let starts = launches.iter().map(|launch| launch.position()[0]);
            flown.extend(swarm.iter().map(|&(_, shot)| shot).zip(starts.zip(outcomes)));
        }
        flown.sort_unstable_by_key(|(shot, _)| *shot);
        Ok(flown.into_iter().map(|(_, result)| result).collect())
    }
}

/// A grid value for people, to ten digits.
pub fn tidy(value: f64) -> f64 {
    format!("{value:.9e}").parse().unwrap_or(value)
}

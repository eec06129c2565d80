//! Previews in random levels, which are disturbed just before, against the flights that follow.
//!
//! `DRAGLINE_PREVIEWS` sets how many to check, and `DRAGLINE_SEED` the first level's seed.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use super::*;
use crate::levels;

const PREVIEWS_PER_LEVEL: u64 = 5;
const SECONDS: f32 = 2.0;

/// A game in the making. Lengths are given in metres, and multiplied by `unit`.
pub struct Trial {
    pub game: Game,
    pub random: Random,
    pub unit: f32,
    /// All that a disturbance may pick on.
    pub things: Vec<Entity>,
    pub has_voxels: bool,
}

impl Trial {
    pub fn length(&mut self, low: f32, high: f32) -> f32 {
        self.random.between(low, high) * self.unit
    }

    /// A point above the ground.
    pub fn place(&mut self) -> Vec2 {
        Vec2::new(self.length(-15.0, 15.0), self.length(2.0, 12.0))
    }

    pub fn pose(&mut self) -> Motion {
        Motion { angle: self.random.between(-3.0, 3.0), ..self.place().into() }
    }

    pub fn add(&mut self, bundle: impl Bundle) -> Entity {
        self.things.push(self.game.spawn(bundle));
        self.things[self.things.len() - 1]
    }

    /// Inserts `bundle` one time in `odds`.
    pub fn maybe(&mut self, odds: u32, entity: Entity, bundle: impl Bundle) {
        if self.random.one_in(odds) {
            self.game.insert(entity, bundle);
        }
    }

    /// Changes a component in place, as a game's system would, if the entity has it.
    pub fn edit<C: Component<Mutability = bevy::ecs::component::Mutable>>(
        &mut self,
        entity: Entity,
        change: impl FnOnce(&mut C),
    ) {
        if let Some(mut component) = self.game.app.world_mut().get_mut::<C>(entity) {
            change(&mut component);
        }
    }

    pub fn is_body(&self, entity: Entity) -> bool {
        self.game.app.world().entity(entity).contains::<Body>()
    }

    /// The outline of hilly ground, from left to right.
    pub fn hills(&mut self) -> Vec<Vec2> {
        (-20..=20).map(|x| Vec2::new(x as f32 * 3.0 * self.unit, self.length(-1.5, 0.0))).collect()
    }

    /// The triangles between that outline and a point far below it.
    pub fn mesh(&mut self) -> (Vec<Vec2>, Vec<[u32; 3]>) {
        let mut points = self.hills();
        let last = points.len() as u32;
        points.push(Vec2::NEG_Y * 200.0 * self.unit);
        (points, (1..last).map(|index| [index, index - 1, last]).collect())
    }

    fn build(&mut self, is_busy: bool) {
        levels::add_ground(self);
        for _ in 0..self.random.below(6) {
            levels::add_scenery(self);
        }
        // Crates on a shelf, which soon fall asleep.
        if self.random.one_in(2) {
            let (shelf, unit) = (self.place(), self.unit);
            self.add(block(shelf, Vec2::new(2.0, 0.2) * unit));
            for index in 0..=self.random.below(3) {
                let offset = Vec2::new(1.1 * (index as f32 - 1.0), 0.7) * unit;
                self.add(levels::crate_at(shelf + offset, 0.5 * unit));
            }
        }
        for _ in 0..u32::from(is_busy) * (1 + self.random.below(3)) {
            self.add_mover();
        }
    }

    fn add_mover(&mut self) {
        let (unit, far) = (self.unit, if self.random.one_in(2) { 6.0 } else { 1.0 });
        let start = Motion::new(self.place() * far, self.random.vector(4.0 * unit));
        let push = self.random.vector(30.0 * unit);
        match self.random.below(7) {
            0 => _ = self.add((ball(start, 0.5 * unit, 2.0), AirDrag::quadratic(0.01 / unit))),
            1 => _ = self.add((ball(start, 0.5 * unit, 1.0), own_force(push, 0.0))),
            2 => {
                let spin = self.random.below(2) as f32 * 3.0;
                let hub = self.add(drifter(Motion { spin, ..start }, 0.7 * unit));
                let arm = (levels::shape(self, unit), Transform::from_xyz(4.0 * unit, 0.0, 0.0));
                self.add((arm, ChildOf(hub)));
            }
            3 => {
                let ship = Ship::default().with_thrust(60.0 * unit).with_max_speed(15.0 * unit);
                let target = self.things[self.random.below(self.things.len() as u32) as usize];
                let order = match self.random.one_in(2) {
                    true => Order::Goto(self.place()),
                    false => Order::Intercept { target, radius: unit },
                };
                let ship = ship.with_tolerance(0.01 * unit).with_avoidance(0.6 * unit);
                let ship = self.add((ball(start, 0.5 * unit, 1.0), ship, order));
                self.maybe(2, ship, Obstacle::disc(0.5 * unit));
            }
            _ => levels::add_machine(self, start),
        }
    }

    /// Makes a shell. The same seed gives the same kind.
    fn shell(&mut self, seed: u64, launch: Motion) -> Entity {
        let saved = std::mem::replace(&mut self.random, Random::new(seed));
        let (unit, air) = (self.unit, 1.2 / self.unit.powi(3));
        let drag = match self.random.below(4) {
            0 => AirDrag::default(),
            1 => AirDrag::quadratic(0.004 / unit).with_side_drag(0.02 / unit),
            2 => AirDrag::quadratic(0.004 / unit).with_lift(0.2, 0.2 * unit, air),
            _ => AirDrag::quadratic(0.01 / unit),
        };
        let shell = levels::shell(self, launch);
        self.game.insert(shell, drag);
        self.maybe(5, shell, damping(0.2, 0.3));
        self.maybe(5, shell, gravity_scale(0.6));
        self.maybe(8, shell, locked_rotation());
        self.maybe(8, shell, own_force(Vec2::X * unit, 0.01 * unit * unit));
        let gust = move |_: Motion, time: f32| Vec2::X * unit * time.sin();
        self.maybe(8, shell, CustomForce::new(gust));
        self.random = saved;
        shell
    }

    /// Changes one thing, as a game might in the frame of a preview. Returns what it did.
    fn disturb(&mut self, subject: Entity, is_template: bool) -> String {
        let world = self.game.app.world();
        self.things.retain(|thing| world.get_entity(*thing).is_ok());
        let pick = self.things.get(self.random.below(self.things.len() as u32 + 2) as usize);
        let Some(thing) = pick.copied().or((!is_template).then_some(subject)) else {
            self.game.app.world_mut().resource_mut::<Environment>().wind.x += self.unit;
            return "wind".into();
        };
        let (unit, shift, goal) = (self.unit, self.random.vector(2.0 * self.unit), self.place());
        let kind = self.random.below(30);
        match kind {
            0 => self.edit(thing, |it: &mut Transform| it.translation += shift.extend(0.0)),
            1 => self.edit(thing, |it: &mut Transform| it.rotate_z(0.4)),
            2 => self.edit(thing, |it: &mut Transform| it.scale *= 1.5),
            3 if thing != subject => _ = self.game.app.world_mut().despawn(thing),
            4 => self.game.insert(thing, sensor()),
            5 => self.game.insert(thing, on_own_layer()),
            6 => self.game.insert(thing, collider_off()),
            7 => self.edit(thing, |order: &mut Order| *order = Order::Goto(goal)),
            8 => levels::add_scenery(self),
            9 => self.add_mover(),
            10 if self.is_body(thing) && thing != subject => self.game.insert(thing, POOLED),
            11 => self.game.remove::<Pooled>(thing),
            12 if self.is_body(thing) => self.game.insert(thing, own_force(shift * 20.0, 0.0)),
            13 if self.is_body(thing) => self.game.insert(thing, gravity_scale(-1.0)),
            14 if self.is_body(thing) => self.game.insert(thing, AirDrag::quadratic(0.05 / unit)),
            _ => return format!("the engine's {} on {thing}", levels::disturb(self, thing)),
        }
        format!("{kind} on {thing}")
    }
}

#[derive(Default)]
struct Tally {
    previews: usize,
    without_caveat: usize,
    exact_bounces: usize,
    /// For each caveat, how far each preview with it ended from the real flight, in metres.
    errors: BTreeMap<String, Vec<f32>>,
}

impl Tally {
    fn print(&mut self, title: &str) {
        let Self { previews, without_caveat, exact_bounces, .. } = self;
        println!(
            "{title}: {previews} previews, {without_caveat} with no caveat, {exact_bounces} exact bounces"
        );
        for (caveat, errors) in &mut self.errors {
            errors.sort_by(f32::total_cmp);
            let [median, high, worst] =
                [50, 90, 100].map(|it| errors[(errors.len() - 1) * it / 100]);
            println!(
                "  {caveat}: {}; error: median {median:.1e}, 90% {high:.1e}, worst {worst:.1e} m",
                errors.len()
            );
        }
    }
}

/// Previews one flight and flies it. Returns the first tick that was wrongly claimed to be exact.
fn check_one(trial: &mut Trial, is_disturbed: bool, tally: &mut Tally) -> Option<String> {
    let (seed, mode) = (u64::from(trial.random.below(u32::MAX)), trial.random.below(3));
    let speed = [3.0, 12.0, 25.0, 80.0][trial.random.below(4) as usize] * trial.unit;
    let (velocity, spin) = (trial.random.vector(speed), trial.random.between(-10.0, 10.0));
    let launch = Motion { velocity, spin, ..trial.pose() };
    let (is_template, is_reused) = (mode > 0, mode == 2);
    let subject =
        trial.shell(seed, if is_template { (Vec2::Y * 900.0 * trial.unit).into() } else { launch });
    if is_template {
        trial.game.insert(subject, POOLED);
    }
    let wait = trial.random.below(6) + u32::from(mode != 1 || !is_disturbed) * 2;
    trial.game.run(wait as usize);
    let is_paused = trial.random.one_in(6);
    levels::set_paused(trial.game.app.world_mut(), is_paused);
    trial.game.run(is_paused.into());
    let change = is_disturbed.then(|| trial.disturb(subject, is_template));
    // A template that is itself fired can be changed too.
    if is_disturbed && is_reused {
        trial.maybe(8, subject, own_force(Vec2::Y * 3.0 * trial.unit, 0.0));
        trial.maybe(8, subject, (damping(0.5, 0.0), bouncy(0.9)));
        trial.maybe(8, subject, AirDrag::quadratic(0.02 / trial.unit));
    }
    // Some changes have had a frame or two to be taken in.
    trial.game.run(trial.random.below(6).saturating_sub(3) as usize);

    let bounces = if trial.random.one_in(4) { 0 } else { u32::MAX };
    let preview = trial.game.ask(move |previews| match is_template {
        true => previews.shot_through(subject, launch, SECONDS, bounces),
        false => previews.path_through(subject, SECONDS, bounces),
    });
    levels::set_paused(trial.game.app.world_mut(), false);
    let preview = match preview {
        Ok(preview) => preview,
        Err(error) => {
            // A disturbance can take a body's mass away.
            assert!(is_disturbed && error == bevy_dragline::Error::NoMass, "{error}");
            trial.game.app.world_mut().despawn(subject);
            return None;
        }
    };
    let mut exact_ticks = preview.exact_ticks;
    let flown = if is_template && !is_reused { trial.shell(seed, launch) } else { subject };
    if is_reused {
        trial.game.remove::<Pooled>(subject);
        trial.game.insert(subject, levels::relaunched(launch));
        if let Some(hit) = preview.hits.first().filter(|_| !levels::REUSED_BODIES_BOUNCE_ALIKE) {
            exact_ticks = exact_ticks.min(hit.tick.saturating_sub(2));
        }
    }

    let (last, mut mismatch) = (preview.motions.len() - 1, None);
    assert!(!preview.caveats.is_empty() || preview.exact_ticks == last);
    for (tick, expected) in preview.motions.iter().enumerate().skip(1) {
        trial.game.run(1);
        let real = levels::motion(trial.game.app.world(), flown);
        if tick <= exact_ticks && real != *expected && mismatch.is_none() {
            let (caveats, hits) = (
                &preview.caveats,
                Vec::from_iter(preview.hits.iter().map(|it| (it.tick, it.entity))),
            );
            mismatch = Some(format!(
                "mode {mode},   {flown}, change {change:?}, {caveats:?}, hits {hits:?}, tick {tick}:\n  {expected:?}\n  {real:?}"
            ));
        }
        for caveat in preview.caveats.iter().filter(|_| tick == last) {
            let error = real.position.distance(expected.position) / trial.unit;
            tally.errors.entry(format!("{caveat:?}")).or_default().push(error);
        }
    }
    tally.previews += 1;
    tally.without_caveat += usize::from(preview.caveats.is_empty());
    tally.exact_bounces += preview.hits.iter().filter(|hit| hit.tick < exact_ticks).count();
    for entity in [subject, flown] {
        let _ = trial.game.app.world_mut().try_despawn(entity);
    }
    mismatch
}

#[test]
fn no_preview_is_wrong_in_silence() {
    let setting = |name, usual| std::env::var(name).map_or(usual, |text| text.parse().unwrap());
    let (count, first): (u64, u64) =
        (setting("DRAGLINE_PREVIEWS", 100), setting("DRAGLINE_SEED", 0));
    let (mut calm, mut other, mut mismatches) = (Tally::default(), Tally::default(), Vec::new());
    let mut seeds = first..;
    while ((calm.previews + other.previews) as u64) < count {
        let seed = seeds.next().unwrap();
        let mut random = Random::new(seed);
        let unit = if random.one_in(4) { 50.0 } else { 1.0 };
        let gravity = Vec2::NEG_Y * unit * if random.one_in(8) { 0.0 } else { 9.81 };
        let mut game = Game::with(random.one_in(2), |app| levels::add_engine(app, gravity, unit));
        game.app.insert_resource(Environment { wind: random.vector(3.0 * unit), ..default() });
        let (is_calm, things) = (random.one_in(2), Vec::new());
        let mut trial = Trial { game, random, unit, things, has_voxels: false };
        trial.build(!is_calm);
        let play = || {
            for index in 0..PREVIEWS_PER_LEVEL {
                trial.game.run(if index == 0 { 140 } else { 3 });
                let is_disturbed = index >= 2 && !trial.random.one_in(4);
                let tally = if is_calm && index == 0 { &mut calm } else { &mut other };
                if let Some(mismatch) = check_one(&mut trial, is_disturbed, tally) {
                    println!("seed {seed}, preview {index}: {mismatch}");
                    mismatches.push(seed);
                }
            }
        };
        // Contacts with voxels can trip a debug assertion of Rapier's in any step.
        if let Err(panic) = catch_unwind(AssertUnwindSafe(play)) {
            println!("seed {seed} panicked");
            let is_known = |message: &String| message.contains("solver contact graph");
            if !(trial.has_voxels && panic.downcast_ref().is_some_and(is_known)) {
                resume_unwind(panic);
            }
        }
    }
    calm.print("Among still things");
    other.print("All others");
    assert!(mismatches.is_empty(), "wrong in silence, with the seeds {mismatches:?}");
    // A caveat on everything would pass the check above.
    let exact = calm.without_caveat + other.without_caveat;
    assert!(exact as u64 > count / 5 && calm.exact_bounces + other.exact_bounces > 0);
}

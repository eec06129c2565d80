//! What the window flies: a driving lane, its ghosts, and a record of what was done to them.

mod clicks;
pub mod errands;
mod ghosts;
mod lane;
mod notebook;
mod orders;
mod passes;
#[cfg(test)]
mod tests;

use dragline::{Integrator, Keys};

pub use ghosts::Contact;
pub use lane::{History, Lane, Reading, TrailPoint, drag_and_lift};
pub use notebook::{KeptShot, MOST_SHOTS, Notebook};
pub use passes::{Pass, Passes};

use crate::failure::Failure;
use crate::flight::{Flight, other_side};
use crate::scenario::Scenario;
use crate::scenario::input::{Held, Input, Order};
use crate::scenario::schema::Section;
use crate::scenario::setup::Projectile;
use crate::scenario::table::{Setting, Value};

pub struct Lab {
    pub driver: Lane,
    pub ghosts: Vec<Lane>,
    /// What has stopped the gaps, if anything has.
    pub contact: Option<Contact>,
    pub passes: Passes,
    pub notebook: Notebook,
    /// Whether anyone has done anything since the flight began.
    pub is_touched: bool,
    /// Whether `tuned` may have changed since this was last cleared.
    pub is_retuned: bool,
    /// The scenario as the flight began.
    start: Scenario,
    /// The same with the user's changes: what a restart flies, and what is saved.
    pub tuned: Scenario,
    /// Every input applied so far, the scenario's own included.
    journal: Vec<Input>,
    scripted: usize,
    /// The integrator that the toggle leads to.
    pub standby: Integrator,
    /// When the ghosts last left the driver.
    snapped_at: f64,
    held: Held,
}

impl Lab {
    pub fn new(scenario: Scenario) -> Result<Self, Failure> {
        let flight = Flight::across_frames(&scenario)?;
        let mut lab = Self {
            standby: standby_in(&scenario),
            driver: Lane::new(flight),
            ghosts: Vec::new(),
            contact: None,
            passes: Passes::default(),
            notebook: Notebook::default(),
            is_touched: false,
            is_retuned: false,
            start: scenario.clone(),
            tuned: scenario,
            journal: Vec::new(),
            scripted: 0,
            snapped_at: 0.0,
            held: Held::default(),
        };
        lab.follow_driver(lab.start.setup.stage.world.integrator());
        lab.observe();
        Ok(lab)
    }

    /// The same flight from its start, with the figures and schemes that have been chosen.
    pub fn restarted(&self) -> Result<Self, Failure> {
        Self::new(self.tuned.clone())
    }

    pub fn scenario(&self) -> &Scenario {
        &self.driver.flight.scenario
    }

    pub fn integrator(&self) -> Integrator {
        self.driver.flight.integrator()
    }

    pub fn time(&self) -> f64 {
        self.driver.flight.simulation.time()
    }

    pub fn lanes(&self) -> impl DoubleEndedIterator<Item = &Lane> {
        std::iter::once(&self.driver).chain(&self.ghosts)
    }

    pub fn has_cannon(&self) -> bool {
        self.scenario().setup.ships.is_empty() && !self.scenario().setup.projectiles.is_empty()
    }

    /// Whether its shots have a range and an apex, which an orbit lacks.
    pub fn keeps_shots(&self) -> bool {
        self.has_cannon() && self.scenario().attractors().is_empty()
    }

    /// Leaves only the trails of shots that are still moving.
    pub fn clear_finished_trails(&mut self) {
        for Lane { flight, trails, .. } in std::iter::once(&mut self.driver).chain(&mut self.ghosts)
        {
            trails.retain(|&id, _| {
                flight.bodies_of(id).any(|it| it.is_flying() && it.state().speed() > 0.0)
            });
        }
    }

    /// Whether the scene is drawn as water, with its wind as a current.
    pub fn is_afloat(&self) -> bool {
        let backdrop = self.scenario().tables_in(Section::View)[0].text("backdrop");
        backdrop.map_or(self.scenario().setup.is_afloat(), |name| name == "water")
    }

    /// Where the cannon's target is, if the scenario has one.
    pub fn target(&self) -> Option<[f64; 2]> {
        let is_given = !self.scenario().tables_in(Section::Target)[0].entries.is_empty();
        (is_given && self.has_cannon()).then(|| self.scenario().setup.target.at(self.time()))
    }

    /// Fires what is due in the coming tick, and does a little of its aiming. Returns whether any is
    /// left. [`Self::tick`] would do it all at once.
    pub fn advance_aims(&mut self) -> Result<bool, Failure> {
        for lane in std::iter::once(&mut self.driver).chain(&mut self.ghosts) {
            if lane.flight.diverged_at.is_none() {
                lane.flight.work_guns()?;
                if lane.flight.advance_aims()? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// One tick of every lane. `watch` sees the driver at its start.
    pub fn tick(&mut self, watch: impl FnOnce(&Flight)) -> Result<(), Failure> {
        if self.driver.flight.diverged_at.is_some() {
            return Ok(());
        }
        let (before, start) = (self.integrator(), self.time());
        self.driver.step(watch)?;
        if self.target().is_some() {
            self.passes.watch(&self.driver, start);
        }
        if self.keeps_shots() {
            self.notebook.watch(&self.driver.flight);
        }
        self.ghosts.iter_mut().try_for_each(|ghost| ghost.step(|_| {}))?;
        if self.has_cannon() && self.held.0[..4].contains(&true) {
            self.keep_barrel()?;
        }
        self.follow_driver(before);
        self.observe();
        Ok(())
    }

    /// Applies an input, and makes any order in it the one that its ship starts with.
    pub fn act(&mut self, input: Input) -> Result<(), Failure> {
        self.apply(input.clone())?;
        self.keep_order(input);
        Ok(())
    }

    /// Applies an input to every lane, from the coming tick. An order lasts only for this flight.
    fn apply(&mut self, input: Input) -> Result<(), Failure> {
        if self.driver.flight.diverged_at.is_some() && input.sets_pointing() {
            return Ok(());
        }
        let (input, before) = (Input { at: self.time(), ..input }, self.integrator());
        self.driver.flight.apply(&input)?;
        self.ghosts.iter_mut().try_for_each(|ghost| ghost.flight.apply(&input))?;
        self.journal.push(input.clone());
        self.is_touched = true;
        self.follow_driver(before);
        self.retune(&input.settings(&self.tuned))?;
        if before != self.integrator() { self.keep_standby() } else { Ok(()) }
    }

    /// What held arrows would do to the barrel in `seconds`, done at once.
    pub fn move_barrel(&mut self, arrows: Keys, seconds: f64) -> Result<(), Failure> {
        let cannon = &self.scenario().setup.projectiles[0];
        let Some((speed, angle)) = cannon.steered(arrows, seconds) else { return Ok(()) };
        self.act(Input { set: barrel_settings(cannon, speed, angle), ..Input::default() })
    }

    /// Tells the flight of a change in the keys that are down.
    pub fn hold(&mut self, held: Held) -> Result<(), Failure> {
        let old = std::mem::replace(&mut self.held, held);
        let is_press = held.0[..4].iter().zip(old.0).any(|(&now, before)| now && !before);
        let intent = self.driver.subject().and_then(|body| body.intent());
        let is_on_autopilot =
            intent.is_some_and(|intent| !matches!(intent, dragline::Intent::Keys(_)));
        if held == old || !(self.has_cannon() || intent.is_some()) {
            return Ok(());
        }
        // Only a newly pressed arrow takes control back from the autopilot.
        if is_on_autopilot && !is_press {
            let trigger = Input { fire: Some(held.fire()), ..Input::default() };
            return if held.fire() == old.fire() { Ok(()) } else { self.apply(trigger) };
        }
        self.apply(self.ordering(0, Order::Keys(held)))
    }

    pub fn drive_with(&mut self, integrator: Integrator) -> Result<(), Failure> {
        self.act(Input { integrator: Some(integrator), ..Input::default() })
    }

    /// The engine's integrator, or the manual one, whichever side is driving.
    pub fn side(&self, engine: bool) -> Integrator {
        if self.integrator().is_engine() == engine { self.integrator() } else { self.standby }
    }

    /// Makes `integrator` the one for its side, without changing which side drives.
    pub fn choose(&mut self, integrator: Integrator) -> Result<(), Failure> {
        if integrator.is_engine() == self.integrator().is_engine() {
            return self.drive_with(integrator);
        }
        self.standby = integrator;
        self.follow_driver(self.integrator());
        self.keep_standby()
    }

    /// A scenario that replays the flight so far.
    pub fn recording(&self) -> Result<Scenario, Failure> {
        let mut recording = self.start.clone();
        // A last input keeps a replay going to the end, even if every shot has landed.
        let end =
            Input { at: self.time(), integrator: Some(self.integrator()), ..Input::default() };
        recording.inputs = self.journal.iter().cloned().chain([end]).collect();
        recording.set(&[Setting::new("world", "duration", Value::Number(self.time()))])?;
        Ok(recording)
    }

    /// Notes the scenario's inputs that have come due, and any change of driver from `before`.
    fn follow_driver(&mut self, before: Integrator) {
        let flight = &self.driver.flight;
        self.journal.extend_from_slice(&flight.scenario.inputs[self.scripted..flight.inputs_done]);
        self.scripted = flight.inputs_done;
        if before.is_engine() != self.integrator().is_engine() {
            self.standby = before;
        }
        self.arrange_ghosts(before);
    }

    fn retune(&mut self, settings: &[Setting]) -> Result<(), Failure> {
        self.tuned.set(settings)?;
        self.is_retuned |= !settings.is_empty();
        Ok(())
    }

    fn keep_barrel(&mut self) -> Result<(), Failure> {
        let cannon = &self.scenario().setup.projectiles[0];
        self.retune(&barrel_settings(cannon, cannon.speed, cannon.angle))
    }

    /// Writes the toggle's other side into the tuning, unless it goes without saying.
    fn keep_standby(&mut self) -> Result<(), Failure> {
        if standby_in(&self.tuned) == self.standby {
            return Ok(());
        }
        self.retune(&[Setting::new(
            "view",
            "other_side",
            Value::Text(self.standby.name().to_owned()),
        )])
    }
}

/// The integrator that a scenario's toggle leads to at its start.
fn standby_in(scenario: &Scenario) -> Integrator {
    let first = scenario.setup.stage.world.integrator();
    let named: Option<Integrator> = scenario.tables_in(Section::View)[0].choice("other_side");
    named.filter(|named| named.is_engine() != first.is_engine()).unwrap_or(other_side(first))
}

/// A cannon that aims itself goes on doing so.
fn barrel_settings(cannon: &Projectile, speed: f64, angle: f64) -> Vec<Setting> {
    let figures = [Some(("speed", speed)), cannon.aim.is_none().then_some(("angle", angle))];
    let setting = |(key, number)| Setting::new(&cannon.name, key, Value::Number(number));
    figures.into_iter().flatten().map(setting).collect()
}

//! What the window flies: a driving lane, its ghosts, and a record of what was done to them.

mod lane;
#[cfg(test)]
mod tests;

use dragline::Integrator;

pub use lane::{Lane, Reading, TrailPoint};

use crate::failure::Failure;
use crate::flight::{Flight, Pinned, other_side};
use crate::scenario::Scenario;
use crate::scenario::input::{Held, Input, Order};
use crate::scenario::schema::Section;
use crate::scenario::table::{Setting, Value};

pub struct Lab {
    pub driver: Lane,
    pub ghosts: Vec<Lane>,
    /// When the error figures stopped because something was hit, if they have.
    pub contact_at: Option<f64>,
    /// Whether anyone has done anything since the flight began.
    pub is_touched: bool,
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
        let flight = Flight::new(&scenario, Pinned::default())?;
        let mut lab = Self {
            standby: other_side(flight.integrator()),
            driver: Lane::new(flight),
            ghosts: Vec::new(),
            contact_at: None,
            is_touched: false,
            start: scenario.clone(),
            tuned: scenario,
            journal: Vec::new(),
            scripted: 0,
            snapped_at: 0.0,
            held: Held::default(),
        };
        lab.follow_driver(lab.integrator());
        lab.observe();
        Ok(lab)
    }

    /// The same flight from its start, with the figures and schemes that have been chosen.
    pub fn restarted(&self) -> Result<Self, Failure> {
        let mut lab = Self::new(self.tuned.clone())?;
        if self.standby.is_engine() != lab.integrator().is_engine() {
            lab.choose(self.standby)?;
        }
        Ok(lab)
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

    /// One tick of every lane. `watch` sees the driver at its start.
    pub fn tick(&mut self, watch: impl FnOnce(&Flight)) -> Result<(), Failure> {
        if self.driver.flight.diverged_at.is_some() {
            return Ok(());
        }
        let before = self.integrator();
        self.driver.step(watch)?;
        self.ghosts.iter_mut().try_for_each(|ghost| ghost.step(|_| {}))?;
        if self.has_cannon() && self.held.0[..4].contains(&true) {
            self.keep_barrel()?;
        }
        self.follow_driver(before);
        self.observe();
        Ok(())
    }

    /// Applies an input to every lane, from the coming tick.
    pub fn act(&mut self, input: Input) -> Result<(), Failure> {
        if self.driver.flight.diverged_at.is_some() && input.order.is_some() {
            return Ok(());
        }
        let (input, before) = (Input { at: self.time(), ..input }, self.integrator());
        self.driver.flight.apply(&input)?;
        self.ghosts.iter_mut().try_for_each(|ghost| ghost.flight.apply(&input))?;
        self.journal.push(input.clone());
        self.is_touched = true;
        self.follow_driver(before);
        self.tuned.set(&input.settings(&self.tuned))?;
        Ok(())
    }

    /// Tells the flight of a change in the keys that are down.
    pub fn hold(&mut self, held: Held) -> Result<(), Failure> {
        let old = std::mem::replace(&mut self.held, held);
        let is_press = held.0.iter().zip(old.0).any(|(&now, before)| now && !before);
        let intent = self.driver.subject().and_then(|body| body.intent());
        let is_on_autopilot =
            intent.is_some_and(|intent| !matches!(intent, dragline::Intent::Keys(_)));
        // Letting go of a key that was down before an order does not take control back.
        if held == old || (is_on_autopilot && !is_press) || !(self.has_cannon() || intent.is_some())
        {
            return Ok(());
        }
        self.act(Input { order: Some(Order::Keys(held)), ..Input::default() })
    }

    /// Sends the first ship to `point`, and any others to their places in formation beside it.
    pub fn send_to(&mut self, point: [f64; 2]) -> Result<(), Failure> {
        let starts: Vec<[f64; 2]> =
            self.scenario().setup.ships.iter().map(|ship| ship.start.position()).collect();
        starts.iter().enumerate().try_for_each(|(ship, start)| {
            let place = [0, 1]
                .map(|axis| (point[axis] + (start[axis] - starts[0][axis])).clamp(-1e12, 1e12));
            self.act(Input { ship, order: Some(Order::Goto(place)), ..Input::default() })
        })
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
        Ok(())
    }

    /// Puts the ghosts back on the driver, and starts the error figures again.
    pub fn snap_ghosts(&mut self) {
        self.ghosts.clear();
        (self.contact_at, self.snapped_at) = (None, self.time());
        self.follow_driver(self.integrator());
        self.driver.gap = None;
    }

    pub fn ghost_choice(&self) -> &str {
        self.scenario().tables_in(Section::View)[0].text("ghosts").unwrap_or("other-side")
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

    /// Notes the scenario's inputs that have come due, and gives each wanted ghost a lane. A new
    /// ghost leaves from the driver, so after a toggle it shows what would have happened without.
    fn follow_driver(&mut self, before: Integrator) {
        let (flight, now) = (&self.driver.flight, self.integrator());
        self.journal.extend_from_slice(&flight.scenario.inputs[self.scripted..flight.inputs_done]);
        self.scripted = flight.inputs_done;
        if before.is_engine() != now.is_engine() {
            self.standby = before;
        }
        let (choice, standby) = (self.ghost_choice(), self.standby);
        let is_wanted = |&integrator: &Integrator| match choice {
            "none" => false,
            "all" => integrator != now,
            _ => {
                integrator != now && (integrator == standby || integrator == Integrator::Reference)
            }
        };
        let wanted: Vec<Integrator> = Integrator::ALL.iter().copied().filter(is_wanted).collect();
        let mut old = std::mem::take(&mut self.ghosts);
        self.ghosts.extend(wanted.into_iter().map(|integrator| {
            match old.iter().position(|ghost| ghost.flight.integrator() == integrator) {
                Some(index) => old.swap_remove(index),
                None => Lane::new(flight.fork(integrator)),
            }
        }));
        // Curves stay with their integrators, so that a toggle takes none out of the plots.
        if let Some(heir) = self.ghosts.iter_mut().find(|ghost| ghost.flight.integrator() == before)
        {
            heir.swap_readings(&mut self.driver);
        }
        if let Some(replaced) = old.iter_mut().find(|ghost| ghost.flight.integrator() == now) {
            self.driver.swap_readings(replaced);
        }
    }

    fn keep_barrel(&mut self) -> Result<(), Failure> {
        let cannon = &self.driver.flight.scenario.setup.projectiles[0];
        let figures = [
            Some(("speed", cannon.speed)),
            cannon.aim.is_none().then_some(("angle", cannon.angle)),
        ];
        let setting = |(key, number)| Setting::new(&cannon.name, key, Value::Number(number));
        self.tuned.set(&figures.into_iter().flatten().map(setting).collect::<Vec<_>>())?;
        Ok(())
    }

    fn observe(&mut self) {
        let contacts = self.lanes().filter_map(|lane| lane.flight.simulation.last_contact());
        self.contact_at =
            self.contact_at.or(contacts.filter(|&time| time >= self.snapped_at).reduce(f64::min));
        let reference = self.lanes().find(|lane| lane.flight.integrator() == Integrator::Reference);
        let reference =
            reference.filter(|lane| self.contact_at.is_none() && lane.flight.diverged_at.is_none());
        let gap = |lane: &Lane| lane.flight.gap_of(lane.subject_member()?.id, &reference?.flight);
        let gaps: Vec<Option<f64>> = self.lanes().map(gap).collect();
        for (lane, gap) in std::iter::once(&mut self.driver).chain(&mut self.ghosts).zip(gaps) {
            lane.observe(gap);
        }
    }
}

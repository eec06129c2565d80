//! A scenario's recorded inputs, handed to a game tick by tick.

use std::sync::Arc;

use super::Scenario;
use super::input::{Held, Order, Pointing};
use super::schema::Section;
use crate::physics::Clock;
use crate::{Error, Facing, Intent, Result, Route, State};

/// One [`Cue`] for each tick of a scenario. Made by [`Scenario::replay`].
#[derive(Clone, Debug)]
pub struct Replay {
    /// The next cue, before its inputs are applied. While no earlier cue is kept, changing it
    /// copies nothing.
    cue: Cue,
    inputs_done: usize,
    /// A `Simulation` counts time with the same type, so each input falls on the same tick as in
    /// the lab.
    clock: Clock,
}

/// What a recorded flight asks for in one tick.
#[derive(Clone, Debug)]
pub struct Cue {
    tick: u64,
    time: f64,
    scenario: Arc<Scenario>,
    /// One for each ship; or, with no ship, one for the cannon.
    controls: Arc<Vec<Control>>,
}

#[derive(Clone, Debug, Default)]
struct Control {
    order: Option<Order>,
    pointing: Option<Pointing>,
    is_trigger_held: bool,
    /// The latest tick in which the trigger was pressed, however briefly.
    pressed: Option<u64>,
}

impl Control {
    fn held(&self) -> Held {
        self.order.as_ref().map(Order::held).unwrap_or_default()
    }
}

impl Replay {
    pub(super) fn new(scenario: &Scenario) -> Self {
        let controls = Arc::new(vec![Control::default(); scenario.setup.ships.len().max(1)]);
        let cue = Cue { tick: 0, time: 0.0, scenario: Arc::new(scenario.clone()), controls };
        Self { cue, inputs_done: 0, clock: Clock::default() }
    }
}

impl Iterator for Replay {
    type Item = Cue;

    fn next(&mut self) -> Option<Cue> {
        let cue = &mut self.cue;
        let (world, inputs) = (cue.scenario.world(), cue.scenario.inputs.clone());
        cue.time = self.clock.time();
        if cue.time >= cue.scenario.setup.stage.duration {
            return None;
        }
        if cue.scenario.setup.ships.is_empty() {
            // The keys of the tick that has just ended.
            Arc::make_mut(&mut cue.scenario)
                .steer_cannon(cue.controls[0].held().arrows(), world.dt());
        }
        for input in inputs[self.inputs_done..].iter().take_while(|input| input.at <= cue.time) {
            let settings = input.settings(&cue.scenario);
            let changed = Arc::make_mut(&mut cue.scenario).set(&settings);
            changed.expect("a scenario's inputs are rehearsed when it is read");
            if let Some(is_held) = input.fire.or(input.order.as_ref().map(|it| it.held().fire())) {
                let control = &mut Arc::make_mut(&mut cue.controls)[input.ship];
                control.order = input.order.clone().or(control.order.take());
                control.is_trigger_held = is_held;
                control.pressed = is_held.then_some(cue.tick).or(control.pressed);
            }
            if input.sets_pointing() {
                Arc::make_mut(&mut cue.controls)[input.ship].pointing.clone_from(&input.pointing);
            }
            self.inputs_done += 1;
        }
        self.clock = self.clock.at_rate(cue.scenario.world().tick_rate());
        self.clock.ticks += 1;
        let current = cue.clone();
        cue.tick += 1;
        Some(current)
    }
}

impl Cue {
    /// How many ticks came before this one.
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// When this tick starts, in seconds.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// The scenario as its inputs have changed it so far: sliders, engine parts, the wind, the
    /// cannon's barrel.
    pub fn scenario(&self) -> &Scenario {
        &self.scenario
    }

    /// What the named ship is asked to do.
    ///
    /// # Errors
    /// If its order is a [route](Self::route), or [names another body](Self::intent_among).
    pub fn intent(&self, ship: &str) -> Result<Intent> {
        let Some(order) = &self.control(ship)?.order else { return Ok(Intent::default()) };
        let call = if matches!(order, Order::Route { .. }) { "route" } else { "intent_among" };
        let needs = || Error::File(format!("the order that \"{ship}\" has needs `Cue::{call}`"));
        order.intent().ok_or_else(needs)
    }

    /// The same, for a ship whose order may name a body. `locate` gives a named body's state now.
    pub fn intent_among(&self, ship: &str, locate: impl FnOnce(&str) -> State) -> Result<Intent> {
        let Some(order) = &self.control(ship)?.order else { return self.intent(ship) };
        match order.target(&self.scenario, self.index_of(ship)?)? {
            Some((name, order)) => Ok(order.about(locate(name), None)),
            None => self.intent(ship),
        }
    }

    /// Which way the named ship is to point. [`Facing::map`] turns the name in it into the game's
    /// own handle. Giving it in every tick loses nothing.
    pub fn facing(&self, ship: &str) -> Result<Facing<&str>> {
        let (pointing, index) = (&self.control(ship)?.pointing, self.index_of(ship)?);
        pointing.as_ref().map_or(Ok(Facing::Auto), |it| it.facing(&self.scenario, index))
    }

    /// The route that the named ship is on, if it is on one. Giving it in every tick loses nothing.
    pub fn route(&self, ship: &str) -> Result<Option<Route>> {
        let pass_radius = self.scenario.setup.ships[self.index_of(ship)?].pass_radius;
        self.control(ship)?.order.as_ref().map_or(Ok(None), |order| order.route(pass_radius))
    }

    /// Whether a trigger is down in this tick: the named ship's, or, in a scenario with no ship,
    /// the first projectile's. How often a held trigger fires is up to the game.
    pub fn is_firing(&self, name: &str) -> Result<bool> {
        let control = if self.scenario.setup.ships.is_empty() {
            self.controls.get(self.scenario.find(name, &[Section::Projectile])?.1)
        } else {
            Some(self.control(name)?)
        };
        Ok(control.is_some_and(|it| it.is_trigger_held || it.pressed == Some(self.tick)))
    }

    fn control(&self, ship: &str) -> Result<&Control> {
        Ok(&self.controls[self.index_of(ship)?])
    }

    fn index_of(&self, ship: &str) -> Result<usize> {
        Ok(self.scenario.find(ship, &[Section::Ship])?.1)
    }
}

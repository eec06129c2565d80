//! One body's thrusters, and what they remember between ticks.
//!
//! A thruster that is asked for less than its lowest throttle pulses, by sigma-delta modulation: it
//! keeps count of what it owes, and fires when that is half of a pulse. The controllers are shown the
//! ship as it would be if nothing were owed, so that they do not fight each pulse.

use std::sync::Arc;

use super::simplex::Basis;
use super::{Equivalent, Thruster, ThrusterLayout};
use crate::control::scales::{NEGLIGIBLE, REACTION_TIME};
use crate::control::{Conditions, Intent, Ship};
use crate::error::Result;
use crate::physics::{Body, Load, State, Vector, from_body, to_body, unit};

#[derive(Clone, Debug)]
pub(crate) struct Rig {
    pub thrusters: Arc<[Thruster]>,
    /// It follows from the thrusters and [`Firing::mount`] alone, so a save need not hold it.
    pub layout: Arc<ThrusterLayout>,
    /// The largest force and torque of one pulse.
    pulse: [f64; 2],
    /// The body's own centre of mass, from its origin, in its own axes.
    pub centre: Vector,
    pub firing: Firing,
}

#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Firing {
    /// The centre of mass that the layout is about, and whether the body's rotation is locked.
    mount: (Vector, bool),
    pub throttles: Vec<f64>,
    /// What each thruster has yet to give, in ticks at full throttle.
    owed: Vec<f64>,
    /// How much further the ship would lately have moved and turned, if nothing were owed.
    lag: (Vector, f64),
    basis: Basis,
    /// In N·s.
    pub impulse: f64,
}

impl Rig {
    /// Gives a body `thrusters` in place of any that it has.
    pub fn replace(rig: &mut Option<Box<Self>>, thrusters: &[Thruster]) -> Result<()> {
        ThrusterLayout::check_count(thrusters.len())?;
        if rig.as_ref().map_or(&[][..], |rig| &rig.thrusters) != thrusters {
            let (centre, firing) =
                rig.take().map(|old| (old.centre, old.firing)).unwrap_or_default();
            *rig = Some(Box::new(Self::new(thrusters.into(), centre, firing)));
        }
        Ok(())
    }

    /// The rig of a ship that has lost all of its thrusters, and so drifts.
    #[cfg(feature = "serde")]
    pub fn empty() -> Self {
        Self::new(Arc::default(), Vector::zeros(), Firing::default())
    }

    fn new(thrusters: Arc<[Thruster]>, centre: Vector, mut firing: Firing) -> Self {
        let (about, is_locked) = firing.mount;
        let layout = Arc::new(ThrusterLayout::about(&thrusters, about, !is_locked));
        firing.throttles.resize(thrusters.len(), 0.0);
        firing.owed.resize(thrusters.len(), 0.0);
        let pulse = thrusters.iter().fold([0.0_f64; 2], |[force, torque], it| {
            let least = unit(it.angle) * (it.least * it.thrust);
            [force.max(least.norm()), torque.max((it.at - about).perp(&least).abs())]
        });
        Self { thrusters, layout, pulse, centre, firing }
    }

    /// Takes up `firing`, and finds the layout for its centre of mass.
    pub fn set_firing(&mut self, firing: Firing) {
        *self = Self::new(self.thrusters.clone(), self.centre, firing);
    }

    /// Shuts every thruster off.
    pub fn cut(&mut self) {
        self.firing.throttles.fill(0.0);
        self.firing.owed.fill(0.0);
    }

    /// Follows the centre of mass, which jointed bodies move by `offset` in the body's axes.
    pub(in crate::control) fn follow_centre(&mut self, offset: Vector, can_turn: bool) {
        // A joint gives a little in every tick, and that is not worth a new layout.
        let (known, error) = (self.firing.mount.0 - self.centre, NEGLIGIBLE * offset.norm());
        if (known - offset).norm() > error || self.firing.mount.1 == can_turn {
            let firing = std::mem::take(&mut self.firing);
            self.set_firing(Firing { mount: (self.centre + offset, !can_turn), ..firing });
        }
    }

    /// The ideal ship for an order, when the whole of it has this `body`.
    pub(in crate::control) fn equivalent(
        &self,
        order: (Ship, Intent),
        conditions: &Conditions,
    ) -> Equivalent {
        // Several thrusters may each owe half of a pulse.
        let [force, torque] = self.pulse.map(|pulse| 2.0 * pulse * conditions.dt);
        let steps = [force / conditions.body.mass, torque / conditions.body.inertia];
        Equivalent::new(&self.layout, order, conditions, steps)
    }

    /// The state that the ship would be in if nothing were owed. It counts as a tick.
    pub(in crate::control) fn settled(&mut self, state: &State, body: &Body, dt: f64) -> State {
        if self.pulse == [0.0; 2] {
            return *state;
        }
        let owed = self.layout.allocator.load(&self.firing.owed);
        let velocity = from_body(owed.force, unit(state.heading)) * (dt / body.mass);
        let spin = owed.torque * dt / body.inertia;
        // The lag fades, so that the controllers do in the end correct a real drift.
        let (fade, (moved, turned)) = (REACTION_TIME / (REACTION_TIME + dt), self.firing.lag);
        self.firing.lag = ((moved + velocity * dt) * fade, (turned + spin * dt) * fade);
        State {
            position: state.position + moved,
            velocity: state.velocity + velocity,
            heading: state.heading + turned,
            spin: state.spin + spin,
        }
    }

    /// Sets the throttles for a tick of `dt` seconds. Returns the load that they give on average at the
    /// `settled` heading, and the one that they give in this tick at the `real` one.
    pub(in crate::control) fn fire(
        &mut self,
        wanted: Load,
        [settled, real]: [f64; 2],
        dt: f64,
    ) -> [Load; 2] {
        let nose = unit(settled);
        let force = to_body(wanted.force, nose);
        let Firing { throttles, owed, basis, impulse, .. } = &mut self.firing;
        let means = self.layout.allocate_from(Load { force, ..wanted }, basis);
        for (index, thruster) in self.thrusters.iter().enumerate() {
            let due = owed[index] + means[index];
            // An idle thruster keeps its debt, and does not fire for it.
            let fires = means[index] > 0.0 && due >= thruster.least / 2.0;
            throttles[index] = if fires { due.clamp(thruster.least, 1.0) } else { 0.0 };
            owed[index] = due - throttles[index];
            *impulse += throttles[index] * thruster.thrust * dt;
        }
        let in_world = |throttles: &[f64], nose: Vector| {
            let Load { force, torque } = self.layout.allocator.load(throttles);
            Load { force: from_body(force, nose), torque }
        };
        let mean = in_world(&means, nose);
        [mean, if self.pulse == [0.0; 2] { mean } else { in_world(throttles, unit(real)) }]
    }
}

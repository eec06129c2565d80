//! The caveats that a flight gathers, each with the tick from which it applies.

use bevy::prelude::*;
use dragline::engine::ForecastBuilder;
use dragline::{Caveat, End, Forecast, Warning};

use super::contacts::Contacts;
use super::level::Solid;
use super::subject::{Flier, Subject};

#[derive(Default)]
pub(super) struct Doubts {
    /// How many ticks come before the one that is being checked.
    pub tick: usize,
    /// Each caveat, with the number of ticks that are exact before it applies.
    of_flight: Vec<(Caveat, usize)>,
    /// The same, for those that concern only what a contact does, and not whether it happens.
    of_bounces: Vec<(Caveat, usize)>,
    /// The caveats that leave the flight exact.
    notes: Vec<Caveat>,
}

impl Doubts {
    /// Starts with the caveats that apply from the first tick.
    pub fn new(known: impl Iterator<Item = Caveat>) -> Self {
        Self { of_flight: known.map(|caveat| (caveat, 0)).collect(), ..default() }
    }

    pub fn note(&mut self, caveat: Caveat) {
        if !self.notes.contains(&caveat) {
            self.notes.push(caveat);
        }
    }

    /// Checks the solids that the subject may have touched in this tick.
    pub fn check_neighbours(&mut self, subject: &Subject, neighbours: &[&Solid]) {
        for solid in neighbours {
            if let Some(body) = solid.mover() {
                let is_turned = body.kind.is_kinematic() && body.spin.0 != 0.0;
                self.add(if is_turned { Caveat::MovedByGame } else { Caveat::MovingBodies });
            }
            if solid.shape.has_hooks() || subject.shapes.iter().any(|own| own.has_hooks()) {
                self.add(Caveat::NoHooks);
            }
        }
    }

    pub fn check_reach(&mut self, is_within_reach: impl FnOnce() -> bool) {
        if !self.has(Caveat::MovingBodies) && is_within_reach() {
            self.add(Caveat::MovingBodies);
        }
    }

    /// Checks the subject as this tick leaves it.
    pub fn check_body(&mut self, subject: &Subject, flier: &Flier) {
        // Avian splits one island in a step, so the tick of sleep depends on the other islands.
        if subject.is_due_to_sleep(flier) {
            self.add(Caveat::Asleep);
        }
        // Avian moves a child to its `Transform` if the way there and back rounds too coarsely.
        if let Some(frame) = subject.frame {
            let placed = GlobalTransform::from_translation(flier.pose.0.extend(0.0));
            let error = (frame * placed.reparented_to(&frame)).translation() - placed.translation();
            if error.xy().abs().max_element() > 0.5e-5 * subject.reading.length_unit {
                self.add(Caveat::OwnForce);
            }
        }
        for warning in flier.attachment.warnings() {
            match warning {
                Warning::SpeedCap { .. } | Warning::SpinCap { .. } => self.note(Caveat::Capped),
                Warning::Coarse { .. } => self.note(Caveat::Coarse),
                _ => {}
            }
        }
    }

    /// Checks a tick in the sandbox. `swept` has the solids that may have cut the tick short.
    pub fn check_contacts<'a>(
        &mut self,
        contacts: &Contacts,
        solids: &[Solid<'a>],
        swept: &[&Solid<'a>],
    ) {
        let is_touched = |solid: &&Solid| contacts.touched.contains(&solid.shape.entity);
        let swept = swept.iter().copied().filter(|solid| !is_touched(solid));
        if solids.iter().filter(is_touched).chain(swept.clone()).any(|solid| !solid.is_static()) {
            self.of_bounces.push((Caveat::MovingBodies, self.tick));
        }
        // Each sweep ends at the earliest hit so far, which changes the last bits of its own.
        if swept.count() > 1 || contacts.is_order_unknown() {
            self.of_bounces.push((Caveat::ContactOrder, self.tick));
        }
    }

    pub fn finish(self, record: ForecastBuilder<Entity>) -> Forecast<Entity> {
        let mut forecast = record.finish(self.of_flight);
        // A preview that a hit stops leaves out the state after that hit.
        let shown = forecast.states.len() - 1 - usize::from(forecast.end == End::Hit);
        let bounces = self.of_bounces.into_iter().filter(|(_, exact)| *exact < shown);
        for (caveat, exact) in bounces.chain(self.notes.into_iter().map(|it| (it, usize::MAX))) {
            forecast.exact_ticks = forecast.exact_ticks.min(exact);
            if !forecast.caveats.contains(&caveat) {
                forecast.caveats.push(caveat);
            }
        }
        forecast
    }

    fn has(&self, caveat: Caveat) -> bool {
        self.of_flight.iter().any(|(known, _)| *known == caveat)
    }

    fn add(&mut self, caveat: Caveat) {
        if !self.has(caveat) {
            self.of_flight.push((caveat, self.tick));
        }
    }
}

//! The shot's flight with nothing else moving.
//!
//! The step model flies it wherever nothing is near. Elsewhere Rapier does, in a world that holds
//! only the colliders round the path. The colliders of moving bodies are fixed there.

use rapier2d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier2d::prelude::ColliderHandle;

use super::super::bodies::{self, rounded};
use super::doubts::{Doubts, Flight};
use super::excerpt::{Excerpt, index_of};
use super::forecaster::{Accuracy, Forecaster};
use super::history::{MoveHistory, padding};
use super::subject::progress_of;
use super::survey::Item;
use super::sweep::{Nearby, Sweep, bounds_of};
use crate::error::Result;
use crate::forecast::{End, ForecastBuilder, Until};
use crate::integrate::stepper::PredictionState;

/// A world is given the colliders within this many of the shot's steps, to spare rebuilding it.
const STEPS_AHEAD: f32 = 8.0;

/// A point in a flight from which a fresh world can go on.
#[derive(Clone)]
struct Checkpoint {
    tick: usize,
    history: MoveHistory,
    /// The step model's state, or None at the launch.
    progress: Option<PredictionState>,
}

/// How a stretch of flight in Rapier ended.
enum Exit {
    Finished,
    Clear(Checkpoint),
    /// The shot came to colliders that the world lacks. Those in this box should be added.
    Lacks(Aabb),
}

struct Run<'a> {
    forecaster: &'a Forecaster<'a>,
    recorder: ForecastBuilder<ColliderHandle>,
    nearby: Nearby<'a>,
    doubts: Doubts,
    /// Rapier pairs two colliders up when their boxes come this near, at most.
    pairing: f32,
}

impl Forecaster<'_> {
    /// None if the flight may depend on what only a copy of the game's world has, such as the
    /// history of a contact or the handles that hooks expect.
    pub(super) fn fly_alone(
        &self,
        until: Until,
        accuracy: Accuracy,
        excerpt: &mut Excerpt,
    ) -> Result<Option<Flight>> {
        let subject = &self.subject;
        if subject.needs_copy {
            return Ok(None);
        }
        let mut run = Run {
            forecaster: self,
            recorder: self.recorder(until)?,
            nearby: Nearby::new(&self.survey, &subject.groups),
            doubts: Doubts::default(),
            pairing: 3.0 * padding(&self.level),
        };
        let mut start =
            Checkpoint { tick: 0, history: MoveHistory::new(&self.level, subject), progress: None };
        while run.recorder.needs_tick() {
            let (checkpoint, obstruction) = run.coast(start)?;
            if !run.recorder.needs_tick() {
                break;
            }
            let needed = run.recorder.tick();
            if checkpoint.progress.is_none() && subject.handle.is_some() {
                return Ok(None);
            }
            let exit = loop {
                match run.in_rapier(excerpt, &checkpoint, (needed, obstruction))? {
                    Exit::Lacks(region) if self.rebuild(excerpt, region) => {}
                    Exit::Lacks(_) => return Ok(None),
                    exit => break exit,
                }
            };
            if accuracy == Accuracy::Full && !excerpt.is_faithful {
                return Ok(None);
            }
            let Exit::Clear(clear) = exit else { break };
            start = clear;
        }
        if run.needs_hooks() {
            return Ok(None);
        }
        Ok(Some(Flight { forecast: run.recorder.finish([]), doubts: run.doubts }))
    }
}

impl Run<'_> {
    fn needs_hooks(&self) -> bool {
        self.doubts.hooks.is_some() && self.forecaster.level.hooks.is_some()
    }

    /// Flies on the step model until something is near. Returns the latest checkpoint, and a box
    /// round the place where it stopped.
    fn coast(&mut self, mut checkpoint: Checkpoint) -> Result<(Checkpoint, Aabb)> {
        let (subject, radius) = (&self.forecaster.subject, self.forecaster.radius);
        let mut from = rounded(self.recorder.state().position);
        let around =
            |sweep: Sweep| sweep.widened(STEPS_AHEAD * sweep.from.distance(sweep.to)).bounds();
        if !subject.is_modelled {
            return Ok((checkpoint, around(Sweep { from, to: from, radius })));
        }
        let mut steps = subject.steps_from(checkpoint.progress.as_ref(), checkpoint.tick);
        let (mut history, dt) = (checkpoint.history, self.forecaster.dt());
        let mut sweep = Sweep { from, to: from, radius };
        while self.recorder.needs_tick() {
            let Some(state) = steps.next(&subject.predictor.field) else {
                let (state, tick) = (self.recorder.state(), self.recorder.tick() as u64);
                subject.predictor.check_force(&state, tick)?;
                self.recorder.end(End::Diverged);
                break;
            };
            sweep = Sweep { from, to: rounded(state.position), radius };
            if history.may_sleep(sweep.to - from) || self.is_near(sweep) {
                break;
            }
            self.recorder.record(state);
            if history.advance(sweep.to - from, state.spin as f32 * dt) {
                let progress = Some(steps.memory);
                checkpoint = Checkpoint { tick: self.recorder.tick(), history, progress };
            }
            from = sweep.to;
        }
        Ok((checkpoint, around(sweep)))
    }

    /// Whether Rapier would do or note anything for the shot along `sweep`.
    #[inline]
    fn is_near(&mut self, sweep: Sweep) -> bool {
        let survey = &self.forecaster.survey;
        if self.forecaster.subject.is_a_ball {
            return self.nearby.within(sweep.bounds()).any(|item| survey.touches(item, &sweep));
        }
        // For other shapes, each search for a contact starts from the result of the one before.
        let sweep = sweep.widened(self.pairing);
        self.nearby.within(sweep.bounds()).any(|item| survey.overlaps(item, &sweep))
    }

    /// Flies in Rapier from `checkpoint`, until it is clear again after more than `needed` ticks.
    fn in_rapier(
        &mut self,
        excerpt: &mut Excerpt,
        checkpoint: &Checkpoint,
        (needed, obstruction): (usize, Aabb),
    ) -> Result<Exit> {
        let (Some(stage), items) = (&mut excerpt.stage, &excerpt.items) else {
            return Ok(Exit::Lacks(obstruction));
        };
        let is_held = |item: &Item| {
            items.binary_search_by_key(&index_of(item.handle), |own| index_of(own.handle)).is_ok()
        };
        let forecaster = self.forecaster;
        self.recorder.rewind(checkpoint.tick);
        let (environment, progress) =
            (&forecaster.bridge.environment, checkpoint.progress.as_ref());
        forecaster.subject.place(stage, environment, progress, checkpoint.tick);
        let (mut history, mut covered) = (checkpoint.history, Aabb::new_invalid());
        while self.recorder.needs_tick() {
            let (tick, was_asleep) = (self.recorder.tick(), stage.rigid().is_sleeping());
            let step = stage.step(&(), &mut self.recorder)?;
            let bounds = bounds_of(forecaster.sweeps_of(&step)).loosened(self.pairing);
            covered.merge(&bounds);
            if self.nearby.within(bounds).any(|item| !is_held(item)) {
                // Doubling the region each time keeps the number of repeated flights small.
                let ahead =
                    covered.extents().max_element().max(STEPS_AHEAD * step.from.distance(step.to));
                return Ok(Exit::Lacks(bounds.loosened(ahead)));
            }
            forecaster.note_doubts(&mut self.doubts, &mut self.nearby, &step, tick);
            if self.needs_hooks() {
                break;
            }
            if forecaster.subject.is_a_ball && stage.is_rebounding() {
                self.recorder.note_no_push();
            }
            if was_asleep && stage.rigid().is_sleeping() {
                while self.recorder.needs_tick() {
                    self.recorder.record(self.recorder.state());
                }
            }
            let is_renewed =
                history.advance(step.to - step.from, stage.rigid().angvel() * forecaster.dt());
            if is_renewed
                && forecaster.subject.is_modelled
                && tick >= needed
                && step.pairs == 0
                && !forecaster.sweeps_of(&step).any(|sweep| self.is_near(sweep))
            {
                let attachment = stage.bridge.attachment(stage.shot);
                let progress = Some(progress_of(bodies::read(stage.rigid()), attachment));
                return Ok(Exit::Clear(Checkpoint { tick: tick + 1, history, progress }));
            }
        }
        Ok(Exit::Finished)
    }
}

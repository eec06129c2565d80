//! The shot's flight with nothing else moving.
//!
//! The step model flies it wherever nothing is near. Elsewhere Rapier does, in a world that holds
//! only the colliders round the path. Those of moving bodies stand there as if fixed.

use rapier2d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier2d::prelude::{
    Collider, ColliderHandle, PhysicsWorld, QueryFilter, RigidBodyBuilder, ShapeType,
};

use super::super::Bridge;
use super::super::bodies::{self, rounded};
use super::doubts::{Doubts, Flight};
use super::forecaster::{Care, Forecaster};
use super::pace::{Pace, padding};
use super::passive::has_known_shape;
use super::stage::Stage;
use super::subject::progress_of;
use super::survey::{Item, Kind, Nearby, Sweep, bounds_of, can_meet};
use crate::error::Result;
use crate::forecast::{End, Recorder, Until};
use crate::integrate::stepper::PredictionState;

/// A world is given the colliders within this many of the shot's steps, to spare rebuilding it.
const STEPS_AHEAD: f32 = 8.0;

/// A point in a flight from which a fresh world can go on.
#[derive(Clone)]
struct Checkpoint {
    tick: usize,
    pace: Pace,
    /// None at the launch.
    progress: Option<PredictionState>,
}

/// A world with a part of the level in it.
#[derive(Default)]
pub(super) struct Excerpt {
    /// In order of index.
    items: Vec<Item>,
    stage: Option<Stage>,
    /// Whether Rapier is known to treat all of them here as it does in the game's world.
    is_faithful: bool,
}

fn index_of(handle: ColliderHandle) -> u32 {
    handle.into_raw_parts().0
}

/// How a stretch of flight in Rapier ended.
enum Exit {
    Finished,
    Clear(Checkpoint),
    /// It came to colliders that the world lacks. Those in this box should be added.
    Lacks(Aabb),
}

struct Run<'a> {
    forecaster: &'a Forecaster<'a>,
    recorder: Recorder<ColliderHandle>,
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
        care: Care,
        excerpt: &mut Excerpt,
    ) -> Result<Option<Flight>> {
        let subject = &self.subject;
        if subject.has_history {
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
            Checkpoint { tick: 0, pace: Pace::new(&self.level, subject), progress: None };
        while run.recorder.goes_on() {
            let (checkpoint, trouble) = run.coast(start)?;
            if !run.recorder.goes_on() {
                break;
            }
            let needed = run.recorder.tick();
            if checkpoint.progress.is_none() && subject.handle.is_some() {
                return Ok(None);
            }
            let exit = loop {
                match run.in_rapier(excerpt, &checkpoint, (needed, trouble))? {
                    Exit::Lacks(region) if self.rebuild(excerpt, region) => {}
                    Exit::Lacks(_) => return Ok(None),
                    exit => break exit,
                }
            };
            if care == Care::Full && !excerpt.is_faithful {
                return Ok(None);
            }
            let Exit::Clear(clear) = exit else { break };
            start = clear;
        }
        if run.needs_hooks() {
            return Ok(None);
        }
        Ok(Some(Flight { forecast: run.recorder.finish(), doubts: run.doubts }))
    }

    /// Makes the world anew, with the colliders in `region` too. Returns whether that can be done.
    fn rebuild(&self, excerpt: &mut Excerpt, region: Aabb) -> bool {
        let (survey, subject, sets) = (&self.survey, &self.subject, self.survey.sets);
        let wanted = |item: &&Item| can_meet(&subject.groups, &sets.colliders[item.handle]);
        excerpt.items.extend(survey.within(region).filter(wanted));
        excerpt.items.sort_by_key(|item| index_of(item.handle));
        excerpt.items.dedup_by_key(|item| item.handle);
        excerpt.stage = None;

        // Which of two colliders has the lower index decides whose frame their contact is in.
        let highest = excerpt.items.last().map_or(0, |item| index_of(item.handle));
        let own = self.indices_of_shot(highest);
        let others = excerpt.items.iter().map(|item| &sets.colliders[item.handle]);
        let is_custom = |collider: &Collider| collider.shape().shape_type() == ShapeType::Custom;
        if !own.is_sorted() || others.chain(&subject.colliders).any(is_custom) {
            return false;
        }
        excerpt.is_faithful = subject.colliders.iter().all(has_known_shape)
            && excerpt.items.iter().all(|item| item.kind != Kind::Fixed || self.is_as_new(item));
        let mut world = Box::new(PhysicsWorld::new());
        (world.gravity, world.integration_parameters) =
            (sets.gravity, *sets.integration_parameters);
        world.broad_phase.adaptive_change_detection_margin =
            self.level.broad_phase.adaptive_change_detection_margin;
        let shot = world.insert_body(subject.rigid.clone());
        let mut own = own.into_iter().zip(&subject.colliders).peekable();
        let mut names = Vec::new();
        for item in excerpt.items.iter().map(Some).chain([None]) {
            let index = item.map_or(u32::MAX, |item| index_of(item.handle));
            while let Some((_, collider)) = own.next_if(|(own, _)| *own <= index) {
                world.insert_collider(collider.clone(), Some(shot));
                names.push(ColliderHandle::invalid());
            }
            if let Some(item) = item {
                self.stand(&mut world, item);
                names.push(item.handle);
            }
        }
        world.bodies[shot].recompute_mass_properties_from_colliders(&world.colliders);
        excerpt.stage = Some(Stage::new(world, Bridge::new(), shot, names));
        true
    }

    /// Whether the game's world holds for a fixed collider only what a new world would. One that
    /// was moved has a padded box, and one whose body was not always fixed is still in an island.
    fn is_as_new(&self, item: &Item) -> bool {
        let (level, sets) = (&self.level, self.level.sets);
        let (collider, pose) = self.survey.placed(item);
        let (dispatcher, filter) = (sets.narrow_phase.query_dispatcher(), QueryFilter::default());
        let tree = level
            .broad_phase
            .as_query_pipeline(dispatcher, sets.bodies, sets.colliders, filter)
            .bvh;
        let bounds = collider.compute_broad_phase_aabb(sets.integration_parameters, sets.bodies);
        let is_in_island = |body| {
            level.islands.persistent_island_of(sets.bodies, body).is_some()
                || level.islands.active_bodies().any(|active| active == body)
        };
        has_known_shape(collider)
            && (tree.leaf_node(index_of(item.handle)))
                .is_none_or(|leaf| leaf.aabb() == bounds && *collider.position() == pose)
            && !collider.parent().is_some_and(is_in_island)
    }

    /// Adds a collider, on a fixed body if it has a body at all.
    fn stand(&self, world: &mut PhysicsWorld, item: &Item) {
        let sets = self.survey.sets;
        let collider = &sets.colliders[item.handle];
        let parent = collider.parent().and_then(|parent| sets.bodies.get(parent)).map(|body| {
            let as_fixed = || RigidBodyBuilder::fixed().pose(*body.position()).build();
            world.insert_body(if body.is_fixed() { body.clone() } else { as_fixed() })
        });
        world.insert_collider(collider.clone(), parent);
    }
}

impl Run<'_> {
    fn needs_hooks(&self) -> bool {
        self.doubts.hooks.is_some() && self.forecaster.level.hooks.is_some()
    }

    /// Flies on the step model until something is near. Returns the latest checkpoint, and a box
    /// round the trouble.
    fn coast(&mut self, mut checkpoint: Checkpoint) -> Result<(Checkpoint, Aabb)> {
        let (subject, radius) = (&self.forecaster.subject, self.forecaster.radius);
        let mut from = rounded(self.recorder.state().position);
        let around =
            |sweep: Sweep| sweep.widened(STEPS_AHEAD * sweep.from.distance(sweep.to)).bounds();
        if !subject.is_modelled {
            return Ok((checkpoint, around(Sweep { from, to: from, radius })));
        }
        let mut steps = subject.steps_from(checkpoint.progress.as_ref(), checkpoint.tick);
        let (mut pace, dt) = (checkpoint.pace, self.forecaster.dt());
        let mut sweep = Sweep { from, to: from, radius };
        while self.recorder.goes_on() {
            let Some(state) = steps.next(&subject.predictor.field) else {
                subject
                    .predictor
                    .check_force(&self.recorder.state(), self.recorder.tick() as u64)?;
                self.recorder.end(End::Diverged);
                break;
            };
            sweep = Sweep { from, to: rounded(state.position), radius };
            if pace.is_drowsy(sweep.to - from) || self.is_near(sweep) {
                break;
            }
            self.recorder.record(state);
            if pace.advance(sweep.to - from, state.spin as f32 * dt) {
                let progress = Some(steps.memory());
                checkpoint = Checkpoint { tick: self.recorder.tick(), pace, progress };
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
        (needed, trouble): (usize, Aabb),
    ) -> Result<Exit> {
        let (Some(stage), items) = (&mut excerpt.stage, &excerpt.items) else {
            return Ok(Exit::Lacks(trouble));
        };
        let is_held = |item: &Item| {
            items.binary_search_by_key(&index_of(item.handle), |own| index_of(own.handle)).is_ok()
        };
        let forecaster = self.forecaster;
        self.recorder.rewind(checkpoint.tick);
        let (environment, progress) =
            (&forecaster.bridge.environment, checkpoint.progress.as_ref());
        forecaster.subject.place(stage, environment, progress, checkpoint.tick);
        let (mut pace, mut covered) = (checkpoint.pace, Aabb::new_invalid());
        while self.recorder.goes_on() {
            let (tick, was_asleep) = (self.recorder.tick(), stage.rigid().is_sleeping());
            let step = stage.step(&(), &mut self.recorder)?;
            let bounds = bounds_of(forecaster.sweeps_of(&step)).loosened(self.pairing);
            covered.merge(&bounds);
            if self.nearby.within(bounds).any(|item| !is_held(item)) {
                // Looking as far ahead as it has come keeps the flights that are redone few.
                let ahead =
                    covered.extents().max_element().max(STEPS_AHEAD * step.from.distance(step.to));
                return Ok(Exit::Lacks(bounds.loosened(ahead)));
            }
            forecaster.watch(&mut self.doubts, &mut self.nearby, &step, tick);
            if self.needs_hooks() {
                break;
            }
            if was_asleep && stage.rigid().is_sleeping() {
                while self.recorder.goes_on() {
                    self.recorder.record(self.recorder.state());
                }
            }
            let is_renewed =
                pace.advance(step.to - step.from, stage.rigid().angvel() * forecaster.dt());
            if is_renewed
                && forecaster.subject.is_modelled
                && tick >= needed
                && step.pairs == 0
                && !forecaster.sweeps_of(&step).any(|sweep| self.is_near(sweep))
            {
                let progress = Some(progress_of(
                    bodies::read(stage.rigid()),
                    stage.bridge.attachment(stage.shot),
                ));
                return Ok(Exit::Clear(Checkpoint { tick: tick + 1, pace, progress }));
            }
        }
        Ok(Exit::Finished)
    }
}

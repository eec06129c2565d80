//! Which of a level's moving bodies could get to a path, and how soon.
//!
//! A body is left out of a forecast only for one of three reasons:
//!
//! - It sleeps, a trial step of the real engine leaves it asleep, and nothing can get to it.
//! - It is kinematic, and its course misses the path.
//! - It and all that it can meet are [passive](super::passive), and the level has too little
//!   energy to bring it to the path in time.
//!
//! Once anything else is in play, every dynamic body may go as fast as the engine allows.

use rapier2d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier2d::prelude::{InteractionGroups, RigidBody, RigidBodyHandle, RigidBodyType, Vector};

use super::super::bodies::rounded;
use super::super::mass;
use super::energy::{Energy, farthest_corner};
use super::survey::{Item, Kind, Survey, can_meet};
use crate::physics::State;

/// A path is tested in boxes of this many ticks.
const STRETCH: usize = 8;
/// Bodies that could wake others share one box in runs of this many.
const RUN: usize = 16;
/// A supported body with under this fraction of the speed that gravity gives in one tick is at rest.
const SETTLED: f32 = 0.01;
/// A distance that stands for no bound. It is finite, so that sums with it are too.
const UNBOUNDED: f32 = 1e30;

pub(super) fn earliest(known: &mut Option<usize>, tick: usize) {
    *known = Some(known.map_or(tick, |known| known.min(tick)));
}

/// What the moving bodies of a level can do while a shot flies one path.
pub(super) struct Reach<'a> {
    survey: &'a Survey<'a>,
    groups: &'a [InteractionGroups],
    stretches: Vec<Aabb>,
    /// The box round all the stretches.
    path: Aabb,
    dt: f32,
    duration: f32,
}

impl<'a> Reach<'a> {
    /// For a shot of `radius` and collision `groups` that passes through `states`.
    pub fn new(
        survey: &'a Survey<'a>,
        groups: &'a [InteractionGroups],
        states: &[State],
        radius: f32,
    ) -> Self {
        let stretches = (0..states.len() - 1).step_by(STRETCH).map(|first| {
            let points = states[first..].iter().take(STRETCH + 1);
            Aabb::from_points(points.map(|state| rounded(state.position))).loosened(radius)
        });
        let dt = survey.sets.integration_parameters.dt;
        let duration = (states.len() - 1).next_multiple_of(STRETCH) as f32 * dt;
        let stretches: Vec<Aabb> = stretches.collect();
        let path = stretches.iter().fold(Aabb::new_invalid(), |all, one| all.merged(one));
        Self { survey, groups, stretches, path, dt, duration }
    }

    /// The ticks that pass before a dynamic body could first get to the path, if those for which
    /// `is_awake` holds are awake at the start.
    pub fn of_dynamic_bodies(&self, is_awake: impl Fn(&Item) -> bool) -> Option<usize> {
        let mut moving: Vec<&Item> =
            self.survey.dynamic_items().filter(|it| is_awake(it)).collect();
        let energy = self.add_those_woken(&mut moving, &is_awake);
        if energy.is_none() {
            moving = self.survey.dynamic_items().collect();
        }
        let count = moving.len();
        let gravity = self.survey.sets.gravity;
        // A body can get to `target` within `time` only from inside this box.
        let sources = |target: &Aabb, time: f32| {
            let travel = energy.map_or(self.top_travel(time), |it| self.travel(&it, count, time));
            swept(target.loosened(travel), -gravity * time * time / 2.0)
        };
        let catchment = sources(&self.path, self.duration);
        moving.retain(|item| item.bounds.intersects(&catchment) && self.can_meet(item));
        self.first(|stretch, time| {
            let sources = sources(stretch, time);
            moving.iter().any(|item| item.bounds.intersects(&sources))
        })
    }

    /// Adds each sleeper that the `moving` bodies could wake, at once or by way of others.
    /// Returns the energy of them all, or None if anything that is not passive takes part.
    fn add_those_woken(
        &self,
        moving: &mut Vec<&'a Item>,
        is_awake: impl Fn(&Item) -> bool,
    ) -> Option<Energy> {
        let mut others: Vec<(&Item, Aabb)> = Vec::new();
        for item in &self.survey.items {
            let matters_if_met =
                if item.kind == Kind::Dynamic { !is_awake(item) } else { !item.is_passive };
            if let Some(course) = self.kinematic_course(item, self.duration) {
                if self.survey.within(course).any(|other| other.kind == Kind::Dynamic) {
                    return None;
                }
                others.push((item, course));
            } else if matters_if_met {
                others.push((item, item.bounds));
            }
        }
        let fall = self.survey.sets.gravity * self.duration * self.duration / 2.0;
        // Each body that joins in adds its energy, which may take the others farther.
        loop {
            if !moving.iter().all(|item| item.kind == Kind::Dynamic && item.is_passive) {
                return None;
            }
            let energy = moving.iter().fold(Energy::NONE, |all, item| all.merged(item.energy));
            let travel = self.travel(&energy, moving.len(), self.duration);
            let mut met = Vec::new();
            for run in moving.chunks(RUN) {
                let bounds = run.iter().fold(Aabb::new_invalid(), |all, it| all.merged(&it.bounds));
                let envelope = swept(bounds.loosened(travel), fall);
                let meets = |(_, bounds): &mut (_, Aabb)| bounds.intersects(&envelope);
                met.extend(others.extract_if(.., meets).map(|(item, _)| item));
            }
            if met.is_empty() {
                return Some(energy);
            }
            moving.append(&mut met);
        }
    }

    /// How far any part of `count` passive bodies with this `energy` can get in `time`, other
    /// than by falling.
    fn travel(&self, energy: &Energy, count: usize, time: f32) -> f32 {
        let survey = self.survey;
        let centres =
            energy.travel(time, survey.sets.gravity.length(), survey.added_speed, survey.lowest);
        // Bodies that start on top of one another are pushed out into a heap of this radius.
        let heap = 2.0 * energy.extent * (count as f32).sqrt();
        (centres + heap).min(self.top_travel(time))
    }

    /// How far any part of any body can get in `time`.
    fn top_travel(&self, time: f32) -> f32 {
        (self.survey.speed_cap * time + 2.0 * self.survey.energy.extent).min(UNBOUNDED)
    }

    /// The ticks that pass before a kinematic body that the game places in each tick could first
    /// get to the path, if it keeps its speed.
    pub fn of_placed_bodies(&self) -> Option<usize> {
        let is_placed =
            |item: &&Item| self.body_of(item).body_type() == RigidBodyType::KinematicPositionBased;
        let placed = self.survey.kinematic_items().filter(is_placed);
        placed.filter_map(|item| self.kinematic_arrival(item)).min()
    }

    /// The ticks that pass before the path first comes within `margin` of a dynamic body.
    pub fn first_pass_within(&self, margin: f32) -> Option<usize> {
        self.first(|stretch, _| {
            let mut near = self.survey.within(stretch.loosened(margin));
            near.any(|item| item.kind == Kind::Dynamic && self.can_meet(item))
        })
    }

    /// The bodies that are worth stepping even where the whole level is not: those that get to the
    /// path if nothing turns them aside, and those that the shot `reached` where they stand but
    /// that will have moved by then. No kinematic body that could matter is missing.
    pub fn on_course(&self, reached: &[RigidBodyHandle]) -> Vec<RigidBodyHandle> {
        let is_coming = |item: &&Item| match item.kind {
            Kind::Fixed => false,
            Kind::Kinematic => self.kinematic_arrival(item).is_some(),
            Kind::Dynamic => {
                item.is_awake
                    && (item.mover.is_some_and(|body| reached.contains(&body))
                        || self.is_on_course(item))
                    && self.can_meet(item)
                    && !self.has_settled(self.body_of(item))
            }
        };
        let (survey, time) = (self.survey, self.duration);
        let travel = survey.energy.speed * time + survey.sets.gravity.length() * time * time;
        let near = survey.within(self.path.loosened(travel.min(UNBOUNDED)));
        let dynamic = near.filter(|item| item.kind == Kind::Dynamic);
        dynamic
            .chain(survey.kinematic_items())
            .filter(is_coming)
            .filter_map(|item| item.mover)
            .collect()
    }

    /// The box round all that a collider covers in `time`, if it is on a kinematic body that moves.
    #[inline]
    fn kinematic_course(&self, item: &Item, time: f32) -> Option<Aabb> {
        let body = (item.kind == Kind::Kinematic).then(|| self.body_of(item))?;
        let (now, next) = (body.position(), body.next_position());
        let turns = body.angvel() != 0.0 || now.rotation != next.rotation;
        if !turns && body.linvel() == Vector::ZERO && now == next {
            return None;
        }
        let centre = mass::in_world(body, self.survey.sets.colliders).world_com(now);
        let circle = Vector::splat(farthest_corner(&item.bounds, centre));
        let bounds = if turns { Aabb::from_half_extents(centre, circle) } else { item.bounds };
        if body.body_type() == RigidBodyType::KinematicVelocityBased && body.linear_damping() >= 0.0
        {
            return Some(swept(bounds, body.linvel() * time));
        }
        let asked = next.transform_point(now.inverse_transform_point(centre)).distance(centre);
        Some(bounds.loosened((body.linvel().length().max(asked / self.dt) * time).min(UNBOUNDED)))
    }

    fn kinematic_arrival(&self, item: &Item) -> Option<usize> {
        let meets = |target: &Aabb, time: f32| {
            self.kinematic_course(item, time).is_some_and(|course| course.intersects(target))
        };
        (meets(&self.path, self.duration) && self.can_meet(item)).then(|| self.first(meets))?
    }

    /// Whether a dynamic body gets to the path by falling, or by sliding on as it is.
    fn is_on_course(&self, item: &Item) -> bool {
        let body = self.body_of(item);
        let gravity = self.survey.sets.gravity * body.gravity_scale();
        let course = |start: f32, end: f32| {
            let [start, end] = [start, end].map(|time| {
                swept(item.bounds.translated(body.linvel() * time), gravity * time * time / 2.0)
            });
            start.merged(&end)
        };
        let span = STRETCH as f32 * self.dt;
        course(0.0, self.duration).intersects(&self.path)
            && self.first(|stretch, end| course(end - span, end).intersects(stretch)).is_some()
    }

    fn has_settled(&self, body: &RigidBody) -> bool {
        let sets = self.survey.sets;
        let gravity = (sets.gravity * body.gravity_scale()).length();
        let speed =
            body.linvel().length() + body.angvel().abs() * body.mass_properties().max_extent();
        let mut pairs =
            body.colliders().iter().flat_map(|&c| sets.narrow_phase.contact_pairs_with(c));
        speed <= SETTLED * gravity * self.dt
            && (gravity == 0.0 || pairs.any(|pair| pair.total_impulse_magnitude() > 0.0))
    }

    /// The first tick of the first stretch that passes `test`, which is given its end in seconds.
    fn first(&self, test: impl Fn(&Aabb, f32) -> bool) -> Option<usize> {
        let mut ticks = (0..).step_by(STRETCH).zip(&self.stretches);
        let found = ticks.find(|(tick, at)| test(at, (tick + STRETCH) as f32 * self.dt));
        found.map(|(tick, _)| tick)
    }

    fn can_meet(&self, item: &Item) -> bool {
        can_meet(self.groups, &self.survey.sets.colliders[item.handle])
    }

    fn body_of(&self, item: &Item) -> &'a RigidBody {
        &self.survey.sets.bodies[item.mover.unwrap_or_else(RigidBodyHandle::invalid)]
    }
}

/// The box round `bounds` as it moves by `shift`.
fn swept(bounds: Aabb, shift: Vector) -> Aabb {
    bounds.merged(&bounds.translated(shift))
}

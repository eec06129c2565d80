//! Which of a level's moving bodies could get to a path, and how soon.
//!
//! A loose body is taken to go any way at its present speed, and to gain what a fall or the best
//! slope could give it. Whatever it could get to is taken to be knocked on at twice that speed.

use std::f32::consts::PI;

use rapier2d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier2d::prelude::{InteractionGroups, RigidBody, RigidBodyHandle, RigidBodyType, Vector};

use super::super::bodies::rounded;
use super::drives::Drives;
use super::survey::{Item, Survey, can_meet, extent_of, push_on, speed_of};
use crate::physics::State;

/// A path is tested in boxes of this many ticks.
const STRETCH: usize = 8;
/// Bodies that could knock others on are lumped together in runs of this many.
const LUMP: usize = 16;
/// A supported body with under this share of the speed that gravity gives in one tick is at rest.
const SETTLED: f32 = 0.01;

/// How moving bodies bear on one path.
#[derive(Default)]
pub(super) struct Threats {
    /// The ticks that pass before a dynamic body could first get to it.
    pub loose: Option<usize>,
    /// The same, for a kinematic body that the game places in each tick.
    pub scripted: Option<usize>,
}

pub(super) fn earliest(known: &mut Option<usize>, tick: usize) {
    *known = Some(known.map_or(tick, |known| known.min(tick)));
}

/// One collider, and what may move it.
#[derive(Clone, Copy)]
struct Mover {
    bounds: Aabb,
    speed: f32,
    gravity: Vector,
    /// From anything but gravity.
    acceleration: f32,
    /// The most that gravity can add to the square of its speed before it is below the level.
    drop: f32,
}

impl Mover {
    /// Round everywhere that it could be after `time`.
    fn envelope(&self, time: f32) -> Aabb {
        // The fastest way across under gravity is a cycloid, which covers g·t²/π.
        let sliding = self.speed * time + self.gravity.length() * time * time / PI;
        let at_top_speed = (self.speed * self.speed + self.drop).sqrt() * time;
        let travel = sliding.min(at_top_speed) + self.acceleration * time * time / 2.0;
        let around = self.bounds.add_half_extents(Vector::splat(travel));
        around.merged(&around.translated(self.gravity * time * time / 2.0))
    }

    fn could_reach(&self, stretch: &Aabb, time: f32) -> bool {
        let climb = lowest(stretch, self.gravity) + lowest(&self.bounds, -self.gravity);
        let is_too_high = self.acceleration == 0.0 && 2.0 * climb > self.speed * self.speed;
        !is_too_high && self.envelope(time).intersects(stretch)
    }
}

/// The least potential energy per kilogram anywhere in `bounds`.
fn lowest(bounds: &Aabb, gravity: Vector) -> f32 {
    -(bounds.mins * gravity).max(bounds.maxs * gravity).element_sum()
}

pub(super) struct Reach<'a> {
    survey: &'a Survey<'a>,
    groups: &'a [InteractionGroups],
    drives: &'a Drives<'a>,
    stretches: Vec<Aabb>,
    /// Round all the stretches.
    path: Aabb,
    dt: f32,
    duration: f32,
}

impl<'a> Reach<'a> {
    /// For a shot of `radius` that passes through `states`.
    pub fn new(
        survey: &'a Survey<'a>,
        groups: &'a [InteractionGroups],
        drives: &'a Drives<'a>,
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
        Self { survey, groups, drives, stretches, path, dt, duration }
    }

    /// Each collider on a moving body that the shot can meet, and that is near enough to matter.
    fn candidates(&self) -> impl Iterator<Item = (&Item, RigidBodyHandle, Mover)> {
        let colliders = self.survey.sets.colliders;
        self.survey.within(self.catchment()).filter_map(move |item| {
            let handle = item.mover.filter(|_| can_meet(self.groups, &colliders[item.handle]))?;
            Some((item, handle, self.mover(item, handle)))
        })
    }

    /// The bodies that get to the path if nothing turns them aside, and those that the shot
    /// `reached` where they stand, but that will have moved by then.
    pub fn on_course(&self, reached: &[RigidBodyHandle]) -> Vec<RigidBodyHandle> {
        let bodies = self.survey.sets.bodies;
        let is_coming = |(_, handle, mover): &(&Item, RigidBodyHandle, Mover)| {
            (reached.contains(handle) || self.is_on_course(&bodies[*handle], mover))
                && self.is_restless(*handle, mover)
        };
        self.candidates().filter(is_coming).map(|(_, handle, _)| handle).collect()
    }

    pub fn threats(&self) -> Threats {
        let (mut threats, mut knocks) = (Threats::default(), None);
        for (item, handle, mover) in self.candidates() {
            let body = &self.survey.sets.bodies[handle];
            let reaches = |mover: &Mover| {
                (mover.could_reach(&self.path, self.duration))
                    .then(|| self.first(|at, time| mover.could_reach(at, time)))?
            };
            let own = reaches(&mover).filter(|_| self.is_restless(handle, &mover));
            match body.body_type() {
                RigidBodyType::KinematicVelocityBased => {}
                RigidBodyType::KinematicPositionBased => {
                    own.inspect(|&tick| earliest(&mut threats.scripted, tick));
                }
                // The knock is looked for only if the hardest there could be would matter.
                _ if reaches(&Mover { speed: self.top_speed(), ..mover }).is_none() => {}
                _ => {
                    let knocks: &Vec<(Aabb, f32)> = knocks.get_or_insert_with(|| self.knocks());
                    let hardest = (knocks.iter())
                        .filter(|(envelope, _)| envelope.intersects(&item.bounds))
                        .map(|(_, speed)| *speed)
                        .reduce(f32::max);
                    let knocked = hardest.and_then(|speed| {
                        reaches(&Mover { speed: mover.speed.max(2.0 * speed), ..mover })
                    });
                    own.into_iter().chain(knocked).for_each(|at| earliest(&mut threats.loose, at));
                }
            }
        }
        threats
    }

    /// No body goes faster than this to begin with, even if it is knocked.
    fn top_speed(&self) -> f32 {
        2.0 * (self.survey.top_speed + self.drives.top.speed)
    }

    /// Nothing outside this box can get to the path.
    fn catchment(&self) -> Aabb {
        let (survey, time) = (self.survey, self.duration);
        let acceleration = survey.top_acceleration + self.drives.top.acceleration;
        let travel = self.top_speed() * time + acceleration * time * time + 2.0 * survey.top_extent;
        self.path.add_half_extents(Vector::splat(travel.min(f32::MAX / 4.0)))
    }

    /// The first tick of the first stretch that passes `test`, which is given its end in seconds.
    fn first(&self, test: impl Fn(&Aabb, f32) -> bool) -> Option<usize> {
        let mut ticks = (0..).step_by(STRETCH).zip(&self.stretches);
        let found = ticks.find(|(tick, at)| test(at, (tick + STRETCH) as f32 * self.dt));
        found.map(|(tick, _)| tick)
    }

    fn mover(&self, item: &Item, handle: RigidBodyHandle) -> Mover {
        let body = &self.survey.sets.bodies[handle];
        let drive = self.drives.of(handle);
        let is_loose = !body.is_kinematic();
        let turns = is_loose || body.angvel() != 0.0;
        let swing = Vector::splat(extent_of(body, &item.bounds));
        let bounds = if turns {
            item.bounds.merged(&Aabb::from_half_extents(body.center_of_mass(), swing))
        } else {
            item.bounds
        };
        let scale = if is_loose { body.gravity_scale() } else { 0.0 };
        let gravity = self.survey.sets.gravity * scale;
        let floor = self.survey.fixed_bounds.merged(&bounds);
        Mover {
            bounds,
            speed: speed_of(body, self.dt) + drive.speed,
            gravity,
            acceleration: if is_loose { push_on(body) + drive.acceleration } else { 0.0 },
            drop: 2.0 * (-lowest(&bounds, -gravity) - lowest(&floor, gravity)),
        }
    }

    /// Whether a body will move with nothing knocking it.
    fn is_restless(&self, handle: RigidBodyHandle, mover: &Mover) -> bool {
        let sets = self.survey.sets;
        let body = &sets.bodies[handle];
        if body.is_kinematic() || mover.acceleration > 0.0 {
            return mover.speed > 0.0 || mover.acceleration > 0.0;
        }
        if !body.is_sleeping() && mover.speed > SETTLED * mover.gravity.length() * self.dt {
            return true;
        }
        let mut is_supported = body.is_sleeping() || mover.gravity == Vector::ZERO;
        for pair in body.colliders().iter().flat_map(|&c| sets.narrow_phase.contact_pairs_with(c)) {
            // Rapier wakes it in the next step, if the game has taken away what it lay on.
            if !(self.survey.holds(pair.collider1) && self.survey.holds(pair.collider2)) {
                return true;
            }
            is_supported |= pair.total_impulse_magnitude() > 0.0;
        }
        !is_supported
    }

    fn is_on_course(&self, body: &RigidBody, mover: &Mover) -> bool {
        let at = |time: f32| mover.bounds.translated(body.linvel() * time);
        let fallen = |time: f32| at(time).translated(mover.gravity * time * time / 2.0);
        let is_placed = body.next_position() != body.position();
        let leeway = if is_placed { mover.speed * self.dt } else { 0.0 };
        // It may fall, or be held up and slide.
        let course = |start: f32, end: f32| {
            let ends = [at(start), at(end), fallen(start), fallen(end)];
            ends.iter().fold(Aabb::new_invalid(), |all, one| all.merged(one)).loosened(leeway)
        };
        let span = STRETCH as f32 * self.dt;
        course(0.0, self.duration).intersects(&self.path)
            && self.first(|stretch, end| course(end - span, end).intersects(stretch)).is_some()
    }

    /// Where restless bodies could get to in all, and the speed of the fastest there.
    fn knocks(&self) -> Vec<(Aabb, f32)> {
        let movers = self.survey.items.iter().filter_map(|item| {
            let mover = self.mover(item, item.mover?);
            self.is_restless(item.mover?, &mover).then_some(mover)
        });
        let lump = |movers: &[Mover]| {
            movers.iter().fold((Aabb::new_invalid(), 0.0f32), |(all, speed), mover| {
                (all.merged(&mover.envelope(self.duration)), speed.max(mover.speed))
            })
        };
        movers.collect::<Vec<_>>().chunks(LUMP).map(lump).collect()
    }
}

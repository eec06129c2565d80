//! Previews and aim, up to the first thing in the way.

use avian2d::prelude::*;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use dragline::engine::{Attachment, EngineState, Reading};
use dragline::{Caveat, Error, Result};

use super::Shared;
use super::first_hit::Solids;
use super::reading::{Body, BodyItem, Settings};
use super::sync::{Attached, set_environment};
use crate::flight::{Flight, ForceParts};
use crate::{Aim, Environment, Motion, Preview, Ship, Solution};

/// A preview keeps every motion, so this many ticks take 24 MB.
const MOST_TICKS: f64 = 1e6;

type Ours = (ForceParts, Option<(&'static Flight, &'static Attached)>, Option<&'static SleepTimer>);
type LeftOut = Or<(
    With<ConstantLocalForce>,
    With<ConstantLocalLinearAcceleration>,
    With<CustomVelocityIntegration>,
    With<CustomPositionIntegration>,
)>;

/// Previews and aim, for any system outside Avian's `PhysicsSchedule`.
///
/// A shot that is not yet fired is described by a `template`: an entity like the shot, with
/// `RigidBodyDisabled`. Each call fails with [`Error::NoSuchBody`] or [`Error::NoMass`] until Avian
/// has set the entity up.
#[derive(SystemParam)]
pub struct Previews<'w, 's> {
    shared: Res<'w, Shared>,
    environment: Res<'w, Environment>,
    settings: Settings<'w>,
    clocks: (Res<'w, Time<Physics>>, Res<'w, Time<Fixed>>),
    bodies: Query<'w, 's, (Body, Ours)>,
    left_out: Query<'w, 's, (), LeftOut>,
    ships: Query<'w, 's, (), With<Ship>>,
    solids: Solids<'w, 's>,
}

/// One body, ready to be previewed.
struct Subject<'a> {
    body: BodyItem<'a, 'a>,
    attachment: Attachment,
    environment: dragline::engine::Environment,
    reading: Reading,
    caveats: Vec<Caveat>,
}

impl Previews<'_, '_> {
    /// Where a body will go in the next `seconds`, up to the first thing that it hits.
    pub fn path(&self, body: Entity, seconds: f32) -> Result<Preview> {
        let mut subject = self.subject(body)?;
        let (body, settings) = (&subject.body, &self.settings);
        subject.reading.is_held = settings.is_held(body);
        let caveats = [
            (Caveat::Asleep, body.is_disabled),
            (Caveat::Piloted, self.ships.contains(body.entity)),
            (Caveat::Touching, settings.touches(body).next().is_some()),
            (Caveat::Jointed, settings.is_jointed(body)),
        ];
        subject.caveats.extend(applying(caveats));
        self.fly(&subject, &subject.reading, seconds)
    }

    /// Where a shot like `template` would go from `launch`, up to the first thing that it hits.
    pub fn shot(&self, template: Entity, launch: Motion, seconds: f32) -> Result<Preview> {
        let subject = self.subject(template)?;
        self.fly(&subject, &subject.launched(launch), seconds)
    }

    /// A clear shot like `template`, or else the news of what blocks it. It chooses among the arcs
    /// at one speed: the gun's own, or else the slowest in its range that reaches the target.
    pub fn aim(&self, template: Entity, aim: &Aim) -> Result<Solution> {
        let (subject, checked) = (self.subject(template)?, aim.checked.clone()?);
        let reading = subject.launched(Motion::default());
        let predictor = subject.attachment.predictor(&reading, &subject.environment)?;
        let wanted = self.try_shot(&subject, aim, &predictor.aim(&checked)?)?;
        if wanted.blocked_by.is_some() {
            for other in predictor.aim_all(&checked)? {
                let other = self.try_shot(&subject, aim, &other)?;
                if other.hits {
                    return Ok(other);
                }
            }
        }
        Ok(wanted)
    }

    /// Flies an answer for free flight through the level.
    fn try_shot(
        &self,
        subject: &Subject,
        aim: &Aim,
        free: &dragline::Solution,
    ) -> Result<Solution> {
        let seconds = (free.time + subject.reading.dt) as f32;
        let preview = self.fly(subject, &subject.launched(aim.launch(free)), seconds)?;
        let solution = aim.solution(free, preview);
        let Some(hit) = solution.preview.stopped_by.filter(|hit| hit.time < solution.time) else {
            return Ok(solution);
        };
        let (time, miss) = (hit.time, aim.distance(hit.position, hit.time));
        let hits = miss <= aim.hit_radius();
        let blocked_by = (free.hits && !hits).then_some(hit);
        Ok(Solution { hits, time, miss, blocked_by, ..solution })
    }

    fn subject(&self, entity: Entity) -> Result<Subject<'_>> {
        let (body, (parts, ours, timer)) =
            self.bodies.get(entity).map_err(|_| Error::NoSuchBody)?;
        // The game may have changed any of these since the latest step.
        let (flight, mut attached) =
            ours.map(|(flight, attached)| (flight.clone(), attached.clone())).unwrap_or_default();
        flight.give_forces(&parts, &mut attached.attachment)?;
        let mut environment = self.shared.environment.clone();
        set_environment(&mut environment, &self.environment)?;

        let (physics, fixed) = &self.clocks;
        let step = match self.shared.is_fixed {
            true => fixed.timestep().mul_f64(physics.relative_speed_f64()),
            false => physics.delta(),
        };
        let world = self.settings.of_world(if step.is_zero() { fixed.timestep() } else { step });
        // What the game applies in each step is expected to go on.
        let constant = body.constant_acceleration();
        let game_gives = match attached.game_gave {
            Some([all, constant_then]) if constant_then == constant => all,
            Some([all, constant_then]) => all - constant_then + constant,
            None => constant,
        };
        let mut reading = self.settings.of_body(&world, &body, game_gives);
        reading.sleep.still_for = timer.map_or(0.0, |timer| timer.0);
        let caveats = applying([
            (Caveat::Paused, step.is_zero()),
            (Caveat::VaryingStep, !self.shared.is_fixed),
            (Caveat::NotAttached, parts.is_empty()),
            (Caveat::OffCentreMass, body.place.local_centre.0 != Vec2::ZERO),
            (Caveat::OwnForce, self.left_out.contains(entity)),
        ]);
        let (attachment, caveats) = (attached.attachment, caveats.collect());
        Ok(Subject { body, attachment, environment, reading, caveats })
    }

    fn fly(&self, subject: &Subject, reading: &Reading, seconds: f32) -> Result<Preview> {
        let ticks = (f64::from(seconds) / reading.dt).round();
        if !(0.0..=MOST_TICKS).contains(&ticks) {
            let message = format!("a preview must be from 0 to 1,000,000 ticks, not {seconds} s");
            return Err(Error::Impossible(message));
        }
        let mut path = subject.attachment.predict(reading, &subject.environment)?;
        let (mut sweep, mut last) =
            (self.solids.sweep(&subject.body), Motion::of(&reading.state.state()));
        let mut preview = Preview { motions: vec![last], ..default() };
        for (tick, state) in (1..=ticks as usize).zip(&mut path) {
            let next = Motion::of(&state);
            preview.stopped_by = sweep.first_hit(&last, &next, tick, reading.dt as f32);
            if preview.stopped_by.is_some() {
                break;
            }
            preview.motions.push(next);
            last = next;
        }
        preview.hits.extend(preview.stopped_by);
        preview.doubt(path.caveats().into_iter().chain(sweep.caveats));
        preview.doubt(subject.caveats.iter().copied());
        Ok(preview)
    }
}

impl Subject<'_> {
    /// The reading of a fresh body like this one.
    fn launched(&self, launch: Motion) -> Reading {
        let (mut reading, turn) = (self.reading, Rot2::radians(launch.angle));
        let (position, velocity) = (launch.position.into(), launch.velocity.into());
        reading.state =
            EngineState::from_parts(position, velocity, [turn.cos, turn.sin], launch.spin);
        (reading.is_asleep, reading.sleep.still_for) = (false, 0.0);
        reading
    }
}

fn applying<const N: usize>(caveats: [(Caveat, bool); N]) -> impl Iterator<Item = Caveat> {
    caveats.into_iter().filter_map(|(caveat, applies)| applies.then_some(caveat))
}

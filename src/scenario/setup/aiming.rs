//! A projectile that aims itself at the scenario's target.

use std::sync::Arc;

use super::{Projectile, Target};
use crate::error::LARGEST;
use crate::{Aim, AimProgress, AimSearch, Attractor, Result, Simulation, Solution, State, World};

/// A projectile as it is to be fired.
#[derive(Clone, Debug)]
pub struct Aimed {
    pub shot: Projectile,
    /// None if it does not aim itself.
    pub solution: Option<Solution>,
    /// Whether a shot that would hit in free flight is stopped on the way.
    pub is_blocked: bool,
    /// Whether it misses only because the target starts again while the shot is in the air.
    pub is_outrun: bool,
}

/// The aim of one projectile, which can be worked out across frames. The answer is the same however
/// long the caller waits between calls.
#[derive(Clone, Debug)]
pub struct Aiming {
    shot: Projectile,
    target: Target,
    /// The level as it is at the moment of the shot.
    level: Arc<Simulation>,
    search: AimSearch,
    /// How many times the target is taken to start again before the shot arrives, once a first
    /// answer has shown that it does.
    jumps: Option<f64>,
    last: Option<Solution>,
}

impl Projectile {
    /// Whether its aim sees what is solid.
    pub fn sees_level(&self) -> bool {
        self.bounces.is_some() || self.at_rest
    }

    /// Whether it must end at the target, and not only pass it. Its aim then chooses its speed.
    pub fn must_stop(&self) -> bool {
        self.fuse.is_some() || self.at_rest
    }

    /// This projectile as it is fired at the start: with `aim`, turned to hit the target in free
    /// flight.
    pub fn aimed(&self, world: &World, attractors: &[Attractor], target: &Target) -> Result<Aimed> {
        let mut sky = Simulation::new(*world);
        sky.set_attractors(attractors.iter().copied());
        Self { bounces: None, ..self.clone() }.aimed_in(&sky, target)
    }

    /// The same, now, in `level`.
    pub fn aimed_in(&self, level: &Simulation, target: &Target) -> Result<Aimed> {
        Aiming::new(self, level, target).finish()
    }
}

impl Aiming {
    pub fn new(shot: &Projectile, level: &Simulation, target: &Target) -> Self {
        let search = AimSearch::new(shot.bounces.unwrap_or(0));
        let (shot, level) = (shot.clone(), Self::view_of(shot, level));
        Self { shot, target: *target, level, search, jumps: None, last: None }
    }

    /// As much of `level` as the aim of `shot` needs.
    fn view_of(shot: &Projectile, level: &Simulation) -> Arc<Simulation> {
        Arc::new(if shot.aim.is_some() && shot.sees_level() { level.fork() } else { level.sky() })
    }

    /// Goes on from the answer or the search so far, for a level and a target that have changed.
    pub fn follow(&mut self, level: &Simulation, target: &Target) {
        (self.level, self.target) = (Self::view_of(&self.shot, level), *target);
    }

    pub fn finish(mut self) -> Result<Aimed> {
        loop {
            if let (aimed, true) = self.advance()? {
                return Ok(aimed);
            }
        }
    }

    /// Does a little more work. Returns the best shot so far, and whether that is the answer.
    pub fn advance(&mut self) -> Result<(Aimed, bool)> {
        let (shot, level) = (&self.spun(), &*self.level);
        let Some(aim) = self.aim()? else {
            let shot = self.shot.clone();
            return Ok((Aimed { shot, solution: None, is_blocked: false, is_outrun: false }, true));
        };
        let (mut solution, is_blocked, mut is_done) = if shot.sees_level() {
            match level.advance_aim(&shot.body, &shot.fins, None, &aim, &mut self.search)? {
                AimProgress::Searching(best) => (best, false, false),
                AimProgress::Done(answer) => (answer.solution, answer.blocked_by.is_some(), true),
            }
        } else {
            let aim = self.last.as_ref().map_or(aim, |last| aim.starting_from(last));
            (shot.predictor(&level.world(), level.attractors()).aim(&aim)?, false, true)
        };
        let (jumps, mut is_outrun) = (self.target.jumps(level.time(), solution.time), false);
        if is_done {
            match self.jumps.take() {
                None if jumps > 0.0 => {
                    self.search = AimSearch::new(shot.bounces.unwrap_or(0));
                    (self.jumps, self.last, is_done) = (Some(jumps), None, false);
                    solution.hits = false;
                }
                // Aimed at either line, the shot arrives while the target is on the other.
                Some(expected) if expected != jumps => {
                    (solution.time, solution.miss) =
                        self.closest_pass(&solution, aim.duration())?;
                    is_outrun = std::mem::take(&mut solution.hits);
                }
                Some(_) => {}
                None => self.last = Some(solution.clone()),
            }
        }
        let lowered =
            |ground: f64| shot.body.with_ground(ground.min(self.target.at(level.time())[1]));
        let body = shot.body.ground().map_or(Ok(shot.body), lowered)?;
        let (angle, velocity) = (solution.angle.to_degrees(), Some(solution.velocity));
        let shot = Projectile { body, angle, speed: solution.speed, velocity, ..shot.clone() };
        Ok((Aimed { shot, solution: Some(solution), is_blocked, is_outrun }, is_done))
    }

    fn spun(&self) -> Projectile {
        self.shot.spun_towards(self.target.at(self.level.time()))
    }

    /// At the line that the target is on after the jumps that it is expected to make.
    fn aim(&self) -> Result<Option<Aim>> {
        let (shot, target) = (&self.spun(), &self.target);
        let Some(trajectory) = shot.aim else { return Ok(None) };
        let (point, jumps) = (target.at(self.level.time()), self.jumps.unwrap_or(0.0));
        let start = [0, 1].map(|axis| point[axis] - target.velocity[axis] * jumps * target.period);
        // Long enough for a shot straight up to come back down, and never past the tick limit.
        let fastest = shot.speed_range.map_or(shot.speed, |[_, most]| most);
        let duration = (3.0 * fastest / self.level.world().gravity()[1].abs()).clamp(10.0, 120.0);
        let mut aim = Aim::new(shot.muzzle(), shot.speed, start)?
            .with_duration(duration)?
            .with_target_velocity(target.velocity)?
            .with_trajectory(trajectory)
            .with_nose_first(shot.is_nose_first());
        if target.radius > 0.0 {
            aim = aim.with_hit_radius((target.radius + shot.radius).min(LARGEST))?;
        }
        if let Some([least, most]) = shot.speed_range {
            aim = aim.with_speed_range(least..=most)?;
        }
        if let Some([least, most]) = shot.angle_range {
            aim = aim.with_angle_range(least.to_radians()..=most.to_radians())?;
        }
        // A fuse that is shorter than a tick ends with the first.
        let timed = |seconds: f64| aim.with_fuse(seconds.max(self.level.world().dt()));
        Ok(Some(shot.fuse.map_or(Ok(if shot.at_rest { aim.with_rest() } else { aim }), timed)?))
    }

    /// The time and the distance of a shot's closest pass in free flight, jumps and all.
    fn closest_pass(&self, solution: &Solution, duration: f64) -> Result<(f64, f64)> {
        let (world, time) = (self.level.world(), self.level.time());
        let launch =
            self.spun().muzzle_at(solution.angle.to_degrees()).with_velocity(solution.velocity);
        let path = self.shot.predictor(&world, self.level.attractors()).predict(launch)?;
        let passes = path.take(world.ticks_in(duration) as usize).zip(1..).map(|(state, tick)| {
            let after = f64::from(tick) * world.dt();
            (after, state.distance_to(&State::at(self.target.at(time + after))))
        });
        Ok(passes.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or((solution.time, solution.miss)))
    }
}

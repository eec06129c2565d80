//! The aim of the cannon's next shots, worked out a little in each frame.

use dragline::Simulation;
use macroquad::miniquad::date::now;

use crate::scenario::setup::{Aimed, Aiming, Projectile, Target};

/// Seconds of a frame that may go to this.
const BUDGET: f64 = 0.006;

/// How far one projectile's aim has got.
#[derive(Clone, Copy, PartialEq)]
enum Stage {
    /// It started from an earlier answer, or the scene has changed since it started. That is quick,
    /// but a shot that is fired is aimed afresh, and may go another way.
    Following,
    /// It started afresh, in the scene as that is now.
    Fresh,
    /// The same, behind an answer that was followed and is shown meanwhile.
    Checking,
    Done,
}

pub struct NextShot {
    shot: Projectile,
    aiming: Aiming,
    stage: Stage,
    /// The answer, or the best shot so far.
    pub aimed: Option<Aimed>,
    /// Whether that is only the best so far.
    pub is_searching: bool,
}

impl NextShot {
    pub fn new(shot: &Projectile, level: &Simulation, target: &Target) -> Self {
        let aiming = Aiming::new(shot, level, target);
        Self { shot: shot.clone(), aiming, stage: Stage::Fresh, aimed: None, is_searching: true }
    }

    /// For a scene that has changed. It keeps its search if the projectile is the same.
    pub fn renewed(mut self, shot: &Projectile, level: &Simulation, target: &Target) -> Self {
        if self.shot != *shot {
            return Self::new(shot, level, target);
        }
        self.aiming.follow(level, target);
        Self { stage: Stage::Following, ..self }
    }

    pub fn is_done(&self) -> bool {
        self.stage == Stage::Done
    }

    /// Aims afresh, if the scene has stood still since the answer was followed.
    pub fn check(&mut self, level: &Simulation, target: &Target) {
        if self.stage == Stage::Following && !self.is_searching {
            (self.aiming, self.stage) = (Aiming::new(&self.shot, level, target), Stage::Checking);
        }
    }

    /// Works until there is an answer, or until `deadline`; but always a little.
    fn advance(&mut self, deadline: f64) {
        while self.stage != Stage::Done {
            let Ok((aimed, is_done)) = self.aiming.advance() else {
                (self.aimed, self.stage, self.is_searching) = (None, Stage::Done, false);
                return;
            };
            let is_late = now() > deadline;
            // The last miss stays up while a moving target is searched for again, or it would flicker.
            let misses = |it: &Aimed| it.solution.as_ref().is_some_and(|solution| !solution.hits);
            let keeps_miss = !self.is_searching && self.aimed.as_ref().is_some_and(misses);
            if is_done || (is_late && self.stage != Stage::Checking && !keeps_miss) {
                (self.aimed, self.is_searching) = (Some(aimed), !is_done);
            }
            if is_done && self.stage != Stage::Following {
                self.stage = Stage::Done;
            }
            if is_done || is_late {
                return;
            }
        }
    }
}

/// Gives `shots` this frame's share of time.
pub fn advance(shots: &mut [NextShot]) {
    let deadline = now() + BUDGET;
    shots.iter_mut().for_each(|shot| shot.advance(deadline));
}

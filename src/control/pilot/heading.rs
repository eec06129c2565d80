//! Turning the nose as the facing asks, while the order has no need of it.

use std::f64::consts::PI;

use super::Pilot;
use crate::control::goal::Objective;
use crate::control::gunner::Gunner;
use crate::control::situation::Situation;
use crate::control::target::Tracker;
use crate::control::turning::{self, Bearing};
use crate::control::{Facing, Intent, Surroundings, Target, rocket};
use crate::physics::{Load, State, Vector, shorter_way, to_body};
use crate::warning::Warning;

/// How near its heading a ship counts as facing it, in radians.
const FACING_TOLERANCE: f64 = 2.0 * PI / 180.0;

/// A facing other than the default, and how it is going.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Helm {
    facing: Facing<u64>,
    tracker: Tracker,
    pub gunner: Gunner,
    has_lost_body: bool,
    /// How far off its heading the ship is in radians, and for how long, in multiples of the time that it
    /// takes to turn half round.
    miss: (f64, f64),
}

impl Pilot {
    pub fn facing(&self) -> Facing<u64> {
        self.helm.as_ref().map_or(Facing::Auto, |helm| helm.facing)
    }

    /// If it names a body, [`Self::see_faced`] must say where that is before each tick.
    pub fn set_facing(&mut self, facing: Facing<u64>) {
        if facing == Facing::Auto {
            self.helm = None;
        } else if facing.body() == self.facing().body() && facing.body().is_some() {
            self.helm.get_or_insert_default().facing = facing;
        } else if facing != self.facing() {
            self.helm = Some(Box::new(Helm { facing, ..Helm::default() }));
        }
    }

    /// Says where the body that it faces is now, or that it is gone.
    pub fn see_faced(&mut self, seen: Option<State>) {
        let Some(helm) = self.helm.as_mut().filter(|it| it.facing.body().is_some()) else { return };
        let Some(seen) = seen.and_then(|seen| Target::from(seen).checked().ok()) else {
            return **helm = Helm { has_lost_body: true, ..Helm::default() };
        };
        if !helm.tracker.continues_to(&seen) {
            **helm = Helm { facing: helm.facing, ..Helm::default() };
        }
        helm.tracker.sight(seen);
    }

    /// Whether it attacks, and a shot that is fired before the next tick would hit.
    pub fn would_hit(&self) -> bool {
        let is_attack = matches!(self.facing(), Facing::Attack { .. });
        is_attack && self.helm.as_ref().is_some_and(|helm| helm.gunner.would_hit())
    }

    /// The torque to hold in place of that in the order's `load`, if the nose is free to turn.
    pub(super) fn facing_torque(
        &mut self,
        now: &Situation,
        load: Load,
        objective: Option<Objective>,
    ) -> Option<f64> {
        if self.facing() == Facing::Free {
            return Some(0.0);
        }
        let asked = self.asked_heading(now);
        let mut wanted = asked.or(self.memory().and_then(|it| it.relative.heading))?;
        wanted.angle += self.nose_offset();
        let is_rocket = now.holonomic_force.is_none();
        let (is_taken, is_by_hand) = match self.intent {
            Intent::Face(_) => (true, false),
            Intent::Land { .. } => (self.memory().is_some_and(|it| it.descent.is_lined_up), false),
            Intent::Keys(keys) => (keys.left != keys.right, true),
            Intent::Throttle { turn, .. } => (turn != 0.0, true),
            _ => (false, false),
        };
        let is_spare = |objective| match (self.intent, objective) {
            (Intent::Circle { .. }, Objective::Hold(_)) => false,
            _ => rocket::can_spare_nose(now, load, objective),
        };
        let is_free = !is_taken && (!is_rocket || is_by_hand || objective.is_some_and(is_spare));

        // A rocket that is still on its way will face once it is there.
        let is_endless = self.route().is_some_and(|route| route.repeat())
            || matches!(self.intent, Intent::Intercept(_));
        let is_pulled = match objective {
            Some(Objective::Hold(velocity)) => now.hull_pull_at(velocity) != Vector::zeros(),
            _ => now.pull_at_rest != Vector::zeros(),
        };
        let is_due = is_free || is_endless || is_pulled || self.arrived_at.is_some();
        if let Some(helm) = self.helm.as_mut().filter(|_| asked.is_some()) {
            let angle = shorter_way(wanted.angle - now.state.heading).abs();
            helm.miss = if angle > FACING_TOLERANCE && is_due && !is_taken {
                (angle, helm.miss.1 + now.dt / turning::time_to_turn(now, PI))
            } else {
                (0.0, 0.0)
            };
        }
        is_free.then(|| turning::along_with(now, wanted.angle, wanted.rate))
    }

    fn asked_heading(&self, now: &Situation) -> Option<Bearing> {
        let helm = self.helm.as_ref()?;
        let at_body = || Bearing::of(&helm.tracker.goal(), now.state);
        match helm.facing {
            Facing::Auto | Facing::Free => None,
            Facing::Heading(angle) => Some(match self.intent {
                Intent::Formation { .. } | Intent::Dock { .. } => {
                    let frame = self.memory()?.relative.frame;
                    Bearing { angle: frame.angle + angle, ..frame }
                }
                _ => Bearing { angle, rate: 0.0 },
            }),
            Facing::Body(_) => Some(at_body()),
            Facing::Attack { .. } => Some(helm.gunner.heading().unwrap_or_else(at_body)),
        }
    }

    /// Ends a tick in which the ship holds `load`.
    pub(super) fn aim_weapon(&mut self, now: &Situation, load: Load, around: &Surroundings) {
        let nose_offset = self.nose_offset();
        let Some(helm) = &mut self.helm else { return };
        if let Facing::Attack { weapon, radius, .. } = helm.facing {
            let real = State { heading: now.state.heading - nose_offset, ..*now.state };
            let now = &Situation::new(now.ship, now.world, &real, now.attractors);
            // The muzzle is measured from the ship's own body, and `now` is about the whole.
            let offset = self.assembly.map_or(Vector::zeros(), |it| it.offset);
            let shift = to_body(offset, now.nose());
            let weapon = crate::Weapon { muzzle: weapon.muzzle - shift, ..weapon };
            helm.gunner.aim((now, load), around, (&weapon, radius), &helm.tracker.goal());
        }
        helm.tracker.age += now.dt;
    }
}

impl Helm {
    /// Whether it needs the ship to turn.
    pub fn must_turn(&self) -> bool {
        self.miss.0 > 0.0
    }

    pub fn warning(&self) -> Option<Warning> {
        // One half turn reaches any heading, and a ship that starts with a spin may need two more.
        if self.miss.1 > 3.0 {
            return Some(Warning::CannotFace { angle: self.miss.0 });
        }
        let is_attack = matches!(self.facing, Facing::Attack { .. });
        let unreached = (is_attack && self.gunner.is_out_of_reach()).then_some(Warning::OutOfReach);
        unreached.or(self.has_lost_body.then_some(Warning::TargetLost))
    }
}

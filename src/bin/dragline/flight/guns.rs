//! Firing: the cannon, which is the first projectile of a scene with no ship, and ships' weapons.

use dragline::Simulation;

use super::{Flight, Member, Notice, Role};
use crate::failure::Failure;
use crate::scenario::input::Held;
use crate::style::figure;

/// Seconds between shots while the trigger is held.
const RELOAD: f64 = 0.25;
/// Past either of these the oldest fired shots are taken away, so that memory stays flat.
const MOST_VOLLEYS: usize = 256;
const MOST_FIRED_BODIES: usize = 30_000;

#[derive(Clone, Debug, Default)]
pub(super) struct Gun {
    pub held: Held,
    last_fired: f64,
    fired: u64,
}

impl Flight {
    /// Changes the keys that are down. Pressing the trigger fires at once.
    pub(super) fn hold(&mut self, gun: usize, held: Held) -> Result<(), Failure> {
        let was_firing = std::mem::replace(&mut self.guns[gun].held, held).fire();
        if held.fire() && !was_firing { self.fire(gun) } else { Ok(()) }
    }

    /// What held keys do in each tick, beyond flying a ship.
    pub(super) fn work_guns(&mut self) -> Result<(), Failure> {
        self.scenario.steer_cannon(self.guns[0].held.arrows(), self.simulation.world().dt());
        for gun in 0..self.guns.len() {
            let waited = self.simulation.time() - self.guns[gun].last_fired;
            // The allowance keeps rounding from putting a shot off by a tick.
            if self.guns[gun].held.fire() && waited > RELOAD - 1e-9 {
                self.fire(gun)?;
            }
        }
        Ok(())
    }

    fn fire(&mut self, gun: usize) -> Result<(), Failure> {
        self.guns[gun].last_fired = self.simulation.time();
        self.guns[gun].fired += 1;
        let (setup, fired) = (&self.scenario.setup, self.guns[gun].fired);
        if let Some(vessel) = setup.ships.get(gun) {
            let ship = self.simulation.body(self.ship_id(gun))?.state();
            let launch =
                self.simulation.clear_muzzle(ship.position(), &vessel.shot, vessel.launch(ship));
            // A ship that is running away to infinity is past firing.
            let Ok(launch) = launch else { return Ok(()) };
            let id = self.simulation.add(vessel.shot, launch)?;
            self.members.push(Member {
                name: format!("{}#{fired}", vessel.name),
                id,
                role: Role::Shot,
                count: 1,
            });
        } else if let Some(cannon) = setup.projectiles.first() {
            self.launch(0, format!("{}#{}", cannon.name, fired + 1), Role::Shot, None)?;
        }
        self.retire_old_shots()
    }

    /// It aims in `level`, or else in the flight as it is.
    pub(super) fn launch(
        &mut self,
        projectile: usize,
        name: String,
        role: Role,
        level: Option<&Simulation>,
    ) -> Result<(), Failure> {
        let (setup, level) = (&self.scenario.setup, level.unwrap_or(&self.simulation));
        let (shot, solution) = setup.projectiles[projectile].aimed_in(level, &setup.target)?;
        let id = self.simulation.add_swarm(shot.body, &shot.fan(shot.count))?;
        self.simulation.set_fins(id, &shot.fins)?;
        let member = Member { name: name.clone(), id, role, count: shot.count };
        if let Some(closest) = solution.filter(|solution| !solution.hits) {
            let miss = figure(closest.miss);
            let why = match shot.bounces {
                Some(_) => "no way through to the target was found; this",
                None => "the target is out of reach; the closest",
            };
            let message = format!("{name}: {why} shot misses by {miss} m");
            if self.noticed.insert(member.notice_key("out-of-reach")) {
                self.notices.push(Notice { code: "out-of-reach", message, body: name });
            }
        }
        self.members.push(member);
        Ok(())
    }

    fn retire_old_shots(&mut self) -> Result<(), Failure> {
        let oldest = self.members.partition_point(|member| member.role != Role::Shot);
        loop {
            let fired = &self.members[oldest..];
            let bodies: usize = fired.iter().map(|member| member.count).sum();
            if fired.len() <= 1 || (fired.len() <= MOST_VOLLEYS && bodies <= MOST_FIRED_BODIES) {
                return Ok(());
            }
            self.simulation.remove(self.members.remove(oldest).id)?;
        }
    }
}

//! Firing: the cannon, which is the first projectile of a scene with no ship, and ships' weapons.

use dragline::{Facing, Simulation};

use super::{Flight, Member, Notice, Role};
use crate::failure::Failure;
use crate::scenario::input::{Held, Pointing};
use crate::style::figure;

/// Seconds between shots while the trigger is held.
const RELOAD: f64 = 0.25;
/// Past either of these the oldest fired shots are taken away, so that memory stays flat.
const MOST_VOLLEYS: usize = 256;
const MOST_FIRED_BODIES: usize = 30_000;

#[derive(Clone, Debug, Default)]
pub(super) struct Gun {
    pub held: Held,
    pub pointing: Option<Pointing>,
    last_fired: f64,
    fired: u64,
}

impl Flight {
    /// Changes the keys that are down. Pressing the trigger fires at once.
    pub(super) fn hold(&mut self, gun: usize, held: Held) -> Result<(), Failure> {
        let was_firing = std::mem::replace(&mut self.guns[gun].held, held).fire();
        if held.fire() && !was_firing { self.fire(gun) } else { Ok(()) }
    }

    /// Gives a ship its pointing, with its weapon as that is now.
    pub(super) fn point(&mut self, ship: usize) -> Result<(), Failure> {
        let pointing = self.guns[ship].pointing.as_ref();
        let facing = pointing.map_or(Ok(Facing::Auto), |it| it.facing(&self.scenario, ship))?;
        let place = facing.body().map(|name| self.scenario.place_of(name)).transpose()?;
        let facing = facing.map(|_| self.members[place.unwrap_or_default()].id);
        Ok(self.simulation.set_facing(self.ship_id(ship), facing)?)
    }

    /// Whether a ship attacks, and a shot from it would hit.
    fn has_aim(&self, ship: usize) -> bool {
        self.guns[ship].pointing.is_some()
            && self.bodies_of(self.ship_id(ship)).any(|it| it.would_hit())
    }

    /// What held keys and attacks do in each tick, beyond flying a ship.
    pub(super) fn work_guns(&mut self) -> Result<(), Failure> {
        self.scenario.steer_cannon(self.guns[0].held.arrows(), self.simulation.world().dt());
        for gun in 0..self.guns.len() {
            let waited = self.simulation.time() - self.guns[gun].last_fired;
            // The allowance keeps rounding from putting a shot off by a tick.
            if waited > RELOAD - 1e-9 && (self.guns[gun].held.fire() || self.has_aim(gun)) {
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

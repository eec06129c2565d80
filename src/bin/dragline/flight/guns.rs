//! Firing: the cannon, which is the first projectile of a scene with no ship, and ships' weapons.

use std::sync::Arc;

use dragline::{BodyId, Facing, Simulation};

use super::{Flight, Launch, Member, Notice, Role};
use crate::failure::Failure;
use crate::scenario::input::{Held, Pointing};
use crate::scenario::setup::{Aimed, Aiming};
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

    /// What held keys and attacks do in each tick, beyond flying a ship. A second call in one tick
    /// does nothing.
    pub fn work_guns(&mut self) -> Result<(), Failure> {
        if self.guns_worked_in.replace(self.simulation.tick()) == Some(self.simulation.tick()) {
            return Ok(());
        }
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
                launch: None,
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
        if level.is_none() {
            self.finish_aims()?;
        }
        let (setup, level) = (&self.scenario.setup, level.unwrap_or(&self.simulation));
        let mut aiming = Aiming::new(&setup.projectiles[projectile], level, &setup.target);
        let (aimed, is_done) = aiming.advance()?;
        let (shot, now) = (&aimed.shot, self.simulation.time());
        let id = self.simulation.add_swarm(shot.body, &shot.fan(shot.count))?;
        self.simulation.set_fins(id, &shot.fins)?;
        let launch = Some(Arc::new(Launch::new(&self.scenario, projectile, shot.clone(), now)));
        self.members.push(Member { name, id, role, count: shot.count, launch });
        if is_done {
            return self.take_aim(id, aimed);
        }
        self.aims.push((id, aiming));
        if self.aims_across_frames { Ok(()) } else { self.finish_aims() }
    }

    /// Does a little of the aiming that the coming tick waits for. Returns whether any is left.
    pub fn advance_aims(&mut self) -> Result<bool, Failure> {
        if let Some((id, mut aiming)) = self.aims.pop() {
            match aiming.advance()? {
                (aimed, true) => {
                    self.simulation.relaunch(id, &aimed.shot.fan(aimed.shot.count))?;
                    self.take_aim(id, aimed)?;
                }
                _ => self.aims.push((id, aiming)),
            }
        }
        Ok(!self.aims.is_empty())
    }

    pub(super) fn finish_aims(&mut self) -> Result<(), Failure> {
        while self.advance_aims()? {}
        Ok(())
    }

    /// Records how a shot was fired in the end, and says if it will miss.
    fn take_aim(&mut self, id: BodyId, aimed: Aimed) -> Result<(), Failure> {
        let Some(member) = self.members.iter_mut().rfind(|member| member.id == id) else {
            return Ok(());
        };
        if let Some(why) = why_it_misses(&aimed)
            && self.noticed.insert(member.notice_key("out-of-reach"))
        {
            let message = format!("{}: {why}", member.name);
            self.notices.push(Notice { code: "out-of-reach", message, body: member.name.clone() });
        }
        if let Some(launch) = &mut member.launch {
            Arc::make_mut(launch).shot = aimed.shot;
        }
        Ok(())
    }

    /// Has the air's density act on the projectiles that are already flying.
    pub(super) fn update_shots(&mut self) -> Result<(), Failure> {
        self.finish_aims()?;
        for member in &self.members {
            let Some(launch) = &member.launch else { continue };
            let (body, fins) = launch.in_air_of(&self.scenario).map_err(|fault| fault.message)?;
            self.simulation.set_body(member.id, body)?;
            self.simulation.set_fins(member.id, &fins)?;
        }
        Ok(())
    }

    /// Stops each shot whose fuse has ended, to the nearest tick.
    pub(super) fn burn_fuses(&mut self) -> Result<(), Failure> {
        let half_tick = self.simulation.world().dt() / 2.0;
        for member in &self.members {
            let ends = member.launch.as_ref().and_then(|it| Some(it.time + it.shot.fuse?));
            if ends.is_some_and(|ends| self.simulation.time() + half_tick > ends) {
                self.simulation.stop(member.id)?;
            }
        }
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

/// What to say of a shot that aims itself and cannot hit.
pub fn why_it_misses(aimed: &Aimed) -> Option<String> {
    let miss = figure(aimed.solution.as_ref().filter(|solution| !solution.hits)?.miss);
    Some(match () {
        () if aimed.is_outrun => "the target starts again before the shot can arrive".to_owned(),
        () if aimed.is_blocked => {
            format!("no way through to the target was found; this shot misses by {miss} m")
        }
        () if aimed.shot.must_stop() => {
            format!("no shot was found that ends at the target; the closest misses by {miss} m")
        }
        () => format!("the target is out of reach; the closest shot misses by {miss} m"),
    })
}

//! An [`Attachment`] in a save.

use serde::{Deserialize, Serialize};

use super::{Save, format_1, versioned};
use crate::control::{
    Facing, Firing, Intent, Pilot, Rig, Route, Ship, TargetOrder, Thruster, Weapon,
};
use crate::engine::{Attachment, Coupling};
use crate::error::{Result, finite, non_negative, require};
use crate::integrate::rounding::RoundingLoss;
use crate::physics::{Body, Drag, Fin, Load, SpinLaw};
use crate::warning::Warning;

/// The settings of a ship come in this order: the ship, its order, its progress and its facing.
#[derive(Serialize, Deserialize)]
pub(crate) enum BodySetting {
    Drag(Drag),
    Load(Load),
    /// The body has a custom force, which the game must give it again.
    CustomForce,
    Ship(Ship),
    Target(u64, TargetOrder),
    Route {
        route: Route,
        next: usize,
    },
    /// What the ship was last doing, and how that was going.
    Progress {
        intent: Intent,
        arrived_at: Option<f64>,
        has_lost_target: bool,
    },
    Fins(Vec<Fin>),
    RollingResistance(f64),
    Facing(Facing<u64>),
    Thrusters(Vec<Thruster>),
}

#[derive(Serialize, Deserialize)]
pub(crate) struct BodyMemory {
    pilot: Option<Box<Pilot>>,
    firing: Option<Firing>,
    coupling: Option<Box<Coupling>>,
    rounding: RoundingLoss,
    stiffness: Option<Warning>,
    step_warnings: Vec<Warning>,
}

versioned!(Attachment);

impl Save for Attachment {
    const NAME: &'static str = "Attachment";
    type Setting = BodySetting;
    type Memory = BodyMemory;
    type Format1 = format_1::Attachment;

    fn settings(&self) -> Vec<BodySetting> {
        let mut settings = vec![
            BodySetting::Drag(self.drag),
            BodySetting::Load(self.load),
            BodySetting::Fins(self.fins().to_vec()),
            BodySetting::RollingResistance(self.rolling_resistance),
        ];
        settings.extend(self.has_custom.then_some(BodySetting::CustomForce));
        settings.extend(self.rig.as_ref().map(|_| BodySetting::Thrusters(self.thrusters().into())));
        let Some(pilot) = &self.pilot else { return settings };
        let Pilot { ship, intent, arrived_at, has_lost_target, .. } = **pilot;
        settings.push(BodySetting::Ship(ship));
        settings.extend(pilot.named_target().map(|(key, order)| BodySetting::Target(key, order)));
        let route = pilot.route_progress();
        settings.extend(route.map(|(route, next)| BodySetting::Route { route, next }));
        settings.push(BodySetting::Progress { intent, arrived_at, has_lost_target });
        settings.push(BodySetting::Facing(pilot.facing()));
        settings
    }

    fn migrate(old: format_1::Attachment) -> Vec<BodySetting> {
        let mut settings = vec![BodySetting::Drag(old.drag), BodySetting::Load(old.load)];
        settings.extend(old.has_custom.then_some(BodySetting::CustomForce));
        let Some(pilot) = old.pilot else { return settings };
        settings.push(BodySetting::Ship(pilot.ship));
        settings.extend(pilot.quarry.map(|(key, order)| BodySetting::Target(key, order)));
        settings
            .extend(pilot.passage.map(|it| BodySetting::Route { route: it.route, next: it.next }));
        let format_1::Pilot { intent, arrived_at, has_lost_target, .. } = pilot;
        settings.push(BodySetting::Progress { intent, arrived_at, has_lost_target });
        settings
    }

    fn apply(&mut self, setting: BodySetting) -> Result<()> {
        let ship = self.pilot.as_ref().map(|pilot| pilot.ship).unwrap_or_default();
        match setting {
            BodySetting::Drag(drag) => self.set_drag(checked_drag(drag)?),
            BodySetting::Load(load) => self.load = Load::new(load.force, load.torque)?,
            BodySetting::CustomForce => self.has_custom = true,
            BodySetting::Fins(fins) => {
                self.set_fins(&fins.into_iter().map(checked_fin).collect::<Result<Vec<_>>>()?)
            }
            BodySetting::RollingResistance(coefficient) => {
                self.set_rolling_resistance(coefficient)?
            }
            BodySetting::Thrusters(thrusters) => {
                for it in &thrusters {
                    Thruster::new(it.at(), it.angle(), it.thrust())?.with_least(it.least())?;
                }
                self.rig = Some(Box::new(Rig::empty()));
                self.set_thrusters(&thrusters)?
            }
            BodySetting::Ship(ship) => self.set_ship(checked_ship(ship)?),
            BodySetting::Target(key, order) => self.pursue(ship, key, order)?,
            BodySetting::Facing(facing) => {
                if let Facing::Attack { weapon: Weapon { mass, drag, speed, muzzle }, .. } = facing
                {
                    checked_drag(drag)?;
                    Weapon::new(&Body::new(mass)?, speed)?.with_muzzle(muzzle)?;
                }
                self.set_facing(facing)?
            }
            BodySetting::Route { route, next } => {
                let count =
                    Route::new(route.waypoints().to_vec(), route.pass_radius())?.waypoints().len();
                require(next < count, "the next waypoint", next as f64, "on the route")?;
                self.pilot_of(ship).resume_route(&route, next);
            }
            BodySetting::Progress { intent, arrived_at, has_lost_target } => {
                let arrived_at = arrived_at.map(|time| finite("arrived_at", time)).transpose()?;
                let load = self.load;
                self.pilot_of(ship).resume(intent.checked()?, load, arrived_at, has_lost_target);
            }
        }
        Ok(())
    }

    fn memory(&self) -> BodyMemory {
        // The pattern has no `..`, so that a new field must be made a setting or part of this.
        let Self {
            drag: _,
            fins: _,
            rolling_resistance: _,
            load: _,
            custom: _,
            has_custom: _,
            pilot,
            rig,
            coupling,
            rounding,
            stiffness,
            step_warnings,
        } = self.clone();
        let firing = rig.map(|rig| rig.firing);
        BodyMemory { pilot, firing, coupling, rounding, stiffness, step_warnings }
    }

    fn recall(&mut self, memory: BodyMemory) {
        let BodyMemory { pilot, firing, coupling, rounding, stiffness, step_warnings } = memory;
        if let Some((rig, firing)) = self.rig.as_mut().zip(firing) {
            rig.set_firing(firing);
        }
        *self =
            Self { pilot, coupling, rounding, stiffness, step_warnings, ..std::mem::take(self) };
    }
}

fn checked_drag(drag: Drag) -> Result<Drag> {
    Drag::quadratic(drag.k)?.with_side_drag(drag.side_drag)?.with_linear(drag.linear)?;
    drag.with_spin_decay(drag.spin_decay)?;
    if let Some(spin) = drag.spin {
        non_negative("air_density", spin.air)?;
        non_negative("radius", spin.radius)?;
        if let SpinLaw::Proportional(lift) = spin.law {
            finite("lift", lift)?;
        }
    }
    Ok(drag)
}

fn checked_fin(saved: Fin) -> Result<Fin> {
    let fin = Fin::new(saved.at(), saved.area(), saved.air_density())?.with_angle(saved.angle())?;
    fin.with_lift_slope(saved.lift_slope())?.with_drag_coefficient(saved.drag_coefficient())
}

fn checked_ship(ship: Ship) -> Result<Ship> {
    ship.with_thrust(ship.thrust())?.with_torque(ship.torque())?.with_brake(ship.brake())?;
    ship.with_max_speed(ship.max_speed())?.with_max_turn_rate(ship.max_turn_rate())?;
    ship.with_thrust_turn_ratio(ship.thrust_turn_ratio())?.with_smoothing(ship.smoothing())?;
    ship.with_side_thrust(ship.side_thrust())?.with_spin_damping(ship.spin_damping())?;
    ship.with_tolerance(ship.tolerance())?;
    ship.avoidance().map_or(Ok(ship), |radius| ship.with_avoidance(radius))
}

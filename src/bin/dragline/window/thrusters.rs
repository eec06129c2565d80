//! Knocking out, mending and moving thrusters with the pointer.

use dragline::State;
use egui::Pos2;
use nalgebra::{Rotation2, Vector2};

use super::draw::{drawn_radius, nozzle};
use super::pointer::to_millimetre;
use super::{Action, App};
use crate::scenario::input::Input;
use crate::scenario::schema::Section;
use crate::scenario::setup::Vessel;
use crate::scenario::table::{Setting, Value};

/// How far from its ship's centre a thruster can be dragged, in the ship's radii.
const FURTHEST: f64 = 2.0;

/// Each method names a thruster by its index among the scenario's.
impl App {
    /// The nearest thruster that is drawn within `reach` points of `at`. On a small ship the reach is
    /// less, so that a click beside the ship still sends it there.
    pub(super) fn thruster_at(&self, at: Pos2, reach: f32) -> Option<usize> {
        let distances =
            self.lab.scenario().setup.thrusters.iter().enumerate().filter_map(|(index, it)| {
                let (vessel, state) = self.carrier_of(index)?;
                let place = nozzle(&self.camera, vessel, &state, &it.part).position();
                let distance = self.camera.screen(place).distance(at);
                let size = drawn_radius(&self.camera, vessel) * self.camera.scale;
                (distance < reach.min(0.4 * size as f32)).then_some((index, distance))
            });
        distances.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index)
    }

    /// Knocks it out, or gives it back the thrust that it last had.
    pub(super) fn toggle_thruster(&self, index: usize) -> Option<Action> {
        let (vessel, scene) = (self.carrier_of(index)?.0, self.scenes.current());
        let earlier = scene.undo.iter().rev().chain([&scene.original]);
        let versions = [self.lab.scenario(), &self.lab.tuned].into_iter().chain(earlier);
        let mut thrusts =
            versions.filter_map(|it| Some(it.setup.thrusters.get(index)?.part.thrust()));
        let thrust = match thrusts.next()? > 0.0 {
            true => 0.0,
            false => thrusts.find(|&thrust| thrust > 0.0).unwrap_or(vessel.ship.thrust()),
        };
        Some(self.set_thruster(index, "thrust", Value::Number(thrust)))
    }

    /// Moves it to a point of the scene, to the millimetre.
    pub(super) fn move_thruster(&self, index: usize, point: [f64; 2]) -> Option<Action> {
        let (vessel, state) = self.carrier_of(index)?;
        let arm = Vector2::from(point) - Vector2::from(state.position());
        let in_radii = Rotation2::new(-state.heading()) * arm / drawn_radius(&self.camera, vessel);
        let at = (in_radii.cap_magnitude(FURTHEST) * vessel.radius).map(to_millimetre);
        Some(self.set_thruster(index, "at", Value::Vector(at.into())))
    }

    /// Its ship, and where that is drawn.
    fn carrier_of(&self, index: usize) -> Option<(&Vessel, State)> {
        let (lane, scenario) = (&self.lab.driver, self.lab.scenario());
        let place = scenario.place_of(&scenario.setup.thrusters.get(index)?.on).ok()?;
        let vessel = &scenario.setup.ships[place - scenario.setup.projectiles.len()];
        Some((vessel, lane.blended(lane.flight.members[place].id, self.clock.blend()).next()?.1))
    }

    fn set_thruster(&self, index: usize, key: &str, value: Value) -> Action {
        let name = self.lab.scenario().tables_in(Section::Thruster)[index].name();
        Action::Act(Input { set: vec![Setting::new(name, key, value)], ..Input::default() })
    }
}

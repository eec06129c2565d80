//! The pointer over the scene: clicks, drags and zooms.

use egui::{CursorIcon, PointerButton, Pos2, Response};

use super::devices::Pinch;
use super::{Action, App};
use crate::scenario::input::{Input, Order};
use crate::scenario::table::{Setting, Value};

/// In points: half a fingertip.
pub const HANDLE_REACH: f32 = 24.0;

/// What can be dragged in the scene.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Handle {
    Barrel,
    Target,
    /// By its index among the scenario's.
    Thruster(usize),
}

pub fn respond(app: &mut App, response: &Response, actions: &mut Vec<Action>) {
    if let Some(Pinch { centre, shift, zoom }) = app.devices.fingers.pinch.take() {
        app.camera.zoom(zoom.into(), centre, app.is_following());
        if app.camera.is_free {
            app.camera.pan(shift);
        }
    }
    if app.devices.fingers.is_pinching {
        app.dragged = None;
        return;
    }
    if app.building.is_some() {
        if !app.point_to_build(response, actions) && response.dragged() {
            app.camera.pan(response.drag_delta());
        }
    } else {
        point_to_fly(app, response, actions);
    }
    let scroll = response.ctx.input(|input| input.smooth_scroll_delta.y);
    if let Some(anchor) = response.hover_pos().filter(|_| scroll != 0.0) {
        app.camera.zoom(f64::from((scroll / 200.0).exp()), anchor, app.is_following());
    }
}

fn point_to_fly(app: &mut App, response: &Response, actions: &mut Vec<Action>) {
    let pressed_at = response.ctx.input(|input| input.pointer.press_origin());
    if response.drag_started() {
        app.dragged = pressed_at.and_then(|at| handle_at(app, at));
    }
    app.dragged = app.dragged.filter(|_| response.dragged());
    if app.dragged.or(response.hover_pos().and_then(|at| handle_at(app, at))).is_some() {
        response.ctx.set_cursor_icon(CursorIcon::PointingHand);
    }

    if let Some(at) = response.interact_pointer_pos() {
        // To the millimetre, which keeps a recording readable.
        let point = app.camera.world(at).map(to_millimetre);
        let has_moved = response.drag_delta().length() > 0.0;
        if let Some(handle) = app.dragged {
            actions.extend(has_moved.then(|| move_handle(app, handle, point)).flatten());
        } else if let Some(index) = app.thruster_at(at, HANDLE_REACH).filter(|_| response.clicked())
        {
            actions.extend(app.toggle_thruster(index));
        } else if let Some(preview) = app.preview.as_ref().filter(|_| response.clicked()) {
            let handle = if preview.cannon.aim.is_some() { Handle::Target } else { Handle::Barrel };
            actions.extend(move_handle(app, handle, point));
        } else if response.clicked() && !app.click_faces {
            actions.push(Action::SendTo(point));
        } else if response.clicked() || response.clicked_by(PointerButton::Secondary) {
            actions.extend(face(app, point));
        } else if has_moved {
            app.camera.pan(response.drag_delta());
        }
    }
}

fn handle_at(app: &App, at: Pos2) -> Option<Handle> {
    let by_hand = app.preview.as_ref().filter(|preview| preview.cannon.aim.is_none());
    let ring = by_hand.map(|preview| preview.ring(1.0 / app.camera.scale));
    let is_near = |point: [f64; 2]| app.camera.screen(point).distance(at) < HANDLE_REACH;
    [(Handle::Barrel, ring), (Handle::Target, app.lab.target())]
        .into_iter()
        .find_map(|(handle, point)| is_near(point?).then_some(handle))
        .or_else(|| app.thruster_at(at, HANDLE_REACH).map(Handle::Thruster))
}

/// In a scenario, a point below the ground lowers the ground to it. The pointer gives none.
fn move_handle(app: &App, handle: Handle, [x, y]: [f64; 2]) -> Option<Action> {
    if let Handle::Thruster(index) = handle {
        return app.move_thruster(index, [x, y]);
    }
    let setup = &app.lab.scenario().setup;
    let cannon = setup.projectiles.first().filter(|cannon| cannon.position != [x, y])?;
    let ground = setup.stage.ground.unwrap_or(f64::NEG_INFINITY);
    let setting = |key: &str, value: Value| Setting::new(&cannon.name, key, value);
    let set = if handle == Handle::Target {
        // A shot can come to rest only on something.
        let rest = app.lab.rest_under([x, y], cannon.radius).filter(|_| cannon.at_rest);
        let place = rest.map_or([x, y.max(ground)], |(place, _)| place.map(to_millimetre));
        let start = setup.target.start_for(place, setup.target.velocity, app.lab.time());
        vec![Setting::new("target", "position", Value::Vector(start))]
    } else {
        let direction = if y < ground {
            setting("angle", Value::Number(bearing(cannon.position, [x, y])))
        } else {
            setting("towards", Value::Vector([x, y]))
        };
        vec![setting("speed", Value::Number(cannon.speed)), direction]
    };
    Some(Action::Act(Input { set, ..Input::default() }))
}

fn face(app: &App, point: [f64; 2]) -> Option<Action> {
    let ship = app.lab.driver.subject().filter(|body| body.intent().is_some())?.state().position();
    Some(Action::Act(Input { order: Some(Order::Face(bearing(ship, point))), ..Input::default() }))
}

/// To a tenth of a degree.
fn bearing(from: [f64; 2], to: [f64; 2]) -> f64 {
    ((to[1] - from[1]).atan2(to[0] - from[0]).to_degrees() * 10.0).round() / 10.0
}

/// Rounds a length that came from the pointer, which keeps a saved scenario readable. The result is
/// within the range that a scenario allows.
pub fn to_millimetre(metres: f64) -> f64 {
    ((metres * 1e3).round() / 1e3).clamp(-1e12, 1e12)
}

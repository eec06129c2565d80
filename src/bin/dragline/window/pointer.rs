//! The pointer over the scene, and where the camera looks when it is left alone.

use dragline::Intent;
use egui_macroquad::egui::{CursorIcon, PointerButton, Pos2, Response};

use super::camera::Bounds;
use super::{Action, App};
use crate::flight::Role;
use crate::scenario::input::{Input, Order};
use crate::scenario::table::{Setting, Value};

/// In points.
const HANDLE_REACH: f32 = 18.0;

pub fn respond(app: &mut App, response: &Response, actions: &mut Vec<Action>) {
    let (pressed_at, scroll, pinch) = response.ctx.input(|input| {
        (input.pointer.press_origin(), input.smooth_scroll_delta.y, input.zoom_delta())
    });
    let handle = app
        .preview
        .as_ref()
        .map(|preview| app.camera.screen(preview.handle(1.0 / app.camera.scale)));
    let is_on_handle =
        |point: Option<Pos2>| handle.zip(point).is_some_and(|(a, b)| a.distance(b) < HANDLE_REACH);
    if response.drag_started() {
        app.is_dragging_handle = is_on_handle(pressed_at);
    }
    app.is_dragging_handle &= response.dragged();
    if app.is_dragging_handle || is_on_handle(response.hover_pos()) {
        response.ctx.set_cursor_icon(CursorIcon::PointingHand);
    }

    if let Some(at) = response.interact_pointer_pos() {
        // To the millimetre, which keeps a recording readable.
        let point =
            app.camera.world(at).map(|part| ((part * 1e3).round() / 1e3).clamp(-1e12, 1e12));
        let has_moved = response.drag_delta().length() > 0.0 || response.drag_started();
        if app.lab.has_cannon() && (response.clicked() || (app.is_dragging_handle && has_moved)) {
            actions.extend(point_cannon(app, point));
        } else if response.clicked() {
            actions.push(Action::SendTo(point));
        } else if response.clicked_by(PointerButton::Secondary) {
            actions.extend(face(app, point));
        } else if response.dragged() && !app.is_dragging_handle {
            app.camera.pan(response.drag_delta());
        }
    }
    let is_following = app.lab.scenario().setup.ships.len() == 1;
    let factor = f64::from((scroll / 200.0).exp() * pinch);
    if let Some(anchor) = response.hover_pos().filter(|_| factor != 1.0) {
        app.camera.zoom(factor, anchor, is_following);
    }
    if !app.is_dragging_handle {
        frame_the_action(app, is_following);
    }
}

/// Points the barrel at `point`; or, if the cannon aims itself, moves the target there.
fn point_cannon(app: &App, point: [f64; 2]) -> Option<Action> {
    let setup = &app.lab.scenario().setup;
    let cannon = setup.projectiles.first().filter(|cannon| cannon.position != point)?;
    let set = if cannon.aim.is_some() {
        let start = setup.target.start_for(point, setup.target.velocity, app.lab.time());
        vec![Setting::new("target", "position", Value::Vector(start))]
    } else {
        let speed = Setting::new(&cannon.name, "speed", Value::Number(cannon.speed));
        vec![speed, Setting::new(&cannon.name, "towards", Value::Vector(point))]
    };
    Some(Action::Act(Input { set, ..Input::default() }))
}

fn face(app: &App, [x, y]: [f64; 2]) -> Option<Action> {
    let ship = app.lab.driver.subject().filter(|body| body.intent().is_some())?.state().position();
    let degrees = (y - ship[1]).atan2(x - ship[0]).to_degrees();
    Some(Action::Act(Input {
        order: Some(Order::Face((degrees * 10.0).round() / 10.0)),
        ..Input::default()
    }))
}

fn frame_the_action(app: &mut App, is_following: bool) {
    let (lane, frame_time) = (&app.lab.driver, f64::from(macroquad::time::get_frame_time()));
    let setup = &lane.flight.scenario.setup;
    if is_following {
        let Some((_, state)) = lane.blended(lane.flight.ship_id(0), app.clock.blend()).next()
        else {
            return;
        };
        let height = (28.0 * setup.ships[0].radius).max(2.5 * setup.ships[0].ship.max_speed());
        return app.camera.follow(state.position(), height, frame_time);
    }
    let solids = lane
        .flight
        .members
        .iter()
        .filter(|member| matches!(member.role, Role::Ship(_) | Role::Crate(_)));
    let points = solids.flat_map(|member| lane.flight.bodies_of(member.id)).flat_map(|body| {
        let ([x, y], goal) = (body.state().position(), body.intent());
        let goal = if let Some(Intent::Goto(point)) = goal { point } else { [x, y] };
        [[x - 1.0, y - 1.0], [x + 1.0, y + 1.0], goal]
    });
    let starts = setup.ships.iter().map(|vessel| vessel.start.position());
    let shots = app
        .preview
        .iter()
        .filter_map(|preview| preview.bounds)
        .flat_map(|bounds| [bounds.low, bounds.high]);
    if let Some(bounds) = Bounds::of(points.chain(starts).chain(shots)) {
        app.camera.fit(bounds, frame_time);
    }
}

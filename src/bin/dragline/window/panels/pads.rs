//! The flight controls on the screen. Each is held like its key, and says which key that is.

use dragline::Drive;
use egui::{Align2, FontId, Id, Pos2, Rect, Response, Sense, Shape, Stroke, Ui, Vec2, vec2};

use crate::window::{Action, App, theme};

/// Indexes of `Held`.
const UP: usize = 0;
const DOWN: usize = 1;
const LEFT: usize = 2;
const RIGHT: usize = 3;
const FIRE: usize = 4;

/// In points.
const LARGE: Vec2 = vec2(56.0, 52.0);
const GAP: f32 = 5.0;

#[derive(Clone)]
enum Pad {
    Hold(usize, &'static str),
    /// With the key or the gesture that it stands for, and what that does.
    Press(Action, &'static str, &'static str),
}

/// Those for the left thumb, and those for the right.
fn pads(app: &App) -> [Vec<Pad>; 2] {
    let setup = &app.lab.scenario().setup;
    if let Some(vessel) = setup.ships.first() {
        let gesture = if app.devices.fingers.has_touch_screen { "Tap" } else { "Click" };
        let click = Pad::Press(
            Action::SwapClick,
            gesture,
            if app.click_faces { "to face" } else { "to go" },
        );
        let brake = (vessel.ship.drive() != Drive::Forward).then_some(Pad::Hold(DOWN, "brake"));
        let right = brake.into_iter().chain([Pad::Hold(UP, "thrust"), Pad::Hold(FIRE, "Fire")]);
        return [vec![Pad::Hold(LEFT, "left"), Pad::Hold(RIGHT, "right"), click], right.collect()];
    }
    let Some(cannon) = setup.projectiles.first() else { return [Vec::new(), Vec::new()] };
    let mut left = vec![Pad::Hold(LEFT, "slower"), Pad::Hold(RIGHT, "faster")];
    if cannon.aim.is_none() {
        left.extend([Pad::Hold(DOWN, "lower"), Pad::Hold(UP, "raise")]);
    }
    // The cannon fires only the first projectile.
    let all = (setup.projectiles.len() > 1).then_some(Pad::Press(Action::Restart, "R", "fire all"));
    [left, all.into_iter().chain([Pad::Hold(FIRE, "Fire")]).collect()]
}

/// Returns where each is, with the control that it holds.
pub fn show(ui: &Ui, app: &App, actions: &mut Vec<Action>) -> Vec<(Rect, Option<usize>)> {
    let (inside, is_large) =
        (app.camera.frame.shrink2(vec2(8.0, 19.0)), theme::is_large(ui.style()));
    let [left, right] = pads(app);
    let count = (left.len() + right.len()) as f32;
    let large = vec2(((inside.width() + GAP) / count - GAP).min(LARGE.x), LARGE.y);
    let (mut corner, mut places) = (inside.left_bottom(), Vec::new());
    for (index, pad) in left.iter().chain(&right).enumerate() {
        if is_large && index == left.len() {
            corner.x = inside.right() + GAP - right.len() as f32 * (large.x + GAP);
        }
        let (key, caption, held) = match *pad {
            Pad::Hold(FIRE, caption) => (Some("Space"), caption, Some(FIRE)),
            Pad::Hold(arrow, caption) => (None, caption, Some(arrow)),
            Pad::Press(_, key, caption) => (Some(key), caption, None),
        };
        let key_width = key.map_or(10.0, |key| text_width(ui, key));
        let size =
            if is_large { large } else { vec2(key_width + text_width(ui, caption) + 22.0, 24.0) };
        let place = Align2::LEFT_BOTTOM.anchor_size(corner, size);
        corner.x += size.x + GAP;

        let response = ui.interact(place, Id::new(("pad", index)), Sense::click());
        background(
            ui,
            &response,
            held.is_some_and(|held| app.devices.is_down(held)),
            held == Some(FIRE),
        );
        // A finger has no use for a key's name.
        let shows_key = !is_large || !matches!(key, Some("Space" | "R"));
        let [key_at, caption_at] = match (is_large, shows_key) {
            (true, true) => [place.center() - vec2(0.0, 9.0), place.center() + vec2(0.0, 12.0)],
            (true, false) => [place.center(); 2],
            (false, _) => [
                place.left_center() + vec2(8.0 + key_width / 2.0, 0.0),
                place.center() + vec2(3.0 + key_width / 2.0, 0.0),
            ],
        };
        let write = |at: Pos2, text: &str, size: f32, colour| {
            ui.painter().text(at, Align2::CENTER_CENTER, text, FontId::proportional(size), colour);
        };
        match (key, held) {
            (Some(key), _) if shows_key => write(key_at, key, 13.0, theme::THRUST),
            (None, Some(arrow)) => triangle(ui, key_at, arrow, if is_large { 8.0 } else { 5.0 }),
            _ => {}
        }
        write(caption_at, caption, if shows_key { 13.0 } else { 16.0 }, theme::TEXT);
        if let (Pad::Press(action, ..), true) = (pad, response.clicked()) {
            actions.push(action.clone());
        }
        places.push((place, held));
    }
    places
}

fn text_width(ui: &Ui, text: &str) -> f32 {
    ui.painter().layout_no_wrap(text.to_owned(), FontId::proportional(13.0), theme::TEXT).size().x
}

fn background(ui: &Ui, response: &Response, is_down: bool, is_fire: bool) {
    let fill = match () {
        () if is_down => theme::SELECTED,
        () if is_fire => theme::TRIGGER,
        () if response.hovered() => theme::HOVERED,
        () => theme::RAISED,
    };
    ui.painter().rect_filled(response.rect, response.rect.height() / 5.0, fill);
}

fn triangle(ui: &Ui, centre: Pos2, arrow: usize, size: f32) {
    let along = [Vec2::UP, Vec2::DOWN, Vec2::LEFT, Vec2::RIGHT][arrow] * size;
    let corners = vec![
        centre + along,
        centre - 0.7 * along - along.rot90(),
        centre - 0.7 * along + along.rot90(),
    ];
    ui.painter().add(Shape::convex_polygon(corners, theme::THRUST, Stroke::NONE));
}

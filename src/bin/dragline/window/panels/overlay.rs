//! What lies over the scene: the legend, the magnifier, messages and the flight controls.

use dragline::{Arrival, Warning};
use egui::{Color32, Frame, Id, Rect, Response, RichText, Sense, Ui, UiBuilder, vec2};

use super::{legend, pads};
use crate::flight::Role;
use crate::scenario::schema::shorten;
use crate::scenario::setup::Vessel;
use crate::window::draw::inset;
use crate::window::{Action, App, theme};

/// In points: round the edge of the scene, and between cards.
const GAP: f32 = 6.0;
/// In points. In a narrower scene the messages go under the legend, not beside it.
const ROOM_FOR_ONE_ROW: f32 = 660.0;
/// In points. A narrow scene that is also lower than this keeps only what it must.
const ROOM_FOR_CARDS: f32 = 400.0;
/// In points. Such a scene still shows the gaps if it is this high.
const ROOM_FOR_GAPS: f32 = 300.0;

struct Message {
    text: String,
    colour: Color32,
    /// What a click on it does.
    dismissal: Option<Action>,
}

/// Also tells the camera what is covered, and the fingers where the controls are.
pub fn overlay(ui: &mut Ui, app: &mut App, actions: &mut Vec<Action>) {
    let frame = app.camera.frame;
    let inside = frame.shrink(GAP);
    let is_narrow = frame.width() < ROOM_FOR_ONE_ROW;
    let is_cramped = app.building.is_some() || (is_narrow && frame.height() < ROOM_FOR_CARDS);

    let legend = card(
        ui,
        Id::new("legend"),
        inside.with_max_x(inside.left() + legend::WIDTH + 16.0),
        |ui| {
            legend::toggle(ui, &app.lab, actions);
            if !is_cramped {
                legend::lanes(ui, &app.lab, actions);
            } else if frame.height() >= ROOM_FOR_GAPS && app.building.is_none() {
                legend::gaps(ui, &app.lab);
            }
        },
    );
    let mut covered = vec![legend.rect];
    let width = (inside.right() - legend.rect.right() - GAP).min(160.0);
    let magnifier = egui::Align2::RIGHT_TOP
        .anchor_size(inside.right_top(), vec2(width, (0.85 * width).max(104.0)));
    let (blend, scale) = (app.clock.blend(), app.camera.scale);
    if !is_cramped && inset::draw(ui.painter(), magnifier, &app.lab, blend, scale) {
        covered.push(ui.interact(magnifier, Id::new("magnifier"), Sense::drag()).rect);
    }

    let mut cards = covered.clone();
    let mut room = if is_narrow {
        inside.with_min_y(covered.iter().map(Rect::bottom).fold(0.0, f32::max) + GAP)
    } else {
        inside.with_min_x(legend.rect.right() + GAP).with_max_x(magnifier.left() - GAP)
    };
    let mut say = |messages: Vec<Message>| {
        for Message { text, colour, dismissal } in messages {
            let response = message(
                ui,
                Id::new(("message", covered.len())),
                room,
                &text,
                colour,
                dismissal.is_some(),
            );
            actions.extend(dismissal.filter(|_| response.clicked()));
            room.min.y = response.rect.bottom() + GAP;
            covered.push(response.rect);
        }
        room.top() - frame.top()
    };
    // The view makes way for what lasts, but does not jump for what passes.
    let covered_top = say(lasting_messages(app, is_cramped));
    say(passing_messages(app));

    let pads = if app.building.is_some() { Vec::new() } else { pads::show(ui, app, actions) };
    let pads_top = pads.iter().map(|(place, _)| place.top()).fold(frame.bottom(), f32::min);
    covered.extend(pads.iter().map(|(place, _)| *place));
    cards.extend(pads.iter().map(|(place, _)| *place));
    let camera = &mut app.camera;
    camera.covered_top =
        if is_narrow { covered_top } else { covered_top.max(0.14 * frame.height()) };
    camera.covered_bottom =
        if theme::is_large(ui.style()) { frame.bottom() - pads_top - 12.0 } else { 0.0 };
    (camera.covered, camera.cards) = (covered, cards);

    let is_behind = app.panels.dialog.is_some()
        || app.panels.has_open_list
        || app.typing.field.as_ref().is_some_and(|field| field.has_keypad);
    let fingers = &mut app.devices.fingers;
    fingers.scene = (!is_behind).then_some(frame);
    let holds = pads.into_iter().filter_map(|(place, held)| Some((place.expand(2.5), held?)));
    fingers.pads = holds.filter(|_| !is_behind).collect();
}

/// A card at the top of `room`. It takes clicks, which would otherwise work the scene behind it.
fn card(ui: &mut Ui, id: Id, room: Rect, fill: impl FnOnce(&mut Ui)) -> Response {
    let frame = Frame::NONE.fill(theme::PANEL.gamma_multiply(0.94)).corner_radius(6);
    let builder = UiBuilder::new().id_salt(id).max_rect(room).sense(Sense::click());
    let mut inside = ui.new_child(builder);
    frame.inner_margin(egui::Margin::symmetric(8, 6)).show(&mut inside, fill);
    // The response has the last frame's rectangle, which is out of date if the card has moved.
    let mut response = inside.response();
    response.rect = inside.min_rect();
    response
}

fn message(
    ui: &mut Ui,
    id: Id,
    room: Rect,
    text: &str,
    colour: Color32,
    can_close: bool,
) -> Response {
    card(ui, id, room, |ui| {
        ui.spacing_mut().interact_size.y = 0.0;
        ui.horizontal_top(|ui| {
            ui.scope(|ui| {
                ui.set_max_width(room.width() - 36.0);
                ui.add(egui::Label::new(RichText::new(text).color(colour)).wrap());
            });
            if can_close {
                ui.label(RichText::new("×").color(theme::MUTED));
            }
        });
    })
}

fn lasting_messages(app: &App, is_cramped: bool) -> Vec<Message> {
    let flight = &app.lab.driver.flight;
    let mut messages = Vec::new();
    let mut say =
        |text: String, colour, dismissal| messages.push(Message { text, colour, dismissal });
    if app.panels.shows_description && !is_cramped && !flight.scenario.description.is_empty() {
        let text = flight.scenario.description.chars().take(300).collect();
        say(text, theme::TEXT, Some(Action::DismissDescription));
    }
    if let Some(why) = &app.broken_edit {
        say(format!("{why}\nThe flight goes on with the last good version."), theme::FAULT, None);
    }
    if let Some(message) = flight.divergence() {
        say(format!("{message}. Restart to fly again."), theme::FAULT, None);
    }
    // Only what holds for the ships and for the latest shot, so that a remedy is seen to work.
    let subject = app.lab.driver.subject_member().map(|member| member.id);
    let mut shown = Vec::new();
    for (id, warning) in flight.simulation.warnings().filter(|_| !is_cramped) {
        let Some(member) = flight.member(id) else { continue };
        let is_current = Some(id) == subject
            || !member.role.is_ballistic()
            || flight.bodies_of(id).any(|body| body.is_flying());
        if is_current && !shown.contains(&warning.code()) {
            shown.push(warning.code());
            let remedy = match (&warning, member.role) {
                (Warning::Stalled { .. }, Role::Ship(ship)) => {
                    remedy_for_stall(&flight.scenario.setup.ships[ship])
                }
                _ => "",
            };
            say(
                format!("Warning for {}: {warning}.{remedy}", shorten(&member.name)),
                theme::CAUTION,
                None,
            );
        }
    }
    messages
}

fn remedy_for_stall(vessel: &Vessel) -> &'static str {
    if vessel.ship.arrival() != Arrival::Planned {
        " This autopilot can also stop short by itself, which \"planned\" does not."
    } else if vessel.ship.avoidance().is_none() && vessel.body.solid().is_some() {
        " If something is in its way, set Obstacles to \"steer round\"."
    } else {
        ""
    }
}

fn passing_messages(app: &App) -> Vec<Message> {
    let toast = app.toast.as_ref().map(|toast| Message {
        text: toast.text.clone(),
        colour: if toast.is_fault { theme::FAULT } else { theme::VELOCITY },
        dismissal: Some(Action::DismissToast),
    });
    let paused = (app.clock.is_paused && app.building.is_none()).then(|| Message {
        text: "Paused".to_owned(),
        colour: theme::CAUTION,
        dismissal: Some(Action::Pause),
    });
    toast.into_iter().chain(paused).collect()
}

//! The help card.

use egui::{Align2, RichText};

use super::button;
use crate::window::{Action, theme};

const IDEA: &str = "A physics engine moves in ticks, so it drifts from the true path. Here the Rapier engine and a \
    hand-written scheme fly side by side on the same keys. One drives; the other follows as a ghost, and so does an \
    accurate reference. The gap is each one's distance from that reference. Lower the tick rate to make it grow.";

const KEYS: [(&str, &str); 13] = [
    ("Arrows", "Fly the ship; or move the barrel and set the speed"),
    ("Space, Left Ctrl", "Fire"),
    ("Click", "Send the ship there; or point the cannon"),
    ("Right click", "Turn the ship to face that way"),
    ("M", "Hand over between engine and manual"),
    ("I", "Next manual scheme"),
    ("G", "Snap the ghosts back to the driver"),
    ("E", "Next engine part"),
    ("P  .  S  R", "Pause, step one tick, slow motion, restart"),
    ("Wheel, drag, F", "Zoom, pan, fit"),
    ("Hover a trail", "Read its time, position and speed"),
    ("1 to 9", "Pick a scene"),
    ("Esc", "Quit"),
];

pub fn show(context: &egui::Context, actions: &mut Vec<Action>) {
    let card = egui::Window::new("help")
        .title_bar(false)
        .resizable(false)
        .anchor(Align2::CENTER_CENTER, [0.0, 0.0]);
    card.frame(egui::Frame::window(&context.style()).inner_margin(18)).show(context, |ui| {
        ui.set_width(480.0);
        ui.heading("Engine against manual");
        ui.label(IDEA);
        ui.separator();
        egui::Grid::new("keys").spacing([18.0, 3.0]).show(ui, |ui| {
            for (key, effect) in
                KEYS.iter().filter(|(key, _)| *key != "Esc" || crate::window::Host::CAN_QUIT)
            {
                ui.label(RichText::new(*key).color(theme::THRUST));
                ui.label(*effect);
                ui.end_row();
            }
        });
        ui.separator();
        button(ui, "Close", "H", Action::Help, actions);
    });
}

//! The help card.

use egui::{RichText, Ui};

use crate::window::{App, theme};

const IDEA: &str = "A physics engine moves in ticks, so it drifts from the true path. Here the Rapier engine and a \
    hand-written scheme fly side by side on the same keys. One drives; the other follows as a ghost, and so does an \
    accurate reference. The gap is each one's distance from that reference. Lower the tick rate to make it grow.";

const KEYS: &[(&str, &str)] = &[
    ("Arrows", "Fly the ship; or move the barrel and set the speed"),
    ("Space, Left Ctrl", "Fire"),
    ("Click", "Send the ship there, to land or to dock; or point the cannon"),
    ("Click a thruster", "Knock it out, or mend it; drag it to move it"),
    ("Right click", "Turn the ship to face that way"),
    ("M", "Hand over between engine and manual"),
    ("I", "Next manual scheme"),
    ("G", "Snap the ghosts back to the driver"),
    ("E", "Next engine part"),
    ("P  .  S  R", "Pause, step one tick, slow motion, restart"),
    ("Wheel, drag, F", "Zoom, pan, fit"),
    ("B", "Build: add, move and delete things"),
    ("K", "The table of kept shots"),
    ("Hover a trail", "Read its time, position and speed"),
    ("1 to 9, 0", "Pick a scene; see them all"),
    ("Tab", "Go to the next number or list; Up and Down work a list"),
    ("Shift+R, T", "Reset the scene; show the sliders in a narrow window"),
    ("Ctrl+Z, Ctrl+Y", "Undo and redo a change of tuning"),
    ("Ctrl+S", "Save the scenario"),
    ("Drop a file", "Open a scenario or a recording"),
];

const TOUCHES: &[(&str, &str)] = &[
    ("Hold a button", "Fly the ship, move the barrel, or fire"),
    ("Tap the scene", "Send the ship there, to land or to dock; or point the cannon"),
    ("Tap a thruster", "Knock it out, or mend it; drag it to move it"),
    ("Pinch, drag", "Zoom and pan; Fit goes back"),
    ("Hold a trail", "Read its time, position and speed"),
    ("Tap a number", "Type a new one"),
    ("Reset", "Put the scene's tuning back as it came"),
];

pub fn show(ui: &mut Ui, app: &App) {
    ui.label(IDEA);
    ui.separator();
    let has_fingers = app.devices.fingers.has_touch_screen;
    let quit = (!app.host.is_page()).then_some(&("Esc", "Quit"));
    ui.spacing_mut().interact_size.y = 16.0;
    for (input, effect) in (if has_fingers { TOUCHES } else { KEYS }).iter().chain(quit) {
        ui.horizontal_top(|ui| {
            ui.scope(|ui| {
                ui.set_min_width(112.0);
                ui.label(RichText::new(*input).color(theme::THRUST));
            });
            ui.add(egui::Label::new(*effect).wrap());
        });
    }
}

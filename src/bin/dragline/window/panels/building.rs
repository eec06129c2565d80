//! The tools for building a scene, and the figures of what is selected.

use egui::{RichText, Ui};

use super::controls::Controls;
use super::{button, orders, tuning};
use crate::scenario::schema::Section;
use crate::window::building::{Building, Edit, Thing, Tool};
use crate::window::lab::errands::Errand;
use crate::window::{Action, App, theme};

/// Each tool with its name, and what to do with it.
const TOOLS: [(Tool, &str, &str); 10] = [
    (Tool::Select, "Select", "Click a ring to select it, and drag to move it."),
    (Tool::Add(Section::Ship), "Ship", "Click where the ship is to start."),
    (Tool::Add(Section::Projectile), "Cannon", "Click where the shot is to start."),
    (Tool::Add(Section::Crate), "Crate", "Click where the crate is to start."),
    (Tool::Add(Section::Attractor), "Planet", "Click at the planet's centre."),
    (Tool::Add(Section::Wall), "Wall", "Click where the wall is to begin."),
    (Tool::Add(Section::Fin), "Fin", "Click where the fin goes on the selected body."),
    (Tool::Add(Section::Thruster), "Thruster", "Click where it goes on the selected ship."),
    (Tool::Point, "Point", "Click to extend the selected wall, or the selected ship's route."),
    (Tool::Send(Errand::Goto), "Order", ""),
];
/// The same for the orders, which are shown once one of them is picked.
const ERRANDS: [(Tool, &str, &str); 9] = [
    (Tool::Send(Errand::Goto), "Go to", "Click where the selected ship is to go."),
    (Tool::Send(Errand::Land), "Land", "Click the ground where it is to land."),
    (Tool::Send(Errand::Follow), "Follow", "Click the body that it is to follow."),
    (Tool::Send(Errand::Formation), "Form up", "Click the leader that it is to turn with."),
    (Tool::Send(Errand::Intercept), "Intercept", "Click the body that it is to hit."),
    (Tool::Send(Errand::Circle), "Circle", "Click the body that it is to go round."),
    (Tool::Send(Errand::Dock), "Dock", "Click the body at whose nose it is to dock."),
    (Tool::Send(Errand::Face), "Face", "Click a body or a direction for it to face."),
    (Tool::Send(Errand::Attack), "Attack", "Click the body that it is to fire at."),
];

pub fn tools(ui: &mut Ui, building: Building, actions: &mut Vec<Action>) {
    let is_sending = |tool: Tool| matches!(tool, Tool::Send(_));
    let offer =
        |ui: &mut Ui, tool: Tool, name: &str, is_picked: bool, actions: &mut Vec<Action>| {
            if ui.selectable_label(is_picked, name).clicked() {
                actions.push(Action::Edit(Edit::Pick(tool)));
            }
        };
    ui.horizontal_wrapped(|ui| {
        for (tool, name, _) in TOOLS {
            let is_picked =
                tool == building.tool || (is_sending(tool) && is_sending(building.tool));
            offer(ui, tool, name, is_picked, actions);
        }
        button(ui, "Delete", "", Action::Edit(Edit::Delete), actions);
        button(ui, "Delete all", "", Action::Edit(Edit::DeleteAll), actions);
        button(ui, "Fly", "B", Action::Build, actions);
    });
    if is_sending(building.tool) {
        ui.horizontal_wrapped(|ui| {
            for (tool, name, _) in ERRANDS {
                offer(ui, tool, name, tool == building.tool, actions);
            }
        });
    }
    if let Some((.., advice)) = ERRANDS.into_iter().chain(TOOLS).find(|it| it.0 == building.tool) {
        ui.add(egui::Label::new(RichText::new(advice).size(12.0).color(theme::MUTED)).truncate());
    }
}

pub fn selected(controls: &mut Controls, app: &App, thing: Thing) {
    let scenario = app.lab.scenario();
    let Some((table, place)) = thing.table(scenario).zip(thing.place(&app.lab)) else { return };
    for (axis, label) in ["x", "y"].into_iter().enumerate() {
        let mut moved = place;
        if let Some(part) = controls.bare_slider(label, label, "m", -50.0..=50.0, place[axis]) {
            moved[axis] = part;
            controls.edits.actions.push(Action::Edit(Edit::Move(thing, moved)));
        }
    }
    let mut slider = |label, key, unit, range, default: f64| {
        controls.slider(label, key, unit, range, table.number(key).unwrap_or(default));
    };
    match thing.section {
        Section::Attractor => {
            slider("Strength", "strength", "m³/s²", 10.0..=100_000.0, 0.0);
            slider("Surface", "radius", "m", 0.0..=50.0, 0.0);
        }
        Section::Fin => {
            slider("Area", "area", "m²", 0.0..=0.2, 0.0);
            slider("Tilt", "angle", "°", -30.0..=30.0, 0.0);
        }
        Section::Thruster => {
            slider("Thrust", "thrust", "N", 0.0..=2000.0, 0.0);
            slider("Angle", "angle", "°", -180.0..=180.0, 0.0);
        }
        Section::Projectile => {
            let shot = &scenario.setup.projectiles[thing.index];
            controls.slider("Speed", "speed", "m/s", 1.0..=900.0, shot.speed);
            controls.slider("Angle", "angle", "°", -90.0..=180.0, shot.angle);
            controls.slider("Mass", "mass", "kg", 0.001..=100.0, shot.body.mass());
        }
        Section::Ship => {
            slider(
                "Heading",
                "heading",
                "°",
                -180.0..=180.0,
                scenario.setup.ships[thing.index].start.heading().to_degrees(),
            );
            if thing.index > 0 {
                let action = Action::Edit(Edit::TakeKeys(thing.index));
                button(controls.ui, "Take the keys", "", action, &mut controls.edits.actions);
            }
            let vessel = &scenario.setup.ships[thing.index];
            orders::show(controls, &app.lab, thing.index);
            tuning::ship(controls, vessel, app);
            tuning::handling(controls, vessel);
        }
        _ => tuning::surfaces(controls, app, |name| name == table.name()),
    }
}

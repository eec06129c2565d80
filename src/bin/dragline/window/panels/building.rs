//! The tools for building a scene, and the figures of what is selected.

use egui::{RichText, Ui};

use super::controls::Controls;
use super::{button, orders, tuning};
use crate::scenario::schema::Section;
use crate::window::building::{Building, Edit, Thing, Tool};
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
    (Tool::Send, "Send", "Click a place for the selected ship to go to, or a body to follow."),
];

pub fn tools(ui: &mut Ui, building: Building, actions: &mut Vec<Action>) {
    ui.horizontal_wrapped(|ui| {
        for (tool, name, _) in TOOLS {
            if ui.selectable_label(tool == building.tool, name).clicked() {
                actions.push(Action::Edit(Edit::Pick(tool)));
            }
        }
        button(ui, "Delete", "", Action::Edit(Edit::Delete), actions);
        button(ui, "Delete all", "", Action::Edit(Edit::DeleteAll), actions);
        button(ui, "Fly", "B", Action::Build, actions);
    });
    for (_, _, advice) in TOOLS.into_iter().filter(|(tool, ..)| *tool == building.tool) {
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

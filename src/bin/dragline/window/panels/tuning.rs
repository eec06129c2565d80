//! The side panel: every figure that matters, changed in flight.

use dragline::{Arrival, ContactModel, Drive, Integrator, Settle, Turning};
use egui::{CollapsingHeader, Id, RichText, Ui};

use super::controls::{Controls, Edits};
use super::{building, cannon, forces, orders, shots, thrusters};
use crate::scenario::schema::{Kind, Section, shorten};
use crate::scenario::setup::Vessel;
use crate::scenario::table::Value;
use crate::style::figure;
use crate::window::{Action, App, theme};

/// How many ships, walls and crates get controls of their own.
const MOST_TABLES: usize = 12;

pub fn show(ui: &mut Ui, app: &mut App, actions: &mut Vec<Action>) {
    let (typing, is_touch) = (std::mem::take(&mut app.typing), app.devices.fingers.is_touch);
    let mut edits = Edits { typing, is_touch, ..Edits::default() };
    let scrolled = egui::ScrollArea::vertical().id_salt(app.scenes.index).auto_shrink(false);
    scrolled.show(ui, |ui| sections(ui, app, &mut edits));
    (app.typing, app.panels.pointed_at) = (edits.typing, edits.pointed_at);
    if !edits.changes.is_empty() {
        actions.push(Action::Tune { label: edits.label, set: edits.changes });
    }
    actions.append(&mut edits.actions);
}

fn sections(ui: &mut Ui, app: &App, edits: &mut Edits) {
    let setup = &app.lab.scenario().setup;
    let mut section = |title: &str, owner: &str, is_open: bool, fill: &dyn Fn(&mut Controls)| {
        let header = CollapsingHeader::new(RichText::new(title).size(13.0).color(theme::MUTED));
        let id = Id::new((app.scenes.index, title, owner));
        // Tab opens a closed section, and goes on into it.
        let header = header.open(edits.typing.is_going_to(id).then_some(true));
        let shown = header.default_open(is_open).id_salt(id).show_unindented(ui, |ui| {
            edits.typing.go_past(id);
            fill(&mut Controls { ui, owner, edits });
            ui.add_space(4.0);
        });
        if shown.body_response.is_none() {
            edits.typing.add_stop(id);
        }
        if shown.header_response.contains_pointer() {
            edits.pointed_at = Some(owner.to_owned());
        }
    };
    let selected = app.building.and_then(|building| building.selected);
    if let Some((thing, table)) = selected.and_then(|it| Some((it, it.table(app.lab.scenario())?)))
    {
        let point = thing.point.map(|index| format!(", point {}", index + 1)).unwrap_or_default();
        let title = format!("SELECTED  {}{point}", shorten(table.name()));
        section(&title, table.name(), true, &|controls| building::selected(controls, app, thing));
        return section("WORLD", "world", true, &|controls| world(controls, app));
    }
    // A panel for fingers shows only a few rows, so it starts with the bodies' own figures.
    let is_large = app.panels.is_large == Some(true);
    section("INTEGRATORS", "world", !is_large, &|controls| integrators(controls, app));
    if let Some(preview) = &app.preview {
        section("CANNON", "", true, &|controls| {
            cannon::show(controls, app, preview);
            if app.lab.keeps_shots() {
                shots::summary(controls.ui, &app.lab.notebook, &mut controls.edits.actions);
            }
        });
    }
    if app.lab.target().is_some() {
        section("TARGET", "target", true, &|controls| {
            cannon::target(controls, setup, app.lab.time())
        });
    }
    for (index, vessel) in setup.ships.iter().enumerate().take(MOST_TABLES) {
        section(
            &format!("SHIP  {}", shorten(&vessel.name)),
            &vessel.name,
            index == 0,
            &|controls| {
                if let Some((names, fitted)) = app.engine_parts().filter(|_| index == 0) {
                    let picked = controls.list("Engine part", names[fitted], &names);
                    controls.edits.actions.extend(picked.map(Action::FitEngine));
                }
                orders::show(controls, &app.lab, index);
                ship(controls, vessel, app);
                if index > 0 {
                    handling(controls, vessel);
                }
            },
        );
        if !vessel.thrusters.is_empty() {
            section("THRUSTERS", &vessel.name, index == 0, &|controls| {
                thrusters::show(controls, &app.lab, index)
            });
        }
        if index == 0 {
            section("HANDLING", &vessel.name, false, &|controls| handling(controls, vessel));
        }
    }
    if !setup.attractors.is_empty() {
        section("PLANETS", "", true, &|controls| forces::planets(controls, app.lab.scenario()));
    }
    if !setup.fins.is_empty() {
        section("FINS", "", true, &|controls| forces::fins(controls, app.lab.scenario()));
    }
    section("WORLD", "world", true, &|controls| world(controls, app));
    if !setup.walls.is_empty() || !setup.crates.is_empty() {
        section("WALLS AND CRATES", "", false, &|controls| surfaces(controls, app, |_| true));
    }
}

fn integrators(controls: &mut Controls, app: &App) {
    for (label, engine) in [("Engine", true), ("Manual", false)] {
        let side: Vec<Integrator> =
            Integrator::ALL.iter().copied().filter(|each| each.is_engine() == engine).collect();
        let names: Vec<&str> = side.iter().map(|each| each.name()).collect();
        let picked = controls.list(label, app.lab.side(engine).name(), &names);
        controls.edits.actions.extend(picked.map(|at| Action::Choose(side[at])));
    }
    if let Some((key, Kind::Choice(names))) = Section::View.field("ghosts") {
        controls.of("view").choice("Ghosts", key, app.lab.ghost_choice(), names);
    }
    let setup = &app.lab.scenario().setup;
    if setup.has_solids() {
        controls.choice("Contacts", "contacts", setup.stage.contacts.name(), ContactModel::NAMES);
    }
    let world = setup.stage.world;
    controls.slider("Tick rate", "tick_rate", "Hz", 2.0..=1000.0, world.tick_rate());
    controls.slider("Substeps", "substeps", "", 1.0..=16.0, world.substeps().into());
}

pub fn ship(controls: &mut Controls, vessel: &Vessel, app: &App) {
    let (ship, body) = (&vessel.ship, &vessel.body);
    let is_ideal = vessel.thrusters.is_empty();
    if is_ideal {
        controls.slider("Thrust", "thrust", "N", 0.1..=2000.0, ship.thrust());
        controls.slider("Torque", "torque", "N·m", 0.1..=2000.0, ship.torque());
    }
    controls.slider("Top speed", "max_speed", "m/s", 0.5..=200.0, ship.max_speed());
    controls.slider(
        "Turn rate",
        "max_turn_rate",
        "°/s",
        10.0..=1000.0,
        ship.max_turn_rate().to_degrees(),
    );
    controls.slider("Mass", "mass", "kg", 0.1..=1000.0, body.mass());
    controls.slider("Inertia", "inertia", "kg·m²", 0.1..=1000.0, body.inertia());
    controls.slider("Drag", "drag", "kg/m", 0.0..=50.0, body.drag().k());
    if controls
        .changed_slider("Keel", "side_drag", "kg/m", 0.0..=200.0, body.drag().side_drag())
        .is_some()
    {
        // Left unsaid, the backdrop would follow the keel.
        let backdrop = if app.lab.is_afloat() { "water" } else { "plain" };
        controls.of("view").set("backdrop", Value::Text(backdrop.to_owned()));
    }
    if is_ideal {
        controls.choice("Drive", "drive", ship.drive().name(), Drive::NAMES);
    }
    controls.choice("Autopilot", "arrival", ship.arrival().name(), Arrival::NAMES);
}

pub fn handling(controls: &mut Controls, vessel: &Vessel) {
    let ship = &vessel.ship;
    match ship.drive() {
        _ if !vessel.thrusters.is_empty() => {}
        Drive::Split => controls.slider("Brake", "brake", "N", 0.1..=2000.0, ship.brake()),
        Drive::Decomposed => {
            controls.slider("Side thrust", "side_thrust", "N", 0.1..=2000.0, ship.side_thrust())
        }
        _ => {}
    }
    controls.choice("Settle", "settle", ship.settle().name(), Settle::NAMES);
    controls.slider("Smoothing", "smoothing", "s", 0.0..=2.0, ship.smoothing());
    controls.choice("Turning", "turning", ship.turning().name(), Turning::NAMES);
    if ship.turning() != Turning::Exact {
        controls.slider("Spin damping", "spin_damping", "/s", 0.0..=80.0, ship.spin_damping());
    }
    controls.slider("Turn ratio", "thrust_turn_ratio", "×", 0.0..=1.0, ship.thrust_turn_ratio());
    controls.slider("Tolerance", "tolerance", "m", 0.001..=2.0, ship.tolerance());
    controls.slider("Shot speed", "weapon_speed", "m/s", 1.0..=900.0, vessel.weapon_speed);
    controls.slider("Shot mass", "weapon_mass", "kg", 0.001..=100.0, vessel.shot.mass());
    controls.slider("Shot drag", "weapon_drag", "kg/m", 0.0..=1.0, vessel.shot.drag().k());
}

fn world(controls: &mut Controls, app: &App) {
    let setup = &app.lab.scenario().setup;
    let world = setup.stage.world;
    controls.slider("Gravity y", "gravity.y", "m/s²", -25.0..=0.0, world.gravity()[1]);
    if world.gravity()[1] > 0.0 {
        let hint = format!("This pulls up. To pull down, type -{}.", figure(world.gravity()[1]));
        controls.ui.label(RichText::new(hint).size(11.5).color(theme::CAUTION));
    }
    let [across, up] =
        if app.lab.is_afloat() { ["Current x", "Current y"] } else { ["Wind x", "Wind y"] };
    controls.slider(across, "wind.x", "m/s", -20.0..=20.0, world.wind()[0]);
    controls.slider(up, "wind.y", "m/s", -20.0..=20.0, world.wind()[1]);
    if setup.ships.is_empty() {
        cannon::air_density(controls, app);
    }
}

/// The walls and crates whose names are `wanted`.
pub fn surfaces(controls: &mut Controls, app: &App, wanted: impl Fn(&str) -> bool) {
    let scenario = app.lab.scenario();
    let firsts = scenario.setup.wall_starts.iter().map(|&start| scenario.setup.walls[start]);
    let walls = (scenario.tables_in(Section::Wall).iter().zip(firsts))
        .map(|(table, wall)| (table.name(), wall.restitution(), wall.friction(), None));
    let crates = scenario.setup.crates.iter().filter_map(|cargo| {
        let solid = cargo.body.solid()?;
        Some((cargo.name.as_str(), solid.restitution(), solid.friction(), Some(cargo.body.mass())))
    });
    let (crates, walls) = (crates.filter(|it| wanted(it.0)), walls.filter(|it| wanted(it.0)));
    for (owner, restitution, friction, mass) in
        crates.take(MOST_TABLES).chain(walls.take(MOST_TABLES))
    {
        let mut controls = controls.of(owner);
        controls.name(&shorten(owner));
        controls.slider("Restitution", "restitution", "", 0.0..=1.0, restitution);
        controls.slider("Friction", "friction", "", 0.0..=1.5, friction);
        mass.into_iter().for_each(|mass| controls.slider("Mass", "mass", "kg", 0.1..=1000.0, mass));
    }
}

//! The side panel: every figure that matters, changed in flight.

use std::f64::consts::PI;

use dragline::{Arrival, DragLaw, Drive, Integrator, Settle, Turning};
use egui::{CollapsingHeader, RichText, Ui};

use super::button;
use super::controls::{Controls, list};
use crate::scenario::input::Input;
use crate::scenario::schema::{Kind, Section, shorten};
use crate::scenario::setup::{Setup, Vessel};
use crate::scenario::table::{Setting, Value};
use crate::window::preview::Preview;
use crate::window::{Action, App, theme};

/// Name, mass in kg, diameter in m, and drag coefficient.
const OBJECTS: [(&str, f64, f64, f64); 3] = [
    ("baseball", 0.145, 0.073, 0.33),
    ("golf ball", 0.046, 0.043, 0.25),
    ("cannonball", 17.6, 0.18, 0.47),
];
/// How many ships, walls and crates get controls of their own.
const MOST_TABLES: usize = 12;

pub fn show(ui: &mut Ui, app: &App, actions: &mut Vec<Action>) {
    let setup = &app.lab.scenario().setup;
    ui.horizontal(|ui| {
        button(ui, "Save scenario", "", Action::SaveScenario, actions);
        button(ui, "Save recording", "", Action::SaveRecording, actions);
    });
    let mut changes = Vec::new();
    let mut section = |ui: &mut Ui,
                       title: &str,
                       owner: &str,
                       is_open: bool,
                       fill: &mut dyn FnMut(&mut Controls)| {
        let header =
            CollapsingHeader::new(RichText::new(title).color(theme::MUTED)).default_open(is_open);
        header.id_salt((&app.scene, title, owner)).show_unindented(ui, |ui| {
            fill(&mut Controls { ui, owner, changes: &mut changes });
            ui.add_space(4.0);
        });
    };
    section(ui, "INTEGRATORS", "world", true, &mut |controls| integrators(controls, app, actions));
    if let Some(preview) = &app.preview {
        section(ui, "CANNON", &preview.cannon.name, true, &mut |controls| {
            cannon(controls, setup, preview, app)
        });
        if app.lab.target().is_some() {
            section(ui, "TARGET", "target", true, &mut |controls| {
                target(controls, setup, app.lab.time())
            });
        }
    }
    for (index, vessel) in setup.ships.iter().enumerate().take(MOST_TABLES) {
        section(
            ui,
            &format!("SHIP  {}", shorten(&vessel.name)),
            &vessel.name,
            index == 0,
            &mut |controls| {
                let names: Vec<&str> =
                    setup.engines.iter().map(|engine| engine.name.as_str()).collect();
                if index == 0 && !names.is_empty() {
                    let picked = list(
                        controls.ui,
                        "Engine part",
                        app.fitted_engine().map_or("custom", |at| names[at]),
                        &names,
                    );
                    actions.extend(picked.map(|engine| {
                        Action::Act(Input { engine: Some(engine), ..Input::default() })
                    }));
                }
                ship(controls, vessel);
            },
        );
        if index == 0 {
            section(ui, "HANDLING", &vessel.name, false, &mut |controls| {
                handling(controls, vessel)
            });
        }
    }
    section(ui, "WORLD", "world", true, &mut |controls| world(controls, setup));
    if !setup.walls.is_empty() || !setup.crates.is_empty() {
        section(ui, "WALLS AND CRATES", "", false, &mut |controls| surfaces(controls, app));
    }
    if !changes.is_empty() {
        actions.push(Action::Act(Input { set: changes, ..Input::default() }));
    }
}

fn integrators(controls: &mut Controls, app: &App, actions: &mut Vec<Action>) {
    for (label, engine) in [("Engine", true), ("Manual", false)] {
        let side: Vec<Integrator> =
            Integrator::ALL.iter().copied().filter(|each| each.is_engine() == engine).collect();
        let names: Vec<&str> = side.iter().map(|each| each.name()).collect();
        actions.extend(
            list(controls.ui, label, app.lab.side(engine).name(), &names)
                .map(|at| Action::Choose(side[at])),
        );
    }
    if let Some((key, Kind::Choice(names))) = Section::View.field("ghosts") {
        let mut view = Controls { ui: controls.ui, owner: "view", changes: controls.changes };
        view.choice("Ghosts", key, app.lab.ghost_choice(), names);
    }
    let world = app.lab.scenario().setup.stage.world;
    controls.slider("Tick rate", "tick_rate", "Hz", 2.0..=1000.0, world.tick_rate());
    controls.slider("Substeps", "substeps", "", 1.0..=16.0, world.substeps().into());
}

fn cannon(controls: &mut Controls, setup: &Setup, preview: &Preview, app: &App) {
    let (shot, drag) = (&preview.cannon, preview.cannon.body.drag());
    let coefficient = drag.k() / (setup.stage.air_density * PI * shot.radius.powi(2) / 2.0);
    let before = controls.changes.len();
    controls.slider("Speed", "speed", "m/s", 1.0..=900.0, shot.speed);
    controls.slider("Angle", "angle", "°", -90.0..=180.0, shot.angle);
    controls.slider("Drag", "drag", "kg/m", 0.0..=1.0, drag.k());

    let is_this = |&&(_, mass, diameter, cd): &&(&str, f64, f64, f64)| {
        (mass, diameter / 2.0) == (shot.body.mass(), shot.radius) && (cd - coefficient).abs() < 1e-9
    };
    let shown = OBJECTS.iter().find(is_this).map_or("custom", |object| object.0);
    if let Some(picked) = list(controls.ui, "Object", shown, &OBJECTS.map(|object| object.0)) {
        let (_, mass, diameter, cd) = OBJECTS[picked];
        for (key, number) in [("mass", mass), ("radius", diameter / 2.0), ("drag_coefficient", cd)]
        {
            controls.set(key, Value::Number(number));
        }
    }
    controls.slider("Mass", "mass", "kg", 0.001..=100.0, shot.body.mass());
    controls.slider("Radius", "radius", "m", 0.005..=1.0, shot.radius);
    if coefficient.is_finite() {
        controls.slider("Cd", "drag_coefficient", "", 0.0..=2.0, coefficient);
    }
    controls.choice("Drag law", "drag_law", drag.law().name(), DragLaw::NAMES);

    let modes = ["by hand", "hit it: low arc", "hit it: high arc"];
    match list(controls.ui, "Aim", modes[shot.aim.map_or(0, |arc| 1 + arc as usize)], &modes) {
        Some(0) => controls.set("angle", Value::Number(shot.angle)),
        Some(mode) => {
            if app.lab.target().is_none() {
                controls.changes.push(target_at(
                    setup,
                    preview.ring(1.0 / app.camera.scale),
                    setup.target.velocity,
                    app.lab.time(),
                ));
            }
            controls.set("aim", Value::Text(dragline::Trajectory::NAMES[mode - 1].to_owned()));
        }
        None => {}
    }
    controls.slider("Shots", "count", "", 1.0..=20_000.0, shot.count as f64);
    if shot.count > 1 {
        controls.slider("Spread", "spread", "°", 0.0..=360.0, shot.spread);
    } else if controls.changes[before..].iter().any(|change| change.path.ends_with(".count"))
        && shot.spread == 0.0
    {
        controls.set("spread", Value::Number(30.0));
    }
}

/// The start from which a target with `velocity` is at `point` at `time`.
fn target_at(setup: &Setup, point: [f64; 2], velocity: [f64; 2], time: f64) -> Setting {
    Setting::new("target", "position", Value::Vector(setup.target.start_for(point, velocity, time)))
}

fn target(controls: &mut Controls, setup: &Setup, time: f64) {
    for (axis, (label, key)) in
        [("Velocity x", "velocity.x"), ("Velocity y", "velocity.y")].into_iter().enumerate()
    {
        let (before, mut velocity) = (controls.changes.len(), setup.target.velocity);
        controls.slider(label, key, "m/s", -20.0..=20.0, velocity[axis]);
        if let Some(Setting { value: Value::Number(number), .. }) = controls.changes.get(before) {
            velocity[axis] = *number;
            controls.changes.push(target_at(setup, setup.target.at(time), velocity, time));
        }
    }
}

fn ship(controls: &mut Controls, vessel: &Vessel) {
    let (ship, body) = (&vessel.ship, &vessel.body);
    controls.slider("Thrust", "thrust", "N", 0.1..=2000.0, ship.thrust());
    controls.slider("Torque", "torque", "N·m", 0.1..=2000.0, ship.torque());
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
    controls.slider("Keel", "side_drag", "kg/m", 0.0..=200.0, body.drag().side_drag());
    controls.choice("Drive", "drive", ship.drive().name(), Drive::NAMES);
    controls.choice("Autopilot", "arrival", ship.arrival().name(), Arrival::NAMES);
}

fn handling(controls: &mut Controls, vessel: &Vessel) {
    let ship = &vessel.ship;
    match ship.drive() {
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

fn world(controls: &mut Controls, setup: &Setup) {
    let world = setup.stage.world;
    controls.slider("Gravity y", "gravity.y", "m/s²", -25.0..=0.0, world.gravity()[1]);
    let [across, up] =
        if setup.is_afloat() { ["Current x", "Current y"] } else { ["Wind x", "Wind y"] };
    controls.slider(across, "wind.x", "m/s", -20.0..=20.0, world.wind()[0]);
    controls.slider(up, "wind.y", "m/s", -20.0..=20.0, world.wind()[1]);
    if setup.ships.is_empty() {
        controls.slider("Air density", "air_density", "kg/m³", 0.0..=5.0, setup.stage.air_density);
    }
}

fn surfaces(controls: &mut Controls, app: &App) {
    let scenario = app.lab.scenario();
    let firsts = scenario.setup.wall_starts.iter().map(|&start| scenario.setup.walls[start]);
    let walls = (scenario.tables_in(Section::Wall).iter().zip(firsts))
        .map(|(table, wall)| (table.name(), wall.restitution(), wall.friction(), None));
    let crates = scenario.setup.crates.iter().filter_map(|cargo| {
        let solid = cargo.body.solid()?;
        Some((cargo.name.as_str(), solid.restitution(), solid.friction(), Some(cargo.body.mass())))
    });
    for (owner, restitution, friction, mass) in
        crates.take(MOST_TABLES).chain(walls.take(MOST_TABLES))
    {
        controls.ui.label(RichText::new(shorten(owner)).color(theme::MUTED));
        let mut controls = Controls { ui: controls.ui, owner, changes: controls.changes };
        controls.slider("Restitution", "restitution", "", 0.0..=1.0, restitution);
        controls.slider("Friction", "friction", "", 0.0..=1.5, friction);
        mass.into_iter().for_each(|mass| controls.slider("Mass", "mass", "kg", 0.1..=1000.0, mass));
    }
}

//! The controls for a scene's projectiles, and for the target that they aim at.

use dragline::{DragLaw, Trajectory};

use super::controls::Controls;
use super::forces;
use crate::scenario::schema::{Section, shorten};
use crate::scenario::setup::{Projectile, Setup};
use crate::scenario::table::{Setting, Value};
use crate::window::preview::Preview;
use crate::window::{Action, App};

/// Name, mass in kg, diameter in m, and drag coefficient.
const OBJECTS: [(&str, f64, f64, f64); 3] = [
    ("baseball", 0.145, 0.073, 0.33),
    ("golf ball", 0.046, 0.043, 0.25),
    ("cannonball", 17.6, 0.18, 0.47),
];
/// How many projectiles can be picked to be tuned alone.
const MOST_LISTED: usize = 40;

/// One projectile, or all of them at once.
pub fn show(controls: &mut Controls, app: &App, preview: &Preview) {
    let all = &app.lab.scenario().setup.projectiles;
    let picked = app.panels.tuned_shot.filter(|&index| index < all.len());
    if all.len() > 1 {
        let names: Vec<String> =
            all.iter().take(MOST_LISTED).map(|shot| shorten(&shot.name)).collect();
        let names: Vec<&str> =
            ["all shots"].into_iter().chain(names.iter().map(String::as_str)).collect();
        let pick = controls.list("Tune", names[picked.map_or(0, |index| index + 1)], &names);
        controls.edits.actions.extend(pick.map(|index| Action::TuneShot(index.checked_sub(1))));
    }
    // The preview has the first one as it is aimed.
    let shots = std::iter::once(&preview.cannon).chain(&all[1..]);
    let shots: Vec<&Projectile> =
        shots.skip(picked.unwrap_or(0)).take(picked.map_or(all.len(), |_| 1)).collect();
    let before = controls.edits.changes.len();
    figures(&mut controls.of(&shots[0].name), &shots, app, preview);

    let changes = controls.edits.changes[before..].to_vec();
    for Setting { path, value } in changes {
        let Some(key) = path.strip_prefix(&format!("{}.", shots[0].name)) else { continue };
        for other in &shots[1..] {
            let value = match value {
                Value::Number(angle) if key == "angle" && is_mirror(shots[0], other) => {
                    Value::Number(180.0 - angle)
                }
                _ => value.clone(),
            };
            controls.of(&other.name).set(key, value);
        }
    }
}

fn is_mirror(first: &Projectile, other: &Projectile) -> bool {
    first.angle != other.angle && (first.angle + other.angle - 180.0).abs() < 1e-9
}

/// Of several shots, only the figures that they share, so that no change evens them out.
fn figures(controls: &mut Controls, shots: &[&Projectile], app: &App, preview: &Preview) {
    let (shot, setup) = (shots[0], &app.lab.scenario().setup);
    let shared = |read: &dyn Fn(&Projectile) -> f64| {
        Some(read(shot)).filter(|&first| shots.iter().all(|other| read(other) == first))
    };
    let (scenario, density) = (app.lab.scenario(), setup.stage.air_density);
    let sets_drag = shots.iter().all(|shot| forces::real_ball(scenario, shot).is_none());
    let drag = shared(&|shot| shot.body.drag().k()).filter(|_| sets_drag);
    let coefficient =
        shared(&|shot| shot.drag_coefficient(density)).filter(|cd| sets_drag && cd.is_finite());
    let (mass, radius) = (shared(&|shot| shot.body.mass()), shared(&|shot| shot.radius));
    let is_aligned = shots.iter().all(|other| other.angle == shot.angle || is_mirror(shot, other));
    let sliders = [
        ("Speed", "speed", "m/s", 1.0..=900.0, shared(&|shot| shot.speed)),
        ("Angle", "angle", "°", -90.0..=180.0, is_aligned.then_some(shot.angle)),
        ("Mass", "mass", "kg", 0.001..=100.0, mass),
        ("Radius", "radius", "m", 0.005..=1.0, radius),
        // With no air there is no drag to set.
        ("Drag", "drag", "kg/m", 0.0..=1.0, drag.filter(|&k| density > 0.0 || k > 0.0)),
        ("Cd", "drag_coefficient", "", 0.0..=2.0, coefficient),
    ];
    if shots.len() == 1 {
        forces::club(controls, app, shot);
        forces::spin(controls, scenario, shot);
    }
    for (label, key, unit, range, value) in sliders {
        let changed =
            value.and_then(|value| controls.changed_slider(label, key, unit, range, value));
        // Setting a speed that the solver chooses takes the aim from it, as setting the angle does.
        if changed.is_some() && key == "speed" && shot.aim.is_some() && shot.must_stop() {
            controls.set("angle", Value::Number(shot.angle));
        }
        if key == "speed" && shot.name == preview.cannon.name && !preview.speed_limits.is_empty() {
            forces::speed_limits(controls, &preview.speed_limits, shot.speed);
        }
    }
    if let Some(((mass, radius), _)) = mass.zip(radius).zip(drag) {
        object(controls, mass, radius, coefficient);
    }
    let law = shot.body.drag().law();
    if sets_drag && shots.iter().all(|other| other.body.drag().law() == law) {
        controls.choice("Drag law", "drag_law", law.name(), DragLaw::NAMES);
    }
    if let Some(fuse) = shared(&|shot| shot.fuse.unwrap_or(f64::NAN)) {
        controls.slider("Fuse", "fuse", "s", 0.5..=10.0, fuse);
    }
    if shots.len() == 1 {
        aim(controls, shot, app, preview);
    }
    if let Some(count) = shared(&|shot| shot.count as f64) {
        let is_changed =
            controls.changed_slider("Shots", "count", "", 1.0..=20_000.0, count).is_some();
        match shared(&|shot| shot.spread) {
            Some(spread) if count > 1.0 => {
                controls.slider("Spread", "spread", "°", 0.0..=360.0, spread)
            }
            Some(0.0) if is_changed => controls.set("spread", Value::Number(30.0)),
            _ => {}
        }
    }
}

fn object(controls: &mut Controls, mass: f64, radius: f64, coefficient: Option<f64>) {
    let is_this = |&&(_, its_mass, diameter, cd): &&(&str, f64, f64, f64)| {
        (its_mass, diameter / 2.0) == (mass, radius)
            && coefficient.is_none_or(|ours| (cd - ours).abs() < 1e-9)
    };
    let shown = OBJECTS.iter().find(is_this).map_or("custom", |object| object.0);
    if let Some(picked) = controls.list("Object", shown, &OBJECTS.map(|object| object.0)) {
        let (_, mass, diameter, cd) = OBJECTS[picked];
        for (key, number) in [("mass", mass), ("radius", diameter / 2.0), ("drag_coefficient", cd)]
        {
            controls.set(key, Value::Number(number));
        }
    }
}

fn aim(controls: &mut Controls, shot: &Projectile, app: &App, preview: &Preview) {
    let setup = &app.lab.scenario().setup;
    let modes: &[&str] = match (shot.fuse, shot.at_rest) {
        (Some(_), _) => &["by hand", "time it to the target"],
        (_, true) => &["by hand", "stop it at the target"],
        _ => &["by hand", "hit it: low arc", "hit it: high arc"],
    };
    let mode = shot.aim.map_or(0, |arc| 1 + arc as usize).min(modes.len() - 1);
    match controls.list("Aim", modes[mode], modes) {
        Some(0) => {
            controls.set("angle", Value::Number(shot.angle));
            controls.set("speed", Value::Number(shot.speed));
        }
        Some(mode) => {
            if app.lab.target().is_none() {
                // A new target starts on the present path, where it is sure to be in reach.
                let path = preview.paths.first().map_or(&[][..], |path| &path.points);
                let point = path.get(path.len() * 3 / 4).unwrap_or(&shot.position);
                put_target(
                    controls,
                    setup,
                    point.map(|part| (part * 1e3).round() / 1e3),
                    [0.0; 2],
                    app.lab.time(),
                );
            }
            controls.set("aim", Value::Text(Trajectory::NAMES[mode - 1].to_owned()));
        }
        None => {}
    }
    if shot.aim.is_some() && setup.has_solids() && !shot.at_rest {
        let names = ["a clear shot", "up to 1 bounce", "up to 2 bounces", "up to 3 bounces"];
        let shown = match shot.bounces {
            Some(bounces) => names.get(bounces as usize).unwrap_or(&"many bounces"),
            None => "free flight",
        };
        if let Some(bounces) = controls.list("Solve for", shown, &names) {
            controls.set("bounces", Value::Number(bounces as f64));
        }
    }
}

/// Starts the target so that, moving at `velocity`, it is at `point` at `time`.
fn put_target(
    controls: &mut Controls,
    setup: &Setup,
    point: [f64; 2],
    velocity: [f64; 2],
    time: f64,
) {
    let start = setup.target.start_for(point, velocity, time);
    controls.of("target").set("position", Value::Vector(start));
}

pub fn target(controls: &mut Controls, setup: &Setup, time: f64) {
    for (axis, (label, key)) in
        [("Velocity x", "velocity.x"), ("Velocity y", "velocity.y")].into_iter().enumerate()
    {
        let mut velocity = setup.target.velocity;
        if let Some(part) = controls.changed_slider(label, key, "m/s", -20.0..=20.0, velocity[axis])
        {
            velocity[axis] = part;
            put_target(controls, setup, setup.target.at(time), velocity, time);
        }
    }
}

/// A drag that is given as k takes no notice of the air, so it is restated as a coefficient.
pub fn air_density(controls: &mut Controls, app: &App) {
    let scenario = app.lab.scenario();
    let density = scenario.setup.stage.air_density;
    let changed =
        controls.changed_slider("Air density", "air_density", "kg/m³", 0.0..=5.0, density);
    let shots = scenario.setup.projectiles.iter().zip(scenario.tables_in(Section::Projectile));
    for (shot, _) in
        shots.filter(|(_, table)| changed.is_some() && density > 0.0 && table.get("drag").is_some())
    {
        controls
            .of(&shot.name)
            .set("drag_coefficient", Value::Number(shot.drag_coefficient(density)));
    }
}

//! The controls for spin, rolling, fins, golf clubs and planets.

use dragline::{Ball, Integrator, Trajectory};
use egui::RichText;

use super::controls::Controls;
use crate::scenario::Scenario;
use crate::scenario::schema::{Section, shorten};
use crate::scenario::setup::Projectile;
use crate::scenario::table::{Table, Value};
use crate::window::pointer::to_millimetre;
use crate::window::units::RPM;
use crate::window::{App, theme};

/// TrackMan's PGA tour averages: name, and ball speed in m/s, launch in degrees, and backspin in °/s.
const CLUBS: [(&str, [f64; 3]); 7] = [
    ("driver", [74.66, 10.9, 16116.0]),
    ("3-wood", [70.63, 9.2, 21930.0]),
    ("3-iron", [63.48, 10.4, 27780.0]),
    ("5-iron", [59.01, 12.1, 32166.0]),
    ("7-iron", [53.64, 16.3, 42582.0]),
    ("9-iron", [48.73, 20.4, 51882.0]),
    ("wedge", [45.6, 24.2, 55824.0]),
];
/// In metres.
const PUTT_LENGTH: f64 = 8.0;
/// How many planets get controls of their own, and how many fins.
const MOST_LISTED: usize = 6;

fn table_of<'a>(scenario: &'a Scenario, shot: &Projectile) -> Option<&'a Table> {
    scenario.tables_in(Section::Projectile).iter().find(|table| table.name() == shot.name)
}

/// A real ball brings its own drag and lift, which cannot be set.
pub fn real_ball(scenario: &Scenario, shot: &Projectile) -> Option<Ball> {
    table_of(scenario, shot)?.choice("ball")
}

/// For a golf ball. Where there is a pin to stop at, a putter places the ball near that.
pub fn club(controls: &mut Controls, app: &App, shot: &Projectile) {
    if real_ball(app.lab.scenario(), shot) != Some(Ball::Golf) {
        return;
    }
    let putt = putt(app, shot);
    let names = CLUBS.iter().map(|club| club.0).chain(putt.as_ref().map(|_| "putter"));
    let names: Vec<&str> = names.collect();
    // A club hits to the side that the shot already faces.
    let is_leftward = shot.launch().velocity()[0] < 0.0;
    let sided = |[speed, angle, spin]: [f64; 3]| match is_leftward {
        true => [speed, 180.0 - angle, -spin],
        false => [speed, angle, spin],
    };
    let present = [shot.speed, shot.angle, shot.spin_at(shot.angle)];
    let held = CLUBS.iter().find(|(_, launch)| sided(*launch) == present);
    let is_putting = shot.angle_range.is_some_and(|[least, most]| least == most);
    let shown = if is_putting { "putter" } else { held.map_or("custom", |club| club.0) };
    let Some(picked) = controls.list("Club", shown, &names) else { return };
    let Some(&(_, launch)) = CLUBS.get(picked) else {
        return putt.into_iter().flatten().for_each(|(key, value)| controls.set(key, value));
    };
    let [speed, angle, _] = sided(launch);
    for (key, number) in [("speed", speed), ("angle", angle), ("backspin", launch[2])] {
        controls.set(key, Value::Number(number));
    }
    let mut first = app.scenes.current().original.setup.projectiles.iter();
    if let Some(tee) = first.find(|it| is_putting && it.name == shot.name) {
        controls.set("position", Value::Vector(tee.position));
        controls.set("angle_range", Value::Vector(tee.angle_range.unwrap_or([-180.0, 180.0])));
    }
}

/// The keys that place a ball short of the pin, and solve for a putt along the ground there.
fn putt(app: &App, shot: &Projectile) -> Option<[(&'static str, Value); 5]> {
    let [x, y] = app.lab.target().filter(|_| shot.at_rest)?;
    let rest_at = |x: f64| Some(app.lab.rest_under([x, y + PUTT_LENGTH], shot.radius)?.0);
    let (ball, ahead) = (rest_at(x - PUTT_LENGTH)?, rest_at(x - PUTT_LENGTH + shot.radius)?);
    let slope = (ahead[1] - ball[1]).atan2(ahead[0] - ball[0]).to_degrees();
    Some([
        ("position", Value::Vector(ball)),
        ("speed", Value::Number(5.0)),
        ("backspin", Value::Number(0.0)),
        ("angle_range", Value::Vector([to_millimetre(slope); 2])),
        ("aim", Value::Text(Trajectory::Low.name().to_owned())),
    ])
}

/// Spin, lift, rolling and linear drag, for a shot that has them.
pub fn spin(controls: &mut Controls, scenario: &Scenario, shot: &Projectile) {
    let given = |key: &str| table_of(scenario, shot)?.number(key);
    let (label, key) =
        if given("backspin").is_some() { ("Backspin", "backspin") } else { ("Spin", "spin") };
    let spin = given(key).unwrap_or(0.0);
    if real_ball(scenario, shot) == Some(Ball::Golf) {
        let rpm = controls.bare_slider(label, key, "rpm", -10_000.0..=10_000.0, spin / RPM);
        rpm.into_iter().for_each(|rpm| controls.set(key, Value::Number(rpm * RPM)));
    } else if given("lift").is_some() || real_ball(scenario, shot).is_some() {
        controls.slider(label, key, "°/s", -20_000.0..=60_000.0, spin);
    }
    if let Some(lift) = given("lift") {
        controls.slider("Lift", "lift", "", 0.0..=3.0, lift);
    }
    if let Some(decay) = given("spin_decay") {
        controls.slider("Spin decay", "spin_decay", "/m", 0.0..=0.02, decay);
    }
    if let Some(resistance) = given("rolling_resistance") {
        controls.slider("Rolling", "rolling_resistance", "", 0.0..=0.5, resistance);
    }
    if let Some(linear) = given("linear_drag") {
        controls.slider("Linear drag", "linear_drag", "kg/s", 0.0..=5.0, linear);
    }
}

pub fn fins(controls: &mut Controls, scenario: &Scenario) {
    let named = scenario.tables_in(Section::Fin).iter().zip(&scenario.setup.fins);
    for (table, mounted) in named.take(MOST_LISTED) {
        let mut controls = controls.of(table.name());
        controls.name(&format!("{}, on {}", shorten(table.name()), shorten(&mounted.on)));
        controls.slider("Area", "area", "m²", 0.0..=0.2, mounted.part.area());
        controls.slider("Tilt", "angle", "°", -30.0..=30.0, table.number("angle").unwrap_or(0.0));
        controls.slider("Forward", "at.x", "m", -1.0..=1.0, mounted.part.at()[0]);
    }
}

/// The speed at which each integrator breaks, coloured where `speed` has passed it.
pub fn speed_limits(controls: &mut Controls, limits: &[(Integrator, f64)], speed: f64) {
    let mut lines = Vec::new();
    for &(integrator, limit) in limits {
        let colour = if speed >= limit { theme::CAUTION } else { theme::MUTED };
        let text = format!("{integrator} breaks from {limit:.0} m/s");
        lines.push(RichText::new(text).size(11.5).color(colour));
    }
    controls.ui.scope(|ui| {
        (ui.spacing_mut().item_spacing.y, ui.spacing_mut().interact_size.y) = (0.0, 14.0);
        lines.into_iter().for_each(|line| _ = ui.label(line));
    });
}

pub fn planets(controls: &mut Controls, scenario: &Scenario) {
    let named = scenario.tables_in(Section::Attractor).iter().zip(scenario.attractors());
    for (table, attractor) in named.take(MOST_LISTED) {
        let mut controls = controls.of(table.name());
        if scenario.attractors().len() > 1 {
            controls.name(&shorten(table.name()));
        }
        controls.slider("Strength", "strength", "m³/s²", 10.0..=100_000.0, attractor.strength());
        controls.slider("Surface", "radius", "m", 0.0..=50.0, attractor.radius());
    }
}

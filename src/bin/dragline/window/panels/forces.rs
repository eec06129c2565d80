//! The controls for spin, rolling, fins, golf clubs and planets.

use dragline::{Ball, Integrator};
use egui::RichText;

use super::controls::Controls;
use crate::scenario::Scenario;
use crate::scenario::schema::{Section, shorten};
use crate::scenario::setup::Projectile;
use crate::scenario::table::{Table, Value};
use crate::window::theme;

/// TrackMan's PGA tour averages: name, and ball speed in m/s, launch in degrees, and spin in °/s.
const CLUBS: [(&str, [f64; 3]); 7] = [
    ("driver", [74.66, 10.9, 16116.0]),
    ("3-wood", [70.63, 9.2, 21930.0]),
    ("3-iron", [63.48, 10.4, 27780.0]),
    ("5-iron", [59.01, 12.1, 32166.0]),
    ("7-iron", [53.64, 16.3, 42582.0]),
    ("9-iron", [48.73, 20.4, 51882.0]),
    ("wedge", [45.6, 24.2, 55824.0]),
];
/// How many planets get controls of their own, and how many fins.
const MOST_LISTED: usize = 6;

fn table_of<'a>(scenario: &'a Scenario, shot: &Projectile) -> Option<&'a Table> {
    scenario.tables_in(Section::Projectile).iter().find(|table| table.name() == shot.name)
}

/// A real ball brings its own drag and lift, which cannot be set.
pub fn real_ball(scenario: &Scenario, shot: &Projectile) -> Option<Ball> {
    table_of(scenario, shot)?.choice("ball")
}

/// For a golf ball.
pub fn club(controls: &mut Controls, scenario: &Scenario, shot: &Projectile) {
    if real_ball(scenario, shot) != Some(Ball::Golf) {
        return;
    }
    let held = CLUBS.iter().find(|(_, launch)| *launch == [shot.speed, shot.angle, shot.spin]);
    let names = CLUBS.map(|(name, _)| name);
    if let Some(picked) = controls.list("Club", held.map_or("custom", |club| club.0), &names) {
        for (key, number) in ["speed", "angle", "spin"].into_iter().zip(CLUBS[picked].1) {
            controls.set(key, Value::Number(number));
        }
    }
}

/// Spin, lift, rolling and linear drag, for a shot that has them.
pub fn spin(controls: &mut Controls, scenario: &Scenario, shot: &Projectile) {
    let given = |key: &str| table_of(scenario, shot)?.number(key);
    if given("lift").is_some() || real_ball(scenario, shot).is_some() {
        controls.slider("Spin", "spin", "°/s", -20_000.0..=60_000.0, shot.spin);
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
        controls.ui.label(format!("{}, on {}", shorten(table.name()), shorten(&mounted.on)));
        let mut controls = controls.of(table.name());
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
        if scenario.attractors().len() > 1 {
            controls.ui.label(shorten(table.name()));
        }
        let mut controls = controls.of(table.name());
        controls.slider("Strength", "strength", "m³/s²", 10.0..=100_000.0, attractor.strength());
        controls.slider("Surface", "radius", "m", 0.0..=50.0, attractor.radius());
    }
}

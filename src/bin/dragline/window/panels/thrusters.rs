//! What a ship's thrusters can do, and the controls for each.

use std::f64::consts::FRAC_PI_2;

use egui::RichText;

use super::controls::Controls;
use crate::scenario::schema::{Section, shorten};
use crate::style::figure;
use crate::window::lab::Lab;
use crate::window::theme;

/// How many of one ship's thrusters get controls of their own.
const MOST_LISTED: usize = 20;

pub fn show(controls: &mut Controls, lab: &Lab, ship: usize) {
    let (flight, scenario) = (&lab.driver.flight, lab.scenario());
    let Some(body) = flight.bodies_of(flight.ship_id(ship)).next() else { return };
    let Some(layout) = body.layout() else { return };
    let [ahead, left, astern, right] =
        [0.0, 1.0, 2.0, 3.0].map(|quarters| figure(layout.reach(quarters * FRAC_PI_2)));
    let [to_left, to_right] = layout.torques().map(figure);
    let lines = [
        format!("pushes {ahead} N ahead, {astern} N astern,"),
        format!("{left} N left and {right} N right"),
        format!("turns with {to_left} N·m left, {to_right} N·m right"),
        format!("has spent {} N·s", figure(body.impulse())),
    ];
    controls.ui.label(RichText::new(lines.join("\n")).size(12.5).color(theme::MUTED));

    let vessel = &scenario.setup.ships[ship];
    let named = scenario.tables_in(Section::Thruster).iter().zip(&scenario.setup.thrusters);
    for (table, mounted) in named.filter(|(_, it)| it.on == vessel.name).take(MOST_LISTED) {
        let (mut controls, thruster) = (controls.of(table.name()), &mounted.part);
        controls.name(&shorten(table.name()));
        controls.slider("Thrust", "thrust", "N", 0.0..=2000.0, thruster.thrust());
        let angle = table.number("angle").unwrap_or(0.0);
        controls.slider("Direction", "angle", "°", -180.0..=180.0, angle);
        controls.slider("Least throttle", "least", "", 0.0..=1.0, thruster.least());
    }
}

//! Planets, and the path that a spinning shot would take with no spin.

use dragline::{Attractor, Simulation};
use egui::{Align2, Stroke, vec2};

use super::pen::Pen;
use crate::scenario::setup::Projectile;
use crate::style::figure;
use crate::window::theme;

/// In points. A planet is drawn no larger, since its outline would then be all but straight.
const LARGEST_PLANET: f32 = 20_000.0;
/// The path with no spin is cut after this many ticks.
const MOST_TICKS: usize = 3000;

pub fn planets(pen: &Pen, attractors: &[Attractor]) {
    for attractor in attractors {
        let centre = pen.camera.screen(attractor.position());
        let radius = pen.points(attractor.radius()).clamp(3.0, LARGEST_PLANET);
        // A halo, so that a point with no surface shows too.
        for (width, share) in [(14.0, 0.05), (7.0, 0.08)] {
            pen.painter.circle_filled(centre, radius + width, theme::SOLID.gamma_multiply(share));
        }
        pen.painter.circle(centre, radius, theme::SELECTED, Stroke::new(1.5, theme::SOLID));
    }
}

/// Only for a shot that its spin lifts.
pub fn without_spin(pen: &Pen, simulation: &Simulation, shot: &Projectile) -> Option<()> {
    let (launch, world) = (shot.launch(), simulation.world());
    if shot.body.drag().lift(&launch, world.wind()) == [0.0; 2] || shot.count > 1 {
        return None;
    }
    let (predictor, launch) =
        (simulation.predictor(&shot.body).with_fins(&shot.fins), launch.with_spin(0.0));
    let longest = MOST_TICKS as f64 * world.dt();
    let landing = predictor.outcomes(&[launch], longest).ok()?.first()?.landing;
    let ticks = world.ticks_in(landing.map_or(longest, |landing| landing.time)) as usize;
    let states = [launch].into_iter().chain(predictor.predict(launch).ok()?).take(ticks);
    let points = states.map(|state| state.position()).chain(landing.map(|end| end.position));
    pen.path(points, Stroke::new(1.5, theme::LIFT.gamma_multiply(0.7)), Some([6.0, 4.0]));

    let landing = landing?;
    let (at, range) = (pen.camera.screen(landing.position), landing.position[0] - shot.position[0]);
    let end = at + vec2(0.0, 16.0);
    pen.painter.line_segment([at, end], Stroke::new(1.0, theme::LIFT));
    let text = format!("no spin: range {} m in {:.2} s", figure(range.abs()), landing.time);
    pen.label(end, Align2::CENTER_TOP, &text, theme::LIFT);
    Some(())
}

//! The cannon, the ring that points it, and the paths that its next shot could take.

use dragline::Integrator;
use egui_macroquad::egui::{Align2, Color32, Shape, Stroke, Vec2, vec2};

use super::pen::Pen;
use crate::style::figure;
use crate::window::lab::{Lane, TrailPoint};
use crate::window::preview::{Path, Preview};
use crate::window::theme;

pub fn paths(pen: &Pen, preview: &Preview, integrator: Integrator) {
    let colour = theme::lane(integrator);
    pen.path(preview.ideal.points.iter().copied(), Stroke::new(1.5, theme::IDEAL), None);
    let (middle, rays) = preview.paths.split_at(preview.paths.len().min(1));
    for path in middle {
        pen.path(
            path.points.iter().copied(),
            Stroke::new(1.5, colour.gamma_multiply(0.6)),
            Some([2.0, 4.0]),
        );
    }
    for ray in rays {
        pen.path(ray.points.iter().copied(), Stroke::new(1.0, colour.gamma_multiply(0.22)), None);
    }
    // With a target, what matters is where the shot meets it.
    if preview.cannon.count == 1 && preview.solution.is_none() {
        markers(pen, preview, &preview.ideal, theme::MUTED, true);
        preview.paths.iter().for_each(|path| markers(pen, preview, path, colour, false));
    }
}

/// Apex and range. The ideal path's labels go on the far side, so that the two never overlap.
fn markers(pen: &Pen, preview: &Preview, path: &Path, colour: Color32, is_ideal: bool) {
    let prefix = if is_ideal { "no drag: " } else { "" };
    let pivot = pen.camera.screen(preview.cannon.position);
    if let Some(apex) =
        path.apex.filter(|apex| pen.camera.screen(apex.position).distance(pivot) > 60.0)
    {
        let at = pen.camera.screen(apex.position);
        let diamond = [vec2(0.0, -4.0), vec2(4.0, 0.0), vec2(0.0, 4.0), vec2(-4.0, 0.0)]
            .map(|corner| at + corner);
        pen.painter.add(Shape::convex_polygon(diamond.to_vec(), colour, Stroke::NONE));
        let (shift, anchor) =
            if is_ideal { (-8.0, Align2::CENTER_BOTTOM) } else { (16.0, Align2::CENTER_TOP) };
        pen.label(
            at + vec2(0.0, shift),
            anchor,
            &format!("{prefix}apex {} m", figure(apex.position[1])),
            colour,
        );
    }
    if let Some(landing) = path.landing {
        let (at, range) = (
            pen.camera.screen(landing.position),
            (landing.position[0] - preview.cannon.position[0]).abs(),
        );
        let drop = vec2(0.0, if is_ideal { 40.0 } else { 24.0 });
        pen.painter.line_segment([at, at + drop], Stroke::new(1.0, colour));
        pen.label(
            at + drop,
            Align2::CENTER_TOP,
            &format!("{prefix}range {} m", figure(range)),
            colour,
        );
    }
}

pub fn gun(pen: &Pen, preview: &Preview) {
    let (painter, pivot) = (pen.painter, pen.camera.screen(preview.cannon.position));
    let along = Vec2::angled(-preview.cannon.angle.to_radians() as f32);
    let barrel = [(-8.0, 6.5), (34.0, 4.5), (34.0, -4.5), (-8.0, -6.5)];
    let barrel = barrel.map(|(ahead, aside)| pivot + along * ahead + along.rot90() * aside);
    painter.add(Shape::convex_polygon(
        barrel.to_vec(),
        theme::SOLID,
        Stroke::new(1.0, theme::BACKGROUND),
    ));
    painter.circle(pivot, 10.0, theme::RAISED, Stroke::new(2.0, theme::SOLID));
    painter.circle_filled(pivot, 2.5, theme::SOLID);

    let ring = pen.camera.screen(preview.handle(1.0 / pen.camera.scale));
    painter.circle_stroke(ring, 9.0, Stroke::new(2.0, theme::TEXT));
    painter.circle_filled(ring, 2.0, theme::TEXT);
    let setting = format!("{:.1}° at {} m/s", preview.cannon.angle, figure(preview.cannon.speed));
    let Some(shot) = &preview.solution else {
        let side = if along.x < 0.0 { Align2::LEFT_BOTTOM } else { Align2::RIGHT_BOTTOM };
        pen.label(ring + vec2(0.0, -13.0), side, &setting, theme::TEXT);
        return;
    };
    pen.label(pivot + vec2(0.0, 16.0), Align2::CENTER_TOP, &setting, theme::TEXT);
    let tick = (shot.time * preview.tick_rate()).round() as usize;
    if let Some(&meeting) =
        preview.paths.first().and_then(|path| path.points.get(tick)).filter(|_| shot.hits)
    {
        pen.path([preview.handle(0.0), meeting], Stroke::new(1.0, theme::MUTED), Some([3.0, 4.0]));
        painter.circle_stroke(pen.camera.screen(meeting), 5.0, Stroke::new(1.0, theme::MUTED));
    }
    let (text, colour) = if shot.hits {
        (format!("target: {:.2} s away", shot.time), theme::TEXT)
    } else {
        (format!("out of reach by {} m", figure(shot.miss)), theme::CAUTION)
    };
    pen.label(ring + vec2(0.0, 14.0), Align2::CENTER_TOP, &text, colour);
}

/// A burst wherever a shot really met the target in the last two seconds, with its measured miss.
pub fn hits(pen: &Pen, lane: &Lane) {
    let (target, now) = (lane.flight.scenario.setup.target, lane.flight.simulation.time());
    let offset = |point: &TrailPoint| {
        [0, 1].map(|axis| point.state.position()[axis] - target.at(point.time)[axis])
    };
    let steps = lane.trails.values().rev().flat_map(|trail| trail.iter().zip(trail.iter().skip(1)));
    let mut is_latest = true;
    for (before, after) in steps.filter(|(_, after)| now - after.time < 2.0) {
        let ([x, y], end) = (offset(before), offset(after));
        let (across, up) = (end[0] - x, end[1] - y);
        let share = -(x * across + y * up) / (across * across + up * up);
        let miss = (x + share * across).hypot(y + share * up);
        if (0.0..1.0).contains(&share) && miss < 0.05 {
            let (at, age) =
                (pen.camera.screen(target.at(after.time)), (now - after.time) as f32 / 2.0);
            pen.painter.circle_stroke(
                at,
                8.0 + 30.0 * age.sqrt(),
                Stroke::new(2.0, theme::VELOCITY.gamma_multiply(1.0 - age)),
            );
            if std::mem::take(&mut is_latest) {
                pen.label(
                    at - vec2(0.0, 42.0),
                    Align2::CENTER_BOTTOM,
                    &format!("Hit, {:.2} mm from the centre", miss * 1e3),
                    theme::VELOCITY,
                );
            }
        }
    }
}

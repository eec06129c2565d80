//! The cannon, the ring that points it, and the paths that its next shot could take.

use dragline::Integrator;
use egui_macroquad::egui::{Align2, Color32, Shape, Stroke, Vec2, vec2};

use super::pen::Pen;
use crate::style::figure;
use crate::window::preview::{Path, Preview};
use crate::window::theme;

pub fn paths(pen: &Pen, preview: &Preview, integrator: Integrator) {
    let colour = theme::lane(integrator);
    pen.path(preview.ideal.points.iter().copied(), Stroke::new(1.5, theme::IDEAL), None);
    for path in &preview.paths {
        pen.path(
            path.points.iter().copied(),
            Stroke::new(1.5, colour.gamma_multiply(0.6)),
            Some([2.0, 4.0]),
        );
    }
    if preview.cannon.count == 1 {
        markers(pen, preview, &preview.ideal, theme::MUTED, true);
        preview.paths.iter().for_each(|path| markers(pen, preview, path, colour, false));
    }
}

/// Apex and range. The ideal path's labels go on the far side, so that the two never overlap.
fn markers(pen: &Pen, preview: &Preview, path: &Path, colour: Color32, is_ideal: bool) {
    let prefix = if is_ideal { "no drag: " } else { "" };
    if let Some(apex) = path.apex {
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
    let degrees = format!("{:.1}° at {} m/s", preview.cannon.angle, figure(preview.cannon.speed));
    let (text, colour) = match &preview.solution {
        None => (degrees, theme::TEXT),
        Some(shot) if shot.hits => {
            let meeting = preview.paths.first().and_then(|path| {
                path.points.get((shot.time * preview.tick_rate()).round() as usize)
            });
            if let Some(&meeting) = meeting {
                pen.path(
                    [preview.handle(0.0), meeting],
                    Stroke::new(1.0, theme::MUTED),
                    Some([3.0, 4.0]),
                );
                painter.circle_stroke(
                    pen.camera.screen(meeting),
                    5.0,
                    Stroke::new(1.0, theme::MUTED),
                );
            }
            (
                format!(
                    "{degrees} hits in {:.2} s, within {:.2} mm",
                    shot.time,
                    (shot.miss * 1e3).max(0.01)
                ),
                theme::TEXT,
            )
        }
        Some(shot) => (format!("out of reach by {} m", figure(shot.miss)), theme::CAUTION),
    };
    let side = if along.x < 0.0 { Align2::LEFT_BOTTOM } else { Align2::RIGHT_BOTTOM };
    let place =
        pen.camera.frame.shrink2(vec2(140.0, 0.0)).x_range().contains(ring.x).then_some(side);
    pen.label(ring + vec2(0.0, -13.0), place.unwrap_or(Align2::CENTER_BOTTOM), &text, colour);
}

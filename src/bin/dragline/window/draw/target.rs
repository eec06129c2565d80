//! The target, and how the latest shot at it did.

use egui::{Align2, Stroke, vec2};

use super::pen::Pen;
use crate::style::figure;
use crate::window::lab::{Lab, Pass};
use crate::window::theme;

/// Seconds for which the ring round a hit spreads.
const BURST: f64 = 1.5;

pub fn draw(pen: &Pen, lab: &Lab) {
    let Some(target) = lab.target() else { return };
    let centre = pen.camera.screen(target);
    let size = pen.points(lab.scenario().setup.target.radius);
    pen.painter.circle_filled(centre, size, theme::DRAG.gamma_multiply(0.25));
    for (radius, colour) in [(11.0, theme::DRAG), (7.5, theme::TEXT), (4.0, theme::DRAG)] {
        pen.painter.circle_filled(centre, radius, colour);
    }
    pen.keep_clear(centre, 12.0);
    if let Some(pass) = lab.passes.latest() {
        verdict(pen, pass, lab.time());
    }
}

fn verdict(pen: &Pen, pass: &Pass, now: f64) {
    let at = pen.camera.screen(pass.shot);
    let (text, colour) = if pass.is_hit {
        let age = ((now - pass.time) / BURST).clamp(0.0, 1.0) as f32;
        let fading = Stroke::new(2.0, theme::VELOCITY.gamma_multiply(1.0 - age));
        pen.painter.circle_stroke(at, 8.0 + 30.0 * age.sqrt(), fading);
        let off = match pass.miss {
            ..0.1 => format!("{:.2} mm", pass.miss * 1e3),
            _ => format!("{} m", figure(pass.miss)),
        };
        (format!("Hit, {off} from the centre"), theme::VELOCITY)
    } else {
        let stroke = Stroke::new(1.0, theme::CAUTION);
        pen.path([pass.shot, pass.target], stroke, Some([3.0, 3.0]));
        pen.painter.circle_stroke(pen.camera.screen(pass.target), 5.0, stroke);
        (format!("Missed by {} m", figure(pass.miss)), theme::CAUTION)
    };
    pen.painter.circle_filled(at, 2.5, colour);
    pen.label(at - vec2(0.0, 16.0), Align2::CENTER_BOTTOM, &text, colour);
}

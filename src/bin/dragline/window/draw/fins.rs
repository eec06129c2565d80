//! Fins, and the shots that have a length.

use dragline::{Fin, State};
use egui::{Color32, Shape, Stroke, Vec2};

use super::pen::Pen;

/// A shot is drawn at least this long, in points, so that its heading can be seen.
const LEAST_LENGTH: f64 = 34.0;
/// The length of an arrow's head, in points.
const HEAD: f32 = 7.0;

/// A shot of `length` metres, with its fins.
pub fn rod(pen: &Pen, state: &State, length: f64, fins: &[Fin], stroke: Stroke) {
    let scale = (LEAST_LENGTH / f64::from(pen.points(length))).max(1.0);
    let [tail, tip] = [-0.5, 0.5]
        .map(|end| pen.camera.screen(state.anchor([end * length * scale, 0.0]).position()));
    pen.painter.line_segment([tail, tip], stroke);
    let back = (tail - tip).normalized() * HEAD;
    let head = vec![tip, tip + back + back.rot90() * 0.35, tip + back - back.rot90() * 0.35];
    pen.painter.add(Shape::convex_polygon(head, stroke.color, Stroke::NONE));
    draw(pen, state, fins, scale, stroke.color);
}

/// Each fin as a thin diamond along its chord, on a body that is drawn `scale` times its size.
pub fn draw(pen: &Pen, state: &State, fins: &[Fin], scale: f64, colour: Color32) {
    for fin in fins {
        let centre = pen.camera.screen(state.anchor(fin.at().map(|part| part * scale)).position());
        let half_chord = pen.points(fin.area().sqrt() * scale / 2.0).clamp(5.0, 400.0);
        let along = Vec2::angled(-(state.heading() + fin.angle()) as f32) * half_chord;
        let across = along.rot90().normalized() * 3.0;
        let corners = [along, across, -along, -across].map(|corner| centre + corner);
        pen.painter.add(Shape::convex_polygon(corners.to_vec(), colour, Stroke::NONE));
    }
}

//! Lines, arrows and labels at places given in metres.

use egui_macroquad::egui::{
    Align2, Color32, FontId, Painter, Pos2, Rect, Shape, Stroke, Vec2, pos2, vec2,
};

use crate::window::camera::Camera;
use crate::window::theme;

pub struct Pen<'a> {
    pub painter: &'a Painter,
    pub camera: &'a Camera,
}

/// A line through points on the screen, with the given lengths of dash and gap.
pub fn dashed(painter: &Painter, points: Vec<Pos2>, stroke: Stroke, dashes: Option<[f32; 2]>) {
    match dashes {
        _ if points.len() < 2 => {}
        Some([dash, gap]) => painter.extend(Shape::dashed_line(&points, stroke, dash, gap)),
        None => _ = painter.add(Shape::line(points, stroke)),
    }
}

impl Pen<'_> {
    /// Only what is in view is drawn: a far point would otherwise cost dashes without end.
    pub fn path(
        &self,
        points: impl IntoIterator<Item = [f64; 2]>,
        stroke: Stroke,
        dashes: Option<[f32; 2]>,
    ) {
        let view = self.camera.frame.expand(20.0);
        let mut points = points.into_iter().map(|point| self.camera.project(point)).peekable();
        let Some(mut from) = points.next() else { return };
        let mut run: Vec<Pos2> = Vec::new();
        while let Some(to) = points.next() {
            let step = (to[0] - from[0]).abs() + (to[1] - from[1]).abs();
            if step < if points.peek().is_some() { 6.0 } else { 0.5 } {
                continue;
            }
            if let Some([start, end]) = clipped(from, to, view) {
                // A sharp corner starts a new line, because egui would draw it as a long spike.
                let continues = match run[..] {
                    [.., before, last] => last == start && (last - before).dot(end - start) > 0.0,
                    _ => false,
                };
                if !continues {
                    dashed(self.painter, std::mem::replace(&mut run, vec![start]), stroke, dashes);
                }
                run.push(end);
            }
            from = to;
        }
        dashed(self.painter, run, stroke, dashes);
    }

    /// An arrow along `vector`, `length` points long, named at its tip.
    pub fn arrow(
        &self,
        from: [f64; 2],
        [x, y]: [f64; 2],
        length: f64,
        colour: Color32,
        name: &str,
    ) -> Option<Rect> {
        if length.is_nan() || length < 9.0 {
            return None;
        }
        let along = vec2((x / x.hypot(y)) as f32, (-y / x.hypot(y)) as f32);
        let start = self.camera.screen(from);
        let tip = start + along * length.min(170.0) as f32;
        let neck = tip - along * 9.0;
        self.painter.line_segment([start, neck], Stroke::new(2.0, colour));
        let head = vec![tip, neck - along.rot90() * 4.5, neck + along.rot90() * 4.5];
        self.painter.add(Shape::convex_polygon(head, colour, Stroke::NONE));
        let size =
            self.painter.layout_no_wrap(name.to_owned(), FontId::proportional(12.5), colour).size();
        Some(Rect::from_center_size(tip + along * (size / 2.0 + Vec2::splat(6.0)), size))
    }

    /// Text on a dark ground, so that lines behind it do not hide it.
    pub fn label(&self, at: Pos2, anchor: Align2, text: &str, colour: Color32) -> Rect {
        let galley =
            self.painter.layout_no_wrap(text.to_owned(), FontId::proportional(12.5), colour);
        let place = anchor.anchor_size(at, galley.size());
        self.painter.rect_filled(
            place.expand2(vec2(3.0, 1.0)),
            3.0,
            theme::BACKGROUND.gamma_multiply(0.75),
        );
        self.painter.galley(place.min.round(), galley, colour);
        place
    }

    pub fn points(&self, metres: f64) -> f32 {
        (metres * self.camera.scale).min(1e5) as f32
    }
}

/// The part of a segment that lies in `view` (Liang and Barsky's method).
fn clipped(from: [f64; 2], to: [f64; 2], view: Rect) -> Option<[Pos2; 2]> {
    let (mut enter, mut leave) = (0f64, 1f64);
    for axis in 0..2 {
        let step = to[axis] - from[axis];
        let [low, high] =
            [view.min[axis], view.max[axis]].map(|edge| (f64::from(edge) - from[axis]) / step);
        (enter, leave) = (enter.max(low.min(high)), leave.min(low.max(high)));
    }
    let at = |share: f64| {
        let [x, y] = [0, 1].map(|axis| (from[axis] * (1.0 - share) + to[axis] * share) as f32);
        view.clamp(pos2(x, y))
    };
    (enter < leave).then(|| [at(enter), at(leave)])
}

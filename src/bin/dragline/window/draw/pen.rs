//! Lines, arrows and labels at places given in metres.

use std::cell::RefCell;

use egui::{Align2, Color32, Painter, Pos2, Rect, Shape, Stroke, Vec2, pos2, vec2};

use super::labels::{Label, Labels};
use crate::window::camera::Camera;
use crate::window::theme;

pub struct Pen<'a> {
    pub painter: &'a Painter,
    pub camera: &'a Camera,
    /// Whether the scene is water, on which ships are boats.
    pub is_afloat: bool,
    labels: RefCell<Labels>,
}

/// A line through points on the screen, with the given lengths of dash and gap.
pub fn dashed(painter: &Painter, points: Vec<Pos2>, stroke: Stroke, dashes: Option<[f32; 2]>) {
    match dashes {
        _ if points.len() < 2 => {}
        Some([dash, gap]) => painter.extend(Shape::dashed_line(&points, stroke, dash, gap)),
        None => _ = painter.add(Shape::line(points, stroke)),
    }
}

impl<'a> Pen<'a> {
    pub fn new(painter: &'a Painter, camera: &'a Camera, is_afloat: bool) -> Self {
        Self { painter, camera, is_afloat, labels: RefCell::default() }
    }

    pub fn into_labels(self) -> Labels {
        self.labels.into_inner()
    }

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

    /// An arrow along `vector`, `length` points long, with any `name` at its tip.
    pub fn arrow(
        &self,
        from: [f64; 2],
        [x, y]: [f64; 2],
        length: f64,
        colour: Color32,
        name: &str,
    ) {
        if length.is_nan() || length < 9.0 {
            return;
        }
        let along = vec2((x / x.hypot(y)) as f32, (-y / x.hypot(y)) as f32);
        let start = self.camera.screen(from);
        let tip = start + along * length.min(170.0) as f32;
        let neck = tip - along * 9.0;
        self.painter.line_segment([start, neck], Stroke::new(2.0, colour));
        let head = vec![tip, neck - along.rot90() * 4.5, neck + along.rot90() * 4.5];
        self.painter.add(Shape::convex_polygon(head, colour, Stroke::NONE));
        if !name.is_empty() {
            // About half of the label's size, so that it goes round the tip as the arrow turns.
            let reach = vec2(3.0 * name.len() as f32 + 10.0, 14.0);
            self.label(tip + along * reach, Align2::CENTER_CENTER, name, colour);
        }
    }

    /// Text over everything else, moved if an earlier label has its place.
    pub fn label(&self, at: Pos2, anchor: Align2, text: &str, colour: Color32) {
        self.labels.borrow_mut().wanted.push(Label { at, anchor, text: text.to_owned(), colour });
    }

    /// One of the grid's numbers, left out if anything else has its place.
    pub fn tick(&self, at: Pos2, anchor: Align2, text: String) {
        let colour = theme::MUTED.gamma_multiply(0.75);
        self.labels.borrow_mut().ticks.push(Label { at, anchor, text, colour });
    }

    /// Keeps labels off a square that reaches `radius` points from `centre`.
    pub fn keep_clear(&self, centre: Pos2, radius: f32) {
        self.labels
            .borrow_mut()
            .taken
            .push(Rect::from_center_size(centre, Vec2::splat(2.0 * radius)));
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

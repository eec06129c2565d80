//! Text in the scene. It is gathered while the scene is drawn, and then painted over all of it,
//! each label as near to its place as the others allow.

use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Stroke, Vec2, vec2};

use crate::window::camera::Camera;

/// More than this could not be read, and would be slow to place.
const MOST_LABELS: usize = 48;
/// In points: between a label's text and its edge.
const PADDING: Vec2 = vec2(4.0, 1.5);
/// In points. A label that is moved further than this gets a line back to its place.
const LEADER_FROM: f32 = 16.0;

pub struct Label {
    pub at: Pos2,
    pub anchor: Align2,
    pub text: String,
    pub colour: Color32,
}

#[derive(Default)]
pub struct Labels {
    /// The earlier have first choice of place.
    pub wanted: Vec<Label>,
    /// The grid's numbers, which are left out rather than moved.
    pub ticks: Vec<Label>,
    /// What no text may cover.
    pub taken: Vec<Rect>,
}

impl Labels {
    pub fn paint(mut self, painter: &Painter, camera: &Camera, background: Color32) {
        let view = camera.frame;
        self.taken.extend(&camera.covered);
        let in_view = self.wanted.into_iter().filter(|label| view.expand(8.0).contains(label.at));
        let (mut leaders, mut placed) = (Vec::new(), Vec::new());
        for Label { at, anchor, text, colour } in in_view.take(MOST_LABELS) {
            let galley =
                painter.layout(text, FontId::proportional(12.5), colour, view.width() - 20.0);
            let wish = anchor.anchor_size(at, galley.size() + 2.0 * PADDING);
            let Some(place) = free_place(wish, view.shrink(2.0), &self.taken) else { continue };
            if place.distance_to_pos(at) > LEADER_FROM {
                leaders.push(([at, place.clamp(at)], colour.gamma_multiply(0.5)));
            }
            self.taken.push(place);
            placed.push((place, galley, colour));
        }
        for (ends, colour) in leaders {
            painter.line_segment(ends, Stroke::new(1.0, colour));
        }
        for (place, galley, colour) in placed {
            painter.rect_filled(place, 4.0, background);
            painter.galley((place.min + PADDING).round(), galley, colour);
        }
        for Label { at, anchor, text, colour } in self.ticks {
            let galley = painter.layout_no_wrap(text, FontId::proportional(11.0), colour);
            let corner = anchor.anchor_size(at, galley.size()).min.round();
            let place = Rect::from_min_size(corner, galley.size());
            if view.contains_rect(place) && is_clear(place, &self.taken) {
                self.taken.push(place);
                painter.galley(corner, galley, colour);
            }
        }
    }
}

fn is_clear(place: Rect, taken: &[Rect]) -> bool {
    !taken.iter().any(|other| other.intersects(place))
}

/// The nearest place to `wish` that is in view and covers nothing: `wish` itself, or one that
/// stands beside something that is taken.
fn free_place(wish: Rect, view: Rect, taken: &[Rect]) -> Option<Rect> {
    let (size, gap) = (wish.size(), 2.0);
    let start = wish.min.min(view.max - size).max(view.min);
    let at_start = Rect::from_min_size(start, size);
    if is_clear(at_start, taken) {
        return Some(at_start);
    }
    let edges = |axis: usize| {
        let beside = taken
            .iter()
            .flat_map(move |other| [other.min[axis] - size[axis] - gap, other.max[axis] + gap]);
        beside.chain([start[axis]])
    };
    let corners = edges(0).flat_map(|x| edges(1).map(move |y| Pos2::new(x, y)));
    let mut best: Option<Rect> = None;
    for place in corners.map(|corner| Rect::from_min_size(corner, size)) {
        let is_nearer =
            best.is_none_or(|best| place.min.distance_sq(start) < best.min.distance_sq(start));
        if is_nearer && view.contains_rect(place) && is_clear(place, taken) {
            best = Some(place);
        }
    }
    best
}

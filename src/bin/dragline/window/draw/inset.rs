//! A magnified view round the driver's subject, where lanes that are centimetres apart show apart.

use dragline::{Integrator, State};
use egui::{Align2, FontId, Id, Painter, Rect, Shape, Stroke, StrokeKind, Vec2, vec2};

use super::pen::dashed;
use crate::style::{self, figure};
use crate::window::camera::Bounds;
use crate::window::lab::Lab;
use crate::window::theme;

/// In metres. Lanes that are nearer than this differ by Rapier's rounding, which would only jitter.
const LEAST_REACH: f64 = 1e-4;
/// In points: the room for the title, the scale bar, and half a marker at each.
const MARGINS: f32 = 52.0;
/// Under this magnification the scene itself shows the lanes apart.
const LEAST_GAIN: f64 = 1.5;

/// Each lane's subject, the driver's first.
fn subjects(lab: &Lab, blend: f64) -> Vec<(Integrator, State)> {
    let Some(member) = lab.driver.subject_member() else { return Vec::new() };
    let lanes = lab.lanes().filter(|lane| lane.flight.diverged_at.is_none());
    lanes
        .filter_map(|lane| {
            let (_, state) = lane.blended(member.id, blend).nth(member.count / 2)?;
            Some((lane.flight.integrator(), state))
        })
        .collect()
}

/// `scene_scale` is in points per metre. Returns whether there was anything to magnify.
pub fn draw(painter: &Painter, place: Rect, lab: &Lab, blend: f64, scene_scale: f64) -> bool {
    let subjects = subjects(lab, blend);
    let places = subjects.iter().map(|(_, state)| state.position());
    let Some(Bounds { low, high }) = Bounds::of(places).filter(|_| subjects.len() > 1) else {
        return false;
    };
    let middle = [0, 1].map(|axis| (low[axis] + high[axis]) / 2.0);
    let reach = style::round_step((high[0] - low[0]).max(high[1] - low[1]).max(LEAST_REACH));
    let eased = painter.ctx().animate_value_with_time(Id::new("inset"), reach.ln() as f32, 0.25);
    let scale = f64::from(place.height() - MARGINS) / f64::from(eased).exp();
    if scale < LEAST_GAIN * scene_scale {
        return false;
    }
    let edge = Stroke::new(1.0, theme::RAISED);
    painter.rect(place, 6.0, theme::PANEL, edge, StrokeKind::Inside);
    let inside = painter.with_clip_rect(place.shrink(2.0));
    let has_heading = !lab.scenario().setup.ships.is_empty();
    for (index, (integrator, state)) in subjects.iter().enumerate() {
        let [x, y] = [0, 1].map(|axis| (state.position()[axis] - middle[axis]) * scale);
        let (at, colour) = (place.center() + vec2(x as f32, -y as f32), theme::lane(*integrator));
        // At this size a path is a straight line along the velocity.
        let back = vec2(-state.velocity()[0] as f32, state.velocity()[1] as f32).normalized();
        let wake = vec![at, at + back * 0.3 * place.height()];
        dashed(
            &inside,
            wake,
            Stroke::new(1.3, colour.gamma_multiply(0.7)),
            style::dashes(*integrator),
        );
        let fill = if index == 0 { colour } else { colour.gamma_multiply(0.15) };
        if has_heading {
            let ahead = Vec2::angled(-state.heading() as f32);
            let hull = [(9.0, 0.0), (-5.0, -5.5), (-5.0, 5.5)]
                .map(|(forward, left)| at + ahead * forward + ahead.rot90() * left);
            inside.add(Shape::convex_polygon(hull.to_vec(), fill, Stroke::new(1.3, colour)));
        } else {
            inside.circle(at, 4.5, fill, Stroke::new(1.3, colour));
        }
    }
    let font = FontId::proportional(11.5);
    let gain = format!("magnified {}×", figure(scale / scene_scale));
    inside.text(
        place.left_top() + vec2(7.0, 4.0),
        Align2::LEFT_TOP,
        gain,
        font.clone(),
        theme::MUTED,
    );
    let (left, rise) = (place.left_bottom() + vec2(8.0, -7.0), vec2(0.0, -4.0));
    let right = left + vec2((reach * scale) as f32, 0.0);
    inside.line(vec![left + rise, left, right, right + rise], Stroke::new(1.2, theme::TEXT));
    inside.text(
        right + vec2(5.0, 3.0),
        Align2::LEFT_BOTTOM,
        round_length(reach),
        font,
        theme::TEXT,
    );
    true
}

/// A round length, in the unit that suits it.
fn round_length(metres: f64) -> String {
    let (per_metre, unit) = match metres {
        ..0.009 => (1e3, "mm"),
        ..0.9 => (1e2, "cm"),
        _ => (1.0, "m"),
    };
    format!("{} {unit}", (metres * per_metre * 10.0).round() / 10.0)
}

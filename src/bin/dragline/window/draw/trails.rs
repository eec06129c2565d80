//! Where bodies have been, and the readout for the point under the pointer.

use egui::{Align2, Pos2, Stroke, vec2};

use super::pen::Pen;
use crate::style::{self, figure};
use crate::window::lab::{Lab, Lane, TrailPoint};
use crate::window::theme;

/// In points.
const HOVER_REACH: f32 = 12.0;

pub fn draw(pen: &Pen, lane: &Lane, blend: f64, is_ghost: bool) {
    let mut later_shots = 0;
    for (&id, trail) in lane.trails.iter().rev() {
        let Some(member) = lane.flight.member(id) else { continue };
        let is_old = member.role.is_ballistic() && later_shots > 0;
        let is_ships_shot =
            member.role.is_ballistic() && !lane.flight.scenario.setup.ships.is_empty();
        let fade = if member.role.is_ballistic() { 0.62f32.powi(later_shots) } else { 1.0 };
        later_shots += i32::from(member.role == crate::flight::Role::Shot);
        if is_ghost && (is_old || is_ships_shot) {
            continue;
        }
        let (width, fade) = if is_ships_shot {
            (1.0, 0.4 * fade)
        } else {
            (if is_ghost { 1.5 } else { 2.2 }, fade)
        };

        // Each stretch is in the colour of what flew it, and runs on to the start of the next.
        let trail: Vec<TrailPoint> = trail.iter().copied().collect();
        let mut stretches = trail.chunk_by(|a, b| a.integrator == b.integrator).peekable();
        while let Some(stretch) = stretches.next() {
            let head = || lane.blended(id, blend).next().map(|(_, state)| state);
            let end = stretches.peek().map(|next| next[0].state).or_else(head);
            let points =
                stretch.iter().map(|point| point.state).chain(end).map(|state| state.position());
            let integrator = stretch[0].integrator;
            pen.path(
                points,
                Stroke::new(width, theme::lane(integrator).gamma_multiply(fade)),
                style::dashes(integrator),
            );
        }
    }
}

pub fn read_out(pen: &Pen, lab: &Lab, pointer: Pos2) {
    let points = lab.lanes().flat_map(|lane| lane.trails.values().flatten());
    let distances =
        points.map(|point| (pen.camera.screen(point.state.position()).distance(pointer), point));
    let nearest = distances
        .filter(|(distance, _)| *distance < HOVER_REACH)
        .min_by(|a, b| a.0.total_cmp(&b.0));
    let Some((_, TrailPoint { time, state, integrator })) = nearest else { return };
    let ([x, y], at) = (state.position(), pen.camera.screen(state.position()));
    pen.painter.circle_stroke(at, 5.0, Stroke::new(1.5, theme::TEXT));
    let [vx, vy] = state.velocity();
    let text = format!(
        "{integrator} at {time:.2} s\nx {x:.3} m, y {y:.3} m\nspeed {} m/s, direction {:.1}°\nvx {} m/s, vy {} m/s",
        figure(state.speed()),
        vy.atan2(vx).to_degrees(),
        figure(vx),
        figure(vy)
    );
    pen.label(at + vec2(14.0, 10.0), Align2::LEFT_TOP, &text, theme::lane(*integrator));
}

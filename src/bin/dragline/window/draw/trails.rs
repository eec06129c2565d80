//! Where bodies have been, and the readout for the point under the pointer.

use egui::{Align2, Pos2, Stroke, vec2};

use super::pen::Pen;
use crate::style::{self, figure};
use crate::window::lab::{KeptShot, Lab, Lane, TrailPoint};
use crate::window::theme;

/// In points.
const HOVER_REACH: f32 = 12.0;

/// How many of the latest kept shots are named in the scene.
const MOST_NAMED: usize = 8;

pub fn kept(pen: &Pen, shots: &[KeptShot]) {
    for (age, shot) in shots.iter().rev().enumerate().rev() {
        let (colour, end) = (theme::shot(shot.number), pen.camera.screen(shot.end));
        pen.path(shot.points(), Stroke::new(1.4, colour.gamma_multiply(0.8)), None);
        pen.painter.circle_filled(end, 2.5, colour);
        if age < MOST_NAMED && shots.len() > 1 {
            pen.label(end + vec2(5.0, -5.0), Align2::LEFT_BOTTOM, &shot.name(), colour);
        }
    }
}

/// With `hides_finished`, an older shot that has ended is left to be drawn as a kept one.
pub fn draw(pen: &Pen, lane: &Lane, blend: f64, is_ghost: bool, hides_finished: bool) {
    let mut later_shots = 0;
    for (&id, trail) in lane.trails.iter().rev() {
        let Some(member) = lane.flight.member(id) else { continue };
        let is_old = member.role.is_ballistic() && later_shots > 0;
        let is_ships_shot =
            member.role.is_ballistic() && !lane.flight.scenario.setup.ships.is_empty();
        let fade = if member.role.is_ballistic() { 0.62f32.powi(later_shots) } else { 1.0 };
        later_shots += i32::from(member.role == crate::flight::Role::Shot);
        let is_finished = !lane.flight.bodies_of(id).any(|body| body.is_flying());
        if (is_ghost && (is_old || is_ships_shot)) || (hides_finished && is_old && is_finished) {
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
    let points = points.chain(lab.notebook.shots.iter().flat_map(|shot| &shot.trace));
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

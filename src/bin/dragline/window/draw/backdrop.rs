//! What does not move with the bodies: the grid and its scale, the ground, the wind and the walls.

use dragline::{Wall, World};
use egui::{Align2, Shape, Stroke, pos2, vec2};

use super::pen::Pen;
use crate::scenario::setup::Setup;
use crate::window::theme;

/// In points.
const SMALL_VIEW: f32 = 400.0;
/// In the boat's radii. A shorter wall is a pier, with water on both sides.
const SHORTEST_BANK: f64 = 50.0;

pub fn draw(pen: &Pen, setup: &Setup, world: &World, time: f64) {
    let (camera, frame) = (pen.camera, pen.camera.frame);
    let surface =
        setup.stage.ground.map(|ground| camera.screen([0.0, ground]).y.max(frame.top() - 2.0));
    if let Some(surface) = surface {
        pen.painter.rect_filled(frame.with_min_y(surface), 0.0, theme::GROUND);
    }
    let step = crate::style::round_step(55.0 / camera.scale);
    grid(pen, step);
    wind(pen, world.wind(), step, time, setup.stage.ground.unwrap_or(f64::NEG_INFINITY));
    // Over the current, which does not flow on land.
    if pen.is_afloat {
        banks(pen, setup);
    }
    if let Some(surface) = surface {
        pen.painter.hline(frame.x_range(), surface, Stroke::new(1.5, theme::SOLID));
    }
    super::terrain::draw(pen, setup);
}

/// Land behind each long wall, on the side that the first boat did not start on.
fn banks(pen: &Pen, setup: &Setup) {
    let Some(boat) = setup.ships.first() else { return };
    for [from, to] in setup.walls.iter().map(Wall::ends) {
        let along = [to[0] - from[0], to[1] - from[1]];
        let [x, y] = [0, 1].map(|axis| boat.start.position()[axis] - from[axis]);
        if along[0].hypot(along[1]) > SHORTEST_BANK * boat.radius {
            let side = (along[0] * y - along[1] * x).signum();
            let inland = |[x, y]: [f64; 2]| [x + side * along[1], y - side * along[0]];
            let corners =
                [from, to, inland(to), inland(from)].map(|corner| pen.camera.screen(corner));
            pen.painter.add(Shape::convex_polygon(corners.to_vec(), theme::LAND, Stroke::NONE));
        }
    }
}

/// The multiples of `step` that are in view along an axis.
fn lines(pen: &Pen, axis: usize, step: f64, shift: f64) -> impl Iterator<Item = f64> + use<> {
    let frame = pen.camera.frame;
    let [low, high] = [frame.left_bottom(), frame.right_top()]
        .map(|corner| (pen.camera.world(corner)[axis] - shift) / step);
    (0..=((high - low) as u32 + 1).min(200)).map(move |count| low.floor() + f64::from(count))
}

fn grid(pen: &Pen, step: f64) {
    let (frame, painter, stroke) = (pen.camera.frame, pen.painter, Stroke::new(1.0, theme::GRID));
    let decimals = (-step.log10().floor()).max(0.0) as usize;
    for x in lines(pen, 0, step, 0.0).map(|line| line * step + 0.0) {
        let at = pen.camera.screen([x, 0.0]).x.round() + 0.5;
        painter.vline(at, frame.y_range(), stroke);
        pen.tick(
            pos2(at + 3.0, frame.bottom() - 2.0),
            Align2::LEFT_BOTTOM,
            format!("{x:.decimals$}"),
        );
    }
    for y in lines(pen, 1, step, 0.0).map(|line| line * step + 0.0) {
        let at = pen.camera.screen([0.0, y]).y.round() + 0.5;
        painter.hline(frame.x_range(), at, stroke);
        pen.tick(
            pos2(frame.right() - 4.0, at - 1.0),
            Align2::RIGHT_BOTTOM,
            format!("{y:.decimals$} m"),
        );
    }
    // In a small view the bar would be in the way, and the grid's numbers are enough.
    if frame.width() < SMALL_VIEW || frame.height() < SMALL_VIEW {
        return;
    }
    let right = frame.right_bottom() - vec2(44.0, 24.0 + pen.camera.covered_bottom);
    let (left, rise) = (right - vec2(pen.points(step), 0.0), vec2(0.0, -5.0));
    painter.line(vec![left + rise, left, right, right + rise], Stroke::new(1.5, theme::TEXT));
    pen.label(
        left.lerp(right, 0.5) + rise,
        Align2::CENTER_BOTTOM,
        &format!("{step:.decimals$} m"),
        theme::TEXT,
    );
}

/// Streaks that drift with the air or the water.
fn wind(pen: &Pen, wind: [f64; 2], step: f64, time: f64, ground: f64) {
    let (speed, cell) = (wind[0].hypot(wind[1]), 2.0 * step);
    if speed == 0.0 {
        return;
    }
    let gauge = pen.camera.frame.right_bottom() - vec2(64.0, 74.0 + pen.camera.covered_bottom);
    let back = vec2(-wind[0] as f32, wind[1] as f32).normalized() * 16.0;
    pen.arrow(pen.camera.world(gauge + back), wind, 32.0, theme::MUTED, "");
    pen.label(
        gauge - vec2(22.0, 0.0),
        Align2::RIGHT_CENTER,
        &format!("{} m/s", crate::style::figure(speed)),
        theme::MUTED,
    );
    let length = (8.0 + 3.0 * speed).min(36.0) / pen.camera.scale / speed;
    let stroke = Stroke::new(1.5, theme::SOLID.gamma_multiply(0.4));
    for column in lines(pen, 0, cell, wind[0] * time) {
        for row in lines(pen, 1, cell, wind[1] * time) {
            // Scattered within their cells by a hash, so that they do not look like a second grid.
            let scatter =
                |seed: f64| ((column * 12.99 + row * 78.23 + seed).sin() * 43758.5).rem_euclid(1.0);
            let head = [
                (column + scatter(0.0)) * cell + wind[0] * time,
                (row + scatter(1.0)) * cell + wind[1] * time,
            ];
            if head[1] > ground {
                pen.path([head, [0, 1].map(|axis| head[axis] - wind[axis] * length)], stroke, None);
            }
        }
    }
}

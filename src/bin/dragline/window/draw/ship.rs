//! The hull, a small solid seen from above, which banks as it turns; and its exhaust.

use dragline::{BodyRef, Load, Ship, State};
use egui::{Color32, Mesh, Pos2, Shape, Stroke};

use super::pen::Pen;
use super::thrusters;
use crate::scenario::setup::Vessel;
use crate::window::camera::Camera;
use crate::window::theme;

/// Forward, left and up, in radii.
type Corner = [f64; 3];

const NOSE: Corner = [1.1, 0.0, 0.0];
const TAIL: Corner = [-0.7, 0.0, 0.0];
const SPINE: Corner = [-0.1, 0.0, 0.36];
const KEEL: Corner = [-0.3, 0.0, -0.3];
const FLANK: Corner = [-0.45, 0.32, 0.0];

/// The left half, with each face's brightness. The right half is its mirror.
const FACES: [([Corner; 3], f32); 7] = [
    ([[0.35, 0.15, 0.0], [-0.85, 0.92, -0.12], FLANK], 0.62),
    ([NOSE, FLANK, KEEL], 0.55),
    ([TAIL, FLANK, KEEL], 0.4),
    ([NOSE, FLANK, SPINE], 1.0),
    ([TAIL, FLANK, SPINE], 0.75),
    ([SPINE, [-0.95, 0.1, 0.75], TAIL], 0.85),
    // The canopy.
    ([[0.6, 0.0, 0.17], [0.05, 0.14, 0.22], [-0.05, 0.0, 0.4]], 0.15),
];

/// The same for a hull with a keel: deck, stern, cabin and windscreen.
const BOAT_FACES: [([Corner; 3], f32); 7] = [
    ([[1.25, 0.0, 0.0], [0.7, 0.36, 0.0], [-0.9, 0.0, 0.0]], 0.8),
    ([[0.7, 0.36, 0.0], [0.0, 0.48, 0.0], [-0.9, 0.0, 0.0]], 0.8),
    ([[0.0, 0.48, 0.0], [-0.9, 0.4, 0.0], [-0.9, 0.0, 0.0]], 0.8),
    ([[0.25, 0.0, 0.1], [0.15, 0.27, 0.1], [-0.5, 0.0, 0.1]], 0.45),
    ([[0.15, 0.27, 0.1], [-0.5, 0.27, 0.1], [-0.5, 0.0, 0.1]], 0.45),
    ([[0.48, 0.0, 0.2], [0.3, 0.27, 0.2], [0.25, 0.0, 0.2]], 0.15),
    ([[0.3, 0.27, 0.2], [0.15, 0.27, 0.2], [0.25, 0.0, 0.2]], 0.15),
];

/// In metres: never so small that the ship is lost.
pub fn drawn_radius(camera: &Camera, vessel: &Vessel) -> f64 {
    vessel.radius.max(12.0 / camera.scale)
}

/// The faces on the screen from far to near, with their brightness.
fn faces(pen: &Pen, vessel: &Vessel, state: &State) -> Vec<([Pos2; 3], f32)> {
    let hull = if pen.is_afloat { BOAT_FACES } else { FACES };
    // Thrusters are drawn where they are in the plane, so their hull stays level.
    let banks = !pen.is_afloat && vessel.thrusters.is_empty();
    let roll = if banks { Ship::bank(state.heading()) } else { 0.0 };
    let (radius, (sin, cos)) = (drawn_radius(pen.camera, vessel), roll.sin_cos());
    let mut faces: Vec<(f64, [Pos2; 3], f32)> = Vec::new();
    for (side, (corners, brightness)) in
        [1.0, -1.0].into_iter().flat_map(|side| hull.map(|face| (side, face)))
    {
        let on_screen = corners.map(|[forward, left, up]| {
            let offset = [forward * radius, (side * left * cos + up * sin) * radius];
            pen.camera.screen(state.anchor(offset).position())
        });
        let nearness: f64 = corners.iter().map(|[_, left, up]| up * cos - side * left * sin).sum();
        // The canopy lies on the hull, and must win over it.
        let nearness = nearness + if brightness < 0.2 { 1.0 } else { 0.0 };
        faces.push((nearness, on_screen, brightness * if side > 0.0 { 1.0 } else { 0.85 }));
    }
    faces.sort_by(|a, b| a.0.total_cmp(&b.0));
    faces.into_iter().map(|(_, corners, brightness)| (corners, brightness)).collect()
}

fn edges(pen: &Pen, corners: [Pos2; 3], stroke: Stroke) {
    for corner in 0..3 {
        pen.painter.line_segment([corners[corner], corners[(corner + 1) % 3]], stroke);
    }
}

/// A ghost: a faint hull in one colour.
pub fn outline(pen: &Pen, vessel: &Vessel, state: &State, colour: Color32) {
    if vessel.is_station() {
        return station(pen, vessel, state, Stroke::new(1.0, colour.gamma_multiply(0.45)));
    }
    let faces = faces(pen, vessel, state);
    faces.iter().for_each(|(corners, _)| {
        edges(pen, *corners, Stroke::new(2.0, colour.gamma_multiply(0.8)))
    });
    let mut mesh = Mesh::default();
    faces.iter().for_each(|(corners, _)| {
        fill(&mut mesh, *corners, theme::BACKGROUND.lerp_to_gamma(colour, 0.18))
    });
    pen.painter.add(mesh);
}

fn fill(mesh: &mut Mesh, corners: [Pos2; 3], colour: Color32) {
    let first = mesh.vertices.len() as u32;
    corners.into_iter().for_each(|corner| mesh.colored_vertex(corner, colour));
    mesh.add_triangle(first, first + 1, first + 2);
}

pub fn draw(pen: &Pen, vessel: &Vessel, body: &BodyRef, state: &State, colour: Color32) {
    if vessel.is_station() {
        return station(pen, vessel, state, Stroke::new(3.0, colour));
    }
    if vessel.thrusters.is_empty() {
        exhaust(pen, vessel, state, body.load());
    }
    thrusters::under(pen, vessel, body, state);
    for (corners, brightness) in faces(pen, vessel, state) {
        let shade = theme::BACKGROUND.lerp_to_gamma(colour, brightness);
        let mut mesh = Mesh::default();
        fill(&mut mesh, corners, shade);
        pen.painter.add(mesh);
        // A mesh has hard edges; a thin line in the same shade smooths them.
        edges(pen, corners, Stroke::new(1.0, shade));
    }
    thrusters::over(pen, vessel, state);
}

/// A wheel, with its port on its nose.
fn station(pen: &Pen, vessel: &Vessel, state: &State, stroke: Stroke) {
    let radius = drawn_radius(pen.camera, vessel);
    let at = |offset: [f64; 2]| {
        pen.camera.screen(state.anchor(offset.map(|part| part * radius)).position())
    };
    for size in [0.25, 0.8, 1.0] {
        pen.painter.circle_stroke(at([0.0; 2]), pen.points(size * radius) - stroke.width, stroke);
    }
    for [x, y] in [[1.0, 0.0], [0.0, 1.0], [-1.0, 0.0], [0.0, -1.0]] {
        pen.painter.line_segment([0.25, 0.8].map(|size| at([x * size, y * size])), stroke);
    }
    let port = [[0.75, 0.15], [0.75, -0.15], [1.02, -0.22], [1.02, 0.22]].map(at);
    pen.painter.add(Shape::convex_polygon(port.to_vec(), stroke.color, Stroke::NONE));
}

fn exhaust(pen: &Pen, vessel: &Vessel, state: &State, load: Load) {
    let ([x, y], (sin, cos)) = (load.force(), state.heading().sin_cos());
    let throttle = ((x * cos + y * sin) / vessel.ship.thrust()).clamp(0.0, 1.0);
    if throttle.is_nan() || throttle < 0.02 {
        return;
    }
    let radius = drawn_radius(pen.camera, vessel);
    let nozzle = state.anchor(vessel.engine_anchor.map(|part| part * radius / vessel.radius));
    flame(pen, &nozzle, radius, throttle);
}

/// A flame behind `nozzle`, for an engine that is drawn as that of a ship of `radius` metres.
pub fn flame(pen: &Pen, nozzle: &State, radius: f64, throttle: f64) {
    let flicker = 1.0 + 0.08 * (pen.painter.ctx().input(|input| input.time) * 47.0).sin();
    for (size, colour) in [(1.0, Color32::from_rgb(235, 105, 50)), (0.55, theme::THRUST)] {
        let (length, width) =
            (size * radius * (0.4 + 1.1 * throttle) * flicker, size * radius * 0.2);
        let flame = [
            [0.1 * radius, 0.0],
            [-0.15 * length, -width],
            [-length, 0.0],
            [-0.15 * length, width],
        ];
        let corners = flame.map(|offset| pen.camera.screen(nozzle.anchor(offset).position()));
        pen.painter.add(Shape::convex_polygon(corners.to_vec(), colour, Stroke::NONE));
    }
}

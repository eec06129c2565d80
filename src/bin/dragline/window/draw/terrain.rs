//! Walls, and the hills and rocks that they outline.

use egui::{Mesh, Stroke};

use super::pen::Pen;
use crate::scenario::setup::Setup;
use crate::window::theme;

type Point = [f64; 2];

pub fn draw(pen: &Pen, setup: &Setup) {
    let mut mesh = Mesh::default();
    let mut fill = |corners: [Point; 3]| {
        let first = mesh.vertices.len() as u32;
        corners
            .into_iter()
            .for_each(|at| mesh.colored_vertex(pen.camera.screen(at), theme::GROUND));
        mesh.add_triangle(first, first + 1, first + 2);
    };
    for line in setup.outlines() {
        if let Some(ground) = setup.stage.ground.filter(|&ground| is_hill(&line, ground)) {
            for pair in line.windows(2) {
                let feet = [pair[0], pair[1]].map(|[x, _]| [x, ground]);
                fill([pair[0], pair[1], feet[0]]);
                fill([pair[1], feet[1], feet[0]]);
            }
        } else if let Some(centre) = centre_of_rock(&line, setup) {
            line.windows(2).for_each(|pair| fill([centre, pair[0], pair[1]]));
        }
    }
    pen.painter.add(mesh);
    for line in setup.outlines() {
        pen.path(
            line.iter().copied(),
            Stroke::new(if line.len() > 2 { 2.5 } else { 4.0 }, theme::SOLID),
            None,
        );
    }
}

/// Whether a line rises from the ground, comes back to it, and never overhangs.
pub fn is_hill(line: &[Point], ground: f64) -> bool {
    let (first, last) = (line[0], line[line.len() - 1]);
    let runs_on = |pair: &[Point]| (pair[1][0] - pair[0][0]) * (last[0] - first[0]) >= 0.0;
    first != last && first[1] <= ground && last[1] <= ground && line.windows(2).all(runs_on)
}

/// The middle of a closed line that can all be seen from there, unless a body starts inside it.
fn centre_of_rock(line: &[Point], setup: &Setup) -> Option<Point> {
    let (_, corners) = line.split_last().filter(|(last, _)| **last == line[0])?;
    let centre =
        [0, 1].map(|axis| corners.iter().map(|at| at[axis]).sum::<f64>() / corners.len() as f64);
    let is_inside = |[x, y]: Point| {
        let side = |pair: &[Point]| {
            (pair[0][0] - x) * (pair[1][1] - y) > (pair[0][1] - y) * (pair[1][0] - x)
        };
        line.windows(2).all(|pair| side(pair) == side(&line[..2]))
    };
    let mut starts = (setup.ships.iter().map(|vessel| vessel.start.position()))
        .chain(setup.crates.iter().map(|cargo| cargo.start.position()))
        .chain(setup.projectiles.iter().map(|shot| shot.position));
    (is_inside(centre) && !starts.any(is_inside)).then_some(centre)
}

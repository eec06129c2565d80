//! The fixed things, as pieces that know how they join, in a tree that finds the near ones.

use super::outline::Outline;
use super::report::Touched;
use crate::physics::{Attractor, Solid, Vector, Wall};
use crate::spatial::{Bounds, BoundsTree};

/// A wall's end joins any wall this near, in metres, so that computed points need not agree to
/// the bit.
const JOINED: f64 = 1e-6;
/// Walls are in line if the sine of the angle between them is below this.
const IN_LINE: f64 = 1e-9;
/// Nothing bounces on a planet. It has a scenario's default friction, so that what lands stays put.
pub(super) const PLANET_SURFACE: Surface = Surface { restitution: 0.0, friction: 0.5 };

/// How a surface bounces and grips.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Surface {
    pub restitution: f64,
    pub friction: f64,
}

impl Surface {
    pub fn of(solid: &Solid) -> Self {
        Self { restitution: solid.restitution, friction: solid.friction }
    }

    pub fn of_wall(wall: &Wall) -> Self {
        Self { restitution: wall.restitution, friction: wall.friction }
    }

    /// Where two surfaces meet, the larger of each figure applies.
    pub fn against(self, other: Self) -> Self {
        Self {
            restitution: self.restitution.max(other.restitution),
            friction: self.friction.max(other.friction),
        }
    }
}

/// The end of a line, where other walls meet it.
#[derive(Clone, Debug)]
pub(super) struct Seam {
    pub point: Vector,
    /// The unit vector from the seam along its own line.
    pub inward: Vector,
    /// The unit vectors from the seam along the other walls.
    pub branches: Vec<Vector>,
}

impl Seam {
    /// Whether `point` is beyond this end and nearer to another wall. A disc there cannot touch
    /// the end: if it seems to, it has only sunk a little into that other wall.
    pub fn hides_end_from(&self, point: Vector) -> bool {
        let offset = point - self.point;
        offset.dot(&self.inward) < 0.0
            && self.branches.iter().any(|direction| offset.dot(direction) > 0.0)
    }
}

/// A planet, or a straight run of walls that have one surface.
#[derive(Clone, Debug)]
pub(super) struct Piece {
    pub outline: Outline,
    pub surface: Surface,
    pub seams: Vec<Seam>,
    /// What it is made of, each with how far along the nose from the centre it ends.
    parts: Vec<(f64, Touched)>,
}

impl Piece {
    /// The wall or attractor that `point` is on.
    pub fn part_at(&self, point: Vector) -> Touched {
        let along = (point - self.outline.centre).dot(&self.outline.nose);
        let passed = self.parts.partition_point(|&(end, _)| end < along);
        self.parts[passed.min(self.parts.len() - 1)].1
    }
}

#[derive(Default)]
pub(super) struct Terrain {
    pub pieces: Vec<Piece>,
    tree: BoundsTree,
}

impl Terrain {
    pub fn new(walls: &[Wall], attractors: &[Attractor]) -> Self {
        let mut pieces = straight_runs(walls);
        let lines = pieces.len();
        pieces.extend(solid_planets(attractors).map(|(index, planet)| Piece {
            outline: Outline::disc(planet.position, planet.radius),
            surface: PLANET_SURFACE,
            seams: Vec::new(),
            parts: vec![(0.0, Touched::Attractor(index))],
        }));
        let tree = BoundsTree::new(pieces.iter().map(|piece| piece.outline.bounds()));
        let mut terrain = Self { pieces, tree };
        for index in 0..lines {
            terrain.pieces[index].seams = terrain.seams_of(index);
        }
        terrain
    }

    /// The pieces that may reach into `bounds`, in no particular order.
    #[inline]
    pub fn near(&self, bounds: &Bounds) -> impl Iterator<Item = usize> + use<'_> {
        self.tree.overlapping(bounds)
    }

    fn seams_of(&self, index: usize) -> Vec<Seam> {
        let line = &self.pieces[index].outline;
        let ends = line.ends().into_iter().zip([line.nose, -line.nose]);
        let seams = ends.map(|(point, inward)| {
            let others = self.near(&Bounds::at(point).grown(JOINED));
            // An end that meets the middle of another wall has two branches.
            let branches = (others.map(|other| &self.pieces[other].outline))
                .filter(|other| !other.is_disc() && other.gap_to_point(point).width < JOINED)
                .flat_map(|other| other.ends().into_iter().zip([-other.nose, other.nose]))
                .filter(|&(end, direction)| {
                    (end - point).norm() > JOINED && !runs_along(direction, inward)
                });
            Seam { point, inward, branches: branches.map(|(_, direction)| direction).collect() }
        });
        seams.filter(|seam| !seam.branches.is_empty()).collect()
    }
}

/// The attractors that have a surface, each with its place in the list.
pub(crate) fn solid_planets(attractors: &[Attractor]) -> impl Iterator<Item = (usize, &Attractor)> {
    attractors.iter().enumerate().filter(|(_, planet)| planet.radius > 0.0)
}

fn runs_along(direction: Vector, unit: Vector) -> bool {
    direction.dot(&unit) > 0.0 && direction.perp(&unit).abs() <= IN_LINE * direction.norm()
}

/// Walls that go on from each other in a straight line become one piece, with no seam to cross.
fn straight_runs(walls: &[Wall]) -> Vec<Piece> {
    let tree = BoundsTree::new(walls.iter().map(|wall| Bounds::between(wall.from, wall.to)));
    let mut taken = vec![false; walls.len()];
    let mut pieces = Vec::new();
    for (first, wall) in walls.iter().enumerate() {
        if std::mem::replace(&mut taken[first], true) {
            continue;
        }
        let (surface, nose) = (Surface::of_wall(wall), (wall.to - wall.from).normalize());
        let mut members = vec![first];
        let [from, to] = [(wall.from, -nose), (wall.to, nose)].map(|(mut end, direction)| {
            loop {
                let free = tree
                    .overlapping(&Bounds::at(end).grown(JOINED))
                    .filter(|&next| !taken[next] && Surface::of_wall(&walls[next]) == surface);
                let onward =
                    free.filter_map(|next| Some((next, far_end(&walls[next], end, direction)?)));
                let Some((next, far)) = onward.min_by_key(|&(next, _)| next) else { break end };
                (taken[next], end) = (true, far);
                members.push(next);
            }
        });
        let outline = Outline::line(from, to);
        let along = |point: Vector| (point - outline.centre).dot(&outline.nose);
        let part = |&index: &usize| {
            (along(walls[index].from).max(along(walls[index].to)), Touched::Wall(index))
        };
        let mut parts: Vec<_> = members.iter().map(part).collect();
        parts.sort_by(|a, b| a.0.total_cmp(&b.0));
        pieces.push(Piece { outline, surface, seams: Vec::new(), parts });
    }
    pieces
}

/// The other end of `wall`, if it starts at `point` and runs along `way`.
fn far_end(wall: &Wall, point: Vector, direction: Vector) -> Option<Vector> {
    [(wall.from, wall.to), (wall.to, wall.from)]
        .into_iter()
        .find(|&(near, far)| (near - point).norm() < JOINED && runs_along(far - near, direction))
        .map(|(_, far)| far)
}

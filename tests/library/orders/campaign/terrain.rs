//! What stands between x = -16 and x = 16 in a scene. There is always a way through it.

use rapier2d::prelude::{ColliderBuilder, Vector};

use crate::forecast::levels::Dice;

pub fn pick<T: Copy>(dice: &mut Dice, choices: &[T]) -> T {
    choices[dice.below(choices.len())]
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Terrain {
    Open,
    Rocks,
    /// A smooth hill in pieces of 0.25 m, on ground that runs on to either side.
    Hill,
    /// A wall with one gap, of 1.6 to 3 ships' widths.
    Door,
    Maze,
}

/// Half the length of a wall that is not worth going round, in metres.
const FAR: f32 = 3000.0;

impl Terrain {
    pub fn colliders(self, dice: &mut Dice) -> Vec<ColliderBuilder> {
        let wall = |[from, to]: [Vector; 2]| ColliderBuilder::segment(from, to);
        match self {
            Self::Open => Vec::new(),
            Self::Rocks => (0..10_u8)
                .map(|cell| {
                    let x = if cell % 2 == 0 { -6.0 } else { 6.0 } + dice.between(-1.0, 1.0);
                    let y = 7.0 * f32::from(cell / 2) - 4.0 + dice.between(-1.0, 1.0);
                    let size = dice.between(0.5, 2.0);
                    let shapes = [ColliderBuilder::ball(size), ColliderBuilder::cuboid(size, 0.3)];
                    let shape = shapes[pick(dice, &[0, 1])].clone();
                    shape.translation(Vector::new(x, y)).rotation(dice.between(0.0, 3.0))
                })
                .collect(),
            Self::Hill => {
                let height = dice.between(8.0, 35.0);
                let slope = (-64..=64_i8).map(|step| f32::from(step) / 4.0).map(|x| {
                    Vector::new(x, height * (x / 32.0 * std::f32::consts::PI).cos().powi(2))
                });
                let points = [Vector::X * -FAR].into_iter().chain(slope).chain([Vector::X * FAR]);
                vec![ColliderBuilder::polyline(points.collect(), None)]
            }
            Self::Door => {
                let (middle, half) = (dice.between(0.0, 15.0), dice.between(0.8, 1.5));
                let ends = [[-FAR, middle - half], [middle + half, FAR]];
                ends.map(|ends| wall(ends.map(|y| Vector::Y * y))).into()
            }
            Self::Maze => {
                let cells = pick(dice, &[4, 5, 6]);
                maze(dice, cells, 30.0 / cells as f32).into_iter().map(wall).collect()
            }
        }
    }
}

/// The walls of a square maze round the origin, with `cells` of `size` metres each way. It has one
/// way from its left side to its right, and long walls keep a ship from going round it.
pub fn maze(dice: &mut Dice, cells: i32, size: f32) -> Vec<[Vector; 2]> {
    // A depth-first walk opens the walls. A wall is named by the sum of the two cells beside it.
    let (mut trail, mut visited) = (vec![(0, 0)], vec![(0, 0)]);
    let mut opened = vec![(-1, 2 * (cells - 1)), (2 * cells - 1, 0)];
    while let Some(&(x, y)) = trail.last() {
        let is_new = |cell: &(i32, i32)| {
            (0..cells).contains(&cell.0) && (0..cells).contains(&cell.1) && !visited.contains(cell)
        };
        let fresh: Vec<_> =
            [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)].into_iter().filter(is_new).collect();
        if fresh.is_empty() {
            trail.pop();
        } else {
            let next = pick(dice, &fresh);
            opened.push((x + next.0, y + next.1));
            visited.push(next);
            trail.push(next);
        }
    }
    let point =
        |x: i32, y: i32| Vector::new((x + 1 - cells) as f32, (y + 1 - cells) as f32) * (size / 2.0);
    let names = (-1..2 * cells).flat_map(|x| (-1..2 * cells).map(move |y| (x, y)));
    let walls = names.filter(|&(x, y)| (x + y) % 2 != 0 && !opened.contains(&(x, y)));
    let walls = walls.map(|(x, y)| {
        if x % 2 == 0 {
            [point(x - 1, y), point(x + 1, y)]
        } else {
            [point(x, y - 1), point(x, y + 1)]
        }
    });
    let flanks =
        [-1.0, 1.0].map(|side| [size * cells as f32 / 2.0, FAR].map(|y| Vector::Y * (side * y)));
    walls.chain(flanks).collect()
}

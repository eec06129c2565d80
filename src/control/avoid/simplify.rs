//! Joins the pieces of a straight wall, so that a path depends on a shape and not on how it is cut.

use super::Obstacle;
use crate::physics::nearest_on_segment;

/// How far a vertex may lie off its run, in metres. It covers coordinates that were rounded to
/// millimetres. The run is made that much thicker, so nothing is lost.
const FLATNESS: f64 = 2e-3;

/// `obstacles` with each straight run of consecutive walls as one, if there are any such runs.
pub(super) fn straight_runs(obstacles: &[Obstacle]) -> Option<Vec<Obstacle>> {
    let continues = |first: &Obstacle, next: &Obstacle| {
        let is_alike = *first == Obstacle { from: first.from, to: first.to, ..*next };
        first.to == next.from && is_alike && first.top_speed() == 0.0
    };
    if !obstacles.windows(2).any(|pair| continues(&pair[0], &pair[1])) {
        return None;
    }
    // This is the Douglas-Peucker method: a chain is split at its worst vertex until it is flat.
    let mut chains: Vec<_> = obstacles.chunk_by(continues).collect();
    let mut runs = Vec::new();
    while let Some(chain) = chains.pop() {
        let (from, to) = (chain[0].from, chain[chain.len() - 1].to);
        let offsets =
            chain.iter().map(|it| nearest_on_segment(from - it.from, to - it.from).0.norm());
        // Of vertices that are as bad, the middle one is taken, so that a zigzag is halved.
        let badness = |&(index, offset): &(usize, f64)| {
            offset * (1.0 - 0.01 * index.abs_diff(chain.len() / 2) as f64 / chain.len() as f64)
        };
        let worst = offsets.clone().enumerate().max_by(|a, b| badness(a).total_cmp(&badness(b)));
        match (worst, offsets.fold(0.0, f64::max)) {
            (Some((index, _)), most) if most > FLATNESS => {
                chains.extend([&chain[..index], &chain[index..]])
            }
            (_, most) => runs.push(Obstacle { to, radius: chain[0].radius + most, ..chain[0] }),
        }
    }
    (runs.len() < obstacles.len()).then_some(runs)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::physics::Vector;

    #[test]
    fn a_roof_in_twenty_pieces_becomes_two_and_a_square_stays_as_it_is() {
        let wall = |from, to| Obstacle::capsule(from, to, 0.0);
        let roof = |x: i32| Vector::new(x.into(), -f64::from(x.abs()));
        let pieces: Vec<_> = (-10..10).map(|x| wall(roof(x), roof(x + 1))).collect();
        let runs = straight_runs(&pieces).unwrap();
        let ends: Vec<_> = runs.iter().map(|run| [run.from, run.to]).collect();
        assert_eq!(ends, [[roof(0), roof(10)], [roof(-10), roof(0)]]);

        let corners = [Vector::x(), Vector::y(), -Vector::x(), -Vector::y(), Vector::x()];
        let square: Vec<_> = corners.windows(2).map(|ends| wall(ends[0], ends[1])).collect();
        assert_eq!(straight_runs(&square), None);
    }
}

//! A way round still obstacles, kept up to date as the ship flies it.

use super::search::{self, Way};
use super::view::View;
use crate::control::situation::direction_of;
use crate::physics::Vector;

/// Seconds between searches while nothing calls for one, in case a way has opened.
const REVIEW: f64 = 1.0;
/// A way found in a review is taken only if it is under this fraction of the present one's length.
const WORTH_A_CHANGE: f64 = 0.8;
/// A ship is stuck once it has got no nearer for this many times as long as a stop takes.
const PATIENCE: f64 = 5.0;
/// How wide a turn may carry the ship: this many clearances, and this fraction of the way that follows.
const WIDE: (f64, f64) = (2.0, 0.2);

#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Detour {
    /// The point that it was found for.
    point: Vector,
    /// The next is the last.
    corners: Vec<Vector>,
    /// Whether no way was found.
    pub is_shut: bool,
    is_squeeze: bool,
    /// Seconds since the search.
    age: f64,
    /// The least length that has been left, in metres, and the seconds since that was.
    shortest: f64,
    stalled: f64,
}

impl Detour {
    /// The way to `point` in this tick: the `last` one, for as long as that serves. It leaves the
    /// view with the clearance that the way needs.
    pub fn update(last: Option<Self>, view: &mut View, point: Vector) -> Self {
        let mut detour = match last {
            Some(last) => last.revised(view, point),
            None => Self::find(view, point),
        };
        view.squeeze(detour.is_squeeze);
        detour.note_progress(view, point);
        detour
    }

    fn revised(mut self, view: &mut View, point: Vector) -> Self {
        view.squeeze(self.is_squeeze);
        self.pass_corners(view, point);
        let position = view.position();
        if (point - self.point).norm() > (point - position).norm() / 4.0 + view.radius {
            // It is as good as a new order.
            return Self::find(view, point);
        }
        // A corner that it is on and still cannot see past is of no more use.
        let serves = self.corners.last().is_none_or(|&corner| {
            (corner - position).norm() > view.clearance / 8.0
                && view.block_between(position, corner).is_none()
        });
        let is_spent = self.corners.is_empty()
            && !self.is_shut
            && view
                .block_between(position, point)
                .is_some_and(|block| !view.covers_goal(block.obstacle));
        if serves && !is_spent && self.age < REVIEW {
            return self;
        }
        let other = Self::find(view, point);
        let is_shorter =
            other.length(position, point) < WORTH_A_CHANGE * self.length(position, point);
        if self.is_shut {
            other
        } else if !serves || self.corners.is_empty() || (is_shorter && !other.is_shut) {
            Self { shortest: self.shortest, stalled: self.stalled, ..other }
        } else {
            Self { age: 0.0, ..self }
        }
    }

    /// With the usual clearance if there is a way with it, and otherwise with a narrow one.
    fn find(view: &mut View, point: Vector) -> Self {
        let fresh = Self { point, shortest: f64::MAX, ..Self::default() };
        for is_squeeze in [false, true] {
            view.squeeze(is_squeeze);
            let is_progress = |end: &Vector| {
                (point - end).norm() + 4.0 * view.radius < (point - view.position()).norm()
            };
            match search::find(view, point) {
                Way::Whole(corners) => return Self { corners, is_squeeze, ..fresh },
                Way::Partial(corners) if corners.first().is_some_and(is_progress) => {
                    return Self { corners, is_squeeze, ..fresh };
                }
                _ => {}
            }
        }
        Self { is_shut: true, ..fresh }
    }

    /// Drops each corner that the ship can see past.
    fn pass_corners(&mut self, view: &View, point: Vector) {
        while let Some((_, later)) = self.corners.split_last() {
            let next = later.last().copied().unwrap_or(point);
            let block = view.block_between(view.position(), next);
            if block.is_some_and(|block| !later.is_empty() || !view.covers_goal(block.obstacle)) {
                break;
            }
            self.corners.pop();
        }
    }

    pub fn has_corners(&self) -> bool {
        !self.corners.is_empty()
    }

    pub fn is_stuck(&self, view: &View) -> bool {
        self.stalled > PATIENCE * (view.flip + view.now.ship.max_speed / view.push).max(REVIEW)
    }

    /// Each straight piece, from `position` on.
    fn legs(&self, position: Vector, point: Vector) -> impl Iterator<Item = Vector> {
        let ends = self.corners.iter().rev().copied().chain([point]);
        ends.scan(position, |start, end| Some(end - std::mem::replace(start, end)))
    }

    pub fn length(&self, position: Vector, point: Vector) -> f64 {
        self.legs(position, point).map(|leg| leg.norm()).sum()
    }

    fn note_progress(&mut self, view: &View, point: Vector) {
        let length = self.length(view.position(), point);
        (self.age, self.stalled) = (self.age + view.now.dt, self.stalled + view.now.dt);
        // It may have been sent a much longer way, which is then measured afresh.
        let is_longer = length > self.shortest + view.lookahead(view.now.ship.max_speed);
        if length < self.shortest - view.radius || is_longer {
            (self.shortest, self.stalled) = (length, 0.0);
        }
    }

    /// Toward the next corner, no faster than the turns ahead allow, and the end if it `stops`.
    pub fn velocity(&self, view: &View, point: Vector, stops: bool) -> Vector {
        let mut legs = self.legs(view.position(), point);
        let first = legs.next().unwrap_or_default();
        let (way, mut along, mut speed) =
            (direction_of(first), first.norm(), view.now.ship.max_speed);
        for leg in legs {
            // A turn carries the ship wide by the room in which it could shed the change in velocity.
            let wide = WIDE.0 * view.clearance + WIDE.1 * (along - first.norm() + leg.norm());
            let through = view.speed_for(wide) / (direction_of(leg) - way).norm().max(1e-6);
            speed = speed.min(view.speed_for(along + view.room_to_stop(through)));
            along += leg.norm();
        }
        way * if stops { speed.min(view.speed_for(along)) } else { speed }
    }
}

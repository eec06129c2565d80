//! A path round obstacles, kept up to date as the ship flies it.

use super::search::{Path, Search};
use super::view::{View, Width};
use crate::control::scales::WORTH_A_CHANGE;
use crate::control::situation::direction_of;
use crate::physics::Vector;

/// How many lines a search tries in its first tick, and at most in any. The budget is of work and
/// not of time, so that flights repeat. It grows in between, so that a maze is not waited for long.
const LINES_PER_TICK: (u32, u32) = (6, 256);
/// Seconds between searches while nothing calls for one, in case a way has opened.
const REVIEW: f64 = 1.0;

/// Why a search is under way.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum Purpose {
    /// There is no path, or the goal has moved.
    Replace,
    /// The ship has strayed, and must get back to the next corner.
    Repair,
    Review,
}

#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Detour {
    path: Option<Path>,
    /// The point that the path was found for.
    point: Vector,
    search: Option<(Search, Purpose)>,
    /// Seconds until the next review.
    review_in: f64,
    /// Whether the ship can see the next vertex of its path.
    is_on_path: bool,
    /// Seconds for which it has not.
    lost_for: f64,
}

impl Detour {
    /// Does one tick's work on the path to `point`.
    pub fn update(&mut self, view: &View, point: Vector) {
        let dt = view.now.dt;
        self.review_in -= dt;
        // A path in a moving frame moves with it.
        let shift = view.frame() * dt;
        self.point += shift;
        if let Some(path) = &mut self.path {
            path.corners.iter_mut().chain(&mut path.dead_end).for_each(|corner| *corner += shift);
        }

        self.lost_for = if self.is_on_path { 0.0 } else { self.lost_for + dt };
        self.pass_corners(view, point);
        let has_moved = |from: Vector| {
            (point - from).norm() > (point - view.position()).norm() / 4.0 + view.radius
        };
        let start = |goal, purpose| Some((Search::new(view, goal), purpose));
        let next_corner = self.path.as_ref().and_then(|it| it.corners.last().copied());
        self.search = match self.search.take() {
            Some((search, Purpose::Replace)) if !has_moved(search.goal) => {
                Some((search, Purpose::Replace))
            }
            _ if self.path.is_none() || has_moved(self.point) => start(point, Purpose::Replace),
            Some((search, Purpose::Repair))
                if !self.is_on_path
                    && next_corner
                        .is_some_and(|corner| view.is_relative || corner == search.goal) =>
            {
                Some((search, Purpose::Repair))
            }
            _ if !self.is_on_path => match next_corner {
                Some(corner) => start(corner, Purpose::Repair),
                None => start(point, Purpose::Replace),
            },
            Some((search, Purpose::Review)) => Some((search, Purpose::Review)),
            _ if self.review_in <= 0.0 => start(point, Purpose::Review),
            _ => None,
        };

        let Some((mut search, purpose)) = self.search.take() else { return };
        let (least, most) = LINES_PER_TICK;
        // A review is in no hurry, unless the ship has no way at all.
        let is_leisurely = purpose == Purpose::Review && self.dead_end().is_none();
        let most = if is_leisurely { most / 8 } else { most };
        match search.advance(view, (least + search.work / 8).min(most)) {
            Some(found) => {
                self.adopt(view, found, purpose, search.goal);
                self.pass_corners(view, point);
            }
            // A corner that is this hard to get back to is not worth it.
            None if purpose == Purpose::Repair && search.work > most => self.path = None,
            None => self.search = Some((search, purpose)),
        }
    }

    fn adopt(&mut self, view: &View, found: Path, purpose: Purpose, goal: Vector) {
        let is_better = |present: &Path| match (found.dead_end, present.dead_end) {
            (Some(new), Some(old)) => {
                (new - goal).norm() + view.radius + view.full_clearance < (old - goal).norm()
            }
            (None, None) => {
                let length = |path| length(vertices(path, view.position(), goal));
                // A wider path may be as much longer as a narrower one must be shorter.
                let steps = found.width as i32 - present.width as i32;
                length(&found) < WORTH_A_CHANGE.powi(1 + 2 * steps) * length(present)
            }
            (new, _) => new.is_none(),
        };
        match (purpose, &mut self.path) {
            (Purpose::Repair, Some(path)) if found.dead_end.is_none() => {
                path.corners.extend(found.corners);
                path.width = path.width.max(found.width);
                return;
            }
            (Purpose::Repair, _) => self.path = None,
            (Purpose::Review, Some(present)) if !is_better(present) => {}
            _ => (self.path, self.point) = (Some(found), goal),
        }
        self.review_in = REVIEW;
    }

    /// Drops each corner that the ship can see past, or is on.
    fn pass_corners(&mut self, view: &View, point: Vector) {
        self.is_on_path = false;
        let Some(path) = &mut self.path else { return };
        let (view, end) = (view.with_width(path.width), path.dead_end.unwrap_or(point));
        while let Some((&corner, later)) = path.corners.split_last() {
            let sees_next = view.can_see(later.last().copied().unwrap_or(end));
            if !sees_next && (corner - view.position()).norm() > view.clearance / 8.0 {
                break;
            }
            path.corners.pop();
            self.is_on_path = sees_next;
        }
        self.is_on_path =
            self.is_on_path || view.can_see(path.corners.last().copied().unwrap_or(end));
    }

    pub fn width(&self) -> Width {
        self.path.as_ref().map_or(Width::Full, |path| path.width)
    }

    pub fn dead_end(&self) -> Option<Vector> {
        self.path.as_ref()?.dead_end
    }

    /// Whether the rest of the path is one clear line.
    pub fn is_straight(&self) -> bool {
        self.is_on_path && self.path.as_ref().is_some_and(|path| path.corners.is_empty())
    }

    /// The vertices of the path from `position` to `point`, or to its dead end.
    pub fn vertices(
        &self,
        position: Vector,
        point: Vector,
    ) -> Option<impl Iterator<Item = Vector> + Clone> {
        Some(vertices(self.path.as_ref()?, position, point))
    }

    /// Toward the next corner, no faster than the turns ahead allow, and the end if it `stops`.
    pub fn velocity(&self, view: &View, point: Vector, stops: bool) -> Vector {
        let Some(vertices) = self.vertices(view.position(), point).filter(|_| self.is_on_path)
        else {
            // Most searches end within a few ticks, which are not worth braking for.
            let is_brief = self.lost_for < view.sidestep_time() / 4.0;
            return if is_brief { view.now.state.velocity - view.frame() } else { Vector::zeros() };
        };
        let mut legs = vertices.clone().zip(vertices.skip(1)).map(|(from, to)| to - from);
        let (first, curve) = (legs.next().unwrap_or_default(), view.braking());
        let (direction, mut along, mut speed) =
            (direction_of(first), first.norm(), view.now.ship.max_speed);
        let horizon = curve.distance(speed);
        for leg in legs {
            if along > horizon {
                return direction * speed;
            }
            // A turn carries the ship wide by the distance in which it could shed the change in
            // velocity. It may go two clearances wide, and a fifth of the length that follows.
            let wide = 2.0 * view.clearance + 0.2 * (along - first.norm() + leg.norm());
            let through = curve.speed(wide) / (direction_of(leg) - direction).norm().max(1e-6);
            speed = speed.min(curve.speed(along + curve.distance(through)));
            along += leg.norm();
        }
        direction
            * if stops || self.dead_end().is_some() { speed.min(curve.speed(along)) } else { speed }
    }
}

fn vertices(path: &Path, start: Vector, goal: Vector) -> impl Iterator<Item = Vector> + Clone {
    let corners = path.corners.iter().rev().copied();
    [start].into_iter().chain(corners).chain([path.dead_end.unwrap_or(goal)])
}

/// The length of the line through `vertices`.
pub(super) fn length(vertices: impl Iterator<Item = Vector> + Clone) -> f64 {
    vertices.clone().zip(vertices.skip(1)).map(|(from, to)| (to - from).norm()).sum()
}

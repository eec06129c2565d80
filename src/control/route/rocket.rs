//! Flying a route, for a ship that can only push along its nose.
//!
//! In empty space it coasts straight while it swings, so it follows a [`timetable`], and burns
//! through each corner. With a keel, or against a pull, every swing bends the path, so it holds its
//! course until it has passed the waypoint. Either way, it stops at a corner if that is quicker.

use std::f64::consts::PI;

use super::corner::{self, Agility};
use super::course::Course;
use super::timetable::{Speeds, Timetable, turn_time};
use crate::control::Intent;
use crate::control::braking::Braking;
use crate::control::goal::Goal;
use crate::control::rocket::flip::{self, LOOSE_AIM};
use crate::control::rocket::{self, Chase, Memory};
use crate::control::scales::{NEGLIGIBLE, PRECISION, RESERVE, UNCERTAINTY, WORTH_A_CHANGE};
use crate::control::situation::{Situation, direction_of};
use crate::physics::{Load, Vector, angle_between, angle_of};

/// What a rocket is doing about one waypoint. It sees that through, even once it has passed it.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Approach {
    pub waypoint: usize,
    pub is_passed: bool,
    point: Vector,
    onward: Option<Vector>,
    speeds: Speeds,
    stage: Stage,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum Stage {
    /// Burning ahead.
    Run,
    /// Pointing astern, and braking at the last moment.
    Brake,
    /// Pointing along the corner's burn, and waiting for its moment.
    Aim,
    /// Burning through the corner, to this velocity.
    Turn(Vector),
    /// Stopping on the waypoint.
    Stop,
}

pub(super) fn fly(
    course: &Course,
    approach: &mut Option<Approach>,
    timetable: &mut Timetable,
    memory: &mut Memory,
) -> Load {
    let is_straight = coasts_straight(course);
    if is_straight {
        timetable.update(course);
    }
    let kept = approach.take().filter(|it| it.is_passed || it.waypoint == course.waypoint);
    if let Some(mut kept) = kept
        && let Some(load) = kept.go_on(course, memory)
    {
        *approach = Some(kept);
        return load;
    }
    let speeds = if is_straight {
        let must_burn = miss(course.now, course.point) > 2.0 * allowed_miss(course);
        // Until there is a plan, the ship sets off as it would to stop on the waypoint.
        let Some(speeds) = timetable.plan(course, must_burn) else {
            return rocket::reach(course.now, &Goal::still(course.point), memory);
        };
        speeds
    } else if let Some(load) = carve(course) {
        return load;
    } else {
        Speeds::default()
    };
    // From rest, the autopilot makes a better run to a stop than a timetable does.
    let is_slow = course.now.state.speed() < course.now.ship.tolerance();
    let is_pulled = course.now.pull_at_rest != Vector::zeros();
    let only_stops = speeds.corner == 0.0 && (is_slow || is_pulled || !is_straight);
    *memory = Memory::default();
    let fresh = approach.insert(Approach {
        waypoint: course.waypoint,
        is_passed: false,
        point: course.point,
        onward: course.onward,
        speeds,
        stage: if only_stops { Stage::Stop } else { Stage::Run },
    });
    fresh.go_on(course, memory).unwrap_or_else(|| rocket::fly_at(course.now, Vector::zeros()))
}

/// Whether a half turn leaves the ship on its line, with most of its speed.
fn coasts_straight(course: &Course) -> bool {
    let now = course.now;
    let (flip, mass, top) = (turn_time(now, PI), now.body.mass, now.ship.max_speed);
    let drift = now.pull_at_rest.norm() / mass * flip * flip / 2.0;
    let slowing = now.hull_pull_at(course.direction * top).norm() / mass * flip;
    let is_pushed_by_turns = now.body.drag.side_drag > 0.0 || now.world.turning_drift() > 0.0;
    !is_pushed_by_turns && drift < course.slack() && slowing < top / 2.0
}

/// How far from `point` a coasting ship would pass, in metres.
fn miss(now: &Situation, point: Vector) -> f64 {
    let (offset, ahead) = (point - now.state.position, direction_of(now.state.velocity));
    if offset.dot(&ahead) > 0.0 { offset.perp(&ahead).abs() } else { offset.norm() }
}

/// A miss that needs no correcting, in metres.
fn allowed_miss(course: &Course) -> f64 {
    let tolerance = course.now.ship.tolerance();
    if course.onward.is_some() { course.slack() / 2.0 } else { tolerance / 3.0 }
}

impl Approach {
    /// The load for this tick, unless the approach is over.
    fn go_on(&mut self, course: &Course, memory: &mut Memory) -> Option<Load> {
        let now = course.now;
        let before = self.stage;
        self.stage = self.next_stage(course)?;
        let (velocity, chase) = (now.state.velocity, self.chase(now));
        Some(match self.stage {
            Stage::Run => {
                flip::run(&chase, self.speeds.peak.unwrap_or(velocity.norm()), allowed_miss(course))
            }
            Stage::Brake => flip::brake(&chase, self.room_to_brake(now), self.speeds.corner),
            Stage::Aim => flip::burn(now, angle_of(self.exit(now) - velocity), 0.0, 0.0),
            Stage::Turn(exit) => {
                let change = exit - velocity;
                // The first tick's burn is cut, so that its timing is finer than a tick.
                let wait = if before == Stage::Aim { self.wait(now).max(0.0) } else { 0.0 };
                let most = full_push(now) * (now.dt - wait);
                let push = change.norm().min(most) * now.body.mass / now.dt;
                flip::burn(now, angle_of(change), push, LOOSE_AIM / 4.0)
            }
            Stage::Stop => rocket::reach(now, &Goal::still(self.point), memory),
        })
    }

    fn chase<'a>(&self, now: &'a Situation) -> Chase<'a> {
        Chase::new(now, Goal::still(self.point), 0.0)
    }

    fn next_stage(&self, course: &Course) -> Option<Stage> {
        let now = course.now;
        let (speed, corner) = (now.state.speed(), self.speeds.corner);
        let (miss, is_fast) = (miss(now, self.point), speed > (1.0 + PRECISION) * corner);
        let will_miss = !self.is_passed && miss > course.widest_cut();
        let is_stopped = now.ship.has_arrived(now.state, Intent::Goto(self.point.into()));
        match self.stage {
            Stage::Run if !self.has_run(course, miss) => Some(Stage::Run),
            Stage::Run | Stage::Brake | Stage::Aim if will_miss => Some(Stage::Stop),
            Stage::Run | Stage::Brake if corner == 0.0 => {
                let is_slow = speed < full_push(now) * now.dt;
                Some(if is_slow { Stage::Stop } else { Stage::Brake })
            }
            Stage::Run | Stage::Brake => Some(if is_fast { Stage::Brake } else { Stage::Aim }),
            // Something has stopped it, and it would wait for ever.
            Stage::Aim if speed < corner / 4.0 => None,
            Stage::Aim if self.wait(now) > now.dt => Some(Stage::Aim),
            Stage::Aim => Some(Stage::Turn(self.exit(now))),
            Stage::Turn(exit) => {
                // What is left once the nose is past the burn's direction is corrected on the next leg.
                let change = exit - now.state.velocity;
                let is_crumb = change.norm() < PRECISION * exit.norm();
                let lost_in_a_tick = now.pull.norm() * now.dt / now.body.mass;
                let is_done = change.norm() <= 2.0 * lost_in_a_tick
                    || is_crumb && change.dot(&now.nose()) <= 0.99 * change.norm() + 1e-6 * speed;
                (!is_done && change.norm() < 3.0 * exit.norm()).then_some(self.stage)
            }
            Stage::Stop => {
                let may_leave = |onward| is_stopped || self.has_all_but_stopped(course, onward);
                (!self.onward.is_some_and(may_leave)).then_some(Stage::Stop)
            }
        }
    }

    fn has_all_but_stopped(&self, course: &Course, onward: Vector) -> bool {
        let (now, leg) = (course.now, onward - self.point);
        let useful = direction_of(leg) * now.state.velocity.dot(&direction_of(leg)).max(0.0);
        let stray = (now.state.velocity - useful).norm();
        let drift = Braking::at(full_push(now)).after(turn_time(now, PI)).distance(stray);
        // To settle fully takes a boat or a lander longer than to correct a little drift.
        self.is_passed && !coasts_straight(course) && drift < RESERVE * leg.norm()
    }

    /// Whether the burn ahead is done, or there is no more room for it.
    fn has_run(&self, course: &Course, miss: f64) -> bool {
        let now = course.now;
        let Some(peak) = self.speeds.peak else { return true };
        let (speed, end, curve) =
            (now.state.speed(), self.speeds.corner, flip::curve(&self.chase(now)));
        // Drag would slow a ship that swung sooner than it must.
        let has_drag = now.pull != Vector::zeros();
        if !has_drag && speed > (1.0 - NEGLIGIBLE) * peak && miss < allowed_miss(course) {
            return true;
        }
        if now.state.velocity.dot(&(self.point - now.state.position)) <= 0.0 {
            return self.is_passed;
        }
        if speed <= (1.0 + PRECISION) * end {
            let swing =
                turn_time(now, angle_between(now.nose(), self.exit(now) - now.state.velocity));
            return self.wait(now) < curve.after(swing).coast(speed).0 / speed;
        }
        let turning = turn_time(now, angle_between(now.nose(), -now.state.velocity));
        let (coasted, left) = curve.after(turning).coast(speed);
        self.room_to_brake(now) < coasted + (curve.distance(left) - curve.distance(end)).max(0.0)
    }

    /// The distance ahead by which the ship must be down to the corner's speed.
    fn room_to_brake(&self, now: &Situation) -> f64 {
        let (ahead, speed) = (direction_of(now.state.velocity), self.speeds.corner);
        let change = self.onward.map_or(-ahead, |onward| direction_of(onward - self.point) - ahead);
        let swing = turn_time(now, angle_between(-ahead, change));
        let half_burn = speed * change.norm() / (2.0 * full_push(now));
        now.remaining_to(self.point).dot(&ahead) - speed * (swing + half_burn)
    }

    /// The velocity to leave the corner with: as fast as now, from where the ship's own line passes
    /// the waypoint toward the next corner.
    fn exit(&self, now: &Situation) -> Vector {
        let (position, ahead) = (now.state.position, direction_of(now.state.velocity));
        let pivot = position + ahead * (self.point - position).dot(&ahead).max(0.0);
        direction_of(self.onward.unwrap_or(pivot) - pivot) * now.state.speed()
    }

    /// Seconds until the corner's burn starts, which is half of its length before the waypoint.
    fn wait(&self, now: &Situation) -> f64 {
        let velocity = now.state.velocity;
        let until = (self.point - now.state.position).dot(&velocity) / velocity.norm_squared();
        let head_start = (now.world.acceleration_share - 0.5) * now.dt;
        until - (self.exit(now) - velocity).norm() / (2.0 * full_push(now)) + head_start
    }
}

/// The load for a ship whose path bends as it swings, unless it had better stop at the corner.
fn carve(course: &Course) -> Option<Load> {
    let now = course.now;
    let spare = (now.ship.thrust - now.pull_at_rest.norm()).max(0.1 * now.ship.thrust);
    let (acceleration, lag) = ((1.0 - UNCERTAINTY) * spare / now.body.mass, turn_time(now, PI));
    let speed = corner::plan(course, Agility { acceleration, lag }).speed;
    let top = now.ship.max_speed;
    let curve = Braking::at(acceleration);
    let with_a_stop = curve.after(lag).speed(course.distance).max(now.state.speed());
    let wanted =
        curve.after(lag).speed(course.distance + curve.distance(speed)).max(speed).min(top);
    // A miss must be easy to correct in the time that is left, for coming back to it costs far more.
    let (velocity, direction) = (now.state.velocity, course.direction);
    let time_left = (course.distance / velocity.dot(&direction).max(wanted) - lag / 2.0).max(0.0);
    let drift = velocity - direction * velocity.dot(&direction);
    let miss = drift.norm() * (time_left + lag / 2.0) - course.cut();
    let is_under_way = velocity.dot(&direction) > 0.7 * wanted;
    let has_time = is_under_way || time_left > 2.0 * lag;
    let will_pass = has_time && miss < 0.15 * acceleration * time_left * time_left;
    // It aims off by the drift that will have carried it aside before it has been cancelled.
    let carried = drift * (lag / 2.0 + drift.norm() / acceleration);
    let aim =
        direction_of(direction * course.distance - carried.cap_magnitude(course.distance / 2.0));
    (will_pass && speed > WORTH_A_CHANGE * with_a_stop.min(top))
        .then(|| rocket::fly_at(now, aim * wanted))
}

/// In m/s².
fn full_push(now: &Situation) -> f64 {
    now.ship.thrust / now.body.mass
}

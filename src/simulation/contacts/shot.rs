//! A shot's tick, flown from touch to touch.
//!
//! Rapier's sweep stops a fast body at the first surface for the rest of the step, misses a body
//! that comes to meet it, and lets it out through a sharp corner. A disc on a parabola needs no
//! solver, so shots are swept here instead. Nothing is kept between ticks.

use super::bounce::{Hull, Limit, ROUNDING, nearest_within, rebound, restitution, slide};
use super::mover::{Mover, Other, Scene};
use super::outline::Gap;
use super::report::{Contact, Key, Onset, Touch};
use super::sweep::{Ballistic, Obstacle};
use super::terrain::Surface;
use super::wheel::{STILL, Wheel};
use crate::physics::{Body, Ground, Solid, State, Vector};
use crate::spatial::{Bounds, BoundsTree};

/// A shot that has bounced this often in one tick stays where it is until the next tick.
const MOST_ARCS: usize = 1024;
/// Bounces at one spot, as in a sharp corner, after which the shot is simply stopped there.
const MOST_BOUNCES_AT_ONCE: usize = 32;
/// In m/s: how fast a shot rises out of what it has sunk into. It is Rapier's figure.
const RISING_SPEED: f64 = 3.0;
/// The margin of a search for obstacles, in metres. It exceeds any contact skin at a game's sizes.
pub(super) const SEARCH_MARGIN: f64 = 1e-4;

/// One shot, and its tick in free flight.
pub(super) struct Shot<'a> {
    pub key: Key,
    pub body: &'a Body,
    pub ground: Ground,
    pub solid: Solid,
    pub before: State,
    pub free: State,
    /// Its mean linear and angular acceleration from a state to the end of the tick, given the
    /// seconds elapsed.
    pub acceleration_from: &'a dyn Fn(&State, f64) -> (Vector, f64),
}

/// Where a shot's contacts took it.
pub(super) struct Flown {
    pub state: State,
    /// The seconds into the tick at which it came down on its ground, in that state.
    pub landed: Option<f64>,
}

/// All that shots can hit in one tick, and what they have hit.
pub(super) struct ShotWorld<'a> {
    pub scene: Scene<'a>,
    pub hulls: &'a [Mover],
    pub tree: &'a BoundsTree,
    pub struck: Vec<Hull>,
    pub touches: Vec<Touch>,
}

impl<'a> ShotWorld<'a> {
    /// Whether anything at all may reach into `bounds`.
    pub fn has_anything_in(&self, bounds: &Bounds) -> bool {
        self.scene.terrain.near(bounds).chain(self.tree.overlapping(bounds)).next().is_some()
    }

    /// What `solid` could touch from within `bounds`, as it is `time` seconds into the tick.
    fn obstacles(
        &self,
        solid: &Solid,
        bounds: Bounds,
        time: f64,
    ) -> impl Iterator<Item = Obstacle<'a>> {
        let (terrain, bounds) = (self.scene.terrain, bounds.grown(solid.radius() + SEARCH_MARGIN));
        let fixed =
            terrain.near(&bounds).map(|piece| Obstacle::fixed(piece, &terrain.pieces[piece]));
        let hulls =
            self.tree.overlapping(&bounds).filter(|&hull| solid.can_hit(&self.hulls[hull].solid));
        fixed.chain(hulls.map(move |hull| self.struck[hull].obstacle.after(time)))
    }

    /// Flies a shot's tick again, unless nothing disturbs its free flight.
    pub fn fly(&mut self, shot: &Shot) -> Option<Flown> {
        let (dt, radius) = (self.scene.world.dt(), shot.solid.radius());
        let chord = Ballistic::straight(shot.before.position, shot.free.position, dt);
        let horizon = chord.time_to_land(shot.ground).min(dt);
        let (mut is_blocked, mut starts_in_touch) = (false, false);
        for obstacle in self.obstacles(&shot.solid, chord.bounds(dt), 0.0) {
            starts_in_touch |= obstacle.touch(&chord, radius).is_some();
            is_blocked |= obstacle.time_to_touch(&chord, radius, horizon).is_some();
            if is_blocked {
                break;
            }
        }
        if !(is_blocked || starts_in_touch) {
            return None;
        }
        let acceleration = (shot.free.velocity - shot.before.velocity) / dt;
        let motion = Ballistic { velocity: shot.before.velocity, acceleration, ..chord };
        let known = self.touches.len();
        let mut flight = Flight {
            world: self,
            shot,
            dt,
            time: 0.0,
            motion,
            wheel: Wheel::of(shot.body, &shot.before, &shot.free, dt),
            touching: Vec::new(),
            crushers: Vec::new(),
        };
        let landed = flight.run();
        let state = flight.state(shot.free);
        // An integrator's own error can take a shot into a wall that its parabola just misses.
        (is_blocked || self.touches.len() > known).then_some(Flown { state, landed })
    }
}

struct Flight<'a, 'b> {
    world: &'a mut ShotWorld<'b>,
    shot: &'a Shot<'a>,
    dt: f64,
    /// The seconds elapsed.
    time: f64,
    /// The motion that the shot would have if it touched nothing.
    motion: Ballistic,
    wheel: Option<Wheel>,
    touching: Vec<(Obstacle<'b>, Gap)>,
    /// Bodies that have left it no clearance. It stays out of the terrain, and lets these overlap
    /// it until Rapier takes them on in the next tick.
    crushers: Vec<Other>,
}

impl<'b> Flight<'_, 'b> {
    /// Returns when it landed, if it did.
    fn run(&mut self) -> Option<f64> {
        let radius = self.shot.solid.radius();
        for _ in 0..MOST_ARCS {
            self.find_touches();
            self.bounce();
            let (acceleration, slides_for) = self.supported();
            let arc = Ballistic { velocity: self.carried(), acceleration, ..self.motion };
            let (left, lands_in) = (self.dt - self.time, arc.time_to_land(self.shot.ground));
            let horizon = left.min(slides_for).min(lands_in);
            let span = self.obstacles(arc.bounds(horizon)).fold(horizon, |span, obstacle| {
                obstacle.time_to_touch(&arc, radius, span).unwrap_or(span)
            });
            self.time += span;
            self.motion.position = arc.after(span).position;
            self.wheel.iter_mut().for_each(|wheel| wheel.advance(span));
            self.motion.velocity = if span == slides_for && self.wheel.is_none() {
                Vector::zeros()
            } else {
                self.motion.velocity + acceleration * span
            };
            if span == lands_in {
                self.motion.position.y = self.shot.ground.level;
                return Some(self.time);
            }
            if span == left {
                break;
            }
        }
        None
    }

    /// Its state now. A shot that does not roll has the heading and spin of `otherwise`.
    fn state(&self, otherwise: State) -> State {
        let (heading, spin) =
            self.wheel.map_or((otherwise.heading, otherwise.spin), |it| (it.heading, it.spin));
        State { position: self.motion.position, velocity: self.motion.velocity, heading, spin }
    }

    fn obstacles(&self, bounds: Bounds) -> impl Iterator<Item = Obstacle<'b>> {
        let all = self.world.obstacles(&self.shot.solid, bounds, self.time);
        all.filter(|obstacle| !self.crushers.contains(&obstacle.which))
    }

    fn find_touches(&mut self) {
        let mut touching = std::mem::take(&mut self.touching);
        touching.clear();
        let touch = |obstacle: Obstacle<'b>| {
            Some((obstacle, obstacle.touch(&self.motion, self.shot.solid.radius())?))
        };
        touching.extend(self.obstacles(Bounds::at(self.motion.position)).filter_map(touch));
        touching.sort_by_key(|(obstacle, _)| obstacle.which);
        self.touching = touching;
    }

    fn surface_with(&self, obstacle: &Obstacle) -> Surface {
        Surface::of(&self.shot.solid).against(obstacle.surface)
    }

    /// The velocity nearest its own that takes it into none of the terrain that it touches.
    fn stopped(&self) -> Vector {
        let fixed = self.touching.iter().filter(|(obstacle, _)| obstacle.which.mover().is_none());
        let limits = fixed.map(|(_, gap)| Limit { normal: gap.normal, least: 0.0 });
        nearest_within(self.motion.velocity, limits).unwrap_or_default()
    }

    /// Bounces it off all that it touches, until it closes on none.
    fn bounce(&mut self) {
        let arriving = self.motion.velocity;
        for _ in 0..MOST_BOUNCES_AT_ONCE {
            let before = self.motion.velocity;
            (0..self.touching.len()).for_each(|touch| self.bounce_off_body(touch));
            self.bounce_off_terrain();
            if self.motion.velocity == before {
                break;
            }
        }
        self.motion.velocity = self.stopped();
        // The bounce has changed the velocity, and so the drag.
        if self.motion.velocity != arriving && self.time < self.dt {
            let (linear, angular) =
                (self.shot.acceleration_from)(&self.state(self.shot.before), self.time);
            self.motion.acceleration = linear;
            self.wheel.iter_mut().for_each(|wheel| wheel.free_rate = angular);
        }
    }

    fn bounce_off_terrain(&mut self) {
        let (velocity, stopped) = (self.motion.velocity, self.stopped());
        if stopped == velocity {
            return;
        }
        let mut surface = Surface::default();
        for touch in 0..self.touching.len() {
            let (obstacle, gap) = &self.touching[touch];
            let speed = -velocity.dot(&gap.normal);
            if obstacle.which.mover().is_none() && speed > 0.0 {
                surface = surface.against(self.surface_with(obstacle));
                self.report(touch, speed);
            }
        }
        let (push, speed) = (stopped - velocity, (stopped - velocity).norm());
        let pressing = -self.motion.acceleration.dot(&push) / speed;
        let restitution = restitution(surface, speed, pressing, self.dt);
        self.motion.velocity = match &mut self.wheel {
            Some(wheel) => {
                let push = push * (1.0 + restitution);
                velocity + push + wheel.grip(velocity, push, surface.friction)
            }
            None => rebound(velocity, stopped, restitution, surface.friction),
        };
    }

    fn bounce_off_body(&mut self, touch: usize) {
        let (obstacle, Gap { normal, .. }) = self.touching[touch];
        let Other::Mover(hull) = obstacle.which else { return };
        let arm = self.point_of(normal) - obstacle.outline.centre;
        let theirs = self.world.struck[hull].velocity_at(arm, self.dt - self.time);
        let relative = self.motion.velocity - theirs;
        let speed = -relative.dot(&normal);
        if speed > ROUNDING * (self.motion.velocity.amax() + theirs.amax()) {
            let (surface, pressing) =
                (self.surface_with(&obstacle), -self.motion.acceleration.dot(&normal));
            let surface =
                Surface { restitution: restitution(surface, speed, pressing, self.dt), ..surface };
            let relative =
                relative + self.wheel.map_or(Vector::zeros(), |it| it.rim_velocity(normal));
            let shot = (self.shot.body.mass, self.wheel.map_or(f64::INFINITY, |wheel| wheel.beta));
            let change = self.world.struck[hull].strike(arm, normal, relative, shot, surface);
            self.motion.velocity += change;
            if let Some(wheel) = &mut self.wheel {
                let relative = self.motion.velocity - theirs;
                self.motion.velocity += wheel.take_impulse(relative, normal, change);
            }
            self.report(touch, speed);
        }
    }

    /// Its acceleration once what it lies on holds it up, and the seconds until friction changes.
    fn supported(&mut self) -> (Vector, f64) {
        let Ballistic { position, velocity, acceleration } = self.motion;
        self.wheel.iter_mut().for_each(Wheel::fly);
        let lies_on = |(obstacle, gap): &(Obstacle, Gap)| {
            (velocity - obstacle.velocity_at(position)).dot(&gap.normal)
                <= ROUNDING * velocity.amax() + STILL * ROUNDING
        };
        let touched = self.touching.iter().filter(|touch| lies_on(touch));
        let limits = touched.map(|(_, gap)| Limit { normal: gap.normal, least: 0.0 });
        let along = nearest_within(acceleration, limits).unwrap_or_default();
        let support = along - acceleration;
        let fraction = |touch: &usize| self.touching[*touch].1.normal.dot(&support);
        let supports = (0..self.touching.len()).filter(|&touch| lies_on(&self.touching[touch]));
        let Some(main_support) = supports
            .max_by(|a, b| fraction(a).total_cmp(&fraction(b)))
            .filter(|touch| fraction(touch) > 0.0)
        else {
            return (along, f64::INFINITY);
        };
        self.report(main_support, 0.0);
        let obstacle = &self.touching[main_support].0;
        if obstacle.which.mover().is_some() && self.wheel.is_none() {
            return (along, f64::INFINITY);
        }
        if velocity.amax() < STILL {
            self.motion.velocity = Vector::zeros();
        }
        let friction = self.surface_with(obstacle).friction;
        let Some(wheel) = &mut self.wheel else {
            return slide(self.motion.velocity, along, support.norm(), friction);
        };
        let is_blocked = |rate: Vector| {
            let mut walls = self.touching.iter().filter(|touch| lies_on(touch));
            walls.any(|(_, gap)| rate.dot(&gap.normal) < -ROUNDING * rate.amax())
        };
        let relative = self.motion.velocity - obstacle.velocity_at(position);
        wheel.roll(relative, (along, support), friction, is_blocked)
    }

    /// How it moves: with its own velocity, unless it must keep ahead of a body whose path is
    /// settled, or rise out of something.
    fn carried(&mut self) -> Vector {
        let limit = |(obstacle, gap): &(Obstacle, Gap), rises: bool| {
            let is_sunk = rises && gap.width < -obstacle.outline.skin();
            let rising = if is_sunk { (-gap.width / self.dt).min(RISING_SPEED) } else { 0.0 };
            let carried = obstacle.velocity_at(self.motion.position).dot(&gap.normal);
            Limit { normal: gap.normal, least: carried + rising }
        };
        // Squeezed out of a narrow angle, it would have to move far faster than what squeezes it.
        let fastest = |limits: f64| 4.0 * (self.motion.velocity.norm() + limits);
        let within = |rises: bool| {
            let limits = self.touching.iter().map(move |touch| limit(touch, rises));
            let most = limits.clone().fold(0.0, |most, limit| limit.least.max(most));
            nearest_within(self.motion.velocity, limits)
                .filter(|velocity| velocity.norm() <= fastest(most))
        };
        within(true).or_else(|| within(false)).unwrap_or_else(|| {
            let touched = self.touching.iter().map(|(obstacle, _)| obstacle.which);
            self.crushers.extend(touched.filter(|which| which.mover().is_some()));
            self.motion.velocity
        })
    }

    fn point_of(&self, normal: Vector) -> Vector {
        self.motion.position - normal * self.shot.solid.radius()
    }

    fn report(&mut self, touch: usize, speed: f64) {
        let (obstacle, Gap { normal, .. }) = self.touching[touch];
        let (world, point) = (&*self.world, self.point_of(normal));
        let with = obstacle.which.touched(point, world.scene.terrain, world.hulls);
        let time = world.scene.time + self.time;
        // Several pushes by one thing at one moment are one touch.
        let is_now = |touch: &&Touch| touch.key == self.shot.key && touch.contact.time == time;
        let mut at_once = world.touches.iter().rev().take_while(is_now);
        if !at_once.any(|touch| touch.contact.with == with) {
            let contact = Contact { time, with, point: point.into(), normal: normal.into(), speed };
            let onset =
                Onset::Bounce.or_gentle(speed, -self.motion.acceleration.dot(&normal), self.dt);
            self.world.touches.push(Touch { key: self.shot.key, contact, onset });
        }
    }
}

//! One solid body's tick.

use super::motion_path::{MotionPath, Moving, Pose};
use super::report::{Contact, Key, Onset, Touch, Touched};
use super::terrain::Terrain;
use crate::physics::{Ground, Load, Solid, State, Vector, World};

/// What a tick's contacts are settled in.
#[derive(Clone, Copy)]
pub(super) struct Scene<'a> {
    pub world: &'a World,
    pub terrain: &'a Terrain,
    /// When the tick starts, in seconds.
    pub time: f64,
}

/// A body's entry in the simulation, and its place among that entry's candidates.
pub(super) type Place = (usize, usize);

/// A body that goes through Rapier's contacts: a ship, a crate, or a shot that leans on one.
#[derive(Clone, Debug)]
pub(super) struct Mover {
    pub key: Key,
    pub place: Place,
    pub mass: f64,
    pub inertia: f64,
    pub ground: Ground,
    pub solid: Solid,
    pub before: State,
    /// Where free flight took it.
    pub free: State,
    /// The user load under which Rapier gives it the same change of velocity.
    pub load: Load,
    /// Where contacts took it instead, if they did.
    pub pushed: Option<State>,
    pub path: MotionPath,
}

impl Mover {
    /// The path of a flight from `before` to `free`, which stops where the body lands.
    pub fn free_path(ground: Ground, before: &State, free: &State, dt: f64) -> MotionPath {
        let start = Pose::of(before);
        let end = start.then(free, dt);
        if !ground.is_reached(before, free) {
            return MotionPath::straight(start, end);
        }
        let [from, to] = [before, free].map(|state| ground.height(state.position));
        MotionPath::straight(start, start.lerp(&end, from / (from - to)))
    }

    pub fn after(&self) -> State {
        self.pushed.unwrap_or(self.free)
    }

    pub fn moving(&self) -> Moving<'_> {
        Moving::Body(&self.solid, &self.path)
    }

    /// Its mean acceleration in free flight.
    pub fn acceleration(&self, dt: f64) -> Vector {
        (self.free.velocity - self.before.velocity) / dt
    }
}

/// What a mover can meet: a piece of the terrain, or another mover.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Other {
    Piece(usize),
    Mover(usize),
}

impl Other {
    pub fn moving<'a>(self, terrain: &'a Terrain, movers: &'a [Mover]) -> Moving<'a> {
        match self {
            Self::Piece(piece) => Moving::Fixed(&terrain.pieces[piece].outline),
            Self::Mover(mover) => movers[mover].moving(),
        }
    }

    pub fn mover(self) -> Option<usize> {
        if let Self::Mover(mover) = self { Some(mover) } else { None }
    }

    /// Its name in a report of a touch at `point`.
    pub fn touched(self, point: Vector, terrain: &Terrain, movers: &[Mover]) -> Touched {
        match self {
            Self::Piece(piece) => terrain.pieces[piece].part_at(point),
            Self::Mover(mover) => Touched::Body(movers[mover].key.0, movers[mover].key.1),
        }
    }
}

/// The one or two movers in a pair.
pub(super) fn movers_in((mover, other): Pair) -> impl Iterator<Item = usize> {
    [mover].into_iter().chain(other.mover())
}

/// A mover, and something that it may meet. Of two movers, the later in the list is the first.
pub(super) type Pair = (usize, Other);

/// A pair that pushed each other during the tick.
#[derive(Clone, Copy, Debug)]
pub(super) struct Impulse {
    pub pair: Pair,
    /// From the start of the tick, in seconds.
    pub time: f64,
    pub point: Vector,
    /// The way that the first of the pair was pushed.
    pub normal: Vector,
    /// How fast they were closing, in m/s.
    pub speed: f64,
}

impl Impulse {
    /// The push between a pair as they stand at `fraction` of the tick.
    pub fn between(pair: Pair, fraction: f64, scene: &Scene, movers: &[Mover]) -> Self {
        let outline = movers[pair.0].moving().outline_at(fraction);
        let normal =
            pair.1.moving(scene.terrain, movers).outline_at(fraction).gap_to(&outline).normal;
        let theirs = pair.1.mover().map_or(Vector::zeros(), |other| movers[other].before.velocity);
        let speed = (theirs - movers[pair.0].before.velocity).dot(&normal);
        let (time, point) = (fraction * scene.world.dt(), outline.furthest_along(-normal));
        Self { pair, time, point, normal, speed }
    }

    /// As the first of the pair felt it.
    pub fn touch(&self, scene: &Scene, movers: &[Mover]) -> Touch {
        let ((mover, other), dt) = (self.pair, scene.world.dt());
        let pressing = |mover: usize| movers[mover].acceleration(dt).norm();
        let pressing = pressing(mover) + other.mover().map_or(0.0, pressing);
        let contact = Contact {
            time: scene.time + self.time,
            with: other.touched(self.point, scene.terrain, movers),
            point: self.point.into(),
            normal: self.normal.into(),
            speed: self.speed.max(0.0),
        };
        let onset = Onset::Hard.or_gentle(self.speed, pressing, dt);
        Touch { key: movers[mover].key, contact, onset }
    }
}

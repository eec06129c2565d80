//! Bodies that share their parameters, stored column by column and stepped with vector
//! instructions.
//!
//! The loops here inline the same functions that step a single body. Vector arithmetic rounds as
//! scalar arithmetic does, and Rust never fuses a multiply with an add, so the bits are the same.

use multiversion::multiversion;
use smallvec::{SmallVec, smallvec};

use super::schemes::Bodies;
use crate::physics::{Ground, State, Vector, squared_length};

/// The bodies in one pass. Their old states fit on the stack, and a pass in which all have landed
/// is skipped.
const CHUNK: usize = 64;
/// How many [`Bodies`] each vector lane interleaves. Lane i takes bodies i, i + `LANES` and so on
/// of a chunk.
const INTERLEAVED: usize = 4;
const LANES: usize = CHUNK / INTERLEAVED;

/// A list with up to one item for each body of a swarm. A single body's is held in place: with
/// thousands of ships, following a pointer to each costs more than the work on it.
pub(crate) type PerMember<T> = SmallVec<[T; 1]>;

/// The states of a swarm.
#[derive(Clone, Debug, Default)]
pub(crate) struct StateColumns {
    x: PerMember<f64>,
    y: PerMember<f64>,
    vx: PerMember<f64>,
    vy: PerMember<f64>,
    heading: PerMember<f64>,
    spin: PerMember<f64>,
    /// False once a body has landed or diverged.
    pub flying: PerMember<bool>,
}

impl StateColumns {
    pub fn new(states: &[State]) -> Self {
        let column = |part: fn(&State) -> f64| states.iter().map(part).collect();
        Self {
            x: column(|state| state.position.x),
            y: column(|state| state.position.y),
            vx: column(|state| state.velocity.x),
            vy: column(|state| state.velocity.y),
            heading: column(|state| state.heading),
            spin: column(|state| state.spin),
            flying: smallvec![true; states.len()],
        }
    }

    pub fn len(&self) -> usize {
        self.x.len()
    }

    /// x and y.
    #[inline]
    pub fn positions(&self) -> (&[f64], &[f64]) {
        (&self.x, &self.y)
    }

    /// x, y, vx, vy, heading and spin; and which bodies are flying.
    #[inline]
    pub fn parts_mut(&mut self) -> ([&mut [f64]; 6], &[bool]) {
        let Self { x, y, vx, vy, heading, spin, flying } = self;
        ([x, y, vx, vy, heading, spin], flying)
    }

    #[inline]
    pub fn get(&self, member: usize) -> State {
        State {
            position: Vector::new(self.x[member], self.y[member]),
            velocity: Vector::new(self.vx[member], self.vy[member]),
            heading: self.heading[member],
            spin: self.spin[member],
        }
    }

    #[inline]
    pub fn set(&mut self, member: usize, state: &State) {
        [self.x[member], self.y[member]] = state.position();
        [self.vx[member], self.vy[member]] = state.velocity();
        (self.heading[member], self.spin[member]) = (state.heading, state.spin);
    }

    /// Each body that is still flying, with its state.
    pub fn in_flight(&self) -> impl Iterator<Item = (usize, State)> {
        (0..self.len())
            .filter(|&member| self.flying[member])
            .map(|member| (member, self.get(member)))
    }

    /// Steps the flying bodies one at a time, and notes those that `filter` picks out.
    #[inline]
    pub fn advance_each(
        &mut self,
        filter: &EventFilter,
        candidates: &mut PerMember<EventCandidate>,
        mut step: impl FnMut(usize, &State) -> State,
    ) {
        // `get` and `set` would find each column anew for each body.
        let count = self.len();
        let (parts, flying) = self.parts_mut();
        let [x, y, vx, vy, heading, spin] = parts.map(|part| &mut part[..count]);
        for (member, &flies) in flying[..count].iter().enumerate() {
            if flies {
                let before = State {
                    position: Vector::new(x[member], y[member]),
                    velocity: Vector::new(vx[member], vy[member]),
                    heading: heading[member],
                    spin: spin[member],
                };
                let after = step(member, &before);
                [x[member], y[member]] = after.position();
                [vx[member], vy[member]] = after.velocity();
                (heading[member], spin[member]) = (after.heading, after.spin);
                if filter.picks(&before, &after) {
                    candidates.push(EventCandidate { member, before, touched: false });
                }
            }
        }
    }
}

/// A body whose tick needs a closer look, with the state that it started the tick in.
#[derive(Clone, Copy, Debug)]
pub(crate) struct EventCandidate {
    pub member: usize,
    pub before: State,
    /// Whether it hit something during the tick.
    pub touched: bool,
}

/// A test without branches for the few ticks in which something happens.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct EventFilter {
    /// Report every body: contacts are possible, or y points down.
    pub everything: bool,
    /// Apexes, landings, stiff drag and divergence.
    pub events: bool,
    pub ground: f64,
    pub wind: Vector,
    pub stiff_airspeed_squared: f64,
}

impl EventFilter {
    #[inline(always)]
    pub fn picks(&self, before: &State, after: &State) -> bool {
        let ground = Ground { level: self.ground, up: 1.0 };
        let event = ground.turns_over(before, after)
            | ground.is_reached(before, after)
            | (squared_length(before.velocity - self.wind) > self.stiff_airspeed_squared)
            | !after.is_bounded();
        self.everything | (self.events & event)
    }
}

/// The positions and velocities of one pass, by column.
struct Chunk([[f64; CHUNK]; 4]);

impl Chunk {
    #[inline(always)]
    fn get(&self, i: usize) -> State {
        let [x, y, vx, vy] = &self.0;
        State {
            position: Vector::new(x[i], y[i]),
            velocity: Vector::new(vx[i], vy[i]),
            heading: 0.0,
            spin: 0.0,
        }
    }

    #[inline(always)]
    fn set(&mut self, i: usize, position: [f64; 2], velocity: [f64; 2]) {
        let [x, y, vx, vy] = &mut self.0;
        ([x[i], y[i]], [vx[i], vy[i]]) = (position, velocity);
    }
}

/// [`StateColumns::advance_each`] for a `step` that has no branches and leaves heading and spin
/// alone, with the widest vector instructions that the processor turns out to have.
pub(crate) fn advance_together<Step: Fn(Bodies<INTERLEAVED>) -> Bodies<INTERLEAVED>>(
    columns: &mut StateColumns,
    filter: &EventFilter,
    candidates: &mut PerMember<EventCandidate>,
    step: Step,
) {
    let ([x, y, vx, vy, heading, _], flying) = columns.parts_mut();
    advance_slices(x, y, vx, vy, (heading, flying), (*filter, candidates), step);
}

/// Each column is an argument of its own, which tells the compiler that none overlaps another.
/// Otherwise the loop that writes them back is not vectorised.
#[multiversion(targets("x86_64+avx512f+avx512vl+avx512dq+avx512bw", "x86_64+avx2"))]
fn advance_slices<Step: Fn(Bodies<INTERLEAVED>) -> Bodies<INTERLEAVED>>(
    x: &mut [f64],
    y: &mut [f64],
    vx: &mut [f64],
    vy: &mut [f64],
    read_only: (&[f64], &[bool]),
    events: (EventFilter, &mut PerMember<EventCandidate>),
    step: Step,
) {
    let ((heading, flying), (filter, candidates)) = (read_only, events);
    let (mut old, mut new) = (Chunk([[0.0; CHUNK]; 4]), Chunk([[0.0; CHUNK]; 4]));
    let mut picked = [false; CHUNK];
    for start in (0..flying.len()).step_by(CHUNK) {
        let count = CHUNK.min(flying.len() - start);
        let flying = &flying[start..][..count];
        if !flying.iter().fold(false, |any, &flies| any | flies) {
            continue;
        }
        let (x, y) = (&mut x[start..][..count], &mut y[start..][..count]);
        let (vx, vy) = (&mut vx[start..][..count], &mut vy[start..][..count]);
        for i in 0..count {
            old.set(i, [x[i], y[i]], [vx[i], vy[i]]);
        }
        // In a short chunk this also steps leftovers past `count`, which nothing reads.
        for lane in 0..LANES.min(count) {
            let mut before = Bodies([old.get(lane); INTERLEAVED]);
            for (row, state) in before.0.iter_mut().enumerate() {
                *state = old.get(lane + row * LANES);
            }
            for (row, after) in step(before).0.iter().enumerate() {
                new.set(lane + row * LANES, after.position(), after.velocity());
            }
        }
        let mut any_picked = false;
        for i in 0..count {
            let (before, after) = (old.get(i), new.get(i));
            let keep = |new: f64, old: f64| if flying[i] { new } else { old };
            (x[i], y[i]) = (keep(after.position.x, x[i]), keep(after.position.y, y[i]));
            (vx[i], vy[i]) = (keep(after.velocity.x, vx[i]), keep(after.velocity.y, vy[i]));
            picked[i] = flying[i] & filter.picks(&before, &after);
            any_picked |= picked[i];
        }
        if any_picked {
            candidates.extend((0..count).filter(|&i| picked[i]).map(|i| {
                let before = old.get(i).with_heading(heading[start + i]);
                EventCandidate { member: start + i, before, touched: false }
            }));
        }
    }
}

//! Which of a simulation's bodies a new shot could meet, so that a forecast can leave out the rest.

use super::Simulation;
use super::entry::Entry;
use crate::physics::{Drag, Solid, State, Vector};
use crate::spatial::Bounds;

/// A path is tested in boxes of this many ticks.
const STRETCH: usize = 16;
/// Bodies count as leaning on one another when their boxes are this near, in metres.
const TOUCHING: f64 = 0.05;

/// A ship or a crate that the shot could hit, with its place among the entries.
struct Hull {
    place: usize,
    bounds: Bounds,
    velocity: Vector,
    /// Whether anything but gravity, drag and contacts moves it.
    is_driven: bool,
}

pub(super) struct Others<'a> {
    simulation: &'a Simulation,
    hulls: Vec<Hull>,
    /// The shot's radius, in metres.
    radius: f64,
}

impl<'a> Others<'a> {
    pub fn new(simulation: &'a Simulation, shot: Option<Solid>) -> Self {
        let mut hulls = Vec::new();
        for (place, entry) in simulation.entries.iter().enumerate() {
            let can_hit = |solid: &Solid| shot.is_some_and(|shot| shot.can_hit(solid));
            let Some(solid) = entry.body.solid.filter(can_hit) else { continue };
            let is_driven = !is_passive(simulation, entry);
            hulls.extend(entry.batch.states.in_flight().map(|(_, state)| {
                let bounds = Bounds::at(state.position).grown(solid.radius());
                Hull { place, bounds, velocity: state.velocity, is_driven }
            }));
        }
        Self { simulation, hulls, radius: shot.map_or(0.0, |shot| shot.radius()) }
    }

    /// The box round each stretch of a path, with the time at its end.
    fn stretches(&self, path: &[State]) -> impl Iterator<Item = (Bounds, f64)> {
        (0..path.len() - 1).step_by(STRETCH).map(move |first| {
            let states = path[first..].iter().take(STRETCH + 1);
            let (mut bounds, mut fastest) = (Bounds::EMPTY, 0.0_f64);
            for state in states {
                bounds = bounds.merged(&Bounds::at(state.position));
                fastest = fastest.max(state.speed());
            }
            // A bounce can take the shot outside its tick's two ends.
            let dt = self.simulation.world.dt();
            (bounds.grown(self.radius + fastest * dt), (first + STRETCH) as f64 * dt)
        })
    }

    /// Whether any body might get to a shot that flies `path`. It is false only if all are passive,
    /// and have too little energy between them.
    pub fn could_reach(&self, path: &[State]) -> bool {
        if self.hulls.is_empty() {
            return false;
        }
        let Simulation { entries, world, .. } = self.simulation;
        let solids = || entries.iter().filter(|it| it.body.solid.is_some() && it.batch.flying > 0);
        if !solids().all(|entry| is_passive(self.simulation, entry)) {
            return true;
        }
        let (mut mass, mut twice_energy, mut blown, mut area) = (0.0, 0.0, 0.0, 0.0);
        for (body, state) in
            solids().flat_map(|it| it.batch.states.in_flight().map(|(_, state)| (it.body, state)))
        {
            mass += body.mass;
            twice_energy += body.mass * state.speed().powi(2) + body.inertia * state.spin.powi(2);
            blown += if body.drag == Drag::default() { 0.0 } else { body.mass };
            area += body.solid.map_or(0.0, |solid| solid.radius().powi(2));
        }
        // With kinetic energy E and mass M in all, √(2E) grows by at most g·√M in each second, and
        // the wind can add its own speed. At worst, one body gets all of that energy.
        let momentum = twice_energy.sqrt() + world.wind.norm() * blown.sqrt();
        // Bodies that start on top of one another are pushed out into a heap of this radius.
        let heap = 2.0 * area.sqrt();
        self.stretches(path).any(|(stretch, time)| {
            let most = momentum * time + world.gravity.norm() * mass.sqrt() * time * time / 2.0;
            self.hulls.iter().any(|hull| {
                let travel = most / entries[hull.place].body.mass.sqrt();
                hull.bounds.grown(travel + heap).meets(&stretch)
            })
        })
    }

    /// Adds to `included` the entries that are likely to meet a shot on `path`, and those that they
    /// lean on. Returns whether there were any more.
    pub fn add_those_near(&self, path: &[State], included: &mut Vec<usize>) -> bool {
        if self.hulls.is_empty() {
            return false;
        }
        let stretches: Vec<_> = self.stretches(path).collect();
        let whole = stretches.iter().fold(Bounds::EMPTY, |all, (one, _)| all.merged(one));
        let gravity = self.simulation.world.gravity;
        let is_near = |hull: &&Hull| {
            let meets = |&(stretch, time): &(Bounds, f64)| {
                let moved = hull.bounds.merged(&hull.bounds.shifted(hull.velocity * time));
                moved.merged(&moved.shifted(gravity * time * time / 2.0)).meets(&stretch)
            };
            let duration = stretches.last().map_or(0.0, |last| last.1);
            hull.is_driven || (meets(&(whole, duration)) && stretches.iter().any(meets))
        };
        let is_new = |hull: &&Hull| !included.contains(&hull.place);
        let mut added: Vec<&Hull> = self.hulls.iter().filter(is_new).filter(is_near).collect();
        let has_more = !added.is_empty();
        while let Some(hull) = added.pop() {
            if !included.contains(&hull.place) {
                included.push(hull.place);
                let leans = |other: &&Hull| other.bounds.grown(TOUCHING).meets(&hull.bounds);
                added.extend(self.hulls.iter().filter(leans));
            }
        }
        included.sort_unstable();
        has_more
    }
}

/// Whether nothing but gravity, contacts, drag and lift acts on an entry's bodies.
fn is_passive(simulation: &Simulation, entry: &Entry) -> bool {
    entry.batch.stiffness.is_none() && entry.attachment.is_passive(simulation.next_tick().field)
}

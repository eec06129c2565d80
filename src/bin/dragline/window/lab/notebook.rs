//! The cannon's finished shots, kept through restarts, each with its figures and its trace.

use std::sync::Arc;

use dragline::{BodyId, BodyRef, Integrator, State};

use super::TrailPoint;
use crate::flight::{Flight, Launch, Role};

/// Past this many the oldest shots are dropped, so that memory stays flat.
pub const MOST_SHOTS: usize = 100;
/// A shot that flies for more ticks than this, two minutes at 60 Hz, is kept as far as it has come.
const MOST_TICKS: usize = 7200;

pub struct KeptShot {
    /// From 1, in the order in which shots were fired.
    pub number: usize,
    pub launch: Arc<Launch>,
    /// Its state at each tick of its flight.
    pub trace: Vec<TrailPoint>,
    pub end: [f64; 2],
    /// The greatest height, in metres.
    pub apex: f64,
    /// From launch to end, in seconds.
    pub time: f64,
    pub ending: &'static str,
    /// The [`conditions`] at its launch, and whether they changed while it flew.
    pub conditions: [f64; 5],
    pub is_disturbed: bool,
}

/// Gravity's x and y, the wind's x and y, and the air's density.
fn conditions(flight: &Flight) -> [f64; 5] {
    let world = flight.simulation.world();
    let ([gravity_x, gravity_y], [wind_x, wind_y]) = (world.gravity(), world.wind());
    [gravity_x, gravity_y, wind_x, wind_y, flight.scenario.setup.stage.air_density]
}

impl KeptShot {
    pub fn name(&self) -> String {
        format!("shot {}", self.number)
    }

    /// Along x from the launch to the end, in metres.
    pub fn range(&self) -> f64 {
        (self.end[0] - self.launch.shot.position[0]).abs()
    }

    /// The integrators that flew it, in turn.
    pub fn integrators(&self) -> String {
        let stretches = self.trace.chunk_by(|a, b| a.integrator == b.integrator);
        stretches.map(|it| it[0].integrator.name()).collect::<Vec<_>>().join(" then ")
    }

    pub fn points(&self) -> impl Iterator<Item = [f64; 2]> {
        self.trace.iter().map(|point| point.state.position()).chain([self.end])
    }

    fn note(&mut self, time: f64, state: State, integrator: Integrator) {
        self.trace.push(TrailPoint { time, state, integrator });
        (self.time, self.end) = (time, state.position());
        self.apex = self.apex.max(self.end[1]);
    }

    /// Takes in a tick. Returns how the shot has ended, if it has.
    fn follow(&mut self, body: &BodyRef, flight: &Flight) -> Option<&'static str> {
        let (state, outcome) = (body.state(), body.outcome());
        self.is_disturbed |= conditions(flight) != self.conditions;
        if outcome.diverged {
            return Some("diverged");
        }
        self.apex = self.apex.max(outcome.apex.map_or(f64::MIN, |apex| apex.position[1]));
        if let Some(landing) = outcome.landing {
            (self.time, self.end) = (landing.time - self.launch.time, landing.position);
            let is_burnt = self.launch.has_gone_off(&landing, flight.simulation.world().dt());
            return Some(if is_burnt { "went off" } else { "landed" });
        }
        if state.position() == self.end && self.trace.len() > 1 {
            return Some("at rest");
        }
        self.note(flight.simulation.time() - self.launch.time, state, flight.integrator());
        (self.trace.len() > MOST_TICKS).then_some("still flying")
    }
}

#[derive(Default)]
pub struct Notebook {
    pub shots: Vec<KeptShot>,
    /// The shots that were last cleared, until another is kept.
    pub cleared: Vec<KeptShot>,
    /// The shots in the air, each with whether it is the scene's own, which a restart flies again.
    flying: Vec<(BodyId, bool, KeptShot)>,
    latest_seen: Option<BodyId>,
}

impl Notebook {
    /// Only the finished shots outlast their flight.
    pub fn for_next_flight(self) -> Self {
        Self { shots: self.shots, cleared: self.cleared, ..Self::default() }
    }

    /// Brings back the shots that were cleared. Those in the air are numbered after them.
    pub fn restore(&mut self) {
        self.shots.append(&mut self.cleared);
        let last = self.shots.last().map_or(0, |shot| shot.number);
        for ((.., shot), number) in self.flying.iter_mut().zip(last + 1..) {
            shot.number = number;
        }
    }

    /// Takes in the tick that `flight` has just made.
    pub(super) fn watch(&mut self, flight: &Flight) {
        let is_new = |id: BodyId| self.latest_seen.is_none_or(|seen| id > seen);
        for member in flight.members.iter().filter(|it| it.count == 1 && is_new(it.id)) {
            let Some(launch) = member.launch.clone() else { continue };
            let start = launch.shot.launch();
            let others = self.shots.iter().chain(self.flying.iter().map(|(_, _, shot)| shot));
            let number = others.map(|shot| shot.number).max().unwrap_or(0) + 1;
            let (trace, end) = (Vec::new(), start.position());
            let mut shot = KeptShot {
                number,
                launch,
                trace,
                end,
                apex: end[1],
                time: 0.0,
                ending: "",
                conditions: conditions(flight),
                is_disturbed: false,
            };
            shot.note(0.0, start, flight.integrator());
            self.flying.push((member.id, member.role != Role::Shot, shot));
        }
        self.latest_seen = flight.members.last().map(|member| member.id).max(self.latest_seen);

        for (id, is_own, mut shot) in std::mem::take(&mut self.flying) {
            let body = flight.bodies_of(id).next();
            match body.map_or(Some("still flying"), |body| shot.follow(&body, flight)) {
                Some(ending) => self.keep(KeptShot { ending, ..shot }, is_own),
                None => self.flying.push((id, is_own, shot)),
            }
        }
    }

    fn keep(&mut self, shot: KeptShot, is_own: bool) {
        let is_same = |other: &KeptShot| {
            other.points().eq(shot.points()) && other.integrators() == shot.integrators()
        };
        if is_own && self.shots.iter().any(is_same) {
            return;
        }
        self.cleared.clear();
        if self.shots.len() == MOST_SHOTS {
            self.shots.remove(0);
        }
        let place = self.shots.partition_point(|other| other.number < shot.number);
        self.shots.insert(place, shot);
    }
}

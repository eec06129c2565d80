//! One flight in the window, with as much of its past as is drawn.

use std::collections::{BTreeMap, HashMap, VecDeque};

use dragline::{BodyId, BodyRef, Integrator, State};
use macroquad::miniquad::date::now;

use crate::failure::Failure;
use crate::flight::{Flight, Member, Role};

/// Points per trail and readings per plot: 20 s of flight at 60 Hz or more, before any are dropped.
pub(super) const MEMORY: usize = 1200;
/// Just under a sixtieth of a second, so that at 60 Hz every tick is kept.
const SPACING: f64 = 0.016;
/// How many of the latest shots keep their trails, and how many of the ships.
pub(super) const TRAILS: usize = 10;

#[derive(Clone, Copy)]
pub struct TrailPoint {
    /// In seconds from the body's launch.
    pub time: f64,
    pub state: State,
    pub integrator: Integrator,
}

/// The subject at one moment, for the plots.
#[derive(Clone, Copy)]
pub struct Reading {
    pub point: TrailPoint,
    /// From the reference, in metres.
    pub gap: Option<f64>,
    /// A ship's own, or the drag on a shot, in newtons.
    pub force: f64,
    /// Kinetic and potential, in joules.
    pub energy: f64,
    /// The angle of attack: from the motion through the air to the nose, in radians anticlockwise.
    pub attack: f64,
}

/// Real time spent on ticks. It is compared per body, since fewer fly as shots land.
#[derive(Clone, Copy, Default)]
pub struct TickCost {
    seconds: f64,
    body_ticks: f64,
}

impl TickCost {
    /// Seconds for one body's tick.
    pub fn each(self) -> f64 {
        self.seconds / self.body_ticks
    }
}

/// Whose error a lane's gap is, where it is not its integrator's alone from the start.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct History {
    /// When it left the reference, in seconds.
    pub since: f64,
    /// The integrator that it last took over from, and when.
    pub took_over: Option<(Integrator, f64)>,
}

pub struct Lane {
    pub flight: Flight,
    pub trails: BTreeMap<BodyId, VecDeque<TrailPoint>>,
    pub readings: VecDeque<Reading>,
    /// The latest distance from the reference that could be measured, in metres.
    pub gap: Option<f64>,
    pub tick_costs: HashMap<Integrator, TickCost>,
    pub history: History,
    /// When each body began to fly, in seconds.
    launches: BTreeMap<BodyId, f64>,
    read_from: Option<BodyId>,
    /// Each body's x, y and heading a tick ago.
    previous: BTreeMap<BodyId, Vec<[f64; 3]>>,
}

fn pose(state: &State) -> [f64; 3] {
    [state.position()[0], state.position()[1], state.heading()]
}

/// The direction of a body's motion through the air, in radians.
fn course(state: &State, wind: [f64; 2]) -> f64 {
    (state.velocity()[1] - wind[1]).atan2(state.velocity()[0] - wind[0])
}

/// The air's force on a body, in newtons: the part that is not lift, and the part that is.
pub fn drag_and_lift(body: &BodyRef, wind: [f64; 2]) -> [[f64; 2]; 2] {
    let (drag, state) = (body.body().drag(), body.state());
    let (mut all, mut lift) = (drag.force(&state, wind), drag.lift(&state, wind));
    let (sin, cos) = course(&state, wind).sin_cos();
    for [x, y] in body.fins().iter().map(|fin| fin.load(&state, wind).force()) {
        let across = y * cos - x * sin;
        (all, lift) = ([all[0] + x, all[1] + y], [lift[0] - across * sin, lift[1] + across * cos]);
    }
    [[all[0] - lift[0], all[1] - lift[1]], lift]
}

/// Whether the whole of a body's past is kept. A ship or an orbit has no end, and keeps its latest.
fn is_kept_whole(flight: &Flight, body: &BodyRef) -> bool {
    body.intent().is_none() && flight.simulation.attractors().is_empty()
}

/// Appends `latest` to a history. A full one drops its oldest entries or, if it must cover the whole
/// flight, about half of them, spread evenly in time.
fn remember<T>(past: &mut VecDeque<T>, latest: T, is_whole: bool, point: fn(&T) -> &TrailPoint) {
    let is_still = |it: &T| point(it).state.position() == point(&latest).state.position();
    if is_whole && past.back().is_some_and(is_still) {
        return;
    }
    if past.len() == MEMORY && is_whole {
        let start = point(&past[0]).time;
        let (spacing, mut next) = ((point(&latest).time - start) * 2.0 / MEMORY as f64, start);
        past.retain(|it| {
            let is_due = point(it).time >= next;
            next = if is_due { point(it).time + spacing } else { next };
            is_due
        });
    } else if past.len() == MEMORY {
        past.pop_front();
    }
    past.push_back(latest);
}

impl Lane {
    pub fn new(flight: Flight) -> Self {
        Self {
            flight,
            trails: BTreeMap::new(),
            readings: VecDeque::new(),
            gap: None,
            tick_costs: HashMap::new(),
            history: History::default(),
            launches: BTreeMap::new(),
            read_from: None,
            previous: BTreeMap::new(),
        }
    }

    /// A lane that goes on from here under `integrator`.
    pub(super) fn fork(&self, integrator: Integrator, history: History) -> Self {
        let (launches, previous) = (self.launches.clone(), self.previous.clone());
        Self { history, launches, previous, ..Self::new(self.flight.fork(integrator)) }
    }

    pub fn is_reference(&self) -> bool {
        self.flight.integrator() == Integrator::Reference
    }

    /// In seconds. A body that has not had a tick yet is being launched now.
    pub fn launched_at(&self, id: BodyId) -> f64 {
        self.launches.get(&id).copied().unwrap_or(self.flight.simulation.time())
    }

    /// Where a single body was at the start of the latest tick.
    pub(super) fn previous_position(&self, id: BodyId) -> Option<[f64; 2]> {
        self.previous.get(&id)?.first().map(|&[x, y, _]| [x, y])
    }

    /// What the plots and the camera follow: the first ship, or else the cannon's latest shot.
    pub fn subject_member(&self) -> Option<&Member> {
        let members = &self.flight.members;
        let ship = members
            .get(self.flight.scenario.setup.projectiles.len())
            .filter(|m| m.role == Role::Ship(0));
        ship.or(members.last().filter(|member| member.role == Role::Shot)).or(members.first())
    }

    /// The subject; of a swarm, its middle body.
    pub fn subject(&self) -> Option<BodyRef<'_>> {
        let member = self.subject_member()?;
        self.flight.bodies_of(member.id).nth(member.count / 2)
    }

    /// Each of a member's bodies, with its state `blend` of the way through the latest tick.
    pub fn blended(&self, id: BodyId, blend: f64) -> impl Iterator<Item = (BodyRef<'_>, State)> {
        let previous = self.previous.get(&id).filter(|_| self.flight.diverged_at.is_none());
        self.flight.bodies_of(id).enumerate().map(move |(index, body)| {
            let state = body.state();
            let (new, old) = (pose(&state), previous.map_or(pose(&state), |poses| poses[index]));
            let turn = new[2] - old[2];
            let turn = if turn.abs() > 3.0 { turn.sin().atan2(turn.cos()) } else { turn };
            let between = State::at([0, 1].map(|axis| old[axis] + (new[axis] - old[axis]) * blend));
            (body, between.with_velocity(state.velocity()).with_heading(old[2] + turn * blend))
        })
    }

    pub(super) fn step(&mut self, watch: impl FnOnce(&Flight)) -> Result<(), Failure> {
        let (previous, launches) = (&mut self.previous, &mut self.launches);
        let (trails, mut started, mut flying) = (&mut self.trails, now(), 0);
        self.flight.step_watched(|flight| {
            watch(flight);
            previous.retain(|id, _| flight.member(*id).is_some());
            launches.retain(|id, _| flight.member(*id).is_some());
            for member in &flight.members {
                launches.entry(member.id).or_insert(flight.simulation.time());
                let poses = previous.entry(member.id).or_default();
                poses.clear();
                poses.extend(flight.bodies_of(member.id).map(|body| pose(&body.state())));
            }
            extend_trails(trails, launches, flight);
            (started, flying) = (now(), flight.simulation.flying());
            Ok(())
        })?;
        if flying > 0 {
            let cost = self.tick_costs.entry(self.flight.integrator()).or_default();
            cost.seconds += now() - started;
            cost.body_ticks += flying as f64;
        }
        Ok(())
    }

    pub(super) fn swap_readings(&mut self, other: &mut Self) {
        std::mem::swap(&mut self.readings, &mut other.readings);
        std::mem::swap(&mut self.read_from, &mut other.read_from);
    }

    pub(super) fn observe(&mut self, gap: Option<f64>) {
        let subject = self.subject_member().map(|member| member.id);
        if std::mem::replace(&mut self.read_from, subject) != subject {
            self.readings.clear();
            self.gap = None;
        }
        self.gap = gap.or(self.gap);
        let Some(body) = self.subject().filter(BodyRef::is_flying) else { return };
        let (state, figures, world) = (body.state(), body.body(), self.flight.simulation.world());
        let time = self.flight.simulation.time() - subject.map_or(0.0, |id| self.launched_at(id));
        if self.readings.back().is_some_and(|last| time - last.point.time < SPACING) {
            return;
        }
        let force = if body.intent().is_some() {
            body.load().force()
        } else {
            drag_and_lift(&body, world.wind())[0]
        };
        let ([x, y], [gravity_x, gravity_y]) = (state.position(), world.gravity());
        let attractors = self.flight.simulation.attractors().iter();
        let potential = attractors.map(|attractor| attractor.potential([x, y])).sum::<f64>()
            - gravity_x * x
            - gravity_y * y;
        let cannon = self.flight.scenario.setup.projectiles.first();
        // A shot with no inertia of its own has no energy of spin.
        let turns = body.intent().is_some() || cannon.is_some_and(|shot| shot.turns);
        let spin = if turns { state.spin() } else { 0.0 };
        let (sin, cos) = (state.heading() - course(&state, world.wind())).sin_cos();
        let energy = figures.mass() * (state.speed().powi(2) / 2.0 + potential)
            + figures.inertia() * spin.powi(2) / 2.0;
        let point = TrailPoint { time, state, integrator: world.integrator() };
        let is_whole = is_kept_whole(&self.flight, &body);
        remember(
            &mut self.readings,
            Reading { point, gap, force: force[0].hypot(force[1]), energy, attack: sin.atan2(cos) },
            is_whole,
            |reading| &reading.point,
        );
    }
}

/// Trails hold the start of each tick, so they never run ahead of a body that is drawn within it.
fn extend_trails(
    trails: &mut BTreeMap<BodyId, VecDeque<TrailPoint>>,
    launches: &BTreeMap<BodyId, f64>,
    flight: &Flight,
) {
    let singles = || flight.members.iter().filter(|member| member.count == 1);
    let ships = singles().filter(|member| matches!(member.role, Role::Ship(_))).take(TRAILS);
    let shots = singles().rev().filter(|member| member.role.is_ballistic()).take(TRAILS);
    let followed: Vec<BodyId> = ships.chain(shots).map(|member| member.id).collect();
    trails.retain(|id, _| followed.contains(id));
    for id in followed {
        let time = flight.simulation.time() - launches[&id];
        let Some(body) = flight.bodies_of(id).next().filter(BodyRef::is_flying) else { continue };
        let trail = trails.entry(id).or_default();
        if trail.back().is_none_or(|last| time - last.time >= SPACING) {
            remember(
                trail,
                TrailPoint { time, state: body.state(), integrator: flight.integrator() },
                is_kept_whole(flight, &body),
                |point| point,
            );
        }
    }
}

//! Steering round obstacles. It comes after the order's own controller, whose load it passes on
//! untouched while the way is clear.
//!
//! 1. [`course`] finds the path round still obstacles, or the nearest spot if the goal is taken.
//! 2. [`give_way`] sends the ship aside for another that it holds up.
//! 3. [`dodge`] bends its velocity to keep clear of moving obstacles.
//! 4. [`guard`] refuses any load after which it could not stop clear. Ships that avoid each other
//!    share that job through [`traffic`].

mod course;
mod detour;
mod dodge;
mod escape;
mod give_way;
mod guard;
mod obstacle;
mod obstacles;
mod parking;
mod search;
mod simplify;
mod straight;
mod sweep;
mod traffic;
mod view;
mod wells;

pub use obstacle::Obstacle;
pub use obstacles::Obstacles;
pub(crate) use traffic::Signal;

use super::goal::{Goal, Objective};
use super::situation::{Situation, direction_of};
use super::{Conditions, rocket, tracking};
use crate::control::scales::UNCERTAINTY;
use crate::physics::{FieldAt, Load, Vector};
use course::{Course, Guidance, Steering};
use dodge::Dodge;
use give_way::GiveWay;
use guard::Guard;
use sweep::Frame;
use traffic::Plan;
use view::{View, Width};

/// All that a ship may have to steer round.
#[derive(Clone, Copy)]
pub(crate) struct Surroundings<'a> {
    pub obstacles: &'a Obstacles,
    /// The world's own gravity and steady wind, which the ship's shots fly through.
    pub gravity: Vector,
    pub wind: Vector,
    /// The planets, and any wind that varies.
    pub field: FieldAt<'a>,
}

/// What avoidance keeps from tick to tick.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Avoidance {
    /// What the ship tells others.
    pub plan: Option<Plan>,
    /// The centre of a body that the order itself keeps clear of.
    pub partner: Option<Vector>,
    /// See [`Plan::is_in_slot`].
    pub is_in_slot: bool,
    /// Whether its order is a slot that turns with a leader.
    pub is_wingman: bool,
    course: Course,
    /// The length of the ship's detour to its goal, in metres. It is `None` while the ship flies
    /// straight there.
    pub path_length: Option<f64>,
    give_way: GiveWay,
    dodging: Option<Vector>,
    /// A rocket's memory of its flight to a goal that is not its order's.
    rocket: rocket::Memory,
    body_guard: Guard,
    formation_guard: Guard,
    world_guard: Guard,
}

impl Avoidance {
    pub fn is_blocked(&self) -> bool {
        self.course.is_blocked
    }

    /// Says that the ship has given up the goal that it could not reach.
    pub fn forget_goal(&mut self) {
        self.course = Course::default();
    }

    /// Whether other ships are making it swerve or wait.
    pub fn is_in_traffic(&self) -> bool {
        self.dodging.is_some()
            || self.give_way.request.is_some()
            || self.give_way.yielding.is_some()
    }

    /// The load to hold in place of the order's `load`, if anything is in the way of its
    /// `objective`. `idle` is the time for which the ship has made no progress, in seconds.
    pub fn amend(
        &mut self,
        now: &Situation,
        around: &Surroundings,
        objective: Option<Objective>,
        load: Load,
        idle: f64,
    ) -> Option<Load> {
        let can_act = now.ship.thrust > 0.0
            && !(around.obstacles.is_empty() && around.field.attractors.is_empty());
        let (Some(radius), Some(objective), true) = (now.ship.avoidance, objective, can_act) else {
            *self = Self::default();
            return None;
        };
        let conditions = now.world.without_unexplained_help(now.state.velocity, now.ship.max_speed);
        let cautious = now.under(&conditions);
        let wells = wells::find(&cautious, radius, objective.point());
        let mut view = View::new(&cautious, (around.obstacles, &wells), radius, &objective);
        view.target = view.target.or(self.partner);
        view.is_turning = self.is_wingman && view.goal_turns();
        let (guidance, mut plan) = self.guide(&mut view, &objective, idle);
        plan.is_in_slot = self.is_in_slot && !plan.is_constrained;
        plan.is_rocket = view.holonomic.is_none();

        view.is_turning &= !plan.is_constrained;
        let turn = view.escort.filter(|_| view.is_turning).unwrap_or_default().acceleration;

        // Ships that have come to terms with each other, or are where they belong, do not swerve.
        let has_terms = plan.request.is_some() || view.width == Width::Crowded;
        let dodge = Dodge::new(&view, !(has_terms || plan.is_parked));
        let end = guidance.destination.filter(|_| !matches!(guidance.steering, Steering::Velocity));
        let last = self.dodging.map(|velocity| velocity + turn * now.dt);
        self.dodging = dodge.instead_of(guidance.velocity, end, last);
        let queueing = has_terms.then(|| behind_peers(&view, guidance.velocity)).flatten();
        let guidance = self.dodging.or(queueing).map_or(guidance, Guidance::at);
        let mut amended = match guidance.steering {
            Steering::Order => None,
            Steering::Reach(goal) => Some(tracking::reach(now, &goal, &mut self.rocket)),
            Steering::Velocity => {
                // A wingman must also match its leader's turn. Subtracting that acceleration from gravity
                // makes the controller add the thrust for it.
                let world = Conditions { gravity: now.world.gravity - turn, ..*now.world };
                Some(tracking::fly_at(&now.under(&world), guidance.velocity))
            }
        };

        // The guards run from the least sure to the surest, which has the last word.
        let mut is_overruled = !matches!(guidance.steering, Steering::Reach(_));
        let mut check = |guard: &mut Guard, frame: Option<Frame>| {
            let Some(frame) = frame else {
                *guard = Guard::default();
                return None;
            };
            let (other, stop) =
                guard.check(&view, frame, amended.unwrap_or(load), guidance.velocity);
            (amended, is_overruled) = (other.or(amended), is_overruled || other.is_some());
            Some(stop)
        };
        let formation =
            view.escort.filter(|_| view.own.is_some()).map(|goal| Frame::Formation(goal.velocity));
        check(&mut self.body_guard, dodge.closest.map(Frame::Body));
        plan.formation_stop = check(&mut self.formation_guard, formation);
        plan.stop = check(&mut self.world_guard, Some(Frame::World)).unwrap_or_default();
        if is_overruled {
            self.rocket.interrupt();
        }
        self.plan = Some(plan);
        amended
    }

    /// See [`Plan::is_constrained`].
    fn is_constrained(&self, view: &View) -> bool {
        let (velocity, speed) = (view.now.state.velocity, view.now.state.speed());
        let traffic = view.obstacles.traffic.as_deref();
        let leader = view.own.and_then(|own| traffic?.leader_of(own));
        let stopping = 1.5 * (view.flip + speed / view.push);
        // A rocket is slow to answer a leader that swerves, so it keeps room to stop. A wingman does not,
        // because that room would keep it out of its slot for as long as the leader turns.
        let is_swerving = view
            .escort
            .is_some_and(|goal| goal.acceleration.norm() * view.flip.powi(2) > view.clearance);
        self.course.has_detour()
            || (is_swerving && view.holonomic.is_none() && !self.is_wingman)
            || leader.is_some_and(|leader| {
                leader.plan.time_to_goal < stopping || leader.plan.is_constrained
            })
            || !view.can_see(view.position() + direction_of(velocity) * view.lookahead(speed))
    }

    /// Where the ship is to go among still obstacles and waiting ships, and what it says of that.
    fn guide(&mut self, view: &mut View, objective: &Objective, idle: f64) -> (Guidance, Plan) {
        let position = view.position();
        let mut guidance = self.course.guide(view, objective, idle);
        let path = self.course.vertices(position);
        let is_own_path = !matches!(guidance.steering, Steering::Order)
            && !matches!(objective, Objective::Hit { .. });
        let has_corners = path.clone().nth(2).is_some();
        self.path_length = Some(detour::length(path.clone()))
            .filter(|&length| length > 0.0 && (is_own_path || has_corners));

        let destination = guidance.destination.map(|goal| goal.position - position);
        let is_parked = match objective {
            Objective::Hold(velocity) => *velocity == Vector::zeros(),
            _ => destination.is_some_and(|offset| offset.norm() < view.full_clearance),
        };
        // The player's stick is not overruled for another ship's sake.
        if let Objective::Hold(_) = objective {
            self.give_way = GiveWay::default();
        } else {
            self.give_way.update(view, path, is_parked, idle);
        }
        let GiveWay { request, yielding, .. } = self.give_way;
        if let Some(yielding) = yielding {
            *view = view.with_width(Width::Crowded);
            view.goal = Some(yielding.refuge);
            guidance = Guidance::reaching(view, Goal::still(yielding.refuge));
        }
        let to_goal = self.course.vertices(position).nth(1).map(|next| (next - position).norm());
        let time_to_cover = |distance: f64| (distance / view.now.state.speed()).min(f64::MAX);
        let plan = Plan {
            time_to_goal: to_goal.filter(|&it| it > 0.0).map_or(f64::MAX, time_to_cover),
            is_constrained: view.own.is_some() && self.is_constrained(view),
            is_manoeuvring: view.escort.is_some_and(|goal| !view.is_creeping(goal.velocity, 1.0)),
            destination,
            is_parked: is_parked && yielding.is_none(),
            request,
            yields_to: yielding.map(|it| it.to),
            ..Plan::default()
        };
        (guidance, plan)
    }
}

/// `velocity`, slowed to stop with ease behind the ships that lie along it, if any do.
fn behind_peers(view: &View, velocity: Vector) -> Option<Vector> {
    let (position, direction) = (view.position(), velocity.try_normalize(0.0)?);
    let length = view.braking().distance(velocity.norm());
    let bounds = crate::spatial::Bounds::between(position, position + direction * length);
    let distances = view.road_users(bounds.grown(2.0 * view.radius)).filter_map(|peer| {
        let keep = (1.0 + 4.0 * UNCERTAINTY) * (view.radius + peer.radius);
        Obstacle::capsule(peer.position, peer.position, 0.0).cast(position, direction, keep)
    });
    let distance = distances.reduce(f64::min).filter(|&distance| distance < length)?;
    Some(direction * view.braking().speed(distance))
}

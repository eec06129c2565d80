//! Where a body will go, worked out without touching any world.

mod path;

pub(crate) use path::Steps;
pub use path::{Path, Sleep};

use crate::caveat::Caveats;
use crate::error::{Result, finite, non_negative, require};
use crate::integrate::batch::{Batch, Outcome};
use crate::integrate::stepper::{PredictionState, Stepper};
use crate::physics::{
    Attractor, Body, Clock, CustomForce, Dependence, Field, Fin, Ground, Load, State, WindField,
    World, shared,
};

/// Bodies flown to the end together: few enough to stay in the fastest cache.
const BATCH: usize = 256;

/// Predicts and aims the free flight of one kind of body in one world.
///
/// A path has the same bits as the flight that a [`Simulation`](crate::Simulation) gives a body
/// added in the same state, until it lands or hits something. For Rapier that comes from a model
/// of its step, so no Rapier world is built.
///
/// Given attractors, fins or a function of the game's, it becomes a `Predictor<Field>`, which has
/// the same methods but is not `Copy`.
///
/// ```
/// use dragline::{Body, Drag, Predictor, Simulation, State, World};
///
/// let world = World::default();
/// let ball = Body::new(0.145)?.with_drag(Drag::sphere(0.33, 0.0365, 1.225)?);
/// let launch = State::at([0.0, 1.0]).launched(40.0, 0.7);
/// let predicted = Predictor::new(&world, &ball).predict(launch)?.nth(99).unwrap();
///
/// let mut simulation = Simulation::new(world);
/// let id = simulation.add(ball, launch)?;
/// for _ in 0..100 {
///     simulation.step()?;
/// }
/// assert_eq!(simulation.body(id)?.state(), predicted);
/// # Ok::<(), dragline::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Predictor<F = ()> {
    pub(crate) stepper: Stepper,
    pub(crate) field: F,
    pub(crate) ground: Ground,
    /// When a path starts.
    pub(crate) clock: Clock,
    /// Of the smallest circle round the body's solid parts, in metres.
    pub(crate) radius: f64,
    /// Whether those parts are longer along its nose than across it.
    pub(crate) is_elongated: bool,
    /// Whether a contact holds the body as a path starts.
    pub(crate) is_held: bool,
    /// For a body in a game's own world, and for no other.
    pub(crate) sleep: Option<Sleep>,
    pub(crate) caveats: Caveats,
}

impl Predictor {
    /// For `body` in `world`, under the world's integrator.
    pub fn new(world: &World, body: &Body) -> Self {
        Self::loaded(world, body, &Load::default())
    }

    /// The same, for a body that holds `load` all the way.
    pub fn loaded(world: &World, body: &Body, load: &Load) -> Self {
        Self {
            stepper: Stepper::new(world, body, load),
            field: (),
            ground: Ground::new(body.ground, world.gravity),
            clock: Clock::starting_at(0.0, world.tick_rate),
            radius: body.solid.map_or(0.0, |solid| solid.radius()),
            is_elongated: body.solid.is_some_and(|solid| solid.is_rod()),
            is_held: false,
            sleep: None,
            caveats: Caveats::default(),
        }
    }
}

impl<F: Clone + Into<Field>> Predictor<F> {
    /// Gives it a ground at this y, in place of the body's, for [`Self::outcomes`] to land on and
    /// [`Self::aim`] to stay above. Down is the way that gravity pulls, so y may point down.
    /// One from a game's world has no ground until it is given one.
    pub fn with_ground(self, ground: f64) -> Result<Self> {
        Ok(Self { ground: Ground { level: finite("ground", ground)?, ..self.ground }, ..self })
    }

    /// Has these attractors pull the body, in place of any others.
    #[must_use]
    pub fn with_attractors(self, attractors: &[Attractor]) -> Predictor<Field> {
        self.holding(Field { attractors: shared(attractors), ..self.general().field })
    }

    /// Adds this wind to the steady one, in place of any other field.
    #[must_use]
    pub fn with_wind_field(self, wind: WindField) -> Predictor<Field> {
        self.holding(Field { wind: Some(wind), ..self.general().field })
    }

    /// Gives the body these fins, in place of any others. [`Self::aim`] then launches it nose
    /// first.
    #[must_use]
    pub fn with_fins(self, fins: &[Fin]) -> Predictor<Field> {
        self.holding(Field { fins: shared(fins), ..self.general().field })
    }

    /// Gives the body a custom force, in place of any other.
    #[must_use]
    pub fn with_force(self, force: CustomForce) -> Predictor<Field> {
        self.holding(Field { custom: Some(force), ..self.general().field })
    }

    /// The state after each tick from `start`. The path ignores the ground, and ends only if it
    /// diverges, so take as much of it as you need.
    pub fn predict(&self, start: State) -> Result<Path> {
        let predictor = self.general();
        let memory = predictor.memory_for(&start.checked()?);
        predictor.path(start, memory)
    }

    /// The landing and apex of each of `starts` within `duration` seconds, found with vector
    /// instructions. Each equals what a simulation reports for it.
    pub fn outcomes(&self, starts: &[State], duration: f64) -> Result<Vec<Outcome>> {
        self.general().fly_all(starts, duration)
    }

    /// The one kind of predictor that the rest of the crate works with.
    #[inline]
    pub(crate) fn general(&self) -> Predictor<Field> {
        self.holding(self.field.clone().into())
    }

    #[inline]
    pub(crate) fn holding<Other>(&self, field: Other) -> Predictor<Other> {
        let Self { stepper, ground, clock, radius, is_elongated, is_held, sleep, caveats, .. } =
            *self;
        Predictor { stepper, field, ground, clock, radius, is_elongated, is_held, sleep, caveats }
    }
}

impl Predictor<Field> {
    /// What the forces along a path depend on.
    #[inline]
    pub(crate) fn dependence(&self) -> Dependence {
        self.stepper.forces(self.field.at(0.0)).dependence()
    }

    /// The bare ticks from `start`, with no caveats.
    #[inline]
    pub(crate) fn steps(&self, start: State) -> Steps {
        Steps::new(self.stepper, &self.field, self.clock, start, self.memory_for(&start))
    }

    /// The bare ticks that go on from `state` and `memory`, which are `ticks` into a path.
    pub(crate) fn steps_after(&self, ticks: u64, state: State, memory: PredictionState) -> Steps {
        let mut clock = self.clock;
        clock.ticks += ticks;
        Steps::new(self.stepper, &self.field, clock, state, memory)
    }

    #[inline]
    fn memory_for(&self, start: &State) -> PredictionState {
        PredictionState { is_held: self.is_held, ..PredictionState::new(start) }
    }

    pub(crate) fn path(self, start: State, memory: PredictionState) -> Result<Path> {
        self.check_force(&start, 0)?;
        Ok(Path {
            steps: Steps::new(self.stepper, &self.field, self.clock, start, memory),
            field: self.field,
            caveats: self.caveats,
            sleep: self.sleep,
            rounding: Default::default(),
        })
    }

    /// Refuses a custom force or a wind that is not finite in the tick from `state`, `ticks` into a
    /// path.
    pub(crate) fn check_force(&self, state: &State, ticks: u64) -> Result<()> {
        self.stepper.fault(state, self.field.at(self.clock.time_after(ticks))).map_or(Ok(()), Err)
    }

    fn fly_all(&self, starts: &[State], duration: f64) -> Result<Vec<Outcome>> {
        let (ticks, stepper) = (self.ticks_in(duration)?, &self.stepper);
        let mut outcomes = Vec::with_capacity(starts.len());
        for starts in starts.chunks(BATCH) {
            for start in starts {
                start.checked()?;
            }
            let mut batch = Batch::new(starts);
            for tick in 0..ticks {
                let field = self.field.at(self.clock.time_after(tick));
                batch.advance(stepper, field, &batch.filter(stepper, field, self.ground));
                let time = tick as f64 / self.clock.tick_rate;
                if let Some(diverged) = batch.examine(stepper, field, self.ground, time) {
                    self.check_force(&batch.states.get(diverged), tick)?;
                }
                if batch.flying == 0 {
                    break;
                }
            }
            outcomes.extend((0..starts.len()).map(|member| batch.outcome(member)));
        }
        Ok(outcomes)
    }

    pub(crate) fn ticks_in(&self, duration: f64) -> Result<u64> {
        let world = World { tick_rate: self.clock.tick_rate, ..World::default() };
        let ticks = world.ticks_in(non_negative("duration", duration)?);
        let expected = "within the limit of 100,000,000 ticks";
        require(ticks <= 100_000_000, "duration", duration, expected)?;
        Ok(ticks)
    }
}

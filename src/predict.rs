//! Where a body will go, worked out without touching any world.

use crate::error::Result;
use crate::integrate::batch::{Batch, Outcome};
use crate::integrate::stepper::{Formation, PredictionState, Stepper};
use crate::physics::{Body, Load, State, World};

/// Bodies flown to the end together: few enough to stay in the fastest cache.
const BATCH: usize = 256;

/// Why a prediction for a game's own Rapier world may not be what was expected.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Caveat {
    /// Rapier's cap on speed or spin acts on this path, so it is not the one that the forces
    /// give. Without the corrected coupling it is still the one that the engine will fly.
    Capped,
    /// The centre of mass is off the body's origin. The path is the centre of mass's, and the
    /// engine's will differ from it by rounding.
    OffCentreMass,
}

impl std::fmt::Display for Caveat {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(match self {
            Self::Capped => "Rapier's cap on speed or spin acts on this path",
            Self::OffCentreMass => {
                "the centre of mass is off the body's origin, so the path is not exact"
            }
        })
    }
}

/// Predicts and aims the free flight of one kind of body in one world.
///
/// A path has the same bits as the flight that a [`Simulation`](crate::Simulation) gives a body
/// added in the same state, until it lands or hits something. For Rapier that comes from a model
/// of its step, so no Rapier world is built.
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
pub struct Predictor {
    pub(crate) world: World,
    pub(crate) stepper: Stepper,
    pub(crate) ground: Option<f64>,
    pub(crate) off_centre: bool,
}

impl Predictor {
    /// For `body` in `world`, under the world's integrator.
    pub fn new(world: &World, body: &Body) -> Self {
        Self::loaded(world, body, &Load::default())
    }

    /// The same, for a body that holds `load` all the way.
    pub fn loaded(world: &World, body: &Body, load: &Load) -> Self {
        let stepper = Stepper::new(world, body, load);
        Self { world: *world, stepper, ground: body.ground, off_centre: false }
    }

    /// Gives it a ground at this height, in place of the body's, for [`Self::outcomes`] to land on
    /// and [`Self::aim`] to stay above. One from a game's world has none until it is given one.
    pub fn with_ground(self, ground: f64) -> Result<Self> {
        Ok(Self { ground: Some(crate::error::finite("ground", ground)?), ..self })
    }

    /// The state after each tick from `start`. The path ignores the ground, and ends only if it
    /// diverges, so take as much of it as you need.
    pub fn predict(&self, start: State) -> Result<Path> {
        Ok(self.path(start.checked()?, PredictionState::new(&start)))
    }

    pub(crate) fn path(&self, state: State, memory: PredictionState) -> Path {
        let is_flat = !self.stepper.turns(&state) && self.stepper.drag.is_plain();
        Path { stepper: self.stepper, state, memory, is_flat, off_centre: self.off_centre }
    }

    /// The landing and apex of each of `starts` within `duration` seconds, found with vector
    /// instructions. Each equals what a simulation reports for it.
    pub fn outcomes(&self, starts: &[State], duration: f64) -> Result<Vec<Outcome>> {
        let ticks = self.ticks_in(duration)?;
        let mut outcomes = Vec::with_capacity(starts.len());
        for starts in starts.chunks(BATCH) {
            for start in starts {
                start.checked()?;
            }
            let mut batch = Batch::new(starts);
            let mut formation = Formation::new(&self.stepper, starts);
            for tick in 0..ticks {
                let filter = batch.filter(&self.stepper, self.ground);
                formation.advance(&self.stepper, &mut batch.states, &filter, &mut batch.candidates);
                batch.examine(&self.stepper, self.ground, tick as f64 / self.world.tick_rate);
                if batch.flying == 0 {
                    break;
                }
            }
            outcomes.extend((0..starts.len()).map(|member| batch.outcome(member)));
        }
        Ok(outcomes)
    }

    pub(crate) fn ticks_in(&self, duration: f64) -> Result<u64> {
        let ticks = self.world.ticks_in(crate::error::non_negative("duration", duration)?);
        let expected = "within the limit of 100,000,000 ticks";
        crate::error::require(ticks <= 100_000_000, "duration", duration, expected)?;
        Ok(ticks)
    }
}

/// A predicted flight: an iterator over the state after each tick.
#[derive(Clone, Debug)]
pub struct Path {
    stepper: Stepper,
    state: State,
    memory: PredictionState,
    /// A plain Rapier shot that does not turn. Its whole state is then in `memory`.
    is_flat: bool,
    off_centre: bool,
}

impl Path {
    /// What to know about the part of the path taken so far. Only a game's own world has any.
    pub fn caveats(&self) -> Vec<Caveat> {
        let found =
            [(self.memory.capped, Caveat::Capped), (self.off_centre, Caveat::OffCentreMass)];
        found.into_iter().filter_map(|(applies, caveat)| applies.then_some(caveat)).collect()
    }
}

impl Iterator for Path {
    type Item = State;

    #[inline(always)]
    fn next(&mut self) -> Option<State> {
        if self.is_flat {
            let mut engine = self.memory.engine;
            let plain = Stepper { drag: self.stepper.drag.assume_plain(), ..self.stepper };
            self.memory.capped |= plain.translate(&mut engine);
            self.memory.engine = engine;
            return Some(engine.with_heading(0.0)).filter(State::is_bounded);
        }
        // Through copies: once a field's address is taken, the loop above loses its registers.
        let (stepper, state, mut memory) = (self.stepper, self.state, self.memory);
        let next = stepper.step(&state, &mut memory);
        self.memory = memory;
        next.is_bounded().then(|| {
            self.state = next;
            next
        })
    }
}

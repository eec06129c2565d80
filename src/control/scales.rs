//! The few figures from which the controllers derive their margins, times and budgets. None depends
//! on a ship's size or strength, which is why a ship needs no tuning.

/// A fraction of a force or a speed that is only rounding.
pub(super) const NEGLIGIBLE: f64 = 1e-3;
/// The relative error of a plan that is made again in every tick. It is the difference between the
/// plan's closed form and the integrator.
pub(super) const PRECISION: f64 = 0.01;
/// The relative error of a prediction that must stand for a whole manoeuvre, such as a stop or a
/// turn. Ticks, drag and a late swing of the nose all add to it.
pub(super) const UNCERTAINTY: f64 = 0.04;
/// The fraction of its force or its space that a ship keeps back to steer with, when it cannot know
/// what it will meet.
pub(super) const RESERVE: f64 = 0.25;
/// A ship changes its plan only for one that costs less than this fraction of it. Without such
/// hysteresis it would waver between two plans that are as good.
pub(super) const WORTH_A_CHANGE: f64 = 0.8;

/// What lasts longer than this, in seconds, is a trend and not a bump. It spans several ticks at any
/// usual rate.
pub(super) const REACTION_TIME: f64 = 0.2;
/// The fraction of a manoeuvre, such as a half turn, in which little can change.
pub(super) const MOMENT: f64 = 0.1;
/// A ship gives up on what takes this many times as long as it should. One that overshoots at top
/// speed needs about two and a half response times to get back to where it was.
pub(super) const PATIENCE: f64 = 4.0;

/// How many directions a ship tries when it looks for a velocity or a place.
pub(super) const DIRECTIONS: u8 = 12;
/// How many threats, corners or ships in a queue a ship considers. It bounds the cost of a tick.
pub(super) const LOOKAHEAD: u8 = 8;

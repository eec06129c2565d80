//! What aim needs from an engine in order to see a level.

use crate::error::Result;
use crate::forecast::{Forecast, Until};
use crate::physics::{State, Vector, unit};
use crate::roots::edge_between;

/// Forecasts one kind of shot in one level, from any launch. Implement it to use
/// [`Predictor::aim_through`](crate::Predictor::aim_through) with an engine of your own.
///
/// ```
/// use dragline::engine::{ForecastBuilder, ShotForecaster};
/// use dragline::{Aim, Body, Forecast, Predictor, Result, State, Until, World};
///
/// /// No gravity, no drag, and a perfectly elastic wall along y = 5.
/// struct Corridor;
///
/// impl ShotForecaster for Corridor {
///     type Thing = &'static str;
///
///     fn forecast(&mut self, launch: State, until: Until) -> Result<Forecast<Self::Thing>> {
///         let dt = 1.0 / 60.0;
///         let mut flight = ForecastBuilder::new(launch, dt, until)?;
///         let ([mut x, mut y], [vx, mut vy]) = (launch.position(), launch.velocity());
///         while flight.needs_tick() {
///             let to_wall = (5.0 - y) / vy;
///             (x, y) = (x + vx * dt, y + vy * dt);
///             let bounces = y > 5.0;
///             if bounces {
///                 (y, vy) = (10.0 - y, -vy);
///                 let point = [x - vx * (dt - to_wall), 5.0];
///                 flight.add_hit("wall", to_wall, point, [0.0, -1.0], point);
///             }
///             flight.end_tick(State::at([x, y]).with_velocity([vx, vy]), bounces);
///         }
///         Ok(flight.finish([]))
///     }
/// }
///
/// let predictor = Predictor::new(&World::default().with_gravity([0.0, 0.0])?, &Body::new(1.0)?);
/// let aim = Aim::new(State::default(), 20.0, [10.0, 0.0])?.with_angle(45f64.to_radians())?;
/// let bank = predictor.aim_through(&mut Corridor, &aim, 1)?;
/// assert!(bank.solution.hits && bank.forecast.hits[0].what == "wall");
/// # Ok::<(), dragline::Error>(())
/// ```
pub trait ShotForecaster {
    /// Names a thing in the level, such as a collider's handle or an entity.
    type Thing: Copy;

    /// The flight from `launch`, as the engine will fly it. Build it with a
    /// [`ForecastBuilder`](crate::engine::ForecastBuilder).
    /// One call must not affect the next.
    fn forecast(&mut self, launch: State, until: Until) -> Result<Forecast<Self::Thing>>;

    /// A cheaper approximation of [`Self::forecast`], which only guides the search. Aim confirms
    /// every hit with a forecast.
    fn estimate(&mut self, launch: State, until: Until) -> Result<Forecast<Self::Thing>> {
        self.forecast(launch, until)
    }

    /// Where a shot that is given `launch` really starts. For a shot that must first get clear of
    /// its shooter, return [`clear_of_shooter`]'s result.
    fn start(&mut self, launch: State) -> Result<State> {
        Ok(launch)
    }
}

/// `launch`, moved along its line of fire until it is clear of its shooter by a tenth of the shot's
/// `radius`. That is enough for rounding not to leave the two in contact.
///
/// The line is that of the shot's velocity relative to `shooter_velocity`. `gap` gives the distance
/// between the shooter and a shot in some state. Circles of the two radii must hold the two bodies.
pub fn clear_of_shooter(
    launch: State,
    shooter_velocity: [f64; 2],
    [radius, shooter_radius]: [f64; 2],
    mut gap: impl FnMut(&State) -> f64,
) -> State {
    // A narrower gap in a large shooter is passed over, which bounds the work.
    const MOST_STRIDES: u32 = 256;
    let mut touches = |state: &State| gap(state) <= radius / 10.0;
    if !touches(&launch) {
        return launch;
    }
    let relative = launch.velocity - Vector::from(shooter_velocity);
    let line = relative.try_normalize(0.0).unwrap_or_else(|| unit(launch.heading));
    let after = |distance: f64| State { position: launch.position + line * distance, ..launch };
    let stride = radius.max(2.0 * (radius + shooter_radius) / f64::from(MOST_STRIDES - 1));
    let mut distances = (1..=MOST_STRIDES).map(|count| f64::from(count) * stride);
    match distances.find(|&distance| !touches(&after(distance))) {
        Some(clear) => after(edge_between(clear - stride, clear, |it| !touches(&after(it)))),
        None => launch,
    }
}

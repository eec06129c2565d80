//! What is said when a flight is not what its author is likely to have meant.

use crate::physics::World;

/// Something wrong with one body's flight. It displays as a sentence that says what to do.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Warning {
    /// Drag took more than the body's whole airspeed in one tick of a plain scheme.
    #[non_exhaustive]
    StiffDrag {
        /// k·|u|·dt/m, in the first such tick.
        z: f64,
        /// A tick rate at which z stays at or under a half, in Hz.
        safe_tick_rate: f64,
    },
    /// The body uses [`DragLaw::PerAxis`](crate::DragLaw::PerAxis).
    PerAxisDrag,
    /// The ship has been sent to a point, but gravity and wind are too much for its thrust.
    #[non_exhaustive]
    TooWeak {
        /// The force that staying still takes, in newtons.
        needed: f64,
        /// In newtons.
        thrust: f64,
    },
    /// Even in short steps, Rapier let the body sink into something, so it was held still instead.
    #[non_exhaustive]
    Jammed {
        /// The start of the first such tick, in seconds.
        time: f64,
    },
    /// The engine cut the body's speed.
    #[non_exhaustive]
    SpeedCap {
        /// In m/s.
        cap: f64,
    },
    /// The engine cut the body's spin.
    #[non_exhaustive]
    SpinCap {
        /// In rad/s.
        cap: f64,
    },
    /// f32 is too coarse for the body's motion, so far from the origin: rounding has cost a
    /// centimetre, and a hundredth of the distance travelled.
    #[non_exhaustive]
    Coarse {
        /// The gap between neighbouring positions there, in metres.
        spacing: f64,
        /// Whether the corrected coupling is already in use.
        is_corrected: bool,
    },
    /// The ship's order needs it to turn, and it cannot.
    #[non_exhaustive]
    CannotTurn {
        /// Whether the game has locked its rotation.
        is_locked: bool,
        /// The ship's, in N·m.
        torque: f64,
        /// The size of the game's own torque on it, in N·m.
        against: f64,
    },
    /// The ship's target moves at its top speed or more, and it cannot catch up.
    #[non_exhaustive]
    TargetTooFast {
        /// The target's, in m/s.
        speed: f64,
        /// The ship's, in m/s.
        top_speed: f64,
    },
    /// Staying with the target takes more force than the ship has.
    #[non_exhaustive]
    TargetTooAgile {
        /// In newtons.
        needed: f64,
        /// In newtons.
        available: f64,
    },
    /// The ship's target is gone. A follower has stopped, and an interceptor coasts.
    TargetLost,
    /// The ship steers round obstacles, and has found no way past them to its goal.
    Blocked,
    /// The tick is too long for the body's fins, so a small swing grows where it should die away.
    #[non_exhaustive]
    StiffFins {
        /// The body's speed through the air in the first such tick, in m/s.
        airspeed: f64,
        /// A tick rate that is stable up to twice that speed, in Hz.
        safe_tick_rate: f64,
    },
    /// The ship has got no nearer to its goal for longer than its limits can explain.
    #[non_exhaustive]
    Stalled {
        /// For how long, in seconds.
        time: f64,
    },
    /// The ship could not reach a waypoint, so it came as near as it could and went on.
    #[non_exhaustive]
    WaypointMissed {
        /// The waypoint's index in the route.
        index: usize,
        /// How near it came, in metres.
        distance: f64,
    },
    /// The ship cannot point as its [`Facing`](crate::Facing) asks.
    #[non_exhaustive]
    CannotFace {
        /// How far off it is, in radians.
        angle: f64,
    },
    /// No shot from the ship's weapon can reach its target within 10 s. It points at the target.
    OutOfReach,
    /// The ship cannot circle as fast as it is told, so it flies the fastest circle that it can.
    #[non_exhaustive]
    CircleTooFast {
        /// What was asked, in m/s.
        speed: f64,
        /// In m/s.
        fastest: f64,
    },
    /// The ship's port is inside the station's hull, or has no straight way in. It waits outside.
    #[non_exhaustive]
    PortBlocked {
        /// How far the ship would be inside the hull, in metres.
        overlap: f64,
    },
    /// There is no gravity at the landing point, so there is no up. The ship flies to the point and stops.
    NoGravity,
    /// There is no ground where the ship is to land. It hovers above the point.
    NoGround,
    /// The wind would blow the ship sideways too fast as it straightened up to land. It hovers.
    #[non_exhaustive]
    TooWindy {
        /// The sideways speed that it would land with, in m/s.
        speed: f64,
    },
    /// The ship has landed, but not on its point.
    #[non_exhaustive]
    StoppedShort {
        /// How far from it, in metres.
        distance: f64,
    },
    /// The ship's thrusters cannot turn it both ways, or cannot push it without turning it. The ship
    /// follows its order as far as they allow.
    #[non_exhaustive]
    Uncontrollable {
        /// Whether they can push it in some direction without turning it.
        pushes: bool,
        /// Whether they can turn it anticlockwise.
        turns_left: bool,
        /// Whether they can turn it clockwise.
        turns_right: bool,
    },
}

impl Warning {
    /// A fixed name for programs to match, such as `stiff-drag` or `too-weak`.
    pub fn code(&self) -> &'static str {
        match self {
            Self::StiffDrag { .. } => "stiff-drag",
            Self::StiffFins { .. } => "stiff-fins",
            Self::PerAxisDrag => "per-axis-drag",
            Self::TooWeak { .. } => "too-weak",
            Self::Jammed { .. } => "jammed",
            Self::SpeedCap { .. } => "speed-cap",
            Self::SpinCap { .. } => "spin-cap",
            Self::Coarse { .. } => "coarse-f32",
            Self::CannotTurn { .. } => "cannot-turn",
            Self::TargetTooFast { .. } => "target-too-fast",
            Self::TargetTooAgile { .. } => "target-too-agile",
            Self::TargetLost => "target-lost",
            Self::Blocked => "blocked",
            Self::Stalled { .. } => "stalled",
            Self::WaypointMissed { .. } => "waypoint-missed",
            Self::CannotFace { .. } => "cannot-face",
            Self::OutOfReach => "out-of-reach",
            Self::CircleTooFast { .. } => "circle-too-fast",
            Self::PortBlocked { .. } => "port-blocked",
            Self::NoGravity => "no-gravity",
            Self::NoGround => "no-ground",
            Self::TooWindy { .. } => "too-windy",
            Self::StoppedShort { .. } => "stopped-short",
            Self::Uncontrollable { .. } => "uncontrollable",
        }
    }
}

fn advise_rate(formatter: &mut std::fmt::Formatter<'_>, tick_rate: f64) -> std::fmt::Result {
    write!(formatter, "; use rapier-corrected, or a tick rate of {tick_rate} Hz")?;
    match World::default().with_tick_rate(tick_rate) {
        Ok(_) => Ok(()),
        Err(_) => formatter.write_str(", which is past the limit"),
    }
}

impl std::fmt::Display for Warning {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match *self {
            Self::StiffDrag { z, safe_tick_rate } => {
                write!(
                    formatter,
                    "one tick of drag takes {z:.2} times the body's speed, so it can bounce back \
                     or blow up"
                )?;
                advise_rate(formatter, safe_tick_rate)
            }
            Self::StiffFins { airspeed, safe_tick_rate } => {
                write!(
                    formatter,
                    "at {airspeed:.1} m/s a tick is too long for its fins, so it can fishtail or \
                     tumble"
                )?;
                advise_rate(formatter, safe_tick_rate)
            }
            Self::PerAxisDrag => formatter.write_str(
                "per-axis drag has no sign, so it speeds up leftward and falling motion; real \
                 drag is quadratic",
            ),
            Self::Jammed { time } => write!(
                formatter,
                "at {time:.3} s Rapier could not keep it out of what it was pressed against, so it \
                 was held still; bring the masses closer together, or lower the force or speed"
            ),
            Self::SpeedCap { cap } => write!(
                formatter,
                "the engine holds the speed at its cap of {cap}; in Rapier, set `length_unit` to \
                 your units per metre, or raise `normalized_max_linear_velocity`"
            ),
            Self::SpinCap { cap } => write!(
                formatter,
                "the engine holds the spin at its cap of {cap:.1} rad/s; in Rapier, give the body \
                 `allow_fast_rotation`"
            ),
            Self::Coarse { spacing, is_corrected } => write!(
                formatter,
                "f32 positions are {spacing:.1e} m apart here, which is too coarse for this \
                 motion; {}keep nearer the origin",
                if is_corrected { "" } else { "use rapier-corrected, or " }
            ),
            Self::CannotTurn { is_locked: true, .. } => formatter.write_str(
                "its order needs it to turn, but its rotation is locked; unlock it, or use the \
                 steer drive, which needs no turn to move",
            ),
            Self::CannotTurn { against: 0.0, .. } => {
                formatter.write_str("its order needs it to turn, but it has no torque")
            }
            Self::CannotTurn { torque, against, .. } => write!(
                formatter,
                "its order needs it to turn, but the game's own torque of {against:.2} N·m is too \
                 much for its {torque:.2} N·m"
            ),
            Self::TargetTooFast { speed, top_speed } => write!(
                formatter,
                "it cannot catch its target, which moves at {speed:.2} m/s; its own top speed is \
                 {top_speed:.2} m/s"
            ),
            Self::TargetTooAgile { needed, available } => write!(
                formatter,
                "it cannot keep up with its target: that takes {needed:.2} N, and it has \
                 {available:.2} N"
            ),
            Self::TargetLost => formatter.write_str("its target is gone; give it a new order"),
            Self::Blocked => formatter.write_str(
                "it is blocked: it has found no way round to its goal; move the goal, or give it \
                 a route",
            ),
            Self::Stalled { time } => write!(
                formatter,
                "it has got no nearer to its goal for {time:.1} s; look for what holds it or is in \
                 its way"
            ),
            Self::WaypointMissed { index, distance } => write!(
                formatter,
                "it could come no nearer than {distance:.2} m to the waypoint at index {index}, and \
                 went on; move the waypoint, or what is in the way"
            ),
            Self::CannotFace { angle } => write!(
                formatter,
                "it cannot point as asked, and is {:.0}° off: its engine needs its nose, or it turns \
                 too slowly; use the steer drive, or give it more torque",
                angle.to_degrees()
            ),
            Self::OutOfReach => formatter.write_str(
                "its target is out of its weapon's reach; bring it nearer, or fire faster shots",
            ),
            Self::CircleTooFast { speed, fastest } => write!(
                formatter,
                "it cannot circle at {speed:.2} m/s, so it does at {fastest:.2} m/s; widen the range, or \
                 raise its thrust or top speed"
            ),
            Self::PortBlocked { overlap } => write!(
                formatter,
                "it would be {overlap:.2} m inside the station's hull on its way to the port, so it \
                 waits outside; `offset` is where the ship's centre ends"
            ),
            Self::NoGravity => formatter.write_str(
                "there is no gravity where it is to land, so it waits there; use goto or dock",
            ),
            Self::NoGround => formatter.write_str(
                "there is no ground where it is to land, so it hovers; give the point where its \
                 centre rests",
            ),
            Self::TooWindy { speed } => write!(
                formatter,
                "the wind would land it at {speed:.2} m/s sideways, so it hovers; raise its \
                 touchdown speed or its torque"
            ),
            Self::StoppedShort { distance } => write!(
                formatter,
                "it has landed {distance:.2} m from its point; give the point where its centre \
                 rests, and keep that clear"
            ),
            Self::Uncontrollable { pushes, turns_left, turns_right } => {
                let why = match (turns_left, turns_right) {
                    (false, false) if !pushes => "none of its thrusters works",
                    (false, false) => "none of its thrusters turns it",
                    (false, true) => "none of its thrusters turns it to the left",
                    (true, false) => "none of its thrusters turns it to the right",
                    (true, true) => "its thrusters cannot push it without turning it",
                };
                write!(formatter, "it cannot be controlled: {why}; mend, move or add one")
            }
            Self::TooWeak { needed, thrust } => write!(
                formatter,
                "too weak to hold station: gravity and wind pull with {needed:.2} N, and the \
                 thrust is {thrust:.2} N"
            ),
        }
    }
}

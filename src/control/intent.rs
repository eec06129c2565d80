//! What a ship can be asked to do.

use super::Target;
use crate::error::{Result, finite, finite_vector, positive, require};
use crate::physics::State;

/// The arrow keys that are held. The default is none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Keys {
    pub(super) up: bool,
    pub(super) down: bool,
    pub(super) left: bool,
    pub(super) right: bool,
}

impl Keys {
    settings! {
        /// Asks for top speed along the nose.
        up, with_up: bool;
        /// Asks to stop, and wins over Up. The `forward` drive cannot brake, so it coasts.
        down, with_down: bool;
        /// Asks to turn anticlockwise.
        left, with_left: bool;
        /// Asks to turn clockwise.
        right, with_right: bool;
    }
}

/// What a ship is asked to do. The default is no keys held. A [`Route`](super::Route) owns a list,
/// so it is given with a call of its own.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Intent {
    /// Fly by hand.
    Keys(Keys),
    /// Reach this point, in metres, and stay at rest on it.
    Goto([f64; 2]),
    /// Turn to this heading, in radians, by the shorter way, and stay on it.
    Face(f64),
    /// Reach a moving point, match its velocity, and stay on it: for docking and formations.
    Follow(Target),
    /// Hit a moving point as soon as can be, without braking. After a miss or a hit, the ship
    /// comes round again.
    Intercept(Target),
    /// Fly at this fraction of top speed, in world axes, with the nose along it. Each part is from
    /// -1 to 1, and a stick that is longer than 1 is shortened. At `[0, 0]` the ship stops.
    Stick([f64; 2]),
    /// The arrow keys as amounts from -1 to 1. At -1, 0 and 1 they equal the keys.
    Throttle {
        /// The fraction of its force that the ship uses: as Up if positive, as Down if negative.
        throttle: f64,
        /// The fraction of its turn rate: as Left if positive, as Right if negative.
        turn: f64,
    },
    /// Hold a slot that turns with a leader, and point as the leader does. When the leader turns
    /// faster than the ship can follow, the ship goes round it, and never across.
    Formation {
        /// The leader now. Hand the ship a fresh one whenever you have it, as for a [`Target`].
        leader: State,
        /// `[forward, left]` of the leader's centre of mass, in metres.
        offset: [f64; 2],
    },
    /// Keep a range from a moving point, and go round it.
    #[doc(alias = "orbit", alias = "flee")]
    Circle {
        /// The point to go round.
        centre: Target,
        /// In metres.
        range: f64,
        /// Round the point, in m/s, anticlockwise. At 0 the ship only keeps the range.
        speed: f64,
    },
    /// Go round a moving, turning body to its port, close gently, and stay there.
    ///
    /// Given like this, the station is taken for a disc that reaches the port. The `dock` methods
    /// of the bridge and of a simulation see its true shape.
    Dock {
        /// The station now.
        station: State,
        /// Where the ship's centre ends: `[forward, left]` of the station's, in metres.
        offset: [f64; 2],
        /// The speed at which it closes, in m/s. 0.5 suits most games.
        touchdown_speed: f64,
    },
    /// Come down on a point, upright against the gravity there, and cut the engines. Any other
    /// order takes off again.
    Land {
        /// Where the ship's centre rests, in metres.
        point: [f64; 2],
        /// The speed at which it meets the ground, in m/s. 0.5 suits most games.
        touchdown_speed: f64,
    },
}

impl Default for Intent {
    fn default() -> Self {
        Self::Keys(Keys::default())
    }
}

impl Intent {
    /// Refuses NaN, figures past the limit of ±1e12, and amounts past ±1. Calls that store an
    /// intent do this too.
    pub fn checked(self) -> Result<Self> {
        let amount = |name, value: f64| require(value.abs() <= 1.0, name, value, "from -1 to 1");
        match self {
            Self::Keys(_) => Ok(self),
            Self::Goto(point) => finite_vector("goto", point).map(|_| self),
            Self::Face(heading) => finite("face", heading).map(|_| self),
            Self::Follow(target) | Self::Intercept(target) => target.checked().map(|_| self),
            Self::Formation { leader, offset } => {
                leader.checked().and(finite_vector("offset", offset)).map(|_| self)
            }
            Self::Circle { centre, range, speed } => centre
                .checked()
                .and(positive("range", range))
                .and(finite("speed", speed))
                .map(|_| self),
            Self::Dock { station, offset, touchdown_speed } => {
                station.checked().and(finite_vector("offset", offset))?;
                positive("touchdown_speed", touchdown_speed).map(|_| self)
            }
            Self::Land { point, touchdown_speed } => {
                finite_vector("land", point)?;
                positive("touchdown_speed", touchdown_speed).map(|_| self)
            }
            Self::Stick([x, y]) => amount("stick", x).and(amount("stick", y)).map(|_| self),
            Self::Throttle { throttle, turn } => {
                amount("throttle", throttle).and(amount("turn", turn)).map(|_| self)
            }
        }
    }

    /// For an order that is flown about another body: that body, and the order's own figures.
    #[inline]
    pub(super) fn relative(&self) -> Option<(State, [f64; 3])> {
        match *self {
            Self::Formation { leader, offset: [x, y] } => Some((leader, [x, y, 0.0])),
            Self::Dock { station, offset: [x, y], touchdown_speed } => {
                Some((station, [x, y, touchdown_speed]))
            }
            Self::Circle { centre, range, speed } => Some((centre.state(), [range, speed, 0.0])),
            _ => None,
        }
    }

    pub(super) fn is_same_kind(&self, other: &Self) -> bool {
        std::mem::discriminant(self) == std::mem::discriminant(other)
    }
}

/// The keys, or a throttle, as amounts.
#[derive(Clone, Copy)]
pub(super) struct Levers {
    /// From 0 to 1. It slows the turn even while `down` wins over it.
    pub up: f64,
    pub down: f64,
    /// From -1 to 1, anticlockwise.
    pub turn: f64,
}

impl Levers {
    pub fn new(throttle: f64, turn: f64) -> Self {
        Self {
            up: throttle.clamp(0.0, 1.0),
            down: (-throttle).clamp(0.0, 1.0),
            turn: turn.clamp(-1.0, 1.0),
        }
    }
}

impl From<Keys> for Levers {
    fn from(keys: Keys) -> Self {
        let turn = f64::from(i8::from(keys.left) - i8::from(keys.right));
        Self { up: keys.up.into(), down: keys.down.into(), turn }
    }
}

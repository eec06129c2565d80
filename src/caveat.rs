//! Why a prediction may not be exact, or not what was expected.

/// Why a prediction for a game's own world may not be what was expected. With no caveat, a path
/// is the engine's bit for bit, until the body touches something or the game changes something.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Caveat {
    /// The engine's cap on speed or spin acts on this path, so it is not the one that the forces
    /// give. Without the corrected coupling it is still the one that the engine will fly.
    Capped,
    /// The centre of mass is off the body's origin. The path is the centre of mass's, and the
    /// engine's will differ from it by rounding.
    OffCentreMass,
    /// f32 is too coarse for this motion, so far from the origin. The path is still the engine's.
    Coarse,
    /// The body touches something, which may push it. The path leaves that out.
    Touching,
    /// The body has a joint, which the path leaves out.
    Jointed,
    /// The body is asleep or disabled, or slow enough to fall asleep on the way, and so to stop.
    Asleep,
    /// A ship's controller will change the load that the path holds fixed.
    Piloted,
    /// The game is paused. The path assumes that it goes on with its last steady time step.
    Paused,
    /// The time step changes from tick to tick, or a tick is several steps under one force. The
    /// path assumes one step of the present length in each tick.
    VaryingStep,
    /// Other bodies can change this one's step: `max_ccd_substeps` is over 1, or the world has a
    /// multibody and some body asks for extra solver iterations.
    SharedStep,
    /// The path has Dragline's attractors and coupling, but the body will get neither until it is
    /// attached: to the bridge, or in Bevy by any of Dragline's components.
    NotAttached,
    /// The path ends early, because the custom force is not finite there.
    ForceNotFinite,
    /// Aim stopped searching early, because the paths are chaotic. A hit that it gives is a hit,
    /// but it may have missed others.
    SearchCutShort,
    /// A forecast's body reaches dynamic bodies, or they could reach it, and not all were stepped.
    MovingBodies,
    /// A kinematic body that the game places in each tick could get to a forecast's path. The
    /// forecast has it stand where it was last told to be.
    MovedByGame,
    /// A forecast's body meets several surfaces at once. Rapier's order for them depends on the
    /// whole level, which was not stepped.
    ContactOrder,
    /// A collider that may matter to a forecast asks for hooks, and its level was given none.
    NoHooks,
    /// The game has changed the body since the latest step, and the engine has yet to take that in.
    NotSynced,
    /// The game has a force that turns with the body, or moves the body itself. The path leaves
    /// that out.
    OwnForce,
    /// A shot that should come to rest is still moving at the end of the aim's duration.
    StillMoving,
}

impl std::fmt::Display for Caveat {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(match self {
            Self::Capped => "the engine's cap on speed or spin acts on this path",
            Self::OffCentreMass => {
                "the centre of mass is off the body's origin, so the path is not exact"
            }
            Self::Coarse => "f32 is too coarse for this motion, so far from the origin",
            Self::Touching => "the body touches something, which may push it off this path",
            Self::Jointed => "the body has a joint, which this path leaves out",
            Self::Asleep => "the body is asleep or disabled, or falls asleep on this path",
            Self::Piloted => "the ship's controller will change the load that this path holds",
            Self::Paused => "the game is paused, so this path assumes its last steady time step",
            Self::VaryingStep => "a tick is not one fixed time step, so no path is exact",
            Self::SharedStep => {
                "other bodies can change this one's step, through max_ccd_substeps or through \
                 extra solver iterations in a world with a multibody"
            }
            Self::NotAttached => "the body will fly this path only once it is attached to Dragline",
            Self::ForceNotFinite => "the custom force is not finite where this path ends",
            Self::SearchCutShort => "the paths are chaotic, so aim may have missed some hits",
            Self::MovingBodies => "loose bodies may meet this path, and not all were stepped",
            Self::MovedByGame => "a kinematic body that the game moves may meet this path",
            Self::ContactOrder => {
                "the body meets several surfaces at once, in an order that the whole level decides"
            }
            Self::NoHooks => "a collider on this path asks for hooks, and the level was given none",
            Self::NotSynced => "the game has changed the body, and the engine has yet to see that",
            Self::StillMoving => "the shot is still moving at the end of the duration",
            Self::OwnForce => {
                "the game pushes or moves the body in a way that this path leaves out"
            }
        })
    }
}

/// The set of caveats that are known before a path is flown. It is an array indexed by each
/// variant's discriminant, so that it is `Copy`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Caveats([Option<Caveat>; 32]);

impl Caveats {
    #[inline]
    pub fn add_if(&mut self, applies: bool, caveat: Caveat) {
        if applies {
            self.0[caveat as usize] = Some(caveat);
        }
    }

    pub fn iter(self) -> impl Iterator<Item = Caveat> {
        self.0.into_iter().flatten()
    }
}

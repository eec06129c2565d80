//! Where a body will go.

use bevy::prelude::*;
use dragline::{Caveat, State};

use crate::{narrow, widen};

/// Where a body's centre of mass is, and how it moves.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Motion {
    /// In world axes.
    pub position: Vec2,
    /// In world axes.
    pub velocity: Vec2,
    /// In radians, anticlockwise.
    pub angle: f32,
    /// In rad/s, anticlockwise.
    pub spin: f32,
}

impl Motion {
    /// With no turn and no spin.
    pub fn new(position: Vec2, velocity: Vec2) -> Self {
        Self { position, velocity, ..default() }
    }

    /// For a body whose centre of mass is at its origin.
    pub fn transform(&self) -> Transform {
        Transform::from_translation(self.position.extend(0.0))
            .with_rotation(Quat::from_rotation_z(self.angle))
    }

    pub(crate) fn of(state: &State) -> Self {
        Self {
            position: narrow(state.position()),
            velocity: narrow(state.velocity()),
            angle: state.heading() as f32,
            spin: state.spin() as f32,
        }
    }

    pub(crate) fn state(&self) -> State {
        State::at(widen(self.position))
            .with_velocity(widen(self.velocity))
            .with_heading(self.angle.into())
            .with_spin(self.spin.into())
    }
}

/// At rest at that point.
impl From<Vec2> for Motion {
    fn from(position: Vec2) -> Self {
        Self::new(position, Vec2::ZERO)
    }
}

/// Where a previewed body meets something solid.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The entity with the collider.
    pub entity: Entity,
    /// In seconds from the preview's start.
    pub time: f32,
    /// The tick that it falls in, counted from 1.
    pub tick: usize,
    /// Where the two surfaces meet.
    pub point: Vec2,
    /// The unit vector from the surface towards the body.
    pub normal: Vec2,
    /// Where the body's centre is as they meet.
    pub position: Vec2,
}

/// A flight, worked out ahead.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Preview {
    /// The motion now, and then after each tick. If a hit stops the preview, they end with the
    /// last tick before it.
    pub motions: Vec<Motion>,
    /// Every hit, in order of time.
    pub hits: Vec<Hit>,
    /// The one that stops it, if any does.
    pub stopped_by: Option<Hit>,
    /// Why the real flight may differ. With none, each motion is the engine's bit for bit, as long
    /// as the game changes nothing on the way.
    pub caveats: Vec<Caveat>,
}

impl Preview {
    /// The line to draw, up to where the body stops.
    pub fn points(&self) -> impl Iterator<Item = Vec2> {
        let ticks = self.motions.iter().map(|motion| motion.position);
        ticks.chain(self.stopped_by.map(|hit| hit.position))
    }

    pub(crate) fn doubt(&mut self, caveats: impl IntoIterator<Item = Caveat>) {
        for caveat in caveats {
            if !self.caveats.contains(&caveat) {
                self.caveats.push(caveat);
            }
        }
    }
}

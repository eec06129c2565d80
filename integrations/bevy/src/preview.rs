//! Where a body will go.

use bevy::prelude::*;
use dragline::{Caveat, End, Forecast, Impact, State};

use crate::{narrow, widen};

/// Where a body's centre of mass is, and how it moves.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Motion {
    /// The position, in world axes.
    pub position: Vec2,
    /// The velocity, in world axes.
    pub velocity: Vec2,
    /// The angle, in radians anticlockwise.
    pub angle: f32,
    /// The angular velocity, in rad/s anticlockwise.
    pub spin: f32,
}

impl Motion {
    /// A motion whose angle and spin are zero.
    pub fn new(position: Vec2, velocity: Vec2) -> Self {
        Self { position, velocity, ..default() }
    }

    /// The transform of a body in this motion, if its centre of mass is at its origin.
    pub fn transform(&self) -> Transform {
        // For about one angle in a hundred, Rapier's f32 sine or cosine is a bit away from a
        // preview's rounded f64 one. The next f32 angle that has no such difference is used.
        let rounds_alike = |rotation: &Quat| {
            let angle = angle_in_rapier(*rotation);
            let (sin, cos) = f64::from(angle).sin_cos();
            ops::sin_cos(angle) == (sin as f32, cos as f32)
        };
        let angles = std::iter::successors(Some(self.angle), |angle| Some(angle.next_up()));
        let rotation = angles.take(16).map(Quat::from_rotation_z).find(rounds_alike);
        Transform::from_translation(self.position.extend(0.0))
            .with_rotation(rotation.unwrap_or(Quat::from_rotation_z(self.angle)))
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

/// A rotation reaches Rapier through a matrix, which can change the last bit of its angle.
pub(crate) fn angle_in_rapier(rotation: Quat) -> f32 {
    GlobalTransform::from_rotation(rotation).compute_transform().rotation.to_scaled_axis().z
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
    /// The time, in seconds from the preview's start.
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

impl Hit {
    pub(crate) fn of<T: Copy>(
        impact: &Impact<T>,
        entity_of: impl Fn(T) -> Option<Entity>,
    ) -> Option<Self> {
        Some(Self {
            entity: entity_of(impact.what)?,
            time: impact.time as f32,
            tick: impact.tick,
            point: narrow(impact.point),
            normal: narrow(impact.normal),
            position: narrow(impact.position),
        })
    }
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
    /// The hit that stops the preview, if any does.
    pub stopped_by: Option<Hit>,
    /// Why the real flight may differ. With none, each motion is the engine's bit for bit, as long
    /// as the game changes nothing on the way.
    pub caveats: Vec<Caveat>,
    /// How many ticks no caveat touches: `motions[..=exact_ticks]` are the engine's bit for bit.
    pub exact_ticks: usize,
}

impl Preview {
    /// The line to draw, up to where the body stops.
    pub fn points(&self) -> impl Iterator<Item = Vec2> {
        let ticks = self.motions.iter().map(|motion| motion.position);
        ticks.chain(self.stopped_by.map(|hit| hit.position))
    }

    /// The library's forecast in Bevy's terms. `entity_of` finds the entity that has a collider.
    pub(crate) fn of<T: Copy>(
        forecast: &Forecast<T>,
        entity_of: impl Fn(T) -> Option<Entity>,
    ) -> Self {
        let hits: Vec<Hit> =
            forecast.hits.iter().filter_map(|it| Hit::of(it, &entity_of)).collect();
        let stopped_by = hits.last().copied().filter(|_| forecast.end == End::Hit);
        let states = forecast.states.iter().take(stopped_by.map_or(usize::MAX, |hit| hit.tick));
        let motions: Vec<Motion> = states.map(Motion::of).collect();
        let exact_ticks = forecast.exact_ticks.min(motions.len().saturating_sub(1));
        Self { motions, hits, stopped_by, caveats: forecast.caveats.clone(), exact_ticks }
    }

    /// Adds caveats that apply from the first tick.
    #[cfg(feature = "bevy_rapier_0_37")]
    pub(crate) fn doubt(&mut self, caveats: impl IntoIterator<Item = Caveat>) {
        for caveat in caveats {
            self.exact_ticks = 0;
            self.add_caveats([caveat]);
        }
    }

    pub(crate) fn add_caveats(&mut self, caveats: impl IntoIterator<Item = Caveat>) {
        for caveat in caveats {
            if !self.caveats.contains(&caveat) {
                self.caveats.push(caveat);
            }
        }
    }
}

//! Random levels in which the straight way to a target is blocked, and the scan that aim must match.

use std::f64::consts::TAU;

use dragline::rapier_0_36::Bridge;
use dragline::{Aim, Drag, LevelSolution, State, Until};
use rapier2d::prelude::*;

use super::levels::{Dice, Grenade};

const SPEED: f64 = 25.0;
const TICKS: u64 = 300;

pub struct Puzzle {
    pub world: PhysicsWorld,
    pub grenade: Grenade,
    pub target: [f64; 2],
    pub radius: f64,
}

impl Puzzle {
    /// Even seeds give a room seen from above, and odd ones hills seen from the side.
    pub fn new(seed: u64) -> Self {
        let (mut dice, mut world) = (Dice(seed), PhysicsWorld::new());
        let mut fix = |collider: ColliderBuilder, at: Vector, angle: f32| {
            world.insert_collider(collider.position(Pose::new(at, angle)).restitution(0.8), None);
        };
        let (muzzle, target) = ([-18.0, 6.0], dice.point([8.0, 18.0], [3.0, 12.0]));
        let is_a_room = seed.is_multiple_of(2);
        let outline: Vec<Vector> = if is_a_room {
            [[-22.0, -3.0], [-22.0, 22.0], [22.0, 22.0], [22.0, -3.0], [-22.0, -3.0]]
                .map(Vector::from)
                .into()
        } else {
            let phase = dice.between(0.0, 6.0);
            let hills = |x: f32| Vector::new(x, 1.5 * (x / 5.0 + phase).sin() + 0.3 * x.sin());
            (-40..=40).rev().map(|x| hills(x as f32)).collect()
        };
        fix(ColliderBuilder::oriented_polyline(outline, None), Vector::ZERO, 0.0);
        // A screen in front of the target, and a roof over it.
        fix(ColliderBuilder::cuboid(0.3, 3.5), target + Vector::new(-5.0, 1.5), 0.0);
        fix(ColliderBuilder::cuboid(2.0, 0.2), target + Vector::new(-1.0, 3.0), 0.0);
        for _ in 0..6 {
            let (size, at) =
                (dice.point([0.4, 2.5], [0.2, 1.0]), dice.point([-12.0, 24.0], [0.0, 20.0]));
            let shape = if dice.one_in(4) {
                ColliderBuilder::ball(size.y)
            } else {
                ColliderBuilder::cuboid(size.x, size.y)
            };
            fix(shape, at, dice.between(0.0, 3.0));
        }
        let mut grenade = Grenade::ball(0.1, muzzle, [0.0, 0.0]);
        if is_a_room {
            (world.gravity, grenade.drag) = (Vector::ZERO, Drag::default());
        }
        let radius = f64::from(dice.between(0.2, 0.8));
        Self { world, grenade, target: target.as_dvec2().into(), radius }
    }

    pub fn aim(&self) -> Aim {
        let aim = Aim::new(self.grenade.launch, SPEED, self.target).unwrap();
        aim.with_hit_radius(self.radius).unwrap().with_duration(TICKS as f64 / 60.0).unwrap()
    }

    pub fn solve(&self, bounces: u32) -> LevelSolution<ColliderHandle> {
        Bridge::new().aim_through(&self.world, &self.grenade.shot(), &self.aim(), bounces).unwrap()
    }

    pub fn fired_at(&self, velocity: [f64; 2]) -> Grenade {
        Grenade { launch: self.grenade.launch.with_velocity(velocity), ..self.grenade.clone() }
    }

    /// How many of `count` evenly spread angles hit with one bounce or none.
    pub fn scan(&self, count: u32) -> usize {
        let (shot, until) = (self.grenade.shot(), Until::ticks(TICKS).or_bounces(1));
        let hits = |index: &u32| {
            let launch =
                self.grenade.launch.launched(SPEED, TAU * f64::from(*index) / f64::from(count));
            let forecast = Bridge::new().forecast_shot(&self.world, &shot, launch, until).unwrap();
            let stopped = usize::from(forecast.end == dragline::End::Hit);
            self.miss_of(&forecast.states[..forecast.states.len() - stopped]) <= self.radius
        };
        (0..count).filter(hits).count()
    }

    /// The closest approach to the target, along straight lines between `states`.
    pub fn miss_of(&self, states: &[State]) -> f64 {
        let offset = |state: &State| [0, 1].map(|axis| state.position()[axis] - self.target[axis]);
        let squared = states.windows(2).map(|pair| {
            let ([x, y], [next_x, next_y]) = (offset(&pair[0]), offset(&pair[1]));
            let (dx, dy) = (next_x - x, next_y - y);
            let share = (-(x * dx + y * dy) / (dx * dx + dy * dy).max(1e-300)).clamp(0.0, 1.0);
            (x + share * dx).powi(2) + (y + share * dy).powi(2)
        });
        squared.fold(f64::INFINITY, f64::min).sqrt()
    }
}

//! Seeded scenes that cross drives, orders, weather, planets, terrain, joints and company.

use std::f32::consts::{FRAC_PI_2, TAU};

use dragline::rapier_0_36::Bridge;
use dragline::{Attractor, Body, Drag, Drive, Facing, Intent, Result, Route, Ship, Weapon};
use rapier2d::prelude::*;

use super::terrain::{Terrain, pick};
use crate::forecast::levels::Dice;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Order {
    Goto,
    Route,
    Follow,
    Intercept,
    /// A `goto` into a closed pen, which has no way.
    Penned,
    Circle,
    Dock,
    Land,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Company {
    Alone,
    /// Ships that come from both sides.
    Crowd,
    /// Followers of the first ship.
    Escorts,
    /// Crates that drift across the way.
    Crates,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Joints {
    None,
    Pods,
    /// A load of 0.3 of the ship's mass on a rope.
    Tow,
}

/// Lengths are in metres, for ships of radius 0.5 m. Gravity and the pull at a planet's surface are
/// fractions of the ships' acceleration, and the wind is a fraction of their top speed.
#[derive(Clone, Copy, Debug)]
pub struct Features {
    pub drive: Drive,
    pub order: Order,
    pub terrain: Terrain,
    pub company: Company,
    pub joints: Joints,
    pub gravity: f32,
    pub planet: f32,
    pub wind: f32,
    pub has_keel: bool,
    pub push: f32,
    pub top_speed: f32,
}

pub struct Scene {
    pub features: Features,
    pub world: PhysicsWorld,
    pub bridge: Bridge,
    pub ships: Vec<(RigidBodyHandle, Ship)>,
    /// Where each ship that is to land may touch the ground.
    pub pads: Vec<(RigidBodyHandle, Vector)>,
}

impl Features {
    fn new(dice: &mut Dice, has_headings: bool) -> Self {
        use {Company::*, Drive::*, Order::*, Terrain::*};
        let mut features = Self {
            drive: pick(dice, &[Steer, Steer, Split, Decomposed, Forward, Forward, Forward]),
            order: pick(dice, &[Goto, Goto, Goto, Route, Route, Follow, Intercept, Goto, Penned]),
            terrain: pick(dice, &[Open, Open, Rocks, Rocks, Hill, Door, Maze]),
            company: pick(dice, &[Alone, Crowd, Crowd, Escorts, Crates]),
            joints: pick(
                dice,
                &[Joints::None, Joints::None, Joints::None, Joints::Pods, Joints::Tow],
            ),
            gravity: pick(dice, &[0.0, 0.0, 1.0]) * dice.between(0.05, 0.5),
            planet: pick(dice, &[0.0, 0.0, 0.0, 1.0]) * dice.between(0.1, 0.6),
            wind: pick(dice, &[0.0, 0.0, 1.0]) * dice.between(-0.2, 0.2),
            has_keel: pick(dice, &[false, false, false, true]),
            push: dice.between(4.0, 25.0),
            top_speed: dice.between(4.0, 14.0),
        };
        if has_headings {
            features.order = pick(dice, &[Goto, Circle, Circle, Dock, Dock, Land, Land]);
        }
        if features.order == Land {
            // A pad is level, and a load on a rope would reach it first.
            (features.gravity, features.planet) = (features.gravity.max(0.2), 0.0);
            features.joints = Joints::None;
        }
        // Escorts would be in the way of a leader that comes to a port or the ground, and could not
        // keep up with one that circles.
        if has_headings && features.company == Escorts {
            features.order = Goto;
        }
        // A planet needs the middle of the scene, and the crates need room to drift.
        features.planet = features.planet.min(0.7 - features.gravity);
        if features.terrain != Open {
            features.planet = 0.0;
        }
        if features.company == Crates && !matches!(features.terrain, Open | Rocks) {
            features.company = Alone;
        }
        features
    }
}

impl Scene {
    /// With `has_headings`, ships circle, dock and land, escorts fly in their leader's frame, and ships
    /// that push any way face or attack.
    pub fn new(seed: u64, has_headings: bool) -> Result<Self> {
        let dice = &mut Dice(seed);
        let features = Features::new(dice, has_headings);
        let bridge =
            if pick(dice, &[false, false, true]) { Bridge::corrected() } else { Bridge::new() };
        let mut scene = Self {
            features,
            world: PhysicsWorld::new(),
            bridge,
            ships: Vec::new(),
            pads: Vec::new(),
        };
        scene.world.gravity = Vector::NEG_Y * (features.gravity * features.push);
        scene.world.integration_parameters.dt = 1.0 / pick(dice, &[30.0, 60.0]);
        scene.bridge.set_wind([(features.wind * features.top_speed).into(), 0.0])?;
        features.terrain.colliders(dice).into_iter().for_each(|it| scene.add_fixed(it));
        if features.planet > 0.0 {
            let radius = dice.between(4.0, 14.0);
            let strength = features.planet * features.push * radius * radius;
            scene.bridge.set_attractors([
                Attractor::new([0.0, 0.0], strength.into())?.with_radius(radius.into())?
            ]);
            scene.add_fixed(ColliderBuilder::ball(radius));
        }

        let count = match features.company {
            Company::Alone | Company::Crates => 1,
            Company::Crowd | Company::Escorts => pick(dice, &[2, 3, 4, 6]),
        };
        let (lift, spacing) = (dice.between(2.0, 6.0), dice.between(2.0, 4.0));
        for index in 0..count {
            let is_escort = features.company == Company::Escorts && index > 0;
            let side = if index % 2 == 1 && !is_escort { 1.0 } else { -1.0 };
            let row = |place: usize| lift + spacing * place as f32;
            let start = Vector::new(side * dice.between(22.0, 23.0), row(index));
            let (body, ship) = scene.add_ship(dice, start, is_escort)?;
            if is_escort {
                let offset = Vector::from_angle(TAU * index as f32 / 5.0) * (1.0 + spacing);
                let offset = [offset.x.into(), offset.y.into()];
                let (world, leader) = (&scene.world, scene.ships[0].0);
                if has_headings {
                    scene.bridge.join_formation(world, body, ship, leader, offset)?;
                } else {
                    scene.bridge.follow(world, body, ship, leader, offset)?;
                }
            } else {
                let goal = Vector::new(-side * 30.0, 5.0 + 1.5 * row(count - 1 - index));
                // Each circle, station and pad has a place of its own.
                let apart = if has_headings { 6.0 + 14.0 * index as f32 } else { 0.0 };
                scene.give_order(dice, body, ship, goal - Vector::X * (side * apart))?;
            }
            if has_headings && features.drive != Drive::Forward && !features.has_keel {
                let beacon = RigidBodyBuilder::fixed().translation(Vector::new(0.0, -50.0));
                let (target, weapon) =
                    (scene.world.bodies.insert(beacon), Weapon::new(&Body::default(), 500.0)?);
                let facings = [
                    Facing::Auto,
                    Facing::Heading(1.0),
                    Facing::Body(target),
                    Facing::Attack { target, weapon, radius: 1.0 },
                ];
                scene.bridge.set_facing(&scene.world, body, pick(dice, &facings))?;
            }
        }
        for lane in (0..3_u8).filter(|_| features.company == Company::Crates) {
            // The lanes lie between the rocks, and each crate is about where the ship will be.
            let (x, speed) =
                (12.0 * (f32::from(lane) - 1.0), dice.between(-0.25, 0.25) * features.top_speed);
            let y = lift + 3.0 - speed * (x + 26.0) / features.top_speed;
            let body = RigidBodyBuilder::kinematic_velocity_based().translation(Vector::new(x, y));
            let shape = ColliderBuilder::cuboid(dice.between(0.5, 1.5), dice.between(0.5, 2.0));
            let (_, collider) = scene.world.insert(body.linvel(Vector::Y * speed), shape);
            scene.bridge.avoid_collider(collider);
        }
        Ok(scene)
    }

    fn add_fixed(&mut self, collider: ColliderBuilder) {
        self.bridge.avoid_collider(self.world.insert_collider(collider, None));
    }

    fn add_ship(
        &mut self,
        dice: &mut Dice,
        start: Vector,
        is_escort: bool,
    ) -> Result<(RigidBodyHandle, Ship)> {
        let Features { drive, joints, push, top_speed, .. } = self.features;
        let (mass, is_pulled) =
            (dice.between(0.5, 50.0), self.features.gravity + self.features.planet > 0.0);
        // A rocket that starts nose down falls until it has turned, whatever its autopilot does.
        let heading = if is_pulled { FRAC_PI_2 } else { dice.between(0.0, TAU) };
        let at = |offset: Vector| {
            RigidBodyBuilder::dynamic()
                .translation(start + Vector::from_angle(heading).rotate(offset))
                .rotation(heading)
        };
        let hull = ColliderBuilder::ball(if joints == Joints::Pods { 0.3 } else { 0.5 });
        let (body, collider) = self.world.insert(at(Vector::ZERO), hull.mass(mass));
        // With pods, the hull that others steer round is a sensor that covers them.
        let cover = ColliderBuilder::ball(0.5).sensor(true).density(0.0);
        let collider = if joints == Joints::Pods {
            self.world.insert_collider(cover, Some(body))
        } else {
            collider
        };
        self.bridge.avoid_collider(collider);
        if joints == Joints::Pods {
            for offset in [Vector::new(-0.15, 0.2), Vector::new(-0.15, -0.2)] {
                let (pod, _) =
                    self.world.insert(at(offset), ColliderBuilder::ball(0.1).mass(mass / 4.0));
                let joint = FixedJointBuilder::new().local_anchor1(offset).contacts_enabled(false);
                self.world.insert_impulse_joint(body, pod, joint);
            }
        } else if joints == Joints::Tow {
            let load = ColliderBuilder::ball(0.2).sensor(true).mass(0.3 * mass);
            let (load, _) = self.world.insert(at(Vector::NEG_X * 1.5), load);
            self.bridge.set_drag(
                &self.world,
                load,
                Drag::default().with_linear(f64::from(0.3 * mass))?,
            )?;
            self.world.insert_impulse_joint(body, load, RopeJointBuilder::new(1.5));
        }

        // An escort is quicker than its leader, or it could never catch up.
        let (whole, edge) = (
            mass * if joints == Joints::None { 1.0 } else { 1.5 },
            if is_escort { 1.5 } else { 1.0 },
        );
        let k = f64::from(0.3 * whole * push / (top_speed * top_speed));
        if self.features.wind != 0.0 || self.features.has_keel {
            let keel = if self.features.has_keel { 6.0 * k } else { 0.0 };
            self.bridge.set_drag(&self.world, body, Drag::quadratic(k)?.with_side_drag(keel)?)?;
        }
        let ship = Ship::default().with_drive(drive).with_avoidance(0.5)?;
        let ship = ship
            .with_thrust((edge * push * whole).into())?
            .with_max_speed((edge * top_speed).into())?;
        let ship = ship.with_torque((0.125 * mass * dice.between(8.0, 40.0)).into())?;
        self.ships.push((body, ship.with_max_turn_rate(dice.between(2.5, 6.0).into())?));
        Ok(self.ships[self.ships.len() - 1])
    }

    fn give_order(
        &mut self,
        dice: &mut Dice,
        body: RigidBodyHandle,
        ship: Ship,
        goal: Vector,
    ) -> Result<()> {
        let point = |at: Vector| [f64::from(at.x), f64::from(at.y)];
        let outward = Vector::X * goal.x.signum();
        let drift = outward * (0.15 * self.features.top_speed);
        let mut add_target = || {
            let target =
                RigidBodyBuilder::kinematic_velocity_based().translation(goal).linvel(drift);
            self.world.bodies.insert(target)
        };
        match self.features.order {
            Order::Goto => self.bridge.steer(&self.world, body, ship, Intent::Goto(point(goal))),
            Order::Follow => {
                let target = add_target();
                self.bridge.follow(&self.world, body, ship, target, [0.0, 0.0])
            }
            Order::Intercept => {
                let target = add_target();
                self.bridge.intercept(&self.world, body, ship, target, 1.0)
            }
            Order::Circle => {
                let Features { push, top_speed, .. } = self.features;
                let (centre, speed) = (add_target(), (0.3 * top_speed).min((0.5 * push).sqrt()));
                self.bridge.circle(&self.world, body, ship, centre, 4.0, speed.into())
            }
            Order::Dock => {
                let station = add_target();
                self.world.bodies[station].set_angvel(dice.between(-0.15, 0.15), true);
                let hull =
                    self.world.insert_collider(ColliderBuilder::cuboid(1.5, 1.0), Some(station));
                self.bridge.avoid_collider(hull);
                self.bridge.dock(&self.world, body, ship, station, [2.3, 0.0], 0.5)
            }
            Order::Land => {
                self.add_fixed(ColliderBuilder::cuboid(2.0, 0.5).translation(goal - Vector::Y));
                self.pads.push((body, goal));
                let intent = Intent::Land { point: point(goal), touchdown_speed: 0.5 };
                self.bridge.steer(&self.world, body, ship, intent)
            }
            Order::Route => {
                let [near, far] =
                    [-19.0, 20.0].map(|x| outward * x + Vector::Y * dice.between(3.0, 20.0));
                self.bridge.set_route(
                    &self.world,
                    body,
                    ship,
                    &Route::new([near, far, goal].map(point), 1.0)?,
                )
            }
            Order::Penned => {
                let corners = (0..=6_u8)
                    .map(|corner| goal + Vector::from_angle(TAU * f32::from(corner % 6) / 6.0));
                self.add_fixed(ColliderBuilder::polyline(corners.collect(), None));
                self.bridge.steer(&self.world, body, ship, Intent::Goto(point(goal)))
            }
        }
    }
}

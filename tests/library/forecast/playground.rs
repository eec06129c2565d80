//! Small random levels that use all of Rapier's features, each made from one seed.

use dragline::rapier_0_36::Bridge;
use dragline::{Attractor, CustomForce, Drag, Intent, Ship, State};
use rapier2d::prelude::*;

use super::levels::{Dice, Grenade};

/// Colliders that ask for hooks are one-way platforms and conveyor belts, or trapdoors that are
/// open to every other body.
pub struct Hooks;

impl PhysicsHooks for Hooks {
    fn filter_contact_pair(&self, pair: &PairFilterContext) -> Option<SolverFlags> {
        let sum = pair.collider1.into_raw_parts().0 + pair.collider2.into_raw_parts().0;
        sum.is_multiple_of(2).then(SolverFlags::default)
    }

    fn modify_solver_contacts(&self, pair: &mut ContactModificationContext) {
        pair.update_as_oneway_platform(Vector::Y, 0.5);
        let contacts = pair.rigid_mut().into_iter().flat_map(|it| it.solver_contacts.iter_mut());
        contacts.for_each(|contact| contact.tangent_velocity.x = 6.0);
    }
}

/// A level about 24 m wide, with its ground near y = 0.
pub struct Playground {
    pub world: PhysicsWorld,
    pub bridge: Bridge,
    pub dice: Dice,
    /// What was built and done, for the report of a fault.
    pub log: Vec<&'static str>,
}

impl Playground {
    pub fn new(seed: u64) -> Self {
        let (mut dice, mut world) = (Dice(seed), PhysicsWorld::new());
        let parameters = &mut world.integration_parameters;
        parameters.dt = 1.0 / dice.pick([60.0, 60.0, 30.0]);
        parameters.num_solver_iterations = dice.pick([4, 4, 4, 1, 2, 6]);
        parameters.max_ccd_substeps = if dice.one_in(10) { dice.pick([0, 2, 4]) } else { 1 };
        parameters.contact_recycling = !dice.one_in(8);
        parameters.length_unit = dice.pick([1.0, 1.0, 1.0, 0.5, 2.0]);
        world.broad_phase.adaptive_change_detection_margin = dice.one_in(6);
        world.gravity *= if dice.one_in(10) { 0.0 } else { 1.0 };
        let bridge = if dice.one_in(3) { Bridge::corrected() } else { Bridge::new() };
        let mut game = Self { world, bridge, dice, log: Vec::new() };
        game.ground();
        (0..game.dice.below(4)).for_each(|_| game.add_feature());
        if !game.dice.one_in(6) {
            game.run(2);
            game.settle();
        }
        game
    }

    pub fn run(&mut self, ticks: usize) {
        for _ in 0..ticks {
            self.bridge.step_with(&mut self.world, |it| it.step_with_events(&Hooks, &())).unwrap();
        }
    }

    /// Steps until all bodies sleep, or for 60 ticks.
    pub fn settle(&mut self) {
        for _ in 0..6 {
            self.run(10 * self.world.islands.num_active_bodies().min(1));
        }
    }

    fn ground(&mut self) {
        let swell = self.dice.pick([0.0, 0.3, 0.8]);
        let point = |x: i16| Vector::new(2.0 * f32::from(x), swell * (f32::from(x).sin() - 1.0));
        let points: Vec<Vector> = (-10..=10).rev().map(point).collect();
        let below = Vector::NEG_Y;
        let (name, ground) = match self.dice.below(8) {
            0 => ("polyline", ColliderBuilder::polyline(points, None)),
            1 => ("oriented", ColliderBuilder::oriented_polyline(points, None)),
            2 => {
                let heights = points.iter().map(|point| point.y).collect();
                ("heights", ColliderBuilder::heightfield(heights, Vector::new(40.0, 1.0)))
            }
            3 => {
                let corners = points.iter().flat_map(|&top| [top, top + 2.0 * below]).collect();
                let strip = (0..40).map(|first| [first, first + 1, first + 2]).collect();
                ("mesh", ColliderBuilder::trimesh(corners, strip).unwrap())
            }
            4 => {
                let cells: Vec<_> = (-20..20).map(|x| IVector::new(x, -1)).collect();
                ("voxels", ColliderBuilder::voxels(Vector::ONE, &cells))
            }
            5 => ("half-space", ColliderBuilder::new(SharedShape::halfspace(Vector::Y))),
            _ => ("slab", ColliderBuilder::cuboid(200.0, 1.0).translation(below)),
        };
        self.log.push(name);
        self.world.insert_collider(ground, None);
    }

    /// Any shape that has a mass, with any material and filters.
    pub fn collider(&mut self, size: f32) -> ColliderBuilder {
        let dice = &mut self.dice;
        let corners =
            [[-1.0, -0.8], [1.0, -0.8], [0.3, 1.0], [-0.7, 0.6]].map(|it| Vector::from(it) * size);
        let [a, b, c, _] = corners;
        let part =
            |x: f32| (Pose::new(Vector::X * x * size, 0.0), SharedShape::cuboid(size / 2.0, size));
        let collider = match dice.below(14) {
            0 => ColliderBuilder::capsule_x(size, size / 2.0),
            1 => ColliderBuilder::triangle(a, b, c),
            2 => ColliderBuilder::convex_hull(&corners).unwrap(),
            3 => ColliderBuilder::round_cuboid(size, size / 2.0, size / 4.0),
            4 => ColliderBuilder::compound(vec![part(-0.5), part(0.5)]),
            5 => ColliderBuilder::round_convex_hull(&corners, size / 5.0).unwrap(),
            6..10 => ColliderBuilder::ball(size),
            _ => ColliderBuilder::cuboid(size, size),
        };
        let collider =
            collider.friction(dice.between(0.2, 1.0)).restitution(dice.pick([0.0, 0.0, 0.7]));
        let group =
            InteractionGroups::all().with_memberships(Group::GROUP_2).with_filter(Group::GROUP_1);
        match dice.below(40) {
            0 => collider.restitution(1.6).restitution_combine_rule(CoefficientCombineRule::Max),
            1 => collider.friction_combine_rule(CoefficientCombineRule::Multiply),
            2 => collider.contact_skin(0.05),
            3 => collider.sensor(true),
            4 => collider.collision_groups(group),
            5 => collider.solver_groups(group),
            6 => collider.density(dice.pick([0.02, 50.0])),
            7 => collider.active_hooks(ActiveHooks::FILTER_CONTACT_PAIRS),
            8 => collider.active_collision_types(ActiveCollisionTypes::all()),
            9 => collider.translation(Vector::X * size / 2.0),
            _ => collider,
        }
    }

    /// A dynamic body with any of the builder's settings.
    fn body(&mut self) -> RigidBodyBuilder {
        let (body, dice) = (RigidBodyBuilder::dynamic(), &mut self.dice);
        match dice.below(36) {
            0..4 => body.ccd_enabled(true),
            4 => body.soft_ccd_prediction(1.0),
            5 => body.dominance_group(dice.pick([-1, 1])),
            6 => body.lock_rotations(),
            7 => body.locked_axes(LockedAxes::TRANSLATION_LOCKED_Y),
            8 => body.gravity_scale(dice.pick([0.0, -0.3, 2.0])),
            9 => body.linear_damping(1.0).angular_damping(3.0),
            10 => body.additional_solver_iterations(3),
            11 => body.additional_pgs_iterations(2),
            12 => body.additional_mass(3.0),
            13 => body.can_sleep(false),
            14 => body.allow_fast_rotation(true),
            _ => body,
        }
    }

    pub fn place(&mut self) -> Vector {
        self.dice.point([-6.0, 12.0], [1.5, 9.0])
    }

    pub fn add_crate(&mut self, at: Vector, is_asleep: bool) -> RigidBodyHandle {
        let (body, collider) = (self.body().translation(at), self.collider(0.5));
        let body = if is_asleep { body.sleeping(true) } else { body };
        let body = self.world.insert(body, collider).0;
        // Sleeping sooner leaves more of the campaign's time for previews.
        self.world.bodies[body].activation_mut().time_until_sleep = 0.1;
        body
    }

    /// A joint of any kind, from a point `length` above the second body.
    pub fn joint(&mut self, length: f32) -> GenericJoint {
        let (down, dice) = (Vector::NEG_Y * length, &mut self.dice);
        let hinge = RevoluteJointBuilder::new().local_anchor2(-down);
        let slider = PrismaticJointBuilder::new(Vector::X).local_anchor1(down);
        match dice.below(9) {
            0 | 1 => RopeJointBuilder::new(length).into(),
            2 => SpringJointBuilder::new(length * dice.between(0.2, 3.0), 200.0, 3.0).into(),
            3 => FixedJointBuilder::new().local_anchor1(down).into(),
            4 => hinge.motor_velocity(dice.between(-6.0, 6.0), 100.0).into(),
            5 => slider.motor_position(dice.between(-9.0, 9.0), 300.0, 10.0).into(),
            6 => slider.limits([-1.0, 1.0]).into(),
            7 => PinSlotJointBuilder::new(Vector::X).local_anchor1(down).into(),
            _ => hinge.into(),
        }
    }

    pub fn add_feature(&mut self) {
        let (at, up) = (self.place(), Vector::Y);
        let plank = ColliderBuilder::cuboid(1.5, 0.2);
        let name = match self.dice.below(24) {
            0..3 => {
                let size = self.dice.between(0.4, 2.0);
                let (collider, angle) = (self.collider(size), self.dice.between(0.0, 3.0));
                self.world.insert(RigidBodyBuilder::fixed().pose(Pose::new(at, angle)), collider);
                "obstacle"
            }
            3..6 => {
                for level in 0..=self.dice.below(3) {
                    self.add_crate(Vector::new(at.x, 0.5 + level as f32), false);
                }
                "stack"
            }
            6..10 => {
                let hooks =
                    [ActiveHooks::MODIFY_SOLVER_CONTACTS, ActiveHooks::FILTER_CONTACT_PAIRS];
                let hooks =
                    if self.dice.one_in(4) { self.dice.pick(hooks) } else { ActiveHooks::empty() };
                let kinds = [
                    RigidBodyType::Fixed,
                    RigidBodyType::Fixed,
                    RigidBodyType::KinematicPositionBased,
                ];
                let shelf = RigidBodyBuilder::new(self.dice.pick(kinds)).translation(at);
                self.world.insert(shelf, plank.active_hooks(hooks));
                self.add_crate(at + 0.7 * up, false);
                "shelf"
            }
            10..14 => {
                let hook =
                    self.world.insert_body(RigidBodyBuilder::fixed().translation(at + 2.0 * up));
                let (load, joint) = (self.add_crate(at, false), self.joint(2.0));
                self.world.insert_impulse_joint(hook, load, joint);
                "joint"
            }
            14 | 15 => {
                self.add_crate(at, true);
                "inserted asleep"
            }
            16 => {
                let platform = RigidBodyBuilder::kinematic_velocity_based()
                    .translation(at)
                    .linvel(self.dice.point([-4.0, 4.0], [-1.0, 1.0]))
                    .angvel(self.dice.pick([0.0, 3.0]));
                self.world
                    .insert(platform, plank.translation(Vector::X * self.dice.pick([0.0, 2.0])));
                "platform"
            }
            17 => {
                let mut parent = self.world.insert_body(RigidBodyBuilder::fixed().translation(at));
                for _ in 0..2 {
                    let link = self
                        .world
                        .insert(RigidBodyBuilder::dynamic(), ColliderBuilder::ball(0.3))
                        .0;
                    let arm = self.dice.pick([Vector::X, up]);
                    self.world.insert_multibody_joint(
                        parent,
                        link,
                        RevoluteJointBuilder::new().local_anchor2(arm),
                    );
                    parent = link;
                }
                "multibody"
            }
            18 => {
                let rope = SoftBodyBuilder::rope(at, at + 2.0 * up, 4).pinned_particles([3]);
                if self.dice.one_in(2) {
                    self.world.insert_soft_body(SoftBodyBuilder::disk(at, 0.8, 6));
                } else {
                    let (rope, load) =
                        (self.world.insert_soft_body(rope), self.add_crate(at - 0.7 * up, false));
                    self.world.soft_bodies[rope].attach_particle(0, load, &self.world.bodies);
                }
                "soft body"
            }
            19 => {
                let (ship, goal) = (
                    self.world
                        .insert(
                            RigidBodyBuilder::dynamic().translation(at),
                            ColliderBuilder::ball(0.5),
                        )
                        .0,
                    self.place(),
                );
                let engines = Ship::default().with_thrust(30.0).unwrap();
                self.bridge
                    .steer(&self.world, ship, engines, Intent::Goto(goal.as_dvec2().into()))
                    .unwrap();
                "ship"
            }
            20 => {
                // At these distances the bound on their reach decides whether they matter.
                let far = Vector::new(self.dice.between(15.0, 70.0), self.dice.between(0.6, 3.0));
                for _ in 0..self.dice.pick([2, 6]) {
                    let near = far + self.dice.point([-0.3, 0.3], [0.0, 0.3]);
                    self.add_crate(near, false);
                }
                "heap"
            }
            21 => {
                let far = Vector::new(self.dice.between(15.0, 70.0), at.y);
                let thrown = self.add_crate(far, false);
                self.world.bodies[thrown]
                    .set_linvel(self.dice.point([-40.0, 0.0], [-5.0, 8.0]), true);
                "thrown"
            }
            22 => {
                self.world.insert_collider(plank.translation(at).sensor(true), None);
                "sensor"
            }
            _ => {
                let planet = Attractor::new(at.as_dvec2() + 12.0, 300.0).unwrap();
                self.bridge.set_attractors([planet]);
                "planet"
            }
        };
        self.log.push(name);
    }

    pub fn grenade(&mut self) -> Grenade {
        let size = self.dice.between(0.1, 0.35);
        let mut colliders = vec![self.collider(size)];
        if self.dice.one_in(12) {
            colliders.push(ColliderBuilder::ball(size / 2.0).translation(Vector::Y * size));
        }
        let (body, dice) = (self.body(), &mut self.dice);
        let velocity =
            dice.point([0.4, 1.0], [-0.7, 0.3]) * dice.pick([6.0, 14.0, 14.0, 22.0, 60.0]);
        let launch = State::at(dice.point([-10.0, -5.0], [1.0, 6.0]).as_dvec2())
            .with_velocity(velocity.as_dvec2())
            .with_heading(dice.between(-3.0, 3.0).into())
            .with_spin((dice.between(-1.0, 1.0) * dice.pick([0.0, 10.0, 70.0])).into());
        let drag = Drag::quadratic(dice.between(0.0, 0.002).into()).unwrap();
        let drag =
            if dice.one_in(5) { drag.with_lift(0.2, size.into(), 1.2).unwrap() } else { drag };
        let gusts = |_: &State, time: f64| [0.2 * time.sin(), 0.0];
        let force = dice.one_in(8).then(|| CustomForce::new(gusts));
        Grenade { body, colliders, drag, force, launch }
    }
}

//! The parts of the campaign's levels that are particular to bevy_rapier.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_rapier2d::prelude::*;

use crate::engine::*;
use crate::shared::DT;
use crate::shared::campaign::Trial;

/// Lets everything through a collider that asks for hooks.
#[derive(SystemParam)]
struct Ghosts;

impl BevyPhysicsHooks for Ghosts {
    fn filter_contact_pair(&self, _: PairFilterContextView) -> Option<SolverFlags> {
        None
    }
}

pub fn add_engine(app: &mut App, gravity: Vec2, unit: f32) {
    app.insert_resource(TimestepMode::Fixed { dt: DT, substeps: 1 })
        .add_plugins(RapierPhysicsPlugin::<Ghosts>::pixels_per_meter(unit).in_fixed_schedule())
        .add_systems(Startup, move |mut world: Single<&mut RapierConfiguration>| {
            world.gravity = gravity;
        });
}

pub fn set_paused(world: &mut World, is_paused: bool) {
    let mut configuration = world.query::<&mut RapierConfiguration>().single_mut(world).unwrap();
    configuration.physics_pipeline_active = !is_paused;
}

pub fn motion(world: &World, body: Entity) -> Motion {
    let set = world
        .get::<RapierRigidBodySet>(world.get::<RapierContextEntityLink>(body).unwrap().0)
        .unwrap();
    let rigid = &set.bodies[set.entity2body()[&body]];
    let angle = rotation(world, body).as_dvec2().to_angle() as f32;
    let position = rigid.position() * rigid.local_center_of_mass();
    Motion { position, velocity: rigid.linvel(), angle, spin: rigid.angvel() }
}

pub fn shape(trial: &mut Trial, size: f32) -> Collider {
    let other = size * trial.random.between(0.1, 1.0);
    match trial.random.below(8) {
        0 => Collider::cuboid(size, other),
        1 => Collider::round_cuboid(size, other, 0.2 * size),
        2 => Collider::capsule_y(size, other),
        3 => Collider::convex_hull(&[Vec2::X * size, Vec2::Y * other, Vec2::splat(-size)]).unwrap(),
        4 => Collider::compound(vec![
            (Vec2::X * size, 0.0, Collider::ball(other)),
            (Vec2::NEG_X * size, 0.0, Collider::ball(other)),
        ]),
        _ => Collider::ball(size),
    }
}

fn add_surface(trial: &mut Trial, entity: Entity) {
    use CoefficientCombineRule::{Average, Max, Multiply};
    let combine_rule = [Average, Max, Multiply][trial.random.below(3) as usize];
    let coefficient = trial.random.between(0.0, 1.0);
    trial.maybe(2, entity, Restitution { coefficient, combine_rule });
    trial.maybe(3, entity, Friction { coefficient, combine_rule });
    trial.maybe(8, entity, ContactSkin(0.1 * coefficient * trial.unit));
}

pub fn add_ground(trial: &mut Trial) {
    let unit = trial.unit;
    let ground = match trial.random.below(7) {
        0 => Collider::halfspace(Vec2::Y).unwrap(),
        1 => Collider::polyline(trial.hills(), None),
        2 => Collider::heightfield(
            trial.hills().iter().map(|it| it.y).collect(),
            Vec2::new(120.0 * unit, 1.0),
        ),
        3 => {
            let (points, triangles) = trial.mesh();
            Collider::trimesh(points, triangles).unwrap()
        }
        4 => {
            trial.has_voxels = true;
            Collider::voxels_from_points(Vec2::splat(3.0 * unit), &trial.hills())
        }
        5 => {
            let tiles = trial.add((RigidBody::Fixed, Transform::from_xyz(0.0, -unit, 0.0)));
            for index in -8..=8 {
                let place = Transform::from_xyz(index as f32 * 4.0 * unit, 0.0, 0.0);
                trial.game.spawn((Collider::cuboid(2.0 * unit, 0.5 * unit), place, ChildOf(tiles)));
            }
            return;
        }
        _ => Collider::cuboid(100.0 * unit, 0.5 * unit),
    };
    let ground = trial.add((ground, Transform::default()));
    add_surface(trial, ground);
}

pub fn add_scenery(trial: &mut Trial) {
    let (size, place) = (trial.length(0.5, 3.0), trial.pose().transform());
    let collider = match trial.random.below(5) {
        0 => Collider::segment(Vec2::ZERO, Vec2::X * 3.0 * size),
        1 => Collider::triangle(Vec2::ZERO, Vec2::X * size, Vec2::Y * size),
        _ => shape(trial, size),
    };
    let thing = match trial.random.below(8) {
        0 => trial.add((RigidBody::Fixed, collider, place)),
        1 => trial.add((RigidBody::KinematicVelocityBased, collider, place)),
        2 => {
            let body = trial.add((RigidBody::Fixed, place.with_scale(Vec3::splat(1.3))));
            trial.add((collider, Transform::from_xyz(size, 0.0, 0.0), ChildOf(body)))
        }
        3 => {
            let group = trial.add(place);
            trial.add((collider, Transform::default(), ChildOf(group)))
        }
        _ => trial.add((collider, place)),
    };
    add_surface(trial, thing);
    trial.maybe(10, thing, Sensor);
    trial.maybe(12, thing, on_own_layer());
    trial.maybe(12, thing, ActiveHooks::FILTER_CONTACT_PAIRS);
}

pub fn crate_at(centre: Vec2, half: f32) -> impl Bundle {
    let collider = (Collider::cuboid(half, half), ColliderMassProperties::Mass(2.0));
    (RigidBody::Dynamic, collider, moving(centre.into()), Sleeping::default())
}

pub fn add_machine(trial: &mut Trial, start: Motion) {
    let (size, unit) = (trial.length(0.3, 1.0), trial.unit);
    let collider = (shape(trial, size), ColliderMassProperties::Mass(1.0));
    let part = trial.add((RigidBody::Dynamic, collider, moving(start)));
    add_surface(trial, part);
    let above = Motion::from(start.position + Vec2::Y * 2.0 * unit).transform();
    let post = trial.game.spawn((RigidBody::Fixed, above));
    let hinge = RevoluteJointBuilder::new().local_anchor2(Vec2::Y * 2.0 * unit);
    let game = &mut trial.game;
    match trial.random.below(9) {
        0 => game.insert(part, ImpulseJoint::new(post, RopeJointBuilder::new(2.0 * unit))),
        1 => game
            .insert(part, ImpulseJoint::new(post, SpringJointBuilder::new(6.0 * unit, 40.0, 0.1))),
        2 => game.insert(part, ImpulseJoint::new(post, hinge.motor_velocity(4.0, 50.0))),
        3 => game.insert(part, MultibodyJoint::new(post, hinge)),
        4 => game.insert(part, (Dominance::group(3), AdditionalSolverIterations(2))),
        5 => game.insert(part, Sleeping { sleeping: true, ..default() }),
        6 => game.insert(part, PdController::default()),
        7 => game.insert(part, RigidBody::KinematicPositionBased),
        _ => _ = game.spawn((SoftBody::disk(unit, 8), above)),
    }
}

pub fn shell(trial: &mut Trial, launch: Motion) -> Entity {
    let size = trial.length(0.05, 0.5);
    let collider = (shape(trial, size), ColliderMassProperties::Mass(1.5));
    let shell = trial.game.spawn((RigidBody::Dynamic, collider, moving(launch)));
    add_surface(trial, shell);
    trial.maybe(4, shell, Ccd::enabled());
    trial.maybe(10, shell, SoftCcd { prediction: trial.unit });
    trial.maybe(10, shell, Sleeping::disabled());
    trial.maybe(10, shell, AdditionalMassProperties::Mass(0.5));
    if trial.random.one_in(8) {
        for side in [-size, size] {
            let collider = (Collider::ball(size / 2.0), ColliderMassProperties::Mass(0.25));
            trial.game.spawn((collider, Transform::from_xyz(side, 0.0, 0.0), ChildOf(shell)));
        }
    }
    shell
}

pub use crate::engine::moving as relaunched;

/// Rapier orders a pair by its handles, and a body that is enabled again keeps its old ones.
pub const REUSED_BODIES_BOUNCE_ALIKE: bool = false;

pub fn disturb(trial: &mut Trial, thing: Entity) -> u32 {
    let (kind, shift, size) =
        (trial.random.below(13), trial.random.vector(2.0 * trial.unit), trial.length(0.3, 3.0));
    let is_body = trial.is_body(thing);
    match kind {
        0 => trial.edit(thing, |it: &mut Velocity| it.linear += 5.0 * shift),
        1 if is_body => {
            trial.game.insert(thing, ExternalImpulse { impulse: 5.0 * shift, ..default() })
        }
        2 => trial.edit(thing, |it: &mut Collider| *it = Collider::ball(size)),
        3 => trial
            .edit(thing, |it: &mut ColliderMassProperties| *it = ColliderMassProperties::Mass(5.0)),
        4 => trial.game.remove::<(GravityScale, Damping, ExternalForce)>(thing),
        5 => trial.game.remove::<(LockedAxes, AdditionalMassProperties, Restitution)>(thing),
        6 => trial.game.remove::<(Sensor, ColliderDisabled)>(thing),
        7 => trial.game.remove::<ImpulseJoint>(thing),
        8 => {
            trial.edit(thing, |it: &mut ImpulseJoint| _ = it.data.as_mut().set_local_anchor1(shift))
        }
        9 => trial.edit(thing, |it: &mut Sleeping| it.sleeping = !it.sleeping),
        10 => trial.edit(thing, |it: &mut ContactSkin| it.0 *= 3.0),
        11 => {
            let world = trial.game.app.world_mut();
            world.query::<&mut RapierConfiguration>().single_mut(world).unwrap().gravity += shift;
        }
        _ => add_surface(trial, thing),
    }
    kind
}

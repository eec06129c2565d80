//! The parts of the campaign's levels that are particular to Avian.

use avian2d::prelude::*;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use crate::engine::*;

use crate::shared::campaign::Trial;

/// Lets everything through a collider that asks for hooks.
#[derive(SystemParam)]
struct Ghosts;

impl CollisionHooks for Ghosts {
    fn modify_contacts(&self, _: &mut ContactPair, _: &mut Commands) -> bool {
        false
    }
}

pub fn add_engine(app: &mut App, gravity: Vec2, unit: f32) {
    let plugins = PhysicsPlugins::default().with_length_unit(unit);
    app.add_plugins(plugins.with_collision_hooks::<Ghosts>()).insert_resource(Gravity(gravity));
}

pub fn set_paused(world: &mut World, is_paused: bool) {
    let mut time = world.resource_mut::<Time<Physics>>();
    if is_paused { time.pause() } else { time.unpause() }
}

pub fn motion(world: &World, body: Entity) -> Motion {
    let (velocity, spin) = velocities(world.entity(body));
    let (nose, centre) = (rotation(world, body), world.get::<ComputedCenterOfMass>(body).unwrap());
    let position = world.get::<Position>(body).unwrap().0 + nose.rotate(centre.0);
    Motion { position, velocity, angle: nose.as_dvec2().to_angle() as f32, spin }
}

pub fn shape(trial: &mut Trial, size: f32) -> Collider {
    let other = size * trial.random.between(0.1, 1.0);
    match trial.random.below(9) {
        0 => Collider::rectangle(2.0 * size, 2.0 * other),
        1 => Collider::round_rectangle(size, other, 0.2 * size),
        2 => Collider::capsule(other, size),
        3 => Collider::ellipse(size, other),
        4 => Collider::regular_polygon(size, 6),
        5 => Collider::compound(vec![
            (Vec2::X * size, 0.0, Collider::circle(other)),
            (Vec2::NEG_X * size, 0.0, Collider::circle(other)),
        ]),
        _ => Collider::circle(size),
    }
}

fn add_surface(trial: &mut Trial, entity: Entity) {
    let rules =
        [CoefficientCombine::Average, CoefficientCombine::Max, CoefficientCombine::Multiply];
    let (rule, amount) = (rules[trial.random.below(3) as usize], trial.random.between(0.0, 1.0));
    trial.maybe(2, entity, Restitution::new(amount).with_combine_rule(rule));
    trial.maybe(3, entity, Friction::new(1.0 - amount).with_combine_rule(rule));
    trial.maybe(8, entity, CollisionMargin(0.1 * amount * trial.unit));
    trial.maybe(10, entity, SpeculativeCcd::default());
}

pub fn add_ground(trial: &mut Trial) {
    let unit = trial.unit;
    let ground = match trial.random.below(7) {
        0 => Collider::half_space(Vec2::Y),
        1 => Collider::polyline(trial.hills(), None),
        2 => Collider::heightfield(
            trial.hills().iter().map(|it| it.y).collect(),
            Vec2::new(120.0 * unit, 1.0),
        ),
        3 => {
            let (points, triangles) = trial.mesh();
            Collider::trimesh(points, triangles)
        }
        4 => Collider::voxels_from_points(Vec2::splat(3.0 * unit), &trial.hills()),
        5 => {
            let tiles = trial.add((RigidBody::Static, Transform::from_xyz(0.0, -unit, 0.0)));
            for index in -8..=8 {
                let place = Transform::from_xyz(index as f32 * 4.0 * unit, 0.0, 0.0);
                trial.game.spawn((Collider::rectangle(4.0 * unit, unit), place, ChildOf(tiles)));
            }
            return;
        }
        _ => Collider::rectangle(200.0 * unit, unit),
    };
    let ground = trial.add((RigidBody::Static, ground));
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
        0 => trial.add((collider, place)),
        1 => trial.add((RigidBody::Kinematic, collider, place)),
        2 => {
            let body = trial.add((RigidBody::Static, place.with_scale(Vec3::splat(1.3))));
            trial.add((collider, Transform::from_xyz(size, 0.0, 0.0), ChildOf(body)))
        }
        3 => {
            let group = trial.add(place);
            trial.add((RigidBody::Static, collider, ChildOf(group)))
        }
        _ => trial.add((RigidBody::Static, collider, place)),
    };
    add_surface(trial, thing);
    trial.maybe(10, thing, Sensor);
    trial.maybe(12, thing, on_own_layer());
    trial.maybe(12, thing, ActiveCollisionHooks::MODIFY_CONTACTS);
}

pub fn crate_at(centre: Vec2, half: f32) -> impl Bundle {
    let shape = Collider::rectangle(2.0 * half, 2.0 * half);
    (RigidBody::Dynamic, shape, Mass(2.0), Motion::from(centre).transform())
}

pub fn add_machine(trial: &mut Trial, start: Motion) {
    let (size, unit) = (trial.length(0.3, 1.0), trial.unit);
    let collider = shape(trial, size);
    let part = trial.add((RigidBody::Dynamic, collider, Mass(1.0), launched(start)));
    add_surface(trial, part);
    let post = trial.add((RigidBody::Static, Position(start.position + Vec2::Y * 2.0 * unit)));
    match trial.random.below(6) {
        0 => _ = trial.add(DistanceJoint::new(post, part).with_limits(0.0, 2.0 * unit)),
        1 => _ = trial.add(RevoluteJoint::new(post, part)),
        2 => trial.game.insert(part, ConstantLocalForce::new(20.0 * unit, 0.0)),
        3 => trial.game.insert(part, (Dominance(3), TransformInterpolation)),
        4 => trial.game.insert(part, Sleeping),
        _ => trial.game.insert(part, Restitution::new(1.5)),
    }
}

pub fn shell(trial: &mut Trial, launch: Motion) -> Entity {
    let (size, unit) = (trial.length(0.05, 0.5), trial.unit);
    let body = (RigidBody::Dynamic, shape(trial, size), Mass(1.5), launched(launch));
    let shell = trial.game.spawn(body);
    add_surface(trial, shell);
    let filter =
        [CcdFilter::NONE, CcdFilter::ALL, CcdFilter::DEFAULT][trial.random.below(3) as usize];
    let mode = if trial.random.one_in(2) { SweepMode::Linear } else { SweepMode::NonLinear };
    trial.maybe(4, shell, SweptCcd::new().with_filter(filter).with_mode(mode));
    trial.maybe(12, shell, (MaxLinearSpeed(15.0 * unit), MaxAngularSpeed(8.0)));
    trial.maybe(10, shell, SleepingDisabled);
    if trial.random.one_in(8) {
        for side in [-size, size] {
            let place = Transform::from_xyz(side, 0.0, 0.0);
            trial.game.spawn((Collider::circle(size / 2.0), Mass(0.25), place, ChildOf(shell)));
        }
    }
    shell
}

pub use crate::engine::launched as relaunched;

pub const REUSED_BODIES_BOUNCE_ALIKE: bool = true;

pub fn disturb(trial: &mut Trial, thing: Entity) -> u32 {
    let (kind, shift, size) =
        (trial.random.below(14), trial.random.vector(2.0 * trial.unit), trial.length(0.3, 3.0));
    let is_body = trial.is_body(thing);
    match kind {
        0 if is_body => trial.edit(thing, |it: &mut Position| it.0 += shift),
        1 if is_body => trial.edit(thing, |it: &mut Rotation| *it = Rotation::radians(1.0)),
        2 => trial.edit(thing, |it: &mut LinearVelocity| it.0 += 5.0 * shift),
        3 => trial.edit(thing, |it: &mut Collider| *it = Collider::circle(size)),
        4 => trial.edit(thing, |it: &mut Mass| it.0 *= 3.0),
        5 => trial.game.remove::<(Mass, ConstantForce, GravityScale, LinearDamping)>(thing),
        6 => trial.game.remove::<(Sensor, ColliderDisabled)>(thing),
        7 => add_surface(trial, thing),
        8 => trial.game.app.world_mut().resource_mut::<Gravity>().0 += shift,
        9 => {
            trial.game.app.world_mut().resource_mut::<SubstepCount>().0 = 2 + trial.random.below(8)
        }
        10 if is_body => trial.game.insert(thing, SleepingDisabled),
        11 => trial.game.remove::<Sleeping>(thing),
        12 => {
            let world = trial.game.app.world_mut();
            if let Ok(mut body) = world.query::<Forces>().get_mut(world, thing) {
                body.apply_force(shift * 300.0);
            }
        }
        _ => trial.edit(thing, |it: &mut AngularVelocity| it.0 += 2.0),
    }
    kind
}

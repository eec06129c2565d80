//! The `rapier_0_36` module, as released at commit dcac711.

use super::*;

fn bridge() {
    traits!(Bridge: Auto + Clone + Debug + Default);
    #[cfg(feature = "serde")]
    traits!(Bridge: serde::Serialize + serde::de::DeserializeOwned);
    functions! { Bridge:
        forecast['a](it: &Bridge, level: impl Into<Level<'a>>, body: RigidBodyHandle,
            until: Until) -> Result<Forecast<ColliderHandle>>;
        forecast_shot['a](it: &Bridge, level: impl Into<Level<'a>>, shot: &Shot, launch: State,
            until: Until) -> Result<Forecast<ColliderHandle>>;
        aim_through['a](it: &Bridge, level: impl Into<Level<'a>>, shot: &Shot, aim: &Aim,
            bounces: u32) -> Result<LevelSolution<ColliderHandle>>;
        set_obstacles(it: &mut Bridge, obstacles: Obstacles) -> ();
        avoid_collider(it: &mut Bridge, handle: ColliderHandle) -> ();
        ignore_collider(it: &mut Bridge, handle: ColliderHandle) -> ();
        follow['a](it: &mut Bridge, sets: impl Into<Sets<'a>>, handle: RigidBodyHandle, ship: Ship,
            leader: RigidBodyHandle, offset: impl Into<[f64; 2]>) -> Result<()>;
        intercept['a](it: &mut Bridge, sets: impl Into<Sets<'a>>, handle: RigidBodyHandle, ship: Ship,
            target: RigidBodyHandle, radius: f64) -> Result<()>;
        set_route['a](it: &mut Bridge, sets: impl Into<Sets<'a>>, handle: RigidBodyHandle, ship: Ship,
            route: &Route) -> Result<()>;
        has_arrived(it: &Bridge, handle: RigidBodyHandle) -> bool;
        next_waypoint(it: &Bridge, handle: RigidBodyHandle) -> Option<usize>;
        target(it: &Bridge, handle: RigidBodyHandle) -> Option<RigidBodyHandle>;
        state(it: &Bridge, world: &PhysicsWorld, handle: RigidBodyHandle) -> Result<State>;
        state_in['a](it: &Bridge, sets: impl Into<Sets<'a>>, handle: RigidBodyHandle) -> Result<State>;
        predict(it: &Bridge, world: &PhysicsWorld, handle: RigidBodyHandle) -> Result<Path>;
        predict_in['a](it: &Bridge, sets: impl Into<Sets<'a>>, handle: RigidBodyHandle) -> Result<Path>;
        predictor(it: &Bridge, world: &PhysicsWorld, handle: RigidBodyHandle) -> Result<Predictor>;
        predictor_in['a](it: &Bridge, sets: impl Into<Sets<'a>>, handle: RigidBodyHandle) -> Result<Predictor<Field>>;
        shot_predictor['a](it: &Bridge, sets: impl Into<Sets<'a>>, shot: &Shot) -> Result<Predictor<Field>>;
        aim_at['a](it: &Bridge, sets: impl Into<Sets<'a>>, handle: RigidBodyHandle, speed: f64,
            target: impl Into<[f64; 2]>) -> Result<Aim>;
        aim_from(it: &Bridge, world: &PhysicsWorld, handle: RigidBodyHandle, speed: f64,
            target: impl Into<[f64; 2]>) -> Result<Aim>;
        fire(it: &mut Bridge, bodies: &mut RigidBodySet, colliders: &mut ColliderSet, shot: &Shot,
            launch: State) -> Result<RigidBodyHandle>;
        step(it: &mut Bridge, world: &mut PhysicsWorld) -> Result<()>;
        step_with(it: &mut Bridge, world: &mut PhysicsWorld, step: impl FnOnce(&mut PhysicsWorld)) -> Result<()>;
        before_step['a](it: &mut Bridge, sets: impl Into<Sets<'a, &'a mut RigidBodySet>>) -> Result<()>;
        after_step(it: &mut Bridge, bodies: &mut RigidBodySet) -> ();
        new() -> Bridge;
        corrected() -> Bridge;
        set_wind(it: &mut Bridge, wind: impl Into<[f64; 2]>) -> Result<()>;
        set_attractors(it: &mut Bridge, attractors: impl IntoIterator<Item = Attractor>) -> ();
        time(it: &Bridge) -> f64;
        attach['it](it: &'it mut Bridge, bodies: &RigidBodySet, colliders: &ColliderSet,
            handle: RigidBodyHandle) -> Result<&'it mut Attachment>;
        attachment(it: &Bridge, handle: RigidBodyHandle) -> Option<&Attachment>;
        set_drag(it: &mut Bridge, world: &PhysicsWorld, handle: RigidBodyHandle, drag: Drag) -> Result<()>;
        set_load(it: &mut Bridge, world: &PhysicsWorld, handle: RigidBodyHandle, load: Load) -> Result<()>;
        steer(it: &mut Bridge, world: &PhysicsWorld, handle: RigidBodyHandle, ship: Ship, intent: Intent) -> Result<()>;
        load(it: &Bridge, handle: RigidBodyHandle) -> Load;
        warnings(it: &Bridge) -> impl Iterator<Item = (RigidBodyHandle, Warning)>;
        release(it: &mut Bridge, handle: RigidBodyHandle) -> ();
    }
}

fn effort() {
    traits!(Effort: Auto + Clone + Copy + Debug + Default + PartialEq + Eq);
    numbered!(Effort: Quick, Balanced, Exact);
}

fn level() {
    traits!(Level<'static>: Send + Sync + Unpin + Clone + Copy + From<&'static PhysicsWorld> + Debug);
    functions! { Level:
        new['a](sets: Sets<'a>, islands: &'a IslandManager, broad_phase: &'a BroadPhaseBvh,
            soft_bodies: &'a SoftBodySet) -> Level<'a>;
        with_hooks['a](it: Level<'a>, hooks: &'a dyn PhysicsHooks) -> Level<'a>;
        with_effort['a](it: Level<'a>, effort: Effort) -> Level<'a>;
    }
}

fn sets() {
    traits!(Sets<'static, u32>: Send + Sync + Unpin + Clone + Copy + Debug);
    traits!(Sets<'static>: From<&'static PhysicsWorld> + From<Sets<'static, &'static mut RigidBodySet>>);
    traits!(Sets<'static, &'static mut RigidBodySet>: From<&'static mut PhysicsWorld>);
    built!(Sets<'static, u32>: Sets { gravity: Vector, integration_parameters: &'static IntegrationParameters,
        bodies: u32, colliders: &'static ColliderSet, narrow_phase: &'static NarrowPhase,
        impulse_joints: &'static ImpulseJointSet, multibody_joints: &'static MultibodyJointSet });
}

fn shot() {
    traits!(Shot: Send + Sync + Unpin + Clone + Debug);
    functions! { Shot:
        new(body: impl Into<RigidBody>, collider: impl Into<Collider>) -> Shot;
        like(bodies: &RigidBodySet, colliders: &ColliderSet, handle: RigidBodyHandle) -> Result<Shot>;
        with_collider(it: Shot, collider: impl Into<Collider>) -> Shot;
        with_drag(it: Shot, drag: Drag) -> Shot;
        with_force(it: Shot, force: CustomForce) -> Shot;
    }
}

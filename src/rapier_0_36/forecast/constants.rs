//! Rapier's private constants that forecasts rely on. Cargo accepts any 0.36.x, so a test checks
//! each against Rapier's behaviour.

/// Rapier pads the box of a collider that moves by the first figure, or with adaptive margins by up to the
/// second. Both are in its unit of length.
pub(super) const PADDING: [f32; 2] = [0.04, 0.25];
/// A body can fall asleep while it is slower than this many times its threshold.
pub(super) const SLEEP_SPEED: f32 = 2.0;
/// Rapier solves a colour of contacts ahead of the others once it has this many, which takes at
/// least as many bodies.
pub(super) const CROWD: usize = 125;
/// Rapier sweeps a body against fixed colliders in order of handle, up to this many. Past that,
/// and for a body with CCD enabled, the order is that of its tree of the whole level.
pub(super) const LISTED: usize = 512;

#[cfg(test)]
mod tests {
    use std::sync::Mutex;

    use rapier2d::prelude::*;

    use super::*;

    #[test]
    fn boxes_are_padded_as_assumed() {
        for (is_adaptive, padding) in [false, true].into_iter().zip(PADDING) {
            let mut world = PhysicsWorld::new();
            world.broad_phase.adaptive_change_detection_margin = is_adaptive;
            world.integration_parameters.length_unit = 2.0;
            let ball = world.insert_collider(ColliderBuilder::ball(50.0), None);
            world.step();
            // Only a collider that has moved is padded.
            world.colliders[ball].set_translation(Vector::X);
            world.step();
            let parameters = &world.integration_parameters;
            let bare = world.colliders[ball].compute_broad_phase_aabb(parameters, &world.bodies);
            let padded = world.query_pipeline().bvh.root_aabb();
            assert!((padded.maxs.x - bare.maxs.x - 2.0 * padding).abs() < 1e-4);
        }
    }

    #[test]
    fn bodies_sleep_below_the_assumed_speed() {
        let sleeps = |fraction: f32| {
            let mut world = PhysicsWorld { gravity: Vector::ZERO, ..PhysicsWorld::new() };
            let threshold = RigidBodyActivation::default_normalized_linear_threshold();
            let body =
                RigidBodyBuilder::dynamic().linvel(Vector::X * fraction * SLEEP_SPEED * threshold);
            let (body, _) = world.insert(body, ColliderBuilder::ball(0.5));
            (0..60).for_each(|_| world.step());
            world.bodies[body].is_sleeping()
        };
        assert!(sleeps(0.98) && !sleeps(1.02));
    }

    #[test]
    fn far_bodies_reorder_contacts_only_in_a_crowd() {
        let velocity_among = |bodies: usize| {
            let mut world = PhysicsWorld::new();
            // The ball lands in a wedge, so that the order of its two contacts matters.
            for angle in [0.5, -0.7] {
                world.insert_collider(ColliderBuilder::cuboid(5.0, 0.1).rotation(angle), None);
            }
            let ball = RigidBodyBuilder::dynamic().translation(Vector::Y * 0.65).linvel(-Vector::Y);
            let (ball, _) = world.insert(ball, ColliderBuilder::ball(0.5));
            let floor = ColliderBuilder::cuboid(200.0, 0.5).translation(Vector::X * 300.0);
            world.insert_collider(floor, None);
            for index in 1..bodies {
                let at = Vector::new(110.0 + 2.0 * index as f32, 1.0);
                world.insert(
                    RigidBodyBuilder::dynamic().translation(at),
                    ColliderBuilder::ball(0.5),
                );
            }
            (0..3).for_each(|_| world.step());
            (world.bodies[ball].linvel(), world.bodies[ball].angvel())
        };
        assert_eq!(velocity_among(CROWD - 1), velocity_among(1));
        assert_ne!(velocity_among(CROWD), velocity_among(1));
    }

    /// Records the index of each collider that a body is swept against.
    struct Sweeps(Mutex<Vec<u32>>);

    impl PhysicsHooks for Sweeps {
        fn filter_contact_pair(&self, pair: &PairFilterContext) -> Option<SolverFlags> {
            self.0.lock().unwrap().push(pair.collider2.into_raw_parts().0);
            None
        }
    }

    #[test]
    fn sweeps_go_in_order_of_handle_up_to_the_assumed_count() {
        let is_in_order = |walls: usize| {
            let mut world = PhysicsWorld::new();
            for index in 0..walls {
                let at = Vector::X * (1.0 + (index * 37 % 101) as f32 / 50.0);
                world.insert_collider(ColliderBuilder::cuboid(0.01, 1.0).translation(at), None);
            }
            let ball = ColliderBuilder::ball(0.1).active_hooks(ActiveHooks::FILTER_CONTACT_PAIRS);
            world.insert(RigidBodyBuilder::dynamic().linvel(Vector::X * 300.0), ball);
            let sweeps = Sweeps(Mutex::default());
            world.step_with_events(&sweeps, &());
            let order = sweeps.0.into_inner().unwrap();
            assert_eq!(order.len(), walls);
            order.is_sorted()
        };
        assert!(is_in_order(LISTED) && !is_in_order(LISTED + 1));
    }
}

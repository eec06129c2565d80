//! Where a shot starts, once it is clear of the body that fires it.

use avian2d::collision::collider::contact_query::distance;
use bevy::prelude::*;
use dragline::State;
use dragline::engine::clear_of_shooter;

use super::level::Scene;
use super::subject::Subject;
use crate::{Motion, widen};

impl Subject<'_> {
    /// None if `shooter` is not a body.
    pub(super) fn clear_of(&self, scene: &Scene, shooter: Entity, launch: State) -> Option<State> {
        let shooter = scene.bodies.get(shooter).ok()?;
        let hull: Vec<_> =
            scene.shapes_of(&shooter).filter(|it| !it.is_sensor && !it.is_disabled).collect();
        let gap = |state: &State| {
            let Motion { position, angle, .. } = Motion::of(state);
            let rotation = Rot2::radians(angle);
            let pose = (position - rotation * self.masses.2.0, rotation);
            let own = self.shapes.iter().filter(|shape| !shape.is_sensor);
            let pairs = own.flat_map(|ours| hull.iter().map(move |theirs| (ours, theirs)));
            let gaps = pairs.filter_map(|(ours, theirs)| {
                let (here, there) = (ours.pose_on(pose), theirs.pose_on(shooter.pose_after(0.0)));
                let apart =
                    distance(ours.collider, here.0, here.1, theirs.collider, there.0, there.1);
                Some(apart.ok()? - scene.margin_of(ours) - scene.margin_of(theirs))
            });
            gaps.fold(f32::MAX, f32::min).into()
        };
        let arm = Motion::of(&launch).position - shooter.place.centre();
        let velocity = shooter.velocity.0 + arm.perp() * shooter.spin.0;
        let radii = [self.radius, scene.radius_of(&hull, shooter.place.local_centre.0)];
        Some(clear_of_shooter(launch, widen(velocity), radii.map(f64::from), gap))
    }
}

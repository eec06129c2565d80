//! Where the camera looks when it is left alone.

use dragline::Intent;

use super::App;
use super::camera::Bounds;
use super::draw::is_hill;
use super::lab::KeptShot;
use crate::flight::Role;

/// With no ground to stop it, a shot is kept in view for this many seconds.
const SECONDS_IN_VIEW: f64 = 5.0;
/// A shot that is to stop at the target is a putt if it is slower than this, in m/s.
const PUTT_SPEED: f64 = 15.0;

impl App {
    /// Whether the camera follows a ship, rather than fitting the whole scene.
    pub(super) fn is_following(&self) -> bool {
        self.lab.scenario().setup.ships.len() == 1
    }

    pub(super) fn frame_the_action(&mut self, frame_time: f64) {
        let lane = &self.lab.driver;
        if self.is_following() {
            let vessel = &lane.flight.scenario.setup.ships[0];
            // Thrusters must be large enough to click.
            let radii = if vessel.thrusters.is_empty() { 28.0 } else { 11.0 };
            let height = (radii * vessel.radius).max(2.5 * vessel.ship.max_speed());
            if let Some((_, state)) =
                lane.blended(lane.flight.ship_id(0), self.clock.blend()).next()
            {
                self.camera.follow(state.position(), height, frame_time);
            }
        } else {
            let points: Vec<_> = self.vessels().chain(self.shots()).chain(self.scenery()).collect();
            let next = self.preview.iter().filter_map(|preview| preview.bounds);
            let corners = next.flat_map(|bounds| [bounds.low, bounds.high]);
            let Some(bounds) = Bounds::of(points.iter().copied().chain(corners)) else { return };
            let has_ground = self.lab.scenario().setup.stage.ground.is_some();
            self.camera.fit(bounds, &points, has_ground, frame_time);
        }
    }

    /// Ships and crates, where the ships started, and where they are going.
    fn vessels(&self) -> impl Iterator<Item = [f64; 2]> {
        let flight = &self.lab.driver.flight;
        let solids = flight
            .members
            .iter()
            .filter(|member| matches!(member.role, Role::Ship(_) | Role::Crate(_)));
        let points = solids.flat_map(|member| flight.bodies_of(member.id)).flat_map(|body| {
            let ([x, y], goal) = (body.state().position(), body.intent());
            let goal = if let Some(Intent::Goto(point)) = goal { point } else { [x, y] };
            let route = body.route().into_iter().flat_map(|route| route.waypoints()).copied();
            [[x - 1.0, y - 1.0], [x + 1.0, y + 1.0], goal].into_iter().chain(route)
        });
        let starts = flight.scenario.setup.ships.iter().map(|vessel| vessel.start.position());
        points.chain(starts).chain(self.lab.passed_waypoints(0).iter().copied())
    }

    /// Hills, planets, and every lane's orbit round those.
    fn scenery(&self) -> impl Iterator<Item = [f64; 2]> {
        let setup = &self.lab.scenario().setup;
        let is_hill =
            |line: &Vec<_>| setup.stage.ground.is_some_and(|ground| is_hill(line, ground));
        let planets = setup.attractors.iter().flat_map(|planet| {
            [-planet.radius(), planet.radius()].map(|edge| planet.position().map(|at| at + edge))
        });
        let lanes = self.lab.lanes().filter(|lane| lane.flight.diverged_at.is_none());
        let trails = lanes.filter(|_| !setup.attractors.is_empty()).flat_map(|lane| {
            lane.subject_member()
                .and_then(|member| lane.trails.get(&member.id))
                .into_iter()
                .flatten()
        });
        // A putt would be lost in a view of the whole course.
        let is_putt =
            setup.projectiles.first().is_some_and(|it| it.at_rest && it.speed < PUTT_SPEED);
        let hills = setup.outlines().filter(move |line| !is_putt && is_hill(line)).flatten();
        hills.chain(planets).chain(trails.map(|point| point.state.position()))
    }

    /// The cannon's next shot, its latest one, the target, and any kept shots that were asked for.
    fn shots(&self) -> impl Iterator<Item = [f64; 2]> {
        let lane = &self.lab.driver;
        let next = self.preview.iter().flat_map(|it| it.paths.iter().chain(&it.others));
        let latest = lane
            .subject_member()
            .filter(|_| self.lab.has_cannon() && lane.flight.diverged_at.is_none());
        let has_ground = lane.flight.scenario.setup.stage.ground.is_some();
        let flown = latest.and_then(|member| lane.trails.get(&member.id)).into_iter().flatten();
        let flown = flown.filter(move |point| has_ground || point.time < SECONDS_IN_VIEW);
        let kept = self.lab.notebook.shots.iter().filter(|_| self.camera.fits_kept_shots);
        (self.lab.target().into_iter())
            .chain(next.flat_map(|path| path.points.iter().copied()))
            .chain(flown.map(|point| point.state.position()))
            .chain(kept.flat_map(KeptShot::points))
    }
}

//! A small artillery game, in pixels with y down, on separate Rapier sets. Two tanks take turns
//! to lob grenades over a hill, and the enemy thinks across frames. Run it with `cargo run --example artillery`.

use std::f64::consts::PI;

use dragline::rapier_0_36::{Bridge, Level, Sets, Shot};
use dragline::{Aim, AimProgress, AimSearch, Drag, Error, State, TargetPath, Until};
use rapier2d::prelude::*;

const PIXELS_PER_METRE: f32 = 20.0;
const GRAVITY: Vector = Vector::new(0.0, 9.81 * PIXELS_PER_METRE);
/// In pixels.
const BLAST_RADIUS: f64 = 20.0;
const BARREL_LENGTH: f64 = 14.0;
/// In seconds.
const FUSE: f64 = 4.0;

#[derive(Default)]
struct Game {
    pipeline: PhysicsPipeline,
    parameters: IntegrationParameters,
    islands: IslandManager,
    broad_phase: BroadPhaseBvh,
    narrow_phase: NarrowPhase,
    bodies: RigidBodySet,
    colliders: ColliderSet,
    impulse_joints: ImpulseJointSet,
    multibody_joints: MultibodyJointSet,
    soft_bodies: SoftBodySet,
    ccd: CCDSolver,
    bridge: Bridge,
}

/// The game's sets, with `$bodies` borrowed in whichever way the call needs.
macro_rules! sets {
    ($game:ident, $bodies:expr) => {
        Sets {
            gravity: GRAVITY,
            integration_parameters: &$game.parameters,
            bodies: $bodies,
            colliders: &$game.colliders,
            narrow_phase: &$game.narrow_phase,
            impulse_joints: &$game.impulse_joints,
            multibody_joints: &$game.multibody_joints,
        }
    };
}

impl Game {
    fn level(&self) -> Level<'_> {
        Level::new(sets!(self, &self.bodies), &self.islands, &self.broad_phase, &self.soft_bodies)
    }

    fn step(&mut self) -> Result<(), Error> {
        self.bridge.before_step(sets!(self, &mut self.bodies))?;
        self.pipeline.step(
            GRAVITY,
            &self.parameters,
            &mut self.islands,
            &mut self.broad_phase,
            &mut self.narrow_phase,
            &mut self.bodies,
            &mut self.colliders,
            &mut self.impulse_joints,
            &mut self.multibody_joints,
            &mut self.soft_bodies,
            &mut self.ccd,
            &(),
            &(),
        );
        self.bridge.after_step(&mut self.bodies);
        Ok(())
    }

    /// Fires a grenade, and says where it is after so many ticks.
    fn throw(&mut self, grenade: &Shot, launch: State, ticks: usize) -> Result<State, Error> {
        let body = self.bridge.fire(&mut self.bodies, &mut self.colliders, grenade, launch)?;
        (0..ticks).try_for_each(|_| self.step())?;
        let end = self.bridge.state_in(sets!(self, &self.bodies), body)?;
        self.bodies[body].set_enabled(false);
        Ok(end)
    }
}

/// The ground's y, on a screen of 1280 × 720.
fn ground(x: f32) -> f32 {
    640.0 - 300.0 * (-((x - 640.0) / 130.0).powi(2)).exp() + 12.0 * (x / 45.0).sin()
}

fn main() -> Result<(), Error> {
    let mut game = Game::default();
    game.parameters.length_unit = PIXELS_PER_METRE;
    game.bridge.set_wind([-40.0, 0.0])?;
    let hills = (0..=128).map(|step| 10.0 * step as f32).map(|x| Vector::new(x, ground(x)));
    game.colliders.insert(ColliderBuilder::oriented_polyline(hills.collect(), None));

    let casing = ColliderBuilder::ball(4.0).mass(0.4).restitution(0.9);
    let grenade =
        Shot::new(RigidBodyBuilder::dynamic(), casing).with_drag(Drag::quadratic(0.0001)?);
    let [player, enemy] = [200.0, 1050.0].map(|x| State::at([x, ground(x) - 16.0].map(f64::from)));

    // The player's turn: the dotted line is the whole flight, to the end of the fuse.
    let launch = player.launched(420.0, -0.6);
    let preview = game.bridge.forecast_shot(game.level(), &grenade, launch, Until::fuse(FUSE)?)?;
    let blast = game.throw(&grenade, launch, preview.states.len() - 1)?;
    assert!(preview.caveats.is_empty() && blast == preview.last());
    println!(
        "You: {} bounces, and a blast at {:.0?}, as previewed.",
        preview.hits.len(),
        blast.position()
    );

    // The enemy's turn. Its barrel pivots inside its hull, and it has too little speed for a lob.
    let [x, y] = enemy.position().map(|part| part as f32);
    let tank = game.bodies.insert(RigidBodyBuilder::fixed().translation(Vector::new(x, y)));
    game.colliders.insert_with_parent(ColliderBuilder::cuboid(24.0, 12.0), tank, &mut game.bodies);
    let grenade = grenade.with_shooter(tank);

    // It thinks a little in each frame, while you drive away at 15 px/s.
    let you = |frame: u32| {
        let x = 200.0 - 0.25 * frame as f32;
        [x, ground(x) - 16.0].map(f64::from)
    };
    let (mut search, mut frame) = (AimSearch::new(2), 0);
    let shot = loop {
        let path = TargetPath::new((frame..frame + 300).map(you), 1.0 / 60.0)?;
        search.set_target_path(path);
        let aim = Aim::new(enemy, 400.0, you(frame))?
            .with_fuse(FUSE)?
            .with_speed_range(200.0..=470.0)?
            .with_angle_range(-PI..=0.0)?
            .with_barrel(BARREL_LENGTH, 0.0)?
            .with_hit_radius(BLAST_RADIUS)?;
        match game.bridge.advance_aim(game.level(), &grenade, &aim, &mut search)? {
            AimProgress::Searching(_best_so_far) => game.step()?,
            AimProgress::Done(answer) => break answer.solution,
        }
        frame += 1;
    };
    let ticks = (FUSE * 60.0) as u32;
    let blast = game.throw(&grenade, shot.launch, ticks as usize)?;
    let miss = blast.distance_to(&State::at(you(frame + ticks)));
    assert!(shot.hits && miss < BLAST_RADIUS);
    println!(
        "Enemy: after {frame} frames of thought, {:.0} px/s and {} bounces, and a blast {miss:.1} px from you.",
        shot.speed, shot.bounces
    );
    Ok(())
}

//! `dragline aim`.

use std::path::PathBuf;

use dragline::{Aim, Predictor, State, Trajectory};
use serde_json::json;

use super::load::{Changes, launch_notices, lone_projectile};
use super::{Answer, terminal};
use crate::failure::Failure;
use crate::output::Output;
use crate::scenario::schema::{Kind, shorten};
use crate::scenario::table::Value;
use crate::scenario::value;
use crate::style::figure;

/// Find the launch angles with which the first projectile hits a target
#[derive(clap::Args)]
#[command(after_help = "Example:\n  dragline aim cannon --target -30,5 --target-velocity 2,0")]
pub struct AimCommand {
    /// A TOML file or a built-in name
    scenario: PathBuf,
    /// Where the target is at the moment of the shot, in metres
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true, value_parser = pair)]
    target: [f64; 2],
    /// In m/s
    #[arg(long, value_name = "VX,VY", allow_hyphen_values = true, value_parser = pair, default_value = "0,0")]
    target_velocity: [f64; 2],
    /// In m/s; it is added to the launch
    #[arg(long, value_name = "VX,VY", allow_hyphen_values = true, value_parser = pair, default_value = "0,0")]
    shooter_velocity: [f64; 2],
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    changes: Changes,
}

fn pair(text: &str) -> Result<[f64; 2], String> {
    match value::from_text(("", Kind::Vector), text) {
        Ok(Value::Vector(pair)) => Ok(pair),
        _ => Err("give two numbers within the limit of ±1e12, such as -30,5.5".to_owned()),
    }
}

impl AimCommand {
    pub fn execute(self) -> Result<Answer, Failure> {
        let scenario = self.changes.load(&self.scenario)?;
        let (stage, projectile) = (scenario.setup.stage, lone_projectile(&scenario, 0)?);
        if projectile.speed == 0.0 {
            let name = shorten(&projectile.name);
            return Err(
                format!("{name} has no speed to aim with: give it a `speed`, in m/s").into()
            );
        }
        let body = stage
            .ground
            .map_or(Ok(projectile.body), |ground| projectile.body.with_ground(ground))?;
        let muzzle = State::at(projectile.position).with_velocity(self.shooter_velocity);
        let aim = Aim::new(muzzle, projectile.speed, self.target)?
            .with_target_velocity(self.target_velocity)?
            .with_duration(stage.duration)?;

        let predictor = Predictor::new(&stage.world, &body);
        let mut solutions = vec![(Trajectory::Low, predictor.aim(&aim)?)];
        let (hits, earliest) = (solutions[0].1.hits, solutions[0].1.time);
        if hits {
            let high = predictor.aim(&aim.with_trajectory(Trajectory::High))?;
            // One hit, found twice, differs from itself by much less than a tick.
            let is_another = high.hits && high.time > earliest + 0.1 * stage.world.dt();
            solutions.extend(is_another.then_some((Trajectory::High, high)));
        }
        let launch = muzzle.with_velocity(solutions[0].1.velocity);
        launch_notices(&projectile.name, stage.world, body, launch)?
            .iter()
            .for_each(terminal::warn);

        if self.json {
            let entries = solutions.iter().map(|(arc, shot)| {
                json!({ "arc": arc.name(), "angle": shot.angle.to_degrees(), "time": shot.time, "miss": shot.miss })
            });
            Output::standard()?
                .write_json(&json!({ "hits": hits, "solutions": entries.collect::<Vec<_>>() }))?;
        } else {
            let rows = solutions.iter().map(|(arc, shot)| {
                let name = if hits { arc.name() } else { "closest" };
                vec![
                    name.into(),
                    format!("{:.6}", shot.angle.to_degrees()),
                    format!("{:.4}", shot.time),
                    figure(shot.miss),
                ]
            });
            let (world, table) = (
                stage.world,
                terminal::table(&["arc", "angle (°)", "time (s)", "miss (m)"], 1, rows),
            );
            terminal::say(&format!(
                "{} m/s, for {} at {} Hz\n\n{table}",
                projectile.speed,
                world.integrator(),
                world.tick_rate()
            ))?;
        }
        if !hits {
            let (miss, duration) = (figure(solutions[0].1.miss), stage.duration);
            let floor = if stage.ground.is_some() { " and above the ground" } else { "" };
            terminal::note(&format!(
                "Out of reach within {duration} s{floor}: the closest shot misses by {miss} m."
            ));
        }
        Ok(Answer::yes_if(hits))
    }
}

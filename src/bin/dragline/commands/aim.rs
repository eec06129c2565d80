//! `dragline aim`.

use std::path::PathBuf;

use dragline::{Aim, Body, Caveat, Fin, Predictor, Solution, State, Trajectory};
use serde_json::json;

use super::load::{self, Changes, launch_notices};
use super::{Answer, terminal};
use crate::failure::Failure;
use crate::flight::Notice;
use crate::output::Output;
use crate::scenario::Scenario;
use crate::scenario::schema::{Kind, shorten};
use crate::scenario::setup::{MOST_BOUNCES, Projectile, Stage};
use crate::scenario::table::Value;
use crate::scenario::value;
use crate::style::figure;

/// Find the angle, or the speed, with which the first projectile hits a target
#[derive(clap::Args)]
#[command(after_help = "Example:\n  dragline aim cannon --target -30,5 --target-velocity 2,0\n  \
                        dragline aim cannon --target 80,0 --angle 40\n  \
                        dragline aim artillery --target 48.5,6.1 --within 1 --bounces 1 --at-time 4")]
pub struct AimCommand {
    /// A TOML file or a built-in name
    scenario: PathBuf,
    /// Where the target is at the moment of the shot, in metres
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true, value_parser = pair)]
    target: [f64; 2],
    /// In m/s
    #[arg(long, value_name = "VX,VY", allow_hyphen_values = true, value_parser = pair, default_value = "0,0")]
    target_velocity: [f64; 2],
    /// In m/s²
    #[arg(long, value_name = "AX,AY", allow_hyphen_values = true, value_parser = pair, default_value = "0,0")]
    target_acceleration: [f64; 2],
    /// In m/s; it is added to the launch
    #[arg(long, value_name = "VX,VY", allow_hyphen_values = true, value_parser = pair, default_value = "0,0")]
    shooter_velocity: [f64; 2],
    /// Fix the barrel at this angle, and find the speed
    #[arg(long, value_name = "DEG", allow_hyphen_values = true, value_parser = number)]
    angle: Option<f64>,
    /// Find the slowest shot that hits
    #[arg(long)]
    least_speed: bool,
    /// Be at the target after this long, to the nearest tick; finds the angle and the speed
    #[arg(long, value_name = "SECONDS", allow_hyphen_values = true, value_parser = seconds)]
    at_time: Option<f64>,
    /// Come to rest at the target, among what is solid; finds the angle and the speed
    #[arg(long, conflicts_with = "at_time")]
    at_rest: bool,
    /// The speeds that the gun can fire at, in m/s
    #[arg(long, value_name = "LEAST,MOST", allow_hyphen_values = true, value_parser = range)]
    speed_range: Option<[f64; 2]>,
    /// The angles that the barrel can point at, in degrees
    #[arg(long, value_name = "LEAST,MOST", allow_hyphen_values = true, value_parser = range)]
    angle_range: Option<[f64; 2]>,
    /// The barrel's length. It pivots on the projectile's position
    #[arg(long, value_name = "METRES", allow_hyphen_values = true, value_parser = number, default_value = "0")]
    barrel: f64,
    /// What counts as a hit [default: a millimetre, or as near as f32 allows]
    #[arg(long, value_name = "METRES", allow_hyphen_values = true, value_parser = distance)]
    within: Option<f64>,
    /// See what is solid, and allow up to N bounces; 0 asks for a clear shot
    #[arg(long, value_name = "N", allow_hyphen_values = true, value_parser = clap::value_parser!(u32).range(..=i64::from(MOST_BOUNCES)))]
    bounces: Option<u32>,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    changes: Changes,
}

/// What stops the shot that would hit in free flight.
#[derive(serde::Serialize)]
struct Blocker {
    name: String,
    time: f64,
    point: [f64; 2],
}

fn warn_of_caveats(shots: &[Solution]) {
    let mut told = Vec::new();
    for caveat in shots.iter().flat_map(|shot| &shot.caveats) {
        let code = match caveat {
            _ if told.contains(caveat) => continue,
            Caveat::Coarse => "coarse-f32",
            Caveat::SearchCutShort => "search-cut-short",
            Caveat::StillMoving => "still-moving",
            _ => "inexact-aim",
        };
        terminal::warn(&Notice::general(code, &caveat.to_string()));
        told.push(*caveat);
    }
}

fn pair(text: &str) -> Result<[f64; 2], String> {
    match value::from_text(("", Kind::Vector), text) {
        Ok(Value::Vector(pair)) => Ok(pair),
        _ => Err("give two numbers within the limit of ±1e12, such as -30,5.5".to_owned()),
    }
}

fn number(text: &str) -> Result<f64, String> {
    match value::from_text(("", Kind::Number), text) {
        Ok(Value::Number(number)) => Ok(number),
        _ => Err("give a number within the limit of ±1e12, such as 37.5".to_owned()),
    }
}

fn distance(text: &str) -> Result<f64, String> {
    let metres = number(text).ok().filter(|&metres| metres >= 1e-12);
    metres.ok_or_else(|| "give a distance in metres, from 1e-12 to 1e12, such as 0.5".to_owned())
}

fn seconds(text: &str) -> Result<f64, String> {
    distance(text)
        .map_err(|_| "give a time in seconds that is greater than zero, such as 3".to_owned())
}

fn range(text: &str) -> Result<[f64; 2], String> {
    let ends = pair(text).ok().filter(|[least, most]| least <= most);
    ends.ok_or_else(|| "give two numbers with the least first, such as 5,30".to_owned())
}

impl AimCommand {
    pub fn execute(mut self) -> Result<Answer, Failure> {
        let scenario = self.changes.load(&self.scenario)?;
        let (stage, projectile) = (scenario.setup.stage, load::projectile(&scenario, 0)?);
        if self.must_stop() {
            self.speed_range = self.speed_range.or(projectile.speed_range);
            let angles = projectile.angle_range.filter(|_| self.angle.is_none());
            self.angle_range = self.angle_range.or(angles);
        }
        let body = stage
            .ground
            .map_or(Ok(projectile.body), |ground| projectile.body.with_ground(ground))?;
        let muzzle =
            projectile.spun_towards(self.target).launch().with_velocity(self.shooter_velocity);
        let aim = self.aim(projectile, muzzle)?.with_duration(stage.duration)?;
        let aim = aim.with_nose_first(projectile.is_nose_first());
        let predictor = Predictor::new(&stage.world, &body)
            .with_attractors(&scenario.setup.attractors)
            .with_fins(&projectile.fins);

        let (shots, blocker) = match self.bounces() {
            Some(bounces) => {
                self.through_level(&scenario, (&body, &projectile.fins), &aim, bounces)?
            }
            None => {
                load::warn_of_free_flight(
                    &scenario,
                    projectile,
                    "; --bounces N sees what is solid",
                );
                (self.in_free_flight(&predictor, &aim)?, None)
            }
        };
        if self.at_time.is_none()
            && shots.iter().any(|shot| shot.time > projectile.fuse.unwrap_or(f64::MAX))
        {
            load::warn_of_fuse(projectile, "; --at-time has the shot at the target as it ends");
        }
        launch_notices(&projectile.name, stage.world, (body, &projectile.fins), shots[0].launch)?
            .iter()
            .for_each(terminal::warn);

        warn_of_caveats(&shots);
        self.report(&shots, blocker.as_ref(), &stage)?;
        if let Some(Blocker { name, time, point }) = &blocker {
            let [x, y] = point.map(|part| (part * 100.0).round() / 100.0 + 0.0);
            let kind = match self.bounces.unwrap_or(0) {
                0 => "clear shot".to_owned(),
                most => format!("shot with up to {}", terminal::counted(most.into(), "bounce")),
            };
            let which =
                if self.must_stop() { "closest" } else { "one that would hit in free flight" };
            terminal::note(&format!(
                "Blocked: no {kind} was found. The {which} meets {name} at ({x:.2}, {y:.2}), after \
                 {time:.2} s."
            ));
        } else if !shots[0].hits && self.must_stop() {
            let when = self.at_time.map_or_else(
                || format!("comes to rest at the target within {} s", stage.duration),
                |seconds| format!("is at the target after {seconds} s"),
            );
            let miss = figure(shots[0].miss);
            terminal::note(&format!(
                "No shot was found that {when}: the closest misses by {miss} m."
            ));
        } else if !shots[0].hits {
            let (miss, duration) = (figure(shots[0].miss), stage.duration);
            let floor = if stage.ground.is_some() { " and above the ground" } else { "" };
            let shot = match self.bounces {
                Some(_) => "the shot that would come closest in free flight",
                None => "the closest shot",
            };
            terminal::note(&format!(
                "Out of reach within {duration} s{floor}: {shot} misses by {miss} m."
            ));
        } else if shots.len() == 1
            && !self.finds_speed()
            && self.bounces.is_none()
            && self.angle_range.is_none()
            && let Some(lob) = later_lob(&predictor, &aim, &stage, projectile.speed)
        {
            terminal::note(&format!(
                "The high arc takes {:.2} s, and `duration` is {} s: try --set world.duration={}",
                lob.time,
                stage.duration,
                lob.time.ceil()
            ));
        }
        Ok(Answer::yes_if(shots[0].hits))
    }

    /// The earliest hit and the latest, or else the closest shot.
    fn in_free_flight(
        &self,
        predictor: &Predictor<dragline::Field>,
        aim: &Aim,
    ) -> Result<Vec<Solution>, Failure> {
        let mut shots = if self.finds_speed() { Vec::new() } else { predictor.aim_all(aim)? };
        match shots.len() {
            0 => shots.push(predictor.aim(aim)?),
            1 | 2 => {}
            count => drop(shots.drain(1..count - 1)),
        }
        Ok(shots)
    }

    /// The hits nearest the low arc and the high one, or else what is in the way.
    fn through_level(
        &self,
        scenario: &Scenario,
        (body, fins): (&Body, &[Fin]),
        aim: &Aim,
        bounces: u32,
    ) -> Result<(Vec<Solution>, Option<Blocker>), Failure> {
        let setup = &scenario.setup;
        let can_be_moved = !(setup.ships.is_empty() && setup.crates.is_empty());
        let has_others = !scenario.inputs.is_empty() || setup.projectiles.len() > 1;
        if load::changes_in_flight(scenario) || (can_be_moved && has_others) {
            let message = "aim leaves out the inputs and the other projectiles, which may change \
                           what the shot meets";
            terminal::warn(&Notice::general("inputs-left-out", message));
        }
        let level = setup.level(setup.stage.world)?;
        let low = level.aim_through_with_fins(body, fins, aim, bounces)?;
        let mut shots = vec![low.solution];
        if shots[0].hits && !self.finds_speed() {
            let high = aim.with_trajectory(Trajectory::High);
            let high = level.aim_through_with_fins(body, fins, &high, bounces)?.solution;
            let is_another = (high.time - shots[0].time).abs() > 2.0 * setup.stage.world.dt();
            shots.extend((high.hits && is_another).then_some(high));
            shots.sort_by(|a, b| a.time.total_cmp(&b.time));
        }
        let blocker = low.blocked_by.map(|hit| Blocker {
            name: scenario.name_of(hit.what, |id, _| setup.name_in_level(id).to_owned()),
            time: hit.time,
            point: hit.point,
        });
        Ok((shots, blocker))
    }

    fn finds_speed(&self) -> bool {
        self.angle.is_some() || self.least_speed || self.must_stop()
    }

    /// Whether the shot must end at the target, and not only pass it.
    fn must_stop(&self) -> bool {
        self.at_time.is_some() || self.at_rest
    }

    /// The most bounces, if aim sees what is solid.
    fn bounces(&self) -> Option<u32> {
        if self.at_rest { Some(u32::MAX) } else { self.bounces }
    }

    fn aim(&self, projectile: &Projectile, muzzle: State) -> Result<Aim, Failure> {
        let has_speed = projectile.speed > 0.0;
        if !has_speed && !self.finds_speed() && self.speed_range.is_none() {
            let name = shorten(&projectile.name);
            let fix = "give it a `speed`, in m/s, or use --angle or --least-speed";
            return Err(format!("{name} has no speed to aim with: {fix}").into());
        }
        let speed = if has_speed { projectile.speed } else { 1.0 };
        let aim =
            Aim::new(muzzle, speed, self.target)?.with_target_velocity(self.target_velocity)?;
        let aim = self.within.map_or(Ok(aim), |radius| aim.with_hit_radius(radius))?;
        let aim = self.angle.map_or(Ok(aim), |degrees| aim.with_angle(degrees.to_radians()))?;
        let aim = aim.with_target_acceleration(self.target_acceleration)?;
        let aim = self.at_time.map_or(Ok(aim), |seconds| aim.with_fuse(seconds))?;
        let aim = if self.at_rest { aim.with_rest() } else { aim }.with_barrel(self.barrel, 0.0)?;
        let aim =
            self.speed_range.map_or(Ok(aim), |[least, most]| aim.with_speed_range(least..=most))?;
        let angles = self.angle_range.map(|ends| ends.map(f64::to_radians));
        let aim = angles.map_or(Ok(aim), |[least, most]| aim.with_angle_range(least..=most))?;
        Ok(if self.least_speed { aim.with_least_speed() } else { aim })
    }

    fn report(
        &self,
        shots: &[Solution],
        blocker: Option<&Blocker>,
        stage: &Stage,
    ) -> Result<(), Failure> {
        let hits = shots[0].hits;
        // The earliest hit is `low` and the latest `high`, unless the barrel or the level decides.
        let is_limited = self.bounces.is_some() || self.angle_range.is_some();
        let is_decided = self.angle.is_some() || (is_limited && shots.len() == 1);
        let arc = |index: usize| if is_decided { shots[index].arc } else { Trajectory::ALL[index] };
        // An angle that was given comes back as it was typed, without a trip through radians.
        let typed = self.angle.filter(|degrees| degrees.abs() <= 180.0);
        let degrees = |shot: &Solution| typed.unwrap_or(shot.angle.to_degrees());
        if self.json {
            let entries = shots.iter().enumerate().map(|(index, shot)| {
                json!({
                    "arc": arc(index).name(), "angle": degrees(shot), "time": shot.time,
                    "miss": shot.miss, "speed": shot.speed, "bounces": shot.bounces,
                    "position": shot.launch.position(),
                })
            });
            let mut report = json!({ "hits": hits, "solutions": entries.collect::<Vec<_>>() });
            if self.bounces().is_some() {
                report["blocked_by"] = json!(blocker);
            }
            return Output::standard()?.write_json(&report);
        }
        let rows = shots.iter().enumerate().map(|(index, shot)| {
            let name = match (hits, self.least_speed) {
                (false, _) if blocker.is_some() => "blocked",
                (false, _) => "closest",
                (true, true) => "slowest",
                (true, false) if self.at_rest => "resting",
                (true, false) if self.at_time.is_some() => "timed",
                (true, false) => arc(index).name(),
            };
            [
                name.into(),
                format!("{:.6}", degrees(shot)),
                format!("{:.6}", shot.speed),
                format!("{:.4}", shot.time),
                figure(shot.miss),
            ]
            .into_iter()
            .chain(self.bounces().map(|_| shot.bounces.to_string()))
            .collect()
        });
        let headings = ["arc", "angle (°)", "speed (m/s)", "time (s)", "miss (m)", "bounces"];
        let headings = &headings[..headings.len() - usize::from(self.bounces().is_none())];
        let (world, table) = (stage.world, terminal::table(headings, 1, rows));
        terminal::say(&format!("For {} at {} Hz\n\n{table}", world.integrator(), world.tick_rate()))
    }
}

/// The high arc, if it hits after the scenario's duration.
fn later_lob(
    predictor: &Predictor<dragline::Field>,
    aim: &Aim,
    stage: &Stage,
    speed: f64,
) -> Option<Solution> {
    let [x, y] = stage.world.gravity();
    // Half as long again as a shot straight up takes to come back; no more, so that it is quick.
    let longest = (3.0 * speed / x.hypot(y)).min(100.0 * stage.duration);
    let longer = aim.with_duration(longest).ok().filter(|_| [x, y] != [0.0; 2])?;
    let lob = predictor.aim(&longer.with_trajectory(Trajectory::High)).ok()?;
    (lob.hits && lob.time > stage.duration).then_some(lob)
}

//! Finding the scenario that a command names, and the flags that change it.

use std::path::{Path, PathBuf};

use clap::Args;
use dragline::{Body, Fin, Simulation, State, World};

use crate::failure::Failure;
use crate::flight::Notice;
use crate::scenario::schema::{shorten, suggest};
use crate::scenario::setup::Projectile;
use crate::scenario::table::Setting;
use crate::scenario::{Scenario, builtin, value};
use crate::terminal;

#[derive(Args, Clone, Default)]
#[command(about = None, long_about = None)]
pub struct Changes {
    /// The integrator to start with, such as rapier or rk4
    #[arg(long, value_name = "NAME")]
    pub integrator: Option<String>,
    /// Ticks per second
    #[arg(long, value_name = "HZ", allow_hyphen_values = true)]
    pub tick_rate: Option<String>,
    /// Change one key, such as ball.drag=0.08 or world.wind=-3,0; may be repeated
    #[arg(long, value_name = "NAME.KEY=VALUE")]
    pub set: Vec<String>,
}

impl Changes {
    pub fn is_empty(&self) -> bool {
        self.integrator.is_none() && self.tick_rate.is_none() && self.set.is_empty()
    }

    /// Reads a file, or else a built-in scenario, and changes it.
    pub fn load(&self, name: &Path) -> Result<Scenario, Failure> {
        let mut scenario = match builtin_index(name) {
            Some(index) => builtin::load(index)?,
            None if !name.exists()
                && name.extension().is_none()
                && name.components().count() == 1 =>
            {
                let name = name.to_string_lossy();
                let fix = suggest(&name, &builtin::ALL.map(|(known, _)| known));
                return Err(format!(
                    "there is no file or built-in scenario \"{}\"; {fix}",
                    shorten(&name)
                )
                .into());
            }
            None => Scenario::open(name)?,
        };
        let mut settings = Vec::new();
        let mut add = |flag: &str, path: &str, text: &str| {
            let read = scenario.resolve(path).and_then(|place| value::from_text(place.field, text));
            settings.push(Setting {
                path: path.to_owned(),
                value: read.map_err(|why| format!("{flag}: {why}"))?,
            });
            Ok::<(), Failure>(())
        };
        for text in &self.set {
            let form = || {
                format!(
                    "--set {}: write it as NAME.KEY=VALUE, such as ball.drag=0.08",
                    shorten(text)
                )
            };
            let (path, value) = text.rsplit_once('=').ok_or_else(form)?;
            add("--set", path.trim(), value)?;
        }
        self.integrator
            .iter()
            .try_for_each(|text| add("--integrator", "world.integrator", text))?;
        self.tick_rate.iter().try_for_each(|text| add("--tick-rate", "world.tick_rate", text))?;
        if !settings.is_empty() {
            let changed = scenario
                .set(&settings)
                .and_then(|_| scenario.rehearse().map_err(|(_, f)| f.message));
            changed.map_err(|why| {
                format!("{}, as changed on the command line: {why}", name.display())
            })?;
        }
        Ok(scenario)
    }
}

/// Which built-in scenario a name stands for. A file of the same name comes first.
pub fn builtin_index(name: &Path) -> Option<usize> {
    builtin::find(name.to_str()?).ok().filter(|_| !name.is_file())
}

pub fn create_output(path: &Option<PathBuf>) -> Result<Option<crate::output::Output>, Failure> {
    path.as_deref().map(crate::output::Output::create).transpose()
}

pub fn projectile(scenario: &Scenario, index: usize) -> Result<&Projectile, Failure> {
    let found = scenario.setup.projectiles.get(index);
    Ok(found.ok_or_else(|| "the scenario has no [[projectile]]".to_owned())?)
}

pub fn changes_in_flight(scenario: &Scenario) -> bool {
    scenario.inputs.iter().any(|input| !input.settings(scenario).is_empty())
}

/// Warns of what a command leaves out when it flies `projectile` alone. `remedy` ends the message.
pub fn warn_of_free_flight(scenario: &Scenario, projectile: &Projectile, remedy: &str) {
    if changes_in_flight(scenario) || scenario.setup.has_solids() {
        let message = format!(
            "this is free flight: walls, crates, ships and inputs are left out, and nothing \
             bounces{remedy}"
        );
        terminal::warn(&Notice { code: "free-flight", message, body: projectile.name.clone() });
    }
}

/// For a command that flies a projectile on after its fuse has ended.
pub fn warn_of_fuse(projectile: &Projectile, remedy: &str) {
    if let Some(fuse) = projectile.fuse {
        let message = format!("the fuse of {fuse} s is left out{remedy}");
        terminal::warn(&Notice { code: "fuse-left-out", message, body: projectile.name.clone() });
    }
}

/// The warnings that a launch raises in its first ticks, by when it has been at its stiffest.
pub fn launch_notices(
    name: &str,
    world: World,
    (body, fins): (Body, &[Fin]),
    launch: State,
) -> Result<Vec<Notice>, Failure> {
    let mut simulation = Simulation::new(world);
    let id = simulation.add(body, launch)?;
    simulation.set_fins(id, fins)?;
    // A divergence here is for the command itself to report.
    let _ = (0..3).try_for_each(|_| simulation.step());
    Ok(simulation.warnings().map(|(_, warning)| Notice::new(name, warning)).collect())
}

//! The command line: one file per subcommand.

mod aim;
mod chart;
mod check;
mod compare;
mod diagnose;
mod play;
mod run;
mod scenarios;
mod sweep;
mod tune;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::answer::{Answer, exit_code};
use crate::{load, terminal};

/// A 2D flight lab: Rapier beside hand-written integrators, with drag, aiming and an autopilot.
///
/// With no command it opens the window. SCENARIO is a TOML file or a built-in name.
#[derive(Parser)]
#[command(name = "dragline", version, max_term_width = 100, after_help = EXAMPLES)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
}

const EXAMPLES: &str = "Examples:
  dragline play cannon --record flight.toml
  dragline run cannon --csv trace.csv
  dragline compare cannon --within 0.01
  dragline diagnose cannon trace.csv
  dragline check flight.toml --accept
  dragline aim cannon --target 40,5
  dragline sweep cannon --vary ball.angle=5:85:81 --csv ranges.csv
  dragline tune --mass 50 --inertia 20 --max-speed 12 --time-to-speed 1.5 --half-turn-time 0.8
  dragline scenarios ship

Exit codes: 0 done; 1 the answer is no; 2 bad input or usage.";

#[derive(Subcommand)]
enum Command {
    Play(play::Play),
    Run(run::Run),
    Compare(compare::Compare),
    Diagnose(diagnose::Diagnose),
    Check(check::Check),
    Aim(aim::AimCommand),
    Sweep(sweep::Sweep),
    Tune(tune::Tune),
    Scenarios(scenarios::Scenarios),
}

pub fn main() -> ExitCode {
    let arguments = Arguments::parse();
    crate::interrupt::install();
    let result = match arguments.command {
        None => play::open_or_compare(),
        Some(Command::Play(command)) => command.execute(),
        Some(Command::Run(command)) => command.execute(),
        Some(Command::Compare(command)) => command.execute(),
        Some(Command::Diagnose(command)) => command.execute(),
        Some(Command::Check(command)) => command.execute(),
        Some(Command::Aim(command)) => command.execute(),
        Some(Command::Sweep(command)) => command.execute(),
        Some(Command::Tune(command)) => command.execute(),
        Some(Command::Scenarios(command)) => command.execute(),
    };
    ExitCode::from(exit_code(result))
}

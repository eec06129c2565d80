//! `dragline run`.

use std::path::PathBuf;

use dragline::BodyId;

use super::chart::{self, Chart, Curve, Theme, Thinned};
use super::load::{Changes, create_output};
use super::{Answer, terminal};
use crate::failure::Failure;
use crate::flight::report::{self, BodyReport, Report};
use crate::flight::trace::Trace;
use crate::flight::{Flight, Pinned};
use crate::output::{self, Output};
use crate::scenario::schema::shorten;

/// More than this is for `--json` and `--csv`.
const MOST_ROWS: usize = 30;

/// Fly a scenario with one integrator, with no window
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  dragline run cannon --integrator rk4 --set ball.angle=30 --csv trace.csv"
)]
pub struct Run {
    /// A TOML file or a built-in name
    scenario: PathBuf,
    /// Write every body's state in every tick; `-` for standard output
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Draw the paths, and the speeds against time; `-` for standard output
    #[arg(long, value_name = "FILE.svg", value_parser = chart::svg_path())]
    plot: Option<PathBuf>,
    /// The plot's colours
    #[arg(long, value_enum, default_value_t, requires = "plot")]
    theme: Theme,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    changes: Changes,
}

impl Run {
    pub fn execute(self) -> Result<Answer, Failure> {
        let scenario = self.changes.load(&self.scenario)?;
        output::check_clashes(Some(&self.scenario), &[&self.csv, &self.plot], self.json)?;
        let mut trace = create_output(&self.csv)?.map(Trace::new).transpose()?;
        let mut flight = Flight::new(&scenario, Pinned::default())?;
        let mut plot = create_output(&self.plot)?.map(|output| (output, Tracks::new(&flight)));
        let mut warned = 0;
        loop {
            plot.iter_mut().for_each(|(_, tracks)| tracks.observe(&flight));
            flight.notices[warned..].iter().for_each(terminal::warn);
            warned = flight.notices.len();
            let is_abandoned = trace.as_ref().is_some_and(Trace::is_abandoned);
            if is_abandoned && plot.is_none() && !self.json {
                return Ok(Answer::Yes);
            } else if flight.is_over() {
                break;
            }
            flight.step_watched(|flight| {
                trace.as_mut().map_or(Ok(()), |trace| trace.write(flight))
            })?;
        }
        trace.map_or(Ok(()), |trace| trace.finish(&flight))?;
        if let Some((output, tracks)) = plot {
            output.write_whole(&tracks.draw(&flight, self.theme)?)?;
        }

        if self.json {
            Output::standard()?.write_json(&Report::new(&flight))?;
        } else if !self.csv.iter().chain(&self.plot).any(|path| output::is_standard(path)) {
            terminal::say(&summary(&flight))?;
        }
        flight.divergence().inspect(|message| terminal::error(message));
        Ok(Answer::yes_if(flight.diverged_at.is_none()))
    }
}

/// The bodies that a plot follows: those there at the start, or an even sample of them.
struct Tracks {
    followed: Vec<Track>,
    body_count: usize,
}

struct Track {
    name: String,
    id: BodyId,
    /// In its swarm.
    index: usize,
    path: Thinned,
    speeds: Thinned,
}

impl Tracks {
    fn new(flight: &Flight) -> Self {
        let body_count = flight.body_count();
        // The legend keeps a place for the walls.
        let sample = flight.bodies().step_by(body_count.div_ceil(chart::MOST_CURVES - 1).max(1));
        let followed = sample.map(|(member, index, _)| Track {
            name: shorten(&member.name_of(index)),
            id: member.id,
            index,
            path: Thinned::default(),
            speeds: Thinned::default(),
        });
        Self { followed: followed.collect(), body_count }
    }

    fn observe(&mut self, flight: &Flight) {
        for track in &mut self.followed {
            let Some(body) = flight.bodies_of(track.id).nth(track.index) else { continue };
            track.path.push(body.state().position().into());
            if body.is_flying() {
                track.speeds.push((flight.simulation.time(), body.state().speed()));
            }
        }
    }

    fn draw(&self, flight: &Flight, theme: Theme) -> Result<String, Failure> {
        let curves = |series: fn(&Track) -> &Thinned| {
            let tracks = self.followed.iter().enumerate();
            tracks
                .map(|(at, one)| Curve::numbered(at, one.name.clone(), series(one).points()))
                .collect()
        };
        let subject = match self.followed.len() {
            shown if shown < self.body_count => format!("{shown} of {} paths", self.body_count),
            1 => "Path".to_owned(),
            _ => "Paths".to_owned(),
        };
        let rate = flight.simulation.world().tick_rate();
        let title = format!("{subject}, with {} at {rate} Hz", flight.integrator());
        let mut paths = Chart::new(title, ["x (m)", "y (m)"], curves(|track| &track.path));
        paths.curves.extend(walls(flight));
        let speeds =
            Chart::new("Speed", ["time (s)", "speed (m/s)"], curves(|track| &track.speeds));
        chart::svg(&[paths, speeds], theme)
    }
}

fn walls(flight: &Flight) -> Option<Curve> {
    const GREY: [u8; 3] = [130, 136, 146];
    let walls = flight.simulation.walls();
    let points = walls.iter().flat_map(|wall| {
        let [from, to] = wall.ends();
        [from.into(), to.into(), (f64::NAN, f64::NAN)]
    });
    let curve = Curve::numbered(0, "walls".to_owned(), points.collect());
    (!walls.is_empty()).then_some(Curve { colour: GREY, ..curve })
}

fn summary(flight: &Flight) -> String {
    let (count, simulation) = (flight.body_count(), &flight.simulation);
    let header = ["body", "what happened", "x (m)", "y (m)", "speed (m/s)", "heading (°)"];
    let rows = report::bodies(flight).take(MOST_ROWS).map(|body| {
        let ([x, y], [vx, vy]) = (body.position, body.velocity);
        let figures = [x, y, vx.hypot(vy), body.heading].map(|figure| match figure.abs() {
            ..1e7 => format!("{:.3}", (figure * 1e3).round() / 1e3 + 0.0),
            _ => format!("{figure:.3e}"),
        });
        [shorten(&body.name), story(&body)].into_iter().chain(figures).collect()
    });
    let mut text = format!(
        "{} at {} Hz, {:.3} s, ending on {}\n\n{}",
        terminal::counted(simulation.tick(), "tick"),
        simulation.world().tick_rate(),
        simulation.time(),
        flight.integrator(),
        terminal::table(&header, 2, rows)
    );
    if count > MOST_ROWS {
        text += &format!("\n and {} more; --json has them all", count - MOST_ROWS);
    }
    text
}

fn story(body: &BodyReport) -> String {
    let ended = if body.has_gone_off { "went off" } else { "landed" };
    let events = [
        body.apex.as_ref().map(|apex| format!("apex {:.3} m", apex.position[1])),
        body.landing.as_ref().map(|landing| format!("{ended} at {:.3} s", landing.time)),
        body.arrived_at.map(|time| format!("arrived at {time:.3} s")),
        body.impulse.map(|impulse| format!("spent {impulse:.1} N·s")),
    ];
    events.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

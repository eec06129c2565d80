//! The window on a desktop, with its scenario file, trace and recording.

use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use macroquad::window::{request_new_screen_size, screen_dpi_scale, screen_width};

use super::Host;
use crate::answer::{Answer, exit_code};
use crate::failure::Failure;
use crate::flight::Flight;
use crate::flight::report::Report;
use crate::flight::trace::Trace;
use crate::interrupt;
use crate::load::{Changes, builtin_index, create_output};
use crate::output::{self, Output};
use crate::scenario::{Scenario, builtin};
use crate::terminal;
use crate::window::lab::Lab;
use crate::window::{App, shell};

const RELOAD_INTERVAL: Duration = Duration::from_millis(200);

/// What `play` was asked for.
pub struct Request {
    pub scenario: PathBuf,
    pub changes: Changes,
    pub csv: Option<PathBuf>,
    pub record: Option<PathBuf>,
    pub json: bool,
}

/// Opens the window, and ends the program when it closes. Returns only to say why it could not.
pub fn open(request: Request) -> Result<String, Failure> {
    let (scene, scenario) = request.load()?;
    let mut app = App::new(Box::new(Desktop::new(request)?), scene, scenario)?;
    if cfg!(target_os = "linux")
        && std::env::var_os("DISPLAY").is_none_or(|display| display.is_empty())
    {
        return Ok("there is no display to open a window on (DISPLAY is not set)".to_owned());
    }
    // macroquad panics if it cannot open a window. Once one is open, a panic is a real fault again.
    let usual_hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let (opened, has_opened) = std::sync::mpsc::channel();
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| {
        macroquad::Window::from_config(shell::configuration(), async move {
            panic::set_hook(usual_hook);
            let _ = opened.send(());
            shell::run(&mut app).await;
            // Not every system's event loop returns, so the program ends here.
            std::process::exit(exit_code(app.host.close(&app.lab).map(|()| Answer::Yes)).into());
        });
    }));
    match outcome {
        Err(fault) if has_opened.try_recv().is_ok() => panic::resume_unwind(fault),
        _ => Ok("cannot open a window: there is no working display, or its libraries are missing \
                 (on Debian: libx11-6 libxi6 libxkbcommon0 libgl1)"
            .to_owned()),
    }
}

impl Request {
    fn load(&self) -> Result<(String, Scenario), Failure> {
        let name = match builtin_index(&self.scenario) {
            Some(index) => builtin::ALL[index].0.to_owned(),
            None => self.scenario.file_name().unwrap_or_default().to_string_lossy().into_owned(),
        };
        Ok((name, self.changes.load(&self.scenario)?))
    }

    fn stamp(&self) -> Option<(SystemTime, u64)> {
        let file = self.scenario.metadata().ok().filter(|file| file.is_file())?;
        Some((file.modified().ok()?, file.len()))
    }
}

struct Desktop {
    request: Request,
    trace: Option<Trace>,
    /// An output that failed in flight, to be reported again on closing.
    failure: Option<String>,
    stamp: Option<(SystemTime, u64)>,
    stamped: Instant,
    opened: Instant,
    frames: u64,
    warned: usize,
}

impl Desktop {
    fn new(request: Request) -> Result<Self, Failure> {
        output::check_clashes(
            Some(&request.scenario),
            &[&request.csv, &request.record],
            request.json,
        )?;
        // A recording that could not be kept must be known of before the flight, not after.
        create_output(&request.record)?;
        create_output(&request.csv)?;
        let (stamp, now) = (request.stamp(), Instant::now());
        Ok(Self {
            request,
            trace: None,
            failure: None,
            stamp,
            stamped: now,
            opened: now,
            frames: 0,
            warned: 0,
        })
    }

    fn open_trace(&mut self) -> Result<Option<&mut Trace>, Failure> {
        if self.trace.is_none() {
            self.trace = create_output(&self.request.csv)?.map(Trace::new).transpose()?;
        }
        Ok(self.trace.as_mut())
    }

    fn record(&self, lab: &Lab) -> Result<(), Failure> {
        let Some(path) = &self.request.record else { return Ok(()) };
        let text = lab.recording()?.to_string();
        Output::create(path).and_then(|output| output.write_whole(&text)).map_err(|failure| {
            match write_new(&std::env::temp_dir(), "dragline-flight.toml", &text) {
                Ok(rescued) => {
                    format!("{failure}; the recording is in {} instead", rescued.display()).into()
                }
                Err(_) => failure,
            }
        })
    }
}

impl Host for Desktop {
    /// X11 sizes a new window in pixels, whatever the screen's scale.
    fn window_opened(&mut self) {
        self.opened = Instant::now();
        if screen_dpi_scale() > 1.25 && screen_width() < 1024.0 {
            request_new_screen_size(1120.0, 630.0);
        }
    }

    fn is_interrupted(&self) -> bool {
        interrupt::is_pending()
    }

    /// The scenario's file, if it has changed since it was last read.
    fn edited_scenario(&mut self) -> Option<Result<(String, Scenario), Failure>> {
        if self.stamped.elapsed() < RELOAD_INTERVAL {
            return None;
        }
        self.stamped = Instant::now();
        // An editor may take the file away, or empty it, for a moment while it saves.
        let stamp = self.request.stamp().filter(|(_, length)| *length > 0)?;
        (self.stamp.replace(stamp) != Some(stamp)).then(|| {
            self.request.load().inspect_err(|failure| terminal::error(&failure.to_string()))
        })
    }

    /// Adds the coming tick to the trace. After a failure the flight goes on without one.
    fn trace(&mut self, flight: &Flight) -> Result<(), Failure> {
        let written =
            self.open_trace().and_then(|trace| trace.map_or(Ok(()), |trace| trace.write(flight)));
        written.inspect_err(|failure| {
            (self.trace, self.request.csv) = (None, None);
            self.failure = Some(failure.to_string());
        })
    }

    fn frame_done(&mut self, _scene: &str, lab: &Lab, _message: Option<&str>) {
        self.frames += 1;
        let notices = &lab.driver.flight.notices;
        notices.iter().skip(self.warned).for_each(terminal::warn);
        self.warned = notices.len();
    }

    /// A restart begins the trace and the recording afresh. What someone flew before it is kept
    /// beside the recording, under a numbered name. Returns what to tell them.
    fn flight_ended(&mut self, lab: &Lab) -> Result<Option<String>, Failure> {
        self.warned = 0;
        if !self.request.csv.as_deref().is_some_and(output::is_standard) {
            self.trace = None;
        }
        let Some(path) = self
            .request
            .record
            .as_ref()
            .filter(|path| lab.is_touched && !output::is_standard(path))
        else {
            return Ok(None);
        };
        let name =
            format!("{}-earlier.toml", path.file_stem().unwrap_or_default().to_string_lossy());
        let path = write_new(
            path.parent().unwrap_or(Path::new("")),
            &name,
            &lab.recording()?.to_string(),
        )?;
        Ok(Some(format!("Kept the earlier flight as {}", path.display())))
    }

    /// Writes a new file in the current folder. Returns what to tell the user.
    fn save(&mut self, name: &str, text: &str) -> Result<String, Failure> {
        let path = write_new(Path::new(""), name, text)?;
        Ok(format!("Saved {}", std::path::absolute(&path).unwrap_or(path).display()))
    }

    fn close(&mut self, lab: &Lab) -> Result<(), Failure> {
        let (flight, seconds) = (&lab.driver.flight, self.opened.elapsed().as_secs_f64());
        let recorded = self.record(lab);
        let traced = self
            .open_trace()
            .map(|_| ())
            .and_then(|()| self.trace.take().map_or(Ok(()), |trace| trace.finish(flight)));
        recorded.and(traced)?;
        if self.request.json {
            let mut report = Report::new(flight);
            report.frames_per_second = Some(self.frames as f64 / seconds);
            Output::standard()?.write_json(&report)?;
        }
        self.failure.take().map_or(Ok(()), |message| Err(message.into()))
    }
}

/// Writes a file such as `ship.toml`, or `ship-2.toml` and so on if that is taken.
fn write_new(folder: &Path, name: &str, text: &str) -> Result<PathBuf, Failure> {
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    let mut path = folder.join(name);
    let mut count = 1;
    while path.exists() {
        count += 1;
        path = folder.join(format!("{stem}-{count}.{extension}"));
    }
    Output::create(&path)?.write_whole(text)?;
    Ok(path)
}

//! The window in a browser. `assets/web/dragline.js` holds the other half.

use super::Host;
use crate::failure::Failure;
use crate::scenario::{Scenario, builtin};
use crate::style::compass;
use crate::window::lab::Lab;
use crate::window::{App, link, shell};

// SAFETY: the page's functions touch only the bytes that they are given, and only during the call.
#[allow(unsafe_code)]
unsafe extern "C" {
    /// Takes a service's name and arguments, with a zero byte between each and the next. Returns
    /// the length of the answer.
    safe fn dragline_ask(request: *const u8, length: usize) -> usize;
    /// Copies that answer into the buffer.
    safe fn dragline_answer(buffer: *mut u8, length: usize);
}

/// Calls one of the script's `services`. An empty answer means none, or no.
fn ask(request: &[&str]) -> Option<String> {
    let request = request.join("\0");
    let mut answer = vec![0; dragline_ask(request.as_ptr(), request.len())];
    dragline_answer(answer.as_mut_ptr(), answer.len());
    String::from_utf8(answer).ok().filter(|answer| !answer.is_empty())
}

pub fn open() {
    macroquad::Window::from_config(shell::configuration(), async {
        let start = |(name, scenario)| App::new(Box::new(Page::default()), name, scenario);
        // A bad address still gives a lab, with the reason on top.
        let started = addressed().and_then(start).or_else(|failure| {
            let mut app = built_in(0).and_then(start)?;
            app.report(Err(failure));
            Ok::<App, Failure>(app)
        });
        match started {
            Ok(mut app) => shell::run(&mut app).await,
            Err(failure) => macroquad::logging::error!("{}", failure),
        }
    });
}

/// The scene that the page's address asks for.
fn addressed() -> Result<(String, Scenario), Failure> {
    match (ask(&["fragment"]), ask(&["scene"])) {
        (Some(fragment), _) => link::read(&fragment),
        (None, Some(name)) => built_in(builtin::find(&name)?),
        (None, None) => built_in(0),
    }
}

fn built_in(index: usize) -> Result<(String, Scenario), Failure> {
    Ok((builtin::ALL[index].0.to_owned(), builtin::load(index)?))
}

#[derive(Default)]
struct Page {
    description: String,
    has_failed_to_remember: bool,
}

impl Host for Page {
    fn save(&mut self, name: &str, text: &str) -> Result<String, Failure> {
        ask(&["download", name, text]);
        Ok(format!("Downloaded {name}"))
    }

    /// Puts the picture into words, for the canvas's label.
    fn frame_done(&mut self, scene: &str, lab: &Lab, message: Option<&str>) {
        let state = lab.driver.subject().map(|body| body.state()).unwrap_or_default();
        let name = lab.driver.subject_member().map_or("nothing", |member| &member.name);
        let ([x, y], heading, integrator) =
            (state.position(), compass(state.heading()), lab.integrator());
        let text = format!(
            "Scene {scene}, driven by {integrator}: {name} at {x:.1}, {y:.1} m, heading {heading:.0}°. {}",
            message.unwrap_or_default()
        );
        if text != self.description {
            ask(&["describe", &text]);
            self.description = text;
        }
    }

    fn is_page(&self) -> bool {
        true
    }

    fn has_touch_screen(&self) -> bool {
        ask(&["hasTouchScreen"]).is_some()
    }

    fn choose_file(&mut self) {
        ask(&["chooseFile"]);
    }

    fn show_address(&mut self, ending: &str) {
        ask(&["showAddress", ending]);
    }

    fn copy_link(&mut self, ending: &str) {
        ask(&["copyLink", ending]);
    }

    /// Says only once that it cannot.
    fn remember(&mut self, key: &str, text: Option<&str>) -> Result<(), Failure> {
        let is_kept = ask(&["remember", key, text.unwrap_or_default()]).is_some();
        if is_kept || std::mem::replace(&mut self.has_failed_to_remember, true) {
            return Ok(());
        }
        Err(Failure::new(
            "This browser will not keep your tuning for next time. Save it, or copy a link.",
        ))
    }

    fn recall(&self, key: &str) -> Option<String> {
        ask(&["recall", key])
    }
}

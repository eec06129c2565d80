//! The window in a browser. `assets/web/dragline.js` holds the other half.

use crate::failure::Failure;
use crate::flight::Flight;
use crate::scenario::{Scenario, builtin};
use crate::style::compass;
use crate::window::lab::Lab;
use crate::window::{App, configuration};

// SAFETY: the page's functions touch only the bytes that they are given, and only during the call.
#[allow(unsafe_code)]
unsafe extern "C" {
    /// Copies the address's `scene` into the buffer, and returns its length.
    safe fn dragline_scene(buffer: *mut u8, capacity: usize) -> usize;
    safe fn dragline_download(
        name: *const u8,
        name_length: usize,
        text: *const u8,
        text_length: usize,
    );
    safe fn dragline_describe(text: *const u8, length: usize);
}

/// Points per step of the wheel as egui-macroquad reports it: the browser's pixels, over 30.
pub fn scroll_speed() -> f32 {
    12.0
}

pub fn open() {
    let mut buffer = [0; 64];
    let length = dragline_scene(buffer.as_mut_ptr(), buffer.len());
    let asked = String::from_utf8_lossy(&buffer[..length.min(buffer.len())]).into_owned();
    macroquad::Window::from_config(configuration(), async move {
        let found = if asked.is_empty() { Ok(0) } else { builtin::find(&asked) };
        let index = *found.as_ref().unwrap_or(&0);
        match builtin::load(index)
            .map_err(Failure::from)
            .and_then(|scenario| App::new(Host::default(), builtin::ALL[index].0.into(), scenario))
        {
            Ok(mut app) => {
                app.report(found.map(|_| ()).map_err(Failure::from));
                app.run().await;
            }
            Err(failure) => macroquad::logging::error!("{}", failure),
        }
    });
}

/// A page has no files to watch or trace to, and is closed by its tab.
#[derive(Default)]
pub struct Host {
    description: String,
}

impl Host {
    pub const CAN_QUIT: bool = false;

    pub fn window_opened(&mut self) {}

    pub fn file_name(&self) -> Option<&str> {
        None
    }

    pub fn reopen(&mut self) {}

    pub fn is_interrupted(&self) -> bool {
        false
    }

    pub fn edited_scenario(&mut self) -> Option<Result<(String, Scenario), Failure>> {
        None
    }

    pub fn trace(&mut self, _flight: &Flight) -> Result<(), Failure> {
        Ok(())
    }

    pub fn flight_ended(&mut self, _lab: &Lab) -> Result<Option<String>, Failure> {
        Ok(None)
    }

    /// Puts the picture into words, for the canvas's label.
    pub fn frame_done(&mut self, scene: &str, lab: &Lab) {
        let state = lab.driver.subject().map(|body| body.state()).unwrap_or_default();
        let ([x, y], heading, integrator) =
            (state.position(), compass(state.heading()), lab.integrator());
        let text = format!(
            "Scene {scene}, driven by {integrator}: at {x:.1}, {y:.1} m, heading {heading:.0}°"
        );
        if text != self.description {
            dragline_describe(text.as_ptr(), text.len());
            self.description = text;
        }
    }

    pub fn save(&self, name: &str, text: &str) -> Result<String, Failure> {
        let name = format!("{name}.toml");
        dragline_download(name.as_ptr(), name.len(), text.as_ptr(), text.len());
        Ok(format!("Downloaded {name}"))
    }
}

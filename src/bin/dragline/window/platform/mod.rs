//! All that differs between a desktop and a browser: how the window opens, and where files go.

#[cfg(not(target_arch = "wasm32"))]
mod desktop;
#[cfg(target_arch = "wasm32")]
mod web;
#[cfg(target_os = "linux")]
mod x11;

#[cfg(not(target_arch = "wasm32"))]
pub use desktop::{Request, open};
#[cfg(target_arch = "wasm32")]
pub use web::open;
#[cfg(target_os = "linux")]
pub use x11::us_letter_at;

use super::lab::Lab;
use crate::failure::Failure;
use crate::flight::Flight;
use crate::scenario::Scenario;

/// Points for each unit of the wheel. A notch is 1 in X11, 10 in macOS, and about 120 elsewhere.
pub const WHEEL_POINTS: f32 = if cfg!(target_os = "linux") {
    40.0
} else if cfg!(target_os = "macos") {
    4.0
} else {
    0.4
};

/// Outside X11, a key's code already says where it is.
#[cfg(not(target_os = "linux"))]
pub fn us_letter_at(_letter: char) -> Option<char> {
    None
}

/// What the lab runs in. Each host leaves out what only the other has.
pub trait Host {
    /// Puts `text` in a new file, whose `name` has its extension. Returns what to tell the user.
    fn save(&mut self, name: &str, text: &str) -> Result<String, Failure>;

    /// `message` is any that is showing over the scene.
    fn frame_done(&mut self, _scene: &str, _lab: &Lab, _message: Option<&str>) {}

    fn window_opened(&mut self) {}

    fn is_interrupted(&self) -> bool {
        false
    }

    /// The name and scenario in the file that is being watched, if it has changed.
    fn edited_scenario(&mut self) -> Option<Result<(String, Scenario), Failure>> {
        None
    }

    /// Sees the driver at the start of each tick.
    fn trace(&mut self, _flight: &Flight) -> Result<(), Failure> {
        Ok(())
    }

    /// Sees a flight that another has replaced. Returns anything to tell the user.
    fn flight_ended(&mut self, _lab: &Lab) -> Result<Option<String>, Failure> {
        Ok(None)
    }

    /// Finishes the files that were asked for on the command line.
    fn close(&mut self, _lab: &Lab) -> Result<(), Failure> {
        Ok(())
    }

    /// Whether it is a web page, which has all that follows and cannot be quit.
    fn is_page(&self) -> bool {
        false
    }

    fn has_touch_screen(&self) -> bool {
        false
    }

    /// Asks for a file, which then arrives as if it had been dropped.
    fn choose_file(&mut self) {}

    /// `ending` is what follows the page's own address.
    fn show_address(&mut self, _ending: &str) {}

    fn copy_link(&mut self, _ending: &str) {}

    /// Keeps `text` for the next visit; or, with none, forgets it.
    fn remember(&mut self, _key: &str, _text: Option<&str>) -> Result<(), Failure> {
        Ok(())
    }

    fn recall(&self, _key: &str) -> Option<String> {
        None
    }
}

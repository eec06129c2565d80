//! The flight lab: a window, and headless commands.

// The window and the commands each leave a little of what they share unused.
#![cfg_attr(any(target_arch = "wasm32", not(feature = "window")), allow(dead_code, unused_imports))]

#[cfg(not(target_arch = "wasm32"))]
mod answer;
#[cfg(not(target_arch = "wasm32"))]
mod commands;
mod failure;
mod flight;
#[cfg(not(target_arch = "wasm32"))]
mod interrupt;
#[cfg(not(target_arch = "wasm32"))]
mod load;
#[cfg(not(target_arch = "wasm32"))]
mod output;
mod style;
#[cfg(not(target_arch = "wasm32"))]
mod terminal;
#[cfg(feature = "window")]
mod window;

use dragline::scenario;

#[cfg(not(target_arch = "wasm32"))]
fn main() -> std::process::ExitCode {
    commands::main()
}

#[cfg(target_arch = "wasm32")]
fn main() {
    window::platform::open();
}

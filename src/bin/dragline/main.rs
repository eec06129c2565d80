//! The flight lab: a window, and headless commands. It uses the library's public API alone.

// The window and the commands each leave a little of what they share unused.
#![cfg_attr(any(target_arch = "wasm32", not(feature = "window")), allow(dead_code, unused_imports))]

#[cfg(not(target_arch = "wasm32"))]
mod commands;
mod failure;
mod flight;
#[cfg(not(target_arch = "wasm32"))]
mod interrupt;
#[cfg(not(target_arch = "wasm32"))]
mod output;
mod scenario;
mod style;
#[cfg(feature = "window")]
mod window;

#[cfg(not(target_arch = "wasm32"))]
fn main() -> std::process::ExitCode {
    commands::main()
}

#[cfg(target_arch = "wasm32")]
fn main() {
    window::platform::open();
}

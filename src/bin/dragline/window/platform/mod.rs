//! All that differs between a desktop and a browser: how the window opens, and where files go.

#[cfg(not(target_arch = "wasm32"))]
mod desktop;
#[cfg(target_arch = "wasm32")]
mod web;

#[cfg(not(target_arch = "wasm32"))]
pub use desktop::{Host, Request, open, scroll_speed};
#[cfg(target_arch = "wasm32")]
pub use web::{Host, open, scroll_speed};

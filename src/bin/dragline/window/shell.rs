//! macroquad's window and loop, joined to the lab and to egui.

use std::collections::VecDeque;

use egui::{Pos2, pos2, vec2};
use egui_miniquad::EguiMq;
use macroquad::input::{self, KeyCode, MouseButton};
use macroquad::miniquad::{self, EventHandler, KeyMods, TouchPhase};
use macroquad::window::{self, InternalGlContext};

use super::devices::{Event, Pointer, Press};
use super::{App, platform};

/// In points. A smaller window is drawn to a smaller scale.
const SMALLEST_LAYOUT: [f32; 2] = [360.0, 300.0];
/// X11 reports the letter that a key types before the key, and the other systems after it.
const LETTER_COMES_FIRST: bool = cfg!(target_os = "linux");

pub fn configuration() -> window::Conf {
    window::Conf {
        window_title: "Dragline".to_owned(),
        window_width: 1280,
        window_height: 720,
        high_dpi: true,
        ..Default::default()
    }
}

/// Runs until the window is closed.
pub async fn run(app: &mut App) {
    input::prevent_quit();
    input::simulate_mouse_with_touch(false);
    let subscriber = input::utils::register_input_subscriber();
    let mut egui = with_graphics(|graphics| EguiMq::new(graphics.quad_context));
    app.host.window_opened();
    while !app.is_closing && !input::is_quit_requested() && !app.host.is_interrupted() {
        let scale = egui.egui_ctx().pixels_per_point();
        let mut listener = Listener { events: &mut app.devices.events, scale, letter: None };
        input::utils::repeat_all_miniquad_input(&mut listener, subscriber);
        for file in macroquad::prelude::get_dropped_files() {
            let name =
                file.path.as_deref().and_then(std::path::Path::file_name).unwrap_or_default();
            let opened = app.open_file(&name.to_string_lossy(), &file.bytes.unwrap_or_default());
            app.report(opened);
        }
        for pointer in app.advance(macroquad::time::get_frame_time().into()) {
            pass_on(&mut egui, pointer, scale);
        }
        let [red, green, blue, _] = app.background().to_array();
        window::clear_background(macroquad::color::Color::from_rgba(red, green, blue, 255));
        with_graphics(|mut graphics| {
            egui.run(graphics.quad_context, |_, context| {
                context.set_pixels_per_point(pixels_per_point());
                app.show(context);
            });
            graphics.flush();
            egui.draw(graphics.quad_context);
        });
        app.finish();
        window::next_frame().await;
    }
}

#[allow(unsafe_code)]
fn with_graphics<T>(paint: impl FnOnce(InternalGlContext<'_>) -> T) -> T {
    // SAFETY: the borrow ends with `paint`, which draws through egui and never through macroquad.
    paint(unsafe { window::get_internal_gl() })
}

/// The screen's own scale, or less where no layout would fit.
fn pixels_per_point() -> f32 {
    let (width, height) = miniquad::window::screen_size();
    let fitting = (width / SMALLEST_LAYOUT[0]).min(height / SMALLEST_LAYOUT[1]);
    // In steps, since each new scale draws the fonts afresh.
    window::screen_dpi_scale().min(((fitting * 16.0).floor() / 16.0).max(0.5))
}

fn pass_on(egui: &mut EguiMq, pointer: Pointer, scale: f32) {
    match pointer {
        Pointer::Move(at) => egui.mouse_motion_event(at.x * scale, at.y * scale),
        Pointer::Down(button, at) => {
            egui.mouse_button_down_event(button, at.x * scale, at.y * scale)
        }
        Pointer::Up(button, at) => egui.mouse_button_up_event(button, at.x * scale, at.y * scale),
        Pointer::Wheel(points) => egui.mouse_wheel_event(points.x, points.y),
    }
}

/// Queues miniquad's events, with pixels turned into points and each letter joined to its key.
struct Listener<'a> {
    events: &'a mut VecDeque<Event>,
    scale: f32,
    letter: Option<char>,
}

impl Listener<'_> {
    fn point(&self, x: f32, y: f32) -> Pos2 {
        pos2(x, y) / self.scale
    }

    fn mouse(&mut self, pointer: Pointer) {
        self.events.push_back(Event::Mouse(pointer));
    }
}

impl EventHandler for Listener<'_> {
    fn update(&mut self) {}

    fn draw(&mut self) {}

    fn mouse_motion_event(&mut self, x: f32, y: f32) {
        self.mouse(Pointer::Move(self.point(x, y)));
    }

    fn mouse_wheel_event(&mut self, x: f32, y: f32) {
        self.mouse(Pointer::Wheel(vec2(x, y) * platform::WHEEL_POINTS));
    }

    fn mouse_button_down_event(&mut self, button: MouseButton, x: f32, y: f32) {
        if button != MouseButton::Unknown {
            self.mouse(Pointer::Down(button, self.point(x, y)));
        }
    }

    fn mouse_button_up_event(&mut self, button: MouseButton, x: f32, y: f32) {
        // macroquad lifts an unknown button when the pointer comes back with none held.
        let button = if button == MouseButton::Unknown { MouseButton::Left } else { button };
        self.mouse(Pointer::Up(button, self.point(x, y)));
    }

    fn touch_event(&mut self, phase: TouchPhase, id: u64, x: f32, y: f32) {
        self.events.push_back(Event::Touch { phase, id, at: self.point(x, y) });
    }

    fn char_event(&mut self, letter: char, _: KeyMods, _: bool) {
        match self.events.make_contiguous() {
            _ if letter.is_control() => {}
            _ if LETTER_COMES_FIRST => self.letter = Some(letter),
            [.., Event::KeyDown(press)] if press.letter.is_none() => press.letter = Some(letter),
            // The letter of a paste's own shortcut comes after the text that it pasted.
            [.., Event::KeyDown(press), Event::Text(_)]
                if press.has_control() && press.letter.is_none() =>
            {
                press.letter = Some(letter)
            }
            _ => self.events.push_back(Event::Text(letter.into())),
        }
    }

    fn key_down_event(&mut self, code: KeyCode, modifiers: KeyMods, is_repeat: bool) {
        let press = Press { code, letter: self.letter.take(), modifiers, is_repeat };
        self.events.push_back(Event::KeyDown(press));
        if code == KeyCode::V && press.has_control() {
            self.events.extend(miniquad::window::clipboard_get().map(Event::Text));
        }
    }

    fn key_up_event(&mut self, code: KeyCode, _: KeyMods) {
        self.events.push_back(Event::KeyUp(code));
    }

    fn window_minimized_event(&mut self) {
        self.events.push_back(Event::FocusLost);
    }
}

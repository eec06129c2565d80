//! Keys, mouse and fingers. egui sees one pointer and no keys, so nothing that it does with focus
//! can take the arrows from the ship.

mod fingers;
mod gesture;
mod keys;

use std::collections::VecDeque;

use egui::{Pos2, Vec2};
use macroquad::input::{KeyCode, MouseButton};
use macroquad::miniquad::TouchPhase;

pub use fingers::{Fingers, Pinch};
pub use keys::Press;

use super::App;
use crate::scenario::input::Held;
use keys::Keyboard;

/// Places and distances are in points.
#[derive(Clone, Copy, Debug)]
pub enum Pointer {
    Move(Pos2),
    Down(MouseButton, Pos2),
    Up(MouseButton, Pos2),
    Wheel(Vec2),
}

#[derive(Clone, Debug)]
pub enum Event {
    KeyDown(Press),
    KeyUp(KeyCode),
    /// Pasted, or typed with no key.
    Text(String),
    Mouse(Pointer),
    Touch {
        phase: TouchPhase,
        id: u64,
        at: Pos2,
    },
    FocusLost,
}

impl Event {
    /// Whether the next event must wait for a frame. A press can change what the next one means,
    /// and this way a slow machine loses none and mixes up none.
    fn ends_frame(&self) -> bool {
        match self {
            Self::KeyDown(press) => !press.is_repeat,
            Self::KeyUp(code) => matches!(code, KeyCode::Space | KeyCode::LeftControl),
            Self::Mouse(pointer) => matches!(pointer, Pointer::Down(..) | Pointer::Up(..)),
            Self::Touch { phase, .. } => *phase != TouchPhase::Moved,
            Self::Text(_) | Self::FocusLost => false,
        }
    }
}

#[derive(Default)]
pub struct Devices {
    pub events: VecDeque<Event>,
    pub fingers: Fingers,
    keyboard: Keyboard,
    /// What was held in the last frame, by key or on screen.
    was_held: Held,
    /// Arrows pressed since the last tick, so that even the briefest tap acts for one.
    tapped: [bool; 4],
}

impl Devices {
    pub fn new(has_touch_screen: bool) -> Self {
        Self { fingers: Fingers::new(has_touch_screen), ..Self::default() }
    }

    /// The flight controls that count as held in this frame.
    pub fn held(&mut self) -> Held {
        let (keys, pads) = (self.keyboard.take_held(), self.fingers.held());
        let mut held = Held(std::array::from_fn(|key| keys.0[key] || pads.0[key]));
        let before = std::mem::replace(&mut self.was_held, held);
        for (arrow, tapped) in self.tapped.iter_mut().enumerate() {
            *tapped |= held.0[arrow] && !before.0[arrow];
            held.0[arrow] |= *tapped;
        }
        held
    }

    pub fn is_down(&self, control: usize) -> bool {
        self.was_held.0[control]
    }

    pub fn ticked(&mut self) {
        self.tapped = [false; 4];
    }

    #[cfg(test)]
    pub fn is_heard(&self) -> bool {
        self.events.is_empty() && self.fingers.later.is_empty()
    }

    /// Whether nothing is being held or dragged.
    pub fn is_idle(&self) -> bool {
        self.was_held == Held::default() && self.fingers.are_lifted()
    }
}

impl App {
    /// Takes in this frame's events, and returns those that are for egui.
    pub(super) fn take_events(&mut self) -> Vec<Pointer> {
        let is_free = self.devices.fingers.begin_frame(self.frame_time);
        while is_free && let Some(event) = self.devices.events.pop_front() {
            let (ends_frame, Devices { fingers, keyboard, .. }) =
                (event.ends_frame(), &mut self.devices);
            match event {
                Event::KeyDown(press) if self.panels.dialog.is_some() => {
                    self.keyed.extend(
                        self.panels.dialog.iter().flat_map(|&it| keys::in_dialog(&press, it)),
                    );
                }
                Event::KeyDown(press) => {
                    if !self.typing.press(&press, self.is_pointing_at_scene) {
                        self.keyed.extend(keyboard.press(&press));
                    } else {
                        keyboard.use_control();
                    }
                }
                Event::KeyUp(code) => keyboard.release(code),
                Event::Text(text) => self.typing.insert(&text),
                Event::Mouse(pointer) => {
                    if matches!(pointer, Pointer::Down(..) | Pointer::Wheel(_)) {
                        keyboard.use_control();
                    }
                    fingers.mouse(pointer);
                }
                Event::Touch { phase, id, at } => fingers.touch(phase, id, at),
                Event::FocusLost => {
                    *keyboard = Keyboard::default();
                    fingers.lift_all();
                }
            }
            if ends_frame || !self.devices.fingers.later.is_empty() {
                break;
            }
        }
        std::mem::take(&mut self.devices.fingers.for_egui)
    }
}

//! The keyboard, read once a frame so that no press is lost or repeated.

use macroquad::input::{KeyCode, is_key_down, is_key_pressed};

use super::Action;
use crate::scenario::input::Held;

const FLIGHT_KEYS: [&[KeyCode]; 5] = [
    &[KeyCode::Up],
    &[KeyCode::Down],
    &[KeyCode::Left],
    &[KeyCode::Right],
    &[KeyCode::Space, KeyCode::LeftControl],
];

const SCENE_KEYS: [KeyCode; 9] = [
    KeyCode::Key1,
    KeyCode::Key2,
    KeyCode::Key3,
    KeyCode::Key4,
    KeyCode::Key5,
    KeyCode::Key6,
    KeyCode::Key7,
    KeyCode::Key8,
    KeyCode::Key9,
];

#[derive(Default)]
pub struct Keyboard {
    /// Arrows pressed since the last tick, so that even the briefest tap acts for one.
    tapped: [bool; 4],
}

impl Keyboard {
    pub fn held(&mut self) -> Held {
        let is_pressed = |keys: &[KeyCode]| keys.iter().copied().any(is_key_pressed);
        for (tapped, keys) in self.tapped.iter_mut().zip(FLIGHT_KEYS) {
            *tapped |= is_pressed(keys);
        }
        Held(std::array::from_fn(|key| {
            let keys = FLIGHT_KEYS[key];
            keys.iter().copied().any(is_key_down)
                || is_pressed(keys)
                || self.tapped.get(key) == Some(&true)
        }))
    }

    pub fn ticked(&mut self) {
        self.tapped = [false; 4];
    }
}

/// Whether a flight key should take the keyboard back from a number's box. Left and Right move
/// its cursor, unless the pointer has gone back to the scene.
pub fn leave_typing(is_pointing_at_scene: bool) -> bool {
    [KeyCode::Up, KeyCode::Down, KeyCode::Space].into_iter().any(is_key_pressed)
        || (is_pointing_at_scene && [KeyCode::Left, KeyCode::Right].into_iter().any(is_key_pressed))
}

pub fn actions() -> impl Iterator<Item = Action> {
    let commands = [
        (KeyCode::M, Action::Toggle),
        (KeyCode::I, Action::NextScheme),
        (KeyCode::P, Action::Pause),
        (KeyCode::Period, Action::Step),
        (KeyCode::S, Action::NextSpeed),
        (KeyCode::R, Action::Restart),
        (KeyCode::G, Action::SnapGhosts),
        (KeyCode::E, Action::NextEngine),
        (KeyCode::F, Action::Fit),
        (KeyCode::H, Action::Help),
        (KeyCode::Escape, Action::Quit),
    ];
    let scenes = SCENE_KEYS.into_iter().enumerate().map(|(index, key)| (key, Action::Scene(index)));
    commands
        .into_iter()
        .chain(scenes)
        .filter_map(|(key, action)| is_key_pressed(key).then_some(action))
}

//! What each key does.

use macroquad::input::KeyCode;
use macroquad::miniquad::KeyMods;

use crate::scenario::input::Held;
use crate::window::action::Dialog;
use crate::window::building::Edit;
use crate::window::{Action, platform};

/// In the order of [`Held`].
const FLIGHT_KEYS: [KeyCode; 5] =
    [KeyCode::Up, KeyCode::Down, KeyCode::Left, KeyCode::Right, KeyCode::Space];

#[derive(Clone, Copy, Debug)]
pub struct Press {
    pub code: KeyCode,
    /// What it types in the user's layout.
    pub letter: Option<char>,
    pub modifiers: KeyMods,
    pub is_repeat: bool,
}

impl Press {
    /// Ctrl, or a Mac's Command.
    pub fn has_control(&self) -> bool {
        self.modifiers.ctrl || self.modifiers.logo
    }

    /// The key's name in shortcuts: the letter that it types if that is a Latin one or a digit,
    /// and else what a US keyboard has in its place. So M works in Russian, and 1 in French.
    pub fn shortcut(&self) -> Option<char> {
        let is_plain = |letter: &char| letter.is_ascii_alphanumeric() || *letter == '.';
        // miniquad's codes for these keys are their ASCII codes.
        let coded = char::from_u32(self.code as u32).filter(is_plain);
        let placed = || self.letter.and_then(platform::us_letter_at);
        self.letter
            .filter(is_plain)
            .or(coded)
            .or_else(placed)
            .map(|letter| letter.to_ascii_lowercase())
    }
}

#[derive(Default)]
pub struct Keyboard {
    held: Held,
    /// Left Ctrl fires as it comes up, unless it has been part of a shortcut.
    is_control_unused: bool,
    has_control_fired: bool,
}

impl Keyboard {
    pub fn press(&mut self, press: &Press) -> Option<Action> {
        if let Some(key) = FLIGHT_KEYS.iter().position(|&key| key == press.code) {
            self.held.0[key] = true;
            return None;
        }
        if !press.is_repeat {
            self.is_control_unused = press.code == KeyCode::LeftControl;
        }
        command(press).filter(|action| !press.is_repeat || matches!(action, Action::Step))
    }

    pub fn release(&mut self, code: KeyCode) {
        if let Some(key) = FLIGHT_KEYS.iter().position(|&key| key == code) {
            self.held.0[key] = false;
        } else if code == KeyCode::LeftControl {
            self.has_control_fired = std::mem::take(&mut self.is_control_unused);
        }
    }

    pub fn use_control(&mut self) {
        self.is_control_unused = false;
    }

    pub fn take_held(&mut self) -> Held {
        let mut held = self.held;
        held.0[4] |= std::mem::take(&mut self.has_control_fired);
        held
    }
}

/// What a key does while a dialog is open, which is nothing to the scene behind it.
pub fn in_dialog(press: &Press, dialog: Dialog) -> Vec<Action> {
    let browse = |by: isize| vec![Action::NextScene(by), Action::Dialog(dialog)];
    match (press.code, dialog, command(press)) {
        _ if press.is_repeat => Vec::new(),
        (KeyCode::Left | KeyCode::Up, Dialog::Scenes, _) => browse(-1),
        (KeyCode::Right | KeyCode::Down, Dialog::Scenes, _) => browse(1),
        (KeyCode::Enter, ..) => vec![Action::Escape],
        (
            _,
            _,
            Some(
                action @ (Action::Escape
                | Action::Dialog(_)
                | Action::Scene(_)
                | Action::NextScene(_)),
            ),
        ) => vec![action],
        _ => Vec::new(),
    }
}

fn command(press: &Press) -> Option<Action> {
    match press.code {
        _ if press.modifiers.alt => return None,
        _ if press.has_control() => {
            return match press.shortcut()? {
                's' => Some(Action::SaveScenario),
                'o' => Some(Action::ChooseFile),
                'z' if !press.modifiers.shift => Some(Action::Undo),
                'z' | 'y' => Some(Action::Redo),
                _ => None,
            };
        }
        KeyCode::Escape => return Some(Action::Escape),
        KeyCode::Delete | KeyCode::Backspace => return Some(Action::Edit(Edit::Delete)),
        KeyCode::PageUp => return Some(Action::NextScene(-1)),
        KeyCode::PageDown => return Some(Action::NextScene(1)),
        _ => {}
    }
    Some(match press.shortcut()? {
        'm' => Action::Toggle,
        'i' => Action::NextScheme,
        'p' => Action::Pause,
        '.' => Action::Step,
        's' => Action::NextSpeed,
        'r' if press.modifiers.shift => Action::Reset,
        'r' => Action::Restart,
        't' => Action::TuneDrawer,
        'g' => Action::SnapGhosts,
        'e' => Action::NextEngine,
        'f' => Action::Fit,
        'b' => Action::Build,
        'k' => Action::Dialog(Dialog::Shots),
        'h' => Action::Dialog(Dialog::Help),
        '0' => Action::Dialog(Dialog::Scenes),
        digit => Action::Scene(digit.to_digit(10)? as usize - 1),
    })
}

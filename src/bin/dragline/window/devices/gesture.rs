//! What one finger means: a tap, a drag, a scroll, or only a look at what is under it.
//!
//! egui acts on a press at once, so it hears of none until the finger's meaning is known.

use egui::{Pos2, vec2};
use macroquad::input::MouseButton;

use super::Pointer;

/// In points. A finger that moves further than this is not tapping. egui's clicks have the same limit.
const SLOP: f32 = 6.0;
/// In seconds. A finger that rests on the scene for longer is reading a trail.
const LONGEST_TAP: f64 = 0.5;
/// In seconds. A longer frame counts as this long, so that a stall does not turn a tap into a hold.
const LONGEST_FRAME: f64 = 0.04;

#[derive(Clone, Copy)]
pub(super) enum Gesture {
    Undecided { start: Pos2, is_in_scene: bool, seconds: f64 },
    Drag,
    Scroll,
}

impl Gesture {
    pub fn starting(start: Pos2, is_in_scene: bool) -> Self {
        Self::Undecided { start, is_in_scene, seconds: 0.0 }
    }

    pub fn pass(&mut self, frame_time: f64) {
        if let Self::Undecided { seconds, .. } = self {
            *seconds += frame_time.min(LONGEST_FRAME);
        }
    }

    /// What egui is to hear of a move, one event in each frame.
    pub fn slide(&mut self, from: Pos2, to: Pos2) -> Vec<Pointer> {
        let scroll = |from: Pos2| vec![Pointer::Wheel(vec2(0.0, to.y - from.y))];
        match *self {
            Self::Drag => vec![Pointer::Move(to)],
            Self::Scroll => scroll(from),
            Self::Undecided { start, .. } if start.distance(to) <= SLOP => Vec::new(),
            Self::Undecided { start, is_in_scene: false, .. }
                if (to.y - start.y).abs() > (to.x - start.x).abs() =>
            {
                *self = Self::Scroll;
                scroll(start)
            }
            Self::Undecided { start, .. } => {
                *self = Self::Drag;
                vec![Pointer::Down(MouseButton::Left, start), Pointer::Move(to)]
            }
        }
    }

    /// The same for the finger's end.
    pub fn lift(self, at: Pos2, can_tap: bool) -> Vec<Pointer> {
        match self {
            Self::Drag => vec![Pointer::Up(MouseButton::Left, at)],
            Self::Undecided { start, is_in_scene, seconds }
                if can_tap && !(is_in_scene && seconds > LONGEST_TAP) =>
            {
                vec![Pointer::Down(MouseButton::Left, start), Pointer::Up(MouseButton::Left, start)]
            }
            _ => Vec::new(),
        }
    }
}

//! Fingers, of which the mouse counts as one. Each holds an on-screen flight control, or is egui's
//! pointer, or pinches with the finger that is.

use std::collections::VecDeque;

use egui::{Pos2, Rect, Vec2, pos2};
use macroquad::input::MouseButton;
use macroquad::miniquad::TouchPhase;

use super::Pointer;
use super::gesture::Gesture;
use crate::scenario::input::Held;

const MOUSE: u64 = u64::MAX;
/// Where the pointer goes when a finger lifts, so that nothing stays hovered.
const NOWHERE: Pos2 = pos2(-1e4, -1e4);

#[derive(Clone, Copy, PartialEq)]
enum Job {
    Pad,
    Pointer,
    Pinch,
}

struct Finger {
    id: u64,
    at: Pos2,
    job: Job,
    gesture: Gesture,
}

/// What two fingers have done since the last frame.
#[derive(Clone, Copy)]
pub struct Pinch {
    pub centre: Pos2,
    pub shift: Vec2,
    pub zoom: f32,
}

#[derive(Default)]
pub struct Fingers {
    /// Each flight control on the screen, with its index in [`Held`].
    pub pads: Vec<(Rect, usize)>,
    /// Where two fingers zoom.
    pub scene: Option<Rect>,
    pub pinch: Option<Pinch>,
    /// From a pinch's start to the frame in which the pointer lifts, which is then no click.
    pub is_pinching: bool,
    /// Whether the latest press was a finger's.
    pub is_touch: bool,
    /// Whether controls should be large enough for fingers.
    pub has_touch_screen: bool,
    pub(super) for_egui: Vec<Pointer>,
    /// What egui is to hear in the frames to come, one event in each.
    pub(super) later: VecDeque<Pointer>,
    down: Vec<Finger>,
    has_lifted: bool,
}

impl Fingers {
    pub fn new(has_touch_screen: bool) -> Self {
        Self { has_touch_screen, ..Self::default() }
    }

    pub fn held(&self) -> Held {
        let on_pads = self.down.iter().filter(|finger| finger.job == Job::Pad);
        let mut held = Held::default();
        on_pads.filter_map(|finger| self.pad_at(finger.at)).for_each(|pad| held.0[pad] = true);
        held
    }

    pub fn are_lifted(&self) -> bool {
        self.down.is_empty() && self.later.is_empty()
    }

    /// Returns whether the frame is free for new events.
    pub(super) fn begin_frame(&mut self, frame_time: f64) -> bool {
        self.down.iter_mut().for_each(|finger| finger.gesture.pass(frame_time));
        if let Some(pointer) = self.later.pop_front() {
            self.for_egui.push(pointer);
            return false;
        }
        self.is_pinching &= self.with_job(Job::Pointer).is_some();
        if std::mem::take(&mut self.has_lifted) {
            self.for_egui.push(Pointer::Move(NOWHERE));
            // Not before now, or the controls would grow under the first finger.
            self.has_touch_screen |= self.is_touch;
        }
        true
    }

    pub(super) fn mouse(&mut self, pointer: Pointer) {
        match pointer {
            Pointer::Down(MouseButton::Left, at) => {
                self.is_touch = false;
                self.press(MOUSE, at);
            }
            Pointer::Up(MouseButton::Left, at) => self.lift(MOUSE, at, true),
            Pointer::Move(at) if self.down.iter().any(|finger| finger.id == MOUSE) => {
                self.slide(MOUSE, at)
            }
            _ => self.for_egui.push(pointer),
        }
    }

    pub(super) fn touch(&mut self, phase: TouchPhase, id: u64, at: Pos2) {
        match phase {
            TouchPhase::Started => {
                self.is_touch = true;
                self.press(id, at);
            }
            TouchPhase::Moved => self.slide(id, at),
            TouchPhase::Ended | TouchPhase::Cancelled => {
                self.lift(id, at, phase == TouchPhase::Ended)
            }
        }
    }

    pub(super) fn lift_all(&mut self) {
        while let Some(&Finger { id, at, .. }) = self.down.last() {
            self.lift(id, at, false);
        }
    }

    fn pad_at(&self, at: Pos2) -> Option<usize> {
        self.pads.iter().find(|(place, _)| place.contains(at)).map(|&(_, pad)| pad)
    }

    fn with_job(&self, job: Job) -> Option<Pos2> {
        self.down.iter().find(|finger| finger.job == job).map(|finger| finger.at)
    }

    fn press(&mut self, id: u64, at: Pos2) {
        self.down.retain(|finger| finger.id != id);
        let is_in_scene = |at: Pos2| self.scene.is_some_and(|scene| scene.contains(at));
        let job = match self.with_job(Job::Pointer) {
            _ if self.pad_at(at).is_some() => Job::Pad,
            None => Job::Pointer,
            Some(first) if is_in_scene(first) && is_in_scene(at) => Job::Pinch,
            Some(_) => return,
        };
        let gesture =
            if id == MOUSE { Gesture::Drag } else { Gesture::starting(at, is_in_scene(at)) };
        if job == Job::Pointer {
            self.for_egui.push(Pointer::Move(at));
            self.for_egui.extend((id == MOUSE).then_some(Pointer::Down(MouseButton::Left, at)));
        }
        self.is_pinching |= job == Job::Pinch;
        self.down.push(Finger { id, at, job, gesture });
    }

    fn slide(&mut self, id: u64, at: Pos2) {
        let pair =
            |fingers: &Self| fingers.with_job(Job::Pointer).zip(fingers.with_job(Job::Pinch));
        let before = pair(self);
        let Some(finger) = self.down.iter_mut().find(|finger| finger.id == id) else { return };
        let from = std::mem::replace(&mut finger.at, at);
        if finger.job == Job::Pointer && !self.is_pinching {
            let events = finger.gesture.slide(from, at);
            self.send(events);
        }
        if let Some(((a, b), (new_a, new_b))) = before.zip(pair(self)) {
            let centre = new_a.lerp(new_b, 0.5);
            let pinch = self.pinch.get_or_insert(Pinch { centre, shift: Vec2::ZERO, zoom: 1.0 });
            pinch.centre = centre;
            pinch.shift += centre - a.lerp(b, 0.5);
            pinch.zoom *= new_a.distance(new_b).max(1.0) / a.distance(b).max(1.0);
        }
    }

    /// Gives egui the first of `events` in this frame, and the rest in the next ones.
    fn send(&mut self, events: Vec<Pointer>) {
        let mut events = events.into_iter();
        self.for_egui.extend(events.next());
        self.later.extend(events);
    }

    fn lift(&mut self, id: u64, at: Pos2, can_tap: bool) {
        let Some(index) = self.down.iter().position(|finger| finger.id == id) else { return };
        let finger = self.down.remove(index);
        if finger.job == Job::Pointer {
            self.send(finger.gesture.lift(at, can_tap && !self.is_pinching));
        }
        self.has_lifted |= id != MOUSE && self.with_job(Job::Pointer).is_none();
    }
}

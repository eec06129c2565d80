//! The whole window with no display: events go in, and the text that is drawn comes out.

mod building;
mod buttons;
mod figures;
mod keeping;
mod orders;
mod scenes;
mod shots;
mod touches;
mod working;

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use egui::{Pos2, Rect, Shape, Vec2, vec2};
use macroquad::input::{KeyCode, MouseButton};
use macroquad::miniquad::{KeyMods, TouchPhase};

use super::devices::{Event, Pointer, Press};
use super::{App, Failure, Host};
use crate::scenario::builtin;
use crate::scenario::setup::Setup;

const DESKTOP: Vec2 = vec2(1280.0, 720.0);
const TABLET: Vec2 = vec2(768.0, 1024.0);
const PHONE: Vec2 = vec2(390.0, 700.0);
const PHONE_ON_ITS_SIDE: Vec2 = vec2(844.0, 360.0);
const FRAME: f64 = 1.0 / 60.0;

/// What the lab has asked of its page.
#[derive(Clone, Default)]
struct Outside {
    saved: Vec<(String, String)>,
    address: String,
    link: String,
    is_choosing_file: bool,
    storage: HashMap<String, String>,
}

impl Host for Rc<RefCell<Outside>> {
    fn save(&mut self, name: &str, text: &str) -> Result<String, Failure> {
        self.borrow_mut().saved.push((name.to_owned(), text.to_owned()));
        Ok(format!("Saved {name}"))
    }

    fn is_page(&self) -> bool {
        true
    }

    fn choose_file(&mut self) {
        self.borrow_mut().is_choosing_file = true;
    }

    fn show_address(&mut self, ending: &str) {
        self.borrow_mut().address = ending.to_owned();
    }

    fn copy_link(&mut self, ending: &str) {
        self.borrow_mut().link = ending.to_owned();
    }

    fn remember(&mut self, key: &str, text: Option<&str>) -> Result<(), Failure> {
        match text {
            Some(text) => self.borrow_mut().storage.insert(key.to_owned(), text.to_owned()),
            None => self.borrow_mut().storage.remove(key),
        };
        Ok(())
    }

    fn recall(&self, key: &str) -> Option<String> {
        self.borrow().storage.get(key).cloned()
    }
}

struct Screen {
    app: App,
    outside: Rc<RefCell<Outside>>,
    context: egui::Context,
    size: Vec2,
    time: f64,
    /// What could be read in the latest frame, from back to front.
    texts: Vec<(String, Rect)>,
}

impl Screen {
    /// A built-in scene, paused at its start, so that only a test moves it on.
    fn new(scene: &str, size: Vec2) -> Self {
        Self::revisit(scene, size, Outside::default())
    }

    fn revisit(scene: &str, size: Vec2, outside: Outside) -> Self {
        let outside = Rc::new(RefCell::new(outside));
        let scenario = builtin::load(builtin::find(scene).unwrap()).unwrap();
        let mut app = App::new(Box::new(outside.clone()), scene.to_owned(), scenario).unwrap();
        app.clock.is_paused = true;
        app.devices.fingers.has_touch_screen = size.x < DESKTOP.x;
        let context = egui::Context::default();
        context.all_styles_mut(|style| {
            (style.animation_time, style.scroll_animation) =
                (0.0, egui::style::ScrollAnimation::none());
        });
        let mut screen = Self { app, outside, context, size, time: 0.0, texts: Vec::new() };
        screen.frames(3);
        screen
    }

    fn frames(&mut self, count: u32) {
        for _ in 0..count {
            self.time += FRAME;
            let input = egui::RawInput {
                events: self.app.advance(FRAME).into_iter().map(for_egui).collect(),
                screen_rect: Some(Rect::from_min_size(Pos2::ZERO, self.size)),
                time: Some(self.time),
                ..Default::default()
            };
            let output = self.context.run(input, |context| self.app.show(context));
            self.app.finish();
            self.texts.clear();
            output
                .shapes
                .iter()
                .for_each(|clipped| read(&clipped.shape, clipped.clip_rect, &mut self.texts));
        }
    }

    /// Lets the cannon finish its aim, however slow the machine.
    fn finish_aiming(&mut self) {
        while self.app.preview.as_ref().is_some_and(|it| !it.aims.iter().all(|aim| aim.is_done())) {
            self.frames(1);
        }
        self.frames(1);
    }

    /// Flies on, whatever the clock and however slow the machine.
    fn ticks(&mut self, count: u32) {
        (0..count).for_each(|_| self.app.lab.tick(|_| {}).unwrap());
        self.frames(1);
    }

    /// All at once, as on a machine that is too slow to draw between them.
    fn send(&mut self, events: impl IntoIterator<Item = Event>) {
        self.app.devices.events.extend(events);
        while !self.app.devices.is_heard() {
            self.frames(1);
        }
        self.frames(2);
    }

    /// With a finger on a touch screen, and else with the mouse.
    fn down_and_up(&self, at: Pos2) -> [Event; 2] {
        if self.app.devices.fingers.has_touch_screen {
            [touch(TouchPhase::Started, 0, at), touch(TouchPhase::Ended, 0, at)]
        } else {
            [Pointer::Down(MouseButton::Left, at), Pointer::Up(MouseButton::Left, at)]
                .map(Event::Mouse)
        }
    }

    fn click_at(&mut self, at: Pos2) {
        self.send(self.down_and_up(at));
    }

    #[track_caller]
    fn click(&mut self, text: &str) {
        self.click_at(self.place_of(text).center());
    }

    #[track_caller]
    fn place_of(&self, text: &str) -> Rect {
        let found = self.texts.iter().rev().find(|(shown, _)| shown == text);
        found.unwrap_or_else(|| panic!("no {text:?} in {:?}", self.words())).1
    }

    /// The number or the choice in the tuning panel's row for `label`.
    #[track_caller]
    fn value_of(&self, label: &str) -> (String, Pos2) {
        let panel = self.tuning_panel();
        let in_panel = || self.texts.iter().filter(|(_, place)| panel.contains_rect(*place));
        let row = in_panel()
            .find(|(text, _)| text == label)
            .unwrap_or_else(|| panic!("no {label} row"))
            .1;
        let beside = in_panel().find(|(_, place)| {
            place.left() > row.right() && row.y_range().contains(place.center().y)
        });
        beside.map(|(text, place)| (text.clone(), place.center())).unwrap()
    }

    fn tuning_panel(&self) -> Rect {
        let load =
            |name| egui::containers::panel::PanelState::load(&self.context, egui::Id::new(name));
        let names = ["tuning", "tuning below", "drawer", "drawer below"];
        names.into_iter().find_map(load).map_or(Rect::NOTHING, |panel| panel.rect)
    }

    #[track_caller]
    fn tune(&mut self, label: &str, typed: &str) {
        self.click_at(self.value_of(label).1);
        self.send(keys(&format!("{typed}\n")));
    }

    #[track_caller]
    fn pick(&mut self, label: &str, choice: &str) {
        self.click_at(self.value_of(label).1);
        self.click(choice);
    }

    fn words(&self) -> Vec<&str> {
        self.texts.iter().map(|(text, _)| text.as_str()).collect()
    }

    fn shows(&self, part: &str) -> bool {
        self.words().iter().any(|text| text.contains(part))
    }

    #[track_caller]
    fn must_show(&self, part: &str) {
        assert!(self.shows(part), "no {part:?} in {:?}", self.words());
    }

    fn setup(&self) -> &Setup {
        &self.app.lab.scenario().setup
    }

    fn thrust(&self) -> f64 {
        self.setup().ships[0].ship.thrust()
    }

    fn shots_fired(&self) -> usize {
        let members = &self.app.lab.driver.flight.members;
        members.iter().filter(|member| member.role == crate::flight::Role::Shot).count()
    }
}

fn read(shape: &Shape, clip: Rect, texts: &mut Vec<(String, Rect)>) {
    match shape {
        Shape::Vec(shapes) => shapes.iter().for_each(|shape| read(shape, clip, texts)),
        Shape::Text(text) => {
            let place = text.galley.rect.translate(text.pos.to_vec2());
            texts.extend(
                clip.contains(place.center()).then(|| (text.galley.text().to_owned(), place)),
            );
        }
        _ => {}
    }
}

fn for_egui(pointer: Pointer) -> egui::Event {
    let modifiers = egui::Modifiers::NONE;
    match pointer {
        Pointer::Move(at) => egui::Event::PointerMoved(at),
        Pointer::Wheel(delta) => {
            egui::Event::MouseWheel { unit: egui::MouseWheelUnit::Line, delta, modifiers }
        }
        Pointer::Down(button, pos) | Pointer::Up(button, pos) => egui::Event::PointerButton {
            pos,
            button: if button == MouseButton::Left {
                egui::PointerButton::Primary
            } else {
                egui::PointerButton::Secondary
            },
            pressed: matches!(pointer, Pointer::Down(..)),
            modifiers,
        },
    }
}

fn touch(phase: TouchPhase, id: u64, at: Pos2) -> Event {
    Event::Touch { phase, id, at }
}

fn key_down(code: KeyCode, letter: Option<char>, ctrl: bool) -> Event {
    let modifiers = KeyMods { ctrl, ..KeyMods::default() };
    Event::KeyDown(Press { code, letter, modifiers, is_repeat: false })
}

/// A press and a release for each letter.
fn keys(letters: &str) -> Vec<Event> {
    let stroke = |letter: char| {
        let code = match letter {
            '\n' => KeyCode::Enter,
            '\t' => KeyCode::Tab,
            ' ' => KeyCode::Space,
            _ => KeyCode::Unknown,
        };
        [key_down(code, Some(letter), false), Event::KeyUp(code)]
    };
    letters.chars().flat_map(stroke).collect()
}

/// Left Ctrl, held round some other event.
fn with_control(event: Event) -> [Event; 3] {
    [key_down(KeyCode::LeftControl, None, false), event, Event::KeyUp(KeyCode::LeftControl)]
}

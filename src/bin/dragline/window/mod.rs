//! The window. Each frame takes in events, runs the ticks that are due, draws, and then does what
//! was asked. Only `shell` and `platform` need a display, so tests run the rest without one.

mod action;
mod aims;
mod building;
mod camera;
mod clock;
mod devices;
mod draw;
mod framing;
mod lab;
mod link;
mod opened;
mod panels;
pub mod platform;
mod pointer;
mod preview;
mod scenes;
mod shell;
mod tables;
#[cfg(test)]
mod tests;
mod theme;
mod thrusters;
mod typing;
mod units;

use macroquad::miniquad::date::now;

use crate::failure::Failure;
use crate::scenario::Scenario;
use crate::scenario::input::Held;
use action::Action;
use camera::Camera;
use clock::Clock;
use devices::{Devices, Pointer};
use lab::Lab;
use panels::Panels;
use platform::Host;
use preview::Preview;
use scenes::Scenes;
use typing::Typing;

/// Seconds of a frame that ticks may take. Past that the flight slows, and the window stays alive.
const TICK_BUDGET: f64 = 0.04;
/// Seconds for which good news shows. A fault stays until it is dismissed or mended.
const NEWS_TIME: f64 = 5.0;

/// A line that shows for a while over the scene.
struct Toast {
    text: String,
    is_fault: bool,
    seconds_left: f64,
}

pub struct App {
    host: Box<dyn Host>,
    scenes: Scenes,
    lab: Lab,
    clock: Clock,
    camera: Camera,
    preview: Option<Preview>,
    devices: Devices,
    typing: Typing,
    panels: Panels,
    /// What the panels and the pointer, and then the keys, have asked for in this frame.
    clicked: Vec<Action>,
    keyed: Vec<Action>,
    /// In seconds.
    frame_time: f64,
    toast: Option<Toast>,
    /// Why the scenario's file, as it now stands, cannot be flown.
    broken_edit: Option<String>,
    dragged: Option<pointer::Handle>,
    building: Option<building::Building>,
    /// Whether a click turns the ship to face a point, rather than sending it there.
    click_faces: bool,
    is_pointing_at_scene: bool,
    is_closing: bool,
}

impl App {
    fn new(host: Box<dyn Host>, name: String, scenario: Scenario) -> Result<Self, Failure> {
        let mut app = Self {
            lab: Lab::new(scenario.clone())?,
            scenes: Scenes::new(host.as_ref())?,
            devices: Devices::new(host.has_touch_screen()),
            host,
            clock: Clock::default(),
            camera: Camera::default(),
            preview: None,
            typing: Typing::default(),
            panels: Panels::default(),
            clicked: Vec::new(),
            keyed: Vec::new(),
            frame_time: 0.0,
            toast: None,
            broken_edit: None,
            dragged: None,
            building: None,
            click_faces: false,
            is_pointing_at_scene: false,
            is_closing: false,
        };
        app.open(name, scenario)?;
        app.panels.start_scene(&app.lab);
        Ok(app)
    }

    /// The first part of a frame. Returns what the pointer has done, which is for egui.
    fn advance(&mut self, frame_time: f64) -> Vec<Pointer> {
        self.frame_time = frame_time;
        // A stall does not use up a message's time.
        self.toast.iter_mut().for_each(|toast| toast.seconds_left -= frame_time.min(0.1));
        self.toast.take_if(|toast| !toast.is_fault && toast.seconds_left < 0.0);
        let pointer = self.take_events();
        let flown = self.reload().and_then(|()| self.fly());
        self.report(flown);
        self.preview = Preview::refreshed(self.preview.take(), &self.lab.driver.flight);
        pointer
    }

    fn fly(&mut self) -> Result<(), Failure> {
        if self.building.is_some() {
            return Ok(());
        }
        let tick_rate = self.lab.driver.flight.simulation.world().tick_rate();
        self.clock.pass(self.frame_time, tick_rate);
        let mut held = self.devices.held();
        if self.clock.is_paused && self.lab.has_cannon() {
            // There are no ticks to move the barrel, so the frames do.
            self.lab.move_barrel(held.arrows(), self.frame_time.min(0.1))?;
            self.devices.ticked();
            held = Held([false, false, false, false, held.fire()]);
        }
        self.lab.hold(held)?;
        let deadline = now() + TICK_BUDGET;
        // A tick waits for the aim of any shot that is fired in it.
        while now() < deadline && self.clock.is_tick_due() {
            if self.lab.advance_aims()? {
                continue;
            }
            self.clock.take_tick();
            let mut traced = Ok(());
            self.lab.tick(|flight| traced = self.host.trace(flight))?;
            self.devices.ticked();
            traced?;
        }
        Ok(())
    }

    fn reload(&mut self) -> Result<(), Failure> {
        match self.host.edited_scenario() {
            Some(Ok((name, scenario))) => {
                self.broken_edit = None;
                self.open(name, scenario)?;
                self.tell("Reloaded the scenario.".to_owned());
            }
            Some(Err(failure)) => {
                (self.broken_edit, self.toast) = (Some(failure.to_string()), None)
            }
            None => {}
        }
        Ok(())
    }

    /// The second part, which egui may run twice to settle a layout.
    fn show(&mut self, context: &egui::Context) {
        let mut actions = std::mem::take(&mut self.clicked);
        panels::show(context, self, &mut actions);
        egui::CentralPanel::default().frame(egui::Frame::NONE).show(context, |ui| {
            let response =
                ui.interact(ui.max_rect(), egui::Id::new("scene"), egui::Sense::click_and_drag());
            (self.camera.frame, self.is_pointing_at_scene) = (response.rect, response.hovered());
            pointer::respond(self, &response, &mut actions);
            // The camera stops during a drag, so that the handle stays under the pointer. A thruster moves
            // with its ship, so the camera must keep following that.
            if matches!(self.dragged, None | Some(pointer::Handle::Thruster(_))) {
                self.frame_the_action(self.frame_time);
            }
            let labels = draw::scene(ui.painter(), self, response.hover_pos());
            panels::overlay(ui, self, &mut actions);
            labels.paint(ui.painter(), &self.camera, self.background());
        });
        self.clicked = actions;
    }

    /// The last part. Keys come after the panels, so that Ctrl+S saves a number just typed.
    fn finish(&mut self) {
        let actions: Vec<Action> = self.clicked.drain(..).chain(self.keyed.drain(..)).collect();
        for action in actions {
            let performed = self.perform(action);
            self.report(performed);
        }
        // A whole drag, or a held key, is one change to undo.
        if self.devices.is_idle() {
            self.keep_tuning();
        }
        let message = self.toast.as_ref().map(|toast| toast.text.as_str());
        self.host.frame_done(&self.scenes.current().name, &self.lab, message);
    }

    fn background(&self) -> egui::Color32 {
        if self.lab.is_afloat() { theme::WATER } else { theme::BACKGROUND }
    }

    fn tell(&mut self, text: String) {
        self.toast = Some(Toast { text, is_fault: false, seconds_left: NEWS_TIME });
    }

    fn report(&mut self, result: Result<(), Failure>) {
        if let Err(failure) = result {
            self.toast =
                Some(Toast { text: failure.to_string(), is_fault: true, seconds_left: 0.0 });
        }
    }
}

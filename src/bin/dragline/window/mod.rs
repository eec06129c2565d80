//! The window: read the keys, run the ticks that are due, draw.

mod action;
mod camera;
mod clock;
mod draw;
mod framing;
mod keys;
mod lab;
mod panels;
pub mod platform;
mod pointer;
mod preview;
mod theme;

use macroquad::miniquad::date::now;

use crate::failure::Failure;
use crate::scenario::Scenario;
use crate::scenario::input::Held;
use action::Action;
use camera::Camera;
use clock::Clock;
use keys::Keyboard;
use lab::Lab;
use platform::Host;
use preview::Preview;

/// Seconds of a frame that ticks may take. Past that the flight slows, and the window stays alive.
const TICK_BUDGET: f64 = 0.04;
/// In points.
const SMALLEST_LAYOUT: [f32; 2] = [1024.0, 540.0];

/// A line that shows for a while over the scene.
struct Toast {
    text: String,
    is_fault: bool,
    until: f64,
}

pub struct App {
    host: Host,
    lab: Lab,
    /// A built-in scenario's name, or a file's.
    scene: String,
    clock: Clock,
    camera: Camera,
    keyboard: Keyboard,
    preview: Option<Preview>,
    plot: panels::Quantity,
    toast: Option<Toast>,
    /// Why the scenario's file, as it now stands, cannot be flown.
    broken_edit: Option<String>,
    shows_help: bool,
    dragged: Option<pointer::Handle>,
    /// Whether a number is being typed into a box, which then has the keyboard.
    is_typing: bool,
    is_pointing_at_scene: bool,
    has_open_list: bool,
    is_closing: bool,
}

fn configuration() -> macroquad::window::Conf {
    macroquad::window::Conf {
        window_title: "Dragline".to_owned(),
        window_width: 1280,
        window_height: 720,
        high_dpi: true,
        ..Default::default()
    }
}

impl App {
    fn new(host: Host, scene: String, scenario: Scenario) -> Result<Self, Failure> {
        let lab = Lab::new(scenario)?;
        Ok(Self {
            host,
            plot: panels::Quantity::first_for(&lab),
            lab,
            scene,
            clock: Clock::default(),
            camera: Camera::default(),
            keyboard: Keyboard::default(),
            preview: None,
            toast: None,
            broken_edit: None,
            shows_help: false,
            dragged: None,
            is_typing: false,
            is_pointing_at_scene: false,
            has_open_list: false,
            is_closing: false,
        })
    }

    /// Runs until the window is closed.
    async fn run(&mut self) {
        macroquad::input::prevent_quit();
        egui_macroquad::cfg(theme::install);
        self.host.window_opened();
        while !self.is_closing
            && !macroquad::input::is_quit_requested()
            && !self.host.is_interrupted()
        {
            let flown = self.fly();
            self.report(flown);
            self.show();
            self.host.frame_done(&self.scene, &self.lab);
            macroquad::window::next_frame().await;
        }
    }

    fn fly(&mut self) -> Result<(), Failure> {
        self.reload()?;
        self.clock.pass(
            macroquad::time::get_frame_time().into(),
            self.lab.driver.flight.simulation.world().tick_rate(),
        );
        self.is_typing &= !keys::leave_typing(self.is_pointing_at_scene);
        if !self.is_typing {
            keys::actions().try_for_each(|action| self.perform(action))?;
        }
        self.lab.hold(if self.is_typing { Held::default() } else { self.keyboard.held() })?;
        let deadline = now() + TICK_BUDGET;
        while now() < deadline && self.clock.take_tick() {
            let mut traced = Ok(());
            self.lab.tick(|flight| traced = self.host.trace(flight))?;
            self.keyboard.ticked();
            traced?;
        }
        Ok(())
    }

    fn reload(&mut self) -> Result<(), Failure> {
        match self.host.edited_scenario() {
            Some(Ok((name, scenario))) => {
                self.broken_edit = None;
                self.open(name, scenario)?;
                self.tell("Reloaded the scenario.".to_owned(), false);
            }
            Some(Err(failure)) => {
                (self.broken_edit, self.toast) = (Some(failure.to_string()), None)
            }
            None => {}
        }
        Ok(())
    }

    fn show(&mut self) {
        let is_afloat = self.lab.scenario().setup.is_afloat();
        let [red, green, blue, _] =
            if is_afloat { theme::WATER } else { theme::BACKGROUND }.to_array();
        macroquad::window::clear_background(macroquad::color::Color::from_rgba(
            red, green, blue, 255,
        ));
        let simulation = &self.lab.driver.flight.simulation;
        self.preview = Preview::refreshed(
            self.preview.take(),
            &self.lab.scenario().setup,
            simulation.world(),
            simulation.time(),
        );

        let mut actions = Vec::new();
        egui_macroquad::ui(|context| {
            context.set_pixels_per_point(pixels_per_point());
            if !self.is_typing {
                context.memory_mut(|memory| memory.stop_text_input());
            }
            panels::show(context, self, &mut actions);
            egui::CentralPanel::default().frame(egui::Frame::NONE).show(context, |ui| {
                let response = ui.interact(
                    ui.max_rect(),
                    egui::Id::new("scene"),
                    egui::Sense::click_and_drag(),
                );
                (self.camera.frame, self.is_pointing_at_scene) =
                    (response.rect, response.hovered());
                pointer::respond(self, &response, &mut actions);
                if self.dragged.is_none() {
                    self.frame_the_action(macroquad::time::get_frame_time().into());
                }
                draw::scene(ui.painter(), self, response.hover_pos());
                self.camera.covered_top = panels::overlay(ui, self, &mut actions);
                let corner = response.rect.right_top() + egui::vec2(-190.0, 50.0);
                let place = egui::Rect::from_min_size(corner, egui::vec2(150.0, 130.0));
                let (blend, scale) = (self.clock.blend(), self.camera.scale);
                let is_shown = draw::inset::draw(ui.painter(), place, &self.lab, blend, scale);
                self.camera.covered = is_shown.then_some(place).into_iter().collect();
            });
            self.is_typing = keeps_keyboard(context);
            self.has_open_list = context.memory(|memory| memory.any_popup_open());
        });
        egui_macroquad::draw();
        let performed = actions.into_iter().try_for_each(|action| self.perform(action));
        self.report(performed);
    }

    fn tell(&mut self, text: String, is_fault: bool) {
        self.toast =
            Some(Toast { text, is_fault, until: now() + if is_fault { 8.0 } else { 4.0 } });
    }

    fn report(&mut self, result: Result<(), Failure>) {
        if let Err(failure) = result {
            self.tell(failure.to_string(), true);
        }
    }
}

/// The screen's own scale, or less where the layout would not fit.
fn pixels_per_point() -> f32 {
    let (width, height) = macroquad::miniquad::window::screen_size();
    let fitting = (width / SMALLEST_LAYOUT[0]).min(height / SMALLEST_LAYOUT[1]);
    // In steps, since each new scale draws the fonts afresh.
    macroquad::window::screen_dpi_scale().min(((fitting * 16.0).floor() / 16.0).max(0.5))
}

/// Takes the focus from everything but a box that was clicked to be typed in, so that Tab and the
/// arrows never work the panels. Returns whether such a box has it.
fn keeps_keyboard(context: &egui::Context) -> bool {
    let Some(focused) = context.memory(|memory| memory.focused()) else { return false };
    let was_clicked = egui::Id::new("clicked to type");
    if context.input(|input| input.pointer.any_released()) {
        context.data_mut(|data| data.insert_temp(was_clicked, focused));
    }
    let has_tabbed = context.input(|input| input.key_pressed(egui::Key::Tab));
    let keeps = !has_tabbed && context.data(|data| data.get_temp(was_clicked)) == Some(focused);
    if !keeps {
        context.memory_mut(|memory| memory.surrender_focus(focused));
    }
    keeps
}

//! The window: read the keys, run the ticks that are due, draw.

mod camera;
mod clock;
mod draw;
mod keys;
mod lab;
mod panels;
pub mod platform;
mod pointer;
mod preview;
mod theme;

use dragline::Integrator;
use egui_macroquad::egui;
use macroquad::miniquad::date::now;

use crate::failure::Failure;
use crate::scenario::input::{Held, Input};
use crate::scenario::setup::Engine;
use crate::scenario::{Scenario, builtin};
use camera::Camera;
use clock::Clock;
use keys::Keyboard;
use lab::Lab;
use platform::Host;
use preview::Preview;

/// Seconds of a frame that ticks may take. Past that the flight slows, and the window stays alive.
const TICK_BUDGET: f64 = 0.04;
const SPEEDS: [f64; 3] = [1.0, 0.25, 0.05];

/// What a key, a button or the pointer asks for.
#[derive(Clone, Debug)]
pub enum Action {
    Act(Input),
    SendTo([f64; 2]),
    Toggle,
    Choose(Integrator),
    NextScheme,
    NextEngine,
    SnapGhosts,
    Pause,
    Step,
    NextSpeed,
    Restart,
    Scene(usize),
    Fit,
    Help,
    SaveScenario,
    SaveRecording,
    Quit,
}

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
    is_dragging_handle: bool,
    /// Whether a number is being typed into a box, which then has the keyboard.
    is_typing: bool,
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
            is_dragging_handle: false,
            is_typing: false,
            is_closing: false,
        })
    }

    /// Runs until the window is closed.
    async fn run(&mut self) {
        macroquad::input::prevent_quit();
        egui_macroquad::cfg(theme::install);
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
            Some(Err(failure)) => self.broken_edit = Some(failure.to_string()),
            None => {}
        }
        Ok(())
    }

    fn show(&mut self) {
        let [red, green, blue, _] = theme::BACKGROUND.to_array();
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
            context.set_pixels_per_point(macroquad::window::screen_dpi_scale());
            panels::show(context, self, &mut actions);
            egui::CentralPanel::default().frame(egui::Frame::NONE).show(context, |ui| {
                let response = ui.interact(
                    ui.max_rect(),
                    egui::Id::new("scene"),
                    egui::Sense::click_and_drag(),
                );
                self.camera.frame = response.rect;
                pointer::respond(self, &response, &mut actions);
                draw::scene(ui.painter(), self, response.hover_pos());
                panels::overlay(ui, self, &mut actions);
            });
            self.is_typing = keeps_keyboard(context);
        });
        egui_macroquad::draw();
        let performed = actions.into_iter().try_for_each(|action| self.perform(action));
        self.report(performed);
    }

    fn perform(&mut self, action: Action) -> Result<(), Failure> {
        match action {
            Action::Act(input) => self.lab.act(input)?,
            Action::SendTo(point) => self.lab.send_to(point)?,
            Action::Toggle => self.lab.drive_with(self.lab.standby)?,
            Action::Choose(integrator) => self.lab.choose(integrator)?,
            Action::NextScheme => {
                let after = Integrator::ALL.iter().cycle().skip(self.lab.side(false) as usize + 1);
                let mut schemes =
                    after.filter(|next| !next.is_engine() && **next != Integrator::Reference);
                schemes.next().map_or(Ok(()), |&next| self.lab.choose(next))?;
            }
            Action::NextEngine => self.swap_engine()?,
            Action::SnapGhosts => self.lab.snap_ghosts(),
            Action::Pause => self.clock.is_paused ^= true,
            Action::Step => self.clock.step(),
            Action::NextSpeed => {
                self.clock.speed =
                    SPEEDS.into_iter().find(|&speed| speed < self.clock.speed).unwrap_or(SPEEDS[0]);
            }
            Action::Restart => self.replace_lab(self.lab.restarted()?)?,
            Action::Scene(index) => {
                self.open(builtin::ALL[index].0.to_owned(), builtin::load(index)?)?
            }
            Action::Fit => self.camera.release(),
            Action::Help => self.shows_help ^= true,
            Action::SaveScenario => self.save("tuned", &self.lab.tuned.clone())?,
            Action::SaveRecording => self.save("flight", &self.lab.recording()?)?,
            Action::Quit if self.shows_help => self.shows_help = false,
            Action::Quit => self.is_closing = Host::CAN_QUIT,
        }
        Ok(())
    }

    /// Which of the scenario's engine parts the first ship has, if any.
    fn fitted_engine(&self) -> Option<usize> {
        let setup = &self.lab.scenario().setup;
        let figures = Engine::figures_of(&setup.ships.first()?.ship);
        setup.engines.iter().position(|engine| engine.figures == figures)
    }

    fn swap_engine(&mut self) -> Result<(), Failure> {
        let setup = &self.lab.scenario().setup;
        if setup.engines.is_empty() || setup.ships.is_empty() {
            return Ok(());
        }
        let next = self.fitted_engine().map_or(0, |fitted| (fitted + 1) % setup.engines.len());
        self.tell(format!("Engine part: {}", setup.engines[next].name), false);
        self.lab.act(Input { engine: Some(next), ..Input::default() })
    }

    fn open(&mut self, scene: String, scenario: Scenario) -> Result<(), Failure> {
        let lab = Lab::new(scenario)?;
        if scene != self.scene {
            (self.scene, self.camera, self.clock) = (scene, Camera::default(), Clock::default());
            self.plot = panels::Quantity::first_for(&lab);
        }
        self.replace_lab(lab)
    }

    fn replace_lab(&mut self, lab: Lab) -> Result<(), Failure> {
        self.preview = None;
        let kept = self.host.flight_ended(&std::mem::replace(&mut self.lab, lab))?;
        kept.into_iter().for_each(|news| self.tell(news, false));
        Ok(())
    }

    fn save(&mut self, kind: &str, scenario: &Scenario) -> Result<(), Failure> {
        let news = self.host.save(&format!("{}-{kind}", self.scene), &scenario.to_string())?;
        self.tell(news, false);
        Ok(())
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

//! What a key, a button or the pointer can ask for, and doing it.

use dragline::Integrator;

use super::camera::Camera;
use super::clock::Clock;
use super::lab::Lab;
use super::platform::Host;
use super::{App, panels};
use crate::failure::Failure;
use crate::scenario::input::Input;
use crate::scenario::setup::EnginePart;
use crate::scenario::{Scenario, builtin};

/// Flight seconds per real second.
const SPEEDS: [f64; 3] = [1.0, 0.25, 0.05];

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
    /// Back to the file that the window was opened with.
    Reopen,
    Fit,
    Help,
    SaveScenario,
    SaveRecording,
    Quit,
}

impl App {
    pub(super) fn perform(&mut self, action: Action) -> Result<(), Failure> {
        match action {
            Action::Act(input) => {
                self.lab.act(input)?;
                self.toast.take_if(|toast| toast.is_fault);
            }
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
            Action::Reopen => self.host.reopen(),
            // egui closes the list on the same key.
            Action::Quit if self.has_open_list => {}
            Action::Quit if self.shows_help => self.shows_help = false,
            Action::Quit => self.is_closing = Host::CAN_QUIT,
        }
        Ok(())
    }

    /// Which of the scenario's engine parts the first ship has, if any.
    pub(super) fn fitted_engine(&self) -> Option<usize> {
        let setup = &self.lab.scenario().setup;
        let figures = EnginePart::figures_of(&setup.ships.first()?.ship);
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

    pub(super) fn open(&mut self, scene: String, scenario: Scenario) -> Result<(), Failure> {
        let lab = Lab::new(scenario)?;
        if scene != self.scene {
            (self.scene, self.camera, self.clock) = (scene, Camera::default(), Clock::default());
            self.plot = panels::Quantity::first_for(&lab);
        }
        self.replace_lab(lab)
    }

    fn replace_lab(&mut self, lab: Lab) -> Result<(), Failure> {
        (self.preview, self.toast) = (None, None);
        let kept = self.host.flight_ended(&std::mem::replace(&mut self.lab, lab))?;
        kept.into_iter().for_each(|news| self.tell(news, false));
        Ok(())
    }

    fn save(&mut self, kind: &str, scenario: &Scenario) -> Result<(), Failure> {
        let news = self.host.save(&format!("{}-{kind}", self.scene), &scenario.to_string())?;
        self.tell(news, false);
        Ok(())
    }
}

//! What a key, a button or the pointer can ask for, and doing it.

use dragline::Integrator;

use super::building::{Building, Edit, Tool};
use super::panels::Drawer;
use super::{App, link, tables};
use crate::failure::Failure;
use crate::scenario::input::Input;
use crate::scenario::schema::Section;
use crate::scenario::setup::EnginePart;
use crate::scenario::table::{Setting, Table, Value};

/// Flight seconds per real second.
const SPEEDS: [f64; 3] = [1.0, 0.25, 0.05];
const UNSAVED: &str = "A scene that you built is not saved. Ctrl+S saves it, and Esc again quits.";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dialog {
    Scenes,
    Menu,
    Help,
    Shots,
}

#[derive(Clone, Debug)]
pub enum Action {
    Act(Input),
    /// Changes from the control called `label`, which any error will name.
    Tune {
        label: String,
        set: Vec<Setting>,
    },
    /// Says why what was typed is no number.
    Refuse(String),
    SendTo([f64; 2]),
    /// Starts building the scene, or flies what has been built.
    Build,
    Edit(Edit),
    /// Between sending the ship to a click and turning it to face one.
    SwapClick,
    Toggle,
    Choose(Integrator),
    NextScheme,
    /// One of the scenario's engine parts.
    FitEngine(usize),
    NextEngine,
    /// Which projectile the panel tunes; none for all of them.
    TuneShot(Option<usize>),
    SnapGhosts,
    Pause,
    Step,
    NextSpeed,
    Restart,
    Fit,
    Scene(usize),
    NextScene(isize),
    Undo,
    Redo,
    Reset,
    /// Shows or hides the tuning panel, where there is no room to keep it open.
    TuneDrawer,
    ChooseFile,
    CopyLink,
    SaveScenario,
    SaveRecording,
    SaveShots,
    SaveTraces,
    ClearShots,
    RestoreShots,
    /// Opens it, or closes it if it is open.
    Dialog(Dialog),
    DismissToast,
    DismissDescription,
    /// Closes a list, a dialog, an error or the builder; and with none of those, the window.
    Escape,
}

impl App {
    pub(super) fn perform(&mut self, action: Action) -> Result<(), Failure> {
        if !matches!(action, Action::Dialog(_) | Action::Escape) {
            self.panels.dialog.take_if(|dialog| *dialog == Dialog::Menu);
        }
        match action {
            Action::Act(input) => self.act(input)?,
            Action::Tune { label, set } => self.tune(&label, set)?,
            Action::Refuse(why) => return Err(why.into()),
            Action::SendTo(point) => self.lab.send_to(point)?,
            Action::Build => self.toggle_building()?,
            Action::Pause | Action::Step if self.building.is_some() => self.toggle_building()?,
            Action::Edit(edit) => self.edit(edit)?,
            Action::SwapClick => self.click_faces ^= true,
            Action::Toggle => self.lab.drive_with(self.lab.standby)?,
            Action::Choose(integrator) => self.lab.choose(integrator)?,
            Action::NextScheme => self.next_scheme()?,
            Action::FitEngine(part) => self.fit_engine(part)?,
            Action::NextEngine => self.next_engine()?,
            Action::TuneShot(shot) => self.panels.tuned_shot = shot,
            Action::SnapGhosts => self.lab.snap_ghosts(),
            Action::Pause => self.clock.is_paused ^= true,
            Action::Step => self.clock.step(),
            Action::NextSpeed => {
                self.clock.speed =
                    SPEEDS.into_iter().find(|&speed| speed < self.clock.speed).unwrap_or(SPEEDS[0]);
            }
            Action::Restart => {
                self.keep_tuning();
                self.replace_lab(self.lab.restarted()?)?;
            }
            Action::Fit => {
                self.camera.release();
                self.camera.fits_kept_shots = true;
            }
            Action::Scene(index) => self.pick_scene(index)?,
            Action::NextScene(by) => {
                let count = self.scenes.all.len();
                self.pick_scene((self.scenes.index + count).saturating_add_signed(by) % count)?;
            }
            Action::TuneDrawer => {
                self.panels.drawer =
                    Some(Drawer::Tune).filter(|_| self.panels.drawer != Some(Drawer::Tune));
            }
            Action::Undo => self.undo()?,
            Action::Redo => self.redo()?,
            Action::Reset => self.reset()?,
            Action::ChooseFile if self.host.is_page() => self.host.choose_file(),
            Action::ChooseFile => self.tell("To open a file, drop it on this window.".to_owned()),
            Action::CopyLink => {
                self.host.copy_link(&link::write(&self.scenes.current().name, &self.lab.tuned)?)
            }
            Action::SaveScenario => {
                self.save("tuned.toml", &self.lab.tuned.to_string())?;
                self.scenes.all[self.scenes.index].is_unsaved = false;
            }
            Action::SaveRecording => {
                self.save("flight.toml", &self.lab.recording()?.to_string())?
            }
            Action::SaveShots => {
                self.save("shots.csv", &tables::shots_csv(&self.lab.notebook.shots)?)?
            }
            Action::SaveTraces => {
                self.save("traces.csv", &tables::traces_csv(&self.lab.notebook.shots)?)?
            }
            Action::ClearShots => {
                self.lab.notebook.cleared = std::mem::take(&mut self.lab.notebook.shots);
                self.lab.clear_finished_trails();
            }
            Action::RestoreShots => self.lab.notebook.restore(),
            Action::Dialog(dialog) => {
                self.panels.dialog = Some(dialog).filter(|_| self.panels.dialog != Some(dialog))
            }
            Action::DismissToast => self.toast = None,
            Action::DismissDescription => self.panels.shows_description = false,
            Action::Escape => self.escape()?,
        }
        Ok(())
    }

    fn escape(&mut self) -> Result<(), Failure> {
        if self.panels.close() || self.toast.take_if(|it| it.is_fault).is_some() {
            return Ok(());
        }
        let is_warned = self.toast.as_ref().is_some_and(|toast| toast.text == UNSAVED);
        let is_at_risk = self.scenes.all.iter().any(|it| it.is_unsaved && it.is_tuned());
        match self.building {
            Some(it) if it.tool == Tool::Select && it.selected.is_none() => {
                self.toggle_building()?
            }
            Some(_) => self.building = Some(Building::default()),
            None if self.host.is_page() => {}
            None if is_at_risk && !is_warned => self.tell(UNSAVED.to_owned()),
            None => self.is_closing = true,
        }
        Ok(())
    }

    fn act(&mut self, input: Input) -> Result<(), Failure> {
        self.lab.act(input)?;
        if self.building.is_some() {
            // A key such as `heading` shows only in a flight that starts with it.
            let is_retuned = self.lab.is_retuned;
            let notebook = std::mem::take(&mut self.lab.notebook);
            self.lab = self.lab.restarted()?;
            (self.lab.is_retuned, self.lab.notebook) = (is_retuned, notebook);
        }
        self.toast.take_if(|toast| toast.is_fault);
        Ok(())
    }

    /// The scenario's errors name its keys, as in `` `max_speed` ``; the user sees only labels.
    fn tune(&mut self, label: &str, set: Vec<Setting>) -> Result<(), Failure> {
        let keys: Vec<&str> = (set.iter())
            .filter_map(|setting| Some(self.lab.scenario().resolve(&setting.path).ok()?.field.0))
            .collect();
        // Shots from another place, such as drives beside a putt, would leave the new one a speck.
        self.camera.fits_kept_shots &= !keys.contains(&"position");
        self.act(Input { set, ..Input::default() }).map_err(|failure| {
            let why = failure.to_string();
            let rest = keys.iter().find_map(|key| why.strip_prefix(&format!("`{key}`")));
            let text = rest.map_or(format!("{label}: {why}"), |rest| format!("{label}{rest}"));
            Failure::new(text.replace('`', "").replace('_', " "))
        })
    }

    fn next_scheme(&mut self) -> Result<(), Failure> {
        let current = self.lab.side(false);
        let after = Integrator::ALL.iter().cycle().skip_while(|&&each| each != current).skip(1);
        let mut schemes = after.filter(|next| !next.is_engine() && **next != Integrator::Reference);
        schemes.next().map_or(Ok(()), |&next| self.lab.choose(next))
    }

    /// The first ship's choice of engines, and which of them is fitted. One that has been tuned, and
    /// is not yet a part, comes last.
    pub(super) fn engine_parts(&self) -> Option<(Vec<&str>, usize)> {
        let (engines, ships) = (&self.lab.tuned.setup.engines, &self.lab.scenario().setup.ships);
        let figures = EnginePart::figures_of(&ships.first().filter(|_| !engines.is_empty())?.ship);
        let stock = engines.iter().position(|engine| engine.figures == figures);
        let names = engines.iter().map(|engine| engine.name.as_str());
        Some((
            names.chain(stock.is_none().then_some("custom")).collect(),
            stock.unwrap_or(engines.len()),
        ))
    }

    fn next_engine(&mut self) -> Result<(), Failure> {
        let Some((names, fitted)) = self.engine_parts() else { return Ok(()) };
        let next = (fitted + 1) % names.len();
        self.tell(format!("Engine part: {}", names[next]));
        self.fit_engine(next)
    }

    /// A tuned engine becomes a part of the scene as it is taken out, so that it is not lost.
    fn fit_engine(&mut self, part: usize) -> Result<(), Failure> {
        let Some((_, fitted)) = self.engine_parts().filter(|it| it.1 != part) else {
            return Ok(());
        };
        let vessel = self.lab.scenario().setup.ships[0].clone();
        if fitted == self.lab.tuned.setup.engines.len() {
            let figures = EnginePart::figures_of(&vessel.ship);
            let entries = figures.map(|(key, number)| (key, Value::Number(number))).to_vec();
            self.lab.tuned =
                self.lab.tuned.with_table(Table { section: Section::Engine, entries }, "custom")?;
        }
        if part < self.lab.scenario().setup.engines.len() {
            return self.act(Input { engine: Some(part), ..Input::default() });
        }
        // The flight began before this part was made, so it knows only the figures.
        let setting = |(key, number)| Setting::new(&vessel.name, key, Value::Number(number));
        let set = self.lab.tuned.setup.engines[part].figures.map(setting).to_vec();
        self.act(Input { set, ..Input::default() })
    }

    fn save(&mut self, ending: &str, text: &str) -> Result<(), Failure> {
        let name = self.scenes.current().name.replace(".toml", "").replace(" (link)", "");
        let news = self.host.save(&format!("{name}-{ending}"), text)?;
        // The table of shots has two files to save.
        self.panels.dialog.take_if(|dialog| *dialog != Dialog::Shots);
        self.tell(news);
        Ok(())
    }
}

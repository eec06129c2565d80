//! The rows of buttons: the scene and its file along the top, and the clock's.

use egui::{Align, Button, RichText, Ui, vec2};

use super::{Drawer, Layout, button};
use crate::window::action::Dialog;
use crate::window::{Action, App, theme};

/// In points. A narrower bar keeps most of its buttons in a menu.
const ROOM_FOR_ALL: f32 = 1060.0;

/// One of the buttons that are in the top bar, or else in its menu.
pub struct Command {
    text: &'static str,
    action: Action,
    is_enabled: bool,
}

impl Command {
    pub fn show(self, ui: &mut Ui, actions: &mut Vec<Action>) {
        if ui.add_enabled(self.is_enabled, Button::new(self.text)).clicked() {
            actions.push(self.action);
        }
    }
}

/// Those that change the scene, and those for files and help.
pub fn commands(app: &App) -> [Vec<Command>; 2] {
    let (scene, is_page) = (app.scenes.current(), app.host.is_page());
    let command = |text, action, is_enabled| Command { text, action, is_enabled };
    let history = vec![
        command("Undo", Action::Undo, !scene.undo.is_empty()),
        command("Redo", Action::Redo, !scene.redo.is_empty()),
        command("Reset", Action::Reset, scene.is_tuned()),
        command("Build", Action::Build, app.building.is_none()),
    ];
    let mut files = vec![
        command("Open", Action::ChooseFile, is_page),
        command("Save scenario", Action::SaveScenario, true),
        command("Save recording", Action::SaveRecording, true),
        command("Copy link", Action::CopyLink, is_page),
        command("Help", Action::Dialog(Dialog::Help), true),
    ];
    files.retain(|command| command.is_enabled);
    [history, files]
}

pub(super) fn top(
    ui: &mut Ui,
    app: &mut App,
    layout: Layout,
    has_clock: bool,
    actions: &mut Vec<Action>,
) {
    let [history, files] = commands(app);
    let has_room = layout != Layout::Phone && ui.available_width() >= ROOM_FOR_ALL;
    ui.horizontal(|ui| {
        if layout == Layout::Phone {
            picker(ui, app, (ui.available_width() - 246.0).min(140.0), actions);
        } else {
            let title = RichText::new("Dragline").heading();
            ui.label(title.color(theme::lane(dragline::Integrator::Rapier)));
            ui.add_space(6.0);
            button(ui, "⏴", "", Action::NextScene(-1), actions);
            picker(ui, app, 140.0, actions);
            button(ui, "⏵", "", Action::NextScene(1), actions);
            ui.add_space(6.0);
        }
        let shown = if layout == Layout::Phone { 1 } else { history.len() };
        history.into_iter().take(shown).for_each(|command| command.show(ui, actions));
        ui.with_layout(egui::Layout::right_to_left(Align::Center), |ui| {
            if has_room {
                files.into_iter().rev().for_each(|command| command.show(ui, actions));
            } else {
                button(ui, "Menu", "", Action::Dialog(Dialog::Menu), actions);
            }
            if layout == Layout::Phone {
                for (drawer, name) in [(Drawer::Plot, "Plot"), (Drawer::Tune, "Tune")] {
                    let is_open = app.panels.drawer == Some(drawer);
                    if ui.add(Button::new(name).selected(is_open)).clicked() {
                        app.panels.drawer = Some(drawer).filter(|_| !is_open);
                    }
                }
            }
            if has_clock {
                ui.add_space(10.0);
                clock(ui, app, actions);
            }
        });
    });
}

fn picker(ui: &mut Ui, app: &App, width: f32, actions: &mut Vec<Action>) {
    let name =
        Button::new(&app.scenes.current().name).shortcut_text("⏷").fill(theme::SELECTED).truncate();
    if ui.add_sized(vec2(width, ui.spacing().interact_size.y), name).clicked() {
        actions.push(Action::Dialog(Dialog::Scenes));
    }
}

pub fn clock(ui: &mut Ui, app: &App, actions: &mut Vec<Action>) {
    ui.with_layout(egui::Layout::right_to_left(Align::Center), |ui| {
        button(ui, "Fit", "F", Action::Fit, actions);
        button(ui, "Restart", "R", Action::Restart, actions);
        button(ui, &format!("{}×", app.clock.speed), "S", Action::NextSpeed, actions);
        button(ui, "Step", ".", Action::Step, actions);
        button(ui, if app.clock.is_paused { "Play" } else { "Pause" }, "P", Action::Pause, actions);
        let time = RichText::new(format!("{:.2} s", app.lab.time())).color(theme::MUTED);
        if ui.available_width() > 45.0 {
            ui.add(egui::Label::new(time).truncate());
        }
    });
}

//! The panels round the scene, and the text over it.

mod controls;
mod help;
mod overlay;
mod plots;
mod tuning;

use egui::{Align, Layout, RichText};

pub use overlay::overlay;
pub use plots::Quantity;

use super::{Action, App, theme};
use crate::scenario::builtin;

pub fn show(context: &egui::Context, app: &mut App, actions: &mut Vec<Action>) {
    let frame = egui::Frame::NONE.fill(theme::PANEL).inner_margin(egui::Margin::symmetric(10, 6));
    egui::TopBottomPanel::top("scenes").frame(frame).show(context, |ui| scenes(ui, app, actions));
    egui::SidePanel::right("tuning").frame(frame).resizable(false).exact_width(292.0).show(
        context,
        |ui| {
            egui::ScrollArea::vertical()
                .auto_shrink(false)
                .show(ui, |ui| tuning::show(ui, app, actions));
        },
    );
    let height = (0.24 * context.screen_rect().height()).clamp(150.0, 240.0);
    let plots =
        egui::TopBottomPanel::bottom("plots").frame(frame).resizable(false).exact_height(height);
    plots.show(context, |ui| plots::show(ui, app, actions));
    if app.shows_help {
        help::show(context, actions);
    }
}

fn scenes(ui: &mut egui::Ui, app: &App, actions: &mut Vec<Action>) {
    ui.horizontal(|ui| {
        ui.label(
            RichText::new("Dragline").heading().color(theme::lane(dragline::Integrator::Rapier)),
        );
        ui.add_space(8.0);
        for (index, (name, _)) in builtin::ALL.iter().enumerate() {
            if ui.selectable_label(app.scene == *name, format!("{} {name}", index + 1)).clicked() {
                actions.push(Action::Scene(index));
            }
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            button(ui, "Help", "H", Action::Help, actions);
            if let Some(name) = app.host.file_name() {
                let tab = egui::Button::new(name).selected(app.scene == name).truncate();
                actions.extend(ui.add(tab).clicked().then_some(Action::Reopen));
            }
        });
    });
}

/// A button that shows the key which does the same.
fn button(ui: &mut egui::Ui, text: &str, key: &str, action: Action, actions: &mut Vec<Action>) {
    let button = egui::Button::new(text);
    let button = if key.is_empty() {
        button
    } else {
        button.shortcut_text(RichText::new(key).color(theme::MUTED))
    };
    if ui.add(button).clicked() {
        actions.push(action);
    }
}

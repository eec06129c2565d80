//! The table of kept shots, and the row that opens it.

use egui::{RichText, Ui};

use super::button;
use crate::style::figure;
use crate::window::action::Dialog;
use crate::window::lab::{KeptShot, MOST_SHOTS, Notebook};
use crate::window::{Action, tables, theme};

pub fn summary(ui: &mut Ui, notebook: &Notebook, actions: &mut Vec<Action>) {
    let shots = &notebook.shots;
    ui.horizontal(|ui| {
        button(
            ui,
            &format!("Kept shots: {}", shots.len()),
            "K",
            Action::Dialog(Dialog::Shots),
            actions,
        );
        if !shots.is_empty() {
            button(ui, "Clear", "", Action::ClearShots, actions);
        } else if !notebook.cleared.is_empty() {
            button(ui, "Bring back", "", Action::RestoreShots, actions);
        }
    });
}

pub fn table(ui: &mut Ui, shots: &[KeptShot], actions: &mut Vec<Action>) {
    if shots.is_empty() {
        ui.label("Each shot from the cannon gets a row here when it lands or stops.");
        return;
    }
    ui.horizontal_wrapped(|ui| {
        button(ui, "Save table", "", Action::SaveShots, actions);
        button(ui, "Save traces", "", Action::SaveTraces, actions);
        button(ui, "Clear", "", Action::ClearShots, actions);
    });
    if shots.len() == MOST_SHOTS {
        ui.colored_label(theme::CAUTION, format!("Only the latest {MOST_SHOTS} shots are kept."));
    }
    egui::ScrollArea::horizontal().show(ui, |ui| {
        egui::Grid::new("shots").striped(true).spacing([18.0, 4.0]).show(ui, |ui| {
            tables::COLUMNS.into_iter().for_each(|name| _ = ui.colored_label(theme::MUTED, name));
            ui.end_row();
            for shot in shots {
                for (column, cell) in tables::row(shot, figure).into_iter().enumerate() {
                    let colour = if column == 0 { theme::shot(shot.number) } else { theme::TEXT };
                    ui.label(RichText::new(cell).color(colour));
                }
                ui.end_row();
            }
        });
    });
}

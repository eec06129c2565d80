//! Sliders and lists, each of which sets one key of the scenario.

use std::ops::RangeInclusive;

use egui::{Align, Layout, SliderClamping, Ui, vec2};

use crate::scenario::table::{Setting, Value};
use crate::style::figure;

const LABEL_WIDTH: f32 = 84.0;
const SLIDER_WIDTH: f32 = 84.0;
const LIST_WIDTH: f32 = 164.0;

/// The controls for one table.
pub struct Controls<'a> {
    pub ui: &'a mut Ui,
    pub owner: &'a str,
    pub changes: &'a mut Vec<Setting>,
}

/// A label of fixed width, with a control beside it.
pub fn row<T>(ui: &mut Ui, label: &str, control: impl FnOnce(&mut Ui) -> T) -> T {
    let row = ui.horizontal(|ui| {
        ui.allocate_ui_with_layout(
            vec2(LABEL_WIDTH, 20.0),
            Layout::left_to_right(Align::Center),
            |ui| {
                ui.set_min_width(LABEL_WIDTH);
                ui.add(egui::Label::new(egui::RichText::new(label).size(13.0)).truncate());
            },
        );
        control(ui)
    });
    row.inner
}

/// A drop-down list. Returns the index of a name that was picked.
pub fn list(ui: &mut Ui, label: &str, shown: &str, names: &[&str]) -> Option<usize> {
    row(ui, label, |ui| {
        let list =
            egui::ComboBox::from_id_salt(label).width(LIST_WIDTH).truncate().selected_text(shown);
        let picks = list.show_ui(ui, |ui| {
            let clicks: Vec<bool> = names
                .iter()
                .map(|name| ui.selectable_label(*name == shown, *name).clicked())
                .collect();
            clicks.iter().position(|&is_clicked| is_clicked)
        });
        picks.inner.flatten()
    })
}

impl Controls<'_> {
    pub fn set(&mut self, key: &str, value: Value) {
        self.changes.push(Setting::new(self.owner, key, value));
    }

    /// A range that spans decades is logarithmic. A typed number may lie outside it.
    pub fn slider(
        &mut self,
        label: &str,
        key: &str,
        unit: &str,
        range: RangeInclusive<f64>,
        mut value: f64,
    ) {
        let is_wide =
            *range.start() >= 0.0 && (*range.end() >= 100.0 || matches!(unit, "kg/m" | "m"));
        let is_whole = matches!(key, "substeps" | "count" | "tick_rate");
        let smallest = range.end() * if unit == "kg/m" { 1e-6 } else { 1e-4 };
        let old = value;
        row(self.ui, label, |ui| {
            ui.spacing_mut().slider_width = SLIDER_WIDTH;
            ui.style_mut()
                .text_styles
                .insert(egui::TextStyle::Button, egui::FontId::proportional(12.0));
            ui.spacing_mut().button_padding.x = 3.0;
            let slider = egui::Slider::new(&mut value, range)
                .clamping(SliderClamping::Never)
                .logarithmic(is_wide && unit != "°")
                .smallest_positive(smallest)
                .show_value(false);
            let has_slid = ui.add(slider).changed();
            value = if has_slid && is_whole { value.round() } else { value };

            // A number counts only once it is typed in full, and one left as shown is no change.
            let text =
                move |number: f64| if is_whole { number.to_string() } else { figure(number) };
            let shown = text(value);
            let number = egui::DragValue::new(&mut value)
                .update_while_editing(false)
                .speed(0.0)
                .suffix(if unit.is_empty() || unit.starts_with('°') {
                    unit.to_owned()
                } else {
                    format!(" {unit}")
                })
                .custom_formatter(move |number, _| text(number))
                .custom_parser(move |typed| typed.trim().parse().ok().filter(|_| typed != shown));
            ui.add(number).on_hover_cursor(egui::CursorIcon::Text);
        });
        if value != old {
            self.set(key, Value::Number(value));
        }
    }

    pub fn choice(&mut self, label: &str, key: &str, shown: &str, names: &[&str]) {
        if let Some(index) = list(self.ui, label, shown, names) {
            self.set(key, Value::Text(names[index].to_owned()));
        }
    }
}

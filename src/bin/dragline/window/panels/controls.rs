//! Sliders and lists, each of which sets one key of the scenario.

use std::ops::RangeInclusive;

use egui::{Align, Align2, FontId, Id, Layout, Rect, Sense, SliderClamping, Stroke, Ui, vec2};

use crate::scenario::table::{Setting, Value};
use crate::style::figure;
use crate::window::typing::{self, Field, Typing};
use crate::window::{Action, theme};

/// In points.
const LABEL_WIDTH: f32 = 84.0;
const NUMBER_WIDTH: f32 = 84.0;

/// What the controls have asked for in one frame.
#[derive(Default)]
pub struct Edits {
    pub changes: Vec<Setting>,
    /// The control that the changes came from.
    pub label: String,
    pub actions: Vec<Action>,
    pub typing: Typing,
    /// Whether the latest press was a finger's, which types on the keypad.
    pub is_touch: bool,
    /// The table whose name the pointer is on.
    pub pointed_at: Option<String>,
}

/// The controls for one table.
pub struct Controls<'a> {
    pub ui: &'a mut Ui,
    pub owner: &'a str,
    pub edits: &'a mut Edits,
}

/// A label of fixed width, with a control beside it.
fn row<T>(ui: &mut Ui, label: &str, control: impl FnOnce(&mut Ui) -> T) -> T {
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

impl Controls<'_> {
    /// The controls for another table, in the same place.
    pub fn of<'a>(&'a mut self, owner: &'a str) -> Controls<'a> {
        Controls { ui: self.ui, owner, edits: self.edits }
    }

    /// Heads the controls with `text`. The scene marks their owner while the pointer is on that.
    pub fn name(&mut self, text: &str) {
        if self.ui.label(text).contains_pointer() {
            self.edits.pointed_at = Some(self.owner.to_owned());
        }
    }

    pub fn set(&mut self, key: &str, value: Value) {
        self.edits.changes.push(Setting::new(self.owner, key, value));
    }

    /// A drop-down list. Returns the index of a name that was picked.
    pub fn list(&mut self, label: &str, shown: &str, names: &[&str]) -> Option<usize> {
        let picked = row(self.ui, label, |ui| {
            let list =
                egui::ComboBox::from_id_salt((self.owner, label)).width(ui.available_width());
            let picks = list.truncate().selected_text(shown).show_ui(ui, |ui| {
                let clicks: Vec<bool> = names
                    .iter()
                    .map(|name| ui.selectable_label(*name == shown, *name).clicked())
                    .collect();
                clicks.iter().position(|&is_clicked| is_clicked)
            });
            let stepped = step_by_keys(ui, &mut self.edits.typing, &picks.response);
            let present = names.iter().position(|name| *name == shown);
            let next =
                stepped.and_then(|by| present.map_or(Some(0), |at| at.checked_add_signed(by)));
            picks.inner.flatten().or(next.filter(|&at| at < names.len()))
        });
        picked.inspect(|_| self.edits.label = label.to_owned())
    }

    pub fn choice(&mut self, label: &str, key: &str, shown: &str, names: &[&str]) {
        if let Some(index) = self.list(label, shown, names) {
            self.set(key, Value::Text(names[index].to_owned()));
        }
    }

    pub fn slider(
        &mut self,
        label: &str,
        key: &str,
        unit: &str,
        range: RangeInclusive<f64>,
        value: f64,
    ) {
        self.changed_slider(label, key, unit, range, value);
    }

    /// A slider whose new value, which it returns, bears on other keys too.
    pub fn changed_slider(
        &mut self,
        label: &str,
        key: &str,
        unit: &str,
        range: RangeInclusive<f64>,
        old: f64,
    ) -> Option<f64> {
        let value = self.bare_slider(label, key, unit, range, old)?;
        self.set(key, Value::Number(value));
        Some(value)
    }

    /// A slider that sets nothing, and returns its new value. A range that spans decades is
    /// logarithmic. A typed number may lie outside it.
    pub fn bare_slider(
        &mut self,
        label: &str,
        key: &str,
        unit: &str,
        range: RangeInclusive<f64>,
        old: f64,
    ) -> Option<f64> {
        let is_wide =
            *range.start() >= 0.0 && (*range.end() >= 100.0 || matches!(unit, "kg/m" | "m"));
        let is_whole = matches!(key, "substeps" | "count" | "tick_rate");
        let smallest = range.end() * if unit == "kg/m" { 1e-6 } else { 1e-4 };
        let (mut value, id) = (old, Id::new((self.owner, key)));
        let typed = row(self.ui, label, |ui| {
            ui.spacing_mut().slider_width =
                ui.available_width() - NUMBER_WIDTH - ui.spacing().item_spacing.x;
            let slider = egui::Slider::new(&mut value, range)
                .clamping(SliderClamping::Never)
                .logarithmic(is_wide && unit != "°")
                .smallest_positive(smallest)
                .show_value(false);
            let height = ui.spacing().interact_size.y;
            ui.spacing_mut().interact_size.y = height.min(28.0);
            if ui.add(slider).changed() {
                // A logarithmic slider gives such values as 170.00000000000003.
                let tidy = format!("{value:.9e}").parse().unwrap_or(value);
                value = if is_whole { value.round() } else { tidy };
            }
            let shown = if is_whole { value.to_string() } else { figure(value) };
            number_box(ui, self.edits, id, [label, &shown, unit], height.min(32.0))
        });
        match typed.map(|text| typing::parse(&text, unit)) {
            Some(Ok(number)) => value = number,
            Some(Err(why)) => self.edits.actions.push(Action::Refuse(format!("{label} {why}"))),
            None => {}
        }
        (value != old).then(|| {
            self.edits.label = label.to_owned();
            value
        })
    }
}

/// Lets Tab come to a list. Returns how far the arrows have moved its choice, if they have.
fn step_by_keys(ui: &Ui, typing: &mut Typing, list: &egui::Response) -> Option<isize> {
    if typing.visit(list.id).1 {
        typing.list = Some((list.id, 0));
        ui.scroll_to_rect(list.rect, None);
    }
    typing.list.take_if(|_| ui.input(|input| input.pointer.any_pressed()));
    let (_, step) = typing.list.as_mut().filter(|(id, _)| *id == list.id)?;
    ui.painter().rect_stroke(
        list.rect,
        5.0,
        Stroke::new(1.0, theme::TEXT),
        egui::StrokeKind::Inside,
    );
    Some(std::mem::take(step)).filter(|&step| step != 0)
}

/// A number with its unit, which a click opens for typing. Returns what has been entered in it.
fn number_box(
    ui: &mut Ui,
    edits: &mut Edits,
    id: Id,
    [label, shown, unit]: [&str; 3],
    height: f32,
) -> Option<String> {
    let (place, _) = ui.allocate_exact_size(vec2(NUMBER_WIDTH, height), Sense::hover());
    let response = ui.interact(place, id, Sense::click()).on_hover_cursor(egui::CursorIcon::Text);
    let typing = &mut edits.typing;
    let is_open = |typing: &Typing| typing.field.as_ref().is_some_and(|field| field.id == id);
    // On the press, so that the number is in before any button is let go.
    let is_left = ui.input(|input| input.pointer.any_pressed()) && !response.contains_pointer();
    if is_left && is_open(typing) && typing.field.as_ref().is_some_and(|field| !field.has_keypad) {
        typing.enter();
    }
    let (entered, is_tabbed_to) = typing.visit(id);
    if is_tabbed_to || (response.clicked() && !is_open(typing)) {
        let title = if unit.is_empty() { label.to_owned() } else { format!("{label}, in {unit}") };
        typing.field =
            Some(Field::new(id, title, shown.to_owned(), edits.is_touch && !is_tabbed_to));
        ui.scroll_to_rect(place, None);
    }
    if let Some(field) = typing.field.as_ref().filter(|field| field.id == id) {
        paint_field(ui, place, field, 13.0);
    } else {
        let gap = if unit.is_empty() || unit.starts_with('°') { "" } else { " " };
        let (painter, fill) = (ui.painter_at(place), ui.style().interact(&response).weak_bg_fill);
        painter.rect_filled(place, 5.0, fill);
        let text = format!("{shown}{gap}{unit}");
        painter.text(
            place.center(),
            Align2::CENTER_CENTER,
            text,
            FontId::proportional(12.5),
            theme::TEXT,
        );
    }
    entered
}

/// What is being typed, with its selection or its caret.
pub fn paint_field(ui: &Ui, place: Rect, field: &Field, size: f32) {
    let (painter, stroke) = (ui.painter_at(place), Stroke::new(1.0, theme::TEXT));
    painter.rect(place, 5.0, theme::BACKGROUND, stroke, egui::StrokeKind::Inside);
    let lay_out =
        |text: String| painter.layout_no_wrap(text, FontId::proportional(size), theme::TEXT);
    let caret = lay_out(field.letters[..field.caret].iter().collect()).size().x;
    let galley = lay_out(field.text());
    // A long number slides left, to keep its caret in sight.
    let start = place.left_center() + vec2((place.width() - 6.0 - caret).min(6.0), 0.0);
    let text = Align2::LEFT_CENTER.anchor_size(start, galley.size());
    if field.is_selected {
        painter.rect_filled(text, 0.0, theme::SELECTED);
    } else {
        painter.vline(text.left() + caret, text.y_range(), stroke);
    }
    painter.galley(text.min.round(), galley, theme::TEXT);
}

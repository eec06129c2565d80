//! What opens over the whole window: the scenes, the menu, the help and the keypad.

use egui::{Align, Align2, Button, FontId, Layout, RichText, Sense, Ui, vec2};

use super::{bars, button, controls, help, shots};
use crate::window::action::Dialog;
use crate::window::scenes::Scene;
use crate::window::typing::Typing;
use crate::window::{Action, App, theme};

/// A scene's card, in points: the least width that holds a description, and its height.
const CARD: [f32; 2] = [270.0, 88.0];

pub fn show(context: &egui::Context, app: &mut App, actions: &mut Vec<Action>) {
    if app.typing.field.as_ref().is_some_and(|field| field.has_keypad)
        && card(context, "keypad", 250.0, |ui| keypad(ui, &mut app.typing))
    {
        app.typing.enter();
    }
    let Some(dialog) = app.panels.dialog else { return };
    let (title, width) = match dialog {
        Dialog::Scenes => ("Scenes", 3.0 * CARD[0] + 110.0),
        Dialog::Menu => ("Dragline", 240.0),
        Dialog::Help => ("Engine against manual", 560.0),
        Dialog::Shots => ("Kept shots", 920.0),
    };
    let is_dismissed = card(context, title, width, |ui| {
        ui.horizontal(|ui| {
            ui.heading(title);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                button(ui, "Close", "Esc", Action::Dialog(dialog), actions)
            });
        });
        ui.add_space(4.0);
        let height = context.screen_rect().height() - 100.0;
        let scrolled = egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height);
        scrolled.show(ui, |ui| match dialog {
            Dialog::Scenes => scenes(ui, app, actions),
            Dialog::Menu => menu(ui, app, actions),
            Dialog::Help => help::show(ui, app),
            Dialog::Shots => shots::table(ui, &app.lab.notebook.shots, actions),
        });
    });
    actions.extend(is_dismissed.then_some(Action::Dialog(dialog)));
}

/// Returns whether there was a click outside it.
fn card(context: &egui::Context, name: &str, width: f32, fill: impl FnOnce(&mut Ui)) -> bool {
    let frame = egui::Frame::window(&context.style()).corner_radius(10).inner_margin(12);
    let modal = egui::Modal::new(egui::Id::new(name)).frame(frame);
    let shown = modal.backdrop_color(egui::Color32::from_black_alpha(150)).show(context, |ui| {
        ui.set_width(width.min(context.screen_rect().width() - 40.0));
        fill(ui);
    });
    shown.backdrop_response.clicked()
}

fn menu(ui: &mut Ui, app: &App, actions: &mut Vec<Action>) {
    ui.vertical_centered_justified(|ui| {
        for group in bars::commands(app) {
            group.into_iter().for_each(|command| command.show(ui, actions));
            ui.add_space(6.0);
        }
    });
}

fn scenes(ui: &mut Ui, app: &App, actions: &mut Vec<Action>) {
    let (gap, room) = (ui.spacing().item_spacing.x, ui.available_width());
    let columns = (room / CARD[0]).floor().max(1.0);
    let width = (room - gap * (columns - 1.0)) / columns;
    let numbered: Vec<(usize, &Scene)> = app.scenes.all.iter().enumerate().collect();
    for row in numbered.chunks(columns as usize) {
        ui.horizontal(|ui| {
            for &(index, scene) in row {
                let is_picked = scene_card(ui, scene, index, index == app.scenes.index, width);
                actions.extend(is_picked.then_some(Action::Scene(index)));
            }
        });
    }
}

fn scene_card(ui: &mut Ui, scene: &Scene, index: usize, is_current: bool, width: f32) -> bool {
    let (place, response) = ui.allocate_exact_size(vec2(width, CARD[1]), Sense::click());
    let fill = match () {
        () if is_current => theme::SELECTED,
        () if response.hovered() => theme::HOVERED,
        () => theme::RAISED,
    };
    let (painter, inside) = (ui.painter(), place.shrink2(vec2(10.0, 7.0)));
    painter.rect_filled(place, 7.0, fill);
    let write = |text: &str, size: f32, rows: usize, width: f32, drop: f32| {
        let colour =
            if rows == 1 { egui::Color32::WHITE } else { theme::TEXT.gamma_multiply(0.85) };
        let mut job = egui::text::LayoutJob::simple(
            text.to_owned(),
            FontId::proportional(size),
            colour,
            width,
        );
        job.wrap.max_rows = rows;
        painter.galley(inside.min + vec2(0.0, drop), painter.layout_job(job), colour);
    };
    write(&scene.name, 17.0, 1, inside.width() - 60.0, 0.0);
    write(
        &scene.original.description.chars().take(300).collect::<String>(),
        12.5,
        3,
        inside.width(),
        25.0,
    );
    let key = (index < 9 && !theme::is_large(ui.style())).then(|| (index + 1).to_string());
    let marks: Vec<String> =
        scene.is_tuned().then(|| "tuned".to_owned()).into_iter().chain(key).collect();
    painter.text(
        inside.right_top(),
        Align2::RIGHT_TOP,
        marks.join("   "),
        FontId::proportional(13.0),
        theme::THRUST,
    );
    response.on_hover_cursor(egui::CursorIcon::PointingHand).clicked()
}

/// A canvas cannot call up a tablet's own keyboard.
fn keypad(ui: &mut Ui, typing: &mut Typing) {
    let Some(field) = &typing.field else { return };
    ui.label(RichText::new(&field.title).color(theme::MUTED));
    let (display, _) = ui.allocate_exact_size(vec2(ui.available_width(), 36.0), Sense::hover());
    controls::paint_field(ui, display, field, 20.0);
    let rows: [&[&str]; 5] = [
        &["7", "8", "9"],
        &["4", "5", "6"],
        &["1", "2", "3"],
        &["-", "0", "."],
        &["Cancel", "Delete", "Enter"],
    ];
    let width = (ui.available_width() - 2.0 * ui.spacing().item_spacing.x) / 3.0;
    let height = (ui.ctx().screen_rect().height() / 9.0).min(46.0);
    for row in rows {
        ui.horizontal(|ui| {
            for &key in row {
                let button = Button::new(RichText::new(key).size(17.0)).selected(key == "Enter");
                match key {
                    _ if !ui.add_sized([width, height], button).clicked() => {}
                    "Cancel" => typing.field = None,
                    "Delete" => typing.backspace(),
                    "Enter" => typing.enter(),
                    _ => typing.insert(key),
                }
            }
        });
    }
}

//! The panels round the scene, laid out for the size of the screen, and the text over it.

mod bars;
mod building;
mod cannon;
mod controls;
mod dialogs;
mod forces;
mod help;
mod legend;
mod orders;
mod overlay;
mod pads;
mod plots;
mod shots;
mod thrusters;
mod tuning;

use egui::{Frame, Margin, RichText, SidePanel, TopBottomPanel, Ui, Vec2};

pub use overlay::overlay;

use super::action::Dialog;
use super::lab::Lab;
use super::{Action, App, theme};
use plots::Quantity;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Layout {
    /// Tuning beside the scene, and the plot under it.
    Wide,
    /// Both under the scene, as on an upright tablet.
    Tall,
    /// One of them at a time, and only when asked for.
    Phone,
}

impl Layout {
    fn of(screen: Vec2) -> Self {
        if screen.x >= 860.0 && screen.y >= 500.0 && screen.x > screen.y {
            Self::Wide
        } else if screen.x >= 700.0 && screen.y >= 700.0 {
            Self::Tall
        } else {
            Self::Phone
        }
    }
}

/// What a phone shows beside its scene.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Drawer {
    Tune,
    Plot,
}

#[derive(Default)]
pub struct Panels {
    pub dialog: Option<Dialog>,
    pub drawer: Option<Drawer>,
    pub plot: Quantity,
    /// Which of several projectiles the panel tunes; none for all of them.
    pub tuned_shot: Option<usize>,
    pub shows_description: bool,
    /// Whether the plots of velocity show every kept shot.
    pub overlays_shots: bool,
    /// The table whose name the pointer is on, which the scene marks.
    pub pointed_at: Option<String>,
    /// Whether a drop-down list is open, and has not been told to close.
    has_open_list: bool,
    /// Whether the theme in use is the one for fingers.
    is_large: Option<bool>,
}

impl Panels {
    pub fn start_scene(&mut self, lab: &Lab) {
        // Shots with fins are too unlike each other to be tuned together.
        (self.plot, self.tuned_shot) =
            (Quantity::first_for(lab), plots::has_fins(lab).then_some(0));
        (self.dialog, self.shows_description) = (None, true);
    }

    /// Closes a list or a dialog. Returns whether there was one.
    pub fn close(&mut self) -> bool {
        std::mem::take(&mut self.has_open_list) || self.dialog.take().is_some()
    }
}

pub fn show(context: &egui::Context, app: &mut App, actions: &mut Vec<Action>) {
    let screen = context.screen_rect().size();
    let layout = Layout::of(screen);
    let is_large = app.devices.fingers.has_touch_screen || layout == Layout::Phone;
    if app.panels.is_large.replace(is_large) != Some(is_large) {
        theme::install(context, is_large);
    }
    if !app.panels.has_open_list {
        context.memory_mut(|memory| memory.close_popup());
    }
    app.typing.begin_boxes();

    let frame = Frame::NONE.fill(theme::PANEL).inner_margin(Margin::symmetric(8, 5));
    let width = if is_large { 330.0 } else { 300.0 };
    let side = |name: &'static str| {
        SidePanel::right(name).frame(frame).resizable(false).exact_width(width)
    };
    let bottom = |name: &'static str| TopBottomPanel::bottom(name).frame(frame).resizable(false);
    // On its side, a phone has no height to spare for a second bar.
    let has_one_bar = layout == Layout::Phone && screen.x >= 720.0;
    TopBottomPanel::top("bar")
        .frame(frame)
        .show(context, |ui| bars::top(ui, app, layout, has_one_bar, actions));
    if let Some(building) = app.building {
        let tools = TopBottomPanel::top("tools").frame(frame);
        tools.show(context, |ui| building::tools(ui, building, actions));
    }
    match layout {
        Layout::Wide => {
            side("tuning").show(context, |ui| tuning::show(ui, app, actions));
            let height = (0.24 * screen.y).clamp(150.0, 240.0) + if is_large { 16.0 } else { 0.0 };
            bottom("plots")
                .exact_height(height)
                .show(context, |ui| clock_and_plot(ui, app, actions));
        }
        Layout::Tall => {
            bottom("both").frame(Frame::NONE).exact_height(0.36 * screen.y).show(context, |ui| {
                side("tuning below").show_inside(ui, |ui| tuning::show(ui, app, actions));
                egui::CentralPanel::default()
                    .frame(frame)
                    .show_inside(ui, |ui| clock_and_plot(ui, app, actions));
            });
        }
        Layout::Phone => {
            if !has_one_bar {
                bottom("clock")
                    .show(context, |ui| ui.horizontal(|ui| bars::clock(ui, app, actions)));
            }
            if let Some(drawer) = app.panels.drawer {
                let fill = |ui: &mut Ui| match drawer {
                    Drawer::Tune => tuning::show(ui, app, actions),
                    Drawer::Plot => {
                        ui.horizontal(|ui| plots::tabs(ui, app));
                        plots::show(ui, app);
                    }
                };
                if screen.x > screen.y {
                    side("drawer").show(context, fill);
                } else {
                    bottom("drawer below").exact_height(0.34 * screen.y).show(context, fill);
                }
            }
        }
    }
    if layout != Layout::Phone {
        app.panels.drawer = None;
    }
    dialogs::show(context, app, actions);
    app.panels.has_open_list = context.memory(|memory| memory.any_popup_open());
}

/// The clock's buttons share a row with the plot's tabs where there is room.
fn clock_and_plot(ui: &mut Ui, app: &mut App, actions: &mut Vec<Action>) {
    let has_room = ui.available_width() >= if theme::is_large(ui.style()) { 675.0 } else { 720.0 };
    if !has_room {
        ui.horizontal(|ui| bars::clock(ui, app, actions));
    }
    ui.horizontal(|ui| {
        plots::tabs(ui, app);
        if has_room {
            bars::clock(ui, app, actions);
        }
    });
    plots::show(ui, app);
}

/// A button that shows the key which does the same.
fn button(ui: &mut Ui, text: &str, key: &str, action: Action, actions: &mut Vec<Action>) {
    let mut button = egui::Button::new(text).wrap_mode(egui::TextWrapMode::Extend);
    if !key.is_empty() && !theme::is_large(ui.style()) {
        button = button.shortcut_text(RichText::new(key).color(theme::MUTED));
    }
    if ui.add(button).clicked() {
        actions.push(action);
    }
}

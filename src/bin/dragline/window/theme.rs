//! Colours, and the look of the panels.

use dragline::Integrator;
use egui::{Color32, FontId, Stroke, TextStyle};

use crate::style;

const fn rgb([red, green, blue]: [u8; 3]) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

pub const BACKGROUND: Color32 = rgb(style::BACKGROUND);
pub const TEXT: Color32 = rgb(style::TEXT);
pub const PANEL: Color32 = rgb([24, 31, 45]);
pub const RAISED: Color32 = rgb([42, 53, 73]);
pub const MUTED: Color32 = rgb([150, 161, 181]);
pub const GRID: Color32 = rgb([29, 37, 53]);
pub const WATER: Color32 = rgb([13, 31, 50]);
pub const GROUND: Color32 = rgb([27, 38, 40]);
pub const SOLID: Color32 = rgb([132, 147, 175]);
pub const IDEAL: Color32 = rgb([128, 134, 146]);
pub const VELOCITY: Color32 = rgb([130, 230, 200]);
pub const THRUST: Color32 = rgb([255, 214, 150]);
pub const DRAG: Color32 = rgb([255, 140, 170]);
pub const LIFT: Color32 = rgb([150, 190, 255]);
pub const CAUTION: Color32 = rgb([255, 205, 110]);
pub const FAULT: Color32 = rgb([255, 140, 125]);
pub const LAND: Color32 = rgb([36, 54, 40]);
pub const TRIGGER: Color32 = rgb([150, 66, 38]);
pub const SELECTED: Color32 = rgb([58, 88, 138]);
pub const HOVERED: Color32 = rgb([60, 75, 102]);

/// The height of a control for fingers, in points.
const LARGE_CONTROL: f32 = 36.0;

pub fn lane(integrator: Integrator) -> Color32 {
    rgb(style::colour(integrator))
}

/// The colour of a kept shot. Hues a golden angle apart stay distinct however many there are.
pub fn shot(number: usize) -> Color32 {
    egui::ecolor::HsvaGamma { h: (number as f32 * 0.381_966).fract(), s: 0.65, v: 0.95, a: 1.0 }
        .into()
}

/// The colour of a ship's hull and its label. The first ship has none, and takes its lane's.
pub fn ship(index: usize) -> Option<Color32> {
    const COLOURS: [[u8; 3]; 6] = [
        [140, 225, 170],
        [120, 215, 235],
        [235, 225, 140],
        [255, 130, 130],
        [205, 165, 255],
        [225, 228, 235],
    ];
    Some(rgb(COLOURS[index.checked_sub(1)? % COLOURS.len()]))
}

/// Whether controls are sized for fingers. They then show no keys.
pub fn is_large(style: &egui::Style) -> bool {
    style.spacing.interact_size.y == LARGE_CONTROL
}

pub fn install(context: &egui::Context, is_large: bool) {
    context.set_theme(egui::Theme::Dark);
    context.options_mut(|options| {
        // The wheel is already in points.
        options.line_scroll_speed = 1.0;
        options.input_options.max_click_dist = if is_large { 12.0 } else { 6.0 };
        // A long press is still a press, and on a slow device every press is long.
        options.input_options.max_click_duration = f64::INFINITY;
    });
    context.style_mut(|style| {
        let sizes = [
            (TextStyle::Body, 14.0),
            (TextStyle::Button, if is_large { 15.0 } else { 14.0 }),
            (TextStyle::Small, 12.0),
            (TextStyle::Heading, 18.0),
        ];
        style.text_styles.extend(sizes.map(|(text, size)| (text, FontId::proportional(size))));
        style.spacing.item_spacing = egui::vec2(6.0, 5.0);
        style.spacing.button_padding = egui::vec2(if is_large { 10.0 } else { 7.0 }, 2.0);
        style.spacing.interact_size.y = if is_large { LARGE_CONTROL } else { 20.0 };
        style.spacing.combo_height = 400.0;
        style.spacing.scroll = egui::style::ScrollStyle::solid();
        style.interaction.selectable_labels = false;

        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) =
            (PANEL, PANEL, BACKGROUND);
        (visuals.window_shadow, visuals.popup_shadow) = (egui::Shadow::NONE, egui::Shadow::NONE);
        (visuals.slider_trailing_fill, visuals.indent_has_left_vline) = (true, false);
        visuals.selection.bg_fill = SELECTED;
        visuals.selection.stroke = Stroke::new(1.0, Color32::WHITE);
        visuals.widgets.noninteractive.bg_stroke = Stroke::new(1.0, RAISED);
        visuals.widgets.noninteractive.fg_stroke.color = TEXT;
        let widgets = &mut visuals.widgets;
        for (widget, fill) in [(&mut widgets.inactive, RAISED), (&mut widgets.hovered, HOVERED)] {
            (widget.bg_fill, widget.weak_bg_fill, widget.fg_stroke.color) = (fill, fill, TEXT);
            widget.corner_radius = 5.into();
        }
    });
}

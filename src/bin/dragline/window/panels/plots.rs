//! The subject's figures against the time since its launch.

use std::cell::Cell;

use dragline::{Integrator, State};
use egui::{Align2, FontId, RichText, Ui, Vec2};
use egui_plot::{GridInput, GridMark, Line, LineStyle, Plot};

use crate::style::{self, figure};
use crate::window::lab::{Lab, Reading};
use crate::window::{App, theme};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Quantity {
    #[default]
    Error,
    Speed,
    Force,
    Spin,
    Energy,
    Attack,
    VelocityX,
    VelocityY,
    Direction,
}

/// What the Speed tab can show.
const VELOCITY: [(Quantity, &str); 4] = [
    (Quantity::Speed, "speed"),
    (Quantity::VelocityX, "vx"),
    (Quantity::VelocityY, "vy"),
    (Quantity::Direction, "direction"),
];

impl Quantity {
    /// The error, unless there is no reference to measure it from. Of an orbit, the energy; and
    /// of a shot with fins, the angle of attack.
    pub fn first_for(lab: &Lab) -> Self {
        match (lab.scenario().attractors(), &lab.ghosts[..]) {
            _ if lab.has_cannon() && has_fins(lab) => Self::Attack,
            ([_, ..], _) => Self::Energy,
            (_, []) => Self::Speed,
            _ => Self::Error,
        }
    }

    fn unit(self) -> &'static str {
        ["m", "m/s", "N", "°/s", "J", "°", "m/s", "m/s", "°"][self as usize]
    }

    fn tab(self) -> Self {
        if VELOCITY.iter().any(|(part, _)| *part == self) { Self::Speed } else { self }
    }

    fn of_velocity(self, state: &State) -> Option<f64> {
        let [vx, vy] = state.velocity();
        match self {
            Self::Speed => Some(state.speed()),
            Self::VelocityX => Some(vx),
            Self::VelocityY => Some(vy),
            Self::Direction if [vx, vy] != [0.0; 2] => Some(vy.atan2(vx).to_degrees()),
            _ => None,
        }
    }

    /// The error is plotted as its logarithm.
    fn height(self, reading: &Reading) -> Option<f64> {
        match self {
            Self::Speed | Self::VelocityX | Self::VelocityY | Self::Direction => {
                self.of_velocity(&reading.point.state)
            }
            Self::Error => reading.gap.filter(|gap| *gap > 0.0).map(f64::log10),
            Self::Force => Some(reading.force),
            Self::Spin => Some(reading.point.state.spin().to_degrees()),
            Self::Energy => Some(reading.energy),
            Self::Attack => Some(reading.attack.to_degrees()),
        }
    }

    fn text(self, height: f64) -> String {
        format!(
            "{} {}",
            figure(if self == Self::Error { 10f64.powf(height) } else { height }),
            self.unit()
        )
    }
}

pub fn tabs(ui: &mut Ui, app: &mut App) {
    let force = if app.lab.has_cannon() { "Drag" } else { "Thrust" };
    let tabs =
        [Quantity::Error, Quantity::Speed, Quantity::Force, Quantity::Spin, Quantity::Energy];
    for (quantity, name) in tabs.into_iter().zip(["Error", "Speed", force, "Spin", "Energy"]) {
        if ui.selectable_label(app.panels.plot.tab() == quantity, name).clicked() {
            app.panels.plot = quantity;
        }
    }
    if has_fins(&app.lab) {
        ui.selectable_value(&mut app.panels.plot, Quantity::Attack, "Attack")
            .on_hover_text("The angle of attack: from the airflow to the nose");
    }
}

/// Whether the subject of the plots has fins.
pub fn has_fins(lab: &Lab) -> bool {
    lab.driver.subject().is_some_and(|body| !body.fins().is_empty())
}

pub fn show(ui: &mut Ui, app: &mut App) {
    if app.panels.plot.tab() == Quantity::Speed {
        ui.horizontal(|ui| {
            for (part, name) in VELOCITY {
                ui.selectable_value(&mut app.panels.plot, part, name);
            }
            if !app.lab.notebook.shots.is_empty() {
                ui.checkbox(&mut app.panels.overlays_shots, "kept shots");
            }
        });
    }
    let quantity = app.panels.plot;
    let mut lines: Vec<(Integrator, Vec<[f64; 2]>)> = Vec::new();
    for lane in app.lab.lanes().rev() {
        let mut previous = None;
        for reading in &lane.readings {
            let (integrator, height) = (reading.point.integrator, quantity.height(reading));
            match (height, lines.last_mut().filter(|_| previous == Some(integrator))) {
                (Some(height), Some((_, line))) => line.push([reading.point.time, height]),
                (Some(height), None) => {
                    lines.push((integrator, vec![[reading.point.time, height]]))
                }
                (None, _) => {}
            }
            previous = height.map(|_| integrator);
        }
    }
    if lines.is_empty() {
        let why = match app.lab.ghost_choice() {
            _ if quantity != Quantity::Error => "Nothing is flying.",
            "none" => {
                "Errors are measured against the reference ghost. Turn Ghosts on to see them."
            }
            _ if app.lab.contact.is_some() => {
                "Errors stopped at the first contact. Snap the ghosts back to start them again."
            }
            _ => "No error to show: it is measured while a body flies in both lanes.",
        };
        ui.centered_and_justified(|ui| ui.label(RichText::new(why).color(theme::MUTED)));
        return;
    }
    ui.visuals_mut().override_text_color = Some(theme::MUTED);
    // egui_plot would put the readout above the pointer, where a low plot cuts it off.
    let readout = Cell::new(None);
    let plot = plot(quantity, &lines, ui.available_size()).label_formatter(|name, point| {
        let text = format!("{name} {} at {:.2} s", quantity.text(point.y), point.x);
        readout.set(Some(text.trim().to_owned()));
        String::new()
    });
    let shown = plot.show(ui, |plot| {
        for shot in app.lab.notebook.shots.iter().filter(|_| app.panels.overlays_shots) {
            let heights = shot
                .trace
                .iter()
                .filter_map(|it| Some([it.time, quantity.of_velocity(&it.state)?]));
            let line = Line::new(shot.name(), heights.collect::<Vec<_>>());
            plot.line(line.color(theme::shot(shot.number)).width(1.2));
        }
        for (integrator, points) in lines {
            let dashes = style::dashes(integrator)
                .map_or(LineStyle::Solid, |[length, _]| LineStyle::Dashed { length });
            plot.line(
                Line::new(integrator.name(), points)
                    .color(theme::lane(integrator))
                    .width(1.6)
                    .style(dashes),
            );
        }
    });
    if let Some(text) = readout.take() {
        let galley = ui.painter().layout_no_wrap(text, FontId::proportional(12.5), theme::TEXT);
        let place =
            Align2::RIGHT_TOP.anchor_size(shown.transform.frame().right_top(), galley.size());
        ui.painter().rect_filled(place.expand(2.0), 3.0, theme::PANEL);
        ui.painter().galley(place.min, galley, theme::TEXT);
    }
}

fn plot<'a>(quantity: Quantity, lines: &[(Integrator, Vec<[f64; 2]>)], size: Vec2) -> Plot<'a> {
    let points = || lines.iter().flat_map(|(_, points)| points);
    let start = points().map(|point| point[0]).fold(f64::MAX, f64::min);
    let top = points().map(|point| point[1]).fold(f64::MIN, f64::max);
    let is_logarithmic = quantity == Quantity::Error;
    let shown = match quantity {
        Quantity::Error => [top.ceil(), top.ceil() - 2.0],
        // An orbit's energy is negative, and zero would leave its drift too small to see.
        Quantity::Energy if top < 0.0 => [top, 1.01 * top],
        _ => [0.0, 0.01],
    };
    Plot::new(quantity as usize)
        .allow_zoom(false)
        .allow_drag(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .include_x(start)
        .include_x(start + 1.0)
        .include_y(shown[0])
        .include_y(shown[1])
        .custom_y_axes(vec![
            // egui_plot drops labels that are nearer than 60 points, which is all of a low plot's.
            egui_plot::AxisHints::new_y().min_thickness(72.0).label_spacing(8.0..=9.0).formatter(
                move |mark, _| {
                    let size = if is_logarithmic {
                        format!("1e{}", mark.value)
                    } else {
                        figure(mark.value)
                    };
                    format!("{size} {} ", quantity.unit())
                },
            ),
        ])
        .custom_x_axes(vec![
            egui_plot::AxisHints::new_x()
                .label_spacing(20.0..=21.0)
                .formatter(|mark, _| format!("{} s", (mark.value * 1e3).round() / 1e3)),
        ])
        // Lines fade in over this range of spacings, so a long one keeps them all faint.
        .grid_spacing(0.0..=1500.0)
        .x_grid_spacer(move |input| marks(input, (size.x / 80.0).clamp(3.0, 10.0) as u32, false))
        // egui_plot drops every label if the marks are closer than a line of text is high.
        .y_grid_spacer(move |input| {
            marks(input, (size.y / 30.0).clamp(2.0, 5.0) as u32, is_logarithmic)
        })
}

/// At most `most` round values; whole ones for decades.
fn marks(
    GridInput { bounds: (low, high), .. }: GridInput,
    most: u32,
    is_whole: bool,
) -> Vec<GridMark> {
    let step = style::round_step((high - low) / f64::from(most));
    let step_size = if is_whole { step.max(1.0) } else { step };
    let marks = (0..=most).map(|count| GridMark {
        value: ((low / step_size).ceil() + f64::from(count)) * step_size + 0.0,
        step_size,
    });
    marks.filter(|mark| mark.value <= high).collect()
}

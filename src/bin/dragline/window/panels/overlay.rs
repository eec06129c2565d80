//! Text over the scene: what to try, who is driving, the gaps, warnings, and the keys.

use dragline::{Drive, Integrator, Intent};
use egui::{Align, Color32, Frame, Layout, RichText, Sense, Stroke, Ui, UiBuilder, vec2};
use macroquad::miniquad::date::now;

use super::button;
use crate::style::{self, figure};
use crate::window::draw::dashed;
use crate::window::lab::Lane;
use crate::window::{Action, App, theme};

/// Returns how far down the scene its lasting messages reach, in points.
pub fn overlay(ui: &mut Ui, app: &App, actions: &mut Vec<Action>) -> f32 {
    let mut covered = 0.0;
    let inside = app.camera.frame.shrink2(vec2(10.0, 8.0));
    ui.scope_builder(UiBuilder::new().max_rect(inside), |ui| {
        ui.horizontal_top(|ui| {
            card().show(ui, |ui| ui.vertical(|ui| lanes(ui, app, actions)));
            ui.vertical(|ui| {
                ui.set_max_width(ui.available_width() - 30.0);
                messages(ui, app);
                covered = ui.min_rect().bottom() - app.camera.frame.top();
                passing_messages(ui, app);
            });
        });
    });
    let foot = inside.with_max_y(inside.bottom() - 10.0).with_max_x(inside.right() - 150.0);
    ui.scope_builder(
        UiBuilder::new().max_rect(foot).layout(Layout::left_to_right(Align::Max)),
        |ui| keys(ui, app),
    );
    covered
}

fn card() -> Frame {
    Frame::NONE
        .fill(theme::PANEL.gamma_multiply(0.88))
        .corner_radius(6)
        .inner_margin(egui::Margin::symmetric(8, 6))
}

fn lanes(ui: &mut Ui, app: &App, actions: &mut Vec<Action>) {
    let lab = &app.lab;
    ui.spacing_mut().item_spacing.y = 2.0;
    ui.spacing_mut().interact_size.y = 15.0;
    ui.horizontal(|ui| {
        let (side, other) = if lab.integrator().is_engine() {
            ("ENGINE", "To manual")
        } else {
            ("MANUAL", "To engine")
        };
        let badge = Frame::NONE
            .fill(theme::lane(lab.integrator()))
            .corner_radius(4)
            .inner_margin(egui::Margin::symmetric(7, 2));
        badge.show(ui, |ui| {
            ui.label(RichText::new(format!("{side} drives")).color(Color32::BLACK).size(15.0))
        });
        button(ui, other, "M", Action::Toggle, actions);
    });
    ui.add_space(2.0);
    egui::Grid::new("lanes").spacing(vec2(7.0, 1.0)).min_col_width(0.0).min_row_height(15.0).show(
        ui,
        |ui| {
            if lab.ghosts.is_empty() {
                // With no gaps to show, what each integrator has cost while it drove.
                let costs = Integrator::ALL
                    .iter()
                    .filter_map(|each| Some((*each, lab.driver.tick_costs.get(each)?)));
                costs.for_each(|(integrator, cost)| {
                    legend_row(
                        ui,
                        integrator,
                        &format!("{} ns a body, each tick", figure(cost.each() * 1e9)),
                    )
                });
            } else {
                lab.lanes().for_each(|lane| {
                    legend_row(
                        ui,
                        lane.flight.integrator(),
                        &(status(lane)
                            + &lab
                                .gap_note(lane)
                                .filter(|_| !lane.is_reference())
                                .map_or(String::new(), |note| format!(", {note}"))),
                    )
                });
            }
        },
    );
    if let Some(time) = lab.contact_at.filter(|_| !lab.ghosts.is_empty()) {
        ui.label(
            RichText::new(format!("Gaps stopped at first contact, {time:.1} s."))
                .small()
                .color(theme::CAUTION),
        );
        button(ui, "Snap ghosts back", "G", Action::SnapGhosts, actions);
    }
}

fn status(lane: &Lane) -> String {
    match (lane.flight.diverged_at, lane.gap) {
        (Some(time), _) => format!("diverged at {time:.2} s"),
        _ if lane.flight.integrator() == Integrator::Reference => "the true path".to_owned(),
        (_, Some(gap)) => format!("{} m off", figure(gap)),
        (_, None) => String::new(),
    }
}

fn legend_row(ui: &mut Ui, integrator: Integrator, status: &str) {
    let (colour, (swatch, _)) =
        (theme::lane(integrator), ui.allocate_exact_size(vec2(34.0, 12.0), Sense::hover()));
    dashed(
        ui.painter(),
        vec![swatch.left_center(), swatch.right_center()],
        Stroke::new(2.0, colour),
        style::dashes(integrator),
    );
    ui.label(RichText::new(integrator.name()).size(13.0).color(colour));
    ui.scope(|ui| {
        ui.set_min_width(84.0);
        ui.label(RichText::new(status).size(13.0));
    });
    ui.end_row();
}

fn say(ui: &mut Ui, text: &str, colour: Color32) {
    card().show(ui, |ui| ui.add(egui::Label::new(RichText::new(text).color(colour)).wrap()));
}

fn messages(ui: &mut Ui, app: &App) {
    let flight = &app.lab.driver.flight;
    if !flight.scenario.description.is_empty() {
        say(ui, &flight.scenario.description.chars().take(300).collect::<String>(), theme::TEXT);
    }
    if let Some(why) = &app.broken_edit {
        say(ui, &format!("{why}\nThe flight goes on with the last good version."), theme::FAULT);
    }
    if let Some(message) = flight.divergence() {
        say(ui, &format!("{message}. R restarts."), theme::FAULT);
    }
    // Only what holds for the ships and for the latest shot, so that a remedy is seen to work.
    let subject = app.lab.driver.subject_member().map(|member| member.id);
    let mut shown = Vec::new();
    for (id, warning) in flight.simulation.warnings() {
        let Some(member) = flight.member(id) else { continue };
        let is_current = Some(id) == subject
            || !member.role.is_ballistic()
            || flight.bodies_of(id).any(|body| body.is_flying());
        if is_current && !shown.contains(&warning.code()) {
            shown.push(warning.code());
            say(
                ui,
                &format!(
                    "Warning for {}: {warning}.",
                    crate::scenario::schema::shorten(&member.name)
                ),
                theme::CAUTION,
            );
        }
    }
}

fn passing_messages(ui: &mut Ui, app: &App) {
    if let Some(toast) = app.toast.as_ref().filter(|toast| now() < toast.until) {
        say(ui, &toast.text, if toast.is_fault { theme::FAULT } else { theme::VELOCITY });
    }
    if app.clock.is_paused {
        say(ui, "Paused. P resumes, and . steps one tick.", theme::CAUTION);
    }
}

fn keys(ui: &mut Ui, app: &App) {
    let intent = app.lab.driver.subject().and_then(|body| body.intent());
    let hints: &[(&str, &str)] = match intent {
        _ if app.lab.has_cannon() => {
            &[("Space", "fire"), ("Up Down", "barrel"), ("Left Right", "speed"), ("Click", "point")]
        }
        Some(Intent::Keys(_)) => &[
            ("Up", "thrust"),
            ("Left Right", "turn"),
            ("Down", "brake"),
            ("Space", "fire"),
            ("Click", "autopilot"),
        ],
        Some(_) => &[("Any arrow", "take control from the autopilot"), ("Click", "send elsewhere")],
        None => &[],
    };
    let ships = &app.lab.scenario().setup.ships;
    let can_brake = ships.first().is_none_or(|vessel| vessel.ship.drive() != Drive::Forward);
    for (key, effect) in hints.iter().filter(|(_, effect)| can_brake || *effect != "brake") {
        let cap = Frame::NONE
            .fill(theme::RAISED)
            .corner_radius(3)
            .inner_margin(egui::Margin::symmetric(5, 1));
        ui.spacing_mut().item_spacing.x = 0.0;
        cap.show(ui, |ui| ui.label(RichText::new(*key).size(13.0)));
        ui.spacing_mut().item_spacing.x = 8.0;
        Frame::NONE
            .fill(theme::PANEL)
            .corner_radius(3)
            .inner_margin(egui::Margin::symmetric(5, 1))
            .show(ui, |ui| {
                ui.label(RichText::new(*effect).size(13.0).color(theme::MUTED));
            });
    }
}

//! Who is driving, and each lane's gap from the reference.

use dragline::{ContactModel, Integrator};
use egui::{Color32, Frame, RichText, Sense, Stroke, Ui, vec2};

use super::button;
use crate::flight::Role;
use crate::scenario::schema::shorten;
use crate::style::{self, figure};
use crate::window::draw::dashed;
use crate::window::lab::{Lab, Lane};
use crate::window::{Action, theme};

/// In points.
pub const WIDTH: f32 = 216.0;

pub fn toggle(ui: &mut Ui, lab: &Lab, actions: &mut Vec<Action>) {
    ui.horizontal(|ui| {
        let (side, other) = if lab.integrator().is_engine() {
            ("ENGINE", "To manual")
        } else {
            ("MANUAL", "To engine")
        };
        let badge = Frame::NONE.fill(theme::lane(lab.integrator())).corner_radius(4);
        badge
            .inner_margin(egui::Margin::symmetric(6, 2))
            .show(ui, |ui| ui.label(RichText::new(format!("{side} drives")).color(Color32::BLACK)));
        button(ui, other, "M", Action::Toggle, actions);
    });
}

/// A short legend for a small window: only each integrator's distance from the reference.
pub fn gaps(ui: &mut Ui, lab: &Lab) {
    ui.spacing_mut().item_spacing.y = 1.0;
    for lane in lab.lanes().filter(|lane| !lab.ghosts.is_empty() && !lane.is_reference()) {
        row(ui, lane.flight.integrator(), &status(lane));
    }
}

pub fn lanes(ui: &mut Ui, lab: &Lab, actions: &mut Vec<Action>) {
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        ui.spacing_mut().interact_size.y = 15.0;
        if lab.ghosts.is_empty() {
            return costs(ui, lab);
        }
        // What holds for every lane is said once.
        let measured = || lab.lanes().filter(|lane| !lane.is_reference());
        let shared = lab
            .gap_note(&lab.driver)
            .filter(|first| measured().all(|lane| lab.gap_note(lane).as_ref() == Some(first)));
        for lane in lab.lanes() {
            row(ui, lane.flight.integrator(), &status(lane));
            if let Some(text) =
                lab.gap_note(lane).filter(|_| shared.is_none() && !lane.is_reference())
            {
                ui.horizontal_wrapped(|ui| {
                    ui.add_space(28.0);
                    note(ui, &text, theme::MUTED);
                });
            }
        }
        shared.into_iter().for_each(|text| note(ui, &text, theme::MUTED));
        let has_several = lab.driver.flight.members.len() > 1;
        if let Some(subject) = lab.driver.subject_member().filter(|_| has_several) {
            let is_fired = subject.role == Role::Shot;
            let name = if is_fired { "the latest shot".to_owned() } else { shorten(&subject.name) };
            note(ui, &format!("Gaps are for {name}."), theme::MUTED);
        }
    });
    let setup = &lab.scenario().setup;
    // One ship alone has nothing to touch.
    if setup.has_solids()
        && (setup.body_count() > 1 || !setup.walls.is_empty() || !setup.attractors.is_empty())
    {
        let whose = match setup.stage.contacts {
            ContactModel::Engine => "Contacts: Rapier's own on the engine, the lab's by hand.",
            _ => "Contacts: the lab's, in every lane.",
        };
        note(ui, whose, theme::MUTED);
    }
    if let Some(contact) = lab.contact.as_ref().filter(|_| !lab.ghosts.is_empty()) {
        note(ui, &format!("Gaps stopped: {}.", contact.text), theme::CAUTION);
        button(ui, "Snap ghosts back", "G", Action::SnapGhosts, actions);
    }
}

/// With no gaps to show, what each integrator has cost while it drove.
fn costs(ui: &mut Ui, lab: &Lab) {
    for &integrator in Integrator::ALL {
        if let Some(cost) = lab.driver.tick_costs.get(&integrator) {
            row(ui, integrator, &format!("{} ns", figure(cost.each() * 1e9)));
        }
    }
    let flying = lab.driver.flight.simulation.flying();
    note(ui, &format!("for one body's tick; {flying} are flying"), theme::MUTED);
}

fn status(lane: &Lane) -> String {
    match (lane.flight.diverged_at, lane.gap) {
        (Some(_), _) => "diverged".to_owned(),
        _ if lane.is_reference() => "the true path".to_owned(),
        (_, Some(gap)) => format!("{} m off", figure(gap)),
        (_, None) => String::new(),
    }
}

fn note(ui: &mut Ui, text: &str, colour: Color32) {
    ui.add(egui::Label::new(RichText::new(text).size(11.5).color(colour)).wrap());
}

fn row(ui: &mut Ui, integrator: Integrator, status: &str) {
    let (place, _) = ui.allocate_exact_size(vec2(WIDTH, 16.0), Sense::hover());
    let (painter, colour, font) =
        (ui.painter(), theme::lane(integrator), egui::FontId::proportional(12.5));
    let swatch = vec![place.left_center(), place.left_center() + vec2(24.0, 0.0)];
    dashed(painter, swatch, Stroke::new(2.0, colour), style::dashes(integrator));
    let name_at = place.left_center() + vec2(28.0, 0.0);
    painter.text(name_at, egui::Align2::LEFT_CENTER, integrator.name(), font.clone(), colour);
    painter.text(place.right_center(), egui::Align2::RIGHT_CENTER, status, font, theme::TEXT);
}

//! The rings by which things are selected, moved and told apart.

use egui::{Align2, Stroke, vec2};

use super::pen::Pen;
use crate::scenario::schema::{Section, shorten};
use crate::window::building::{Thing, things};
use crate::window::lab::Lab;
use crate::window::theme;

pub fn draw(pen: &Pen, lab: &Lab, selected: Option<Thing>) {
    for (thing, place) in things::all(lab) {
        let (at, is_selected) = (pen.camera.screen(place), Some(thing) == selected);
        let stroke = match is_selected {
            true => Stroke::new(2.5, theme::THRUST),
            false => Stroke::new(1.2, theme::TEXT.gamma_multiply(0.7)),
        };
        let is_small =
            thing.point.is_some() || matches!(thing.section, Section::Fin | Section::Thruster);
        pen.painter.circle_stroke(at, if is_small { 5.0 } else { 11.0 }, stroke);
        // Where there are several ships, each has a label already.
        let has_label = thing.section == Section::Ship && lab.tuned.setup.ships.len() > 1;
        if let Some(table) =
            thing.table(&lab.tuned).filter(|_| !has_label && (is_selected || !is_small))
        {
            pen.label(
                at - vec2(0.0, 14.0),
                Align2::CENTER_BOTTOM,
                &shorten(table.name()),
                stroke.color,
            );
        }
    }
}

/// Marks the thing of this name, if it has a place in the scene.
pub fn point_out(pen: &Pen, lab: &Lab, name: &str) {
    let Some((thing, place)) = things::named(lab, name) else { return };
    let (at, stroke) = (pen.camera.screen(place), Stroke::new(2.5, theme::THRUST));
    match thing.section {
        Section::Wall => pen.path(thing.points(lab), stroke, None),
        _ => _ = pen.painter.circle_stroke(at, 15.0, stroke),
    }
    pen.label(at + vec2(0.0, 18.0), Align2::CENTER_TOP, &shorten(name), stroke.color);
}

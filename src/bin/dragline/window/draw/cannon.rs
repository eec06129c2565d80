//! The cannon, the ring that points it, and the paths that its next shot could take.

use dragline::Integrator;
use egui::{Align2, Color32, Pos2, Shape, Stroke, Vec2, vec2};

use super::pen::Pen;
use crate::scenario::setup::Aimed;
use crate::style::figure;
use crate::window::preview::{Path, Preview};
use crate::window::theme;
use crate::window::units::YARD;

/// How many of a path's bounces are marked.
const MOST_BOUNCES: usize = 12;

pub fn paths(pen: &Pen, preview: &Preview, integrator: Integrator, is_golf: bool) {
    let colour = theme::lane(integrator);
    pen.path(preview.ideal.points.iter().copied(), Stroke::new(1.5, theme::IDEAL), None);
    let (middle, rays) = preview.paths.split_at(preview.paths.len().min(1));
    for path in middle {
        pen.path(
            path.points.iter().copied(),
            Stroke::new(1.5, colour.gamma_multiply(0.6)),
            Some([2.0, 4.0]),
        );
    }
    for &point in middle.iter().flat_map(|path| &path.bounces).take(MOST_BOUNCES) {
        pen.painter.circle_stroke(pen.camera.screen(point), 3.5, Stroke::new(1.3, colour));
    }
    for ray in rays.iter().chain(&preview.others) {
        pen.path(ray.points.iter().copied(), Stroke::new(1.0, colour.gamma_multiply(0.22)), None);
    }
    // With a target, what matters is where the shot meets it.
    if preview.cannon.count == 1 && preview.aimed().is_none() {
        preview.paths.iter().for_each(|path| markers(pen, preview, path, colour, false, is_golf));
        markers(pen, preview, &preview.ideal, theme::MUTED, true, is_golf);
    }
}

/// A length to the micrometre, so that rounding is not shown as a distance.
fn metres(length: f64) -> String {
    format!("{} m", figure((length * 1e6).round() / 1e6))
}

/// Apex, range and time of flight.
fn markers(
    pen: &Pen,
    preview: &Preview,
    path: &Path,
    colour: Color32,
    is_ideal: bool,
    is_golf: bool,
) {
    let yards = |[x, _]: [f64; 2]| match is_golf {
        true => format!(" ({:.0} yd)", (x - preview.cannon.position[0]).abs() / YARD),
        false => String::new(),
    };
    let can_lift = preview.cannon.spin != 0.0 || !preview.cannon.fins.is_empty();
    let prefix = match (is_ideal, can_lift) {
        (false, _) => "",
        (true, false) => "no drag: ",
        (true, true) => "no air: ",
    };
    let pivot = pen.camera.screen(preview.cannon.position);
    // A fitted view leaves out a parabola that dwarfs the shot, and keeps its figures at the edge.
    let label = |at: Pos2, anchor: Align2, text: String| {
        let view = pen.camera.frame;
        if view.contains(at) || pen.camera.is_free {
            pen.label(at, anchor, &text, colour);
        } else {
            pen.label(view.clamp(at), anchor, &format!("{text} (out of view)"), colour);
        }
    };
    if let Some(apex) =
        path.apex.filter(|apex| pen.camera.screen(apex.position).distance(pivot) > 40.0)
    {
        let at = pen.camera.screen(apex.position);
        let diamond = [vec2(0.0, -4.0), vec2(4.0, 0.0), vec2(0.0, 4.0), vec2(-4.0, 0.0)]
            .map(|corner| at + corner);
        pen.painter.add(Shape::convex_polygon(diamond.to_vec(), colour, Stroke::NONE));
        pen.keep_clear(at, 5.0);
        // Under a narrow arc there is no room, and beside it the path stays in sight.
        let is_narrow = (at.x - pivot.x).abs() < 70.0;
        let (shift, anchor) = match (is_ideal, is_narrow) {
            (true, _) => (vec2(0.0, -8.0), Align2::CENTER_BOTTOM),
            (false, true) => (vec2(14.0, 0.0), Align2::LEFT_CENTER),
            (false, false) => (vec2(0.0, 16.0), Align2::CENTER_TOP),
        };
        let is_topped = path.first_hit.is_some()
            && path.points.iter().any(|point| point[1] > apex.position[1] + 1e-3);
        let name = if is_topped { "first apex" } else { "apex" };
        label(at + shift, anchor, format!("{prefix}{name} {}", metres(apex.position[1])));
    }
    for (time, words) in [(path.rests_at, "at rest"), (path.goes_off_at, "goes off")] {
        let Some((time, &end)) = time.zip(path.points.last()) else { continue };
        let at = pen.camera.screen(end);
        pen.painter.circle_filled(at, 3.0, colour);
        label(
            at + vec2(0.0, 12.0),
            Align2::CENTER_TOP,
            format!("{words} after {time:.2} s{}", yards(end)),
        );
    }
    if let Some(landing) = path.landing {
        let at = pen.camera.screen(landing.position);
        let range = metres((landing.position[0] - preview.cannon.position[0]).abs());
        let end = at + vec2(0.0, if is_ideal { 38.0 } else { 16.0 });
        pen.painter.line_segment([at, end], Stroke::new(1.0, colour));
        label(
            end,
            Align2::CENTER_TOP,
            format!("{prefix}range {range}{} in {:.2} s", yards(landing.position), landing.time),
        );
    }
}

pub fn gun(pen: &Pen, preview: &Preview) {
    let (painter, pivot) = (pen.painter, pen.camera.screen(preview.cannon.position));
    let along = Vec2::angled(-preview.cannon.angle.to_radians() as f32);
    let barrel = [(-8.0, 6.5), (34.0, 4.5), (34.0, -4.5), (-8.0, -6.5)];
    let barrel = barrel.map(|(ahead, aside)| pivot + along * ahead + along.rot90() * aside);
    painter.add(Shape::convex_polygon(
        barrel.to_vec(),
        theme::SOLID,
        Stroke::new(1.0, theme::BACKGROUND),
    ));
    painter.circle(pivot, 10.0, theme::RAISED, Stroke::new(2.0, theme::SOLID));
    painter.circle_filled(pivot, 2.5, theme::SOLID);

    pen.keep_clear(pivot, 12.0);

    let setting = format!("{:.1}° at {} m/s", preview.cannon.angle, figure(preview.cannon.speed));
    if let Some((aimed, target)) = preview.aimed().zip(preview.aimed_at()) {
        pen.label(pivot + vec2(0.0, 16.0), Align2::CENTER_TOP, &setting, theme::TEXT);
        return promise(pen, preview, aimed, target);
    }
    let ring = pen.camera.screen(preview.ring(1.0 / pen.camera.scale));
    painter.circle_stroke(ring, 9.0, Stroke::new(2.0, theme::TEXT));
    painter.circle_filled(ring, 2.0, theme::TEXT);
    pen.keep_clear(ring, 11.0);
    let side = if along.x < -1e-3 { Align2::LEFT_BOTTOM } else { Align2::RIGHT_BOTTOM };
    pen.label(ring - vec2(side.x().to_sign() * 8.0, 13.0), side, &setting, theme::TEXT);
}

/// Where and when the next shot will meet the target, or by how much it must miss.
fn promise(pen: &Pen, preview: &Preview, aimed: &Aimed, target: [f64; 2]) {
    let Some(shot) = &aimed.solution else { return };
    let tick = (shot.time * preview.tick_rate()).round() as usize + shot.bounces as usize;
    let points = preview.paths.first().map_or(&[][..], |path| &path.points);
    if let Some(&meeting) = points.get(tick).or(points.last()).filter(|_| shot.hits) {
        let stroke = Stroke::new(1.0, theme::MUTED);
        pen.path([target, meeting], stroke, Some([3.0, 4.0]));
        pen.painter.circle_stroke(pen.camera.screen(meeting), 5.0, stroke);
    }
    let is_blocked = !preview.cannon.sees_level()
        && preview
            .paths
            .iter()
            .take(1)
            .any(|path| path.first_hit.is_some_and(|time| time < shot.time));
    let (text, colour) = if preview.aims[0].is_searching {
        ("searching…".to_owned(), theme::MUTED)
    } else if shot.hits && is_blocked {
        ("something is in the way".to_owned(), theme::CAUTION)
    } else if shot.hits && preview.cannon.at_rest {
        (format!("stops here in {:.2} s", shot.time), theme::TEXT)
    } else if shot.hits {
        let way = match shot.bounces {
            0 => String::new(),
            1 => ", after 1 bounce".to_owned(),
            many => format!(", after {many} bounces"),
        };
        let verb = if preview.cannon.fuse.is_some() { "goes off here" } else { "hits" };
        (format!("{verb} in {:.2} s{way}", shot.time), theme::TEXT)
    } else if aimed.is_outrun {
        ("it starts again before a shot can arrive".to_owned(), theme::CAUTION)
    } else if aimed.is_blocked {
        ("no way through was found".to_owned(), theme::CAUTION)
    } else if preview.cannon.must_stop() {
        (format!("the closest shot ends {} m away", figure(shot.miss)), theme::CAUTION)
    } else {
        (format!("out of reach by {} m", figure(shot.miss)), theme::CAUTION)
    };
    pen.label(pen.camera.screen(target) + vec2(0.0, 16.0), Align2::CENTER_TOP, &text, colour);
}

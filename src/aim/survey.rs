//! The broad phase of the search over the angle: a fan of shots, flown together.
//!
//! At any moment the shots form a front. A cell that covers the target gives a candidate to refine.
//! Only a candidate that fails, or a front that nearly touches the target, needs a [`scan`].

use super::cell::{Candidate, Cell, window};
use super::fan::{BULGE, CELL_ANGLE, CELLS, Fan, angle_of, coarse_step, measure};
use super::findings::{Findings, Wanted};
use super::problem::Problem;
use super::refine::{Hit, refine};
use super::scan::scan;
use crate::physics::Vector;

/// How much nearer a front may come between two samples, as a fraction of its travel.
const UNSEEN: f64 = 0.6;
/// A step may add this fraction to the time so far, which keeps early cells small.
const GROWTH: f64 = 0.4;
/// The same between samples of a fan that goes tick by tick.
const TICK_GROWTH: f64 = 0.1;
/// The longest step, as a fraction of the time in which the velocity could change by the muzzle
/// speed. RK4 is then stable, and good to a small part of a cell.
const LONGEST_STEP: f64 = 0.35;
/// The relative error in a path that a candidate's window allows. A first-order scheme's is about
/// its tick over that same time.
const PATH_ERROR: f64 = 0.02;

/// Adds the wanted hits to `findings`. Its problem must [suit](Problem::suits_survey) a survey.
pub(super) fn survey(findings: &mut Findings) {
    let problem = findings.problem;
    let limits = step_limits(problem);
    let (motion, dt) = (problem.predictor.stepper.motion(Default::default()), problem.dt);
    let mut survey = Survey { findings, scanned: [false; CELLS] };
    let (mut fan, mut tick) = (Fan::new(problem), 0);
    let mut batch = limits.is_none().then(|| fan.to_batch());
    let mut candidates = Vec::new();
    // The front's previous distance from the target, and the cell that may have grazed it then.
    let (mut distance, mut graze) = (f64::INFINITY, None);
    while tick < problem.ticks {
        let stride = limits.map_or(TICK_GROWTH * tick as f64, |[first, longest]| {
            first.max(GROWTH * (tick as f64 * dt)).min(longest) / dt
        });
        let stride = (stride as u64).clamp(1, problem.ticks - tick);
        let (old, times) = (fan.offsets, [tick, tick + stride].map(|tick| tick as f64 * dt));
        tick += stride;
        let target = problem.target_at(times[1]);
        match &mut batch {
            Some(batch) => fan.follow(batch, problem, stride, target),
            None => coarse_step(&mut fan, &motion, stride as f64 * dt, target),
        }
        let (squares, covered) = measure(&fan, &old);
        for cell in (0..CELLS).filter(|&cell| covered[cell]) {
            let angles = [cell, cell + 1].map(|ray| angle_of(problem, ray as f64));
            let found = fan.cell(&old, cell).candidates(angles, times);
            candidates.extend(found.into_iter().flatten().map(|candidate| (cell, candidate)));
        }

        // The true front bulges beyond its edges, so one that came near and drew back may have hit.
        let least = squares.iter().fold(f64::INFINITY, |a, &b| if b < a { b } else { a });
        let cell = squares.iter().position(|&square| square == least).unwrap_or(0);
        let (is_receding, has_crossed) = (least.sqrt() >= distance, covered.contains(&true));
        if let Some(cell) = graze.filter(|_| is_receding && !has_crossed) {
            survey.scan_around(cell);
        }
        let Cell { old, new } = fan.cell(&old, cell);
        let (bulge, unseen) = (BULGE * (new[1] - new[0]).norm(), UNSEEN * (new[0] - old[0]).norm());
        distance = least.sqrt();
        graze = (!is_receding && !has_crossed && distance < bulge + unseen).then_some(cell);
        if tick == problem.ticks && !has_crossed && distance < bulge {
            survey.scan_around(cell);
        }

        if survey.findings.wanted != Wanted::Latest {
            candidates.drain(..).for_each(|(cell, it)| survey.follow(cell, &it));
        }
        let has_earliest =
            survey.findings.wanted == Wanted::Earliest && survey.findings.earliest() < times[1];
        if has_earliest || (is_receding && fan.has_escaped(problem)) {
            break;
        }
    }
    for (cell, candidate) in candidates.iter().rev() {
        // A lone direct hit is the low arc only if nothing comes before it.
        let (hits, window) = (&survey.findings.hits, window(candidate.time, candidate.spacing, dt));
        let settles =
            |hit: &Hit| hit.pass.time > *window.end() && (!hit.is_direct || hits.len() > 1);
        if !hits.iter().any(settles) {
            survey.follow(*cell, candidate);
        }
    }
}

struct Survey<'a, 'b> {
    findings: &'b mut Findings<'a>,
    scanned: [bool; CELLS],
}

impl Survey<'_, '_> {
    fn follow(&mut self, cell: usize, candidate: &Candidate) {
        match refine(self.findings.problem, candidate, CELL_ANGLE) {
            Some(hit) => self.findings.add(hit),
            None => self.scan_around(cell),
        }
    }

    /// Scans a cell and both its neighbours, once.
    fn scan_around(&mut self, cell: usize) {
        if std::mem::replace(&mut self.scanned[cell], true) {
            return;
        }
        let ends = [-1.0, 2.0].map(|ray| angle_of(self.findings.problem, cell as f64 + ray));
        scan(self.findings, ends, 3);
    }
}

/// The first and the longest coarse step, in seconds, if a tick changes the velocity so little that
/// every integrator is near the true path. The first is about the time of the quickest hit.
fn step_limits(problem: &Problem) -> Option<[f64; 2]> {
    let (stepper, aim, dt) = (&problem.predictor.stepper, problem.aim, problem.dt);
    let (motion, speed) = (stepper.motion(Default::default()), problem.shot(0.0).speed);
    let (pull, drag) = (motion.held.norm(), motion.forces.drag);
    let airspeed = speed + aim.muzzle.speed() + stepper.wind.norm();
    // Seconds in which the velocity could change by as much as the muzzle speed.
    let lift = drag.of_spin(Vector::x() * airspeed, aim.muzzle.spin).norm();
    let steady = 2.0 * pull + aim.target_acceleration.norm();
    let change_time = speed / (steady + (drag.k * airspeed + drag.linear) * airspeed + lift);
    let is_free = stepper.model.is_none_or(|model| {
        model.linear_damping == 0.0
            && model.inverse_mass.min() > 0.0
            && model.speed_cap.is_none_or(|cap| airspeed + pull * aim.duration < cap.into())
    });
    // An error-controlled scheme is on the true path, so coarse steps pay once they span two ticks.
    let is_exact = stepper.integrator.is_error_controlled();
    let is_accurate = dt < change_time * if is_exact { LONGEST_STEP / 2.0 } else { PATH_ERROR };
    // Far from the origin, f32 rounds away part of each substep's move.
    let is_fine = problem.rounding_gap(0.0, dt) < PATH_ERROR * speed * dt;
    // A path may turn sharply, and a held torque changes the lift without limit.
    let is_smooth =
        problem.path.is_none() && (problem.dependence.is_empty() || motion.angular == 0.0);
    let distance = (aim.target - aim.muzzle.position).norm() - aim.barrel_length;
    let quickest = distance / (airspeed + aim.target_velocity.norm());
    (is_free && is_accurate && is_fine && is_smooth)
        .then_some([quickest.max(dt), LONGEST_STEP * change_time])
}

//! Least squares for a scenario's keys: Levenberg-Marquardt, with numerical slopes.

use nalgebra::{DMatrix, DVector};

use super::subject::{Point, Subject, distance};
use super::trace::Row;
use crate::failure::Failure;
use crate::scenario::schema::{Kind, Section, shorten};
use crate::scenario::table::{Setting, Value};

const MOST_ITERATIONS: usize = 100;
/// A slope is measured by moving the path this share of its size: far above even `f32`'s
/// rounding, and short enough that a central difference is good to about 1e-8.
const NUDGE: f64 = 1e-4;
/// Keys are tangled if others can undo all but this share of one's effect, squared.
const TANGLED: f64 = 1e-10;

/// A key to fit, such as `ball.drag` or `world.wind.x`, and its value so far.
#[derive(Clone)]
pub struct Key {
    pub path: String,
    pub value: f64,
    /// One standard error.
    pub uncertainty: f64,
    /// Whether the best value lies past zero, where the key may not go.
    pub is_at_limit: bool,
}

pub struct Fit {
    pub keys: Vec<Key>,
    /// With the fitted values.
    pub subject: Subject,
    /// The standard deviation of one coordinate about the path, in metres.
    pub scatter: f64,
    /// Whether the residuals follow a curve, where noise would not.
    pub has_trend: bool,
    pub has_settled: bool,
    /// Whether another scheme fits as well, with values that are far outside the standard errors.
    pub depends_on_scheme: bool,
}

/// The keys that `--fit` names, at the scenario's values. A vector stands for both of its axes.
pub fn keys(subject: &Subject, names: &[String]) -> Result<Vec<Key>, Failure> {
    let mut keys: Vec<Key> = Vec::new();
    for name in names.iter().map(|name| name.trim()) {
        let refuse = |why: &str| Failure::new(format!("--fit {}: {why}", shorten(name)));
        let own = format!("{}.{name}", subject.name);
        let is_own =
            subject.scenario.resolve(name).is_err() && subject.scenario.resolve(&own).is_ok();
        let path = if is_own { &own } else { name };
        let paths = match subject.scenario.resolve(path).map_err(|why| refuse(&why))?.field {
            ("tick_rate", _) => return Err(refuse("the tick rate is found without a fit")),
            (_, Kind::Number) => vec![path.to_owned()],
            (_, Kind::Vector) => vec![format!("{path}.x"), format!("{path}.y")],
            _ => return Err(refuse("only numbers and vectors can be fitted")),
        };
        for path in paths {
            if keys.iter().any(|key| key.path == path) {
                return Err(refuse("it is given twice"));
            }
            let value = present_value(subject, &path)?;
            keys.push(Key { path, value, uncertainty: 0.0, is_at_limit: false });
        }
    }
    Ok(keys)
}

/// Where the search for a key starts.
fn present_value(subject: &Subject, path: &str) -> Result<f64, Failure> {
    let (scenario, place) = (&subject.scenario, subject.scenario.resolve(path)?);
    // Setting the other axis makes the table hold this one, even if it was left to its default.
    let mut table = scenario.tables_in(place.section)[place.index].clone();
    for (axis, (own, other)) in [(".x", ".y"), (".y", ".x")].into_iter().enumerate() {
        if let Some(vector) = path.strip_suffix(own) {
            scenario.resolve(&format!("{vector}{other}"))?.put(&mut table, Value::Number(0.0));
            return Ok(table.vector(place.field.0).unwrap_or_default()[axis]);
        }
    }
    let ([vx, vy], drag) = (subject.start.velocity(), subject.body.drag());
    let is_allowed = |value: &f64| subject.with(&[setting(path, *value)]).is_ok();
    Ok(table.number(place.field.0).unwrap_or_else(|| match (place.section, place.field.0) {
        (_, "speed") => vx.hypot(vy),
        (_, "angle") => vy.atan2(vx).to_degrees(),
        (_, "drag") => drag.k(),
        (_, "mass") => subject.body.mass(),
        (_, "air_density") => scenario.setup.stage.air_density,
        (Section::Ship, "heading") => subject.start.heading().to_degrees(),
        (Section::Ship, "thrust") => scenario.setup.ships[place.index].ship.thrust(),
        (Section::Ship, "max_speed") => scenario.setup.ships[place.index].ship.max_speed(),
        _ => Some(0.0).filter(is_allowed).unwrap_or(1.0),
    }))
}

fn setting(path: &str, value: f64) -> Setting {
    Setting { path: path.to_owned(), value: Value::Number(value) }
}

pub struct Problem<'a> {
    pub subject: &'a Subject,
    pub keys: &'a [Key],
    pub rows: &'a [Row],
    /// Where a subject is at each row. A short list means that it cannot be flown.
    pub model: &'a dyn Fn(&Subject) -> Vec<Point>,
}

type Vector = DVector<f64>;

impl Problem<'_> {
    fn subject_at(&self, values: &Vector) -> Result<Subject, Failure> {
        let settings = self.keys.iter().zip(values).map(|(key, &value)| setting(&key.path, value));
        self.subject.with(&settings.collect::<Vec<_>>())
    }

    /// The model less the rows, x then y for each; none for values that cannot be flown.
    fn residuals(&self, values: &Vector) -> Option<Vector> {
        let path = (self.model)(&self.subject_at(values).ok()?);
        let pairs = path.iter().zip(self.rows);
        let residuals =
            pairs.flat_map(|(at, row)| [0, 1].map(|axis| at[axis] - row.position[axis]));
        (path.len() == self.rows.len()).then(|| Vector::from_iterator(2 * path.len(), residuals))
    }

    /// How the residuals change with one key, and whether it cannot go lower.
    fn slope(&self, values: &Vector, here: &Vector, key: usize, nudge: f64) -> (Vector, bool) {
        let nudged = |by: f64| {
            let mut values = values.clone();
            values[key] += by;
            self.residuals(&values)
        };
        match (nudged(-nudge), nudged(nudge)) {
            (Some(below), Some(above)) => ((above - below) / (2.0 * nudge), false),
            (None, Some(above)) => ((above - here) / nudge, true),
            (Some(below), None) => ((here - below) / nudge, false),
            (None, None) => (Vector::zeros(here.len()), false),
        }
    }

    pub fn solve(&self) -> Result<Fit, Failure> {
        let count = self.keys.len();
        let mut values = Vector::from_iterator(count, self.keys.iter().map(|key| key.value));
        self.subject_at(&values).map_err(|why| format!("--fit: {why}"))?;
        let mut here = self.residuals(&values).ok_or_else(|| {
            Failure::new(
                "--fit: the scenario's own flight diverges; start from better values, with --set",
            )
        })?;
        let size = self.rows.iter().map(|row| distance(row.position, self.rows[0].position));
        let wanted_move = NUDGE * size.fold(0.0, f64::hypot);
        let mut nudges = values.map(|value| if value == 0.0 { 1e-6 } else { NUDGE * value.abs() });
        let mut slopes = DMatrix::zeros(here.len(), count);
        let mut at_limit = vec![false; count];
        let (mut damping, mut has_settled) = (1e-3, false);
        for _ in 0..MOST_ITERATIONS {
            for key in 0..count {
                let (slope, is_lowest) = self.slope(&values, &here, key, nudges[key]);
                // No further than a thousandth of the value, over which the slope is steady.
                let most = if values[key] == 0.0 { 1e-3 } else { 1e-3 * values[key].abs() };
                nudges[key] = (wanted_move / slope.norm()).min(most).max(1e-9);
                at_limit[key] = is_lowest && values[key] == 0.0 && slope.dot(&here) > 0.0;
                slopes.set_column(key, &slope);
            }
            let Some((better, residuals)) =
                self.descend(&values, &here, &slopes, &at_limit, &mut damping)
            else {
                has_settled = true;
                break;
            };
            has_settled = residuals.norm() > (1.0 - 1e-10) * here.norm();
            (values, here) = (better, residuals);
            if has_settled {
                break;
            }
        }

        // An axis on which nothing moves is no measurement, and nor is a launch that is exact.
        let axis = |axis: usize| here.iter().skip(axis).step_by(2);
        let moves = |at: &usize| {
            self.rows.iter().any(|row| row.position[*at] != self.rows[0].position[*at])
        };
        let is_launch_exact = self.rows[0].time == 0.0 && here[0] == 0.0 && here[1] == 0.0;
        let measured_rows = self.rows.len() - usize::from(is_launch_exact);
        let measurements = (0..2).filter(moves).count() * measured_rows;
        if measurements <= count {
            return Err(format!(
                "--fit needs more measurements than keys, and has {measurements} for {count}"
            )
            .into());
        }
        let scatter = here.norm() / ((measurements - count) as f64).sqrt();
        let errors = self.unit_errors(&slopes)?;
        // Durbin and Watson's statistic is 2 for noise, give or take 2/√n, and near 0 for a curve.
        let jumps =
            (0..2).flat_map(|at| axis(at).zip(axis(at).skip(1)).map(|(a, b)| (a - b).powi(2)));
        let limit = (2.0 - 8.0 / (measurements as f64).sqrt()).min(1.0);
        let has_trend =
            jumps.sum::<f64>() < limit * here.norm_squared() && here.norm() > 1e-5 * wanted_move;
        let keys = (0..count).map(|key| Key {
            path: self.keys[key].path.clone(),
            value: values[key],
            uncertainty: scatter * errors[key],
            is_at_limit: at_limit[key],
        });
        Ok(Fit {
            keys: keys.collect(),
            subject: self.subject_at(&values)?,
            scatter,
            has_trend,
            has_settled,
            depends_on_scheme: false,
        })
    }

    /// Values with smaller residuals, if more damping finds any. Keys `at_limit` stay.
    fn descend(
        &self,
        values: &Vector,
        here: &Vector,
        slopes: &DMatrix<f64>,
        at_limit: &[bool],
        damping: &mut f64,
    ) -> Option<(Vector, Vector)> {
        let (scaled, lengths) = unit_columns(slopes, at_limit);
        let (curvature, gradient) = (scaled.tr_mul(&scaled), scaled.tr_mul(here));
        while *damping < 1e8 {
            let damped = &curvature + DMatrix::identity(values.len(), values.len()) * *damping;
            let step = damped.cholesky()?.solve(&gradient).component_div(&lengths);
            let mut better = values - step;
            // A key that may not be negative stops at zero.
            for key in 0..values.len() {
                if better[key] < 0.0
                    && self.subject.with(&[setting(&self.keys[key].path, better[key])]).is_err()
                {
                    better[key] = 0.0;
                }
            }
            match self.residuals(&better) {
                Some(residuals) if residuals.norm() < here.norm() => {
                    *damping = (*damping / 10.0).max(1e-13);
                    return Some((better, residuals));
                }
                _ => *damping = (*damping * 10.0).max(1e-5),
            }
        }
        None
    }

    /// Each key's standard error if the scatter were 1 m: the roots of the diagonal of (JᵀJ)⁻¹.
    fn unit_errors(&self, slopes: &DMatrix<f64>) -> Result<Vector, Failure> {
        let count = self.keys.len();
        if let Some(idle) = (0..count).find(|&key| slopes.column(key).norm() == 0.0) {
            let (path, body) = (shorten(&self.keys[idle].path), shorten(&self.subject.label));
            return Err(format!(
                "--fit {path}: near its value, it does not change the path of {body}"
            )
            .into());
        }
        let (scaled, lengths) = unit_columns(slopes, &vec![false; count]);
        // The trace of damping keeps the inverse finite, so that the tangled keys can be named.
        let curvature = scaled.tr_mul(&scaled) + DMatrix::identity(count, count) * (TANGLED / 1e3);
        let inflations = curvature
            .cholesky()
            .map_or(Vector::repeat(count, f64::MAX), |it| it.inverse().diagonal());
        let tangled = (0..count).filter(|&key| inflations[key] > 1.0 / TANGLED);
        let tangled: Vec<String> = tangled.map(|key| shorten(&self.keys[key].path)).collect();
        if !tangled.is_empty() {
            let names = tangled.join(" and ");
            return Err(format!("--fit: the trace cannot tell {names} apart, since one undoes the other; leave one out").into());
        }
        Ok(inflations.map(f64::sqrt).component_div(&lengths))
    }
}

/// The columns scaled to length 1, so that no key's unit matters, and their lengths. Those that
/// are `left_out` become zero.
fn unit_columns(slopes: &DMatrix<f64>, left_out: &[bool]) -> (DMatrix<f64>, Vector) {
    let lengths =
        Vector::from_fn(slopes.ncols(), |key, _| slopes.column(key).norm().max(f64::MIN_POSITIVE));
    let scaled =
        |row, key: usize| if left_out[key] { 0.0 } else { slopes[(row, key)] / lengths[key] };
    (DMatrix::from_fn(slopes.nrows(), slopes.ncols(), scaled), lengths)
}

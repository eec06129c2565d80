//! A fit and a search for the scheme together, since each would mislead the other.

use dragline::Integrator;

use super::fit::{Fit, Key, Problem};
use super::identify::{Match, Search, own_multiple};
use super::subject::{Pace, Scheme, Subject, extent};
use crate::failure::Failure;
use crate::flight::Notice;

/// Fits the true path. A loop's own error would bias that fit, so where a scheme can be made to
/// give every row, its fit is taken instead.
pub fn fit_and_search<'a>(
    given: &Subject,
    keys: &[Key],
    search: &Search<'a>,
) -> Result<(Option<Fit>, Vec<Match<'a>>), Failure> {
    let rows = search.rows;
    let model = |subject: &Subject| subject.truth(rows, subject.tick_rate()).unwrap_or_default();
    let plain = Problem { subject: given, keys, rows, model: &model }.solve()?;
    let matches = search.run(&plain.subject);
    // Rows that jump about, and by much more than their own rounding, were measured.
    let rounding = rows.iter().map(|row| {
        row.rounding[0].max(row.rounding[1])
            + row.time_rounding * extent(&rows[..2]) / (rows[1].time - rows[0].time)
    });
    let is_noisy =
        rows.len() > 30 && !plain.has_trend && plain.scatter > rounding.fold(0.0, f64::max);
    if !matches.is_empty() || is_noisy {
        return Ok((Some(plain), matches));
    }

    let mut paces = Vec::new();
    if let Some(grid) = search.grids.first() {
        let multiples = [1].into_iter().chain(own_multiple(given, grid).filter(|&own| own > 1));
        paces.extend(multiples.map(|multiple| Pace::Fixed { grid, multiple }));
    }
    // The corrected coupling is the true path again, but for rounding.
    let integrators = search.integrators.iter().filter(|&&one| one != Integrator::RapierCorrected);
    let mut fits: Vec<(Match, Fit)> = Vec::new();
    for law in plain.subject.laws() {
        for (&pace, &integrator) in
            paces.iter().flat_map(|pace| integrators.clone().map(move |one| (pace, one)))
        {
            let scheme = Scheme { integrator, pace, law };
            let model = |subject: &Subject| {
                subject.path(scheme, rows, search.budget).map(|(point, _)| point).collect()
            };
            let fit =
                Problem { subject: given, keys: &plain.keys, rows, model: &model }.solve().ok();
            fits.extend(fit.and_then(|fit| Some((search.attempt(&fit.subject, scheme)?, fit))));
        }
        if !fits.is_empty() {
            break;
        }
    }
    let matches = search.ranked(given, fits.iter().map(|(found, _)| *found).collect());
    let kind = |found: &Match| (found.scheme.integrator, found.scheme.tick_rate());
    let fit_of = |found: &Match| fits.iter().position(|(one, _)| kind(one) == kind(found));
    let Some(best) = matches.first().and_then(fit_of) else { return Ok((Some(plain), matches)) };
    let depends_on_scheme = matches.iter().filter_map(fit_of).any(|rival| {
        let mut pairs = fits[best].1.keys.iter().zip(&fits[rival].1.keys);
        pairs.any(|(ours, theirs)| (ours.value - theirs.value).abs() > 3.0 * ours.uncertainty)
    });
    Ok((Some(Fit { depends_on_scheme, ..fits.swap_remove(best).1 }), matches))
}

pub fn fit_notices(fit: &Fit, is_matched: bool) -> Vec<Notice> {
    let at_limit = fit.keys.iter().filter(|key| key.is_at_limit).map(|key| {
        let message = format!("{} stopped at 0, which is the least that it may be", key.path);
        Notice::general("fit-at-limit", &message)
    });
    let trend = "the residuals follow a curve, so the standard errors are too small; fit more \
                 keys, or look for a force that the scenario lacks";
    let unsettled = "the fit did not settle; start it from better values, with --set";
    let ambiguous = "other schemes fit as well with other values, so the standard errors hold only \
                     for the first; fit fewer keys, or name the scheme with --integrator";
    let others = [
        fit.depends_on_scheme.then(|| Notice::general("fit-depends-on-scheme", ambiguous)),
        (fit.has_trend && !is_matched).then(|| Notice::general("poor-fit", trend)),
        (!fit.has_settled).then(|| Notice::general("fit-unsettled", unsettled)),
    ];
    at_limit.chain(others.into_iter().flatten()).collect()
}

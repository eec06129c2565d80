//! A linear program with three equations, and both bounds on every unknown.
//!
//! It is solved by the dual simplex method with a bound-flipping ratio test. With both bounds, any
//! basis is dual feasible, so the last tick's is a good start and seldom needs a pivot. General
//! solvers factorise a sparse basis, which costs far more than this 3 × 3 inverse.

use nalgebra::{Matrix3, Vector3};
use smallvec::SmallVec;

/// A determinant or a pivot smaller than this is rounding. Every column is about 1 long.
const SINGULAR: f64 = 1e-9;
/// The fraction of the target by which an unknown may pass its bound.
const ROUNDING: f64 = 1e-13;

/// A list with an item for each unknown. That of a usual ship needs no allocation.
pub(super) type List<T> = SmallVec<[T; 32]>;

/// One unknown, from 0 to `most`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Column {
    /// What a unit of it adds to the three equations.
    pub effect: Vector3<f64>,
    pub cost: f64,
    pub most: f64,
}

/// The three unknowns that are free to lie between their bounds.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Basis([usize; 3]);

impl Default for Basis {
    /// The first three columns, which must be independent.
    fn default() -> Self {
        Self([0, 1, 2])
    }
}

impl Basis {
    fn inverse(self, columns: &[Column]) -> Option<Matrix3<f64>> {
        let [first, second, third] = self.0.map(|index| columns.get(index));
        let matrix = Matrix3::from_columns(&[first?.effect, second?.effect, third?.effect]);
        (matrix.determinant().abs() > SINGULAR * SINGULAR).then(|| matrix.try_inverse())?
    }

    /// The worth of a unit of each equation. A column that costs less than it is worth is used in full.
    fn prices(self, columns: &[Column], inverse: &Matrix3<f64>) -> Vector3<f64> {
        inverse.tr_mul(&self.0.map(|index| columns[index].cost).into())
    }
}

/// The cheapest amounts of the `columns` whose effects add up to `target`. Some amounts must do so.
pub(super) fn solve(columns: &[Column], target: Vector3<f64>, basis: &mut Basis) -> List<f64> {
    let mut inverse = basis.inverse(columns).unwrap_or_else(|| {
        *basis = Basis::default();
        basis.inverse(columns).unwrap_or_default()
    });
    let prices = basis.prices(columns, &inverse);
    let mut amounts: List<f64> = columns
        .iter()
        .map(|it| if it.cost < it.effect.dot(&prices) { it.most } else { 0.0 })
        .collect();
    // No pivot repeats in exact arithmetic, and a few are usual. The limit is only for rounding.
    for pivots_left in (0..4 * columns.len()).rev() {
        basis.0.iter().for_each(|&index| amounts[index] = 0.0);
        let bound: Vector3<f64> =
            columns.iter().zip(&amounts).map(|(column, amount)| column.effect * *amount).sum();
        let free = inverse * (target - bound);
        let within = basis.0.map(|index| columns[index].most);
        let within = free.zip_map(&within.into(), |amount, most| amount.max(0.0).min(most));
        (0..3).for_each(|row| amounts[basis.0[row]] = within[row]);

        let excess = free - within;
        let row = excess.iamax();
        if excess[row].abs() <= ROUNDING * (target.amax() + bound.amax()) || pivots_left == 0 {
            break;
        }
        let mut next = *basis;
        let Some(entering) =
            ratio_test(columns, *basis, &inverse, (row, excess[row]), &mut amounts)
        else {
            break;
        };
        next.0[row] = entering;
        let Some(next_inverse) = next.inverse(columns) else { break };
        (*basis, inverse) = (next, next_inverse);
    }
    amounts
}

/// Takes up the `excess` of the basic unknown in `row` with the others, cheapest first. Each one that
/// is used up goes to its other bound, and the one that is not is returned, to enter the basis.
fn ratio_test(
    columns: &[Column],
    basis: Basis,
    inverse: &Matrix3<f64>,
    (row, excess): (usize, f64),
    amounts: &mut [f64],
) -> Option<usize> {
    let prices = basis.prices(columns, inverse);
    let relief = inverse.row(row).transpose() * excess.signum();
    let mut candidates = List::new();
    for (index, column) in columns.iter().enumerate() {
        let way = if amounts[index] > 0.0 { -1.0 } else { 1.0 };
        let rate = way * column.effect.dot(&relief);
        if rate > SINGULAR && column.most > 0.0 && !basis.0.contains(&index) {
            let ratio = (column.cost - column.effect.dot(&prices)).abs() / rate;
            candidates.push((ratio, rate * column.most, index));
        }
    }
    candidates.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.2.cmp(&b.2)));
    let (&(.., last), cheaper) = candidates.split_last()?;
    let mut left = excess.abs();
    for &(_, capacity, index) in cheaper {
        left -= capacity;
        if left <= 0.0 {
            return Some(index);
        }
        amounts[index] = columns[index].most - amounts[index];
    }
    Some(last)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_fills_the_cheapest_columns_first_from_any_basis() {
        let column = |effect: [f64; 3], cost, most| Column { effect: effect.into(), cost, most };
        let columns = [
            column([1.0, 0.0, 0.0], 5.0, 9.0),
            column([0.0, 1.0, 0.0], 5.0, 9.0),
            column([0.0, 0.0, 1.0], 5.0, 9.0),
            column([1.0, 1.0, 0.0], 1.0, 2.0),
            column([1.0, 0.0, 0.0], 2.0, 1.0),
        ];
        for start in [[0, 1, 2], [3, 4, 2], [0, 4, 2], [0, 1, 99]] {
            let amounts = solve(&columns, Vector3::new(4.0, 3.0, 1.0), &mut Basis(start));
            assert_eq!(amounts[..], [1.0, 1.0, 1.0, 2.0, 1.0]);
        }
    }
}

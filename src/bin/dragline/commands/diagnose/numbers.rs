//! The numbers in a trace's cells, and how finely they are written.

use super::table::{self, QUANTITIES};
use crate::scenario::schema::shorten;

/// The digits that a column is written to. Trailing zeros may have been dropped, so the most in
/// any cell counts. A column has either fixed decimals or fixed significant figures, and the
/// coarser of the two limits is then the right one.
#[derive(Clone, Copy, Default)]
pub struct Digits {
    decimals: i32,
    significant: i32,
}

impl Digits {
    fn include(&mut self, number: &str) {
        let (mantissa, exponent) = number.split_once(['e', 'E']).unwrap_or((number, "0"));
        let fraction = mantissa.split_once('.').map_or(0, |(_, digits)| digits.len() as i32);
        let figures = mantissa.bytes().filter(u8::is_ascii_digit).skip_while(|&d| d == b'0');
        self.decimals = self.decimals.max(fraction.saturating_sub(exponent.parse().unwrap_or(0)));
        self.significant = self.significant.max(figures.count() as i32);
    }

    pub fn rounding(self, value: f64) -> f64 {
        let by_figures = value.abs().log10().floor() + 1.0 - f64::from(self.significant.max(1));
        10f64.powf(by_figures.max(-f64::from(self.decimals))) / 2.0
    }
}

pub fn is_blank(cell: &str) -> bool {
    const BLANKS: [&str; 8] = ["", "-", "na", "n/a", "#n/a", "nan", "null", "none"];
    BLANKS.iter().any(|blank| cell.eq_ignore_ascii_case(blank))
}

/// The numbers of a file's three columns, as it has them.
#[derive(Default)]
pub struct Numbers {
    pub rows: Vec<[f64; 3]>,
    pub digits: [Digits; 3],
    decimal_mark: Option<char>,
}

impl Numbers {
    /// Returns false for a row with an empty cell.
    pub fn push(&mut self, cells: [&str; 3]) -> Result<bool, String> {
        if cells.into_iter().any(is_blank) {
            return Ok(false);
        }
        let mut row = [0.0; 3];
        for (quantity, cell) in cells.into_iter().enumerate() {
            let refuse =
                |why: &str| format!("{} is `{}`, {why}", QUANTITIES[quantity], shorten(cell));
            let plain = table::plain_number(cell);
            row[quantity] = match plain.parse::<f64>() {
                Ok(number) if number.abs() <= 1e15 => number,
                Ok(_) => return Err(refuse("which is past the limit of ±1e15")),
                Err(_) => {
                    return Err(refuse(
                        "which is not a number; write it with no unit and no thousands separator",
                    ));
                }
            };
            let mark = cell.chars().find(|letter| matches!(letter, '.' | ','));
            if mark.is_some_and(|mark| *self.decimal_mark.get_or_insert(mark) != mark) {
                return Err(refuse(
                    "but other numbers have the other decimal mark; use one, and no thousands separator",
                ));
            }
            self.digits[quantity].include(&plain);
        }
        self.rows.push(row);
        Ok(true)
    }

    pub fn is_single_precision(&self) -> Option<bool> {
        let mut telling = 0;
        for (value, digits) in
            self.rows.iter().flat_map(|row| [1, 2].map(|at| (row[at], self.digits[at])))
        {
            let (single, rounding) = (value as f32, digits.rounding(value));
            let is_near = (f64::from(single) - value).abs() <= 1.001 * rounding;
            if !is_near && single.to_string().parse() != Ok(value) {
                return Some(false);
            }
            let spacing = f64::from(single.next_up() - single);
            telling += usize::from(4.0 * rounding < spacing && digits.significant > 6);
        }
        // Each of these had at most an even chance of lying so near an f32 by luck.
        (telling >= 10).then_some(true)
    }
}

//! Text for people. Nothing here panics on a closed stream, as `println!` does.

use std::io::{ErrorKind, Write};

use anstyle::{AnsiColor, Style};
use comfy_table::{CellAlignment, LineStyle, Table, TableStyle};

use crate::failure::Failure;
use crate::flight::Notice;

pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
const CAUTION: Style = AnsiColor::Yellow.on_default().bold();

/// A line on standard output, with colours only for a terminal. A reader that has stopped, as
/// `head` does, is no failure.
pub fn say(text: &str) -> Result<(), Failure> {
    match writeln!(anstream::stdout(), "{text}") {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Failure::io("write standard output", &error))
        }
        _ => Ok(()),
    }
}

/// A line on standard error. If that fails, there is nowhere left to say so.
pub fn note(text: &str) {
    let _ = writeln!(anstream::stderr(), "{text}");
}

pub fn error(message: &str) {
    note(&format!("{BAD}error:{BAD:#} {message}"));
}

pub fn warn(notice: &Notice) {
    note(&format!("{CAUTION}warning[{}]:{CAUTION:#} {}", notice.code, notice.message));
}

/// A table whose first `text_columns` are aligned left, and the rest right.
pub fn table(
    header: &[&str],
    text_columns: usize,
    rows: impl IntoIterator<Item = Vec<String>>,
) -> String {
    let mut table = Table::new();
    table.load_style(TableStyle::new().header_separator(LineStyle::none().fill('-')));
    table.set_header(header).add_rows(rows);
    for column in table.column_iter_mut().skip(text_columns) {
        column.set_cell_alignment(CellAlignment::Right);
    }
    table.trim_fmt()
}

/// "1 shot", "2 shots".
pub fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

//! Reading a file, and saying why it cannot be read or written.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::source::SIZE_LIMIT;
use crate::{Error, Result};

/// Reads no more than it takes to see that a file is past the limit.
pub fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read =
        File::open(path).and_then(|file| file.take(SIZE_LIMIT as u64 + 1).read_to_end(&mut bytes));
    read.map_err(|error| Error::File(cannot(&format!("read {}", path.display()), &error)))?;
    Ok(bytes)
}

/// The message for `error` while doing something such as "write trace.csv".
pub fn cannot(doing: &str, error: &io::Error) -> String {
    format!("cannot {doing}: {}", error.to_string().split(" (os error").next().unwrap_or_default())
}

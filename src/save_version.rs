//! The version that every kind of save carries, and the errors for one that cannot be read.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer};

use crate::error::{Error, Result};

/// The version of the saves that this release writes. Format 1 has no version field.
pub(crate) const VERSION: u32 = 2;

pub(crate) fn check_version(version: u32) -> Result<u32> {
    match version {
        2..=VERSION => Ok(version),
        0 | 1 => Err(damaged(format_args!("there is no version {version}"))),
        _ => Err(Error::File(format!(
            "the save is from a newer Dragline: it has version {version}, and this release reads \
             up to version {VERSION}"
        ))),
    }
}

/// Checks the version as soon as it is read, because a newer save's settings may not parse.
pub(crate) fn known_version<'de, D: Deserializer<'de>>(
    from: D,
) -> std::result::Result<u32, D::Error> {
    check_version(u32::deserialize(from)?).map_err(D::Error::custom)
}

pub(crate) fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::File(format!("the save is damaged: {cause}"))
}

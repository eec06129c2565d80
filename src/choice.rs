//! How the name of a choice may be spelt, in code, files and flags alike.

/// Where `given` is among `names`, in any letter case and with `_` for `-`.
pub(crate) fn position_of(given: &str, names: &[&str]) -> Option<usize> {
    let plain = given.trim().to_lowercase().replace('_', "-");
    names.iter().position(|name| *name == plain)
}

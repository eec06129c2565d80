//! How the name of a choice may be spelt, in code, files and flags alike.

/// What textbooks also call the schemes, and our name for each.
const OTHER_NAMES: [(&str, &str); 5] = [
    ("euler", "explicit-euler"),
    ("forward-euler", "explicit-euler"),
    ("euler-cromer", "semi-implicit-euler"),
    ("symplectic-euler", "semi-implicit-euler"),
    ("velocity-verlet", "verlet"),
];

/// Where `given` is among `names`, in any letter case and with `_` for `-`.
pub(crate) fn position_of(given: &str, names: &[&str]) -> Option<usize> {
    let plain = given.trim().to_lowercase().replace('_', "-");
    let ours = OTHER_NAMES.iter().find(|(other, _)| *other == plain).map(|(_, ours)| ours);
    names.iter().position(|name| *name == plain || Some(name) == ours)
}

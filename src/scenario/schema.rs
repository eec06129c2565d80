//! The tables and keys of a scenario file. Reading, writing, `--set` and sweeps all follow this.

use crate::{Arrival, Ball, ContactModel, DragLaw, Drive, Integrator, Settle, Trajectory, Turning};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Number,
    Whole,
    Vector,
    /// A list of vectors.
    Points,
    Flag,
    Text,
    /// A number of degrees, or the name of a body.
    Direction,
    Choice(&'static [&'static str]),
    /// A list of key names.
    Keys,
    /// A table of `name.key = value`.
    Settings,
}
use Kind::{Choice, Direction, Flag, Keys, Number, Points, Settings, Text, Vector, Whole};

pub type Field = (&'static str, Kind);

pub const KEY_NAMES: &[&str] = &["up", "down", "left", "right", "fire"];

/// The keys of an `[[input]]` that give an order. An input may have only one of them, except
/// that `throttle` and `turn` go together. The slices below need those two to be first and last.
pub(super) const ORDER_KEYS: &[&str] = &[
    "throttle",
    "keys",
    "goto",
    "face",
    "follow",
    "intercept",
    "route",
    "stick",
    "circle",
    "dock",
    "land",
    "turn",
];
const ALL_BUT_TURN: &[&str] = ORDER_KEYS.split_at(ORDER_KEYS.len() - 1).0;
const ALL_BUT_THROTTLE: &[&str] = ORDER_KEYS.split_at(1).1;

named_choice! {
    /// A kind of table. A scenario keeps its tables in this order.
    #[derive(PartialOrd, Ord)]
    Section {
        #[default]
        World = "world",
        View = "view",
        Target = "target",
        Projectile = "projectile",
        Engine = "engine",
        Ship = "ship",
        Wall = "wall",
        Crate = "crate",
        Attractor = "attractor",
        Fin = "fin",
        Thruster = "thruster",
        Input = "input",
    }
}

impl Section {
    /// Whether a file may hold many, as `[[name]]`.
    pub fn repeats(self) -> bool {
        self >= Self::Projectile
    }

    pub fn header(self) -> String {
        if self.repeats() { format!("[[{}]]", self.name()) } else { format!("[{}]", self.name()) }
    }

    /// What one is called if the file does not say.
    pub fn default_name(self) -> &'static str {
        match self {
            Self::Projectile => "ball",
            Self::Ship => "scout",
            other => other.name(),
        }
    }

    pub fn field(self, key: &str) -> Option<Field> {
        self.fields().iter().copied().find(|(name, _)| *name == key)
    }

    /// Sets of keys of which a table may hold only one, because they say the same thing.
    pub fn rivals(self) -> &'static [&'static [&'static str]] {
        match self {
            Self::Projectile => &[
                &["angle", "towards", "aim", "velocity"],
                &["speed", "velocity"],
                &["spin", "backspin"],
                &["drag", "drag_coefficient"],
            ],
            Self::Ship => &[&["drag", "drag_coefficient"]],
            Self::Wall => &[&["from", "points"], &["to", "points"]],
            Self::Input => &[ALL_BUT_TURN, ALL_BUT_THROTTLE, &["face", "facing", "attack"]],
            _ => &[],
        }
    }

    /// Whether the key only describes the start, so that an input cannot change it.
    pub fn is_start_only(self, key: &str) -> bool {
        match self {
            Self::World => key == "duration",
            Self::Ship | Self::Crate => matches!(key, "position" | "velocity" | "heading" | "spin"),
            _ => false,
        }
    }

    pub fn fields(self) -> &'static [Field] {
        match self {
            Self::World => &[
                ("gravity", Vector),
                ("wind", Vector),
                ("air_density", Number),
                ("ground", Number),
                ("tick_rate", Number),
                ("substeps", Whole),
                ("duration", Number),
                ("integrator", Choice(Integrator::NAMES)),
                ("contacts", Choice(ContactModel::NAMES)),
            ],
            Self::View => &[
                ("ghosts", Choice(&["other-side", "all", "none"])),
                ("other_side", Choice(Integrator::NAMES)),
                ("backdrop", Choice(&["plain", "water"])),
            ],
            Self::Target => &[
                ("position", Vector),
                ("velocity", Vector),
                ("period", Number),
                ("radius", Number),
            ],
            Self::Projectile => &[
                ("name", Text),
                ("position", Vector),
                ("speed", Number),
                ("angle", Number),
                ("towards", Vector),
                ("aim", Choice(Trajectory::NAMES)),
                ("bounces", Whole),
                ("fuse", Number),
                ("at_rest", Flag),
                ("speed_range", Vector),
                ("angle_range", Vector),
                ("velocity", Vector),
                ("mass", Number),
                ("radius", Number),
                ("drag", Number),
                ("drag_coefficient", Number),
                ("drag_law", Choice(DragLaw::NAMES)),
                ("linear_drag", Number),
                ("spin", Number),
                ("backspin", Number),
                ("spin_decay", Number),
                ("lift", Number),
                ("inertia", Number),
                ("heading", Number),
                ("length", Number),
                ("rolling_resistance", Number),
                ("ball", Choice(Ball::NAMES)),
                ("count", Whole),
                ("spread", Number),
            ],
            Self::Engine => &[
                ("name", Text),
                ("thrust", Number),
                ("torque", Number),
                ("thrust_turn_ratio", Number),
            ],
            Self::Ship => &[
                ("name", Text),
                ("position", Vector),
                ("velocity", Vector),
                ("heading", Number),
                ("spin", Number),
                ("mass", Number),
                ("inertia", Number),
                ("radius", Number),
                ("solid", Flag),
                ("drag", Number),
                ("drag_coefficient", Number),
                ("drag_law", Choice(DragLaw::NAMES)),
                ("linear_drag", Number),
                ("side_drag", Number),
                ("thrust", Number),
                ("torque", Number),
                ("max_speed", Number),
                ("max_turn_rate", Number),
                ("drive", Choice(Drive::NAMES)),
                ("brake", Number),
                ("side_thrust", Number),
                ("settle", Choice(Settle::NAMES)),
                ("smoothing", Number),
                ("turning", Choice(Turning::NAMES)),
                ("thrust_turn_ratio", Number),
                ("spin_damping", Number),
                ("arrival", Choice(Arrival::NAMES)),
                ("tolerance", Number),
                ("slow_radius", Number),
                ("hold_radius", Number),
                ("creep_speed", Number),
                ("avoid", Flag),
                ("pass_radius", Number),
                ("engine_anchor", Vector),
                ("weapon_anchor", Vector),
                ("weapon_speed", Number),
                ("weapon_mass", Number),
                ("weapon_radius", Number),
                ("weapon_drag", Number),
            ],
            Self::Wall => &[
                ("name", Text),
                ("from", Vector),
                ("to", Vector),
                ("points", Points),
                ("restitution", Number),
                ("friction", Number),
            ],
            Self::Crate => &[
                ("name", Text),
                ("position", Vector),
                ("velocity", Vector),
                ("heading", Number),
                ("spin", Number),
                ("size", Vector),
                ("mass", Number),
                ("drag", Number),
                ("linear_drag", Number),
                ("restitution", Number),
                ("friction", Number),
            ],
            Self::Attractor => {
                &[("name", Text), ("position", Vector), ("strength", Number), ("radius", Number)]
            }
            Self::Fin => &[
                ("name", Text),
                ("on", Text),
                ("at", Vector),
                ("angle", Number),
                ("area", Number),
                ("lift_slope", Number),
                ("drag_coefficient", Number),
            ],
            Self::Thruster => &[
                ("name", Text),
                ("on", Text),
                ("at", Vector),
                ("angle", Number),
                ("thrust", Number),
                ("least", Number),
            ],
            Self::Input => &[
                ("at", Number),
                ("ship", Text),
                ("set", Settings),
                ("integrator", Choice(Integrator::NAMES)),
                ("engine", Text),
                ("keys", Keys),
                ("fire", Flag),
                ("goto", Vector),
                ("face", Number),
                ("follow", Text),
                ("offset", Vector),
                ("intercept", Text),
                ("route", Points),
                ("repeat", Flag),
                ("stick", Vector),
                ("throttle", Number),
                ("turn", Number),
                ("frame", Choice(&["world", "leader"])),
                ("circle", Text),
                ("range", Number),
                ("speed", Number),
                ("dock", Text),
                ("land", Vector),
                ("touchdown_speed", Number),
                ("facing", Direction),
                ("attack", Text),
            ],
        }
    }

    /// What to say about a key that this table does not have.
    pub fn unknown_key(self, key: &str) -> String {
        let keys: Vec<&str> = self.fields().iter().map(|(name, _)| *name).collect();
        let home = Self::ALL.iter().copied().find(|section| section.field(key).is_some());
        let fix = match home.filter(|_| nearest(key, &keys).is_none()) {
            Some(home) => format!("it belongs in {}", home.header()),
            None => suggest(key, &keys),
        };
        format!("{} has no key `{}`; {fix}", self.header(), shorten(key))
    }
}

/// "did you mean `x`?" for a likely typo, and else the names to choose from.
pub fn suggest(given: &str, names: &[&str]) -> String {
    match nearest(given, names) {
        Some(name) => format!("did you mean `{name}`?"),
        None if names.is_empty() => "the scenario has none".to_owned(),
        None => format!("choose from {}", names[..names.len().min(40)].join(", ")),
    }
}

fn nearest<'a>(given: &str, names: &[&'a str]) -> Option<&'a str> {
    let given = shorten(given).to_lowercase();
    let likeness = |name: &str| {
        let name = shorten(name).to_lowercase();
        let fraction = strsim::normalized_damerau_levenshtein(&given, &name);
        if given.len() > 3 && name.contains(&given) { fraction.max(0.6) } else { fraction }
    };
    let scored = names.iter().rev().map(|name| (likeness(name), *name));
    scored
        .filter(|(score, _)| *score >= 0.6)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, name)| name)
}

/// Users' text, made short and printable for a message.
pub fn shorten(text: &str) -> String {
    let printable = |letter: char| if letter.is_control() { ' ' } else { letter };
    let mut short: String = text.chars().take(60).map(printable).collect();
    if text.chars().nth(60).is_some() {
        short.push('…');
    }
    short
}

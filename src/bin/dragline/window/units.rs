//! The units that a number may be typed in.

/// Units of one kind, each with its size in the first. Names are in lower case, with no spaces or
/// dots. The yard and the pound are the international ones of 1959, which are exact.
const KINDS: [&[(&str, f64)]; 8] = [
    &[
        ("m", 1.0),
        ("mm", 1e-3),
        ("cm", 0.01),
        ("km", 1e3),
        ("in", 0.0254),
        ("ft", FOOT),
        ("yd", YARD),
    ],
    &[
        ("m/s", 1.0),
        ("km/h", 1.0 / 3.6),
        ("kph", 1.0 / 3.6),
        ("mph", 5280.0 * FOOT / 3600.0),
        ("ft/s", FOOT),
        ("kn", 1852.0 / 3600.0),
    ],
    &[("m/s2", 1.0), ("ft/s2", FOOT), ("g", 9.806_65)],
    &[("kg", 1.0), ("g", 1e-3), ("t", 1e3), ("lb", POUND), ("oz", POUND / 16.0)],
    &[("n", 1.0), ("kn", 1e3), ("lbf", POUND * 9.806_65)],
    &[("s", 1.0), ("ms", 1e-3), ("min", 60.0)],
    &[("°", 1.0), ("deg", 1.0), ("rad", RADIAN)],
    &[("°/s", 1.0), ("deg/s", 1.0), ("rad/s", RADIAN), ("rpm", RPM)],
];
/// In degrees per second.
pub const RPM: f64 = 6.0;
/// In metres.
pub const YARD: f64 = 3.0 * FOOT;
const FOOT: f64 = 0.3048;
/// In kilograms.
const POUND: f64 = 0.453_592_37;
/// In degrees.
const RADIAN: f64 = 180.0 / std::f64::consts::PI;

/// The units of the same kind as `unit`, each with its size in that.
pub fn like(unit: &str) -> impl Iterator<Item = (&str, f64)> {
    KINDS.into_iter().flat_map(move |kind| {
        let own = kind.iter().find(|(name, _)| *name == unit);
        own.into_iter()
            .flat_map(move |(_, own)| kind.iter().map(move |&(name, size)| (name, size / own)))
    })
}

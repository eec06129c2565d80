//! Numbers as people read them.

/// Three significant figures, with an exponent where that is shorter.
pub fn figure(value: f64) -> String {
    match value.abs() {
        0.0 => "0".to_owned(),
        size if (1e-3..1e6).contains(&size) => {
            format!("{value:.*}", (2.0 - size.log10().floor()).max(0.0) as usize)
        }
        _ => format!("{value:.2e}"),
    }
}

/// A heading in radians, as degrees from 0 up to but not including 360.
pub fn compass(heading: f64) -> f64 {
    let degrees = heading.to_degrees().rem_euclid(360.0);
    if degrees < 360.0 { degrees.abs() } else { 0.0 }
}

//! Functions whose last bit differs between platforms, unless the `libm` feature is on.
//!
//! Arithmetic and square roots are rounded alike everywhere, so they need nothing here.

macro_rules! portable {
    ($($name:ident = $libm:ident($($argument:ident),+) -> $result:ty;)+) => {$(
        #[inline]
        #[allow(dead_code, reason = "which of these are used depends on the features")]
        pub(crate) fn $name($($argument: f64),+) -> $result {
            #[cfg(feature = "libm")]
            return libm::$libm($($argument),+);
            #[cfg(not(feature = "libm"))]
            return f64::$name($($argument),+);
        }
    )+};
}

portable! {
    sin_cos = sincos(angle) -> (f64, f64);
    sin = sin(angle) -> f64;
    cos = cos(angle) -> f64;
    tan = tan(angle) -> f64;
    asin = asin(x) -> f64;
    acos = acos(x) -> f64;
    atan = atan(x) -> f64;
    atan2 = atan2(y, x) -> f64;
    hypot = hypot(x, y) -> f64;
    exp = exp(x) -> f64;
    exp_m1 = expm1(x) -> f64;
    ln = log(x) -> f64;
    ln_1p = log1p(x) -> f64;
    powf = pow(x, power) -> f64;
    cbrt = cbrt(x) -> f64;
    tanh = tanh(x) -> f64;
    atanh = atanh(x) -> f64;
}

/// In f32, as an engine works it out.
#[inline]
pub(crate) fn sin_cos_32(angle: f32) -> (f32, f32) {
    #[cfg(feature = "libm")]
    return libm::sincosf(angle);
    #[cfg(not(feature = "libm"))]
    return angle.sin_cos();
}

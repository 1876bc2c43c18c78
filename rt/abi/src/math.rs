//! Functions whose results must be the same bits at build time and at run time.

/// `Math.pow`, which differs from C's on ±1 to a power that is not finite. Squares and square roots are correctly
/// rounded, as under HotSpot, and cost no call.
pub fn pow(base: f64, exponent: f64) -> f64 {
    match exponent {
        2.0 => base * base,
        0.5 if base > 0.0 => base.sqrt(),
        _ if base.abs() == 1.0 && !exponent.is_finite() => f64::NAN,
        _ => base.powf(exponent),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pow_has_the_special_cases_of_java() {
        assert_eq!(pow(0.0013831258644536654, 0.5), 0.03719040016528009);
        assert_eq!(pow(f64::NEG_INFINITY, 0.5), f64::INFINITY);
        assert!(pow(1.0, f64::NAN).is_nan() && pow(-1.0, f64::INFINITY).is_nan());
    }
}

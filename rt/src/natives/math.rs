//! The functions of `Math` for which the C library is quicker than `StrictMath`, and as accurate as `Math` demands.

use super::natives;

natives! {
    pure "javaot/runtime/Libm.sin(D)D" fn sin(x: f64) -> f64 {
        x.sin()
    }

    pure "javaot/runtime/Libm.cos(D)D" fn cos(x: f64) -> f64 {
        x.cos()
    }

    pure "javaot/runtime/Libm.tan(D)D" fn tan(x: f64) -> f64 {
        x.tan()
    }

    pure "javaot/runtime/Libm.exp(D)D" fn exp(x: f64) -> f64 {
        x.exp()
    }

    pure "javaot/runtime/Libm.log(D)D" fn log(x: f64) -> f64 {
        x.ln()
    }

    pure "javaot/runtime/Libm.pow(DD)D" fn pow(base: f64, exponent: f64) -> f64 {
        javaot_abi::math::pow(base, exponent)
    }
}

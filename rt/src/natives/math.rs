//! The stubs of `Math`, `Integer` and `Long`.

use javaot_abi::math::Function;

use super::natives;
use crate::arch;

/// `Long.compress`, or its inverse `Long.expand`.
#[inline(always)]
fn move_bits(bits: u64, mask: u64, expands: bool) -> u64 {
    arch::move_bits(bits, mask, expands).unwrap_or_else(|| {
        let places = std::iter::successors(Some(mask), |rest| Some(rest & rest.wrapping_sub(1)));
        let places = places.take(mask.count_ones() as usize).map(u64::trailing_zeros);
        let moves = (0..).zip(places).map(|(packed, spread)| if expands { (packed, spread) } else { (spread, packed) });
        moves.fold(0, |result, (from, to)| result | (bits >> from & 1) << to)
    })
}

natives! {
    pure "javaot/runtime/Libm.sin(D)D" fn sin(x: f64) -> f64 {
        Function::Sin.apply(x, x)
    }

    pure "javaot/runtime/Libm.cos(D)D" fn cos(x: f64) -> f64 {
        Function::Cos.apply(x, x)
    }

    pure "javaot/runtime/Libm.tan(D)D" fn tan(x: f64) -> f64 {
        Function::Tan.apply(x, x)
    }

    pure "javaot/runtime/Libm.exp(D)D" fn exp(x: f64) -> f64 {
        Function::Exp.apply(x, x)
    }

    pure "javaot/runtime/Libm.log(D)D" fn log(x: f64) -> f64 {
        Function::Log.apply(x, x)
    }

    pure "javaot/runtime/Libm.log10(D)D" fn log10(x: f64) -> f64 {
        Function::Log10.apply(x, x)
    }

    pure "javaot/runtime/Libm.cbrt(D)D" fn cbrt(x: f64) -> f64 {
        Function::Cbrt.apply(x, x)
    }

    pure "javaot/runtime/Libm.tanh(D)D" fn tanh(x: f64) -> f64 {
        Function::Tanh.apply(x, x)
    }

    pure "javaot/runtime/Libm.pow(DD)D" fn pow(base: f64, exponent: f64) -> f64 {
        Function::Pow.apply(base, exponent)
    }

    pure "javaot/runtime/Libm.fma(DDD)D" fn fma(x: f64, y: f64, addend: f64) -> f64 {
        x.mul_add(y, addend)
    }

    pure "javaot/runtime/Libm.fma(FFF)F" fn float_fma(x: f32, y: f32, addend: f32) -> f32 {
        x.mul_add(y, addend)
    }

    pure "javaot/runtime/Libm.compress(JJ)J" fn compress(bits: u64, mask: u64) -> u64 {
        move_bits(bits, mask, false)
    }

    pure "javaot/runtime/Libm.expand(JJ)J" fn expand(bits: u64, mask: u64) -> u64 {
        move_bits(bits, mask, true)
    }
}

//! The functions of `Math` that HotSpot does not leave to `StrictMath`.
//!
//! They are correctly rounded, so they give the same bits in the compiler and in the executable, on any CPU and with any
//! C library. pxfm chooses its instructions at run time.

macro_rules! functions {
    ($($variant:ident $name:literal $parameters:literal $function:expr,)*) => {
        #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
        pub enum Function { $($variant),* }

        impl Function {
            pub fn named(name: &str) -> Option<Function> {
                match name { $($name => Some(Function::$variant),)* _ => None }
            }

            pub fn arity(self) -> usize {
                match self { $(Function::$variant => $parameters.len()),* }
            }

            /// That of the runtime's native.
            pub fn symbol(self) -> &'static str {
                match self {
                    $(Function::$variant => {
                        concat!(crate::native_symbol!(pure, "javaot/runtime/Libm."), $name, "(", $parameters, ")D")
                    })*
                }
            }

            /// A function of one argument ignores the second.
            #[inline(always)]
            pub fn apply(self, first: f64, second: f64) -> f64 {
                match self { $(Function::$variant => $function(first, second)),* }
            }
        }
    };
}

functions! {
    Sin "sin" "D" |x, _| pxfm::f_sin(x),
    Cos "cos" "D" |x, _| pxfm::f_cos(x),
    Tan "tan" "D" |x, _| pxfm::f_tan(x),
    Exp "exp" "D" |x, _| pxfm::f_exp(x),
    Log "log" "D" |x, _| pxfm::f_log(x),
    Log10 "log10" "D" |x, _| pxfm::f_log10(x),
    Cbrt "cbrt" "D" |x, _| pxfm::f_cbrt(x),
    Tanh "tanh" "D" |x, _| pxfm::f_tanh(x),
    Pow "pow" "DD" pow,
}

/// Java differs from C on ±1 to a power that is not finite.
fn pow(base: f64, exponent: f64) -> f64 {
    match exponent {
        0.0 => 1.0,
        0.5 if base > 0.0 => base.sqrt(),
        _ if base.abs() == 1.0 && !exponent.is_finite() => f64::NAN,
        _ => pxfm::f_pow(base, exponent),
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

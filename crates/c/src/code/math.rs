//! The functions of `math.h` that a run computes, and that no solver knows.

/// With its name in C.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MathFunction(&'static str, fn(f64, f64) -> f64);

const FUNCTIONS: [MathFunction; 19] = [
    MathFunction("sin", |x, _| x.sin()),
    MathFunction("cos", |x, _| x.cos()),
    MathFunction("tan", |x, _| x.tan()),
    MathFunction("asin", |x, _| x.asin()),
    MathFunction("acos", |x, _| x.acos()),
    MathFunction("atan", |x, _| x.atan()),
    MathFunction("atan2", f64::atan2),
    MathFunction("sinh", |x, _| x.sinh()),
    MathFunction("cosh", |x, _| x.cosh()),
    MathFunction("tanh", |x, _| x.tanh()),
    MathFunction("exp", |x, _| x.exp()),
    MathFunction("exp2", |x, _| x.exp2()),
    MathFunction("log", |x, _| x.ln()),
    MathFunction("log2", |x, _| x.log2()),
    MathFunction("log10", |x, _| x.log10()),
    MathFunction("pow", f64::powf),
    MathFunction("cbrt", |x, _| x.cbrt()),
    MathFunction("hypot", f64::hypot),
    MathFunction("fmod", |x, y| x % y),
];

impl MathFunction {
    pub fn named(name: &[u8]) -> Option<MathFunction> {
        FUNCTIONS.into_iter().find(|function| function.0.as_bytes() == name)
    }

    /// On the bits of doubles.
    pub fn apply(self, x: u64, y: u64) -> u64 {
        self.1(f64::from_bits(x), f64::from_bits(y)).to_bits()
    }
}

//! The C programs of a class. All have the same length, so that gives the server no hint.

use std::fmt;

use serde_json::{Value, json};

const CHARS: usize = 500;

#[derive(Clone, Copy, PartialEq)]
pub enum Effort {
    Trivial,
    /// One or two seconds.
    Moderate,
    Endless,
}

impl Effort {
    pub const ALL: [Effort; 3] = [Effort::Trivial, Effort::Moderate, Effort::Endless];

    /// A fifth are trivial, and 15% are never answered.
    pub fn of_student(number: usize) -> Effort {
        match number % 20 {
            0..4 => Effort::Trivial,
            4..7 => Effort::Endless,
            _ => Effort::Moderate,
        }
    }

    pub fn fits(self, number: usize, run: &Value) -> bool {
        run["result"]["verdict"]
            == match self {
                Effort::Trivial if number % 3 == 1 => "unsafe",
                Effort::Trivial | Effort::Moderate => "safe",
                Effort::Endless => "unknown",
            }
    }
}

impl fmt::Display for Effort {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Effort::Trivial => "trivial",
            Effort::Moderate => "moderate",
            Effort::Endless => "endless",
        })
    }
}

/// No two numbers give the same request.
pub fn program(effort: Effort, number: usize) -> Value {
    let bound = 100 + number;
    let body = match effort {
        Effort::Trivial if number.is_multiple_of(3) => {
            format!("if (a < {bound}) assert(a + 1 > a);")
        }
        Effort::Trivial if number % 3 == 1 => format!("assert(a + b != {bound});"),
        Effort::Trivial => {
            format!("if (a > {bound}) return 0; b = 0; while (b < a) b++; assert(b == a);")
        }
        // Both numbers are prime.
        Effort::Moderate => {
            "if (a > 1 && b > 1 && a < 16000 && b < 16000) assert(a * b != 100000007);".into()
        }
        Effort::Endless => {
            "if (a > 1 && b > 1) assert(1ULL * a * b != 2305843009213693951);".into()
        }
    };
    let source = format!(
        "#include <assert.h>\n// Student {number}\nunsigned __VERIFIER_nondet_uint(void);\n\
         int main(void) {{\n\
         unsigned a = __VERIFIER_nondet_uint(), b = __VERIFIER_nondet_uint();\n{body}\n}}\n"
    );
    json!({"job": "verify", "input": format!("{source:CHARS$}"), "options": {}})
}

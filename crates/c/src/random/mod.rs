//! Seeded random programs that end.
//!
//! Every name at the top but `main` begins with `top_`, so that a test can rename them and compile
//! many programs together. `top_sum` gathers the values that a run computes. The programs include
//! no headers: those that use memory expect `ctype.h`, `stdarg.h`, `stddef.h`, `stdint.h`,
//! `stdio.h`, `stdlib.h` and `string.h` in front.

/// Adds a line to the program. The arguments may themselves draw from the generator.
macro_rules! emit {
    ($generator:expr, $($format:tt)*) => {{
        let line = format!($($format)*);
        $generator.text.extend([&line, "\n"]);
    }};
}

mod arithmetic;
mod expressions;
mod faults;
mod functions;
mod generator;
mod library;
mod objects;
mod places;
mod statements;
mod types;

use generator::Generator;

/// A program about integers and control flow, whose behaviour C fixes once signed overflow wraps.
pub fn program(seed: u64) -> String {
    arithmetic::program(seed)
}

/// A program about memory, whose behaviour C and gcc's x86 layout fix once signed overflow wraps
/// and objects may be read at any integer type.
pub fn with_memory(seed: u64) -> String {
    Generator::new(seed, false).program()
}

/// Like [`with_memory`], with no assertions and no undefined behaviour but on one to three lines
/// that end in `/* faults if badN */`. Each faults exactly if its variable is set, in a way that
/// gcc's sanitizers report.
pub fn with_faults(seed: u64) -> String {
    Generator::new(seed, true).program()
}

const HEADERS: [&str; 7] = ["ctype", "stdarg", "stddef", "stdint", "stdio", "stdlib", "string"];
/// That [`with_headers`] puts in front.
pub const HEADER_LINES: usize = HEADERS.len();

pub fn with_headers(program: &str) -> String {
    HEADERS.iter().map(|name| format!("#include <{name}.h>\n")).collect::<String>() + program
}

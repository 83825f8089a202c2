//! Programs about integer arithmetic and control flow, with a few fixed aggregates.

use fastrand::Rng;

pub const TYPES: [&str; 11] = [
    "_Bool",
    "char",
    "unsigned char",
    "short",
    "unsigned short",
    "int",
    "int",
    "unsigned",
    "long",
    "unsigned long",
    "long long",
];
pub const CONSTANTS: [&str; 12] = [
    "-1",
    "127",
    "255",
    "'a'",
    "32768",
    "2147483647",
    "(-2147483647 - 1)",
    "0x80000000",
    "4294967295U",
    "4294967296",
    "3UL",
    "-7LL",
];
pub const OPERATORS: [&str; 16] =
    ["+", "+", "-", "-", "*", "&", "|", "^", "<", "<=", ">", ">=", "==", "!=", "&&", "||"];
pub const INPUTS: [&str; 6] = ["int", "int", "uint", "char", "ushort", "bool"];

struct Generator {
    rng: Rng,
    text: String,
    /// Whether arrays, structs and pointers are used.
    aggregates: bool,
    /// How many functions may be called so far.
    functions: usize,
    labels: usize,
}

pub fn program(seed: u64) -> String {
    let mut rng = Rng::with_seed(seed);
    let aggregates = rng.bool();
    let mut generator = Generator { rng, text: String::new(), aggregates, functions: 0, labels: 0 };
    generator.program();
    generator.text
}

impl Generator {
    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.rng.usize(..choices.len())]
    }

    fn line(&mut self, line: impl AsRef<str>) {
        self.text.extend([line.as_ref(), "\n"]);
    }

    fn program(&mut self) {
        let [global, element, first, second] = [(); 4].map(|()| self.pick(&TYPES));
        self.line(format!("unsigned top_sum;\n{global} top_g = 5;"));
        if self.aggregates {
            self.line(format!("typedef {element} top_cell;\ntop_cell top_a[4] = {{1, [2] = 9}};"));
            self.line(format!(
                "struct top_s {{ {first} x; {second} y[2]; }} top_r[2] = {{1, 2, 3, {{4}}}};"
            ));
        }
        for _ in 0..self.rng.usize(..3) {
            let [result, x, y] = [(); 3].map(|()| self.pick(&TYPES));
            let name = format!("top_f{}", self.functions);
            self.line(format!("{result} {name}(int depth, {x} x, {y} y) {{"));
            self.body(2, 1);
            if self.rng.bool() {
                let argument = self.expression(1);
                self.line(format!("if (depth > 0) z += {name}(depth - 1, y, {argument});"));
            }
            let value = self.expression(2);
            self.line(format!("return {value};\n}}"));
            self.functions += 1;
        }
        let ([x, y], input) = ([(); 2].map(|()| self.pick(&TYPES)), self.pick(&INPUTS));
        self.line(format!("int main(void) {{\n{x} x = __VERIFIER_nondet_{input}();\n{y} y = 2;"));
        self.body(5, 2);
        self.line(
            "top_sum = top_sum * 3 + x + y + z + top_g;\nassert(top_sum % 4 != 1);\nreturn 0;\n}",
        );
    }

    fn body(&mut self, statements: usize, depth: usize) {
        let ty = self.pick(&TYPES);
        self.line(format!("{ty} z = 1;"));
        if self.aggregates {
            let target = self.pick(&["&c", "&c", "top_a + 1", "&top_a[3]"]);
            self.line(format!("top_cell c = 3, *p = {target};\nstruct top_s s = top_r[1];"));
        }
        (0..statements).for_each(|_| self.statement(depth, false));
    }

    fn block(&mut self, depth: usize, in_loop: bool) {
        self.line("{");
        (0..self.rng.usize(1..4)).for_each(|_| self.statement(depth - 1, in_loop));
        self.line("}");
    }

    fn statement(&mut self, depth: usize, in_loop: bool) {
        if depth == 0 || self.rng.u8(..5) < 3 {
            let statement = self.simple_statement(in_loop);
            return self.line(statement);
        }
        let (value, count, label) = (self.expression(2), self.rng.u8(1..4), self.labels);
        self.labels += 1;
        let (opening, middle, closing, loops) = match self.rng.u8(..6) {
            0 | 1 => (format!("if ({value})"), Some("else"), String::new(), in_loop),
            2 => (format!("for (int i = 0; i < {count}; i++)"), None, String::new(), true),
            3 => (
                format!("{{ int n = {count}; do"),
                None,
                format!("while (--n && {value}); }}"),
                true,
            ),
            4 => {
                let middle = self.pick(&["break; default:", "case 3:", "default:"]);
                (
                    format!("switch ({value} & 3) {{ case 0: case 2:"),
                    Some(middle),
                    "}".into(),
                    in_loop,
                )
            }
            _ => {
                let opening =
                    format!("{{ int n = {count}; again{label}: if ({value}) goto out{label};");
                (
                    opening,
                    None,
                    format!("if (n-- > 1) goto again{label}; out{label}: ; }}"),
                    in_loop,
                )
            }
        };
        self.line(opening);
        self.block(depth, loops);
        if let Some(middle) = middle {
            self.line(middle);
            self.block(depth, loops);
        }
        self.line(closing);
    }

    fn simple_statement(&mut self, in_loop: bool) -> String {
        let (target, value) = (self.object(1), self.expression(3));
        let plain = self.pick(&["x", "y", "z"]);
        match self.rng.u8(..14) {
            0 => format!("{plain} = __VERIFIER_nondet_{}();", self.pick(&INPUTS)),
            1 | 2 if self.functions > 0 => {
                let (function, depth) = (self.rng.usize(..self.functions), self.rng.u8(..3));
                format!("{plain} = top_f{function}({depth}, {value}, {target});")
            }
            3 if in_loop => format!("if ({value}) {};", self.pick(&["break", "continue"])),
            4 => format!("assert({value} != {});", self.rng.u8(2..9)),
            5 => format!(
                "top_sum += {value} {} {target}{};",
                self.pick(&["&&", "||"]),
                self.pick(&["++", "--"])
            ),
            6 => format!("top_sum ^= {value} ? --{target} : ({plain} += 3);"),
            7 if self.aggregates => format!("top_r[{value} & 1] = s;"),
            8..=10 => format!("top_sum = top_sum * 3 + ({target} = {value});"),
            _ => format!(
                "{target} {} {value};",
                self.pick(&["=", "+=", "-=", "*=", "^=", "|=", "&="])
            ),
        }
    }

    fn object(&mut self, depth: usize) -> String {
        if !self.aggregates || self.rng.u8(..3) > 0 {
            return self.pick(&["x", "y", "z", "top_g"]).into();
        }
        // An index reads no object that the same statement may write.
        let index = if depth > 0 && self.rng.bool() {
            "top_sum".into()
        } else {
            self.rng.u8(..4).to_string()
        };
        match self.rng.u8(..6) {
            0 => format!("top_a[{index} & 3]"),
            1 => format!("top_r[{index} & 1].y[{}]", self.rng.u8(..2)),
            2 => format!("s.y[{index} & 1]"),
            _ => self.pick(&["(*p)", "(*p)", "c", "s.x", "top_r[0].x"]).into(),
        }
    }

    fn expression(&mut self, depth: usize) -> String {
        if depth == 0 || self.rng.u8(..4) == 0 {
            return match self.rng.u8(..6) {
                0 => format!("({})", self.pick(&CONSTANTS)),
                1 => self.rng.u8(..10).to_string(),
                _ => self.object(depth),
            };
        }
        let [a, b] = [(); 2].map(|()| self.expression(depth - 1));
        match self.rng.u8(..12) {
            0 => format!("({}{a})", self.pick(&["-", "~", "!"])),
            1 => format!("(({}){a})", self.pick(&TYPES)),
            2 => format!("({a} ? {b} : {})", self.expression(depth - 1)),
            3 => format!(
                "({a} {} (({b} & 7) {}))",
                self.pick(&["/", "%"]),
                self.pick(&["+ 1", "- 9"])
            ),
            4 => format!("({a} {} ({b} & 31))", self.pick(&["<<", ">>"])),
            _ => format!("({a} {} {b})", self.pick(&OPERATORS)),
        }
    }
}

//! Seeded random conditions, and values for their names.

use entail_api::Language;
use fastrand::Rng;

pub const C_DECLARATIONS: &str =
    "int x, y; unsigned u; signed char c; unsigned char b; long l; struct node { int len; } *p;";
pub const PYTHON_DECLARATIONS: &str = "x: int\ny: int\nn: int | None\ns: str\nxs: list";

/// One run's values.
pub struct Point {
    pub assignments: String,
    /// The same, as the reader's symbols with values in SMT-LIB.
    pub symbols: Vec<(&'static str, String)>,
}

pub struct Generator {
    pub rng: Rng,
    pub language: Language,
}

impl Generator {
    fn pick(&mut self, c: &str, python: &str) -> String {
        let choices: Vec<&str> =
            if self.language == Language::C { c } else { python }.split(';').collect();
        choices[self.rng.usize(..choices.len())].into()
    }

    /// With few brackets, so that precedence is tested too.
    pub fn number(&mut self, depth: u32) -> String {
        if depth == 0 || self.rng.u8(..4) == 0 {
            return self.pick(
                "x;x;y;u;c;b;l;p->len;0;1;2;7;-3;'a';0x80;5u;3L;INT_MAX",
                "x;x;y;n;len(s);len(xs);0;1;2;7;-3;0x10;True",
            );
        }
        let shape = self.pick(
            "# + #;# - #;# * 3;# / #;# % #;# / 4;# % 3;# & #;# | 6;# ^ #;# << 2;# >> #;- #;~#;!#;(#);(#);(short)#;(unsigned)#;(uint8_t)(#);(long)#;(# ? # : #);(# < #)",
            "# + #;# - #;# * 3;# // #;# % #;# // -4;# % 3;((#) & 13);((#) & -6);((#) | 6);((#) ^ 5);((#) << 2);((#) >> 1);-#;~#;(#);(#)**2;abs(#);min(#, #);max(#, #);(# if # else #);(# < #);(# or #);(# and #)",
        );
        fill(&shape, || self.number(depth - 1))
    }

    pub fn atom(&mut self, depth: u32) -> String {
        let shape = self.pick(
            "# < #;# <= #;# > #;# >= #;# == #;# != #;#;p;p != NULL;x > 2;x <= 7;y != 0;c >= '0';b & 0x80;p->len > 1;x / 2.0 > 0.75",
            "# < #;# >= #;# == #;# != #;# < # <= #;#;# in (1, 2, #);# not in [0, 7];# in range(-2, 8, 3);# in range(#);n is None;n is not None;n;n == 2;x > 2;x <= 7;y != 0;xs;s;s == 'ab';s < 'b';s.startswith('a');'b' in s;(#) / 4 > 0.5",
        );
        fill(&shape, || self.number(depth))
    }

    /// Its atoms repeat, so that there is something to simplify.
    pub fn condition(&mut self, depth: u32, atoms: &[String]) -> String {
        if depth == 0 {
            return atoms[self.rng.usize(..atoms.len())].clone();
        }
        let shape = self.pick(
            "# && #;# || #;(# || #) && #;!(#);!(# && #)",
            "# and #;# or #;(# or #) and #;not #;not (# and #)",
        );
        fill(&shape, || self.condition(depth - 1, atoms))
    }

    pub fn point(&mut self) -> Point {
        if self.language == Language::C { self.c_point() } else { self.python_point() }
    }

    fn c_point(&mut self) -> Point {
        let mut point = Point { assignments: String::new(), symbols: Vec::new() };
        for (name, bits) in
            [("x", 32), ("y", 32), ("u", 32), ("c", 8), ("b", 8), ("l", 64), ("p->len", 32)]
        {
            let edges = [i64::MAX >> (64 - bits), i64::MIN >> (64 - bits), self.rng.i64(..), 97];
            let value = if self.rng.u8(..5) == 0 {
                edges[self.rng.usize(..4)]
            } else {
                self.rng.i64(-3..9)
            };
            let word = value as u64 & u64::MAX >> (64 - bits);
            point.assignments += &format!("{} = {word}ul; ", name.replace("p->", "node."));
            point.symbols.push((name, format!("(_ bv{word} {bits})")));
        }
        let is_set = self.rng.u8(..3) > 0;
        point.assignments += if is_set { "p = &node;" } else { "p = 0;" };
        point.symbols.push(("p", format!("(_ bv{} 64)", u8::from(is_set))));
        point
    }

    fn python_point(&mut self) -> Point {
        let [x, y, n] = [(); 3].map(|()| self.rng.i64(-9..10));
        let (is_none, length, s) =
            (self.rng.u8(..3) == 0, self.rng.i64(0..3), self.pick("", ";a;ab;b;cab"));
        let optional = if is_none { "None".into() } else { n.to_string() };
        let assignments = format!("x={x}, y={y}, n={optional}, s='{s}', xs=[0] * {length}");
        let numbers = [("x", x), ("y", y), ("n", n), ("+-len(xs)", length)]
            .map(|(name, it)| (name, it.to_string()));
        let others = [("n is None", is_none.to_string()), ("s", format!("\"{s}\""))];
        Point { assignments, symbols: numbers.into_iter().chain(others).collect() }
    }
}

fn fill(shape: &str, mut part: impl FnMut() -> String) -> String {
    shape
        .split('#')
        .enumerate()
        .map(|(at, text)| if at == 0 { text.into() } else { part() + text })
        .collect()
}

//! Seeded random programs, which are well typed and have no cycle.

mod patterns;

use fastrand::Rng;
use patterns::Type::{self, *};
use patterns::{DECLARATIONS, LETTERS, OF_ANY_TYPE};

/// A program with a main node and some properties.
///
/// With `finite`, it has few states and few inputs: its integers stay within 0 to 3, it has no
/// table, no integer is divided by zero, and only Booleans have an arbitrary first value.
pub fn program(seed: u64, finite: bool) -> String {
    let mut writer = Writer {
        rng: Rng::with_seed(seed),
        finite,
        streams: Vec::new(),
        ready: 0,
        nodes: Vec::new(),
        delays_left: 0,
        types: Vec::new(),
    };
    writer.choose_types();
    let mut text = DECLARATIONS.to_string();
    text += if finite {
        "const known = 2;\n"
    } else {
        "const known: digit; size: subrange [1, 3] of int; mark: token;\n"
    };
    for _ in 0..writer.rng.usize(0..3) {
        text += &writer.node(false);
    }
    text + &writer.node(true)
}

struct Writer {
    rng: Rng,
    finite: bool,
    /// Those that this program uses. With all at once, no construct would meet itself.
    types: Vec<Type>,
    /// The types of `s0`, `s1` and so on.
    streams: Vec<Type>,
    /// How many of them can be read without `pre`.
    ready: usize,
    /// The inputs and the output of `n0`, `n1` and so on.
    nodes: Vec<(Vec<Type>, Type)>,
    /// How many more `pre`s and calls the node may have.
    delays_left: usize,
}

impl Writer {
    fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.rng.usize(..options.len())]
    }

    fn choose_types(&mut self) {
        let others = &LETTERS[2..if self.finite { 6 } else { LETTERS.len() }];
        self.types = vec![Bool, Bool, Int, Int];
        for _ in 0..if self.finite { 1 } else { 3 } {
            let (_, ty) = self.pick(others);
            self.types.push(ty);
        }
    }

    fn declarations(&self, streams: std::ops::Range<usize>, bounded: bool) -> String {
        let name =
            |ty| if ty == Int && bounded { "subrange [0, 3] of int" } else { Type::name(ty) };
        streams.map(|stream| format!("s{stream}: {}; ", name(self.streams[stream]))).collect()
    }

    fn node(&mut self, main: bool) -> String {
        let (inputs, types) = (self.rng.usize(1..3), self.types.clone());
        self.streams = (0..inputs + self.rng.usize(2..5)).map(|_| self.pick(&types)).collect();
        self.delays_left = if self.finite { 2 + usize::from(main) } else { 8 };
        let (output, bounded) = (self.streams.len() - 1, main && (self.finite || self.rng.bool()));
        let mut text = format!(
            "node n{}({}) returns ({});\nvar {}\nlet\n",
            self.nodes.len(),
            self.declarations(0..inputs, bounded),
            self.declarations(output..output + 1, false),
            self.declarations(inputs..output, false),
        );
        let mut lines = Vec::new();
        for stream in inputs..=output {
            self.ready = stream;
            let pattern = self.definition(self.streams[stream]).replace('$', &format!("s{stream}"));
            // No node can be called for each element of an array whose size is open.
            let depth = if pattern.contains("[i]") {
                0
            } else if pattern.contains("if ") || pattern.contains("cond") {
                2
            } else {
                3
            };
            lines.push(format!("  {}\n", self.fill(&pattern, self.streams[stream], depth)));
        }
        self.ready = self.streams.len();
        if self.rng.u8(..4) == 0 {
            lines.push(self.fill("  assert B or B;\n", Bool, 1));
        } else if self.rng.u8(..4) == 0 {
            lines.push(self.fill("  check reachable B from 1 within 2;\n", Bool, 2));
        }
        for _ in 0..self.rng.usize(..2) + 2 * usize::from(main) {
            lines.push(format!(
                "  --%PROPERTY {} or {};\n",
                self.expression(Bool, 2),
                self.expression(Bool, 1)
            ));
        }
        self.rng.shuffle(&mut lines);
        text += &lines.concat();
        self.nodes.push((self.streams[..inputs].to_vec(), self.streams[output]));
        text + if main { "  --%MAIN;\ntel\n" } else { "tel\n" }
    }

    /// A pattern that defines the stream `$`.
    fn definition(&mut self, ty: Type) -> &'static str {
        match self.rng.u8(..14) {
            0 => "if B then $ = _; elsif B then $ = _; else $ = _; fi",
            1 => "cond | B: $ = _; otherwise: $ = _; end",
            2 => "frame ($) $ = _; let when B then $ = if B then last $ else _; end tel",
            3..9 if matches!(ty, Long | Row) => self.pick(&[
                "$[i] = if i = I then I else (I -> pre $[i]);",
                "$[i] = i + (I -> pre $[size - 1 - i]);",
                "$[i] = if i = 0 then I else $[i - 1] + pick(B, i, I);",
            ]),
            _ => "$ = _;",
        }
    }

    fn expression(&mut self, ty: Type, depth: usize) -> String {
        let Some(depth) = depth.checked_sub(1) else { return self.leaf(ty) };
        let pattern = match self.rng.u8(..12) {
            0 => return self.leaf(ty),
            1 | 2 => self.pattern(&OF_ANY_TYPE),
            3..=5 if self.delays_left > 0 => return self.delay(ty, depth),
            6 | 7 if self.delays_left > 0 && self.nodes.iter().any(|node| node.1 == ty) => {
                Some(self.call(ty))
            }
            8 => self.clocked(ty),
            _ => {
                let [finite, others] = ty.patterns();
                self.pattern(&[finite, if self.finite { &[] } else { others }].concat())
            }
        };
        match pattern {
            Some(pattern) => self.fill(&pattern, ty, depth),
            None => self.leaf(ty),
        }
    }

    /// One whose operands have types that the program uses, and mostly not just Booleans and integers.
    fn pattern(&mut self, all: &[&str]) -> Option<String> {
        let types = |pattern: &str| {
            LETTERS
                .into_iter()
                .filter(|it| pattern.contains(it.0))
                .map(|it| it.1)
                .collect::<Vec<_>>()
        };
        let is_usable = |pattern: &&str| {
            types(pattern).iter().all(|ty| self.types.contains(ty) || matches!(ty, Color | Maybe))
        };
        let usable: Vec<&str> = all.iter().copied().filter(is_usable).collect();
        let rare: Vec<&str> = usable
            .iter()
            .copied()
            .filter(|it| types(it).iter().any(|ty| self.types[4..].contains(ty)))
            .collect();
        let options = if rare.is_empty() || self.rng.bool() { usable } else { rare };
        self.rng.choice(options).map(str::to_string)
    }

    fn fill(&mut self, pattern: &str, ty: Type, depth: usize) -> String {
        let piece = |c: char| match LETTERS.into_iter().chain([('_', ty)]).find(|hole| hole.0 == c)
        {
            Some((_, ty)) => self.expression(ty, depth),
            None => c.to_string(),
        };
        pattern.chars().map(piece).collect()
    }

    fn delay(&mut self, ty: Type, depth: usize) -> String {
        self.delays_left -= 1;
        let ready = std::mem::replace(&mut self.ready, self.streams.len());
        let depth = self.rng.usize(..=depth);
        let delayed = self.expression(ty, depth);
        self.ready = ready;
        match self.rng.u8(..6) {
            0 if ty == Bool || !self.finite => format!("(pre {delayed})"),
            1 => format!("({} fby {delayed})", self.leaf(ty)),
            _ => format!("({} -> pre {delayed})", self.leaf(ty)),
        }
    }

    fn call(&mut self, ty: Type) -> String {
        self.delays_left -= 1;
        let fitting: Vec<usize> =
            (0..self.nodes.len()).filter(|&n| self.nodes[n].1 == ty).collect();
        let node = self.pick(&fitting);
        let letter =
            |ty: &Type| LETTERS.iter().filter(|it| it.1 == *ty).map(|it| it.0).collect::<String>();
        let arguments: Vec<String> = self.nodes[node].0.iter().map(letter).collect();
        let mut patterns = vec!["$(?)", "$(?)", "condact(B, $(?), _)", "(restart $ every B)(?)"];
        patterns.push("(activate $ every B initial default _ restart every B)(?)");
        let clock = self.stream(Bool);
        patterns.extend(
            clock
                .iter()
                .flat_map(|_| ["merge(!; $(?); _)", "merge(!; _; (activate $ every not !)(?))"]),
        );
        let pattern = self
            .pick(&patterns)
            .replace('$', &format!("n{node}"))
            .replace('?', &arguments.join(", "));
        pattern.replace('!', &clock.unwrap_or_default())
    }

    /// A pattern that needs a stream by name.
    fn clocked(&mut self, ty: Type) -> Option<String> {
        let mut patterns = vec![(Bool, "merge($; (_ when $) -> pre (_ when $); _ when not $)")];
        patterns.push((Color, "(merge $ (blue -> _) (red -> _ when red($)) (green -> _))"));
        patterns.extend((ty == Bool || !self.finite).then_some((Bool, "current(_ when $)")));
        patterns.extend(
            (ty == Bool && !self.finite).then_some((Int, "(exists (h: history($)) h > I)")),
        );
        let (of, pattern) = self.pick(&patterns);
        Some(pattern.replace('$', &self.stream(of)?))
    }

    fn stream(&mut self, ty: Type) -> Option<String> {
        let fitting: Vec<usize> = (0..self.ready).filter(|&s| self.streams[s] == ty).collect();
        self.rng.choice(fitting).map(|stream| format!("s{stream}"))
    }

    fn leaf(&mut self, ty: Type) -> String {
        let stream = self.stream(ty).filter(|_| self.rng.u8(..5) > 0);
        stream.unwrap_or_else(|| self.pick(ty.values()).to_string())
    }
}

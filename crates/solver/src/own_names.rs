//! Lets a script declare names that Z3 has taken although SMT-LIB leaves them free.
//!
//! Z3 refuses such a sort, and may silently prefer its own function, so it is given another name.

use entail_logic::smtlib::{Kind, Sexp};

/// Z3 sees this after the name, and the user never does.
const SUFFIX: &str = "!entail";

#[rustfmt::skip]
const SORTS: &[&str] = &[
    "List", "Set", "FiniteSet", "Seq", "String", "StringSequence", "RegEx", "RegLan", "Unicode",
    "Proof", "bool", "bv",
];

#[rustfmt::skip]
const FUNCTIONS: &[&str] = &[
    "sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh", "asinh", "acosh", "atanh",
    "exp", "pi", "euler", "^", "rem", "divisible", "iff", "implies", "equals", "equiv", "if",
    "if_then_else", "union", "intersection", "setminus", "complement", "subset", "default",
    "bv2int", "bv2nat", "bvredor", "bvredand",
];

/// The taken names that the script has declared, each with its level of `push`.
#[derive(Default)]
pub(crate) struct OwnNames(Vec<(u64, String)>);

impl OwnNames {
    /// Before the command is sent.
    pub fn learn(&mut self, command: Sexp, level: u64) {
        let (sorts, functions) = declared(command);
        let is_datatype = command.head().is_some_and(|head| head.starts_with("declare-datatype"));
        for (names, taken) in [(sorts, SORTS), (functions, FUNCTIONS)] {
            for name in names.into_iter().filter_map(Sexp::symbol) {
                if taken.contains(&name) && !self.has(name) {
                    self.0.push((level, name.into()));
                    // Z3 names a constructor's test after it.
                    self.0.extend(is_datatype.then(|| (level, format!("is-{name}"))));
                }
            }
        }
    }

    pub fn pop_to(&mut self, level: u64) {
        self.0.retain(|&(declared_at, _)| declared_at <= level);
    }

    /// What Z3 calls the token, if not the same.
    pub fn alias(&self, token: Sexp) -> Option<String> {
        token.symbol().filter(|name| self.has(name)).map(|name| format!("{name}{SUFFIX}"))
    }

    /// Z3's output in the script's names.
    pub fn restored(&self, output: String) -> String {
        if self.0.is_empty() { output } else { output.replace(SUFFIX, "") }
    }

    fn has(&self, name: &str) -> bool {
        self.0.iter().any(|(_, own)| own == name)
    }
}

/// The sorts and the functions that a command declares.
fn declared(command: Sexp) -> (Vec<Sexp>, Vec<Sexp>) {
    let items = command.items();
    match (command.head().unwrap_or_default(), &items[..]) {
        ("declare-sort" | "define-sort", &[_, name, ..]) => (vec![name], Vec::new()),
        ("declare-datatype", &[_, name, body]) => (vec![name], members(body)),
        ("declare-datatypes", &[_, heads, bodies]) => {
            // Before SMT-LIB 2.6, a body started with its sort's name.
            let sorts = heads.children().chain(bodies.children()).filter_map(first).collect();
            (sorts, bodies.children().flat_map(members).collect())
        }
        ("define-funs-rec", &[_, heads, _]) => {
            (Vec::new(), heads.children().filter_map(first).collect())
        }
        (
            "declare-const" | "declare-fun" | "declare-rel" | "declare-var" | "define-const"
            | "define-fun" | "define-fun-rec",
            &[_, name, ..],
        ) => (Vec::new(), vec![name]),
        _ => Default::default(),
    }
}

/// A datatype's constructors and selectors.
fn members(body: Sexp) -> Vec<Sexp> {
    let constructors = body.children().nth(2).filter(|_| body.head() == Some("par"));
    let parts = constructors
        .unwrap_or(body)
        .children()
        .flat_map(|constructor| [constructor].into_iter().chain(constructor.children().skip(1)));
    parts
        .filter_map(|part| if part.kind() == Kind::List { first(part) } else { Some(part) })
        .collect()
}

fn first(list: Sexp) -> Option<Sexp> {
    list.children().next()
}

//! The compact printer: `let` only where it saves characters, and only the declarations used.

use std::borrow::Cow;

use super::let_plan::{self, Binding};
use super::logic_name::Theories;
use super::sexp::is_symbol_character;
use super::shape::{splices_into, written};
use crate::sharing::Scopes;
use crate::value::real_text;
use crate::{Op, Pool, Sort, Symbol, Term, Triggered, Value};

#[rustfmt::skip]
const RESERVED_WORDS: &[&str] = &[
    "_", "!", "as", "let", "exists", "forall", "lambda", "match", "par", "BINARY", "DECIMAL",
    "HEXADECIMAL", "NUMERAL", "STRING",
];

/// A name, in bars if it needs them.
pub fn quoted(name: &str) -> Cow<'_, str> {
    let looks_like_a_number =
        name.trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit());
    let is_simple =
        !name.is_empty() && !looks_like_a_number && name.chars().all(is_symbol_character);
    if is_simple && !RESERVED_WORDS.contains(&name) && !super::policy::is_command(name) {
        name.into()
    } else {
        format!("|{name}|").into()
    }
}

pub fn operator_text(op: Op) -> String {
    match op.name() {
        (name, indices) if indices.is_empty() => name.to_string(),
        (name, indices) => {
            format!("(_ {name}{})", indices.iter().map(|i| format!(" {i}")).collect::<String>())
        }
    }
}

/// The commands that declare these sorts and what they are made of, in an order that works.
pub fn sort_declarations<'s>(sorts: impl IntoIterator<Item = &'s Sort>) -> Vec<String> {
    let parts = Sort::parts(sorts);
    let declared =
        parts.iter().filter(|it| matches!(it, Sort::Declared(_)) && it.as_parameter().is_none());
    let mut commands: Vec<String> =
        declared.map(|sort| format!("(declare-sort {sort} 0)")).collect();
    commands.sort();
    let mut families = Vec::new();
    for datatype in parts.iter().filter_map(|sort| sort.datatype()) {
        if !datatype.is_forward() && !families.contains(&&datatype.family) {
            families.push(&datatype.family);
        }
    }
    commands.extend(families.into_iter().map(|family| family.declaration()));
    commands
}

pub fn declaration(pool: &Pool, symbol: Symbol) -> String {
    let signature = pool.signature(symbol);
    let (name, sort) = (quoted(&signature.name), &signature.sort);
    let parameters: Vec<String> = signature.parameters.iter().map(Sort::to_string).collect();
    match parameters.join(" ") {
        none if none.is_empty() => format!("(declare-const {name} {sort})"),
        parameters => format!("(declare-fun {name} ({parameters}) {sort})"),
    }
}

/// A complete script that asserts the formula.
pub fn script(pool: &Pool, formula: Term) -> String {
    let printer = Printer::new(pool, &[formula]);
    format!("{}(assert {})\n", printer.preamble(), printer.term(formula))
}

/// A term alone, such that it means the same under any logic.
pub fn term_text(pool: &Pool, term: Term) -> String {
    Writer::write(pool, term, ".0", true)
}

/// Prints a script about some terms.
pub struct Printer<'p> {
    pool: &'p Pool,
    roots: Vec<Term>,
    logic: String,
    /// What follows a whole real number. Nothing, where the logic has no integers.
    point: &'static str,
}

impl<'p> Printer<'p> {
    pub fn new(pool: &'p Pool, roots: &[Term]) -> Printer<'p> {
        let logic = Theories::of(pool, roots).logic_name();
        let point = if logic.ends_with("RA") && !logic.contains('I') { "" } else { ".0" };
        Printer { pool, roots: roots.to_vec(), logic, point }
    }

    /// The logic, and the declarations that the roots use.
    pub fn preamble(&self) -> String {
        let pool = self.pool;
        let terms = pool.postorder(&self.roots);
        let mut text = format!("(set-logic {})\n", self.logic);
        let sorts = terms.iter().map(|&term| pool.sort(term));
        text.extend(sort_declarations(sorts).into_iter().map(|command| command + "\n"));
        text.extend(pool.symbols(&self.roots).into_iter().map(|it| declaration(pool, it) + "\n"));
        text
    }

    pub fn term(&self, term: Term) -> String {
        Writer::write(self.pool, term, self.point, true)
    }

    /// With sums and conjunctions nested as they are, so that a solver which reads a subterm in two
    /// places sees that it is the same.
    pub fn nested_term(&self, term: Term) -> String {
        Writer::write(self.pool, term, self.point, false)
    }
}

struct Writer<'p> {
    pool: &'p Pool,
    point: &'static str,
    splices: bool,
    scopes: Scopes<'p>,
    /// The number of the next name to try for a shared term.
    next_name: usize,
    out: String,
}

enum Piece {
    Operand { term: Term, parent: Op },
    Close,
}

impl<'p> Writer<'p> {
    fn write(pool: &'p Pool, root: Term, point: &'static str, splices: bool) -> String {
        let scopes = Scopes::new(pool, root);
        let mut writer = Writer { pool, point, splices, scopes, next_name: 0, out: String::new() };
        writer.scope(root);
        writer.out
    }

    fn scope(&mut self, body: Term) {
        let own_chars = |term| self.own_chars(term);
        let mut bindings = let_plan::plan(self.pool, &self.scopes, body, own_chars);
        let first_name = self.next_name;
        bindings.sort_by_key(|binding| std::cmp::Reverse(binding.uses));
        for binding in &bindings {
            let name = self.fresh_name();
            self.scopes.give_name(binding.term, name);
        }
        bindings.sort_by_key(|binding| binding.level);
        let levels: Vec<&[Binding]> = bindings.chunk_by(|a, b| a.level == b.level).collect();
        for level in &levels {
            for (position, binding) in level.iter().enumerate() {
                self.out += if position == 0 { "(let ((" } else { " (" };
                self.out += self.scopes.name_of(binding.term).unwrap_or_default();
                self.out.push(' ');
                self.definition(binding.term);
                self.out.push(')');
            }
            self.out += ") ";
        }
        match self.scopes.name_of(body) {
            Some(name) => self.out += name,
            None => self.definition(body),
        }
        self.out += &")".repeat(levels.len());
        self.next_name = first_name;
    }

    /// Characters besides those of the operands.
    fn own_chars(&self, term: Term) -> usize {
        let head = self.head(term).chars().count();
        match self.pool.args(term) {
            [] => head,
            [variables @ .., _] if self.pool.op(term).is_quantifier() => {
                head + 5 + variables.iter().map(|&v| self.sorted(v).len() + 1).sum::<usize>()
            }
            _ => head + 2 + written(self.pool, term).1.len(),
        }
    }

    fn sorted(&self, variable: Term) -> String {
        format!("({} {})", self.head(variable), self.pool.sort(variable))
    }

    /// A letter, then a letter and digits: no theory has such a name.
    fn fresh_name(&mut self) -> String {
        const LETTERS: &[u8] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
        loop {
            let (round, letter) = (self.next_name / LETTERS.len(), self.next_name % LETTERS.len());
            self.next_name += 1;
            let digits = round.checked_sub(1).map(|number| number.to_string()).unwrap_or_default();
            let name = format!("{}{digits}", LETTERS[letter] as char);
            if !self.scopes.is_reserved(&name) {
                return name;
            }
        }
    }

    /// The term spelled out, even if it has a name.
    fn definition(&mut self, root: Term) {
        let mut pending = Vec::new();
        self.open(root, &mut pending);
        while let Some(piece) = pending.pop() {
            let Piece::Operand { term, parent } = piece else {
                self.out.push(')');
                continue;
            };
            match self.scopes.name_of(term) {
                Some(name) => self.out.extend([" ", name]),
                None if self.splices && splices_into(self.pool, term, parent) => {
                    pending.extend(self.operands(term));
                }
                None => {
                    self.out.push(' ');
                    self.open(term, &mut pending);
                }
            }
        }
    }

    fn operands(&self, term: Term) -> impl Iterator<Item = Piece> + use<'p> {
        let (parent, operands) = written(self.pool, term);
        (0..operands.len()).rev().map(move |at| Piece::Operand { term: operands[at], parent })
    }

    fn open(&mut self, term: Term, pending: &mut Vec<Piece>) {
        let term = self.pool.bare(term);
        let head = self.head(term);
        match self.pool.args(term) {
            [] => self.out += &head,
            _ if self.pool.op(term).is_quantifier() => self.quantifier(&head, term),
            _ => {
                self.out.extend(["(", &head]);
                pending.push(Piece::Close);
                pending.extend(self.operands(term));
            }
        }
    }

    fn quantifier(&mut self, word: &str, term: Term) {
        let Triggered { variables, body, patterns, no_patterns } = self.pool.triggered(term);
        let attributes = self.pool.attributes(variables[0]);
        let is_annotated =
            !(patterns.is_empty() && no_patterns.is_empty() && attributes.is_empty());
        self.scopes.enter(variables);
        let sorted: Vec<String> = variables.iter().map(|&variable| self.sorted(variable)).collect();
        self.out +=
            &format!("({word} ({}) {}", sorted.join(" "), if is_annotated { "(! " } else { "" });
        self.scope(body);
        let lists = patterns.into_iter().map(|terms| (" :pattern (", terms, ")"));
        for (opening, terms, closing) in
            lists.chain(no_patterns.chunks(1).map(|it| (" :no-pattern ", it, "")))
        {
            for (position, &term) in terms.iter().enumerate() {
                self.out += if position == 0 { opening } else { " " };
                // The body's `let` has ended.
                self.scopes.forget_names();
                self.scope(term);
            }
            self.out += closing;
        }
        self.scopes.leave();
        self.out.extend([attributes, if is_annotated { "))" } else { ")" }]);
    }

    fn head(&self, term: Term) -> String {
        match (self.pool.op(term), self.pool.value(term)) {
            (_, Some(Value::Real(value))) => real_text(value, self.point),
            (_, Some(value)) => value.to_string(),
            _ if let Some((datatype, member)) = self.pool.member(term) => datatype.spelling(member),
            (Op::Apply(symbol), _)
                if self.pool.signature(symbol).overloaded && self.pool.args(term).is_empty() =>
            {
                format!("(as {} {})", quoted(self.pool.name(symbol)), self.pool.sort(term))
            }
            (Op::Apply(symbol), _) => quoted(self.scopes.symbol_name(symbol)).into_owned(),
            (Op::ConstArray(_), _) => format!("(as const {})", self.pool.sort(term)),
            _ => operator_text(written(self.pool, term).0),
        }
    }
}

//! Prints terms in infix, over lines, with the place of each subformula.

use pretty::{Arena, DocAllocator, DocBuilder};

use super::chains::{MOST_LINKS, are_links};
use super::doubts::remainder_in_doubt;
use super::lexer::{function_text, name_text};
use super::members::TEST_PREFIX;
use super::operators::{Binary, Precedence};
use super::printed::{Printed, Sink};
use super::values::Place::{self, Open, Signed, Sorted, Unsigned};
use super::values::{literal_text, sort_text};
use crate::length::{extremum, power};
use crate::sharing::{Scopes, printed_operands};
use crate::{Op, Pool, Sort, Term, TermMap, TermSet, Value};

/// A subterm that occurs more than once gets a name if it has more nodes than this.
const REPEATED_NODES: usize = 7;
/// So does one this deep, which keeps the text readable and the recursion below shallow.
const INLINE_DEPTH: usize = 30;

type Doc<'a> = DocBuilder<'a, Arena<'a, Term>, Term>;

/// The term over lines of about `width` characters. Large shared parts come first, under `let`.
pub fn print(pool: &Pool, root: Term, width: usize) -> Printed {
    print_with(pool, root, width, Precedence::Implies)
}

/// As [`print`], with brackets round every connective inside another.
pub fn print_grouped(pool: &Pool, root: Term, width: usize) -> Printed {
    print_with(pool, root, width, Precedence::And)
}

fn print_with(pool: &Pool, root: Term, width: usize, implies_floor: Precedence) -> Printed {
    let arena = Arena::new();
    let mut printer = Printer {
        pool,
        arena: &arena,
        scopes: Scopes::new(pool, root),
        names_made: 0,
        implies_floor,
        doubted_remainders: TermSet::default(),
        is_unbroken: false,
    };
    let definitions = printer.definitions(root).into_iter();
    let lines =
        definitions.map(|definition| arena.text("let ") + definition + ";" + arena.hardline());
    let doc = arena.concat(lines) + printer.operand(root, Precedence::Loosest, Open);
    let mut sink = Sink::default();
    let Ok(()) = doc.render_raw(width, &mut sink);
    sink.printed
}

/// The term on one line, for a sentence or a table.
pub fn line(pool: &Pool, term: Term) -> String {
    print(pool, term, usize::MAX / 4).text.replace('\n', " ")
}

struct Printer<'a> {
    pool: &'a Pool,
    arena: &'a Arena<'a, Term>,
    scopes: Scopes<'a>,
    names_made: usize,
    /// Operands of `->` get brackets unless they bind tighter than this.
    implies_floor: Precedence,
    /// Written with `mod`, since `%` would be read with a warning.
    doubted_remainders: TermSet,
    /// Within a chain, which would be read with a warning if it ran over lines.
    is_unbroken: bool,
}

impl<'a> Printer<'a> {
    /// Names the large shared and the deep subterms of this scope, and gives each `name = term`.
    fn definitions(&mut self, body: Term) -> Vec<Doc<'a>> {
        let pool = self.pool;
        let region = self.scopes.region(body);
        let mut uses: TermMap<usize> = TermMap::default();
        for &operand in region.iter().flat_map(|&term| printed_operands(pool, term)) {
            *uses.entry(operand).or_default() += 1;
        }
        let mut extents: TermMap<(usize, usize)> = TermMap::default();
        let mut definitions = Vec::new();
        for term in region.into_iter().filter(|&term| term != body) {
            let (mut nodes, mut depth) = (1usize, 1);
            for operand in printed_operands(pool, term) {
                let (operand_nodes, operand_depth) =
                    extents.get(operand).copied().unwrap_or((1, 1));
                nodes = nodes.saturating_add(operand_nodes);
                depth =
                    depth.max(operand_depth + usize::from(!self.splices(pool.op(term), *operand)));
            }
            let is_shared = uses.get(&term).is_some_and(|&uses| uses > 1);
            let deserves_name = is_shared && nodes > REPEATED_NODES || depth > INLINE_DEPTH;
            if deserves_name && self.scopes.can_name(term) {
                let (name, value) =
                    (self.fresh_name(), self.operand(term, Precedence::Loosest, Open));
                definitions.push(
                    (self.arena.text(format!("{name} =")) + (self.arena.line() + value).nest(2))
                        .group(),
                );
                self.scopes.give_name(term, name);
            } else {
                extents.insert(term, (nodes, depth));
            }
        }
        definitions
    }

    fn fresh_name(&mut self) -> String {
        loop {
            self.names_made += 1;
            let name = format!("t{}", self.names_made);
            if !self.scopes.is_reserved(&name) {
                return name;
            }
        }
    }

    fn splices(&self, parent: Op, operand: Term) -> bool {
        parent.is_associative()
            && self.pool.op(operand) == parent
            && self.scopes.name_of(operand).is_none()
            && power(self.pool, operand).is_none()
    }

    fn operands(&self, term: Term) -> Vec<Term> {
        let mut operands = Vec::new();
        let mut pending: Vec<Term> = self.pool.args(term).iter().rev().copied().collect();
        while let Some(operand) = pending.pop() {
            if self.splices(self.pool.op(term), operand) {
                pending.extend(self.pool.args(operand).iter().rev());
            } else {
                operands.push(operand);
            }
        }
        operands
    }

    /// In parentheses unless it binds tighter than `floor`.
    fn operand(&mut self, term: Term, floor: Precedence, place: Place) -> Doc<'a> {
        let term = self.pool.bare(term);
        let (doc, precedence) = match (self.scopes.name_of(term), self.pool.value(term)) {
            (Some(name), _) => (self.arena.text(name.to_string()), Precedence::Atom),
            (_, Some(value)) => self.literal(value, place),
            _ => self.application(term),
        };
        let doc = self.marked(term, doc);
        if precedence > floor || floor == Precedence::Loosest { doc } else { doc.nest(1).parens() }
    }

    fn literal(&self, value: &Value, place: Place) -> (Doc<'a>, Precedence) {
        let text = literal_text(value, place);
        let precedence = match () {
            () if matches!(value, Value::String(_) | Value::Data(_)) => Precedence::Atom,
            () if text.contains('/') => Precedence::Product,
            () if text.starts_with('-') => Precedence::Prefix,
            () => Precedence::Atom,
        };
        (self.arena.text(text), precedence)
    }

    fn application(&mut self, term: Term) -> (Doc<'a>, Precedence) {
        use Precedence::{Atom, Loosest, Power, Prefix};
        let (pool, arena) = (self.pool, self.arena);
        let op = pool.op(term);
        match (op, pool.args(term)) {
            (Op::Forall | Op::Exists, [variables @ .., body]) => {
                (self.quantifier(op, variables, pool.bare(*body)), Loosest)
            }
            (Op::Not, &[inner])
                if pool.op(inner) == Op::Eq && self.scopes.name_of(inner).is_none() =>
            {
                self.chain(Op::Distinct, inner)
            }
            (Op::Not, &[inner]) => {
                (arena.text("!") + self.operand(inner, Power, Open), Precedence::Not)
            }
            (Op::Neg | Op::BvNeg, &[inner]) => {
                (arena.text("-") + self.operand(inner, Prefix, Open), Prefix)
            }
            (Op::BvNot, &[inner]) => (arena.text("~") + self.operand(inner, Prefix, Open), Prefix),
            _ if let Some((name, pair)) = extremum(pool, term)
                && pair
                    .iter()
                    .all(|&it| pool.value(it).is_none() || pool.sort(it).is_numeric()) =>
            {
                let [a, b] = pair.map(|it| self.operand(it, Loosest, Open));
                (arena.text(name) + (a + "," + arena.line() + b).nest(2).group().parens(), Atom)
            }
            _ if let Some((base, exponent)) = power(pool, term) => {
                (self.operand(base, Power, Open) + format!("^{exponent}"), Power)
            }
            (Op::Ite, &[condition, then, otherwise]) => {
                let place = if self.tells_sort(&[then, otherwise]) { Sorted } else { Open };
                let condition =
                    arena.text("if ") + self.operand(condition, Precedence::Iff, Open).nest(3);
                let then =
                    arena.line() + "then " + self.operand(then, Precedence::Iff, place).nest(5);
                let otherwise =
                    arena.line() + "else " + self.operand(otherwise, Loosest, place).nest(2);
                ((condition + then + otherwise).group(), Loosest)
            }
            (Op::Select | Op::Store, [array, rest @ ..]) => {
                // `[else: 0]` does not tell the sort of its indices.
                let is_sorted = matches!(pool.op(*array), Op::Apply(_) | Op::Store);
                let place = if is_sorted { Sorted } else { Open };
                let array = self.operand(*array, Power, Open);
                let inside: Vec<Doc> =
                    rest.iter().map(|&arg| self.operand(arg, Loosest, place)).collect();
                (array + arena.intersperse(inside, " := ").nest(2).brackets(), Atom)
            }
            (Op::Extract(high, low), &[inner]) => {
                (self.operand(inner, Power, Open) + format!("[{high}:{low}]"), Atom)
            }
            (Op::ConstArray(_), &[element]) => {
                ((arena.text("else: ") + self.operand(element, Loosest, Open)).brackets(), Atom)
            }
            (Op::Distinct, [_, _, _, ..]) => (self.call(term), Atom),
            _ if Binary::of(op).is_some() => self.chain(op, term),
            _ => (self.call(term), Atom),
        }
    }

    /// Whether one of these terms of one sort is no literal, and so tells the others' sort.
    fn tells_sort(&self, terms: &[Term]) -> bool {
        terms.iter().any(|&term| self.pool.value(term).is_none())
    }

    /// The operands of `term` with the mark of `op` between them.
    fn chain(&mut self, op: Op, term: Term) -> (Doc<'a>, Precedence) {
        let operands = self.operands(term);
        let is_iff = op == Op::Eq && *self.pool.sort(operands[0]) == Sort::Bool;
        let Some(binary) = (if is_iff { Binary::marked("<->") } else { Binary::of(op) }) else {
            return (self.call(term), Precedence::Atom);
        };
        // Few readers know how connectives, or bit operators, rank among themselves.
        let floor = match binary.precedence {
            Precedence::Iff | Precedence::Or | Precedence::Xor => Precedence::And,
            Precedence::Concat | Precedence::BitOr | Precedence::BitAnd | Precedence::Shift => {
                Precedence::Product
            }
            Precedence::Implies => self.implies_floor,
            own => own,
        };
        self.doubted_remainders.extend(remainder_in_doubt(self.pool, term));
        let mark = match binary.mark {
            "%" if self.doubted_remainders.contains(&term) => "mod",
            // `true -> p` looks like Lustre.
            "->" if operands[0].as_bool().is_some() => "=>",
            mark => mark,
        };
        let place =
            if op == Op::Concat || !self.tells_sort(&operands) { Open } else { place(binary) };
        let mut docs = Vec::new();
        let mut operands = operands.into_iter().enumerate().peekable();
        while let Some((position, operand)) = operands.next() {
            let mut links = vec![operand];
            while let Some((_, next)) = operands.next_if(|&(_, next)| {
                op == Op::And
                    && are_links(self.pool, links[links.len() - 1], next)
                    && links.len() < MOST_LINKS
                    && [operand, next].iter().all(|&it| self.scopes.name_of(it).is_none())
            }) {
                links.push(next);
            }
            if links.len() > 1 {
                docs.push(self.bounds(&links));
                continue;
            }
            let groups_left = position == 0 && binary.precedence == Precedence::Sum;
            let floor = match self.pool.op(operand) {
                _ if groups_left => Precedence::Shift,
                // C would compare first.
                Op::BvAnd | Op::BvOr => floor.max(Precedence::BitAnd),
                _ => floor,
            };
            docs.push(self.operand(operand, floor, place));
        }
        let precedence = if docs.len() == 1 { Precedence::Comparison } else { binary.precedence };
        // A line that starts with `-` could be a new formula, so arithmetic breaks after its marks.
        let arena = self.arena;
        let doc = if binary.is_connective() {
            let nested = docs
                .into_iter()
                .enumerate()
                .map(|(i, doc)| doc.nest(if i == 0 { 0 } else { mark.len() as isize + 1 }));
            arena.intersperse(nested, arena.line() + mark + " ")
        } else {
            let gap = if self.is_unbroken { arena.space() } else { arena.softline() };
            arena.intersperse(docs, arena.text(" ") + mark + gap).nest(2)
        };
        (doc.group(), precedence)
    }

    /// A later link is marked from its sign on, since the one before has the term that they share.
    fn bounds(&mut self, links: &[Term]) -> Doc<'a> {
        let was_unbroken = std::mem::replace(&mut self.is_unbroken, true);
        let mut doc = self.operand(links[0], Precedence::And, Open);
        for &link in &links[1..] {
            let binary = Binary::of(self.pool.op(link)).expect("a link is a comparison");
            let end = self.operand(self.pool.args(link)[1], Precedence::Comparison, place(binary));
            doc = doc + " " + self.marked(link, self.arena.text(binary.mark) + " " + end);
        }
        self.is_unbroken = was_unbroken;
        doc
    }

    fn marked(&self, term: Term, doc: Doc<'a>) -> Doc<'a> {
        let is_formula = self.pool.is_bool(term) && self.pool.loose_variables(term).is_empty();
        if is_formula { doc.annotate(term) } else { doc }
    }

    fn call(&mut self, term: Term) -> Doc<'a> {
        let (op, operands) = (self.pool.op(term), self.operands(term));
        let name = match (op, op.name()) {
            (Op::Apply(symbol), _) if operands.is_empty() => {
                name_text(self.scopes.symbol_name(symbol))
            }
            (Op::Apply(symbol), _) => function_text(self.scopes.symbol_name(symbol)),
            (Op::Is(_), _) if let Some((datatype, test)) = self.pool.member(term) => {
                let (tested, pool) = (datatype.name_of(test), self.pool);
                let name = format!("{TEST_PREFIX}{tested}");
                let is_taken =
                    pool.lookup(&name).is_some() || !pool.members_named(&name).is_empty();
                function_text(&if is_taken { format!("(_ is {tested})") } else { name })
            }
            _ if let Some((datatype, member)) = self.pool.member(term) => {
                function_text(datatype.name_of(member))
            }
            (Op::Text(op), _) if let Some(word) = op.word() => word.into(),
            (_, (name, indices)) if indices.is_empty() => name.to_string(),
            (_, (name, indices)) => format!("{name}{indices:?}"),
        };
        if operands.is_empty() {
            return self.arena.text(name);
        }
        let place = if matches!(op, Op::Apply(_)) { Sorted } else { Open };
        let docs: Vec<Doc> =
            operands.into_iter().map(|t| self.operand(t, Precedence::Loosest, place)).collect();
        let arena = self.arena;
        arena.text(name)
            + arena.intersperse(docs, arena.text(",") + arena.line()).nest(2).group().parens()
    }

    fn quantifier(&mut self, op: Op, variables: &[Term], body: Term) -> Doc<'a> {
        let arena = self.arena;
        self.scopes.enter(variables);
        let sorted: Vec<Doc> = (variables.iter())
            .map(|&v| self.call(v) + ": " + sort_text(self.pool.sort(v)))
            .collect();
        let definitions = self.definitions(body);
        let lets = if definitions.is_empty() {
            arena.nil()
        } else {
            arena.text("let ")
                + arena.intersperse(definitions, arena.text(",") + arena.line()).nest(4)
                + " in"
                + arena.line()
        };
        let inside = arena.line() + lets + self.operand(body, Precedence::Loosest, Open);
        self.scopes.leave();
        (arena.text(op.name().0) + " " + arena.intersperse(sorted, ", ") + "." + inside.nest(2))
            .group()
    }
}

/// For a literal beside this operator, where another operand tells its sort.
fn place(binary: &Binary) -> Place {
    match binary.mark {
        _ if binary.is_signed() => Signed,
        mark if mark.ends_with('ᵤ') => Unsigned,
        _ => Sorted,
    }
}

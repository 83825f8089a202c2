//! From a formula to code: the connectives here, and the rest in each language's own file.

mod c;
mod draft;
mod gathered;
mod python;
mod ranges;

use std::cell::Cell;

pub use draft::Draft;
use draft::Node;
use entail_logic::{Op, Pool, Term, TermMap};

use crate::quantity::truth_text;
use crate::spelling::{Code, Level, Role, Spellings};
use crate::{Dialect, limits};

/// Of a formula as a tree, beyond which no text of it would be worth reading.
const STEPS: usize = 20_000;
const ANY: &[Role] = &[Role::Value, Role::Truthy];

/// In which order the operands of `&&` and `||` are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// As their parts first came in the input.
    Input,
    /// As the formula has them.
    Formula,
    /// The same, but with the cases of one test as one operand, such as `flags & (A | B)`.
    Gathered,
}

struct Printer<'a> {
    pool: &'a Pool,
    dialect: Dialect,
    spellings: &'a Spellings,
    /// Empty to keep the formula's order.
    ranks: TermMap<usize>,
    gathers: bool,
    steps: Cell<usize>,
}

/// A comparison, with the sign that it has after any negation.
#[derive(Clone, Copy)]
struct Relation {
    left: Term,
    /// `Distinct` for `!=`.
    op: Op,
    right: Term,
}

pub(crate) fn draft(
    pool: &Pool,
    dialect: Dialect,
    spellings: &Spellings,
    formula: Term,
    order: Order,
) -> Option<Draft> {
    if pool.depth(formula) > 4 * limits::DEPTH {
        return None;
    }
    let mut ranks = TermMap::default();
    for term in pool.postorder(&[formula]).into_iter().filter(|_| order == Order::Input) {
        let latest = pool.args(term).iter().map(|it| ranks[it]).max();
        let own = spellings.rank(term).or_else(|| spellings.rank(pool.find(Op::Not, &[term])?));
        ranks.insert(term, own.or(latest).unwrap_or(0));
    }
    let gathers = order == Order::Gathered;
    let printer = Printer { pool, dialect, spellings, ranks, gathers, steps: Cell::new(0) };
    Some(Draft { dialect, root: printer.node(formula, true)? })
}

fn sign(op: Op) -> &'static str {
    match op {
        Op::Eq => "==",
        Op::Distinct => "!=",
        Op::Lt | Op::BvSlt | Op::BvUlt => "<",
        Op::Le | Op::BvSle | Op::BvUle => "<=",
        Op::Gt | Op::BvSgt | Op::BvUgt => ">",
        _ => ">=",
    }
}

impl Printer<'_> {
    fn step(&self) -> Option<()> {
        (self.steps.replace(self.steps.get() + 1) < STEPS).then_some(())
    }

    /// The author's shortest words for the formula or its negation.
    fn spelled(&self, term: Term, holds: bool, roles: &[Role]) -> Option<Code> {
        let term = if holds { term } else { self.pool.find(Op::Not, &[term])? };
        let fitting = self.spellings.of(term).iter().filter(|it| roles.contains(&it.role));
        fitting.map(|it| &it.code).min_by_key(|it| it.text.len()).cloned()
    }

    fn node(&self, term: Term, holds: bool) -> Option<Node> {
        self.step()?;
        let operands = self.pool.args(term);
        if let Some(truth) = term.as_bool() {
            return Some(Node::Leaf(Code::atom(truth_text(self.dialect, truth == holds))));
        }
        if self.pool.op(term) == Op::Not {
            return self.node(operands[0], !holds);
        }
        if let Some(code) = self.spelled(term, holds, ANY) {
            return Some(Node::Leaf(code));
        }
        let negated =
            |code: Code| if holds { Node::Leaf(code) } else { Node::Not(Node::Leaf(code).into()) };
        let is_junction = matches!(self.pool.op(term), Op::And | Op::Or);
        if let Some(code) = self
            .spelled(term, true, ANY)
            .filter(|_| is_junction || self.relation(term, holds).is_none())
        {
            return Some(negated(code));
        }
        match (self.pool.op(term), operands) {
            (op @ (Op::And | Op::Or), _) => {
                let parts: Vec<(Term, bool)> = operands.iter().map(|&it| (it, holds)).collect();
                let pushed = self.junction((op == Op::And) == holds, parts)?;
                // Both are printed only at the last level, or the work would double at each.
                if holds
                    || operands.iter().any(|&it| {
                        self.pool
                            .args(it)
                            .iter()
                            .any(|&it| matches!(self.pool.op(it), Op::And | Op::Or))
                    })
                {
                    return Some(pushed);
                }
                let outside = Node::Not(self.node(term, true)?.into());
                [pushed, outside].into_iter().min_by_key(|it| it.code(self.dialect).text.len())
            }
            (Op::Implies, &[a, b]) => self.junction(!holds, vec![(a, !holds), (b, holds)]),
            (Op::Ite, &[test, yes, no]) => {
                let [yes, no] = [yes, no].map(|it| Some(self.node(it, holds)?.code(self.dialect)));
                Some(Node::Leaf(self.conditional(test, yes?, no?)?))
            }
            (op @ (Op::Eq | Op::Xor | Op::Distinct), &[a, b]) if self.pool.is_bool(a) => {
                self.same_truth(a, b, (op == Op::Eq) == holds).map(Node::Leaf)
            }
            _ => match self.relation(term, holds) {
                Some(relation) => self.comparison(relation),
                None if self.dialect == Dialect::C => self.c_test(term).map(negated),
                None => self.python_test(term, holds).map(Node::Leaf),
            },
        }
    }

    fn junction(&self, conjoins: bool, parts: Vec<(Term, bool)>) -> Option<Node> {
        let (mut flat, mut pending) = (Vec::new(), parts);
        pending.reverse();
        while let Some((term, holds)) = pending.pop() {
            self.step()?;
            let operands = self.pool.args(term).iter().rev();
            match self.pool.op(term) {
                Op::Not => pending.extend(operands.map(|&it| (it, !holds))),
                op @ (Op::And | Op::Or)
                    if ((op == Op::And) == holds) == conjoins
                        && self.spellings.rank(term).is_none() =>
                {
                    pending.extend(operands.map(|&it| (it, holds)));
                }
                _ if flat.contains(&(term, holds)) => {}
                _ => flat.push((term, holds)),
            }
        }
        flat.sort_by_key(|it| self.ranks.get(&it.0));
        let mut operands = Vec::new();
        while !flat.is_empty() {
            let merged = match self.gathers.then(|| self.gathered(conjoins, &mut flat)).flatten() {
                None if self.dialect == Dialect::Python => self.merged(conjoins, &mut flat),
                found => found,
            };
            operands.push(match merged {
                Some(code) => Node::Leaf(code),
                None => {
                    let (term, holds) = flat.remove(0);
                    self.node(term, holds)?
                }
            });
        }
        Some(Node::Junction { conjoins, operands })
    }

    fn conditional(&self, test: Term, yes: Code, no: Code) -> Option<Code> {
        let test = self.node(test, true)?.code(self.dialect).at(Level::Or);
        let (yes, no) = (yes.at(Level::Or), no.at(Level::Conditional));
        let text = match self.dialect {
            Dialect::C => format!("{test} ? {yes} : {no}"),
            Dialect::Python => format!("{yes} if {test} else {no}"),
        };
        Some(Code::new(text, Level::Conditional))
    }

    /// Code whose value is the formula's truth itself, and not just something truthy.
    fn exactly(&self, term: Term, holds: bool) -> Option<Code> {
        let (term, holds) = if self.pool.op(term) == Op::Not {
            (self.pool.args(term)[0], !holds)
        } else {
            (term, holds)
        };
        if let Some(code) = self.spelled(term, holds, &[Role::Value]) {
            return Some(code);
        }
        let code = self.node(term, holds)?.code(self.dialect);
        Some(match (self.dialect, code.level) {
            (_, Level::Not | Level::Comparison | Level::Equality | Level::Order)
            | (Dialect::C, Level::And | Level::Or) => code,
            (Dialect::C, Level::Prefix) if code.text.starts_with('!') => code,
            (Dialect::C, _) => code.prefixed("!!"),
            (Dialect::Python, _) => Code::atom(format!("bool({})", code.text)),
        })
    }

    fn same_truth(&self, a: Term, b: Term, is_same: bool) -> Option<Code> {
        let [a, b] = if self.ranks.get(&b) < self.ranks.get(&a) { [b, a] } else { [a, b] };
        let level = if self.dialect == Dialect::C { Level::Equality } else { Level::Comparison };
        let written = |holds| {
            let [a, b] = [a, b].map(|it| Some(self.exactly(it, holds)?.at(Level::Prefix)));
            Some(Code::new(format!("{} {} {}", a?, if is_same { "==" } else { "!=" }, b?), level))
        };
        let plain = written(true)?;
        Some(if plain.text.contains("!!") {
            written(false).filter(|it| it.text.len() < plain.text.len()).unwrap_or(plain)
        } else {
            plain
        })
    }

    /// With any literal on the right.
    fn relation(&self, term: Term, holds: bool) -> Option<Relation> {
        let (op, &[left, right]) = (self.pool.op(term), self.pool.args(term)) else { return None };
        let op = match op {
            _ if self.pool.is_bool(left) => return None,
            Op::Eq | Op::Distinct if (op == Op::Eq) == holds => Op::Eq,
            Op::Eq | Op::Distinct => Op::Distinct,
            _ => op.negated().map(|negated| if holds { op } else { negated })?,
        };
        Some(match self.pool.value(left) {
            Some(_) => Relation { left: right, op: op.mirrored().unwrap_or(op), right: left },
            None => Relation { left, op, right },
        })
    }

    fn comparison(&self, relation: Relation) -> Option<Node> {
        let Relation { left, op, right } = relation;
        let equations = [[left, right], [right, left]]
            .into_iter()
            .filter(|_| matches!(op, Op::Eq | Op::Distinct));
        let written = equations
            .filter_map(|it| self.spelled(self.pool.find(Op::Eq, &it)?, op == Op::Eq, ANY));
        match (written.min_by_key(|it| it.text.len()), self.dialect) {
            (Some(code), _) => Some(Node::Leaf(code)),
            (None, Dialect::C) => {
                self.c_range(relation).or_else(|| self.c_comparison(relation).map(Node::Leaf))
            }
            (None, Dialect::Python) => self.python_comparison(relation).map(Node::Leaf),
        }
    }
}

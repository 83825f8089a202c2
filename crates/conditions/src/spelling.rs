//! How the author wrote each term, so that an answer can use the same words.

use entail_logic::{Op, Pool, Term, TermMap, TermSet};
use num_bigint::BigInt;
use rustc_hash::FxHashMap;

/// How tightly a text binds, in either language.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Level {
    Loosest,
    Conditional,
    Or,
    And,
    /// Python's `not`.
    Not,
    /// Python's comparisons.
    Comparison,
    BitOr,
    BitXor,
    BitAnd,
    Equality,
    Order,
    Shift,
    Sum,
    Product,
    Prefix,
    Power,
    Atom,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Code {
    pub text: String,
    pub level: Level,
}

#[derive(Clone, Debug)]
pub(crate) struct Spelling {
    pub code: Code,
    pub role: Role,
}

/// What a spelling's value is, given its term.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// Just that. In C, a bit-vector in two's complement.
    Value,
    Unsigned,
    Pointer,
    /// Anything that is truthy when the term is true.
    Truthy,
}

#[derive(Default)]
pub(crate) struct Spellings {
    of_term: TermMap<Vec<Spelling>>,
    /// By the term that a number was compared or combined with.
    numbers: FxHashMap<(Term, BigInt), Code>,
    /// When each term was first complete.
    ranks: TermMap<usize>,
    /// The operands of C's bit operators, and those of its `<` and the like.
    pub masked: TermSet,
    pub ordered: TermSet,
}

impl Code {
    pub fn new(text: impl Into<String>, level: Level) -> Code {
        Code { text: text.into(), level }
    }

    pub fn atom(text: impl Into<String>) -> Code {
        Code::new(text, Level::Atom)
    }

    /// In brackets, unless it binds at least so tightly.
    pub fn at(&self, level: Level) -> String {
        if self.level < level { format!("({})", self.text) } else { self.text.clone() }
    }

    /// In brackets, unless it binds more tightly.
    pub fn above(&self, level: Level) -> String {
        if self.level <= level { format!("({})", self.text) } else { self.text.clone() }
    }

    /// An operator that groups to the left. Mixed bit operators get the brackets that people write.
    pub fn infix(&self, operator: &str, level: Level, right: &Code) -> Code {
        let is_bitwise =
            matches!(level, Level::BitOr | Level::BitXor | Level::BitAnd | Level::Shift);
        let (left, right) = match is_bitwise {
            true if self.level == level => (self.text.clone(), right.at(Level::Prefix)),
            true => (self.at(Level::Prefix), right.at(Level::Prefix)),
            false => (self.at(level), right.above(level)),
        };
        Code::new(format!("{left} {operator} {right}"), level)
    }

    /// `-` and `~`, C's `!`, and casts.
    pub fn prefixed(&self, operator: &str) -> Code {
        let would_fuse = operator == "-" && self.text.starts_with('-');
        let operand = self.at(if would_fuse { Level::Atom } else { Level::Prefix });
        Code::new(format!("{operator}{operand}"), Level::Prefix)
    }
}

impl Spellings {
    pub fn record(&mut self, term: Term, code: Code, role: Role) {
        let rank = self.ranks.len();
        self.ranks.entry(term).or_insert(rank);
        let known = self.of_term.entry(term).or_default();
        match known.iter_mut().find(|it| it.role == role) {
            Some(it) if code.text.len() < it.code.text.len() => it.code = code,
            Some(_) => {}
            None => known.push(Spelling { code, role }),
        }
    }

    pub fn record_number(&mut self, pool: &Pool, partner: Term, number: BigInt, code: Code) {
        self.numbers.entry((unextended(pool, partner), number)).or_insert(code);
    }

    pub fn of(&self, term: Term) -> &[Spelling] {
        self.of_term.get(&term).map_or(&[], Vec::as_slice)
    }

    pub fn number(&self, pool: &Pool, partner: Term, number: &BigInt) -> Option<&Code> {
        self.numbers.get(&(unextended(pool, partner), number.clone()))
    }

    /// Whether the author set the term beside a number that starts so, such as `'` or `0x`.
    pub fn has_number_like(&self, pool: &Pool, partner: Term, start: &str) -> bool {
        let partner = unextended(pool, partner);
        self.numbers.iter().any(|(key, code)| key.0 == partner && code.text.starts_with(start))
    }

    pub fn rank(&self, term: Term) -> Option<usize> {
        self.ranks.get(&term).copied()
    }
}

fn unextended(pool: &Pool, mut term: Term) -> Term {
    while matches!(pool.op(term), Op::SignExtend(_) | Op::ZeroExtend(_) | Op::ToReal) {
        term = pool.args(term)[0];
    }
    term
}

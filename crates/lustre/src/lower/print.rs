//! Writes a term over a system's variables as Lustre.

use entail_logic::{Op, Pool, Term, Value};
use num_traits::Signed;

use super::{Lowered, Meaning};
use crate::syntax::{Binary, PREFIX};
use crate::types::Scalar;

/// Shared subterms are written out, so the text is cut off after this many bytes.
const LONGEST: usize = 10_000;
const ATOM: u8 = PREFIX + 1;

#[derive(Clone)]
enum Piece {
    Text(String),
    /// In brackets unless it binds at least so tightly.
    Term(Term, u8),
}

fn text(text: &str) -> Piece {
    Piece::Text(text.to_string())
}

impl Lowered {
    /// Latches are written `pre x`, and the first step `(true -> false)`.
    pub fn print(&self, pool: &Pool, term: Term) -> String {
        let (mut printed, mut pending) = (String::new(), vec![Piece::Term(term, 0)]);
        while let Some(piece) = pending.pop() {
            match piece {
                _ if printed.len() > LONGEST => return printed + "…",
                Piece::Text(text) => printed += &text,
                Piece::Term(term, wanted) => {
                    let (level, pieces) = self.pieces(pool, term);
                    if level < wanted {
                        printed.push('(');
                        pending.push(text(")"));
                    }
                    pending.extend(pieces.into_iter().rev());
                }
            }
        }
        printed
    }

    /// How tightly a term binds, and what it is made of.
    fn pieces(&self, pool: &Pool, term: Term) -> (u8, Vec<Piece>) {
        use Piece::Term as Part;
        if let Some(value) = pool.value(term) {
            return literal(value);
        }
        if let Some(&meaning) = self.named.get(&term) {
            return self.pieces(pool, meaning);
        }
        if let Some(symbol) = pool.as_variable(term) {
            let meaning = self.meanings.get(&term).map(|(meaning, _)| meaning);
            return meaning.map_or_else(|| (ATOM, vec![text(pool.name(symbol))]), variable);
        }
        let call = |name: &str, operands: &[Term]| {
            let operands = operands.iter().flat_map(|&a| [text(", "), Part(a, 0)]).skip(1);
            (ATOM, [text(name), text("(")].into_iter().chain(operands).chain([text(")")]).collect())
        };
        match (pool.op(term), pool.args(term)) {
            (Op::Not, &[a]) if pool.op(a) == Op::Eq => {
                self.infix(pool, Binary::Unequal, pool.args(a))
            }
            (Op::Not, &[a]) => (PREFIX, vec![text("not "), Part(a, PREFIX)]),
            (Op::Neg | Op::BvNeg, &[a]) => {
                (Binary::Minus.level(), vec![text("-"), Part(a, PREFIX)])
            }
            (Op::Ite, &[c, a, b]) if c == self.first => {
                (2, vec![Part(a, 3), text(" -> "), Part(b, 2)])
            }
            (Op::Ite, &[c, a, b]) => (
                0,
                vec![
                    text("if "),
                    Part(c, 0),
                    text(" then "),
                    Part(a, 0),
                    text(" else "),
                    Part(b, 0),
                ],
            ),
            (Op::Select, &[array, key]) => {
                (ATOM, vec![Part(array, ATOM), text("["), Part(key, 0), text("]")])
            }
            (Op::Store, &[array, key, value]) => (
                ATOM,
                vec![
                    Part(array, ATOM),
                    text("["),
                    Part(key, 0),
                    text(" := "),
                    Part(value, 0),
                    text("]"),
                ],
            ),
            (Op::Forall, [variables @ .., body]) => {
                let declared = |&it: &Term| {
                    format!(
                        "{}: {}",
                        self.print(pool, it),
                        pool.sort(it).to_string().to_lowercase()
                    )
                };
                let variables: Vec<String> = variables.iter().map(declared).collect();
                (
                    0,
                    vec![
                        Piece::Text(format!("forall ({}) ", variables.join("; "))),
                        Part(*body, Binary::Implies.level()),
                    ],
                )
            }
            (Op::BvNot, &[a]) => (PREFIX, vec![text("!"), Part(a, PREFIX)]),
            (Op::Extract(high, low), &[a]) => {
                (ATOM, vec![Part(a, ATOM), Piece::Text(format!("[{high}:{low}]"))])
            }
            (Op::ToReal, operands) => call("real", operands),
            (Op::ToInt, operands) => call("floor", operands),
            (Op::Distinct, operands @ [_, _]) => self.infix(pool, Binary::Unequal, operands),
            (op, operands) => match operator(op) {
                Some(op) => self.infix(pool, op, operands),
                None => call(op.name().0, operands),
            },
        }
    }

    fn infix(&self, pool: &Pool, op: Binary, operands: &[Term]) -> (u8, Vec<Piece>) {
        let (level, comparison) = (op.level(), op.level() == Binary::Equal.level());
        let names = operands.iter().find_map(|operand| match self.meanings.get(operand) {
            Some((_, Scalar::Enum(names))) if comparison => Some(names),
            _ => None,
        });
        let is_signed = pool.sort(operands[0]).width().is_some()
            && !matches!(op, Binary::ShiftLeft | Binary::ShiftRight)
            && pool
                .constants(operands)
                .iter()
                .any(|it| self.meanings.get(it).is_some_and(|it| it.1.is_signed()));
        let mut pieces = Vec::new();
        for (position, &operand) in operands.iter().enumerate() {
            if position > 0 {
                pieces.push(Piece::Text(format!(" {} ", op.text())));
            }
            let associates = !comparison && (position == 0) != (op == Binary::Implies);
            let same =
                matches!(op, Binary::And | Binary::Or) && operator(pool.op(operand)) == Some(op);
            pieces.push(match names.and_then(|names| names.name_of(pool.value(operand)?)) {
                Some(name) => text(name),
                None if let Some(bits) =
                    pool.value(operand).and_then(Value::as_bits).filter(|_| is_signed) =>
                {
                    Piece::Text(format!("(sint@<{}> {})", bits.width(), bits.signed()))
                }
                None => Piece::Term(operand, level + u8::from(!associates && !same)),
            });
        }
        (level, pieces)
    }
}

fn variable(meaning: &Meaning) -> (u8, Vec<Piece>) {
    use Piece::Term as Part;
    match *meaning {
        Meaning::Named(ref name) | Meaning::Outside(ref name) => (ATOM, vec![text(name)]),
        Meaning::Previous { of, clock: Term::TRUE } => {
            (PREFIX, vec![text("pre "), Part(of, PREFIX)])
        }
        Meaning::Previous { of, clock } => (
            PREFIX,
            vec![text("pre ("), Part(of, PREFIX), text(" when "), Part(clock, PREFIX), text(")")],
        ),
        Meaning::First { clock: Term::TRUE } => (ATOM, vec![text("(true -> false)")]),
        Meaning::First { clock } => {
            (ATOM, vec![text("((true -> false) when "), Part(clock, PREFIX), text(")")])
        }
    }
}

fn literal(value: &Value) -> (u8, Vec<Piece>) {
    if let Value::Bits(bits) = value {
        return (ATOM, vec![Piece::Text(format!("(uint@<{}> {})", bits.width(), bits.unsigned()))]);
    }
    let written = Scalar::Real.text(value);
    let negative = value.to_rational().is_some_and(|number| number.is_negative());
    match written.split_once('/') {
        Some((above, below)) => (ATOM, vec![Piece::Text(format!("({above}.0 / {below}.0)"))]),
        None => (if negative { Binary::Minus.level() } else { ATOM }, vec![Piece::Text(written)]),
    }
}

fn operator(op: Op) -> Option<Binary> {
    super::operators::MEANINGS.iter().find(|(_, meanings)| meanings.contains(&op)).map(|it| it.0)
}

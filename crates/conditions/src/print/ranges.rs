//! Numbers as the author wrote them, and Python's `0 < x <= 20` and `x in (1, 2, 3)`.

use entail_logic::{Op, Term};
use num_bigint::BigInt;

use super::{Printer, Relation, sign};
use crate::spelling::{Code, Level};

impl Printer<'_> {
    /// `c >= '0'` for `c > 47`: the same bound on integers, with a number that the input has.
    pub(super) fn familiar(&self, partner: Term, op: Op, number: BigInt) -> (&'static str, BigInt) {
        let (other_sign, step) = match sign(op) {
            "<" => ("<=", -1),
            "<=" => ("<", 1),
            ">" => (">=", 1),
            ">=" => (">", -1),
            same => return (same, number),
        };
        let is_known =
            |number: &BigInt| self.spellings.number(self.pool, partner, number).is_some();
        let neighbour = &number + step;
        if !is_known(&number) && is_known(&neighbour) {
            (other_sign, neighbour)
        } else {
            (sign(op), number)
        }
    }

    /// Takes the first part out, with those that can be written as one with it.
    pub(super) fn merged(&self, conjoins: bool, parts: &mut Vec<(Term, bool)>) -> Option<Code> {
        let relation = |&(term, holds): &(Term, bool)| self.relation(term, holds);
        let first = relation(&parts[0])?;
        if first.op == if conjoins { Op::Distinct } else { Op::Eq } {
            let is_alike = |it: &Relation| {
                (it.left, it.op) == (first.left, first.op)
                    && (self.pool.value(it.right).is_some()
                        || self.gathers && self.constant_name(it.right).is_some())
            };
            let alike: Vec<Relation> = parts.iter().filter_map(relation).filter(is_alike).collect();
            let apart = parts.iter().filter(|it| relation(it).is_some_and(|it| is_alike(&it)));
            let length: usize = apart
                .map(|it| Some(self.node(it.0, it.1)?.code(self.dialect).text.len() + 4))
                .sum::<Option<_>>()?;
            let values: Vec<String> =
                alike.iter().map(|it| Some(self.python_bound(*it)?.1)).collect::<Option<_>>()?;
            let (subject, word) = (
                self.python_value(first.left)?.above(Level::Comparison),
                if conjoins { "not in" } else { "in" },
            );
            let text = format!("{subject} {word} ({})", values.join(", "));
            (is_alike(&first) && alike.len() > 1 && text.len() + 4 <= length).then_some(())?;
            parts.retain(|it| !relation(it).is_some_and(|it| is_alike(&it)));
            return Some(Code::new(text, Level::Comparison));
        }
        let mirrored =
            |it: Relation| Some(Relation { left: it.right, op: it.op.mirrored()?, right: it.left });
        let is_lower = |it: &Relation| sign(it.op).starts_with('>');
        let ways = |it: Relation| mirrored(it).into_iter().flat_map(move |mirrored| [it, mirrored]);
        let is_subject = |it: &Relation| self.pool.value(it.left).is_none() && conjoins;
        let (at, one, other) = ways(first).filter(is_subject).find_map(|one| {
            let others =
                parts.iter().enumerate().skip(1).filter_map(|(at, it)| Some((at, relation(it)?)));
            let mut others = others.flat_map(|(at, it)| ways(it).map(move |it| (at, it)));
            others
                .find(|(_, it)| it.left == one.left && is_lower(it) != is_lower(&one))
                .map(|(at, it)| (at, one, it))
        })?;
        let [lower, upper] = if is_lower(&one) { [one, other] } else { [other, one] };
        let ((above, least), (below, most)) =
            (self.python_bound(lower)?, self.python_bound(upper)?);
        let subject = self.python_value(lower.left)?.above(Level::Comparison);
        parts.remove(at);
        parts.remove(0);
        Some(Code::new(
            format!("{least} {} {subject} {below} {most}", above.replace('>', "<")),
            Level::Comparison,
        ))
    }
}

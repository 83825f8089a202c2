//! Neighbours that are one test of several cases: `flags & (A | B)`, `s.endswith(("a", "b"))`
//! and `isinstance(x, (int, float))`.

use entail_logic::{ListOp, Op, Term};

use super::Printer;
use crate::Dialect;
use crate::spelling::{Code, Level, Role};

impl Printer<'_> {
    /// Takes the first parts out, if they are such cases or the negations of such.
    pub(super) fn gathered(&self, conjoins: bool, parts: &mut Vec<(Term, bool)>) -> Option<Code> {
        let mut cases = parts.iter().map_while(|&(term, holds)| match self.dialect {
            Dialect::C => self.c_masking(term).filter(|_| holds == conjoins),
            Dialect::Python => self.python_case(term).filter(|_| holds != conjoins),
        });
        let (head, first) = cases.next()?;
        let others = cases.take_while(|it| it.0 == head).map(|it| it.1);
        let all: Vec<String> =
            [first].into_iter().chain(others).map(|it| it.at(Level::Prefix)).collect();
        if all.len() < 2 {
            return None;
        }
        parts.drain(..all.len());
        Some(match self.dialect {
            Dialect::C => {
                let any = Code::new(format!("{head} & ({})", all.join(" | ")), Level::BitAnd);
                if conjoins { any.prefixed("!") } else { any }
            }
            Dialect::Python => {
                let any = format!("{head}({}))", all.join(", "));
                if conjoins { Code::new(format!("not {any}"), Level::Not) } else { Code::atom(any) }
            }
        })
    }

    /// A call up to its last argument, for which a tuple may stand, and that argument.
    fn python_case(&self, term: Term) -> Option<(String, Code)> {
        if let (Op::String(op @ (ListOp::PrefixOf | ListOp::SuffixOf)), &[affix, text]) =
            (self.pool.op(term), self.pool.args(term))
        {
            self.pool.value(affix)?;
            let method = if op == ListOp::PrefixOf { "startswith" } else { "endswith" };
            let head = format!("{}.{method}(", self.python_value(text)?.at(Level::Atom));
            return Some((head, self.python_value(affix)?));
        }
        let call = self.spelled(term, true, &[Role::Value]).filter(|it| it.level == Level::Atom)?;
        let arguments = call.text.strip_prefix("isinstance(")?.strip_suffix(')')?;
        let (subject, class) = arguments.rsplit_once(", ")?;
        is_dotted_name(class).then(|| (format!("isinstance({subject}, "), Code::atom(class)))
    }

    /// Such as `LIMIT` or `Color.RED`, which needs no guard.
    pub(super) fn constant_name(&self, term: Term) -> Option<Code> {
        self.spelled(term, true, &[Role::Value, Role::Unsigned]).filter(|it| {
            let starts_large = |part: &str| part.starts_with(char::is_uppercase);
            is_dotted_name(&it.text) && it.text.split('.').all(starts_large)
        })
    }
}

fn is_dotted_name(text: &str) -> bool {
    text.chars().all(|c| c.is_alphanumeric() || "_.".contains(c))
}

//! The formula of a script: what its checks see.

use super::literals::wrapped_literal;
use super::{Command, Reader, Syntax, after_exit};
use crate::formula::located_warnings;
use crate::{Fault, Formula, Span, Term, TermMap, TermSet};

/// The assertions in force. It keeps count of how they differ from those that the first check saw,
/// so that a further check takes no pass over them.
#[derive(Default)]
struct Stack {
    /// Each with its place and its level of `push`.
    entries: Vec<(Term, Span, u64)>,
    copies: TermMap<usize>,
    first_seen: TermSet,
    differences: usize,
}

impl Stack {
    fn push(&mut self, term: Term, span: Span, level: u64) {
        self.entries.push((term, span, level));
        let copies = self.copies.entry(term).or_default();
        *copies += 1;
        if *copies == 1 {
            self.count_change(term, true);
        }
    }

    /// Returns the place of the earliest assertion that goes.
    fn truncate(&mut self, height: usize) -> Option<Span> {
        let gone = self.entries.split_off(height);
        for &(term, ..) in &gone {
            let copies = self.copies.entry(term).or_default();
            *copies -= 1;
            if *copies == 0 {
                self.count_change(term, false);
            }
        }
        gone.first().map(|&(_, span, _)| span)
    }

    fn count_change(&mut self, term: Term, is_in_force: bool) {
        match self.first_seen.contains(&term) == is_in_force {
            _ if term == Term::TRUE => {}
            true => self.differences -= 1,
            false => self.differences += 1,
        }
    }

    fn parts(&self) -> Vec<(Term, Span)> {
        self.entries.iter().map(|&(term, span, _)| (term, span)).collect()
    }

    fn mark_as_seen(&mut self) {
        self.first_seen = self.entries.iter().map(|&(term, ..)| term).collect();
        self.differences = 0;
    }
}

/// Without a check, the formula is what one at the end would see.
pub(crate) fn read_assertions(reader: &mut Reader, text: &str) -> Result<Formula, Fault> {
    let syntax = Syntax::parse(text)?;
    let (mut stack, mut seen) = (Stack::default(), None);
    let (mut assertions, mut is_script) = (0, syntax.top_level().next().is_some());
    let (mut unchecked, mut taken_back, mut query) = (None, None, None);
    for sexp in syntax.top_level() {
        let command = if reader.is_lone_term(sexp) {
            is_script = false;
            Command::Assert(reader.formula(sexp)?)
        } else {
            reader.command(sexp)?
        };
        let (span, level) = (sexp.span(), reader.level());
        match command {
            Command::Assert(term) => {
                stack.push(term, span, level);
                unchecked = unchecked.or(Some(span));
                assertions += 1;
            }
            Command::Check(assumptions) => {
                let height = stack.entries.len();
                is_script &= assumptions.is_empty();
                assumptions.into_iter().for_each(|term| stack.push(term, span, level));
                if seen.is_none() {
                    seen = Some(stack.parts());
                    stack.mark_as_seen();
                } else if stack.differences > 0 {
                    return Err(several_formulas(sexp.head().unwrap_or_default(), span));
                }
                stack.truncate(height);
                unchecked = None;
            }
            Command::Pop(_) => {
                let height = stack.entries.partition_point(|&(.., made_at)| made_at <= level);
                taken_back = taken_back.or(stack.truncate(height));
            }
            Command::Reset => taken_back = taken_back.or(stack.truncate(0)),
            Command::Exit => break,
            Command::Other if matches!(sexp.head(), Some("simplify" | "eval")) => {
                query = Some(span)
            }
            Command::Push(_) | Command::Other => {}
        }
    }
    let left_out = match seen {
        Some(_) => unchecked.map(after_the_last_check),
        None => taken_back.map(|span| {
            Fault::new(span, "this assertion is taken back, so it is no part of the formula")
                .with_hint("put a `check-sat` where the formula is complete")
        }),
    };
    let unasserted = query.filter(|_| assertions == 0).map(|span| {
        Fault::new(span, "this term is not asserted, so it is no part of the formula")
            .with_hint("write `assert`, or run the script with solve")
    });
    let mut parts = seen.unwrap_or_else(|| stack.parts());
    if parts.len() != assertions {
        is_script = false;
        parts.extend(parts.is_empty().then_some((Term::TRUE, Span::default())));
    }
    let term = reader.pool.and(parts.iter().map(|&(term, _)| term));
    let warnings = [left_out, unasserted, after_exit(&syntax), wrapped_literal(&syntax)];
    let warnings = located_warnings(text, warnings.into_iter().flatten().collect());
    Ok(Formula { term, parts, assumed: Vec::new(), is_script, warnings })
}

fn several_formulas(command: &str, span: Span) -> Fault {
    let message = format!(
        "this `{command}` sees another formula than the first check, so the script states several formulas"
    );
    Fault::new(span, message).with_hint("keep one check, or run the script with solve")
}

pub(crate) fn after_the_last_check(assertion: Span) -> Fault {
    Fault::new(assertion, "no check sees the assertions from here on, so they are left out")
        .with_hint("move the last `check-sat` below them")
}

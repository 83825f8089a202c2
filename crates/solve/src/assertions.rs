//! The assertions in force at each point of a script: as text, and as terms while our reader can
//! follow.

use entail_logic::smtlib::{Command, Reader, Sexp};
use entail_logic::{Fault, Pool, Term};

pub(super) struct Assertions<'p, 's> {
    reader: Reader<'p>,
    /// The reader has understood every command so far.
    understood: bool,
    /// Each with its level of `push`.
    stack: Vec<(u64, Sexp<'s>, Term)>,
    level: u64,
    assumptions: Vec<Term>,
    /// The script asserts in a way that `stack` does not hold.
    has_hidden: bool,
}

/// What a check takes to be true besides the assertions.
pub(super) fn assumptions_of(check: Sexp) -> Vec<Sexp> {
    let items = check.items();
    match check.head() {
        Some("check-sat-assuming") => items[1..].iter().flat_map(|list| list.children()).collect(),
        Some("check-sat-using") => {
            items.into_iter().skip(2).take_while(|item| !item.text().starts_with(':')).collect()
        }
        _ => items[1..].to_vec(),
    }
}

impl<'p, 's> Assertions<'p, 's> {
    pub fn new(pool: &'p mut Pool) -> Self {
        let (stack, assumptions) = (Vec::new(), Vec::new());
        Assertions {
            reader: Reader::new(pool),
            understood: true,
            stack,
            level: 0,
            assumptions,
            has_hidden: false,
        }
    }

    /// Returns our reader's complaint, which is better placed and worded than a solver's.
    pub fn follow(&mut self, command: Sexp<'s>) -> Option<Fault> {
        let is_objective = matches!(command.head(), Some("minimize" | "maximize" | "assert-soft"));
        let read = (self.understood && !is_objective).then(|| self.reader.command(command));
        let mut asserted = Term::TRUE;
        match &read {
            Some(Ok(Command::Assert(term))) => asserted = *term,
            Some(Ok(Command::Check(assumptions))) => self.assumptions.clone_from(assumptions),
            Some(Err(_)) => self.understood = false,
            _ => {}
        }
        let operand = command.children().nth(1);
        let levels = operand.and_then(|count| count.text().parse().ok()).unwrap_or(1);
        match (command.head(), operand) {
            (Some("assert"), Some(formula)) => self.stack.push((self.level, formula, asserted)),
            (Some("assert-not"), _) => self.has_hidden = true,
            (Some("push"), _) => self.level += levels,
            (Some("pop"), _) => {
                self.level = self.level.saturating_sub(levels);
                while self.stack.pop_if(|(level, ..)| *level > self.level).is_some() {}
            }
            (Some("reset"), _) => (self.stack, self.level) = (Vec::new(), 0),
            // Z3 keeps the levels.
            (Some("reset-assertions"), _) => self.stack.clear(),
            _ => {}
        }
        read?.err().filter(|fault| !fault.unsupported)
    }

    /// The answer to `get-assertions`, which Z3 as a library does not give.
    pub fn listing(&self) -> String {
        let texts: Vec<String> = self.stack.iter().map(|(_, text, _)| text.spelled()).collect();
        format!("({})\n", texts.join("\n "))
    }

    /// With the assumptions of the check just followed.
    pub fn terms(&self, check: Sexp) -> Option<(&Pool, Vec<Term>)> {
        let terms =
            self.stack.iter().map(|&(.., term)| term).chain(self.assumptions.iter().copied());
        let is_complete = self.understood && assumptions_of(check).len() == self.assumptions.len();
        is_complete.then(|| (&*self.reader.pool, terms.collect()))
    }

    /// `None` if they are not all known.
    pub fn stated(&self) -> Option<impl Iterator<Item = Sexp<'s>>> {
        (!self.has_hidden).then(|| self.stack.iter().map(|&(_, text, _)| text))
    }

    pub fn texts(&self, check: Sexp<'s>) -> Option<Vec<Sexp<'s>>> {
        Some(self.stated()?.chain(assumptions_of(check)).collect())
    }
}

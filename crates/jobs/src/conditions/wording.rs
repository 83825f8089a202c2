//! Finds a short text for a formula that is proved safe to paste in place of a condition.
//!
//! The simplifier knows nothing of evaluation order, so its formula may have lost a guard or moved
//! it. Then the search starts from the input's own operands, and leaves out what the proof allows.

use entail_check::{Checker, Decision, decide};
use entail_conditions::{Condition, Conditions, Draft, Order};
use entail_logic::{Op, Pool, Term};
use entail_solver::{Budget, Context};

/// Operands that are tried without, in one draft.
const OMISSIONS: usize = 60;

pub(crate) struct Wording<'a> {
    pub context: &'a Context,
    pub pool: &'a mut Pool,
    pub conditions: &'a mut Conditions,
    pub input: &'a Condition,
    pub formula: Term,
    pub budget: Budget,
}

impl Wording<'_> {
    /// The formula as it stands, in an order that keeps its guards.
    pub fn direct(&mut self) -> Option<Draft> {
        let drafts = [Order::Input, Order::Formula]
            .map(|it| self.conditions.draft(self.pool, self.formula, it));
        drafts.into_iter().flatten().find(|it| self.is_safe(&it.text()))
    }

    /// For a formula that is equivalent to the input.
    pub fn shortest(&mut self, direct: Option<Draft>) -> Option<String> {
        let (input, formula) = (self.input.truth, self.formula);
        let is_lacking = direct.as_ref().is_none_or(|it| it.text().len() >= self.input.text.len());
        let mut texts: Vec<String> = direct.map(|it| self.pruned(it)).into_iter().collect();
        // The formula's new parts may take the place of some of the input's, after its guards.
        let op = if self.pool.op(input) == Op::Or { Op::Or } else { Op::And };
        let mixed =
            (is_lacking && input != formula).then(|| self.pool.junction(op, [input, formula]));
        for start in [mixed, Some(input)].into_iter().flatten() {
            let draft = self.conditions.draft(self.pool, start, Order::Formula);
            let draft = draft.filter(|it| !texts.contains(&it.text()) && self.is_safe(&it.text()));
            let Some(draft) = draft else { continue };
            texts.push(self.pruned(draft.clone()));
            if start == input {
                texts.push(self.pruned_from_the_end(draft).text());
            }
        }
        // On a tie, the input's own order and spellings are better than the simplifier's.
        let text = texts.into_iter().rev().min_by_key(String::len)?;
        Some(self.gathered(&text).unwrap_or(text))
    }

    /// It comes last, since no case can be left out of what is gathered.
    fn gathered(&mut self, text: &str) -> Option<String> {
        let meaning = self.conditions.reread(self.pool, text).ok()?.truth;
        let gathered = self.conditions.draft(self.pool, meaning, Order::Gathered)?.text();
        (gathered.len() < text.len() && self.is_equivalent(&gathered) && self.is_safe(&gathered))
            .then_some(gathered)
    }

    fn pruned(&mut self, mut draft: Draft) -> String {
        let (mut position, operands) = (0, draft.operands());
        for _ in 0..OMISSIONS {
            match self.without(&draft, position) {
                Some(smaller) => draft = smaller,
                None => position += 1,
            }
        }
        // A guard is free to go once what it guarded has gone.
        if draft.operands() < operands { self.pruned_from_the_end(draft) } else { draft }.text()
    }

    /// Of operands that make each other needless, this keeps those that the author wrote first.
    fn pruned_from_the_end(&mut self, draft: Draft) -> Draft {
        let positions = (0..draft.operands()).rev().take(OMISSIONS);
        positions.fold(draft, |draft, position| self.without(&draft, position).unwrap_or(draft))
    }

    fn without(&mut self, draft: &Draft, position: usize) -> Option<Draft> {
        let smaller = draft.without(position)?;
        let text = smaller.text();
        (self.is_equivalent(&text) && self.is_safe(&text)).then_some(smaller)
    }

    /// Also where the input crashes: leaving out a test that comes too late would hide the mistake.
    fn is_equivalent(&mut self, text: &str) -> bool {
        if self.budget.is_spent() {
            return false;
        }
        let Ok(read) = self.conditions.reread(self.pool, text) else { return false };
        let differs = self.pool.app(Op::Xor, &[read.truth, self.formula]);
        matches!(
            decide(self.context, self.pool, differs, &self.budget.share(0.2)),
            Decision::Unsatisfiable
        )
    }

    fn is_safe(&mut self, text: &str) -> bool {
        let budget = self.budget.share(0.4);
        let checker = Checker::interim(self.context, &budget);
        checker.replacement(self.pool, self.conditions, self.input, self.formula, text).is_ok()
    }
}

//! That a text in C or Python can be pasted in place of a condition.

use entail_conditions::{Condition, Conditions, Danger};
use entail_logic::{Pool, Term};

use crate::certificate::Claims;
use crate::{Checked, Checker, Unproved};

impl Checker<'_> {
    /// Reads the text as the `input` was read. Wherever the input is defined, the text must be
    /// defined too, and be true just when the `formula` is.
    ///
    /// Overflow is claimed apart, so that an input which overflows still keeps its guards.
    pub fn replacement(
        &self,
        pool: &mut Pool,
        conditions: &mut Conditions,
        input: &Condition,
        formula: Term,
        text: &str,
    ) -> Result<Checked<Condition>, Unproved> {
        let unreadable = |why| Unproved::Refuted(format!("`{text}` can be read ({why})."));
        let pasted = conditions.reread(pool, text).map_err(|fault| unreadable(fault.message))?;
        let both = [input, &pasted];
        let [input_runs, text_runs] = both.map(|it| it.avoids(pool, |it| it != Danger::Overflow));
        let [input_fits, text_fits] = both.map(|it| it.avoids(pool, |it| it == Danger::Overflow));

        let mut claims = Claims::default();
        let agrees = pool.eq(pasted.truth, formula);
        let comment = format!("Where the input is defined, `{text}` means what the output does.");
        claims.claim(comment, pool.implies(input_runs, agrees));
        if text_runs != Term::TRUE {
            let comment = "It evaluates nothing that may fail, unless the input does too.";
            claims.claim(comment, pool.implies(input_runs, text_runs));
        }
        if text_fits != Term::TRUE {
            let input_is_defined = pool.and([input_runs, input_fits]);
            let comment = "It does not overflow, unless the input does too.";
            claims.claim(comment, pool.implies(input_is_defined, text_fits));
        }
        self.prove(pool, claims, pasted)
    }
}

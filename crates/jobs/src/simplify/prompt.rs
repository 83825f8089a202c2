//! What a language model is told: the task, and why its last proposal was rejected.

use entail_api::{Attempt, Prompt};

/// The words by which a model gives up.
pub(super) const NONE_SMALLER: &str = "no smaller formula";
/// Values of a countermodel that are sent back.
const VALUES_TOLD: usize = 50;

pub(super) struct Task<'a> {
    /// Reprinted, so that no comment of the user's reaches the model.
    pub script: &'a str,
    /// Quoted for SMT-LIB. `None` if all are kept.
    pub kept: Option<Vec<String>>,
    pub takes_weaker: bool,
    pub max_chars: Option<usize>,
}

pub(super) fn first(prompt: Prompt, task: &Task) -> String {
    let Task { script, kept, takes_weaker, max_chars } = task;
    let mut demand = match (kept.as_ref().map(|names| names.join(" ")), takes_weaker) {
        (None, true) => "It must follow from the original, and should be equivalent to it.".into(),
        (None, false) => "It must be equivalent to the original.".into(),
        (Some(kept), true) => format!(
            "It must follow from the original, and should keep all that the original says about \
             these symbols: [{kept}]. Leave the other symbols out."
        ),
        (Some(kept), false) => format!(
            "It must follow from the original, and allow exactly the same values of these \
             symbols: [{kept}]. Leave the other symbols out where you can."
        ),
    };
    if let Some(most) = max_chars {
        demand += &format!(" Aim for at most {most} characters, declarations included.");
    }
    let faithful = match (kept, takes_weaker) {
        (_, true) => "",
        (None, false) => ", and the other way round",
        (Some(_), false) => ", and yours allows no other values of the symbols named above",
    };
    match prompt {
        Prompt::Short => format!(
            "Write a shorter version of this SMT-LIB formula. {demand} Reply with SMT-LIB only, or \
             with \"{NONE_SMALLER}\".\n\n{script}"
        ),
        Prompt::Detailed => format!(
            "The SMT-LIB script below summarises a block of a program for a verifier: it tells what \
             holds after the block, or what leads from the block to an error. Write a shorter \
             formula that the verifier can use instead. {demand}\n\n\
             Look for conditions that others imply, cases that can be merged, and variables that \
             only pass a value on. Before you reply, make sure that:\n\
             1. every assignment that satisfies the original satisfies your formula{faithful};\n\
             2. it has only the original's symbols, spelled alike and with the same sorts;\n\
             3. it is valid SMT-LIB 2, with balanced parentheses;\n\
             4. it has fewer characters than the original.\n\n\
             A solver will check all four. Reply with one (assert ...) command and no explanation; \
             the declarations need not be repeated. If you find nothing shorter, reply \
             \"{NONE_SMALLER}\".\n\n{script}"
        ),
    }
}

pub(super) fn objection(attempt: &Attempt) -> String {
    let mut text = format!("That was rejected: {}.\n", attempt.reason);
    let values = attempt.countermodel.iter().flatten().take(VALUES_TOLD);
    text.extend(values.map(|(name, value)| format!("{name} = {value}\n")));
    text + &format!("Reply with a corrected formula in SMT-LIB only, or with \"{NONE_SMALLER}\".")
}

//! The result of `simplify` in words, and its formula in the notation that the user wrote.

use entail_api::{Attempt, Language, ModelValues, Request, SimplifyAnswer};
use entail_logic::{Notation, Pool, infix, infix_value, pasted, read_formulas};
use entail_present::prelude::*;

/// That of the input.
pub fn notation(request: &Request) -> Notation {
    match request.language {
        Some(Language::Smtlib) => Notation::SmtLib,
        Some(_) => Notation::Infix,
        None => Notation::of(&pasted::unwrapped(&request.input)),
    }
}

pub fn formula(answer: &SimplifyAnswer, request: &Request) -> String {
    if let Some(code) = &answer.code {
        return code.text.clone();
    }
    if notation(request) == Notation::SmtLib {
        return answer.output.clone();
    }
    // The parts that gave a symbol's sort away may be gone.
    let needed = declarations(&answer.output, Notation::SmtLib);
    let is_clear = needed == declarations(&answer.infix, Notation::Infix);
    let lines = needed.into_iter().filter(|_| !is_clear).map(|line| line + ";\n");
    lines.chain([answer.infix.clone()]).collect()
}

/// Those of the text's symbols, sorted.
fn declarations(text: &str, notation: Notation) -> Vec<String> {
    let mut pool = Pool::new();
    let Ok(formulas) = read_formulas(&mut pool, &[text], Some(notation)) else { return Vec::new() };
    if !formulas[0].warnings.is_empty() {
        return Vec::new();
    }
    let mut lines = infix::declarations(&pool, &pool.symbols(&[formulas[0].term]));
    lines.sort();
    lines
}

/// All that the headline and the formula leave unsaid.
pub fn details(answer: &SimplifyAnswer) -> String {
    let (before, after) = (answer.before, answer.after);
    let passes = answer.passes.iter().map(|pass| format!("{} {}", pass.name, pass.chars));
    let mut text = format!(
        "In SMT-LIB: {} → {} characters, {} → {} nodes\nPasses, in SMT-LIB: {}\n",
        before.chars,
        after.chars,
        before.nodes,
        after.nodes,
        passes.collect::<Vec<_>>().join(" → ")
    );
    text.extend(answer.shortest.iter().map(|claim| claim.sentence() + "\n"));
    if !answer.remaining.is_empty() {
        text += &format!("Not eliminated: {}\n", answer.remaining.join(", "));
    }
    let removed = answer.removed.iter().map(|part| format!("{}: {}", part.infix, part.reason));
    let sections = [
        ("Removed", removed.collect()),
        ("Needed for the goal", answer.needed.clone().unwrap_or_default()),
        ("Dropped or weakened", answer.dropped.clone()),
        ("Newly admitted", assignments(answer.admitted.as_ref())),
        ("Language model", (1..).zip(&answer.attempts).flat_map(attempt_lines).collect()),
    ];
    for (title, lines) in sections.iter().filter(|(_, lines)| !lines.is_empty()) {
        text += &format!("{title}:\n");
        text.extend(lines.iter().map(|line| format!("  {line}\n")));
    }
    text
}

fn assignments(values: Option<&ModelValues>) -> Vec<String> {
    let values = values.into_iter().flatten();
    values.map(|(name, value)| format!("{name} = {}", infix_value(value))).collect()
}

/// A model's or a service's text must not steer the terminal.
fn attempt_lines((number, attempt): (usize, &Attempt)) -> Vec<String> {
    let Attempt { kind, reason, latency_ms, .. } = attempt;
    let mut lines = vec![format!("{number}. {} after {latency_ms:.0} ms: {reason}", kind.label())];
    let values = assignments(attempt.countermodel.as_ref());
    lines.extend((!values.is_empty()).then(|| format!("   {}", values.join(", "))));
    let reply = attempt.reply.iter().flat_map(|reply| reply.lines());
    lines.extend(reply.map(|line| format!("   > {line}")));
    lines.iter().map(|line| line.replace(char::is_control, " ")).collect()
}

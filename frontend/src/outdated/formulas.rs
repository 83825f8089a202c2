//! Finds the formulas that today's readers take, but not as 0.1.0 did.

use entail_api::{Answer, Job, Report, Request, Run, Source};
use entail_logic::smtlib::Syntax;
use entail_logic::{Formula, Notation, Pool, Symbol, infix, read_formulas, read_query};

use super::RELEASE;
use crate::jobs;

/// If so, the run's texts must not be shown as today's reader sees them.
pub fn is_read_otherwise(run: &Run) -> bool {
    let request = &run.request;
    let has_formulas =
        jobs::language(request).is_none() && !matches!(request.job(), Job::Solve | Job::Trim);
    let report = run.result.as_ref().and_then(|outcome| outcome.report());
    let report = report.filter(|_| run.versions.entail == RELEASE && has_formulas);
    report.is_some_and(|report| differs(request, report) == Some(true))
}

/// `None` if the texts are refused.
fn differs(request: &Request, report: &Report) -> Option<bool> {
    let pool = &mut Pool::new();
    let texts: Vec<&str> = Source::ALL.iter().filter_map(|&source| request.text(source)).collect();
    if let Answer::Mpa(answer) = &report.answer {
        let query =
            read_query(pool, &request.input, request.text(Source::Predicates), None).ok()?;
        let terms = query.predicates.iter().map(|&(term, _)| term).chain([query.context]);
        let printed: Vec<String> = terms.map(|term| infix::line(pool, term)).collect();
        return Some(
            query.predicates.len() != answer.predicates.len()
                || guesses_otherwise(pool, &query.assumed, report)
                || texts.iter().map(|text| written_bit_operators(text)).sum::<usize>()
                    > bit_operators(&printed.join("\n")),
        );
    }
    let formulas = read_formulas(pool, &texts, None).ok()?;
    let assumed: Vec<Symbol> = formulas.iter().flat_map(|it| it.assumed.clone()).collect();
    let has_changed = |(text, formula): (&&str, &Formula)| match Notation::of(text) {
        Notation::SmtLib => {
            !formula.is_script
                && has_command(text, &["pop", "reset", "check-sat", "check-sat-assuming"])
        }
        Notation::Infix => {
            let written = written_bit_operators(text);
            written > 0 && written > bit_operators(&infix::line(pool, formula.term))
        }
    };
    Some(guesses_otherwise(pool, &assumed, report) || texts.iter().zip(&formulas).any(has_changed))
}

/// 0.1.0 noted the sorts that it guessed. It took `And` and `min` for unknown functions, and what
/// stood beside `&` for bit-vectors.
fn guesses_otherwise(pool: &Pool, assumed: &[Symbol], report: &Report) -> bool {
    let mut noted = report.notes.iter().filter_map(|note| note.strip_prefix("Assumed sorts: "));
    let guessed = infix::declarations(pool, assumed).join(", ") + ".";
    noted.any(|noted| noted.replace('`', "") != guessed.replace('`', ""))
}

/// For 0.1.0, each of them worked on bits.
fn written_bit_operators(text: &str) -> usize {
    let code = text.lines().map(|line| line.split("//").next().unwrap_or_default());
    let code = code.filter(|line| !line.trim_start().starts_with(';'));
    if Notation::of(text) == Notation::Infix { code.map(bit_operators).sum() } else { 0 }
}

fn bit_operators(text: &str) -> usize {
    text.replace("&&", "").replace("||", "").matches(['&', '|']).count()
}

pub fn has_command(script: &str, names: &[&str]) -> bool {
    Syntax::parse(script).is_ok_and(|syntax| {
        syntax.top_level().filter_map(|command| command.head()).any(|head| names.contains(&head))
    })
}

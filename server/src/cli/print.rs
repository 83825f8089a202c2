//! Prints an outcome, for scripts or for people, and gives the exit status that goes with it.

use std::io::{self, ErrorKind, IsTerminal, Write};

use entail_api::{Answer, AsRead, Language, Outcome, Report, Request, Source};
use entail_present::Tone;
use entail_present::prelude::*;
use entail_present::verify::race_summary;

use super::files::Files;
use super::{excerpt, sequences, simplified};

const READ_CHARS: usize = 300;

pub fn json(outcome: &Outcome) -> u8 {
    exit_status(outcome.headline().tone, json_line(outcome))
}

pub fn json_line(value: &impl serde::Serialize) -> io::Result<()> {
    to_standard_output(&(serde_json::to_string(value)? + "\n"))
}

pub fn for_people(outcome: &Outcome, request: &Request, files: &Files) -> u8 {
    let tone = outcome.headline().tone;
    let report = match outcome {
        Outcome::Answered(report) => report,
        Outcome::Failed { error } => {
            to_standard_error(&(excerpt::render(error, request, files) + &language_hint(request)));
            return exit_status(tone, Ok(()));
        }
    };
    let headline = opening(report, request, files);
    let (mut text, details) = match &report.answer {
        Answer::Simplify(answer) => {
            (simplified::formula(answer, request), simplified::details(answer))
        }
        Answer::Sequences(answer) => (sequences::details(answer), String::new()),
        Answer::Explain(answer) => (report.text() + &answer.settings_text(), String::new()),
        _ => (report.text(), String::new()),
    };
    if !text.is_empty() && !text.ends_with('\n') {
        text.push('\n');
    }
    let notes: String = report.notes.iter().map(|note| format!("note: {note}\n")).collect();
    let hint = if report.warnings.is_empty() { String::new() } else { language_hint(request) };
    let notes = report.answer.recording_text() + &notes + &hint;

    // The formula or script output stands alone on standard output, so that it can be piped on.
    let written = if matches!(report.answer, Answer::Solve(_) | Answer::Simplify(_)) {
        to_standard_error(&headline);
        let written = to_standard_output(&text);
        to_standard_error(&(details + &notes));
        written
    } else {
        to_standard_output(&[headline, text, notes].concat())
    };
    // The winner can differ from run to run, which a script should not have to allow for.
    if let Some(summary) = race_summary(&report.engines).filter(|_| io::stderr().is_terminal()) {
        to_standard_error(&format!("{summary}.\n"));
    }
    exit_status(tone, written)
}

/// For a condition from a program that was read as infix.
fn language_hint(request: &Request) -> String {
    let is_open = request.language.is_none() && request.job().reads_conditions();
    let mut texts = Source::ALL.iter().filter(|_| is_open).filter_map(|&it| request.text(it));
    texts.find_map(Language::of_condition).map_or(String::new(), |it| {
        format!(
            "note: this looks like {}; to read it so, add --language {}\n",
            it.title(),
            it.name()
        )
    })
}

/// The verdict, and all that qualifies it.
fn opening(report: &Report, request: &Request, files: &Files) -> String {
    let headline = match &report.answer {
        Answer::Simplify(answer) => answer.headline_in(simplified::notation(request)),
        _ => report.headline(),
    };
    let warnings: String =
        report.warnings.iter().map(|it| excerpt::warning(it, request, files)).collect();
    let read = as_read(&report.read, request);
    let assumptions: String = report.assumptions().iter().map(|it| format!("{it}\n")).collect();
    let confirmation = report.confirmation().map(|it| it + "\n").unwrap_or_default();
    format!(
        "{}. {}\n{assumptions}{warnings}{read}{confirmation}",
        headline.verdict, headline.sentence
    )
}

/// A row to a line, since a long formula would push the verdict out of sight.
fn as_read(texts: &[AsRead], request: &Request) -> String {
    let row = |(label, text): (&str, String)| {
        let lines: Vec<&str> = text.lines().map(str::trim_start).collect();
        let text = lines.join(if label.starts_with("Predicates") { "; " } else { " " });
        let mut shown: String = text.chars().take(READ_CHARS).collect();
        shown.extend((shown.len() < text.len()).then_some('…'));
        format!("{label}: {}\n", shown.replace(char::is_control, " "))
    };
    AsRead::rows(texts, request.job()).into_iter().map(row).collect()
}

/// Unlike `eprint!`, this does not panic on a closed pipe.
pub fn to_standard_error(text: &str) {
    let _ = io::stderr().write_all(text.as_bytes());
}

pub fn to_standard_output(text: &str) -> io::Result<()> {
    io::stdout().write_all(text.as_bytes())
}

pub fn exit_status(tone: Tone, written: io::Result<()>) -> u8 {
    let tone = match written {
        // A reader such as `head` may leave when it has seen enough.
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            to_standard_error(&format!("error: cannot write the result: {error}\n"));
            Tone::BadInput
        }
        _ => tone,
    };
    tone.exit_status()
}

#[cfg(test)]
mod tests {
    use entail_api::Job;
    use serde_json::json;

    use super::*;

    #[test]
    fn assumptions_stand_right_under_the_verdict() {
        let details = json!({
            "semantics": "", "invariants": [], "unreachable": [], "functions": [],
            "assumptions": ["In `f`, `a` points to `n` elements."],
        });
        let result = json!({
            "job": "verify", "verdict": "safe", "language": "c", "properties": [], "c": details,
            "time_ms": 1, "solver_calls": 0,
        });
        let report: Report = serde_json::from_value(result).unwrap();
        let opening = opening(&report, &Request::new(Job::Verify, ""), &[]);
        assert_eq!(opening.lines().nth(1), Some("In `f`, `a` points to `n` elements."));
    }
}

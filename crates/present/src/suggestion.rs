//! Which job a text was most likely meant for. Only clear signs count, and no reader is run.

use entail_api::{Job, Language, Request, Source};

const C_PROGRAM: &str = "a C program";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Suggestion {
    /// What the text looks like, to follow "This looks like".
    pub looks_like: &'static str,
    pub job: Job,
    /// For a condition: the language in which the same job should read it.
    pub language: Option<Language>,
}

impl Suggestion {
    /// None if `job` suits the text, or nothing tells.
    pub fn for_text(job: Job, text: &str) -> Option<Suggestion> {
        let (looks_like, suitable) = recognise(text)?;
        (!suitable.contains(&job)).then(|| Suggestion {
            looks_like,
            job: suitable[0],
            language: None,
        })
    }

    /// Another job for its input, or else another language for its texts.
    pub fn for_request(request: &Request) -> Option<Suggestion> {
        let (job, chosen) = (request.job(), request.condition_language());
        let elsewhere = Suggestion::for_text(job, &request.input);
        if !job.reads_conditions() {
            return elsewhere;
        }
        // Declarations may stand before a condition, but a program has a body.
        let is_bare_c =
            elsewhere.is_some_and(|it| it.looks_like == C_PROGRAM) && !request.input.contains('}');
        if elsewhere.is_some() && !is_bare_c && chosen.is_none() {
            return elsewhere;
        }
        let mut texts = Source::ALL.iter().filter_map(|&it| request.text(it));
        let language = texts.find_map(Language::of_condition).or(is_bare_c.then_some(Language::C));
        let looks_like =
            if language? == Language::C { "a condition in C" } else { "a condition in Python" };
        (language != chosen).then_some(Suggestion { looks_like, job, language })
    }
}

/// The kind of text, and the jobs that read it, the best first.
fn recognise(text: &str) -> Option<(&'static str, &'static [Job])> {
    let text = entail_logic::pasted::unwrapped(text);
    let text = text.trim_start_matches('\u{feff}').trim_start();
    let code = without_comments(text);
    let words = || code.split(|c: char| !c.is_alphanumeric() && c != '_');
    let has = |wanted: &[&str]| words().any(|word| wanted.contains(&word));
    let is_script = code.trim_start().starts_with('(')
        && ["(assert", "(check-sat", "(rule"].iter().any(|command| code.contains(command));
    Some(if text.starts_with(['[', '{']) && has(&["payload", "messageType"]) {
        ("summary messages", &[Job::Trim])
    } else if is_script && (has(&["HORN"]) || code.contains("(declare-rel")) {
        ("Horn clauses", &[Job::Verify, Job::Solve])
    } else if is_script && (code.contains("Seq_") || code.contains("$Seq.")) {
        ("a script on Viper's sequences", &[Job::Sequences])
    } else if is_script && code.contains("(check-sat") {
        ("a script with `check-sat`", &[Job::Solve, Job::Mpa, Job::Sequences])
    } else if is_script {
        return None;
    } else if has(&["returns"]) && has(&["tel", "imported"]) {
        ("a Lustre program", &[Job::Verify, Job::Explain])
    } else if has(&["requires", "ensures", "assert"]) && has(&["method", "Seq"]) {
        ("claims in Viper's notation", &[Job::Sequences])
    } else if Language::of_program(text) == Language::C && has_c_signs(&code) {
        (C_PROGRAM, &[Job::Verify])
    } else {
        return None;
    })
}

/// An infix formula may end its lines with `;`, and Viper has `assert` too.
fn has_c_signs(code: &str) -> bool {
    const STARTS: [&str; 6] = ["#include", "#define", "int ", "unsigned ", "void ", "extern "];
    code.lines().any(|line| STARTS.iter().any(|start| line.trim_start().starts_with(start)))
}

/// Drops the lines that are comments in any of the languages.
fn without_comments(text: &str) -> String {
    let is_comment = |line: &str| [";", "//", "--"].iter().any(|mark| line.starts_with(mark));
    text.lines().filter(|line| !is_comment(line.trim_start())).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::path::Path;

    use super::*;

    fn suggested(job: Job, text: &str) -> Option<Job> {
        Suggestion::for_text(job, text).map(|suggestion| suggestion.job)
    }

    #[test]
    fn examples_stay_in_their_job_and_are_led_there_from_others() {
        let examples = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples");
        for &job in Job::ALL.iter().filter(|&&job| job != Job::Exercise) {
            for file in fs::read_dir(examples.join(job.name())).unwrap() {
                let path = file.unwrap().path();
                let clean = fs::read_to_string(&path).unwrap();
                let saved = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
                for text in [clean, saved] {
                    assert_eq!(suggested(job, &text), None, "{path:?}");
                    if path.extension().is_some_and(|it| it == "txt" || it == "smt2") {
                        assert_eq!(
                            Suggestion::for_request(&Request::new(job, &*text)),
                            None,
                            "{path:?}"
                        );
                    }
                    if matches!(job, Job::Verify | Job::Sequences | Job::Trim | Job::Solve) {
                        assert_eq!(suggested(Job::Implies, &text), Some(job), "{path:?}");
                    }
                }
            }
        }
    }

    #[test]
    fn a_condition_suggests_its_language_until_that_is_chosen() {
        for (text, language) in
            [("unsigned n;\nn > 0", Language::C), ("x is None", Language::Python)]
        {
            let mut request = Request::new(Job::Simplify, text);
            assert_eq!(
                Suggestion::for_request(&request).and_then(|it| it.language),
                Some(language)
            );
            request.language = Some(language);
            assert_eq!(Suggestion::for_request(&request), None);
        }
        let program = Request::new(Job::Simplify, "int main() { return NULL; }");
        assert_eq!(Suggestion::for_request(&program).map(|it| it.job), Some(Job::Verify));
    }

    #[test]
    fn formulas_and_comments_suggest_nothing() {
        for text in ["", "x: int;\nx > 0;", "// int main() {}\nx > 0", "; (check-sat)\n(assert p)"]
        {
            assert_eq!(suggested(Job::Simplify, text), None, "{text}");
        }
    }
}

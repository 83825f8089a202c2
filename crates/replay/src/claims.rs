//! What a result claims, piece by piece, and how that compares with a new run.

use std::collections::{HashMap, HashSet};

use entail_api::{
    AbstractAnswer, Answer, FailureKind, ImpliesVerdict, MpaAnswer, Outcome, Property, Report,
    Safety, Satisfiability, SequencesAnswer, SolveAnswer, Standing,
};
use entail_present::Tone;
use entail_present::prelude::*;

use super::{Finding, Method};

struct Claim {
    subject: String,
    /// `None` where the run did not find out.
    value: Option<String>,
    kind: Kind,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// Has one right value.
    Verdict,
    /// What was asked. It is reported only if it differs.
    Question,
    /// One of many right values, so a new run can confirm it but not refute it.
    Choice,
}

#[derive(Default)]
struct Claims(Vec<Claim>);

/// The job's name, as the result's tag has it.
pub(super) fn job_of(answer: &Answer) -> String {
    let tagged = serde_json::to_value(answer).unwrap_or_default();
    tagged["job"].as_str().unwrap_or_default().to_string()
}

/// Whether nothing is in doubt, and each claim has a finding of its own.
pub(super) fn are_confirmed(recorded: &Outcome, evidence: &[Finding]) -> bool {
    let examined: HashSet<&str> = evidence.iter().map(|it| it.subject.as_str()).collect();
    let is_examined = |it: &Claim| {
        it.kind == Kind::Question || it.value.is_none() || examined.contains(&*it.subject)
    };
    evidence.iter().all(|it| it.standing == Standing::Confirmed)
        && Claims::of(recorded).0.iter().all(is_examined)
}

pub(super) fn compare(recorded: &Outcome, fresh: Option<&Outcome>) -> Vec<Finding> {
    let found = fresh.map(Claims::of).unwrap_or_default().0;
    let found: HashMap<&str, &str> =
        found.iter().filter_map(|it| Some((it.subject.as_str(), it.value.as_deref()?))).collect();
    let finding = |Claim { subject, value, kind }| {
        let (standing, detail) = match (value?, found.get(subject.as_str()), kind) {
            (value, Some(&new), Kind::Question) if value == new => return None,
            (_, None, Kind::Question) => return None,
            (_, Some(_), Kind::Question) => {
                (Standing::Refuted, "the result is not about this input".into())
            }
            (value, Some(&new), Kind::Verdict) if value == new => {
                (Standing::Confirmed, format!("a new run also says {new}"))
            }
            (value, Some(new), Kind::Verdict) => {
                (Standing::Refuted, format!("the file says {value}, but a new run says {new}"))
            }
            (value, Some(&new), Kind::Choice) if value == new => {
                (Standing::Confirmed, "a new run gives the same".into())
            }
            (_, Some(_), Kind::Choice) => (Standing::Unconfirmed, "a new run differs".into()),
            (_, None, _) => (Standing::Unconfirmed, "a new run did not settle it".into()),
        };
        Some(Finding { subject, standing, method: Method::RunAgain, detail })
    };
    Claims::of(recorded).0.into_iter().filter_map(finding).collect()
}

fn decided(answer: Satisfiability) -> Option<&'static str> {
    (answer != Satisfiability::Unknown).then(|| answer.name())
}

impl Claims {
    fn of(outcome: &Outcome) -> Claims {
        let mut claims = Claims::default();
        match outcome {
            Outcome::Answered(report) => {
                claims.question("the input", "good".into());
                claims.report(report);
            }
            Outcome::Failed { error } if error.kind == FailureKind::Input => {
                claims.add(Kind::Verdict, "the input", Some("bad"));
                claims.add(Kind::Choice, "the error", Some(&error.message));
            }
            Outcome::Failed { .. } => {}
        }
        claims
    }

    fn add(&mut self, kind: Kind, subject: impl Into<String>, value: Option<impl Into<String>>) {
        self.0.push(Claim { subject: subject.into(), value: value.map(Into::into), kind });
    }

    fn question(&mut self, subject: &str, value: String) {
        self.add(Kind::Question, subject, Some(value));
    }

    fn report(&mut self, report: &Report) {
        match &report.answer {
            Answer::Implies(answer) => {
                for (subject, direction) in
                    [("A implies B", &answer.forward), ("B implies A", &answer.backward)]
                {
                    let verdict = Some(direction.verdict).filter(|&v| v != ImpliesVerdict::Unknown);
                    self.add(Kind::Verdict, subject, verdict.map(ImpliesVerdict::name));
                }
            }
            Answer::Simplify(answer) => {
                self.question("the input's length", answer.before.chars.to_string());
                self.question("the kept symbols", format!("{:?}", answer.kept));
                self.add(Kind::Choice, "the code", answer.code.as_ref().map(|it| &it.text));
                let all = (&answer.output, answer.guarantee, &answer.kept, answer.needed.is_some());
                self.add(Kind::Choice, "the output", Some(format!("{all:?}")));
                self.add(Kind::Choice, "the certificate", Some(&answer.certificate));
            }
            Answer::Verify(answer) => {
                // Older results lack non-vacuity, and refining a call adds its node's properties.
                let stated = answer.properties.iter().filter(|it| it.kind != Property::NON_VACUITY);
                let names: Vec<&String> = match answer.nodes.is_empty() {
                    true => stated.map(|it| &it.name).collect(),
                    false => answer.nodes.iter().map(|it| &it.name).collect(),
                };
                self.question("the properties", format!("{names:?}"));
                for (index, property) in answer.properties.iter().enumerate() {
                    let verdict = Some(property.verdict).filter(|&v| v != Safety::Unknown);
                    let subject = crate::programs::subject_of(index, property);
                    self.add(Kind::Verdict, subject, verdict.map(Safety::name));
                }
                let dead = answer.c.as_ref().map(|it| &it.unreachable).filter(|it| !it.is_empty());
                self.add(Kind::Choice, "the unreachable code", dead.map(|it| format!("{it:?}")));
                self.add(Kind::Choice, "the certificate", answer.certificate.as_ref());
            }
            Answer::Mpa(answer) => self.predicates(answer),
            Answer::Abstract(answer) => self.bounds(answer),
            Answer::Solve(answer) => self.script(answer),
            Answer::Sequences(answer) => self.sequences(answer),
            Answer::Trim(answer) => self.add(Kind::Choice, "the messages", Some(&answer.output)),
            _ => {
                let headline = report.headline();
                let is_decided = headline.tone != Tone::Unknown;
                self.add(Kind::Verdict, "the verdict", is_decided.then_some(headline.verdict));
                self.add(Kind::Choice, "the answer", is_decided.then(|| report.text()));
            }
        }
    }

    fn predicates(&mut self, answer: &MpaAnswer) {
        let texts: Vec<&String> = answer.predicates.iter().map(|it| &it.text).collect();
        self.question("the predicates", format!("{texts:?}"));
        for (number, predicate) in (1..).zip(&answer.predicates) {
            self.add(Kind::Verdict, format!("predicate {number}"), decided(predicate.verdict));
            let class = predicate.class.map(|class| class.name());
            self.add(Kind::Verdict, format!("the class of predicate {number}"), class);
        }
        self.add(Kind::Choice, "the certificate", answer.certificate.as_ref());
    }

    fn bounds(&mut self, answer: &AbstractAnswer) {
        self.add(Kind::Verdict, "the formula", decided(answer.satisfiability));
        for term in &answer.bounds {
            for (end, bound, side) in
                [("lower", &term.lower, &term.below), ("upper", &term.upper, &term.above)]
            {
                let number = side.number.as_deref().unwrap_or("none");
                let literal = bound.as_deref().filter(|&literal| literal != number);
                let literal = literal.map_or(String::new(), |literal| format!(" = {literal}"));
                let value = format!("{number}{literal}, {}", side.status.words());
                let subject = format!("the tightest {end} bound of {} = {}", term.label, term.term);
                let subject = subject.replace(&format!("{0} = {0}", term.term), &term.term);
                self.add(Kind::Verdict, subject, side.status.is_tight().then_some(value));
            }
        }
        self.add(Kind::Choice, "the certificate", answer.certificate.as_ref());
    }

    /// `answers` repeats what `checks` says, so each check claims both.
    fn checks(&mut self, answers: &[Satisfiability], checks: &[Satisfiability]) {
        self.question("the checks", format!("{} {}", answers.len(), checks.len()));
        for (number, (&answer, &check)) in (1..).zip(answers.iter().zip(checks)) {
            let value = match answer == check {
                true => decided(answer).map(String::from),
                false => Some(format!("both {} and {}", answer.name(), check.name())),
            };
            self.add(Kind::Verdict, format!("check {number}"), value);
        }
    }

    fn script(&mut self, answer: &SolveAnswer) {
        let checks: Vec<_> = answer.checks.iter().map(|check| check.answer).collect();
        self.checks(&answer.answers, &checks);
        // Timings and what follows an `unknown` differ from run to run.
        let is_steady = !checks.contains(&Satisfiability::Unknown);
        let is_timing = |line: &&str| {
            let key = line.trim_start_matches(['(', ' ']).split(' ').next().unwrap_or_default();
            key.starts_with(':') && ["time", "memory", "alloc"].iter().any(|it| key.contains(it))
        };
        let lines: Vec<&str> = answer.output.lines().filter(|line| !is_timing(line)).collect();
        self.add(Kind::Choice, "the output", is_steady.then(|| lines.join("\n")));
    }

    fn sequences(&mut self, answer: &SequencesAnswer) {
        let checks: Vec<_> = answer.checks.iter().map(|check| check.answer).collect();
        self.checks(&answer.answers, &checks);
        let texts: Vec<&String> = answer.checks.iter().map(|check| &check.text).collect();
        self.question("the claims", format!("{:?} {texts:?}", answer.language));
        for (number, check) in (1..).zip(&answer.checks) {
            let values = check.counterexample.as_ref().map(|values| format!("{values:?}"));
            self.add(Kind::Choice, format!("the counterexample to check {number}"), values);
        }
    }
}

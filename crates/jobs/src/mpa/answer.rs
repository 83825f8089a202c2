//! From a search's findings to the result object.

use std::time::Duration;

use entail_api::Satisfiability::{self, Sat, Unknown, Unsat};
use entail_api::{Call, MpaAnswer, Predicate, PredicateClass, Question};
use entail_mpa::{Findings, Verdict};

/// What the result says before anything is decided.
pub(super) struct Listing<'a> {
    pub strategy: &'a str,
    /// The findings are about the predicates and then about their negations.
    pub classify: bool,
    /// Each one's text and line.
    pub predicates: Vec<(String, usize)>,
}

impl Listing<'_> {
    pub fn answer(&self, findings: Findings) -> MpaAnswer {
        let (own, negations) = findings.verdicts.split_at(self.predicates.len());
        let predicate = |(index, (text, line)): (usize, &(String, usize))| {
            let (verdict, negation) = (&own[index], negations.get(index));
            let class = match (verdict, negation) {
                (Verdict::Unsat, _) if self.classify => Some(PredicateClass::Refuted),
                (Verdict::Sat(_), Some(Verdict::Unsat)) => Some(PredicateClass::Implied),
                (Verdict::Sat(_), Some(Verdict::Sat(_))) => Some(PredicateClass::Independent),
                _ => None,
            };
            Predicate {
                text: text.clone(),
                line: *line,
                verdict: match verdict {
                    Verdict::Sat(_) => Sat,
                    Verdict::Unsat => Unsat,
                    Verdict::Unknown(_) | Verdict::Pending => Unknown,
                },
                witness: witness(verdict),
                class,
                counter_witness: negation.and_then(witness),
                reason: reason(verdict).or_else(|| reason(negation.filter(|_| class.is_none())?)),
            }
        };
        MpaAnswer {
            strategy: self.strategy.to_string(),
            predicates: self.predicates.iter().enumerate().map(predicate).collect(),
            context: findings.context.map(|is_sat| if is_sat { Sat } else { Unsat }),
            witnesses: findings.witnesses,
            calls: findings.calls,
            search_ms: milliseconds(findings.search_time),
            timeline: findings.timeline.into_iter().map(call).collect(),
            certificate: findings.certificate.map(|script| script.text().into()),
        }
    }
}

fn witness(verdict: &Verdict) -> Option<usize> {
    if let Verdict::Sat(witness) = verdict { *witness } else { None }
}

fn reason(verdict: &Verdict) -> Option<String> {
    if let Verdict::Unknown(reason) = verdict { Some(reason.clone()) } else { None }
}

fn call(call: entail_mpa::Call) -> Call {
    Call {
        question: match call.question {
            entail_mpa::Question::Any => Question::Any,
            entail_mpa::Question::All => Question::All,
            entail_mpa::Question::Consistent => Question::Consistent,
        },
        answer: satisfiability(&call.answer),
        asked: call.asked,
        witness: call.witness,
        core: call.core,
        settled: call.settled,
        start_ms: milliseconds(call.start),
        time_ms: milliseconds(call.time),
    }
}

fn satisfiability(answer: &entail_solver::Answer) -> Satisfiability {
    match answer {
        entail_solver::Answer::Sat => Sat,
        entail_solver::Answer::Unsat => Unsat,
        entail_solver::Answer::Unknown(_) => Unknown,
    }
}

fn milliseconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1000.0
}

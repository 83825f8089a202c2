//! `solve`: runs a script on Z3 or cvc5 command by command, and checks each answer before printing it.

mod assertions;
mod confirmation;
mod evaluation;
mod rewriting;
mod second_opinion;
mod session;

use std::time::{Duration, Instant};

use assertions::Assertions;
use entail_api::{
    Answer, Check, Evidence, Failure, FailureKind, Language, Request, Satisfiability, SolveAnswer,
    SolveRequest, Solver, Source, limits,
};
use entail_logic::smtlib::policy::{self, Role};
use entail_logic::smtlib::{self, Sexp, Syntax};
use entail_logic::{Fault, Pool};
use entail_present::prelude::*;
use entail_solver::OUT_OF_TIME;
use entail_work::Work;
use evaluation::Evaluation;
use rewriting::Rewriting;
use second_opinion::SecondOpinion;
use session::Session;

const OFFER_INTERVAL: Duration = Duration::from_millis(250);
/// In Z3's words.
const OUT_OF_MEMORY: &[&str] = &["out of memory", "max. memory exceeded"];
#[rustfmt::skip]
const SHOW_EVIDENCE: &[&str] = &[
    "eval", "get-assignment", "get-model", "get-objectives", "get-proof", "get-unsat-assumptions",
    "get-unsat-core", "get-value", "labels",
];

struct Script<'a, 's> {
    text: &'s str,
    session: Session,
    assertions: Assertions<'a, 's>,
    second_opinion: SecondOpinion<'s>,
    rewriting: Rewriting<'s>,
    /// Starts with every check unknown, so that it can be offered at any time.
    answer: SolveAnswer,
    checks_done: usize,
    last_offer: Option<Instant>,
    /// The last answer failed its check, so its model or core is not shown either.
    withheld: bool,
    /// Of the models in `answer`.
    model_bytes: usize,
    warnings: usize,
    harmless_options: usize,
    is_late: bool,
}

pub fn run(work: &mut Work, request: &Request, options: &SolveRequest) -> Result<Answer, Failure> {
    if request.language == Some(Language::Infix) {
        return Err(Failure::input("solve runs SMT-LIB scripts, and does not read infix"));
    }
    let text = &request.input;
    let bad_input = |fault: Fault| Failure::at(Source::Input, fault.locate(text));
    let syntax = Syntax::parse(text).map_err(bad_input)?;
    let commands: Vec<Sexp> = smtlib::commands(&syntax).collect();
    commands.iter().try_for_each(|&command| policy::vet(command).map(drop)).map_err(bad_input)?;
    if commands.is_empty() {
        let fault = Fault::new(Default::default(), "the script has no commands to run");
        work.warn(Source::Input, fault.locate(text));
    }

    let (mut pool, solver) = (Pool::new(), options.solver.unwrap_or_default());
    let mut script = Script {
        text,
        session: Session::new(solver, || work.context.clone()),
        assertions: Assertions::new(&mut pool),
        second_opinion: SecondOpinion::new(solver),
        rewriting: Rewriting::default(),
        answer: undecided(solver, text, &commands),
        checks_done: 0,
        last_offer: None,
        withheld: false,
        model_bytes: 0,
        warnings: 0,
        harmless_options: 0,
        is_late: false,
    };
    for command in commands {
        script.execute(work, command).map_err(|fault| {
            match OUT_OF_MEMORY.contains(&&*fault.message) {
                true => Failure { kind: FailureKind::Limit, ..bad_input(fault) },
                false => bad_input(fault),
            }
        })?;
        if script.answer.output.len() > limits::OUTPUT_BYTES {
            return Err(Failure::limit(format!(
                "the script prints more than {} MiB",
                limits::OUTPUT_BYTES >> 20
            )));
        }
    }
    if !script.is_late && syntax.top_level().any(|command| command.head() == Some("exit")) {
        script.acknowledge(work, "success");
    }
    Ok(Answer::Solve(script.answer))
}

fn undecided(solver: Solver, text: &str, commands: &[Sexp]) -> SolveAnswer {
    let (mut line, mut counted_to) = (1, 0);
    let is_check = |command: &&Sexp| matches!(policy::role(**command), Ok((_, Role::Check)));
    let checks = commands.iter().filter(is_check).map(|command| {
        let since = &text[counted_to..command.span().start];
        line += entail_logic::Span::new(since.len(), since.len()).position(since).0 - 1;
        counted_to = command.span().start;
        let reason = Some(OUT_OF_TIME.to_string());
        Check {
            line,
            answer: Satisfiability::Unknown,
            evidence: Evidence::Unchecked,
            checked_by: Vec::new(),
            model: None,
            reason,
        }
    });
    let checks: Vec<Check> = checks.collect();
    SolveAnswer {
        answers: vec![Satisfiability::Unknown; checks.len()],
        solver,
        output: String::new(),
        checks,
    }
}

/// The answer to a check, unless it is `unknown`, and what follows. Warnings before it are left out.
fn answer_and_rest(mut output: &str) -> (Option<Satisfiability>, &str) {
    while !output.is_empty() {
        let (line, rest) = output.split_once('\n').unwrap_or((output, ""));
        match line {
            "sat" => return (Some(Satisfiability::Sat), rest),
            "unsat" => return (Some(Satisfiability::Unsat), rest),
            "unknown" => return (None, rest),
            _ => output = rest,
        }
    }
    (None, "")
}

impl<'s> Script<'_, 's> {
    fn execute(&mut self, work: &mut Work, command: Sexp<'s>) -> Result<(), Fault> {
        let ((name, role), solver) = (policy::role(command)?, self.answer.solver.label());
        if work.budget.is_spent() {
            if !std::mem::replace(&mut self.is_late, true) {
                self.warn(
                    work,
                    command.fault("the time limit was reached here, so the rest did not run"),
                );
            }
            self.answer.output += if role == Role::Check { "unknown\n" } else { "" };
            return Ok(());
        }
        if name == "set-option"
            && let Some(note) = policy::vet(command)?
            && let Some(key) = command.children().nth(1)
        {
            if policy::is_harmless(key) {
                self.harmless_options += 1;
                if self.harmless_options <= limits::WARNINGS {
                    work.note(note);
                }
                self.acknowledge(work, "success");
            } else {
                self.warn(work, command.fault(format!("the option `{}` is ignored", key.text())));
                self.acknowledge(work, "unsupported");
            }
            return Ok(());
        }
        if name == "get-assertions" {
            self.answer.output += &self.assertions.listing();
            return Ok(());
        }
        if self.withheld && SHOW_EVIDENCE.contains(&name) {
            self.answer.output += "(error \"the last answer did not pass its check\")\n";
            return Ok(());
        }
        if role == Role::Check {
            self.announce(work);
        }
        let started = Instant::now();
        let reply = self.session.run(command, &work.budget);
        let our_fault = self.assertions.follow(command);
        if reply.error.is_none() {
            self.second_opinion.follow(command, role);
            self.rewriting.follow(command, role);
        }
        let is_unsupported = role != Role::Query && reply.output.starts_with("unsupported");
        match reply.error {
            Some(_) if work.budget.is_spent() => return self.execute(work, command),
            Some(fault) if role == Role::Query => {
                self.answer.output.extend([&self.error_line(&fault), "\n"]);
                let message = format!("`{name}` failed: {}", fault.message.trim_end_matches('.'));
                self.warn(work, Fault { message, ..fault });
            }
            Some(fault) if name == "set-option" => {
                self.acknowledge(work, &self.error_line(&fault));
                self.warn(
                    work,
                    command.fault(format!("this option is ignored: {}", fault.message)),
                );
            }
            // Going on would answer for other assertions than those written.
            Some(fault) => return Err(our_fault.unwrap_or(fault)),
            None if is_unsupported && role != Role::Setting => {
                return Err(command.fault(format!("{solver} does not support this `{name}`")));
            }
            None if role == Role::Check => {
                self.conclude(work, command, &reply.output, started.elapsed())
            }
            None if is_unsupported => {
                self.acknowledge(work, "unsupported");
                let message = format!(
                    "{solver} does not take `{:.100}`, so it is ignored",
                    command.spelled()
                );
                self.warn(work, command.fault(message));
            }
            None => {
                self.answer.output += &reply.output;
                let doubt =
                    self.rewriting.doubt(command, &reply.output, &self.assertions, &work.budget);
                doubt.into_iter().for_each(|fault| self.warn(work, fault));
            }
        }
        Ok(())
    }

    /// Under `:print-success` every command has a response, and the script's author counts on it.
    fn acknowledge(&mut self, work: &Work, response: &str) {
        if self.session.prints_success(&work.budget) {
            self.answer.output.extend([response, "\n"]);
        }
    }

    fn error_line(&self, fault: &Fault) -> String {
        let (line, column) = fault.span.position(self.text);
        format!("(error \"line {line} column {column}: {}\")", fault.message.replace('"', "\"\""))
    }

    /// Finding a place takes time, so it is not done for warnings that would not be listed.
    fn warn(&mut self, work: &mut Work, fault: Fault) {
        if self.warnings <= limits::WARNINGS {
            self.warnings += 1;
            work.warn(Source::Input, fault.locate(self.text));
        }
    }

    fn announce(&mut self, work: &Work) {
        if self.last_offer.is_none_or(|last| last.elapsed() > OFFER_INTERVAL) {
            work.stage(format!("Check {} of {}", self.checks_done + 1, self.answer.checks.len()));
            work.offer(Answer::Solve(self.answer.clone()));
            self.last_offer = Some(Instant::now());
        }
    }

    fn conclude(&mut self, work: &mut Work, command: Sexp<'s>, output: &str, took: Duration) {
        let (claimed, rest) = answer_and_rest(output);
        let mut check = self.answer.checks[self.checks_done].clone();
        match claimed {
            Some(claimed) => self.confirm(work, command, claimed, took, &mut check),
            None if work.budget.is_spent() => {}
            None => check.reason = Some(self.reason_unknown(work)),
        }
        self.withheld = claimed.is_some_and(|claimed| claimed != check.answer);
        if self.withheld {
            let solver = self.answer.solver.label();
            self.warn(
                work,
                command.fault(format!("{solver}'s answer did not pass its check, and is withheld")),
            );
        }
        let values = check.model.iter().flatten();
        self.model_bytes += values.map(|(name, value)| name.len() + value.len()).sum::<usize>();
        if self.model_bytes > limits::OUTPUT_BYTES && check.model.take().is_some() {
            work.note("Some models were checked but are too large to list.");
        }
        self.answer.output.extend([
            check.answer.name(),
            "\n",
            if self.withheld { "" } else { rest },
        ]);
        self.answer.answers[self.checks_done] = check.answer;
        self.answer.checks[self.checks_done] = check;
        self.checks_done += 1;
    }

    fn confirm(
        &mut self,
        work: &Work,
        command: Sexp<'s>,
        claimed: Satisfiability,
        took: Duration,
        check: &mut Check,
    ) {
        let is_sat = claimed == Satisfiability::Sat;
        if command.head() == Some("query") || !is_sat && self.second_opinion.enumerates_optima() {
            check.answer = claimed;
            check.reason = Some("Entail has no check for this kind of question".into());
            return;
        }
        let evaluation = if is_sat {
            evaluation::of_model(&mut self.session, &self.assertions, command, &work.budget)
        } else {
            Evaluation::Open
        };
        let second_opinion = || self.second_opinion.ask(command, took, &work.budget);
        confirmation::weigh(check, (self.answer.solver, claimed), evaluation, second_opinion);
    }

    fn reason_unknown(&mut self, work: &Work) -> String {
        let info = self.session.ask("(get-info :reason-unknown)", &work.budget).unwrap_or_default();
        let reason = info.trim().trim_start_matches("(:reason-unknown").strip_suffix(')');
        match reason.unwrap_or_default().trim_matches([' ', '"']) {
            "" => format!("{} gave up", self.answer.solver.label()),
            reason => format!("{} gave up: {reason}", self.answer.solver.label()),
        }
    }
}

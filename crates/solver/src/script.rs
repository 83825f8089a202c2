//! Z3's own command interpreter, behind the allow-list.

use entail_logic::smtlib::{Kind, Sexp, Syntax, policy};
use entail_logic::{Fault, Span};
use z3_sys::Z3_eval_smtlib2_string;

use crate::context::{c_string, copied, reset_options};
use crate::own_names::OwnNames;
use crate::recursive::Recursive;
use crate::{Budget, Context};

/// Does nothing, but prints `success` where a command should.
const NO_OPERATION: &str = "(set-info :source entail)";

/// The state that a script's commands build up.
pub struct Session {
    context: Context,
    /// The `set-option` commands that Z3 took.
    options: String,
    recursive: Recursive,
    level: u64,
    own_names: OwnNames,
    /// Under `:global-declarations`, those made since a `push`, each with its level. Z3 as a
    /// library lacks that option, so they are made again after `pop`.
    lasting: Option<Vec<(u64, String)>>,
    produces_assertions: bool,
}

pub struct Reply {
    pub output: String,
    /// The first error, at the token that Z3 blames.
    pub error: Option<Fault>,
}

impl Session {
    /// The context must not have had a session before.
    pub fn new(context: Context) -> Session {
        Session {
            context,
            options: String::new(),
            recursive: Recursive::default(),
            level: 0,
            own_names: OwnNames::default(),
            lasting: None,
            produces_assertions: false,
        }
    }

    /// Runs one command, if the allow-list lets it through.
    pub fn run(&mut self, command: Sexp, budget: &Budget) -> Reply {
        match policy::vet(command) {
            Ok(None) => {}
            refused => return Reply { output: String::new(), error: refused.err() },
        }
        if let Some(value) = self.own_option(command) {
            return Reply { output: format!("{value}\n"), error: None };
        }
        if matches!(policy::role(command), Ok((_, policy::Role::Check))) {
            budget.count_calls(1);
        }
        if let Some(fault) = self.recursive.clash(command) {
            return Reply { output: String::new(), error: Some(fault) };
        }
        self.own_names.learn(command, self.level_of_declarations());
        let (text, starts) = respelled(command, |token| self.own_names.alias(token));
        let sent = if is_kept_from_z3(command) { NO_OPERATION } else { &text };
        let (output, failed) = self.evaluate(sent, budget);
        let output = self.own_names.restored(output);
        let reported = output.strip_prefix("(error \"").filter(|_| command.head() != Some("echo"));
        let report = reported.or(failed.then_some(&output));
        let error = report.map(|report| located(report, command, &starts));
        if error.is_none() {
            self.keep_track(command, text, budget);
        }
        Reply { output, error }
    }

    /// Runs commands of our own. `None` if one fails.
    pub fn ask(&mut self, commands: &str, budget: &Budget) -> Option<String> {
        let syntax = Syntax::parse(commands).ok()?;
        let replies = syntax.top_level().map(|command| self.run(command, budget));
        let outputs = replies.map(|reply| reply.error.is_none().then_some(reply.output));
        outputs.filter(|output| output.as_deref() != Some("success\n")).collect()
    }

    /// Whether a command that has nothing else to say prints `success`.
    pub fn prints_success(&self, budget: &Budget) -> bool {
        self.evaluate(NO_OPERATION, budget).0 == "success\n"
    }

    fn level_of_declarations(&self) -> u64 {
        if self.lasting.is_some() { 0 } else { self.level }
    }

    /// The answer to a `get-option` about what is kept from Z3.
    fn own_option(&self, command: Sexp) -> Option<String> {
        let [_, option] = command.items()[..] else { return None };
        match option.text() {
            _ if command.head() != Some("get-option") => None,
            name if is_global_declarations(name) => Some(self.lasting.is_some().to_string()),
            name if is_produce_assertions(name) => Some(self.produces_assertions.to_string()),
            ":regular-output-channel" => Some("stdout".into()),
            ":diagnostic-output-channel" => Some("stderr".into()),
            _ => None,
        }
    }

    /// What Z3 printed, and whether it failed.
    fn evaluate(&self, text: &str, budget: &Budget) -> (String, bool) {
        let context = &self.context;
        // Z3 goes on counting columns from one call to the next, until a line ends.
        let text = c_string(&format!("\n{text}")).unwrap_or_default();
        context.interruptible(budget, || {
            // SAFETY: the context is alive and the text ends in NUL. The output is copied before
            // the error code is read, since it holds the message.
            let output = copied(unsafe { Z3_eval_smtlib2_string(context.raw(), text.as_ptr()) });
            (output, context.checked(()).is_err())
        })
    }

    fn keep_track(&mut self, command: Sexp, text: String, budget: &Budget) {
        let operand = |position| command.children().nth(position).map_or("", Sexp::text);
        let levels = operand(1).parse().unwrap_or(1);
        self.recursive.learn(command, self.level_of_declarations());
        match command.head().unwrap_or_default() {
            "set-option" if is_global_declarations(operand(1)) => {
                let so_far = self.lasting.take().unwrap_or_default();
                self.lasting = (operand(2) == "true").then_some(so_far);
            }
            "set-option" if is_produce_assertions(operand(1)) => {
                self.produces_assertions = operand(2) == "true";
            }
            "set-option" => self.options += &text,
            "reset" => {
                (self.level, self.lasting, self.own_names) = (0, None, OwnNames::default());
                // Z3 as a library keeps recursive definitions for as long as the context.
                if !std::mem::take(&mut self.recursive).is_empty() {
                    self.context = Context::new();
                    self.evaluate(&self.options, budget);
                }
            }
            "push" => self.level += levels,
            "pop" => {
                self.level = self.level.saturating_sub(levels);
                self.own_names.pop_to(self.level);
                self.recursive.pop_to(self.level);
                let mut popped = String::new();
                for (level, declaration) in self.lasting.iter_mut().flatten() {
                    if *level > self.level {
                        *level = self.level;
                        popped += declaration;
                    }
                }
                if !popped.is_empty() {
                    self.evaluate(&popped, budget);
                }
            }
            "assert" if self.level > 0 => {
                if let Some(lasting) = &mut self.lasting
                    && let Some((name, formula)) = command.children().nth(1).and_then(named)
                {
                    let [name, formula] = [name, formula]
                        .map(|it| respelled(it, |token| self.own_names.alias(token)).0);
                    lasting.push((self.level, format!("(define-fun {name} () Bool {formula})")));
                }
            }
            name if self.level > 0
                && ["declare-", "define-"].iter().any(|p| name.starts_with(p)) =>
            {
                if let Some(lasting) = &mut self.lasting {
                    lasting.push((self.level, text));
                }
            }
            _ => {}
        }
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        if !self.options.is_empty() {
            reset_options();
        }
    }
}

pub(crate) fn is_global_declarations(option: &str) -> bool {
    option == ":global-declarations" || option == ":global-decls"
}

fn is_produce_assertions(option: &str) -> bool {
    option == ":produce-assertions" || option == ":interactive-mode"
}

/// The name and the formula of `(! FORMULA :named NAME)`.
fn named(term: Sexp<'_>) -> Option<(Sexp<'_>, Sexp<'_>)> {
    let formula = term.children().nth(1).filter(|_| term.head() == Some("!"))?;
    Some((term.children().skip_while(|item| item.text() != ":named").nth(1)?, formula))
}

/// Z3 as a library refuses these options, and takes a wrong `:status` for an error.
fn is_kept_from_z3(command: Sexp) -> bool {
    match (command.head(), command.children().nth(1).map(Sexp::text)) {
        (Some("set-info"), _) => true,
        (Some("set-option"), Some(option)) => {
            is_global_declarations(option) || is_produce_assertions(option)
        }
        _ => false,
    }
}

/// The tokens that we checked and nothing else, so that Z3 cannot read them differently. With it,
/// where each starts and where it came from.
pub(crate) fn respelled(
    command: Sexp,
    alias: impl Fn(Sexp) -> Option<String>,
) -> (String, Vec<(usize, Span)>) {
    let (mut text, mut starts) = (String::new(), Vec::new());
    for (token, sexp) in command.tokens() {
        if token != ")" && !text.is_empty() && !text.ends_with('(') {
            text.push(' ');
        }
        starts.push((text.len(), sexp.span()));
        let alias = alias(sexp);
        let token = alias.as_deref().unwrap_or(token);
        let bar = if sexp.kind() == Kind::Symbol && needs_bars(token) { "|" } else { "" };
        text.extend([bar, token, bar]);
    }
    (text, starts)
}

/// Whether Z3 would read a symbol as several tokens: `x'`, or `-5x`.
fn needs_bars(symbol: &str) -> bool {
    let is_digit = |c: char| c.is_ascii_digit();
    let starts_as_a_number = symbol.strip_prefix('-').is_some_and(|rest| {
        rest.starts_with(is_digit) && rest.replacen('.', "", 1).contains(|c| !is_digit(c))
    });
    let has_foreign_character = symbol.contains(|c: char| !c.is_ascii() || "'#".contains(c));
    !symbol.starts_with('|') && (starts_as_a_number || has_foreign_character)
}

/// From `(error "line 1 column 14: message")`. What follows the message's first line is a list of
/// parameters or declarations.
fn located(report: &str, command: Sexp, starts: &[(usize, Span)]) -> Fault {
    let report = report.split_once("(error \"").map_or(report, |(_, report)| report);
    let report = report.lines().next().unwrap_or_default().trim_end_matches("\")").trim();
    let place = report
        .strip_prefix("line ")
        .and_then(|rest| rest.split_once(" column ")?.1.split_once(": "));
    let Some((column, message)) = place else { return command.fault(report) };
    let column: usize = column.parse().unwrap_or(0);
    let blamed = starts.iter().rev().find(|&&(start, _)| start <= column);
    // After a line break inside a token, columns no longer tell the place.
    let is_one_line = command.tokens().all(|(token, _)| !token.contains('\n'));
    let span = blamed.filter(|_| is_one_line).map_or(command.span(), |&(_, span)| span);
    Fault::new(span, message.trim())
}

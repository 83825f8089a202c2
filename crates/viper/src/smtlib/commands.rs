//! Reads commands. What is not on `entail_logic`'s list of commands and options goes no further.

use entail_logic::smtlib::policy::{self, Role};
use entail_logic::smtlib::{self, Meaning, Sexp};
use entail_logic::{Fault, Sort};

use super::Reader;
use super::dialect::element_name;
use crate::{Command, CommandKind, Operation, Recursive, limits};

const MOST_NOTES: usize = 20;

/// They mean here what they mean in any script.
#[rustfmt::skip]
const PLAIN: &[&str] = &[
    "assert", "check-sat", "check-sat-assuming", "push", "pop", "declare-sort", "define-sort",
    "declare-datatype", "declare-datatypes", "declare-const", "declare-fun", "define-const",
    "define-fun",
];

impl Reader<'_> {
    pub(super) fn command(&mut self, command: Sexp) -> Result<(), Fault> {
        if let Some(note) = policy::vet(command)? {
            self.note(note);
        } else if let Some(kind) = self.command_kind(command)? {
            self.script.commands.push(Command { kind, span: command.span() });
        }
        Ok(())
    }

    fn note(&mut self, note: String) {
        if self.script.notes.len() < MOST_NOTES && !self.script.notes.contains(&note) {
            self.script.notes.push(note);
        }
    }

    fn command_kind(&mut self, command: Sexp) -> Result<Option<CommandKind>, Fault> {
        let (name, role) = policy::role(command)?;
        let items = command.items();
        let is_sequence = |sort: Sexp| sort.symbol().and_then(element_name).is_some();
        match (name, &items[1..]) {
            ("set-option", &[key, value]) => return self.set_option(key, value),
            // Silicon may declare `Seq<T>` before `T`, so the element is looked up where it is used.
            ("declare-sort", &[sort]) if is_sequence(sort) => {}
            ("declare-sort", &[sort, arity]) if is_sequence(sort) && arity.text() == "0" => {}
            ("declare-sort", &[sort, arity]) if (sort.text(), arity.text()) == ("Seq", "1") => {}
            ("define-sort", &[sort, _, body])
                if is_sequence(sort) && self.terms.sort(sort)? == self.terms.sort(body)? => {}
            ("declare-const", &[name, sort]) => return self.declare(name, &[], sort),
            ("declare-fun", &[name, parameters, sort]) => {
                return self.declare(name, &parameters.list()?, sort);
            }
            ("define-const" | "define-fun", &[name, ..]) if let Err(fault) = definable(name) => {
                return Err(fault);
            }
            ("define-fun-rec", &[name, parameters, sort, body]) => {
                return self.define(&[vec![name, parameters, sort]], &[body]).map(Some);
            }
            ("define-funs-rec", &[headings, bodies])
                if headings.children().count() == bodies.children().count() =>
            {
                let headings: Vec<_> = headings.children().map(Sexp::items).collect();
                if headings.iter().any(|heading| heading.len() != 3) || headings.is_empty() {
                    return Err(items[1].fault("expected ((NAME ((NAME SORT) ...) SORT) ...)"));
                }
                return self.define(&headings, &bodies.items()).map(Some);
            }
            ("define-fun-rec" | "define-funs-rec", _) => {
                return Err(command
                    .fault("expected a name, parameters, a sort and a body for each function"));
            }
            ("set-info" | "set-logic" | "get-info" | "get-model" | "echo", _) => {}
            ("apply" | "simplify" | "eval" | "get-consequences" | "get-interpolant", _) => {
                let skipped = command.fault(format!("`{name}` is skipped, so it gets no answer"));
                self.script.warn(skipped.with_hint("only `check-sat` is answered here"));
            }
            _ if PLAIN.contains(&name) => return self.plain(command),
            _ if matches!(role, Role::Query | Role::Setting) => {
                self.note(format!("The command {name} is skipped."))
            }
            _ => return Err(Fault::unsupported(items[0].span(), format_args!("`{name}`"))),
        }
        Ok(None)
    }

    fn plain(&mut self, command: Sexp) -> Result<Option<CommandKind>, Fault> {
        Ok(match self.terms.command(command)? {
            _ if self.terms.level() > limits::LEVELS as u64 => {
                return Err(
                    command.fault(format!("at most {} levels can be pushed", limits::LEVELS))
                );
            }
            smtlib::Command::Assert(term) => Some(CommandKind::Assert(term)),
            smtlib::Command::Check(assumptions) => Some(CommandKind::Check(assumptions)),
            smtlib::Command::Push(levels) => Some(CommandKind::Push(levels)),
            smtlib::Command::Pop(levels) => Some(CommandKind::Pop(levels)),
            _ => None,
        })
    }

    fn set_option(&mut self, key: Sexp, value: Sexp) -> Result<Option<CommandKind>, Fault> {
        let name = key.text().to_lowercase();
        if !name.replace('_', "-").starts_with(":global-decl") {
            return Ok(Some(CommandKind::SetOption(name, value.text().into())));
        }
        let global = value.text() == "true";
        let is_option = |command: &Command| matches!(command.kind, CommandKind::SetOption(..));
        if global != self.terms.global_declarations && !self.script.commands.iter().all(is_option) {
            return Err(key.fault("this option must come before all declarations"));
        }
        self.terms.global_declarations = global;
        Ok(None)
    }

    fn declare(
        &mut self,
        name: Sexp,
        parameters: &[Sexp],
        result: Sexp,
    ) -> Result<Option<CommandKind>, Fault> {
        let parameters = parameters.iter().map(|&sort| self.terms.sort(sort));
        let (parameters, result) =
            (parameters.collect::<Result<Vec<_>, _>>()?, self.terms.sort(result)?);
        let Some((operation, _)) = Operation::spelled(name.name()?) else {
            return Ok(Some(CommandKind::Declare(self.terms.declare_symbol(
                name,
                &parameters,
                result,
            )?)));
        };
        let sequence = operation
            .sequence(&parameters, Some(&result))
            .filter(|_| operation != Operation::Range);
        let element = sequence.and_then(Sort::element).cloned().unwrap_or(Sort::Int);
        let (wanted, yields) = operation.signature(&element);
        if wanted != parameters || yields != result {
            let wanted: Vec<String> = wanted.iter().map(Sort::to_string).collect();
            let (text, wanted) = (name.text(), wanted.join(" "));
            let fault =
                name.fault(format!("Viper's `{text}` has the signature ({wanted}) {yields}"));
            return Err(fault.with_hint("the operations need no declaration"));
        }
        self.declared_operations.insert(operation.symbol(self.terms.pool, &element));
        if operation == Operation::Empty {
            self.declared_empty.insert(result.clone());
            self.terms.suggested = (self.declared_empty.len() == 1).then_some(result);
        }
        Ok(None)
    }

    /// Each heading is a name, its parameters and its sort.
    fn define(&mut self, headings: &[Vec<Sexp>], bodies: &[Sexp]) -> Result<CommandKind, Fault> {
        let mut symbols = Vec::new();
        for heading in headings {
            let (parameters, result) = self.terms.heading(heading[1], heading[2])?;
            let symbol = self.terms.pool.fresh_symbol(definable(heading[0])?, &parameters, result);
            self.terms.add_name(heading[0], Meaning::Symbol(symbol))?;
            symbols.push(symbol);
        }
        let define = |((symbol, heading), &body): ((_, &Vec<Sexp>), _)| {
            let sort = self.terms.pool.signature(symbol).sort.clone();
            let (parameters, body) =
                self.terms.definition(heading[0], &heading[1].list()?, &sort, body)?;
            Ok(Recursive { symbol, parameters, body })
        };
        symbols
            .into_iter()
            .zip(headings)
            .zip(bodies)
            .map(define)
            .collect::<Result<_, _>>()
            .map(CommandKind::Define)
    }
}

fn definable<'s>(at: Sexp<'s>) -> Result<&'s str, Fault> {
    let name = at.name()?;
    if Operation::spelled(name).is_none() {
        return Ok(name);
    }
    let fault = at.fault(format!("`{name}` is Viper's operation and cannot be defined"));
    Err(fault.with_hint("remove the definition: each encoding brings its own"))
}

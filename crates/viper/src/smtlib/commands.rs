//! Reads commands. What is not on `entail_logic`'s list of commands and options goes no further.

use super::terms::fitted;
use super::{Reader, count, list, name_of, pair};
use crate::{Command, CommandKind, Function, FunctionId, Meaning, Operation, Sort, limits};
use entail_logic::Fault;
use entail_logic::smtlib::Sexp;
use entail_logic::smtlib::policy::{self, Role};

const MOST_NOTES: usize = 20;

/// The name, the parameters if there is a list of them, and the result sort of a definition.
type Heading<'s> = (Sexp<'s>, Option<Sexp<'s>>, Sexp<'s>);

impl Reader {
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
        let second_or = |default| items.get(1).map_or(Ok(default), |&number| count(number));
        Ok(Some(match (name, &items[1..]) {
            ("assert", &[term]) => CommandKind::Assert(self.term_of(term, &Sort::Bool)?),
            ("check-sat", assumptions) => self.check(assumptions)?,
            ("check-sat-assuming", &[assumptions]) => self.check(&list(assumptions)?)?,
            ("push", [] | [_]) => self.push(command, second_or(1)?)?,
            ("pop", [] | [_]) => self.pop(command, second_or(1)?)?,
            ("set-option", &[key, value]) => return self.set_option(key, value),
            ("declare-sort", &[name]) => return self.declare_sort(name, 0),
            ("declare-sort", &[name, arity]) => return self.declare_sort(name, count(arity)?),
            ("define-sort", &[name, parameters, body]) => {
                return self.define_sort(name, parameters, body).map(|()| None);
            }
            ("declare-datatype", &[name, body]) => self.datatype(name, body)?,
            ("declare-datatypes", &[names, bodies]) => self.datatypes(names, bodies)?,
            ("declare-const", &[name, sort]) => return self.declare(name, &[], sort),
            ("declare-fun", &[name, parameters, sort]) => {
                return self.declare(name, &list(parameters)?, sort);
            }
            ("define-const", &[name, sort, body]) => self.define((name, None, sort), body)?,
            ("define-fun", &[name, parameters, sort, body]) => {
                self.define((name, Some(parameters), sort), body)?
            }
            ("define-fun-rec", &[name, parameters, sort, body]) => {
                self.define_recursive(&[(name, Some(parameters), sort)], &[body])?
            }
            ("define-funs-rec", &[headings, bodies])
                if headings.children().count() == bodies.children().count() =>
            {
                let heading = |sexp| match list(sexp)?[..] {
                    [name, parameters, sort] => Ok((name, Some(parameters), sort)),
                    _ => Err(sexp.fault("expected (NAME ((NAME SORT) ...) SORT)")),
                };
                let headings: Result<Vec<_>, _> =
                    list(headings)?.into_iter().map(heading).collect();
                self.define_recursive(&headings?, &bodies.items())?
            }
            ("set-info" | "set-logic" | "get-info" | "get-model" | "echo", _) => return Ok(None),
            ("apply" | "simplify" | "eval" | "get-consequences" | "get-interpolant", _) => {
                let skipped = command.fault(format!("`{name}` is skipped, so it gets no answer"));
                self.script.warn(skipped.with_hint("only `check-sat` is answered here"));
                return Ok(None);
            }
            _ if matches!(role, Role::Query | Role::Setting) => {
                self.note(format!("The command {name} is skipped."));
                return Ok(None);
            }
            _ => return Err(misshapen(command, name, items[0])),
        }))
    }

    fn check(&mut self, assumptions: &[Sexp]) -> Result<CommandKind, Fault> {
        let terms = assumptions.iter().map(|&assumption| self.term_of(assumption, &Sort::Bool));
        terms.collect::<Result<_, _>>().map(CommandKind::Check)
    }

    fn push(&mut self, command: Sexp, levels: u32) -> Result<CommandKind, Fault> {
        self.scope.level = self.scope.level.saturating_add(levels as usize);
        if self.scope.level > limits::LEVELS {
            return Err(command.fault(format!("at most {} levels can be pushed", limits::LEVELS)));
        }
        Ok(CommandKind::Push(levels))
    }

    fn pop(&mut self, command: Sexp, levels: u32) -> Result<CommandKind, Fault> {
        let too_many = || command.fault("this pops more levels than were pushed");
        self.scope.level = self.scope.level.checked_sub(levels as usize).ok_or_else(too_many)?;
        if !self.script.global_declarations {
            self.scope.forget_popped();
        }
        Ok(CommandKind::Pop(levels))
    }

    fn set_option(&mut self, key: Sexp, value: Sexp) -> Result<Option<CommandKind>, Fault> {
        let name = key.text().to_lowercase();
        if name.replace('_', "-").starts_with(":global-decl") {
            let global = value.text() == "true";
            let is_option = |command: &Command| matches!(command.kind, CommandKind::SetOption(..));
            if global != self.script.global_declarations
                && !self.script.commands.iter().all(is_option)
            {
                return Err(key.fault("this option must come before all declarations"));
            }
            self.script.global_declarations = global;
            return Ok(None);
        }
        Ok(Some(CommandKind::SetOption(name, value.text().into())))
    }

    fn declare(
        &mut self,
        name: Sexp,
        parameters: &[Sexp],
        result: Sexp,
    ) -> Result<Option<CommandKind>, Fault> {
        let parameters: Vec<Sort> =
            parameters.iter().map(|&sort| self.sort(sort)).collect::<Result<_, _>>()?;
        let result = self.sort(result)?;
        let Some((operation, _)) = Operation::spelled(name_of(name)?) else {
            let id = self.add_function(name, parameters, result, Meaning::Declared)?;
            return Ok(Some(CommandKind::Declare(id)));
        };
        let sequence = match operation {
            Operation::Empty | Operation::Singleton => Some(&result),
            Operation::Range => None,
            _ => parameters.first(),
        };
        let element = sequence.and_then(Sort::element).cloned().unwrap_or(Sort::Int);
        let (wanted, yields) = operation.signature(&element);
        if wanted != parameters || yields != result {
            let wanted: Vec<String> = wanted.iter().map(Sort::to_string).collect();
            let (text, wanted) = (name.text(), wanted.join(" "));
            let fault =
                name.fault(format!("Viper's `{text}` has the signature ({wanted}) {yields}"));
            return Err(fault.with_hint("the operations need no declaration"));
        }
        self.declared_operations.insert((operation, element));
        Ok(None)
    }

    fn define(&mut self, heading: Heading, body: Sexp) -> Result<CommandKind, Fault> {
        let (parameters, result) = self.signature(heading)?;
        let meaning = self.definition(&parameters, &result, body, false)?;
        let sorts = parameters.into_iter().map(|(_, sort)| sort).collect();
        Ok(CommandKind::Define(vec![self.add_function(heading.0, sorts, result, meaning)?]))
    }

    fn define_recursive(
        &mut self,
        headings: &[Heading],
        bodies: &[Sexp],
    ) -> Result<CommandKind, Fault> {
        let mut declared = Vec::new();
        for &heading in headings {
            let (parameters, result) = self.signature(heading)?;
            let sorts = parameters.iter().map(|(_, sort)| sort.clone()).collect();
            let id = self.add_function(heading.0, sorts, result.clone(), Meaning::Declared)?;
            declared.push((id, parameters, result));
        }
        for ((id, parameters, result), &body) in declared.iter().zip(bodies) {
            self.script.functions[*id].meaning = self.definition(parameters, result, body, true)?;
        }
        Ok(CommandKind::Define(declared.iter().map(|(id, ..)| *id).collect()))
    }

    fn signature(&self, heading: Heading) -> Result<(Vec<(String, Sort)>, Sort), Fault> {
        let (_, parameters, result) = heading;
        let parameters = parameters.map_or(Ok(Vec::new()), |list| self.variables(list))?;
        Ok((parameters, self.sort(result)?))
    }

    fn definition(
        &mut self,
        parameters: &[(String, Sort)],
        result: &Sort,
        body: Sexp,
        recursive: bool,
    ) -> Result<Meaning, Fault> {
        self.scope.bind(parameters);
        let body = fitted(self.argument(body)?, result, None)?;
        self.scope.unbind(parameters);
        let parameters = parameters.iter().map(|(name, _)| name.clone()).collect();
        Ok(Meaning::Defined { parameters, body, recursive })
    }

    /// A list of `(NAME SORT)`.
    pub(super) fn variables(&self, sexp: Sexp) -> Result<Vec<(String, Sort)>, Fault> {
        let bindings = bindings(sexp, "(NAME SORT)")?.into_iter();
        bindings.map(|(name, sort)| Ok((name.into(), self.sort(sort)?))).collect()
    }

    pub(super) fn add_function(
        &mut self,
        at: Sexp,
        parameters: Vec<Sort>,
        result: Sort,
        meaning: Meaning,
    ) -> Result<FunctionId, Fault> {
        let name = name_of(at)?;
        if Operation::spelled(name).is_some() {
            let fault = at.fault(format!("`{name}` is Viper's operation and cannot be defined"));
            return Err(fault.with_hint("remove the definition: each encoding brings its own"));
        }
        let mut namesakes = self.scope.functions(name).iter().map(|&id| &self.script.functions[id]);
        if namesakes.any(|other| other.parameters == parameters && other.result == result) {
            return Err(at.fault(format!("`{name}` is already declared")));
        }
        let id = self.script.functions.len();
        let function = Function { name: name.into(), parameters, result, meaning, span: at.span() };
        self.script.functions.push(function);
        self.scope.add_function(name, id);
        Ok(id)
    }
}

/// A list of pairs that start with distinct names.
pub(super) fn bindings<'s>(sexp: Sexp<'s>, form: &str) -> Result<Vec<(&'s str, Sexp<'s>)>, Fault> {
    let mut seen = rustc_hash::FxHashSet::default();
    let binding = |binding| {
        let (name, value) = pair(binding, form)?;
        if !seen.insert(name_of(name)?) {
            return Err(name.fault(format!("`{}` is bound twice here", name.text())));
        }
        Ok((name_of(name)?, value))
    };
    list(sexp)?.into_iter().map(binding).collect()
}

fn misshapen(command: Sexp, name: &str, head: Sexp) -> Fault {
    let form = match name {
        "assert" => "FORMULA",
        "check-sat-assuming" => "(FORMULA ...)",
        "push" | "pop" => "LEVELS",
        "declare-const" => "NAME SORT",
        "declare-fun" => "NAME (SORT ...) SORT",
        "define-const" => "NAME SORT TERM",
        "define-fun" | "define-fun-rec" => "NAME ((NAME SORT) ...) SORT TERM",
        "define-funs-rec" => "((NAME ((NAME SORT) ...) SORT) ...) (TERM ...)",
        "declare-sort" => "NAME 0",
        "define-sort" => "NAME (NAME ...) SORT",
        "declare-datatype" => "NAME (CONSTRUCTOR ...)",
        "declare-datatypes" => "((NAME 0) ...) ((CONSTRUCTOR ...) ...)",
        _ => return Fault::unsupported(head.span(), format_args!("`{name}`")),
    };
    command.fault(format!("expected ({name} {form})"))
}

//! Finds the function that an application means, and checks the number and sorts of its arguments.

use super::sorts::limited;
use super::terms::{Argument, fitted, foreign};
use super::{Reader, count, name_of, wrong_arity};
use crate::operation::{Slot, without_prefix};
use crate::{FunctionId, Head, Meaning, Operation, Sort, Term, TermKind};
use entail_logic::Fault;
use entail_logic::smtlib::{Kind, Sexp};

/// An application whose arguments have been read.
pub(super) struct Call<'s> {
    pub whole: Sexp<'s>,
    pub head: Sexp<'s>,
    pub name: &'s str,
    /// The numbers of `(_ NAME ...)`.
    pub indices: Vec<u32>,
    /// The sort of `(as NAME SORT)`.
    pub result: Option<Sort>,
    pub arguments: Vec<Argument>,
}

impl Call<'_> {
    fn check_arity(&self, wanted: usize) -> Result<(), Fault> {
        match self.arguments.len() {
            found if found == wanted => Ok(()),
            found => Err(wrong_arity(self.whole, self.name, wanted, found)),
        }
    }

    /// The term, if the call fits this signature.
    pub fn finish(self, head: Head, parameters: &[Sort], sort: Sort) -> Result<Term, Fault> {
        self.check_arity(parameters.len())?;
        if let Some(claimed) = self.result.filter(|claimed| *claimed != sort) {
            return Err(self.whole.fault(format!("`{}` is {sort} here, not {claimed}", self.name)));
        }
        let arguments = self.arguments.into_iter().zip(parameters);
        let arguments =
            arguments.map(|(argument, wanted)| fitted(argument, wanted, Some(self.name)));
        let kind = TermKind::Apply(head, arguments.collect::<Result<_, _>>()?);
        Ok(Term { kind, sort, span: self.whole.span() })
    }
}

impl Reader {
    pub(super) fn application(
        &mut self,
        whole: Sexp,
        head: Sexp,
        operands: &[Sexp],
    ) -> Result<Argument, Fault> {
        let mut arguments = Vec::with_capacity(operands.len());
        for &operand in operands {
            arguments.push(self.argument(operand)?);
        }
        self.resolve(whole, head, arguments)
    }

    /// Apart from `application`, whose frame is on the stack once for each level of a term.
    fn resolve(
        &mut self,
        whole: Sexp,
        head: Sexp,
        arguments: Vec<Argument>,
    ) -> Result<Argument, Fault> {
        let mut call = Call { whole, head, name: "", indices: Vec::new(), result: None, arguments };
        match head.items()[..] {
            [mark, name, sort] if mark.text() == "as" => {
                (call.head, call.result) = (name, Some(self.sort(sort)?));
            }
            [mark, is, constructor] if mark.text() == "_" && is.text() == "is" => {
                (call.head, call.name) = (constructor, name_of(constructor)?);
                let id = self.constructor_named(call.name, &call);
                let id = id.ok_or_else(|| constructor.fault("expected a constructor"))?;
                return self.tester(id, call).map(Argument::Sorted);
            }
            [mark, name, ref indices @ ..] if mark.text() == "_" && !indices.is_empty() => {
                call.head = name;
                call.indices = indices.iter().map(|&it| count(it)).collect::<Result<_, _>>()?;
            }
            _ if head.kind() == Kind::Symbol => {}
            _ => return Err(head.fault("expected the name of a function")),
        }
        call.name = name_of(call.head)?;
        if !call.indices.is_empty() {
            return self.builtin(call).map(Argument::Sorted);
        }
        if self.scope.variable(call.name).is_some() {
            return Err(call.head.fault(format!("`{}` is a variable, not a function", call.name)));
        }
        let term = if let Some(id) = self.overload(&call)? {
            let function = &self.script.functions[id];
            call.finish(Head::Function(id), &function.parameters, function.result.clone())
        } else if let Some((operation, element)) = operation_named(call.name) {
            return self.operation(operation, element, call);
        } else if let Some(id) =
            call.name.strip_prefix("is-").and_then(|name| self.constructor_named(name, &call))
        {
            self.tester(id, call)
        } else {
            self.builtin(call)
        };
        term.map(Argument::Sorted)
    }

    /// Which of the script's functions of this name is meant. If none fits, and SMT-LIB has no such
    /// function either, the closest one, so that the error names an argument.
    fn overload(&self, call: &Call) -> Result<Option<FunctionId>, Fault> {
        let closeness = |id: FunctionId| {
            let function = &self.script.functions[id];
            let pairs = || call.arguments.iter().zip(&function.parameters);
            let has_shape = function.parameters.len() == call.arguments.len()
                && call.result.as_ref().is_none_or(|sort| *sort == function.result);
            let fits = has_shape && pairs().all(|(argument, sort)| argument.fits(sort));
            (
                fits,
                has_shape,
                pairs().filter(|(argument, sort)| argument.sort() == Some(sort)).count(),
            )
        };
        let candidates = self.scope.functions(call.name).iter().copied();
        let Some(best) = candidates.clone().max_by_key(|&id| closeness(id)) else {
            return Ok(None);
        };
        let (fits, ..) = closeness(best);
        if fits && candidates.filter(|&id| closeness(id) == closeness(best)).count() > 1 {
            let fault = call.head.fault(format!("`{}` is declared with several sorts", call.name));
            return Err(fault.with_hint(format!("write (as {} SORT)", call.head.text())));
        }
        Ok((fits || !entail_logic::smtlib::is_operator(call.name)).then_some(best))
    }

    fn constructor_named(&self, name: &str, call: &Call) -> Option<FunctionId> {
        let functions = &self.script.functions;
        let subject = call.arguments.first().and_then(Argument::sort);
        (self.scope.functions(name).iter().copied())
            .filter(|&id| matches!(functions[id].meaning, Meaning::Constructor { .. }))
            .max_by_key(|&id| Some(&functions[id].result) == subject)
    }

    fn tester(&self, constructor: FunctionId, call: Call) -> Result<Term, Fault> {
        let datatype = self.script.functions[constructor].result.clone();
        call.finish(Head::Is(constructor), &[datatype], Sort::Bool)
    }

    fn operation(
        &self,
        operation: Operation,
        spelled_element: Option<&str>,
        mut call: Call,
    ) -> Result<Argument, Fault> {
        if call.name == "seq.++" && call.arguments.len() > 2 {
            // Halves keep the term shallow.
            let second = call.arguments.split_off(call.arguments.len() / 2);
            for half in [std::mem::take(&mut call.arguments), second] {
                let joined = match <[Argument; 1]>::try_from(half) {
                    Ok([only]) => only,
                    Err(arguments) => {
                        let part = Call { indices: Vec::new(), result: None, arguments, ..call };
                        self.operation(operation, None, part)?
                    }
                };
                call.arguments.push(joined);
            }
        }
        call.check_arity(operation.slots().0.len())?;
        let element = match spelled_element {
            _ if operation == Operation::Range => Sort::Int,
            Some(name) => self.sort_named(call.head, name)?,
            None => match element_shown(operation, &call)? {
                Some(element) => element,
                None if operation == Operation::Empty => {
                    return Ok(Argument::Empty(call.whole.span()));
                }
                None => {
                    let first = self.settled(Argument::Empty(call.arguments[0].span()))?.sort;
                    if operation == Operation::Singleton {
                        first
                    } else {
                        first.arguments()[0].clone()
                    }
                }
            },
        };
        limited(call.whole, Sort::sequence(element.clone()))?;
        let (parameters, result) = operation.signature(&element);
        call.finish(Head::Operation(operation, element), &parameters, result).map(Argument::Sorted)
    }
}

/// The element sort, as far as the arguments or an `as` show it.
fn element_shown(operation: Operation, call: &Call) -> Result<Option<Sort>, Fault> {
    let (slots, result) = operation.slots();
    let in_slot = |wanted: Slot| {
        let filled = slots.iter().zip(&call.arguments).filter(move |(slot, _)| **slot == wanted);
        filled.filter_map(|(_, argument)| Some((argument.sort()?, argument.span()))).next()
    };
    let claimed = call.result.as_ref().filter(|_| result == Slot::Sequence);
    match in_slot(Slot::Sequence).or(claimed.map(|sort| (sort, call.whole.span()))) {
        Some((Sort::Seq(element), _)) => Ok(Some(Sort::clone(element))),
        Some((sort, span)) => Err(Fault::new(
            span,
            format!("`{}` needs a sequence here, but this is {sort}", call.name),
        )),
        None => Ok(in_slot(Slot::Element).map(|(sort, _)| sort.clone())),
    }
}

/// Viper's spellings, and Z3's where the meaning is the same.
fn operation_named(name: &str) -> Option<(Operation, Option<&str>)> {
    let operation = match name {
        "seq.len" => Operation::Length,
        "seq.empty" => Operation::Empty,
        "seq.unit" => Operation::Singleton,
        "seq.++" => Operation::Append,
        "seq.nth" => Operation::Index,
        _ => return Operation::spelled(name),
    };
    Some((operation, None))
}

pub(super) fn unknown_function(at: Sexp, name: &str) -> Fault {
    let operations = || {
        let names = Operation::ALL.map(|operation| format!("Seq_{}", operation.name()));
        format!("the operations are {}", names.join(", "))
    };
    match name.split_once('.') {
        Some(("seq", _)) => foreign(at, name).with_hint(operations()),
        Some(("str" | "re" | "set" | "char" | "fp", _)) => foreign(at, name),
        _ if without_prefix(name).is_some() => {
            at.fault(format!("`{name}` is not one of Viper's operations")).with_hint(operations())
        }
        _ => at.fault(format!("`{name}` is not declared")),
    }
}

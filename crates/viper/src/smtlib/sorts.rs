//! Reads sorts, and the commands that name them.

use super::scope::SortMeaning;
use super::{Reader, count, list, name_of, wrong_arity};
use crate::{CommandKind, Sort, limits};
use entail_logic::Fault;
use entail_logic::smtlib::Sexp;

const BUILT_IN: &[&str] = &["Bool", "Int", "Real", "String", "Array", "Seq", "BitVec"];
#[rustfmt::skip]
const FOREIGN: &[&str] = &[
    "Float16", "Float32", "Float64", "Float128", "FloatingPoint", "RoundingMode", "RegLan", "RegEx",
    "Set", "List", "Unicode",
];

impl Reader {
    pub(super) fn sort(&self, sexp: Sexp) -> Result<Sort, Fault> {
        self.sort_within(sexp, &[], 0)
    }

    fn sort_within(&self, sexp: Sexp, parameters: &[&str], depth: usize) -> Result<Sort, Fault> {
        if depth > limits::SORT_SIZE {
            return Err(too_large(sexp));
        }
        if let Some(name) = sexp.symbol() {
            return match parameters.iter().position(|&known| known == name) {
                Some(position) => Ok(parameter(position)),
                None => self.sort_named(sexp, name),
            };
        }
        match sexp.items()[..] {
            [mark, name, width] if mark.text() == "_" && name.text() == "BitVec" => {
                bit_vector(sexp, count(width)?.into())
            }
            [mark, name, ..] if mark.text() == "_" => Err(unknown(name, name.text())),
            [head, ref arguments @ ..] if !arguments.is_empty() => {
                let read = |&argument| self.sort_within(argument, parameters, depth + 1);
                let arguments = arguments.iter().map(read).collect::<Result<_, _>>()?;
                limited(sexp, self.applied_sort(head, name_of(head)?, arguments)?)
            }
            _ => Err(sexp.fault("expected a sort, such as Int or (Seq Int)")),
        }
    }

    /// A sort that is one word, as `Int` and `Seq<Seq<Int>>` are.
    pub(super) fn sort_named(&self, at: Sexp, mut name: &str) -> Result<Sort, Fault> {
        let mut nesting = 0;
        while let Some(element) = element_name(name) {
            (name, nesting) = (element, nesting + 1);
        }
        let innermost = self.applied_sort(at, name, Vec::new())?;
        (0..nesting).try_fold(innermost, |element, _| limited(at, Sort::sequence(element)))
    }

    fn applied_sort(&self, at: Sexp, name: &str, mut arguments: Vec<Sort>) -> Result<Sort, Fault> {
        let meaning = self.scope.sort(name);
        let arity = match (name, meaning) {
            (_, Some(SortMeaning::Declared { arity } | SortMeaning::Alias { arity, .. })) => *arity,
            ("Bool" | "Int" | "Real" | "String", _) => 0,
            ("Seq", _) => 1,
            ("Array", _) => 2,
            _ => return Err(unknown(at, name)),
        };
        if arguments.len() != arity {
            return Err(wrong_arity(at, name, arity, arguments.len()));
        }
        Ok(match (name, meaning) {
            (_, Some(SortMeaning::Alias { body, .. })) => substituted(body, &arguments),
            ("Bool", _) => Sort::Bool,
            ("Int", _) => Sort::Int,
            ("Real", _) => Sort::Real,
            ("Seq", _) => Sort::sequence(arguments.remove(0)),
            _ => Sort::named(name, arguments),
        })
    }

    pub(super) fn declare_sort(
        &mut self,
        name: Sexp,
        arity: u32,
    ) -> Result<Option<CommandKind>, Fault> {
        let text = name_of(name)?;
        // Silicon may declare `Seq<T>` before `T`, so the element is looked up where it is used.
        if element_name(text).is_some() && arity == 0 || text == "Seq" && arity == 1 {
            return Ok(None);
        }
        self.add_sort(name, SortMeaning::Declared { arity: arity as usize })?;
        Ok(Some(CommandKind::DeclareSort(text.into(), arity)))
    }

    pub(super) fn define_sort(
        &mut self,
        name: Sexp,
        parameters: Sexp,
        body: Sexp,
    ) -> Result<(), Fault> {
        let parameters: Vec<&str> =
            list(parameters)?.into_iter().map(name_of).collect::<Result<_, _>>()?;
        let body = self.sort_within(body, &parameters, 0)?;
        if element_name(name_of(name)?).is_some() && self.sort(name)? == body {
            return Ok(());
        }
        self.add_sort(name, SortMeaning::Alias { arity: parameters.len(), body })
    }

    pub(super) fn add_sort(&mut self, name: Sexp, meaning: SortMeaning) -> Result<(), Fault> {
        let text = name_of(name)?;
        if BUILT_IN.contains(&text) || element_name(text).is_some() {
            return Err(name.fault(format!("the sort `{text}` is built in")));
        }
        if self.scope.sort(text).is_some() {
            return Err(name.fault(format!("the sort `{text}` is already declared")));
        }
        self.scope.add_sort(text, meaning);
        Ok(())
    }
}

/// The `T` of `Seq<T>` or `$Seq<T>`.
fn element_name(name: &str) -> Option<&str> {
    name.strip_prefix('$').unwrap_or(name).strip_prefix("Seq<")?.strip_suffix('>')
}

/// Stands for a parameter of an alias. No script can write a name with a bar in it.
fn parameter(position: usize) -> Sort {
    Sort::named(&format!("|{position}"), Vec::new())
}

fn substituted(body: &Sort, arguments: &[Sort]) -> Sort {
    match body {
        Sort::Seq(element) => Sort::sequence(substituted(element, arguments)),
        Sort::Named(name, inner) => match name.strip_prefix('|').map(str::parse::<usize>) {
            Some(Ok(position)) => arguments[position].clone(),
            _ => Sort::named(name, inner.iter().map(|sort| substituted(sort, arguments)).collect()),
        },
        _ => body.clone(),
    }
}

pub(super) fn bit_vector(at: Sexp, width: u64) -> Result<Sort, Fault> {
    entail_logic::Sort::checked_bit_vector(width).map_err(|error| at.fault(error.message))?;
    Ok(Sort::BitVec(width as u32))
}

pub(super) fn limited(at: Sexp, sort: Sort) -> Result<Sort, Fault> {
    fn size(sort: &Sort) -> usize {
        1 + sort.arguments().iter().map(size).sum::<usize>()
    }
    if size(&sort) > limits::SORT_SIZE { Err(too_large(at)) } else { Ok(sort) }
}

fn too_large(at: Sexp) -> Fault {
    at.fault(format!("a sort is built from at most {} names", limits::SORT_SIZE))
}

fn unknown(at: Sexp, name: &str) -> Fault {
    if FOREIGN.contains(&name) {
        return Fault::unsupported(at.span(), format_args!("the sort `{name}`"));
    }
    at.fault(format!("the sort `{name}` is not declared"))
}

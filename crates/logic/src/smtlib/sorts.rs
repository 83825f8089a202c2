//! Reads sorts.

use super::{Reader, Sexp};
use crate::{Fault, FloatSort, Sort, limits};

/// Sorts that Z3 knows and our terms do not.
const UNSUPPORTED: &[&str] = &["RegEx", "Unicode", "List", "Set", "FiniteSet", "Tuple", "->"];

pub(super) fn is_builtin_sort(name: &str) -> bool {
    let floats = ["Float16", "Float32", "Float64", "Float128", "RoundingMode"];
    ["Bool", "Int", "Real", "Array", "_"].contains(&name) || floats.contains(&name)
}

/// What the name of a sort stands for.
#[derive(Clone)]
pub(super) struct SortAlias {
    arity: usize,
    /// Holds a [`Sort::parameter`] for each argument. A declared sort with parameters has none.
    body: Option<Sort>,
    /// The name alone means the sort over the same parameters, as in Z3's older datatypes.
    may_be_bare: bool,
}

impl SortAlias {
    /// Of a declared sort, or of a datatype over its own parameters.
    pub(super) fn of(body: Sort, may_be_bare: bool) -> SortAlias {
        SortAlias { arity: body.arguments().len(), body: Some(body), may_be_bare }
    }
}

impl Reader<'_> {
    pub fn sort(&self, sexp: Sexp) -> Result<Sort, Fault> {
        self.sort_over(sexp, &[])
    }

    pub(super) fn sort_over(&self, sexp: Sexp, parameters: &[&str]) -> Result<Sort, Fault> {
        self.sort_within(sexp, parameters, 0)
    }

    pub(super) fn declare_sort(&mut self, name: Sexp, arity: u32) -> Result<(), Fault> {
        let (text, arity) = (name.name()?, arity as usize);
        if arity > 0 && self.dialect.is_none() {
            return Err(Fault::unsupported(name.span(), "a declared sort with parameters"));
        }
        let body = (arity == 0).then(|| Sort::Declared(text.to_string().into()));
        body.iter().try_for_each(|sort| self.refuse_another_meaning(name, sort))?;
        self.add_sort(name, SortAlias { arity, body, may_be_bare: false })?;
        self.pool.declare_sort(text);
        Ok(())
    }

    /// A printed formula could not tell two sorts of one name apart.
    pub(super) fn refuse_another_meaning(&self, name: Sexp, sort: &Sort) -> Result<(), Fault> {
        let text = name.name()?;
        let message = if is_builtin_sort(text) || matches!(text, "String" | "Seq" | "RegLan") {
            format!("the sort `{text}` is built in and cannot be declared")
        } else if self.dialect.is_none() && self.pool.named_sort(text).is_some_and(|it| it != sort)
        {
            format!("the sort `{text}` was declared before, with another meaning")
        } else {
            return Ok(());
        };
        Err(Fault { unsupported: true, ..name.fault(message) })
    }

    pub(super) fn alias(&self, parameters: &[Sexp], body: Sexp) -> Result<SortAlias, Fault> {
        let names: Vec<&str> = parameters.iter().map(|p| p.name()).collect::<Result<_, _>>()?;
        Ok(SortAlias {
            arity: names.len(),
            body: Some(self.sort_over(body, &names)?),
            may_be_bare: false,
        })
    }

    /// Lets a name stand for a sort, for texts in which a solver has other names for ours.
    pub fn bind_sort(&mut self, name: &str, sort: Sort) {
        self.sorts.insert(
            name.into(),
            Some(SortAlias { arity: 0, body: Some(sort), may_be_bare: false }),
        );
    }

    fn sort_within(&self, sexp: Sexp, parameters: &[&str], depth: usize) -> Result<Sort, Fault> {
        if depth > limits::BINDER_DEPTH {
            return Err(sexp.fault(format!("sorts nest at most {} deep", limits::BINDER_DEPTH)));
        }
        let items = sexp.items();
        let name = sexp.symbol().or(sexp.head()).ok_or_else(|| sexp.fault("expected a sort"))?;
        if name == "_" {
            return indexed_sort(sexp, &items);
        } else if let Some(position) =
            parameters.iter().position(|&it| it == name && items.is_empty())
        {
            return Ok(Sort::parameter(position));
        }
        let arguments = items.iter().skip(1).map(|&a| self.sort_within(a, parameters, depth + 1));
        let arguments: Vec<Sort> = arguments.collect::<Result<_, _>>()?;
        let sort = self.sort_named(sexp, name, &arguments)?;
        if !arguments.is_empty() && sort.to_string().len() > limits::SORT_CHARS {
            return Err(
                sexp.fault(format!("this sort is over {} characters long", limits::SORT_CHARS))
            );
        }
        Ok(sort)
    }

    /// `at` is the place of an error.
    pub fn sort_named(&self, at: Sexp, mut name: &str, arguments: &[Sort]) -> Result<Sort, Fault> {
        let mut nesting = 0;
        while let Some(element) = self.dialect.and_then(|dialect| (dialect.element_name)(name)) {
            (name, nesting) = (element, nesting + 1);
        }
        let inherited =
            || self.pool.named_sort(name).map(|sort| SortAlias::of(sort.clone(), false));
        let float = |exponent, significand| Sort::Float(FloatSort { exponent, significand });
        let sort = match (name, arguments, self.sorts.get(name).cloned().unwrap_or_else(inherited))
        {
            (_, [], Some(SortAlias { body: Some(body), may_be_bare: true, .. })) => body,
            (_, _, Some(alias)) if alias.arity == arguments.len() => match alias.body {
                Some(body) => body.instance(arguments, None),
                None if arguments
                    .iter()
                    .any(|it| it.mentions(&|part| part.as_parameter().is_some())) =>
                {
                    return Err(Fault::unsupported(at.span(), "a declared sort over a parameter"));
                }
                None => {
                    let arguments: String = arguments.iter().map(|it| format!(" {it}")).collect();
                    Sort::Declared(format!("({name}{arguments})").replace('|', "'").into())
                }
            },
            ("Bool", [], _) => Sort::Bool,
            ("Int", [], _) => Sort::Int,
            ("Real", [], _) => Sort::Real,
            ("RoundingMode", [], _) => Sort::RoundingMode,
            ("Float16", [], _) => float(5, 11),
            ("Float32", [], _) => float(8, 24),
            ("Float64", [], _) => float(11, 53),
            ("Float128", [], _) => float(15, 113),
            ("String", [], _) => Sort::String,
            ("Seq", [element], _) => Sort::sequence(element.clone()),
            ("Array", [index, element], _) => Sort::array(index.clone(), element.clone()),
            ("Array", [_, _, ..], _) => {
                return Err(Fault::unsupported(at.span(), "an array with several indices"));
            }
            (_, _, Some(SortAlias { arity, .. })) => {
                return Err(at.fault(format!("the sort `{name}` takes {arity} arguments")));
            }
            ("Seq", ..) => return Err(at.fault("expected (Seq SORT)")),
            ("RegLan", ..) => {
                return Err(Fault::unsupported(at.span(), "an unknown regular expression"));
            }
            _ if UNSUPPORTED.contains(&name) => {
                return Err(Fault::unsupported(at.span(), format_args!("the sort `{name}`")));
            }
            _ => return Err(unknown_sort(at, name)),
        };
        let wrap =
            |sort, _| Sort::sequence(sort).checked_size().map_err(|error| at.fault(error.message));
        (0..nesting).try_fold(sort, wrap)
    }
}

fn indexed_sort(sexp: Sexp, items: &[Sexp]) -> Result<Sort, Fault> {
    let checked = match (items.get(1).and_then(|name| name.symbol()), items) {
        (Some("BitVec"), [_, _, width]) => Sort::checked_bit_vector(width.index()?.into()),
        (Some("FloatingPoint"), [_, _, exponent, significand]) => Sort::checked_float(FloatSort {
            exponent: exponent.index()?,
            significand: significand.index()?,
        }),
        (Some("FiniteField"), _) => return Err(Fault::unsupported(sexp.span(), "a finite field")),
        _ => {
            return Err(
                sexp.fault("expected (_ BitVec WIDTH) or (_ FloatingPoint EXPONENT SIGNIFICAND)")
            );
        }
    };
    checked.map_err(|error| sexp.fault(error.message))
}

fn unknown_sort(sexp: Sexp, name: &str) -> Fault {
    let fault = sexp.fault(format!("unknown sort `{name}`"));
    let spellings = [
        ("bool", "Bool"),
        ("int", "Int"),
        ("real", "Real"),
        ("bitvec", "(_ BitVec 32)"),
        ("array", "(Array Int Int)"),
        ("string", "String"),
    ];
    match spellings.iter().find(|(start, _)| name.to_lowercase().starts_with(start)) {
        Some((_, right)) => fault.with_hint(format!("did you mean {right}?")),
        None => fault.with_hint(format!("declare it: (declare-sort {} 0)", super::quoted(name))),
    }
}

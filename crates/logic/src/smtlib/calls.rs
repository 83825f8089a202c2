//! Finds what a name means on its arguments: a function, a definition, a member of a datatype or
//! an operator.

use std::sync::Arc;

use super::derived::{apply_named, coerce, is_foreign, is_operator};
use super::{Call, Reader, Sexp, apply_leniently};
use crate::{Datatype, Fault, Member, Op, Pool, Sort, SortError, Symbol, Term, TermMap, Value};

#[derive(Clone)]
pub enum Meaning {
    Symbol(Symbol),
    Macro {
        parameters: Vec<Term>,
        body: Term,
    },
    /// Of the datatype over its own parameters.
    Member(Arc<Datatype>, Member),
}

type Applied = Result<Term, SortError>;

impl Meaning {
    /// The sorts of the arguments and of the result.
    pub(crate) fn signature(&self, pool: &Pool) -> (Vec<Sort>, Sort) {
        match self {
            Meaning::Symbol(symbol) => {
                let signature = pool.signature(*symbol);
                (signature.parameters.clone(), signature.sort.clone())
            }
            Meaning::Macro { parameters, body } => (
                parameters.iter().map(|&it| pool.sort(it).clone()).collect(),
                pool.sort(*body).clone(),
            ),
            Meaning::Member(datatype, member) => {
                let own = Sort::Datatype(datatype.clone());
                match *member {
                    Member::Constructor(at) => (datatype.field_sorts(at), own),
                    Member::Selector(at, field) => {
                        (vec![own], datatype.field_sorts(at).swap_remove(field as usize))
                    }
                    Member::Tester(_) => (vec![own], Sort::Bool),
                }
            }
        }
    }

    /// For a constructor, the test for it.
    pub(crate) fn tester(self) -> Option<Meaning> {
        let Meaning::Member(datatype, Member::Constructor(at)) = self else { return None };
        Some(Meaning::Member(datatype, Member::Tester(at)))
    }

    /// `result` is the sort that the place asks for, if it does.
    pub(crate) fn apply(
        &self,
        pool: &mut Pool,
        name: &str,
        result: Option<&Sort>,
        args: &[Term],
    ) -> Applied {
        if let Meaning::Symbol(symbol) = self {
            return apply_leniently(pool, Op::Apply(*symbol), args);
        }
        let (mut wanted, mut sort) = self.signature(pool);
        if let Meaning::Member(datatype, member) = self
            && wanted.len() == args.len()
        {
            let mut found = vec![None; datatype.arguments.len()];
            result.inspect(|result| bind(&sort, result, &mut found));
            // The most telling operands go first: in `(cons 1 reals)`, the 1 is a real.
            let mut pairs: Vec<_> = wanted.iter().zip(args).collect();
            pairs.sort_by_key(|&(_, &arg)| *pool.sort(arg) == Sort::Int);
            pairs.into_iter().for_each(|(wanted, &arg)| bind(wanted, pool.sort(arg), &mut found));
            let untold = || match member {
                Member::Constructor(_) => SortError::new(format!(
                    "nothing here tells the sort of `{name}`; write (as {name} SORT)"
                )),
                _ => {
                    let (own, found) = (&datatype.definition().name, pool.sort(args[0]));
                    SortError {
                        operand: Some(0),
                        message: format!("`{name}` expects {own} here, but this is {found}"),
                    }
                }
            };
            let found: Vec<Sort> = found.into_iter().collect::<Option<_>>().ok_or_else(untold)?;
            wanted.iter_mut().for_each(|wanted| *wanted = wanted.instance(&found, None));
            sort = sort.instance(&found, None);
            sort = if found.is_empty() { sort } else { sort.checked_size()? };
        }
        let args = fitted(pool, name, &wanted, args)?;
        match self {
            Meaning::Member(_, Member::Constructor(at)) => pool.construct(&sort, *at, &args),
            Meaning::Member(_, Member::Selector(at, field)) => {
                pool.try_app(Op::Field(*at, *field), &args)
            }
            Meaning::Member(_, Member::Tester(at)) => pool.try_app(Op::Is(*at), &args),
            Meaning::Symbol(symbol) => pool.try_app(Op::Apply(*symbol), &args),
            Meaning::Macro { parameters, body } => {
                let mut images: TermMap<Term> = parameters.iter().copied().zip(args).collect();
                // What uses no variable stays as it is, however large.
                pool.postorder_where(&[*body], |term| {
                    let is_closed = pool.loose_variables(term).is_empty();
                    images.extend(is_closed.then_some((term, term)));
                    !is_closed
                });
                Ok(pool.substitute(*body, &mut images))
            }
        }
    }
}

/// Learns the parameters of a datatype from a sort that stands where `pattern` is wanted.
fn bind(pattern: &Sort, sort: &Sort, found: &mut [Option<Sort>]) {
    match pattern.as_parameter() {
        Some(position) => drop(found[position].get_or_insert_with(|| sort.clone())),
        None => pattern
            .arguments()
            .into_iter()
            .zip(sort.arguments())
            .for_each(|(p, s)| bind(p, s, found)),
    }
}

/// The arguments, with integers as reals where those are wanted, if they have these sorts.
pub fn fitted(
    pool: &mut Pool,
    name: &str,
    wanted: &[Sort],
    args: &[Term],
) -> Result<Vec<Term>, SortError> {
    if wanted.len() != args.len() {
        let (wanted, given) = (wanted.len(), args.len());
        let plural = if wanted == 1 { "" } else { "s" };
        return Err(SortError::new(format!(
            "`{name}` takes {wanted} argument{plural}, but has {given}"
        )));
    }
    let fit = |(operand, (wanted, &arg)): (usize, (&Sort, &Term))| {
        let arg = coerce(pool, arg, wanted);
        match pool.sort(arg) {
            found if found == wanted => Ok(arg),
            found => {
                let message = format!("`{name}` expects {wanted} here, but this is {found}");
                Err(SortError { operand: Some(operand), message })
            }
        }
    };
    wanted.iter().zip(args).enumerate().map(fit).collect()
}

impl Reader<'_> {
    pub(super) fn meanings(&self, name: &str) -> Vec<Meaning> {
        match self.names.get(name) {
            Some(own) => own.clone(),
            None => {
                let members = self.pool.members_named(name).into_iter();
                let members = members.filter(|(_, member)| !matches!(member, Member::Tester(_)));
                let members = members.map(|(datatype, member)| Meaning::Member(datatype, member));
                self.pool.lookup(name).map(Meaning::Symbol).into_iter().chain(members).collect()
            }
        }
    }

    /// Whether the name alone is a constant that needs its place to tell its sort.
    pub(super) fn is_open(&self, name: &str) -> bool {
        match &self.meanings(name)[..] {
            [] => {
                name == "seq.empty"
                    || self.dialect.is_some_and(|it| it.open_constants.contains(&name))
            }
            [Meaning::Member(datatype, Member::Constructor(at))] => {
                !datatype.arguments.is_empty()
                    && datatype.constructors()[*at as usize].fields.is_empty()
            }
            _ => false,
        }
    }

    /// `None` if the name has no meaning.
    pub(super) fn call(&mut self, call: &Call) -> Option<Result<Term, Fault>> {
        let Call { name, args, .. } = *call;
        let mut meanings = self.meanings(name);
        if meanings.is_empty()
            && let Some(constructor) = name.strip_prefix("is-")
        {
            meanings.extend(self.meanings(constructor).into_iter().filter_map(Meaning::tester));
        }
        let own = self.choose(call, &meanings);
        // A constant named `abs` does not hide the operator, and for Z3 no function does.
        let yields = |reader: &Reader| {
            let is_constant = |meaning: &Meaning| meaning.signature(reader.pool).0.is_empty();
            is_operator(name)
                && (reader.dialect.is_some()
                    || !args.is_empty() && meanings.iter().all(is_constant))
        };
        let applied = match own {
            Some(Ok(_)) => own,
            Some(Err(_)) if !yields(self) => own,
            _ => self
                .dialect
                .and_then(|dialect| (dialect.apply)(self, call))
                .or_else(|| self.operator(call))
                .or(own),
        };
        Some(applied?.and_then(|term| match call.result {
            Some(sort) if sort != self.pool.sort(term) => Err(
                call.whole.fault(format!("`{name}` is {} here, not {sort}", self.pool.sort(term))),
            ),
            _ => Ok(term),
        }))
    }

    fn operator(&mut self, call: &Call) -> Option<Result<Term, Fault>> {
        let Call { name, args, .. } = *call;
        if let ("seq.empty", [], Some(element)) = (name, args, call.result.and_then(Sort::element))
        {
            return Some(Ok(self.pool.literal(Value::empty(element))));
        } else if args.is_empty() && call.whole.head() != Some(name) && !name.starts_with("re.") {
            return None;
        }
        let applied = apply_named(self.pool, name, &[], args)?;
        let only_z3_reads = name == "^" || name == "bvxnor" && args.len() > 2 || is_foreign(name);
        Some(applied.map_err(|error| Fault { unsupported: only_z3_reads, ..call.blame(error) }))
    }

    /// The one meaning that fits, where one that needs no integer as a real goes first.
    pub(super) fn choose(
        &mut self,
        call: &Call,
        meanings: &[Meaning],
    ) -> Option<Result<Term, Fault>> {
        let Call { name, result, args, .. } = *call;
        let mut rank = |meaning: &Meaning| {
            let applied = meaning.apply(self.pool, name, result, args);
            let fits = applied
                .as_ref()
                .is_ok_and(|&term| result.is_none_or(|sort| sort == self.pool.sort(term)));
            let wanted =
                if meanings.len() > 1 { meaning.signature(self.pool).0 } else { Vec::new() };
            let exact = wanted.iter().zip(args).filter(|&(sort, &arg)| sort == self.pool.sort(arg));
            ((fits, wanted.len() == args.len(), exact.count()), applied)
        };
        let mut ranked: Vec<_> = meanings.iter().map(&mut rank).collect();
        ranked.sort_by_key(|&(rank, _)| rank);
        let (best, applied) = ranked.pop()?;
        if best.0 && ranked.last().is_some_and(|&(second, _)| second == best) {
            let fault = call.head.fault(format!("`{name}` is declared with several sorts"));
            return Some(Err(fault.with_hint(format!("write (as {} SORT)", call.head.text()))));
        }
        let is_member = meanings.iter().any(|meaning| matches!(meaning, Meaning::Member(..)));
        Some(applied.map_err(|error| Fault { unsupported: is_member, ..call.blame(error) }))
    }

    /// The open constant as a term of this sort, if it can be one.
    pub(super) fn settled(&mut self, constant: Sexp, sort: &Sort) -> Option<Term> {
        let name = constant.symbol()?;
        self.call(&Call { whole: constant, head: constant, name, result: Some(sort), args: &[] })?
            .ok()
    }

    /// The sorts that an open constant among these arguments may be meant to have, the likeliest first.
    pub(super) fn likely_sorts(
        &self,
        head: Sexp,
        position: usize,
        constant: Sexp,
        known: &[Term],
    ) -> Vec<Sort> {
        let signatures = self.meanings(head.symbol().unwrap_or_default()).into_iter();
        let wanted =
            signatures.filter_map(|meaning| meaning.signature(self.pool).0.get(position).cloned());
        let siblings = Sort::parts(known.iter().map(|&arg| self.pool.sort(arg)));
        let over =
            |&sibling: &&Sort| match self.meanings(constant.symbol().unwrap_or_default()).pop() {
                Some(constructor) => {
                    constructor.signature(self.pool).1.with_arguments(|_| sibling.clone())
                }
                None => Sort::sequence(sibling.clone()),
            };
        let is_whole = |sort: &Sort| !sort.mentions(&|part| part.as_parameter().is_some());
        let sorts =
            wanted.chain(siblings.iter().rev().copied().cloned()).chain(self.suggested.clone());
        sorts.chain(siblings.iter().rev().map(over)).filter(is_whole).collect()
    }
}

//! A model as Z3 prints it, read as an interpretation of the script's symbols.
//!
//! Nothing in it is trusted: any values of the right sorts will do, as long as they are used
//! consistently, so what it leaves out takes a default.

use std::collections::BTreeSet;

use entail_logic::smtlib::{Dialect, Meaning, Reader, Sexp, Syntax};
use entail_logic::{
    Cases, Estimate, Member, Op, Pool, Scope, Sort, Symbol, Term, Value, Workspace,
};
use rustc_hash::FxHashMap;

use crate::{Encoded, Operation};

/// A name, with the sorts of the parameters and of the result.
type Heading = (String, Vec<Sort>, Sort);

pub(super) struct Model<'m> {
    /// It has symbols of its own, over the script's sorts.
    pool: &'m Pool,
    /// The solver's name for each symbol of the script.
    names: &'m FxHashMap<Symbol, String>,
    /// Parameters and body, or `None` if they cannot be read.
    definitions: FxHashMap<Heading, Option<(Vec<Term>, Term)>>,
    /// The numbers of the elements that it mentions, by declared sort.
    elements: FxHashMap<Sort, BTreeSet<u32>>,
    workspace: Workspace,
}

impl<'m> Model<'m> {
    pub fn read(pool: &'m mut Pool, syntax: &Syntax, encoded: &'m Encoded) -> Model<'m> {
        let mut reader = Reader::new(pool);
        reader.dialect = Some(Dialect::Z3);
        let mut sorts = FxHashMap::default();
        for (ours, theirs) in &encoded.sorts {
            sorts.extend(theirs.name().map(|name| (name, ours)));
            reader.bind_sort(theirs.name().unwrap_or_default(), ours.clone());
            if let (Some(ours), Some(theirs)) = (ours.datatype(), theirs.datatype()) {
                for member in ours.members().filter(|it| !matches!(it, Member::Tester(_))) {
                    reader.bind(theirs.name_of(member), Meaning::Member(ours.clone(), member));
                }
            }
        }
        let (mut elements, mut written) = (FxHashMap::<_, BTreeSet<_>>::default(), Vec::new());
        for sexp in syntax.top_level().flat_map(Sexp::descendants) {
            // `Node!val!2` is element 2 of `Node`.
            if let Some(name) = sexp.symbol()
                && let Some((sort, number)) = name.rsplit_once("!val!")
                && let (Some(&sort @ Sort::Declared(own)), Ok(number)) =
                    (sorts.get(sort), number.parse())
                && elements.entry(sort.clone()).or_default().insert(number)
            {
                let body = reader.pool.literal(Value::Element(own.clone(), number));
                reader.bind(name, Meaning::Macro { parameters: Vec::new(), body });
            } else if sexp.head() == Some("define-fun")
                && let [_, name, parameters, sort, body] = sexp.items()[..]
                && let Ok((sorts, sort)) = reader.heading(parameters, sort)
                && let Ok(symbol) = reader.declare_symbol(name, &sorts, sort.clone())
            {
                written.push((
                    (reader.pool.name(symbol).to_string(), sorts, sort),
                    [name, parameters, body],
                ));
            }
        }
        let define = |(heading, [name, parameters, body]): (Heading, [Sexp; 3])| {
            let definition = reader.definition(name, &parameters.items(), &heading.2, body).ok();
            (heading, definition)
        };
        let definitions = written.into_iter().map(define).collect();
        Model {
            pool,
            names: &encoded.names,
            definitions,
            elements,
            workspace: Workspace::default(),
        }
    }

    /// There is always an element 0, which is the default.
    pub fn elements(&self, sort: &Sort) -> Option<Vec<Value>> {
        let Sort::Declared(name) = sort else { return None };
        let mentioned = self.elements.get(sort).into_iter().flatten().filter(|&&number| number > 0);
        Some(
            [&0].into_iter().chain(mentioned).map(|&it| Value::Element(name.clone(), it)).collect(),
        )
    }

    /// Of a symbol of the script, or of an operation where it is unspecified.
    pub fn value(
        &mut self,
        pool: &Pool,
        term: Term,
        arguments: &[Estimate],
        steps_left: &mut usize,
    ) -> Estimate {
        let name = match pool.op(term) {
            _ if Operation::of(pool, term).is_some() => unspecified(Op::Nth),
            Op::Apply(symbol) => self.names.get(&symbol).map(String::as_str),
            op => unspecified(op),
        };
        self.workspace.steps_left = *steps_left;
        let value = self.call(name, pool, term, arguments);
        *steps_left = self.workspace.steps_left;
        value
    }

    fn call(
        &mut self,
        name: Option<&str>,
        pool: &Pool,
        term: Term,
        arguments: &[Estimate],
    ) -> Estimate {
        let Some(name) = name else { return Estimate::Unknown };
        let parameters = pool.args(term).iter().map(|&arg| pool.sort(arg).clone()).collect();
        match self.definitions.get(&(name.into(), parameters, pool.sort(term).clone())) {
            None => Estimate::Exact(Value::default_of(pool.sort(term))),
            Some(None) => Estimate::Unknown,
            Some(Some((parameters, body))) => {
                let mut scope =
                    Scope::of(parameters.iter().copied().zip(arguments.iter().cloned()));
                self.estimate(self.pool, *body, &mut scope)
            }
        }
    }
}

/// What Z3 calls an operator where its value is the model's choice.
fn unspecified(op: Op) -> Option<&'static str> {
    match op {
        Op::Div => Some("div0"),
        Op::Mod => Some("mod0"),
        Op::RealDiv => Some("/0"),
        Op::Nth => Some("seq.nth_u"),
        _ => None,
    }
}

impl Cases for Model<'_> {
    fn workspace(&mut self) -> &mut Workspace {
        &mut self.workspace
    }

    fn choose(&mut self, pool: &Pool, term: Term, scope: &mut Scope) -> Estimate {
        let arguments = self.estimates(pool, pool.args(term), scope);
        let name = match pool.op(term) {
            Op::Apply(symbol) => Some(pool.name(symbol)),
            op => unspecified(op),
        };
        self.call(name, pool, term, &arguments)
    }

    fn universe(&self, _: &Sort) -> Option<Vec<Value>> {
        None
    }
}

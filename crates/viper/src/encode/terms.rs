//! Translates sorts and terms into an encoding, under the names that Z3 is to see.

use std::sync::Arc;

use entail_logic::smtlib::quoted;
use entail_logic::{
    Constructor, Datatype, Definition, Family, Op, Pool, Sort, Span, Symbol, Term, TermMap, Value,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::names::Names;
use super::{axioms, native};
use crate::operation::helper;
use crate::{CommandKind, Encoding, Operation, Recursive, Script};

/// A function that the encoding must supply.
#[derive(Clone)]
pub(super) struct Supplied {
    pub operation: Operation,
    /// As the script has it.
    pub element: Sort,
    /// It takes the bounds of a range in place of the range.
    pub on_range: bool,
}

pub(super) struct Translator<'s> {
    script: &'s Script,
    encoding: Encoding,
    names: Names,
    pub pool: Pool,
    /// Only the declared sorts and the datatypes.
    pub sorts: FxHashMap<Sort, Sort>,
    pub symbols: FxHashMap<Symbol, Symbol>,
    terms: TermMap<Term>,
    pub supplied: FxHashMap<Op, Supplied>,
    /// The operations that the script's own axioms speak of, by element sort.
    pub axiomatized: FxHashMap<Sort, FxHashSet<Operation>>,
    pub quantifiers: Vec<(String, Span)>,
}

impl<'s> Translator<'s> {
    pub fn new(script: &'s Script, encoding: Encoding, seed: Option<u32>) -> Translator<'s> {
        let mut axiomatized = FxHashMap::<_, FxHashSet<_>>::default();
        let axioms = script.preamble.iter().flat_map(|&index| script.commands[index].kind.terms());
        for term in script.pool.postorder(&Vec::from_iter(axioms)) {
            if let Some((operation, element)) = Operation::of(&script.pool, term) {
                axiomatized.entry(element.clone()).or_default().insert(operation);
            }
        }
        let (pool, sorts, symbols, terms, supplied, quantifiers) = Default::default();
        let names = Names::new(seed);
        Translator {
            script,
            encoding,
            names,
            pool,
            sorts,
            symbols,
            terms,
            supplied,
            axiomatized,
            quantifiers,
        }
    }

    pub fn command(&mut self, command: &CommandKind) -> CommandKind {
        match command {
            CommandKind::Declare(symbol) => CommandKind::Declare(self.symbol(*symbol)),
            CommandKind::Define(all) => {
                let define = |Recursive { symbol, parameters, body }: &Recursive| Recursive {
                    symbol: self.symbol(*symbol),
                    parameters: parameters.iter().map(|&it| self.parameter(it)).collect(),
                    body: self.term(*body),
                };
                CommandKind::Define(all.iter().map(define).collect())
            }
            CommandKind::Assert(term) => CommandKind::Assert(self.term(*term)),
            CommandKind::Check(terms) => {
                CommandKind::Check(terms.iter().map(|&it| self.term(it)).collect())
            }
            other => other.clone(),
        }
    }

    pub fn sort(&mut self, sort: &Sort) -> Sort {
        match sort {
            _ if let Some(known) = self.sorts.get(sort) => return known.clone(),
            Sort::Sequence(element) if self.encoding == Encoding::Axioms => {
                return axioms::sort(&self.sort(element));
            }
            Sort::Declared(name) => {
                self.sorts
                    .insert(sort.clone(), Sort::Declared(self.names.sorts.fresh(name).into()));
            }
            Sort::Datatype(datatype) => self.add_family(&datatype.family),
            _ => return sort.with_arguments(|argument| self.sort(argument)),
        }
        self.sorts[sort].clone()
    }

    /// While their fields are translated, the members stand for forward references.
    fn add_family(&mut self, family: &Arc<Family>) {
        let heading = |it: &Definition| Definition {
            name: self.names.sorts.fresh(&it.name),
            parameters: 0,
            constructors: Vec::new(),
        };
        let mut definitions: Vec<Definition> = family.0.iter().map(heading).collect();
        let pairs = |definitions| {
            let theirs = Vec::from_iter(Arc::new(Family(definitions)).members().map(Sort::from));
            family.members().map(Sort::from).zip(theirs)
        };
        self.sorts.extend(pairs(definitions.clone()));
        for (datatype, definition) in family.members().zip(&mut definitions) {
            let count = datatype.constructors().len() as u32;
            definition.constructors =
                (0..count).map(|at| self.constructor(&datatype, at)).collect();
        }
        self.sorts.extend(pairs(definitions));
    }

    fn constructor(&mut self, datatype: &Datatype, at: u32) -> Constructor {
        let Constructor { name, fields } = &datatype.constructors()[at as usize];
        let name = self.names.symbols.fresh(name);
        let fields = fields.iter().zip(datatype.field_sorts(at));
        let field = |((name, _), sort): (&(String, _), _)| {
            (self.names.symbols.fresh(name), self.sort(&sort))
        };
        Constructor { name, fields: fields.map(field).collect() }
    }

    fn symbol(&mut self, symbol: Symbol) -> Symbol {
        if let Some(&known) = self.symbols.get(&symbol) {
            return known;
        }
        let signature = self.script.pool.signature(symbol);
        let parameters: Vec<Sort> = signature.parameters.iter().map(|it| self.sort(it)).collect();
        let (sort, name) = (self.sort(&signature.sort), self.names.symbols.fresh(&signature.name));
        *self.symbols.entry(symbol).or_insert(self.pool.fresh_symbol(&name, &parameters, sort))
    }

    /// It gets a name of its own, since an expanded definition may bring a namesake into its scope.
    fn parameter(&mut self, parameter: Term) -> Term {
        let source = &self.script.pool;
        let name = source.as_variable(parameter).map_or("", |symbol| source.name(symbol));
        let (name, sort) = (self.names.symbols.fresh(name), self.sort(source.sort(parameter)));
        *self.terms.entry(parameter).or_insert(self.pool.bound_variable(&name, sort))
    }

    fn term(&mut self, root: Term) -> Term {
        let source = &self.script.pool;
        for term in source.postorder_where(&[root], |term| !self.terms.contains_key(&term)) {
            let args: Vec<Term> = source.args(term).iter().map(|arg| self.terms[arg]).collect();
            let translated = self.application(term, &args);
            self.terms.insert(term, translated);
        }
        self.terms[&root]
    }

    fn application(&mut self, term: Term, args: &[Term]) -> Term {
        let source = &self.script.pool;
        let sort = self.sort(source.sort(term));
        let op = match (source.op(term), source.value(term)) {
            (_, Some(Value::Data(data))) if let Some(datatype) = sort.datatype() => {
                return self.pool.literal(Value::constant(datatype, data.constructor()));
            }
            (_, Some(value)) => return self.pool.literal(value.clone()),
            _ if let Some((operation, element)) = Operation::of(source, term) => {
                return self.operation(operation, element, args);
            }
            (Op::Apply(symbol), _) if source.signature(symbol).bound => {
                let variable =
                    self.pool.bound_variable(&self.names.variable(source.name(symbol)), sort);
                self.annotate(term, variable);
                return variable;
            }
            (Op::Apply(symbol), _) => Op::Apply(self.symbol(symbol)),
            (Op::Construct(_, at), _) => {
                return self
                    .pool
                    .construct(&sort, at, args)
                    .expect("the fields were translated too");
            }
            (Op::ConstArray(_), _) => self.pool.const_array_op(sort),
            (Op::Pattern | Op::NoPattern, _) if !self.can_trigger(&source.args(term)[1..]) => {
                return args[0];
            }
            (op @ (Op::Eq | Op::Distinct), _)
                if let Some(element) = self.compared_element(term) =>
            {
                let equal = self.operation(Operation::Equal, element, args);
                return if op == Op::Eq { equal } else { self.pool.not(equal) };
            }
            (op, _) => op,
        };
        self.pool.app(op, args)
    }

    fn operation(&mut self, operation: Operation, element: &Sort, args: &[Term]) -> Term {
        let (mut args, mut on_range) = (args.to_vec(), false);
        let sort = self.sort(&operation.signature(element).1);
        if self.encoding == Encoding::Native {
            let first = args.first().and_then(|&first| self.supplied.get(&self.pool.op(first)));
            on_range = first.is_some_and(|it| it.operation == Operation::Range)
                && native::works_on_bounds(operation);
            if on_range {
                args = [self.pool.args(args[0]), &args[1..]].concat();
            } else if let Some(term) = native::counterpart(&mut self.pool, operation, &sort, &args)
            {
                return term;
            }
        }
        let name = format!("Seq_{}{}", if on_range { "range." } else { "" }, operation.name());
        let parameters: Vec<Sort> = args.iter().map(|&arg| self.pool.sort(arg).clone()).collect();
        let op = Op::Apply(self.pool.overload(&name, &parameters, sort));
        self.supplied.insert(op, Supplied { operation, element: element.clone(), on_range });
        self.pool.app(op, &args)
    }

    /// Only `Seq_equal` triggers our axiom of extensionality, so it stands for `=` on sequences.
    fn compared_element(&self, comparison: Term) -> Option<&'s Sort> {
        let &[left, _] = self.script.pool.args(comparison) else { return None };
        let element = self.script.pool.sort(left).element()?;
        (self.encoding == Encoding::Axioms && !self.axiomatized.contains_key(element))
            .then_some(element)
    }

    /// Z3 rewrites its own operations on sequences, so a trigger with one would never match. Without
    /// triggers, Z3 picks its own from the rewritten body.
    fn can_trigger(&self, pattern: &[Term]) -> bool {
        let pool = &self.script.pool;
        let is_replaced =
            |term| Operation::of(pool, term).is_some() || helper(pool, term).is_some();
        self.encoding == Encoding::Axioms || !pool.postorder(pattern).into_iter().any(is_replaced)
    }

    /// Gives its quantifier a name, if this is the first variable of one.
    fn annotate(&mut self, ours: Term, theirs: Term) {
        let Some(binder) = self.script.binders.get(&ours) else { return };
        let name = self.names.quantifier(binder.name.as_deref().unwrap_or("quantifier"));
        let weight = binder.weight.map(|it| format!(" :weight {it}")).unwrap_or_default();
        self.pool.set_attributes(theirs, format!("{weight} :qid {}", quoted(&name)));
        self.quantifiers.push((name, binder.span));
    }
}

//! The hash-consing pool: equal terms are one term, so shared subterms never blow up.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::{Datatype, Family, ListOp, Member, Op, Sort, SortError};
use crate::Value;

/// A term of one pool. Operands are always older, and so less, than the terms that use them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Term(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Symbol(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct LiteralId(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SortId(u32);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Signature {
    /// Without bars.
    pub name: String,
    pub parameters: Vec<Sort>,
    pub sort: Sort,
    /// A variable of a quantifier or a definition. Its name need not be unique.
    pub bound: bool,
    /// Other functions may have its name, so it is not found by that alone.
    pub overloaded: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Node {
    op: Op,
    args: SmallVec<[Term; 4]>,
}

#[derive(Clone, Debug)]
struct Facts {
    sort: SortId,
    depth: u32,
    binder_depth: u32,
    /// The bound variables that occur outside their binder, sorted.
    loose: Option<Arc<[Symbol]>>,
}

#[derive(Clone, Debug)]
pub struct Pool {
    nodes: IndexSet<Node, FxBuildHasher>,
    facts: Vec<Facts>,
    literals: IndexSet<Value, FxBuildHasher>,
    sorts: IndexSet<Sort, FxBuildHasher>,
    symbols: Vec<Signature>,
    names: FxHashMap<String, Symbol>,
    overloads: FxHashMap<Signature, Symbol>,
    /// The sorts that texts have declared, a datatype over its own parameters.
    named_sorts: IndexMap<String, Sort, FxBuildHasher>,
    /// Of their constructors and selectors, which no fresh symbol may take.
    member_names: FxHashSet<String>,
    /// Text such as `:qid name` for a quantifier, by its first variable.
    attributes: FxHashMap<Term, String>,
}

impl Term {
    pub const FALSE: Term = Term(0);
    pub const TRUE: Term = Term(1);

    pub fn from_bool(value: bool) -> Term {
        if value { Term::TRUE } else { Term::FALSE }
    }

    pub fn as_bool(self) -> Option<bool> {
        (self <= Term::TRUE).then_some(self == Term::TRUE)
    }

    /// Dense from 0, for tables.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Symbol {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Default for Pool {
    fn default() -> Pool {
        let mut pool = Pool {
            nodes: IndexSet::default(),
            facts: Vec::new(),
            literals: IndexSet::default(),
            sorts: IndexSet::default(),
            symbols: Vec::new(),
            names: FxHashMap::default(),
            overloads: FxHashMap::default(),
            named_sorts: IndexMap::default(),
            member_names: FxHashSet::default(),
            attributes: FxHashMap::default(),
        };
        pool.literal(Value::Bool(false));
        pool.literal(Value::Bool(true));
        pool
    }
}

impl Pool {
    pub fn new() -> Pool {
        Pool::default()
    }

    pub fn term_count(&self) -> usize {
        self.facts.len()
    }

    pub fn op(&self, term: Term) -> Op {
        self.nodes[term.index()].op
    }

    pub fn args(&self, term: Term) -> &[Term] {
        &self.nodes[term.index()].args
    }

    pub fn sort(&self, term: Term) -> &Sort {
        self.sort_by_id(self.facts[term.index()].sort)
    }

    pub fn is_bool(&self, term: Term) -> bool {
        *self.sort(term) == Sort::Bool
    }

    pub fn depth(&self, term: Term) -> usize {
        self.facts[term.index()].depth as usize
    }

    /// How deep quantifiers nest in the term; 0 if it has none.
    pub fn binder_depth(&self, term: Term) -> usize {
        self.facts[term.index()].binder_depth as usize
    }

    /// The bound variables that the term uses but does not bind.
    pub fn loose_variables(&self, term: Term) -> &[Symbol] {
        self.facts[term.index()].loose.as_deref().unwrap_or_default()
    }

    pub fn value(&self, term: Term) -> Option<&Value> {
        match self.op(term) {
            Op::Literal(id) => Some(&self.literals[id.0 as usize]),
            _ => None,
        }
    }

    /// The symbol, if the term is a constant or a variable.
    pub fn as_variable(&self, term: Term) -> Option<Symbol> {
        match self.op(term) {
            Op::Apply(symbol) if self.args(term).is_empty() => Some(symbol),
            _ => None,
        }
    }

    pub fn signature(&self, symbol: Symbol) -> &Signature {
        &self.symbols[symbol.index()]
    }

    pub fn name(&self, symbol: Symbol) -> &str {
        &self.signature(symbol).name
    }

    pub fn lookup(&self, name: &str) -> Option<Symbol> {
        self.names.get(name).copied()
    }

    /// The symbol of this name, new unless it exists. If it exists with another signature, that
    /// one is the error.
    pub fn declare(
        &mut self,
        name: &str,
        parameters: &[Sort],
        sort: Sort,
    ) -> Result<Symbol, Symbol> {
        let Some(known) = self.lookup(name) else {
            return Ok(self.add_symbol(name.to_string(), parameters.to_vec(), sort, false));
        };
        let signature = self.signature(known);
        let same = signature.parameters == parameters && signature.sort == sort;
        if same { Ok(known) } else { Err(known) }
    }

    /// A new symbol, named `stem` or, if that is taken, after it.
    pub fn fresh_symbol(&mut self, stem: &str, parameters: &[Sort], sort: Sort) -> Symbol {
        let mut name = stem.to_string();
        while self.names.contains_key(&name) || self.member_names.contains(&name) {
            name = format!("{name}!{}", self.symbols.len());
        }
        self.add_symbol(name, parameters.to_vec(), sort, false)
    }

    /// The function of this name and these sorts, beside any others of the name.
    pub fn overload(&mut self, name: &str, parameters: &[Sort], sort: Sort) -> Symbol {
        let (name, parameters) = (name.to_string(), parameters.to_vec());
        let signature = Signature { name, parameters, sort, bound: false, overloaded: true };
        *self.overloads.entry(signature.clone()).or_insert_with(|| {
            self.symbols.push(signature);
            Symbol(self.symbols.len() as u32 - 1)
        })
    }

    pub fn declare_sort(&mut self, name: &str) -> Sort {
        let sort = Sort::Declared(Arc::new(name.to_string()));
        self.named_sorts.insert(name.to_string(), sort.clone());
        sort
    }

    pub fn declare_datatypes(&mut self, family: &Arc<Family>) {
        self.member_names.extend(family.names().map(String::from));
        let named = |it: Datatype| (it.definition().name.clone(), it.into());
        self.named_sorts.extend(family.members().map(named));
    }

    /// A new pool that knows this one's declared sorts.
    pub fn with_same_sorts(&self) -> Pool {
        let (named_sorts, member_names) = (self.named_sorts.clone(), self.member_names.clone());
        Pool { named_sorts, member_names, ..Pool::new() }
    }

    pub fn named_sort(&self, name: &str) -> Option<&Sort> {
        self.named_sorts.get(name)
    }

    /// The declared datatypes that have a constructor or a selector of this name.
    pub fn members_named(&self, name: &str) -> Vec<(Arc<Datatype>, Member)> {
        let datatypes = self.named_sorts.values().filter_map(Sort::datatype);
        let members = datatypes.flat_map(|it| it.members().map(move |member| (it, member)));
        match self.member_names.contains(name) {
            true => members
                .filter(|&(it, member)| it.name_of(member) == name)
                .map(|(it, member)| (it.clone(), member))
                .collect(),
            false => Vec::new(),
        }
    }

    /// The constructor, selector or tester that the term applies.
    pub fn member(&self, term: Term) -> Option<(&Arc<Datatype>, Member)> {
        let (typical, member) = match self.op(term) {
            Op::Construct(_, at) => (term, Member::Constructor(at)),
            Op::Field(at, field) => (self.args(term)[0], Member::Selector(at, field)),
            Op::Is(at) => (self.args(term)[0], Member::Tester(at)),
            _ => match self.value(term)? {
                Value::Data(data) => (term, Member::Constructor(data.constructor())),
                _ => return None,
            },
        };
        Some((self.sort(typical).datatype()?, member))
    }

    pub fn construct(&mut self, sort: &Sort, at: u32, fields: &[Term]) -> Result<Term, SortError> {
        let op = Op::Construct(self.sort_id(sort.clone()), at);
        if let Some(datatype) = sort.datatype().filter(|_| fields.is_empty()) {
            self.result_sort(op, fields)?;
            return Ok(self.leaf(Value::constant(datatype, at)));
        }
        self.try_app(op, fields)
    }

    /// `text` must be attributes in SMT-LIB, such as ` :qid name`. Only printers look at them.
    pub fn set_attributes(&mut self, first_variable: Term, text: String) {
        self.attributes.insert(first_variable, text);
    }

    pub fn attributes(&self, first_variable: Term) -> &str {
        self.attributes.get(&first_variable).map_or("", String::as_str)
    }

    pub fn fresh_constant(&mut self, stem: &str, sort: Sort) -> Term {
        let symbol = self.fresh_symbol(stem, &[], sort);
        self.variable(symbol)
    }

    /// A new variable for a quantifier to bind.
    pub fn bound_variable(&mut self, name: &str, sort: Sort) -> Term {
        let symbol = self.add_symbol(name.to_string(), Vec::new(), sort, true);
        self.variable(symbol)
    }

    fn add_symbol(
        &mut self,
        name: String,
        parameters: Vec<Sort>,
        sort: Sort,
        bound: bool,
    ) -> Symbol {
        let symbol = Symbol(self.symbols.len() as u32);
        if !bound {
            self.names.insert(name.clone(), symbol);
        }
        self.symbols.push(Signature { name, parameters, sort, bound, overloaded: false });
        symbol
    }

    pub fn variable(&mut self, symbol: Symbol) -> Term {
        self.app(Op::Apply(symbol), &[])
    }

    /// The term for a value. An array becomes stores into a constant array, and what else has
    /// parts is built from them.
    pub fn literal(&mut self, value: Value) -> Term {
        match &value {
            Value::Array(array) => {
                let default = self.literal(array.default().clone());
                let mut term = self.const_array(value.sort(), default);
                for (index, element) in array.entries() {
                    let args = [term, self.literal(index.clone()), self.literal(element.clone())];
                    term = self.app(Op::Store, &args);
                }
                term
            }
            Value::Data(data) if !data.fields().is_empty() => {
                let fields: Vec<Term> =
                    data.fields().iter().map(|field| self.literal(field.clone())).collect();
                let op = Op::Construct(self.sort_id(value.sort()), data.constructor());
                self.app(op, &fields)
            }
            Value::Sequence(sequence) if !sequence.elements().is_empty() => {
                let unit = |element: &Value| {
                    let element = self.literal(element.clone());
                    self.app(Op::Unit, &[element])
                };
                match sequence.elements().iter().map(unit).collect::<Vec<_>>()[..] {
                    [only] => only,
                    ref units => self.app(Op::Sequence(ListOp::Concat), units),
                }
            }
            _ => self.leaf(value),
        }
    }

    fn leaf(&mut self, value: Value) -> Term {
        let id = LiteralId(self.literals.insert_full(value).0 as u32);
        self.app(Op::Literal(id), &[])
    }

    pub fn const_array(&mut self, sort: Sort, element: Term) -> Term {
        let op = self.const_array_op(sort);
        self.app(op, &[element])
    }

    pub fn const_array_op(&mut self, sort: Sort) -> Op {
        Op::ConstArray(self.sort_id(sort))
    }

    fn sort_id(&mut self, sort: Sort) -> SortId {
        SortId(self.sorts.insert_full(sort).0 as u32)
    }

    pub(crate) fn sort_by_id(&self, id: SortId) -> &Sort {
        &self.sorts[id.0 as usize]
    }

    pub(super) fn literal_by_id(&self, id: LiteralId) -> &Value {
        &self.literals[id.0 as usize]
    }

    /// The application exactly as given.
    ///
    /// # Panics
    /// If the sorts do not fit. Users' text goes through [`Pool::try_app`].
    pub fn app(&mut self, op: Op, args: &[Term]) -> Term {
        self.try_app(op, args)
            .unwrap_or_else(|error| panic!("ill-sorted {op:?}: {}", error.message))
    }

    pub fn try_app(&mut self, op: Op, args: &[Term]) -> Result<Term, SortError> {
        let node = Node { op, args: args.into() };
        if let Some(index) = self.nodes.get_index_of(&node) {
            return Ok(Term(index as u32));
        }
        let sort = self.result_sort(op, args)?;
        let deepest = |of: fn(&Facts) -> u32| {
            args.iter().map(|arg| of(&self.facts[arg.index()])).max().unwrap_or(0)
        };
        let facts = Facts {
            depth: deepest(|facts| facts.depth) + 1,
            binder_depth: deepest(|facts| facts.binder_depth) + u32::from(op.is_quantifier()),
            loose: self.collect_loose(op, args),
            sort: self.sort_id(sort),
        };
        self.facts.push(facts);
        Ok(Term(self.nodes.insert_full(node).0 as u32))
    }

    /// The application, if it was ever built.
    pub fn find(&self, op: Op, args: &[Term]) -> Option<Term> {
        self.nodes.get_index_of(&Node { op, args: args.into() }).map(|index| Term(index as u32))
    }

    fn collect_loose(&self, op: Op, args: &[Term]) -> Option<Arc<[Symbol]>> {
        let mut loose: Vec<Symbol> =
            args.iter().flat_map(|&arg| self.loose_variables(arg)).copied().collect();
        match op {
            Op::Apply(symbol) if self.signature(symbol).bound => loose.push(symbol),
            Op::Forall | Op::Exists => {
                let variables = args[..args.len() - 1].iter();
                let bound: FxHashSet<Op> = variables.map(|&variable| self.op(variable)).collect();
                loose.retain(|&symbol| !bound.contains(&Op::Apply(symbol)));
            }
            _ => {}
        }
        loose.sort_unstable();
        loose.dedup();
        (!loose.is_empty()).then(|| loose.into())
    }
}

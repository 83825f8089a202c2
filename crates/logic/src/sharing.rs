//! Where a printer may name a shared subterm: just inside the innermost quantifier that it needs.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Op, Pool, Symbol, Term, TermMap, smtlib};

#[derive(Default)]
struct Scope {
    variables: FxHashMap<Symbol, String>,
    names: TermMap<String>,
}

/// The quantifiers around the place being printed, and the names given within each.
pub(crate) struct Scopes<'p> {
    pool: &'p Pool,
    stack: Vec<Scope>,
    /// Names of the free symbols, which a bound variable must not hide.
    free: FxHashSet<&'p str>,
    /// Names of all symbols, which a shared term must not take.
    reserved: FxHashSet<&'p str>,
}

impl<'p> Scopes<'p> {
    pub fn new(pool: &'p Pool, root: Term) -> Scopes<'p> {
        let (mut free, mut reserved) = (FxHashSet::default(), FxHashSet::default());
        for term in pool.postorder(&[root]) {
            if let Some((datatype, member)) = pool.member(term) {
                reserved.insert(datatype.name_of(member));
                free.insert(datatype.name_of(member));
            } else if let Op::Apply(symbol) = pool.op(term) {
                reserved.insert(pool.name(symbol));
                if !pool.signature(symbol).bound {
                    free.insert(pool.name(symbol));
                }
            }
        }
        let loose = pool.loose_variables(root).iter().map(|&s| (s, pool.name(s).to_string()));
        let outermost = Scope { variables: loose.collect(), names: TermMap::default() };
        Scopes { pool, stack: vec![outermost], free, reserved }
    }

    pub fn enter(&mut self, variables: &[Term]) {
        let outer = self.stack.iter().flat_map(|scope| scope.variables.values());
        let mut taken: FxHashSet<String> = outer.cloned().collect();
        let mut scope = Scope::default();
        for symbol in variables.iter().filter_map(|&variable| self.pool.as_variable(variable)) {
            let own = self.pool.name(symbol);
            let (mut name, mut suffix) = (own.to_string(), 0);
            let hides = |name: &str, suffix| match suffix {
                0 => self.free.contains(name) || smtlib::is_builtin(name),
                _ => self.reserved.contains(name),
            };
            while taken.contains(&name) || hides(&name, suffix) {
                suffix += 1;
                name = format!("{own}_{suffix}");
            }
            taken.insert(name.clone());
            scope.variables.insert(symbol, name);
        }
        self.stack.push(scope);
    }

    pub fn leave(&mut self) {
        self.stack.pop();
    }

    pub fn symbol_name(&self, symbol: Symbol) -> &str {
        let bound = self.stack.iter().rev().find_map(|scope| scope.variables.get(&symbol));
        bound.map_or(self.pool.name(symbol), String::as_str)
    }

    /// The scope that a term belongs to; `None` if that is one not yet entered.
    fn home(&self, term: Term) -> Option<usize> {
        self.pool.loose_variables(term).iter().try_fold(0, |home, symbol| {
            let binder = self.stack.iter().rposition(|scope| scope.variables.contains_key(symbol));
            Some(binder?.max(home))
        })
    }

    pub fn can_name(&self, term: Term) -> bool {
        self.home(term) == Some(self.stack.len() - 1)
    }

    /// The subterms that no outer scope has dealt with, each after its operands.
    pub fn region(&self, body: Term) -> Vec<Term> {
        let current = self.stack.len() - 1;
        self.pool
            .postorder_where(&[body], |term| self.home(term).is_none_or(|home| home == current))
    }

    pub fn is_reserved(&self, name: &str) -> bool {
        self.reserved.contains(name)
    }

    pub fn give_name(&mut self, term: Term, name: String) {
        let innermost = self.stack.len() - 1;
        self.stack[innermost].names.insert(term, name);
    }

    /// Those of the innermost scope.
    pub fn forget_names(&mut self) {
        let innermost = self.stack.len() - 1;
        self.stack[innermost].names.clear();
    }

    pub fn name_of(&self, term: Term) -> Option<&str> {
        self.stack[self.home(term)?].names.get(&term).map(String::as_str)
    }
}

/// The operands that are printed as terms: of a quantifier or a pattern, only the body.
pub(crate) fn printed_operands(pool: &Pool, term: Term) -> &[Term] {
    let args = pool.args(term);
    match pool.op(term) {
        Op::Forall | Op::Exists => &args[args.len() - 1..],
        Op::Pattern | Op::NoPattern => &args[..1],
        _ => args,
    }
}

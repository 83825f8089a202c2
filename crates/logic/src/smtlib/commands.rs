//! Reads a script command by command, keeping the names that are in scope.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::policy::{self, Role};
use super::sorts::SortAlias;
use super::undeclared::Undeclared;
use super::{Binder, Dialect, Kind, Meaning, Sexp, derived::coerce};
use crate::{Datatype, Fault, Member, Pool, Sort, Symbol, Term, TermMap};

/// What a command means for the assertions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Command {
    Assert(Term),
    Push(u32),
    Pop(u32),
    /// With its assumptions.
    Check(Vec<Term>),
    Reset,
    Exit,
    /// A declaration, a setting or a query.
    Other,
}

enum Declared {
    Name(String),
    Sort(String),
}

pub struct Reader<'p> {
    pub pool: &'p mut Pool,
    pub dialect: Option<Dialect>,
    /// Under a dialect: each quantifier, by its first variable.
    pub binders: TermMap<Binder>,
    /// The sort of an open constant that nothing else tells.
    pub suggested: Option<Sort>,
    /// A name that was popped stays here without a meaning, which hides the pool's.
    pub(super) names: FxHashMap<String, Vec<Meaning>>,
    pub(super) sorts: FxHashMap<String, Option<SortAlias>>,
    /// Names in scope within a term. The innermost meaning is last.
    pub(super) locals: FxHashMap<String, Vec<Term>>,
    pub(super) undeclared: Undeclared,
    /// The logic has reals but no integers.
    pub(super) real_numerals: bool,
    /// What was declared at which level of `push`.
    trail: Vec<(u64, Declared)>,
    level: u64,
    /// Declarations outlive `pop`.
    pub global_declarations: bool,
}

impl<'p> Reader<'p> {
    /// The pool's symbols count as declared, and may be declared again.
    pub fn new(pool: &'p mut Pool) -> Reader<'p> {
        Reader {
            pool,
            dialect: None,
            binders: TermMap::default(),
            suggested: None,
            names: FxHashMap::default(),
            sorts: FxHashMap::default(),
            locals: FxHashMap::default(),
            undeclared: Undeclared::default(),
            real_numerals: false,
            trail: Vec::new(),
            level: 0,
            global_declarations: false,
        }
    }

    pub fn command(&mut self, command: Sexp) -> Result<Command, Fault> {
        let (name, role) = policy::role(command)?;
        let items = command.items();
        let levels = || items.get(1).map_or(Ok(1), |count| count.index());
        match (name, &items[1..]) {
            ("assert", &[term]) => return self.formula(term).map(Command::Assert),
            ("check-sat" | "check-sat-using", _) if name != "check-sat" || items.len() == 1 => {
                return Ok(Command::Check(Vec::new()));
            }
            ("check-sat", assumptions) => return self.check(assumptions),
            ("check-sat-assuming", &[list]) => return self.check(&list.list()?),
            ("push", [] | [_]) => {
                self.level += u64::from(levels()?);
                return levels().map(Command::Push);
            }
            ("pop", [] | [_]) => return self.pop(command, levels()?),
            ("reset", []) => {
                (self.real_numerals, self.global_declarations, self.level) = (false, false, 0);
                self.forget(|_| true);
                return Ok(Command::Reset);
            }
            ("exit", []) => return Ok(Command::Exit),
            ("set-logic", &[logic]) => {
                let logic = logic.name()?;
                self.real_numerals =
                    ["LRA", "NRA", "RDL"].iter().any(|reals| logic.contains(reals))
                        && !logic.contains('I');
            }
            ("set-option", &[key, value]) if key.text().starts_with(":global-decl") => {
                self.global_declarations = value.text() == "true";
            }
            ("declare-const", &[name, sort]) => self.declare(name, &[], sort)?,
            ("declare-fun", &[name, parameters, sort]) => {
                self.declare(name, &parameters.list()?, sort)?
            }
            ("define-const", &[name, sort, body]) => self.define(name, &[], sort, body)?,
            ("define-fun", &[name, parameters, sort, body]) => {
                self.define(name, &parameters.list()?, sort, body)?;
            }
            ("declare-sort", &[name] | &[name, _]) => {
                self.declare_sort(name, items.get(2).map_or(Ok(0), |it| it.index())?)?
            }
            ("declare-datatype", &[name, body]) => self.declare_datatype(name, body)?,
            ("declare-datatypes", &[heads, bodies]) => self.declare_datatypes(heads, bodies)?,
            ("define-sort", &[name, parameters, body]) => {
                let alias = self.alias(&parameters.list()?, body)?;
                self.add_sort(name, alias)?;
            }
            _ if matches!(role, Role::Setting | Role::Query) => {}
            _ => return Err(misshapen(command, name, items[0])),
        }
        Ok(Command::Other)
    }

    /// How many levels are pushed.
    pub fn level(&self) -> u64 {
        self.level
    }

    /// The names in scope that stand for a term, not for a symbol.
    pub(crate) fn defined_names(&self) -> FxHashSet<String> {
        let defined = self.names.iter().filter(|(_, it)| matches!(it[..], [Meaning::Macro { .. }]));
        defined.map(|(name, _)| name.clone()).collect()
    }

    fn check(&mut self, assumptions: &[Sexp]) -> Result<Command, Fault> {
        assumptions.iter().map(|&a| self.formula(a)).collect::<Result<_, _>>().map(Command::Check)
    }

    /// A term that must be Boolean.
    pub fn formula(&mut self, sexp: Sexp) -> Result<Term, Fault> {
        let term = self.term(sexp)?;
        match self.pool.sort(term) {
            Sort::Bool => Ok(term),
            sort => Err(sexp.fault(format!("expected a formula (Bool), but this is {sort}"))),
        }
    }

    fn pop(&mut self, command: Sexp, levels: u32) -> Result<Command, Fault> {
        let too_many = || command.fault("this pops more levels than were pushed");
        let level = self.level.checked_sub(levels.into()).ok_or_else(too_many)?;
        self.level = level;
        if !self.global_declarations {
            self.forget(|declared_at| declared_at > level);
        }
        Ok(Command::Pop(levels))
    }

    fn forget(&mut self, goes: impl Fn(u64) -> bool) {
        while let Some((_, declared)) = self.trail.pop_if(|(level, _)| goes(*level)) {
            match declared {
                Declared::Name(name) => drop(self.names.get_mut(&name).map(Vec::pop)),
                Declared::Sort(name) => drop(self.sorts.insert(name, None)),
            }
        }
    }

    fn declare(&mut self, name: Sexp, parameters: &[Sexp], sort: Sexp) -> Result<(), Fault> {
        let parameters: Vec<Sort> =
            parameters.iter().map(|&p| self.sort(p)).collect::<Result<_, _>>()?;
        self.declare_symbol(name, &parameters, self.sort(sort)?).map(drop)
    }

    /// Declares a name, for commands that other readers know.
    pub fn declare_symbol(
        &mut self,
        name: Sexp,
        parameters: &[Sort],
        sort: Sort,
    ) -> Result<Symbol, Fault> {
        let declared = match self.dialect {
            Some(_) => Ok(self.pool.overload(name.name()?, parameters, sort)),
            None => self.pool.declare(name.name()?, parameters, sort),
        };
        match declared {
            Ok(symbol) => self.add_name(name, Meaning::Symbol(symbol)).map(|()| symbol),
            Err(known) => {
                let (text, sort) = (name.text(), &self.pool.signature(known).sort);
                let message =
                    format!("`{text}` was declared before with another signature, as {sort}");
                // Z3 allows this, so a script that has it may still be run.
                Err(Fault { unsupported: true, ..name.fault(message) })
            }
        }
    }

    fn define(
        &mut self,
        name: Sexp,
        parameters: &[Sexp],
        sort: Sexp,
        body: Sexp,
    ) -> Result<(), Fault> {
        let sort = if sort.text() == "RegLan" { Sort::Regex } else { self.sort(sort)? };
        let (parameters, body) = self.definition(name, parameters, &sort, body)?;
        self.add_name(name, Meaning::Macro { parameters, body })
    }

    /// The sorts of a definition's `((NAME SORT) ...)` and of its result.
    pub fn heading(&self, parameters: Sexp, result: Sexp) -> Result<(Vec<Sort>, Sort), Fault> {
        let sort = |pair: Sexp| {
            self.sort(pair.children().nth(1).ok_or_else(|| pair.fault("expected (NAME SORT)"))?)
        };
        Ok((parameters.children().map(sort).collect::<Result<_, _>>()?, self.sort(result)?))
    }

    /// The parameters and the body of a definition.
    pub fn definition(
        &mut self,
        name: Sexp,
        parameters: &[Sexp],
        sort: &Sort,
        body: Sexp,
    ) -> Result<(Vec<Term>, Term), Fault> {
        let (parameters, term) = self.term_under(parameters, body, Some(sort))?;
        let term = coerce(self.pool, term, sort);
        match self.pool.sort(term) {
            found if found == sort => Ok((parameters, term)),
            found => {
                Err(body
                    .fault(format!("`{}` is declared {sort}, but this is {found}", name.text())))
            }
        }
    }

    /// Gives a name a meaning, for texts in which a solver has other names for ours.
    pub fn bind(&mut self, name: &str, meaning: Meaning) {
        self.names.entry(name.into()).or_default().push(meaning);
    }

    pub fn add_name(&mut self, name: Sexp, meaning: Meaning) -> Result<(), Fault> {
        let text = name.name()?;
        let is_member = |meaning: &Meaning| matches!(meaning, Meaning::Member(..));
        // Unlike `abs`, these are also printed for operators that the text spells in another way.
        let is_theorys = text.contains('.') || text.ends_with("bv_to_int");
        let must_be_new =
            is_member(&meaning) || is_theorys && matches!(meaning, Meaning::Symbol(_));
        if super::is_core(text) || self.dialect.is_none() && must_be_new && super::is_builtin(text)
        {
            return Err(redeclared(name));
        }
        // Z3 lets functions of different signatures share a name. A printed formula lets selectors.
        let is_selector =
            |meaning: &Meaning| matches!(meaning, Meaning::Member(_, Member::Selector(..)));
        let is_same =
            |earlier: &Meaning| earlier.signature(self.pool) == meaning.signature(self.pool);
        let may_share = |earlier: &Meaning| match (earlier, &meaning) {
            _ if self.dialect.is_some() => !is_same(earlier),
            _ => {
                is_selector(earlier)
                    && is_selector(&meaning)
                    && earlier.signature(self.pool).0 != meaning.signature(self.pool).0
            }
        };
        let clash = self.names.get(text).into_iter().flatten().find(|earlier| !may_share(earlier));
        let is_in_pool = match &meaning {
            // That is how a tester may be printed.
            Meaning::Member(..) if self.pool.lookup(&format!("is-{text}")).is_some() => true,
            // One certificate declares all datatypes, those that were popped too.
            Meaning::Member(own, _) => {
                let clashes = |(other, member): (Arc<Datatype>, Member)| {
                    other.definition().name != own.definition().name
                        && !(is_selector(&meaning) && matches!(member, Member::Selector(..)))
                };
                self.pool.lookup(text).is_some()
                    || self.pool.members_named(text).into_iter().any(clashes)
            }
            Meaning::Symbol(_) => {
                !self.pool.members_named(text.strip_prefix("is-").unwrap_or(text)).is_empty()
            }
            Meaning::Macro { .. } => false,
        };
        if clash.is_some() || is_in_pool && self.dialect.is_none() {
            let is_error = clash.is_some_and(|it| {
                matches!((it, &meaning), (Meaning::Symbol(_), Meaning::Symbol(_)))
            });
            return Err(Fault {
                unsupported: !is_error,
                ..name.fault(format!("`{text}` is already declared"))
            });
        }
        self.bind(text, meaning);
        self.trail.push((self.level, Declared::Name(text.into())));
        Ok(())
    }

    pub(super) fn add_sort(&mut self, name: Sexp, alias: SortAlias) -> Result<(), Fault> {
        let text = name.name()?.to_string();
        if self.dialect.is_some_and(|dialect| (dialect.element_name)(&text).is_some()) {
            return Err(redeclared(name));
        } else if self.sorts.insert(text.clone(), Some(alias)).flatten().is_some() {
            return Err(name.fault(format!("the sort `{text}` is already declared")));
        }
        self.trail.push((self.level, Declared::Sort(text)));
        Ok(())
    }

    /// Whether a top-level expression is a term rather than a command.
    pub fn is_lone_term(&self, sexp: Sexp) -> bool {
        let Some(head) = sexp.head() else {
            return sexp.kind() != Kind::List || sexp.children().count() > 0;
        };
        policy::role(sexp).is_err() && (super::is_operator(head) || !self.meanings(head).is_empty())
    }
}

/// Z3 allows some of these, but a printed formula could not tell the two meanings apart.
fn redeclared(name: Sexp) -> Fault {
    let message = format!("`{}` is built in and cannot be declared", name.text());
    Fault { unsupported: true, ..name.fault(message) }
}

fn misshapen(command: Sexp, name: &str, head: Sexp) -> Fault {
    let form = match name {
        "assert" => "FORMULA",
        "check-sat-assuming" => "(FORMULA ...)",
        "push" | "pop" => "LEVELS",
        "reset" | "exit" => "",
        "declare-const" => "NAME SORT",
        "declare-fun" => "NAME (SORT ...) SORT",
        "define-const" => "NAME SORT TERM",
        "define-fun" => "NAME ((NAME SORT) ...) SORT TERM",
        "declare-sort" => "NAME 0",
        "define-sort" => "NAME (NAME ...) SORT",
        "declare-datatype" => "NAME (CONSTRUCTOR ...)",
        "declare-datatypes" => "((NAME 0) ...) ((CONSTRUCTOR ...) ...)",
        _ => {
            let fault = Fault::unsupported(head.span(), format_args!("`{name}`"));
            return fault.with_hint("the solve job runs scripts that use it");
        }
    };
    command.fault(format!("expected ({})", format!("{name} {form}").trim_end()))
}

//! The commands of a script, as predicates and the formulas that must hold of them.

use entail_logic::smtlib::{Command, Kind, Reader, Sexp, Syntax, after_exit};
use entail_logic::{Fault, Op, Pool, Sort, Span, Symbol, Term};

#[derive(Default)]
pub(super) struct Script {
    pub predicates: Vec<Symbol>,
    /// From `declare-var`. Each statement holds for all their values.
    pub variables: Vec<Term>,
    pub statements: Vec<(Term, Span)>,
    pub warnings: Vec<Fault>,
    first_assertion: Option<Span>,
    first_rule: Option<Span>,
    has_query: bool,
    is_checked: bool,
    has_assumptions: bool,
    has_late_rule: bool,
}

impl Script {
    pub fn read(pool: &mut Pool, text: &str) -> Result<Script, Fault> {
        let syntax = Syntax::parse(text)?;
        let (mut script, mut reader) = (Script::default(), Reader::new(pool));
        for command in syntax.top_level().take_while(|command| command.head() != Some("exit")) {
            script.command(&mut reader, command)?;
        }
        script.warnings.extend(after_exit(&syntax));
        match (script.first_assertion, script.first_rule, script.has_query) {
            // Z3 takes such an assertion for a background axiom, and its engines differ on those.
            (Some(place), _, true) => Err(Fault::unsupported(place, "`assert` beside `query`")
                .with_hint("write it as a rule")),
            (_, Some(place), false) => Err(Fault::new(place, "these rules have no query")
                .with_hint("name the relation that must stay empty: (query NAME)")),
            (None, None, false) => Err(Fault::new(Span::default(), "there is no clause here")
                .with_hint("write one, such as (assert (forall ((x Int)) (=> (= x 0) (inv x))))")),
            _ => Ok(script),
        }
    }

    fn command(&mut self, reader: &mut Reader, command: Sexp) -> Result<(), Fault> {
        let items = command.items();
        let place = command.span();
        match (command.head().unwrap_or_default(), items.get(1..).unwrap_or_default()) {
            ("declare-rel", &[name, sorts, ..]) if sorts.kind() == Kind::List => {
                let sorts = sorts.children().map(|sort| reader.sort(sort));
                let sorts: Vec<Sort> = sorts.collect::<Result<_, _>>()?;
                self.predicates.push(reader.declare_symbol(name, &sorts, Sort::Bool)?);
            }
            ("declare-var", &[name, sort]) => {
                let symbol = reader.declare_symbol(name, &[], reader.sort(sort)?)?;
                self.variables.push(reader.pool.variable(symbol));
            }
            ("rule", &[rule, ..]) if items.len() <= 4 => {
                self.first_rule.get_or_insert(place);
                if self.has_query && !std::mem::replace(&mut self.has_late_rule, true) {
                    let message = "this rule counts for the queries before it too, though Z3 would answer those without it";
                    self.warnings.push(command.fault(message).with_hint("put the queries last"));
                }
                self.statements.push((reader.formula(rule)?, place));
            }
            ("query", &[goal, ..]) => {
                self.has_query = true;
                let goal = self.goal(reader, goal)?;
                self.statements.push((reader.pool.not(goal), place));
            }
            ("declare-rel", _) => {
                return Err(command.fault("expected (declare-rel NAME (SORT ...))"));
            }
            ("declare-var", _) => return Err(command.fault("expected (declare-var NAME SORT)")),
            ("rule", _) => return Err(command.fault("expected (rule FORMULA)")),
            ("query", _) => return Err(command.fault("expected (query NAME)")),
            (name @ ("push" | "pop" | "reset" | "declare-sort"), _) => {
                return Err(Fault::unsupported(place, format_args!("`{name}` among Horn clauses")));
            }
            (name, operands) => match reader.command(command)? {
                Command::Assert(_) if self.is_checked => {
                    let fault = command.fault("a clause after `check-sat` makes a second problem");
                    return Err(fault.with_hint("keep one `check-sat`, at the end"));
                }
                Command::Assert(formula) => {
                    self.first_assertion.get_or_insert(place);
                    self.statements.push((formula, place));
                }
                Command::Check(assumptions) => {
                    self.has_assumptions |= !assumptions.is_empty();
                    if self.is_checked && self.has_assumptions {
                        let fault =
                            command.fault("a check under other assumptions makes a second problem");
                        return Err(fault.with_hint("keep one check, at the end"));
                    }
                    self.is_checked = true;
                    self.statements.extend(assumptions.into_iter().map(|formula| (formula, place)));
                }
                _ if matches!(name, "declare-fun" | "declare-const") => {
                    let symbol = operands[0].symbol().and_then(|name| reader.pool.lookup(name));
                    let is_predicate = |&s: &Symbol| reader.pool.signature(s).sort == Sort::Bool;
                    self.predicates.extend(symbol.filter(is_predicate));
                }
                _ => {}
            },
        }
        Ok(())
    }

    /// A relation's bare name asks for any of its tuples.
    fn goal(&self, reader: &mut Reader, goal: Sexp) -> Result<Term, Fault> {
        let pool = &mut *reader.pool;
        let relation = goal.symbol().and_then(|name| pool.lookup(name));
        let Some(relation) = relation.filter(|relation| self.predicates.contains(relation)) else {
            return reader.formula(goal);
        };
        let sorts = pool.signature(relation).parameters.clone();
        let variable = |(index, sort)| pool.bound_variable(&format!("x{}", index + 1), sort);
        let mut operands: Vec<Term> = sorts.into_iter().enumerate().map(variable).collect();
        let application = pool.app(Op::Apply(relation), &operands);
        if operands.is_empty() {
            return Ok(application);
        }
        operands.push(application);
        Ok(pool.app(Op::Exists, &operands))
    }
}

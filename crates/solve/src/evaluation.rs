//! The check of `sat`: the model must make every assertion true.

use std::collections::HashMap;

use entail_api::{Evidence, ModelValues};
use entail_logic::smtlib::{self, Sexp, Syntax};
use entail_logic::{
    Evaluator, Interpretation, Op, Pool, Recorder, Sort, Symbol, Term, Value, point_text,
};
use entail_solver::Budget;

use super::{Assertions, Session};

pub(super) enum Evaluation {
    True(Evidence, Option<ModelValues>),
    False,
    /// Quantifiers remain, say.
    Open,
}

pub(super) fn of_model<'s>(
    session: &mut Session,
    assertions: &Assertions<'_, 's>,
    check: Sexp<'s>,
    budget: &Budget,
) -> Evaluation {
    let ours = assertions.terms(check).map(|(pool, terms)| by_us(session, pool, &terms, budget));
    // What our evaluator leaves open of cvc5's model goes to Z3, not back to cvc5.
    match (ours, assertions.texts(check).filter(|_| matches!(session, Session::Z3(_)))) {
        (None | Some(Evaluation::Open), Some(texts)) => by_z3(session, &texts, budget),
        (ours, _) => ours.unwrap_or(Evaluation::Open),
    }
}

fn by_us(session: &mut Session, pool: &Pool, terms: &[Term], budget: &Budget) -> Evaluation {
    let constants = constants(session, pool, terms, budget).unwrap_or_default();
    let mut evaluator = Evaluator::new(Recorder::new(SessionModel { session, budget, constants }));
    let truths: Vec<Option<bool>> = terms.iter().map(|&term| evaluator.truth(pool, term)).collect();
    verdict(&truths, || {
        let values = evaluator.into_interpretation().model.describe(pool, &pool.symbols(terms));
        Evaluation::True(Evidence::Evaluated, Some(values))
    })
}

/// In one question, since Z3 builds its model anew for each.
fn constants(
    session: &mut Session,
    pool: &Pool,
    terms: &[Term],
    budget: &Budget,
) -> Option<HashMap<Symbol, Option<Value>>> {
    let mut symbols = pool.symbols(terms);
    symbols.retain(|&symbol| pool.signature(symbol).parameters.is_empty());
    let names: Vec<_> = symbols.iter().map(|&symbol| smtlib::quoted(pool.name(symbol))).collect();
    let question = format!("(get-value ({}))", names.join(" "));
    let reply = session.ask(Some(&question).filter(|_| !names.is_empty())?, budget)?;
    let syntax = Syntax::parse(&reply).ok()?;
    let pairs = syntax.top_level().next()?.children();
    let values = pairs.map(|pair| smtlib::read_value_in(pool, pair.children().nth(1)?.text()));
    Some(symbols.into_iter().zip(values).collect())
}

fn by_z3(session: &mut Session, assertions: &[Sexp], budget: &Budget) -> Evaluation {
    let truth = |&assertion: &Sexp| {
        if budget.is_spent() {
            return None;
        }
        // Naming a term a second time is an error.
        let unnamed = assertion
            .children()
            .nth(1)
            .filter(|_| assertion.head() == Some("!"))
            .unwrap_or(assertion);
        session.value(&unnamed.spelled(), budget)?.trim().parse().ok()
    };
    let truths: Vec<Option<bool>> = assertions.iter().map(truth).collect();
    verdict(&truths, || Evaluation::True(Evidence::SolverEvaluated, None))
}

fn verdict(truths: &[Option<bool>], all_true: impl FnOnce() -> Evaluation) -> Evaluation {
    if truths.contains(&Some(false)) {
        Evaluation::False
    } else if truths.contains(&None) {
        Evaluation::Open
    } else {
        all_true()
    }
}

/// The model of the session's last check, asked for a point at a time.
struct SessionModel<'a> {
    session: &'a mut Session,
    budget: &'a Budget,
    constants: HashMap<Symbol, Option<Value>>,
}

impl Interpretation for SessionModel<'_> {
    fn value(&mut self, pool: &Pool, op: Op, operands: &[&Value], sort: &Sort) -> Option<Value> {
        if let Op::Apply(symbol) = op
            && let Some(value) = self.constants.get(&symbol)
        {
            return value.clone();
        }
        // An interrupt does not reach a call as short as this one.
        if self.budget.is_spent() {
            return None;
        }
        let point = match (op, operands) {
            (Op::Apply(symbol), []) => smtlib::quoted(pool.name(symbol)).into_owned(),
            (Op::Apply(symbol), _) => {
                let operands: String =
                    operands.iter().map(|operand| format!(" {operand}")).collect();
                format!("({}{operands})", smtlib::quoted(pool.name(symbol)))
            }
            _ => point_text(op, operands),
        };
        let reply = self.session.value(&point, self.budget)?;
        let value = smtlib::read_value_in(pool, &reply)?;
        (value.sort() == *sort).then_some(value)
    }
}

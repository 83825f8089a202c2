//! Formulas under a model whose values the reader may change.

use std::collections::BTreeMap;

use entail_api::ModelValues;
use entail_logic::infix::{self, Printed};
use entail_logic::smtlib::{self, Syntax};
use entail_logic::{
    Evaluator, Interpretation, Op, Pool, Sort, Symbol, Term, Value, infix_value, point_text,
    read_formulas,
};

use super::marks::{self, Mark, Style};

/// Names of constants, and what was typed as their values.
pub type Edits = BTreeMap<String, String>;

pub struct Valuation {
    pool: Pool,
    formulas: Vec<Term>,
    model: ModelValues,
    /// The model's constants, as far as their values can be read.
    constants: BTreeMap<Symbol, Value>,
}

impl Valuation {
    /// The texts share their symbols. `None` if one of them cannot be read.
    pub fn new(texts: &[&str], model: ModelValues) -> Option<Valuation> {
        let mut pool = Pool::new();
        let formulas = read_formulas(&mut pool, texts, None).ok()?;
        let formulas = formulas.into_iter().map(|formula| formula.term).collect();
        let constant = |(name, text): (&String, &String)| {
            let symbol = pool.lookup(name).filter(|&s| pool.signature(s).parameters.is_empty())?;
            let sort = &pool.signature(symbol).sort;
            let value = smtlib::read_value_in(&pool, text).filter(|value| value.sort() == *sort);
            Some((symbol, value.or_else(|| infix::read_value(&infix_value(text), sort))?))
        };
        let constants = model.iter().filter_map(constant).collect();
        Some(Valuation { pool, formulas, model, constants })
    }

    /// The sort of a constant whose value can be edited.
    pub fn sort(&self, name: &str) -> Option<Sort> {
        Some(self.constants.get(&self.pool.lookup(name)?)?.sort())
    }

    pub fn print(&self, formula: usize, columns: usize) -> Printed {
        infix::print(&self.pool, self.formulas[formula], columns)
    }

    pub fn declarations(&self, formula: usize) -> String {
        super::sorts::declarations(&self.pool, self.formulas[formula])
    }

    /// `None` where evaluation cannot tell.
    pub fn truth(&self, formula: usize, edits: &Edits) -> Option<bool> {
        self.evaluator(edits).truth(&self.pool, self.formulas[formula])
    }

    pub fn colours(&self, printed: &Printed, edits: &Edits) -> Vec<Mark> {
        let mut evaluator = self.evaluator(edits);
        marks::paint(printed, |term| {
            let (class, title) = match evaluator.truth(&self.pool, term) {
                Some(true) => ("mark-true", "true"),
                Some(false) => ("mark-false", "false"),
                None => ("mark-undecided", "not decided by evaluation"),
            };
            Some(Style { class, title: title.into() })
        })
    }

    fn evaluator(&self, edits: &Edits) -> Evaluator<Edited<'_>> {
        let typed = edits.iter().filter_map(|(name, text)| {
            Some((self.pool.lookup(name)?, infix::read_value(text, &self.sort(name)?)))
        });
        Evaluator::new(Edited { valuation: self, typed: typed.collect() })
    }
}

struct Edited<'a> {
    valuation: &'a Valuation,
    /// What cannot be read leaves its constant without a value.
    typed: BTreeMap<Symbol, Option<Value>>,
}

impl Interpretation for Edited<'_> {
    fn value(&mut self, pool: &Pool, op: Op, operands: &[&Value], sort: &Sort) -> Option<Value> {
        let Valuation { model, constants, .. } = self.valuation;
        match (op, operands) {
            (Op::Apply(symbol), []) => match self.typed.get(&symbol) {
                Some(typed) => typed.clone(),
                None => constants.get(&symbol).cloned(),
            },
            (Op::Apply(symbol), _) => apply(pool, model.get(pool.name(symbol))?, operands, sort),
            // A model lists the unspecified points that it uses, such as `(div 1 0)`.
            _ => smtlib::read_value_in(pool, model.get(&point_text(op, operands))?),
        }
    }
}

fn apply(pool: &Pool, lambda: &str, operands: &[&Value], sort: &Sort) -> Option<Value> {
    let syntax = Syntax::parse(lambda).ok()?;
    let [_, parameters, body] = syntax.top_level().next()?.items()[..] else { return None };
    let names = parameters.children().filter_map(|parameter| parameter.head());
    let bindings: Vec<String> =
        names.zip(operands).map(|(name, value)| format!("({name} {value})")).collect();
    let application = format!("(let ({}) {})", bindings.join(" "), body.spelled());
    match (smtlib::read_value_in(pool, &numbering_elements(&application)?)?, sort) {
        (Value::Int(number), Sort::Declared(name)) => {
            Some(Value::Element(name.clone(), number.try_into().ok()?))
        }
        (value, _) => Some(value),
    }
}

/// No reader takes `(as @Node_3 Node)`, but such elements are only compared, so `3` does as well.
fn numbering_elements(text: &str) -> Option<String> {
    let mut pieces = text.split("(as @");
    let mut numbered = pieces.next()?.to_string();
    for piece in pieces {
        let (element, rest) = piece.split_once(')')?;
        numbered.extend([element.split(' ').next()?.rsplit('_').next()?, rest]);
    }
    Some(numbered)
}

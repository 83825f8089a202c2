//! Gives `entail_logic`'s evaluation the meaning of Viper's operations and of a script's symbols.

use std::hash::BuildHasher;

use entail_logic::{
    Cases, Estimate, Interval, Op, Pool, Scope, Sort, Symbol, Term, Value, Workspace, infix,
};
use num_bigint::BigInt;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::model::Model;
use crate::operation::helper;
use crate::{Operation, Recursive, list};

/// Choices of the model that are shown beside its constants.
const SHOWN_CHOICES: usize = 12;

pub(super) struct Machine<'m> {
    /// Without one, helpers are what Silicon means, and what is unspecified is erratic.
    model: Option<Model<'m>>,
    pub definitions: FxHashMap<Symbol, &'m Recursive>,
    /// A declared sort has only the elements that the model mentions.
    pub lists_elements: bool,
    /// The first points that were used of functions and of operations out of range, as text.
    pub choices: Vec<(String, String)>,
    workspace: Workspace,
}

impl Cases for Machine<'_> {
    fn workspace(&mut self) -> &mut Workspace {
        &mut self.workspace
    }

    fn choose(&mut self, pool: &Pool, term: Term, scope: &mut Scope) -> Estimate {
        let (args, operation) = (pool.args(term), Operation::of(pool, term));
        // A range need not be listed to tell what is in it.
        if matches!(operation, Some((Operation::Contains, _)))
            && matches!(Operation::of(pool, args[0]), Some((Operation::Range, _)))
        {
            let numbers = self.estimates(pool, &[pool.args(args[0]), &args[1..]].concat(), scope);
            return lies_within(&numbers[2], &numbers[0], &numbers[1]).into();
        }
        let arguments = self.estimates(pool, args, scope);
        let value = match (operation, pool.op(term)) {
            (Some((Operation::Index, _)), _) => self.index(pool, term, &arguments),
            (Some((operation, element)), _) => {
                self.operation(operation, element, &arguments).map(Estimate::Exact)
            }
            (_, Op::Apply(symbol)) if let Some(definition) = self.definitions.get(&symbol) => {
                let mut scope = Scope::of(definition.parameters.iter().copied().zip(arguments));
                Some(self.estimate(pool, definition.body, &mut scope))
            }
            (_, Op::Apply(_)) if self.model.is_none() => helped(helper(pool, term), &arguments)
                .filter(|it| match it.exact() {
                    Some(value) => value.sort() == *pool.sort(term),
                    None => *pool.sort(term) == Sort::Int,
                }),
            _ => self.chosen(pool, term, &arguments),
        };
        value.unwrap_or(Estimate::Unknown)
    }

    fn universe(&self, sort: &Sort) -> Option<Vec<Value>> {
        self.model.as_ref().filter(|_| self.lists_elements)?.elements(sort)
    }
}

impl<'m> Machine<'m> {
    pub fn new(model: Option<Model<'m>>) -> Machine<'m> {
        let (definitions, choices, workspace) = Default::default();
        Machine { model, definitions, lists_elements: false, choices, workspace }
    }

    /// It may use one in `shares` of the steps that are left.
    pub fn truth(
        &mut self,
        pool: &Pool,
        formula: Term,
        mut scope: Scope,
        steps_left: &mut usize,
        shares: usize,
    ) -> Option<bool> {
        let granted = *steps_left / shares;
        self.workspace.steps_left = granted;
        let truth = self.estimate(pool, formula, &mut scope).truth();
        *steps_left -= granted - self.workspace.steps_left;
        truth
    }

    /// A sample, or a sequence of up to `longest` such values. Inner sequences are shorter.
    pub fn random(&self, sort: &Sort, longest: usize, random: &mut fastrand::Rng) -> Option<Value> {
        let Some(element) = sort.element() else { return random.choice(self.samples(sort)) };
        let elements =
            (0..random.usize(..=longest)).map(|_| self.random(element, longest / 2, random));
        Value::sequence(element, elements.collect::<Option<_>>()?)
    }

    /// What the model gives where nothing else tells.
    fn chosen(&mut self, pool: &Pool, term: Term, arguments: &[Estimate]) -> Option<Estimate> {
        let point: Option<Vec<&Value>> = arguments.iter().map(Estimate::exact).collect();
        let Some(model) = &mut self.model else {
            let mut random =
                fastrand::Rng::with_seed(FxBuildHasher.hash_one((pool.op(term), point?)));
            return self.random(pool.sort(term), 2, &mut random).map(Estimate::Exact);
        };
        let value = model.value(pool, term, arguments, &mut self.workspace.steps_left);
        if self.choices.len() < SHOWN_CHOICES
            && let (Some(point @ [_, ..]), Some(value)) = (point.as_deref(), value.exact())
        {
            let texts: Vec<String> = point.iter().copied().map(infix::value_text).collect();
            let name = match pool.op(term) {
                _ if Operation::of(pool, term).is_some() => format!("{}[{}]", texts[0], texts[1]),
                Op::Apply(symbol) => format!("{}({})", pool.name(symbol), texts.join(", ")),
                op => texts.join(&format!(" {} ", op.name().0)),
            };
            let choice = (name, infix::value_text(value));
            self.choices.extend((!self.choices.contains(&choice)).then_some(choice));
        }
        Some(value)
    }

    fn index(&mut self, pool: &Pool, term: Term, arguments: &[Estimate]) -> Option<Estimate> {
        let (elements, position) = (arguments[0].exact()?.as_elements()?, &arguments[1]);
        let [start, end] =
            [BigInt::ZERO, list::length(elements)].map(|it| Estimate::Exact(Value::Int(it)));
        match lies_within(position, &start, &end)? {
            true => {
                list::index(elements, position.exact()?.as_int()?).cloned().map(Estimate::Exact)
            }
            false => self.chosen(pool, term, arguments),
        }
    }

    fn operation(
        &self,
        operation: Operation,
        element: &Sort,
        arguments: &[Estimate],
    ) -> Option<Value> {
        use Operation::*;
        let value = |at: usize| arguments[at].exact();
        let (elements, number) = (|at| value(at)?.as_elements(), |at| value(at)?.as_int());
        let sequence = |elements| Value::sequence(element, elements);
        match operation {
            Length => Some(Value::Int(list::length(elements(0)?))),
            Empty => sequence(list::empty()),
            Singleton => sequence(list::singleton(value(0)?.clone())),
            Append => sequence(list::append(elements(0)?, elements(1)?)),
            Build => sequence(list::build(elements(0)?, value(1)?.clone())),
            Take => sequence(list::take(elements(0)?, &count(elements(0)?, &arguments[1])?)),
            Drop => sequence(list::drop(elements(0)?, &count(elements(0)?, &arguments[1])?)),
            Update => sequence(list::update(elements(0)?, number(1)?, value(2)?.clone())),
            Contains if let Some(wanted) = value(1) => {
                Some(Value::Bool(list::contains(elements(0)?, wanted)))
            }
            Contains => {
                let differs =
                    |it: &Value| Estimate::Exact(it.clone()).equals(&arguments[1]) == Some(false);
                elements(0)?.iter().all(differs).then_some(Value::Bool(false))
            }
            Equal => Some(Value::Bool(list::equal(elements(0)?, elements(1)?))),
            SameUntil => {
                Some(Value::Bool(list::same_until(elements(0)?, elements(1)?, number(2)?)))
            }
            Range => {
                let (low, high) = (number(0)?, number(1)?);
                ((high - low) * (1 + high.bits() / 64) <= self.workspace.steps_left.into())
                    .then_some(())?;
                sequence(list::range(low, high).into_iter().map(Value::Int).collect())
            }
            Index => None,
        }
    }
}

/// From `low` up to, and without, `high`.
fn lies_within(number: &Estimate, low: &Estimate, high: &Estimate) -> Option<bool> {
    let is_below = |bound: &Estimate| number.interval()?.less(&bound.interval()?);
    match (is_below(low), is_below(high)) {
        (Some(true), _) | (_, Some(false)) => Some(false),
        (too_low, low_enough) => too_low.and(low_enough),
    }
}

/// How much to take or drop. All counts up to 0 do the same, and so do all from the length on.
fn count(elements: &[Value], count: &Estimate) -> Option<BigInt> {
    let length = list::length(elements);
    match count.interval()? {
        Interval { high: Some(high), .. } if high <= BigInt::ZERO => Some(BigInt::ZERO),
        Interval { low: Some(low), .. } if low >= length => Some(length),
        _ => count.exact()?.as_int().cloned(),
    }
}

/// What Silicon means by the functions that guide its triggers and name its witnesses.
fn helped(helper: Option<&str>, arguments: &[Estimate]) -> Option<Estimate> {
    let [first, second] = arguments else { return None };
    let witness = |position: Option<usize>| Value::Int(position.unwrap_or(0).into());
    let elements = || first.exact()?.as_elements();
    Some(Estimate::Exact(match (helper?, second.exact()) {
        ("add", _) => return Some(first.interval()?.plus(&second.interval()?).into()),
        ("sub", _) => return Some(first.interval()?.plus(&second.interval()?.negated()).into()),
        ("contains_trigger", element) => Value::Bool(elements()?.contains(element?)),
        ("skolem", Some(wanted)) => witness(elements()?.iter().position(|it| it == wanted)),
        (_, other) => {
            witness(elements()?.iter().zip(other?.as_elements()?).position(|(x, y)| x != y))
        }
    }))
}

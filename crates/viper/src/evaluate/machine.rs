//! Evaluates terms on lists. The result may be vague, but is never wrong.

use entail_logic::Value as Scalar;
use num_bigint::BigInt;
use num_traits::Zero;
use rustc_hash::FxHashMap;

use super::interval::Interval;
use super::model::Model;
use super::sorts::Sorts;
use super::value::{all, any, not};
use super::{Value, builtins, helpers};
use crate::{FunctionId, Head, Meaning, Operation, Script, Sort, Term, TermKind, list};

/// Terms and calls within one another.
const DEPTH: usize = 1000;
/// Choices of the model that are shown beside its constants.
const SHOWN_CHOICES: usize = 12;

/// The innermost binding of a name is its last.
pub(super) type Scope<'m> = Vec<(&'m str, Value)>;

pub(super) struct Machine<'m> {
    script: &'m Script,
    pub model: Option<&'m Model<'m>>,
    pub sorts: Sorts<'m>,
    pub steps_left: usize,
    depth: usize,
    constants: FxHashMap<FunctionId, Value>,
    /// The first points that were used of functions and of operations out of range, as text.
    pub choices: Vec<(String, String)>,
}

impl<'m> Machine<'m> {
    pub fn new(script: &'m Script, check: usize, model: Option<&'m Model<'m>>) -> Machine<'m> {
        let sorts = Sorts::at(script, check, model);
        let (constants, choices) = Default::default();
        Machine { script, model, sorts, steps_left: 0, depth: 0, constants, choices }
    }

    /// One level of evaluation. Large values cost more, so the steps bound time and memory.
    pub fn step(&mut self, evaluate: impl FnOnce(&mut Self) -> Option<Value>) -> Value {
        if self.depth == DEPTH || self.steps_left == 0 {
            return Value::Unknown;
        }
        self.depth += 1;
        let value = evaluate(self).unwrap_or(Value::Unknown);
        self.depth -= 1;
        self.steps_left = self.steps_left.saturating_sub(value.size(self.steps_left));
        if self.steps_left == 0 { Value::Unknown } else { value }
    }

    pub fn value(&mut self, term: &'m Term, scope: &mut Scope<'m>) -> Value {
        self.step(|machine| match &term.kind {
            TermKind::Literal(text) => builtins::literal(text),
            TermKind::Variable(name) => Some(scope.iter().rfind(|it| it.0 == name)?.1.clone()),
            TermKind::Named(term, _) => Some(machine.value(term, scope)),
            TermKind::Quantifier(quantifier) => Some(machine.quantified(quantifier, scope).into()),
            TermKind::Let(bindings, body) => {
                let bind = |(name, term): &'m (String, Term)| (&**name, machine.value(term, scope));
                let bound: Scope = bindings.iter().map(bind).collect();
                Some(machine.value_under(bound, body, scope))
            }
            TermKind::Apply(head, arguments) => machine.application(head, arguments, scope),
        })
    }

    pub fn value_under(
        &mut self,
        bound: Scope<'m>,
        term: &'m Term,
        scope: &mut Scope<'m>,
    ) -> Value {
        let outer = scope.len();
        scope.extend(bound);
        let value = self.value(term, scope);
        scope.truncate(outer);
        value
    }

    fn application(
        &mut self,
        head: &Head,
        terms: &'m [Term],
        scope: &mut Scope<'m>,
    ) -> Option<Value> {
        if let Some(value) = self.lazily(head, terms, scope) {
            return Some(value);
        }
        let arguments: Vec<Value> = terms.iter().map(|term| self.value(term, scope)).collect();
        match (head, &arguments[..]) {
            (Head::Builtin(name), _) => self.builtin(name, &arguments),
            (Head::Operation(operation, element), _) => {
                self.operation(*operation, element, &arguments)
            }
            (&Head::Function(id), _) => self.function(id, arguments),
            (Head::Is(id), [Value::Constructed(actual, _)]) => Some((id == actual).into()),
            (Head::Is(_), _) => None,
        }
    }

    /// What needs not all of its arguments, or not all of a range. `None` for anything else.
    fn lazily(&mut self, head: &Head, terms: &'m [Term], scope: &mut Scope<'m>) -> Option<Value> {
        let mut value = |term| self.value(term, scope);
        Some(match (head, terms) {
            (Head::Builtin(name), _) => match (name.as_str(), terms) {
                ("and", _) => all(terms.iter().map(|term| value(term).truth())).into(),
                ("or", _) => any(terms.iter().map(|term| value(term).truth())).into(),
                ("=>", [premise, conclusion]) => match not(value(premise).truth()) {
                    Some(true) => true.into(),
                    vacuous => any([vacuous, value(conclusion).truth()]).into(),
                },
                ("ite", [condition, then, otherwise]) => match value(condition).truth() {
                    Some(truth) => value(if truth { then } else { otherwise }),
                    None => value(then).or(value(otherwise)),
                },
                _ => return None,
            },
            (Head::Operation(Operation::Contains, _), [sequence, element]) => {
                let TermKind::Apply(Head::Operation(Operation::Range, _), ends) = &sequence.kind
                else {
                    return None;
                };
                let [low, element, high] =
                    [&ends[0], element, &ends[1]].map(|t| value(t).interval());
                let less =
                    |a: &Option<Interval>, b: &Option<Interval>| a.as_ref()?.less(b.as_ref()?);
                all([not(less(&element, &low)), less(&element, &high)]).into()
            }
            _ => return None,
        })
    }

    pub fn builtin(&mut self, name: &str, arguments: &[Value]) -> Option<Value> {
        let (open, sort) = match (name, arguments) {
            ("div", [_, divisor]) if divisor.integer()?.is_zero() => ("div0", Sort::Int),
            ("mod", [_, divisor]) if divisor.integer()?.is_zero() => ("mod0", Sort::Int),
            ("/", [_, Value::Scalar(Scalar::Real(divisor))]) if divisor.is_zero() => {
                ("/0", Sort::Real)
            }
            ("distinct", _) if arguments.len().saturating_pow(2) > self.steps_left => return None,
            _ => return builtins::apply(name, arguments),
        };
        let value = self.interpreted(open, arguments, &sort);
        self.record(arguments, &value, |texts| texts.join(&format!(" {name} ")));
        Some(value)
    }

    pub fn function(&mut self, id: FunctionId, arguments: Vec<Value>) -> Option<Value> {
        if let Some(value) = self.constants.get(&id) {
            return Some(value.clone());
        }
        let function = &self.script.functions[id];
        let value = match (&function.meaning, &arguments[..]) {
            (Meaning::Declared, _) if self.model.is_none() => {
                let value = helpers::apply(&function.name, &arguments);
                return value.filter(|value| self.sorts.admits(&function.result, value));
            }
            (Meaning::Declared, _) => {
                self.interpreted(&self.model?.names[id], &arguments, &function.result)
            }
            (Meaning::Defined { parameters, body, .. }, _) => {
                let mut scope =
                    parameters.iter().map(String::as_str).zip(arguments.clone()).collect();
                self.value(body, &mut scope)
            }
            (Meaning::Constructor { .. }, _) => return Value::constructed(id, arguments),
            (Meaning::Selector { constructor, field }, [Value::Constructed(actual, fields)]) => {
                return fields.get(*field).filter(|_| constructor == actual).cloned();
            }
            (Meaning::Selector { .. }, _) => return None,
        };
        if arguments.is_empty() && value.is_concrete() {
            self.constants.insert(id, value.clone());
        } else if matches!(function.meaning, Meaning::Declared) {
            self.record(&arguments, &value, |texts| {
                format!("{}({})", function.name, texts.join(", "))
            });
        }
        Some(value)
    }

    fn operation(
        &mut self,
        operation: Operation,
        element: &Sort,
        arguments: &[Value],
    ) -> Option<Value> {
        use Operation::*;
        let concrete = |value: &Value| value.is_concrete().then(|| value.clone());
        Some(match (operation, arguments) {
            (Length, [s]) => list::length(s.elements()?).into(),
            (Empty, []) => list::empty().into(),
            (Singleton, [e]) => list::singleton(concrete(e)?).into(),
            (Append, [s, t]) => list::append(s.elements()?, t.elements()?).into(),
            (Build, [s, e]) => list::build(s.elements()?, concrete(e)?).into(),
            (Index, [s, i]) => return self.index(s.elements()?, i, element, arguments),
            (Take, [s, n]) => list::take(s.elements()?, &count(s, n)?).into(),
            (Drop, [s, n]) => list::drop(s.elements()?, &count(s, n)?).into(),
            (Update, [s, i, e]) => list::update(s.elements()?, i.integer()?, concrete(e)?).into(),
            (Contains, [s, e]) if e.is_concrete() => list::contains(s.elements()?, e).into(),
            (Contains, [s, e]) => any(s.elements()?.iter().map(|member| member.equals(e))).into(),
            (Equal, [s, t]) => list::equal(s.elements()?, t.elements()?).into(),
            (SameUntil, [s, t, n]) => {
                list::same_until(s.elements()?, t.elements()?, n.integer()?).into()
            }
            (Range, [low, high]) => {
                let (low, high) = (low.integer()?, high.integer()?);
                if (high - low) * (1 + high.bits() / 64) > self.steps_left.into() {
                    return None;
                }
                Value::Sequence(list::range(low, high).into_iter().map(Value::from).collect())
            }
            _ => return None,
        })
    }

    fn index(
        &mut self,
        elements: &[Value],
        position: &Value,
        sort: &Sort,
        both: &[Value],
    ) -> Option<Value> {
        if let Some(element) = position.integer().and_then(|i| list::index(elements, i)) {
            return Some(element.clone());
        }
        let (position, end) = (position.interval()?, Interval::point(&list::length(elements)));
        let is_before = position.less(&Interval::point(&BigInt::ZERO)) == Some(true);
        if !is_before && position.less(&end) != Some(false) {
            return None;
        }
        let value = self.interpreted("seq.nth_u", both, sort);
        self.record(both, &value, |texts| format!("{}[{}]", texts[0], texts[1]));
        Some(value)
    }

    fn record(&mut self, arguments: &[Value], value: &Value, name: impl Fn(&[String]) -> String) {
        if self.choices.len() < SHOWN_CHOICES
            && let Some(value) = value.text(self.script)
            && let Some(texts) =
                arguments.iter().map(|it| it.text(self.script)).collect::<Option<Vec<_>>>()
        {
            let choice = (name(&texts), value);
            if !self.choices.contains(&choice) {
                self.choices.push(choice);
            }
        }
    }
}

/// How much to take or drop. All counts up to 0 do the same, and so do all from the length on.
fn count(sequence: &Value, count: &Value) -> Option<BigInt> {
    let length = list::length(sequence.elements()?);
    match count {
        Value::Between(Interval { high: Some(high), .. }) if *high <= BigInt::ZERO => {
            Some(BigInt::ZERO)
        }
        Value::Between(Interval { low: Some(low), .. }) if *low >= length => Some(length),
        _ => count.integer().cloned(),
    }
}

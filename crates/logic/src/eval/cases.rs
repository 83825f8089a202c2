//! Evaluation with values that are known only in part, which decides quantifiers over integers.
//!
//! A quantifier's body is first evaluated with nothing known of its variables. Where that does not
//! decide it, one variable is split: an integer's interval into two, another into its values. So a
//! guard such as `0 <= i < n` disposes of all other integers at once, however it is written.
//!
//! Operands are evaluated only when needed, so recursive definitions end. The result may be vague,
//! but is never wrong.

use std::collections::VecDeque;

use super::{Interval, Meaning, meaning};
use crate::{Op, Pool, Sort, Term, TermMap, Value, limits};

/// Terms and calls within one another.
const DEPTH: usize = 1000;
/// How often one variable is split. This reaches every integer of 32 bits.
const SPLITS: u8 = 66;
/// A sort with more values than this is only sampled.
const LISTED_VALUES: u64 = 256;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Estimate {
    Exact(Value),
    /// One of several integers.
    Between(Interval),
    Unknown,
}

/// What is known of the bound variables, and of the terms with them that were looked at.
#[derive(Default)]
pub struct Scope {
    variables: TermMap<Estimate>,
    known: TermMap<Estimate>,
}

#[derive(Default)]
pub struct Workspace {
    /// Large values cost more, so the steps bound time and memory.
    pub steps_left: usize,
    depth: usize,
    closed: TermMap<Value>,
}

/// For each variable, what is known of it and how often it was split.
type Case = Vec<(Estimate, u8)>;

pub trait Cases: Sized {
    fn workspace(&mut self) -> &mut Workspace;

    /// A symbol's application, or an operator where SMT-LIB leaves its value open.
    fn choose(&mut self, pool: &Pool, term: Term, scope: &mut Scope) -> Estimate;

    /// Every element of a declared sort, if they are known.
    fn universe(&self, sort: &Sort) -> Option<Vec<Value>>;

    fn estimate(&mut self, pool: &Pool, term: Term, scope: &mut Scope) -> Estimate {
        if let Some(known) = scope.variables.get(&term).or(scope.known.get(&term)) {
            return known.clone();
        }
        let space = self.workspace();
        if let Some(value) = space.closed.get(&term) {
            return Estimate::Exact(value.clone());
        } else if space.depth == DEPTH || space.steps_left == 0 {
            return Estimate::Unknown;
        }
        space.depth += 1;
        let estimate = step(self, pool, term, scope).unwrap_or(Estimate::Unknown);
        let space = self.workspace();
        space.depth -= 1;
        space.steps_left = space.steps_left.saturating_sub(estimate.exact().map_or(1, Value::size));
        match &estimate {
            Estimate::Exact(value) if pool.loose_variables(term).is_empty() => {
                space.closed.insert(term, value.clone());
            }
            _ => drop(scope.known.insert(term, estimate.clone())),
        }
        estimate
    }

    fn estimates(&mut self, pool: &Pool, terms: &[Term], scope: &mut Scope) -> Vec<Estimate> {
        terms.iter().map(|&term| self.estimate(pool, term, scope)).collect()
    }

    /// A few small values of a sort.
    fn samples(&self, sort: &Sort) -> Vec<Value> {
        let numbers = [0, 1, -1, 2, 3, -2].map(num_bigint::BigInt::from);
        match sort {
            Sort::Int => numbers.map(Value::Int).into(),
            Sort::Real => numbers.map(|n| Value::Real(n.into())).into(),
            Sort::Regex => Vec::new(),
            Sort::Declared(name) => self
                .universe(sort)
                .unwrap_or_else(|| (0..3).map(|n| Value::Element(name.clone(), n)).collect()),
            Sort::Sequence(element) => {
                let values = self.samples(element);
                let shapes: [&[usize]; 7] =
                    [&[], &[0], &[1], &[0, 1], &[1, 0], &[0, 0], &[1, 0, 2]];
                let pick = |at: &usize| values.get(at.checked_rem(values.len())?).cloned();
                let filled = |shape: &[usize]| {
                    Value::sequence(element, shape.iter().map(pick).collect::<Option<_>>()?)
                };
                shapes.into_iter().filter_map(filled).collect()
            }
            Sort::Datatype(datatype) => {
                let built = |at| {
                    Value::data(
                        datatype,
                        at,
                        datatype.field_sorts(at).iter().map(Value::default_of).collect(),
                    )
                };
                (0..datatype.constructors().len() as u32).filter_map(built).take(4).collect()
            }
            _ => Value::all_of(sort, 4).unwrap_or_else(|| vec![Value::default_of(sort)]),
        }
    }
}

impl Scope {
    pub fn of(variables: impl IntoIterator<Item = (Term, Estimate)>) -> Scope {
        Scope { variables: variables.into_iter().collect(), known: TermMap::default() }
    }
}

impl Workspace {
    pub fn with_steps(steps_left: usize) -> Workspace {
        Workspace { steps_left, ..Workspace::default() }
    }
}

fn step(cases: &mut impl Cases, pool: &Pool, term: Term, scope: &mut Scope) -> Option<Estimate> {
    let (op, args) = (pool.op(term), pool.args(term));
    let mut of = |&arg: &Term| cases.estimate(pool, arg, scope);
    let truth = match (op, args) {
        (Op::Literal(_), _) => return pool.value(term).cloned().map(Estimate::Exact),
        (Op::Apply(symbol), _) if pool.signature(symbol).bound => return None,
        (Op::Apply(_), _) => return Some(cases.choose(pool, term, scope)),
        (Op::Forall | Op::Exists, _) => quantified(cases, pool, term, scope),
        (Op::Pattern | Op::NoPattern, [body, ..]) => return Some(of(body)),
        (Op::And, _) => any(args.iter().map(|arg| not(of(arg).truth()))).map(|fails| !fails),
        (Op::Or, _) => any(args.iter().map(|arg| of(arg).truth())),
        (Op::Implies, [premise, conclusion]) => match of(premise).truth() {
            Some(false) => Some(true),
            holds => any([not(holds), of(conclusion).truth()]),
        },
        (Op::Ite, [condition, then, otherwise]) => {
            return Some(match of(condition).truth() {
                Some(truth) => of(if truth { then } else { otherwise }),
                None => of(then).or(of(otherwise)),
            });
        }
        _ => {
            let operands: Vec<Estimate> = args.iter().map(of).collect();
            let is_by_zero = matches!(op, Op::Div | Op::Mod)
                && operands[1] == Estimate::Exact(Value::Int(0.into()));
            return match operands.iter().map(Estimate::exact).collect::<Option<Vec<_>>>() {
                Some(values) => match meaning(op, &values, pool.sort(term))? {
                    Meaning::Value(value) => Some(Estimate::Exact(value)),
                    Meaning::Unspecified => Some(cases.choose(pool, term, scope)),
                },
                None if is_by_zero => Some(cases.choose(pool, term, scope)),
                None => on_intervals(op, &operands),
            };
        }
    };
    Some(truth.into())
}

fn on_intervals(op: Op, operands: &[Estimate]) -> Option<Estimate> {
    let intervals: Vec<Interval> =
        operands.iter().map(Estimate::interval).collect::<Option<_>>()?;
    Some(match (op, &intervals[..]) {
        (Op::Lt, [a, b]) | (Op::Gt, [b, a]) => a.less(b).into(),
        (Op::Ge, [a, b]) | (Op::Le, [b, a]) => not(a.less(b)).into(),
        (Op::Eq, [_, _]) => operands[0].equals(&operands[1]).into(),
        (Op::Distinct, [_, _]) => not(operands[0].equals(&operands[1])).into(),
        (Op::Neg, [a]) => a.negated().into(),
        (Op::Sub, [a, b]) => a.plus(&b.negated()).into(),
        (Op::Add, [first, rest @ ..]) => rest.iter().fold(first.clone(), |a, b| a.plus(b)).into(),
        (Op::Mul, [a, b]) if a.bits() + b.bits() <= limits::EVALUATED_BITS => {
            match (operands[0].exact(), operands[1].exact()) {
                (Some(factor), _) => b.times(factor.as_int()?).into(),
                (_, factor) => a.times(factor?.as_int()?).into(),
            }
        }
        _ => return None,
    })
}

fn quantified(cases: &mut impl Cases, pool: &Pool, term: Term, scope: &Scope) -> Option<bool> {
    let (&body, variables) = pool.args(term).split_last()?;
    let universal = pool.op(term) == Op::Forall;
    let anything = |&variable: &Term| match pool.sort(variable) {
        Sort::Int => (Estimate::Between(Interval::default()), 0),
        _ => (Estimate::Unknown, 0),
    };
    let (mut open, mut covered) =
        (VecDeque::from([Case::from_iter(variables.iter().map(anything))]), true);
    while let Some(case) = open.pop_front() {
        let bound =
            variables.iter().zip(&case).map(|(&variable, (known, _))| (variable, known.clone()));
        let mut inner = Scope::of(scope.variables.clone().into_iter().chain(bound));
        match cases.estimate(pool, body, &mut inner).truth() {
            Some(truth) if truth == universal => continue,
            Some(truth) => return Some(truth),
            None => {}
        }
        let vague = (0..case.len()).filter(|&i| case[i].0.exact().is_none() && case[i].1 < SPLITS);
        let Some(chosen) = vague.min_by_key(|&i| case[i].1) else {
            covered = false;
            continue;
        };
        let sort = pool.sort(variables[chosen]);
        let parts: Vec<Estimate> = match &case[chosen].0 {
            Estimate::Between(interval) => interval.halves().map(Estimate::from).into(),
            _ => {
                let all = Value::all_of(sort, LISTED_VALUES).or_else(|| cases.universe(sort));
                covered &= all.is_some();
                all.unwrap_or_else(|| cases.samples(sort))
                    .into_iter()
                    .map(Estimate::Exact)
                    .collect()
            }
        };
        let space = cases.workspace();
        space.steps_left = space.steps_left.checked_sub(1 + parts.len() * case.len())?;
        open.extend(parts.into_iter().map(|part| {
            let mut case = case.clone();
            case[chosen] = (part, case[chosen].1 + 1);
            case
        }));
    }
    covered.then_some(universal)
}

/// True if one is, false if all are. It stops at the first that is true.
fn any(truths: impl IntoIterator<Item = Option<bool>>) -> Option<bool> {
    let mut result = Some(false);
    for truth in truths {
        match truth {
            Some(true) => return truth,
            Some(false) => {}
            None => result = None,
        }
    }
    result
}

fn not(truth: Option<bool>) -> Option<bool> {
    truth.map(|truth| !truth)
}

impl Estimate {
    /// What the intervals of integers tell of a comparison, a sum or a multiple.
    pub fn of_operation(op: Op, operands: &[Estimate]) -> Estimate {
        on_intervals(op, operands).unwrap_or(Estimate::Unknown)
    }

    pub fn exact(&self) -> Option<&Value> {
        if let Estimate::Exact(value) = self { Some(value) } else { None }
    }

    pub fn truth(&self) -> Option<bool> {
        self.exact()?.as_bool()
    }

    pub fn interval(&self) -> Option<Interval> {
        match self {
            Estimate::Between(interval) => Some(interval.clone()),
            _ => self.exact()?.as_int().map(Interval::point),
        }
    }

    pub fn equals(&self, other: &Estimate) -> Option<bool> {
        if let (Some(a), Some(b)) = (self.exact(), other.exact()) {
            return Some(a == b);
        }
        let (a, b) = (self.interval()?, other.interval()?);
        (a.less(&b) == Some(true) || b.less(&a) == Some(true)).then_some(false)
    }

    /// What is known of a value that is one of the two.
    pub fn or(self, other: Estimate) -> Estimate {
        match (self.interval(), other.interval()) {
            (Some(a), Some(b)) => a.hull(b).into(),
            _ if self == other => self,
            _ => Estimate::Unknown,
        }
    }
}

impl From<Option<bool>> for Estimate {
    fn from(truth: Option<bool>) -> Estimate {
        truth.map_or(Estimate::Unknown, |truth| Estimate::Exact(Value::Bool(truth)))
    }
}

impl From<Interval> for Estimate {
    fn from(interval: Interval) -> Estimate {
        match interval {
            Interval { low: Some(low), high: Some(high) } if low == high => {
                Estimate::Exact(Value::Int(low))
            }
            _ => Estimate::Between(interval),
        }
    }
}

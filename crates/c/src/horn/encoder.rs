//! Expressions as terms, with constants folded.

use entail_logic::{Bits, Float, Op, Pool, Sort, Term, Value, apply_to_values};
use rustc_hash::FxHashMap;

use super::floats::float_sort;
use crate::automaton::{BinaryOp, Expr, ExprKind, Program, Scalar, UnaryOp, VariableId, Word};

/// How far back a read of an array is followed.
const MOST_JOINS: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    /// Exact.
    Bits,
    /// Integers that wrap as the machine's do. An operator that arithmetic cannot express gives any
    /// value of its type, so every run of the program is a run of the encoding.
    Integers,
}

/// A term. If it is of sort `Int`, it lies in the range on the path at hand.
#[derive(Clone, Copy, Debug)]
pub(super) struct Symbolic {
    pub term: Term,
    pub low: i128,
    pub high: i128,
}

pub(super) type Values = FxHashMap<VariableId, Symbolic>;

pub(super) struct Encoder<'a> {
    pub pool: &'a mut Pool,
    pub program: &'a Program,
    pub encoding: Encoding,
    /// The ranges of fresh constants.
    pub facts: Vec<Term>,
    /// The ranges of elements that were read, which hold only on the path at hand.
    pub assumed: Vec<Term>,
    /// The terms that might have left their type's range.
    pub wrapped: Vec<Term>,
    pub is_exact: bool,
    /// Whether operators on literals are computed, and not left to a solver.
    pub folds: bool,
    /// Whether reads are followed through joins, and operands that cannot matter are skipped. That
    /// pays where much is constant. Clauses do without, since stored invariants use their names.
    pub is_thorough: bool,
    /// By array and index.
    elements: FxHashMap<(Term, Term), Term>,
    pub numbers: FxHashMap<i128, Term>,
}

/// What the symbols that stand for a variable of this name begin with.
pub fn symbol_stem(name: &str) -> String {
    let is_plain = |c: &char| c.is_ascii_alphanumeric() || *c == '_' || *c == '.';
    let stem: String = name.chars().filter(is_plain).collect();
    if stem.starts_with(char::is_alphabetic) { stem } else { format!("_{stem}") }
}

impl Symbolic {
    pub fn of(term: Term, scalar: Scalar) -> Symbolic {
        let size = 1i128 << scalar.bits();
        let low = if scalar.is_signed() { -size / 2 } else { 0 };
        Symbolic { term, low, high: low + size - 1 }
    }

    pub fn hull(self, other: Symbolic, term: Term) -> Symbolic {
        Symbolic { term, low: self.low.min(other.low), high: self.high.max(other.high) }
    }
}

impl<'a> Encoder<'a> {
    pub fn new(pool: &'a mut Pool, program: &'a Program, encoding: Encoding) -> Encoder<'a> {
        let (facts, assumed, wrapped, elements, numbers) = Default::default();
        let (is_exact, folds, is_thorough) = (true, true, false);
        Encoder {
            pool,
            program,
            encoding,
            facts,
            assumed,
            wrapped,
            is_exact,
            folds,
            is_thorough,
            elements,
            numbers,
        }
    }

    pub fn is_integer(&self, scalar: Scalar) -> bool {
        self.encoding == Encoding::Integers && matches!(scalar, Scalar::Int { .. })
    }

    pub fn sort(&self, scalar: Scalar) -> Sort {
        match scalar {
            Scalar::Bool => Sort::Bool,
            Scalar::Int { .. } if self.is_integer(scalar) => Sort::Int,
            Scalar::Int { bits, .. } => Sort::BitVec(bits),
            Scalar::Float | Scalar::Double => Sort::Float(float_sort(scalar)),
        }
    }

    pub fn sort_of(&self, variable: VariableId) -> Sort {
        let variable = &self.program.variables[variable];
        let element = self.sort(variable.scalar);
        variable.index.map_or(element.clone(), |index| Sort::array(self.sort(index), element))
    }

    /// A new constant that stands for the variable. Nothing says yet that it is in range.
    pub fn fresh(&mut self, variable: VariableId) -> Symbolic {
        let declared = &self.program.variables[variable];
        let name = format!("{}@{}", symbol_stem(&declared.name), self.pool.term_count());
        Symbolic::of(self.pool.fresh_constant(&name, self.sort_of(variable)), declared.scalar)
    }

    /// Any value of the variable's type.
    pub fn arbitrary(&mut self, variable: VariableId) -> Symbolic {
        let value = self.fresh(variable);
        let range = self.range(value);
        self.facts.push(range);
        value
    }

    /// Stands for a result that the encoding cannot express.
    pub fn approximate(&mut self, scalar: Scalar, range: Option<(i128, i128)>) -> Symbolic {
        self.is_exact = false;
        let term = self.pool.fresh_constant("any", self.sort(scalar));
        let value = Symbolic::of(term, scalar);
        let value = range.map_or(value, |(low, high)| Symbolic { term, low, high });
        let range = self.range(value);
        self.facts.push(range);
        value
    }

    pub fn range(&mut self, value: Symbolic) -> Term {
        if *self.pool.sort(value.term) != Sort::Int || self.pool.value(value.term).is_some() {
            return Term::TRUE;
        }
        let (low, high) = (self.pool.int(value.low), self.pool.int(value.high));
        let bounds = [[low, value.term], [value.term, high]].map(|it| self.pool.app(Op::Le, &it));
        self.pool.and(bounds)
    }

    pub fn constant(&mut self, scalar: Scalar, word: Word) -> Symbolic {
        let term = match scalar {
            Scalar::Bool => Term::from_bool(word != 0),
            Scalar::Int { signed, .. } if self.is_integer(scalar) => {
                return self.number(if signed { (word as i64).into() } else { word.into() });
            }
            Scalar::Int { bits, .. } => self.pool.bits(bits, word),
            Scalar::Float | Scalar::Double => {
                let bits = Bits::new(scalar.bits(), word.into());
                self.pool.literal(Value::Float(Float::from_bits(float_sort(scalar), &bits)))
            }
        };
        Symbolic::of(term, scalar)
    }

    /// Computes what it can: on literals, and on a choice between two literals.
    pub fn app(&mut self, op: Op, args: &[Term]) -> Term {
        let is_literal = |term: &Term| self.pool.value(*term).is_some();
        let mut open = args.iter().enumerate().filter(|(_, term)| !is_literal(term));
        if let (Some((position, &only)), None) = (open.next(), open.next())
            && let (Op::Ite, &[condition, a, b]) = (self.pool.op(only), self.pool.args(only))
            && is_literal(&a)
            && is_literal(&b)
        {
            let [a, b] = [a, b].map(|case| {
                let mut args = args.to_vec();
                args[position] = case;
                self.app(op, &args)
            });
            return self.ite(condition, a, b);
        }
        let term = if let (Op::Eq, &[a, b]) = (op, args) {
            self.pool.eq(a, b)
        } else {
            self.pool.app(op, args)
        };
        let values: Option<Vec<&Value>> = args.iter().map(|&arg| self.pool.value(arg)).collect();
        let values = values.filter(|_| self.folds);
        let value = values.and_then(|values| apply_to_values(op, &values, self.pool.sort(term)));
        value.map_or(term, |value| self.pool.literal(value))
    }

    pub fn ite(&mut self, condition: Term, then: Term, otherwise: Term) -> Term {
        match (then.as_bool(), otherwise.as_bool()) {
            (Some(true), _) => self.pool.or([condition, otherwise]),
            (_, Some(false)) => self.pool.and([condition, then]),
            (Some(false), _) | (_, Some(true)) => {
                let negated = self.pool.not(condition);
                self.ite(negated, otherwise, then)
            }
            _ => self.pool.ite(condition, then, otherwise),
        }
    }

    /// Skips the stores that are known to be elsewhere.
    pub fn select(&mut self, array: Term, index: Term) -> Term {
        self.select_within(array, index, MOST_JOINS)
    }

    fn select_within(&mut self, mut array: Term, index: Term, joins: usize) -> Term {
        loop {
            let is_literal = |term| self.pool.value(term).is_some();
            match (self.pool.op(array), self.pool.args(array)) {
                (Op::Store, &[_, at, value]) if at == index => return value,
                (Op::Store, &[rest, at, _]) if is_literal(at) && is_literal(index) => array = rest,
                (Op::ConstArray(_), &[value]) => return value,
                (Op::Ite, &[condition, a, b])
                    if self.is_thorough && is_literal(index) && joins > 0 =>
                {
                    if let Some(&known) = self.elements.get(&(array, index)) {
                        return known;
                    }
                    let [a, b] = [a, b].map(|it| self.select_within(it, index, joins - 1));
                    let element = self.ite(condition, a, b);
                    self.elements.insert((array, index), element);
                    return element;
                }
                _ => return self.pool.app(Op::Select, &[array, index]),
            }
        }
    }

    /// A variable that no edge has set is one whose value does not matter.
    pub fn read(&mut self, values: &Values, variable: VariableId) -> Symbolic {
        values.get(&variable).copied().unwrap_or_else(|| self.arbitrary(variable))
    }

    pub fn value(&mut self, values: &Values, expr: &Expr) -> Symbolic {
        let value = self.congruent(values, expr);
        if self.is_integer(expr.scalar) { self.wrap(value, expr.scalar) } else { value }
    }

    /// As `value`, but an integer is right only modulo the size of its type.
    pub fn congruent(&mut self, values: &Values, expr: &Expr) -> Symbolic {
        let scalar = expr.scalar;
        let term = match &expr.kind {
            ExprKind::Constant(word) => return self.constant(scalar, *word),
            ExprKind::Variable(variable) => return self.read(values, *variable),
            ExprKind::Element(array, index) => {
                let (array, index) = (self.read(values, *array), self.value(values, index));
                let element = Symbolic::of(self.select(array.term, index.term), scalar);
                let range = self.range(element);
                self.assumed.push(range);
                return self.tightened(element);
            }
            ExprKind::Conditional(parts) => {
                let [condition, a, b] = [0, 1, 2].map(|at| self.value(values, &parts[at]));
                let either = a.hull(b, self.ite(condition.term, a.term, b.term));
                return self.tightened(either);
            }
            ExprKind::Convert(operand) => return self.convert(values, operand, scalar),
            ExprKind::Unary(UnaryOp::Reinterpret, operand) => {
                let term = self.value(values, operand).term;
                return self.reinterpret(term, operand.scalar, scalar);
            }
            ExprKind::Unary(op, operand) if self.is_integer(scalar) => {
                let operand = self.congruent(values, operand);
                return self.integer_unary(*op, operand, scalar);
            }
            ExprKind::Unary(op, operand) => {
                let operand = self.value(values, operand).term;
                match op {
                    UnaryOp::Not => self.pool.not(operand),
                    _ if scalar.is_float() => self.float_unary(*op, operand),
                    UnaryOp::Negate => self.app(Op::BvNeg, &[operand]),
                    _ => self.app(Op::BvNot, &[operand]),
                }
            }
            ExprKind::Binary(op, parts) if self.is_integer(parts[0].scalar) => {
                return self.integer_binary(values, *op, parts);
            }
            ExprKind::Binary(op, parts) => {
                let a = self.value(values, &parts[0]).term;
                if let (BinaryOp::And | BinaryOp::Or, Some(truth)) = (op, a.as_bool())
                    && self.is_thorough
                {
                    let decides = truth == (*op == BinaryOp::Or);
                    return if decides {
                        Symbolic::of(a, scalar)
                    } else {
                        self.value(values, &parts[1])
                    };
                }
                let b = self.value(values, &parts[1]).term;
                match (op, parts[0].scalar) {
                    (BinaryOp::And, _) => self.pool.and([a, b]),
                    (BinaryOp::Or, _) => self.pool.or([a, b]),
                    (_, Scalar::Float | Scalar::Double) => self.float_binary(*op, a, b),
                    (_, operands) => self.bits_binary(*op, operands.is_signed(), a, b),
                }
            }
        };
        Symbolic::of(term, scalar)
    }

    fn convert(&mut self, values: &Values, operand: &Expr, to: Scalar) -> Symbolic {
        let from = operand.scalar;
        if self.is_integer(from) && self.is_integer(to) && to.bits() <= from.bits() {
            return self.congruent(values, operand);
        }
        let value = self.value(values, operand);
        if from == Scalar::Bool {
            let [one, zero] = [1, 0].map(|word| self.constant(to, word));
            let either = one.hull(zero, self.ite(value.term, one.term, zero.term));
            self.tightened(either)
        } else if from.is_float() || to.is_float() {
            self.float_convert(value.term, from, to)
        } else if self.is_integer(to) {
            value
        } else {
            Symbolic::of(self.bits_convert(value.term, from, to), to)
        }
    }
}

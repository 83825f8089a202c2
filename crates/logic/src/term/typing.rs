//! The sort of each application, or why it has none.

use super::{FloatOp, FloatSort, Member, Op, Pool, Sort, Term};
use crate::limits;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SortError {
    /// The operand to blame, if one is.
    pub operand: Option<usize>,
    pub message: String,
}

type Checked<T = Sort> = Result<T, SortError>;

impl SortError {
    pub fn new(message: impl Into<String>) -> SortError {
        SortError { operand: None, message: message.into() }
    }
}

impl Sort {
    pub fn checked_bit_vector(width: u64) -> Checked {
        match u32::try_from(width) {
            Ok(width @ 1..=limits::BIT_WIDTH) => Ok(Sort::BitVec(width)),
            _ => Err(SortError::new(format!("a bit-vector has 1 to {} bits", limits::BIT_WIDTH))),
        }
    }

    /// For a sort that a term builds from those of its operands, and so could grow with each level.
    pub fn checked_size(self) -> Checked {
        let (mut pending, mut names) = (vec![&self], 0);
        while let Some(part) = pending.pop() {
            names += 1;
            if *part == Sort::Regex {
                return Err(SortError::new("a regular expression cannot be part of a value"));
            } else if names > limits::BUILT_SORT_NAMES {
                let most = limits::BUILT_SORT_NAMES;
                return Err(SortError::new(format!("a term's sort has at most {most} names")));
            }
            pending.extend(part.arguments());
        }
        Ok(self)
    }

    pub fn checked_float(sort: FloatSort) -> Checked {
        let (exponents, significands) = (limits::FLOAT_EXPONENT_BITS, limits::BIT_WIDTH / 2);
        if (2..=exponents).contains(&sort.exponent)
            && (3..=significands).contains(&sort.significand)
        {
            return Ok(Sort::Float(sort));
        }
        Err(SortError::new(format!(
            "a float has 2 to {exponents} exponent bits and 3 to {significands} significand bits"
        )))
    }
}

struct Application<'a> {
    pool: &'a Pool,
    op: Op,
    args: &'a [Term],
}

impl Pool {
    pub(super) fn result_sort(&self, op: Op, args: &[Term]) -> Checked {
        Application { pool: self, op, args }.result()
    }
}

impl Application<'_> {
    fn result(&self) -> Checked {
        use Op::*;
        let many = self.args.len().max(2);
        match self.op {
            Literal(id) => self.arity(0).map(|()| self.pool.literal_by_id(id).sort()),
            Apply(symbol) => {
                let signature = self.pool.signature(symbol);
                self.exactly(&signature.parameters).map(|()| signature.sort.clone())
            }
            Forall | Exists => self.arity(many).and_then(|()| self.is(many - 1, &Sort::Bool)),
            Pattern | NoPattern => self.arity(many).and_then(|()| self.is(0, &Sort::Bool)),
            Not => self.all(1, Sort::Bool),
            And | Or | Xor => self.all(many, Sort::Bool),
            Implies => self.all(2, Sort::Bool),
            Eq => self.alike(2, 0).map(|_| Sort::Bool),
            Distinct => self.alike(many, 0).map(|_| Sort::Bool),
            Ite => self.alike(3, 1).and_then(|sort| self.is(0, &Sort::Bool).map(|_| sort)),

            Add | Mul => self.numbers(many),
            Sub => self.numbers(2),
            Neg | Abs => self.numbers(1),
            RealDiv => self.all(2, Sort::Real),
            Div | Mod => self.all(2, Sort::Int),
            Le | Lt | Ge | Gt => self.numbers(2).map(|_| Sort::Bool),
            ToReal => self.all(1, Sort::Int).map(|_| Sort::Real),
            ToInt => self.all(1, Sort::Real).map(|_| Sort::Int),
            IsInt => self.all(1, Sort::Real).map(|_| Sort::Bool),

            BvNot | BvNeg | RotateLeft(_) | RotateRight(_) => self.bits(1).map(Sort::BitVec),
            BvAnd | BvOr | BvXor | BvAdd | BvMul => self.bits(many).map(Sort::BitVec),
            BvSub | BvUdiv | BvUrem | BvSdiv | BvSrem | BvSmod | BvShl | BvLshr | BvAshr => {
                self.bits(2).map(Sort::BitVec)
            }
            BvComp => self.bits(2).map(|_| Sort::BitVec(1)),
            BvUle | BvUlt | BvUge | BvUgt | BvSle | BvSlt | BvSge | BvSgt => {
                self.bits(2).map(|_| Sort::Bool)
            }
            Concat => {
                self.arity(2)?;
                Sort::checked_bit_vector((self.width(0)? + self.width(1)?).into())
            }
            Extract(high, low) => match self.bits(1)? {
                width if low <= high && high < width => Ok(Sort::BitVec(high - low + 1)),
                width => Err(SortError::new(format!(
                    "bits {high} down to {low} cannot be taken from {width} bits"
                ))),
            },
            ZeroExtend(more) | SignExtend(more) => {
                Sort::checked_bit_vector(u64::from(self.bits(1)?) + u64::from(more))
            }
            Repeat(times) => Sort::checked_bit_vector(u64::from(self.bits(1)?) * u64::from(times)),
            BvToInt => self.bits(1).map(|_| Sort::Int),
            IntToBv(width) => self.all(1, Sort::Int).and(Sort::checked_bit_vector(width.into())),

            Select | Store => self.array_access(),
            ConstArray(id) => match self.pool.sort_by_id(id) {
                sort @ Sort::Array(parts) => self.all(1, parts.1.clone()).map(|_| sort.clone()),
                sort => Err(SortError::new(format!("`const` needs an array sort, not {sort}"))),
            },
            Float(op) => self.float_result(op),

            Construct(id, constructor) => {
                let sort = self.pool.sort_by_id(id);
                let fields = sort.datatype().map(|it| it.field_sorts(constructor));
                self.of_signature((fields.unwrap_or_default(), sort.clone()))
            }
            Field(constructor, field) => Ok(self.fields(constructor)?.swap_remove(field as usize)),
            Is(constructor) => self.fields(constructor).map(|_| Sort::Bool),

            String(op) => self.of_signature(op.signature(&Sort::String, self.args.len())),
            Text(op) => self.of_signature(op.signature(self.args.len())),
            Sequence(op) => {
                let sequence = Sort::sequence(self.element()?);
                self.of_signature(op.signature(&sequence, self.args.len()))
            }
            Unit => {
                self.arity(1).and_then(|()| Sort::sequence(self.sort(0).clone()).checked_size())
            }
            Nth => self.arity(2).and_then(|()| self.is(1, &Sort::Int)).and_then(|_| self.element()),
        }
    }

    fn of_signature(&self, (parameters, result): (Vec<Sort>, Sort)) -> Checked {
        self.exactly(&parameters).map(|()| result)
    }

    fn fields(&self, constructor: u32) -> Checked<Vec<Sort>> {
        self.arity(1)?;
        let datatype = self.sort(0).datatype().ok_or_else(|| self.mismatch(0, "a datatype"))?;
        Ok(datatype.field_sorts(constructor))
    }

    /// Of the first operand.
    fn element(&self) -> Checked {
        self.arity(self.args.len().max(1))?;
        self.sort(0).element().cloned().ok_or_else(|| self.mismatch(0, "a sequence"))
    }

    fn array_access(&self) -> Checked {
        self.arity(if self.op == Op::Select { 2 } else { 3 })?;
        let Sort::Array(parts) = self.sort(0) else { return Err(self.mismatch(0, "an array")) };
        self.is(1, &parts.0)?;
        if self.op == Op::Select {
            return Ok(parts.1.clone());
        }
        self.is(2, &parts.1).map(|_| self.sort(0).clone())
    }

    fn float_result(&self, op: FloatOp) -> Checked {
        use FloatOp::*;
        let rounded = |count: usize| {
            let sort = self.floats(count + 1, 1)?;
            self.is(0, &Sort::RoundingMode).map(|_| Sort::Float(sort))
        };
        match op {
            FromFields => {
                self.arity(3)?;
                self.is(0, &Sort::BitVec(1))?;
                let (exponent, significand) = (self.width(1)?, self.width(2)? + 1);
                Sort::checked_float(FloatSort { exponent, significand })
            }
            Abs | Neg => self.floats(1, 0).map(Sort::Float),
            Rem | Min | Max => self.floats(2, 0).map(Sort::Float),
            Sqrt | RoundToIntegral => rounded(1),
            Add | Sub | Mul | Div => rounded(2),
            Fma => rounded(3),
            Leq | Lt | Geq | Gt | Eq => self.floats(2, 0).map(|_| Sort::Bool),
            IsNormal | IsSubnormal | IsZero | IsInfinite | IsNan | IsNegative | IsPositive => {
                self.floats(1, 0).map(|_| Sort::Bool)
            }
            Convert(sort) if self.args.len() == 1 => {
                let result = Sort::checked_float(sort)?;
                self.is(0, &Sort::BitVec(sort.width())).map(|_| result)
            }
            Convert(sort) | FromUnsigned(sort) => {
                self.arity(2)?;
                self.is(0, &Sort::RoundingMode)?;
                match (op, self.sort(1)) {
                    (_, Sort::BitVec(_)) | (Convert(_), Sort::Float(_) | Sort::Real) => {
                        Sort::checked_float(sort)
                    }
                    (Convert(_), _) => Err(self.mismatch(1, "a float, a real or a bit-vector")),
                    _ => Err(self.mismatch(1, "a bit-vector")),
                }
            }
            ToUnsigned(width) | ToSigned(width) => {
                rounded(1).and(Sort::checked_bit_vector(width.into()))
            }
            ToReal => self.floats(1, 0).map(|_| Sort::Real),
            ToBits => self.floats(1, 0).map(|sort| Sort::BitVec(sort.width())),
        }
    }

    fn sort(&self, operand: usize) -> &Sort {
        self.pool.sort(self.args[operand])
    }

    fn name(&self) -> &str {
        match self.op {
            Op::Apply(symbol) => self.pool.name(symbol),
            Op::Construct(id, at) if let Some(datatype) = self.pool.sort_by_id(id).datatype() => {
                datatype.name_of(Member::Constructor(at))
            }
            op => op.name().0,
        }
    }

    fn mismatch(&self, operand: usize, expected: impl std::fmt::Display) -> SortError {
        let (name, found) = (self.name(), self.sort(operand));
        let message = format!("`{name}` expects {expected} here, but this is {found}");
        SortError { operand: Some(operand), message }
    }

    fn arity(&self, count: usize) -> Checked<()> {
        if self.args.len() == count {
            return Ok(());
        }
        let (name, given, plural) =
            (self.name(), self.args.len(), if count == 1 { "" } else { "s" });
        Err(SortError::new(format!("`{name}` takes {count} argument{plural}, but has {given}")))
    }

    fn is(&self, operand: usize, sort: &Sort) -> Checked {
        if self.sort(operand) == sort {
            Ok(sort.clone())
        } else {
            Err(self.mismatch(operand, sort))
        }
    }

    fn exactly(&self, sorts: &[Sort]) -> Checked<()> {
        self.arity(sorts.len())?;
        sorts.iter().enumerate().try_for_each(|(operand, sort)| self.is(operand, sort).map(drop))
    }

    fn all(&self, count: usize, sort: Sort) -> Checked {
        self.arity(count)?;
        (0..count).try_fold(sort, |sort, operand| self.is(operand, &sort))
    }

    /// `count` operands, of one sort from `first` on.
    fn alike(&self, count: usize, first: usize) -> Checked {
        self.arity(count)?;
        (first..count).try_fold(self.sort(first).clone(), |sort, operand| self.is(operand, &sort))
    }

    fn numbers(&self, count: usize) -> Checked {
        self.arity(count)?;
        if !self.sort(0).is_numeric() {
            return Err(self.mismatch(0, "Int or Real"));
        }
        self.alike(count, 0)
    }

    fn width(&self, operand: usize) -> Checked<u32> {
        self.sort(operand).width().ok_or_else(|| self.mismatch(operand, "a bit-vector"))
    }

    fn bits(&self, count: usize) -> Checked<u32> {
        self.arity(count)?;
        let width = self.width(0)?;
        self.alike(count, 0).map(|_| width)
    }

    fn floats(&self, count: usize, first: usize) -> Checked<FloatSort> {
        self.arity(count)?;
        let Sort::Float(sort) = *self.sort(first) else {
            return Err(self.mismatch(first, "a float"));
        };
        self.alike(count, first).map(|_| sort)
    }
}

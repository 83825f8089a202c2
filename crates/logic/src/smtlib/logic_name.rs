//! Finds the narrowest logic for some terms that both z3 and cvc5 know. Under `ALL`, cvc5 takes
//! many everyday names, such as `exp` and `is`, for its own.

use num_traits::Zero;

use crate::{Op, Pool, Sort, Term};

/// In order of preference.
#[rustfmt::skip]
const LOGICS: &[&str] = &[
    "QF_UF", "QF_BV", "QF_LIA", "QF_LRA", "QF_UFBV", "QF_UFLIA", "QF_UFLRA", "QF_NIA", "QF_NRA",
    "QF_UFNIA", "QF_UFNRA", "QF_ABV", "QF_AUFBV", "QF_ALIA", "QF_AUFLIA", "QF_ANIA", "QF_AUFNIA",
    "QF_FP", "QF_BVFP", "UF", "BV", "LIA", "LRA", "UFBV", "UFLIA", "UFLRA", "NIA", "NRA", "UFNIA",
    "UFNRA", "AUFLIA", "AUFLIRA", "AUFNIRA",
    "QF_UFDT", "QF_UFDTLIA", "UFDTLIA", "AUFDTLIA", "AUFDTLIRA", "AUFDTNIRA",
];

#[derive(Default)]
pub(super) struct Theories {
    quantifiers: bool,
    arrays: bool,
    functions: bool,
    bit_vectors: bool,
    floats: bool,
    datatypes: bool,
    integers: bool,
    reals: bool,
    nonlinear: bool,
    /// Something that no narrower logic than `ALL` has.
    exotic: bool,
}

impl Theories {
    pub(super) fn of(pool: &Pool, roots: &[Term]) -> Theories {
        let mut used = Theories::default();
        let terms = pool.postorder(roots);
        Sort::parts(terms.iter().map(|&term| pool.sort(term)))
            .into_iter()
            .for_each(|sort| used.add_sort(sort));
        for term in terms {
            let args = pool.args(term);
            let number = |term: Term| pool.value(term).and_then(|value| value.to_rational());
            match pool.op(term) {
                Op::Forall | Op::Exists => used.quantifiers = true,
                Op::IsInt => used.integers = true,
                Op::Apply(_) => used.functions |= !args.is_empty(),
                Op::ConstArray(_) | Op::BvToInt | Op::IntToBv(_) => used.exotic = true,
                Op::Mul => {
                    used.nonlinear |= args.len() > 2 || args.iter().all(|&a| number(a).is_none())
                }
                Op::Div | Op::Mod | Op::RealDiv => {
                    used.nonlinear |= number(args[1]).is_none_or(|divisor| divisor.is_zero());
                }
                _ => {}
            }
        }
        used
    }

    fn add_sort(&mut self, sort: &Sort) {
        match sort {
            Sort::Bool => {}
            Sort::Int => self.integers = true,
            Sort::Real => self.reals = true,
            Sort::BitVec(_) => self.bit_vectors = true,
            Sort::Float(_) | Sort::RoundingMode => self.floats = true,
            Sort::Declared(_) => self.functions = true,
            Sort::Array(parts) => {
                self.arrays = true;
                self.exotic |=
                    !matches!(**parts, (Sort::Int, Sort::Int) | (Sort::BitVec(_), Sort::BitVec(_)));
            }
            Sort::Datatype(_) => self.datatypes = true,
            Sort::String | Sort::Regex | Sort::Sequence(_) => self.exotic = true,
        }
    }

    pub(super) fn logic_name(&self) -> String {
        let covers = |logic: &str| {
            let theories = logic.trim_start_matches("QF_");
            [
                (self.exotic, false),
                (self.quantifiers, theories == logic),
                (self.arrays, theories.starts_with('A')),
                (self.functions, theories.contains("UF")),
                (self.bit_vectors, theories.contains("BV")),
                (self.floats, theories.contains("FP")),
                (self.datatypes, theories.contains("DT")),
                (self.integers, theories.contains('I')),
                (self.reals, theories.contains('R')),
                (self.nonlinear, theories.contains('N')),
            ]
            .iter()
            .all(|&(needed, offered)| offered || !needed)
        };
        LOGICS.iter().copied().find(|logic| covers(logic)).unwrap_or("ALL").to_string()
    }
}

//! Sorts. They stand alone, so they mean the same in every pool.

use std::fmt;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::Datatype;
use crate::smtlib::quoted;

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Sort {
    Bool,
    Int,
    Real,
    BitVec(u32),
    Float(FloatSort),
    RoundingMode,
    /// Index and element.
    Array(Arc<(Sort, Sort)>),
    Declared(Arc<String>),
    Datatype(Arc<Datatype>),
    String,
    /// Of strings.
    Regex,
    Sequence(Arc<Sort>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FloatSort {
    pub exponent: u32,
    /// Counts the hidden bit, as SMT-LIB does.
    pub significand: u32,
}

impl FloatSort {
    pub fn width(self) -> u32 {
        self.exponent + self.significand
    }
}

impl Sort {
    pub fn array(index: Sort, element: Sort) -> Sort {
        Sort::Array(Arc::new((index, element)))
    }

    pub fn sequence(element: Sort) -> Sort {
        Sort::Sequence(Arc::new(element))
    }

    /// Of a sequence.
    pub fn element(&self) -> Option<&Sort> {
        if let Sort::Sequence(element) = self { Some(element) } else { None }
    }

    pub fn datatype(&self) -> Option<&Arc<Datatype>> {
        if let Sort::Datatype(datatype) = self { Some(datatype) } else { None }
    }

    /// Of a sort that a text has declared.
    pub fn name(&self) -> Option<&str> {
        match self {
            Sort::Declared(name) => Some(name),
            _ => Some(&self.datatype()?.definition().name),
        }
    }

    pub fn is_numeric(&self) -> bool {
        matches!(self, Sort::Int | Sort::Real)
    }

    /// Whether standard SMT-LIB can write each of its values.
    pub fn has_literals(&self) -> bool {
        let is_opaque = |part: &Sort| {
            matches!(part, Sort::Array(_) | Sort::Declared(_) | Sort::Regex)
                && part.as_parameter().is_none()
        };
        !Sort::parts([self]).into_iter().any(is_opaque)
    }

    pub fn width(&self) -> Option<u32> {
        match *self {
            Sort::BitVec(width) => Some(width),
            _ => None,
        }
    }

    /// How many values the sort has, if that fits a `u64`.
    pub fn cardinality(&self) -> Option<u64> {
        self.count_within(&mut Vec::new(), &mut (1 << 20))
    }

    /// A datatype that comes up again within itself is infinite.
    fn count_within(&self, enclosing: &mut Vec<Sort>, steps: &mut usize) -> Option<u64> {
        *steps = steps.checked_sub(1)?;
        match self {
            Sort::Bool => Some(2),
            Sort::RoundingMode => Some(5),
            Sort::BitVec(width) => 1u64.checked_shl(*width),
            // All bit patterns, but of the 2^significand - 2 NaNs only one.
            Sort::Float(sort) => {
                Some(1u64.checked_shl(sort.width())? - (1 << sort.significand) + 3)
            }
            Sort::Array(parts) => {
                let elements = parts.1.count_within(enclosing, steps)?;
                elements.checked_pow(parts.0.count_within(enclosing, steps)?.try_into().ok()?)
            }
            Sort::Datatype(datatype) if !enclosing.contains(self) => {
                enclosing.push(self.clone());
                let mut all = 0u64;
                for constructor in 0..datatype.constructors().len() as u32 {
                    let product =
                        |n: u64, field: &Sort| n.checked_mul(field.count_within(enclosing, steps)?);
                    all = all.checked_add(
                        datatype.field_sorts(constructor).iter().try_fold(1, product)?,
                    )?;
                }
                enclosing.pop();
                Some(all)
            }
            _ => None,
        }
    }

    /// The sorts that are written inside this one.
    pub fn arguments(&self) -> Vec<&Sort> {
        match self {
            Sort::Array(parts) => vec![&parts.0, &parts.1],
            Sort::Sequence(element) => vec![element],
            Sort::Datatype(datatype) => datatype.arguments.iter().collect(),
            _ => Vec::new(),
        }
    }

    pub fn with_arguments(&self, mut change: impl FnMut(&Sort) -> Sort) -> Sort {
        match self {
            Sort::Array(parts) => Sort::array(change(&parts.0), change(&parts.1)),
            Sort::Sequence(element) => Sort::sequence(change(element)),
            Sort::Datatype(datatype) if !datatype.arguments.is_empty() => {
                let arguments = datatype.arguments.iter().map(change).collect();
                Datatype { arguments, ..Datatype::clone(datatype) }.into()
            }
            _ => self.clone(),
        }
    }

    /// Whether this sort, or one that is written inside it, passes the test.
    pub fn mentions(&self, test: &impl Fn(&Sort) -> bool) -> bool {
        test(self) || self.arguments().into_iter().any(|argument| argument.mentions(test))
    }

    /// The sorts and all that they are made of, fields too, each once and after its own parts.
    pub fn parts<'s>(sorts: impl IntoIterator<Item = &'s Sort>) -> Vec<&'s Sort> {
        let (mut order, mut seen) = (Vec::new(), FxHashSet::default());
        let mut pending: Vec<(&Sort, bool)> = sorts.into_iter().map(|sort| (sort, false)).collect();
        pending.reverse();
        while let Some((sort, parts_done)) = pending.pop() {
            if parts_done {
                order.push(sort);
            } else if seen.insert(sort) {
                pending.push((sort, true));
                let fields = sort.datatype().into_iter().flat_map(|it| it.family.field_sorts());
                pending.extend(fields.chain(sort.arguments()).map(|part| (part, false)));
            }
        }
        order
    }
}

impl fmt::Display for Sort {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Sort::Bool => f.write_str("Bool"),
            Sort::Int => f.write_str("Int"),
            Sort::Real => f.write_str("Real"),
            Sort::RoundingMode => f.write_str("RoundingMode"),
            Sort::BitVec(width) => write!(f, "(_ BitVec {width})"),
            Sort::Float(sort) => match (sort.exponent, sort.significand) {
                (5, 11) | (8, 24) | (11, 53) | (15, 113) => write!(f, "Float{}", sort.width()),
                (exponent, significand) => write!(f, "(_ FloatingPoint {exponent} {significand})"),
            },
            Sort::Array(parts) => write!(f, "(Array {} {})", parts.0, parts.1),
            Sort::Declared(name) => f.write_str(&quoted(name)),
            Sort::Datatype(datatype) => datatype.fmt(f),
            Sort::String => f.write_str("String"),
            Sort::Regex => f.write_str("RegLan"),
            Sort::Sequence(element) => write!(f, "(Seq {element})"),
        }
    }
}

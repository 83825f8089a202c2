//! What a plan is chosen by.

use entail_logic::{Pool, Sort};
use entail_systems::HornSystem;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Features {
    /// Some predicate has an argument of such a sort. Only integer indices count.
    pub has_arrays: bool,
    pub has_lists: bool,
    pub has_reals: bool,
    /// No clause has two premises.
    pub is_linear: bool,
    /// Some clause leads from a predicate straight back to it.
    pub has_loop: bool,
    /// The most arguments of a predicate.
    pub width: usize,
    pub terms: usize,
}

impl Features {
    pub fn of(pool: &Pool, system: &HornSystem) -> Features {
        let parameters = system.predicates.iter().flat_map(|it| &it.parameters);
        let sorts: Vec<&Sort> = parameters.map(|&it| pool.sort(it)).collect();
        let has = |test: fn(&Sort) -> bool| sorts.iter().any(|it| test(it));
        let mut parts = Sort::parts(sorts.iter().copied()).into_iter();
        Features {
            has_arrays: has(|it| matches!(it, Sort::Array(parts) if parts.0 == Sort::Int)),
            has_lists: parts.any(|it| it.datatype().is_some_and(|it| it.is_forward())),
            has_reals: has(|it| *it == Sort::Real),
            is_linear: system.is_linear(),
width: system.predicates.iter().map(|it| it.parameters.len()).max().unwrap_or(0),
terms: pool.postorder(&system.terms()).len(),
            has_loop: system.clauses.iter().any(|clause| {
                matches!(&clause.body[..], [only] if clause.derives() == Some(only.predicate))
            }),
        }
    }
}

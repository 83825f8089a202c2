//! Splits a formula into parts that share no variable, each with the terms to bound in it.

use entail_check::independent_groups;
use entail_logic::{Pool, Term, TermMap};

use crate::{Shape, Template};

/// Groups are put together until a part has so many variables, since each part costs a few solvers.
const FEWEST_VARIABLES: usize = 8;

pub(crate) struct Part {
    pub formula: Term,
    /// By their positions.
    pub templates: Vec<usize>,
}

/// The sum or difference of two variables in different parts.
pub(crate) struct Span {
    pub template: usize,
    /// For each variable, its part and its own template.
    pub summands: [(usize, usize); 2],
}

/// `None` if there is nothing to split.
pub(crate) fn split(
    pool: &mut Pool,
    formula: Term,
    templates: &[Template],
) -> Option<(Vec<Part>, Vec<Span>)> {
    let alone =
        templates.iter().enumerate().filter(|(_, it)| matches!(it.shape, Shape::Variable(_)));
    let alone: TermMap<usize> = alone.map(|(position, it)| (it.term, position)).collect();
    let (mut packs, mut homes) = (Vec::<Vec<Term>>::new(), TermMap::default());
    let mut filled = FEWEST_VARIABLES;
    for group in independent_groups(pool, formula) {
        let mut variables = pool.constants(&group);
        variables.retain(|it| alone.contains_key(it));
        if filled >= FEWEST_VARIABLES || variables.len() >= FEWEST_VARIABLES {
            packs.push(Vec::new());
            filled = 0;
        }
        filled += variables.len();
        homes.extend(variables.into_iter().map(|it| (it, packs.len() - 1)));
        packs.last_mut()?.extend(group);
    }
    (packs.len() > 1).then_some(())?;
    let part = |pack| Part { formula: pool.and(pack), templates: Vec::new() };
    let (mut parts, mut spans): (Vec<Part>, _) =
        (packs.into_iter().map(part).collect(), Vec::new());
    for (position, template) in templates.iter().enumerate() {
        let place = |it: &Term| Some((*homes.get(it)?, alone[it]));
        let places: Vec<_> =
            pool.constants(&[template.term]).iter().map(place).collect::<Option<_>>()?;
        match places[..] {
            [x, y] if x.0 != y.0 => spans.push(Span { template: position, summands: [x, y] }),
            _ => parts[places.first()?.0].templates.push(position),
        }
    }
    Some((parts, spans))
}

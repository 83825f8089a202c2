//! Gives each field of a record an argument and a variable of its own.

use std::mem::take;

use entail_logic::{Op, Pool, Sort, Term, TermMap};
use entail_systems::{Application, fields_of};

use super::Draft;
use super::tidy::map_terms;

/// A record with more fields, nested ones included, stays whole.
const MOST_FIELDS: usize = 64;

pub(super) fn flatten(pool: &mut Pool, draft: &mut Draft) {
    let mut parameters = draft.given.predicates.iter().flat_map(|it| &it.parameters);
    if !parameters.any(|&it| fields(pool.sort(it)).is_some()) {
        return;
    }
    for record in &mut draft.records {
        record.views = record.views.iter().flat_map(|&view| leaves(pool, view)).collect();
    }
    let mut images = TermMap::default();
    for mut rule in take(&mut draft.rules) {
        map_terms(&mut rule.clause, |term| pool.rebuild(term, &mut images, by_fields));
        for Application { arguments, .. } in
            rule.clause.body.iter_mut().chain(&mut rule.clause.head)
        {
            *arguments = arguments.iter().flat_map(|&argument| leaves(pool, argument)).collect();
        }
        draft.rules.extend(rule.tidied(pool));
    }
}

/// The sorts of the fields, if this is a datatype with one constructor.
fn fields(sort: &Sort) -> Option<Vec<Sort>> {
    let only = |sort: &Sort| <[Vec<Sort>; 1]>::try_from(fields_of(sort)).ok().map(|[only]| only);
    let (own, mut count) = (only(sort)?, 0);
    let mut pending = own.clone();
    while let Some(field) = pending.pop() {
        count += 1;
        (count <= MOST_FIELDS).then_some(())?;
        pending.extend(only(&field).unwrap_or_default());
    }
    Some(own)
}

fn field(pool: &mut Pool, record: Term, at: usize) -> Term {
    match pool.op(record) {
        Op::Construct(..) => pool.args(record)[at],
        _ => pool.app(Op::Field(0, at as u32), &[record]),
    }
}

/// The term itself, unless it is a record.
fn leaves(pool: &mut Pool, term: Term) -> Vec<Term> {
    let Some(sorts) = fields(pool.sort(term)) else { return vec![term] };
    let own: Vec<Term> = (0..sorts.len()).map(|at| field(pool, term, at)).collect();
    own.into_iter().flat_map(|field| leaves(pool, field)).collect()
}

fn built(pool: &mut Pool, sort: &Sort, parts: &[Term]) -> Term {
    pool.construct(sort, 0, parts).expect("the fields have their sorts")
}

fn arbitrary(pool: &mut Pool, sort: &Sort) -> Term {
    let Some(sorts) = fields(sort) else { return pool.fresh_constant("field", sort.clone()) };
    let parts: Vec<Term> = sorts.iter().map(|sort| arbitrary(pool, sort)).collect();
    built(pool, sort, &parts)
}

/// The application, with each record in it built from its fields where these are known.
fn by_fields(pool: &mut Pool, op: Op, args: &[Term]) -> Term {
    let term = pool.app(op, args);
    let sort = pool.sort(term).clone();
    let is_about_record = args.first().is_some_and(|&it| fields(pool.sort(it)).is_some());
    match (op, args, fields(&sort)) {
        (Op::Apply(symbol), [], Some(_)) if !pool.signature(symbol).bound => arbitrary(pool, &sort),
        (Op::Ite, &[condition, then, otherwise], Some(sorts)) => {
            let choice = |at: usize| {
                let cases = [condition, field(pool, then, at), field(pool, otherwise, at)];
                by_fields(pool, Op::Ite, &cases)
            };
            let parts: Vec<Term> = (0..sorts.len()).map(choice).collect();
            built(pool, &sort, &parts)
        }
        (Op::Field(_, at), &[record], _) if is_about_record => field(pool, record, at as usize),
        (Op::Is(_), ..) if is_about_record => Term::TRUE,
        (Op::Eq | Op::Distinct, &[a, b], _) if is_about_record => {
            let pairs = leaves(pool, a).into_iter().zip(leaves(pool, b));
            let each: Vec<Term> = pairs.map(|(a, b)| pool.eq(a, b)).collect();
            let same = pool.and(each);
            if op == Op::Eq { same } else { pool.not(same) }
        }
        _ => term,
    }
}

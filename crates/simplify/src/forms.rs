//! Normal forms, as far as syntax goes.

use std::collections::BTreeSet;

use entail_logic::{Form, Op, Pool, Term, TermMap};

use crate::rewrite::atom_of;

const MOST_ROWS: usize = 2_000;

/// The literals of a term or a clause.
type Row = BTreeSet<Term>;

pub fn is_in_form(pool: &Pool, formula: Term, form: Form) -> bool {
    let is_literal = |term: Term| !pool.is_connective(atom_of(pool, term).0);
    let has_two_levels = |outer, inner| {
        pool.flatten(outer, formula)
            .into_iter()
            .flat_map(|it| pool.flatten(inner, it))
            .all(is_literal)
    };
    match form {
        Form::Conjunctive => has_two_levels(Op::And, Op::Or),
        Form::Disjunctive => has_two_levels(Op::Or, Op::And),
        Form::Negation => {
            let joins = |term| matches!(pool.op(term), Op::And | Op::Or);
            let junctions = pool.postorder_where(&[formula], joins).into_iter();
            junctions
                .flat_map(|it| pool.args(it))
                .chain([&formula])
                .all(|&it| joins(it) || is_literal(it))
        }
    }
}

/// The formula in this form, whatever its atoms mean. `None` if it has too many terms or clauses.
pub(crate) fn by_syntax(pool: &mut Pool, formula: Term, form: Form) -> Option<Term> {
    let formula = negation_normal(pool, formula);
    let (outer, inner) = match form {
        Form::Negation => return Some(formula),
        Form::Conjunctive => (Op::And, Op::Or),
        Form::Disjunctive => (Op::Or, Op::And),
    };
    let mut known: TermMap<Vec<Row>> = TermMap::default();
    let rows_of = |known: &TermMap<Vec<Row>>, term: Term| {
        known.get(&term).cloned().unwrap_or_else(|| vec![Row::from([term])])
    };
    for term in pool.postorder_where(&[formula], |it| matches!(pool.op(it), Op::And | Op::Or)) {
        let is_outer = pool.op(term) == outer;
        let mut rows = if is_outer { Vec::new() } else { vec![Row::new()] };
        for operand in pool.args(term).to_vec() {
            let more = rows_of(&known, operand);
            (if is_outer { rows.len() + more.len() } else { rows.len() * more.len() } <= MOST_ROWS)
                .then_some(())?;
            match is_outer {
                true => rows.extend(more),
                false => rows = rows.iter().flat_map(|a| more.iter().map(move |b| a | b)).collect(),
            }
        }
        rows.retain(|row| !row.iter().any(|&literal| row.contains(&pool.opposite(literal))));
        known.insert(term, without_supersets(rows));
    }
    let rows: Vec<Term> =
        rows_of(&known, formula).into_iter().map(|row| pool.junction(inner, row)).collect();
    Some(pool.junction(outer, rows))
}

fn without_supersets(mut rows: Vec<Row>) -> Vec<Row> {
    rows.sort_by_key(Row::len);
    let mut kept: Vec<Row> = Vec::new();
    for row in rows {
        if !kept.iter().any(|smaller| smaller.is_subset(&row)) {
            kept.push(row);
        }
    }
    kept
}

/// With negations pushed to the atoms, and no connectives but `and` and `or`.
fn negation_normal(pool: &mut Pool, formula: Term) -> Term {
    // The negation of each, then itself.
    let mut images: TermMap<[Term; 2]> = TermMap::default();
    let signed = |pool: &mut Pool, images: &TermMap<[Term; 2]>, term: Term| {
        images.get(&term).copied().unwrap_or_else(|| [pool.opposite(term), term])
    };
    let choice = |pool: &mut Pool, [no, yes]: [Term; 2], then: [Term; 2], otherwise: [Term; 2]| {
        [0, 1].map(|sign| {
            let cases = [pool.and([yes, then[sign]]), pool.and([no, otherwise[sign]])];
            pool.or(cases)
        })
    };
    let turned = |[no, yes]: [Term; 2]| [yes, no];
    for term in pool.postorder_where(&[formula], |term| pool.is_connective(term)) {
        let operands = pool.args(term).to_vec();
        let parts: Vec<[Term; 2]> =
            operands.into_iter().map(|it| signed(pool, &images, it)).collect();
        let side = |sign: usize| parts.iter().map(move |part| part[sign]);
        let image = match (pool.op(term), &parts[..]) {
            (Op::Not, &[inner]) => turned(inner),
            (Op::And, _) => [pool.or(side(0)), pool.and(side(1))],
            (Op::Or, _) => [pool.and(side(0)), pool.or(side(1))],
            (Op::Implies, &[a, b]) => [pool.and([a[1], b[0]]), pool.or([a[0], b[1]])],
            (Op::Ite, &[condition, then, otherwise]) => choice(pool, condition, then, otherwise),
            (Op::Eq, &[a, b]) => choice(pool, a, b, turned(b)),
            // No three truth values differ.
            (Op::Distinct, [_, _, _, ..]) => [Term::TRUE, Term::FALSE],
            _ => {
                parts[1..].iter().fold(parts[0], |sum, &next| choice(pool, sum, turned(next), next))
            }
        };
        images.insert(term, image);
    }
    signed(pool, &images, formula)[1]
}

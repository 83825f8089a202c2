//! A leap of a derivation as a result holds it, with `k` for the number of a round, and the way back.

use entail_api::{HornLeap, HornMove};
use entail_logic::smtlib::{declaration, quoted, term_text};
use entail_logic::{Pool, Sort, Term, TermMap, infix, read_formula};
use entail_systems::{HornSource, Leap, Move};

use crate::horn::named_constants;

const COUNTER: &str = "k";

pub(crate) fn stored(pool: &Pool, source: &HornSource, leap: &Leap) -> Option<HornLeap> {
    let (own, sort) = (&mut pool.with_same_sorts(), pool.sort(leap.counter));
    let counter = TermMap::from_iter([(leap.counter, own.fresh_constant(COUNTER, sort.clone()))]);
    let (mut cycle, mut closed_form) = (Vec::new(), None);
    for each in &leap.cycle {
        let (clause, mut copies) = (&source.system.clauses[each.clause], TermMap::default());
        for &(constant, term) in &each.values {
            copies.insert(constant, own.import(pool, term, &mut counter.clone())?);
        }
        let named = named_constants(pool, source, clause).into_iter();
        let values = named.map(|(name, it)| Some((name, term_text(own, *copies.get(&it)?))));
        cycle.push(HornMove { clause: each.clause, values: values.collect::<Option<_>>()? });
        let start = clause.body.first()?;
        let argument = |&it| own.import(pool, it, &mut copies).map(|it| infix::line(own, it));
        let arguments: Vec<String> = start.arguments.iter().map(argument).collect::<Option<_>>()?;
        let name = &source.system.predicates[start.predicate].name;
        closed_form.get_or_insert(format!("{name}({})", arguments.join(", ")));
    }
    Some(HornLeap { rounds: leap.rounds, closed_form: closed_form?, width: sort.width(), cycle })
}

/// The text is not trusted: whatever it yields still has to pass a check.
pub fn read(pool: &mut Pool, source: &HornSource, stored: &HornLeap) -> Option<Leap> {
    let sort = stored.width.map_or(Sort::Int, Sort::BitVec);
    let (mut counter, mut cycle) = (None, Vec::new());
    for each in &stored.cycle {
        let mut values = Vec::new();
        for (name, constant) in
            named_constants(pool, source, source.system.clauses.get(each.clause)?)
        {
            let (wanted, text) = (pool.sort(constant), each.values.get(&name)?);
            // A datatype may have taken either name. The counter's is then the one that it was stored with.
            let own = &mut pool.with_same_sorts();
            let k = own.fresh_symbol(COUNTER, &[], sort.clone());
            let value = own.fresh_symbol("value", &[sort.clone(), wanted.clone()], Sort::Bool);
            let declared = [k, value].map(|it| declaration(own, it)).concat();
            let [k, value] = [k, value].map(|it| quoted(own.name(it)).into_owned());
            let script = format!("{declared} (assert ({value} {k} {text}))");
            let read = read_formula(own, &script).ok()?.term;
            let &[k, term] = own.args(read) else { return None };
            (own.constants(&[read]) == [k] && *own.sort(k) == sort).then_some(())?;
            let counter: Term =
                *counter.get_or_insert_with(|| pool.fresh_constant("round", sort.clone()));
            values
                .push((constant, pool.import(own, term, &mut TermMap::from_iter([(k, counter)]))?));
        }
        cycle.push(Move { clause: each.clause, values });
    }
    Some(Leap { rounds: stored.rounds, counter: counter?, cycle })
}

//! Horn clauses, in both of their forms.

#![no_main]

use entail_fuzz::{read_twice, text_of};
use entail_logic::{Op, Pool, Sort};
use entail_systems::{HornSystem, read_horn};

entail_fuzz::mutator!("smtlib");

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = text_of(bytes);
    let read = |text: &str| {
        let mut pool = Pool::new();
        read_horn(&mut pool, text).map(|source| (pool, source))
    };
    let Some((mut pool, source)) = read_twice(&text, read, |(_, it)| it.system.clauses.len())
    else {
        return;
    };
    assert_eq!(source.places.len(), source.system.clauses.len());
    assert!(source.places.iter().all(|place| text.get(place.start..place.end).is_some()));
    check_clauses(&pool, &source.system);
    source.system.as_machine(&mut pool);
});

/// Arguments fit their predicates, and no predicate hides in a constraint.
fn check_clauses(pool: &Pool, system: &HornSystem) {
    for clause in &system.clauses {
        assert_eq!(pool.sort(clause.constraint), &Sort::Bool);
        for application in clause.applications() {
            let parameters = &system.predicates[application.predicate].parameters;
            let sort = |&term| pool.sort(term);
            assert!(application.arguments.iter().map(sort).eq(parameters.iter().map(sort)));
        }
        for term in pool.postorder(&clause.terms()) {
            if let Op::Apply(symbol) = pool.op(term) {
                assert!(system.predicates.iter().all(|it| it.name != pool.name(symbol)));
            }
        }
    }
}

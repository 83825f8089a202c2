//! The constructors, selectors and tests of the datatypes that a script has declared.

use crate::smtlib::Meaning;
use crate::{Member, Pool};

/// `is_cons` is the test for the constructor `cons`.
pub(super) const TEST_PREFIX: &str = "is_";

/// What the name may mean, unless a symbol has it.
pub(super) fn members(pool: &Pool, name: &str) -> Vec<Meaning> {
    let named = |name| {
        let members = pool.members_named(name).into_iter();
        let members = members.filter(|(_, member)| !matches!(member, Member::Tester(_)));
        members.map(|(datatype, member)| Meaning::Member(datatype, member)).collect::<Vec<_>>()
    };
    match (named(name), name.strip_prefix(TEST_PREFIX)) {
        _ if pool.lookup(name).is_some() => Vec::new(),
        (none, Some(tested)) if none.is_empty() => {
            named(tested).into_iter().filter_map(Meaning::tester).collect()
        }
        (own, _) => own,
    }
}

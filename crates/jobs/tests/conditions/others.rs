//! `mpa` and `abstract` on conditions.

use entail_api::Language::{C, Python};
use entail_api::{Job, Request, Source, Standing};
use entail_present::prelude::*;

use crate::common::{examined, failure, report, with_text};
use crate::request;

#[track_caller]
fn check(request: Request, expected: &str) {
    let report = report(request.clone());
    assert_eq!(report.text(), expected);
    assert_eq!(examined(&request, &serde_json::to_value(report).unwrap()).0, Standing::Confirmed);
}

#[test]
fn predicates_are_shown_as_written() {
    let context = request(Job::Mpa, C, "#define N 4\np->len > N");
    let listed =
        with_text(context, Source::Predicates, "p == NULL\n// long\n(p->len\n > 9)\nN > p->len\n");
    check(listed, "unsat    p == NULL\nsat      p->len > 9\nunsat    N > p->len\n");
    let context = request(Job::Mpa, Python, "x in (1, 2)");
    check(
        with_text(context, Source::Predicates, "x is None\n-x // 2 == -1"),
        "unsat    x is None\nsat      -x // 2 == -1\n",
    );
}

#[test]
fn bounds_follow_each_type_and_leave_out_what_is_undefined() {
    check(
        request(Job::Abstract, C, "unsigned u; u > 5 && x + 1 < 5"),
        "6 <= u <= 4294967295\n-2147483648 <= x <= 3\n",
    );
    check(
        request(Job::Abstract, C, "0 < p->n && p->n < q->n && q->n < 9"),
        "1 <= p->n <= 7\n2 <= q->n <= 8\n",
    );
    check(
        request(Job::Abstract, Python, "len(xs) < 4 and 10 // x > 2"),
        "0 <= len(xs) <= 3\n1 <= x <= 3\n",
    );
}

#[test]
fn other_jobs_refuse_python() {
    assert_eq!(
        failure(request(Job::Verify, Python, "x")).message,
        "verify does not read Python; `simplify` does"
    );
}

//! Arrays of any length, with every check on.

use entail_api::{Answer, Job, Request, Safety, VerifyAnswer};

use crate::common::report;

const START: &str = "int main(void) {
  int n = __VERIFIER_nondet_int(), x = __VERIFIER_nondet_int();
  if (n < 1 || n > 100000) return 0;
  int a[n], b[n];
  for (int i = 0; i < n; i++) a[i] = __VERIFIER_nondet_int();";

/// `FIRST` is where the loop under test starts.
fn verified(rest: &str, first: &str) -> VerifyAnswer {
    let program = format!("{START}\n{}\n}}", rest.replace("FIRST", first));
    let mut request = Request::new(Job::Verify, program);
    request.timeout = Some(120.0);
    let Answer::Verify(answer) = report(request).answer else { panic!("not of verify") };
    answer
}

#[test]
fn the_usual_loops_are_proved_and_refuted_if_they_skip_an_element() {
    let table = [
        (
            "for (int i = FIRST; i < n; i++) a[i] = x; for (int i = 0; i < n; i++) assert(a[i] == x);",
            "\\\\forall integer k; 0 <= k && k < i ==> ",
        ),
        (
            "for (int i = FIRST; i < n; i++) b[i] = a[i]; for (int i = 0; i < n; i++) assert(a[i] == b[i]);",
            "b[k]",
        ),
        (
            "int found = 0; for (int i = FIRST; i < n; i++) if (a[i] == x) found = 1;
             if (!found) for (int i = 0; i < n; i++) assert(a[i] != x);",
            "a[k]",
        ),
        (
            "int m = a[0]; for (int i = FIRST; i < n; i++) if (a[i] > m) m = a[i];
             for (int i = 0; i < n; i++) assert(a[i] <= m);",
            "a[k] <= m",
        ),
    ];
    for (rest, shown) in table {
        let proved = verified(rest, "0");
        assert_eq!(proved.verdict, Safety::Safe, "{rest}");
        let text = serde_json::to_string(&proved.c).unwrap();
        assert!(text.contains(shown), "{text}");
        assert_eq!(verified(rest, "2").verdict, Safety::Unsafe, "{rest}");
    }
}

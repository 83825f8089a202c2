//! Budgets end calls that would run on, and leave the context usable.

use std::thread;
use std::time::Duration;

use entail_check::{Decision, decide};
use entail_logic::Pool;
use entail_solver::{Answer, Budget, Context, Session};

use crate::common::{HARD, ample, read};

fn brief() -> Budget {
    Budget::new(Duration::from_millis(150))
}

#[track_caller]
fn check_still_works(context: &Context, pool: &mut Pool) {
    let (possible, impossible) = (read(pool, "x > 0 && x + 0 < 2"), read(pool, "x > 0 && x < 1"));
    assert!(context.apply_tactics(pool, possible, &["simplify"], &ample()).is_ok());
    assert!(matches!(decide(context, pool, possible, &ample()), Decision::Satisfied(_)));
    assert!(matches!(decide(context, pool, impossible, &ample()), Decision::Unsatisfiable));
}

#[test]
fn a_check_ends_with_its_budget() {
    let (context, mut pool) = (Context::new(), Pool::new());
    let hard = read(&mut pool, HARD);
    for mut solver in [context.solver(), context.incremental_solver(), context.solver_for("QF_BV")]
    {
        solver.push();
        solver.assert(&pool, hard);
        assert_eq!(solver.check(&brief()), Answer::Unknown("the time limit was reached".into()));
        solver.pop();
        assert_eq!(solver.check(&ample()), Answer::Sat);
        check_still_works(&context, &mut pool);
    }
}

#[test]
fn a_tactic_ends_with_its_budget() {
    let (context, mut pool) = (Context::new(), Pool::new());
    let hard = read(&mut pool, HARD);
    assert!(context.apply_tactics(&mut pool, hard, &["qfbv"], &brief()).is_err());
    check_still_works(&context, &mut pool);
}

#[test]
fn a_command_ends_with_its_budget() {
    let mut session = Session::new(Context::new());
    session.ask(&format!("(push 1){HARD}"), &ample()).unwrap();
    assert_eq!(session.ask("(check-sat)", &brief()).as_deref(), Some("unknown\n"));
    let after = session.ask("(pop 1) (check-sat) (assert false) (check-sat)", &ample());
    assert_eq!(after.as_deref(), Some("sat\nunsat\n"));
}

#[test]
fn another_thread_can_cancel() {
    let (context, mut pool, whole) = (Context::new(), Pool::new(), ample());
    let hard = read(&mut pool, HARD);
    let part = whole.share(0.9);
    thread::scope(|scope| {
        scope.spawn(|| {
            while whole.calls() == 0 {
                thread::yield_now();
            }
            whole.cancel();
        });
        assert!(matches!(decide(&context, &pool, hard, &part), Decision::Unknown(_)));
    });
    check_still_works(&context, &mut pool);
}

#[test]
fn a_part_ends_with_the_whole_but_not_the_whole_with_a_part() {
    let whole = ample();
    let (first, second) = (whole.share(0.5), whole.within(Duration::from_secs(9999)));
    assert!(second.remaining() <= Duration::from_secs(120));
    first.cancel();
    assert!(first.is_spent() && !second.is_spent() && !whole.is_spent());
    whole.cancel();
    assert!(second.is_spent());
}

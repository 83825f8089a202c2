//! Puts claims to a fresh Z3 and to cvc5. One proof confirms them; one refutation withholds them.

use std::cell::Cell;
use std::time::Duration;

use entail_logic::{Pool, Sort, Term, TermMap};
use entail_solver::cores::{self, Weight};
use entail_solver::{Answer, Budget, Context, Solver, SolverModel, cvc5};

use crate::certificate::{Claims, Shortcut, Text};
use crate::{Certificate, Checked, Confirmers, Unproved};

/// How long an answer that Z3 has confirmed waits for cvc5, from the start of the check.
pub const PATIENCE: Duration = Duration::from_secs(2);
/// The same for a certificate that is seconded, of an answer that has been offered meanwhile.
pub(crate) const LONGEST: Duration = Duration::from_secs(6);
/// After this, a second cvc5 joins in with the options that most often do what its defaults do not.
const HEAD_START: Duration = Duration::from_millis(200);
const OTHER_WAY: &[(&str, &str)] =
    &[("bv-solver", "bitblast-internal"), ("decision", "justification")];
const LOOK: Duration = Duration::from_millis(5);
/// A script of at most so many bytes, as people write by hand, always gets `PATIENCE`.
const SHORT_SCRIPT: usize = 1_000;
/// The share of the time in which Z3's bare core may try, where it is likely to be enough.
const BARE_SHARE: f64 = 0.25;

#[derive(Clone, Copy)]
pub struct Checker<'a> {
    pub(crate) context: &'a Context,
    pub(crate) budget: &'a Budget,
    asks_cvc5: bool,
    /// Z3's core starts several times faster than the solver that preprocesses, and does as well
    /// on most programs' claims. It gets a first try of at most this long.
    bare_time: Duration,
    countermodel: Option<&'a Cell<Option<SolverModel>>>,
}

impl<'a> Checker<'a> {
    pub fn new(context: &'a Context, budget: &'a Budget) -> Checker<'a> {
        Checker { context, budget, asks_cvc5: true, bare_time: Duration::ZERO, countermodel: None }
    }

    /// Asks Z3 alone, for a search that has many small things proved on its way. What it keeps in
    /// the end is then [seconded](Certificate::seconded).
    pub fn interim(context: &'a Context, budget: &'a Budget) -> Checker<'a> {
        Checker { asks_cvc5: false, ..Checker::new(context, budget) }
    }

    /// Where Z3 refutes a claim, its model is put there, unchecked. So a claim that needs no witness
    /// needs no search either.
    pub fn keeping(self, countermodel: &'a Cell<Option<SolverModel>>) -> Checker<'a> {
        Checker { countermodel: Some(countermodel), ..self }
    }

    pub(crate) fn bare_first(self, bare_time: Duration) -> Checker<'a> {
        Checker { bare_time, ..self }
    }

    pub(crate) fn within<'b>(self, budget: &'b Budget) -> Checker<'b>
    where
        'a: 'b,
    {
        Checker { budget, ..self }
    }

    pub(crate) fn prove<T>(
        &self,
        pool: &mut Pool,
        claims: Claims,
        witness: T,
    ) -> Result<Checked<T>, Unproved> {
        let text = claims.text(pool);
        let by = match self.asks_cvc5 {
            true => self.ask_both(pool, &claims, &text)?,
            false => self.ask_z3(pool, &claims, &text).map(|()| Confirmers::Z3)?,
        };
        Ok(Checked { witness, certificate: Certificate { claims, by } })
    }

    fn ask_both(&self, pool: &Pool, claims: &Claims, text: &Text) -> Result<Confirmers, Unproved> {
        let (_core, mut second) =
            (cores::hold(Weight::Finish), Asked::new(claims, text, self.budget.within(PATIENCE)));
        match self.ask_z3(pool, claims, text) {
            Err(refuted @ Unproved::Refuted(_)) => Err(refuted),
            first => together(first, second.answer(claims, PATIENCE)),
        }
    }

    fn ask_z3(&self, pool: &Pool, claims: &Claims, text: &Text) -> Result<(), Unproved> {
        let ask = |fresh: fn(&Context) -> Solver, budget: &Budget| {
            (0..text.claims.len()).try_for_each(|index| {
                if self.by_shortcut(pool, claims, text, index, &budget.share(0.5)) {
                    return Ok(());
                }
                let mut solver = posed(fresh(self.context), pool, text, index);
                let answer = solver.check(budget);
                if let (Answer::Sat, Some(place)) = (&answer, self.countermodel) {
                    place.set(solver.model());
                }
                verdict(answer, claims, index)
            })
        };
        let needs_preprocessing = || {
            pool.postorder(&claims.terms()).into_iter().any(|term| {
                pool.op(term).is_quantifier()
                    || matches!(pool.sort(term), Sort::BitVec(_) | Sort::Float(_))
            })
        };
        if !self.bare_time.is_zero() && !needs_preprocessing() {
            match ask(
                Context::incremental_solver,
                &self.budget.share(BARE_SHARE).within(self.bare_time),
            ) {
                Err(Unproved::Unknown(_)) => {}
                settled => return settled,
            }
        }
        ask(Context::solver, self.budget)
    }

    fn by_shortcut(
        &self,
        pool: &Pool,
        claims: &Claims,
        text: &Text,
        index: usize,
        budget: &Budget,
    ) -> bool {
        let claim = claims.claims[index].1;
        let Some((_, shortcut)) = claims.shortcuts.iter().find(|it| it.0 == claim) else {
            return false;
        };
        let mut solver = self.context.incremental_solver();
        match shortcut {
            Shortcut::Congruence => solver = posed(solver, pool, text, index),
            Shortcut::Skeleton => {
                let mut booleans = Pool::new();
                let skeleton = skeleton(pool, claim, &mut booleans);
                let denied = booleans.not(skeleton);
                // A context remembers the terms of one pool.
                solver = Context::new().sat_solver();
                solver.assert(&booleans, denied);
            }
        }
        solver.check(budget) == Answer::Unsat
    }
}

/// The formula's connectives, over a Boolean of the other pool for each atom.
fn skeleton(pool: &Pool, formula: Term, booleans: &mut Pool) -> Term {
    let mut copies = TermMap::from_iter([Term::FALSE, Term::TRUE].map(|it| (it, it)));
    for atom in pool.atoms(&[formula]) {
        copies.insert(atom, booleans.fresh_constant(&format!("a{}", copies.len()), Sort::Bool));
    }
    booleans.import(pool, formula, &mut copies).expect("only connectives are left")
}

/// A certificate that Z3 alone has confirmed, while cvc5 works on it.
pub struct Seconding {
    certificate: Certificate,
    asked: Option<Asked>,
}

impl Certificate {
    pub fn seconding(self, pool: &mut Pool, budget: &Budget) -> Seconding {
        self.seconding_within(pool, &budget.within(LONGEST))
    }

    pub(crate) fn seconding_within(self, pool: &mut Pool, budget: &Budget) -> Seconding {
        let is_wanted = self.by == Confirmers::Z3 && !budget.is_spent();
        let asked =
            is_wanted.then(|| Asked::new(&self.claims, &self.claims.text(pool), budget.part()));
        Seconding { certificate: self, asked }
    }

    /// Has cvc5 look at what Z3 alone has confirmed. It fails only if cvc5 refutes a claim.
    pub fn seconded(self, pool: &mut Pool, budget: &Budget) -> Result<Certificate, Unproved> {
        self.seconding(pool, budget).wait(LONGEST)
    }
}

impl Seconding {
    pub(crate) fn is_busy(&mut self) -> bool {
        self.asked.as_mut().is_some_and(Asked::is_busy)
    }

    /// As [`Certificate::seconded`], but a long script is waited for only this long.
    pub fn wait(mut self, time: Duration) -> Result<Certificate, Unproved> {
        match self.asked.map(|mut it| it.answer(&self.certificate.claims, time)) {
            Some(Ok(())) => self.certificate.by = Confirmers::Both,
            Some(Err(refuted @ Unproved::Refuted(_))) => return Err(refuted),
            Some(Err(Unproved::Unknown(_))) | None => {}
        }
        Ok(self.certificate)
    }
}

/// cvc5 at work on the very script that users get. It stops when this is dropped.
struct Asked {
    script: String,
    first: Option<cvc5::Session>,
    /// What the first session printed, if it has ended.
    reply: Option<Result<String, entail_solver::Error>>,
    budget: Budget,
}

impl Asked {
    fn new(claims: &Claims, text: &Text, budget: Budget) -> Asked {
        let script = text.script(claims);
        let mut first = session(&script, text.claims.len() > 1, &[]);
        first.start(&script, &budget);
        Asked { script, first: Some(first), reply: None, budget }
    }

    fn is_busy(&mut self) -> bool {
        if let Some(reply) = self.first.as_mut().and_then(|it| it.poll(Duration::ZERO)) {
            (self.first, self.reply) = (None, Some(reply));
        }
        self.first.is_some()
    }

    fn answer(&mut self, claims: &Claims, time: Duration) -> Result<(), Unproved> {
        let time = self.budget.within(if self.script.len() <= SHORT_SCRIPT {
            PATIENCE.max(time)
        } else {
            time
        });
        let (mut sessions, mut alone) =
            (Vec::from_iter(self.first.take()), Some(time.within(HEAD_START)));
        loop {
            let pause = LOOK.min(time.remaining());
            let mut replies = Vec::from_iter(self.reply.take());
            sessions.retain_mut(|it| it.poll(pause).map(|reply| replies.push(reply)).is_none());
            // A certificate must run on both solvers, and this one stops cvc5 with an error.
            let is_refused = |reply: &Result<String, _>| match reply {
                Ok(text) | Err(entail_solver::Error(text)) => text.contains("write-chains"),
            };
            if replies.iter().any(is_refused) {
                return Err(Unproved::Refuted("cvc5 can take the proof's constant arrays.".into()));
            }
            if let Some(decided) = replies.iter().flatten().find_map(|it| decided(it, claims)) {
                return decided;
            }
            if time.is_spent() || sessions.is_empty() && alone.is_none() {
                return Err(Unproved::Unknown("cvc5 did not decide it".into()));
            }
            if alone.take_if(|it| it.is_spent() || sessions.is_empty()).is_some() {
                let mut other = session(&self.script, true, OTHER_WAY);
                other.start(&self.script, &self.budget);
                sessions.push(other);
            }
        }
    }
}

fn session(
    script: &str,
    is_incremental: bool,
    more: &[(&'static str, &'static str)],
) -> cvc5::Session {
    let mut options = vec![("incremental", if is_incremental { "true" } else { "false" })];
    // In this logic, cvc5 1.4.2 can crash by propagating a bound of a claim that was popped.
    if is_incremental && script.contains("(set-logic QF_LRA)") {
        options.push(("arith-prop", "none"));
    }
    cvc5::Session::new(&[&options, more].concat())
}

/// From all that cvc5 printed. Any complaint leaves it open, since a command may have been lost.
fn decided(printed: &str, claims: &Claims) -> Option<Result<(), Unproved>> {
    let answers: Vec<&str> = printed.lines().collect();
    let is_answer = |it: &&str| ["sat", "unsat"].contains(it) || it.starts_with("unknown");
    (answers.len() == claims.claims.len() && answers.iter().all(is_answer)).then_some(())?;
    match answers.iter().position(|&it| it == "sat") {
        Some(index) => Some(verdict(Answer::Sat, claims, index)),
        None => answers.iter().all(|&it| it == "unsat").then_some(Ok(())),
    }
}

impl Drop for Asked {
    fn drop(&mut self) {
        self.budget.cancel();
    }
}

fn together(z3: Result<(), Unproved>, cvc5: Result<(), Unproved>) -> Result<Confirmers, Unproved> {
    match (z3, cvc5) {
        (Err(Unproved::Refuted(claim)), _) | (_, Err(Unproved::Refuted(claim))) => {
            Err(Unproved::Refuted(claim))
        }
        (Ok(()), Ok(())) => Ok(Confirmers::Both),
        (Ok(()), Err(_)) => Ok(Confirmers::Z3),
        (Err(_), Ok(())) => Ok(Confirmers::Cvc5),
        (Err(why), Err(_)) => Err(why),
    }
}

/// The solver, after it has read the negation of one claim and the definitions that this uses.
pub(crate) fn posed(mut solver: Solver, pool: &Pool, text: &Text, index: usize) -> Solver {
    let (assertion, claim) = &text.claims[index];
    let used = pool.postorder(&[*claim]);
    let definitions = text.definitions.iter().filter(|(name, _)| used.contains(name));
    let definitions: String = definitions.map(|(_, definition)| definition.as_str()).collect();
    solver.assert_script(&format!("{}{definitions}{assertion}", text.preamble));
    solver
}

pub(crate) fn verdict(answer: Answer, claims: &Claims, index: usize) -> Result<(), Unproved> {
    match answer {
        Answer::Unsat => Ok(()),
        Answer::Sat => Err(Unproved::Refuted(claims.claims[index].0.clone())),
        Answer::Unknown(reason) => Err(Unproved::Unknown(reason)),
    }
}

#[cfg(test)]
mod tests {
    use entail_logic::read_formula;

    use super::*;

    /// As if Z3 had wrongly confirmed it.
    #[test]
    fn a_refutation_by_cvc5_alone_withholds_the_claims() {
        let (pool, mut claims) = (&mut Pool::new(), Claims::default());
        claims.claim("true", read_formula(pool, "x > 1 ==> x > 0").unwrap().term);
        claims.claim("false", read_formula(pool, "x > 0 ==> x > 1").unwrap().term);
        let certificate = Certificate { claims, by: Confirmers::Z3 };
        let seconded = certificate.seconded(pool, &Budget::new(Duration::from_secs(60)));
        assert_eq!(seconded, Err(Unproved::Refuted("false".into())));
    }

    #[test]
    fn either_solver_can_confirm_and_either_can_refute() {
        let (refuted, open) = (Unproved::Refuted("claim".into()), Unproved::Unknown("late".into()));
        let table = [
            (Ok(()), Ok(()), Ok(Confirmers::Both)),
            (Ok(()), Err(&open), Ok(Confirmers::Z3)),
            (Err(&open), Ok(()), Ok(Confirmers::Cvc5)),
            (Err(&open), Err(&open), Err(&open)),
            (Ok(()), Err(&refuted), Err(&refuted)),
            (Err(&refuted), Ok(()), Err(&refuted)),
            (Err(&open), Err(&refuted), Err(&refuted)),
        ];
        for (z3, cvc5, expected) in table {
            let found = together(z3.map_err(Clone::clone), cvc5.map_err(Clone::clone));
            assert_eq!(found, expected.map_err(Clone::clone));
        }
    }
}

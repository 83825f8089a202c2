//! Puts claims to a fresh Z3 and to cvc5. One proof confirms them; one refutation withholds them.

use std::cell::Cell;
use std::time::Duration;

use entail_logic::{Pool, Sort, Term, TermMap};
use entail_solver::cores::{self, Weight};
use entail_solver::{Answer, Budget, Context, Solver, SolverModel};

use crate::certificate::{Claims, Shortcut, Text};
use crate::second::{Asked, PATIENCE};
use crate::{Certificate, Checked, Confirmers, Unproved};

/// The share of the time in which Z3's bare core may try, where it is likely to be enough.
const BARE_SHARE: f64 = 0.25;
/// With quantifiers, the bare core answers at once or hardly at all.
const BARE_WITH_QUANTIFIERS: Duration = Duration::from_millis(250);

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
        together(self.ask_z3(pool, claims, text), || second.confirms(claims, PATIENCE))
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
        let bare_time = self.bare_time_for(pool, claims);
        if !bare_time.is_zero() {
            match ask(Context::incremental_solver, &self.budget.share(BARE_SHARE).within(bare_time))
            {
                Err(Unproved::Unknown(_)) => {}
                settled => return settled,
            }
        }
        ask(Context::solver, self.budget)
    }

    fn bare_time_for(&self, pool: &Pool, claims: &Claims) -> Duration {
        if self.bare_time.is_zero() {
            return Duration::ZERO;
        }
        let time = |term| match pool.sort(term) {
            Sort::BitVec(_) | Sort::Float(_) => Duration::ZERO,
            _ if pool.op(term).is_quantifier() => BARE_WITH_QUANTIFIERS,
            _ => self.bare_time,
        };
        pool.postorder(&claims.terms()).into_iter().map(time).fold(self.bare_time, Duration::min)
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

fn together(
    z3: Result<(), Unproved>,
    cvc5: impl FnOnce() -> Result<bool, Unproved>,
) -> Result<Confirmers, Unproved> {
    match z3 {
        Err(refuted @ Unproved::Refuted(_)) => Err(refuted),
        Err(open) => cvc5()?.then_some(Confirmers::Cvc5).ok_or(open),
        Ok(()) => Ok(if cvc5()? { Confirmers::Both } else { Confirmers::Z3 }),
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
    fn a_shortcut_proves_no_false_claim() {
        for shortcut in [Shortcut::Skeleton, Shortcut::Congruence] {
            for (text, is_valid) in [
                ("x != 1 && p ==> p", true),
                ("x > 1 ==> x > 0", true),
                ("x > 0 && p ==> x > 1", false),
            ] {
                let (pool, mut claims) = (&mut Pool::new(), Claims::default());
                let claim = read_formula(pool, text).unwrap().term;
                claims.claim("claim", claim);
                claims.shortcuts.push((claim, shortcut));
                let (context, budget) = (Context::new(), Budget::new(Duration::from_secs(60)));
                assert_eq!(
                    Checker::interim(&context, &budget).prove(pool, claims, ()).is_ok(),
                    is_valid,
                    "{text}"
                );
            }
        }
    }

    #[test]
    fn either_solver_can_confirm_and_either_can_refute() {
        let (refuted, open) = (Unproved::Refuted("claim".into()), Unproved::Unknown("late".into()));
        let table = [
            (Ok(()), Ok(true), Ok(Confirmers::Both)),
            (Ok(()), Ok(false), Ok(Confirmers::Z3)),
            (Err(&open), Ok(true), Ok(Confirmers::Cvc5)),
            (Err(&open), Ok(false), Err(&open)),
            (Ok(()), Err(&open), Err(&open)),
            (Ok(()), Err(&refuted), Err(&refuted)),
            (Err(&refuted), Ok(true), Err(&refuted)),
            (Err(&open), Err(&refuted), Err(&refuted)),
        ];
        for (z3, cvc5, expected) in table {
            let found = together(z3.map_err(Clone::clone), || cvc5.map_err(Clone::clone));
            assert_eq!(found, expected.map_err(Clone::clone));
        }
    }
}

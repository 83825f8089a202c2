//! Gives a formula that somebody proposes the strongest guarantee that can be proved, or rejects it.

use entail_api::{AttemptKind, Guarantee};
use entail_check::{
    Assignment, Certificate, Chain, Checked, Checker, Decision, Relation, Step, decide,
};
use entail_logic::{Op, Pool, Term, TermSet};
use entail_simplify::{Plan, Strategy, printed_length, simplify};
use entail_solver::{Budget, Context};

pub(super) struct Rejection {
    pub kind: AttemptKind,
    pub reason: String,
    pub countermodel: Option<Box<Checked<Assignment>>>,
}

/// Its certificate has been checked.
pub(super) struct Proved {
    pub formula: Term,
    pub guarantee: Guarantee,
    pub certificate: Certificate,
}

/// What a proposal is held to.
pub(super) struct Standard<'a> {
    pub context: &'a Context,
    pub input: Term,
    /// The constants that a projection need not speak of.
    pub dropped: &'a [Term],
    pub takes_weaker: bool,
    /// A proposal must be shorter.
    pub chars: usize,
}

impl Rejection {
    pub fn new(kind: AttemptKind, reason: impl Into<String>) -> Rejection {
        Rejection { kind, reason: reason.into(), countermodel: None }
    }

    fn refuted(kind: AttemptKind, reason: &str, witness: Checked<Assignment>) -> Rejection {
        Rejection { countermodel: Some(Box::new(witness)), ..Rejection::new(kind, reason) }
    }

    fn undecided(claim: &str, why: impl std::fmt::Display) -> Rejection {
        Rejection::new(AttemptKind::Undecided, format!("it was not proved {claim}: {why}"))
    }
}

impl Standard<'_> {
    pub fn judge(
        &self,
        pool: &mut Pool,
        proposal: Term,
        budget: &Budget,
    ) -> Result<Proved, Rejection> {
        let proved = self.strongest(pool, proposal, budget)?;
        let seconded = proved.certificate.seconded(pool, budget);
        let certificate = seconded.map_err(|why| Rejection::undecided("by cvc5", why))?;
        Ok(Proved { certificate, ..proved })
    }

    fn strongest(
        &self,
        pool: &mut Pool,
        proposal: Term,
        budget: &Budget,
    ) -> Result<Proved, Rejection> {
        let chars = printed_length(pool, proposal);
        if chars >= self.chars {
            let reason = format!("it has {chars} characters, and the input has {}", self.chars);
            return Err(Rejection::new(AttemptKind::NotShorter, reason));
        }
        let implied = self.implied(pool, proposal, &budget.share(0.5))?;
        let unproved = Chain::new(self.input, TermSet::default());
        if let Some(equivalent) = self.equivalent_to(pool, unproved, proposal, &budget.share(0.4)) {
            return Ok(equivalent);
        }
        if let Some(projection) = self.by_witnesses(pool, proposal, &budget.share(0.6)) {
            return Ok(projection);
        }
        match self.by_quantifier(pool, &implied, &budget.share(0.7)) {
            Err(_) if self.takes_weaker => Ok(implied),
            judged => judged,
        }
    }

    fn implied(
        &self,
        pool: &mut Pool,
        formula: Term,
        budget: &Budget,
    ) -> Result<Proved, Rejection> {
        let mut proof = Chain::new(self.input, TermSet::default());
        let step = Step { pass: "llm", formula, relation: Relation::Weaker };
        let Err(why) = proof.extend(self.context, pool, &[step], None, budget) else {
            return Ok(proved(pool, &proof));
        };
        let negated = pool.not(formula);
        let counterexample = pool.app(Op::And, &[self.input, negated]);
        Err(match decide(self.context, pool, counterexample, budget) {
            Decision::Satisfied(witness) => {
                let reason = "these values make the input true and the proposal false";
                Rejection::refuted(AttemptKind::NotImplied, reason, witness)
            }
            _ => Rejection::undecided("to follow from the input", why),
        })
    }

    /// Continues the proof, if the proposal is equivalent to its output.
    fn equivalent_to(
        &self,
        pool: &mut Pool,
        mut proof: Chain,
        proposal: Term,
        budget: &Budget,
    ) -> Option<Proved> {
        proof
            .extend(self.context, pool, &[Step::equivalent("llm", proposal)], None, budget)
            .ok()?;
        Some(proved(pool, &proof))
    }

    /// Compares the proposal with our own projection, which leaves the proof without quantifiers.
    fn by_witnesses(&self, pool: &mut Pool, proposal: Term, budget: &Budget) -> Option<Proved> {
        let left: TermSet = pool.constants(&[proposal]).into_iter().collect();
        let gone: TermSet = self.dropped.iter().copied().filter(|it| !left.contains(it)).collect();
        if gone.is_empty() {
            return None;
        }
        let plan = Plan { dropped: gone, ..Plan::new(Strategy::Rewrite) };
        let ours =
            simplify(self.context, pool, self.input, &plan, &budget.share(0.7), &mut |_, _| {});
        self.equivalent_to(pool, ours.proof, proposal, budget)
    }

    /// Proves, or refutes, that the proposal implies the input for some values of what is dropped.
    fn by_quantifier(
        &self,
        pool: &mut Pool,
        implied: &Proved,
        budget: &Budget,
    ) -> Result<Proved, Rejection> {
        let (exact, guarantee, claim) = match self.dropped {
            [] => (self.input, Guarantee::Equivalent, "equivalent"),
            dropped => (
                pool.quantify(Op::Exists, dropped, self.input),
                Guarantee::Projection,
                "exact on the kept symbols",
            ),
        };
        let negated = pool.not(exact);
        let admitted = pool.app(Op::And, &[implied.formula, negated]);
        match decide(self.context, pool, admitted, &budget.share(0.5)) {
            Decision::Satisfied(witness) => {
                let reason = "it follows from the input, but allows these values, which the input \
                    rules out";
                return Err(Rejection::refuted(AttemptKind::TooWeak, reason, witness));
            }
            Decision::Unknown(why) => return Err(Rejection::undecided(claim, why)),
            Decision::Unsatisfiable => {}
        }
        let checker = Checker::interim(self.context, budget);
        let checked = checker.projection(pool, [self.input, implied.formula], self.dropped);
        let certificate =
            checked.map_err(|why| Rejection::undecided(claim, why))?.certificate().clone();
        Ok(Proved { formula: implied.formula, guarantee, certificate })
    }
}

fn proved(pool: &mut Pool, proof: &Chain) -> Proved {
    let (formula, certificate) = (proof.output(), proof.certificate(pool));
    Proved { formula, guarantee: super::guarantee(proof), certificate }
}

//! That no run of a C program gets to certain places. The program is encoded afresh for this, in
//! a pool that no search has touched.

use std::time::Duration;

use entail_c::horn::{Clauses, Encoding, Goal, Graph, Region, Unrolling};
use entail_c::{Interpreter, Outcome};
use entail_logic::{Pool, Term};
use entail_systems::Solution;

use crate::certificate::Claims;
use crate::{Certificate, Checked, Checker, Script, Unproved, read_stored, require};

/// For bit-vectors to give the solvers something to confirm, where ranges have settled all.
const BITS_TIME: Duration = Duration::from_millis(500);

const WITHIN_BOUND: &str = "No run goes beyond the bound.";
const NO_PROOF: &str = "This is no proof: the program takes no input, so it was run.";

/// Why the goals are not reached.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Argument {
    /// No run gets there within so many rounds of each loop, and none makes more.
    Unrolling(usize),
    /// No path gets there from any state at the start of its block.
    Blocks,
    /// A [stored](crate::stored_text) formula for each predicate of the program's [`Clauses`], with
    /// the names that those have in a new pool. The goals must be failures.
    Invariants(Vec<String>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unreached {
    pub goals: Vec<Goal>,
    pub encoding: Encoding,
    pub argument: Argument,
    pub ground: Ground,
    pub script: Script,
}

/// What the verdict rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ground {
    Proof,
    /// The program takes no input, and the interpreter has made its one run. The script says so,
    /// and proves nothing.
    Run,
}

impl Checker<'_> {
    pub fn unreached(
        &self,
        graph: &Graph,
        goals: Vec<Goal>,
        encoding: Encoding,
        argument: Argument,
    ) -> Result<Checked<Unreached>, Unproved> {
        let pool = &mut Pool::new();
        let (ground, script) = match &argument {
            Argument::Unrolling(bound) => {
                match self.unrolled(pool, graph, &goals, encoding, *bound)? {
                    Some(certificate) => (Ground::Proof, certificate.script(pool)),
                    None => (Ground::Run, Script::of_no_claim(NO_PROOF)),
                }
            }
            Argument::Blocks => {
                let mut claims = Claims::default();
                for (block, region) in (1..).zip(&Clauses::new(pool, graph, encoding).regions) {
                    let any = any_reached(pool, region, &goals);
                    if any != Term::FALSE || block == 1 {
                        let comment =
                            format!("No path in block {block} reaches one of the places.");
                        claims.claim(comment, never(pool, region, any));
                    }
                }
                (Ground::Proof, self.prove(pool, claims, ())?.certificate.script(pool))
            }
            Argument::Invariants(texts) => {
                let site =
                    |goal: &Goal| if let Goal::Failure(site) = *goal { Some(site) } else { None };
                let sites: Vec<_> = goals.iter().filter_map(site).collect();
                require(sites.len() == goals.len(), "The invariants are about failures.")?;
                let system = Clauses::new(pool, graph, encoding).system(pool, &sites).0;
                let formulas = texts.iter().map(|text| read_stored(pool, text));
                let solution = Solution(formulas.collect::<Result<_, _>>()?);
                (Ground::Proof, self.solution(pool, &system, solution)?.certificate.script(pool))
            }
        };

        Ok(Checked::bare(Unreached { goals, encoding, argument, ground, script }))
    }

    /// `None` if the program was simply run.
    fn unrolled(
        &self,
        pool: &mut Pool,
        graph: &Graph,
        goals: &[Goal],
        encoding: Encoding,
        bound: usize,
    ) -> Result<Option<Certificate>, Unproved> {
        let claims = unrolling(pool, graph, goals, encoding, bound);
        let is_empty = |claims: &Claims| claims.terms().iter().all(|&claim| claim == Term::TRUE);
        if is_empty(&claims) && goals.iter().all(|goal| matches!(goal, Goal::Failure(_))) {
            if self.has_one_safe_run(graph, goals)? {
                return Ok(None);
            }
            // The encoder's own reasoning on the ranges of integers is no part of the other encoding.
            if encoding == Encoding::Integers {
                let exact = unrolling(pool, graph, goals, Encoding::Bits, bound);
                match self.within(&self.budget.share(0.5).within(BITS_TIME)).prove(pool, exact, ())
                {
                    Ok(proved) => return Ok(Some(proved.certificate)),
                    // Rounds are counted by what is not constant, so the bound may not do there.
                    Err(Unproved::Refuted(claim)) if claim != WITHIN_BOUND => {
                        return Err(Unproved::Refuted(claim));
                    }
                    Err(_) => {}
                }
            }
        }
        Ok(Some(self.prove(pool, claims, ())?.certificate))
    }

    /// False if the run depends on a value that the program does not fix, or is not followed to its end.
    fn has_one_safe_run(&self, graph: &Graph, goals: &[Goal]) -> Result<bool, Unproved> {
        let (script, budget) = (entail_c::Script::default(), self.budget.share(0.5));
        let run = Interpreter::new(&graph.program)
            .run(&mut script.follow(&mut || budget.is_spent()), u64::MAX);
        let is_fixed = run.inputs.is_empty() && run.indeterminates.is_empty() && !run.has_strayed;
        let fails = match run.outcome {
            Outcome::Failed(site) => goals.contains(&Goal::Failure(site)),
            Outcome::Unforeseen(..) => true,
            Outcome::Finished | Outcome::Stopped => false,
            Outcome::Exhausted => return Ok(false),
        };
        require(!(fails && is_fixed), "The program's one run does not fail.")?;
        Ok(is_fixed)
    }
}

fn unrolling(
    pool: &mut Pool,
    graph: &Graph,
    goals: &[Goal],
    encoding: Encoding,
    bound: usize,
) -> Claims {
    let Unrolling { region, cut, .. } = Unrolling::new(pool, graph, encoding, bound);
    let (mut claims, any) = (Claims::default(), any_reached(pool, &region, goals));
    claims.claim("No run within the bound reaches one of the places.", never(pool, &region, any));
    if cut != Term::FALSE {
        claims.claim(WITHIN_BOUND, never(pool, &region, cut));
    }
    claims
}

fn any_reached(pool: &mut Pool, region: &Region, goals: &[Goal]) -> Term {
    pool.or(goals.iter().filter_map(|goal| region.goals.get(goal).copied()))
}

fn never(pool: &mut Pool, region: &Region, formula: Term) -> Term {
    let possible = pool.and([region.context, formula]);
    pool.not(possible)
}

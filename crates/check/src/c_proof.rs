//! That no run of a C program gets to certain places. The program is encoded afresh for this, in
//! a pool that no search has touched.

use std::time::Duration;

use entail_c::automaton::SiteId;
use entail_c::horn::{Case, Cases, Clauses, Encoding, Goal, Graph, Region, Unrolling};
use entail_c::{Interpreter, Outcome};
use entail_logic::{Pool, Term};
use entail_systems::Solution;

use crate::certificate::Claims;
use crate::constant_arrays::{as_constants, could_stop_cvc5};
use crate::{Checked, Checker, Script, Unproved, read_stored, require};

/// For other encodings, where the first leaves nothing to prove.
const OTHERS_TIME: Duration = Duration::from_millis(800);
/// A run of at most so many steps is worth spelling out, with so many rounds of each loop.
const SHORT_RUN: u64 = 2_000;
const SPELLED_ROUNDS: usize = 8;
/// Each claim costs a fresh solver, so one may speak of several cases.
const MOST_CLAIMS: usize = 64;
const MOST_TERMS: usize = 600_000;
const BARE_TIME: Duration = Duration::from_secs(60);
const FOLDED: &str = "constants and ranges leave no way to those places";
const CASES_FIT: &str = "The cases fit the program.";
const WITHIN_BOUND: &str = "No run goes beyond the bound.";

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
    /// Each is a [`Case`] as text. Every run stays within them. The goals must be failures.
    Cases(Vec<String>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unreached {
    pub goals: Vec<Goal>,
    pub encoding: Encoding,
    pub argument: Argument,
    pub ground: Ground,
    pub script: Script,
    /// False if a time limit chose among several scripts, so that another check may give another.
    pub is_repeatable: bool,
}

/// What the verdict rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ground {
    Proof,
    /// The program takes no input, and the interpreter has made its one run. The script says so,
    /// and proves nothing.
    Run,
    /// The encoder alone found no way to the goals. Again there is no proof.
    Folding,
}

impl Checker<'_> {
    pub fn unreached(
        &self,
        graph: &Graph,
        goals: Vec<Goal>,
        encoding: Encoding,
        argument: Argument,
    ) -> Result<Checked<Unreached>, Unproved> {
        let (pool, mut is_repeatable) = (&mut Pool::new(), true);
        let (ground, script) = match &argument {
            Argument::Unrolling(bound) => {
                let unrolling = Unrolling::new(pool, graph, encoding, *bound);
                let claims = claims_of(pool, &unrolling, &goals);
                is_repeatable = claims.is_some();
                match claims {
                    Some(mut claims) => {
                        is_repeatable = !self.coarsen(pool, &mut claims);
                        (Ground::Proof, self.script(pool, claims, &mut is_repeatable)?)
                    }
                    None => self.folded(pool, graph, &goals, encoding, *bound)?,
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
                (Ground::Proof, self.script(pool, claims, &mut is_repeatable)?)
            }
            Argument::Cases(texts) => {
                let claims = self.claims_of_cases(pool, graph, encoding, &goals, texts)?;
                if claims.terms().iter().all(|&claim| claim == Term::TRUE) {
                    (Ground::Folding, no_proof(FOLDED))
                } else {
                    (
                        Ground::Proof,
                        self.bare_first(BARE_TIME).script(pool, claims, &mut is_repeatable)?,
                    )
                }
            }
            Argument::Invariants(texts) => {
                let sites = sites_of(&goals)?;
                let system = Clauses::new(pool, graph, encoding).system(pool, &sites).0;
                let formulas = texts.iter().map(|text| read_stored(pool, text));
                let solution = Solution(formulas.collect::<Result<_, _>>()?);
                (Ground::Proof, self.solution(pool, &system, solution)?.certificate.script(pool))
            }
        };

        Ok(Checked::bare(Unreached { goals, encoding, argument, ground, script, is_repeatable }))
    }

    /// Of the claims, once they are proved. It is one that cvc5 can run to its end.
    fn script(
        &self,
        pool: &mut Pool,
        mut claims: Claims,
        is_repeatable: &mut bool,
    ) -> Result<Script, Unproved> {
        if could_stop_cvc5(pool, &claims.terms()) {
            *is_repeatable = false;
            claims.claims.iter_mut().for_each(|(_, claim)| *claim = as_constants(pool, *claim));
        }
        Ok(self.prove(pool, claims, ())?.certificate.script(pool))
    }

    fn claims_of_cases(
        &self,
        pool: &mut Pool,
        graph: &Graph,
        encoding: Encoding,
        goals: &[Goal],
        texts: &[String],
    ) -> Result<Claims, Unproved> {
        let (sites, unfit) = (sites_of(goals)?, || Unproved::Refuted(CASES_FIT.into()));
        let cases: Option<Vec<Case>> = texts.iter().map(|text| Case::parse(text)).collect();
        let cases = cases.ok_or_else(unfit)?;
        let mut encoder = Cases::new(pool, graph, encoding, &cases).ok_or_else(unfit)?;
        let mut each = Vec::new();
        for at in 0..cases.len() {
            if self.budget.is_spent() || encoder.term_count() > MOST_TERMS {
                return Err(Unproved::Unknown("its cases are too many to check".into()));
            }
            each.push(encoder.claim(&cases, at, &sites));
        }
        let (mut claims, together) = (Claims::default(), each.len().div_ceil(MOST_CLAIMS));
        for (first, some) in (1..).step_by(together).zip(each.chunks(together)) {
            let subject = match some.len() {
                1 => format!("case {first}"),
                count => format!("cases {first} to {}", first + count - 1),
            };
            let comment = format!("No path from {subject} fails or leaves the cases.");
            claims.claim(comment, pool.and(some.iter().copied()));
        }
        Ok(claims)
    }

    /// Where the encoder has settled all by itself, other encodings may leave the solvers something.
    fn folded(
        &self,
        pool: &mut Pool,
        graph: &Graph,
        goals: &[Goal],
        encoding: Encoding,
        bound: usize,
    ) -> Result<(Ground, Script), Unproved> {
        let steps = self.only_run(graph, goals)?;
        let is_short = graph.is_straight() || steps.is_some_and(|steps| steps <= SHORT_RUN);
        let (budget, in_bits) =
            (self.budget.share(0.5).within(OTHERS_TIME), encoding == Encoding::Bits);
        for spells_out in [(!in_bits && steps.is_none()).then_some(false), is_short.then_some(true)]
            .into_iter()
            .flatten()
        {
            let other = match spells_out {
                true => Unrolling::spelled_out(pool, graph, SPELLED_ROUNDS),
                false => Unrolling::new(pool, graph, Encoding::Bits, bound),
            };
            match claims_of(pool, &other, goals).map(|it| self.within(&budget).prove(pool, it, ()))
            {
                Some(Ok(proved)) => return Ok((Ground::Proof, proved.certificate.script(pool))),
                // Its rounds are counted in another way, so only a failure tells against the verdict.
                Some(Err(Unproved::Refuted(claim))) if other.is_exact && claim != WITHIN_BOUND => {
                    return Err(Unproved::Refuted(claim));
                }
                _ => {}
            }
        }
        Ok(match steps {
            Some(_) => (Ground::Run, no_proof("the program takes no input, so it was simply run")),
            None => (Ground::Folding, no_proof(FOLDED)),
        })
    }

    /// Its steps, if the program has just one run, and that is followed to its end.
    fn only_run(&self, graph: &Graph, goals: &[Goal]) -> Result<Option<u64>, Unproved> {
        let (script, budget) = (entail_c::Script::default(), self.budget.share(0.5));
        let run = Interpreter::new(&graph.program)
            .run(&mut script.follow(&mut || budget.is_spent()), u64::MAX);
        let is_open = !run.indeterminates.is_empty() && graph.reads_uninitialised();
        let is_fixed = run.inputs.is_empty() && !is_open && !run.has_strayed;
        let fails = match run.outcome {
            Outcome::Failed(site) => goals.contains(&Goal::Failure(site)),
            Outcome::Unforeseen(..) => true,
            Outcome::Finished | Outcome::Stopped => false,
            Outcome::Exhausted => return Ok(None),
        };
        require(!(fails && is_fixed), "The program's one run does not fail.")?;
        Ok(is_fixed.then_some(run.steps))
    }
}

fn no_proof(remark: &str) -> Script {
    Script::of_no_claim(&format!("This is no proof: {remark}."))
}

fn sites_of(goals: &[Goal]) -> Result<Vec<SiteId>, Unproved> {
    let site = |goal: &Goal| if let Goal::Failure(site) = *goal { Some(site) } else { None };
    let sites: Vec<_> = goals.iter().filter_map(site).collect();
    require(sites.len() == goals.len(), "The invariants are about failures.")?;
    Ok(sites)
}

/// `None` if they would be just `true`.
fn claims_of(pool: &mut Pool, unrolling: &Unrolling, goals: &[Goal]) -> Option<Claims> {
    let Unrolling { region, cut, .. } = unrolling;
    let (mut claims, any) = (Claims::default(), any_reached(pool, region, goals));
    claims.claim("No run within the bound reaches one of the places.", never(pool, region, any));
    if *cut != Term::FALSE {
        claims.claim(WITHIN_BOUND, never(pool, region, *cut));
    }
    Some(claims).filter(|it| it.terms().iter().any(|&claim| claim != Term::TRUE))
}

fn any_reached(pool: &mut Pool, region: &Region, goals: &[Goal]) -> Term {
    pool.or(goals.iter().filter_map(|goal| region.goals.get(goal).copied()))
}

fn never(pool: &mut Pool, region: &Region, formula: Term) -> Term {
    let possible = pool.and([region.context, formula]);
    pool.not(possible)
}

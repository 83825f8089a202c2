//! Invariants from samples, conjectured only where a proof gets stuck.
//!
//! A state that breaks the proof so far is compared with the states of random runs. The short
//! clauses that it alone breaks become conjectures. One that the proof uses must be proved in turn,
//! and one that a sample breaks is dropped. This finds lemmas about slots that no preimage
//! mentions, such as "a relay that works passes on its input".

mod features;
mod runs;
mod samples;

use entail_logic::{Sort, Term, TermMap};
use entail_solver::Solver;
use features::Features;
use fixedbitset::FixedBitSet;
use runs::Runs;
use samples::{Cube, Samples};

use crate::Stop;
use crate::horn::steps::{BEYOND_EVALUATION, Job, State};

/// Of the time, for the first samples.
const SAMPLING: f64 = 0.15;
const FIRST_SAMPLES: usize = 100;
const RUN_LENGTH: usize = 8;
const SAMPLES_PER_SLOT: usize = 4;

struct Conjecture {
    cube: Cube,
    /// That the state is outside the cube, and that the next one is inside.
    holds: Term,
    breaks: Term,
    /// Assumes it.
    switch: Term,
    is_refuted: bool,
    /// Conjectures under which a step keeps it true.
    support: Option<Vec<usize>>,
}

pub(super) struct Conjectures {
    features: Features,
    runs: Runs,
    /// The states of runs, and the successors of states that nothing told from those.
    samples: Samples,
    all: Vec<Conjecture>,
    /// So many of them are refuted, or known to hold initially.
    tested: usize,
    step: Solver,
    bad: Solver,
    /// Conjectures that rule out the bad states.
    support: Option<Vec<usize>>,
}

impl Conjectures {
    pub fn new(job: &mut Job) -> Conjectures {
        let features = Features::new(job.pool, job.steps);
        Conjectures {
            runs: Runs::new(job),
            samples: Samples::new(&features),
            features,
            all: Vec::new(),
            tested: 0,
            step: job.solver_of(job.steps.step),
            bad: job.solver_of(job.steps.bad),
            support: None,
        }
    }

    /// An inductive invariant without bad states.
    pub fn prove(&mut self, job: &mut Job) -> Result<Option<Term>, Stop> {
        let sampling = job.budget.share(SAMPLING);
        self.cover_flags(job)?;
        while self.samples.count < FIRST_SAMPLES && !sampling.is_spent() {
            let Some(start) = self.runs.start(job, Term::TRUE)? else {
                return Ok(Some(Term::FALSE));
            };
            self.run(job, start)?;
        }
        self.search(job)
    }

    /// Runs until each flag has had each value that it can start with.
    fn cover_flags(&mut self, job: &mut Job) -> Result<(), Stop> {
        loop {
            let unseen = self.samples.unseen_flags(&self.features);
            let unseen: Vec<Term> = unseen.map(|it| self.features.literal(job.pool, it)).collect();
            let wanted = job.pool.or(unseen);
            let Some(start) = self.runs.start(job, wanted)? else { return Ok(()) };
            self.run(job, start)?;
        }
    }

    /// A system that needs more samples is likely to be too deep for such short runs.
    fn is_promising(&self, job: &Job) -> bool {
        self.samples.count < FIRST_SAMPLES + SAMPLES_PER_SLOT * job.steps.state.len()
    }

    fn search(&mut self, job: &mut Job) -> Result<Option<Term>, Stop> {
        while self.is_promising(job) {
            if !self.stands(&self.support) {
                let switches = self.switches();
                match job.model(&mut self.bad, &switches)? {
                    None => self.support = Some(self.named_by(&self.bad)),
                    Some(mut model) => {
                        let state = job.values(&mut model, &job.steps.state)?;
                        if !self.exclude(job, &state)? {
                            return Ok(None);
                        }
                    }
                }
                continue;
            }
            let needed = self.needed();
            let mut open = needed.clone();
            open.retain(|&at| !self.stands(&self.all[at].support));
            // A proof that has lost a premise may be hard, so it waits until the others have settled.
            if open.iter().any(|&at| self.all[at].support.is_none()) {
                open.retain(|&at| self.all[at].support.is_none());
            } else if open.is_empty() {
                return Ok(Some(job.pool.and(needed.iter().map(|&at| self.all[at].holds))));
            }
            if let Some([before, after]) = self.induct(job, &open)?
                && !self.exclude(job, &before)?
            {
                self.admit(job, &after)?;
            }
        }
        Ok(None)
    }

    /// The conjectures that are inductive together, as Houdini finds them.
    pub fn invariant(&mut self, job: &mut Job) -> Result<Term, Stop> {
        self.test(job)?;
        while let Some([_, after]) = self.induct(job, &self.standing())? {
            self.admit(job, &after)?;
        }
        Ok(job.pool.and(self.standing().iter().map(|&at| self.all[at].holds)))
    }

    /// Gives the goals their support, or else a step that breaks one.
    fn induct(&mut self, job: &mut Job, goals: &[usize]) -> Result<Option<[State; 2]>, Stop> {
        let asks = job.pool.fresh_constant("asks", Sort::Bool);
        let breaks = job.pool.or(goals.iter().map(|&at| self.all[at].breaks));
        let question = job.pool.implies(asks, breaks);
        self.step.assert(job.pool, question);
        let assumptions = [self.switches(), vec![asks]].concat();
        let model = job.model(&mut self.step, &assumptions)?;
        if model.is_none() {
            let support = self.named_by(&self.step);
            goals.iter().for_each(|&at| self.all[at].support = Some(support.clone()));
        }
        let answered = job.pool.not(asks);
        self.step.assert(job.pool, answered);
        let Some(mut model) = model else { return Ok(None) };
        Ok(Some([
            job.values(&mut model, &job.steps.state)?,
            job.values(&mut model, &job.steps.next)?,
        ]))
    }

    /// Conjectures that the state is unreachable, if something tells it from the samples.
    fn exclude(&mut self, job: &mut Job, state: &State) -> Result<bool, Stop> {
        let row = self.row(job, state)?;
        let mut cubes = self.samples.separate(&self.features, &row);
        if cubes.is_empty() {
            return Ok(false);
        }
        cubes.extend(self.samples.equations(&self.features, &row));
        for mut cube in cubes {
            cube.sort_unstable();
            if self.all.iter().all(|conjecture| conjecture.cube != cube) {
                self.conjecture(job, cube);
            }
        }
        self.test(job)?;
        Ok(true)
    }

    /// Runs from each initial state that refutes a new conjecture.
    fn test(&mut self, job: &mut Job) -> Result<(), Stop> {
        loop {
            let new = self.all[self.tested..].iter().filter(|conjecture| !conjecture.is_refuted);
            let hold = job.pool.and(new.map(|conjecture| conjecture.holds));
            let broken = job.pool.not(hold);
            let Some(start) = self.runs.start(job, broken)? else { break };
            self.run(job, start)?;
        }
        self.tested = self.all.len();
        Ok(())
    }

    fn conjecture(&mut self, job: &mut Job, cube: Cube) {
        let denied = |&(at, truth): &(usize, bool)| self.features.literal(job.pool, (at, !truth));
        let literals: Vec<Term> = cube.iter().map(denied).collect();
        let (holds, switch) = (job.pool.or(literals), job.pool.fresh_constant("on", Sort::Bool));
        let (assumed, kept) = (job.pool.implies(switch, holds), job.at(holds, &job.steps.next));
        self.step.assert(job.pool, assumed);
        self.bad.assert(job.pool, assumed);
        let breaks = job.pool.not(kept);
        self.all.push(Conjecture { cube, holds, breaks, switch, is_refuted: false, support: None });
    }

    /// Once samples are no longer wanted, a run is only its start.
    fn run(&mut self, job: &mut Job, start: State) -> Result<(), Stop> {
        let (mut visited, mut next) = (Vec::new(), Some(start));
        while let Some(state) = next.take().filter(|state| !visited.contains(state)) {
            self.admit(job, &state)?;
            if visited.len() < RUN_LENGTH && self.is_promising(job) {
                next = self.runs.after(job, &state)?;
            }
            visited.push(state);
        }
        Ok(())
    }

    /// Makes the state a sample.
    fn admit(&mut self, job: &mut Job, state: &State) -> Result<(), Stop> {
        let row = self.row(job, state)?;
        self.samples.add(&self.features, state, &row);
        for conjecture in self.all.iter_mut().filter(|conjecture| !conjecture.is_refuted) {
            if conjecture.cube.iter().all(|&(feature, truth)| row[feature] == truth) {
                conjecture.is_refuted = true;
                let off = job.pool.not(conjecture.switch);
                self.step.assert(job.pool, off);
                self.bad.assert(job.pool, off);
            }
        }
        Ok(())
    }

    fn row(&self, job: &Job, state: &State) -> Result<FixedBitSet, Stop> {
        self.features.of(job.pool, job.steps, state).ok_or(BEYOND_EVALUATION)
    }

    fn standing(&self) -> Vec<usize> {
        (0..self.all.len()).filter(|&at| !self.all[at].is_refuted).collect()
    }

    fn switches(&self) -> Vec<Term> {
        self.standing().iter().map(|&at| self.all[at].switch).collect()
    }

    fn stands(&self, support: &Option<Vec<usize>>) -> bool {
        support.as_ref().is_some_and(|support| support.iter().all(|&at| !self.all[at].is_refuted))
    }

    /// Those in the solver's unsatisfiable core.
    fn named_by(&self, solver: &Solver) -> Vec<usize> {
        let numbers: TermMap<usize> = self.all.iter().map(|it| it.switch).zip(0..).collect();
        solver.core().iter().filter_map(|switch| numbers.get(switch).copied()).collect()
    }

    /// The standing conjectures on which the absence of bad states rests.
    fn needed(&self) -> Vec<usize> {
        let mut needed = FixedBitSet::with_capacity(self.all.len());
        let mut pending = self.support.clone().unwrap_or_default();
        while let Some(at) = pending.pop() {
            let Conjecture { is_refuted, support, .. } = &self.all[at];
            if !is_refuted && !needed.put(at) {
                pending.extend(support.iter().flatten());
            }
        }
        needed.ones().collect()
    }
}

//! Checks main nodes in turn, and puts their results together.

use std::collections::BTreeSet;

use entail_api::{Answer, Language, Property, Safety, VerifyAnswer, Witness};
use entail_check::{PATIENCE, Script, Seconding};
use entail_engines::{Finding, Settings, certificate};
use entail_logic::{Fault, Pool};
use entail_lustre::{Main, Program};
use entail_solver::{Budget, Context};
use entail_work::Work;
use entail_work::pacing::Pacing;

use super::refinement::Abstraction;
use super::subject::Subject;
use super::{CallTree, Cut, unproved_footings};
use crate::packing::packed;
use crate::places::Places;
use crate::recording::Narrator;
use crate::{doubts, search};

/// Of the time that is left, for the certificates of one node's goals.
const GOALS_SHARE: f64 = 0.2;
/// The same, if a safe answer hangs on them.
const ONLY_GOALS_SHARE: f64 = 0.7;

const UNCERTIFIED: &str = "the interpreter ran to the goal, but no solver confirmed that run";

pub(super) struct Session<'a, 'w> {
    work: &'a mut Work<'w>,
    text: &'a str,
    places: Places<'a>,
    settings: &'a Settings,
    pacing: Pacing,
    standing: Standing<'a>,
    /// One for each subject.
    pools: Vec<Pool>,
    secondings: Vec<(usize, Seconding)>,
    /// Those at which cvc5 was last seen working.
    busy: Vec<usize>,
    /// The subject whose terms the work's context knows. It can know those of one pool only.
    in_context: Option<usize>,
}

/// What is known so far.
#[derive(Default)]
struct Standing<'a> {
    subjects: Vec<Subject<'a>>,
    /// With a cut for each subject.
    tree: Option<(&'a CallTree, Vec<Cut>)>,
}

impl<'a, 'w> Session<'a, 'w> {
    pub fn new(
        work: &'a mut Work<'w>,
        text: &'a str,
        settings: &'a Settings,
        pacing: Pacing,
    ) -> Self {
        let (places, standing) = (Places::new(text), Standing::default());
        let (pools, secondings) = (Vec::new(), Vec::new());
        Session {
            work,
            text,
            places,
            settings,
            pacing,
            standing,
            pools,
            secondings,
            busy: Vec::new(),
            in_context: None,
        }
    }

    pub fn of_mains(mut self, program: &Program) -> Result<VerifyAnswer, Fault> {
        let has_properties = |main: &&Main| !main.properties.is_empty();
        let mut left = program.mains.iter().filter(has_properties).count();
        let is_alone = left == 1;
        program.mains.iter().try_for_each(|main| self.add(main.clone(), is_alone))?;
        for (index, _) in program.mains.iter().enumerate().filter(|(_, main)| has_properties(main))
        {
            let budget = self.work.budget.share(1.0 / left as f64);
            let (findings, settings) = self.search(index, &budget);
            self.conclude(index, &findings, &settings);
            left -= 1;
        }
        Ok(self.finish())
    }

    pub fn of_tree(mut self, tree: &'a CallTree) -> Result<VerifyAnswer, Fault> {
        tree.cuts.iter().try_for_each(|cut| self.add(cut.main.clone(), false))?;
        self.standing.tree = Some((tree, tree.cuts.clone()));
        tree.refuse_cycles(&self.work.budget)?;
        let mut proved = BTreeSet::new();
        for (index, cut) in tree.cuts.iter().enumerate() {
            // Most nodes need far less than an equal share, so each may take more.
            let budget = self.work.budget.share(((tree.cuts.len() - index) as f64).sqrt().recip());
            let relies_on = self.refine(index, tree, &proved, &budget);
            if self.standing.subjects[index].is_proved() && relies_on.is_subset(&proved) {
                proved.insert(cut.node);
            }
        }
        Ok(self.finish())
    }

    fn add(&mut self, main: Main, is_alone: bool) -> Result<(), Fault> {
        let mut pool = Pool::new();
        main.notes.iter().for_each(|note| self.work.note(note));
        self.standing.subjects.push(Subject::new(
            main,
            &mut pool,
            is_alone,
            &self.places,
            &self.work.budget,
        )?);
        self.pools.push(pool);
        Ok(())
    }

    /// Checks a node from the `proved` contracts, with more bodies for as long as a counterexample
    /// needs them. Returns the nodes whose contracts it relies on in the end.
    fn refine(
        &mut self,
        index: usize,
        tree: &'a CallTree,
        proved: &BTreeSet<usize>,
        budget: &Budget,
    ) -> BTreeSet<usize> {
        let (mut cut, mut refined) = (tree.cuts[index].clone(), BTreeSet::new());
        let recut = |refined: &BTreeSet<usize>| {
            let wanted = |it| tree.is_opaque(it) || proved.contains(&it) && !refined.contains(&it);
            let cut = tree.cut(tree.cuts[index].node, &wanted).ok()?;
            Some(Cut { refined: refined.iter().copied().collect(), ..cut })
        };
        if !cut.relies_on.iter().all(|callee| proved.contains(callee))
            && let Some(wider) = recut(&refined).filter(|wider| self.replace(index, wider))
        {
            cut = wider;
        }
        while !cut.main.properties.is_empty() {
            self.standing.subjects[index].abstraction = Abstraction::of(tree, &cut);
            let (findings, settings) = self.search(index, budget);
            let too_weak = self.standing.subjects[index].too_weak(&self.pools[index], &findings);
            refined.extend(&too_weak);
            let wider = (!too_weak.is_empty() && !budget.is_spent()).then(|| recut(&refined));
            match wider.flatten().filter(|wider| self.replace(index, wider)) {
                Some(wider) => cut = wider,
                None => {
                    self.conclude(index, &findings, &settings);
                    break;
                }
            }
        }
        cut.relies_on.into_iter().collect()
    }

    /// False if the cut cannot be lowered, as when it is too large.
    fn replace(&mut self, index: usize, cut: &Cut) -> bool {
        let mut pool = Pool::new();
        let Ok(subject) =
            Subject::new(cut.main.clone(), &mut pool, false, &self.places, &self.work.budget)
        else {
            return false;
        };
        cut.main.notes.iter().for_each(|note| self.work.note(note));
        (self.standing.subjects[index], self.pools[index]) = (subject, pool);
        if let Some((_, cuts)) = &mut self.standing.tree {
            cuts[index] = cut.clone();
        }
        if self.in_context == Some(index) {
            self.work.context = Context::new();
        }
        true
    }

    fn turn_to(&mut self, index: usize) {
        if self.in_context.replace(index).is_some_and(|other| other != index) {
            self.work.context = Context::new();
        }
    }

    /// It ends early once a contract proves too weak. The settings have the search's recording.
    fn search(&mut self, index: usize, budget: &Budget) -> (Vec<Finding>, Settings) {
        self.turn_to(index);
        let Session { work, pacing, standing, pools, settings, .. } = self;
        let (subject, budget) = (&standing.subjects[index], budget.part());
        work.stage(format!("Checking {}", subject.main.name));
        let (main, mut lowered) = (subject.main.clone(), subject.lowered.clone());
        if subject.abstraction.is_some() && !settings.recorder.is_on() {
            // Nearly every proof from contracts needs these lemmas, so the engines need not guess them.
            lowered.system.properties.extend(main.assumed_so_far(&subject.lowered));
        }
        let mut progress = |pool: &mut Pool, findings: &[Finding]| {
            let findings = &findings[..main.properties.len()];
            if !standing.subjects[index].too_weak(pool, findings).is_empty() {
                budget.cancel();
            } else if findings.iter().any(|finding| matches!(finding, Finding::Unknown { .. })) {
                pacing.report(|| {
                    standing.subjects[index].record(pool, findings);
                    work.offer(Answer::Verify(standing.answer(work)));
                });
            }
        };
        let own = Settings { recorder: settings.recorder.fresh(), ..(*settings).clone() };
        let pool = &mut pools[index];
        let mut findings =
            search::search(&work.context, pool, (&main, &lowered), &own, &budget, &mut progress);
        findings.truncate(main.properties.len());
        (findings, own)
    }

    fn conclude(&mut self, index: usize, findings: &[Finding], own: &Settings) {
        let Session { work, text, places, pacing, standing, pools, .. } = self;
        let earlier: usize = standing.subjects[..index].iter().map(|it| it.properties.len()).sum();
        let (subject, pool) = (&mut standing.subjects[index], &mut pools[index]);
        if let Some(tape) = own.recorder.take() {
            let mut tape = tape.spelled(pool, subject);
            let properties = tape.steps.iter_mut().flat_map(|step| &mut step.properties);
            properties.for_each(|property| *property += earlier);
            self.settings.recorder.append(tape);
        }
        subject.record(pool, findings);
        let share = if subject.hangs_on_goals() { ONLY_GOALS_SHARE } else { GOALS_SHARE };
        let (mut claims, budget) = (certificate(findings), work.budget.share(share));
        claims.append(&subject.certify_goals(&work.context, pool, findings, &budget));
        subject.mend_examples(&work.context, pool, &work.budget.share(GOALS_SHARE));
        if !subject.witnesses.is_empty() {
            subject.certificate = Some(claims.script(pool));
            // cvc5 works while the proofs are explained.
            self.busy.retain(|&at| self.secondings[at].1.is_busy());
            self.busy.push(self.secondings.len());
            self.secondings.push((index, claims.seconding(pool, &work.budget)));
        }
        let offer = || work.offer(Answer::Verify(standing.answer(work)));
        if standing.tree.is_some() && index + 1 < standing.subjects.len() {
            pacing.report(offer);
        } else {
            offer();
        }
        let (subject, budget) = (&mut standing.subjects[index], pacing.for_doubting(&work.budget));
        let gaps =
            doubts::of_counterexamples(&subject.main, pool, &subject.lowered, findings, &budget);
        doubts::warn(work, text, gaps);
        subject.find_cores(work, pool, findings, places, &pacing.for_explaining(&work.budget));
    }

    fn finish(mut self) -> VerifyAnswer {
        // These searches come last, so that they cost no main node its answer.
        for index in (0..self.pools.len()).rev() {
            let has_proof =
                self.standing.subjects[index].properties.iter().any(|it| it.proof.is_some());
            if has_proof && !self.work.budget.is_spent() {
                self.turn_to(index);
                let (subject, pool) = (&mut self.standing.subjects[index], &mut self.pools[index]);
                subject.doubt_proofs(self.work, self.text, pool, &self.pacing);
            }
        }
        for (index, seconding) in self.secondings {
            let subject = &mut self.standing.subjects[index];
            match seconding.wait(PATIENCE) {
                Ok(proof) => subject.certificate = Some(proof.script(&mut self.pools[index])),
                Err(why) => {
                    (subject.certificate, subject.witnesses) = (None, Vec::new());
                    withhold(&mut subject.properties, &format!("Z3 found a proof, but {why}"));
                }
            }
        }
        let answer = self.standing.answer(self.work);
        let recording = self.settings.recorder.take().map(|tape| {
            let names = answer.properties.iter().map(|property| property.name.clone()).collect();
            Narrator::new(self.settings.engine, Language::Lustre, names).tell(tape)
        });
        VerifyAnswer { recording, ..answer }
    }
}

impl Standing<'_> {
    fn answer(&self, work: &Work) -> VerifyAnswer {
        let (mut properties, mut witnesses, mut scripts) = (Vec::new(), Vec::new(), Vec::new());
        let mains: Vec<_> = self.subjects.iter().map(|it| (&it.main, it.is_proved())).collect();
        for (subject, unproved) in self.subjects.iter().zip(unproved_footings(&mains)) {
            let first = properties.len();
            properties.extend_from_slice(&subject.properties);
            if let Some(node) = unproved {
                let reason =
                    format!("its proof rests on what `{node}` claims, and that is not all proved");
                withhold(&mut properties[first..], &reason);
                continue;
            }
            scripts.extend(&subject.certificate);
            witnesses.extend(subject.witnesses.iter().map(|it| Witness {
                proves: it.proves.iter().map(|at| first + at).collect(),
                ..it.clone()
            }));
        }
        let script = Script::joined(scripts);
        if script.is_none() && properties.iter().all(|property| property.verdict == Safety::Safe) {
            for goal in &mut properties {
                *goal = Property { reason: Some(UNCERTIFIED.into()), ..goal.undecided() };
            }
        }
        work.confirmed_by(script.as_ref().map(Script::confirmers).unwrap_or_default());
        let certificate = script.map(|it| it.text().into());
        let nodes = self.tree.as_ref().map(|(tree, cuts)| tree.reports(cuts, &properties));
        VerifyAnswer {
            witnesses,
            whole_arrays: self.subjects.iter().any(|it| it.main.has_whole_arrays()),
            nodes: nodes.unwrap_or_default(),
            ..packed(VerifyAnswer::new(Language::Lustre, properties, certificate))
        }
    }
}

fn withhold(properties: &mut [Property], reason: &str) {
    for property in properties.iter_mut().filter(|it| it.proof.is_some()) {
        *property = Property { reason: Some(reason.into()), ..property.undecided() };
    }
}

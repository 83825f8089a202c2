//! Runs the interpreter on each recorded trace, and has each recorded induction checked.

use std::collections::HashMap;

use entail_api::{Property, PropertyQuestion, Request, Safety, Step, VerifyAnswer, WitnessMethod};
use entail_check::{Certificate, PinnedRun, Stipulated, read_stored};
use entail_logic::{Fault, Pool};
use entail_lustre::{Claim, ClaimKind, Main, Run, Stream};
use entail_verify::lustre::{
    CallTree, Cut, Scope, claim_name, counterpart, stimulus_of, unproved_footings,
};
use entail_verify::{failing_run, search, witness};

use super::{Proved, contracts, subject_of};
use crate::{Checked, Doubt, Examiner};

/// A main node as the run checked it.
struct Node<'a> {
    main: &'a Main,
    /// For each of the result's properties that is this node's, its position among the node's.
    positions: HashMap<usize, usize>,
}

pub(super) fn recheck(
    examiner: &mut Examiner,
    request: &Request,
    answer: &VerifyAnswer,
) -> Result<Proved, Doubt> {
    let (text, options) = (&request.input, request.get().cloned().unwrap_or_default());
    let read = || {
        let whole = answer.whole_arrays.then(|| entail_lustre::read_with_whole_arrays(text));
        whole.flatten().map_or_else(|| entail_lustre::read(text), Ok)
    };
    let scope = Scope::read(text, &options, read).map_err(unreadable)?;
    let has_tree = matches!(scope, Scope::Tree(_));
    Doubt::unless(has_tree != answer.nodes.is_empty(), "its call tree is not that of the request")?;
    match &scope {
        Scope::Contracts(modules, nodes) => {
            contracts::recheck(examiner, text, (modules, nodes), answer)
        }
        Scope::Mains(program) => {
            let is_alone = program.mains.iter().filter(|it| !it.properties.is_empty()).count() == 1;
            let nodes = matched(program.mains.iter(), is_alone, answer)?;
            nodes.iter().for_each(|node| interpret(examiner, node, node.main, answer));
            prove_all(examiner, &nodes, answer)
        }
        Scope::Tree(tree) => {
            tree.refuse_cycles(&examiner.budget).map_err(unreadable)?;
            let cuts = recorded_cuts(tree, answer)?;
            let nodes = matched(cuts.iter().map(|cut| &cut.main), false, answer)?;
            for (node, cut) in nodes.iter().zip(&cuts) {
                let has_run = |&at: &usize| run_of(&answer.properties[at]).is_some();
                if node.positions.keys().any(has_run) {
                    let whole = tree.cut(cut.node, &|_| false);
                    interpret(examiner, node, &whole.map_err(unreadable)?.main, answer);
                }
            }
            prove_all(examiner, &nodes, answer)
        }
    }
}

fn unreadable(fault: Fault) -> Doubt {
    Doubt::unreadable("the input", &fault.message)
}

fn recorded_cuts(tree: &CallTree, answer: &VerifyAnswer) -> Result<Vec<Cut>, Doubt> {
    const OTHER: &str = "its call tree is not that of the input and the properties";
    let recorded = |cut: &Cut| {
        let report = answer.nodes.get(cut.node).ok_or(Doubt::refuted(OTHER))?;
        let cut = tree.cut(cut.node, &|it| report.relies_on.contains(&it)).map_err(unreadable)?;
        Ok(Cut { refined: report.refined.clone(), ..cut })
    };
    let cuts = tree.cuts.iter().map(recorded).collect::<Result<Vec<_>, Doubt>>()?;
    Doubt::unless(tree.reports(&cuts, &answer.properties) == answer.nodes, OTHER)?;
    Ok(cuts)
}

/// The result must have each claim, in order. One from before non-vacuity was checked has none of those.
fn matched<'a>(
    mains: impl Iterator<Item = &'a Main>,
    is_alone: bool,
    answer: &VerifyAnswer,
) -> Result<Vec<Node<'a>>, Doubt> {
    const OTHER: &str = "the input has other properties";
    let is_older = answer.nodes.is_empty()
        && answer.properties.iter().all(|property| property.kind != Property::NON_VACUITY);
    let is_due = |(_, claim): &(usize, &Claim)| !is_older || claim.kind != ClaimKind::NonVacuity;
    let (mut stored, mut nodes) = (answer.properties.iter().enumerate(), Vec::new());
    for main in mains {
        let mut positions = HashMap::new();
        for (position, claim) in main.properties.iter().enumerate().filter(is_due) {
            let (at, property) = stored.next().ok_or(Doubt::refuted(OTHER))?;
            let question = match claim.kind.is_query() {
                true => PropertyQuestion::Reachability,
                false => PropertyQuestion::Invariance,
            };
            let is_named = property.name == claim_name(main, claim, is_alone);
            Doubt::unless(is_named && property.question() == question, OTHER)?;
            positions.insert(at, position);
        }
        nodes.push(Node { main, positions });
    }
    Doubt::unless(stored.next().is_none() && !answer.properties.is_empty(), OTHER)?;
    Ok(nodes)
}

/// The steps that its verdict calls for, which a forged result may lack.
fn run_of(property: &Property) -> Option<&[Step]> {
    let steps = match (property.question(), property.verdict) {
        (PropertyQuestion::Invariance, Safety::Unsafe) => &property.trace,
        (PropertyQuestion::Reachability, Safety::Safe | Safety::Unsafe) => &property.example,
        _ => return None,
    };
    Some(steps.as_deref().unwrap_or_default())
}

/// `whole` is the node with all its bodies.
fn interpret(examiner: &mut Examiner, node: &Node, whole: &Main, answer: &VerifyAnswer) {
    for (at, property) in answer.properties.iter().enumerate() {
        let Some((&position, steps)) = node.positions.get(&at).zip(run_of(property)) else {
            continue;
        };
        let claim = &node.main.properties[position];
        if claim.kind.is_query() && property.verdict == Safety::Unsafe {
            let subject = format!("the example of {}", subject_of(at, property));
            examiner.record(subject, is_example(whole, steps));
            continue;
        }
        let is_whole = std::ptr::eq(node.main, whole);
        let position = if is_whole { Some(position) } else { counterpart(whole, claim) };
        let position = position.ok_or(Doubt::refuted("the program has no such property"));
        let checked = position.and_then(|position| breaks(whole, position, property, steps));
        examiner.record(subject_of(at, property), checked);
    }
}

fn prove_all(
    examiner: &mut Examiner,
    nodes: &[Node],
    answer: &VerifyAnswer,
) -> Result<Proved, Doubt> {
    let mut proved = Proved::default();
    nodes.iter().try_for_each(|node| prove(examiner, node, answer, &mut proved))?;
    let is_proved = |node: &Node| {
        let is_settled = |(at, &position): (&usize, &usize)| {
            node.main.properties[position].kind.is_query() || proved.properties.contains(at)
        };
        node.positions.iter().all(is_settled)
    };
    let mains: Vec<_> = nodes.iter().map(|node| (node.main, is_proved(node))).collect();
    for (node, unproved) in nodes.iter().zip(unproved_footings(&mains)) {
        if let Some(name) = unproved
            && node.positions.keys().filter(|at| proved.properties.remove(at)).count() > 0
        {
            let why =
                format!("its proof rests on what `{name}` claims, and that is not all proved");
            proved.doubt.get_or_insert(Doubt::Refuted(why));
        }
    }
    Ok(proved)
}

fn prove(
    examiner: &mut Examiner,
    node: &Node,
    answer: &VerifyAnswer,
    proved: &mut Proved,
) -> Result<(), Doubt> {
    let is_own = |proves: &[usize]| proves.iter().all(|at| node.positions.contains_key(at));
    let mut witnesses = answer.witnesses.iter().filter(|it| is_own(&it.proves)).peekable();
    if witnesses.peek().is_none() {
        return Ok(());
    }
    examiner.pool = Pool::new();
    let lowered =
        search::lower(node.main, &mut examiner.pool, &examiner.budget).map_err(unreadable)?;
    let (system, (inputs, axioms)) = (&lowered.system, lowered.derived(&examiner.pool));
    let stipulated = Stipulated { inputs, axioms };
    let mut certificate = Certificate::default();
    for stored in witnesses {
        let properties: Vec<_> =
            stored.proves.iter().map(|at| system.properties[node.positions[at]]).collect();
        let checked = match (stored.method, &properties[..]) {
            (WitnessMethod::Run, &[negation]) => {
                examiner.check("its witness does not reach the goal", |it, pool| {
                    let steps = stored.formulas.iter().map(|text| read_stored(pool, text));
                    let run = PinnedRun { steps: steps.collect::<Result<_, _>>()? };
                    Ok(it
                        .reaching(pool, (system, &stipulated), run, negation)?
                        .certificate()
                        .clone())
                })
            }
            _ => examiner.check("its witness is no induction on the program", |it, pool| {
                let proof = witness::induction(pool, stored, properties)?;
                let checked = it.induction(pool, system, proof)?;
                proved.properties.extend(&stored.proves);
                Ok(checked.certificate().clone())
            }),
        };
        match checked {
            Ok(claims) => certificate.append(&claims),
            Err(doubt) => proved.doubt(stored, doubt),
        }
    }
    proved.scripts.push(certificate.script(&mut examiner.pool));
    Ok(())
}

fn breaks(main: &Main, position: usize, property: &Property, trace: &[Step]) -> Checked {
    let run = failing_run(main, position, trace).map_err(Doubt::Refuted)?;
    is_computed(main, &run, trace, property.abridged)?;
    Ok(match property.verdict {
        Safety::Safe => "the interpreter ran its example, and it reaches the goal",
        _ => "the interpreter ran its trace, and it fails",
    })
}

fn is_example(main: &Main, steps: &[Step]) -> Checked {
    let run =
        main.simulate(&stimulus_of(steps)).map_err(|why| Doubt::unreadable("it", &why.message))?;
    is_computed(main, &run, steps, false)?;
    Ok("the interpreter ran it")
}

fn is_computed(main: &Main, run: &Run, trace: &[Step], is_abridged: bool) -> Result<(), Doubt> {
    let mut rows = HashMap::new();
    for (instance, values) in main.instances.iter().zip(&run.values) {
        rows.extend(instance.streams.iter().map(|it| instance.qualify(&it.name)).zip(values));
    }
    let is_true = |(at, step): (usize, &Step)| {
        let is_listed = |stream: &Stream| step.values.contains_key(&stream.name);
        (is_abridged || main.instances[0].streams.iter().all(is_listed))
            && step.values.iter().all(|(name, it)| rows.get(name).map(|row| &row[at]) == Some(it))
            && step.choices.keys().all(|name| !rows.contains_key(name))
    };
    let is_true = trace.iter().enumerate().all(is_true);
    Doubt::unless(is_true, "its trace has values that the program does not compute")
}

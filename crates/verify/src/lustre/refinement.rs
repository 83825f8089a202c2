//! A counterexample that goes through contracts is run again on the bodies. If it does not fail
//! there, the contracts that let it through are too weak.

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashMap};

use entail_api::Step;
use entail_check::{Checked, failing_streams, recorded_streams};
use entail_logic::{Pool, TermSet};
use entail_lustre::{Claim, Lowered, Main, Role, Run};
use entail_systems::Trace;

use super::{CallTree, Cut};
use crate::streams::Streams;

pub(super) struct Abstraction<'a> {
    tree: &'a CallTree,
    node: usize,
    relies_on: Vec<usize>,
    /// `None` if the node is too large with all its bodies.
    whole: OnceCell<Option<Whole>>,
}

struct Whole {
    main: Main,
    lowered: Lowered,
    pool: Pool,
}

pub(super) enum Judgement {
    /// A run of the whole node, and the position there of the property that it breaks.
    Real(Checked<Run>, usize),
    /// The bodies of these nodes may rule it out.
    TooWeak(Vec<usize>),
    Undecided(String),
}

impl Judgement {
    pub fn refinable(&self) -> &[usize] {
        if let Judgement::TooWeak(nodes) = self { nodes } else { &[] }
    }
}

/// The position of a claim in the same node with more bodies.
pub fn counterpart(whole: &Main, claim: &Claim) -> Option<usize> {
    let is_same =
        |it: &Claim| (&it.name, it.span, it.kind) == (&claim.name, claim.span, claim.kind);
    whole.properties.iter().position(is_same)
}

impl<'a> Abstraction<'a> {
    pub fn of(tree: &'a CallTree, cut: &Cut) -> Option<Abstraction<'a>> {
        let (node, relies_on) = (cut.node, cut.relies_on.clone());
        (!relies_on.is_empty()).then(|| Abstraction {
            tree,
            node,
            relies_on,
            whole: OnceCell::new(),
        })
    }

    fn whole(&self) -> Option<&Whole> {
        let unfold = || {
            let (main, mut pool) = (self.tree.cut(self.node, &|_| false).ok()?.main, Pool::new());
            Some(Whole { lowered: main.lower_with_cycles(&mut pool).ok()?, main, pool })
        };
        self.whole.get_or_init(unfold).as_ref()
    }

    pub fn whole_main(&self) -> Option<&Main> {
        self.whole().map(|whole| &whole.main)
    }

    pub fn judge(
        &self,
        pool: &Pool,
        (main, lowered): (&Main, &Lowered),
        trace: &Trace,
        property: usize,
    ) -> Judgement {
        let run = match failing_streams(pool, (main, lowered), trace, property) {
            Ok(run) => run,
            Err(why) => {
                // What the interpreter could not decide may be a guarantee, which a body replaces.
                let relied_on = self.relies_on.iter().copied();
                let refinable: Vec<usize> =
                    relied_on.filter(|&it| !self.tree.is_opaque(it)).collect();
                return match refinable.is_empty() {
                    true => Judgement::Undecided(format!(
                        "the interpreter did not confirm a counterexample: {why}"
                    )),
                    false => Judgement::TooWeak(refinable),
                };
            }
        };
        let whole = self.whole_main();
        if let Some(whole) = whole
            && let Some(position) = counterpart(whole, &main.properties[property])
            && let Ok(real) = recorded_streams(whole, &run.stimulus, position)
        {
            return Judgement::Real(real, position);
        }
        let is_left_out = |&at: &usize| {
            main.instances[at].is_abstract && self.relies_on.contains(&main.instances[at].module)
        };
        let all: Vec<usize> = (0..main.instances.len()).filter(is_left_out).collect();
        let near = influencing(pool, lowered, &all, property);
        let real = whole.and_then(|whole| Some((whole, whole.simulate(&run.stimulus).ok()?)));
        let strayed = real.map(|(whole, real)| straying((main, &run), (whole, &real), &near));
        let nodes = |instances: &[usize]| -> BTreeSet<usize> {
            instances.iter().map(|&at| main.instances[at].module).collect()
        };
        // An `assert` can tie any call to the property.
        let suspects = [strayed.unwrap_or_default(), near, all].map(|it| nodes(&it));
        let (opaque, refinable): (Vec<usize>, Vec<usize>) = (suspects.into_iter())
            .find(|nodes| !nodes.is_empty())
            .unwrap_or_default()
            .into_iter()
            .partition(|&node| self.tree.is_opaque(node));
        match opaque.first().filter(|_| refinable.is_empty()) {
            Some(&node) => Judgement::Undecided(format!(
                "the contract of `{}` is too weak to decide it, and that node is opaque",
                self.tree.modules.nodes[node].name
            )),
            None => Judgement::TooWeak(refinable),
        }
    }

    /// One of so many `traces`, and whether it is abridged.
    pub fn counterexample(
        &self,
        judgement: Option<&Judgement>,
        traces: usize,
    ) -> Result<(Vec<Step>, bool), String> {
        match (judgement, self.whole()) {
            (Some(Judgement::Real(run, position)), Some(Whole { main, lowered, pool })) => {
                Ok(Streams { main, lowered, pool }.counterexample(run, *position, traces))
            }
            (Some(Judgement::Undecided(why)), _) => Err(why.clone()),
            _ => Err("the contracts of the nodes that it calls are too weak to decide it".into()),
        }
    }
}

/// Those of the instances that the property depends on, be it through others of them.
fn influencing(pool: &Pool, lowered: &Lowered, instances: &[usize], property: usize) -> Vec<usize> {
    let (mut roots, mut found) = (vec![lowered.system.properties[property]], Vec::new());
    let mut others = instances.to_vec();
    while !roots.is_empty() {
        let cone: TermSet = lowered.system.cone(pool, &roots).into_iter().collect();
        let is_read = |at: &mut usize| lowered.streams[*at].iter().any(|it| cone.contains(it));
        let read: Vec<usize> = others.extract_if(.., is_read).collect();
        roots = read.iter().flat_map(|&at| &lowered.streams[at]).copied().collect();
        found.extend(read);
    }
    found
}

/// Those of the instances whose outputs leave the real ones while their inputs are still the same.
fn straying(
    (main, run): (&Main, &Run),
    (whole, real): (&Main, &Run),
    instances: &[usize],
) -> Vec<usize> {
    let twins: HashMap<&str, usize> =
        whole.instances.iter().enumerate().map(|(at, it)| (it.path.as_str(), at)).collect();
    let strays = |&at: &usize| {
        let instance = &main.instances[at];
        let Some(&twin) = twins.get(instance.path.as_str()) else { return false };
        let rows = instance.streams.iter().zip(run.values[at].iter().zip(&real.values[twin]));
        let first_difference = |role: Role| {
            let rows = rows.clone().filter(|(stream, _)| stream.role == role);
            let differences =
                rows.filter_map(|(_, (a, b))| a.iter().zip(b).position(|(a, b)| a != b));
            differences.min().unwrap_or(run.steps)
        };
        first_difference(Role::Output) < first_difference(Role::Input)
    };
    instances.iter().copied().filter(strays).collect()
}

//! Finds where a main node assumes what it should prove.

use entail_logic::Fault;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::claims::ClaimKind;
use crate::tree::{Id, Kind};
use crate::unfold::{Claim, Main};

/// An instance, one of its expressions, and a scalar of that.
type Place = (usize, Id, usize);

pub(crate) fn assumptions(text: &str, main: &Main) -> Vec<Fault> {
    [assumed_outputs(main), asserted_properties(text, main)].concat()
}

fn asserted_properties(text: &str, main: &Main) -> Vec<Fault> {
    let spelling = |claim: &Claim| -> String {
        main.tree[claim.condition].span.of(text).split_whitespace().collect()
    };
    // A contract's names may be other streams, and a constant holds without the `assert`.
    let is_own = |claim: &&Claim| {
        claim.instance == 0
            && matches!(claim.kind, ClaimKind::Assert | ClaimKind::Property | ClaimKind::Output)
            && !matches!(main.tree[claim.condition].kind, Kind::Literal(_))
    };
    let properties: FxHashMap<String, &Claim> =
        main.properties.iter().filter(is_own).map(|claim| (spelling(claim), claim)).collect();
    let warning = |assert: &Claim| {
        let name = &properties.get(&spelling(assert))?.name;
        let message = format!("this assumes the property `{name}`, so its proof says nothing");
        let hint = "`assert` rules runs out, while `check` states a claim";
        Some(Fault::new(assert.span, message).with_hint(hint))
    };
    main.assumptions.iter().filter(is_own).filter_map(warning).collect()
}

/// A main node's assumptions are not proved of anything, so one about an output begs the question.
fn assumed_outputs(main: &Main) -> Vec<Fault> {
    // What several assumptions share is followed once, which keeps this linear.
    let mut seen = FxHashSet::default();
    let warning = |claim: &Claim| {
        let output = &main.node(0).streams[current_output(main, claim.condition, &mut seen)?].name;
        let message = format!(
            "this assumes something of the output `{output}`, so runs that break it are not checked"
        );
        Some(Fault::new(claim.span, message).with_hint("write `guarantee` to have it proved"))
    };
    let stated = main.assumptions.iter().filter(|claim| claim.is_on_inputs);
    stated.filter_map(warning).collect()
}

/// An output of the main node that a condition reads within a step, through ghosts and calls too.
fn current_output(main: &Main, condition: Id, seen: &mut FxHashSet<Place>) -> Option<usize> {
    let tree = &*main.tree;
    let mut pending: Vec<Place> = vec![(0, condition, 0)];
    while let Some(place @ (instance, id, at)) = pending.pop() {
        if !seen.insert(place) {
            continue;
        }
        let whole = |id: Id| (0..tree[id].ty.width).map(move |at| (instance, id, at));
        match tree[id].kind {
            Kind::Literal(_) | Kind::FreeConstant(_) | Kind::Pre(_) => {}
            Kind::Stream(first)
                if instance == 0 && main.node(0).outputs.contains(&(first + at)) =>
            {
                return Some(first + at);
            }
            Kind::Stream(first) => pending.extend(source(main, instance, first + at)),
            Kind::Call(call) => {
                let child = main.instances[instance].first_child + call;
                pending.extend(source(main, child, main.node(child).outputs.start + at));
                let (node, call) = (main.node(instance), &main.node(instance).calls[call]);
                pending
                    .extend(call.defaults.map(|_| (instance, node.clock(call.clock).condition, 0)));
            }
            Kind::Group(ref parts) => {
                let (first, part) = parts[parts.partition_point(|part| part.0 <= at) - 1];
                pending.push((instance, part, at - first));
            }
            Kind::Part(a, first) => pending.push((instance, a, first + at)),
            Kind::Arrow(_, a, b) => pending.extend([(instance, a, at), (instance, b, at)]),
            Kind::If(a, b, c) => {
                pending.extend([(instance, a, 0), (instance, b, at), (instance, c, at)])
            }
            // Each scalar of the rest counts as reading all of their operands.
            _ if at > 0 => pending.push((instance, id, 0)),
            ref kind => pending.extend(kind.operands().into_iter().flat_map(whole)),
        }
    }
    None
}

/// What gives a stream its value: an equation, or the caller's argument.
fn source(main: &Main, instance: usize, stream: usize) -> Option<Place> {
    let node = main.node(instance);
    match node.defined_by[stream] {
        Some((equation, at)) => Some((instance, main.equation(instance, equation), at)),
        None => main.caller(instance).map(|(caller, call)| (caller, call.arguments, stream)),
    }
}

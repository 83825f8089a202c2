//! Finds what a program seems to claim, but no main node checks.

use entail_logic::{Fault, Span};
use rustc_hash::FxHashSet;

use crate::claims::ClaimKind;
use crate::syntax::{self, Clause, File, Item, NodeKind};
use crate::tree::Node;
use crate::unfold::Main;

/// `mains` is not empty.
pub(crate) fn claims(file: &File, mains: &[Main]) -> Vec<Fault> {
    let mut found = unreached(file, mains);
    let tree = &mains[0].tree;
    let last = file.nodes.iter().rfind(|node| node.kind != NodeKind::Contract);
    let mut kept = mains.iter().peekable();
    let has_properties = mains.iter().any(|main| !main.properties.is_empty());
    for &root in tree.roots.iter().filter(|_| has_properties) {
        let node = &tree.nodes[root];
        match kept.next_if(|main| main.instances[0].definition == root) {
            Some(main) if states_a_property(main) => {}
            Some(main) => found.extend(displaced_outputs(node).or_else(|| idle(main))),
            // An uncalled node is often a library's, whose Boolean outputs claim nothing.
            None if looks_like_main(node) || last.is_some_and(|it| it.name.span == node.span) => {
                found.extend(displaced_outputs(node))
            }
            None => {}
        }
    }
    found
}

fn unreached(file: &File, mains: &[Main]) -> Vec<Fault> {
    let instances = mains.iter().flat_map(|main| &main.instances);
    let tree = &mains[0].tree;
    let nodes = instances.map(|instance| &tree.nodes[instance.definition]);
    let names = nodes.flat_map(|node| node.inlined.iter().chain([&node.name])).chain(&tree.inlined);
    let reached: FxHashSet<&str> = names.map(String::as_str).collect();
    let clauses = file.nodes.iter().flat_map(|node| &node.contract);
    let imported: FxHashSet<&str> = clauses
        .filter_map(|clause| match clause {
            Clause::Import { contract, .. } => Some(contract.name.text),
            _ => None,
        })
        .collect();
    let warning = |node: &syntax::Node| {
        let name = node.name.text;
        let (why, hint) = match node.kind {
            NodeKind::Contract if !imported.contains(name) => {
                ("no node imports", "import it in a node's `(*@contract ... *)`")
            }
            NodeKind::Node | NodeKind::Function if node.has_body && !reached.contains(name) => {
                ("no main node calls", "call it, or mark each node to be checked with `--%MAIN`")
            }
            _ => return None,
        };
        let message = format!("{why} `{name}`, so what it claims is not checked");
        Some(Fault::new(first_claim(node)?, message).with_hint(hint))
    };
    file.nodes.iter().filter_map(warning).collect()
}

fn first_claim(node: &syntax::Node) -> Option<Span> {
    let in_contract = node.contract.iter().find_map(|clause| match clause {
        Clause::Guarantee(condition) => Some(condition.span),
        Clause::Mode { ensures, .. } => Some(ensures.first()?.span),
        Clause::Import { contract, .. } => Some(contract.name.span),
        _ => None,
    });
    in_contract.or(node.body.iter().find_map(|item| match item {
        Item::Property(condition) | Item::Reachable(condition, _) => Some(condition.span),
        _ => None,
    }))
}

fn states_a_property(main: &Main) -> bool {
    let is_implied = |kind| {
        matches!(
            kind,
            ClaimKind::Range
                | ClaimKind::Type
                | ClaimKind::Selector
                | ClaimKind::ModeCoverage
                | ClaimKind::NonVacuity
        )
    };
    main.properties.iter().any(|claim| claim.instance == 0 && !is_implied(claim.kind))
}

fn looks_like_main(node: &Node) -> bool {
    let mut outputs = node.streams[node.outputs.clone()].iter();
    ["main", "top"].iter().any(|name| node.name.eq_ignore_ascii_case(name))
        || outputs.any(|output| output.name.eq_ignore_ascii_case("ok"))
}

/// They would be the properties, if there were no others.
fn displaced_outputs(node: &Node) -> Option<Fault> {
    let output = node.statements.iter().find(|it| it.kind == ClaimKind::Output)?;
    let message = format!(
        "the Boolean outputs of `{}` are not checked, since the program has other properties",
        node.name
    );
    let hint = format!("if one is a claim, write `check {};`", output.name);
    Some(Fault::new(output.span, message).with_hint(hint))
}

fn idle(main: &Main) -> Option<Fault> {
    let message = format!("`{}` is marked as a main node, but has nothing to check", main.name);
    main.properties.is_empty().then(|| Fault::new(main.instances[0].span, message))
}

//! The call tree of a compositional or modular run, as rows.

use entail_api::{NodeReport, Safety};

/// Deeper calls are indented no further.
const DEEPEST: usize = 8;

pub struct CallRow<'a> {
    pub node: &'a NodeReport,
    pub depth: usize,
    /// What its verdict rests on, or why it has none. Names are in backquotes.
    pub remark: String,
}

/// Each caller above its callees. Those of a node that is called again are not repeated.
pub fn call_rows(nodes: &[NodeReport]) -> Vec<CallRow<'_>> {
    let (mut is_shown, mut rows) = (vec![false; nodes.len()], Vec::new());
    // Callers come last, so a node that is not yet shown on the way back is called by none.
    for root in (0..nodes.len()).rev() {
        let mut pending = Vec::from_iter((!is_shown[root]).then_some((root, 0)));
        while let Some((at, depth)) = pending.pop() {
            let Some(node) = nodes.get(at) else { continue };
            let is_new = !std::mem::replace(&mut is_shown[at], true);
            let remark = if is_new { remark(nodes, node) } else { "as above".into() };
            rows.push(CallRow { node, depth: depth.min(DEEPEST), remark });
            pending.extend(node.calls.iter().rev().filter(|_| is_new).map(|&it| (it, depth + 1)));
        }
    }
    rows
}

fn remark(nodes: &[NodeReport], node: &NodeReport) -> String {
    let of = |noun: [&str; 2], positions: &[usize]| {
        let names = positions.iter().filter_map(|&at| Some(format!("`{}`", nodes.get(at)?.name)));
        let noun = noun[usize::from(positions.len() > 1)];
        format!("the {noun} of {}", names.collect::<Vec<_>>().join(", "))
    };
    let relied = of(["contract", "contracts"], &node.relies_on);
    let refined = of(["body", "bodies"], &node.refined);
    match (node.verdict, node.relies_on.is_empty(), node.refined.is_empty()) {
        _ if node.imported => "its contract is taken on trust".into(),
        (None, ..) => "not checked on its own".into(),
        (_, true, true) if node.calls.is_empty() => "from its equations".into(),
        (_, true, true) => "with its calls unfolded".into(),
        (_, false, true) => format!("relies on {relied}"),
        (_, true, false) => format!("refined to {refined}"),
        (_, false, false) => format!("relies on {relied}; refined to {refined}"),
    }
}

impl CallRow<'_> {
    pub fn word(&self) -> &'static str {
        let otherwise = if self.node.imported { "imported" } else { "unfolded" };
        self.node.verdict.map_or(otherwise, Safety::name)
    }
}

pub(super) fn text(nodes: &[NodeReport]) -> String {
    let line = |row: CallRow| {
        let (indent, remark) = ("  ".repeat(row.depth + 1), row.remark.replace('`', ""));
        format!("{indent}{}: {}, {remark}\n", row.node.name, row.word())
    };
    let lines: String = call_rows(nodes).into_iter().map(line).collect();
    if lines.is_empty() { lines } else { format!("call tree\n{lines}") }
}

//! What a result shows of the program itself: its graph, its clauses and its dead code.

use entail_api::{CEdge, CFunction};
use entail_c::automaton::{Edge, Function, FunctionId, Program};
use entail_c::horn::{Clauses, Encoding, Graph, script};
use entail_logic::{Pool, Span};

const LABEL_CHARS: usize = 60;
const MOST_SCRIPT_TERMS: usize = 30_000;

pub(super) fn one_line(text: &str, most: usize) -> String {
    let line = text.split_whitespace().take(most).collect::<Vec<_>>().join(" ");
    match line.char_indices().nth(most) {
        Some((end, _)) => format!("{}...", &line[..end]),
        None => line,
    }
}

pub(super) fn functions(program: &Program) -> Vec<CFunction> {
    let edge = |edge: &Edge| CEdge {
        from: edge.from,
        to: edge.to,
        label: one_line(&program.show_action(&edge.action), LABEL_CHARS),
        line: edge.line,
    };
    let function = |function: &Function| CFunction {
        name: function.name.clone(),
        entry: function.entry,
        exit: function.exit,
        edges: function.edges.iter().map(edge).collect(),
    };
    program.functions.iter().filter(|it| !it.is_built_in).map(function).collect()
}

/// Over the integers where those are exact, since that is easier to read and to solve.
pub(super) fn clauses(graph: &Graph) -> Option<String> {
    let sites = Vec::from_iter(0..graph.program.sites.len());
    let (mut pool, clauses) =
        [Encoding::Integers, Encoding::Bits].into_iter().find_map(|encoding| {
            let mut pool = Pool::new();
            let clauses = Clauses::new(&mut pool, graph, encoding);
            clauses.is_exact.then_some((pool, clauses))
        })?;
    let system = clauses.system(&mut pool, &sites).0;
    let mut size = 0;
    for clause in &system.clauses {
        size = Some(size + pool.postorder(&clause.terms()).len())
            .filter(|&it| it <= MOST_SCRIPT_TERMS)?;
    }
    Some(script(&mut pool, &system))
}

/// The statements that can be reached only through the dead edges, in the order of the text.
pub(super) fn dead_code(program: &Program, dead: &[(FunctionId, usize)]) -> Vec<Span> {
    let (mut live, mut spans) = (Vec::new(), Vec::new());
    for (id, function) in program.functions.iter().enumerate() {
        let (mut reached, mut pending) = (vec![false; function.nodes], vec![function.entry]);
        while let Some(node) = pending.pop() {
            if !std::mem::replace(&mut reached[node], true) {
                let first = function.edges.partition_point(|edge| edge.from < node);
                let edges = (first..).zip(function.edges_from(node));
                pending.extend(
                    edges.filter(|it| dead.binary_search(&(id, it.0)).is_err()).map(|it| it.1.to),
                );
            }
        }
        for edge in function.edges.iter().filter(|edge| edge.line > 0) {
            if reached[edge.from] { &mut live } else { &mut spans }
                .push((edge.span.start, edge.span.end));
        }
    }
    live.sort_unstable();
    spans.sort_unstable();
    spans.dedup();
    // One statement is several edges, and an assertion that holds has a dead one.
    spans.retain(|&(start, end)| {
        let inside = live.partition_point(|span| span.0 < start);
        let overlaps = |span: &(usize, usize)| span.0 < end && start < span.1;
        !live.get(inside).is_some_and(overlaps) && !live[..inside].last().is_some_and(overlaps)
    });
    spans.into_iter().map(|(start, end)| Span { start, end }).collect()
}

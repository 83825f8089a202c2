//! The source lines that a clause stands for.

use std::collections::{BTreeMap, BTreeSet};

use entail_systems::Clause;

use super::clauses::{Clauses, Role};
use super::graph::{Effect, Graph, Link};
use crate::automaton::{Action, SiteId};

impl Clauses {
    /// Those on the paths from the clause's start to its head, or to a failure at one of the sites.
    pub fn lines(&self, graph: &Graph, clause: &Clause, sites: &[SiteId]) -> Vec<usize> {
        let start = clause.body.first().map(|it| &self.meanings[it.predicate]);
        let (index, first) = start.map_or((0, graph.procedures[0].entry), |it| it.node);
        let procedure = &graph.procedures[index];
        let end = clause.head.as_ref().map(|it| &self.meanings[it.predicate]);
        let is_last = |link: &Link| match (end, &link.effect) {
            (None, _) => matches!(graph.action(link), Action::Fail(site) if sites.contains(site)),
            (Some(end), Effect::Call { procedure, .. }) if end.role == Role::Precondition => {
                *procedure == end.node.0
            }
            (Some(end), _) => (index, link.to) == end.node,
        };

        let mut arriving: BTreeMap<usize, Vec<(usize, &Link)>> = BTreeMap::new();
        let (mut pending, mut seen, mut wanted) = (vec![first], BTreeSet::new(), Vec::new());
        while let Some(node) = pending.pop() {
            if !seen.insert(node) {
                continue;
            }
            for link in &procedure.links[node] {
                if is_last(link) {
                    wanted.push((node, link));
                } else if !procedure.is_head[link.to] && !matches!(link.effect, Effect::Call { .. })
                {
                    arriving.entry(link.to).or_default().push((node, link));
                    pending.push(link.to);
                }
            }
        }
        let mut lines = BTreeSet::new();
        while let Some((node, link)) = wanted.pop() {
            lines.insert(graph.program.functions[link.edge.0].edges[link.edge.1].line);
            wanted.extend(arriving.remove(&node).unwrap_or_default());
        }
        lines.into_iter().filter(|&line| line > 0).collect()
    }

    /// The line of the loop, call or function that a predicate belongs to.
    pub fn line(&self, graph: &Graph, predicate: usize) -> Option<usize> {
        let meaning = &self.meanings[predicate];
        let function = &graph.program.functions[meaning.function];
        let line = match meaning.role {
            Role::Loop(head) => function.edges_from(head).first()?.line,
            Role::Return(node) => function.edges.iter().find(|edge| edge.to == node)?.line,
            Role::Precondition | Role::Summary => return None,
        };
        (line > 0).then_some(line)
    }
}

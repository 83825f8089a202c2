//! The loops of a graph, and an order of its nodes in which each loop is done before what follows.

pub(crate) struct Search {
    /// The nodes that the root reaches, each after those that it leads to by a forward edge.
    pub postorder: Vec<usize>,
    /// For each node, where its back edges come from. Every cycle has one.
    pub latches: Vec<Vec<usize>>,
}

pub(crate) fn depth_first(successors: &[Vec<usize>], root: usize) -> Search {
    let count = successors.len();
    let mut search = Search { postorder: Vec::new(), latches: vec![Vec::new(); count] };
    let (mut seen, mut open) = (vec![false; count], vec![false; count]);
    let mut stack = vec![(root, successors[root].iter())];
    (seen[root], open[root]) = (true, true);
    while let Some((node, rest)) = stack.last_mut() {
        let node = *node;
        match rest.next_back() {
            Some(&next) if open[next] => search.latches[next].push(node),
            Some(&next) if !seen[next] => {
                (seen[next], open[next]) = (true, true);
                stack.push((next, successors[next].iter()));
            }
            Some(_) => {}
            None => {
                open[node] = false;
                search.postorder.push(node);
                stack.pop();
            }
        }
    }
    search
}

pub(crate) fn predecessors(successors: &[Vec<usize>]) -> Vec<Vec<usize>> {
    let mut predecessors = vec![Vec::new(); successors.len()];
    for (node, targets) in successors.iter().enumerate() {
        targets.iter().for_each(|&target| predecessors[target].push(node));
    }
    predecessors
}

/// Each node's position. A loop's body comes first, then its head, then the nodes after the loop.
/// Any order would be sound: this one lets most paths merge.
pub(super) fn ranks(search: &Search, predecessors: &[Vec<usize>]) -> Vec<usize> {
    let count = predecessors.len();
    let mut forward = vec![0; count];
    search.postorder.iter().rev().enumerate().for_each(|(at, &node)| forward[node] = at + 1);
    // The heads of the loops around each node, the outermost first.
    let mut keys = vec![Vec::new(); count];
    for &head in search.postorder.iter().rev() {
        let mut pending = search.latches[head].clone();
        while let Some(node) = pending.pop() {
            if forward[node] > forward[head] && keys[node].last() != Some(&forward[head]) {
                keys[node].push(forward[head]);
                pending.extend(&predecessors[node]);
            }
        }
    }
    for (node, key) in keys.iter_mut().enumerate() {
        key.push(forward[node]);
        key.extend((!search.latches[node].is_empty()).then_some(usize::MAX));
    }
    let (mut nodes, mut ranks) = (Vec::from_iter(0..count), vec![0; count]);
    nodes.sort_by_key(|&node| &keys[node]);
    nodes.into_iter().enumerate().for_each(|(rank, node)| ranks[node] = rank);
    ranks
}

//! Orders things after what they depend on, or finds a cycle.

/// All vertices, each after those that it needs; or a cycle, in which each needs the next.
pub(crate) fn dependency_order(needs: &[Vec<usize>]) -> Result<Vec<usize>, Vec<usize>> {
    let mut order = Vec::new();
    let mut entered = vec![false; needs.len()];
    let mut done = entered.clone();
    for root in 0..needs.len() {
        let mut path = vec![(root, 0)];
        while let Some((vertex, edge)) = path.pop().filter(|&(vertex, _)| !done[vertex]) {
            entered[vertex] = true;
            let Some(&next) = needs[vertex].get(edge) else {
                done[vertex] = true;
                order.push(vertex);
                continue;
            };
            path.push((vertex, edge + 1));
            if !entered[next] {
                path.push((next, 0));
            } else if !done[next] {
                return Err(path.iter().map(|&(v, _)| v).skip_while(|&v| v != next).collect());
            }
        }
    }
    Ok(order)
}

/// "a → b → a", with the middle of a long cycle left out.
pub(crate) fn cycle_text(names: &[&str]) -> String {
    let mut shown = [names, &names[..1]].concat();
    if shown.len() > 12 {
        shown.splice(8..shown.len() - 3, ["…"]);
    }
    shown.join(" → ")
}

/// For each vertex, one that stands for all those that it needs and that need it.
pub(crate) fn components(needs: &[Vec<usize>]) -> Vec<usize> {
    let (mut finished, mut entered) = (Vec::new(), vec![false; needs.len()]);
    let mut users = vec![Vec::new(); needs.len()];
    for (root, own) in needs.iter().enumerate() {
        own.iter().for_each(|&needed| users[needed].push(root));
        let mut path =
            if std::mem::replace(&mut entered[root], true) { Vec::new() } else { vec![(root, 0)] };
        while let Some((vertex, edge)) = path.pop() {
            let Some(&next) = needs[vertex].get(edge) else {
                finished.push(vertex);
                continue;
            };
            path.push((vertex, edge + 1));
            path.extend((!std::mem::replace(&mut entered[next], true)).then_some((next, 0)));
        }
    }
    let mut component = vec![None; needs.len()];
    for root in finished.into_iter().rev() {
        let mut pending = vec![root];
        while let Some(vertex) = pending.pop() {
            if component[vertex].is_none() {
                component[vertex] = Some(root);
                pending.extend(&users[vertex]);
            }
        }
    }
    component.into_iter().flatten().collect()
}

//! Failures of programs without loops whose inputs have few values each, as in puzzles. A solver for
//! arithmetic is slow on those, and one that strikes values off lists is not. It proves nothing.

mod network;
mod search;

use entail_c::horn::{Choices, Encoding, Unrolling};
use entail_engines::Stop;
use entail_logic::Pool;
use entail_solver::Budget;

use super::inductive::failure;
use super::race::{Report, Task};
use super::witness::Witness;
use network::Network;

pub(super) const ENGINE: &str = "domains";

pub(super) fn search(task: &Task, budget: &Budget) -> Result<Report<Witness>, Stop> {
    let pool = &mut Pool::new();
    let region = Unrolling::new(pool, &task.graph, Encoding::Integers, 1).region;
    for &site in &task.sites {
        let fails = region.failure(pool, &[site]);
        let formula = pool.and([region.context, fails]);
        let network = Network::new(pool, formula, budget);
        let seed = task.settings.seed.into();
        if let Some(model) =
            network.and_then(|it| Some(it.model(pool, &search::solve(&it, seed, budget)?)))
        {
            let mut choices = Choices::default();
            choices.extend(pool, &region, &model);
            return failure(task, &choices, ENGINE, budget).map(Report::failed);
        }
        if budget.is_spent() {
            break;
        }
    }
    Err(Stop::Incomplete("no inputs among few values were found to fail"))
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use entail_logic::{Evaluator, read_formula};

    use super::*;

    #[test]
    fn random_constraints_are_solved_just_if_some_values_satisfy_them() {
        let (rng, budget) =
            (&mut fastrand::Rng::with_seed(1), &Budget::new(Duration::from_secs(60)));
        let (names, mut solved) = (["a", "b", "c", "d"], 0);
        for _ in 0..60 {
            let mut parts: Vec<String> =
                names.iter().map(|it| format!("-1 <= {it} && {it} < 3")).collect();
            let mut rows: Vec<[i32; 4]> =
                (0..256).map(|row| [0, 2, 4, 6].map(|at| (row >> at & 3) - 1)).collect();
            for _ in 0..4 {
                let ([x, y, z], k) = ([(); 3].map(|()| rng.usize(..4)), rng.i32(0..3));
                let ([a, b, c], kind) = ([x, y, z].map(|it| names[it]), rng.u8(..3));
                parts.push(match kind {
                    0 => format!("{a} != {b} + {k}"),
                    1 => format!("{a} - {b} == {c} + {k}"),
                    _ => format!("({a} * {b} > {k} || {c} < 0)"),
                });
                rows.retain(|it| match kind {
                    0 => it[x] != it[y] + k,
                    1 => it[x] - it[y] == it[z] + k,
                    _ => it[x] * it[y] > k || it[z] < 0,
                });
            }
            let (pool, text) = (&mut Pool::new(), parts.join(" && "));
            let formula = read_formula(pool, &text).unwrap().term;
            let model = Network::new(pool, formula, budget)
                .and_then(|it| Some(it.model(pool, &search::solve(&it, 0, budget)?)));
            let holds = model.map(|model| Evaluator::new(&model).truth(pool, formula));
            assert_eq!(holds, (!rows.is_empty()).then_some(Some(true)), "{text}");
            solved += usize::from(holds.is_some());
        }
        assert!((10..55).contains(&solved), "{solved}");
    }
}

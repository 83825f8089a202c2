//! The claim of being shortest, against a listing of all formulas that shares nothing with it.

use std::collections::BTreeSet;

use entail_logic::{Evaluator, Model, Pool, Reading, Term, Value, infix};
use entail_simplify::{Plan, Strategy, simplify};
use entail_solver::Context;
use fastrand::Rng;

use crate::common::{ample, read};

const LONGEST: usize = 11;
const VARIABLES: [(&str, u16); 4] = [("a", 0xaaaa), ("b", 0xcccc), ("c", 0xf0f0), ("d", 0xff00)];

type Tables = BTreeSet<u16>;

/// For each length, the truth table of every formula that has just so many tokens.
fn tables_by_length(reading: Reading) -> Vec<Tables> {
    let joined = |lefts: &[Tables], rights: &[Tables], length: usize, by: fn(u16, u16) -> u16| {
        let mut is_met = vec![false; 1 << 16];
        for (left, right) in (1..length).map(|left| (&lefts[left], &rights[length - left])) {
            left.iter()
                .for_each(|&a| right.iter().for_each(|&b| is_met[usize::from(by(a, b))] = true));
        }
        (0..=u16::MAX).filter(|&it| is_met[usize::from(it)]).collect::<Tables>()
    };
    let leaves: Tables = VARIABLES.map(|it| it.1).into_iter().chain([0, u16::MAX]).collect();
    let mut all = vec![Tables::new(), leaves];
    // Lists of operands of `and`, and of `or`, by the tokens in them.
    let mut lists = [all.clone(), all.clone()];
    for length in 2..=LONGEST {
        let mut level: Tables = all[length - 1].iter().map(|it| !it).collect();
        for by in
            [|a, b| a ^ b, |a: u16, b| !(a ^ b), |a: u16, b| !a | b] as [fn(u16, u16) -> u16; 3]
        {
            level.extend(joined(&all, &all, length - 1, by));
        }
        for (lists, by) in
            lists.iter_mut().zip([|a, b| a & b, |a, b| a | b] as [fn(u16, u16) -> u16; 2])
        {
            let longer =
                joined(if reading == Reading::SmtLib { lists } else { &all }, &all, length - 1, by);
            lists[length - 1].extend(&longer);
            level.extend(longer);
        }
        lists.iter_mut().for_each(|lists| lists.push(level.clone()));
        all.push(level);
    }
    all
}

fn random_text(rng: &mut Rng, leaves: usize) -> String {
    let sign = if rng.u8(..4) == 0 { "!" } else { "" };
    if leaves == 1 {
        return format!("{sign}{}", VARIABLES[rng.usize(..4)].0);
    }
    let (left, mark) =
        (rng.usize(1..leaves), ["&&", "||", "&&", "||", "xor", "->", "<->"][rng.usize(..7)]);
    format!("{sign}({} {mark} {})", random_text(rng, left), random_text(rng, leaves - left))
}

fn table(pool: &Pool, formula: Term) -> u16 {
    let holds = |row: &u16| {
        let mut model = Model::default();
        for (symbol, column) in VARIABLES.iter().filter_map(|it| Some((pool.lookup(it.0)?, it.1))) {
            model.set(symbol, Value::Bool(column >> row & 1 == 1));
        }
        Evaluator::new(model).truth(pool, formula).unwrap()
    };
    (0..16).filter(holds).map(|row| 1 << row).sum()
}

#[test]
fn the_claim_agrees_with_brute_force() {
    for reading in [Reading::Infix, Reading::SmtLib] {
        let (all, mut claims) = (tables_by_length(reading), 0);
        for seed in 0..60 {
            let (mut pool, text) =
                (Pool::new(), random_text(&mut Rng::with_seed(seed), 4 + seed as usize % 9));
            let input = read(&mut pool, &text);
            let Some(least) = all.iter().position(|it| it.contains(&table(&pool, input))) else {
                continue;
            };
            let plan = Plan { reading, ..Plan::new(Strategy::Auto) };
            let found =
                simplify(&Context::new(), &mut pool, input, &plan, &ample(), &mut |_, _| {});
            let (output, shown) = (found.output(), infix::line(&pool, found.output()));
            assert_eq!(table(&pool, output), table(&pool, input), "{text} ~> {shown}");
            assert_eq!(reading.tokens(&pool, output), least, "{reading:?}: {text} ~> {shown}");
            assert_eq!(found.shortest.is_some(), least > 1, "{reading:?}: {text} ~> {shown}");
            claims += usize::from(least > 6);
        }
        assert!(claims > 10, "{claims}");
    }
}

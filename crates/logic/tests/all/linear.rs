//! A linear form has the value of its term.

use entail_logic::random::{Generator, all_models, value_table};
use entail_logic::{Linear, Op, Pool, Sort};

#[test]
fn a_rebuilt_sum_keeps_its_value() {
    let mut shrunk = 0;
    for seed in 0..120 {
        let mut pool = Pool::new();
        let mut generator = Generator::new(&mut pool, seed, &Generator::usual_sorts(seed));
        let formula = generator.formula(&mut pool, 4);
        let models: Vec<_> =
            all_models(&pool, &generator.variables).into_iter().step_by(29).collect();
        for term in pool.postorder(&[formula]) {
            if matches!(pool.sort(term), Sort::Int | Sort::Real | Sort::BitVec(_)) {
                let sum = Linear::whole(&pool, term);
                shrunk += usize::from(sum.shrank);
                let rebuilt = sum.build(&mut pool);
                assert!(
                    value_table(&pool, &models, rebuilt) == value_table(&pool, &models, term),
                    "seed {seed}"
                );
            }
        }
    }
    assert!(shrunk > 20, "{shrunk}");
}

#[test]
fn a_shared_sum_is_opened_once() {
    let mut pool = Pool::new();
    let x = pool.fresh_constant("x", Sort::Int);
    let doubled = (0..100).fold(x, |sum, _| pool.app(Op::Add, &[sum, sum]));
    assert_eq!(Linear::whole(&pool, doubled).multiples[&x].to_string(), (1u128 << 100).to_string());
}

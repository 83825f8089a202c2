//! What the page strikes out in the input really went.

use entail_api::SimplifyRequest;
use entail_logic::random::{all_models, value_table};
use entail_logic::{Pool, infix, read_formula};
use fastrand::Rng;

use super::{request, simplified};

/// The input as printed, the bytes struck out in it, and the result.
fn struck(input: &str) -> (String, Vec<std::ops::Range<usize>>, String) {
    let answer = simplified(request(input, SimplifyRequest::default()));
    let mut pool = Pool::new();
    let formula = read_formula(&mut pool, input).unwrap().term;
    let printed = infix::print(&pool, formula, 10_000);
    let gone = printed.occurrences(&mut pool, answer.removed.iter().map(|it| it.term.as_str()));
    let parts = printed.subformulas.into_iter().filter(|(_, term)| gone.contains_key(term));
    (printed.text, parts.map(|(range, _)| range).collect(), answer.infix)
}

/// By brute force. The same names must occur in each text.
fn truth_table(text: &str) -> Vec<Option<entail_logic::Value>> {
    let mut pool = Pool::new();
    let all = read_formula(&mut pool, "p && q && r && s && u").unwrap().term;
    let models = all_models(&pool, &pool.constants(&[all]));
    let formula = read_formula(&mut pool, text).unwrap().term;
    value_table(&pool, &models, formula)
}

/// Often repeats an earlier part, so that one term stands in several contexts.
fn random(rng: &mut Rng, depth: u32, made: &mut Vec<String>) -> String {
    if depth == 0 {
        return rng.choice(["", "!"]).unwrap().to_string()
            + rng.choice(["p", "q", "r", "s", "u"]).unwrap();
    }
    if !made.is_empty() && rng.u8(..4) == 0 {
        return made[rng.usize(..made.len())].clone();
    }
    let [left, right] = [depth - 1, rng.u32(..depth)].map(|depth| random(rng, depth, made));
    made.push(format!("({left} {} {right})", rng.choice(["&&", "&&", "||"]).unwrap()));
    made[made.len() - 1].clone()
}

#[test]
fn a_struck_part_is_absent_from_the_result_or_constant_where_it_stands() {
    let (mut rng, mut absent, mut dead) = (Rng::with_seed(16), 0, 0);
    for _ in 0..150 {
        let mut made = Vec::new();
        let cases = [(); 3].map(|()| random(&mut rng, 3, &mut made));
        let (text, ranges, result) = struck(&cases.join(" || "));
        for range in ranges {
            // A `t` starts a name for a shared part.
            let is_kept = |name| {
                "pqrsu".contains(name)
                    && result.contains(name)
                    && result != "true"
                    && result != "false"
            };
            if !text[range.clone()].contains(is_kept) {
                absent += 1;
                continue;
            }
            let without = |truth| format!("{}{truth}{}", &text[..range.start], &text[range.end..]);
            let tables = [false, true].map(|truth| truth_table(&without(truth)));
            assert!(tables.contains(&truth_table(&text)), "`{}` in {text}", &text[range]);
            dead += 1;
        }
    }
    assert!(absent > 10 && dead > 3, "{absent} and {dead}");
}

#[test]
fn a_dead_branch_takes_no_live_fact_with_it() {
    let (text, ranges, result) =
        struck(include_str!("../../../../examples/simplify/block-summary.smt2"));
    let parts: Vec<&str> = ranges.into_iter().map(|range| &text[range]).collect();
    assert!(result.contains("tank::alarm@1 == 0"), "{result}");
    assert!(parts.iter().any(|part| part.contains("tank::flow@1 == 0")), "{parts:?}");
    assert!(parts.iter().all(|part| !part.contains("tank::alarm@1 == 0")), "{parts:?}");
}

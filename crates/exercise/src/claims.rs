//! Grades an answer by the claims that it must make valid: each is proved or has a countermodel.

use std::time::Duration;

use entail_api::{
    ConditionKind, ExerciseAnswer, ExerciseCondition, ExerciseGrade, ExerciseState, ImpliesVerdict,
};
use entail_check::{Assignment, Certificate, Checker, Condition, Decision, decide};
use entail_logic::{Op, Pool, Term};
use entail_present::prelude::*;
use entail_solver::{Budget, Context};

use entail_work::Work;

/// Tried in turn, since a state of small numbers is easier to follow.
const MAGNITUDES: [i32; 2] = [4, 127];
const FOR_SMALL_NUMBERS: Duration = Duration::from_secs(1);

pub(super) struct Claim {
    pub kind: ConditionKind,
    pub condition: Condition,
}

/// A sentence and the states, for a claim by its position. `None` if the witness cannot be shown.
pub(super) type Explain<'a> =
    &'a dyn Fn(&Pool, usize, &Assignment) -> Option<(String, Vec<ExerciseState>)>;

/// `conditions` has what each says when it holds. The result still lacks its blanks.
pub(super) fn grade(
    work: &Work,
    pool: &mut Pool,
    conditions: &[(ConditionKind, &str)],
    claims: &[Claim],
    explain: Explain,
    budget: &Budget,
) -> ExerciseAnswer {
    let (context, mut certificate) = (Context::new(), Certificate::default());
    let mut answer = ExerciseAnswer::default();
    for (position, &(kind, statement)) in conditions.iter().enumerate() {
        let budget = budget.share(if position + 1 == conditions.len() { 1.0 } else { 0.7 });
        let (verdict, sentence) = (ImpliesVerdict::Holds, statement.to_string());
        let mut condition =
            ExerciseCondition { kind, verdict, sentence, states: Vec::new(), model: None };
        for (index, claim) in claims.iter().enumerate().filter(|(_, claim)| claim.kind == kind) {
            let reason = match countermodel(&context, pool, claim.condition.violation(), &budget) {
                Decision::Unknown(reason) => reason,
                Decision::Satisfied(witness) => match explain(pool, index, &witness) {
                    Some((sentence, states)) => {
                        let is_formula =
                            matches!(kind, ConditionKind::NotStronger | ConditionKind::NotWeaker);
                        let (verdict, model) =
                            (ImpliesVerdict::Fails, is_formula.then(|| witness.values.clone()));
                        condition = ExerciseCondition { kind, verdict, sentence, states, model };
                        break;
                    }
                    None => "evaluation did not confirm the state that Z3 found".into(),
                },
                Decision::Unsatisfiable => {
                    let comment = format!("{}: {statement}", kind.title());
                    match Checker::new(&context, &budget).condition(pool, claim.condition, comment)
                    {
                        Ok(proved) => {
                            certificate.append(proved.certificate());
                            continue;
                        }
                        Err(why) => format!("the proof did not pass its check: {why}"),
                    }
                }
            };
            condition.verdict = ImpliesVerdict::Unknown;
            condition.sentence = format!("This was neither proved nor refuted: {reason}.");
        }
        answer.conditions.push(condition);
    }
    let has = |verdict| answer.conditions.iter().any(|it| it.verdict == verdict);
    answer.grade = match (has(ImpliesVerdict::Fails), has(ImpliesVerdict::Unknown)) {
        (true, _) => ExerciseGrade::Wrong,
        (_, true) => ExerciseGrade::Unknown,
        _ => ExerciseGrade::Correct,
    };
    answer.certificate =
        (answer.grade == ExerciseGrade::Correct).then(|| work.showing(&certificate.script(pool)));
    answer
}

/// With small bit-vectors in the witness, where such will do.
fn countermodel(context: &Context, pool: &mut Pool, formula: Term, budget: &Budget) -> Decision {
    let decision = decide(context, pool, formula, budget);
    let widths = |it: Term| Some((it, pool.sort(it).width().filter(|&width| width >= 8)?));
    let words: Vec<_> = pool.constants(&[formula]).into_iter().filter_map(widths).collect();
    if words.is_empty() || !matches!(decision, Decision::Satisfied(_)) {
        return decision;
    }
    let budget = budget.share(0.3).within(FOR_SMALL_NUMBERS);
    for most in MAGNITUDES {
        let mut parts = vec![formula];
        for &(word, width) in &words {
            let (low, high) = (pool.bits(width, -most), pool.bits(width, most));
            parts.extend([[low, word], [word, high]].map(|it| pool.app(Op::BvSle, &it)));
        }
        let small = pool.and(parts);
        if let found @ Decision::Satisfied(_) = decide(context, pool, small, &budget) {
            return found;
        }
    }
    decision
}

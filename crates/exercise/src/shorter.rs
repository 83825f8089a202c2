//! "Write an equivalent formula, shorter than N."

use entail_api::ConditionKind::{NotStronger, NotWeaker};
use entail_api::{
    Exercise, ExerciseAnswer, ExerciseBlank, ExerciseGrade, Failure, Request, Source,
};
use entail_check::{Assignment, Condition};
use entail_logic::{Fault, Pool, Reading, Span, Term, infix, read_formula};
use entail_simplify::{Plan, Strategy, simplify};
use entail_solver::{Budget, Context};

use super::claims::{self, Claim};
use super::{expect_answers, unreadable, unsolvable};
use entail_work::{Work, display, input};

struct Question {
    pool: Pool,
    formula: Term,
    blanks: Vec<ExerciseBlank>,
}

pub(super) fn run(
    work: &mut Work,
    request: &Request,
    exercise: &Exercise,
) -> Result<ExerciseAnswer, Failure> {
    // Read before any answer, which therefore cannot change the sorts that are inferred.
    let mut pool = Pool::new();
    let formula = input::formulas(work, &mut pool, request, &[Source::Input])?[0].term;
    let names = display::names(&pool, &pool.symbols(&[formula]));
    let blanks = vec![ExerciseBlank { label: "Your formula".into(), names, error: None }];
    let mut question = Question { pool, formula, blanks };
    let Some((answer, limit)) = exercise.answers.first().zip(exercise.shorter_than) else {
        let shorter_than = Some(question.limit(work, request, exercise.shorter_than)?);
        return Ok(ExerciseAnswer { blanks: question.blanks, shorter_than, ..Default::default() });
    };
    expect_answers(&exercise.answers, &question.blanks)?;
    let mut graded = question.grade(work, answer, &work.budget);
    let length = Exercise::length(answer);
    if graded.grade == ExerciseGrade::Correct && length >= limit {
        graded.grade = ExerciseGrade::TooLong;
    }
    Ok(ExerciseAnswer { length: Some(length), shorter_than: Some(limit), ..graded })
}

impl Question {
    fn grade(&mut self, work: &Work, text: &str, budget: &Budget) -> ExerciseAnswer {
        let (pool, blanks) = (&mut self.pool, self.blanks.clone());
        let answer = match read_formula(pool, text) {
            // A grade must not rest on a guess at what the answer means.
            Ok(mut answer) if !answer.warnings.is_empty() => {
                return unreadable(blanks, 0, answer.warnings.remove(0));
            }
            Ok(answer) => answer.term,
            Err(error) => return unreadable(blanks, 0, error),
        };
        let known = pool.symbols(&[self.formula]);
        if let Some(&other) = pool.symbols(&[answer]).iter().find(|it| !known.contains(it)) {
            let name = pool.name(other);
            let message = format!("the formula has no symbol `{name}`");
            return unreadable(blanks, 0, Fault::new(word(text, name), message).locate(text));
        }
        let sides = [(NotStronger, self.formula, answer), (NotWeaker, answer, self.formula)];
        let claims = sides.map(|(kind, premise, conclusion)| Claim {
            kind,
            condition: Condition::implication(pool, &[premise], conclusion),
        });
        let conditions = [
            (NotStronger, "Whenever the formula is true, so is your answer."),
            (NotWeaker, "Whenever your answer is true, so is the formula."),
        ];
        let explain = |_: &Pool, index: usize, _: &Assignment| {
            let sentences = [
                "Your answer rules out too much: there are values that make the formula true and \
                 your answer false.",
                "Your answer allows too much: there are values that make your answer true and the \
                 formula false.",
            ];
            Some((sentences[index].to_string(), Vec::new()))
        };
        ExerciseAnswer {
            blanks,
            ..claims::grade(work, pool, &conditions, &claims, &explain, budget)
        }
    }

    /// One that the formula itself does not meet, and that the simplifier's result does.
    fn limit(
        &mut self,
        work: &Work,
        request: &Request,
        wanted: Option<usize>,
    ) -> Result<usize, Failure> {
        let printed = Exercise::length(&infix::line(&self.pool, self.formula));
        let own = printed.min(Exercise::length(&request.input));
        if wanted.is_some_and(|limit| limit > own) {
            return Err(unsolvable(&format!("with {own} characters, the formula is short enough")));
        }
        let plan = Plan { reading: Reading::Infix, ..Plan::new(Strategy::Auto) };
        let (pool, budget) = (&mut self.pool.clone(), work.budget.share(0.6));
        let found =
            simplify(&Context::new(), pool, self.formula, &plan, &budget, &mut |_, _| {}).output();
        let found = display::formula(pool, found);
        let tightest = Exercise::length(&found) + 1;
        if tightest > own || self.grade(work, &found, &work.budget).grade != ExerciseGrade::Correct
        {
            return Err(unsolvable("Entail found no shorter formula that is equivalent"));
        }
        match wanted {
            Some(limit) if limit < tightest => Err(unsolvable(&format!(
                "Entail found no formula shorter than {limit}; choose a limit from {tightest} to {own}"
            ))),
            _ => Ok(wanted.unwrap_or(tightest)),
        }
    }
}

/// Where the name first stands on its own.
fn word(text: &str, name: &str) -> Span {
    let in_word = |c: char| c.is_alphanumeric() || c == '_';
    let mut spans = text.match_indices(name).map(|(at, _)| Span::new(at, at + name.len()));
    spans
        .find(|it| !text[..it.start].ends_with(in_word) && !text[it.end..].starts_with(in_word))
        .unwrap_or_default()
}

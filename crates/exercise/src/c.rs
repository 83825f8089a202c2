//! "Find the invariant" for the loops of a C program: each Horn clause is a claim.

use std::sync::Arc;

use entail_api::ConditionKind::{self, Consecution, Initiation, Safety};
use entail_api::{
    ExerciseAnswer, ExerciseBlank, ExerciseGrade, ExerciseState, Failure, NamedValues, Source,
    VerifyRequest,
};
use entail_c::automaton::{Loop, Program, Scalar, Variable};
use entail_c::horn::{Choices, Clauses, Encoding, Goal, Graph, Role, word};
use entail_check::{Assignment, Condition};
use entail_engines::{Settings, Strategy};
use entail_logic::{Evaluator, Fault, Model, Pool, Span, Term, Value};
use entail_present::prelude::*;
use entail_solver::Budget;
use entail_systems::{Application, Clause};
use entail_verify_c::{Finding, check_program};

use super::claims::{self, Claim};
use super::{expect_answers, none_found, unreadable, unsolvable};
use entail_verify as verify;
use entail_work::Work;

const CONDITIONS: [(ConditionKind, &str); 3] = [
    (Initiation, "The invariant is true when its loop is reached."),
    (Consecution, "If the invariant is true before a round of its loop, it is true after it."),
    (Safety, "No assertion can fail from a state that the invariant allows."),
];

/// The share of the time for looking for failures that the exercise does not ask about.
const FOR_CHECKS: f64 = 0.1;

/// SMT-LIB's division by a positive number.
const EUCLID: &str = "#undef mod\n#undef div\n#define mod(a, b) (((a) % (b) + (b)) % (b))\n\
                      #define div(a, b) (((a) - mod(a, b)) / (b))\n";

struct Question<'a> {
    text: &'a str,
    options: &'a entail_c::Options,
    /// In the order of the text.
    loops: Vec<Span>,
    blanks: Vec<ExerciseBlank>,
}

/// The program, read with the answers as its invariants.
struct Annotated<'a> {
    program: &'a Program,
    clauses: &'a Clauses,
}

/// The invariant must rule out the failures of the assertions, and of the checks that are asked for.
pub(super) fn run(
    work: &mut Work,
    text: &str,
    request: &VerifyRequest,
    answers: &[String],
) -> Result<ExerciseAnswer, Failure> {
    let checks = Some(request.checks.clone().unwrap_or_default());
    let options = &verify::c_options(&VerifyRequest { checks, ..request.clone() });
    let program = entail_c::read(text, options)
        .map_err(|fault| Failure::at(Source::Input, fault.locate(text)))?;
    let graph = Arc::new(Graph::new(program));
    let question = Question::new(text, options, &graph)?;
    let answer = if answers.is_empty() {
        question.solve(work, &graph, &work.budget)?;
        ExerciseAnswer { blanks: question.blanks, ..ExerciseAnswer::default() }
    } else {
        expect_answers(answers, &question.blanks)?;
        question.grade(work, answers, &work.budget)
    };
    if answers.is_empty() || answer.grade == ExerciseGrade::Correct {
        verify::c_warnings::of_reading(work, text, &graph);
        verify::c_warnings::of_empty_proofs(work, text, options, &graph.program.caveats.landmarks);
        if request.checks.is_none() {
            warn_of_default_checks(work, text, request);
        }
    }
    Ok(answer)
}

/// A proof of the assertions says little about a program that fails in another way.
fn warn_of_default_checks(work: &mut Work, text: &str, request: &VerifyRequest) {
    let Ok(program) = entail_c::read(text, &verify::c_options(request)) else { return };
    let (graph, budget) = (Arc::new(Graph::new(program)), work.budget.share(FOR_CHECKS));
    if graph.program.sites.iter().all(|site| site.kind.is_claim()) {
        return;
    }
    let findings = check_program(&graph, &Settings::default(), &budget, &mut |_| {});
    for (site, finding) in graph.program.sites.iter().zip(findings) {
        if let (Some(check), Finding::Unsafe(_)) = (verify::c_check_of(site.kind), finding) {
            let message =
                format!("this can {}, which the exercise does not ask about", check.fault());
            work.warn(Source::Input, Fault::new(site.span, message).locate(text));
        }
    }
}

impl<'a> Question<'a> {
    fn new(text: &'a str, options: &'a entail_c::Options, graph: &Graph) -> Result<Self, Failure> {
        let program = &graph.program;
        let meanings = Clauses::new(&mut Pool::new(), graph, Encoding::Bits).meanings;
        if meanings.iter().any(|meaning| !matches!(meaning.role, Role::Loop(_))) {
            return Err(unsolvable("the program recurses, or is too large to inline its calls"));
        }
        let mut loops: Vec<&Loop> = meanings.iter().filter_map(|it| it.as_loop(program)).collect();
        loops.sort_by_key(|it| it.span.start);
        loops.dedup_by_key(|it| it.span);
        if loops.is_empty() {
            return Err(unsolvable("the program reaches no loop"));
        }
        if program.sites.is_empty() {
            return Err(unsolvable("the program has no assertion"));
        }
        let blank = |found: &&Loop| {
            let mut label = format!("Invariant of the loop at line {}", found.line);
            if loops.iter().filter(|other| other.line == found.line).nth(1).is_some() {
                label += &format!(", column {}", found.span.position(text).1);
            }
            let mut names: Vec<_> = found
                .scope
                .iter()
                .map(|&it| program.variables[it].name_in_c().to_string())
                .collect();
            names.dedup();
            ExerciseBlank { label, names, error: None }
        };
        let blanks = loops.iter().map(blank).collect();
        Ok(Question { text, options, loops: loops.iter().map(|it| it.span).collect(), blanks })
    }

    fn grade(&self, work: &Work, answers: &[String], budget: &Budget) -> ExerciseAnswer {
        let (pool, blanks) = (&mut Pool::new(), self.blanks.clone());
        let invariants: Vec<_> =
            self.loops.iter().copied().zip(answers.iter().map(String::as_str)).collect();
        let graph = match entail_c::read_with_invariants(self.text, self.options, &invariants) {
            Ok(program) => Graph::new(program),
            Err((index, fault)) => return unreadable(blanks, index, fault.locate(&answers[index])),
        };
        let clauses = Clauses::new(pool, &graph, Encoding::Bits);
        let (system, blocks) = clauses.system(pool, &Vec::from_iter(0..graph.program.sites.len()));
        let formulas: Vec<_> = (0..system.predicates.len())
            .map(|it| clauses.invariant(pool, &graph, it).unwrap_or(Term::TRUE))
            .collect();
        let mut claims = Vec::new();
        for clause in &system.clauses {
            let kind = match &clause.head {
                None => Safety,
                Some(_) if clauses.returns_to_its_loop(&graph, clause) => Consecution,
                Some(_) => Initiation,
            };
            claims.push(Claim {
                kind,
                condition: Condition::of_clause(pool, &system, &formulas, clause),
            });
        }
        let annotated = Annotated { program: &graph.program, clauses: &clauses };
        let explain = |pool: &Pool, index: usize, witness: &Assignment| {
            let place = (&system.clauses[index], blocks[index]);
            annotated.explain(pool, claims[index].kind, place, witness.model.as_ref()?)
        };
        ExerciseAnswer {
            blanks,
            ..claims::grade(work, pool, &CONDITIONS, &claims, &explain, budget)
        }
    }

    /// Has the engines' invariants, as C, graded as a student's would be.
    fn solve(&self, work: &Work, graph: &Arc<Graph>, budget: &Budget) -> Result<(), Failure> {
        // A proof by unrolling has no invariants, so other engines get their turn.
        for (engine, share) in
            [(Strategy::Auto, 0.3), (Strategy::Invariants, 0.5), (Strategy::Pdr, 0.7)]
        {
            let settings = Settings { engine, threads: 2, ..Settings::default() };
            let (mut answers, mut proofs) = (vec!["1".to_string(); self.loops.len()], Vec::new());
            for finding in check_program(graph, &settings, &budget.share(share), &mut |_| {}) {
                match finding {
                    Finding::Safe(proof) if !proofs.iter().any(|it| Arc::ptr_eq(it, &proof)) => {
                        proofs.push(proof);
                    }
                    Finding::Unsafe(found) => {
                        let line = graph.program.sites[found.site].line;
                        return Err(unsolvable(&format!("the program can fail at line {line}")));
                    }
                    _ => {}
                }
            }
            for invariant in proofs.iter().flat_map(|proof| &proof.invariants) {
                if let Some(index) = self.loops.iter().position(|&it| it == invariant.span) {
                    answers[index] += &format!(" && ({})", invariant.text);
                }
            }
            for text in self.readings(&graph.program) {
                let (loops, blanks) = (self.loops.clone(), self.blanks.clone());
                let question = Question { text: &text, options: self.options, loops, blanks };
                if question.grade(work, &answers, &budget.share(0.4)).grade
                    == ExerciseGrade::Correct
                {
                    return Ok(());
                }
            }
        }
        Err(none_found("C"))
    }

    /// The program, followed by macros that spell the engines' notation in C. Their arithmetic may
    /// be that of the integers, so the second reading widens each variable.
    fn readings(&self, program: &Program) -> [String; 2] {
        let plain = format!("{}\n\n{EUCLID}", self.text);
        let is_name = |name: &str| name.chars().all(|c| c.is_alphanumeric() || c == '_');
        let is_number = |it: &&Variable| it.index.is_none() && !it.scalar.is_float() && !it.pointer;
        let names = program.variables.iter().filter(is_number).map(|it| &it.name);
        let casts = names.filter(|it| is_name(it));
        let casts: String =
            casts.map(|it| format!("#undef {it}\n#define {it} ((long long){it})\n")).collect();
        [plain.clone(), plain + &casts]
    }
}

impl Annotated<'_> {
    fn explain(
        &self,
        pool: &Pool,
        kind: ConditionKind,
        (clause, block): (&Clause, usize),
        model: &Model,
    ) -> Option<(String, Vec<ExerciseState>)> {
        let (region, mut states) = (&self.clauses.regions[block], Vec::new());
        if let Some(start) = clause.body.first() {
            let label = format!("At line {}, invariant true", self.line(start));
            states.push(ExerciseState { label, values: self.values(pool, start, model) });
        }
        let mut choices = Choices::default();
        choices.extend(pool, region, model);
        let types = region.input_variables(pool, model).map(|it| self.program.variables[it].scalar);
        let inputs: Vec<_> =
            types.zip(choices.inputs).map(|(ty, it)| ty.show(ty.wrap(it))).collect();
        let given = match inputs.len() {
            0 => String::new(),
            1 => format!(", given the input {}", inputs[0]),
            _ => format!(", given the inputs {}", inputs.join(", ")),
        };
        let Some(head) = &clause.head else {
            let site = region.goals.iter().find_map(|(goal, &reached)| match *goal {
                Goal::Failure(site) => Evaluator::new(model).truth(pool, reached)?.then_some(site),
                Goal::Branch(..) => None,
            });
            let line = self.program.sites[site?].line;
            let subject = match clause.body.is_empty() {
                true => "Before any loop,",
                false => "The invariant allows a state from which",
            };
            return Some((format!("{subject} the program fails at line {line}{given}."), states));
        };
        let line = self.line(head);
        let label = format!(
            "{} line {line}, invariant false",
            match kind {
                Consecution => "Back at",
                _ => "On reaching",
            }
        );
        states.push(ExerciseState { label, values: self.values(pool, head, model) });
        let sentence = match kind {
            Consecution => {
                format!("A round of the loop at line {line} can make its invariant false{given}.")
            }
            _ => format!("The invariant can be false when line {line} is reached{given}."),
        };
        Some((sentence, states))
    }

    fn line(&self, at: &Application) -> usize {
        self.clauses.meanings[at.predicate].as_loop(self.program).map_or(0, |it| it.line)
    }

    /// Of the variables that the invariant or the rest of the run reads.
    fn values(&self, pool: &Pool, at: &Application, model: &Model) -> NamedValues {
        let (meaning, mut evaluator) =
            (&self.clauses.meanings[at.predicate], Evaluator::new(model));
        let scope = meaning.as_loop(self.program).map_or(&[][..], |it| &it.scope);
        let mut values = NamedValues::new();
        for (&(id, _), &argument) in meaning.variables.iter().zip(&at.arguments) {
            let variable = &self.program.variables[id];
            let name = match variable.owner {
                _ if variable.hidden => format!("({})", variable.name),
                Some(owner) if !scope.contains(&id) => {
                    format!("{}::{}", self.program.functions[owner].name, variable.name)
                }
                _ => variable.name.clone(),
            };
            let text = |ty: Scalar, value: &Value| ty.show(ty.wrap(word(value)));
            match (evaluator.value(pool, argument), variable.index) {
                (Some(Value::Array(array)), Some(index)) => {
                    for (at, element) in array.entries() {
                        let name = format!("{name}[{}]", text(index, at));
                        values.insert(name, text(variable.scalar, element));
                    }
                    values.insert(format!("{name}[other]"), text(variable.scalar, array.default()));
                }
                (Some(value), _) => _ = values.insert(name, text(variable.scalar, value)),
                (None, _) => {}
            }
        }
        values
    }
}

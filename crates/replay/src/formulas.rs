//! The evidence of `implies`, `simplify`, `trim` and `mpa`.

use std::collections::BTreeMap;

use entail_api::{
    Direction, Guarantee, ImpliesAnswer, ImpliesVerdict, MpaAnswer, Request, Satisfiability,
    SimplifyAnswer, Source, TrimAnswer,
};
use entail_logic::smtlib::stated_length;
use entail_logic::{Op, Pool, Term, read_formula, read_formulas, read_query};
use entail_solver::Context;

use super::{Checked, Doubt, Examiner};
use entail_work::conditions::Read;
use entail_work::input;

impl Examiner {
    /// The request's input, and then its other formula if it has one.
    pub(super) fn formulas(
        &mut self,
        request: &Request,
        read: Option<&Read>,
    ) -> Result<Vec<Term>, Doubt> {
        if let Some(read) = read {
            return Ok((0..read.conditions.texts.len())
                .map(|it| read.condition(it).truth)
                .collect());
        }
        let texts = [Source::Input, Source::Other].map(|source| request.text(source));
        let texts: Vec<&str> = texts.into_iter().flatten().collect();
        let read = read_formulas(&mut self.pool, &texts, input::notation(request));
        let read = read.map_err(|(_, error)| Doubt::unreadable("the input", &error.message))?;
        Ok(read.iter().map(|formula| formula.term).collect())
    }

    pub(super) fn formula(&mut self, what: &str, script: &str) -> Result<Term, Doubt> {
        let read = read_formula(&mut self.pool, script);
        Ok(read.map_err(|error| Doubt::unreadable(what, &error.message))?.term)
    }

    fn separates(&mut self, holding: Term, failing: Term) -> Term {
        let negation = self.pool.not(failing);
        self.pool.app(Op::And, &[holding, negation])
    }

    pub(super) fn implications(
        &mut self,
        request: &Request,
        answer: &ImpliesAnswer,
    ) -> Result<(), Doubt> {
        let read = self.conditions(request)?;
        let [a, b] = self.formulas(request, read.as_ref())?[..] else {
            return Err(Doubt::refuted("formula B is missing"));
        };
        self.direction("A implies B", [a, b], &answer.forward);
        self.direction("B implies A", [b, a], &answer.backward);
        Ok(())
    }

    fn direction(&mut self, subject: &str, [from, to]: [Term; 2], direction: &Direction) {
        match direction.verdict {
            ImpliesVerdict::Unknown => {}
            ImpliesVerdict::Fails => {
                let counterexample = self.separates(from, to);
                let checked = self.model(counterexample, direction.model.as_ref());
                self.record(subject, checked);
            }
            ImpliesVerdict::Holds => {
                let checked = self.certificate(direction.certificate.as_deref(), &[from, to]);
                self.record(format!("the certificate that {subject}"), checked);
            }
        }
        if let Some(interpolant) = &direction.interpolant {
            let checked = self.formula("it", &interpolant.output).and_then(|between| {
                self.follows(from, between, "the premise does not imply it")?;
                self.follows(between, to, "it does not imply the conclusion")?;
                self.certificate(Some(&interpolant.certificate), &[from, between, to])?;
                Ok("it was proved anew to lie between the two formulas")
            });
            self.record(format!("the interpolant for {subject}"), checked);
        }
    }

    pub(super) fn simplification(
        &mut self,
        request: &Request,
        answer: &SimplifyAnswer,
    ) -> Result<(), Doubt> {
        let read = self.conditions(request)?;
        let formulas = self.formulas(request, read.as_ref())?;
        let (input, output) = (formulas[0], self.formula("the output", &answer.output)?);
        let is_measured = stated_length(&answer.output) == answer.after.chars;
        Doubt::unless(is_measured, "the output does not have the stated length")?;
        let has_goal = formulas.len() == 2;
        Doubt::unless(answer.needed.is_some() == has_goal, "the result is for another goal")?;
        let checked = self.guarantee([input, output], answer.guarantee, &answer.kept);
        let checked = checked.and_then(|how| match formulas.get(1) {
            Some(&goal) => self.follows(output, goal, "it does not imply the goal").map(|()| how),
            None => Ok(how),
        });
        self.record("the output", checked);
        self.code(read, output, answer)?;
        if input != output {
            let checked = self.certificate(Some(&answer.certificate), &[input, output]);
            self.record("the certificate", checked);
        }
        if answer.admitted.is_some() {
            let newly = self.separates(output, input);
            let checked = self.model(newly, answer.admitted.as_ref());
            self.record("what the output admits", checked);
        }
        Ok(())
    }

    fn guarantee(
        &mut self,
        [input, output]: [Term; 2],
        guarantee: Guarantee,
        kept: &[String],
    ) -> Checked {
        self.follows(input, output, "the input does not imply it")?;
        match guarantee {
            Guarantee::Weaker => Ok("it was proved anew to follow from the input"),
            Guarantee::Equivalent => {
                self.follows(output, input, "it does not imply the input")?;
                Ok("it was proved anew to be equivalent to the input")
            }
            Guarantee::Projection => {
                let pool = &mut self.pool;
                let mut dropped = pool.constants(&[input]);
                dropped.retain(|&constant| {
                    let name = pool.as_variable(constant).map(|symbol| pool.name(symbol));
                    !kept.iter().any(|kept| Some(kept.as_str()) == name)
                });
                let otherwise = "it allows more values of the kept symbols";
                self.check(otherwise, |it, pool| it.projection(pool, [input, output], &dropped))?;
                Ok("it was proved anew to be exact on the kept symbols")
            }
        }
    }

    /// That the rows belong to the messages is for the new run to show.
    pub(super) fn trimmed(&mut self, answer: &TrimAnswer) -> Result<(), Doubt> {
        let formulas = answer.messages.iter().flat_map(|message| &message.formulas);
        for (number, formula) in (1..).zip(formulas) {
            let Some(evidence) = formula.evidence.as_ref().filter(|it| it.input != it.output)
            else {
                continue;
            };
            // Two messages may give one name two sorts.
            (self.context, self.pool) = (Context::new(), Pool::new());
            let input = self.formula("a row's input", &evidence.input)?;
            let output = self.formula("a row's output", &evidence.output)?;
            let checked = self.follows(input, output, "its input does not imply its output");
            let checked = checked.and_then(|()| match input == output {
                true => Ok("it is only reprinted"),
                false => self.certificate(Some(&evidence.certificate), &[input]),
            });
            self.record(format!("formula {number}"), checked);
        }
        Ok(())
    }

    pub(super) fn predicates(
        &mut self,
        request: &Request,
        answer: &MpaAnswer,
    ) -> Result<(), Doubt> {
        let (list, notation) = (request.text(Source::Predicates), input::notation(request));
        let query = match self.conditions(request)? {
            Some(read) => read.query(&mut self.pool),
            None => read_query(&mut self.pool, &request.input, list, notation)
                .map_err(|(_, error)| Doubt::unreadable("the input", &error.message))?,
        };
        let is_complete = query.predicates.len() == answer.predicates.len();
        Doubt::unless(is_complete, "the input has other predicates")?;

        let mut witnessed = BTreeMap::<usize, Vec<Term>>::new();
        let mut ruled_out = Vec::new();
        for (&(term, _), predicate) in query.predicates.iter().zip(&answer.predicates) {
            let negation = self.pool.not(term);
            for (index, term) in [(predicate.witness, term), (predicate.counter_witness, negation)]
            {
                index.into_iter().for_each(|index| witnessed.entry(index).or_default().push(term));
            }
            ruled_out.extend((predicate.verdict == Satisfiability::Unsat).then_some(term));
        }
        for (index, terms) in witnessed {
            let all = self.pool.and(terms.into_iter().chain([query.context]));
            let checked = self.model(all, answer.witness(index).as_ref());
            self.record(format!("witness {}", index.saturating_add(1)), checked);
        }
        if answer.context == Some(Satisfiability::Unsat) {
            let checked = self.follows(query.context, Term::FALSE, "it is satisfiable");
            self.record("the context", checked.map(|()| "it was proved unsatisfiable anew"));
        }
        if answer.certificate.is_some() || !ruled_out.is_empty() {
            let checked = self.certificate(answer.certificate.as_deref(), &[query.context]);
            self.record("the certificate", checked);
        }
        Ok(())
    }
}

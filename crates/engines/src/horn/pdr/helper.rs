//! A worker in another process, and the clauses in the form in which they get there.

use entail_logic::smtlib::{Printer, Reader, Syntax, term_text};
use entail_logic::{Pool, Term};
use entail_systems::{Application, Clause, HornSystem, Predicate};
use serde::{Deserialize, Serialize};

use super::worker::Worker;
use crate::Channel;

/// A predicate's position, and its arguments.
type ApplicationText = (usize, Vec<String>);

#[derive(Serialize, Deserialize)]
pub(super) struct Briefing {
    seed: u32,
    declarations: String,
    /// Each name with its parameters.
    predicates: Vec<(String, Vec<String>)>,
    /// Each body, constraint and head.
    clauses: Vec<(Vec<ApplicationText>, String, Option<ApplicationText>)>,
}

/// Works for a search elsewhere, until that hangs up.
pub fn help(channel: Channel) {
    let mut pool = Pool::new();
    let Some(briefing) = channel.briefing::<Briefing>() else { return };
    let Some(system) = briefing.read(&mut pool) else { return };
    let mut worker = Worker::new(pool, system, briefing.seed);
    channel.serve(|task, budget| worker.perform(task, budget));
}

impl Briefing {
    pub fn new(pool: &Pool, system: &HornSystem, seed: u32) -> Briefing {
        let texts = |terms: &[Term]| crate::wire::encode(pool, terms);
        let applied = |it: &Application| (it.predicate, texts(&it.arguments));
        let clause = |it: &Clause| {
            let body = it.body.iter().map(applied).collect();
            (body, term_text(pool, it.constraint), it.head.as_ref().map(applied))
        };
        let predicates = system.predicates.iter();
        let parameters = predicates.clone().flat_map(|it| it.parameters.iter().copied());
        let terms: Vec<Term> =
            system.clauses.iter().flat_map(Clause::terms).chain(parameters).collect();
        Briefing {
            seed,
            declarations: Printer::new(pool, &terms).preamble(),
            predicates: predicates.map(|it| (it.name.clone(), texts(&it.parameters))).collect(),
            clauses: system.clauses.iter().map(clause).collect(),
        }
    }

    fn read(&self, pool: &mut Pool) -> Option<HornSystem> {
        let reader = &mut Reader::new(pool);
        for command in Syntax::parse(&self.declarations).ok()?.top_level() {
            reader.command(command).ok()?;
        }
        let mut system = HornSystem::default();
        for (name, parameters) in &self.predicates {
            let parameters = terms(reader, parameters)?;
            system.predicates.push(Predicate { name: name.clone(), parameters });
        }
        for (body, constraint, head) in &self.clauses {
            let constraint = term(reader, constraint)?;
            let mut applied = |(predicate, arguments): &ApplicationText| {
                Some(Application { predicate: *predicate, arguments: terms(reader, arguments)? })
            };
            let body = body.iter().map(&mut applied).collect::<Option<_>>()?;
            let head = if let Some(head) = head { Some(applied(head)?) } else { None };
            system.clauses.push(Clause { body, constraint, head });
        }
        Some(system)
    }
}

fn terms(reader: &mut Reader, texts: &[String]) -> Option<Vec<Term>> {
    texts.iter().map(|text| term(reader, text)).collect()
}

fn term(reader: &mut Reader, text: &str) -> Option<Term> {
    reader.term(Syntax::parse(text).ok()?.top_level().next()?).ok()
}

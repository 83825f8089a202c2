//! C: a verdict for each assertion and each requested check, with the views of the program.

mod dss;
mod failure;
mod recheck;
mod views;

use std::sync::Arc;

use entail_api::{
    Answer, CCheck, CDetails, CInvariant, DataModel, Failure, Language, Options, Place, Property,
    Safety, Source, VerifyAnswer,
};
use entail_c::automaton::{Site, SiteKind};
use entail_c::horn::Graph;
use entail_verify::c::dss::{Threads, check_program as synthesise};
use entail_verify::c::{Finding, Proof, check_program, unreachable_branches};
use entail_verify::{Engine, Settings};

pub(super) use self::recheck::recheck;
use super::pacing::Pacing;
use super::places::Places;
use super::recording::Narrator;
use crate::{Work, input};

/// The share of the time for the check `unreachable`.
const FOR_BRANCHES: f64 = 0.25;
const NAME_CHARS: usize = 60;
/// The failures after so many get no trace, since each trace has a harness of the program's size.
const MOST_TRACES: usize = 20;

struct Subject<'a> {
    text: &'a str,
    options: entail_c::Options,
    graph: Arc<Graph>,
    places: Places<'a>,
    unreachable: Vec<Place>,
    /// Of `unreachable`.
    certificate: Option<String>,
}

pub(super) fn run(
    work: &mut Work,
    text: &str,
    request: &Options,
    settings: &Settings,
) -> Result<VerifyAnswer, Failure> {
    let (options, mut pacing) = (options(request), Pacing::new(&work.budget));
    let program = entail_c::read(text, options)
        .map_err(|fault| input::failure(Source::Input, fault.locate(text)))?;
    let (graph, places) = (Arc::new(Graph::new(program)), Places::new(text));
    let mut subject =
        Subject { text, options, graph, places, unreachable: Vec::new(), certificate: None };
    if request.checks.contains(&CCheck::Unreachable) {
        work.stage("Looking for unreachable branches");
        let budget = work.budget.share(FOR_BRANCHES);
        if let Some((edges, script)) = unreachable_branches(&work.context, &subject.graph, &budget)
        {
            let spans = views::dead_code(&subject.graph.program, &edges);
            subject.unreachable = spans.into_iter().map(|span| subject.places.of(span)).collect();
            subject.certificate = Some(script);
        }
    }
    work.stage("Searching for invariants or a failing run");
    let mut progress = |findings: &[Finding]| {
        pacing.report(|| work.offer(Answer::Verify(subject.answer(findings))));
    };
    let (graph, budget) = (&subject.graph, &work.budget);
    let (findings, log) = if settings.engine == Engine::Dss {
        let crew = &mut Threads::start(graph, settings, budget);
        let (findings, log) = synthesise(graph, settings, crew, budget, &mut progress);
        (findings, Some(log))
    } else {
        (check_program(graph, settings, budget, &mut progress), None)
    };
    let mut answer = subject.answer(&findings);
    if let Some(details) = &mut answer.c {
        details.functions = views::functions(&subject.graph.program);
        details.clauses = views::clauses(&subject.graph);
        details.dss = log.map(|log| dss::details(&graph.program, settings, log));
    }
    answer.recording = settings.recorder.take().map(|tape| {
        let names = graph.program.sites.iter().map(|site| subject.property(site).name).collect();
        Narrator::new(settings.engine, Language::C, names).tell(tape)
    });
    Ok(answer)
}

pub(crate) fn options(request: &Options) -> entail_c::Options {
    let has = |check| request.checks.contains(&check);
    entail_c::Options {
        data_model: match request.data_model.unwrap_or_default() {
            DataModel::Ilp32 => entail_c::DataModel::Ilp32,
            DataModel::Lp64 => entail_c::DataModel::Lp64,
        },
        checks: entail_c::Checks {
            overflow: has(CCheck::Overflow),
            division: has(CCheck::Division),
            bounds: has(CCheck::Bounds),
            null: has(CCheck::Null),
        },
    }
}

impl Subject<'_> {
    fn answer(&self, findings: &[Finding]) -> VerifyAnswer {
        let program = &self.graph.program;
        let mut sites: Vec<(&Site, &Finding)> = program.sites.iter().zip(findings).collect();
        sites.sort_by_key(|(site, _)| site.span.start);
        let (mut properties, mut proofs, mut traces) = (Vec::new(), Vec::<&Arc<Proof>>::new(), 0);
        for (site, finding) in sites {
            let mut property = self.property(site);
            match finding {
                Finding::Safe(proof) => {
                    (property.verdict, property.engine) = (Safety::Safe, Some(proof.engine.into()));
                    if !proofs.iter().any(|known| Arc::ptr_eq(known, proof)) {
                        proofs.push(proof);
                    }
                }
                Finding::Unsafe(found) => {
                    (property.verdict, property.engine) =
                        (Safety::Unsafe, Some(found.engine.into()));
                    traces += 1;
                    if traces <= MOST_TRACES {
                        property.trace = Some(self.trace(&found.run));
                        property.failure = Some(self.failure(found));
                    }
                }
                Finding::Unknown(reason) => property.reason = Some(reason.clone()),
            }
            properties.push(property);
        }
        let invariants = proofs.iter().flat_map(|proof| &proof.invariants).map(|it| CInvariant {
            kind: it.kind.into(),
            function: program.functions[it.function].name.clone(),
            place: self.places.of(it.span),
            text: it.text.clone(),
        });
        let details = CDetails {
            semantics: self.semantics(),
            invariants: invariants.collect(),
            unreachable: self.unreachable.clone(),
            ..CDetails::default()
        };
        let scripts = proofs.iter().map(|proof| &proof.certificate).chain(&self.certificate);
        let mut certificate = scripts.cloned().reduce(|all, next| all + "(reset)\n" + &next);
        if findings.is_empty() {
            certificate = certificate.or_else(|| Some(views::empty_certificate()));
        }
        VerifyAnswer { c: Some(details), ..VerifyAnswer::new(Language::C, properties, certificate) }
    }

    fn property(&self, site: &Site) -> Property {
        let source = views::one_line(site.span.of(self.text), NAME_CHARS);
        let (kind, name) = match site.kind {
            SiteKind::Assertion | SiteKind::ErrorCall | SiteKind::ErrorLabel => {
                ("assertion", source)
            }
            SiteKind::Overflow => (CCheck::Overflow.name(), format!("no overflow in {source}")),
            SiteKind::DivisionByZero => {
                (CCheck::Division.name(), format!("no division by zero in {source}"))
            }
            SiteKind::Bounds => (CCheck::Bounds.name(), format!("index within bounds in {source}")),
            SiteKind::NullDereference => {
                (CCheck::Null.name(), format!("no null pointer in {source}"))
            }
        };
        let place = Some(self.places.of(site.span));
        Property { name, kind: kind.into(), place, ..Property::default() }
    }

    fn semantics(&self) -> String {
        let model = match self.options.data_model {
            entail_c::DataModel::Ilp32 => "ILP32",
            entail_c::DataModel::Lp64 => "LP64",
        };
        let overflow = if self.options.checks.overflow { "is a failure" } else { "wraps" };
        format!(
            "Integers are the machine's ({model}), signed overflow {overflow}, uninitialised \
             variables hold any value, and a run ends at its first failure."
        )
    }
}

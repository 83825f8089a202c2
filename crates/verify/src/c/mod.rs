//! C: a verdict for each assertion and each requested check, with the views of the program.

mod dss;
mod failure;
mod views;
pub mod warnings;

use std::collections::HashSet;
use std::sync::Arc;

use entail_api::{
    Answer, CCheck, CDetails, CHeader, CInvariant, CSpec, DataModel, Failure, Language, Place,
    Property, Safety, Source, VerifyAnswer, VerifyRequest,
};
use entail_c::automaton::{Site, SiteId, SiteKind};
use entail_c::horn::{Goal, Graph};
use entail_check::Script;
use entail_engines::{Settings, Strategy};
use entail_logic::{Fault, Span};
use entail_verify_c::dss::{Threads, check_program as synthesise};
use entail_verify_c::{Finding, Proof, check_program, unreachable_branches};

pub use self::failure::inputs;
use super::packing::packed;
use super::places::Places;
use super::recording::Narrator;
use super::witness;
use entail_work::Work;
use entail_work::pacing::Pacing;

/// The share of the time for the check `unreachable`.
const FOR_BRANCHES: f64 = 0.25;
const NAME_CHARS: usize = 60;
/// The failures after so many get no trace, since each takes a harness and a path formula to make.
const MOST_TRACES: usize = 20;

pub struct Subject<'a> {
    text: &'a str,
    options: entail_c::Options,
    pub graph: Arc<Graph>,
    places: Places<'a>,
    request: &'a VerifyRequest,
    /// The assertions that no run gets to.
    unreached: Vec<Span>,
    unreachable: Vec<Place>,
    /// Of `unreachable`.
    certificate: Option<Script>,
}

pub(super) fn run(
    work: &mut Work,
    text: &str,
    request: &VerifyRequest,
    settings: &Settings,
) -> Result<VerifyAnswer, Failure> {
    if request.spec == Some(CSpec::Termination) || request.c_checks().contains(&CCheck::Termination)
    {
        return Err(Failure::input("checking `termination` is not supported"));
    }
    let mut pacing = Pacing::new(&work.budget);
    let mut subject = Subject::read(text, request)
        .map_err(|fault| Failure::at(Source::Input, fault.locate(text)))?;
    warnings::of_reading(work, text, &subject.graph);
    if request.c_checks().contains(&CCheck::Unreachable) {
        work.stage("Looking for unreachable branches");
        let budget = work.budget.share(FOR_BRANCHES);
        if let Some(dead) = unreachable_branches(&work.context, &subject.graph, &budget) {
            let edge = |goal: &Goal| {
                if let Goal::Branch(function, edge) = *goal { Some((function, edge)) } else { None }
            };
            let edges: Vec<_> = dead.goals.iter().filter_map(edge).collect();
            let spans = views::dead_code(&subject.graph.program, &edges);
            subject.unreachable = spans.into_iter().map(|span| subject.places.of(span)).collect();
            subject.certificate = Some(dead.into_witness().script);
        }
    }
    work.stage("Searching for invariants or a failing run");
    let mut progress = |findings: &[Finding]| {
        pacing.report(|| work.offer(Answer::Verify(subject.answer(work, findings))));
    };
    let (graph, budget) = (&subject.graph.clone(), &work.budget);
    let (findings, log) = if settings.engine == Strategy::Dss {
        let crew = &mut Threads::start(graph, settings, budget);
        let (findings, log) = synthesise(graph, settings, crew, budget, &mut progress);
        (findings, Some(log))
    } else {
        (check_program(graph, settings, budget, &mut progress), None)
    };
    // Under a `spec`, that no run gets somewhere is what the user asks.
    if request.spec.is_none() {
        let sites = graph.program.sites.iter().zip(&findings);
        let open = sites.filter(|it| it.0.kind.is_claim() && !matches!(it.1, Finding::Safe(_)));
        let open: HashSet<_> = open.map(|(site, _)| (site.span.start, site.span.end)).collect();
        let mut landmarks = graph.program.caveats.landmarks.clone();
        landmarks.retain(|it| !open.contains(&(it.claim.start, it.claim.end)));
        subject.unreached = warnings::of_empty_proofs(work, text, &subject.options, &landmarks);
    }
    let mut answer = subject.answer(work, &findings);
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

pub(super) fn warn_as_safe(work: &mut Work, text: &str, request: &VerifyRequest) {
    let Ok(Subject { graph, options, .. }) = Subject::read(text, request) else { return };
    warnings::of_reading(work, text, &graph);
    if request.spec.is_none() {
        warnings::of_empty_proofs(work, text, &options, &graph.program.caveats.landmarks);
    }
}

pub fn options(request: &VerifyRequest) -> entail_c::Options {
    let checks = request.c_checks();
    let has = |check| checks.contains(&check);
    let spec = request.spec.and_then(|spec| match spec {
        CSpec::UnreachCall => Some(entail_c::Spec::UnreachCall),
        CSpec::NoOverflow => Some(entail_c::Spec::NoOverflow),
        CSpec::ValidMemsafety => Some(entail_c::Spec::ValidMemsafety),
        CSpec::Termination => None,
    });
    let chosen = entail_c::Checks {
        overflow: has(CCheck::Overflow),
        division: has(CCheck::Division),
        bounds: has(CCheck::Bounds),
        null: has(CCheck::Null),
        shift: has(CCheck::Shift),
        memory: has(CCheck::Memory),
        leak: has(CCheck::Leak),
    };
    let header = |it: &CHeader| entail_c::Header { name: it.name.clone(), text: it.text.clone() };
    entail_c::Options {
        data_model: match request.data_model.unwrap_or_default() {
            DataModel::Ilp32 => entail_c::DataModel::Ilp32,
            DataModel::Lp64 => entail_c::DataModel::Lp64,
        },
        checks: spec.map_or(chosen, entail_c::Spec::checks),
        spec,
        headers: request.headers.iter().map(header).collect(),
    }
}

/// The check that a site belongs to, unless the program states it.
pub fn check_of(kind: SiteKind) -> Option<CCheck> {
    match kind {
        SiteKind::Overflow => Some(CCheck::Overflow),
        SiteKind::DivisionByZero => Some(CCheck::Division),
        SiteKind::Bounds => Some(CCheck::Bounds),
        SiteKind::NullDereference => Some(CCheck::Null),
        SiteKind::Memory => Some(CCheck::Memory),
        SiteKind::Shift => Some(CCheck::Shift),
        SiteKind::Leak => Some(CCheck::Leak),
        SiteKind::Assertion
        | SiteKind::ErrorCall
        | SiteKind::ErrorLabel
        | SiteKind::Limit
        | SiteKind::Probe(_) => None,
    }
}

impl<'a> Subject<'a> {
    pub fn read(text: &'a str, request: &'a VerifyRequest) -> Result<Subject<'a>, Fault> {
        let options = options(request);
        let (graph, places) =
            (Arc::new(Graph::new(entail_c::read(text, &options)?)), Places::new(text));
        let (unreached, unreachable, certificate) = Default::default();
        Ok(Subject { text, options, graph, places, request, unreached, unreachable, certificate })
    }

    /// Those that are properties, in the order of the text.
    pub fn listed_sites(&self) -> Vec<SiteId> {
        let sites = &self.graph.program.sites;
        (0..sites.len()).filter(|&site| sites[site].kind != SiteKind::Limit).collect()
    }

    /// The details that say what was checked.
    pub fn scope(&self) -> CDetails {
        let checks = self.request.spec.is_none().then(|| self.request.c_checks());
        let is_off = |check: &CCheck| checks.as_ref().is_some_and(|it| !it.contains(check));
        let unchecked = CCheck::DEFAULT.into_iter().filter(is_off).collect();
        CDetails { unchecked, checks, spec: self.request.spec, ..CDetails::default() }
    }

    /// Why no proof counts, unless it is proved that no run goes beyond what we model.
    fn beyond_the_model(&self, findings: &[Finding]) -> Option<String> {
        let limit =
            self.graph.program.sites.iter().position(|site| site.kind == SiteKind::Limit)?;
        match &findings[limit] {
            Finding::Safe(_) => None,
            Finding::Unsafe(found) => {
                let line = self.places.of(found.story.run.ended_at).line;
                Some(format!(
                    "at line {line} a run goes beyond what is modelled of addresses, calls or the library"
                ))
            }
            Finding::Unknown(reason) => Some(reason.to_string()),
        }
    }

    fn answer(&self, work: &Work, findings: &[Finding]) -> VerifyAnswer {
        let (program, beyond) = (&self.graph.program, self.beyond_the_model(findings));
        let sites =
            self.listed_sites().into_iter().map(|site| (&program.sites[site], &findings[site]));
        let (mut properties, mut proofs, mut traces) = (Vec::new(), Vec::<&Arc<Proof>>::new(), 0);
        for (site, finding) in sites {
            let mut property = self.property(site);
            match finding {
                Finding::Safe(_) if beyond.is_some() => property.reason.clone_from(&beyond),
                Finding::Safe(proof) => {
                    (property.verdict, property.engine) = (Safety::Safe, Some(proof.engine.into()));
                    property.unreached =
                        site.kind.is_claim() && self.unreached.contains(&site.span);
                    if !proofs.iter().any(|known| Arc::ptr_eq(known, proof)) {
                        proofs.push(proof);
                    }
                }
                Finding::Unsafe(found) => {
                    (property.verdict, property.engine) =
                        (Safety::Unsafe, Some(found.engine.into()));
                    traces += 1;
                    if traces <= MOST_TRACES {
                        property.trace = Some(self.trace(&found.story));
                        property.failure = Some(self.failure(found));
                    }
                }
                Finding::Unknown(reason) => property.reason = Some(reason.to_string()),
            }
            properties.push(property);
        }
        let limits =
            program.sites.iter().zip(findings).filter(|(site, _)| site.kind == SiteKind::Limit);
        for (_, finding) in limits {
            if let Finding::Safe(proof) = finding
                && !proofs.iter().any(|known| Arc::ptr_eq(known, proof))
            {
                proofs.push(proof);
            }
        }
        let witnesses = proofs.iter().map(|proof| witness::of_unreached(&proof.checked)).collect();
        // Properties that were tried apart may have come to the same proof.
        let mut said = HashSet::new();
        proofs.retain(|&proof| said.insert(proof.checked.script.text()));
        let mut said = HashSet::new();
        let invariants = proofs.iter().flat_map(|proof| &proof.invariants);
        let invariants =
            invariants.filter(|&it| said.insert((it.kind, it.function, it.span.start, &it.text)));
        let invariants = invariants.map(|it| CInvariant {
            kind: it.kind.into(),
            function: program.functions[it.function].name.clone(),
            place: self.places.of(it.span),
            text: it.text.clone(),
        });
        let details = CDetails {
            semantics: self.semantics(),
            assumptions: program.caveats.assumptions.clone(),
            invariants: invariants.collect(),
            unreachable: self.unreachable.clone(),
            ..self.scope()
        };
        let scripts = proofs.iter().map(|proof| &proof.checked.script).chain(&self.certificate);
        let nothing = || Script::of_no_claim("The program has no place at which it could fail.");
        let script = Script::joined(scripts).or_else(|| findings.is_empty().then(nothing));
        let answer = VerifyAnswer::new(Language::C, properties, script.map(|it| work.showing(&it)));
        VerifyAnswer { c: Some(details), witnesses, ..packed(answer) }
    }

    pub fn property(&self, site: &Site) -> Property {
        let source = views::one_line(site.span.of(self.text), NAME_CHARS);
        let check = check_of(site.kind);
        let name = match check {
            Some(CCheck::Overflow) => format!("no overflow in {source}"),
            Some(CCheck::Division) => format!("no division by zero in {source}"),
            Some(CCheck::Bounds) => format!("index within bounds in {source}"),
            Some(CCheck::Null) => format!("no null pointer in {source}"),
            Some(CCheck::Memory) => format!("valid use of memory in {source}"),
            Some(CCheck::Leak) => format!("no leak of {source}"),
            Some(CCheck::Shift) => format!("no undefined shift in {source}"),
            _ => source,
        };
        let kind = check.map_or("assertion", CCheck::name);
        let place = Some(self.places.of(site.span));
        Property { name, kind: kind.into(), place, ..Property::default() }
    }

    fn semantics(&self) -> String {
        let model = match self.options.data_model {
            entail_c::DataModel::Ilp32 => "ILP32",
            entail_c::DataModel::Lp64 => "LP64",
        };
        let checks = self.options.checks;
        let overflow = if checks.overflow { "is a failure" } else { "wraps" };
        let unchecked = [
            (!checks.division, " A division by zero ends the run."),
            (!checks.shift, " A shift's count is taken modulo the width."),
            (!checks.bounds || !checks.null, " Runs are taken to make no invalid access."),
        ];
        let unchecked: String = unchecked.iter().filter(|it| it.0).map(|it| it.1).collect();
        format!(
            "Integers are the machine's ({model}), signed overflow {overflow}, uninitialised \
             variables hold any value, and a run ends at its first failure.{unchecked}"
        )
    }
}

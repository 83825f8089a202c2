//! A failing run as users see it: its steps with the variables, its inputs and its harness.

use std::collections::BTreeMap;

use entail_api::{CFailure, CStep, NamedValues, Step};
use entail_c::Run;
use entail_c::automaton::{Action, Program, SiteKind, Variable, VariableId, Word};
use entail_c::horn::path_formula;
use entail_logic::{Pool, smtlib};
use entail_verify::c::Counterexample;

use super::{Subject, views};

/// A trace keeps its last steps: at most so many, with at most so many values in all.
const MOST_STEPS: usize = 500;
const MOST_VALUES: usize = 30_000;
/// Of each array, the elements that were written last.
const MOST_ELEMENTS: usize = 16;
const TEXT_CHARS: usize = 80;

type Frame = BTreeMap<VariableId, Vec<(Option<Word>, Word)>>;

impl Subject<'_> {
    pub(super) fn failure(&self, found: &Counterexample) -> CFailure {
        let (run, mut pool) = (&found.run, Pool::new());
        let edges: Vec<_> = run.trace.iter().map(|step| (step.function, step.edge)).collect();
        let formula =
            is_whole(run).then(|| path_formula(&mut pool, &self.graph, &edges, found.site));
        // The harness needs no sanitizer but the one that reports this failure.
        let kind = self.graph.program.sites[found.site].kind;
        let checks = entail_c::Checks {
            overflow: kind == SiteKind::Overflow,
            division: kind == SiteKind::DivisionByZero,
            bounds: kind == SiteKind::Bounds,
            memory: kind == SiteKind::Memory,
            null: kind == SiteKind::NullDereference,
            shift: kind == SiteKind::Shift
                || kind == SiteKind::Overflow && self.options.spec.is_some(),
        };
        let options = entail_c::Options { checks, ..self.options };
        CFailure {
            inputs: run.inputs.iter().map(|&(scalar, word)| scalar.show(word)).collect(),
            harness: entail_c::harness(self.text, options, &run.inputs).unwrap_or_default(),
            uses_indeterminate: !found.is_portable,
            steps: skipped(run) + self.statements(run).len() as u64,
            path_formula: formula
                .flatten()
                .map(|formula| smtlib::script(&pool, formula) + "(check-sat)\n"),
            ..CFailure::default()
        }
    }

    /// For each statement or condition that the trace runs, the position of its last edge.
    fn statements(&self, run: &Run) -> Vec<usize> {
        let edge = |at: usize| {
            let step = run.trace.get(at)?;
            Some((&self.graph.program.functions[step.function].edges[step.edge], step.depth))
        };
        let ends_statement = |&at: &usize| {
            let Some((this, depth)) = edge(at).filter(|it| it.0.line > 0) else { return false };
            let is_jump = matches!(&this.action, Action::Assume(_)) && this.branch.is_none();
            let starts_main = depth == 0 && this.span.of(self.text) == "main";
            let goes_on = edge(at + 1).is_some_and(|(next, next_depth)| {
                next.span == this.span
                    && next_depth == depth
                    && !matches!(next.action, Action::Assume(_))
            });
            !is_jump && !starts_main && (this.branch.is_some() || !goes_on)
        };
        (0..run.trace.len()).filter(ends_statement).collect()
    }

    pub(super) fn trace(&self, run: &Run) -> Vec<Step> {
        let (program, statements) = (&self.graph.program, self.statements(run));
        let shown = program.variables.iter().filter(|variable| !variable.hidden).count();
        let most = (MOST_VALUES / shown.max(1)).clamp(MOST_STEPS / 10, MOST_STEPS);
        let first = statements.len().saturating_sub(most);
        let mut wanted = statements.iter().enumerate().skip(first).peekable();
        // The globals, then the locals at each depth.
        let mut frames = vec![Frame::new(); run.trace.first().map_or(0, |step| step.depth) + 2];
        for &(variable, value) in &run.before_trace {
            let depth = frames.len() - 2;
            write(program, &mut frames, depth, (variable, None, value));
        }
        let mut steps = Vec::new();
        for (position, step) in run.trace.iter().enumerate() {
            let function = &program.functions[step.function];
            let edge = &function.edges[step.edge];
            frames.resize(step.depth + 2, Frame::new());
            let enters = matches!(&edge.action, Action::Call { results, .. }
                if step.writes.first().is_none_or(|it| !results.contains(&it.variable)));
            if let Action::Uninitialised(variable) | Action::Fill(variable, _) = edge.action {
                frames[step.depth + 1].remove(&variable);
            }
            for it in &step.writes {
                write(
                    program,
                    &mut frames,
                    step.depth + usize::from(enters),
                    (it.variable, it.index, it.value),
                );
            }
            let Some((number, _)) = wanted.next_if(|&(_, &at)| at == position) else { continue };
            let source = views::one_line(edge.span.of(self.text), TEXT_CHARS);
            let at = CStep {
                number: skipped(run) + number as u64,
                place: self.places.of(edge.span),
                function: function.name.clone(),
                text: edge.branch.map_or(source.clone(), |holds| format!("{source} is {holds}")),
                kind: None,
                depth: 0,
            };
            let visible = frames[0].iter().chain(&frames[step.depth + 1]);
            let visible = visible
                .filter(|(id, _)| program.variables[**id].owner.is_none_or(|f| f == step.function));
            let mut values = NamedValues::new();
            for (&id, cells) in visible {
                let mut cells = cells.clone();
                cells.sort_unstable();
                values.extend(cells.into_iter().map(|cell| named(&program.variables[id], cell)));
            }
            steps.push(Step { values, at: Some(at), ..Step::default() });
        }
        steps
    }
}

fn is_whole(run: &Run) -> bool {
    skipped(run) == 0
}

/// The edges that were taken before the trace begins.
fn skipped(run: &Run) -> u64 {
    run.steps.saturating_sub(run.trace.len() as u64)
}

fn write(
    program: &Program,
    frames: &mut Vec<Frame>,
    depth: usize,
    (id, index, value): (VariableId, Option<Word>, Word),
) {
    let variable = &program.variables[id];
    if variable.hidden || variable.index.is_some() && index.is_none() {
        return;
    }
    frames.resize(frames.len().max(depth + 2), Frame::new());
    let cells = frames[if variable.owner.is_none() { 0 } else { depth + 1 }].entry(id).or_default();
    cells.retain(|cell| cell.0 != index);
    cells.push((index, value));
    if cells.len() > MOST_ELEMENTS {
        cells.remove(0);
    }
}

fn named(variable: &Variable, (index, value): (Option<Word>, Word)) -> (String, String) {
    let name = match variable.index.zip(index) {
        Some((scalar, index)) => format!("{}[{}]", variable.name, scalar.show(index)),
        None => variable.name.clone(),
    };
    let value = match value {
        0 if variable.pointer => "NULL".into(),
        _ if variable.pointer => format!("{value:#x}"),
        _ => variable.scalar.show(value),
    };
    (name, value)
}

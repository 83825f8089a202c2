//! Which engines ran, when, and how each ended: a timeline, and for a recorded `auto` its stepper.

use entail_api::{Answer, EngineTurn, Report, SearchAction, SearchMethod, TurnEnding};
use entail_present::counted;
use entail_present::prelude::*;
use entail_present::verify::{EngineRow, duration, engine_rows, race_summary};
use leptos::prelude::*;

use crate::widgets::{Disclosure, Narration, Stepper, prose};

const KEY: &str = "Engines share the cores, so a bar includes waiting for one. The time outside all bars went to reading the input and checking the answer.";

/// A moment of the run, and the position of the turn that starts or ends then.
#[derive(Clone, Copy)]
struct Moment {
    time_ms: f64,
    turn: usize,
}

/// Folded away under its summary.
pub fn view(report: &Report) -> Option<AnyView> {
    let title = race_summary(&report.engines)?.replace('`', "");
    let (turns, total) = (report.engines.clone(), report.time_ms);
    let view = view! {
        <Disclosure title>{timeline(&turns, total, None)} {reasons(&turns)} <p class="muted race-key">{KEY}</p></Disclosure>
    };
    Some(view.into_any())
}

/// If the race was recorded.
pub fn stepper(report: &Report) -> Option<AnyView> {
    let Answer::Verify(answer) = &report.answer else { return None };
    let recording = answer.recording.as_ref().filter(|it| it.method == SearchMethod::Portfolio)?;
    let stepper = Stepper::new("race", recording.steps.len(), 0)?;
    let (steps, turns, total) =
        (StoredValue::new(recording.steps.clone()), report.engines.clone(), report.time_ms);
    let sentence = Signal::derive(move || steps.read_value()[stepper.present()].sentence.clone());
    let board = move || {
        let step = &steps.read_value()[stepper.present()];
        let turn = turns.get(step.focus?)?;
        let time_ms =
            if step.action == SearchAction::Started { turn.start_ms } else { turn.end_ms() };
        Some(timeline(&turns, total, Some(Moment { time_ms, turn: step.focus? })))
    };
    let content =
        view! { <div class="recorded stack tight">{board} <p class="muted">{KEY}</p></div> };
    let narration = Narration { label: "Race", sentence, cut: None };
    Some(stepper.section("The engines, step by step", narration, content.into_any()))
}

/// Up to the moment, if there is one.
fn timeline(turns: &[EngineTurn], total_ms: f64, moment: Option<Moment>) -> AnyView {
    let total = turns.iter().map(EngineTurn::end_ms).fold(total_ms, f64::max);
    let rows = engine_rows(turns).iter().map(|it| row(it, total, moment)).collect_view();
    view! {
        <div class="race">
            <ul aria-label="Turns">{rows}</ul>
            <p class="scale muted" aria-hidden="true"><span>"0"</span><span>{duration(total)}</span></p>
        </div>
    }
    .into_any()
}

fn row(row: &EngineRow, total: f64, moment: Option<Moment>) -> AnyView {
    let now = moment.map_or(total, |it| it.time_ms);
    let percent = |time: f64| format!("{:.2}%", 100.0 * time / total);
    let begun: Vec<&EngineTurn> =
        row.turns.iter().map(|it| it.1).filter(|turn| turn.start_ms <= now).collect();
    let length = |turn: &EngineTurn| turn.end_ms().min(now) - turn.start_ms;
    let has_won = |turn: &EngineTurn| turn.ending == TurnEnding::Won && turn.end_ms() <= now;
    let bar = |&turn: &&EngineTurn| {
        let span = format!("{} to {}", duration(turn.start_ms), duration(turn.end_ms()));
        let title = format!("{}, {span}: {}", counted(turn.turns, "turn"), turn.word());
        let (left, width) = (percent(turn.start_ms), percent(length(turn)));
        view! { <span class="turn" class:won=has_won(turn) title=title style:left=left style:width=width /> }
    };
    let is_winner = begun.iter().any(|turn| has_won(turn));
    let word = match begun.iter().max_by(|a, b| a.end_ms().total_cmp(&b.end_ms())) {
        None => "not yet",
        Some(_) if is_winner => row.outcome.word(),
        Some(last) if last.end_ms() > now => "running",
        Some(last) => last.word(),
    };
    let time = (!begun.is_empty()).then(|| duration(time_running(&begun, now)));
    let is_current = moment.is_some_and(|now| row.turns.iter().any(|it| it.0 == now.turn));
    let encoding = row.outcome.encoding.clone();
    view! {
        <li class:winner=is_winner aria-current=is_current.then_some("true")>
            <span class="name"><code>{row.outcome.engine.clone()}</code> " " <span class="muted">{encoding}</span></span>
            <span class="track" aria-hidden="true">
                {begun.iter().map(bar).collect_view()}
                {moment.map(|_| view! { <span class="now" style:left=percent(now) /> })}
            </span>
            <span class="time muted">{time}</span>
            <span class="word">{word}</span>
        </li>
    }
    .into_any()
}

/// Turns on different lanes can overlap, and that time counts once.
fn time_running(turns: &[&EngineTurn], now: f64) -> f64 {
    let (mut time, mut counted_until) = (0.0, 0.0);
    for turn in turns {
        let end = turn.end_ms().min(now).max(counted_until);
        time += end - turn.start_ms.max(counted_until);
        counted_until = end;
    }
    time
}

/// Why engines gave up, or were not believed.
fn reasons(turns: &[EngineTurn]) -> AnyView {
    let reason = |row: &EngineRow| {
        let (turn, why) = (row.outcome, row.outcome.reason.as_ref()?);
        let sentence = format!("{} {}: {why}.", turn.quoted_name(), turn.word());
        Some(view! { <p class="muted race-key">{prose(&sentence)}</p> })
    };
    engine_rows(turns).iter().filter_map(reason).collect_view().into_any()
}

//! Which engines ran, and which of them won.

use easy_ext::ext;
use entail_api::{EngineTurn, TurnEnding};
use indexmap::{IndexMap, IndexSet};

use crate::counted;

/// The turns of one engine on one encoding.
pub struct EngineRow<'a> {
    /// Each with its position among all turns.
    pub turns: Vec<(usize, &'a EngineTurn)>,
    /// A win, or else the turn that ended last.
    pub outcome: &'a EngineTurn,
}

/// In the order of their first starts.
pub fn engine_rows(turns: &[EngineTurn]) -> Vec<EngineRow<'_>> {
    let mut rows: IndexMap<_, EngineRow> = IndexMap::new();
    for (position, turn) in turns.iter().enumerate() {
        let first = EngineRow { turns: Vec::new(), outcome: turn };
        let row = rows.entry((&turn.engine, &turn.encoding)).or_insert(first);
        row.turns.push((position, turn));
        let rank = |it: &EngineTurn| (it.ending == TurnEnding::Won, it.end_ms());
        if rank(turn) >= rank(row.outcome) {
            row.outcome = turn;
        }
    }
    rows.into_values().collect()
}

/// Such as "3 engines ran, and `pdr` won". `None` if none ran.
pub fn race_summary(turns: &[EngineTurn]) -> Option<String> {
    let all: IndexSet<&String> = turns.iter().map(|turn| &turn.engine).collect();
    let winners = turns.iter().filter(|turn| turn.ending == TurnEnding::Won);
    let winners: IndexSet<String> = winners.map(|turn| format!("`{}`", turn.engine)).collect();
    let (winners, first) = (Vec::from_iter(winners), all.first()?);
    let engines = counted(all.len(), "engine");
    Some(match winners.split_last() {
        None if all.len() == 1 => format!("`{first}` ran alone, and found no answer"),
        None => format!("{engines} ran, and none found an answer"),
        Some((only, [])) if all.len() == 1 => format!("{only} ran alone, and found the answer"),
        Some((only, [])) => format!("{engines} ran, and {only} won"),
        Some((last, others)) => format!("{engines} ran, and {} and {last} won", others.join(", ")),
    })
}

/// `0.4 ms`, `35 ms`, `1.2 s`.
pub fn duration(milliseconds: f64) -> String {
    match milliseconds {
        ..9.95 => format!("{milliseconds:.1} ms"),
        ..999.5 => format!("{milliseconds:.0} ms"),
        _ => format!("{:.1} s", milliseconds / 1000.0),
    }
}

#[ext(EngineTurnExt)]
pub impl EngineTurn {
    fn quoted_name(&self) -> String {
        let encoding = self.encoding.as_ref().map(|it| format!(" over {it}")).unwrap_or_default();
        format!("`{}`{encoding}", self.engine)
    }

    fn word(&self) -> &'static str {
        match self.ending {
            TurnEnding::Stopped => "stopped",
            TurnEnding::OutOfTime => "out of time",
            TurnEnding::GaveUp => "gave up",
            TurnEnding::Refused => "failed its check",
            TurnEnding::Won => "won",
        }
    }
}

#[cfg(test)]
mod tests {
    use TurnEnding::{GaveUp, OutOfTime, Stopped, Won};

    use super::*;

    fn turns(told: &[(&str, TurnEnding)]) -> Vec<EngineTurn> {
        let turn = |&(engine, ending): &(&str, _)| EngineTurn {
            engine: engine.into(),
            encoding: None,
            start_ms: 0.0,
            time_ms: 1.0,
            ending,
            reason: None,
            turns: 1,
        };
        told.iter().map(turn).collect()
    }

    #[test]
    fn a_row_tells_a_win_or_else_its_last_ending() {
        let turns = turns(&[("bmc", OutOfTime), ("pdr", Won), ("bmc", Stopped), ("pdr", GaveUp)]);
        let words: Vec<_> = engine_rows(&turns).iter().map(|row| row.outcome.word()).collect();
        assert_eq!(words, ["stopped", "won"]);
        assert_eq!(race_summary(&turns).unwrap(), "2 engines ran, and `pdr` won");
        assert_eq!(race_summary(&turns[..1]).unwrap(), "`bmc` ran alone, and found no answer");
        assert_eq!(race_summary(&[]), None);
    }
}

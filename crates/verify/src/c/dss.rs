//! The record of summary synthesis, as a result shows it.

use entail_api::{
    DssBlock, DssBlockKind, DssDetails, DssEdge, DssMessage, DssMessageKind, DssTotals, Trim,
};
use entail_c::automaton::Program;
use entail_engines::Settings;
use entail_verify_c::dss::{Block, Log, Sent};

pub(super) fn details(program: &Program, settings: &Settings, log: Log) -> DssDetails {
    let block = |((starts, end), block): ((Vec<usize>, Option<usize>), Block)| DssBlock {
        kind: match (starts.first(), end) {
            (_, None) => DssBlockKind::Failure,
            (None, _) => DssBlockKind::Entry,
            (Some(&start), Some(end)) if start == end => DssBlockKind::Loop,
            _ => DssBlockKind::Inner,
        },
        function: block.function.map_or("main".into(), |it| program.functions[it].name.clone()),
        entry: block.entry,
        exit: block.exit,
        lines: block.lines.into_iter().collect(),
    };
    DssDetails {
        trim: if settings.trims { Trim::Exact } else { Trim::Off },
        workers: settings.threads,
        blocks: log.blocks.into_iter().map(block).collect(),
        edges: log.edges.into_iter().map(|(from, to)| DssEdge { from, to }).collect(),
        messages: log.messages.into_iter().map(message).collect(),
        is_cut: log.is_cut,
        totals: DssTotals {
            tasks: log.tasks,
            postconditions: log.postconditions,
            violations: log.violations,
            bytes_before: log.bytes_before,
            bytes_sent: log.bytes_sent,
            trimming_microseconds: log.trimming_microseconds,
        },
    }
}

fn message(Sent { from, to, is_violation, microseconds, message }: Sent) -> DssMessage {
    let (sent, kind) = (
        message.summary,
        if is_violation { DssMessageKind::Violation } else { DssMessageKind::Postcondition },
    );
    let (chars_before, chars_after) = (message.bytes_before, sent.script.len());
    let (before, live, after, live_after) = match message.untrimmed {
        Some(long) => (long.script, long.live, Some(sent.script), sent.live),
        None => (sent.script, sent.live, None, Vec::new()),
    };
    DssMessage {
        from,
        to,
        kind,
        microseconds,
        chars_before,
        chars_after,
        before,
        after,
        live,
        live_after,
    }
}

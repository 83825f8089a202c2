//! The record of a verification: its blocks, its first messages, and the totals of all.

use std::collections::BTreeSet;
use std::time::Instant;

use entail_c::automaton::FunctionId;
use entail_c::horn::{Graph, Role};
use indexmap::IndexMap;

use super::blocks::Blocks;
use super::messages::Message;

const MOST_MESSAGES: usize = 500;
const MOST_BYTES: usize = 1_000_000;

#[derive(Clone, Debug, Default)]
pub struct Log {
    /// By the places that they start from and end at. The searches for several assertions share
    /// their blocks.
    pub blocks: IndexMap<(Vec<usize>, Option<usize>), Block>,
    pub edges: BTreeSet<(usize, usize)>,
    pub messages: Vec<Sent>,
    pub is_cut: bool,
    pub tasks: u64,
    pub postconditions: u64,
    pub violations: u64,
    pub bytes_before: u64,
    pub bytes_sent: u64,
    pub trimming_microseconds: u64,
    bytes_kept: usize,
}

#[derive(Clone, Debug)]
pub struct Block {
    /// The function that it starts in. `None` at the program's entry.
    pub function: Option<FunctionId>,
    pub entry: String,
    pub exit: String,
    pub lines: BTreeSet<usize>,
}

#[derive(Clone, Debug)]
pub struct Sent {
    pub from: usize,
    pub to: Vec<usize>,
    pub is_violation: bool,
    pub microseconds: u64,
    pub message: Message,
}

/// Adds one search to the log.
pub(super) struct Recorder<'a> {
    log: &'a mut Log,
    /// The log's number for each of the search's blocks.
    numbers: Vec<usize>,
    started: Instant,
}

impl<'a> Recorder<'a> {
    pub fn new(log: &'a mut Log, graph: &Graph, blocks: &Blocks, started: Instant) -> Recorder<'a> {
        let (mut numbers, ranks) = (vec![0; blocks.count()], blocks.ranks());
        let mut order = Vec::from_iter(0..blocks.count());
        order.sort_by_key(|&block| (blocks.end(block).is_none(), ranks[block]));
        for block in order {
            let (clause, start, end) =
                (blocks.clause(block), blocks.start(block), blocks.end(block));
            let entry =
                log.blocks.entry((clause.body.iter().map(|it| it.predicate).collect(), end));
            numbers[block] = entry.index();
            let shown = entry.or_insert_with(|| Block {
                function: start.map(|place| blocks.clauses.meanings[place].function),
                entry: start.map_or("start".into(), |place| describe(graph, blocks, place)),
                exit: end.map_or("failure".into(), |place| describe(graph, blocks, place)),
                lines: BTreeSet::new(),
            });
            shown.lines.extend(blocks.clauses.lines(graph, clause, &blocks.subject.sites));
        }
        for (ending, starting) in blocks.ending.iter().zip(&blocks.starting) {
            for &from in ending {
                log.edges.extend(starting.iter().map(|&to| (numbers[from], numbers[to])));
            }
        }
        Recorder { log, numbers, started }
    }

    /// Gives the task's number.
    pub fn count_task(&mut self) -> u64 {
        self.log.tasks += 1;
        self.log.tasks
    }

    pub fn has_room(&self) -> bool {
        !self.log.is_cut
    }

    pub fn record(&mut self, from: usize, to: &[usize], is_violation: bool, message: &Message) {
        let log = &mut *self.log;
        *(if is_violation { &mut log.violations } else { &mut log.postconditions }) += 1;
        log.bytes_before += message.bytes_before as u64;
        log.bytes_sent += message.summary.script.len() as u64;
        log.trimming_microseconds += message.trimming_microseconds;
        let texts = message.untrimmed.iter().chain([&message.summary]);
        log.bytes_kept += texts.map(|it| it.script.len()).sum::<usize>();
        log.is_cut |= log.messages.len() == MOST_MESSAGES || log.bytes_kept > MOST_BYTES;
        if !log.is_cut {
            log.messages.push(Sent {
                from: self.numbers[from],
                to: to.iter().map(|&block| self.numbers[block]).collect(),
                is_violation,
                microseconds: self.started.elapsed().as_micros() as u64,
                message: message.clone(),
            });
        }
    }
}

fn describe(graph: &Graph, blocks: &Blocks, place: usize) -> String {
    let meaning = &blocks.clauses.meanings[place];
    let name = &graph.program.functions[meaning.function].name;
    let line = blocks.clauses.line(graph, place);
    let at = line.map_or_else(|| format!("in {name}"), |line| format!("at line {line}"));
    match meaning.role {
        Role::Loop(_) => format!("loop {at}"),
        Role::Return(_) => format!("after the call {at}"),
        Role::Precondition => format!("start of {name}"),
        Role::Summary => format!("end of {name}"),
    }
}

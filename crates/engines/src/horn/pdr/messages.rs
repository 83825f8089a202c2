//! All that passes between the coordinator and a worker. Formulas are SMT-LIB text.

use serde::{Deserialize, Serialize};

/// Literals over one predicate's parameters, sorted.
pub type Cube = Vec<String>;

/// The greatest height of the derivations that a statement is about.
pub type Level = usize;
pub const ANY_HEIGHT: Level = Level::MAX;

/// No derivation up to the level gives the predicate a value in the cube. The predicate after the
/// system's last is `false`, the head of the queries.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Lemma {
    pub predicate: usize,
    pub cube: Cube,
    pub level: Level,
}

/// Each value in the cube is derived by the clause from values in the premises, which are facts.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fact {
    pub predicate: usize,
    pub cube: Cube,
    pub clause: usize,
    pub premises: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Update {
    /// New, or at a higher level.
    Lemma(usize, Lemma),
    Dropped {
        predicate: usize,
        lemma: usize,
    },
    /// Facts are numbered in the order in which they come.
    Fact(Fact),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Work {
    /// Prove the goal, refute it, or say what it depends on besides the `known` subgoals.
    Block { goal: Lemma, known: Vec<Lemma>, has_new_facts: bool, frontier: Level },
    /// Prove the lemma with this number one level higher.
    Push(usize, Lemma),
    /// Find the predicate's lemmas that the others imply.
    Minimise(usize),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Task {
    /// What has changed since this worker's last task.
    pub updates: Vec<Update>,
    pub work: Work,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reply {
    Proved(Vec<Lemma>),
    Reached(Fact),
    Needs(Lemma),
    /// Each lemma's number, with the level at which it is implied.
    Redundant(Vec<(usize, Level)>),
    Nothing,
    GaveUp(String),
}

//! What the page's second module, which reads the programming languages, answers to its first.
//!
//! Nothing here is stored or sent to a server, so these types may change freely.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::Failure;

/// What an editor shows of a program.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Findings {
    pub error: Option<Failure>,
    /// Sentences, each with its line.
    pub warnings: Vec<String>,
}

/// A main node of a Lustre program, with all its calls unfolded.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    pub name: String,
    /// The main node comes first, and a parent before its children.
    pub instances: Vec<Instance>,
    pub properties: Vec<String>,
    /// For each property, whether it is the negation of a goal that some run should reach.
    pub is_goal: Vec<bool>,
    pub assumptions: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Instance {
    /// As in `Counter_1.Edge_2`. Empty for the main node.
    pub path: String,
    pub parent: Option<usize>,
    pub streams: Vec<Stream>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stream {
    pub name: String,
    pub role: Role,
    /// As Lustre writes it.
    pub type_name: String,
    /// Those of an enumeration.
    pub values: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    Input,
    /// Given at the first step for all.
    Constant,
    Output,
    Local,
    Contract,
}

/// For each step, the text of each input and open choice.
pub type Stimulus = Vec<BTreeMap<String, String>>;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Simulated {
    pub steps: usize,
    /// By instance, stream and step.
    pub values: Vec<Vec<Vec<String>>>,
    /// By property and step. `None` where a quantifier has too many cases to decide.
    pub properties: Vec<Vec<Option<bool>>>,
    pub assumptions: Vec<Vec<Option<bool>>>,
    /// With the open choices that the run made.
    pub stimulus: Stimulus,
}

/// Why there is no outline or no run.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Refusal {
    pub message: String,
    /// The name and the step of the given value that is wrong.
    pub input: Option<(String, usize)>,
}

impl Refusal {
    pub fn new(message: String) -> Refusal {
        Refusal { message, input: None }
    }
}

//! What an encoding yields: commands for Z3, each tied to a place in the input.

use entail_logic::{Sort, Span, Symbol};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    /// An uninterpreted sort with triggered axioms. Only `unsat` is an answer.
    Axioms,
    /// Z3's theory of sequences.
    Native,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Option,
    /// Declares, defines, asserts, pushes or pops.
    Statement,
    /// One for each check of the script, in order.
    Check,
}

#[derive(Clone, Debug)]
pub struct EncodedCommand {
    /// One SMT-LIB command, without comments.
    pub text: String,
    /// The command that it translates, or the first that needs it.
    pub origin: Span,
    pub purpose: Purpose,
    /// A heading to show above it.
    pub comment: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Encoded {
    pub commands: Vec<EncodedCommand>,
    /// The `:qid` of each quantifier that comes from the input, and its place. One without a name
    /// gets one.
    pub quantifiers: Vec<(String, Span)>,
    /// What each of the script's symbols is called here, without bars.
    pub names: FxHashMap<Symbol, String>,
    /// What each of the script's declared sorts and datatypes has become.
    pub sorts: FxHashMap<Sort, Sort>,
}

impl Encoded {
    /// The whole script, as the `z3` program runs it.
    pub fn text(&self) -> String {
        let mut text = String::new();
        for command in &self.commands {
            if let Some(comment) = &command.comment {
                let gap = if text.is_empty() { "" } else { "\n" };
                text += &format!("{gap}; {comment}\n");
            }
            text += &command.text;
            text.push('\n');
        }
        text
    }
}

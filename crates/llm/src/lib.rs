//! Asks the language model that the operator has set, within a daily budget.
//!
//! The key stays in this crate: every text that leaves it has been searched for the key.

mod agent;
mod budget;
mod gemini;
mod key;
mod model;
mod openai;
mod refusal;
mod settings;

pub use budget::{Allowance, InMemory, Ledger};
pub use key::is_key_in_environment;
pub use model::Model;
pub use settings::Settings;

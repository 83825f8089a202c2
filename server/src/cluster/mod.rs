//! Runs on other machines, by way of a NATS broker. `docs/cluster.md` gives the protocol.
//!
//! A server or a command line places orders, and `entail worker` takes them. The broker keeps
//! nothing that cannot be made again, so whatever it loses or repeats costs only time.

mod broker;
mod dispatch;
mod fittings;
mod hearing;
mod helping;
mod link;
mod messages;
mod placing;
mod post;
mod remote;
mod roster;
mod settings;
mod slot;
mod taking;
mod upkeep;
pub mod worker;
mod workshop;

pub use dispatch::start_dispatch;
pub use remote::Remote;
pub use roster::{Member, Roster, Standing};
pub use settings::Settings;

//! The tests of `entail-solver`, in one binary.

mod budgets;
mod common;
mod cvc5;
mod models;
mod session;
mod structures;
mod translation;

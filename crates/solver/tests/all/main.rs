//! The tests of `entail-solver`, in one binary.

mod budgets;
mod certificates;
mod common;
mod cvc5;
mod models;
mod session;
mod translation;

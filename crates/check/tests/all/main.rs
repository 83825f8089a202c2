//! For each kind of witness, what is accepted and what a lying search cannot get past.

mod certificates;
mod chains;
mod clauses;
mod common;
mod derivations;
mod formulas;
mod games;
mod groups;
mod leaps;
mod programs;
mod shortest;
mod structures;
mod systems;

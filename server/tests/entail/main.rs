//! Tests of the real binary, from outside: over HTTP, on the command line and through `/proc`.

mod command_line;
mod explain;
mod exports;
mod faults;
mod inputs;
mod llm;
mod mpa;
mod pages;
mod processes;
mod records;
mod refusals;
mod replay;
mod runs;
mod sequences;
mod server;
mod simplify;
mod trim;
mod verify;

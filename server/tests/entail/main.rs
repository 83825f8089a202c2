//! Tests of the real binary, from outside: over HTTP, on the command line and through `/proc`.

mod clients;
mod cluster;
mod command_line;
mod database;
mod encodings;
mod explain;
mod exports;
mod faults;
mod inputs;
mod llm;
mod load;
mod mpa;
mod operation;
mod pages;
mod processes;
mod records;
mod refusals;
mod replay;
mod runs;
mod safety;
mod sequences;
mod server;
mod simplify;
mod trim;
mod verify;
mod warnings;

//! The search against enumeration, and the checker against false claims.

mod checker;
mod enumeration;
mod groups;

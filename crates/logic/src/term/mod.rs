//! Terms: their sorts and operators, the pool that holds them, and walks over them.

mod build;
mod datatype;
mod list_op;
mod op;
mod patterns;
mod pool;
mod sort;
mod typing;
mod walk;

pub use datatype::{Constructor, Datatype, Definition, Family, Member};
pub use list_op::{ListOp, TextOp};
pub use op::{FloatOp, Op};
pub use patterns::Triggered;
pub use pool::{Pool, Signature, Symbol, Term};
pub use sort::{FloatSort, Sort};
pub use typing::SortError;

pub type TermMap<V> = rustc_hash::FxHashMap<Term, V>;
pub type TermSet = rustc_hash::FxHashSet<Term>;

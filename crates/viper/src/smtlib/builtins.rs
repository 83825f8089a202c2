//! Checks SMT-LIB's own functions by `entail_logic`'s rules, for which a sequence is an opaque sort.

use super::Reader;
use super::applications::{Call, unknown_function};
use super::terms::{Argument, fitted, foreign};
use crate::{Head, Sort, Term};
use entail_logic::smtlib::apply_named;
use entail_logic::{self as logic, Fault, Pool};
use rustc_hash::FxHashMap;

/// Their integer arguments become reals if any argument is a real.
const MIXING: &[&str] = &["+", "-", "*", "<", "<=", ">", ">=", "=", "distinct", "ite"];

pub(super) struct Builtins {
    pool: Pool,
    /// A constant to stand for any term of a sort.
    stand_ins: FxHashMap<Sort, logic::Term>,
    opaque: FxHashMap<logic::Sort, Sort>,
}

impl Default for Builtins {
    fn default() -> Builtins {
        Builtins { pool: Pool::new(), stand_ins: Default::default(), opaque: Default::default() }
    }
}

impl Builtins {
    fn stand_in(&mut self, sort: &Sort) -> logic::Term {
        if let Some(&known) = self.stand_ins.get(sort) {
            return known;
        }
        let lowered = self.lowered(sort);
        let constant = self.pool.fresh_constant("x", lowered);
        self.stand_ins.insert(sort.clone(), constant);
        constant
    }

    fn lowered(&mut self, sort: &Sort) -> logic::Sort {
        let lowered = match sort {
            Sort::Bool => logic::Sort::Bool,
            Sort::Int => logic::Sort::Int,
            Sort::Real => logic::Sort::Real,
            Sort::BitVec(width) => logic::Sort::BitVec(*width),
            Sort::Named(name, parts) if &**name == "Array" => {
                logic::Sort::array(self.lowered(&parts[0]), self.lowered(&parts[1]))
            }
            _ => logic::Sort::Declared(sort.to_string().into()),
        };
        self.opaque.insert(lowered.clone(), sort.clone());
        lowered
    }

    fn raised(&self, sort: &logic::Sort) -> Option<Sort> {
        match sort {
            logic::Sort::Bool => Some(Sort::Bool),
            logic::Sort::Int => Some(Sort::Int),
            logic::Sort::Real => Some(Sort::Real),
            logic::Sort::BitVec(width) => Some(Sort::BitVec(*width)),
            _ => self.opaque.get(sort).cloned(),
        }
    }
}

impl Reader {
    pub(super) fn builtin(&mut self, mut call: Call) -> Result<Term, Fault> {
        let name = call.name;
        match name {
            "true" | "false" => return call.finish(Head::Builtin(name.into()), &[], Sort::Bool),
            // The rules for a power need the value of the exponent.
            "const" | "^" => return Err(foreign(call.head, name)),
            _ => {}
        }
        let wanted = wanted_sorts(&call);
        let mut parameters = Vec::new();
        for (argument, wanted) in std::mem::take(&mut call.arguments).into_iter().zip(wanted) {
            let term = match wanted {
                Some(sort) => fitted(argument, &sort, Some(name))?,
                None => self.settled(argument)?,
            };
            parameters.push(term.sort.clone());
            call.arguments.push(Argument::Sorted(term));
        }
        let builtins = &mut self.builtins;
        let stand_ins: Vec<_> = parameters.iter().map(|sort| builtins.stand_in(sort)).collect();
        let applied = apply_named(&mut builtins.pool, name, &call.indices, &stand_ins);
        let applied =
            applied.ok_or_else(|| unknown_function(call.head, name))?.map_err(|error| {
                let blamed = error.operand.and_then(|position| call.arguments.get(position));
                let span = blamed.map_or(call.whole.span(), Argument::span);
                // An opaque sort's name is quoted, as in `|(Seq Int)|`.
                Fault::new(span, error.message.replace("|(", "(").replace(")|", ")"))
            })?;
        let sort = builtins.raised(builtins.pool.sort(applied));
        let sort = sort.ok_or_else(|| foreign(call.head, name))?;
        let head = match &call.indices[..] {
            [] if parameters.is_empty() => (name == "and").to_string(),
            [] => standard_name(name).to_string(),
            indices => {
                let indices: Vec<String> = indices.iter().map(u32::to_string).collect();
                format!("(_ {name} {})", indices.join(" "))
            }
        };
        call.finish(Head::Builtin(head), &parameters, sort)
    }
}

/// For each argument, the sort that the others ask of it, if they do.
fn wanted_sorts(call: &Call) -> Vec<Option<Sort>> {
    let sorts = || call.arguments.iter().map(Argument::sort);
    let is_real = matches!(call.name, "/" | "to_int" | "is_int")
        || MIXING.contains(&call.name) && sorts().any(|sort| sort == Some(&Sort::Real));
    let sequence = sorts().flatten().find(|sort| sort.element().is_some());
    let array = match sorts().next() {
        Some(Some(Sort::Named(name, parts))) if &**name == "Array" => &parts[..],
        _ => &[],
    };
    let wanted = |(position, sort): (usize, Option<&Sort>)| match (call.name, sort) {
        ("select" | "store", _) => array.get(position.checked_sub(1)?).cloned(),
        (_, Some(Sort::Int)) if is_real => Some(Sort::Real),
        (_, None) => sequence.cloned(),
        _ => None,
    };
    sorts().enumerate().map(wanted).collect()
}

/// Silicon wrote Z3's own words in 2017.
fn standard_name(name: &str) -> &str {
    match name {
        "implies" => "=>",
        "iff" => "=",
        _ => name,
    }
}

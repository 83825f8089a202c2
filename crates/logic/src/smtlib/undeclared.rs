//! Names that were used without a declaration, and the declarations that would mend that.

use super::{Kind, Meaning, Reader, Sexp, quoted};
use crate::{Fault, Sort, Term};

const MOST_SUGGESTED: usize = 12;

/// Reading goes on past an undeclared constant, so that one hint can declare them all.
#[derive(Default)]
pub(super) struct Undeclared {
    first: Option<Fault>,
    declarations: Vec<String>,
}

impl Undeclared {
    pub(super) fn take_fault(&mut self) -> Option<Fault> {
        let declarations = std::mem::take(&mut self.declarations);
        let them = if declarations.len() == 1 { "it" } else { "the names" };
        Some(
            self.first
                .take()?
                .with_hint(format!("declare {them} first: {}", declarations.join(" "))),
        )
    }
}

impl Reader<'_> {
    pub(super) fn assume_declared(&mut self, name: Sexp, parent: Sexp) -> Term {
        let sort = self.guess_sort(name, parent);
        let text = name.symbol().unwrap_or_default();
        let undeclared = &mut self.undeclared;
        undeclared.first.get_or_insert_with(|| name.fault(format!("`{text}` is not declared")));
        if undeclared.declarations.len() < MOST_SUGGESTED {
            undeclared.declarations.push(format!("(declare-const {} {sort})", quoted(text)));
        }
        let body = self.pool.fresh_constant(text, sort);
        self.bind(text, Meaning::Macro { parameters: Vec::new(), body });
        body
    }

    pub(super) fn undeclared_function(&self, name: Sexp, args: &[Term]) -> Fault {
        let sorts: Vec<String> = args.iter().map(|&arg| self.pool.sort(arg).to_string()).collect();
        let (text, sorts) = (name.text(), sorts.join(" "));
        name.fault(format!("`{text}` is neither declared nor an operator"))
            .with_hint(format!("to declare it: (declare-fun {text} ({sorts}) SORT)"))
    }

    fn guess_sort(&mut self, name: Sexp, parent: Sexp) -> Sort {
        let operator = parent.head().unwrap_or("and");
        let is_first = parent.children().nth(1).is_some_and(|first| first.span() == name.span());
        let number = if self.real_numerals { Sort::Real } else { Sort::Int };
        let usual = match operator {
            "and" | "or" | "not" | "=>" | "xor" => return Sort::Bool,
            "ite" if is_first => return Sort::Bool,
            "select" | "store" if is_first => return Sort::array(number.clone(), number),
            "select" | "store" => return number,
            "/" => return Sort::Real,
            _ if operator.starts_with("str.") && is_first => return Sort::String,
            _ if operator.starts_with("bv") => Sort::BitVec(32),
            _ if operator.starts_with("fp.") => {
                Sort::Float(crate::FloatSort { exponent: 11, significand: 53 })
            }
            _ => number,
        };
        let siblings =
            parent.children().skip(if operator == "ite" { 2 } else { 1 }).take(MOST_SUGGESTED);
        let leaves =
            siblings.filter(|sibling| sibling.kind() != Kind::List || sibling.head() == Some("_"));
        let known: Vec<Term> = leaves.filter_map(|leaf| self.known_leaf(leaf).ok()?).collect();
        let mut sorts = known.iter().map(|&term| self.pool.sort(term));
        sorts.find(|&sort| *sort != Sort::RoundingMode).cloned().unwrap_or(usual)
    }
}

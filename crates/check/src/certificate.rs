//! Proofs as SMT-LIB scripts in which every `check-sat` answers `unsat`.
//!
//! The solvers get the same text that users download, so no state of a search takes part.

use entail_logic::smtlib::{Printer, quoted};
use entail_logic::{Pool, Sort, Term, TermMap};
use rustc_hash::FxHashSet;

/// Claims that have been proved. The default has none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Certificate {
    pub(crate) claims: Claims,
    pub(crate) by: Confirmers,
}

/// A certificate that needs no pool.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Script {
    pub(crate) text: String,
    pub(crate) by: Confirmers,
}

/// Who has confirmed the claims. A solver that is named did all, unless neither could alone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Confirmers {
    /// There is no claim for a solver.
    #[default]
    Nobody,
    Z3,
    Cvc5,
    Both,
    /// Some claims by one, and the rest by the other.
    Between,
}

/// What is yet to be proved.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Claims {
    /// Formulas that the script defines by name.
    definitions: Vec<(String, Term)>,
    /// What must be valid, each with a comment.
    pub claims: Vec<(String, Term)>,
    /// For some of them, a way in which Z3 is likely to be far quicker.
    pub shortcuts: Vec<(Term, Shortcut)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shortcut {
    /// It should hold whatever its atoms mean.
    Skeleton,
    /// It should follow from equal operands, which Z3's bare core sees without building circuits.
    Congruence,
}

/// The parts of the script.
pub(crate) struct Text {
    pub preamble: String,
    pub definitions: Vec<(Term, String)>,
    /// The negated claim's assertion, and the claim in terms of the defined names.
    pub claims: Vec<(String, Term)>,
}

impl Confirmers {
    /// Of two sets of claims together.
    pub fn and(self, other: Confirmers) -> Confirmers {
        match (self, other) {
            (Self::Nobody, only) | (only, Self::Nobody) => only,
            (Self::Both, weaker) | (weaker, Self::Both) => weaker,
            _ if self == other => self,
            _ => Self::Between,
        }
    }
}

impl Certificate {
    pub fn append(&mut self, other: &Certificate) {
        let Claims { definitions, claims, .. } = &other.claims;
        definitions.iter().for_each(|(name, formula)| self.claims.define(name, *formula));
        self.claims.claims.extend(claims.iter().cloned());
        self.by = self.by.and(other.by);
    }

    pub fn confirmers(&self) -> Confirmers {
        self.by
    }

    pub fn script(&self, pool: &mut Pool) -> Script {
        Script { text: self.claims.text(pool).script(&self.claims), by: self.by }
    }
}

impl Script {
    /// For a verdict that no solver has a part in. The script says why, and proves nothing.
    pub fn of_no_claim(remark: &str) -> Script {
        let mut claims = Claims::default();
        claims.claim(remark, Term::TRUE);
        Certificate { claims, by: Confirmers::Nobody }.script(&mut Pool::new())
    }

    /// One after the other, each with its own declarations.
    pub fn joined<'a>(scripts: impl IntoIterator<Item = &'a Script>) -> Option<Script> {
        scripts.into_iter().cloned().reduce(|all, next| Script {
            text: all.text + "(reset)\n" + &next.text,
            by: all.by.and(next.by),
        })
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn confirmers(&self) -> Confirmers {
        self.by
    }
}

impl Text {
    pub fn script(&self, claims: &Claims) -> String {
        let mut script = format!("; Every check-sat below answers unsat.\n{}", self.preamble);
        script.extend(self.definitions.iter().map(|(_, definition)| definition.as_str()));
        // Solvers preprocess less once they have seen a `push`.
        let (push, pop) =
            if self.claims.len() > 1 { ("(push 1)\n", "(pop 1)\n") } else { ("", "") };
        for ((comment, _), (assertion, _)) in claims.claims.iter().zip(&self.claims) {
            script += &format!("; {comment}\n{push}{assertion}(check-sat)\n{pop}");
        }
        script
    }
}

impl Claims {
    pub fn define(&mut self, name: &str, formula: Term) {
        if self.definitions.iter().all(|&(_, known)| known != formula) {
            self.definitions.push((name.to_string(), formula));
        }
    }

    pub fn claim(&mut self, comment: impl Into<String>, valid: Term) {
        self.claims.push((comment.into().replace(char::is_control, " "), valid));
    }

    pub fn terms(&self) -> Vec<Term> {
        self.claims.iter().map(|&(_, claim)| claim).collect()
    }

    pub fn text(&self, pool: &mut Pool) -> Text {
        let roots = self.terms();
        let reached = pool.postorder(&roots);
        let symbols = pool.symbols(&roots).into_iter();
        let mut taken: FxHashSet<String> = symbols.map(|s| pool.name(s).to_string()).collect();
        let mut names = TermMap::default();
        let mut definitions = Vec::new();
        for (name, formula) in &self.definitions {
            if reached.contains(formula) && !pool.args(*formula).is_empty() {
                let (stem, mut name, mut count) = (name, name.clone(), 1);
                while !taken.insert(name.clone()) || !pool.members_named(&name).is_empty() {
                    count += 1;
                    name = if count == 2 { format!("{stem}_") } else { format!("{stem}_{count}") };
                }
                // A bound variable needs no declaration, and may share its name with any symbol.
                let placeholder = pool.bound_variable(&name, Sort::Bool);
                names.insert(*formula, placeholder);
                definitions.push((placeholder, name, *formula));
            }
        }
        let claims: Vec<Term> =
            roots.iter().map(|&claim| pool.substitute(claim, &mut names)).collect();
        let printer = Printer::new(pool, &roots);
        let define = |(placeholder, name, formula): (Term, String, Term)| {
            (
                placeholder,
                format!(
                    "(define-fun {} () Bool {})\n",
                    quoted(&name),
                    printer.nested_term(formula)
                ),
            )
        };
        Text {
            preamble: printer.preamble(),
            definitions: definitions.into_iter().map(define).collect(),
            claims: claims
                .into_iter()
                .map(|claim| (format!("(assert (not {}))\n", printer.nested_term(claim)), claim))
                .collect(),
        }
    }
}

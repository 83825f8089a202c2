//! Proofs as SMT-LIB scripts in which every `check-sat` answers `unsat`.
//!
//! A certificate is checked from its text, by Z3's own reader and a fresh solver. So what users
//! download is what was checked, and no state of the search takes part.

use entail_logic::smtlib::{Printer, quoted};
use entail_logic::{Pool, Sort, Term, TermMap};
use rustc_hash::FxHashSet;

use crate::{Answer, Budget, Context, Solver};

#[derive(Clone, Debug, Default)]
pub struct Certificate {
    /// Formulas that the script defines by name.
    definitions: Vec<(String, Term)>,
    /// What must be valid, each with a comment.
    claims: Vec<(String, Term)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Unproved {
    /// The claim with this comment is false.
    Refuted(String),
    Unknown(String),
}

/// The parts of the script.
struct Text {
    preamble: String,
    definitions: Vec<(Term, String)>,
    /// The negated claim's assertion, and the claim in terms of the defined names.
    claims: Vec<(String, Term)>,
}

impl Certificate {
    pub fn define(&mut self, name: &str, formula: Term) {
        if self.definitions.iter().all(|&(_, known)| known != formula) {
            self.definitions.push((name.to_string(), formula));
        }
    }

    pub fn claim(&mut self, comment: impl Into<String>, valid: Term) {
        self.claims.push((comment.into().replace(['\n', '\r'], " "), valid));
    }

    pub fn append(&mut self, other: &Certificate) {
        other.definitions.iter().for_each(|(name, formula)| self.define(name, *formula));
        self.claims.extend(other.claims.iter().cloned());
    }

    pub fn check(
        &self,
        context: &Context,
        pool: &mut Pool,
        budget: &Budget,
    ) -> Result<(), Unproved> {
        for ((comment, _), mut solver) in
            self.claims.iter().zip(self.pose(pool, || context.solver()))
        {
            match solver.check(budget) {
                Answer::Unsat => {}
                Answer::Sat => return Err(Unproved::Refuted(comment.clone())),
                Answer::Unknown(reason) => return Err(Unproved::Unknown(reason)),
            }
        }
        Ok(())
    }

    /// For each claim, a `fresh` solver that has read the text of its negation. The claim is proved
    /// if that answers `unsat`, and a model is a counterexample.
    pub fn pose<'p>(
        &self,
        pool: &'p mut Pool,
        fresh: impl Fn() -> Solver + 'p,
    ) -> impl Iterator<Item = Solver> + 'p {
        let Text { preamble, definitions, claims } = self.text(pool);
        claims.into_iter().map(move |(assertion, claim)| {
            let used = pool.postorder(&[claim]);
            let definitions = definitions.iter().filter(|(name, _)| used.contains(name));
            let definitions: String =
                definitions.map(|(_, definition)| definition.as_str()).collect();
            let mut solver = fresh();
            solver.assert_script(&format!("{preamble}{definitions}{assertion}"));
            solver
        })
    }

    pub fn script(&self, pool: &mut Pool) -> String {
        let text = self.text(pool);
        let mut script = format!("; Every check-sat below answers unsat.\n{}", text.preamble);
        script.extend(text.definitions.into_iter().map(|(_, definition)| definition));
        // Solvers preprocess less once they have seen a `push`.
        let (push, pop) =
            if self.claims.len() > 1 { ("(push 1)\n", "(pop 1)\n") } else { ("", "") };
        for ((comment, _), (assertion, _)) in self.claims.iter().zip(text.claims) {
            script += &format!("; {comment}\n{push}{assertion}(check-sat)\n{pop}");
        }
        script
    }

    fn text(&self, pool: &mut Pool) -> Text {
        let roots: Vec<Term> = self.claims.iter().map(|&(_, claim)| claim).collect();
        let reached = pool.postorder(&roots);
        let symbols = pool.symbols(&roots).into_iter();
        let mut taken: FxHashSet<String> = symbols.map(|s| pool.name(s).to_string()).collect();
        let mut names = TermMap::default();
        let mut definitions = Vec::new();
        for (name, formula) in &self.definitions {
            if reached.contains(formula) && !pool.args(*formula).is_empty() {
                let mut name = name.clone();
                while !taken.insert(name.clone()) || !pool.members_named(&name).is_empty() {
                    name.push('_');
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

impl std::fmt::Display for Unproved {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Unproved::Refuted(claim) => write!(f, "the check refuted this claim: {claim}"),
            Unproved::Unknown(reason) => f.write_str(reason),
        }
    }
}

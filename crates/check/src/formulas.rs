//! What follows from a formula.

use entail_logic::{Op, Pool, Term, infix};

use crate::certificate::Claims;
use crate::{Checked, Checker, Unproved};

impl Checker<'_> {
    /// Each side comes with its name in the script.
    pub fn implication(
        &self,
        pool: &mut Pool,
        (from, premise): (&str, Term),
        (to, conclusion): (&str, Term),
    ) -> Result<Checked<Term>, Unproved> {
        let mut claims = Claims::default();
        claims.define(from, premise);
        claims.define(to, conclusion);
        claims
            .claim(format!("{from} implies {to}."), pool.app(Op::Implies, &[premise, conclusion]));
        self.prove(pool, claims, conclusion)
    }

    /// The `lemmas` are proved too, as valid formulas. The verdict does not rest on them.
    pub fn unsatisfiable(
        &self,
        pool: &mut Pool,
        formula: Term,
        lemmas: &[Term],
    ) -> Result<Checked<()>, Unproved> {
        let mut claims = Claims::default();
        claims.define("formula", formula);
        if !lemmas.is_empty() {
            let all = pool.and(lemmas.iter().copied());
            claims.claim("Each learned clause is true of all numbers.", all);
        }
        claims.claim("The formula has no model.", pool.not(formula));
        self.prove(pool, claims, ())
    }

    pub fn interpolant(
        &self,
        pool: &mut Pool,
        [premise, between, goal]: [Term; 3],
    ) -> Result<Checked<Term>, Unproved> {
        let mut claims = Claims::default();
        for (name, term) in [("premise", premise), ("goal", goal), ("interpolant", between)] {
            claims.define(name, term);
        }
        let [first, second] =
            [[premise, between], [between, goal]].map(|it| pool.app(Op::Implies, &it));
        claims.claim("The premise implies the interpolant.", first);
        claims.claim("The interpolant implies the goal.", second);
        self.prove(pool, claims, between)
    }

    /// The output says what the input does of all but the `dropped` constants.
    pub fn projection(
        &self,
        pool: &mut Pool,
        [input, output]: [Term; 2],
        dropped: &[Term],
    ) -> Result<Checked<Term>, Unproved> {
        let (exact, proviso) = match dropped {
            [] => (input, ""),
            _ => (
                pool.quantify(Op::Exists, dropped, input),
                ", for some values of the symbols that are not kept",
            ),
        };
        let mut claims = Claims::default();
        claims.define("input", input);
        claims.define("output", output);
        claims.claim("input implies output.", pool.app(Op::Implies, &[input, output]));
        claims.claim(
            format!("output implies input{proviso}."),
            pool.app(Op::Implies, &[output, exact]),
        );
        self.prove(pool, claims, output)
    }

    /// For each number short of the `limit`, or for any, the term passes it in some model.
    pub fn approached(
        &self,
        pool: &mut Pool,
        formula: Term,
        (term, is_upper): (Term, bool),
        limit: Option<Term>,
    ) -> Result<Checked<()>, Unproved> {
        let (side, short) = if is_upper { ("upper", Op::Lt) } else { ("lower", Op::Gt) };
        let number = pool.fresh_constant("bound", pool.sort(term).clone());
        let passed = pool.try_app(short, &[number, term]);
        let passed = passed.map_err(|_| Unproved::Unknown("the term is no number".into()))?;
        let (constants, model) = (pool.constants(&[formula, term]), pool.and([formula, passed]));
        let (mut claim, name) =
            (pool.quantify(Op::Exists, &constants, model), infix::line(pool, term));
        let mut comment = format!("{name} has no {side} bound.");
        if let Some(limit) = limit {
            let is_short = pool.app(short, &[number, limit]);
            claim = pool.implies(is_short, claim);
            comment = format!("{name} comes arbitrarily near its {side} bound.");
        }
        let mut claims = Claims::default();
        claims.claim(comment, claim);
        self.prove(pool, claims, ())
    }
}

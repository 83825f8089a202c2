//! Checks a recorded certificate: each check is unsatisfiable, and it speaks of the input.
//!
//! Our reader takes it in, so a file's text never reaches Z3's. No verdict rests on this check: a
//! script can mention the input and still prove something else.

use entail_check::Script;
use entail_logic::smtlib::{self, Command, Reader, Syntax};
use entail_logic::{Fault, Pool, Term, TermSet};

use super::{Checked, Doubt, Examiner};

/// For each check of the script, the conjunction of what it takes to be true.
pub(crate) fn checks(pool: &mut Pool, script: &str) -> Result<Vec<Term>, Fault> {
    let syntax = Syntax::parse(script)?;
    let mut reader = Reader::new(pool);
    let (mut stack, mut checks) = (Vec::new(), Vec::new());
    for command in smtlib::commands(&syntax) {
        match reader.command(command)? {
            Command::Assert(term) => stack.push((reader.level(), term)),
            Command::Pop(_) => stack.retain(|&(level, _)| level <= reader.level()),
            Command::Reset => stack.clear(),
            Command::Check(assumed) => {
                checks.push(reader.pool.and(stack.iter().map(|&(_, term)| term).chain(assumed)));
            }
            _ => {}
        }
    }
    Ok(checks)
}

/// Those without bound variables, which are the same terms when they are printed and read again.
fn atoms(pool: &Pool, formulas: &[Term]) -> TermSet {
    let is_atom = |&term: &Term| {
        let is_junction = pool.args(term).iter().any(|&operand| pool.is_bool(operand));
        let is_closed = pool.loose_variables(term).is_empty() && pool.binder_depth(term) == 0;
        pool.is_bool(term) && term.as_bool().is_none() && !is_junction && is_closed
    };
    pool.postorder(formulas).into_iter().filter(is_atom).collect()
}

impl Examiner {
    /// It must hold every atom of the `subjects`.
    pub(crate) fn certificate(&mut self, script: Option<&str>, subjects: &[Term]) -> Checked {
        let (held, wanted) = (self.atoms_of_valid(script)?, atoms(&self.pool, subjects));
        if wanted.is_subset(&held) {
            Ok("each check is unsatisfiable, and they hold the input's constraints")
        } else if wanted.is_disjoint(&held) {
            Err(Doubt::refuted("it is not about this input"))
        } else {
            Err(Doubt::Open("it lacks some of the input's constraints".into()))
        }
    }

    /// It must be about what the checker has `rebuilt` from the witnesses, if there are such.
    pub(crate) fn certificate_like(
        &mut self,
        script: Option<&str>,
        rebuilt: Option<&Script>,
    ) -> Checked {
        match rebuilt.map(Script::text) {
            Some(rebuilt) if script == Some(rebuilt) => Ok("it is the one that the witnesses give"),
            Some(rebuilt) => {
                self.pool = Pool::new();
                let claims =
                    checks(&mut self.pool, rebuilt).map_err(|it| Doubt::Open(it.message))?;
                self.certificate(script, &claims)
            }
            None => {
                self.atoms_of_valid(script)?;
                Ok(
                    "each check is unsatisfiable; it is not tied to the program, and no verdict rests on it",
                )
            }
        }
    }

    fn atoms_of_valid(&mut self, script: Option<&str>) -> Result<TermSet, Doubt> {
        let script = script.ok_or_else(|| Doubt::refuted("it is missing"))?;
        let checks = checks(&mut self.pool, script)
            .map_err(|fault| Doubt::Open(format!("it cannot be read: {}", fault.message)))?;
        Doubt::unless(!checks.is_empty(), "it checks nothing")?;
        for &check in &checks {
            self.follows(check, Term::FALSE, "one of its checks is satisfiable")?;
        }
        Ok(atoms(&self.pool, &checks))
    }
}

//! A summary's formula as an SMT-LIB script.

use entail_logic::smtlib::{Printer, quoted, term_text};
use entail_logic::{Notation, Pool, Sort, Term, read_formulas};

pub(crate) struct Script {
    pool: Pool,
    formula: Term,
}

impl Script {
    pub fn read(text: &str) -> Option<Script> {
        let mut pool = Pool::new();
        let formula = read_formulas(&mut pool, &[text], Some(Notation::SmtLib)).ok()?.first()?.term;
        Some(Script { pool, formula })
    }

    /// Without bars.
    pub fn symbols(&self) -> Vec<String> {
        let symbols = self.pool.symbols(&[self.formula]);
        symbols.into_iter().map(|symbol| self.pool.name(symbol).to_string()).collect()
    }

    pub fn has_quantifier(&self) -> bool {
        self.pool.binder_depth(self.formula) > 0
    }

    /// In the shape that CPAchecker prints and reads: `declare-fun`s and one `assert`, no logic.
    pub fn printed(&self) -> String {
        let pool = &self.pool;
        let preamble = Printer::new(pool, &[self.formula]).preamble();
        let sorts = preamble.split_inclusive('\n').skip(1);
        let mut text: String =
            sorts.take_while(|line| line.starts_with("(declare-sort ")).collect();
        for symbol in pool.symbols(&[self.formula]) {
            let signature = pool.signature(symbol);
            let parameters: Vec<_> = signature.parameters.iter().map(Sort::to_string).collect();
            let (name, sort) = (quoted(&signature.name), &signature.sort);
            text += &format!("(declare-fun {name} ({}) {sort})\n", parameters.join(" "));
        }
        text + &format!("(assert {})", term_text(pool, self.formula))
    }
}

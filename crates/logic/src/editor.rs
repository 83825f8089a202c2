//! From text to text: what the page needs while one types and reads.

use crate::smtlib::{self, Reader, Syntax, policy};
use crate::{Diagnostic, Fault, Pool, infix, read_formula};

/// Checks a script for `solve`. Sorts are checked up to the first thing that only Z3 reads.
pub fn check_script(text: &str) -> Result<(), Diagnostic> {
    let check = || -> Result<(), Fault> {
        let syntax = Syntax::parse(text)?;
        smtlib::commands(&syntax).try_for_each(|command| policy::vet(command).map(drop))?;
        let mut pool = Pool::new();
        let mut reader = Reader::new(&mut pool);
        for command in smtlib::commands(&syntax) {
            match reader.command(command) {
                Err(fault) if !fault.unsupported => return Err(fault),
                Err(_) => break,
                Ok(_) => {}
            }
        }
        Ok(())
    };
    check().map_err(|fault| fault.locate(text))
}

/// The formula in SMT-LIB, over lines of about `width` characters. A script keeps its own words.
pub fn smtlib_text(text: &str, width: usize) -> Result<String, Diagnostic> {
    let mut pool = Pool::new();
    let formula = read_formula(&mut pool, text)?;
    let script =
        if formula.is_script { text.to_string() } else { smtlib::script(&pool, formula.term) };
    let syntax = Syntax::parse(&script).map_err(|fault| fault.locate(&script))?;
    Ok(smtlib::lay_out(&syntax, width))
}

/// A model's value as people read it. What is no plain value stays as it is.
pub fn infix_value(smtlib_value: &str) -> String {
    let friendly = || {
        let syntax = Syntax::parse(smtlib_value).ok()?;
        let sexp = syntax.top_level().next()?;
        let mut pool = Pool::new();
        match sexp.items()[..] {
            [cast, name, _] if cast.text() == "as" && name.text() != "seq.empty" => {
                Some(name.symbol()?.trim_start_matches('@').to_string())
            }
            [lambda, parameters, body] if lambda.text() == "lambda" => {
                let names: Vec<&str> = parameters.children().filter_map(|p| p.head()).collect();
                let (_, body) =
                    Reader::new(&mut pool).term_under(&parameters.items(), body, None).ok()?;
                Some(format!("({}) ↦ {}", names.join(", "), infix::line(&pool, body)))
            }
            _ => smtlib::read_value(smtlib_value).as_ref().map(infix::value_text),
        }
    };
    friendly().unwrap_or_else(|| smtlib_value.to_string())
}

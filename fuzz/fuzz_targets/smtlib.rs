//! SMT-LIB: as a formula, as a script for `solve`, and as a value in Z3's model.

#![no_main]

use entail_fuzz::formulas::{check_formula, check_value};
use entail_fuzz::{check_place, text_of};
use entail_logic::smtlib::{self, Syntax};
use entail_logic::{Notation, check_script, infix_value};

entail_fuzz::mutator!("smtlib");

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = text_of(bytes);
    check_formula(&text, Notation::SmtLib);
    if let Err(error) = check_script(&text) {
        check_place(&error, &text);
    }
    infix_value(&text);
    smtlib::read_value(&text).inspect(check_value);

    // The allow-list sees the text, and Z3 its respelling.
    let Ok(syntax) = Syntax::parse(&text) else { return };
    for command in smtlib::commands(&syntax).filter(|&it| smtlib::policy::vet(it).is_ok()) {
        let spelled = command.spelled();
        let again = Syntax::parse(&spelled).expect("a respelled command is read");
        assert_eq!(Vec::from_iter(again.top_level().map(|it| it.spelled())), [&*spelled]);
    }
});

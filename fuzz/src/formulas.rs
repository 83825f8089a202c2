//! What must hold of a formula, in either notation.

use entail_logic::{
    Evaluator, Model, Notation, Pool, Sort, Term, Value, infix, read_formulas, smtlib, smtlib_text,
};

use crate::{check_place, read_twice};

const WIDTH: usize = 40;

/// Reads the text. If it is a formula, both printers must keep its meaning.
pub fn check_formula(text: &str, notation: Notation) {
    let read = |text: &str| {
        let mut pool = Pool::new();
        let formulas = read_formulas(&mut pool, &[text], Some(notation));
        formulas.map(|formulas| (pool, formulas[0].term)).map_err(|(_, error)| error)
    };
    if let Some((mut pool, term)) = read_twice(text, read, |(pool, term)| pool.size(*term)) {
        check_printers(&mut pool, term);
    }
    if let Err(error) = smtlib_text(text, WIDTH) {
        check_place(&error, text);
    }
}

pub fn check_printers(pool: &mut Pool, term: Term) {
    let declarations = infix::declarations(pool, &pool.symbols(&[term])).join("\n");
    let in_infix = format!("{declarations}\n{}", infix::print(pool, term, WIDTH).text);
    let models = [0, 1, 2].map(|seed| model(pool, term, seed));
    let script = smtlib::script(pool, term);
    // Infix cannot write a name with a backtick, nor the sort of a lone `nil` or `seq.empty`.
    let is_writable = !["`", "(par ", "seq.empty"].iter().any(|it| script.contains(it));
    let in_infix = is_writable.then_some((in_infix, Notation::Infix));
    for (printed, notation) in [(script, Notation::SmtLib)].into_iter().chain(in_infix) {
        assert_eq!(Notation::of(&printed), notation, "{printed}");
        let again = match read_formulas(pool, &[&printed], Some(notation)) {
            Ok(formulas) => {
                assert_eq!(formulas[0].warnings, [], "what was printed is doubted:\n{printed}");
                formulas[0].term
            }
            Err((_, error)) => panic!("what was printed is not read: {error}, in\n{printed}"),
        };
        for model in models.iter().filter(|_| again != term) {
            let mut evaluator = Evaluator::new(model);
            if let [Some(before), Some(after)] = [term, again].map(|it| evaluator.truth(pool, it)) {
                assert_eq!(before, after, "printing changed the meaning:\n{printed}");
            }
        }
    }
}

/// Small values for the constants.
fn model(pool: &Pool, term: Term, seed: usize) -> Model {
    let mut model = Model::default();
    for (position, constant) in pool.constants(&[term]).into_iter().enumerate() {
        let choice = (position + 1) * (seed + 1) % 5;
        let value = match pool.sort(constant) {
            Sort::Bool => Some(Value::Bool(choice.is_multiple_of(2))),
            sort => infix::read_value(["0", "1", "-1", "2", "7"][choice], sort),
        };
        if let Some((symbol, value)) = pool.as_variable(constant).zip(value) {
            model.set(symbol, value);
        }
    }
    model
}

/// A value is read back from both of its spellings.
pub fn check_value(value: &Value) {
    assert_eq!(smtlib::read_value(&value.to_string()).as_ref(), Some(value), "{value}");
    let shown = infix::value_text(value);
    assert_eq!(infix::read_value(&shown, &value.sort()).as_ref(), Some(value), "{shown}");
}

//! What must hold of the readers and printers of conditions.

use entail_conditions::{Conditions, Dialect, Layout, Order};
use entail_logic::Pool;

use crate::{check_place, halves, read_twice};

pub fn check_conditions(dialect: Dialect, text: &str) {
    let (input, list) = halves(text);
    let read = |text: &str| {
        let mut pool = Pool::new();
        let read = Conditions::read(&mut pool, dialect, &[(text, Layout::One)]);
        read.map(|it| (pool, it)).map_err(|(_, fault)| fault.locate(text))
    };
    if let Some((mut pool, mut conditions)) = read_twice(input, read, |it| it.0.term_count()) {
        conditions.texts[0]
            .warnings
            .iter()
            .for_each(|it| check_place(&it.clone().locate(input), input));
        let truth = conditions.texts[0].conditions[0].truth;
        for formula in [truth, pool.not(truth)] {
            if let Some(draft) = conditions.draft(&pool, formula, Order::Input) {
                drop(conditions.reread(&mut pool, &draft.text()));
            }
        }
    }
    let texts = [(input, Layout::One), (list.unwrap_or_default(), Layout::List)];
    if let Err((index, fault)) = Conditions::read(&mut Pool::new(), dialect, &texts) {
        check_place(&fault.locate(texts[index].0), texts[index].0);
    }
}

//! Random conditions are read, and printed, as gcc and Python run them.

use entail_api::{Job, Language};
use entail_conditions::{Conditions, Dialect, Layout};
use entail_logic::{Evaluator, Model, Pool, smtlib};

use crate::random::{C_DECLARATIONS, Generator, PYTHON_DECLARATIONS, Point};
use crate::{peers, request, simplified};

const POINTS: usize = 60;

fn declared(language: Language, condition: &str) -> String {
    let declarations = if language == Language::C { C_DECLARATIONS } else { PYTHON_DECLARATIONS };
    format!("{declarations}\n{condition}")
}

/// `CONDITIONS_SEED` tries other conditions.
fn generator(language: Language) -> (Generator, Vec<Point>) {
    let seed = std::env::var("CONDITIONS_SEED").map_or(1, |it| it.parse().unwrap());
    let mut generator = Generator { rng: fastrand::Rng::with_seed(seed), language };
    let points = (0..POINTS).map(|_| generator.point()).collect();
    (generator, points)
}

/// In the peers' notation.
fn as_read(language: Language, text: &str, points: &[Point]) -> Vec<u8> {
    let (mut pool, dialect) =
        (Pool::new(), if language == Language::C { Dialect::C } else { Dialect::Python });
    let read = Conditions::read(&mut pool, dialect, &[(&declared(language, text), Layout::One)]);
    let condition = &read.unwrap_or_else(|it| panic!("{text}: {it:?}")).texts[0].conditions[0];
    let defined = condition.defined(&mut pool);
    let outcome = |point: &Point| {
        let mut model = Model::default();
        for (symbol, value) in
            point.symbols.iter().filter_map(|it| Some((pool.lookup(it.0)?, &it.1)))
        {
            model.set(symbol, smtlib::read_value(value).unwrap());
        }
        match [defined, condition.truth].map(|it| Evaluator::new(&model).truth(&pool, it).unwrap())
        {
            [true, truth] => b'0' + u8::from(truth),
            [false, _] => b'!',
        }
    };
    points.iter().map(outcome).collect()
}

fn check_reader(language: Language) {
    let (mut generator, points) = generator(language);
    let condition = |at: u32| {
        let atoms = [(); 2].map(|()| generator.atom(2));
        generator.condition(at % 2, &atoms)
    };
    let texts: Vec<String> = (0..300).map(condition).collect();
    let mut undefined = 0;
    for (text, run) in texts.iter().zip(peers::run(
        language,
        &format!("read-{}", language.name()),
        &texts,
        &points,
    )) {
        for ((read, run), point) in
            as_read(language, text, &points).into_iter().zip(run).zip(&points)
        {
            // gcc folds some of what is undefined away.
            let is_excused = language == Language::C && read == b'!';
            assert!(
                read == run || is_excused,
                "{text} at {}: {} for {}",
                point.assignments,
                read as char,
                run as char
            );
            undefined += usize::from(read == b'!');
        }
    }
    assert!((1..texts.len() * POINTS / 3).contains(&undefined), "{undefined}");
}

fn check_printer(language: Language) {
    let (mut generator, points) = generator(language);
    let mut texts = Vec::new();
    for at in 0..24 {
        let atoms = [0, 0, at % 2].map(|depth| generator.atom(depth));
        let input = generator.condition(2, &atoms);
        let mut request = request(Job::Simplify, language, &declared(language, &input));
        request.timeout = Some(10.0);
        texts.extend([input, simplified(request).code.unwrap().text]);
    }
    let runs = peers::run(language, &format!("printed-{}", language.name()), &texts, &points);
    for (pair, runs) in texts.chunks(2).zip(runs.chunks(2)) {
        let read = as_read(language, &pair[0], &points);
        for at in (0..POINTS).filter(|&at| read[at] != b'!') {
            assert_eq!(runs[0][at], runs[1][at], "{pair:?} at {}", points[at].assignments);
        }
    }
    let shortened = texts.chunks(2).filter(|pair| pair[1].len() < pair[0].len()).count();
    assert!(shortened >= 12, "{texts:#?}");
}

#[test]
fn c_is_read_as_gcc_runs_it() {
    check_reader(Language::C);
}

#[test]
fn python_is_read_as_python_runs_it() {
    check_reader(Language::Python);
}

#[test]
fn printed_c_agrees_with_gcc() {
    check_printer(Language::C);
}

#[test]
fn printed_python_agrees_with_python() {
    check_printer(Language::Python);
}

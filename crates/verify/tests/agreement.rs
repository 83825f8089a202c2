//! On random programs, the interpreter, the system and a search of the runs agree. Unlike evaluation,
//! a solver can follow a system that has quantifiers.

use std::collections::BTreeMap;
use std::time::Duration;

use entail_check::{Steps, failing_streams};
use entail_engines::{Finding, Settings, Strategy};
use entail_logic::{Pool, Term, Value};
use entail_lustre::{Main, Role, Run, Scalar, random};
use entail_solver::{Answer, Budget, Context};
use entail_verify::search::search;
use fastrand::Rng;

type Stimulus = Vec<BTreeMap<String, String>>;

const STEPS: usize = 3;

fn main_of(text: &str) -> Main {
    entail_lustre::read(text).unwrap_or_else(|it| panic!("{it:?}\n{text}")).mains.remove(0)
}

fn some_value(ty: &Scalar, rng: &mut Rng) -> Value {
    match ty {
        Scalar::Table(table) => {
            let empty = entail_logic::ArrayValue::constant(table.0.sort(), table.1.default_value());
            let entry = |it: entail_logic::ArrayValue, _| {
                it.store(some_value(&table.0, rng), some_value(&table.1, rng)).unwrap()
            };
            (0..2).fold(empty, entry).into()
        }
        _ => rng.choice(few_values(ty)).unwrap(),
    }
}

/// All that a finite program has.
fn few_values(ty: &Scalar) -> Vec<Value> {
    let integers = |range: std::ops::Range<usize>| range.map(|it| Value::Int(it.into())).collect();
    match ty {
        Scalar::Enum(names) => integers(0..names.values.len()),
        Scalar::Subrange(Some(low), _) if *low == 1.into() => integers(1..4),
        Scalar::Int | Scalar::Subrange(..) | Scalar::Abstract(_) => integers(0..4),
        Scalar::Real => {
            (0..3).map(|it| Value::Int(it.into()).to_rational().map(Value::Real).unwrap()).collect()
        }
        _ => Value::all_of(&ty.sort(), 4).unwrap(),
    }
}

fn allowed_steps(run: &Run) -> usize {
    (0..run.steps)
        .take_while(|&step| run.assumptions.iter().all(|it| it[step] == Some(true)))
        .count()
}

/// The interpreter's run is one of the system, and the only one if it chose nothing but the inputs.
#[test]
fn the_system_has_the_runs_of_the_interpreter() {
    let mut counts = [0; 2];
    for seed in 0..400 {
        let (text, mut rng) = (random::program(seed, false), Rng::with_seed(seed));
        let (main, pool) = (main_of(&text), &mut Pool::new());
        let lowered = main.lower(pool).unwrap();
        if lowered.system.axioms.is_empty() {
            continue;
        }
        let (streams, mut stimulus) = (&main.instances[0].streams, vec![BTreeMap::new(); STEPS]);
        let (mut steps, mut given) = (Steps::new(pool, &lowered.system, STEPS), Vec::new());
        for (stream, &variable) in streams.iter().zip(&lowered.streams[0]) {
            let count = match stream.role {
                Role::Input => STEPS,
                role => usize::from(role == Role::Constant),
            };
            for (step, values) in stimulus.iter_mut().enumerate().take(count) {
                let value = some_value(&stream.ty, &mut rng);
                values.insert(stream.name.clone(), stream.ty.text(&value));
                let (variable, value) = (steps.at(pool, step, variable), pool.literal(value));
                given.push(pool.eq(variable, value));
            }
        }
        let run = main.simulate(&stimulus).unwrap();
        let mut same = Vec::new();
        for step in 0..allowed_steps(&run) {
            given.push(steps.allowed(pool, step));
            let streams = streams.iter().zip(&lowered.streams[0]).zip(&run.values[0]);
            for ((stream, &variable), values) in
                streams.filter(|it| !matches!(it.0.0.ty, Scalar::Table(_)))
            {
                let known = few_values(&stream.ty)
                    .into_iter()
                    .find(|it| stream.ty.text(it) == values[step]);
                let (variable, known) =
                    (steps.at(pool, step, variable), known.map(|it| pool.literal(it)));
                same.extend(known.map(|it| pool.eq(variable, it)));
            }
            for (&property, truths) in lowered.system.properties.iter().zip(&run.properties) {
                let property = steps.at(pool, step, property);
                same.extend(truths[step].map(|it| pool.eq(property, Term::from_bool(it))));
            }
        }
        given.push(steps.at(pool, 0, lowered.system.init));
        let matters = |name: &String| name != "size of token" || text.contains("(t: token)");
        let chose = run
            .stimulus
            .iter()
            .zip(&stimulus)
            .any(|(all, given)| all.keys().any(|it| !given.contains_key(it) && matters(it)));
        let same = pool.and(same);
        let (claim, wrong) =
            if chose { (same, Answer::Unsat) } else { (pool.not(same), Answer::Sat) };
        let mut solver = Context::new().solver();
        given.into_iter().chain([claim]).for_each(|it| solver.assert(pool, it));
        let answer = solver.check(&Budget::new(Duration::from_secs(1)));
        assert_ne!(answer, wrong, "seed {seed}\n{text}\n{stimulus:?}\n{run:?}");
        counts[usize::from(chose)] +=
            usize::from(!matches!(answer, Answer::Unknown(_)) && same != Term::TRUE);
    }
    assert!(counts.iter().all(|&count| count > 10), "{counts:?}");
}

/// For each property, the fewest steps in which the interpreter breaks it. `None` if there are too
/// many runs to try.
fn explore(main: &Main) -> Option<Vec<Option<usize>>> {
    let (mut pending, mut shortest): (Vec<Stimulus>, _) =
        (vec![vec![BTreeMap::new()]], vec![None; main.properties.len()]);
    for _ in 0..1_500 {
        let Some(stimulus) = pending.pop() else { return Some(shortest) };
        let run = main.simulate(&stimulus).unwrap();
        let mut asked = run
            .stimulus
            .iter()
            .enumerate()
            .flat_map(|(step, it)| it.keys().map(move |name| (step, name)));
        if let Some((step, name)) = asked.find(|(step, name)| !stimulus[*step].contains_key(*name))
        {
            for value in [
                "false", "true", "0", "1", "2", "3", "-1", "-2", "red", "green", "blue", "nothing",
                "just",
            ] {
                let mut longer = stimulus.clone();
                longer[step].insert(name.clone(), value.into());
                // Only the values of its type are read back as they were written.
                pending.extend(
                    main.simulate(&longer)
                        .is_ok_and(|run| run.stimulus[step][name] == value)
                        .then_some(longer),
                );
            }
        } else if allowed_steps(&run) == run.steps {
            for (shortest, _) in shortest
                .iter_mut()
                .zip(&run.properties)
                .filter(|it| it.1[run.steps - 1] == Some(false))
            {
                *shortest = Some(run.steps.min(shortest.unwrap_or(usize::MAX)));
            }
            pending.extend((run.steps < 2).then(|| [stimulus, vec![BTreeMap::new()]].concat()));
        }
    }
    None
}

fn findings(main: &Main, settings: &Settings, seconds: u64) -> Vec<Option<Result<usize, String>>> {
    let pool = &mut Pool::new();
    let (lowered, budget) = (main.lower(pool).unwrap(), Budget::new(Duration::from_secs(seconds)));
    let findings =
        search(&Context::new(), pool, (main, &lowered), settings, &budget, &mut |_, _| {});
    let length = |(property, finding): (usize, &Finding)| match finding {
        Finding::Unsafe { trace, .. } => {
            Some(failing_streams(pool, (main, &lowered), trace, property).map(|run| run.steps))
        }
        _ => None,
    };
    findings.iter().enumerate().map(length).collect()
}

#[test]
fn the_engines_find_the_failures_that_the_interpreter_finds_by_trying_all_runs() {
    let (two_steps, mut counts) =
        (Settings { engine: Strategy::Bmc, depth: Some(2), ..Settings::default() }, [0; 3]);
    for text in (0..60).map(|seed| random::program(seed, true)) {
        let main = main_of(&text);
        let Some(shortest) = explore(&main) else { continue };
        let expected: Vec<_> = shortest.iter().map(|it| it.map(Ok)).collect();
        assert_eq!(findings(&main, &two_steps, 60), expected, "{text}");
        shortest.iter().for_each(|it| counts[it.unwrap_or(0)] += 1);
    }
    assert!(counts.iter().all(|&count| count > 3), "{counts:?}");
}

#[test]
fn the_interpreter_confirms_nearly_all_failures_that_the_engines_find() {
    let two_steps = Settings { engine: Strategy::Bmc, depth: Some(2), ..Settings::default() };
    let found = (0..60)
        .flat_map(|seed| findings(&main_of(&random::program(seed, false)), &two_steps, 2))
        .flatten();
    let (confirmed, others): (Vec<_>, Vec<_>) = found.partition(Result::is_ok);
    assert!(
        confirmed.len() > 40 && 20 * others.len() < confirmed.len(),
        "{} and {others:?}",
        confirmed.len()
    );
}

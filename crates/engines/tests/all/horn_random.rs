//! Every engine against explicit search, on random systems over a few values.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use entail_engines::horn::{Outcome, Search, check_horn, pdr};
use entail_engines::{Channel, Helpers, Settings, Stop, Strategy};
use entail_logic::Pool;
use entail_solver::{Budget, Context, STACK_BYTES};
use entail_systems::{HornSystem, read_horn};
use fastrand::Rng;

const VALUES: u8 = 8;
const PREDICATES: usize = 3;
const SYSTEMS: u64 = 12;

/// A variable plus a constant, modulo `VALUES`.
#[derive(Clone, Copy)]
struct Sum(usize, u8);

/// Premise `n` has the variables `2n` and `2n + 1`. A rule without premises has one of each.
struct Rule {
    body: Vec<usize>,
    /// The sum is below the limit, or is not.
    guards: Vec<(Sum, u8, bool)>,
    head: Option<(usize, [Sum; 2])>,
}

fn rules(seed: u64, most_premises: usize) -> Vec<Rule> {
    let mut random = Rng::with_seed(seed);
    let rule = |number: usize| {
        let premises = if number == 0 { 0 } else { random.usize(1..=most_premises) };
        let body = (0..premises).map(|_| random.usize(..PREDICATES.min(number))).collect();
        let sum = |random: &mut Rng| Sum(random.usize(..2 * premises.max(1)), random.u8(..3));
        let guards = match number {
            0 => vec![(Sum(0, 0), 1, true), (Sum(1, 0), 2, true)],
            7 => vec![(sum(&mut random), 3, false), (sum(&mut random), 4, random.bool())],
            _ => vec![(sum(&mut random), random.u8(2..VALUES), random.u8(..5) > 0)],
        };
        let head =
            (number < 7).then(|| (number % PREDICATES, [sum(&mut random), sum(&mut random)]));
        Rule { body, guards, head }
    };
    (0..8).map(rule).collect()
}

fn is_safe(rules: &[Rule]) -> bool {
    let mut facts = vec![BTreeSet::<[u8; 2]>::new(); PREDICATES];
    let all: BTreeSet<[u8; 2]> = (0..VALUES * VALUES).map(|n| [n / VALUES, n % VALUES]).collect();
    loop {
        let before = facts.clone();
        for rule in rules {
            let mut sources: Vec<_> = rule.body.iter().map(|&premise| &before[premise]).collect();
            sources.extend(rule.body.is_empty().then_some(&all));
            let assignments = sources.iter().fold(vec![Vec::new()], |shorter, source| {
                let longer = |values: &Vec<u8>| -> Vec<_> {
                    source.iter().map(|fact| [&values[..], fact].concat()).collect()
                };
                shorter.iter().flat_map(longer).collect()
            });
            for values in assignments {
                let value = |Sum(variable, constant)| (values[variable] + constant) % VALUES;
                if rule.guards.iter().all(|&(sum, limit, below)| (value(sum) < limit) == below) {
                    let Some((predicate, arguments)) = rule.head else { return false };
                    facts[predicate].insert(arguments.map(value));
                }
            }
        }
        if facts == before {
            return true;
        }
    }
}

fn script(rules: &[Rule], has_bits: bool) -> String {
    let (sort, less) = if has_bits { ("(_ BitVec 3)", "bvult") } else { ("Int", "<") };
    let number = |n: u8| if has_bits { format!("(_ bv{n} 3)") } else { n.to_string() };
    let sum = |Sum(variable, constant)| match (constant, has_bits) {
        (0, _) => format!("x{variable}"),
        (_, true) => format!("(bvadd x{variable} {})", number(constant)),
        _ => {
            let plain = format!("(+ x{variable} {constant})");
            format!("(ite (< {plain} {VALUES}) {plain} (- {plain} {VALUES}))")
        }
    };
    let declare = |predicate| format!("(declare-fun p{predicate} ({sort} {sort}) Bool)\n");
    let mut script: String = (0..PREDICATES).map(declare).collect();
    for rule in rules {
        let premise = |(n, predicate)| format!("(p{predicate} x{} x{})", 2 * n, 2 * n + 1);
        let mut body: Vec<String> = rule.body.iter().enumerate().map(premise).collect();
        if rule.body.is_empty() && !has_bits {
            body.push("(>= x0 0) (>= x1 0)".into());
        }
        for &(term, limit, below) in &rule.guards {
            body.push(format!("(= {below} ({less} {} {}))", sum(term), number(limit)));
        }
        let head = rule.head.map_or("false".into(), |(predicate, [first, second])| {
            format!("(p{predicate} {} {})", sum(first), sum(second))
        });
        let variables: String = (0..4).map(|n| format!("(x{n} {sort})")).collect();
        script +=
            &format!("(assert (forall ({variables}) (=> (and {}) {head})))\n", body.join(" "));
    }
    script
}

/// Each with its seed, and whether it is safe.
fn systems(most_premises: usize) -> Vec<(u64, Pool, HornSystem, bool)> {
    let system = |seed| {
        let (rules, mut pool) = (rules(seed, most_premises), Pool::new());
        let system = read_horn(&mut pool, &script(&rules, seed % 3 == 0)).unwrap().system;
        (seed, pool, system, is_safe(&rules))
    };
    let all: Vec<_> = (0..SYSTEMS).map(system).collect();
    let safe = all.iter().filter(|system| system.3).count();
    assert!((2..=all.len() - 2).contains(&safe), "{safe} are safe, which is too one-sided");
    all
}

/// The engine must give no wrong verdict, and find each derivation. Gives why it did not prove the
/// systems that it left open.
fn unproved(engine: Strategy, threads: usize, most_premises: usize) -> Vec<(u64, Stop)> {
    let mut open = Vec::new();
    for (seed, mut pool, system, is_safe) in systems(most_premises) {
        let time =
            Duration::from_millis(if is_safe && engine == Strategy::Bmc { 100 } else { 120_000 });
        let settings = Settings { engine, threads, seed: seed as u32, ..Settings::default() };
        match check_horn(&Context::new(), &mut pool, &system, &settings, &Budget::new(time)).outcome
        {
            Outcome::Unknown(stop) if is_safe => open.push((seed, stop)),
            Outcome::Safe(_) if is_safe => {}
            Outcome::Unsafe(_) if !is_safe => {}
            other => panic!("seed {seed}: {other:?}"),
        }
    }
    open
}

fn agrees(engine: Strategy, threads: usize, most_premises: usize) {
    assert_eq!(unproved(engine, threads, most_premises), []);
}

#[test]
fn cegar_agrees_with_explicit_search() {
    (1..=2).for_each(|premises| agrees(Strategy::Cegar, 1, premises));
}

#[test]
fn auto_agrees_with_explicit_search() {
    (1..=2).for_each(|premises| agrees(Strategy::Auto, 1, premises));
}

#[test]
fn spacer_agrees_with_explicit_search() {
    (1..=2).for_each(|premises| agrees(Strategy::Spacer, 1, premises));
}

#[test]
fn pdr_agrees_with_explicit_search_on_any_number_of_threads() {
    for threads in 1..=3 {
        (1..=2).for_each(|premises| agrees(Strategy::Pdr, threads, premises));
    }
}

/// Each works on a thread of its own, and is lost after so many replies, its greeting included.
fn helpers(replies: usize) -> Helpers {
    Helpers::new(move || {
        let ((tell, told), (answer, answers)) = (mpsc::channel(), mpsc::channel());
        let (answer, sent) = (RefCell::new(Some(answer)), Cell::new(0));
        let send = move |line| {
            answer.borrow_mut().take_if(|_| sent.replace(sent.get() + 1) == replies);
            answer.borrow().as_ref().map(|answer| answer.send(line));
        };
        let helper = thread::Builder::new().stack_size(STACK_BYTES);
        helper.spawn(|| pdr::help(Channel { send: Box::new(send), lines: told })).unwrap();
        Channel { send: Box::new(move |line| drop(tell.send(line))), lines: answers }
    })
}

#[test]
fn pdr_agrees_with_explicit_search_whenever_its_helpers_come_and_go() {
    let mut delegated = 0;
    for (seed, mut pool, system, is_safe) in systems(2) {
        let replies = [0, 1, 2, 4, usize::MAX][seed as usize % 5];
        let helpers = helpers(replies).asking_again_after(Duration::ZERO);
        let settings =
            Settings { engine: Strategy::Pdr, threads: 3, helpers, ..Settings::default() };
        let budget = Budget::new(Duration::from_secs(120));
        match check_horn(&Context::new(), &mut pool, &system, &settings, &budget).outcome {
            Outcome::Unknown(reason) => panic!("seed {seed}: {reason}"),
            outcome => assert_eq!(matches!(outcome, Outcome::Safe(_)), is_safe, "seed {seed}"),
        }
        delegated += settings.helpers.tasks_done().unwrap();
    }
    assert!(delegated > 10, "{delegated}");
}

#[test]
fn bmc_finds_every_derivation() {
    (1..=2).for_each(|premises| drop(unproved(Strategy::Bmc, 1, premises)));
}

#[test]
fn pdkind_and_tpa_agree_with_explicit_search_on_linear_clauses() {
    agrees(Strategy::PdKind, 1, 1);
    agrees(Strategy::Tpa, 1, 1);
}

#[test]
fn k_induction_agrees_with_explicit_search_on_linear_clauses() {
    agrees(Strategy::KInduction, 1, 1);
}

#[test]
fn invariants_agree_with_explicit_search() {
    (1..=2).for_each(|premises| agrees(Strategy::Invariants, 1, premises));
}

#[test]
fn pdr_on_one_thread_repeats_itself() {
    for (seed, pool, system, _) in systems(2) {
        let run = || {
            let settings = &Settings { seed: seed as u32, ..Settings::default() };
            let (pool, budget) = (&mut pool.clone(), &Budget::new(Duration::from_secs(120)));
            let search =
                Search { context: &Context::new(), pool, system: &system, settings, budget };
            pdr::solve(search, &mut |_| Vec::new())
        };
        let first = run();
        assert!(first.0.is_ok(), "seed {seed}");
        assert_eq!(first, run(), "seed {seed}");
    }
}

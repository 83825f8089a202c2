//! The line under a clock that the tests move.

use super::*;

const SMALL: Duration = Duration::from_millis(10);
const LONG: Duration = Duration::from_secs(60);

/// Two regular workers and the extra one.
struct Simulation {
    line: Line,
    now: Instant,
    needs: Vec<Duration>,
    ended: Vec<Option<Instant>>,
    busy: [Option<(u64, Instant)>; 3],
}

impl Simulation {
    fn new() -> Simulation {
        let now = Instant::now();
        let (needs, ended, busy) = Default::default();
        Simulation { line: Line::new(2, now), now, needs, ended, busy }
    }

    fn submit(&mut self, host: u8, name: i64, needs: Duration) -> usize {
        let number = self.needs.len();
        self.line.push(Entry {
            ticket: Arc::new(Ticket::new(number.to_string())),
            client: Client { address: [10, 0, 0, host].into(), name },
            fingerprint: None,
            may_try: true,
            has_lost_a_worker: false,
            arrival: number as u64,
        });
        self.needs.push(needs);
        self.ended.push(None);
        number
    }

    fn step(&mut self) {
        for (busy, seat) in self.busy.iter_mut().zip([Seat::Regular, Seat::Regular, Seat::Extra]) {
            if let Some((computation, end)) = *busy
                && (self.now >= end || self.line.must_make_way(computation, self.now))
            {
                *busy = None;
                for entry in self.line.finish(computation, self.now) {
                    match self.now >= end {
                        true => self.ended[entry.arrival as usize] = Some(self.now),
                        false => self.line.push(Entry { may_try: false, ..entry }),
                    }
                }
            }
            if busy.is_none() {
                *busy = self.line.take(seat, self.now).map(|computation| {
                    let run = self.line.entries(computation)[0].arrival;
                    (computation, self.now + self.needs[run as usize])
                });
            }
        }
        self.now += SMALL;
    }

    fn seconds_until_ended(&mut self, runs: &[usize]) -> f64 {
        let started = self.now;
        while runs.iter().any(|&run| self.ended[run].is_none()) {
            self.step();
        }
        (self.now - started).as_secs_f64()
    }

    /// Long runs hold both workers, and more of them wait.
    fn flooded(name: impl Fn(i64) -> i64) -> Simulation {
        let mut simulation = Simulation::new();
        (0..30).for_each(|run| _ = simulation.submit(1, name(run), LONG));
        (0..50).for_each(|_| simulation.step());
        simulation
    }

    fn class(&mut self, host: u8) -> Vec<usize> {
        (100..200).map(|student| self.submit(host, student, SMALL)).collect()
    }
}

#[test]
fn a_classmate_s_long_runs_hold_nobody_up() {
    let mut simulation = Simulation::flooded(|_| 0);
    let class = simulation.class(1);
    assert!(simulation.seconds_until_ended(&class) < 1.1);
}

#[test]
fn invented_names_gain_nothing_against_another_address() {
    let mut simulation = Simulation::flooded(|run| run);
    let class = simulation.class(2);
    assert!(simulation.seconds_until_ended(&class) < 2.1);
}

#[test]
fn a_run_that_made_way_gets_the_next_regular_worker() {
    let mut simulation = Simulation::flooded(|run| run);
    let run = simulation.submit(2, 0, Duration::from_secs(5));
    assert!(simulation.seconds_until_ended(&[run]) < 66.0);
}

#[test]
fn a_run_keeps_the_extra_worker_while_nobody_else_needs_it() {
    let mut simulation = Simulation::flooded(|_| 0);
    let run = simulation.submit(2, 0, Duration::from_secs(5));
    assert!(simulation.seconds_until_ended(&[run]) < 5.1);
}

#[test]
fn addresses_take_turns_and_so_do_the_clients_of_each() {
    let mut simulation = Simulation::new();
    for (host, name) in [(1, 0), (1, 0), (1, 0), (1, 1), (2, 0), (2, 0)] {
        simulation.submit(host, name, SMALL);
    }
    let places = ["0", "1", "2", "3", "4", "5"].map(|id| simulation.line.place(id).unwrap());
    assert_eq!(places, [1, 5, 6, 3, 2, 4]);
    simulation.line.withdraw("4").unwrap();
    assert_eq!(["4", "5"].map(|id| simulation.line.place(id)), [None, Some(2)]);
}

#[test]
fn time_on_a_worker_counts_against_a_client_until_it_has_faded() {
    for (pause, place) in [(Duration::ZERO, 2), (Duration::from_secs(200), 1)] {
        let mut simulation = Simulation::new();
        let earlier = simulation.submit(1, 0, Duration::from_secs(1));
        simulation.seconds_until_ended(&[earlier]);
        simulation.now += pause;
        simulation.step();
        let again = simulation.submit(1, 0, SMALL);
        simulation.submit(1, 1, SMALL);
        assert_eq!(simulation.line.place(&again.to_string()), Some(place));
    }
}

//! The line under a clock that the tests move.

use super::*;

const TICK: Duration = Duration::from_millis(10);
const SMALL: Duration = Duration::from_millis(50);
const LONG: Duration = Duration::from_secs(60);
const FIRST_TRY: Duration = Duration::from_millis(140);

/// Two regular workers and the extra one, each with a core.
struct Simulation {
    line: Line,
    now: Instant,
    needs: Vec<Duration>,
    starts: Vec<Vec<Instant>>,
    ended: Vec<Option<Instant>>,
    /// The computation, its run, and when it started.
    busy: [Option<(u64, usize, Instant)>; 3],
}

impl Simulation {
    fn new() -> Simulation {
        let now = Instant::now();
        let (needs, starts, ended, busy) = Default::default();
        Simulation { line: Line::new(2, FIRST_TRY, now), now, needs, starts, ended, busy }
    }

    fn submit(&mut self, host: u8, name: i64, needs: Duration) -> usize {
        let number = self.needs.len();
        let terms = Pending {
            client: Client { address: [10, 0, 0, host].into(), name },
            fingerprint: None,
            may_try: true,
            server_deaths: 0,
            request_bytes: 100,
            time_limit: needs.max(Duration::from_secs(10)),
        };
        let (ticket, arrival) = (Arc::new(Ticket::new(number.to_string())), number as u64);
        self.line.push(Entry { ticket, terms, stops: 0, has_lost_a_worker: false, arrival });
        self.needs.push(needs);
        self.starts.push(Vec::new());
        self.ended.push(None);
        number
    }

    fn step(&mut self) {
        for (busy, seat) in self.busy.iter_mut().zip([Seat::Regular, Seat::Regular, Seat::Extra]) {
            if let Some((computation, run, started)) = *busy
                && let worked = self.now - started
                && let is_done = worked >= self.needs[run]
                && (is_done || self.line.must_make_way(computation, self.now, worked))
            {
                *busy = None;
                for entry in self.line.finish(computation, self.now, is_done) {
                    match is_done {
                        true => self.ended[run] = Some(self.now),
                        false => self.line.push(Entry { stops: entry.stops + 1, ..entry }),
                    }
                }
            }
            if busy.is_none() {
                *busy = self.line.take(seat, self.now).map(|computation| {
                    let run = self.line.entries(computation)[0].arrival as usize;
                    self.starts[run].push(self.now);
                    (computation, run, self.now)
                });
            }
        }
        self.now += TICK;
    }

    fn pass(&mut self, seconds: f64) {
        (0..(seconds / TICK.as_secs_f64()) as usize).for_each(|_| self.step());
    }

    fn place(&mut self, run: usize) -> Option<usize> {
        self.line.outlook(&run.to_string(), self.now).map(|outlook| outlook.place)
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
        simulation.pass(10.0);
        simulation
    }

    fn class(&mut self, host: u8) -> Vec<usize> {
        (100..200).map(|student| self.submit(host, student, SMALL)).collect()
    }

    /// A fifth of them are small, 15% take their whole time limit, and the rest take 1 to 2 s.
    fn mixed_class(&mut self, name: impl Fn(i64) -> i64) -> Vec<usize> {
        let mut random = fastrand::Rng::with_seed(1);
        let needs = |student| match student % 20 {
            0..4 => SMALL,
            4..7 => Duration::from_secs(10),
            _ => Duration::from_millis(random.u64(1000..2000)),
        };
        let needs: Vec<_> = (0..200).map(needs).collect();
        let runs = (0..).zip(needs).map(|(student, needs)| self.submit(1, name(student), needs));
        runs.collect::<Vec<_>>().into_iter().filter(|&run| self.needs[run] == SMALL).collect()
    }
}

#[test]
fn long_runs_hold_up_no_small_ones_from_any_address() {
    for (host, are_names_invented) in [(1, false), (2, true)] {
        let mut simulation = Simulation::flooded(|run| run * i64::from(are_names_invented));
        let class = simulation.class(host);
        assert!(simulation.seconds_until_ended(&class) < 5.5);
    }
}

#[test]
fn a_small_run_does_not_wait_out_a_flood_that_came_just_before() {
    for (pause, names) in [(0.0, 0), (0.0, 1), (0.3, 0), (1.5, 1), (5.0, 0)] {
        let mut simulation = Simulation::new();
        (0..25).for_each(|run| _ = simulation.submit(1, run * names, LONG));
        simulation.pass(pause);
        let small = simulation.submit(1, 25 * names, SMALL);
        assert!(simulation.seconds_until_ended(&[small]) < 1.0, "{pause} {names}");
    }
}

#[test]
fn the_small_runs_of_a_class_come_before_its_long_ones() {
    for (names, earlier_runs) in [(0, 0), (1, 0), (1, 2)] {
        let mut simulation = Simulation::new();
        (0..earlier_runs).for_each(|run| _ = simulation.submit(1, 900 + run, LONG));
        simulation.pass(3.0);
        let small = simulation.mixed_class(|student| student * names);
        assert!(simulation.seconds_until_ended(&small) < 13.0, "{names} {earlier_runs}");
    }
}

#[test]
fn the_forecast_is_near_the_wait() {
    let mut simulation = Simulation::new();
    simulation.mixed_class(|student| student);
    let mut forecasts = Vec::new();
    for pause in [0.5, 20.0, 40.0] {
        simulation.pass(pause);
        let now = simulation.now;
        let outlook =
            |run: usize| Some((run, now, simulation.line.outlook(&run.to_string(), now)?));
        forecasts.extend((0..200).filter_map(outlook));
    }
    simulation.seconds_until_ended(&Vec::from_iter(0..200));
    assert!(forecasts.len() > 400);
    for (run, made, outlook) in forecasts {
        let start = simulation.starts[run].iter().find(|&&start| start >= made).unwrap();
        let (waited, told) = ((*start - made).as_secs_f64(), f64::from(outlook.wait_s.unwrap()));
        assert!(told <= 2.0 * waited + 10.0 && waited <= 2.0 * told + 5.0, "{told} {waited}");
    }
}

#[test]
fn a_stream_of_new_runs_puts_no_long_run_off_for_ever() {
    for (host, name, seconds) in [(1, 1, 20), (2, 1, 20), (1, 0, 30)] {
        let mut simulation = Simulation::new();
        let long = simulation.submit(1, 0, Duration::from_secs(5));
        for _ in 0..seconds {
            (0..100).for_each(|_| _ = simulation.submit(host, name, SMALL));
            simulation.pass(1.0);
        }
        assert!(simulation.ended[long].is_some() && simulation.starts[long].len() <= 3);
    }
}

#[test]
fn a_run_that_made_way_gets_the_next_regular_worker() {
    let mut simulation = Simulation::flooded(|run| run);
    let run = simulation.submit(2, 0, Duration::from_secs(5));
    simulation.pass(1.0);
    simulation.submit(3, 0, SMALL);
    assert!(simulation.seconds_until_ended(&[run]) < 60.0);
    assert_eq!(simulation.starts[run].len(), 2);
}

#[test]
fn a_run_keeps_its_worker_while_nobody_else_needs_it() {
    let mut simulation = Simulation::flooded(|_| 0);
    let run = simulation.submit(2, 0, Duration::from_secs(5));
    assert!(simulation.seconds_until_ended(&[run]) < 5.1);
}

#[test]
fn a_run_that_asks_a_model_never_makes_way() {
    let mut simulation = Simulation::new();
    let run = simulation.submit(1, 0, Duration::from_secs(5));
    simulation.line.waiting[0].terms.may_try = false;
    simulation.step();
    simulation.class(1);
    simulation.seconds_until_ended(&[run]);
    assert_eq!(simulation.starts[run].len(), 1);
}

#[test]
fn addresses_take_turns_and_so_do_the_clients_of_each() {
    let mut simulation = Simulation::new();
    simulation.line.first_try = Duration::ZERO;
    for (host, name) in [(1, 0), (1, 0), (1, 0), (1, 1), (2, 0), (2, 0)] {
        simulation.submit(host, name, SMALL);
    }
    assert_eq!([0, 1, 2, 3, 4, 5].map(|run| simulation.place(run).unwrap()), [1, 5, 6, 3, 2, 4]);
    simulation.line.withdraw("4").unwrap();
    assert_eq!([4, 5].map(|run| simulation.place(run)), [None, Some(2)]);
}

#[test]
fn time_on_a_worker_counts_against_a_client_until_it_has_faded() {
    for (pause, place) in [(Duration::ZERO, 2), (Duration::from_secs(200), 1)] {
        let mut simulation = Simulation::new();
        simulation.line.first_try = Duration::ZERO;
        let earlier = simulation.submit(1, 0, Duration::from_secs(1));
        simulation.seconds_until_ended(&[earlier]);
        simulation.now += pause;
        simulation.step();
        let again = simulation.submit(1, 0, SMALL);
        simulation.submit(1, 1, SMALL);
        assert_eq!(simulation.place(again), Some(place));
    }
}

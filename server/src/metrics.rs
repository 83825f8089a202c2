//! The figures that `/metrics` offers to Prometheus.

use entail_api::{Attempt, AttemptKind};
use prometheus_client::encoding::text::encode;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

use crate::cluster::{Member, Standing};

pub struct Metrics {
    registry: Registry,
    pub waiting: Gauge,
    pub running: Gauge,
    pub slots: Gauge,
    workers: Family<[(&'static str, &'static str); 1], Gauge>,
    broker_connected: Gauge,
    pub connections: Gauge,
    pub ended: Family<[(&'static str, &'static str); 1], Counter>,
    pub refused: Family<[(&'static str, u16); 1], Counter>,
    pub run_seconds: Histogram,
    pub shared: Counter,
    pub worker_deaths: Counter,
    llm_attempts: Family<[(&'static str, &'static str); 1], Counter>,
    llm_fenced: Counter,
    llm_tokens: Family<[(&'static str, &'static str); 1], Counter>,
    llm_seconds: Histogram,
}

impl Metrics {
    pub fn new(has_broker: bool) -> Metrics {
        let mut metrics = Metrics {
            registry: Registry::with_prefix("entail"),
            waiting: Gauge::default(),
            running: Gauge::default(),
            slots: Gauge::default(),
            workers: Family::default(),
            broker_connected: Gauge::default(),
            connections: Gauge::default(),
            ended: Family::default(),
            refused: Family::default(),
            run_seconds: Histogram::new(exponential_buckets(0.001, 4.0, 9)),
            shared: Counter::default(),
            worker_deaths: Counter::default(),
            llm_attempts: Family::default(),
            llm_fenced: Counter::default(),
            llm_tokens: Family::default(),
            llm_seconds: Histogram::new(exponential_buckets(0.125, 2.0, 10)),
        };
        let registry = &mut metrics.registry;
        registry.register("runs_waiting", "Runs in the queue", metrics.waiting.clone());
        registry.register("runs_running", "Computations on a worker", metrics.running.clone());
        registry.register("slots", "Runs that can be worked on at once", metrics.slots.clone());
        if has_broker {
            registry.register("workers", "Workers on the broker", metrics.workers.clone());
            let connected = metrics.broker_connected.clone();
            registry.register("broker_connected", "1 while the broker is up", connected);
        }
        registry.register("connections", "Open connections", metrics.connections.clone());
        registry.register("runs_ended", "Runs that have ended", metrics.ended.clone());
        registry.register("requests_refused", "Answers of 400 and up", metrics.refused.clone());
        registry.register("run_seconds", "Time on a worker", metrics.run_seconds.clone());
        registry.register("runs_shared", "Runs that got another's result", metrics.shared.clone());
        registry.register("worker_deaths", "Workers that died", metrics.worker_deaths.clone());
        let registry = registry.sub_registry_with_prefix("llm");
        registry.register("attempts", "Attempts by outcome", metrics.llm_attempts.clone());
        registry.register("fenced", "Replies in a code fence", metrics.llm_fenced.clone());
        registry.register("tokens", "Tokens that the service counted", metrics.llm_tokens.clone());
        registry.register(
            "seconds",
            "Time until the service answered",
            metrics.llm_seconds.clone(),
        );
        // A counter that starts with its first event hides that event from `rate`.
        for kind in AttemptKind::ALL {
            metrics.llm_attempts.get_or_create(&[("outcome", kind.name())]).inc_by(0);
        }
        metrics
    }

    pub fn set_cluster(&self, is_broker_up: bool, workers: &[Member]) {
        self.broker_connected.set(is_broker_up.into());
        for state in Standing::ALL {
            let count = workers.iter().filter(|worker| worker.standing() == state).count();
            self.workers.get_or_create(&[("state", state.name())]).set(count as i64);
        }
    }

    pub fn count_attempt(&self, attempt: &Attempt) {
        self.llm_attempts.get_or_create(&[("outcome", attempt.kind.name())]).inc();
        self.llm_fenced.inc_by(attempt.fenced.into());
        let tokens = attempt.tokens.unwrap_or_default();
        for (direction, count) in [("input", tokens.input), ("output", tokens.output)] {
            self.llm_tokens.get_or_create(&[("direction", direction)]).inc_by(count);
        }
        if attempt.kind != AttemptKind::BudgetSpent {
            self.llm_seconds.observe(attempt.latency_ms / 1000.0);
        }
    }

    pub fn text(&self) -> Result<String, std::fmt::Error> {
        let mut text = String::new();
        encode(&mut text, &self.registry)?;
        Ok(text)
    }
}

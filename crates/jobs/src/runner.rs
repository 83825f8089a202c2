//! The thread that a job runs on, started before its request is known.

use std::sync::mpsc;
use std::thread::{self, JoinHandle};

use entail_api::{Failure, Outcome, Progress, Request};
use entail_solver::{Context, STACK_BYTES};

use crate::{Host, Question, Reply};

type Order = (Request, Box<dyn Fn(Progress) + Send + Sync>, Box<Host>);

pub struct Runner {
    orders: mpsc::Sender<Order>,
    outcomes: mpsc::Receiver<Outcome>,
    thread: JoinHandle<()>,
    host: Box<Host>,
}

impl Runner {
    pub fn prepare() -> Result<Runner, Failure> {
        entail_solver::check_version().map_err(|error| Failure::internal(error.0))?;
        let (orders, order) = mpsc::channel::<Order>();
        let (outcome, outcomes) = mpsc::channel();
        let serve = move || {
            let context = Context::new();
            if let Ok((request, progress, host)) = order.recv() {
                // The answer leaves before the context is freed, which can take a while.
                let _ = outcome.send(
                    crate::run(context.clone(), &request, &progress, &host)
                        .unwrap_or_else(Outcome::from),
                );
            }
        };
        let thread = thread::Builder::new().name("job".into()).stack_size(STACK_BYTES).spawn(serve);
        let thread =
            thread.map_err(|error| Failure::limit(format!("no thread for the job: {error}")))?;
        Ok(Runner { orders, outcomes, thread, host: Box::new(|_| Reply::Declined) })
    }

    /// Without one, each of the job's questions is declined.
    pub fn with_host(self, host: impl Fn(Question) -> Reply + Send + Sync + 'static) -> Runner {
        Runner { host: Box::new(host), ..self }
    }

    /// Keeps to the request's time limit as far as Z3 obeys.
    pub fn run(
        self,
        request: Request,
        progress: impl Fn(Progress) + Send + Sync + 'static,
    ) -> Outcome {
        let _ = self.orders.send((request, Box::new(progress), self.host));
        self.outcomes.recv().unwrap_or_else(|_| {
            let panic = self.thread.join().err();
            let message = panic.as_ref().and_then(|panic| {
                panic
                    .downcast_ref::<String>()
                    .map(String::as_str)
                    .or(panic.downcast_ref::<&str>().copied())
            });
            Failure::internal(format!(
                "Entail failed on this input: {}",
                message.unwrap_or("no reason given")
            ))
            .into()
        })
    }
}

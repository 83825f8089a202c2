//! The thread that a job runs on, started before its request is known.

use std::sync::mpsc;
use std::thread::{self, JoinHandle};

use entail_api::{Failure, Outcome, Progress, Request};
use entail_solver::{Context, STACK_BYTES};

use crate::{Channel, Helpers, Host, Question, Reply};

type Order = Box<dyn FnOnce(Context) + Send>;

pub struct Runner {
    orders: mpsc::Sender<Order>,
    thread: JoinHandle<()>,
    host: Box<Host>,
    helpers: Helpers,
}

impl Runner {
    pub fn prepare() -> Result<Runner, Failure> {
        let solvers = entail_solver::check_version().and(entail_solver::cvc5::load());
        solvers.map_err(|error| Failure::internal(error.0))?;
        let (orders, order) = mpsc::channel::<Order>();
        let serve = move || {
            let context = Context::new();
            if let Ok(order) = order.recv() {
                // The answer leaves before the context is freed, which can take a while.
                order(context.clone());
            }
        };
        let thread = thread::Builder::new().name("job".into()).stack_size(STACK_BYTES).spawn(serve);
        let thread =
            thread.map_err(|error| Failure::limit(format!("no thread for the job: {error}")))?;
        Ok(Runner {
            orders,
            thread,
            host: Box::new(|_| Reply::Declined),
            helpers: Helpers::default(),
        })
    }

    /// Without one, each of the job's questions is declined.
    pub fn with_host(self, host: impl Fn(Question) -> Reply + Send + Sync + 'static) -> Runner {
        Runner { host: Box::new(host), ..self }
    }

    /// Without any, a verification runs on threads alone.
    pub fn with_helpers(self, helpers: Helpers) -> Runner {
        Runner { helpers, ..self }
    }

    /// Is a helper of the verification that `request` asks for, until that hangs up.
    pub fn help(self, request: Request, channel: Channel) {
        let _ = self.orders.send(Box::new(move |_| verify::help(&request.unwrapped(), channel)));
        let _ = self.thread.join();
    }

    /// Keeps to the request's time limit as far as Z3 obeys.
    pub fn run(
        self,
        request: Request,
        progress: impl Fn(Progress) + Send + Sync + 'static,
    ) -> Outcome {
        let (answer, outcome) = mpsc::channel();
        let _ = self.orders.send(Box::new(move |context| {
            let ended = crate::run(context, &request, &progress, &self.host, self.helpers);
            let _ = answer.send(ended.unwrap_or_else(Outcome::from));
        }));
        outcome.recv().unwrap_or_else(|_| {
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

//! cvc5, the second solver. It is given text alone, and shares no code with Z3.
//!
//! Its C interface has no interrupt, and it heeds its own time limit only in checks. So it works on
//! a thread of its own, which is left behind if it is late.

mod library;
mod script;

use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread;
use std::time::Duration;

use library::Instance;
pub use library::{VERSION, load};
pub use script::Script;

use crate::cores::{self, Weight};
use crate::{Answer, Budget, Error, OUT_OF_TIME, STACK_BYTES};

/// How soon a cancelled budget is noticed.
const LOOK: Duration = Duration::from_millis(5);

type Printed = Result<String, Error>;

/// cvc5 executes what it reads: give it only what we printed, or what the allow-list has passed.
pub struct Session {
    /// `None` once it has been left behind.
    orders: Option<Sender<(String, Budget)>>,
    replies: Receiver<Printed>,
}

impl Session {
    /// With options by name and value, on top of those that let it read all of our operators.
    pub fn new(options: &[(&'static str, &'static str)]) -> Session {
        let options = options.to_vec();
        let ((orders, inbox), (outbox, replies)) = (channel::<(String, Budget)>(), channel());
        let serve = move || {
            let _core = cores::hold(Weight::Finish);
            let mut instance = Instance::new().and_then(|mut instance| {
                let ours = [
                    ("arrays-exp", "true"),
                    ("fp-exp", "true"),
                    ("dt-nested-rec", "true"),
                    ("verbosity", "-1"),
                    ("filesystem-access", "false"),
                ];
                let mut all = ours.iter().chain(&options);
                all.try_for_each(|(name, value)| instance.set_option(name, value))?;
                Ok(instance)
            });
            while let Ok((commands, budget)) = cores::idle(|| inbox.recv()) {
                let time = budget.remaining();
                let printed = instance.as_mut().map_err(|why| why.clone()).and_then(|instance| {
                    instance.set_option("tlimit-per", &(time.as_millis() + 1).to_string())?;
                    instance.run(&commands, &budget)
                });
                let _ = outbox.send(printed);
            }
        };
        // A thread that cannot start closes the channels, which the first command reports.
        let _ = thread::Builder::new().name("cvc5".into()).stack_size(STACK_BYTES).spawn(serve);
        Session { orders: Some(orders), replies }
    }

    /// What the commands print, which includes `(error …)` for one that is read but fails.
    /// After [`OUT_OF_TIME`] the session takes no more.
    pub fn run(&mut self, commands: &str, budget: &Budget) -> Printed {
        self.start(commands, budget);
        self.finish(budget)
    }

    /// The first half of [`Session::run`], after which the caller can do something else and poll.
    pub fn start(&mut self, commands: &str, budget: &Budget) {
        let _ = self.orders.as_ref().map(|orders| orders.send((commands.into(), budget.clone())));
    }

    /// The reply to what was started, if it comes within this time.
    pub fn poll(&mut self, time: Duration) -> Option<Printed> {
        match cores::idle(|| self.replies.recv_timeout(time)) {
            Ok(printed) => Some(printed),
            Err(RecvTimeoutError::Disconnected) => Some(Err(Error("it stopped".into()))),
            Err(RecvTimeoutError::Timeout) => None,
        }
    }

    /// A reply that is there already is taken whatever the budget.
    fn finish(&mut self, budget: &Budget) -> Printed {
        while self.orders.is_some() {
            match self.poll(LOOK.min(budget.remaining())) {
                Some(printed) => return printed,
                None if budget.is_spent() => self.orders = None,
                None => {}
            }
        }
        Err(Error(OUT_OF_TIME.into()))
    }

    /// Runs commands of which just one, a check, prints anything. Any complaint makes it unknown,
    /// and one about their text ends the session, since a `pop` among them may have been lost.
    pub fn check(&mut self, commands: &str, budget: &Budget) -> Answer {
        let printed = self.run(commands, budget).inspect_err(|_| self.orders = None);
        match printed {
            Ok(printed) if printed == "unsat\n" => Answer::Unsat,
            Ok(printed) if printed == "sat\n" => Answer::Sat,
            _ if budget.is_spent() => Answer::Unknown(OUT_OF_TIME.into()),
            Ok(why) | Err(Error(why)) => Answer::Unknown(format!("cvc5 gave up: {}", why.trim())),
        }
    }
}

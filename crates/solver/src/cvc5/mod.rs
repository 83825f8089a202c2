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
    orders: Option<Sender<(String, Duration)>>,
    replies: Receiver<Printed>,
}

impl Session {
    /// With options by name and value, on top of those that let it read all of our operators.
    pub fn new(options: &'static [(&str, &str)]) -> Session {
        let ((orders, inbox), (outbox, replies)) = (channel::<(String, Duration)>(), channel());
        let serve = move || {
            let mut instance = Instance::new().and_then(|mut instance| {
                let ours = [
                    ("arrays-exp", "true"),
                    ("fp-exp", "true"),
                    ("dt-nested-rec", "true"),
                    ("verbosity", "-1"),
                    ("filesystem-access", "false"),
                ];
                let mut all = ours.iter().chain(options);
                all.try_for_each(|(name, value)| instance.set_option(name, value))?;
                Ok(instance)
            });
            for (commands, time) in inbox {
                let printed = instance.as_mut().map_err(|why| why.clone()).and_then(|instance| {
                    instance.set_option("tlimit-per", &(time.as_millis() + 1).to_string())?;
                    let _core = cores::hold(Weight::Finish);
                    instance.run(&commands)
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
        if let Some(orders) = self.orders.as_ref().filter(|_| !budget.is_spent()) {
            let _ = orders.send((commands.into(), budget.remaining()));
            while !budget.is_spent() {
                match cores::idle(|| self.replies.recv_timeout(LOOK.min(budget.remaining()))) {
                    Ok(printed) => return printed,
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => return Err(Error("it stopped".into())),
                }
            }
        }
        self.orders = None;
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

/// Has cvc5 touch its code on a spare core. Its first check takes twice as long as later ones.
pub fn warm_up() {
    let script = "(set-logic ALL) (declare-const x Int) (declare-const p Bool)
        (assert (ite p (> x (+ x 1)) (< x 0))) (assert (> x 0)) (check-sat)";
    if let Some(orders) = &Session::new(&[]).orders {
        let _ = orders.send((script.into(), Duration::from_secs(1)));
    }
}

//! The parent's answers to a worker's questions.

use std::sync::{Arc, mpsc};
use std::thread;

use entail_api::{
    Attempt, AttemptKind, Failure, HOW_TO_SET_A_MODEL, LANGUAGE_MODEL, NoText, Request,
};
use entail_jobs::{Question, Reply};
use entail_llm::{InMemory, Model, Settings};

use super::Letter;

/// Takes a worker's messages to other machines. What comes back goes into the worker's `Inlet`.
pub trait Relay: Send + Sync {
    fn ask(&self, question: Question);
    fn post(&self, letter: Letter);
}

/// Clones share the model and its budget. The default offers nothing.
#[derive(Clone, Default)]
pub struct Host {
    model: Option<Arc<Model>>,
    counter: Option<Arc<Counter>>,
}

type Counter = dyn Fn(&Attempt) + Send + Sync;

impl Host {
    pub fn new(model: Option<Model>) -> Host {
        Host { model: model.map(Arc::new), counter: None }
    }

    /// With a daily budget that lasts as long as this process. It reads the key, so workers must
    /// then be spawned, not forked.
    pub fn for_command_line(settings: &Settings) -> Result<Host, Failure> {
        Model::new(settings, InMemory::default()).map(Host::new)
    }

    /// `counter` hears of each attempt of the model's, once the worker has judged it.
    pub fn counting(self, counter: impl Fn(&Attempt) + Send + Sync + 'static) -> Host {
        Host { counter: Some(Arc::new(counter)), ..self }
    }

    pub fn model_name(&self) -> Option<&str> {
        self.model.as_deref().map(Model::name)
    }

    /// Refuses a request that needs what this host lacks.
    pub fn admit(&self, request: &Request) -> Result<(), Failure> {
        if self.model.is_none() && request.strategy_name() == LANGUAGE_MODEL {
            return Err(Failure {
                hint: Some(HOW_TO_SET_A_MODEL.into()),
                ..Failure::input("the strategy `llm` needs a language model, and none is set")
            });
        }
        Ok(())
    }

    /// Returns at once, so that the caller can go on watching its limits.
    pub fn answer(&self, question: Question) -> mpsc::Receiver<Reply> {
        let (replies, reply) = mpsc::channel();
        let send = move |reply| drop(replies.send(reply));
        match (question, self.model.clone()) {
            (Question::Count(attempt), _) => {
                self.counter.iter().for_each(|count| count(&attempt));
                send(Reply::Done);
            }
            (Question::Complete(_), None) => send(Reply::Declined),
            (Question::Complete(chat), Some(model)) => {
                let call = {
                    let send = send.clone();
                    move || send(Reply::Completion(model.complete(&chat)))
                };
                if thread::Builder::new().name("model".into()).spawn(call).is_err() {
                    let why = NoText::new(AttemptKind::Unavailable, "no thread for the request");
                    send(Reply::Completion(why.into()));
                }
            }
        }
        reply
    }
}

//! A worker's line to its parent, which all its threads share.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, mpsc};
use std::thread;

use entail_jobs::{Channel, Question, Reply};

use super::child::exit;
use super::protocol::{self, Letter, Message, News};
use crate::locked;

/// Where the lines of each conversation go.
static CONVERSATIONS: Mutex<BTreeMap<usize, mpsc::Sender<String>>> = Mutex::new(BTreeMap::new());

pub fn send(message: Message) -> io::Result<()> {
    static WRITER: Mutex<StandardInput> = Mutex::new(StandardInput);
    protocol::send(&mut *locked(&WRITER), &message)
}

/// Without its parent a worker has nothing left to do.
pub fn tell(message: Message) {
    send(message).unwrap_or_else(|_| exit(1));
}

/// Takes over all reading from the parent, and gives the way to ask it a question.
pub fn listen() -> io::Result<impl Fn(Question) -> Reply + Send + Sync> {
    let (pass_on, replies) = mpsc::channel();
    thread::Builder::new().name("listener".into()).spawn(move || {
        for news in io::stdin().lines().map_while(|line| serde_json::from_str(&line.ok()?).ok()) {
            match news {
                News::Cores(count) => entail_jobs::cores::grant(count),
                News::Reply(reply) => drop(pass_on.send(reply)),
                News::Letter(Letter { helper, line: Some(line) }) => {
                    locked(&CONVERSATIONS).get(&helper).map(|lines| lines.send(line));
                }
                News::Letter(Letter { helper, line: None }) => {
                    locked(&CONVERSATIONS).remove(&helper);
                }
            }
        }
        exit(1)
    })?;
    let replies = Mutex::new(replies);
    Ok(move |question| {
        // Held from the start, so that no other thread takes this question's reply.
        let replies = locked(&replies);
        tell(Message::Question(question));
        replies.recv().unwrap_or_else(|_| exit(1))
    })
}

pub fn hire() -> Channel {
    static HELPERS: AtomicUsize = AtomicUsize::new(0);
    channel(HELPERS.fetch_add(1, Relaxed))
}

pub fn channel(helper: usize) -> Channel {
    let ((deliver, lines), conversation) = (mpsc::channel(), Conversation { helper });
    locked(&CONVERSATIONS).insert(helper, deliver);
    Channel { send: Box::new(move |line| conversation.write(Some(line))), lines }
}

struct Conversation {
    helper: usize,
}

impl Conversation {
    fn write(&self, line: Option<String>) {
        tell(Message::Letter(Letter { helper: self.helper, line }));
    }
}

impl Drop for Conversation {
    fn drop(&mut self) {
        self.write(None);
    }
}

struct StandardInput;

impl Write for StandardInput {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Ok(nix::unistd::write(io::stdin(), bytes)?)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

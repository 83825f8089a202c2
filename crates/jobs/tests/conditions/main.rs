//! Conditions in C and Python, from the request to the replay, and against gcc and Python.

#[path = "../common/mod.rs"]
mod common;
mod differential;
mod implies;
mod others;
mod peers;
mod random;
mod simplify;

use entail_api::{Answer, Job, Language, Request, SimplifyAnswer};

fn request(job: Job, language: Language, text: &str) -> Request {
    Request { language: Some(language), ..Request::new(job, text) }
}

#[track_caller]
fn simplified(request: Request) -> SimplifyAnswer {
    match common::report(request).answer {
        Answer::Simplify(answer) => answer,
        other => panic!("{other:?}"),
    }
}

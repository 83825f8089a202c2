//! `trim`: each message's formula goes through `simplify`.

use entail_api::{Answer, Failure, Request};

use crate::Work;

pub(crate) fn run(_: &mut Work, _: &Request) -> Result<Answer, Failure> {
    Err(Failure::input("this build cannot trim messages"))
}

//! A request that has passed the limits, packed for the store.

use std::time::Duration;

use entail_api::Request;

use super::Client;
use super::sharing::{self, Fingerprint};
use crate::packed::Text;
use crate::store::{Import, NewRun, Pending};

pub struct Submission {
    pub(super) run: NewRun,
    fingerprint: Option<Fingerprint>,
    may_try: bool,
    time_limit: Duration,
}

impl Submission {
    /// Takes time in the size of the request. A `fresh` run has a computation of its own.
    pub fn new(request: &Request, import: Option<Import>, fresh: bool) -> Submission {
        let text = Text::of_json(request);
        let may_share = !fresh && import.is_none() && sharing::may_share(request);
        let exercise_title = request.exercise().map(|it| it.title.clone());
        Submission {
            fingerprint: may_share.then(|| sharing::fingerprint(&text)),
            may_try: !sharing::asks_a_model(request),
            time_limit: request.time_limit(),
            run: NewRun {
                job: request.job(),
                exercise_title: exercise_title.unwrap_or_default(),
                request: text,
                import,
            },
        }
    }

    pub(super) fn pending(&self, client: Client) -> Pending {
        let Submission { fingerprint, may_try, time_limit, .. } = *self;
        let request_bytes = self.run.request.bytes().try_into().unwrap_or(u32::MAX);
        Pending { client, fingerprint, may_try, server_deaths: 0, request_bytes, time_limit }
    }
}

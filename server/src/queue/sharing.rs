//! Which requests may share a computation, and the results that are kept for those who come late.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use entail_api::{LANGUAGE_MODEL, Request, SequencesRequest};
use sha2::{Digest, Sha256};

use crate::packed::{PackedOutcome, Text};

const KEPT_FOR: Duration = Duration::from_secs(600);
const KEPT_RESULTS: usize = 1000;
const KEPT_BYTES: usize = 16 << 20;

pub type Fingerprint = [u8; 32];

/// A model may answer otherwise each time, and each time is paid for.
pub fn asks_a_model(request: &Request) -> bool {
    request.strategy_name() == LANGUAGE_MODEL
}

pub fn may_share(request: &Request) -> bool {
    let measures = |it: &SequencesRequest| it.measure || it.repeats.is_some();
    !asks_a_model(request) && !request.get().is_some_and(measures)
}

pub fn fingerprint(request: &Text) -> Fingerprint {
    let pieces = request.pieces().iter();
    pieces.fold(Sha256::new(), |hash, piece| hash.chain_update(piece.sha256)).finalize().into()
}

/// Whether another try has nothing to gain. One that came near its limit may do better when the
/// machine is less busy.
pub fn is_settled(request: &Request, outcome: &PackedOutcome, took: Duration) -> bool {
    took < request.time_limit() / 2 && outcome.headline.tone.is_decided()
}

/// Oldest first. They are kept in memory, so none comes from another build or other settings.
#[derive(Default)]
pub struct RecentResults {
    results: VecDeque<(Fingerprint, Instant, PackedOutcome)>,
    bytes: usize,
}

impl RecentResults {
    pub fn keep(&mut self, fingerprint: Fingerprint, outcome: PackedOutcome, now: Instant) {
        if outcome.json.packed_bytes() <= KEPT_BYTES / 4 {
            self.bytes += outcome.json.packed_bytes();
            self.results.push_back((fingerprint, now, outcome));
            self.forget_some(now);
        }
    }

    pub fn find(&mut self, fingerprint: Fingerprint, now: Instant) -> Option<PackedOutcome> {
        self.forget_some(now);
        let (.., outcome) = self.results.iter().find(|(other, ..)| *other == fingerprint)?;
        Some(outcome.clone())
    }

    fn forget_some(&mut self, now: Instant) {
        while let Some((_, since, oldest)) = self.results.front()
            && (now - *since > KEPT_FOR
                || self.results.len() > KEPT_RESULTS
                || self.bytes > KEPT_BYTES)
        {
            self.bytes -= oldest.json.packed_bytes();
            self.results.pop_front();
        }
    }
}

#[cfg(test)]
mod tests {
    use entail_api::Failure;

    use super::*;

    #[test]
    fn results_are_forgotten_by_age_and_by_size() {
        let of_size = |bytes| {
            let mut random = fastrand::Rng::with_seed(1);
            let noise: Vec<u8> = (0..bytes).map(|_| random.u8(..)).collect();
            PackedOutcome { json: Text::pack(&noise), ..Failure::input("").into() }
        };
        let (mut recent, now) = (RecentResults::default(), Instant::now());
        let (large, too_large) = (of_size(KEPT_BYTES / 5), of_size(KEPT_BYTES / 4));
        (0..5).for_each(|number| recent.keep([number; 32], large.clone(), now));
        recent.keep([5; 32], too_large, now);
        let kept: Vec<_> = (0..6).filter(|&it| recent.find([it; 32], now).is_some()).collect();
        assert_eq!(kept, [1, 2, 3, 4]);
        assert!(recent.find([4; 32], now + KEPT_FOR).is_some());
        assert!(recent.find([4; 32], now + KEPT_FOR * 2).is_none());
        assert_eq!(recent.bytes, 0);
    }
}

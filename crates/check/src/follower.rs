//! cvc5 at work on a chain's links while the search for more goes on.

use std::time::Instant;

use entail_logic::{Pool, Term};
use entail_solver::Budget;

use crate::chain::Link;
use crate::second::{LONGEST, PATIENCE};
use crate::{Chain, Confirmers, Seconding, Unproved};

/// Where cvc5 is slow on so small a formula, more time seldom helps it.
const FEW_NODES: usize = 40;

#[derive(Default)]
pub struct Follower {
    input: Option<Term>,
    /// Those that cvc5 was given, in as many pieces.
    links: Vec<Link>,
    pieces: Vec<(Seconding, Instant)>,
}

impl Follower {
    /// Gives cvc5 the new links, unless it is still busy with earlier ones.
    pub fn follow(&mut self, pool: &mut Pool, chain: &Chain, budget: &Budget) {
        if !self.pieces.iter_mut().any(|(piece, _)| piece.is_busy()) {
            self.catch_up(pool, chain, budget);
        }
    }

    /// Gives cvc5 the new links at once.
    pub fn catch_up(&mut self, pool: &mut Pool, chain: &Chain, budget: &Budget) {
        if self.input != Some(chain.input) || !chain.links.starts_with(&self.links) {
            *self = Follower { input: Some(chain.input), ..Follower::default() };
        }
        if self.links.len() < chain.links.len() {
            let piece = chain.certificate_from(pool, self.links.len());
            self.pieces.push((piece.seconding_within(pool, budget), Instant::now()));
            self.links.clone_from(&chain.links);
        }
    }

    /// Who has confirmed all of the chain's links, which Z3 has.
    pub(crate) fn finish(
        mut self,
        pool: &mut Pool,
        chain: &Chain,
        budget: &Budget,
    ) -> Result<Confirmers, Unproved> {
        self.catch_up(pool, chain, budget);
        let longest = if pool.size(chain.input) <= FEW_NODES { PATIENCE } else { LONGEST };
        let (mut by, mut left) = (Confirmers::Both, budget.within(longest));
        for (piece, started) in self.pieces {
            let time = longest.saturating_sub(started.elapsed()).max(longest / 6);
            by = by.and(piece.wait(time.min(left.remaining()))?.by);
            // One piece that stays open settles who is named. The others have had their time to refute.
            if by != Confirmers::Both {
                left = left.share(0.0);
            }
        }
        Ok(by)
    }
}

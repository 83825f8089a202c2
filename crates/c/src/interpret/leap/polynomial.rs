//! Polynomials of degree at most 2 in the number of a round, as three rounds fix them.

/// The value in round 0, and its first and second differences.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Polynomial(pub [i128; 3]);

impl Polynomial {
    pub fn through([first, second, third]: [i128; 3]) -> Polynomial {
        Polynomial([first, second - first, third - 2 * second + first])
    }

    pub fn degree(self) -> usize {
        self.0.iter().rposition(|&it| it != 0).unwrap_or(0)
    }

    /// Modulo 2 to the 64.
    pub fn wrapping_at(self, round: u64) -> u64 {
        let [start, step, bend] = self.0.map(|it| it as u64);
        start
            .wrapping_add(step.wrapping_mul(round))
            .wrapping_add(bend.wrapping_mul(pairs(round) as u64))
    }

    /// How many of the first `most` rounds surely keep it within the range. Past a turning point
    /// none counts, so that the two ends of a stretch speak for all of it.
    pub fn rounds_within(self, (low, high): (i128, i128), most: u64) -> u64 {
        let [start, step, bend] = self.0;
        let direction = if step == 0 { bend.signum() } else { step.signum() };
        let is_within = |round: u64| {
            let slope = step.checked_add(bend.checked_mul(round.into())?)?;
            let value = (start.checked_add(step.checked_mul(round.into())?)?)
                .checked_add(bend.checked_mul(pairs(round))?)?;
            (slope.signum() != -direction || slope == 0).then_some(())?;
            (low..=high).contains(&value).then_some(())
        };
        if most == 0 || is_within(0).is_none() {
            return 0;
        }
        let (mut inside, mut outside, mut next) = (0, most, most - 1);
        while inside + 1 < outside {
            *(if is_within(next).is_some() { &mut inside } else { &mut outside }) = next;
            next = inside + (outside - inside) / 2;
        }
        inside + 1
    }
}

/// So often the second difference has been added by this round.
fn pairs(round: u64) -> i128 {
    (u128::from(round) * u128::from(round.saturating_sub(1)) / 2) as i128
}

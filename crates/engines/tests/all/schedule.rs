//! The scheduler, on engines that do as they are told.

use std::sync::Arc;
use std::time::Duration;

use entail_engines::Stop;
use entail_engines::schedule::{Engine, Lane, Race, Turn};
use entail_solver::Budget;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Toy {
    Finds,
    HasNothing,
    HitsABound,
    Spins,
}

impl Engine<()> for Toy {
    /// How many turns its lane had before.
    type Found = u32;

    fn search(self, _: &(), lane: &Lane<u32>) -> Result<(), Stop> {
        match self {
            Toy::Finds => (lane.tell)(lane.turns),
            Toy::HasNothing => return Err(Stop::Incomplete("nothing")),
            Toy::HitsABound => return Err(Stop::Bound("bound".into())),
            Toy::Spins => {
                while !lane.budget.is_spent() {}
                return Err(Stop::OutOfTime);
            }
        }
        Ok(())
    }
}

fn first(plan: &[Turn<Toy>], milliseconds: u64) -> Result<(Toy, u32), Stop> {
    let mut race =
        Race::start(plan, Arc::new(()), &Budget::new(Duration::from_millis(milliseconds)));
    race.hear(None).ok_or_else(|| race.why_no_answer())
}

#[test]
fn a_turn_follows_the_one_above_it_however_many_rivals_never_rest() {
    let mut plan = vec![Turn::at(0, Toy::Spins); 40];
    plan.extend([
        Turn::at(5, Toy::HasNothing),
        Turn::then(Toy::Spins).share(1e-5),
        Turn::then(Toy::Finds),
    ]);
    assert_eq!(first(&plan, 600_000), Ok((Toy::Finds, 2)));
}

#[test]
fn the_reason_is_the_time_while_one_still_searches_and_else_the_most_telling() {
    let [nothing, bound] = [Toy::HasNothing, Toy::HitsABound].map(|it| Turn::at(0, it));
    assert_eq!(first(&[nothing, bound, nothing], 600_000), Err(Stop::Bound("bound".into())));
    assert_eq!(first(&[bound, Turn::at(0, Toy::Spins)], 50), Err(Stop::OutOfTime));
}

//! The scheduler, on engines that do as they are told.

use std::sync::Arc;
use std::time::Duration;

use entail_engines::Stop;
use entail_engines::schedule::{Engine, Lane, Race, Turn};
use entail_engines::timeline::{Ending, Label, Timeline};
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

    fn label(self, _: &()) -> Label {
        ["finds", "has nothing", "hits a bound", "spins"][self as usize].into()
    }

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
    let budget = Budget::new(Duration::from_millis(milliseconds));
    let mut race = Race::start(plan, Arc::new(()), &Timeline::default(), &budget);
    race.hear(None).map(|it| (it.engine, it.found)).ok_or_else(|| race.why_no_answer())
}

#[test]
fn the_timeline_has_each_turn_that_began_and_how_it_ended() {
    let plan = [
        Turn::at(0, Toy::HasNothing),
        Turn::then(Toy::Spins).share(1e-5),
        Turn::then(Toy::Finds),
        Turn::at(500_000, Toy::HitsABound),
    ];
    let refusal = Stop::unconfirmed("wrong");
    for (verdict, last) in [(Ok(()), Ending::Won), (Err(&refusal), Ending::Refused("wrong".into()))]
    {
        let (timeline, budget) = (Timeline::default(), Budget::new(Duration::from_secs(600)));
        let mut race = Race::start(&plan, Arc::new(()), &timeline, &budget);
        race.hear(None).unwrap().turn.judge(verdict);
        drop(race);
        let stints = timeline.stints();
        let told: Vec<_> = stints.iter().map(|it| (it.label.engine, it.ending.clone())).collect();
        let gave_up = Ending::GaveUp(Some("nothing".into()));
        assert_eq!(told, [("has nothing", gave_up), ("spins", Ending::OutOfTime), ("finds", last)]);
        assert!(stints.windows(2).all(|pair| pair[0].end <= pair[1].start));
    }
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

//! Why a search ended without an answer.

use std::fmt;

use entail_check::Unproved;
use entail_solver::{OUT_OF_TIME, cores};

/// Of several reasons, the one that stands later here tells a user more.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stop {
    OutOfTime,
    /// Out of time, of which other work took this percentage.
    Crowded(u8),
    /// The method has nothing more to try.
    Incomplete(&'static str),
    /// Z3 gave up.
    Solver(String),
    /// It has come to its greatest depth or size.
    Bound(String),
    /// What it found did not pass its check.
    Unconfirmed(String),
}

impl Stop {
    /// For a search whose time is up.
    pub fn late() -> Stop {
        cores::lost_to_load().map_or(Stop::OutOfTime, Stop::Crowded)
    }

    /// From the reason of a solver's `unknown`.
    pub fn of_solver(reason: String) -> Stop {
        if reason == OUT_OF_TIME { Stop::OutOfTime } else { Stop::Solver(reason) }
    }

    pub fn unconfirmed(why: &str) -> Stop {
        Stop::Unconfirmed(why.into())
    }

    pub fn refused(why: impl fmt::Display) -> Stop {
        Stop::Unconfirmed(format!("a witness was found, but did not pass its check: {why}"))
    }

    pub fn unproved(why: Unproved) -> Stop {
        match why {
            Unproved::Unknown(why) if why == OUT_OF_TIME => Stop::refused(Stop::late()),
            why => Stop::refused(why),
        }
    }
}

impl fmt::Display for Stop {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Stop::OutOfTime => out.write_str(OUT_OF_TIME),
            Stop::Crowded(lost) => {
                write!(out, "{OUT_OF_TIME} while other work took {lost}% of this run's cores")
            }
            Stop::Incomplete(why) => out.write_str(why),
            Stop::Solver(why) | Stop::Bound(why) | Stop::Unconfirmed(why) => out.write_str(why),
        }
    }
}

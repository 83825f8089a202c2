use super::{News, Search, Witness};
use crate::Stop;

pub(super) fn solve(_: Search, _: News) -> Result<Witness, Stop> {
    Err(Stop::Incomplete("this engine is not built yet"))
}

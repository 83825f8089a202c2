//! The part of a verification that another worker does for the one that has the run.

use std::sync::Arc;

use entail_api::Request;
use entail_c::horn::Graph;
use entail_engines::horn::pdr;
use entail_engines::{Channel, Strategy};
use entail_verify_c::dss;

pub fn help(request: &Request, channel: Channel) {
    if Strategy::from_name(request.strategy_name()) != Some(Strategy::Dss) {
        pdr::help(channel);
    } else if let Some(options) = request.get().map(super::c_options)
        && let Ok(program) = entail_c::read(&request.input, &options)
    {
        dss::help(Arc::new(Graph::new(program)), channel);
    }
}

//! The part of a verification that another worker does for the one that has the run.

use std::sync::Arc;

use entail_api::Request;
use entail_c::horn::Graph;
use entail_verify::c::dss;
use entail_verify::horn::pdr;
use entail_verify::{Channel, Engine};

pub(crate) fn help(request: &Request, channel: Channel) {
    if Engine::from_name(request.options.strategy_name()) != Some(Engine::Dss) {
        pdr::help(channel);
    } else if let Ok(program) = entail_c::read(&request.input, &super::c_options(&request.options))
    {
        dss::help(Arc::new(Graph::new(program)), channel);
    }
}

//! The loop against Z3 on the whole formula, and against the talk's worked examples.

mod agreement;
mod examples;
mod lustre;

use std::time::Duration;

use entail_api::{ExplainAnswer, Switches};
use entail_explain::{Explainer, Problem};
use entail_logic::{Fault, Pool, read_formula};
use entail_solver::{Budget, Context};

const BOTH: Switches = Switches { gauss: true, guards: true };

fn ample() -> Budget {
    Budget::new(Duration::from_secs(120))
}

fn prepare(text: &str) -> Result<(Pool, Explainer), Fault> {
    let mut pool = Pool::new();
    let formula = read_formula(&mut pool, text).unwrap();
    let problem = Problem::of_formula(&pool, &formula);
    let explainer = Explainer::new(&Context::new(), &mut pool, &problem)?;
    Ok((pool, explainer))
}

fn explain(text: &str, switches: Switches) -> ExplainAnswer {
    let (mut pool, explainer) = prepare(text).unwrap();
    explainer.explain(&mut pool, switches, &ample(), |_, _| Ok(())).0
}

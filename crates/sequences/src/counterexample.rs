//! Lets a `sat` stand only if its model makes every assertion true on plain lists.

use entail_api::ModelValues;
use entail_solver::Replay;
use entail_viper::{Confirmation, Encoded, Script, confirm};

/// The values of the constants, or why there is no answer.
pub(crate) fn confirmed(
    script: &Script,
    check: usize,
    encoded: &Encoded,
    replay: &Replay,
) -> Result<ModelValues, String> {
    let model = replay.model().ok_or("Z3 said sat, but gave no model")?;
    let found = confirm(script, check, &model, encoded);
    match found.confirmation {
        Confirmation::Confirmed => Ok(found.values.into_iter().collect()),
        Confirmation::Refuted(_) => {
            Err("Z3 said sat, but its model makes an assertion false".into())
        }
        Confirmation::Undecided(why) => {
            Err(format!("Z3 said sat, but its model could not be checked: {why}"))
        }
    }
}

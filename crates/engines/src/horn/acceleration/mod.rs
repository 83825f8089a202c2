//! Loop acceleration: a search that takes any number of rounds of a simple loop in one step.
//!
//! It follows Frohn and Giesl's acceleration driven clause learning (SAS 2023).
//!
//! | part | where |
//! | --- | --- |
//! | linear clauses as rules, the paths through one, and cycles of paths | `paths` |
//! | a term after n rounds | `closed_form` |
//! | n rounds of a cycle as one formula | `shortcut` |
//! | the search for a derivation, which learns the shortcuts | `explore`, `trace` |
//! | all derivable facts, if the shortcuts lead to them in a few steps | `reachable` |

mod closed_form;
mod explore;
mod paths;
mod reachable;
mod shortcut;
mod trace;

use std::ops::ControlFlow;

use explore::Explorer;
use paths::Rules;

use super::{News, Search, Witness};
use crate::Stop;

/// The plain steps that one loop may take, in each search.
const DEPTHS: [usize; 6] = [4, 8, 16, 32, 64, 128];
const MOST_CLAUSES: usize = 2_000;
/// Leaps of so few steps in all are clearer as single steps.
const SHORT_LEAPS: u64 = 64;
/// Of the time that is left: one try at a proof.
const PROVING: f64 = 0.3;

pub(super) fn solve(search: Search, _: News) -> Result<Witness, Stop> {
    let Search { context, pool, system, budget, .. } = search;
    if system.clauses.len() > MOST_CLAUSES {
        return Err(Stop::Incomplete("there are too many clauses to accelerate"));
    }
    let rules = Rules::new(pool, system);
    if !rules.all.iter().any(|rule| rule.is_cyclic) {
        return Err(Stop::Incomplete("there is no loop to accelerate"));
    }
    let (mut explorer, mut used) = (Explorer::new(context, pool, &rules, budget), 0);
    for depth in DEPTHS {
        if let ControlFlow::Break(found) = explorer.search(pool, depth) {
            let long = found?.spelled_out(pool, SHORT_LEAPS);
            let long = long.ok_or(Stop::unconfirmed("a closed form could not be evaluated"))?;
            let is_plain = long.leaps.is_empty();
            return Ok(if is_plain {
                Witness::Unsafe(long.derivation)
            } else {
                Witness::Long(long)
            });
        }
        let shortcuts = explorer.shortcuts();
        if std::mem::replace(&mut used, shortcuts.len()) < shortcuts.len()
            && let Some(solution) =
                reachable::solution(context, pool, &rules, &shortcuts, &budget.share(PROVING))
        {
            return Ok(Witness::Safe(solution));
        }
        if !explorer.was_cut {
            break;
        }
    }
    Err(Stop::Incomplete("the loops' closed forms give neither a derivation nor definitions"))
}

//! Has the recorded winner of each contract's game checked again.

use entail_api::{Property, Safety, VerifyAnswer, Witness};
use entail_lustre::Modules;
use entail_solver::Context;
use entail_verify::lustre::realizability::Contract;

use super::Proved;
use crate::{Doubt, Examiner};

pub(super) fn recheck(
    examiner: &mut Examiner,
    text: &str,
    (modules, nodes): (&Modules, &[usize]),
    answer: &VerifyAnswer,
) -> Result<Proved, Doubt> {
    let contracts = Contract::all(text, modules, nodes)
        .map_err(|fault| Doubt::unreadable("the input", &fault.message))?;
    let asked = contracts.iter().map(|(contract, _)| contract.property.clone());
    let is_complete = asked.eq(answer.properties.iter().map(Property::undecided));
    Doubt::unless(is_complete, "the input has other contracts")?;
    let mut proved = Proved::default();
    for (at, ((contract, pool), stored)) in
        contracts.into_iter().zip(&answer.properties).enumerate()
    {
        let witnesses: Vec<&Witness> =
            answer.witnesses.iter().filter(|it| it.proves == [at]).collect();
        if stored.verdict == Safety::Unknown || witnesses.is_empty() {
            continue;
        }
        (examiner.context, examiner.pool) = (Context::new(), pool);
        let checked =
            examiner.check("its witness does not decide the contract", |checker, pool| {
                let winner = contract.winner(pool, &witnesses, &stored.conflict)?;
                contract.confirm(checker, pool, winner)
            });
        let checked = checked.and_then(|(shown, certificate)| {
            let is_same = (shown.verdict, &shown.trace, &shown.conflict)
                == (stored.verdict, &stored.trace, &stored.conflict);
            Doubt::unless(is_same, "its witness shows something else").map(|()| certificate)
        });
        match checked {
            Ok(certificate) => {
                proved.properties.insert(at);
                proved.scripts.push(certificate.script(&mut examiner.pool));
            }
            Err(doubt) => proved.doubt(witnesses[0], doubt),
        }
    }
    Ok(proved)
}

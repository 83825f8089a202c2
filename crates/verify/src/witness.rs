//! The checker's witnesses as a result stores them, and back.

use entail_api::{Witness, WitnessMethod};
use entail_c::horn::{Encoding, Goal};
use entail_check::{Argument, Induction, Unproved, Unreached, read_stored, stored_text};
use entail_logic::{Pool, Term};

pub const RELEASE: &str = env!("CARGO_PKG_VERSION");

/// `properties` are those of one main node.
pub(crate) fn of_induction(pool: &mut Pool, proof: &Induction, properties: &[Term]) -> Witness {
    let helping = proof.properties.iter().filter(|it| !properties.contains(it));
    let invariants = pool.and(helping.chain(&proof.invariants).copied());
    Witness {
        release: RELEASE.into(),
        method: match proof.distinct_states {
            true => WitnessMethod::InductionOverDistinctStates,
            false => WitnessMethod::Induction,
        },
        proves: (0..properties.len())
            .filter(|&at| proof.properties.contains(&properties[at]))
            .collect(),
        depth: proof.k,
        bits: false,
        formulas: Vec::from_iter((invariants != Term::TRUE).then(|| stored_text(pool, invariants))),
    }
}

/// For the property at this position.
pub(crate) fn of_formulas(
    pool: &Pool,
    method: WitnessMethod,
    at: usize,
    formulas: &[Term],
) -> Witness {
    let formulas = formulas.iter().map(|&formula| stored_text(pool, formula)).collect();
    Witness { release: RELEASE.into(), method, proves: vec![at], depth: 0, bits: false, formulas }
}

/// Of the `properties` that the witness names.
pub fn induction(
    pool: &mut Pool,
    witness: &Witness,
    properties: Vec<Term>,
) -> Result<Induction, Unproved> {
    let invariants = witness.formulas.iter().map(|text| read_stored(pool, text));
    let invariants = invariants.collect::<Result<_, _>>()?;
    let distinct_states = witness.method == WitnessMethod::InductionOverDistinctStates;
    Ok(Induction { k: witness.depth, distinct_states, properties, invariants })
}

pub(crate) fn of_unreached(proof: &Unreached) -> Witness {
    let (method, depth, formulas) = match &proof.argument {
        Argument::Unrolling(bound) => (WitnessMethod::Unrolling, *bound, Vec::new()),
        Argument::Blocks => (WitnessMethod::Blocks, 0, Vec::new()),
        Argument::Invariants(formulas) => (WitnessMethod::Invariants, 0, formulas.clone()),
        Argument::Cases(cases) => (WitnessMethod::Cases, 0, cases.clone()),
    };
    let site = |goal: &Goal| if let Goal::Failure(site) = *goal { Some(site) } else { None };
    let (proves, bits) =
        (proof.goals.iter().filter_map(site).collect(), proof.encoding == Encoding::Bits);
    Witness { release: RELEASE.into(), method, proves, depth, bits, formulas }
}

pub fn unreached(witness: &Witness) -> (Vec<Goal>, Encoding, Argument) {
    let argument = match witness.method {
        WitnessMethod::Unrolling => Argument::Unrolling(witness.depth),
        WitnessMethod::Blocks => Argument::Blocks,
        WitnessMethod::Cases => Argument::Cases(witness.formulas.clone()),
        _ => Argument::Invariants(witness.formulas.clone()),
    };
    let encoding = if witness.bits { Encoding::Bits } else { Encoding::Integers };
    (witness.proves.iter().copied().map(Goal::Failure).collect(), encoding, argument)
}

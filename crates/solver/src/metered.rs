//! A solver that takes a script's options, and counts its instantiations.

use std::sync::{Mutex, PoisonError};

use z3_sys::*;

use crate::context::{Result, c_string, copied, make, z3};
use crate::instances::Instances;
use crate::{Context, ReplayMode, Solver};

/// The cost up to which a quantifier is instantiated at once, and Z3's default for it.
const EAGER_THRESHOLD: &str = "qi.eager_threshold";
const DEFAULT_THRESHOLD: f64 = 10.0;

pub(crate) struct Metered {
    pub solver: Solver,
    /// After the solver, which points to it, so that it is dropped later.
    instances: Option<Instances>,
    /// Instantiations at the last reading.
    counted: u64,
}

impl Metered {
    pub fn new(
        context: &Context,
        mode: ReplayMode,
        options: &[(String, String)],
    ) -> Result<Metered> {
        let mut solver =
            if mode.incremental { context.incremental_solver() } else { context.solver() };
        let known = solver.call(|context, it| make!(context, Z3_solver_get_param_descrs(it)))?;
        let mut threshold = DEFAULT_THRESHOLD;
        for (keyword, value) in options {
            let name = keyword.trim_start_matches(':').to_lowercase().replace('-', "_");
            let name = name.strip_prefix("smt.").unwrap_or(&name);
            let symbol = context.symbol(name)?;
            let kind = z3!(context, Z3_param_descrs_get_kind(known.raw(), symbol))?;
            match (kind, value.parse(), value.parse(), value.parse()) {
                (ParamKind::Bool, Ok(flag), _, _) => solver.set_flag(name, flag),
                (ParamKind::Uint, _, Ok(number), _) => solver.set_number(name, number),
                (ParamKind::Double, _, _, Ok(real)) if name == EAGER_THRESHOLD => threshold = real,
                (ParamKind::Double, _, _, Ok(real)) => solver.set_real(name, real),
                _ => {}
            }
        }
        start(&mut solver, threshold)?;
        let instances = mode.profile.then(|| Instances::watch(&mut solver)).transpose()?;
        Ok(Metered { solver, instances, counted: 0 })
    }

    /// The instantiations since the last reading: in all, and of each quantifier if profiled.
    pub fn read(&mut self) -> (u64, Vec<(String, u64)>) {
        let total = self.solver.call(instantiations).unwrap_or(self.counted);
        let fresh = total.saturating_sub(std::mem::replace(&mut self.counted, total));
        (fresh, self.instances.as_ref().map(Instances::take).unwrap_or_default())
    }
}

/// Z3's incremental core takes its eager threshold from the process's options when it is made, and
/// never from the solver's. So the process has that option for this moment.
fn start(solver: &mut Solver, threshold: f64) -> Result<()> {
    static STARTING: Mutex<()> = Mutex::new(());
    solver.set_real(EAGER_THRESHOLD, threshold);
    let set_for_process = |threshold: f64| {
        let value = c_string(&threshold.to_string()).unwrap_or_default();
        // SAFETY: both strings end in NUL, and Z3 locks its table of options.
        unsafe { Z3_global_param_set(c"smt.qi.eager_threshold".as_ptr(), value.as_ptr()) }
    };
    let _turn = STARTING.lock().unwrap_or_else(PoisonError::into_inner);
    set_for_process(threshold);
    let made = solver.call(|context, it| z3!(context, Z3_solver_get_num_scopes(it)));
    set_for_process(DEFAULT_THRESHOLD);
    made.map(drop)
}

fn instantiations(context: &Context, solver: Z3_solver) -> Result<u64> {
    let statistics = make!(context, Z3_solver_get_statistics(solver))?;
    let mut count = 0;
    for index in 0..z3!(context, Z3_stats_size(statistics.raw()))? {
        let key = copied(z3!(context, Z3_stats_get_key(statistics.raw(), index))?);
        if key == "quant instantiations" {
            count += u64::from(z3!(context, Z3_stats_get_uint_value(statistics.raw(), index))?);
        }
    }
    Ok(count)
}

/// The bytes that Z3 holds now, in all contexts of the process.
pub fn memory_in_use() -> u64 {
    // SAFETY: takes nothing, and Z3 locks its counter.
    unsafe { Z3_get_estimated_alloc_size() }
}

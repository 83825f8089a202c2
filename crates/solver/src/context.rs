//! A Z3 context, checked calls into it, and counted references to its objects.

use std::cell::RefCell;
use std::ffi::{CStr, CString};
use std::fmt;
use std::ptr::NonNull;
use std::rc::Rc;
use std::sync::atomic::{AtomicU32, Ordering};

use z3_sys::*;

use crate::to_z3::Translation;
use crate::{Budget, watchdog};

const TESTED_VERSION: [u32; 3] = [5, 4, 1];

/// What Z3 said when a call failed, or why a term cannot cross to or from it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(pub String);

pub(crate) type Result<T> = std::result::Result<T, Error>;

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}

/// Calls a Z3 function whose first argument is the context, then reads the error code.
macro_rules! z3 {
    ($context:expr, $function:ident($($argument:expr),* $(,)?)) => {{
        // SAFETY: every pointer passed is held by a `Counted` of this context or is Z3's answer
        // to the call just before, and slices outlive the call.
        let result = unsafe { $function($context.raw(), $($argument),*) };
        $context.checked(result)
    }};
}

/// As `z3!`, for a function that makes a counted object.
macro_rules! make {
    ($context:expr, $($call:tt)*) => {
        $crate::context::z3!($context, $($call)*).and_then(|made| $context.hold(made))
    };
}

pub(crate) use {make, z3};

/// Clones are the same context.
#[derive(Clone)]
pub struct Context {
    core: Rc<Core>,
    pub(crate) translation: Rc<RefCell<Translation>>,
}

struct Core(Z3_context);

impl Drop for Core {
    fn drop(&mut self) {
        // SAFETY: each `Counted` keeps the core alive, so none is left.
        unsafe { Z3_del_context(self.0) }
    }
}

impl Default for Context {
    fn default() -> Context {
        crate::heap::prepare();
        // SAFETY: the configuration is used only between its making and its deletion.
        let raw = unsafe {
            let config = Z3_mk_config().expect("memory for a Z3 configuration");
            let raw = Z3_mk_context_rc(config).expect("memory for a Z3 context");
            Z3_del_config(config);
            // The default handler exits the process.
            Z3_set_error_handler(raw, None);
            raw
        };
        Context { core: Rc::new(Core(raw)), translation: Rc::default() }
    }
}

impl Context {
    pub fn new() -> Context {
        Context::default()
    }

    pub(crate) fn raw(&self) -> Z3_context {
        self.core.0
    }

    pub(crate) fn checked<T>(&self, result: T) -> Result<T> {
        // SAFETY: the context is alive, and the message is copied before the next call.
        match unsafe { Z3_get_error_code(self.raw()) } {
            ErrorCode::Ok => Ok(result),
            // SAFETY: as above.
            code => Err(Error(copied(unsafe { Z3_get_error_msg(self.raw(), code) }))),
        }
    }

    pub(crate) fn hold<T: Object>(&self, made: Option<NonNull<T>>) -> Result<Counted<T>> {
        let pointer = made.ok_or_else(|| Error("Z3 gave no result".into()))?;
        // SAFETY: Z3 keeps its latest result alive until the next call.
        unsafe { T::retain(self.raw(), pointer) };
        Ok(Counted { core: self.core.clone(), pointer })
    }

    pub(crate) fn symbol(&self, name: &str) -> Result<Z3_symbol> {
        let name = c_string(name)?;
        z3!(self, Z3_mk_string_symbol(name.as_ptr()))?
            .ok_or_else(|| Error("Z3 gave no symbol".into()))
    }

    pub(crate) fn elements(&self, vector: &Counted<_Z3_ast_vector>) -> Result<Vec<Ast>> {
        let count = z3!(self, Z3_ast_vector_size(vector.raw()))?;
        (0..count).map(|index| make!(self, Z3_ast_vector_get(vector.raw(), index))).collect()
    }

    /// Runs a call that is no solver's check, interrupting it when the budget is spent.
    pub(crate) fn interruptible<T>(&self, budget: &Budget, call: impl FnOnce() -> T) -> T {
        let result =
            watchdog::guard(watchdog::Target { context: self.raw(), solver: None }, budget, call);
        if budget.is_spent() {
            // The context stays interrupted until a check resets it.
            let reset = make!(self, Z3_mk_simple_solver());
            let _ = reset.and_then(|solver| z3!(self, Z3_solver_check(solver.raw())));
        }
        result
    }
}

pub(crate) fn c_string(text: &str) -> Result<CString> {
    CString::new(text).map_err(|_| Error("a NUL character cannot be passed to Z3".into()))
}

/// A string that Z3 has just returned.
pub(crate) fn copied(text: Z3_string) -> String {
    // SAFETY: Z3's strings end in NUL, and last until the next call.
    let text = (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) });
    text.map(|text| text.to_string_lossy().into_owned()).unwrap_or_default()
}

/// A kind of Z3 object with a reference count.
pub(crate) trait Object: Sized {
    unsafe fn retain(context: Z3_context, object: NonNull<Self>);
    unsafe fn release(context: Z3_context, object: NonNull<Self>);
}

macro_rules! objects {
    ($($kind:ty: $retain:ident, $release:ident;)*) => {$(
        impl Object for $kind {
            unsafe fn retain(context: Z3_context, object: NonNull<Self>) {
                // SAFETY: the caller's. Sorts and declarations are ASTs, so the cast is Z3's own.
                unsafe { $retain(context, object.cast()) }
            }

            unsafe fn release(context: Z3_context, object: NonNull<Self>) {
                // SAFETY: as above.
                unsafe { $release(context, object.cast()) }
            }
        }
    )*};
}

objects! {
    _Z3_ast: Z3_inc_ref, Z3_dec_ref;
    _Z3_sort: Z3_inc_ref, Z3_dec_ref;
    _Z3_pattern: Z3_inc_ref, Z3_dec_ref;
    _Z3_func_decl: Z3_inc_ref, Z3_dec_ref;
    _Z3_ast_vector: Z3_ast_vector_inc_ref, Z3_ast_vector_dec_ref;
    _Z3_solver: Z3_solver_inc_ref, Z3_solver_dec_ref;
    _Z3_model: Z3_model_inc_ref, Z3_model_dec_ref;
    _Z3_params: Z3_params_inc_ref, Z3_params_dec_ref;
    _Z3_tactic: Z3_tactic_inc_ref, Z3_tactic_dec_ref;
    _Z3_probe: Z3_probe_inc_ref, Z3_probe_dec_ref;
    _Z3_fixedpoint: Z3_fixedpoint_inc_ref, Z3_fixedpoint_dec_ref;
    _Z3_goal: Z3_goal_inc_ref, Z3_goal_dec_ref;
    _Z3_parser_context: Z3_parser_context_inc_ref, Z3_parser_context_dec_ref;
    _Z3_param_descrs: Z3_param_descrs_inc_ref, Z3_param_descrs_dec_ref;
    _Z3_stats: Z3_stats_inc_ref, Z3_stats_dec_ref;
    _Z3_apply_result: Z3_apply_result_inc_ref, Z3_apply_result_dec_ref;
}

pub(crate) struct Counted<T: Object> {
    core: Rc<Core>,
    pointer: NonNull<T>,
}

pub(crate) type Ast = Counted<_Z3_ast>;

impl<T: Object> Counted<T> {
    pub fn raw(&self) -> NonNull<T> {
        self.pointer
    }
}

impl<T: Object> Clone for Counted<T> {
    fn clone(&self) -> Self {
        // SAFETY: we hold a reference already.
        unsafe { T::retain(self.core.0, self.pointer) };
        Counted { core: self.core.clone(), pointer: self.pointer }
    }
}

impl<T: Object> Drop for Counted<T> {
    fn drop(&mut self) {
        // SAFETY: gives back the one reference that was taken.
        unsafe { T::release(self.core.0, self.pointer) }
    }
}

pub(crate) fn pointers<T: Object>(objects: &[Counted<T>]) -> Vec<NonNull<T>> {
    objects.iter().map(Counted::raw).collect()
}

fn version_numbers() -> [u32; 3] {
    let [mut major, mut minor, mut build, mut revision] = [0; 4];
    // SAFETY: the four pointers are to live integers.
    unsafe { Z3_get_version(&mut major, &mut minor, &mut build, &mut revision) };
    [major, minor, build]
}

fn dotted([major, minor, build]: [u32; 3]) -> String {
    format!("{major}.{minor}.{build}")
}

/// The version of the Z3 that is loaded.
pub fn version() -> String {
    dotted(version_numbers())
}

pub fn check_version() -> Result<()> {
    if version_numbers() >= TESTED_VERSION {
        return Ok(());
    }
    Err(Error(format!(
        "Z3 {} is loaded, but Entail needs {} or later",
        version(),
        dotted(TESTED_VERSION)
    )))
}

/// 0 is no limit.
pub(crate) static MEMORY_LIMIT_MB: AtomicU32 = AtomicU32::new(0);

/// Makes Z3 give up past this much memory, counted over the whole process.
pub fn limit_memory(megabytes: u32) {
    MEMORY_LIMIT_MB.store(megabytes, Ordering::Relaxed);
    let megabytes = CString::new(megabytes.to_string()).unwrap_or_default();
    // SAFETY: both strings end in NUL.
    unsafe { Z3_global_param_set(c"memory_max_size".as_ptr(), megabytes.as_ptr()) }
}

/// Undoes every `set-option`, which Z3 applies to the whole process.
pub(crate) fn reset_options() {
    // SAFETY: takes nothing, and Z3 locks its table of options.
    unsafe { Z3_global_param_reset_all() };
    limit_memory(MEMORY_LIMIT_MB.load(Ordering::Relaxed));
}

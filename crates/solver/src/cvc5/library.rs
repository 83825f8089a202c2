//! cvc5's C interface: the few functions that read and run SMT-LIB.
//!
//! The library is opened at run time, so that only a process that solves pays for loading it.

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::sync::LazyLock;

use crate::{Budget, Error, OUT_OF_TIME};

pub const VERSION: &str = "1.4.2";
/// It is looked for where Z3's library is.
const FILE: &str = "libcvc5parser-1.4.2.so";
const SMT_LIB_2_6: c_int = 0;
/// This error comes from the middle of a check. Further commands would corrupt the heap.
const GIVES_UP_MIDWAY: &str = "does not yet support write-chains";

type Handle = *mut c_void;
type Text = *const c_char;

macro_rules! functions {
    ($($name:ident($($parameter:ty),*) $(-> $result:ty)?;)*) => {
        struct Functions {
            $($name: unsafe extern "C" fn($($parameter),*) $(-> $result)?,)*
        }

        fn open() -> Result<Functions, libloading::Error> {
            // SAFETY: the types are those of cvc5.h and cvc5_parser.h in the release that the file
            // is named after. The library is never closed, so its functions stay.
            unsafe {
                let library = std::mem::ManuallyDrop::new(libloading::Library::new(FILE)?);
                Ok(Functions { $($name: *library.get(stringify!($name).as_bytes())?,)* })
            }
        }
    };
}

functions! {
    cvc5_term_manager_new() -> Handle;
    cvc5_term_manager_delete(Handle);
    cvc5_new(Handle) -> Handle;
    cvc5_delete(Handle);
    cvc5_symbol_manager_new(Handle) -> Handle;
    cvc5_symbol_manager_delete(Handle);
    cvc5_parser_new(Handle, Handle) -> Handle;
    cvc5_parser_delete(Handle);
    cvc5_set_option(Handle, Text, Text);
    cvc5_parser_set_str_input(Handle, c_int, Text, Text);
    cvc5_parser_next_command(Handle, *mut Text) -> Handle;
    cvc5_cmd_invoke(Handle, Handle, Handle) -> Text;
    cvc5_has_error() -> bool;
    cvc5_reset_error();
    cvc5_get_error_message() -> Text;
}

static FUNCTIONS: LazyLock<Result<Functions, Error>> =
    LazyLock::new(|| open().map_err(|why| Error(format!("cvc5 could not be loaded: {why}"))));

/// Call this before the process gives up the right to open files.
pub fn load() -> Result<(), Error> {
    FUNCTIONS.as_ref().map(drop).map_err(Error::clone)
}

/// A solver with its reader. It shares nothing with others, and stays on one thread.
pub(super) struct Instance {
    api: &'static Functions,
    terms: Handle,
    solver: Handle,
    symbols: Handle,
    parser: Handle,
    is_broken: bool,
}

fn c_string(text: &str) -> Result<CString, Error> {
    CString::new(text).map_err(|_| Error("the text holds a NUL character".into()))
}

/// # Safety
/// The text is null or ends in NUL.
unsafe fn copied(text: Text) -> Option<String> {
    // SAFETY: as the caller says.
    (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) }.to_string_lossy().into_owned())
}

impl Instance {
    pub fn new() -> Result<Instance, Error> {
        let api = FUNCTIONS.as_ref().map_err(Error::clone)?;
        // SAFETY: each call gets the handles made before it. cvc5 answers a null one with an error.
        let instance = unsafe {
            let terms = (api.cvc5_term_manager_new)();
            let (solver, symbols) = ((api.cvc5_new)(terms), (api.cvc5_symbol_manager_new)(terms));
            Instance {
                api,
                terms,
                solver,
                symbols,
                parser: (api.cvc5_parser_new)(solver, symbols),
                is_broken: false,
            }
        };
        instance.last_error().map(|()| instance)
    }

    fn last_error(&self) -> Result<(), Error> {
        // SAFETY: these concern this thread's state, and the message is copied before it is reset.
        unsafe {
            let message =
                (self.api.cvc5_has_error)().then(|| copied((self.api.cvc5_get_error_message)()));
            (self.api.cvc5_reset_error)();
            message.map_or(Ok(()), |message| Err(Error(message.unwrap_or_default())))
        }
    }

    pub fn set_option(&mut self, name: &str, value: &str) -> Result<(), Error> {
        let (name, value) = (c_string(name)?, c_string(value)?);
        // SAFETY: the solver is alive, and both texts end in NUL.
        unsafe { (self.api.cvc5_set_option)(self.solver, name.as_ptr(), value.as_ptr()) };
        self.last_error()
    }

    /// What the commands print. It stops at the first that cannot be read, or after the budget.
    pub fn run(&mut self, commands: &str, budget: &Budget) -> Result<String, Error> {
        if self.is_broken {
            return Err(Error("it stopped at an error".into()));
        }
        let (api, text, mut printed) = (self.api, c_string(commands)?, String::new());
        // SAFETY: the handles are alive, the parser copies the text, and it owns its commands.
        unsafe {
            (api.cvc5_parser_set_str_input)(self.parser, SMT_LIB_2_6, text.as_ptr(), c"".as_ptr());
            self.last_error()?;
            loop {
                if budget.is_spent() {
                    return Err(Error(OUT_OF_TIME.into()));
                }
                let mut complaint = std::ptr::null();
                let command = (api.cvc5_parser_next_command)(self.parser, &mut complaint);
                if let Some(complaint) = copied(complaint) {
                    return self.last_error().and(Err(Error(complaint)));
                }
                self.last_error()?;
                if command.is_null() {
                    return Ok(printed);
                }
                let reply = copied((api.cvc5_cmd_invoke)(command, self.solver, self.symbols));
                self.last_error()?;
                self.is_broken = reply.as_ref().is_some_and(|it| it.contains(GIVES_UP_MIDWAY));
                printed.extend(reply);
                if self.is_broken {
                    return Ok(printed);
                }
            }
        }
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        // SAFETY: each is deleted once, and before those that it uses.
        unsafe {
            (self.api.cvc5_parser_delete)(self.parser);
            (self.api.cvc5_symbol_manager_delete)(self.symbols);
            (self.api.cvc5_delete)(self.solver);
            (self.api.cvc5_term_manager_delete)(self.terms);
        }
    }
}

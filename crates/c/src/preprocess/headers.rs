//! The built-in headers. They declare no functions: the lowering knows those by name.

use crate::DataModel;

pub(super) const PREDEFINED: &str = include_str!("../../include/predefined.h");

/// How the names begin of the other macros that gcc may define. To take one for undefined could
/// select the wrong branch of an `#if`.
const UNLISTED: &[&str] = &[
    "__ATOMIC_",
    "__BIGGEST_",
    "__CHAR16_",
    "__CHAR32_",
    "__DBL_",
    "__DEC32",
    "__DEC64",
    "__DEC128",
    "__DECIMAL_",
    "__DEC_EVAL",
    "__FLT",
    "__FXSR",
    "__GCC_",
    "__GNUC_EXECUTION",
    "__GNUC_WIDE",
    "__GXX_",
    "__HAVE_SPECULATION",
    "__INT8",
    "__INT16",
    "__INT32",
    "__INT64",
    "__INT_",
    "__INTMAX",
    "__INTPTR",
    "__LAHF",
    "__LDBL_",
    "__LONG_",
    "__MMX",
    "__PIC__",
    "__PIE__",
    "__PRAGMA_",
    "__PTRDIFF_",
    "__REGISTER_",
    "__SCHAR_",
    "__SEG_",
    "__SHRT_",
    "__SIG_",
    "__SIZEOF_",
    "__SIZE_",
    "__SSE",
    "__STDC_IEC",
    "__STDC_ISO",
    "__UINT",
    "__USER_LABEL",
    "__VERSION",
    "__WCHAR_",
    "__WINT_",
    "__code_model",
    "__i686",
    "__k8",
    "__pentium",
    "__pic",
    "__pie",
];

/// Whether gcc may define a macro of this name that we lack.
pub(super) fn is_unlisted(name: &str) -> bool {
    let is_guard = name.split('_').any(|part| part == "H");
    // Without underscores, these are also the names of variables.
    matches!(name, "linux" | "unix" | "i386")
        || UNLISTED.iter().any(|start| name.starts_with(start)) && !is_guard
}

const ILP32: &str = "
#define __i386__ 1
#define __i386 1
#define _ILP32 1
#define __ILP32__ 1
#define __SIZEOF_LONG__ 4
#define __SIZEOF_POINTER__ 4
#define __LONG_MAX__ 2147483647L
#define __PTRDIFF_MAX__ 2147483647
#define __SIZE_MAX__ 4294967295U
#define __WCHAR_MAX__ 2147483647L
#define __PTRDIFF_TYPE__ int
#define __INT64_TYPE__ long long
#define __WCHAR_TYPE__ long
";

const LP64: &str = "
#define __x86_64__ 1
#define __x86_64 1
#define __amd64__ 1
#define __amd64 1
#define _LP64 1
#define __LP64__ 1
#define __SIZEOF_LONG__ 8
#define __SIZEOF_POINTER__ 8
#define __LONG_MAX__ 9223372036854775807L
#define __PTRDIFF_MAX__ 9223372036854775807L
#define __SIZE_MAX__ 18446744073709551615UL
#define __WCHAR_MAX__ 2147483647
#define __PTRDIFF_TYPE__ long
#define __INT64_TYPE__ long
#define __WCHAR_TYPE__ int
";

const HEADERS: &[(&str, &str)] = &[
    ("assert.h", include_str!("../../include/assert.h")),
    ("bits/clock.h", include_str!("../../include/bits/clock.h")),
    ("bits/offsets.h", include_str!("../../include/bits/offsets.h")),
    ("bits/seek.h", include_str!("../../include/bits/seek.h")),
    ("bits/signed.h", include_str!("../../include/bits/signed.h")),
    ("bits/size.h", include_str!("../../include/bits/size.h")),
    ("bits/wide.h", include_str!("../../include/bits/wide.h")),
    ("bits/wide_limits.h", include_str!("../../include/bits/wide_limits.h")),
    ("errno.h", include_str!("../../include/errno.h")),
    ("features.h", include_str!("../../include/features.h")),
    ("float.h", include_str!("../../include/float.h")),
    ("inttypes.h", include_str!("../../include/inttypes.h")),
    ("iso646.h", include_str!("../../include/iso646.h")),
    ("limits.h", include_str!("../../include/limits.h")),
    ("math.h", include_str!("../../include/math.h")),
    ("seahorn/seahorn.h", include_str!("../../include/seahorn/seahorn.h")),
    ("smack.h", include_str!("../../include/smack.h")),
    ("stdalign.h", include_str!("../../include/stdalign.h")),
    ("stdarg.h", include_str!("../../include/stdarg.h")),
    ("stdbool.h", include_str!("../../include/stdbool.h")),
    ("stddef.h", include_str!("../../include/stddef.h")),
    ("stdint.h", include_str!("../../include/stdint.h")),
    ("stdio.h", include_str!("../../include/stdio.h")),
    ("stdlib.h", include_str!("../../include/stdlib.h")),
    ("stdnoreturn.h", include_str!("../../include/stdnoreturn.h")),
    ("sys/types.h", include_str!("../../include/sys/types.h")),
    ("time.h", include_str!("../../include/time.h")),
    ("unistd.h", include_str!("../../include/unistd.h")),
    ("wchar.h", include_str!("../../include/wchar.h")),
    // These add nothing but functions.
    ("alloca.h", "#include <bits/size.h>"),
    ("malloc.h", "#include <bits/size.h>"),
    ("memory.h", "#include <bits/size.h>"),
    ("string.h", "#include <bits/size.h>"),
    ("strings.h", "#include <bits/size.h>"),
    ("cprover.h", ""),
    ("ctype.h", "#include <bits/endian.h>"),
    ("bits/endian.h", include_str!("../../include/bits/endian.h")),
    ("endian.h", include_str!("../../include/endian.h")),
    ("esbmc.h", ""),
    // These may be included, but what they declare is refused where it is used.
    ("locale.h", ""),
    ("setjmp.h", ""),
    ("signal.h", ""),
];

pub(super) fn of_model(model: DataModel) -> &'static str {
    if model == DataModel::Ilp32 { ILP32 } else { LP64 }
}

pub(super) fn find(name: &str) -> Option<(&'static str, &'static str)> {
    HEADERS.iter().copied().find(|header| header.0 == name)
}

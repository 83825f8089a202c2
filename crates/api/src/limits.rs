//! The limits that server, command line and page all know.

/// Bytes in all the texts of one request.
pub const INPUT_BYTES: usize = 8 << 20;
/// Bytes that a script may print.
pub const OUTPUT_BYTES: usize = 4 << 20;
/// Seconds that a run gets when the request names none.
pub const DEFAULT_TIMEOUT_S: f64 = 10.0;
/// The longest time limit that a request may name. A server sets a lower one of its own.
pub const MAX_TIMEOUT_S: f64 = 86_400.0;
/// Terms that `abstract` bounds in one run: an octagon over 32 variables.
pub const TEMPLATE_TERMS: usize = 1024;
/// Threads that one run of `verify` may ask for.
pub const THREADS: usize = 32;
/// Times that `sequences` repeats a run.
pub const REPEATS: u8 = 20;
/// The k of the k-induction that `explain` shows.
pub const EXPLAINED_DEPTH: usize = 20;
/// The `depth` that `verify` may be asked to unroll to.
pub const UNROLLED_DEPTH: usize = 5_000;
/// Header files of one C program.
pub const HEADERS: usize = 16;
/// Characters in the name of one.
pub const HEADER_NAME_CHARS: usize = 200;
/// Runs in one comparison.
pub const COMPARED_RUNS: usize = 16;
/// Times that a language model's rejected proposal is sent back.
pub const RETRIES: u8 = 5;
/// Characters in an exercise's title.
pub const EXERCISE_TITLE_CHARS: usize = 200;
/// Characters in an exercise's prompt.
pub const EXERCISE_PROMPT_CHARS: usize = 10_000;
/// Characters in all the answers of one attempt at an exercise.
pub const EXERCISE_ANSWER_CHARS: usize = 100_000;
/// Characters in the title of a run or a comparison.
pub const TITLE_CHARS: usize = 200;
/// Characters in its notes.
pub const NOTES_CHARS: usize = 10_000;
/// Bytes in a run file that is replayed or imported.
pub const RUN_FILE_BYTES: usize = 64 << 20;

/// How many warnings a result lists.
pub const WARNINGS: usize = 50;
/// Characters of a formula that a result shows as read.
pub const READ_CHARS: usize = 2000;
/// Symbols of one text that it lists with their sorts.
pub const READ_SYMBOLS: usize = 50;

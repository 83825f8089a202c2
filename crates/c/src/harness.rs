//! Writes a C file in which gcc reproduces a failure: the program, with its inputs built in.

use std::collections::BTreeSet;

use entail_logic::{Fault, Span};

use crate::automaton::{Program, Scalar, Word};
use crate::code::Label;
use crate::conventions::{self, ASSERTIONS, ASSUMPTIONS, ERRORS};
use crate::interpret::{Passed, Start, Story, quoted};
use crate::limits::Depth;
use crate::syntax::Unit;
use crate::token::{Kind, Lines, tokenize};
use crate::{Checks, DataModel, Options, preprocess};

/// It includes no header and declares no standard name, which the program might declare otherwise.
const DRIVER: &str = r#"
extern int entail_print(int, const char *, ...) __asm__("dprintf");
extern void entail_exit(int) __asm__("_exit");

static int entail_fail(void) {
    entail_print(2, "The failure is reproduced.\n");
    entail_exit(77);
    return 0;
}

static unsigned long long entail_next(void) {
    static unsigned used;
    return used < sizeof entail_inputs / sizeof *entail_inputs ? entail_inputs[used++] : 0;
}

#define entail_float(type, bits) ((union { bits word; type number; }){ entail_next() }).number
#define entail_input(type) _Generic((type)0, float: entail_float(float, unsigned), \
    double: entail_float(double, unsigned long long), default: (type)entail_next())
"#;

/// Makes `entail_stdin` the standard input.
const FEEDER: &str = r#"
extern int entail_file(const char *, unsigned) __asm__("memfd_create");
extern long entail_write(int, const void *, unsigned long, long) __asm__("pwrite");
extern int entail_redirect(int, int) __asm__("dup2");

__attribute__((constructor)) static void entail_feed(void) {
    int file = entail_file("stdin", 0);
    entail_write(file, entail_stdin, sizeof entail_stdin - 1, 0);
    entail_redirect(file, 0);
}
"#;

/// The program exits with status 77 when it fails. The first comment gives the command, which has
/// the sanitizers for `checks`.
pub fn harness(
    text: &str,
    options: &Options,
    checks: Checks,
    program: &Program,
    story: &Story,
) -> Result<String, Fault> {
    let (unit, _) = crate::syntax_of(text, &Lines::new(text), options, Depth::FULL)?;
    let command = command(options.data_model, checks);
    let mut out = format!("/* To reproduce the failure:\n *   {command} && ./a.out\n */\n\n");
    out.push_str("static const unsigned long long entail_inputs[] = {\n");
    for input in story.run.inputs.iter().filter(|input| input.label == Label::Result) {
        let (shown, word) = (input.scalar.show(input.word), input.word);
        out.push_str(&match input.scalar.is_float() {
            true => format!("    {word:#x}, /* {shown} */\n"),
            false => format!("    {shown}ULL,\n"),
        });
    }
    out.push_str("    0\n};\n");
    out.push_str(DRIVER);
    if let Some(stdin) = &story.stdin {
        out.push_str(&format!("\nstatic const char entail_stdin[] = {};\n{FEEDER}", quoted(stdin)));
    }
    out.push_str(&missing_functions(&unit, program));
    let is_main = story.start.as_ref().is_some_and(|start| start.function == "main");
    out.push_str(if is_main { "\n#define main entail_main" } else { "" });
    out.push_str("\n#line 1 \"program.c\"\n");
    out.push_str(&preprocess::with_headers_pasted(&instrumented(text, &unit)?, &options.headers)?);
    out.push_str(if unit.bare_start.is_some() { "\n\n}\n" } else { "\n\n" });
    out.extend(story.start.as_ref().map(main));
    Ok(out)
}

fn command(data_model: DataModel, checks: Checks) -> String {
    let flags = [
        (data_model == DataModel::Ilp32, " -m32 -msse2 -mfpmath=sse"),
        (!checks.overflow && !checks.shift, " -fwrapv"),
        (checks.shift, " -fsanitize=shift"),
        (checks.overflow, " -fsanitize=signed-integer-overflow"),
        (checks.division, " -fsanitize=integer-divide-by-zero"),
        (checks.bounds || checks.memory, " -fsanitize=bounds-strict,vla-bound"),
        (checks.bounds || checks.memory || checks.leak, " -fsanitize=address"),
        (checks.null, " -fsanitize=null"),
        (checks != Default::default(), " -fno-sanitize-recover=all"),
    ];
    let flags: String = flags.iter().filter(|flag| flag.0).map(|flag| flag.1).collect();
    format!("gcc -std=gnu17 -w -fpermissive{flags} harness.c -lm")
}

/// Defines what the program calls by convention, under names that its declarations cannot clash with.
fn missing_functions(unit: &Unit, program: &Program) -> String {
    let model = program.code.layouts.model;
    let defined: BTreeSet<&str> = unit.definitions().map(|it| &*it.name).collect();
    let mut called: BTreeSet<&str> =
        unit.definitions().flat_map(|it| &it.calls).map(|it| &*it.name).collect();
    called.extend(program.code.stubs.iter().map(|(name, _)| &**name));
    let mut out = String::new();
    for name in called.union(&["__assert_fail"].into()).filter(|name| !defined.contains(*name)) {
        let (returns, parameters, body) =
            if let Some((_, ty)) = conventions::input_type(name, model) {
                (ty, "", format!("return entail_input({ty});"))
            } else if ERRORS.contains(name) {
                ("void", "", "entail_fail();".into())
            } else if ASSERTIONS.contains(name) {
                ("void", "int holds", "if (!holds) entail_fail();".into())
            } else if ASSUMPTIONS.contains(name) {
                ("void", "int holds", "if (!holds) entail_exit(0);".into())
            } else if let Some((_, returns)) = program.code.stubs.iter().find(|it| it.0 == *name) {
                let (returns, body) = match returns.scalar().map(Scalar::c_name) {
                    Some(ty) => (ty.clone(), format!("return entail_input({ty});")),
                    None if returns.is_pointer() => {
                        ("void *".into(), "return __builtin_calloc(1, 4096);".into())
                    }
                    None => ("void".into(), String::new()),
                };
                let head = format!("{returns} entail_{name}()");
                out.push_str(&format!("\n{head} __asm__(\"{name}\");\n{head} {{ {body} }}\n"));
                continue;
            } else {
                continue;
            };
        let head = format!("{returns} entail_{name}({parameters})");
        out.push_str(&format!("\n{head} __asm__(\"{name}\");\n{head} {{ {body} }}\n"));
        // Without a declaration, gcc would pass and return `int`.
        match (unit.declares(name), parameters) {
            (true, _) => {}
            (false, "") if returns == "void" => {}
            (false, "") => out.push_str(&format!("{returns} {name}();\n")),
            (false, _) => {
                out.push_str(&format!("#define {name}(holds, ...) entail_{name}(!!(holds))\n"))
            }
        }
    }
    out
}

/// The program on its own lines, with calls of `entail_fail` where it fails.
fn instrumented(text: &str, unit: &Unit) -> Result<String, Fault> {
    let mut insertions = Vec::new();
    let mut after = |span: Span, code: &'static str| match span.of(text) {
        "{" | ":" => {
            insertions.push((Span::new(span.end, span.end), code));
            Ok(())
        }
        _ => Err(Fault::unsupported(span, "a harness for a failure that a macro defines")),
    };
    let labels_fail = conventions::labels_fail(unit);
    for definition in unit.definitions() {
        if ERRORS.contains(&&*definition.name) {
            after(definition.opening_brace, " entail_fail();")?;
        } else if let Some((colon, has_statement)) = definition.error_label.filter(|_| labels_fail)
        {
            after(
                colon,
                if has_statement { " if (entail_fail()) {} else" } else { " entail_fail();" },
            )?;
        }
    }
    insertions.extend(unit.bare_start.map(|at| (Span::new(at, at), "int main(void) { ")));
    // gcc rejects the odd spaces of pasted text, which only strings may keep.
    let strings = tokenize(text)?.into_iter().filter(|token| token.kind == Kind::Text);
    let mut strings = strings.map(|token| token.span).peekable();
    for (at, c) in text.char_indices().filter(|&(_, c)| !c.is_ascii() && crate::token::is_space(c))
    {
        while strings.next_if(|string| string.end <= at).is_some() {}
        if strings.peek().is_none_or(|string| at < string.start) {
            insertions.push((Span::new(at, at + c.len_utf8()), " "));
        }
    }
    insertions.sort_by_key(|(span, _)| (span.start, span.end));
    let (mut out, mut copied) = (String::new(), 0);
    for (span, code) in insertions {
        out.extend([&text[copied..span.start], code]);
        copied = span.end;
    }
    Ok(out + &text[copied..])
}

/// Builds the arguments of the first function, and calls it.
fn main(start: &Start) -> String {
    let mut out = String::from("#undef main\nint main(void) {\n");
    for (position, object) in start.objects.iter().enumerate() {
        out.push_str(&format!(
            "    static char *entail_{position};\n    entail_{position} = __builtin_calloc(1, {});\n",
            object.size
        ));
    }
    for (position, object) in start.objects.iter().enumerate() {
        for (offset, bytes) in &object.bytes {
            let (text, count) = (quoted(bytes), bytes.len());
            out.push_str(&format!(
                "    __builtin_memcpy(entail_{position} + {offset}, {text}, {count});\n"
            ));
        }
        for (offset, target) in &object.pointers {
            out.push_str(&format!(
                "    *(void **)(entail_{position} + {offset}) = entail_{target};\n"
            ));
        }
    }
    let argument = |passed: &Passed| match passed {
        Passed::Number(scalar, word) => number(*scalar, *word),
        Passed::Pointer(object) => object.map_or("0".into(), |it| format!("(void *)entail_{it}")),
        Passed::Record(ty, object) => format!("*({ty} *)entail_{object}"),
    };
    let name = if start.function == "main" { "entail_main" } else { &start.function };
    let arguments: Vec<_> = start.arguments.iter().map(argument).collect();
    out + &format!("    {name}({});\n    return 0;\n}}\n", arguments.join(", "))
}

fn number(scalar: Scalar, word: Word) -> String {
    let (name, shown) = (scalar.c_name(), scalar.show(word));
    match scalar {
        Scalar::Float | Scalar::Double => {
            let bits = Scalar::unsigned(scalar.bytes()).c_name();
            format!(
                "((union {{ {bits} bits; {name} number; }}){{ {word:#x} }}).number /* {shown} */"
            )
        }
        _ if Scalar::INT.holds(scalar.value(word)) => shown,
        _ => format!("({name}){shown}ULL"),
    }
}

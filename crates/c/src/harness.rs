//! Writes a C file in which gcc reproduces a failure: the program, with its inputs built in.

use std::collections::BTreeSet;

use entail_logic::{Fault, Span};

use crate::automaton::{Scalar, Word};
use crate::conventions::{self, ASSERTIONS, ASSUMPTIONS, ERRORS};
use crate::syntax::{Definition, Unit};
use crate::token::{Kind, Lines, tokenize};
use crate::{DataModel, Options};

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

/// The program exits with status 77 when it fails. The first comment gives the command.
pub fn harness(text: &str, options: Options, inputs: &[(Scalar, Word)]) -> Result<String, Fault> {
    let (unit, _) = crate::syntax_of(text, &Lines::new(text), options)?;
    let program = crate::read(text, options)?;
    let mut out =
        format!("/* To reproduce the failure:\n *   {} && ./a.out\n */\n\n", command(options));
    out.push_str("static const unsigned long long entail_inputs[] = {\n");
    for &(scalar, word) in inputs {
        out.push_str(&match scalar.is_float() {
            true => format!("    {word:#x}, /* {} */\n", scalar.show(word)),
            false => format!("    {}ULL,\n", scalar.show(word)),
        });
    }
    out.push_str("    0\n};\n");
    out.push_str(DRIVER);
    out.push_str(&missing_functions(&unit, options.data_model));
    out.push_str("\n#line 1 \"program.c\"\n");
    out.push_str(&instrumented(text, &unit)?);
    out.push_str("\n\n");
    let roots = conventions::roots(&unit);
    if unit.bare_start.is_some() {
        out.push_str("}\n");
    } else if &*roots[0].name != "main" {
        out.push_str("int main(void) {\n");
        for (position, root) in roots.iter().enumerate() {
            let function = program.functions.iter().skip(1).find(|it| *it.name == *root.name);
            let parameters = function.iter().flat_map(|it| &it.parameters);
            let scalars: Vec<_> = parameters.map(|&it| program.variables[it].scalar).collect();
            out.push_str(&root_call(root, &scalars, position + 1 == roots.len()));
        }
        out.push_str("}\n");
    }
    Ok(out)
}

fn command(Options { data_model, checks, .. }: Options) -> String {
    let flags = [
        (data_model == DataModel::Ilp32, " -m32 -msse2 -mfpmath=sse"),
        (!checks.overflow && !checks.shift, " -fwrapv"),
        (checks.shift, " -fsanitize=shift"),
        (checks.overflow, " -fsanitize=signed-integer-overflow"),
        (checks.division, " -fsanitize=integer-divide-by-zero"),
        (checks.bounds || checks.memory, " -fsanitize=bounds,vla-bound,address"),
        (checks.null, " -fsanitize=null"),
        (checks != Default::default(), " -fno-sanitize-recover=all"),
    ];
    let flags: String = flags.iter().filter(|flag| flag.0).map(|flag| flag.1).collect();
    format!("gcc -std=gnu17 -w -fpermissive{flags} harness.c -lm")
}

/// Defines what the program calls by convention, under names that its declarations cannot clash with.
fn missing_functions(unit: &Unit, model: DataModel) -> String {
    let defined: BTreeSet<&str> = unit.definitions().map(|it| &*it.name).collect();
    let called: BTreeSet<&str> =
        unit.definitions().flat_map(|it| &it.calls).map(|it| &*it.name).collect();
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
                out.push_str(&format!("#define {name}(holds) entail_{name}(!!(holds))\n"))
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

fn root_call(root: &Definition, parameters: &[Scalar], is_last: bool) -> String {
    let mut out = String::from(if is_last { "    {\n" } else { "    if (entail_next()) {\n" });
    let mut arguments = Vec::new();
    for (position, scalar) in parameters.iter().enumerate() {
        let ty = scalar.c_name();
        out.push_str(&format!("        {ty} entail_{position} = entail_input({ty});\n"));
        arguments.push(format!("entail_{position}"));
    }
    out + &format!("        {}({});\n        return 0;\n    }}\n", root.name, arguments.join(", "))
}

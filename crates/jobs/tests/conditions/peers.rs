//! What gcc and Python make of conditions: for each a line, with `1`, `0` or `!` for each point.

use std::fs;
use std::path::Path;
use std::process::Command;

use entail_api::Language;

use crate::random::{C_DECLARATIONS, Point};

pub fn run(
    language: Language,
    name: &str,
    conditions: &[String],
    points: &[Point],
) -> Vec<Vec<u8>> {
    let file =
        Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}-{}", std::process::id()));
    let output = if language == Language::C {
        let source = file.with_extension("c");
        fs::write(&source, c_program(conditions, points)).unwrap();
        let checks =
            "-fsanitize=signed-integer-overflow,integer-divide-by-zero,shift-exponent,null";
        succeed(
            Command::new("gcc")
                .args(["-w", checks, "-fsanitize-undefined-trap-on-error", "-o"])
                .args([&file, &source]),
        );
        fs::remove_file(source).unwrap();
        succeed(&mut Command::new(&file))
    } else {
        fs::write(&file, python_program(conditions, points)).unwrap();
        succeed(Command::new("python3").arg("-Wignore").arg(&file))
    };
    fs::remove_file(file).unwrap();
    let lines: Vec<Vec<u8>> = output.lines().map(|line| line.into()).collect();
    assert!(lines.len() == conditions.len() && lines.iter().all(|it| it.len() == points.len()));
    lines
}

fn succeed(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn c_program(conditions: &[String], points: &[Point]) -> String {
    let cases = |bodies: Vec<String>| -> String {
        bodies.iter().enumerate().map(|(at, body)| format!("case {at}: {body}\n")).collect()
    };
    let tests =
        cases(conditions.iter().map(|it| format!("if ({it}) return '1'; break;")).collect());
    let settings = cases(points.iter().map(|it| format!("{} break;", it.assignments)).collect());
    let includes = ["limits", "setjmp", "signal", "stdint", "stdio"]
        .map(|it| format!("#include <{it}.h>\n"))
        .concat();
    let (rows, columns) = (conditions.len(), points.len());
    format!(
        "{includes}{C_DECLARATIONS} struct node node; sigjmp_buf back; int row, column;
        void trapped(int signal) {{ siglongjmp(back, 1); }}
        int test(void) {{ switch (column) {{ {settings} }} switch (row) {{ {tests} }} return '0'; }}
        int main(void) {{
            int signals[] = {{ SIGILL, SIGTRAP, SIGFPE, SIGSEGV }};
            for (int i = 0; i < 4; i++) signal(signals[i], trapped);
            for (row = 0; row < {rows}; row++, putchar('\\n'))
                for (column = 0; column < {columns}; column++)
                    if (sigsetjmp(back, 1)) putchar('!'); else putchar(test());
        }}"
    )
}

fn python_program(conditions: &[String], points: &[Point]) -> String {
    let points: String = points.iter().map(|it| format!("dict({}),", it.assignments)).collect();
    format!(
        "def test(code, point):
    try: return '1' if eval(code, point) else '0'
    except (TypeError, ZeroDivisionError): return '!'
for text in {conditions:?}:
    code = compile(text, '', 'eval')
    print(''.join(test(code, point) for point in [{points}]))"
    )
}

//! A warning stands under the verdict, wherever that is shown.

use std::fs;

use serde_json::json;

use crate::command_line::Folder;
use crate::exports::{export, markdown_text, svg_text};
use crate::server::{Server, id, path};

const WARNED: &str = "(check-sat)\n  (eval <b>&_$)";

#[test]
fn the_terminal_gives_file_line_and_column() {
    let finished = Folder::new(WARNED, "").run("solve a.smt2");
    let lines: Vec<&str> = finished.errors.lines().collect();
    assert!(lines[0].starts_with("Satisfiable") && lines[1].starts_with("warning: `eval` failed"));
    assert_eq!((lines[2].trim(), finished.status), ("--> a.smt2:2:9", 0));
}

#[test]
fn exports_previews_and_replays_have_it() {
    let server = Server::start(&[]);
    let run = server.complete(&json!({"job": "solve", "input": WARNED}));
    let words = "Warning, line 2: eval failed: unknown constant <b>&_$";
    assert!(markdown_text(&export(&server, &run, "md")).contains(words));
    assert!(svg_text(&export(&server, &run, "svg")).contains(words));
    assert!(export(&server, &run, "tex").contains(r"constant \textless{}b\textgreater{}\&\_\$"));
    let page = server.get(&format!("/r/{}", id(&run))).text();
    assert!(page.contains("Satisfiable, with 1 warning. Warning, line 2") && !page.contains("<b>"));

    // A file that hides its warning does not get rid of it.
    let file = server.get(&format!("{}/file", path(&run))).text();
    let mut file: serde_json::Value = serde_json::from_str(&file).unwrap();
    file["result"].as_object_mut().unwrap().remove("warnings").unwrap();
    let folder = Folder::new("", "");
    fs::write(folder.0.path().join("run.json"), file.to_string()).unwrap();
    assert!(folder.run("replay run.json").output.contains("\nwarning: line 2: `eval` failed"));
}

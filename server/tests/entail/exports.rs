//! Exports, read back by parsers of their formats, and the guards of the QR code.

use pulldown_cmark::{Event, Options, Parser, Tag};
use serde_json::{Value, json};

use crate::inputs;
use crate::server::{JSON, Server, assert_error, id, path};

const HOSTILE: &str = r"<b>&lt; [a](b) *c* `d` $e$ \input{f} ^^5c %#~_ ]]>";

pub fn export(server: &Server, run: &Value, format: &str) -> String {
    let reply = server.get(&format!("{}/export.{format}", path(run)));
    assert_eq!(reply.status, 200, "{}", reply.text());
    assert!(reply.header("content-disposition").ends_with(&format!(".{format}\"")));
    reply.text()
}

/// What a reader sees. Fails on any markup that Entail does not write.
pub fn markdown_text(markdown: &str) -> String {
    let (extensions, mut links) = (Options::all() - Options::ENABLE_SMART_PUNCTUATION, 0);
    let seen = Parser::new_ext(markdown, extensions).map(|event| match event {
        Event::Text(text) | Event::Code(text) => text.to_string(),
        Event::Start(Tag::Link { .. }) => {
            links += 1;
            String::new()
        }
        Event::Start(Tag::Heading { .. } | Tag::Paragraph | Tag::CodeBlock(_)) => "\n".into(),
        Event::Start(Tag::Strong | Tag::Emphasis | Tag::BlockQuote(_)) => String::new(),
        Event::End(_) | Event::Rule => String::new(),
        markup => panic!("{markup:?} in {markdown}"),
    });
    let seen = seen.collect();
    assert_eq!(links, 1);
    seen
}

pub fn svg_text(svg: &str) -> String {
    let picture = roxmltree::Document::parse(svg).unwrap();
    for node in picture.descendants().filter(|node| node.is_element()) {
        assert!(["svg", "title", "rect", "g", "text", "a"].contains(&node.tag_name().name()));
    }
    let rows = picture.descendants().filter(|node| node.has_tag_name("text"));
    rows.filter_map(|row| row.text()).collect::<Vec<_>>().join("\n")
}

#[test]
fn each_format_has_the_verdict_the_answer_and_the_link() {
    let server = Server::start(&[]);
    let counter = "node m() returns (n: int); let n = 0 -> pre n + 1; check n <> 2; tel";
    let exercise = json!({"kind": "shorter", "shorter_than": 9, "answers": ["x > 7"]});
    let headers = json!({"headers": [{"name": "list.h", "text": "int f(int);"}]});
    for (request, verdict, answer) in [
        (json!({"job": "simplify", "input": "x > 5 && x > 0"}), "Equivalent", "certificate"),
        (json!({"job": "implies", "input": "x == -3", "other": "x > 0"}), "Fails", "x = -3"),
        (inputs::easy(), "Satisfiable", "(x 7)"),
        (json!({"job": "mpa", "input": "x > 0", "predicates": "x < 0"}), "", "unsat"),
        (json!({"job": "abstract", "input": "0 < x && x < 5"}), "Tight", "1 <= x <= 4"),
        (json!({"job": "verify", "input": counter}), "Unsafe", "false at step 2"),
        (json!({"job": "verify", "input": "assert(1);", "options": headers}), "Safe", "list.h"),
        (json!({"job": "explain", "input": "x > 1 && x < 0"}), "Unsatisfiable", "Steps"),
        (json!({"job": "exercise", "input": "x > 5", "exercise": exercise}), "Not equiv", "x > 7"),
        (json!({"job": "simplify", "input": "x > )"}), "Bad input", "At line 1, column 5."),
    ] {
        let run = server.complete(&request);
        let (link, z3) = (format!("/r/{}", id(&run)), run["versions"]["z3"].as_str().unwrap());
        let markdown = markdown_text(&export(&server, &run, "md"));
        for seen in [markdown, svg_text(&export(&server, &run, "svg"))] {
            for part in [verdict, answer, &link, z3] {
                assert!(seen.contains(part), "no `{part}` in {seen}");
            }
        }
        assert!(export(&server, &run, "tex").contains(&format!("\\textbf{{{verdict}")));
    }
}

#[test]
fn latex_sets_formulas_as_mathematics() {
    let server = Server::start(&[]);
    let run =
        server.complete(&json!({"job": "abstract", "input": "0 < low && low != 1 && low < 5"}));
    let latex = export(&server, &run, "tex");
    assert!(latex.contains(r"$2 \le \mathit{low} \le 4$"), "{latex}");
    assert!(latex.contains(r"\land \mathit{low} \ne 1"), "{latex}");
}

#[test]
fn titles_notes_names_and_comments_stay_text() {
    let server = Server::start(&[]);
    let name = "|</text> ``` }$%|";
    let input = format!(
        "; \\end{{document}} \u{1} 中\r\n(declare-const {name} Int)\n\
         (assert (= {name} 1)) (check-sat) (get-model) (echo \"\n````\n<i>\")"
    );
    let run = server.complete(&json!({"job": "solve", "input": input}));
    let token = format!("Bearer {}", run["token"].as_str().unwrap());
    let caption = json!({"title": HOSTILE, "notes": "1. one\n    - two\n# three\n---\n[\\def]"});
    let (address, headers) = (format!("{}/caption", path(&run)), [JSON, ("authorization", &token)]);
    server.send("PUT", &address, &headers, &caption.to_string()).json(200);

    let markdown = markdown_text(&export(&server, &run, "md"));
    for seen in [markdown, svg_text(&export(&server, &run, "svg"))] {
        for part in [HOSTILE, name, "1. one\n- two\n# three\n---\n[\\def]", "````\n<i>"] {
            assert!(seen.contains(part), "no `{part}` in {seen}");
        }
    }
    let latex = export(&server, &run, "tex");
    assert_eq!(latex.matches("\\end{document}").count(), 1);
    let bare = ["\\$", "\\%", "\\#", "\\&", "\\_"].iter().fold(latex, |it, c| it.replace(c, ""));
    for part in ["\\input", "\\def", "$", "%", "#", "&", "_", "^", "~", "\u{1}", "中"] {
        assert!(!bare.contains(part), "`{part}` in {bare}");
    }
}

#[test]
fn a_long_text_is_cut_and_says_so() {
    let server = Server::start(&[]);
    for (lines, is_cut) in [(200, false), (201, true)] {
        let input = "; a comment\n".repeat(lines - 1) + "(check-sat)";
        let run = server.complete(&json!({"job": "solve", "input": input}));
        for (format, is_cut) in [("md", is_cut), ("tex", is_cut), ("svg", true)] {
            assert_eq!(export(&server, &run, format).contains("Cut short"), is_cut);
        }
    }
}

#[test]
fn only_an_ended_run_is_exported() {
    let server = Server::start(&[]);
    let (run, _) = server.occupy();
    assert_error(&server.get(&format!("{}/export.md", path(&run))).json(409), "input", "not ended");
    assert_error(&server.get(&format!("{}/export.pdf", path(&run))).json(400), "input", "`tex`");
    assert_eq!(server.get("/api/v1/runs/none/export.md").status, 404);
}

#[test]
fn links_lead_only_to_this_server() {
    let server = Server::start(&["--trusted-proxy", "127.0.0.1"]);
    let run = server.complete(&inputs::easy());
    let as_proxy = |address: &str| server.send("GET", address, &[("host", "entail.test")], "");
    let markdown = as_proxy(&format!("{}/export.md?origin=https://entail.test", path(&run))).text();
    assert!(markdown.ends_with(&format!("<https://entail.test/r/{}>\n", id(&run))), "{markdown}");

    let longest = format!("page=/{}", "a".repeat(511));
    assert_eq!(as_proxy(&format!("/api/v1/qr.svg?{longest}")).status, 200);
    for query in [
        &format!("{longest}a"),
        "page=https://other.test/",
        "page=.other.test/",
        "page=@other.test/",
        "page=/%20https://other.test",
        "page=/&origin=https://other.test",
        "page=/&origin=javascript://entail.test",
    ] {
        assert_eq!(as_proxy(&format!("/api/v1/qr.svg?{query}")).status, 400, "{query}");
    }
}

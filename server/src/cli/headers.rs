//! Finds a C program's own headers. Their text is stored with the run and may be shared, so
//! nothing outside the program's folder is read unless `--header` names it.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use entail_api::{CHeader, Failure, Language, Request, limits};

use super::files;

/// Each under its file name.
pub fn given(paths: &[PathBuf]) -> Result<Vec<CHeader>, Failure> {
    let header = |path: &PathBuf| {
        let name = path.file_name().filter(|_| !files::is_standard_input(path));
        let name = name.ok_or_else(|| Failure::input("`--header` needs the name of a file"))?;
        Ok(CHeader { name: name.to_string_lossy().into(), text: files::read(path)? })
    };
    // One too many is enough to be refused.
    paths.iter().take(limits::HEADERS + 1).map(header).collect()
}

/// Adds what the program at this path includes, and what that includes. A header that is not
/// found is left to the reader, which knows whether its `#include` counts.
pub fn add_included(request: &mut Request, program: &Path) -> Result<(), Failure> {
    let is_c = request.task.headers_mut().is_some() && request.input_language() == Language::C;
    let is_file = !files::is_standard_input(program) && program.is_file();
    let folder = Path::new(".").join(program).parent().and_then(|it| it.canonicalize().ok());
    let Some(folder) = folder.filter(|_| is_c && is_file) else { return Ok(()) };

    let mut wanted: VecDeque<String> = included("", &request.input).collect();
    wanted.extend(request.task.headers().iter().flat_map(|it| included(&it.name, &it.text)));
    while let Some(name) = wanted.pop_front()
        && request.task.headers().len() <= limits::HEADERS
        && request.bytes() <= limits::INPUT_BYTES
    {
        if request.task.headers().iter().any(|known| known.name == name) {
            continue;
        }
        // A symbolic link can lead out of the folder, whatever its name.
        let path = folder.join(&name).canonicalize().ok();
        if let Some(path) = path.filter(|path| path.starts_with(&folder) && path.is_file()) {
            let text = files::read(&path)?;
            wanted.extend(included(&name, &text));
            let Some(headers) = request.task.headers_mut() else { break };
            headers.push(CHeader { name, text });
        }
    }
    Ok(())
}

fn included<'a>(from: &'a str, text: &str) -> impl Iterator<Item = String> + use<'a> {
    CHeader::included_by(text).into_iter().filter_map(move |it| CHeader::resolve(from, &it))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use entail_api::Source;

    use super::*;

    fn including(names: &[&str]) -> String {
        names.iter().map(|name| format!("#include \"{name}\"\n")).collect()
    }

    fn read(program: PathBuf, headers: Vec<CHeader>) -> Request {
        let mut request =
            Request::of(entail_api::VerifyRequest { headers, ..Default::default() }, "");
        files::read_into(&mut request, &[(Source::Input, program)]).unwrap();
        request
    }

    #[test]
    fn includes_are_followed_within_the_folder_alone() {
        let root = tempfile::tempdir().unwrap();
        let (folder, outside) = (root.path().join("work"), root.path().join("outside.h"));
        fs::create_dir_all(folder.join("lib")).unwrap();
        fs::write(&outside, "int outside;").unwrap();
        std::os::unix::fs::symlink(&outside, folder.join("link.h")).unwrap();
        let unread = ["missing.h", "lib", "link.h", "../outside.h", outside.to_str().unwrap()];
        for (name, text) in [
            ("main.c", including(&unread) + &including(&["./lib/a.h", "outside.h"])),
            ("lib/a.h", including(&["b.h", "../top.h"])),
            ("lib/b.h", including(&["a.h"])),
            ("b.h", String::new()),
            ("top.h", String::new()),
        ] {
            fs::write(folder.join(name), text).unwrap();
        }
        let names = |headers| -> Vec<String> {
            read(folder.join("main.c"), headers)
                .task
                .headers()
                .iter()
                .map(|it| it.name.clone())
                .collect()
        };
        assert_eq!(names(Vec::new()), ["lib/a.h", "lib/b.h", "top.h"]);
        let named = given(&[outside, folder.join("top.h")]).unwrap();
        assert_eq!(names(named), ["outside.h", "top.h", "lib/a.h", "lib/b.h"]);
    }

    #[test]
    fn too_many_are_refused() {
        let folder = tempfile::tempdir().unwrap();
        for number in 0..40 {
            let next = including(&[&format!("{}.c", number + 1)]);
            fs::write(folder.path().join(format!("{number}.c")), next).unwrap();
        }
        let request = read(folder.path().join("0.c"), Vec::new());
        assert!(request.validate().unwrap_err().message.contains("at most 16 headers"));
    }
}

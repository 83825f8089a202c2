//! A run as one file, for `entail replay` and for other servers.

use entail_api::{Caption, Failure, Outcome, Request, Versions, limits};
use serde::{Deserialize, Serialize};

const FORMAT: &str = "entail-run";
/// Goes up when an older Entail would misread a file.
const VERSION: u32 = 1;
/// Of a host or a version, as a file states them.
const NAME_CHARS: usize = 100;
/// The end of the year 9999.
const LATEST_MS: i64 = 253_402_300_799_999;

#[derive(Serialize, Deserialize, utoipa::ToSchema)]
pub struct RunFile {
    #[serde(flatten)]
    pub cover: Cover,
    pub request: Request,
    pub result: Outcome,
}

/// All of a file but its two long parts.
#[derive(Debug, Serialize, Deserialize, utoipa::ToSchema)]
pub struct Cover {
    #[serde(flatten)]
    pub header: Header,
    #[serde(default)]
    pub title: String,
    #[serde(default)]
    pub notes: String,
    /// The host that it was downloaded from.
    #[serde(default)]
    pub server: String,
    pub created_ms: i64,
    pub versions: Versions,
}

#[derive(Debug, Serialize, Deserialize, utoipa::ToSchema)]
pub struct Header {
    /// Always `entail-run`.
    format: String,
    version: u32,
}

impl Header {
    pub fn current() -> Header {
        Header { format: FORMAT.into(), version: VERSION }
    }
}

impl RunFile {
    /// Its title, notes and names come back fit to be shown.
    pub fn read(bytes: &[u8]) -> Result<RunFile, Failure> {
        if bytes.len() > limits::RUN_FILE_BYTES {
            return Err(RunFile::too_large());
        }
        let (text, ..) = encoding_rs::UTF_8.decode(bytes);
        let bytes = text.as_bytes();
        // The header comes first, so that a newer file is refused by its version.
        let header: Header = parse(bytes, "this is not a run file")?;
        if header.format != FORMAT {
            return Err(Failure::input(format!("a run file's `format` is `{FORMAT}`")));
        }
        if header.version != VERSION {
            return Err(Failure::input(format!(
                "the file has version {}, and this Entail reads version {VERSION}",
                header.version
            )));
        }
        let mut file: RunFile = parse(bytes, "the run file is damaged, or from a newer Entail")?;
        let cover = &mut file.cover;
        if !(0..=LATEST_MS).contains(&cover.created_ms) {
            return Err(Failure::input("the file's `created_ms` is no date"));
        }
        let caption = Caption { title: cover.title.clone(), notes: cover.notes.clone() };
        Caption { title: cover.title, notes: cover.notes } = caption.tidied()?;
        for name in [&mut cover.server, &mut cover.versions.entail, &mut cover.versions.z3] {
            let is_plain = |c: &char| c.is_ascii_alphanumeric() || ".:-+[]_".contains(*c);
            *name = name.chars().filter(is_plain).take(NAME_CHARS).collect();
        }
        Ok(file)
    }

    pub fn too_large() -> Failure {
        Failure::input(format!("a run file has at most {} MiB", limits::RUN_FILE_BYTES >> 20))
    }
}

fn parse<T: for<'de> Deserialize<'de>>(bytes: &[u8], otherwise: &str) -> Result<T, Failure> {
    serde_json::from_slice(bytes).map_err(|error| Failure {
        line: Some(error.line().max(1)),
        column: Some(error.column().max(1)),
        ..Failure::input(format!("{otherwise}: {:.300}", error.to_string()))
    })
}

//! The user's files, read as text.

use entail_api::limits;
use web_sys::{File, FileList};

use crate::bridge;

pub fn listed(list: Option<FileList>) -> Vec<File> {
    list.iter().flat_map(|list| (0..list.length()).filter_map(|index| list.get(index))).collect()
}

/// The error is a sentence.
pub async fn read(file: &File) -> Result<String, String> {
    read_up_to(file, limits::INPUT_BYTES).await
}

pub async fn read_up_to(file: &File, bytes: usize) -> Result<String, String> {
    if file.size() > bytes as f64 {
        return Err(format!("`{}` is larger than {} MiB.", file.name(), bytes >> 20));
    }
    let text = bridge::read_text(file).await.ok().and_then(|text| text.as_string());
    text.ok_or_else(|| format!("`{}` could not be read.", file.name()))
}

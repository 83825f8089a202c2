//! `entail stats`: what a server's database holds, and what takes its room.

use anyhow::Result;
use entail_present::counted;
use indicatif::HumanBytes;

use super::print;
use crate::store::{Folder, Statistics};

#[derive(clap::Args)]
pub struct Command {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    folder: Folder,
}

impl Command {
    #[tokio::main(flavor = "current_thread")]
    pub async fn run(self) -> Result<()> {
        let statistics = self.folder.open_for_command().await?.statistics().await?;
        Ok(match self.json {
            true => print::json_line(&statistics),
            false => print::to_standard_output(&for_people(&statistics)),
        }?)
    }
}

fn for_people(all: &Statistics) -> String {
    let [texts, stored, files, free] =
        [all.text_bytes, all.stored_bytes, all.file_bytes, all.free_disk_bytes].map(HumanBytes);
    let mut text = format!(
        "Runs         {}, of which {} in the last day and {} not ended\n\
         Comparisons  {}\n\
         Deleted      {}\n\
         Texts        {texts}, stored in {stored}\n\
         Database     {files}\n\
         Free disk    {free}\n",
        all.runs, all.runs_in_last_day, all.unended_runs, all.comparisons, all.deleted
    );
    let row = |bytes, job: &str, rest: &str| {
        format!("{:>12}  {job:<9}  {rest}\n", HumanBytes(bytes).to_string())
    };
    if all.runs > 0 {
        text += "\nBy job, with shared texts counted for each run:\n";
        let jobs = all.jobs.iter();
        text.extend(jobs.map(|it| row(it.bytes, &it.job, &counted(it.runs as usize, "run"))));
        text += "\nLargest runs:\n";
        text.extend(all.largest_runs.iter().map(|run| row(run.bytes, &run.job, &run.id)));
    }
    text
}

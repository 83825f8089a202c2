//! `entail explain`: its flags.

use std::path::PathBuf;
use std::process::ExitCode;

use entail_api::{InductionCase, Job, Options, Source};

use super::jobs::{CommonFlags, by_name};

#[derive(clap::Args)]
pub struct Explain {
    /// A formula of linear arithmetic, or a Lustre program; - reads standard input
    file: PathBuf,
    /// Skip the cheap search for conflicts by Gaussian elimination
    #[arg(long)]
    no_gauss: bool,
    /// Let a false variable pick the negation of its constraint
    #[arg(long)]
    no_guards: bool,
    /// For Lustre: base or induction [default: base]
    #[arg(long, value_parser = by_name::<InductionCase>)]
    case: Option<InductionCase>,
    /// For Lustre: the k of k-induction [default: 1]
    #[arg(long, value_name = "K")]
    depth: Option<usize>,
    /// For Lustre: the property [default: the first]
    #[arg(long, value_name = "NAME")]
    property: Option<String>,
    #[command(flatten)]
    flags: CommonFlags,
}

impl Explain {
    pub fn run(self) -> ExitCode {
        let Explain { file, no_gauss, no_guards, case, depth, property, flags } = self;
        let options = Options { no_gauss, no_guards, case, depth, property, ..Options::default() };
        flags.run(Job::Explain, &[(Source::Input, file)], options)
    }
}

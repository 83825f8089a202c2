//! What the page remembers and how it changes. Nothing here draws.

mod batch;
mod drafts;
mod history;
mod kept;
mod notice;
mod remark;
mod router;
mod shown;
mod step_address;
pub mod storage;
mod task;
pub mod variants;
mod watch;
mod workbench;

pub use batch::{Batch, FileRun};
pub use drafts::Drafts;
pub use history::{Entry, History};
pub use kept::kept;
pub use notice::Notice;
pub use remark::{Remark, keep_remarks, warning_remarks};
pub use router::{Route, Router};
pub use shown::Shown;
pub use step_address::StepAddress;
pub use task::Task;
pub use watch::{STREAMS, Watch};
pub use workbench::Workbench;

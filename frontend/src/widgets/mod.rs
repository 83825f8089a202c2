//! Small pieces that views are built from.

mod accordion;
mod badge;
mod buttons;
mod charts;
mod code;
mod evidence;
mod explorer;
mod graph;
mod icon;
mod layout;
mod notation;
mod plot;
mod rerun;
mod stepper;
mod table;

pub use accordion::accordion;
pub use badge::Badge;
pub use buttons::{CopyButton, DownloadButton, Link};
pub use charts::{Bar, bar_chart, box_plot, count_chart};
pub use code::{Code, Pane};
pub use evidence::{Certificate, ModelTable, model_brief};
pub use explorer::explorer;
pub use graph::{GraphEdge, GraphNode, Transit, graph, graph_with_transit, token};
pub use icon::{Glyph, Icon};
pub use layout::{Disclosure, paged, prose};
pub use notation::{FormulaPane, NotationSwitch, formula_list};
pub use plot::{Axis, Plot, Series, extent, series_legend, stroke};
pub use rerun::offer_recording;
pub use stepper::{Narration, Stepper};
pub use table::{Column, table};

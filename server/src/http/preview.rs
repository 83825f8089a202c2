//! What a chat or a search engine shows for a link: Open Graph tags in the page's head.

use entail_api::Comparison;
use entail_present::counted;
use html_escape::{encode_quoted_attribute, encode_text};

use crate::store::StoredRun;

/// As `static/index.html` has it.
const PLAIN_TITLE: &str = "<title>Entail</title>";
const DESCRIPTION_CHARS: usize = 300;

pub struct Preview {
    title: String,
    description: String,
}

impl Preview {
    pub fn plain(title: &str, description: &str) -> Preview {
        Preview { title: title.into(), description: description.into() }
    }

    /// The description starts with the verdict, whatever the title and the notes claim.
    pub fn of_run(run: &StoredRun) -> Preview {
        let (verdict, sentence) = match &run.result {
            Some((headline, _)) => (&*headline.verdict, &*headline.sentence),
            None => ("Running", "The run has not ended."),
        };
        let given = [&run.facts.title, &run.exercise_title].into_iter().find(|it| !it.is_empty());
        let title = given.map_or_else(|| format!("{}: {verdict}", run.job), String::from);
        Preview { title, description: format!("{verdict}. {sentence} {}", run.facts.notes) }
    }

    pub fn of_comparison(comparison: &Comparison) -> Preview {
        let plain = format!("Comparison of {}", counted(comparison.runs.len(), "run"));
        let description = format!("{plain}. {}", comparison.notes);
        let title = if comparison.title.is_empty() { plain } else { comparison.title.clone() };
        Preview { title, description }
    }

    pub fn put_into(&self, page: &str) -> String {
        let words: Vec<&str> = self.description.split_whitespace().collect();
        let description = format!("{:.DESCRIPTION_CHARS$}", words.join(" "));
        let mut head = format!("<title>{} · Entail</title>", encode_text(&self.title));
        for (property, content) in [
            ("type", "website"),
            ("site_name", "Entail"),
            ("title", &self.title),
            ("description", &description),
        ] {
            let content = encode_quoted_attribute(content);
            head += &format!("\n    <meta property=\"og:{property}\" content=\"{content}\">");
        }
        page.replacen(PLAIN_TITLE, &head, 1)
    }
}

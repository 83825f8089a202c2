//! What a chat or a search engine shows for a link: Open Graph tags in the page's head.

use entail_api::{Comparison, Outcome, counted};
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
    pub fn of_run(run: &StoredRun) -> anyhow::Result<Preview> {
        let outcome = run.outcome()?;
        let (mut verdict, sentence) = match outcome.as_ref().map(Outcome::headline) {
            Some(headline) => (headline.verdict, headline.sentence),
            None => ("Running".into(), "The run has not ended.".into()),
        };
        let warnings = outcome.as_ref().map_or(&[][..], Outcome::warnings);
        if !warnings.is_empty() {
            verdict += &format!(", with {}", counted(warnings.len(), "warning"));
        }
        // Before the sentence, since the description is cut short.
        let warnings: String = warnings.iter().map(|it| format!("Warning, {it}. ")).collect();
        let exercise = run.request.exercise.as_ref().map_or("", |exercise| &exercise.title);
        let given = [&run.title, exercise].into_iter().find(|title| !title.is_empty());
        let title =
            given.map_or_else(|| format!("{}: {verdict}", run.request.job.name()), String::from);
        Ok(Preview { title, description: format!("{verdict}. {warnings}{sentence} {}", run.notes) })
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

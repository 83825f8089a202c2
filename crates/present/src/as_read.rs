//! What was read from a text, under labels.

use easy_ext::ext;
use entail_api::{AsRead, Job, ReadSymbol, Source};

#[ext(AsReadExt)]
pub impl AsRead {
    /// Such as `B read as`.
    fn label(&self, job: Job) -> &'static str {
        match (job, self.source) {
            (Job::Implies, Source::Input) => "A read as",
            (Job::Implies, _) => "B read as",
            (Job::Mpa, Source::Input) => "Context read as",
            (_, Source::Input) => "Read as",
            (_, Source::Other) => "Goal read as",
            (_, Source::Predicates) => "Predicates read as",
        }
    }

    /// The sorts of all texts, such as `x, y: int (guessed); p: bool`. `None` without symbols.
    fn sorts(texts: &[AsRead]) -> Option<String> {
        let mut groups: Vec<(&ReadSymbol, Vec<&str>)> = Vec::new();
        for symbol in texts.iter().flat_map(|text| &text.symbols) {
            let is_alike = |it: &ReadSymbol| it.sort == symbol.sort && it.guessed == symbol.guessed;
            match groups.iter_mut().find(|(first, _)| is_alike(first)) {
                Some((_, names)) => names.push(&symbol.name),
                None => groups.push((symbol, vec![&symbol.name])),
            }
        }
        let group = |(first, names): (&ReadSymbol, Vec<&str>)| {
            let mark = if first.guessed { " (guessed)" } else { "" };
            format!("{}: {}{mark}", names.join(", "), first.sort)
        };
        let more: usize = texts.iter().map(|text| text.more_symbols).sum();
        let more = (more > 0).then(|| format!("and {more} more"));
        let parts: Vec<String> = groups.into_iter().map(group).chain(more).collect();
        (!parts.is_empty()).then(|| parts.join("; "))
    }

    /// Each text and then the sorts, under their labels.
    fn rows(texts: &[AsRead], job: Job) -> Vec<(&'static str, String)> {
        let formulas = texts.iter().map(|text| (text.label(job), text.formula.clone()));
        formulas.chain(AsRead::sorts(texts).map(|sorts| ("Sorts", sorts))).collect()
    }
}

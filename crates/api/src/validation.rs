//! What is wrong with a request, as far as that shows without reading its texts.

use crate::{CCheck, Failure, Job, LANGUAGE_MODEL, Language, Request, limits};

impl Request {
    pub fn validate(&self) -> Result<(), Failure> {
        if self.bytes() > limits::INPUT_BYTES {
            let mebibytes = limits::INPUT_BYTES >> 20;
            return Err(Failure::input(format!("the input is larger than {mebibytes} MiB")));
        }
        if self.job == Job::Implies && self.other.is_none() {
            return Err(Failure::input("implies needs a second formula, in `other`"));
        }
        if self.options.timeout.is_some_and(|s| !(s > 0.0 && s <= limits::MAX_TIMEOUT_S)) {
            let most = limits::MAX_TIMEOUT_S;
            return Err(Failure::input(format!(
                "the timeout must be above 0 and at most {most} s"
            )));
        }
        if self.options.threads.is_some_and(|count| !(1..=limits::THREADS).contains(&count)) {
            return Err(Failure::input(format!("`threads` must be 1 to {}", limits::THREADS)));
        }
        if self.options.retries.is_some_and(|count| count > limits::RETRIES) {
            return Err(Failure::input(format!("`retries` must be at most {}", limits::RETRIES)));
        }
        if self.options.repeats.is_some_and(|count| count > limits::REPEATS) {
            return Err(Failure::input(format!("`repeats` must be at most {}", limits::REPEATS)));
        }
        let most =
            if self.job == Job::Verify { limits::UNROLLED_DEPTH } else { limits::EXPLAINED_DEPTH };
        if self.options.depth.is_some_and(|k| !(1..=most).contains(&k)) {
            return Err(Failure::input(format!("`depth` must be 1 to {most}")));
        }
        let program = match self.options.language {
            Some(Language::Lustre | Language::C) if self.job == Job::Exercise => None,
            Some(Language::Lustre) if self.job == Job::Explain => None,
            Some(Language::Lustre) => Some(("Lustre", Job::Verify)),
            Some(Language::C) => Some(("C", Job::Verify)),
            Some(Language::Viper) => Some(("Viper", Job::Sequences)),
            _ => None,
        };
        if let Some((language, reader)) = program.filter(|&(_, reader)| self.job != reader) {
            let (job, reader) = (self.job.name(), reader.name());
            return Err(Failure::input(format!("{job} does not read {language}; `{reader}` does")));
        }
        self.validate_exercise()?;
        self.refuse_foreign_options()?;
        self.refuse_clashing_options()?;
        self.options.validate_headers()?;
        if let Some(why) = self.options.record.then(|| self.why_unrecordable()).flatten() {
            return Err(Failure::input(why));
        }
        self.validate_strategy()
    }

    fn refuse_clashing_options(&self) -> Result<(), Failure> {
        let options = &self.options;
        let has_goal = self.job == Job::Simplify && self.other.is_some();
        let is_steered = options.keep.is_some()
            || options.keep_latest
            || options.weaken
            || options.strategy_name() != "auto";
        let asks_model = options.strategy_name() == LANGUAGE_MODEL;
        let clashes = [
            (
                options.keep.is_some() && options.keep_latest,
                "give `keep` or `keep_latest`, not both",
            ),
            (
                options.spec.is_some() && options.checks.is_some(),
                "give `spec` or `checks`, not both",
            ),
            (
                options
                    .checks
                    .as_ref()
                    .is_some_and(|it| it.len() > 1 && it.contains(&CCheck::None)),
                "the check `none` stands alone",
            ),
            (options.max_chars.is_some() && !options.weaken, "`max_chars` needs `weaken`"),
            (options.prompt.is_some() && !asks_model, "`prompt` needs the strategy `llm`"),
            (options.retries.is_some() && !asks_model, "`retries` needs the strategy `llm`"),
            (options.weaken_violations && !options.weaken, "`weaken_violations` needs `weaken`"),
            (
                options.trim.is_some() && options.strategy_name() != "dss",
                "`trim` needs the engine `dss`",
            ),
            (
                has_goal && is_steered,
                "a goal decides what is kept, so it takes no `keep`, `weaken` or `strategy`",
            ),
        ];
        clashes
            .iter()
            .find(|(clashes, _)| *clashes)
            .map_or(Ok(()), |(_, why)| Err(Failure::input(*why)))
    }

    /// An option that a job would ignore is more likely a mistake than a wish.
    fn refuse_foreign_options(&self) -> Result<(), Failure> {
        let (job, options) = (self.job, &self.options);
        let has_strategies = job.strategy_nouns().0 == "strategy" && !job.strategies().is_empty();
        let shortens = matches!(job, Job::Simplify | Job::Trim);
        let reads_c = matches!(job, Job::Verify | Job::Exercise);
        let uses = [
            ("other", self.other.is_some(), matches!(job, Job::Implies | Job::Simplify)),
            ("strategy", options.strategy.is_some(), has_strategies),
            ("engine", options.engine.is_some(), job == Job::Verify),
            ("encoding", options.encoding.is_some(), job == Job::Sequences),
            ("measure", options.measure, job == Job::Sequences),
            ("repeats", options.repeats.is_some(), job == Job::Sequences),
            ("no_gauss", options.no_gauss, job == Job::Explain),
            ("no_guards", options.no_guards, job == Job::Explain),
            ("case", options.case.is_some(), job == Job::Explain),
            ("depth", options.depth.is_some(), matches!(job, Job::Explain | Job::Verify)),
            ("property", options.property.is_some(), job == Job::Explain),
            ("threads", options.threads.is_some(), job == Job::Verify),
            ("seed", options.seed.is_some(), job == Job::Verify),
            ("guarded", options.guarded, job == Job::Verify),
            ("data_model", options.data_model.is_some(), reads_c),
            ("checks", options.checks.as_ref().is_some_and(|it| !it.is_empty()), reads_c),
            ("headers", !options.headers.is_empty(), reads_c),
            ("spec", options.spec.is_some(), job == Job::Verify),
            ("keep", options.keep.is_some(), job == Job::Simplify),
            ("keep_latest", options.keep_latest, job == Job::Simplify),
            ("no_reasons", options.no_reasons, job == Job::Simplify),
            ("weaken", options.weaken, shortens),
            ("max_chars", options.max_chars.is_some(), shortens),
            ("equivalent", options.equivalent, job == Job::Trim),
            ("weaken_violations", options.weaken_violations, job == Job::Trim),
            ("predicates", self.predicates.is_some(), job == Job::Mpa),
            ("classify", options.classify, job == Job::Mpa),
            ("domain", options.domain.is_some(), job == Job::Abstract),
            ("signed", options.signed, job == Job::Abstract),
            ("variables", options.variables.is_some(), job == Job::Abstract),
            ("interpolate", options.interpolate, job == Job::Implies),
        ];
        match uses.iter().find(|(_, given, allowed)| *given && !allowed) {
            Some((name, ..)) => Err(Failure::input(format!("{} takes no `{name}`", job.name()))),
            None => Ok(()),
        }
    }

    fn validate_strategy(&self) -> Result<(), Failure> {
        let known: Vec<&str> = self.job.strategies().iter().map(|s| s.name).collect();
        match self.options.strategy_name() {
            name if !known.is_empty() && !known.contains(&name) => Err(Failure::input(format!(
                "unknown {} `{name}`; choose one of {}",
                self.job.strategy_nouns().0,
                known.join(", ")
            ))),
            _ => Ok(()),
        }
    }
}

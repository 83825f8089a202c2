//! Reads a request's texts as conditions in C or Python, for its job and for its replay.

use entail_api::{AsRead, Binding, Failure, Language, ReadSymbol, Request, Source, limits};
use entail_conditions::{Condition, Conditions, Dialect, Form, Layout, Order};
use entail_logic::{Fault, Model, Pool, Query, Term};

use crate::{Work, display};

pub struct Read<'r> {
    pub language: Language,
    pub conditions: Conditions,
    /// In the order of the conditions' texts.
    texts: Vec<(Source, &'r str)>,
}

/// A variable for `abstract`.
pub struct Bounded {
    pub variable: Term,
    pub label: String,
    pub is_signed: bool,
}

impl<'r> Read<'r> {
    /// `None` if the request is not about conditions.
    pub fn of(pool: &mut Pool, request: &'r Request) -> Result<Option<Read<'r>>, Failure> {
        let Some(language) = request.condition_language() else { return Ok(None) };
        let dialect = if language == Language::C { Dialect::C } else { Dialect::Python };
        let texts: Vec<_> =
            Source::ALL.iter().filter_map(|&it| Some((it, request.text(it)?))).collect();
        let layout = |source| if source == Source::Predicates { Layout::List } else { Layout::One };
        let laid_out: Vec<_> = texts.iter().map(|&(source, text)| (text, layout(source))).collect();
        let conditions = Conditions::read(pool, dialect, &laid_out)
            .map_err(|(index, fault)| Failure::at(texts[index].0, fault.locate(texts[index].1)))?;
        Ok(Some(Read { language, conditions, texts }))
    }

    /// As [`Read::of`]. The result will show them, with their warnings and what was assumed.
    pub fn shown(
        work: &mut Work,
        pool: &mut Pool,
        request: &'r Request,
    ) -> Result<Option<Read<'r>>, Failure> {
        let Some(read) = Read::of(pool, request)? else { return Ok(None) };
        for (index, text) in read.conditions.texts.iter().enumerate() {
            text.warnings.iter().for_each(|it| read.warn(work, index, it.clone()));
        }
        work.read = read.describe();
        let (language, accesses) = match read.language {
            Language::C => ("C, as gcc does on x86-64", "Fields"),
            _ => ("Python", "Attributes"),
        };
        work.note(format!(
            "Read as {language}. Undeclared names are `int`, unless their use rules that out. \
             {accesses}, indexing and calls are opaque values, taken to have no side effects."
        ));
        Ok(Some(read))
    }

    /// The input's is 0, and the other text's 1.
    pub fn condition(&self, text: usize) -> &Condition {
        &self.conditions.texts[text].conditions[0]
    }

    pub fn warn(&self, work: &mut Work, text: usize, fault: Fault) {
        work.warn(self.texts[text].0, fault.locate(self.texts[text].1));
    }

    /// A formula that is only mentioned, and so needs no guards.
    pub fn mention(&self, pool: &Pool, formula: Term) -> Option<String> {
        self.conditions.draft(pool, formula, Order::Formula).map(|it| it.text())
    }

    pub fn bindings(&self, pool: &Pool, model: &Model) -> Vec<Binding> {
        let binding = |it: &entail_conditions::Quantity| {
            let value = it.value(pool, self.conditions.dialect, model)?;
            Some(Binding { name: it.text.clone(), value })
        };
        self.conditions.quantities().into_iter().filter_map(binding).collect()
    }

    /// For `mpa`. A condition counts as true only where it is defined.
    pub fn query(&self, pool: &mut Pool) -> Query {
        let listed = self.conditions.texts.iter().zip(&self.texts).skip(1);
        let listed =
            listed.flat_map(|(read, &(_, text))| read.conditions.iter().map(move |it| (it, text)));
        let predicates =
            listed.map(|(it, text)| (it.holds(pool), it.span.position(text).0)).collect();
        let context = self.condition(0).holds(pool);
        Query { context, predicates, assumed: Vec::new(), warnings: Default::default() }
    }

    /// For `abstract`: the formula, with a variable for each number that the condition reads.
    pub fn bounded(&self, pool: &mut Pool) -> (Term, Vec<Bounded>) {
        let (mut parts, mut variables) = (vec![self.condition(0).holds(pool)], Vec::new());
        let used = pool.postorder(&parts);
        for quantity in self.conditions.quantities() {
            let sort = pool.sort(quantity.term).clone();
            let is_number = matches!(quantity.form, Form::Plain | Form::Unsigned)
                && (sort.is_numeric() || sort.width().is_some());
            if !is_number || !used.contains(&quantity.term) {
                continue;
            }
            let mut variable = quantity.term;
            if pool.as_variable(variable).is_none() {
                variable = pool.fresh_constant(&quantity.symbol_name(), sort);
                parts.push(pool.eq(variable, quantity.term));
            }
            let (label, is_signed) = (quantity.text.clone(), quantity.form == Form::Plain);
            variables.push(Bounded { variable, label, is_signed });
        }
        variables.sort_by(|a, b| a.label.cmp(&b.label));
        (pool.and(parts), variables)
    }

    fn describe(&self) -> Vec<AsRead> {
        let mut listed = std::collections::HashSet::new();
        let describe = |(text, &(source, _)): (&entail_conditions::Text, &(Source, &str))| {
            let new = text.quantities.iter().filter(|it| listed.insert(it.term));
            let mut symbols: Vec<ReadSymbol> = new
                .map(|it| ReadSymbol {
                    name: display::cut(it.text.clone(), 100),
                    sort: it.type_name.clone(),
                    guessed: it.is_guessed,
                })
                .collect();
            symbols.sort_by_key(|it| !it.guessed);
            let more_symbols = symbols.len().saturating_sub(limits::READ_SYMBOLS);
            symbols.truncate(limits::READ_SYMBOLS);
            let lines: Vec<&str> = text.conditions.iter().map(|it| it.text.as_str()).collect();
            AsRead {
                source,
                formula: display::cut(lines.join("\n"), limits::READ_CHARS),
                symbols,
                more_symbols,
            }
        };
        let texts = self.conditions.texts.iter().zip(&self.texts);
        texts.filter(|(text, _)| !text.conditions.is_empty()).map(describe).collect()
    }
}

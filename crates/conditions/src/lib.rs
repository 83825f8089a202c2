//! Conditions as they stand in C and Python programs.
//!
//! A reader gives a condition its truth as a term, and the [`Hazard`]s that its evaluation meets.
//! A printer writes a term back in the language. It knows nothing of evaluation order, so its text
//! is only a [`Draft`], to be read again and proved.
//!
//! Nothing here knows of solvers or I/O.

mod builder;
mod c;
mod condition;
pub mod limits;
mod print;
mod python;
mod quantity;
mod source;
mod spelling;
mod vocabulary;

pub use condition::{Condition, Danger, Hazard};
pub use entail_c::Layout;
use entail_logic::{Fault, Pool, Span, Term};
pub use print::{Draft, Order};
pub use quantity::{Form, Origin, Quantity};

use builder::Builder;
use spelling::Spellings;
use vocabulary::Vocabulary;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    C,
    Python,
}

/// A fault, with the position of its text.
pub type Refusal = (usize, Fault);

/// Texts that were read together, so that a name means the same in all.
pub struct Conditions {
    pub dialect: Dialect,
    pub texts: Vec<Text>,
    reader: Box<dyn Reader>,
    vocabulary: Vocabulary,
    spellings: Spellings,
}

pub struct Text {
    pub conditions: Vec<Condition>,
    /// The names and opaque values that it uses.
    pub quantities: Vec<Quantity>,
    pub warnings: Vec<Fault>,
}

/// A language's parsed texts, with the types that it has found for their names.
trait Reader {
    fn lower(&self, builder: &mut Builder, text: usize) -> Result<Vec<Condition>, Fault>;

    /// Reads one more condition under the same types.
    fn lower_new(&mut self, builder: &mut Builder, text: &str) -> Result<Vec<Condition>, Fault>;
}

impl Conditions {
    pub fn read(
        pool: &mut Pool,
        dialect: Dialect,
        texts: &[(&str, Layout)],
    ) -> Result<Conditions, Refusal> {
        for (index, (text, _)) in texts.iter().enumerate() {
            limits::check_length(text).map_err(|fault| (index, fault))?;
        }
        let reader: Box<dyn Reader> = match dialect {
            Dialect::C => Box::new(c::Parsed::new(texts)?),
            Dialect::Python => Box::new(python::Parsed::new(texts)?),
        };
        let lower = |pool: &mut Pool, vocabulary: &mut Vocabulary, spellings: &mut Spellings| {
            let text = |(index, &(_, layout)): (usize, &(&str, Layout))| {
                let mut builder = Builder::new(pool, vocabulary, spellings);
                let conditions = reader.lower(&mut builder, index).map_err(|it| (index, it))?;
                if conditions.is_empty() && layout == Layout::One {
                    let fault = Fault::new(Span::default(), "there is no condition here");
                    return Err((index, fault.with_hint("write one, such as x >= 3")));
                }
                Ok(Text { conditions, quantities: builder.quantities, warnings: builder.warnings })
            };
            texts.iter().enumerate().map(text).collect::<Result<Vec<Text>, Refusal>>()
        };
        let mut rehearsal = Vocabulary::default();
        lower(&mut Pool::new(), &mut rehearsal, &mut Spellings::default())?;
        let (mut vocabulary, mut spellings) = (rehearsal.settled(), Spellings::default());
        let texts = lower(pool, &mut vocabulary, &mut spellings)?;
        Ok(Conditions { dialect, texts, reader, vocabulary, spellings })
    }

    /// What a text means if it is pasted in place of the conditions.
    pub fn reread(&mut self, pool: &mut Pool, text: &str) -> Result<Condition, Fault> {
        limits::check_length(text)?;
        let mut unused = Spellings::default();
        let mut builder = Builder::new(pool, &mut self.vocabulary, &mut unused);
        let read = self.reader.lower_new(&mut builder, text)?;
        read.into_iter().next().ok_or_else(|| Fault::new(Span::default(), "there is no condition"))
    }

    /// `None` if the language, or the printer, has no words for a part of the formula.
    pub fn draft(&self, pool: &Pool, formula: Term, order: Order) -> Option<Draft> {
        print::draft(pool, self.dialect, &self.spellings, formula, order)
    }

    /// Each once, in the order of the texts.
    pub fn quantities(&self) -> Vec<&Quantity> {
        let mut seen = rustc_hash::FxHashSet::default();
        let all = self.texts.iter().flat_map(|text| &text.quantities);
        all.filter(|it| seen.insert(it.term)).collect()
    }
}

//! The messages of a request, of which any may be trimmed so far.

use std::iter::repeat_with;

use entail_api::{
    Failure, Outcome, TRIM_EVIDENCE_BYTES, TRIM_MESSAGES, TrimAnswer, TrimRequest, TrimStatistics,
    TrimmedMessage,
};
use entail_summaries::{Message, Splitter, Trimmed, tally};

pub(super) struct File {
    /// The text in parts, with a row for each that is a message.
    parts: Vec<(Vec<u8>, Option<TrimmedMessage>)>,
    /// Bytes left for evidence.
    room: usize,
}

pub(super) fn not_reached() -> (Outcome, f64) {
    (Failure::limit("the run ended before this formula's turn").into(), 0.0)
}

impl File {
    /// Also gives the messages that have a formula, each with the number of its part.
    pub fn read(
        text: &str,
        options: &TrimRequest,
    ) -> Result<(File, Vec<(usize, Message)>), Failure> {
        let mut file = File { parts: Vec::new(), room: TRIM_EVIDENCE_BYTES };
        let (mut waiting, mut count) = (Vec::new(), 0);
        for piece in Splitter::new(text.as_bytes()) {
            let piece = piece.map_err(|error| Failure::internal(error.to_string()))?;
            let Some(message) = piece.message() else {
                match file.parts.last_mut() {
                    Some((filler, None)) => filler.extend(piece.bytes),
                    _ => file.parts.push((piece.bytes, None)),
                }
                continue;
            };
            count += message.as_ref().map_or(1, |message| message.formula_count().max(1));
            if count > TRIM_MESSAGES {
                return Err(Failure {
                    hint: Some("`entail trim` on the command line takes any number".into()),
                    ..Failure::input(format!("there are over {TRIM_MESSAGES} messages or formulas"))
                });
            }
            let row = match message {
                Ok(message) => {
                    let mut row = message.finish(options, repeat_with(not_reached)).row;
                    row.formulas.iter_mut().for_each(|formula| formula.evidence = None);
                    waiting
                        .extend((!row.formulas.is_empty()).then_some((file.parts.len(), message)));
                    row
                }
                Err(error) => TrimmedMessage::unreadable(piece.line(), error),
            };
            file.parts.push((piece.bytes, Some(row)));
        }
        if file.rows().all(|row| row.error.is_some()) {
            let first = file.rows().find_map(|row| row.error.clone());
            return Err(first.unwrap_or_else(|| Failure::input("there is no message")));
        }
        Ok((file, waiting))
    }

    pub fn replace(&mut self, part: usize, Trimmed { text, mut row }: Trimmed) {
        for formula in &mut row.formulas {
            let texts = formula.evidence.iter().flat_map(|evidence| {
                let scripts = [&evidence.input, &evidence.output, &evidence.certificate];
                scripts.into_iter().chain(evidence.kept.iter().flatten())
            });
            let replies = formula.attempts.iter().filter_map(|attempt| attempt.reply.as_ref());
            match self.room.checked_sub(texts.chain(replies).map(String::len).sum()) {
                Some(room) => self.room = room,
                None => {
                    formula.evidence = None;
                    formula.attempts.iter_mut().for_each(|attempt| attempt.reply = None);
                }
            }
        }
        self.parts[part] = (text.into_bytes(), Some(row));
    }

    pub fn answer(&self) -> TrimAnswer {
        let mut statistics = TrimStatistics::default();
        self.rows().for_each(|row| tally(&mut statistics, row));
        let bytes: Vec<u8> = self.parts.iter().flat_map(|(bytes, _)| bytes).copied().collect();
        let output = String::from_utf8_lossy(&bytes).into_owned();
        TrimAnswer { output, messages: self.rows().cloned().collect(), statistics }
    }

    fn rows(&self) -> impl Iterator<Item = &TrimmedMessage> {
        self.parts.iter().filter_map(|(_, row)| row.as_ref())
    }
}

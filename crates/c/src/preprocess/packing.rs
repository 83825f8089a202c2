//! Follows `#pragma pack`, and turns it into an attribute on each struct and union that it covers.

use entail_logic::{Fault, Span};

use crate::token::{Kind, Token};

#[derive(Default)]
pub(super) struct Packing {
    /// The greatest alignment of a member.
    current: Option<u8>,
    pushed: Vec<Option<u8>>,
}

impl Packing {
    pub fn follow(&mut self, operands: &[Token], span: Span) -> Result<(), Fault> {
        let words: Vec<&str> = operands.iter().map(|token| &*token.text).collect();
        let refused = || Fault::unsupported(span, "this form of `#pragma pack`");
        let number = |text: &str| {
            text.parse::<u8>()
                .ok()
                .filter(|it| it.is_power_of_two() && *it <= 16)
                .ok_or_else(refused)
        };
        match words[..] {
            ["(", ")"] => self.current = None,
            ["(", "pop", ")"] => self.current = self.pushed.pop().unwrap_or(self.current),
            ["(", "push", ")"] => self.pushed.push(self.current),
            ["(", "push", ",", size, ")"] => self.pushed.push(self.current.replace(number(size)?)),
            ["(", size, ")"] => self.current = Some(number(size)?),
            _ => return Err(refused()),
        }
        Ok(())
    }

    pub fn pass_on(&self, tokens: Vec<Token>, output: &mut Vec<Token>) {
        let Some(size) = self.current.map(|size| size.to_string()) else {
            return output.extend(tokens);
        };
        for token in tokens {
            let (is_record, span) = (token.is("struct") || token.is("union"), token.span);
            output.push(token);
            if is_record {
                let texts = ["__attribute__", "(", "(", "entail_pack", "(", &size, ")", ")", ")"];
                output.extend(texts.map(|text| Token::new(Kind::Word, text, span)));
            }
        }
    }
}

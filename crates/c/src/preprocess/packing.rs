//! Follows `#pragma pack`, and turns it into an attribute on each struct and union that it covers.

use entail_logic::{Fault, Span};

use crate::token::{Kind, Token};

#[derive(Default)]
pub(super) struct Packing {
    /// The greatest alignment of a member.
    current: Option<u8>,
    pushed: Vec<Option<u8>>,
    /// For each open brace, whether it is that of a struct or union.
    braces: Vec<bool>,
    /// The last tokens may be the start of one.
    is_at_record: bool,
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
        if self.braces.contains(&true) {
            return Err(Fault::unsupported(span, "`#pragma pack` within a struct"));
        }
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

    pub fn pass_on(&mut self, tokens: Vec<Token>, output: &mut Vec<Token>) {
        for token in tokens {
            let (is_record, span) = (token.is("struct") || token.is("union"), token.span);
            match &*token.text {
                "{" => self.braces.push(self.is_at_record),
                "}" => _ = self.braces.pop(),
                _ => {}
            }
            self.is_at_record = is_record || self.is_at_record && token.kind == Kind::Word;
            output.push(token);
            if let Some(size) = self.current.filter(|_| is_record).map(|size| size.to_string()) {
                let texts = ["__attribute__", "(", "(", "entail_pack", "(", &size, ")", ")", ")"];
                output.extend(texts.map(|text| Token::new(Kind::Word, text, span)));
            }
        }
    }
}

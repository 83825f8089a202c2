//! The evidence that results add for conditions in C and Python.

use entail_api::{Request, SimplifyAnswer};
use entail_logic::Term;
use entail_work::conditions::Read;

use super::{Doubt, Examiner};

impl Examiner {
    pub(super) fn conditions<'r>(
        &mut self,
        request: &'r Request,
    ) -> Result<Option<Read<'r>>, Doubt> {
        Read::of(&mut self.pool, request).map_err(|it| Doubt::unreadable("the input", &it.message))
    }

    pub(super) fn code(
        &mut self,
        read: Option<Read>,
        output: Term,
        answer: &SimplifyAnswer,
    ) -> Result<(), Doubt> {
        let Some(code) = &answer.code else { return Ok(()) };
        let read = read.filter(|it| it.language == code.language);
        let mut read =
            read.ok_or_else(|| Doubt::refuted("the code is in another language than the input"))?;
        let input = read.condition(0).clone();
        let checked = self.check("it cannot be pasted in place of the input", |it, pool| {
            it.replacement(pool, &mut read.conditions, &input, output, &code.text)
        });
        self.record(
            "the code",
            checked.map(|_| "it was read again, and proved anew to stand for the output"),
        );
        Ok(())
    }
}

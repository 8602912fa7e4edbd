//! One of a teacher's cases as a script for the talker.

use super::fields::{self, Field, Layout, TypedLine};
use super::prompt::Prompt;
use super::script::{DialogueSpec, Moves, Script};
use crate::grade::reading::english::PromptKind;
use crate::grade::reading::token::naming_words;
use crate::grade::reading::transcript::Transcript;

/// How a case is typed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Typing {
    /// Every prompt gets the case's next line, whatever it seems to ask.
    AsWritten,
    /// The same, and then the lines of the case that the solution leaves unread.
    WithUnreadLines,
    /// Prompts that the solution lacks get replies of their own. The values come in this order, in one of these layouts.
    Adapted { order: Vec<usize>, layouts: Vec<Layout> },
}

pub struct CaseScript<'a> {
    spec: DialogueSpec,
    fields: &'a [Field],
    /// The lines to type, in each layout.
    layouts: Vec<Vec<TypedLine>>,
    typing: &'a Typing,
    /// The layout in use, and how many of its lines have been typed.
    layout: usize,
    lines_typed: usize,
}

/// The lines that the solution took.
fn lines_as_written(fields: &[Field]) -> Vec<TypedLine> {
    let mut lines = Vec::new();
    let mut first_field = 0;
    for on_one_line in fields.chunk_by(|one, next| one.line == next.line) {
        let texts: Vec<&str> = on_one_line.iter().map(|field| field.text.as_str()).collect();
        lines.push(TypedLine { first_field, text: texts.join(" ") });
        first_field += on_one_line.len();
    }
    lines
}

/// Whether `prompt` asks for the same kind of thing as the solution did for `field`.
fn asks_for(prompt: &Prompt, field: &Field) -> bool {
    let solutions = &field.prompt;
    let is_same_prompt = !prompt.key.is_empty() && prompt.key == solutions.key;
    let is_an_entry = prompt.menu.as_ref().is_some_and(|menu| menu.has_key(&field.text)) && solutions.menu.is_some();
    // "The name of a month" is the solution's "Month".
    let words = naming_words(&prompt.text);
    let names_the_field = !field.label.is_empty() && field.label.iter().all(|word| words.contains(word));
    // Where the solution asks nothing, only what a line holds can show that it is a name.
    let may_be_a_name =
        solutions.names("name") || solutions.text.is_empty() && field.text.contains(char::is_alphabetic);
    is_same_prompt
        || is_an_entry
        || prompt.wants_yes_or_no() && solutions.wants_yes_or_no()
        || prompt.sure_kind() == Some(PromptKind::Name)
            && (may_be_a_name || names_the_field && field.text.contains(char::is_alphabetic))
        || prompt.sure_kind() == Some(PromptKind::Seed) && solutions.sure_kind() == Some(PromptKind::Seed)
}

impl<'a> CaseScript<'a> {
    pub fn new(fields: &'a [Field], unread_lines: &[String], typing: &'a Typing) -> Self {
        let layouts = match typing {
            Typing::AsWritten => vec![lines_as_written(fields)],
            Typing::WithUnreadLines => {
                let unread =
                    unread_lines.iter().map(|text| TypedLine { first_field: fields.len(), text: text.clone() });
                vec![lines_as_written(fields).into_iter().chain(unread).collect()]
            }
            Typing::Adapted { order, layouts } => layouts.iter().map(|layout| layout.lines(fields, order)).collect(),
        };
        let spec = DialogueSpec { moves: Moves::OfACase, ..DialogueSpec::default() };
        Self { spec, fields, layouts, typing, layout: 0, lines_typed: 0 }
    }
}

impl Script for CaseScript<'_> {
    fn spec(&self) -> &DialogueSpec {
        &self.spec
    }

    fn forms(&self, _prompt: &str) -> Vec<usize> {
        (0..self.layouts.len()).collect()
    }

    fn make_move(&mut self, number: usize, form: usize, _seen: &Transcript) -> Option<String> {
        let line = self.layouts[form].get(number)?;
        self.layout = form;
        self.lines_typed = number + 1;
        Some(line.text.clone())
    }

    fn recognises(&self, prompt: &Prompt) -> bool {
        let Some(next) = self.layouts[self.layout].get(self.lines_typed) else { return false };
        !matches!(self.typing, Typing::Adapted { .. }) || asks_for(prompt, &self.fields[next.first_field])
    }

    fn has_seen_enough(&self, seen: &Transcript) -> bool {
        let has_lines_left = *self.typing == Typing::WithUnreadLines && self.lines_typed < self.layouts[0].len();
        fields::are_all_typed(self.fields, seen) && !has_lines_left
    }
}

//! What an assignment has to type in one run.

use super::prompt::Prompt;
use crate::grade::model::case::FileContents;
use crate::grade::reading::transcript::Transcript;

/// Something that a program may ask for before it starts its task.
#[derive(Clone, Debug)]
pub struct Value {
    pub name: &'static str,
    /// The starts of the words that ask for it, in lower case and without accents, parted by `|`.
    pub words: &'static str,
    pub text: String,
    /// Whether the handout says that it is asked for. Any other is typed only when its words come.
    pub is_due: bool,
}

impl Value {
    pub fn new((name, words): (&'static str, &'static str), text: impl ToString, is_due: bool) -> Self {
        Self { name, words, text: text.to_string(), is_due }
    }
}

/// What is typed after the values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moves {
    None,
    /// Each is answered before the next.
    Answered,
    /// The program waits to see their end, which the handout may mark with a line.
    List(Option<&'static str>),
    /// They are the lines of a teacher's case, and nothing is made up to follow them.
    OfACase,
}

/// What is known of a run before it starts.
#[derive(Clone, Debug)]
pub struct DialogueSpec {
    /// Those that are due come in the handout's order.
    pub values: Vec<Value>,
    /// The words that ask for a move, as in [`Value::words`].
    pub move_words: &'static str,
    /// The words of the menu's entry that leads to the task, the best first.
    pub topic: &'static str,
    pub moves: Moves,
    /// Whether the assignment leaves open how the moves are written and ended, so that the grader has to guess.
    pub has_open_form: bool,
    /// Whether "play again?" carries the same game on.
    pub has_rounds: bool,
    /// The most lines, not counting blank ones, that a right program could need.
    pub most_lines: usize,
    /// How many squares of boards a right program must print, where that can be very many.
    pub squares_to_print: usize,
    /// Whether a program that never stops printing can still be judged in full.
    pub may_be_endless: bool,
    /// What lies in the program's working folder.
    pub files: FileContents,
}

impl Default for DialogueSpec {
    fn default() -> Self {
        Self {
            values: Vec::new(),
            move_words: "",
            topic: "",
            moves: Moves::None,
            has_open_form: false,
            has_rounds: false,
            most_lines: 2000,
            squares_to_print: 0,
            may_be_endless: false,
            files: FileContents::new(),
        }
    }
}

/// An assignment's side of one conversation.
pub trait Script {
    fn spec(&self) -> &DialogueSpec;

    /// The ways to write a move, by their numbers, with the likeliest for this `prompt` first.
    fn forms(&self, _prompt: &str) -> Vec<usize> {
        vec![0]
    }

    /// The move of this `number`, from 0, unless there are no more. Each of its lines is typed by itself.
    fn make_move(&mut self, _number: usize, _form: usize, _seen: &Transcript) -> Option<String> {
        None
    }

    /// Whether the script knows that `prompt` asks for its next move, whatever else its words suggest.
    fn recognises(&self, _prompt: &Prompt) -> bool {
        false
    }

    /// Whether enough is seen, given that all values that are due have been typed.
    fn has_seen_enough(&self, seen: &Transcript) -> bool;
}

/// A script whose moves do not depend on what the program says.
pub struct Fixed<'a> {
    pub spec: DialogueSpec,
    /// All the moves, in each form.
    pub moves: Vec<Vec<String>>,
    /// The form to try first at a prompt, which is in lower case.
    pub likeliest_form: fn(&str) -> usize,
    pub is_enough: Box<dyn Fn(&Transcript) -> bool + 'a>,
}

impl Fixed<'_> {
    /// A script that has seen enough as soon as its values are typed.
    pub fn of(spec: DialogueSpec) -> Self {
        Self { spec, moves: Vec::new(), likeliest_form: |_| 0, is_enough: Box::new(|_| true) }
    }
}

impl Script for Fixed<'_> {
    fn spec(&self) -> &DialogueSpec {
        &self.spec
    }

    fn forms(&self, prompt: &str) -> Vec<usize> {
        let likeliest = (self.likeliest_form)(prompt);
        let mut forms: Vec<usize> = (0..self.moves.len().max(1)).collect();
        forms.sort_by_key(|&form| form != likeliest);
        forms
    }

    fn make_move(&mut self, number: usize, form: usize, _seen: &Transcript) -> Option<String> {
        self.moves.get(form)?.get(number).cloned()
    }

    fn has_seen_enough(&self, seen: &Transcript) -> bool {
        (self.is_enough)(seen)
    }
}

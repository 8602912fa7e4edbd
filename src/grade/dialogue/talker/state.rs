//! What the talker keeps in mind during a conversation.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::summary::DialogueSummary;
use crate::grade::dialogue::io_options::IoOptions;
use crate::grade::dialogue::prompt::Prompt;
use crate::grade::dialogue::reply_choices::{Choice, Point, ReplyChoices};
use crate::grade::dialogue::script::{Moves, Script};
use crate::grade::reading::transcript::Transcript;

/// A kind of reply.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Tactic {
    /// The script's next value or move.
    Next,
    /// The script's value with this number.
    Value(usize),
    Say(String),
    PressEnter,
    Name,
    Seed,
    YesOrNo,
    Menu,
    EndOfInput,
}

pub struct Talker<'a> {
    pub(super) script: Box<dyn Script + 'a>,
    replies: &'a ReplyChoices,
    pub(super) io_options: &'a IoOptions,
    pub(super) seed: u64,
    /// For each of the script's values, whether it has been given.
    pub(super) is_given: Vec<bool>,
    pub(super) moves_made: usize,
    /// The way in which moves are written, once it has been chosen.
    pub(super) form: Option<usize>,
    /// The lines of a move that are still to be typed.
    pub(super) unsent: VecDeque<String>,
    /// The last prompt that had words, which a silent wait carries on.
    pub(super) last_prompt: Prompt,
    /// How often each prompt has come, by its key.
    pub(super) times_asked: BTreeMap<String, usize>,
    /// The keys of the prompts that took a value or a move.
    pub(super) task_prompts: BTreeSet<String>,
    /// The key of the prompt that got the first move, if its words did not ask for one.
    pub(super) unsure_first_prompt: Option<String>,
    /// The last word for leaving that the program has offered.
    pub(super) quit_word: Option<String>,
    /// How often the end of a list has been typed.
    pub(super) list_ends: usize,
    /// A hash of each thing that the program has said.
    pub(super) heard: BTreeSet<u64>,
    pub(super) replies_without_news: usize,
    pub(super) summary: DialogueSummary,
}

impl<'a> Talker<'a> {
    pub fn new(script: Box<dyn Script + 'a>, replies: &'a ReplyChoices, io_options: &'a IoOptions, seed: u64) -> Self {
        Self {
            is_given: script.spec().values.iter().map(|value| io_options.passes_values && value.is_due).collect(),
            script,
            replies,
            io_options,
            seed,
            moves_made: 0,
            form: None,
            unsent: VecDeque::new(),
            last_prompt: Prompt::default(),
            times_asked: BTreeMap::new(),
            task_prompts: BTreeSet::new(),
            unsure_first_prompt: None,
            quit_word: None,
            list_ends: 0,
            heard: BTreeSet::new(),
            replies_without_news: 0,
            summary: DialogueSummary::default(),
        }
    }

    /// Takes the learnt one of `options`, and records that there were others.
    pub(super) fn choose<T>(&mut self, point: Point, mut options: Vec<T>, is_sure: bool) -> T {
        let taken = self.replies.option(&point).min(options.len() - 1);
        if options.len() > 1 {
            self.summary.choices.retain(|choice| choice.point != point);
            self.summary.choices.push(Choice { point, options: options.len(), is_sure, has_spent: false });
        }
        options.swap_remove(taken)
    }

    pub(super) fn types_a_case(&self) -> bool {
        self.script.spec().moves == Moves::OfACase
    }

    pub(super) fn has_values_due(&self) -> bool {
        self.script.spec().values.iter().zip(&self.is_given).any(|(value, is_given)| value.is_due && !is_given)
    }

    /// Whether every value that is due has been typed, and a move if there are any.
    pub(super) fn has_started_the_task(&self) -> bool {
        let needs_a_move = !matches!(self.script.spec().moves, Moves::None | Moves::OfACase);
        !self.has_values_due() && (self.moves_made > 0 || !needs_a_move)
    }

    pub(super) fn has_seen_enough(&self, seen: &Transcript) -> bool {
        self.has_started_the_task() && self.script.has_seen_enough(seen)
    }

    /// Whether the words of `prompt` ask for one of the script's values or moves.
    pub(super) fn names_the_task(&self, prompt: &Prompt) -> bool {
        let spec = self.script.spec();
        prompt.names(spec.move_words) || spec.values.iter().any(|value| prompt.names(value.words))
    }
}

//! Edits that borrow from right programs: the solution, and those of classmates.

use std::collections::{BTreeMap, BTreeSet};

use tree_sitter::Node;

use super::differences::{Comparison, Differences};
use super::likeness::{Phrases, UsualPhrases, likeness};
use super::nodes::{self, condition_of, is_block};
use super::renaming::Routine;
use super::small_edit::SmallEdit;
use super::source_file::SourceFile;
use crate::grade::build::language;
use crate::grade::syntax::Files;

/// Each function borrows from this many of the right ones that are most like it.
const MOST_LENDERS: usize = 40;
/// Of each kind of piece, this many of the commonest are tried in every place that takes one.
const MOST_PIECES: usize = 10;
const WEIGHT_OF_A_PIECE: f64 = 0.7;

/// One function of a right program.
struct RightRoutine {
    path: String,
    text: String,
    /// Its place among those of its file.
    position: usize,
    name: Option<String>,
    phrases: Phrases,
}

/// The functions of programs that pass every case. Of those that differ only in their names, one is kept.
#[derive(Default)]
pub struct RightPrograms {
    routines: Vec<RightRoutine>,
}

/// The kinds of code that can stand in for each other wherever they come.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum PieceKind {
    Condition,
    LoopRange,
    Return,
    SimpleStatement,
}

/// What right programs suggest for one file.
#[derive(Default)]
pub struct Borrowings {
    /// How each function differs from each of the right ones that are like it.
    pub differences: Vec<Differences>,
    /// Their commonest pieces, in each place that takes one.
    pub pieces: Vec<SmallEdit>,
    pub usual_phrases: UsualPhrases,
}

fn pieces_of<'f>(routine: &Routine<'f, '_>) -> Vec<(PieceKind, Node<'f>)> {
    let mut pieces = Vec::new();
    for node in routine.nodes() {
        pieces.extend(condition_of(node).map(|condition| (PieceKind::Condition, condition)));
        if nodes::is_loop(node) {
            pieces.extend(node.child_by_field_name("right").map(|range| (PieceKind::LoopRange, range)));
        } else if node.kind() == "return_statement" {
            pieces.push((PieceKind::Return, node));
        } else if node.kind() == "expression_statement" && nodes::is_statement(node) {
            pieces.push((PieceKind::SimpleStatement, node));
        }
    }
    pieces
}

/// Tries each of the commonest pieces in the place of the student's own, and adds the statements that it lacks.
fn edits_with_pieces(own: &Routine<'_, '_>, counts: BTreeMap<(PieceKind, String), usize>) -> Vec<SmallEdit> {
    let own_pieces = pieces_of(own);
    let mut commonest: Vec<_> = counts.into_iter().collect();
    commonest.sort_by_key(|&((kind, _), count)| (kind, std::cmp::Reverse(count)));
    let mut statements = own.nodes();
    statements.retain(|node| {
        nodes::is_statement(*node) && node.parent().is_some_and(is_block) && node.kind() != "return_statement"
    });
    let mut edits = Vec::new();
    for of_one_kind in commonest.chunk_by(|((one, _), _), ((other, _), _)| one == other) {
        for (rank, ((kind, text), _)) in of_one_kind.iter().take(MOST_PIECES).enumerate() {
            let weight = WEIGHT_OF_A_PIECE * (1.0 - rank as f64 / MOST_PIECES as f64);
            for (_, node) in own_pieces.iter().filter(|(own_kind, _)| own_kind == kind) {
                edits.push(SmallEdit::borrowing(own.file, *node, text, weight));
            }
            let is_new = own_pieces.iter().all(|(_, node)| own.file.text_of(*node) != text);
            if *kind == PieceKind::Return || *kind == PieceKind::SimpleStatement && is_new {
                // A `return` before the end of a block would only shut the student's code out.
                let has_room =
                    |statement: &&Node<'_>| *kind != PieceKind::Return || nodes::neighbour(**statement, 1).is_none();
                edits.extend(
                    statements
                        .iter()
                        .filter(has_room)
                        .map(|statement| SmallEdit::adding_after(own.file, *statement, text, weight - 0.5)),
                );
            }
        }
    }
    edits
}

impl RightPrograms {
    pub fn new<'f>(programs: impl IntoIterator<Item = &'f Files>) -> Self {
        let mut routines = Vec::new();
        let mut seen = BTreeSet::new();
        for file in programs.into_iter().flat_map(SourceFile::all_in) {
            for (position, routine) in Routine::all_in(&file).iter().enumerate() {
                let (name, phrases) = (routine.name().map(str::to_owned), routine.phrases());
                if seen.insert((name.clone(), phrases.clone())) {
                    routines.push(RightRoutine {
                        path: file.path.to_owned(),
                        text: file.syntax.text.to_owned(),
                        position,
                        name,
                        phrases,
                    });
                }
            }
        }
        Self { routines }
    }

    /// The right functions that are most like `own`. Those of the same name come first.
    fn lenders_for(&self, own: &Routine<'_, '_>) -> Vec<&RightRoutine> {
        let language_of = |path: &str| language::of(path).map(|language| language.id);
        let phrases = own.phrases();
        let mut ranked = Vec::new();
        for right in self.routines.iter().filter(|right| language_of(&right.path) == language_of(own.file.path)) {
            let fit = likeness(&phrases, &right.phrases) + 0.3 * f64::from(right.name.as_deref() == own.name());
            if fit > 0.2 {
                ranked.push((fit, right));
            }
        }
        ranked.sort_by(|(one, _), (other, _)| other.total_cmp(one));
        ranked.into_iter().take(MOST_LENDERS).map(|(_, right)| right).collect()
    }

    pub(super) fn borrowings_for(&self, file: &SourceFile<'_>) -> Borrowings {
        let mut borrowings = Borrowings::default();
        for own in Routine::all_in(file) {
            let mut piece_counts = BTreeMap::new();
            for lender in self.lenders_for(&own) {
                let Some(as_written) = SourceFile::parse(&lender.path, &lender.text) else { continue };
                let text = Routine::all_in(&as_written)[lender.position].file_renamed_for(&own);
                let Some(renamed) = SourceFile::parse(&lender.path, &text) else { continue };
                let Some(right) = Routine::all_in(&renamed).into_iter().nth(lender.position) else { continue };
                let comparison = Comparison::new(&own, &right);
                borrowings.differences.push(comparison.differences(&own, &right));
                borrowings.usual_phrases.add_program(&right.code(), file.is_python());
                for (kind, node) in pieces_of(&right) {
                    if nodes::line_count(node) == 1 && comparison.can_borrow(node) {
                        *piece_counts.entry((kind, renamed.text_of(node).to_owned())).or_default() += 1;
                    }
                }
            }
            borrowings.pieces.extend(edits_with_pieces(&own, piece_counts));
        }
        borrowings
    }
}

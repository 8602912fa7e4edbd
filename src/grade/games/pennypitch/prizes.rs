//! Checks a game on a board whose squares hold the names of prizes. Covering every square of a prize wins it.
//!
//! Squares are numbered row by row here, as the cells of a [`Table`] are.

use super::penny_count;
use super::prize_claims::{self, Claim};
use super::settings::Pennypitch;
use crate::grade::judge::fairness;
use crate::grade::model::outcome::{Question, ask_teacher};
use crate::grade::model::rules::{Observations, Ruling};
use crate::grade::reading::Screen;
use crate::grade::reading::named::{self, Table};
use crate::text::plural;

/// The squares that differ between the first board and the last. The last may show the pennies alone.
pub fn changed_squares(first: &Table, last: &Table) -> Vec<usize> {
    let mut background = None;
    if last.names.iter().all(Option::is_none) {
        background = last.cells.iter().max_by_key(|&text| last.cells.iter().filter(|&other| other == text).count());
    }
    (0..first.cells.len()).filter(|&square| last.cells[square] != *background.unwrap_or(&first.cells[square])).collect()
}

/// How many bytes each square shows besides the name of its prize.
fn mark_lengths(game: &Pennypitch, board: &Table) -> Vec<usize> {
    let mut lengths = Vec::new();
    for (text, prize) in board.cells.iter().zip(&board.names) {
        let name = prize.map_or("", |prize| &game.prizes[prize]);
        lengths.push(text.replace(' ', "").len().saturating_sub(name.replace(' ', "").len()));
    }
    lengths
}

/// The squares with a penny on a lone board, where a penny adds a mark to what its square shows.
fn marked_squares(game: &Pennypitch, board: &Table) -> Vec<usize> {
    let lengths = mark_lengths(game, board);
    let mut longer_than_its_kind = Vec::new();
    let mut longer_than_any = Vec::new();
    for (square, length) in lengths.iter().enumerate() {
        let shorter: Vec<usize> = (0..lengths.len()).filter(|&other| lengths[other] < *length).collect();
        if shorter.iter().any(|&other| board.names[other].is_some() == board.names[square].is_some()) {
            longer_than_its_kind.push(square);
        }
        if !shorter.is_empty() {
            longer_than_any.push(square);
        }
    }
    // If every name is covered, only an empty square shows what no penny looks like. But if no name is marked, the
    // longer squares may only be saying that they are empty.
    let marks_a_name = longer_than_any.iter().any(|&square| board.names[square].is_some());
    if longer_than_its_kind.len() < game.pennies && marks_a_name { longer_than_any } else { longer_than_its_kind }
}

fn find_boards(game: &Pennypitch, screen: &Screen) -> Vec<Table> {
    // A square in double brackets would be laid out as a list, so the text as it was printed comes first.
    let boards = named::tables(screen.as_printed(), game.shape(), &game.prizes);
    if boards.is_empty() { named::tables(screen.text(), game.shape(), &game.prizes) } else { boards }
}

/// Checks each prize's squares on `board`, and what `closing` says of it. It tells whether any prize was covered.
fn check_prizes(
    game: &Pennypitch,
    board: &Table,
    covered: &[usize],
    closing: &str,
    observed: &mut Observations,
) -> Result<bool, Question> {
    let claims = prize_claims::read(closing, &game.prizes);
    let mut is_any_covered = false;
    for (prize, name) in game.prizes.iter().enumerate() {
        let squares = board.names.iter().filter(|&&shown| shown == Some(prize)).count();
        if squares == 0 {
            return ask_teacher(format!("{name} was not found on the board; it may be written another way"));
        }
        if squares != game.squares {
            observed.fail("board", format!("{name} is on {}, not {}", plural(squares, "square"), game.squares));
            continue;
        }
        let hit = covered.iter().filter(|&&square| board.names[square] == Some(prize)).count();
        let is_covered = hit == squares;
        is_any_covered |= is_covered;
        match claims[prize] {
            Claim::Won if !is_covered => {
                observed
                    .fail("prizes", format!("{name} is said to be won, with {hit} of its {squares} squares covered"));
            }
            Claim::NotWon if is_covered => {
                observed.fail("prizes", format!("every square of {name} is covered, but it is not said to be won"));
            }
            Claim::Unclear if is_covered => {
                return ask_teacher(format!("it is not clear whether {name} is said to be won"));
            }
            _ => {}
        }
    }
    Ok(is_any_covered)
}

pub fn check(game: &Pennypitch, screen: &Screen) -> Ruling {
    let (rows, cols) = game.shape();
    let boards = find_boards(game, screen);
    let (Some(first), Some(last)) = (boards.first(), boards.last()) else {
        return ask_teacher(format!("no board of {rows} by {cols} with the names of the prizes was found"));
    };
    let is_lone_board = boards.len() == 1;
    let covered = if is_lone_board { marked_squares(game, first) } else { changed_squares(first, last) };
    let mut observed = Observations::default();
    penny_count::check(game, covered.len(), &mut observed);

    // On a lone board, a penny may as well hide a name or take the place of a mark.
    let has_all_names = first.names.iter().flatten().count() == game.prizes.len() * game.squares;
    if covered.is_empty() || is_lone_board && !(has_all_names && observed.breaches.is_empty()) {
        return ask_teacher("it is not clear where the pennies lie on the last board");
    }
    let is_any_covered = check_prizes(game, first, &covered, &last.after, &mut observed)?;
    game.rules_off.drop_breaches(&mut observed);
    if !is_any_covered {
        observed.unseen.push("prizes");
        observed.wants_more = true;
    }
    observed.draws = covered.into_iter().flat_map(|square| fairness::square((square / cols, square % cols))).collect();
    Ok(observed)
}

//! The test of fairness, against simulated programs. `make bench` measures its rates; this checks its bounds.

use answerkey::dice::Dice;
use answerkey::grade::testing::{Series, Tally};

/// `games` games of ten draws from a die whose faces have these weights.
fn tally(weights: &[u32], games: usize, dice: &mut Dice) -> Tally {
    let faces: Vec<usize> = (0..).zip(weights).flat_map(|(face, &weight)| vec![face; weight as usize]).collect();
    let mut tally = Tally::new(vec![Series::even((0..weights.len()).map(|face| face.to_string()), true)], false);
    (0..games).for_each(|_| tally.add(&[(); 10].map(|()| (0, faces[dice.index(faces.len())]))));
    tally
}

#[test]
fn false_alarms_stay_under_the_bound_at_a_level_where_they_can_be_counted() {
    let mut dice = Dice::new(1);
    assert!((0..2000).filter(|_| tally(&[1; 6], 20, &mut dice).bias_at(0.05).is_some()).count() <= 100);
}

#[test]
fn a_missing_or_loaded_face_is_caught_and_named() {
    let mut dice = Dice::new(2);
    assert_eq!(tally(&[1, 1, 1, 0], 12, &mut dice).bias().unwrap().mistake, "never-reaches-edge");
    assert_eq!(tally(&[1, 1, 1, 1, 1, 3], 100, &mut dice).bias().unwrap().mistake, "uneven-draws");
    assert_eq!(tally(&[1, 1, 1, 0], 3, &mut dice).bias(), None, "thirty draws prove nothing");
}

#[test]
fn a_first_draw_that_is_always_the_same_is_forgiven() {
    let (mut dice, mut tally) =
        (Dice::new(3), Tally::new(vec![Series::even((0..5).map(|row| row.to_string()), true)], true));
    (0..120).for_each(|_| tally.add(&[(0, 2), (0, dice.index(5)), (0, dice.index(5))]));
    assert_eq!(tally.bias(), None);
}

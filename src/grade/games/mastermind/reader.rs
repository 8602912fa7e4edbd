//! Learns how a program shows its pegs. The black pegs are whatever number some one code would give to every guess
//! of a game; the gray ones likewise. Words matter only when the program gets them wrong.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;

use super::codes::{self, Counting, Pegs, WRONG};
use super::features::{BLACK, Feature, Features, GRAY, Mark};
use crate::grade::regex;

/// A number that fits this share of the games is no accident.
const MOST_GAMES: f64 = 0.6;
/// This many games are plenty to learn from.
const GAMES_USED: usize = 10;
/// With no gray pegs to bear it out, a number fits a game by chance far more often. So it must fit nearly all.
const NEARLY_ALL_GAMES: f64 = 0.9;
/// A number that is nearly always 0 fits many a game by itself. Real pegs come at least this often.
const LEAST_MEAN: f64 = 0.2;
/// Every pair of marks is tried, so there can be no more than this.
const MOST_MARKS: usize = 16;

/// The guesses of one game, each with the features of its answer.
pub type PlayedGame = Vec<(Pegs, Features)>;

/// One number of an answer.
#[derive(Clone, Debug)]
struct Gauge {
    /// All of these agree in every answer that was seen.
    features: Vec<Feature>,
    /// What the first reads when it means none, as when the prompt holds the word "black".
    floor: i64,
    /// If the number is what these marks leave of the floor. Black pegs may show as themselves, as in `1 _ ? 4`.
    less: Vec<Feature>,
}

#[derive(Clone, Debug)]
pub struct Reader {
    black: Gauge,
    /// There is none where the course has no gray pegs.
    gray: Option<Gauge>,
    /// Whether the second number counts the black pegs too.
    is_total: bool,
}

/// Words under which a number may rightly count the black pegs too.
static TOTAL: LazyLock<Regex> = LazyLock::new(|| {
    regex(r"\b(?:match|total|correct|right|good|colo|digit|number|common|contain|present|appear|guess)")
});

impl Gauge {
    fn read(&self, features: &Features) -> i64 {
        match self.features.first() {
            Some(first) => features.get(first).map_or(0, |value| value - self.floor),
            None => self.floor - self.less.iter().filter_map(|mark| features.get(mark)).sum::<i64>(),
        }
        .max(0)
    }

    fn is_called(&self, words: &Regex) -> bool {
        self.features.iter().any(|feature| words.is_match(feature.label()))
    }
}

/// The numbers that vary as pegs do.
fn gauges(games: &[&PlayedGame], pegs: usize) -> Vec<Gauge> {
    let answers: Vec<&Features> = games.iter().flat_map(|game| game.iter().map(|(_, features)| features)).collect();
    let mut alike = BTreeMap::<Vec<i64>, Gauge>::new();
    for feature in answers.iter().flat_map(|features| features.keys()).collect::<std::collections::BTreeSet<_>>() {
        let values = || answers.iter().map(|features| features.get(feature).copied().unwrap_or(0));
        let floor = if feature.is_count() { values().min().unwrap_or(0) } else { 0 };
        let values: Vec<i64> = values().map(|value| value - floor).collect();
        let is_in_range = values.iter().all(|value| (0..=(pegs * pegs) as i64).contains(value));
        if is_in_range
            && values.iter().any(|value| *value != values[0])
            && values.iter().sum::<i64>() as f64 >= LEAST_MEAN * values.len() as f64
        {
            alike
                .entry(values)
                .or_insert(Gauge { features: Vec::new(), floor, less: Vec::new() })
                .features
                .push(feature.clone());
        }
    }
    // The games start with the same guesses. So unless the code never changes, a number that is the same in all of
    // them comes from the guess, which may be printed back, and not from the code.
    let follows_the_code = |gauge: &Gauge| {
        let differ =
            |(a, b): (&(Pegs, Features), &(Pegs, Features))| a.0 == b.0 && gauge.read(&a.1) != gauge.read(&b.1);
        games.windows(2).any(|pair| pair[0].iter().zip(pair[1]).any(differ))
    };
    let (following, constant): (Vec<Gauge>, Vec<Gauge>) = alike.into_values().partition(follows_the_code);
    if following.is_empty() { constant } else { following }
}

/// What one or two kinds of mark leave over, where each place gets a mark unless it is black.
fn remainders(gauges: &[Gauge], games: &[&PlayedGame]) -> Vec<Gauge> {
    let is_mark = |feature: &&Feature| matches!(feature, Feature::Count(Mark::Character(_) | Mark::Word(_)));
    let marks: Vec<&Feature> =
        gauges.iter().filter_map(|gauge| gauge.features.iter().find(is_mark)).take(MOST_MARKS).collect();
    let sets = (0..marks.len()).flat_map(|last| (0..=last).map(move |first| (first, last)));
    let gauge = |(first, last): (usize, usize)| {
        let mut less = vec![marks[first].clone(), marks[last].clone()];
        less.dedup();
        let shown = |(_, features): &(Pegs, Features)| less.iter().filter_map(|mark| features.get(mark)).sum::<i64>();
        Gauge { features: Vec::new(), floor: games.iter().copied().flatten().map(shown).max().unwrap_or(0), less }
    };
    sets.map(gauge)
        .filter(|gauge| games.iter().copied().flatten().any(|(_, features)| gauge.read(features) > 0))
        .collect()
}

impl Reader {
    pub fn learn(games: &[PlayedGame], all: &[Pegs], counting: Counting) -> Option<Self> {
        let used = if counting == Counting::None { games.len() } else { GAMES_USED };
        let games: Vec<&PlayedGame> = games.iter().filter(|game| game.len() > 2).take(used).collect();
        let gauges = gauges(&games, all[0].len());
        Self::by_fit(&games, &gauges, &gauges, all, counting)
            .or_else(|| Self::by_fit(&games, &remainders(&gauges, &games), &gauges, all, counting))
            .or_else(|| Self::by_words(&gauges, counting))
    }

    /// The pair of one of `blacks` and one of `gauges` that some code fits in the most games.
    fn by_fit(
        games: &[&PlayedGame],
        blacks: &[Gauge],
        gauges: &[Gauge],
        all: &[Pegs],
        counting: Counting,
    ) -> Option<Self> {
        let share = if counting == Counting::None { NEARLY_ALL_GAMES } else { MOST_GAMES };
        let needed = (share * games.len() as f64).ceil().max(1.0) as usize;
        let mut found = Vec::new();
        for black in blacks {
            let fits = |game: &&PlayedGame| {
                let blacks: Vec<usize> = game.iter().map(|(_, features)| black.read(features) as usize).collect();
                // Under a code of one colour, black is just how often the guess, which may be printed back, has it.
                all.iter()
                    .filter(|code| code.iter().any(|peg| *peg != code[0]))
                    .filter(|code| {
                        game.iter().zip(&blacks).all(|((guess, _), &black)| codes::black(code, guess) == black)
                    })
                    .collect::<Vec<_>>()
            };
            let fitting: Vec<Vec<&Pegs>> = games.iter().map(fits).collect();
            let fitted = fitting.iter().filter(|codes| !codes.is_empty()).count();
            if fitted < needed {
                continue;
            } else if counting == Counting::None {
                found.push(((fitted, 2), Self { black: black.clone(), gray: None, is_total: false }));
                continue;
            }
            for gray in gauges.iter().filter(|gray| gray.features != black.features) {
                let count_by = |count: &dyn Fn(&[u8], &[u8]) -> usize| {
                    let fits = |(game, codes): &(&&PlayedGame, &Vec<&Pegs>)| {
                        codes.iter().any(|code| {
                            game.iter().all(|(guess, features)| count(code, guess) as i64 == gray.read(features))
                        })
                    };
                    games.iter().zip(&fitting).filter(fits).count()
                };
                let reader = |is_total: bool| Self { black: black.clone(), gray: Some(gray.clone()), is_total };
                // "3 matches, 1 exact" is a right answer, and "1 black, 3 gray" for the same pegs is not.
                let is_gray = gray.is_called(&GRAY);
                let total = if is_gray {
                    0
                } else {
                    count_by(&|code, guess| codes::black(code, guess) + counting.count(code, guess))
                };
                let wrongly = WRONG
                    .iter()
                    .map(|(_, count)| count)
                    .chain([&codes::RIGHT])
                    .map(|count| count_by(count))
                    .max()
                    .unwrap_or(0);
                let by_words = if is_gray && !gray.is_called(&BLACK) { needed } else { 0 };
                let right = count_by(&|code, guess| counting.count(code, guess));
                let total_rank = if gray.is_called(&TOTAL) { 3 } else { 2 };
                let ways = [(right, 3, false), (total, total_rank, true), (wrongly, 1, false), (by_words, 0, false)];
                found.extend(
                    ways.into_iter()
                        .filter(|way| way.0 >= needed)
                        .map(|(games, rank, is_total)| ((games, rank), reader(is_total))),
                );
            }
        }
        // Of readings that fit equally, one that drops a peg now and then is the poorer.
        let pegs_read = |reader: &Self| {
            let answers = games.iter().copied().flatten();
            answers.map(|(_, features)| reader.read(features)).map(|(black, gray)| black + gray).sum::<usize>()
        };
        found.into_iter().rev().max_by_key(|(fit, reader)| (*fit, pegs_read(reader))).map(|(_, reader)| reader)
    }

    /// What the words point to, in a program whose numbers fit no code.
    fn by_words(gauges: &[Gauge], counting: Counting) -> Option<Self> {
        // Counting lines is the last resort, since a line may hold a number.
        let is_of_lines =
            |gauge: &&Gauge| gauge.features.iter().any(|feature| matches!(feature, Feature::Count(Mark::Called(_))));
        let ranked = || gauges.iter().filter(|gauge| !is_of_lines(gauge)).chain(gauges.iter().filter(is_of_lines));
        let called =
            |words: &Regex, other: &Regex| ranked().find(|gauge| gauge.is_called(words) && !gauge.is_called(other));
        let gray = called(&GRAY, &BLACK)
            .or_else(|| ranked().find(|gauge| gauge.is_called(&GRAY)))
            .filter(|_| counting != Counting::None);
        let is_other = |gauge: &&Gauge| gray.is_none_or(|gray| gauge.features != gray.features);
        let black = called(&BLACK, &GRAY)
            .or_else(|| ranked().filter(is_other).find(|gauge| gauge.is_called(&BLACK)))
            .filter(is_other)?;
        (gray.is_some() || counting == Counting::None).then(|| Self {
            black: black.clone(),
            gray: gray.cloned(),
            is_total: false,
        })
    }

    /// The black and the gray pegs of an answer.
    pub fn read(&self, features: &Features) -> (usize, usize) {
        let (black, second) =
            (self.black.read(features) as usize, self.gray.as_ref().map_or(0, |gray| gray.read(features) as usize));
        (black, if self.is_total { second.saturating_sub(black) } else { second })
    }

    /// Whether the second number counts the black pegs too, under no words that say it is meant to.
    pub fn has_unexplained_total(&self) -> bool {
        self.is_total && !self.gray.as_ref().is_some_and(|gray| gray.is_called(&TOTAL))
    }

    /// Whether the pegs in the right place are plainly called gray, and the others black.
    pub fn has_swapped_names(&self) -> bool {
        static COLOURS: LazyLock<[Regex; 2]> = LazyLock::new(|| [r"\bblack", r"\b(?:gr[ae]y|whit)"].map(regex));
        let [black, gray] = &*COLOURS;
        let Some(second) = &self.gray else { return false };
        let is_crossed = self.black.is_called(gray) && second.is_called(black);
        is_crossed && (!self.black.is_called(black) || !second.is_called(gray))
    }
}

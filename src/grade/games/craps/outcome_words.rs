//! Finds the sentences that say a turn is won or lost. Nothing but words can tell this.

use std::sync::LazyLock;

use regex::Regex;

use crate::grade::regex;

/// A sentence that says that a turn is won or lost.
pub struct Claim {
    /// The byte at which the sentence's last character starts.
    pub at: usize,
    pub is_won: bool,
}

fn says_won(sentence: &str) -> Option<bool> {
    static EXPLAINS: LazyLock<Regex> = LazyLock::new(|| {
        regex(
            r"\b(?:if|or|until|must|needs?|to (?:win|lose)|yet|otherwise|would|will|no|neither|welcome|before)\b|n't|\bnot\b",
        )
    });
    static WON: LazyLock<Regex> = LazyLock::new(|| regex(r"\b(?:wins?|won|winner|congrat\w*|natural|victory)\b"));
    static LOST: LazyLock<Regex> =
        LazyLock::new(|| regex(r"\b(?:loo?ses?|lost|loo?ser|loss(?:es)?|crapped|seven(?:ed)?[ -]out|bust(?:ed)?)\b"));
    static HOUSE: LazyLock<Regex> =
        LazyLock::new(|| regex(r"\b(?:house|casino|dealer|bank|computer)\W+(?:wins|won|takes|(loses|lost))"));

    if EXPLAINS.is_match(sentence) {
        return None;
    }
    if let Some(about_the_house) = HOUSE.captures(sentence) {
        let house_loses = about_the_house.get(1).is_some();
        return Some(house_loses);
    }
    match (WON.is_match(sentence), LOST.is_match(sentence)) {
        (true, false) => Some(true),
        (false, true) => Some(false),
        _ => None,
    }
}

/// The claims of a text in lower case, in order.
pub fn claims_in(text: &str) -> Vec<Claim> {
    let mut claims = Vec::new();
    let mut end = 0;
    for sentence in text.split_inclusive(['\n', '.', '!', '?']) {
        end += sentence.len();
        if let Some(is_won) = says_won(sentence) {
            claims.push(Claim { at: text.floor_char_boundary(end - 1), is_won });
        }
    }
    claims
}

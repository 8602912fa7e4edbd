//! Tells when two spellings are one name.

/// Whether `letter` is in the Latin blocks of Unicode, up to the phonetic letters, or in the one for Vietnamese.
fn is_latin(letter: char) -> bool {
    matches!(letter, '\0'..='\u{2AF}' | '\u{1E00}'..='\u{1EFF}')
}

/// The form in which names are compared: letters and digits alone, in lower case, without accents. Other scripts
/// stay as they are, since many different names in them have one spelling in Latin letters.
pub fn key(name: &str) -> String {
    let mut plain = String::new();
    for letter in name.chars().filter(|letter| letter.is_alphanumeric()) {
        match deunicode::deunicode_char(letter) {
            Some(unaccented) if is_latin(letter) => plain.push_str(unaccented),
            _ => plain.push(letter),
        }
    }
    plain.to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "")
}

/// The keys of a name's words.
pub fn words(name: &str) -> Vec<String> {
    name.split(separates_words).map(key).filter(|word| !word.is_empty()).collect()
}

fn separates_words(c: char) -> bool {
    c.is_whitespace() || (c.is_ascii_punctuation() && c != '\'')
}

/// Whether two titles are one. `Lab 1.1` is not `Lab 11`.
pub fn is_same_title(one: &str, other: &str) -> bool {
    let one_key = key(one);
    !one_key.is_empty() && one_key == key(other) && numbers_in(one) == numbers_in(other)
}

fn numbers_in(text: &str) -> Vec<&str> {
    text.split(|c: char| !c.is_numeric()).filter(|digits| !digits.is_empty()).collect()
}

/// More words than any name has. It bounds the search through their orders.
const MAX_WORDS: usize = 8;

/// Whether a download could call the person named `full_name` by `name`: in another order, with a middle name more
/// or less, or with accented letters left out.
pub fn could_name(name: &str, full_name: &str) -> bool {
    let name_key = key(name);
    let without_accented_letters = full_name.replace(|c: char| !c.is_ascii(), "");
    for spelling in [full_name, &deunicode::deunicode(full_name), &without_accented_letters] {
        let mut words = words(spelling);
        words.truncate(MAX_WORDS);
        if words.is_empty() {
            continue;
        }
        let has_some_words_and_no_more = is_made_of(&name_key, &words, words.len().min(2));
        let has_every_word = words.len() > 1 && words.iter().all(|word| word.len() > 1 && name_key.contains(word));
        if has_some_words_and_no_more || has_every_word {
            return true;
        }
    }
    false
}

/// Whether two names have the same words and no others, in any order, as `Lee, Ana` and `analee` have.
pub fn has_same_words(one: &str, other: &str) -> bool {
    let is_spelt_with = |name: &str, full_name: &str| {
        let words = words(full_name);
        (1..=MAX_WORDS).contains(&words.len()) && is_made_of(&key(name), &words, words.len())
    };
    is_spelt_with(one, other) || is_spelt_with(other, one)
}

/// Whether `typed` looks like `title` with a slip of the keys. `Lab 2` is no slip for `Lab 1`.
pub fn is_misspelling(typed: &str, title: &str) -> bool {
    let title_key = key(title);
    let most_slips = if title_key.chars().count() < 6 { 1 } else { 2 };
    numbers_in(typed) == numbers_in(title) && strsim::damerau_levenshtein(&key(typed), &title_key) <= most_slips
}

/// Whether `text` is at least `min_words` of `words`, joined in any order.
fn is_made_of(text: &str, words: &[String], min_words: usize) -> bool {
    if text.is_empty() {
        return min_words == 0;
    }
    for (index, word) in words.iter().enumerate() {
        let Some(rest) = text.strip_prefix(word) else { continue };
        let mut other_words = words.to_vec();
        other_words.remove(index);
        if is_made_of(rest, &other_words, min_words.saturating_sub(1)) {
            return true;
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_agrees_by_its_words_and_not_by_its_letters() {
        for (name, full) in [("leeana", "Ana Maria Lee"), ("nalzo", "Ünal, Zoë"), ("Jo Ann O'Hara", "O'Hara, Jo")] {
            assert!(could_name(name, full), "{name}");
        }
        for (name, full) in [("Team A", "Matteo Amato"), ("Amy Lee", "May Lee"), ("Lee", "Ana Lee"), ("李明", "黎明")]
        {
            assert!(!could_name(name, full), "{name}");
        }
    }
}

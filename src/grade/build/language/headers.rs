//! The standard headers of C and C++, and what it means when a header is missing.

use std::sync::LazyLock;

use regex::Regex;

use crate::grade::model::problem::Problem;
use crate::grade::regex;

const STANDARD: &str = "assert.h ctype.h errno.h float.h inttypes.h limits.h locale.h malloc.h math.h memory.h \
    signal.h stdarg.h stdbool.h stddef.h stdint.h stdio.h stdlib.h string.h time.h unistd.h wchar.h sys/time.h \
    sys/types.h bits/stdc++.h algorithm array bitset cassert cctype cfloat chrono climits clocale cmath cstddef \
    cstdint cstdio cstdlib cstring ctime deque fstream functional iomanip ios iostream istream iterator limits list \
    locale map memory numeric ostream queue random set sstream stack stdexcept string thread tuple unordered_map \
    unordered_set utility vector";

pub fn is_standard_header(name: &str) -> bool {
    STANDARD.split(' ').any(|standard| standard == name)
}

/// `<stdoi.h>` and `<stdio>` are on nobody's machine, but `<iostream.h>` and `<vector.h>` once were.
fn is_misspelling(name: &str, standard: &str) -> bool {
    let standard_stem = standard.trim_end_matches(".h");
    let is_one_letter_off = standard_stem.len() > 3 && strsim::damerau_levenshtein(name, standard) == 1;
    let lacks_the_ending = name.trim_end_matches(".h") == standard_stem && name.len() < standard.len();
    is_one_letter_off || lacks_the_ending
}

/// The cause for review, if the compiler's `log` says that a header is missing which its author may have.
pub fn missing_header(log: &str) -> Option<Problem> {
    static MISSING: LazyLock<Regex> =
        LazyLock::new(|| regex(r"fatal error: '?([^\n']+?)'?(?:: No such file| file not found)"));
    let name = &MISSING.captures(log)?[1];
    let is_misspelt = name == "studio.h" || STANDARD.split(' ').any(|standard| is_misspelling(name, standard));
    if is_standard_header(name) || is_misspelt {
        return None;
    }
    Some(Problem::Review(format!("it needs the header {name}, which is neither here nor handed in")))
}

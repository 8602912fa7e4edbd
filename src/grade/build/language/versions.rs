//! What source shows of the version of its language that it was written for.

use std::cell::LazyCell;
use std::sync::{LazyLock, OnceLock};

use regex::Regex;

use super::imports::parts_of;
use super::table::Language;
use super::table::LanguageId::{self, C, Cpp, Java, JavaScript, Python, Rust};
use crate::grade::regex;
use crate::grade::syntax::Files;

/// A major and a minor number.
pub type Version = (u32, u32);

/// Something that a language has had only since some version.
pub struct Feature {
    language: LanguageId,
    pub since: Version,
    pub name: &'static str,
    shows: Shows,
    pattern: &'static str,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Shows {
    /// An older version does not build it.
    InSyntax,
    /// The same, but it is looked for in strings too.
    InStrings,
    /// An older version builds it, and fails when it is run.
    WhenRun,
}

use Shows::{InStrings, InSyntax, WhenRun};

const fn feature(
    language: LanguageId,
    since: Version,
    shows: Shows,
    name: &'static str,
    pattern: &'static str,
) -> Feature {
    Feature { language, since, name, shows, pattern }
}

/// Syntax that is not listed is still tried with the newest version that is installed. The list is what keeps a
/// program from a 0 where there is none.
#[rustfmt::skip]
static FEATURES: [Feature; 33] = [
    feature(Python, (3, 8), InSyntax, "the := operator", r"\(\s*\w+\s*:="),
    feature(Python, (3, 9), WhenRun, "a newer part of the library", r"\.remove(?:pre|suf)fix\(|(?::|->)\s*(?:list|dict|tuple|set)\[|\bmath\.lcm\b"),
    feature(Python, (3, 10), InSyntax, "a match statement", r"(?m)^\s*match\b.+:\s*\n\s*case\b"),
    feature(Python, (3, 10), WhenRun, "a newer part of the library", r"\.bit_count\(|itertools\b.*\bpairwise\b|\bzip\(.*\bstrict=|(?::|->)\s*(?:int|str|float|bool)\s*\|\s*\w"),
    feature(Python, (3, 11), InSyntax, "except*", r"\bexcept\s*\*\s*\w"),
    feature(Python, (3, 11), WhenRun, "a newer part of the library", r"\bmath\b.*\b(?:cbrt|exp2)\b|\bStrEnum\b|\btyping\b.*\b(?:Self|Never)\b|\.to_bytes\(\s*\w*\s*\)"),
    feature(Python, (3, 12), InStrings, "quotes or a backslash inside an f-string's braces", r#"\b[fF]"(?:[^"\n]*[^"\n{])?\{[^}"\n]*(?:"[^"\n{}]*"|\\)[^\n]*\}|\b[fF]'(?:[^'\n]*[^'\n{])?\{[^}'\n]*(?:'[^'\n{}]*'|\\)[^\n]*\}"#),
    feature(Python, (3, 12), InStrings, "an f-string whose braces span lines", r#"\b[fF]["'][^"'\n]*\{[^}"'\n]*\n(?:[^{}"'\n]*\n)*[^{}"'\n]*\}"#),
    feature(Python, (3, 12), InSyntax, "type parameters", r"(?m)^\s*(?:type\s+\w+(?:\[.*\])?\s*=|(?:def|class)\s+\w+\[\w.*\]\s*[(:])"),
    feature(Python, (3, 12), WhenRun, "a newer part of the library", r"\bitertools\b.*\bbatched\b|\bmath\b.*\bsumprod\b|\btyping\b.*\boverride\b|\bbinomialvariate\b"),
    feature(Python, (3, 13), WhenRun, "a newer part of the library", r"\bmath\.fma\b|\bcopy\.replace\b|\btyping\b.*\b(?:ReadOnly|TypeIs)\b"),
    feature(Python, (3, 14), InSyntax, "a template string, or except without brackets", r#"[^\w.]t["']|\bexcept\s+\w+(?:\s*,\s*[A-Z]\w+)+\s*:"#),
    feature(Java, (10, 0), InSyntax, "var", r"\bvar\s+\w+\s*[=:]"),
    feature(Java, (11, 0), InSyntax, "a newer part of the library", r"\.(?:repeat|strip|isBlank)\("),
    feature(Java, (14, 0), InSyntax, "a switch with arrows", r"\b(?:case\b[^:;]*|default\s*)->|=\s*switch\s*\("),
    feature(Java, (15, 0), InStrings, "a text block", r#""""\s*\n|"\.formatted\("#),
    feature(Java, (16, 0), InSyntax, "a record or a pattern", r"\brecord\s+\w+\s*[(<]|\binstanceof\s+[\w.]+\s+\w|\)\s*\.toList\(\)"),
    feature(Java, (17, 0), InSyntax, "sealed classes or a newer part of the library", r"\bsealed\s+(?:class|interface)\b|\.next(?:Int|Double)\([^(),]+,|\b(?:RandomGenerator|HexFormat)\b"),
    feature(Java, (21, 0), InSyntax, "a pattern in a switch", r"\bcase\s+(?:null\b|[A-Z][\w.]*(?:\s+\w+\s*(?:->|:|when\b)|\())|\binstanceof\s+\w+\("),
    feature(Java, (21, 0), InSyntax, "a newer part of the library", r"\.(?:getFirst|getLast|removeFirst|removeLast|reversed)\(\)|\.add(?:First|Last)\(|\bMath\.clamp\b|\.repeat\([^(),]+,"),
    feature(Java, (22, 0), InSyntax, "an unnamed variable", r"[\w>\]]\s+_\s*[=:),]|[(,]\s*_\s*(?:->|[,)])"),
    feature(Java, (25, 0), InSyntax, "the class IO, or import module", r"\bIO\s*\.\s*(?:print|println|readln)\s*\(|\bimport\s+module\s"),
    feature(Java, (25, 0), WhenRun, "a main that is not public, static and given a String[]", r"\bvoid\s+main\s*\("),
    feature(JavaScript, (14, 0), InSyntax, "?. or ??", r"\?\.[A-Za-z_$\[(]|\?\?"),
    feature(JavaScript, (15, 0), InSyntax, "await outside a function, or ||=", r"(?m)^(?:(?:const|let|var)\s[^=\n]+=\s*|for\s+)?await\b|\|\|=|&&="),
    feature(JavaScript, (16, 0), WhenRun, "a newer part of the library", r"\.(?:replaceAll|at)\("),
    feature(JavaScript, (18, 0), WhenRun, "a newer part of the library", r"\bstructuredClone\(|\.findLast(?:Index)?\(|\bawait\s+\w+\.question\("),
    feature(JavaScript, (20, 0), WhenRun, "a newer part of the library", r"\.(?:toSorted|toReversed|toSpliced)\("),
    feature(JavaScript, (22, 0), WhenRun, "a newer part of the library", r"\b(?:Object|Map)\.groupBy\(|\bArray\.fromAsync\(|\bPromise\.withResolvers\(|\.(?:union|intersection|symmetricDifference)\("),
    feature(JavaScript, (24, 0), WhenRun, "a newer part of the library", r"\bRegExp\.escape\(|\bPromise\.try\("),
    feature(C, (13, 0), InSyntax, "a part of C23", r"\b(?:nullptr|constexpr|typeof_unqual)\b"),
    feature(Cpp, (14, 0), InSyntax, "a part of C++23", r"\branges::(?:to|fold_left|contains)\b|\bviews::(?:enumerate|zip|chunk|stride)\b|\bimport\s+std\b"),
    feature(Rust, (1, 88), InSyntax, "a chain of lets", r"&&\s*let\s|\bif\s+let\b[^{;]*&&"),
];

/// Whether Java source has the one kind of `main` that every version can start.
fn has_classic_main(code: &str) -> bool {
    static MAIN: LazyLock<Regex> = LazyLock::new(|| regex(r"((?:\b\w+\s+)*)void\s+main\s*\(([^)]*)\)"));
    MAIN.captures_iter(code).any(|main| {
        let modifiers = &main[1];
        let is_public = modifiers.contains("public") || code.contains("interface");
        is_public && modifiers.contains("static") && main[2].contains("String")
    })
}

/// The code of the program that starts in `entry`, without its comments and quoted text.
fn whole_code(files: &Files, language: &Language, entry: &str) -> String {
    parts_of(files, language, entry).into_iter().map(|path| language.code_only(&files.source[path]) + "\n").collect()
}

/// The features that the program uses and `version` lacks, the newest first.
pub fn lacking(files: &Files, language: &Language, entry: &str, version: Version) -> Vec<&'static Feature> {
    matching(files, language, entry, |feature| feature.since > version)
}

/// Those of them that `version` builds all the same. They are all that can be wrong with a program that has built.
pub fn lacking_when_run(files: &Files, language: &Language, entry: &str, version: Version) -> Vec<&'static Feature> {
    matching(files, language, entry, |feature| feature.since > version && feature.shows == WhenRun)
}

fn matching(
    files: &Files,
    language: &Language,
    entry: &str,
    is_wanted: impl Fn(&Feature) -> bool,
) -> Vec<&'static Feature> {
    static PATTERNS: [OnceLock<Regex>; FEATURES.len()] = [const { OnceLock::new() }; FEATURES.len()];
    let code = LazyCell::new(|| whole_code(files, language, entry));
    let mut used = Vec::new();
    for (feature, pattern) in FEATURES.iter().zip(&PATTERNS).rev() {
        if feature.language != language.id || !is_wanted(feature) {
            continue;
        }
        let pattern = pattern.get_or_init(|| regex(feature.pattern));
        let is_used = match (feature.language, feature.shows) {
            (Java, WhenRun) => pattern.is_match(&code) && !has_classic_main(&language.code_only(&files.source[entry])),
            (_, InStrings) => {
                parts_of(files, language, entry).iter().any(|path| pattern.is_match(&files.source[*path]))
            }
            _ => pattern.is_match(&code),
        };
        if is_used {
            used.push(feature);
        }
    }
    used
}

/// How far a program shows itself to be in Python 2.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Python2 {
    No,
    /// It has something of Python 2's, which it may never come to, or may have by mistake.
    Perhaps,
    /// It reads or prints only as Python 2 does.
    Surely,
}

pub fn python_2(files: &Files, language: &Language, entry: &str) -> Python2 {
    static STATEMENT: LazyLock<Regex> = LazyLock::new(|| regex(r#"(?m)(?:^|[:;])[ \t]*print[ \t]+[\w"'>\[-]"#));
    static NAMES: LazyLock<Regex> = LazyLock::new(|| {
        regex(
            r"(?:^|[^.\w])(?:raw_input|xrange|unichr)\s*\(|\.(?:iteritems|has_key)\(|\btime\.clock\(|\bstring\.(?:join|letters|atoi|zfill)\b|\bsys\.maxint\b|\bexcept\s+\w+\s*,\s*[a-z]\w*\s*:",
        )
    });
    static NEW_INPUT: LazyLock<Regex> =
        LazyLock::new(|| regex(r"\binput\b|\bdef\s+raw_input\b|\braw_input\s*=|\bstdin\b"));
    static ONLY_3: LazyLock<Regex> = LazyLock::new(|| regex(r#"[^\w.]f["']|\bprint\s*\(.*\b(?:end|sep)\s*="#));
    static CALL: LazyLock<Regex> = LazyLock::new(|| regex(r"\bprint\("));
    if language.id != Python {
        return Python2::No;
    }
    let code = whole_code(files, language, entry);
    let has_statement = STATEMENT.is_match(&code);
    let is_mixed = ONLY_3.is_match(&code) && !code.contains("print_function");
    let reads_the_old_way = code.contains("raw_input") && !NEW_INPUT.is_match(&code);
    let prints_the_old_way = has_statement && !CALL.is_match(&code);
    if is_mixed {
        // No version runs it, so the fault is its author's.
        Python2::No
    } else if reads_the_old_way || prints_the_old_way {
        Python2::Surely
    } else if has_statement || NAMES.is_match(&code) {
        Python2::Perhaps
    } else {
        Python2::No
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_pattern_compiles_and_each_language_is_listed_oldest_first() {
        for feature in &FEATURES {
            assert!(!regex(feature.pattern).is_match(""), "{}", feature.name);
        }
        assert!(FEATURES.windows(2).all(|pair| pair[0].language != pair[1].language || pair[0].since <= pair[1].since));
    }
}

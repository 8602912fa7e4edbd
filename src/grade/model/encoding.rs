//! Text from bytes, however they were saved.

use std::sync::LazyLock;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{BIG5, Encoding, GBK, SHIFT_JIS, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use regex::{Regex, bytes};

use crate::grade::regex;

/// Text as an editor would show it: UTF-8 or UTF-16 by its mark, else UTF-8, else Windows-1252.
pub fn decode(bytes: &[u8]) -> String {
    decode_as(if str::from_utf8(bytes).is_ok() { UTF_8 } else { WINDOWS_1252 }, bytes)
}

fn decode_as(usual: &'static Encoding, bytes: &[u8]) -> String {
    let text = usual.decode(bytes).0.replace("\r\n", "\n");
    let text = if text.contains('\n') { text } else { text.replace('\r', "\n") };
    text.trim_end_matches('\x1A').to_owned()
}

/// The text of a file from someone else's computer.
pub struct Guess {
    pub text: String,
    /// The encoding's name, if it is not Unicode.
    pub guessed: Option<&'static str>,
}

impl Guess {
    fn of(encoding: &'static Encoding, bytes: &[u8]) -> Self {
        let guessed = Some(encoding.name()).filter(|_| ![UTF_8, UTF_16LE, UTF_16BE].contains(&encoding));
        Self { text: decode_as(encoding, bytes), guessed }
    }
}

fn fits(encoding: &'static Encoding, bytes: &[u8]) -> bool {
    encoding.decode_without_bom_handling_and_without_replacement(bytes).is_some()
}

/// The encoding, where the bytes leave no doubt. UTF-16 with no mark shows by the zeros between its first letters.
fn certain(bytes: &[u8]) -> Option<&'static Encoding> {
    match bytes {
        [1..=0x7F, 0, 1..=0x7F, 0, ..] => Some(UTF_16LE),
        [0, 1..=0x7F, 0, 1..=0x7F, ..] => Some(UTF_16BE),
        _ => Encoding::for_bom(bytes).map(|(encoding, _)| encoding).or(str::from_utf8(bytes).is_ok().then_some(UTF_8)),
    }
}

/// The likeliest encoding of bytes that are not UTF-8. A few accents are too little to go on, so they are taken
/// for Windows-1252; every other script shows by letters that stand together.
pub fn likeliest(bytes: &[u8]) -> &'static Encoding {
    /// With this many accented letters, the detector tells the Latin encodings apart.
    const ENOUGH_ACCENTS: usize = 12;
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let found = detector.guess(None, Utf8Detection::Deny);
    let letters: Vec<char> = found.decode_without_bom_handling(bytes).0.chars().collect();
    let has_words = letters.windows(2).any(|pair| pair.iter().all(|letter| !letter.is_ascii()));
    let is_sure = has_words || letters.iter().filter(|letter| !letter.is_ascii()).count() >= ENOUGH_ACCENTS;
    if is_sure && fits(found, bytes) { found } else { WINDOWS_1252 }
}

/// Text in any encoding.
pub fn guess(bytes: &[u8]) -> Guess {
    Guess::of(certain(bytes).unwrap_or_else(|| likeliest(bytes)), bytes)
}

/// The encoding that a `coding:` comment in the first two lines names, as Python and editors read it.
fn declared(source: &[u8]) -> Option<&'static Encoding> {
    static CODING: LazyLock<bytes::Regex> = LazyLock::new(|| {
        bytes::Regex::new(r"(?-u)\A(?:.*\n)??[ \t]*(?:#|//|/\*|;|--).*?coding[:=][ \t]*([-\w.]+)")
            .unwrap_or_else(|error| unreachable!("{error}"))
    });
    let name = String::from_utf8_lossy(&CODING.captures(source)?[1]).to_lowercase().replace('_', "-");
    let label = match name.as_str() {
        "cp932" | "shiftjis" | "mskanji" => "shift-jis",
        "cp936" | "ms936" | "euc-cn" => "gbk",
        "cp949" | "ms949" | "uhc" | "euckr" => "euc-kr",
        "cp950" | "ms950" | "big5hkscs" => "big5",
        "eucjp" | "ujis" => "euc-jp",
        "cp874" => "windows-874",
        "mac-roman" | "macroman" => "macintosh",
        other => other,
    };
    let labels = [label.to_owned(), label.replace('-', "")];
    labels.iter().find_map(|label| Encoding::for_label_no_replacement(label.as_bytes()))
}

/// Whether half of some character has been read as a backslash that joins two lines or keeps a string open.
fn has_stray_backslash(source: &str) -> bool {
    static AT_AN_END: LazyLock<Regex> = LazyLock::new(|| regex(r#"[^\x00-\x7F]\\(["']|\s*$)"#));
    static ESCAPE: LazyLock<Regex> = LazyLock::new(|| regex(r"\\."));
    let is_open = |line: &str, quote: &str| ESCAPE.replace_all(line, "").matches(quote).count() % 2 == 1;
    source
        .lines()
        .any(|line| AT_AN_END.captures_iter(line).any(|end| end[1].trim().is_empty() || is_open(line, &end[1])))
}

/// Source code in any encoding. In three East Asian ones a character can end in the byte of a backslash, so a
/// wrong guess there would change the program.
pub fn guess_source(bytes: &[u8]) -> Guess {
    let known = certain(bytes).or_else(|| declared(bytes).filter(|&encoding| fits(encoding, bytes)));
    let first = Guess::of(known.unwrap_or_else(|| likeliest(bytes)), bytes);
    if known.is_some() || !has_stray_backslash(&first.text) {
        return first;
    }
    let others = [SHIFT_JIS, BIG5, GBK].into_iter().filter(|&encoding| fits(encoding, bytes));
    others.map(|encoding| Guess::of(encoding, bytes)).find(|other| !has_stray_backslash(&other.text)).unwrap_or(first)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn source_comes_back_as_it_was_written() {
        let sources = [
            (SHIFT_JIS, "// 入力は可能\nint n;\n"),
            (SHIFT_JIS, "puts(\"数を入力してください\"); // 表\n"),
            (GBK, "printf(\"请输入一个数字：\");\n"),
            (BIG5, "printf(\"請輸入數字，成功\");\n"),
            (encoding_rs::EUC_KR, "// 숫자를 입력하세요\n"),
            (encoding_rs::WINDOWS_1251, "print('Введите число')\n"),
            (encoding_rs::ISO_8859_2, "#!/bin/python\n# -*- coding: iso_8859_2 -*-\nprint('ł')\n"),
            (SHIFT_JIS, "# coding: cp932\nprint('表')\n"),
            (WINDOWS_1252, "puts(\"\\\"café\\\" für\\n\");\n"),
            (WINDOWS_1252, "print('é')\n"),
        ];
        for (encoding, source) in sources {
            assert_eq!(guess_source(&encoding.encode(source).0).text, source);
        }
        assert_eq!(guess_source(b"// \x95\x5C\nint n;\n").text, "// 表\nint n;\n");
    }
}

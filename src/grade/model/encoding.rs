//! Text from bytes, however they were saved.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

/// The text of a file from someone else's computer.
pub struct Guess {
    pub text: String,
    /// The encoding's name, if it is not Unicode.
    pub guessed: Option<&'static str>,
}

/// The likeliest encoding of `bytes`. It is UTF-8 whenever they are valid as that.
pub fn likeliest(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(None, Utf8Detection::Allow)
}

/// The text in `bytes`, with LF line ends. A byte order mark decides the encoding, and else the likeliest is taken.
pub fn guess(bytes: &[u8]) -> Guess {
    let (text, encoding, _) = likeliest(bytes).decode(bytes);
    // The output encoding of UTF-16 is UTF-8 too.
    let guessed = if encoding.output_encoding() == UTF_8 { None } else { Some(encoding.name()) };
    Guess { text: with_unix_line_ends(&text), guessed }
}

/// The same text, where its encoding is of no interest.
pub fn decode(bytes: &[u8]) -> String {
    guess(bytes).text
}

/// Windows ends lines with CRLF and old Macs with CR alone. DOS ends a file with Ctrl-Z.
fn with_unix_line_ends(text: &str) -> String {
    let text = text.trim_end_matches('\x1A');
    if text.contains('\n') { text.replace("\r\n", "\n") } else { text.replace('\r', "\n") }
}

#[cfg(test)]
mod tests {
    use encoding_rs::{BIG5, EUC_KR, GBK, SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};

    use super::*;

    #[test]
    fn source_comes_back_as_it_was_written() {
        let sources = [
            (SHIFT_JIS, "// 入力は可能\nint n;\n"),
            (SHIFT_JIS, "puts(\"数を入力してください\"); // 表\n"),
            (GBK, "printf(\"请输入一个数字：\");\n"),
            (BIG5, "printf(\"請輸入數字，成功\");\n"),
            (EUC_KR, "// 숫자를 입력하세요\n"),
            (WINDOWS_1251, "print('Введите число')\n"),
            (WINDOWS_1252, "puts(\"\\\"café\\\" für\\n\");\n"),
            (WINDOWS_1252, "print('é')\n"),
        ];
        for (encoding, source) in sources {
            let Guess { text, guessed } = guess(&encoding.encode(source).0);
            assert_eq!((text.as_str(), guessed), (source, Some(encoding.name())));
        }
    }

    #[test]
    fn unicode_is_no_guess_and_every_line_ends_in_lf() {
        let marked = "\u{FEFF}é\r\nb\r\n";
        let little_endian: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big_endian: Vec<u8> = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in [&little_endian, &big_endian, marked.as_bytes(), "é\rb\r".as_bytes(), "é\nb\n\x1A".as_bytes()] {
            let Guess { text, guessed } = guess(bytes);
            assert_eq!((text.as_str(), guessed), ("é\nb\n", None));
        }
    }
}

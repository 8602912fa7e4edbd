//! The Life world's pattern files, told apart by their content. Golly's `Help/formats.html` describes them.

mod canvas;
mod gzip;
mod macrocell;
mod pictures;
mod rle;

pub use gzip::unzipped;
pub use rle::write as write_rle;

use super::{Bounds, Plane, Rect, Rule, rule};
use crate::text::{Error, Lines, Result};

/// What a pattern file holds.
pub struct Pattern {
    /// The cells, in the file's own coordinates.
    pub plane: Plane,
    /// The line and the text of the rule, which is judged only if no flag overrides it.
    pub rule: Option<Numbered>,
    /// The rectangle that the file says it covers.
    pub frame: Option<Rect>,
    /// Whether the file gives a position. One that does not is centred on a bounded grid.
    pub positioned: bool,
}

impl Pattern {
    fn rule_part<T>(&self, parse: impl Fn(&str, &str) -> std::result::Result<T, String>) -> Result<Option<T>> {
        let Some((line, text)) = &self.rule else { return Ok(None) };
        let (name, suffix) = text.split_once(':').unwrap_or((text, ""));
        parse(name.trim(), suffix).map(Some).map_err(|cause| Error::on(*line, cause))
    }

    pub fn rule(&self) -> Result<Rule> {
        Ok(self.rule_part(|name, _| name.parse())?.unwrap_or(Rule::CONWAY))
    }

    pub fn bounds(&self) -> Result<Option<Bounds>> {
        Ok(self.rule_part(|_, suffix| rule::bounds(suffix))?.flatten())
    }
}

#[derive(Clone, Copy)]
enum Format {
    Rle,
    Plaintext,
    Life105,
    Life106,
    Macrocell,
}

/// A line's number and text.
type Numbered = (u64, String);

/// The format, and the title if there is one.
fn detect(ahead: &mut Lines<'_>) -> Result<Option<(Format, Option<Numbered>)>> {
    let mut title = None;
    while let Some(line) = ahead.next_line()? {
        let text = line.text();
        let format = match text.trim() {
            "" => continue,
            text if text.starts_with("PK\x03\x04") => {
                return Err(Error::new("a zip archive is not supported; unpack it, and give the pattern inside"));
            }
            text if text.starts_with("[M2]") => Format::Macrocell,
            text if text.starts_with("#Life 1.05") => Format::Life105,
            text if text.starts_with("#Life 1.06") => Format::Life106,
            text if text.starts_with("#MCell") => {
                return Err(Error::on(line.number, "the MCell format is not supported; save the pattern as RLE"));
            }
            text if text.starts_with('!') => Format::Plaintext,
            text if text.starts_with('#') => continue,
            text if rle::is_header(text) || rle::is_bare_data(text) => Format::Rle,
            text if title.is_none() && text.len() < 4096 && crate::text::is_title(text) => {
                title = Some((line.number, text.to_owned()));
                continue;
            }
            _ => return Ok(None),
        };
        return Ok(Some((format, title)));
    }
    Ok(None)
}

/// Reads a pattern file, or consumes nothing if the input is not one. With `keep_rule` false, a rule that is
/// not supported is no error, since a flag replaces it.
pub fn read(lines: &mut Lines<'_>, keep_rule: bool, max_memory: u64) -> Result<Option<Pattern>> {
    let Some((format, title)) = detect(&mut lines.preview()?)? else { return Ok(None) };
    if let Some((number, text)) = title {
        lines.skip_through(number)?;
        lines.note_title(number, &text);
    }
    // A rule of many states is refused at once, by name, before its cells are met as unknown characters.
    let check = |line: u64, text: &str| {
        let name = text.split(':').next().unwrap_or_default();
        match name.trim().parse::<Rule>() {
            Err(cause) if keep_rule => Err(Error::on(line, cause)),
            _ => Ok((line, text.to_owned())),
        }
    };
    let pattern = match format {
        Format::Rle => rle::read(lines, &check, max_memory),
        Format::Plaintext => pictures::read_plaintext(lines, max_memory),
        Format::Life105 => pictures::read_life(lines, false, &check, max_memory),
        Format::Life106 => pictures::read_life(lines, true, &check, max_memory),
        Format::Macrocell => macrocell::read(lines, &check, max_memory),
    };
    pattern.map(Some)
}

/// Judges a rule as soon as its line is read, and gives it back for [`Pattern::rule`].
type CheckRule<'c> = &'c dyn Fn(u64, &str) -> Result<Numbered>;

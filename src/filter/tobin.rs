//! The `tobin` command.

use super::{Common, Filter, Session, Stop};
use crate::puzzle::tobin;
use crate::text::{Commas, Error, Number, Result, excerpt};

/// Convert numbers from 0 to 255 to binary, and back
#[derive(clap::Parser, Debug)]
#[command(name = "tobin", version)]
#[command(after_help = "Example:\n  $ echo 55 255 | tobin --plain --hex\n  00110111 37\n  11111111 FF")]
pub struct Tobin {
    #[command(flatten)]
    common: Common,
    /// Print the hexadecimal form too
    #[arg(long)]
    hex: bool,
    /// Print the digits alone, with no sentences
    #[arg(long)]
    plain: bool,
    /// Read up to eight binary digits a value, and print the decimal number
    #[arg(long, conflicts_with = "hex")]
    reverse: bool,
}

impl Tobin {
    fn convert(&self, number: &Number) -> Result<String> {
        if self.reverse {
            let refuse = || number.error(format!("expected up to eight binary digits, not {}", excerpt(&number.text)));
            return Ok(format!("{}\n", tobin::from_binary(&number.text).ok_or_else(refuse)?));
        }
        let value = number.within("a value", 0..=255)? as u8;
        Ok(if self.plain { tobin::plain(value, self.hex) } else { tobin::sentences(value, self.hex) })
    }

    fn wanted(&self) -> &'static str {
        if self.reverse { "up to eight binary digits" } else { "a whole number from 0 to 255" }
    }
}

impl Filter for Tobin {
    fn common(&self) -> &Common {
        &self.common
    }

    fn run(&self, session: &mut Session) -> std::result::Result<(), Stop> {
        let nothing = || Error::new(format!("no input: expected {}", self.wanted()));
        while session.asks() {
            let text = session.ask(&format!("Type {} (q stops): ", self.wanted()), |numbers| {
                numbers
                    .next_row()?
                    .ok_or_else(nothing)?
                    .iter()
                    .map(|number| self.convert(number))
                    .collect::<Result<String>>()
            })?;
            session.out.text(&text)?;
        }
        session.read_numbers(true, Commas::Separate, |numbers, session| {
            let mut next = Some(numbers.next_number()?.ok_or_else(nothing)?);
            while let Some(number) = next {
                session.out.held = !numbers.lines().is_long();
                session.out.text(&self.convert(&number)?)?;
                next = numbers.next_number()?;
            }
            Ok(())
        })
    }
}

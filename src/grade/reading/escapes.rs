//! Takes terminal codes out of an output, keeping what they mean for a reader: a fresh screen, and painted cells.

use vte::{Params, Parser, Perform};

/// These stand for a space that has a background colour, one for each colour. Any further colour shares the last.
const PAINTED: [&str; 4] = ["█", "▓", "▒", "░"];

const VERTICAL_TAB: u8 = 0x0B;
const FORM_FEED: u8 = 0x0C;

// The parameters of the code that sets colours (SGR, in ECMA-48).
const RESET: u16 = 0;
const REVERSE: u16 = 7;
const REVERSE_OFF: u16 = 27;
const EXTENDED_FOREGROUND: u16 = 38;
const EXTENDED_BACKGROUND: u16 = 48;
const DEFAULT_BACKGROUND: u16 = 49;

/// A background colour, as the parameters that set it.
type Colour = Vec<u16>;

/// Collects the text that a terminal would show.
#[derive(Default)]
struct PlainText {
    text: String,
    /// Where the text since the last code starts.
    run_start: usize,
    background: Option<Colour>,
    /// The colours that [`PAINTED`] has stood for so far.
    painted_colours: Vec<Colour>,
}

impl PlainText {
    /// Ends the run of text since the last code. Only a run of nothing but spaces is a painted cell.
    fn end_run(&mut self) {
        if let Some(colour) = &self.background
            && self.text[self.run_start..].trim().is_empty()
        {
            if !self.painted_colours.contains(colour) && self.painted_colours.len() < PAINTED.len() {
                self.painted_colours.push(colour.clone());
            }
            let index = self.painted_colours.iter().position(|seen| seen == colour).unwrap_or(PAINTED.len() - 1);
            let painted = self.text.split_off(self.run_start).replace(' ', PAINTED[index]);
            self.text += &painted;
        }
        self.run_start = self.text.len();
    }

    fn start_new_screen(&mut self) {
        self.end_run();
        if !self.text.is_empty() && !self.text.ends_with('\n') {
            self.text.push('\n');
        }
    }

    fn set_colours(&mut self, parameters: Vec<u16>) {
        match parameters[..] {
            [EXTENDED_FOREGROUND, ..] => {}
            [EXTENDED_BACKGROUND, ..] => self.background = Some(parameters),
            _ => {
                for parameter in parameters {
                    match parameter {
                        RESET | REVERSE_OFF | DEFAULT_BACKGROUND => self.background = None,
                        // The ranges are the eight plain backgrounds and the eight bright ones.
                        REVERSE | 40..=47 | 100..=107 => self.background = Some(vec![parameter]),
                        _ => {}
                    }
                }
            }
        }
    }
}

impl Perform for PlainText {
    fn print(&mut self, c: char) {
        match c {
            // This is a no-break space.
            '\u{A0}' => self.text.push(' '),
            // Delete, the selectors and the joiner of emoji, and a byte-order mark take no room on the screen.
            '\u{7F}' | '\u{FE0E}' | '\u{FE0F}' | '\u{200D}' | '\u{FEFF}' => {}
            _ => self.text.push(c),
        }
    }

    fn execute(&mut self, byte: u8) {
        match byte {
            b'\n' | b'\t' | b'\r' | VERTICAL_TAB => self.text.push(byte.into()),
            FORM_FEED => self.start_new_screen(),
            _ => {}
        }
    }

    fn csi_dispatch(&mut self, params: &Params, _intermediates: &[u8], _ignore: bool, action: char) {
        self.end_run();
        match action {
            'm' => self.set_colours(params.iter().flatten().copied().collect()),
            // These clear the screen, or move the cursor up it.
            'H' | 'f' | 'J' | 'A' | 'F' => self.start_new_screen(),
            _ => {}
        }
    }

    fn esc_dispatch(&mut self, _intermediates: &[u8], _ignore: bool, byte: u8) {
        let resets_the_terminal = byte == b'c';
        if resets_the_terminal { self.start_new_screen() } else { self.end_run() }
    }
}

/// `text` without its terminal codes, and with every line ended by `\n`.
pub fn without(text: &str) -> String {
    let mut plain = PlainText::default();
    Parser::new().advance(&mut plain, text.as_bytes());
    plain.end_run();
    plain.text.replace("\r\n", "\n").replace('\r', "\n")
}

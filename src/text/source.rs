//! Raw bytes on their way in: a byte-order mark is dropped, and UTF-16 becomes UTF-8.

use std::io::{self, Read};

use encoding_rs::{Decoder, Encoding, UTF_8};

/// A reader that hides the byte-order mark and what it implies.
pub(super) struct Source<'a> {
    reader: Box<dyn Read + 'a>,
    /// Set for UTF-16, until the input ends.
    decoder: Option<Decoder>,
    /// Bytes that are ready to be handed on.
    ready: io::Cursor<Vec<u8>>,
    sniffed: bool,
    /// How many raw bytes have been read.
    pub taken: u64,
}

impl<'a> Source<'a> {
    pub fn new(reader: Box<dyn Read + 'a>) -> Self {
        Self { reader, decoder: None, ready: io::Cursor::default(), sniffed: false, taken: 0 }
    }

    fn read_raw(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            match self.reader.read(buffer) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                result => return result.inspect(|count| self.taken += *count as u64),
            }
        }
    }

    /// Reads only as far as a mark could reach, so that a player's short first answer is not kept waiting.
    fn sniff(&mut self) -> io::Result<()> {
        let mut start = Vec::new();
        while matches!(start[..], [] | [0xEF | 0xFE | 0xFF] | [0xEF, 0xBB]) {
            let mut byte = [0];
            if self.read_raw(&mut byte)? == 0 {
                // A terminal reports its end only once.
                self.reader = Box::new(io::empty());
                break;
            }
            start.push(byte[0]);
        }
        match Encoding::for_bom(&start) {
            Some((encoding, _)) if encoding == UTF_8 => {}
            Some((encoding, _)) => self.decoder = Some(encoding.new_decoder_without_bom_handling()),
            None => self.ready = io::Cursor::new(start),
        }
        self.sniffed = true;
        Ok(())
    }

    fn decode_more(&mut self, mut decoder: Decoder) -> io::Result<()> {
        let mut raw = [0; 8192];
        let count = self.read_raw(&mut raw)?;
        let mut text = String::with_capacity(2 * raw.len());
        let _ = decoder.decode_to_string(&raw[..count], &mut text, count == 0);
        self.ready = io::Cursor::new(text.into_bytes());
        self.decoder = (count > 0).then_some(decoder);
        Ok(())
    }
}

impl Read for Source<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if !self.sniffed {
            self.sniff()?;
        }
        loop {
            let count = self.ready.read(buffer)?;
            if count > 0 {
                return Ok(count);
            }
            match self.decoder.take() {
                Some(decoder) => self.decode_more(decoder)?,
                None => return self.read_raw(buffer),
            }
        }
    }
}

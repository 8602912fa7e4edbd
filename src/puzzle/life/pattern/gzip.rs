//! Unpacks gzip on the way in, and stops at a bomb.

use std::io::{self, Read};

use flate2::read::MultiGzDecoder;

/// Any file may unpack to this size.
const FREE: u64 = 32 << 20;
/// Beyond it, real patterns pack far less tightly than this.
const RATIO: u64 = 100;

struct Counted<R>(R, u64);

impl<R: Read> Read for Counted<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|count| self.1 += *count as u64)
    }
}

struct Guarded<R>(Counted<MultiGzDecoder<Counted<R>>>);

impl<R: Read> Read for Guarded<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Counted(decoder, unpacked) = &self.0;
        if *unpacked > FREE + RATIO * decoder.get_ref().1 {
            return Err(io::Error::other(format!(
                "the gzip data unpacks to over {RATIO} times its size; unpack it first"
            )));
        }
        self.0.read(buffer).map_err(|error| io::Error::other(format!("broken gzip data: {error}")))
    }
}

/// `reader`, unpacked if its first bytes say that it is gzip.
pub fn unzipped<'a>(mut reader: impl Read + 'a) -> io::Result<Box<dyn Read + 'a>> {
    let mut start = Vec::new();
    reader.by_ref().take(2).read_to_end(&mut start)?;
    if start.len() < 2 {
        return Ok(Box::new(io::Cursor::new(start)));
    }
    let is_gzip = start == [0x1F, 0x8B];
    let whole = io::Cursor::new(start).chain(reader);
    Ok(if is_gzip { Box::new(Guarded(Counted(MultiGzDecoder::new(Counted(whole, 0)), 0))) } else { Box::new(whole) })
}

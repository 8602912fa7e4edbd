//! Replaces a pattern in bytes that arrive in pieces.

pub struct Replacer {
    pattern: &'static [u8],
    replacement: &'static [u8],
    /// The end of the last piece, if the pattern may have started there.
    held: Vec<u8>,
    /// How often the pattern has been found.
    pub count: usize,
}

impl Replacer {
    pub fn new(pattern: &'static [u8], replacement: &'static [u8]) -> Self {
        Self { pattern, replacement, held: Vec::new(), count: 0 }
    }

    /// Takes the next piece, and gives all that is settled now.
    pub fn pass(&mut self, piece: &[u8]) -> Vec<u8> {
        let bytes = [&self.take_held(), piece].concat();
        let mut settled = Vec::with_capacity(bytes.len());
        let mut rest = &bytes[..];
        while let Some(at) = memchr::memmem::find(rest, self.pattern) {
            settled.extend_from_slice(&rest[..at]);
            settled.extend_from_slice(self.replacement);
            rest = &rest[at + self.pattern.len()..];
            self.count += 1;
        }
        let started = (1..self.pattern.len()).rfind(|&length| rest.ends_with(&self.pattern[..length])).unwrap_or(0);
        let (plain, held) = rest.split_at(rest.len() - started);
        settled.extend_from_slice(plain);
        self.held = held.to_vec();
        settled
    }

    /// What is left when no more pieces come.
    pub fn take_held(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.held)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pieces_of_any_size_give_what_the_whole_text_gives() {
        let text = "<<a>b<a<a><a>>c<a";
        for size in 1..=text.len() {
            let mut replacer = Replacer::new(b"<a>", b"-");
            let mut passed: Vec<u8> = text.as_bytes().chunks(size).flat_map(|piece| replacer.pass(piece)).collect();
            passed.extend(replacer.take_held());
            assert_eq!((passed, replacer.count), (text.replace("<a>", "-").into_bytes(), 3));
        }
    }
}

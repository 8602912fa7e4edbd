//! Reads what a compiled Java class uses, from its constant pool (The Java Virtual Machine Specification, 4.4).

/// A field or a method that a class refers to.
pub struct Use<'c> {
    pub owner: &'c [u8],
    pub member: &'c [u8],
    /// Where the file holds the number of the owner's entry.
    at: usize,
}

pub struct ClassFile<'c> {
    bytes: &'c [u8],
    /// Where each entry starts, from number 0, which is none.
    entries: Vec<usize>,
    pool_end: usize,
}

const TEXT: u8 = 1;
const CLASS: u8 = 7;
const POOL_COUNT: usize = 8;

fn number(bytes: &[u8], at: usize) -> Option<usize> {
    Some(u16::from_be_bytes(*bytes.get(at..)?.first_chunk()?).into())
}

impl<'c> ClassFile<'c> {
    pub fn read(bytes: &'c [u8]) -> Option<Self> {
        let count = number(bytes, POOL_COUNT).filter(|_| bytes.starts_with(b"\xCA\xFE\xBA\xBE"))?;
        let (mut entries, mut at) = (vec![0], POOL_COUNT + 2);
        while entries.len() < count {
            let tag = *bytes.get(at)?;
            entries.push(at);
            // A long or a double takes two numbers.
            entries.extend(matches!(tag, 5 | 6).then_some(0));
            at += match tag {
                TEXT => 3 + number(bytes, at + 1)?,
                CLASS | 8 | 16 | 19 | 20 => 3,
                15 => 4,
                3 | 4 | 9..=12 | 17 | 18 => 5,
                5 | 6 => 9,
                _ => return None,
            };
        }
        (at < bytes.len()).then_some(Self { bytes, entries, pool_end: at })
    }

    /// The start of the entry whose number stands at `at`.
    fn entry(&self, at: usize) -> Option<usize> {
        self.entries.get(number(self.bytes, at)?).copied()
    }

    /// The text that is named first by the entry whose number stands at `at`.
    fn name_in(&self, at: usize) -> Option<&'c [u8]> {
        let text = self.entry(self.entry(at)? + 1).filter(|&text| self.bytes[text] == TEXT)?;
        self.bytes.get(text + 3..)?.get(..number(self.bytes, text + 1)?)
    }

    pub fn name(&self) -> Option<&'c [u8]> {
        self.name_in(self.pool_end + 2)
    }

    pub fn uses(&self) -> Option<Vec<Use<'c>>> {
        let references = self.entries.iter().filter(|&&start| matches!(self.bytes[start], 9..=11));
        references
            .map(|&start| {
                Some(Use { owner: self.name_in(start + 1)?, member: self.name_in(start + 3)?, at: start + 1 })
            })
            .collect()
    }

    /// The file, with each of `uses` made a member of the class called `owner`.
    pub fn redirected<'u>(&self, uses: impl Iterator<Item = &'u Use<'u>>, owner: &str) -> Option<Vec<u8>> {
        let (mut bytes, count) = (self.bytes.to_vec(), self.entries.len());
        let [text, class, new_count, length] =
            [count, count + 1, count + 2, owner.len()].map(|number| u16::try_from(number).ok().map(u16::to_be_bytes));
        for one in uses {
            bytes[one.at..one.at + 2].copy_from_slice(&class?);
        }
        bytes[POOL_COUNT..POOL_COUNT + 2].copy_from_slice(&new_count?);
        bytes.splice(
            self.pool_end..self.pool_end,
            [&[TEXT][..], &length?[..], owner.as_bytes(), &[CLASS], &text?].concat(),
        );
        Some(bytes)
    }
}

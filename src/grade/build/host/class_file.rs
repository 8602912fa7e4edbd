//! Reads what a compiled Java class uses, from its constant pool (The Java Virtual Machine Specification, 4.4).

/// A field or a method that a class refers to.
pub struct MemberRef<'c> {
    pub owner: &'c [u8],
    member: &'c [u8],
    /// Where the file holds the number of the owner's entry.
    owner_offset: usize,
}

impl MemberRef<'_> {
    /// As in `java/lang/Math.random`.
    pub fn full_name(&self) -> String {
        format!("{}.{}", String::from_utf8_lossy(self.owner), String::from_utf8_lossy(self.member))
    }
}

pub struct ClassFile<'c> {
    bytes: &'c [u8],
    /// Where each entry starts, from number 0, which is none.
    entries: Vec<usize>,
    pool_end: usize,
}

// The tags of the pool's entries.
const TEXT: u8 = 1;
const INTEGER: u8 = 3;
const FLOAT: u8 = 4;
const LONG: u8 = 5;
const DOUBLE: u8 = 6;
const CLASS: u8 = 7;
const STRING: u8 = 8;
const FIELD_REF: u8 = 9;
const INTERFACE_METHOD_REF: u8 = 11;
const NAME_AND_TYPE: u8 = 12;
const METHOD_HANDLE: u8 = 15;
const METHOD_TYPE: u8 = 16;
const DYNAMIC: u8 = 17;
const INVOKE_DYNAMIC: u8 = 18;
const MODULE: u8 = 19;
const PACKAGE: u8 = 20;

const MAGIC: &[u8] = b"\xCA\xFE\xBA\xBE";
/// Where the file says how many entries the pool has.
const POOL_COUNT: usize = 8;

fn number(bytes: &[u8], at: usize) -> Option<usize> {
    Some(u16::from_be_bytes(*bytes.get(at..)?.first_chunk()?).into())
}

fn two_bytes(number: usize) -> Option<[u8; 2]> {
    u16::try_from(number).ok().map(u16::to_be_bytes)
}

impl<'c> ClassFile<'c> {
    pub fn read(bytes: &'c [u8]) -> Option<Self> {
        if !bytes.starts_with(MAGIC) {
            return None;
        }
        let count = number(bytes, POOL_COUNT)?;
        let mut entries = vec![0];
        let mut at = POOL_COUNT + 2;
        while entries.len() < count {
            let tag = *bytes.get(at)?;
            entries.push(at);
            if matches!(tag, LONG | DOUBLE) {
                // These take two numbers.
                entries.push(0);
            }
            at += match tag {
                TEXT => 3 + number(bytes, at + 1)?,
                CLASS | STRING | METHOD_TYPE | MODULE | PACKAGE => 3,
                METHOD_HANDLE => 4,
                INTEGER | FLOAT | FIELD_REF..=NAME_AND_TYPE | DYNAMIC | INVOKE_DYNAMIC => 5,
                LONG | DOUBLE => 9,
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

    pub fn member_refs(&self) -> Option<Vec<MemberRef<'c>>> {
        let mut references = Vec::new();
        for &start in &self.entries {
            if matches!(self.bytes[start], FIELD_REF..=INTERFACE_METHOD_REF) {
                let owner = self.name_in(start + 1)?;
                let member = self.name_in(start + 3)?;
                references.push(MemberRef { owner, member, owner_offset: start + 1 });
            }
        }
        Some(references)
    }

    /// The file, with each of `references` made a member of the class called `owner`.
    pub fn redirected(&self, references: &[MemberRef<'_>], owner: &str) -> Option<Vec<u8>> {
        // The pool gets two more entries: the owner's name, and the class of that name.
        let name_entry = two_bytes(self.entries.len())?;
        let class_entry = two_bytes(self.entries.len() + 1)?;
        let new_entries = [&[TEXT][..], &two_bytes(owner.len())?, owner.as_bytes(), &[CLASS], &name_entry].concat();

        let mut bytes = self.bytes.to_vec();
        for reference in references {
            bytes[reference.owner_offset..][..2].copy_from_slice(&class_entry);
        }
        bytes[POOL_COUNT..][..2].copy_from_slice(&two_bytes(self.entries.len() + 2)?);
        bytes.splice(self.pool_end..self.pool_end, new_entries);
        Some(bytes)
    }
}

//! Boards, numbers and pattern files. What Life reads must also survive a trip through its own RLE.

#![no_main]

use answerkey::puzzle::life::{self, Options, Output};
use answerkey::puzzle::sweep::ALPHABET;
use answerkey::simd::Level;
use answerkey::text::{Commas, Lines, Numbers, Rows};

fn as_rle(bytes: &[u8], generations: u64) -> Option<Vec<u8>> {
    let options = Options { max_memory: 1 << 18, ..Options::default() };
    let (mut world, mut rle) =
        (life::read(&mut Lines::new(life::unzipped(bytes).ok()?), &options).ok()?.world, Vec::new());
    world.advance(generations, &mut |_| {}).ok()?;
    life::write_frame(&world, Output::Rle, None, b'.', &mut rle).ok().map(|()| rle)
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = Rows::new(&mut Lines::new(bytes), ALPHABET, Level::best()).and_then(Rows::into_board);
    let mut lines = Lines::new(bytes);
    let mut numbers = Numbers::new(&mut lines, Commas::Doubtful);
    while let Ok(Some(number)) = numbers.next_number() {
        let _ = number.within("a value", 0..=255);
    }
    if let Some(rle) = as_rle(bytes, 2) {
        assert!(as_rle(&rle, 0).is_none_or(|again| again == rle));
    }
});

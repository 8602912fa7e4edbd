//! Conway's Life, and other two-state rules, on a bounded [`Grid`] or the infinite [`Plane`].

mod aligned;
mod cells;
mod frame;
mod grid;
mod hashlife;
mod input;
mod lanes;
mod logic;
mod pattern;
mod plane;
mod rule;
mod start;
mod tiles;
mod world;

pub use cells::{Rect, Word};
pub use frame::{Fault, Output, write_frame};
pub use grid::{Grid, MAX_CELLS};
pub use input::{ALPHABET, Form, MAX_GENERATIONS, Options, Run, Settings, read};
pub use pattern::unzipped;
pub use plane::{Method, Plane};
pub use rule::{Bounds, Edge, Rule, RuleText};
pub(crate) use start::scattered;
pub use world::World;

/// The default for `--max-memory`, in bytes.
pub const MAX_MEMORY: u64 = 2 << 30;

/// The canonical text of a whole run, for input in any form that `life` reads.
pub fn transcript(input: &str, options: &Options) -> crate::text::Result<String> {
    let Run { mut world, generations } = read(&mut crate::text::Lines::new(input.as_bytes()), options)?;
    let mut text = Vec::new();
    for generation in 0..=generations {
        if generation > 0 {
            world.advance(1, &mut |_| {})?;
            text.push(b'\n');
        }
        write_frame(&world, Output::Text, Some(generation), b'.', &mut text)
            .map_err(|fault| crate::text::Error::new(fault.to_string()))?;
    }
    Ok(String::from_utf8_lossy(&text).into_owned())
}

fn out_of_memory() -> crate::text::Error {
    crate::text::Error::new("this pattern needs more memory than is allowed; raise --max-memory")
}

//! The solution's runs, which are the answers of the values judge.

use anyhow::{Result, bail};

pub use super::recording::add_complaint;
use super::recording::{RANDOMNESS, Recording};
use crate::grade::check::teachers_program::TeachersProgram;
use crate::grade::dialogue::FixedReplies;
use crate::grade::judge::exact::PromptExtent;
use crate::grade::judge::{crash, values};
use crate::grade::model::run::RunInput;
use crate::grade::reading::transcript::{END_OF_INPUT, End, Transcript};

/// A terminal takes no longer line.
const LONGEST_LINE: usize = 4000;

/// What the solution prints, if it matters to it that the last line of its input has no end.
fn output_without_line_end(
    solution: &TeachersProgram<'_>,
    recording: &Recording<'_>,
    typed: &Transcript,
) -> Result<Option<String>> {
    let input = &recording.given.input;
    let has_read_to_the_end = typed.turns.last().is_some_and(|turn| turn.typed == END_OF_INPUT);
    if input.is_empty() || input.ends_with('\n') || !has_read_to_the_end {
        return Ok(None);
    }
    let with_line_end =
        Recording { given: RunInput { input: format!("{input}\n"), ..recording.given.clone() }, ..*recording };
    let [as_it_is, with_line_end] =
        [recording, &with_line_end].map(|recording| recording.piped(|invocation| solution.run(invocation)));
    let as_it_is = as_it_is?.transcript.unwrap_or_default();
    let is_the_same = with_line_end?.transcript.is_some_and(|other| other.tail.trim_end() == as_it_is.tail.trim_end());
    Ok(if is_the_same || as_it_is.end != End::Own { None } else { Some(as_it_is.written()) })
}

/// The conversation in which the solution is given the case called `name`.
fn conversation(solution: &TeachersProgram<'_>, recording: &Recording<'_>, name: &str) -> Result<Transcript> {
    let input = &recording.given.input;
    if input.lines().any(|line| line.len() > LONGEST_LINE) {
        bail!(
            "{name} has a line of over {LONGEST_LINE} bytes, which cannot be typed at a terminal; use judge = \"exact\""
        );
    }
    let (_, run) = recording.at_a_terminal(|| FixedReplies::of_input(input), |invocation| solution.run(invocation))?;
    let transcript = run.transcript.unwrap_or_default();
    let path = solution.path.display();
    match (transcript.end, crash::failure(&run.output, &solution.limits)) {
        (End::Left, _) => bail!("{path} fails on {name}: it asks for more input than there is"),
        (End::Failed | End::Cut, Some(failure)) => bail!("{path} fails on {name}: it {}", failure.message),
        _ => Ok(transcript),
    }
}

/// What the screen shows when the solution is `given` the case called `name`, and then the files that it writes.
pub fn answer_of(
    solution: &TeachersProgram<'_>,
    given: &RunInput,
    file_names: &[String],
    name: &str,
) -> Result<String> {
    let recording = Recording { given: RunInput { randomness: RANDOMNESS, ..given.clone() }, file_names };
    let transcript = conversation(solution, &recording, name)?;
    Ok(match output_without_line_end(solution, &recording, &transcript)? {
        Some(output) => values::piped_answer(&given.input, &output),
        None => transcript.written(),
    })
}

/// The same without the prompts and the replies, for the exact judge.
pub fn output_without_prompts(
    solution: &TeachersProgram<'_>,
    given: &RunInput,
    file_names: &[String],
    name: &str,
) -> Result<String> {
    let recording = Recording { given: RunInput { randomness: RANDOMNESS, ..given.clone() }, file_names };
    Ok(PromptExtent::EvidentPrompt.rest_of(&conversation(solution, &recording, name)?))
}

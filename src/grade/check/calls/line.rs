//! One line of a `.calls` file.

use super::scanning::{is_closed, names, top_level_offsets};
use super::value::Value;

#[derive(Clone, Debug)]
pub struct Call {
    /// Its name as a case.
    pub name: String,
    /// The line, without any answer that it states.
    pub text: String,
    /// The statements before the last `;`.
    pub setup: String,
    pub expression: String,
    pub answer: Option<Value>,
    pub is_hidden: bool,
    pub weight: f64,
}

impl Call {
    /// The call on `line`, unless that is blank or a comment.
    pub fn read(name: String, is_hidden: bool, line: &str) -> Result<Option<Self>, &'static str> {
        let comment_start = top_level_offsets(line, '#').first().copied().unwrap_or(line.len());
        let line = line[..comment_start].trim().trim_end_matches(';');
        if line.is_empty() || line.starts_with("//") {
            return Ok(None);
        }
        if !is_closed(line) {
            return Err("a bracket or a string is not closed; a call must be on one line");
        }
        if line.contains(|c: char| c.is_control() && c != '\t') {
            return Err("it holds a control character");
        }
        let setup_end = top_level_offsets(line, ';').last().map_or(0, |offset| offset + 1);
        let (setup, last_statement) = line.split_at(setup_end);
        let (expression, answer) = split_answer(last_statement);
        if expression.trim().is_empty() {
            return Err("there is no call before the ==");
        }
        Ok(Some(Self {
            name,
            text: format!("{setup}{expression}").trim().to_owned(),
            setup: setup.trim().to_owned(),
            expression: expression.trim().to_owned(),
            answer,
            is_hidden,
            weight: 1.0,
        }))
    }

    /// The line that states its answer, for a copy of the assignment that has no reference.
    pub fn line(&self) -> String {
        match &self.answer {
            Some(answer) => format!("{} == {answer}", self.text),
            None => self.text.clone(),
        }
    }

    /// What is called and with what, if the expression is just one call of a named function.
    pub fn parts(&self) -> Option<(&str, &str)> {
        let (function, rest) = self.expression.split_once('(')?;
        let is_a_name = !function.is_empty() && function.chars().all(|c| c.is_alphanumeric() || "._".contains(c));
        let closing_bracket = *top_level_offsets(&self.expression, ')').first()?;
        if !is_a_name || closing_bracket + 1 != self.expression.len() {
            return None;
        }
        Some((function, rest.strip_suffix(')')?))
    }

    pub fn uses(&self, name: &str) -> bool {
        names(&self.text).iter().any(|(_, used)| *used == name)
    }

    /// Whether it only looks at a variable again, which should still be what the setup made it.
    pub fn checks_an_argument(&self) -> bool {
        let answer = self.answer.clone().map(with_braces_as_list);
        self.setup.split(';').filter_map(|statement| statement.split_once('=')).any(|(target, literal)| {
            let sets_the_variable = names(target).last().is_some_and(|(_, name)| *name == self.expression);
            sets_the_variable && Value::read(literal).map(with_braces_as_list) == answer
        })
    }
}

/// The expression in `statement`, and the answer that it states after its last `==`, if any.
fn split_answer(statement: &str) -> (&str, Option<Value>) {
    let comparison = top_level_offsets(statement, '=')
        .into_iter()
        .map(|offset| statement.split_at(offset))
        .rfind(|(before, after)| after.starts_with("==") && !before.ends_with(['=', '!']));
    let Some((expression, after)) = comparison else { return (statement, None) };
    match Value::read(after.trim_start_matches('=')) {
        Some(answer) => (expression, Some(answer)),
        // What is no literal is worked out with the call, and the whole must be true.
        None => (statement, Some(Value::Truth(true))),
    }
}

/// C and Java write an array as Python writes a set.
fn with_braces_as_list(value: Value) -> Value {
    match value {
        Value::Set(items) => Value::List(items),
        other => other,
    }
}

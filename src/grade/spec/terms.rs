//! The parts of `assignment.toml` that a person applies: `[rubric]` and `[late]`.

mod arrivals;

use std::collections::BTreeMap;
use std::ops::Range;

use anyhow::Result;
use chrono::{DateTime, Local, NaiveDate, NaiveDateTime, Utc};
use serde::Deserialize;
use toml::{Spanned, Value};

pub use self::arrivals::Calendar;
use super::Config;
use crate::grade::model::results::{Criterion, LatePolicy, Lesson, MINUTES_A_DAY, Terms};
use crate::grade::model::{settings, visible};

/// No extension, and no lateness, is longer.
pub const MOST_DAYS: u32 = 1000;

type Table = BTreeMap<Spanned<String>, Value>;

#[derive(Deserialize)]
struct Sections {
    #[serde(default)]
    rubric: Table,
    late: Option<Spanned<Late>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Late {
    penalty: Option<Spanned<f64>>,
    per_day: Option<Spanned<f64>>,
    most: Option<Spanned<f64>>,
    due: Option<Spanned<Value>>,
    #[serde(default)]
    extensions: Table,
}

#[derive(Deserialize)]
#[serde(untagged, deny_unknown_fields)]
enum Item {
    Bare(f64),
    Described {
        points: f64,
        #[serde(default)]
        text: String,
    },
}

/// The moment that a TOML date or its text stands for. A bare day lasts to its end, and a bare time is local.
fn moment(value: &Value) -> Option<DateTime<Utc>> {
    let text = value.as_datetime().map(ToString::to_string).or(value.as_str().map(str::to_owned))?;
    let text = text.trim().replacen(' ', "T", 1).replace('Z', "+00:00");
    let forms = ["%Y-%m-%dT%H:%M:%S%.f", "%Y-%m-%dT%H:%M"];
    let zoned = forms.iter().find_map(|form| DateTime::parse_from_str(&text, &format!("{form}%:z")).ok());
    zoned.map(|moment| moment.to_utc()).or_else(|| {
        let timed = forms.iter().find_map(|form| NaiveDateTime::parse_from_str(&text, form).ok());
        let local = timed.or_else(|| text.parse::<NaiveDate>().ok()?.and_hms_opt(23, 59, 0))?;
        Some(local.and_local_timezone(Local).latest()?.to_utc())
    })
}

impl Config {
    fn criterion(&self, id: &Spanned<String>, value: &Value) -> Result<Criterion> {
        const FORM: &str = "a rubric item is its points, as in style = 10, or style = { points = 10, text = \"…\" }";
        let (points, text) = match value.clone().try_into().map_err(|_| self.error(id.span(), FORM))? {
            Item::Bare(points) => (points, String::new()),
            Item::Described { points, text } => (points, visible::line(&text, 500)),
        };
        settings::POINTS.check(points).map_err(|cause| self.error(id.span(), cause))?;
        if id.get_ref().trim().is_empty() {
            return Err(self.error(id.span(), "a rubric item needs a name"));
        }
        Ok(Criterion { id: visible::line(id.get_ref(), 100), points, text })
    }

    fn late_policy(&self, late: &Late, span: Range<usize>) -> Result<LatePolicy> {
        let percent = |value: &Option<Spanned<f64>>, usual: f64| match value {
            None => Ok(usual),
            Some(value) if (0.0..=100.0).contains(value.get_ref()) => Ok(*value.get_ref()),
            Some(value) => Err(self.error(value.span(), "this is a percentage of the full mark, from 0 to 100")),
        };
        if late.penalty.is_none() && late.per_day.is_none() {
            return Err(self.error(span, "[late] needs penalty or per_day, in percent of the full mark"));
        }
        Ok(LatePolicy {
            penalty: percent(&late.penalty, 0.0)?,
            per_day: percent(&late.per_day, 0.0)?,
            most: percent(&late.most, 100.0)?,
        })
    }

    fn extension_minutes(&self, name: &Spanned<String>, value: &Value, due: Option<DateTime<Utc>>) -> Result<i64> {
        let cause = match (value.as_integer(), moment(value), due) {
            (Some(days), ..) if (0..=MOST_DAYS.into()).contains(&days) => return Ok(days * MINUTES_A_DAY),
            (_, Some(own), Some(due)) if own >= due => return Ok((own - due).num_minutes()),
            (_, Some(_), Some(_)) => "this extension ends before the work is due".to_owned(),
            (_, Some(_), None) => "an extension can be a date only if [late] has due".to_owned(),
            _ => format!("an extension is a date, or a whole number of days up to {MOST_DAYS}"),
        };
        Err(self.error(name.span(), cause))
    }

    /// What `[rubric]` and `[late]` say: the terms of every mark, and the dates by which lateness is told.
    pub fn desk(&self) -> Result<(Terms, Calendar)> {
        let Sections { rubric, late } = self.parse()?;
        let mut items: Vec<_> = rubric.iter().collect();
        items.sort_by_key(|(id, _)| id.span().start);
        let rubric = items.into_iter().map(|(id, value)| self.criterion(id, value)).collect::<Result<_>>()?;
        let Some((span, late)) = late.map(|late| (late.span(), late.into_inner())) else {
            return Ok((Terms { rubric, late: None }, Calendar::default()));
        };
        let date = |due: &Spanned<Value>| {
            moment(due.get_ref()).ok_or_else(|| self.error(due.span(), "due is a date, as in 2027-03-01T17:00:00"))
        };
        let due = late.due.as_ref().map(date).transpose()?;
        let mut extensions = BTreeMap::new();
        for (name, value) in &late.extensions {
            extensions.insert(name.get_ref().clone(), self.extension_minutes(name, value, due)?);
        }
        Ok((Terms { rubric, late: Some(self.late_policy(&late, span)?) }, Calendar { due, extensions }))
    }

    /// Lays `lessons` over `[answers]` and `[words]`. The file's text, and so the hash of the cases, stays.
    pub fn learn(&mut self, lessons: &[Lesson]) {
        let key = |text: &String| Spanned::new(0..0, text.clone());
        for lesson in lessons {
            let is_subject = |text: &str| text.to_lowercase() == lesson.subject().to_lowercase();
            match lesson {
                Lesson::Answer { prompt, reply } => {
                    self.answers.retain(|own, _| !is_subject(own.get_ref()));
                    self.answers.insert(key(prompt), reply.clone().into());
                }
                Lesson::Word { word, other } => {
                    self.words.values_mut().for_each(|others| others.retain(|own| !is_subject(own)));
                    self.words.retain(|_, others| !others.is_empty());
                    self.words.entry(key(word)).or_default().push(other.clone());
                }
                Lesson::File { .. } => {}
            }
        }
    }
}

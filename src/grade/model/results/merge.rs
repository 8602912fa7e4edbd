//! Joins shards, separate runs or copies of one class into one set of results.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, bail};

use super::file::Results;
use super::graded::Graded;

/// The largest number of shards. It also bounds the search for missing ones in a damaged file.
pub const MAX_SHARDS: u64 = 10_000;

/// One set of results to merge, with the path that it was read from.
pub struct NamedResults {
    pub name: String,
    pub results: Results,
}

pub struct Merged {
    pub results: Results,
    pub has_missing_shards: bool,
}

/// Merges `parts`, unless their marks cannot be compared. A student may be in two of them only if they are copies of one
/// class. The result then has the decisions of just one copy.
pub fn merge(parts: Vec<NamedResults>) -> Result<Merged> {
    let Some(first) = parts.first() else { bail!("there are no results to merge") };
    let conflicts = conflicts(first, &parts);
    let missing_shards = missing_shard_warnings(&first.results, &parts);
    if !conflicts.is_empty() {
        bail!("{}", [conflicts, missing_shards].concat().join("\n"));
    }

    let has_missing_shards = !missing_shards.is_empty();
    let mut merged = Results {
        version: first.results.version,
        assignment: first.results.assignment.clone(),
        run: first.results.run.clone(),
        submissions: Vec::new(),
    };
    merged.run.class |= parts.len() > 1;
    merged.run.shard = None;
    merged.run.warnings = missing_shards;
    for part in parts {
        add_part(&mut merged, part.results);
    }
    merged.run.warnings.sort();
    merged.run.warnings.dedup();
    merged.submissions.sort_by(|a, b| a.name.cmp(&b.name));
    merged.submissions.dedup_by(|second, first| {
        let is_same_student = first.name == second.name;
        if is_same_student {
            keep_the_later(first, second);
        }
        is_same_student
    });
    Ok(Merged { results: merged, has_missing_shards })
}

/// Whether `earlier` is the same work as `later`, one of its earlier attempts, or a mark for handing in nothing.
fn leads_to(earlier: &Graded, later: &Graded) -> bool {
    earlier.is_absent()
        || earlier.about.id == later.about.id
            && later.attempts().any(|attempt| attempt.about.hash == earlier.about.hash)
}

/// Leaves in `kept` the one of a student's two results that has come further.
fn keep_the_later(kept: &mut Graded, other: &mut Graded) {
    if kept.about.hash != other.about.hash {
        if leads_to(kept, other) {
            std::mem::swap(kept, other);
        }
        return;
    }
    match (kept.grader_result().score, other.grader_result().score) {
        (None, Some(_)) => std::mem::swap(kept, other),
        // The two graders were taught different things, so neither score stands until it is graded again.
        (Some(one), Some(another)) if one != another => kept.about.is_outdated = true,
        _ => {}
    }
}

fn add_part(merged: &mut Results, part: Results) {
    merged.run.confinement.retain(|protection| part.run.confinement.contains(protection));
    merged.run.unconfined.extend(part.run.unconfined);
    merged.run.warnings.extend(part.run.warnings);
    for (language, version) in part.run.toolchains {
        let versions = merged.run.toolchains.entry(language).or_insert_with(|| version.clone());
        if !versions.split("; ").any(|known| known == version) {
            *versions += &format!("; {version}");
        }
    }
    merged.submissions.extend(part.submissions);
}

/// Why `parts` cannot be merged, with at most one reason for each part.
fn conflicts(first: &NamedResults, parts: &[NamedResults]) -> Vec<String> {
    let mut conflicts = Vec::new();
    let mut part_of_shard = BTreeMap::new();
    let mut part_of_student = BTreeMap::new();
    for NamedResults { name, results } in parts {
        let differences = differences(&first.results, results);
        if !differences.is_empty() {
            conflicts.push(format!(
                "{name} was run with other settings than {}: {}",
                first.name,
                differences.join("; ")
            ));
            continue;
        }
        if let Some(shard) = &results.run.shard
            && let Some(earlier) = part_of_shard.insert(shard.index, name)
        {
            conflicts.push(format!("shard {}/{} is doubled: {earlier} and {name}", shard.index, shard.count));
            continue;
        }
        for graded in &results.submissions {
            let Some((earlier, twin)) = part_of_student.insert(&graded.name, (name, graded)) else { continue };
            if !results.run.class || !first.results.run.class {
                conflicts.push(format!("{} is doubled: {earlier} and {name}", graded.name));
                break;
            }
            if !leads_to(twin, graded) && !leads_to(graded, twin) {
                conflicts.push(format!(
                    "{} is doubled, with different work in {earlier} and {name}; grade the later work into both first",
                    graded.name
                ));
                break;
            }
        }
    }
    conflicts
}

/// How `other` was made differently from `first`, in ways that could change a mark.
fn differences(first: &Results, other: &Results) -> Vec<String> {
    let mut found = Vec::new();
    let flag_pairs = first.run.settings.as_flags().into_iter().zip(other.run.settings.as_flags());
    for ((flag, first_value), (_, other_value)) in flag_pairs {
        if first_value == other_value {
            continue;
        }
        // The seed may be secret, so its value is not shown.
        if flag == "--seed" {
            found.push("another --seed".to_owned());
        } else {
            found.push(format!("{flag} {other_value}, not {first_value}"));
        }
    }
    // Other flags make other cases, which would be no news.
    let has_same_flags = found.is_empty();

    if first.assignment != other.assignment {
        found.push(format!("the assignment {}, not {}", other.assignment, first.assignment));
    }
    if first.run.tool != other.run.tool {
        found.push(format!("answerkey {}, not {}", other.run.tool, first.run.tool));
    }
    if has_same_flags && first.run.cases_hash != other.run.cases_hash {
        found.push("other cases".to_owned());
    }
    match (&first.run.shard, &other.run.shard) {
        (None, None) => {}
        (Some(first), Some(other)) if first.count == other.count => {
            if first.class_hash != other.class_hash {
                found.push("another list of students".to_owned());
            }
        }
        _ => found.push("another number of shards".to_owned()),
    }
    found
}

fn missing_shard_warnings(first: &Results, parts: &[NamedResults]) -> Vec<String> {
    let Some(shard) = &first.run.shard else { return Vec::new() };
    let count = shard.count.min(MAX_SHARDS);
    let present: BTreeSet<u64> = parts.iter().filter_map(|part| Some(part.results.run.shard.as_ref()?.index)).collect();
    (1..=count)
        .filter(|index| !present.contains(index))
        .map(|index| format!("shard {index}/{count} is missing, so its students are not here"))
        .collect()
}

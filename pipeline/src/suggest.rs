//! Finding what a misspelled name was meant to be.

use unbraid_ir::Diagnostic;

/// Longer names than this are not slips of the finger, and would be slow to compare.
const LONGEST_NAME: usize = 100;

/// The one of `known` that is nearest to `name`, if any is near. The first wins a tie.
pub(crate) fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if name.len() > LONGEST_NAME {
        return None;
    }
    let name = name.to_ascii_lowercase().replace('_', "-");
    let near = known.into_iter().filter_map(|candidate| {
        let spelled = candidate.to_ascii_lowercase().replace('_', "-");
        let distance = strsim::osa_distance(&name, &spelled);
        let is_slip = distance <= name.len().div_ceil(3).min(3);
        let is_part = name.len() >= 4 && spelled.contains(&name);
        (is_slip || is_part).then_some((distance, candidate))
    });
    near.min_by_key(|&(distance, _)| distance).map(|(_, candidate)| candidate)
}

/// Adds a note to `error` that names the nearest of `known`, or lists them if they are few.
pub(crate) fn with_suggestion<'a>(
    error: Diagnostic,
    name: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Diagnostic {
    let known: Vec<_> = known.into_iter().collect();
    match nearest(name, known.iter().copied()) {
        Some(meant) => error.with_note(format!("did you mean `{meant}`?")),
        None if (1..=16).contains(&known.len()) => {
            error.with_note(format!("the choices are `{}`", known.join("`, `")))
        }
        None => error,
    }
}

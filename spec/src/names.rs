//! Spelling names, and suggesting the right one.

/// `CondBr` becomes `cond_br`, and `HTTPGet` becomes `http_get`.
pub fn snake_case(name: &str) -> String {
    let letters: Vec<char> = name.chars().collect();
    let mut snake = String::new();
    for (position, letter) in letters.iter().enumerate() {
        if letter.is_uppercase() && position > 0 {
            let (before, after) = (letters[position - 1], letters.get(position + 1));
            if before != '_' && (!before.is_uppercase() || after.is_some_and(|after| after.is_lowercase())) {
                snake.push('_');
            }
        }
        snake.extend(letter.to_lowercase());
    }
    snake
}

/// `cond_br` and `cond.br` become `CondBr`.
pub fn camel_case(name: &str) -> String {
    let words = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    words.map(|word| word[..1].to_uppercase() + &word[1..]).collect()
}

/// Whether MLIR's lexer reads `text` as one bare word.
pub fn is_keyword(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "_$.".contains(c))
}

/// The end of a message about the unknown name `wrong`: the nearest of `known`, or else all of them.
pub fn suggestion<S: AsRef<str>>(wrong: &str, known: impl IntoIterator<Item = S>) -> String {
    let known: Vec<String> = known.into_iter().map(|name| name.as_ref().to_owned()).collect();
    let distance = |name: &String| strsim::damerau_levenshtein(&wrong.to_lowercase(), &name.to_lowercase());
    match known.iter().min_by_key(|name| distance(name)) {
        None => "there is none to choose from".to_owned(),
        Some(nearest) if distance(nearest) <= wrong.len().div_ceil(3) => format!("did you mean `{nearest}`?"),
        Some(_) => format!("expected one of `{}`", known.join("`, `")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn snake_case_splits_at_words() {
        let names = ["Get", "CondBr", "HTTPGet", "AddI", "Log1p", "caseValues"];
        assert_eq!(names.map(snake_case), ["get", "cond_br", "http_get", "add_i", "log1p", "case_values"]);
    }

    #[test]
    fn suggests_a_near_name_or_lists_all() {
        assert_eq!(suggestion("lsh", ["lhs", "result"]), "did you mean `lhs`?");
        assert_eq!(suggestion("other", ["lhs", "result"]), "expected one of `lhs`, `result`");
    }
}

//! Identifiers, literals, comments and lists of Rust source.

use rustc_hash::FxHashSet;
use unbraid_spec::Field;
use unbraid_spec::names::{camel_case, snake_case};

const KEYWORDS: &str = "abstract as async await become box break const continue do dyn else enum extern false \
    final fn for gen if impl in let loop macro match mod move mut override priv pub ref return static struct \
    trait true try type typeof unsafe unsized use virtual where while yield";

/// What `dialect!` or Rust gives another meaning among the fields of an item.
const TAKEN_FIELDS: &str = "_ build build_with clone crate cx new op_name self super try_new";

/// The same among items.
const TAKEN_ITEMS: &str = "Any Attr BF16 Block Complex Dialect Err F16 F32 F64 Float Function I1 I16 I32 I64 I8 \
    Index Integer MemRef None Ok Option Region Result Self SignlessInteger Some String Symbol SymbolName Tensor \
    Tuple Type Unit Value Vec Vector";

/// How long a line may be, apart from its indent.
const WIDTH: usize = 100;

fn is_in(words: &str, word: &str) -> bool {
    words.split(' ').any(|known| known == word)
}

/// Whether `name` can be that of a field as it is.
pub(super) fn can_keep(name: &str) -> bool {
    let is_word = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    is_word && name.starts_with(|c: char| !c.is_ascii_digit()) && name != "Self" && !is_in(TAKEN_FIELDS, name)
}

pub(super) fn raw(name: &str) -> String {
    if is_in(KEYWORDS, name) { format!("r#{name}") } else { name.to_owned() }
}

/// The names that are in use in one scope.
#[derive(Default)]
pub(super) struct Pool(FxHashSet<String>);

impl Pool {
    /// `stem`, with a number if it is taken. It also takes the names that `derived` makes of it.
    fn unique(&mut self, stem: &str, taken: &str, derived: impl Fn(&str) -> Vec<String>) -> String {
        let mut candidates = (1..).map(|n| if n == 1 { stem.to_owned() } else { format!("{stem}{n}") });
        let is_free = |name: &String| {
            !is_in(taken, name) && derived(name).iter().chain([name]).all(|it| !self.0.contains(it))
        };
        let name = candidates.find(is_free).unwrap_or_default();
        self.0.extend(derived(&name).into_iter().chain([name.clone()]));
        name
    }

    pub(super) fn item(&mut self, name: &str, suffix: &str) -> String {
        let stem = starting_with_a_letter(camel_case(name), 'N');
        let stem = if stem.ends_with(suffix) { stem } else { stem + suffix };
        self.unique(&stem, TAKEN_ITEMS, |name| vec![format!("{name}Adaptor")])
    }

    pub(super) fn field(&mut self, name: &str) -> String {
        let stem = starting_with_a_letter(snake_case(&cleaned(name)), 'n');
        raw(&self.unique(&stem, TAKEN_FIELDS, |name| vec![format!("set_{name}"), format!("{name}_attr")]))
    }

    pub(super) fn case(&mut self, name: &str, is_flag: bool) -> String {
        let stem = if is_flag { snake_case(&cleaned(name)).to_uppercase() } else { camel_case(name) };
        self.unique(&starting_with_a_letter(stem, 'N'), "NONE Self", |_| Vec::new())
    }
}

fn cleaned(name: &str) -> String {
    name.replace(|c: char| !c.is_ascii_alphanumeric(), "_").trim_matches('_').to_owned()
}

fn starting_with_a_letter(name: String, letter: char) -> String {
    if name.starts_with(|c: char| c.is_ascii_alphabetic()) { name } else { format!("{letter}{name}") }
}

/// `text` as one line after `marker`, or nothing if it is empty.
pub(super) fn comment(marker: &str, text: &str) -> String {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let line = line.replace(|c: char| !c.is_ascii_graphic() && c != ' ' && !c.is_alphanumeric(), "?");
    // A fence would start a doc test.
    let line = line.replace("```", "`").replace("~~~", "~");
    if line.is_empty() { line } else { format!("{marker} {line}\n") }
}

/// A format as a string literal, broken into lines between its elements.
pub(super) fn literal(format: &str) -> String {
    let mut lines = vec![String::new()];
    for line in format.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let escaped = format!("{line:?}");
        let escaped = &escaped[1..escaped.len() - 1];
        match lines.last_mut() {
            Some(last) if last.is_empty() => *last += escaped,
            Some(last) if last.len() + escaped.len() < WIDTH - 16 => *last += &format!(" {escaped}"),
            _ => lines.push(escaped.to_owned()),
        }
    }
    format!("\"{}\"", lines.join(" \\\n            "))
}

/// `format`, with the variable for each of `fields` renamed to its Rust name.
pub(super) fn with_names(format: &str, fields: &[Field], names: &[String]) -> String {
    let format = format.replace("`\n`", "`\\n`");
    let mut parts = format.split('$');
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |text, part| {
        let (old, rest) =
            part.split_at(part.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(part.len()));
        let new =
            fields.iter().position(|field| field.name == old).map_or(old, |position| plain(&names[position]));
        format!("{text}${new}{rest}")
    })
}

pub(super) fn plain(name: &str) -> &str {
    name.trim_start_matches("r#")
}

/// `items` on the current line, of which `used` bytes are taken, or else each on its own.
pub(super) fn list(open: &str, padding: &str, items: &[String], close: &str, used: usize) -> String {
    let line = format!("{open}{padding}{}{padding}{close}", items.join(", "));
    if used + line.len() <= WIDTH { line } else { format!("{open}\n    {},\n{close}", items.join(",\n    ")) }
}

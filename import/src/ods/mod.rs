//! Reads the records of ODS into the model.
//!
//! All dumps are read together. The first record for a name counts, so dumps may repeat each other. Nothing that
//! is C++ is an error: it is listed among the gaps of its op or type.

mod catalog;
mod cpp;
mod dump;
mod fields;
mod interfaces;
mod op;
mod parametric;
mod traits;

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use unbraid_ir::{Diagnostic, Result};
use unbraid_spec::names::is_keyword;
use unbraid_spec::{Dialect, Expr, Field, Syntax};

use self::catalog::Catalog;
use self::cpp::Scope;
pub(crate) use self::cpp::builtin::test as builtin_test;
pub(crate) use self::dump::Dump;
use self::dump::Record;

/// How many bytes of C++ a predicate may expand to. A larger one counts as unknown.
const MAX_PREDICATE: usize = 1 << 16;
/// How deep predicates may nest. A deeper one counts as unknown.
const MAX_NESTING: usize = 40;

/// The dialects of `dumps`, each of which comes with the name of its file.
pub(crate) fn read(dumps: &[(&str, &Dump)]) -> Result<Vec<Dialect>> {
    let mut catalog = Catalog::default();
    dumps.iter().for_each(|(_, dump)| catalog.add(dump));
    let (mut dialects, mut seen) = (Vec::new(), FxHashSet::default());
    for &(file, dump) in dumps {
        let mut readers = FxHashMap::default();
        let members = [("AttrOrTypeDef", "dialect"), ("Op", "opDialect")];
        for (record, key) in
            members.iter().flat_map(|&(class, key)| dump.instances(class).map(move |it| (it, key)))
        {
            let refuse =
                |cause: String| Diagnostic::new(format!("`{file}`: the record `{}` {cause}", record.name));
            let owner =
                record.child(key).filter(|it| is_keyword(it.text("name")) && !it.text("name").contains('.'));
            let owner = owner.ok_or_else(|| refuse("has no dialect with a valid name".to_owned()))?;
            if owner.text("name") == "builtin" {
                continue;
            }
            let dialect = find_or_add(&mut dialects, owner);
            let reader = readers.entry(owner.name).or_insert_with(|| Reader::new(&catalog, owner));
            if record.is("Op") {
                if seen.insert(catalog::op_name(record)) {
                    dialect.ops.push(reader.op(record).map_err(refuse)?);
                }
            } else if let Some(name) = catalog::name_of(record).filter(|name| seen.insert(name.to_string())) {
                dialect.parametrics.push(reader.parametric(record, name));
            }
        }
    }
    Ok(dialects)
}

fn find_or_add<'d>(dialects: &'d mut Vec<Dialect>, record: Record<'_>) -> &'d mut Dialect {
    let name = record.text("name");
    let position = dialects.iter().position(|dialect| dialect.name == name).unwrap_or_else(|| {
        // C++ can add types and ops to any dialect, and a dump may hold only some of its files.
        let summary = record.text("summary").to_owned();
        dialects.push(Dialect { name: name.to_owned(), summary, is_open: true, ..Dialect::default() });
        dialects.len() - 1
    });
    &mut dialects[position]
}

fn syntax(record: Record<'_>) -> Syntax {
    match record.raw_text("assemblyFormat") {
        Some(format) if !format.trim().is_empty() => Syntax::Format(format.trim().to_owned()),
        _ if record.bit("hasCustomAssemblyFormat") => Syntax::Native,
        _ => Syntax::None,
    }
}

/// Reads the members of one dialect in one dump.
struct Reader<'a> {
    scope: Scope<'a>,
    dialect: Record<'a>,
    /// The C++ of each predicate, unless it is past a limit or refers to itself.
    code: FxHashMap<&'a str, Option<Rc<str>>>,
    /// What each constraint gives a field, by the names of its record and of the field's role.
    templates: FxHashMap<(&'a str, &'static str), Field>,
}

impl<'a> Reader<'a> {
    fn new(catalog: &'a Catalog, dialect: Record<'a>) -> Self {
        let scope =
            Scope { catalog, namespace: dialect.text("cppNamespace"), fields: &[], subject: "$_self" };
        Self { scope, dialect, code: FxHashMap::default(), templates: FxHashMap::default() }
    }

    /// The predicate of `record`, as C++.
    fn predicate_code(&mut self, record: Record<'a>) -> Rc<str> {
        let Some(predicate) = record.child("predicate") else { return "true".into() };
        self.expand(predicate, 0).unwrap_or_else(|| format!("too large: {}", predicate.name).into())
    }

    fn predicate(&mut self, record: Record<'a>) -> Expr {
        self.scope.read(&self.predicate_code(record))
    }

    /// Predicates are combined as text, since one may wrap another in a lambda or rename its subject.
    fn expand(&mut self, predicate: Record<'a>, depth: usize) -> Option<Rc<str>> {
        if let Some(code) = self.code.get(predicate.name) {
            return code.clone();
        }
        (depth < MAX_NESTING).then(|| self.code.insert(predicate.name, None))?;
        let children = predicate.children("children").map(|child| self.expand(child, depth + 1));
        let children = children.collect::<Option<Vec<_>>>()?;
        let (size, raw) = (children.iter().map(|it| it.len()).sum::<usize>(), |key| predicate.raw_text(key));
        let code = match (predicate.child("kind").map(|kind| kind.name), &children[..]) {
            _ if size > MAX_PREDICATE => return None,
            (None, _) => format!("({}\n)", raw("predExpr")?),
            (Some("PredCombinerAnd"), []) => "true".to_owned(),
            (Some("PredCombinerOr"), []) => "false".to_owned(),
            (Some("PredCombinerAnd"), _) => format!("({})", children.join(" && ")),
            (Some("PredCombinerOr"), _) => format!("({})", children.join(" || ")),
            (Some("PredCombinerNot"), [only]) => format!("(!{only})"),
            (Some("PredCombinerConcat"), [only]) => format!("({}{only}{})", raw("prefix")?, raw("suffix")?),
            (Some("PredCombinerSubstLeaves"), [only]) => {
                let (pattern, replacement) = (raw("pattern")?, raw("replacement")?);
                let fits = only.matches(pattern).count() * replacement.len() <= MAX_PREDICATE;
                fits.then(|| only.replace(pattern, replacement))?
            }
            _ => return None,
        };
        self.code.insert(predicate.name, Some(code.into()));
        self.code[predicate.name].clone()
    }
}

//! What the C++ names in records stand for. Records mention each other by such names, also across dumps.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use unbraid_spec::{Case, Enum, Name};

use super::dump::{Dump, Record};

#[derive(Clone)]
pub(super) enum Entity {
    /// A type or an attribute of a dialect, and the names of its parameters.
    Parametric(Arc<Name>, Arc<[String]>),
    /// An enum, and whether C++ quotes a set of its flags.
    Enum(Arc<Enum>, bool),
    Op(String),
    /// A class of types or attributes that are written in full, such as an interface.
    Family {
        is_type: bool,
    },
}

/// Each entity under its last name, with its whole path.
#[derive(Default)]
pub(super) struct Catalog(FxHashMap<String, Vec<(String, Entity)>>);

impl Catalog {
    pub(super) fn add(&mut self, dump: &Dump) {
        for record in dump.instances("AttrOrTypeDef") {
            let Some(dialect) = record.child("dialect").filter(|it| it.text("name") != "builtin") else {
                continue;
            };
            let parameters = record.dag("parameters").map(|parameter| parameter.name.to_owned());
            self.insert(dialect.text("cppNamespace"), record.text("cppClassName"), || {
                match name_of(record) {
                    Some(name) => Entity::Parametric(Arc::new(name), parameters.collect()),
                    None => Entity::Family { is_type: record.is("TypeDef") },
                }
            });
        }
        for record in dump.instances("EnumInfo").chain(dump.instances("EnumAttrInfo")) {
            let entity = || Entity::Enum(Arc::new(read_enum(record)), record.bit("printBitEnumQuoted"));
            self.insert(record.text("cppNamespace"), record.text("className"), entity);
            if record.bit("genSpecializedAttr") {
                let class = record.text("specializedAttrClassName");
                self.insert(record.text("cppNamespace"), class, || Entity::Family { is_type: false });
            }
        }
        for (class, is_type) in [("TypeInterface", true), ("AttrInterface", false)] {
            for record in dump.instances(class) {
                let entity = || Entity::Family { is_type };
                self.insert(record.text("cppNamespace"), record.text("cppInterfaceName"), entity);
            }
        }
        for record in dump.instances("Op") {
            self.insert(record.text("cppNamespace"), record.class_name(), || Entity::Op(op_name(record)));
        }
    }

    fn insert(&mut self, namespace: &str, class: &str, entity: impl FnOnce() -> Entity) {
        let (path, namesakes) = (join(namespace, class), self.0.entry(class.to_owned()).or_default());
        if namesakes.iter().all(|(known, _)| *known != path) {
            namesakes.push((path, entity()));
        }
    }

    fn namesakes(&self, path: &str) -> &[(String, Entity)] {
        self.0.get(path.rsplit("::").next().unwrap_or(path)).map_or(&[], Vec::as_slice)
    }

    /// What `path` means inside `namespace`, by the rules of C++.
    pub(super) fn in_scope(&self, namespace: &str, path: &str) -> Option<&Entity> {
        let namesakes = self.namesakes(path);
        let innermost = if path.starts_with("::") || namesakes.is_empty() { "" } else { namespace };
        let outward = |scope: &&str| !scope.is_empty();
        let mut scopes = std::iter::successors(Some(innermost), |scope| {
            Some(*scope).filter(outward).map(|it| it.rsplit_once("::").map_or("", |(outer, _)| outer))
        });
        scopes.find_map(|scope| {
            let whole = join(scope, path);
            namesakes.iter().find(|(known, _)| *known == whole).map(|(_, entity)| entity)
        })
    }

    /// As [`in_scope`](Self::in_scope), or else the only entity that a `using` could make `path` mean.
    pub(super) fn find(&self, namespace: &str, path: &str) -> Option<&Entity> {
        self.in_scope(namespace, path).or_else(|| {
            let tail = format!("::{path}");
            let mut candidates = self.namesakes(path).iter().filter(|(known, _)| known.ends_with(&tail));
            candidates.next().filter(|_| candidates.next().is_none()).map(|(_, entity)| entity)
        })
    }
}

fn join(namespace: &str, path: &str) -> String {
    let (namespace, path) = (namespace.trim_start_matches("::"), path.trim_start_matches("::"));
    if namespace.is_empty() { path.to_owned() } else { format!("{namespace}::{path}") }
}

pub(super) fn op_name(op: Record<'_>) -> String {
    format!("{}.{}", op.child("opDialect").map_or("", |dialect| dialect.text("name")), op.text("opName"))
}

/// The name of a type or an attribute, unless only C++ knows how it is spelled.
pub(super) fn name_of(record: Record<'_>) -> Option<Name> {
    let mnemonic = Some(record.text("mnemonic")).filter(|mnemonic| !mnemonic.is_empty())?.to_owned();
    let dialect = record.child("dialect")?.text("name").to_owned();
    Some(Name { is_type: record.is("TypeDef"), dialect, mnemonic })
}

pub(super) fn read_enum(record: Record<'_>) -> Enum {
    let separator = record.raw_text("separator").map(str::to_owned);
    let mut next = 0;
    let cases = record.children("enumerants").map(|case| {
        let value = case.integer("value").filter(|&value| value >= 0 || separator.is_some()).unwrap_or(next);
        next = value.wrapping_add(1);
        Case { ident: case.text("symbol").to_owned(), value, keyword: case.text("str").to_owned() }
    });
    let width = record.integer("bitwidth").or_else(|| record.child("valueType")?.integer("bitwidth"));
    Enum {
        ident: record.text("className").to_owned(),
        summary: record.text("summary").to_owned(),
        width: width.map_or(32, |width| width.clamp(1, 64) as u32),
        prefers_groups: record.bit("printBitEnumPrimaryGroups"),
        cases: cases.collect(),
        separator,
    }
}

//! The output of `llvm-tblgen --dump-json`. A record is decoded when it is first looked at, since most of a dump
//! is MLIR's own library. A field that is missing or of the wrong kind reads as empty.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;
use serde_json::Value;
use serde_json::error::Category;
use serde_json::value::RawValue;
use unbraid_ir::{Context, Diagnostic, Location, Result};

const COMMAND: &str = "llvm-tblgen --dump-json -I MLIR_INCLUDE_DIR Ops.td -o Ops.json";

pub(crate) struct Dump {
    records: FxHashMap<String, (Box<RawValue>, OnceLock<Option<Value>>)>,
    /// The names of the records of each class.
    instances: FxHashMap<String, Vec<String>>,
}

#[derive(Clone, Copy)]
pub(super) struct Record<'a> {
    dump: &'a Dump,
    pub(super) name: &'a str,
    value: &'a Value,
}

/// An argument of a dag, such as `I32:$count`.
pub(super) struct Argument<'a> {
    pub(super) name: &'a str,
    pub(super) record: Option<Record<'a>>,
    /// What stands in place of a record, as in `"unsigned":$width`.
    pub(super) text: &'a str,
}

impl Dump {
    pub(crate) fn parse(file: &str, bytes: &[u8]) -> Result<Self> {
        let refuse = |cause: &str| {
            Diagnostic::new(format!("`{file}` {cause}")).with_note(format!("make a dump with `{COMMAND}`"))
        };
        let mut records: FxHashMap<String, Box<RawValue>> =
            serde_json::from_slice(bytes).map_err(|error| {
                let (cx, start) = (Context::new(), bytes.trim_ascii_start().first());
                let [line, column] =
                    [error.line(), error.column().max(1)].map(|n| n.try_into().unwrap_or(u32::MAX));
                let cause = match (start, error.classify()) {
                    (None, _) => "is empty",
                    (Some(b'{'), Category::Eof) => "is cut short",
                    (Some(b'{'), _) => "is not valid JSON",
                    _ if file.ends_with(".td") => "is TableGen source, not a dump of its records",
                    _ => "is not a JSON dump of TableGen records",
                };
                refuse(cause).at(&cx, Location::file(&cx, file, line, column))
            })?;
        let instances = records.remove("!instanceof").and_then(|raw| serde_json::from_str(raw.get()).ok());
        let instances = instances.ok_or_else(|| refuse("is JSON, but not a dump of TableGen records"))?;
        let records = records.into_iter().map(|(name, raw)| (name, (raw, OnceLock::new()))).collect();
        let dump = Self { records, instances };
        let listed = ["Dialect", "Op", "AttrOrTypeDef"].into_iter().filter_map(|it| dump.instances.get(it));
        if let Some(lost) = listed.flatten().find(|name| dump.record(name).is_none()) {
            return Err(refuse(&format!("lists the record `{lost}`, but does not define it")));
        }
        if dump.instances("Dialect").next().is_none() {
            return Err(refuse("is not ODS: none of its records is a `Dialect`"));
        }
        Ok(dump)
    }

    fn record(&self, name: &str) -> Option<Record<'_>> {
        let (name, (raw, decoded)) = self.records.get_key_value(name)?;
        let value = decoded.get_or_init(|| serde_json::from_str(raw.get()).ok().filter(Value::is_object));
        Some(Record { dump: self, name, value: value.as_ref()? })
    }

    pub(super) fn instances(&self, class: &str) -> impl Iterator<Item = Record<'_>> {
        self.instances.get(class).into_iter().flatten().filter_map(|name| self.record(name))
    }
}

impl<'a> Record<'a> {
    /// Whether it is of the TableGen class `class`.
    pub(super) fn is(self, class: &str) -> bool {
        self.texts("!superclasses").any(|name| name == class)
    }

    /// A string exactly as it is, where even an empty one means something.
    pub(super) fn raw_text(self, key: &str) -> Option<&'a str> {
        self.value[key].as_str()
    }

    pub(super) fn text(self, key: &str) -> &'a str {
        self.raw_text(key).unwrap_or_default().trim()
    }

    pub(super) fn texts(self, key: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        self.items(key).filter_map(Value::as_str)
    }

    pub(super) fn integer(self, key: &str) -> Option<i64> {
        self.value[key].as_i64()
    }

    pub(super) fn bit(self, key: &str) -> bool {
        self.integer(key) == Some(1)
    }

    pub(super) fn child(self, key: &str) -> Option<Self> {
        self.follow(&self.value[key])
    }

    pub(super) fn children(self, key: &str) -> impl Iterator<Item = Self> + use<'a> {
        self.items(key).filter_map(move |item| self.follow(item))
    }

    pub(super) fn dag(self, key: &str) -> impl Iterator<Item = Argument<'a>> + use<'a> {
        self.value[key]["args"].as_array().into_iter().flatten().map(move |pair| Argument {
            name: pair[1].as_str().unwrap_or_default(),
            record: self.follow(&pair[0]),
            text: pair[0].as_str().unwrap_or_default(),
        })
    }

    /// It, and the records that `key` leads to from each in turn. The chain is cut where it must be a cycle.
    pub(super) fn chain(self, key: &'a str) -> impl Iterator<Item = Self> + use<'a> {
        std::iter::successors(Some(self), move |record| record.child(key)).take(32)
    }

    /// The name of its C++ class, which drops the prefix of a record such as `Toy_AddOp`.
    pub(super) fn class_name(self) -> &'a str {
        self.name.split_once('_').filter(|(prefix, _)| !prefix.is_empty()).map_or(self.name, |(_, rest)| rest)
    }

    fn items(self, key: &str) -> impl Iterator<Item = &'a Value> + use<'a> {
        self.value[key].as_array().into_iter().flatten()
    }

    fn follow(self, reference: &Value) -> Option<Self> {
        self.dump.record(reference["def"].as_str()?)
    }
}

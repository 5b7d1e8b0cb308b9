//! Writes dumps in the shape that `llvm-tblgen --dump-json` gives them, so that no tool is needed.

use serde_json::{Map, Value, json};

/// A dump of one dialect. Each method adds a record, and returns a reference to it.
pub(crate) struct Records {
    records: Map<String, Value>,
    dialect: Value,
    name: String,
}

/// A list such as `(ins I32:$a, I32:$b)`.
pub(crate) fn dag(items: &[(&str, &Value)]) -> Value {
    json!({ "args": items.iter().map(|(name, item)| json!([item, name])).collect::<Vec<_>>() })
}

impl Records {
    pub(crate) fn new(name: &str) -> Self {
        let mut records = Self { records: Map::new(), dialect: Value::Null, name: name.to_owned() };
        records.dialect =
            records.named("TheDialect", "Dialect", json!({ "name": name, "cppNamespace": name }));
        records
    }

    /// `classes` has spaces between its names.
    pub(crate) fn named(&mut self, name: &str, classes: &str, mut fields: Value) -> Value {
        fields["!superclasses"] = classes.split(' ').collect();
        self.records.insert(name.to_owned(), fields);
        json!({ "def": name })
    }

    pub(crate) fn add(&mut self, classes: &str, fields: Value) -> Value {
        self.named(&format!("anonymous_{}", self.records.len()), classes, fields)
    }

    /// A record with the predicate `code`.
    pub(crate) fn constraint(&mut self, classes: &str, code: &str, mut fields: Value) -> Value {
        fields["predicate"] = self.add("Pred CPred", json!({ "predExpr": code }));
        self.add(classes, fields)
    }

    pub(crate) fn ty(&mut self, summary: &str, code: &str) -> Value {
        self.constraint("Type", code, json!({ "summary": summary }))
    }

    /// A constraint that only the signless integer of `width` bits meets.
    pub(crate) fn integer(&mut self, width: u32) -> Value {
        let fields = json!({ "summary": format!("i{width}"), "builderCall": format!("$_builder.getIntegerType({width})") });
        self.constraint("Type", &format!("$_self.isSignlessInteger({width})"), fields)
    }

    /// An attribute of the builtin class `class`.
    pub(crate) fn attribute(&mut self, class: &str, mut fields: Value) -> Value {
        (fields["storageType"], fields["summary"]) =
            (format!("::mlir::{class}").into(), format!("a `{class}`").into());
        self.constraint("Attr", &format!("::llvm::isa<::mlir::{class}>($_self)"), fields)
    }

    /// Traits that are C++ classes. `Pure` stands for its two parts.
    pub(crate) fn traits(&mut self, names: &str) -> Vec<Value> {
        let names = names.replace("Pure", "MemoryEffectOpInterface AlwaysSpeculatableImplTrait");
        let class =
            |name| if name == "MemoryEffectOpInterface" { "Trait SideEffectsTraitBase" } else { "Trait" };
        names.split_whitespace().map(|name| self.add(class(name), json!({ "trait": name }))).collect()
    }

    /// The op of the C++ class `class`. Its mnemonic is that in lower case, without `Op`.
    pub(crate) fn op(&mut self, class: &str, mut fields: Value) -> Value {
        fields["opName"] = class.trim_end_matches("Op").to_lowercase().into();
        (fields["opDialect"], fields["cppNamespace"]) = (self.dialect.clone(), self.name.clone().into());
        self.named(&format!("The_{class}"), "Op", fields)
    }

    /// A type or an attribute, as the end of `class` says. Its mnemonic is the rest, in lower case.
    pub(crate) fn parametric(&mut self, class: &str, mut fields: Value) -> Value {
        let (stem, kind) = class.split_at(class.len() - "Type".len());
        let path = format!("::{}::{class}", self.name);
        (fields["mnemonic"], fields["cppClassName"]) = (stem.to_lowercase().into(), class.into());
        (fields["cppType"], fields["storageType"]) = (path.clone().into(), path.clone().into());
        fields["dialect"] = self.dialect.clone();
        self.constraint(
            &format!("{kind} AttrOrTypeDef {kind}Def"),
            &format!("::llvm::isa<{path}>($_self)"),
            fields,
        )
    }

    pub(crate) fn dump(mut self) -> String {
        let mut instances = std::collections::BTreeMap::<&str, Vec<&str>>::new();
        for (name, record) in &self.records {
            let classes = record["!superclasses"].as_array().into_iter().flatten().filter_map(Value::as_str);
            classes.for_each(|class| instances.entry(class).or_default().push(name));
        }
        let instances = json!(instances);
        self.records.insert("!instanceof".to_owned(), instances);
        Value::Object(self.records).to_string()
    }
}

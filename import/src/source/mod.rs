//! Writes the model as the source of a `dialect!`.
//!
//! The output compiles by itself. What the macro cannot say is left out, with a comment in its place, and the
//! dialect is open so that such ops and types still pass through. Names and text from the definition reach the
//! source only as escaped literals, one-line comments or cleaned identifiers.

mod kinds;
mod names;
mod op;
mod rules;

use std::fmt::Write;

use rustc_hash::FxHashMap;
use unbraid_spec::format::{Element, Flavor, ParametricDirective, compile_parametric};
use unbraid_spec::names::is_keyword;
use unbraid_spec::{Dialect, Enum, Name, Parametric, Syntax};

use self::names::{Pool, comment, literal, with_names};

/// A type or an attribute that the source declares.
struct Declared<'d> {
    ident: String,
    spec: &'d Parametric,
    parameters: Vec<String>,
}

#[derive(Default)]
struct Writer<'d> {
    items: Pool,
    declared: FxHashMap<&'d Name, Declared<'d>>,
    ops: FxHashMap<&'d str, String>,
    enums: Vec<(Enum, String, Vec<String>)>,
    /// The kinds of attribute that follow the macro, by the text of their type.
    numbers: Vec<(String, String)>,
    uses_index_lists: bool,
}

pub(crate) fn write(dialect: &Dialect) -> String {
    let mut writer = Writer::default();
    let mut body = String::new();
    let declarable = |it: &&Parametric| obstacle(it).is_none();
    dialect.parametrics.iter().filter(declarable).for_each(|it| writer.declare(it));
    for op in dialect.ops.iter().filter(|op| op::obstacle(op).is_none()) {
        let ident = writer.items.item(&op.ident, "Op");
        writer.ops.insert(&op.name, ident);
    }
    for parametric in &dialect.parametrics {
        body += &match obstacle(parametric) {
            Some(reason) => {
                format!("\n{}", comment("//", &format!("`{}` is kept as text: {reason}.", parametric.name)))
            }
            None => writer.parametric(parametric),
        };
    }
    dialect.ops.iter().for_each(|op| body += &writer.op(op));

    let mut source = format!("// Generated from the definition of the dialect `{}`.\n\n", dialect.name);
    if writer.uses_index_lists {
        source += "use unbraid::ir::mixed::{parse_dynamic_index_list, print_dynamic_index_list};\n\n";
    }
    let header = format!("{}#[open] #[ods]\ndialect {};\n", comment("///", &dialect.summary), dialect.name);
    source += "unbraid::dialect! {\n";
    for line in [header, writer.enum_items(), body].concat().lines() {
        _ = writeln!(source, "{}{line}", if line.is_empty() { "" } else { "    " });
    }
    source + "}\n" + &writer.number_items()
}

/// Why `spec` cannot be declared.
fn obstacle(spec: &Parametric) -> Option<String> {
    let Syntax::Format(text) = &spec.syntax else { return Some("its syntax is C++".to_owned()) };
    let mut has_custom = false;
    match compile_parametric(&spec.fields, text, Flavor::Ods) {
        Ok(elements) => elements.iter().for_each(|element| {
            element.walk(&mut |it| {
                has_custom |= matches!(it, Element::Directive(ParametricDirective::Custom(_)))
            });
        }),
        Err(error) => return Some(error.message),
    }
    let is_named = is_keyword(&spec.name.mnemonic) && spec.fields.iter().all(|it| names::can_keep(&it.name));
    match spec.fields.iter().find(|field| !kinds::has_syntax(&field.form, true)) {
        _ if has_custom => Some("its format calls C++".to_owned()),
        _ if !is_named => Some("a name in it is no Rust name".to_owned()),
        field => field.map(|field| format!("`dialect!` has no syntax for its parameter `{}`", field.name)),
    }
}

impl<'d> Writer<'d> {
    fn declare(&mut self, spec: &'d Parametric) {
        // In `struct(..)` the name of a parameter is part of the syntax.
        let is_spelled = matches!(&spec.syntax, Syntax::Format(text) if text.contains("struct"));
        let mut pool = Pool::default();
        let parameters =
            spec.fields.iter().map(|it| if is_spelled { names::raw(&it.name) } else { pool.field(&it.name) });
        let ident = self.items.item(&spec.ident, if spec.name.is_type { "Type" } else { "Attr" });
        self.declared.insert(&spec.name, Declared { ident, spec, parameters: parameters.collect() });
    }

    fn parametric(&mut self, spec: &Parametric) -> String {
        let Declared { ident, parameters, .. } = &self.declared[&spec.name];
        let (ident, parameters) = (ident.clone(), parameters.clone());
        let mut notes = Vec::new();
        let fields = spec.fields.iter().zip(&parameters).map(|(field, name)| {
            let kind = self.kind(field, true);
            notes.extend(
                kind.is_full_only.then(|| format!("`{}` is read and written only in full.", field.name)),
            );
            let default = kind.default.map(|value| format!("#[default = {value}] ")).unwrap_or_default();
            format!("{default}{name}: {}", kind.ty)
        });
        let fields: Vec<_> = fields.collect();
        let keyword = if spec.name.is_type { "type" } else { "attr" };
        let mut item = format!("{keyword} {ident} = {:?}", spec.name.mnemonic);
        if !fields.is_empty() {
            item += &names::list(" {", " ", &fields, "}", item.len());
        }
        if let Syntax::Format(text) = &spec.syntax
            && !text.is_empty()
        {
            item +=
                &format!(" {{\n    format {};\n}}", literal(&with_names(text, &spec.fields, &parameters)));
        } else {
            item += ";";
        }
        let notes: String = notes.iter().map(|note| comment("//", note)).collect();
        format!("\n{notes}{}{item}\n", comment("///", &spec.summary))
    }
}

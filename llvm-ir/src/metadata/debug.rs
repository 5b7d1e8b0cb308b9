//! The nodes of debug info. Most fields differ from the dialect's only in name, so a node is written from a table.

use unbraid_dialects::llvm::Node;
use unbraid_ir::Attr;

use super::{Id, Metadata};
use crate::text::{List, Quoted, comma, when};

/// Each kind after `di_`, LLVM's name for it, and the fields that LLVM needs, as they are if the node lacks them.
#[rustfmt::skip]
const KINDS: [(&str, &str, &[&str]); 20] = [
    ("subprogram", "DISubprogram", &["spFlags: 0"]),
    ("lexical_block", "DILexicalBlock", &[]),
    ("local_variable", "DILocalVariable", &[]),
    ("derived_type", "DIDerivedType", &["tag: 0", "baseType: null"]),
    ("composite_type", "DICompositeType", &["tag: 0"]),
    ("basic_type", "DIBasicType", &[]),
    ("subroutine_type", "DISubroutineType", &["types: !{}"]),
    ("namespace", "DINamespace", &["scope: null"]),
    ("file", "DIFile", &[]),
    ("lexical_block_file", "DILexicalBlockFile", &[]),
    ("compile_unit", "DICompileUnit", &[]),
    ("module", "DIModule", &["scope: null", "name: \"\""]),
    ("common_block", "DICommonBlock", &[]),
    ("imported_entity", "DIImportedEntity", &[]),
    ("label", "DILabel", &["name: \"\"", "file: null", "line: 0"]),
    ("global_variable", "DIGlobalVariable", &["isDefinition: false"]),
    ("global_variable_expression", "DIGlobalVariableExpression", &["expr: !DIExpression()"]),
    ("string_type", "DIStringType", &[]),
    ("subrange", "DISubrange", &[]),
    ("generic_subrange", "DIGenericSubrange", &[]),
];

/// LLVM's name for a field. It has none for those that only tell nodes apart.
fn field_name(kind: &str, field: &'static str) -> Option<&'static str> {
    Some(match field {
        "id" | "recId" => return None,
        "name" if kind == "file" => "filename",
        "alignInBits" => "align",
        "callingConvention" => "cc",
        "compileUnit" => "unit",
        "decl" => "declaration",
        "isDefined" => "isDefinition",
        "isLocalToUnit" => "isLocal",
        "offsetInBits" => "offset",
        "sizeInBits" => "size",
        "sourceLanguage" => "language",
        "stringLengthExp" => "stringLengthExpression",
        "stringLocationExp" => "stringLocationExpression",
        "subprogramFlags" => "spFlags",
        same => same,
    })
}

impl<'a> Metadata<'a> {
    /// Appends the node, whose number is `id`. It is `None` if LLVM has no such metadata.
    pub(super) fn put_debug_info(&mut self, id: Id, node: Node, out: &mut String) -> Option<()> {
        let (cx, kind) = (self.cx, &node.kind()["di_".len()..]);
        if kind == "annotation" {
            let texts = node.fields(cx).map(|(_, text)| ("!", text.as_bytes(cx).map(Quoted)));
            put!(*out, "!{", List(texts), "}");
            return Some(());
        }
        // A mention of a node inside itself has that node's number, so this one is inside none.
        let &(_, class, needed) =
            KINDS.iter().find(|row| row.0 == kind).filter(|_| node.get(cx, "isRecSelf").is_none())?;
        let is_distinct = self.is_distinct(kind, node);
        let fields = node.fields(cx).filter_map(|(field, value)| Some((field_name(kind, field)?, value)));
        let fields = fields.filter(|&(name, _)| name != "unit" || is_distinct);
        put!(*out, when(is_distinct, "distinct "), "!", class, "(");
        let mut count = 0;
        for (name, value) in fields.clone() {
            put!(*out, comma(count), name, ": ");
            self.put_field(name, value, out)?;
            count += 1;
        }
        for default in
            needed.iter().filter(|text| !fields.clone().any(|(name, _)| text.split(':').next() == Some(name)))
        {
            put!(*out, comma(count), *default);
            count += 1;
        }
        if kind == "compile_unit" {
            self.units.push(id);
            let globals = self.globals.remove(&node).map(|globals| joined!(List(globals)));
            put!(*out, globals.map(|globals| (", globals: ", self.tuple(&globals))));
        }
        put!(*out, ")");
        Some(())
    }

    fn is_distinct(&self, kind: &str, node: Node) -> bool {
        match kind {
            "subprogram" => is_definition(self.cx, node),
            "composite_type" => matches!(
                node.text(self.cx, "tag"),
                Some(
                    "DW_TAG_structure_type"
                        | "DW_TAG_class_type"
                        | "DW_TAG_union_type"
                        | "DW_TAG_enumeration_type"
                )
            ),
            _ => matches!(kind, "compile_unit" | "global_variable" | "lexical_block" | "lexical_block_file"),
        }
    }

    fn put_field(&mut self, name: &str, value: Attr, out: &mut String) -> Option<()> {
        let cx = self.cx;
        match name {
            "tag" | "encoding" | "language" | "cc" | "nameTableKind" => put!(*out, value.as_str(cx)?),
            "emissionKind" => put!(
                *out,
                match value.as_str(cx)? {
                    "None" => "NoDebug",
                    "Full" => "FullDebug",
                    same => same,
                }
            ),
            "flags" | "spFlags" => {
                // The dialect has three names for the one bit of single inheritance.
                let words = value.as_str(cx)?.split('|');
                let words =
                    words.filter(|&word| word != "MultipleInheritance" && word != "VirtualInheritance");
                for (index, word) in words.enumerate() {
                    put!(
                        *out,
                        when(index != 0, " | "),
                        if name == "flags" { "DIFlag" } else { "DISPFlag" },
                        word
                    );
                }
            }
            _ if let Some(truth) = value.as_bool() => put!(*out, if truth { "true" } else { "false" }),
            "count" | "lowerBound" | "upperBound" | "stride" if let Some(bound) = value.as_i64(cx) => {
                put!(*out, bound)
            }
            _ if let Some(number) = value.as_i64(cx) => put!(*out, number as u64),
            _ if let Some(text) = value.as_bytes(cx) => put!(*out, Quoted(text)),
            _ if let Some(items) = value.as_array(cx) => {
                let mut text = String::new();
                for (index, &item) in items.iter().enumerate() {
                    put!(text, comma(index));
                    self.put_reference(item, &mut text)?;
                }
                put!(*out, self.tuple(&text));
            }
            _ => self.put_reference(value, out)?,
        }
        Some(())
    }

    fn put_reference(&mut self, attr: Attr, out: &mut String) -> Option<()> {
        match Node::of(self.cx, attr)?.kind() {
            "di_null_type" => put!(*out, "null"),
            "di_expression" => self.put_expression(Some(attr), out),
            _ => put!(*out, self.node(attr)),
        }
        Some(())
    }

    /// Appends a `di_expression`, which has no number. With `None` it is the empty one.
    pub(crate) fn put_expression(&self, expression: Option<Attr>, out: &mut String) {
        let cx = self.cx;
        let operations =
            expression.and_then(|it| Node::of(cx, it)).map_or(&[][..], |it| it.list(cx, "operations"));
        let items = operations.iter().filter_map(|operation| operation.as_array(cx)).flatten();
        let items = items.map(|item| (item.as_str(cx), item.as_i64(cx).map(|number| number as u64)));
        put!(*out, "!DIExpression(", List(items), ")");
    }

    /// `attr` and the scopes around it, from the inside out. A subprogram is in its unit.
    fn scopes(&self, attr: Attr) -> impl Iterator<Item = Node> + use<'a> {
        let cx = self.cx;
        let outer =
            move |node: &Node| ["compileUnit", "scope", "var"].iter().find_map(|name| node.node(cx, name));
        std::iter::successors(Node::of(cx, attr), outer)
    }

    /// The subprogram that a variable or a label is in.
    pub(crate) fn subprogram_of(&mut self, attr: Attr) -> Option<Id> {
        let subprogram = self.scopes(attr).find(|scope| scope.kind() == "di_subprogram")?;
        Some(self.node(*subprogram))
    }

    /// The number of a `di_global_variable_expression`, which its unit will list.
    pub(crate) fn global(&mut self, expression: Attr) -> Id {
        let id = self.node(expression);
        if let Some(unit) = self.scopes(expression).find(|scope| scope.kind() == "di_compile_unit") {
            self.globals.entry(*unit).or_default().push(id);
        }
        id
    }
}

pub(super) fn is_definition(cx: &unbraid_ir::Context, subprogram: Node) -> bool {
    subprogram
        .text(cx, "subprogramFlags")
        .is_some_and(|flags| flags.split('|').any(|flag| flag == "Definition"))
}

//! The attributes that are a record of named fields: debug info, alias scopes, loop annotations and the like.
//!
//! [`table`] has a row for each kind. A node's parameters are its row's fields in order, and whether it was read
//! or built, each holds what the row says, and is absent if it is at its default. So equal nodes are one attribute.

mod field;
mod syntax;
#[macro_use]
mod table;
mod words;

use std::ops::Deref;

use smallvec::{SmallVec, smallvec};
use unbraid_ir::{
    Attr, AttrKind, AttrValue, Context, Diagnostic, Dialect as _, ParametricName, Result, Type,
};

use self::field::{Field, Presence};
pub(super) use self::syntax::{parse, parse_stripped, print};
use super::Dialect;

/// A row of the table.
struct Kind {
    mnemonic: &'static str,
    /// The attribute of this kind that has no parameters.
    blank: fn(&Context) -> Attr,
    layout: syntax::Layout,
    fields: &'static [Field],
}

type Slots = SmallVec<[Option<Attr>; 16]>;

/// An attribute of the dialect that has named fields, such as `#llvm.di_subprogram<name = "f", line = 3>`.
///
/// Kinds and fields have the names that MLIR's text gives them. A number is an `i64` attribute, and a keyword
/// such as `DW_TAG_member` is a string, as is a set of flags: `"Definition|Optimized"`. A list is an array, and an
/// operation of a `di_expression` is an array of its keyword and its numbers.
///
/// ```
/// use unbraid_dialects::llvm::Node;
/// use unbraid_ir::Context;
///
/// let cx = &Context::new();
/// let int = Node::build(cx, "di_basic_type").text("name", "int").number("sizeInBits", 32).finish()?;
/// assert_eq!(int.display(cx).to_string(), r#"#llvm.di_basic_type<name = "int", sizeInBits = 32>"#);
/// assert_eq!(Node::of(cx, int).unwrap().number(cx, "sizeInBits"), Some(32));
/// # Ok::<(), unbraid_ir::Diagnostic>(())
/// ```
#[derive(Clone, Copy)]
#[doc(
    alias = "DINodeAttr",
    alias = "DISubprogramAttr",
    alias = "AliasScopeAttr",
    alias = "LoopAnnotationAttr"
)]
pub struct Node {
    attr: Attr,
    kind: &'static Kind,
}

#[inline]
fn declared(cx: &Context, attr: Attr) -> Option<(ParametricName, &[Option<Attr>])> {
    match attr.kind(cx) {
        AttrKind::Dialect { name, parameters } if name.dialect() == Dialect::dialect_name() => {
            Some((name, parameters))
        }
        _ => None,
    }
}

/// Whether `attr` is a node of `kind`.
#[inline]
pub(super) fn is(cx: &Context, attr: Attr, kind: &str) -> bool {
    declared(cx, attr).is_some_and(|(name, _)| name.mnemonic() == kind)
}

/// Suggests the alias that MLIR gives.
pub(super) fn alias(cx: &Context, attr: Attr, alias: &mut String) {
    alias.extend(declared(cx, attr).map(|(name, _)| name.mnemonic()));
}

impl Node {
    /// Starts a node of `kind`, such as `di_file`.
    pub fn build<'a>(cx: &'a Context, kind: &str) -> NodeBuilder<'a> {
        let unknown = || Diagnostic::new(format!("`#llvm.{kind}` is no attribute with named fields"));
        let state =
            table::find(kind).map(|kind| (kind, smallvec![None; kind.fields.len()])).ok_or_else(unknown);
        NodeBuilder { cx, state }
    }

    /// `attr` as a node, if it is one.
    pub fn of(cx: &Context, attr: Attr) -> Option<Self> {
        Some(Self { attr, kind: table::find(declared(cx, attr)?.0.mnemonic())? })
    }

    /// Its kind, such as `di_file`.
    pub fn kind(self) -> &'static str {
        self.kind.mnemonic
    }

    fn slots(self, cx: &Context) -> &[Option<Attr>] {
        declared(cx, self.attr).map_or(&[], |(_, slots)| slots)
    }

    /// The fields that are not at their defaults, in written order.
    pub fn fields(self, cx: &Context) -> impl Iterator<Item = (&'static str, Attr)> + Clone + use<'_> {
        self.kind.fields.iter().zip(self.slots(cx)).filter_map(|(field, &slot)| Some((field.name, slot?)))
    }

    /// The field `name`, unless it is at its default.
    pub fn get(self, cx: &Context, name: &str) -> Option<Attr> {
        *self.slots(cx).get(self.kind.position(name)?)?
    }

    /// The field `name` as a node.
    pub fn node(self, cx: &Context, name: &str) -> Option<Self> {
        Self::of(cx, self.get(cx, name)?)
    }

    /// The field `name` as a string or a keyword.
    pub fn text<'a>(self, cx: &'a Context, name: &str) -> Option<&'a str> {
        self.get(cx, name)?.as_str(cx)
    }

    /// The field `name` as a number.
    pub fn number(self, cx: &Context, name: &str) -> Option<u64> {
        self.get(cx, name)?.as_i64(cx).map(|number| number as u64)
    }

    /// The items of the list `name`.
    pub fn list<'a>(self, cx: &'a Context, name: &str) -> &'a [Attr] {
        self.get(cx, name).and_then(|list| list.as_array(cx)).unwrap_or_default()
    }
}

impl Deref for Node {
    type Target = Attr;

    fn deref(&self) -> &Attr {
        &self.attr
    }
}

impl std::fmt::Debug for Node {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple(self.kind.mnemonic).field(&self.attr).finish()
    }
}

/// A [`Node`] that is being given its fields. [`finish`](Self::finish) reports the first mistake.
#[must_use]
pub struct NodeBuilder<'a> {
    cx: &'a Context,
    state: Result<(&'static Kind, Slots)>,
}

impl NodeBuilder<'_> {
    /// Sets the field `name`, or with `None` leaves it out.
    pub fn attr(self, name: &str, value: impl Into<Option<Attr>>) -> Self {
        let state = self.state.and_then(|(kind, mut slots)| {
            slots[kind.position(name).ok_or_else(|| kind.lacks(name))?] = value.into();
            Ok((kind, slots))
        });
        Self { state, ..self }
    }

    /// Sets a field that is a string, a keyword or flags.
    pub fn text(self, name: &str, text: impl AsRef<[u8]>) -> Self {
        let text = Attr::string(self.cx, text);
        self.attr(name, text)
    }

    /// Sets a field that is a number.
    pub fn number(self, name: &str, number: u64) -> Self {
        let number = Attr::integer(self.cx, Type::I64, number);
        self.attr(name, number)
    }

    /// Sets a field that is `true` or `false`.
    pub fn flag(self, name: &str, on: bool) -> Self {
        self.attr(name, Attr::bool(on))
    }

    /// Sets a field that is a list.
    pub fn list(self, name: &str, items: &[Attr]) -> Self {
        let list = Attr::array(self.cx, items);
        self.attr(name, list)
    }

    /// The attribute, unless a field is unknown, is missing or holds the wrong thing.
    pub fn finish(self) -> Result<Attr> {
        let (kind, mut slots) = self.state?;
        kind.make(self.cx, &mut slots)
    }
}

impl std::fmt::Debug for NodeBuilder<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("NodeBuilder").finish_non_exhaustive()
    }
}

impl Kind {
    fn position(&self, name: &str) -> Option<usize> {
        self.fields.iter().position(|field| field.name == name)
    }

    #[cold]
    fn lacks(&self, name: &str) -> Diagnostic {
        let names: Vec<_> = self.fields.iter().map(|field| field.name).collect();
        format!("`#llvm.{}` has no field `{name}`; its fields are `{}`", self.mnemonic, names.join("`, `"))
            .into()
    }

    fn name(&self, cx: &Context) -> ParametricName {
        declared(cx, (self.blank)(cx)).expect("the dialect declares each row").0
    }

    /// Checks the fields, drops those at their defaults, and interns the node.
    fn make(&self, cx: &Context, slots: &mut [Option<Attr>]) -> Result<Attr> {
        for (field, slot) in self.fields.iter().zip(&mut *slots) {
            let fault = |needs: &str| format!("`#llvm.{}` needs `{}`{needs}", self.mnemonic, field.name);
            *slot = match *slot {
                None if field.presence == Presence::Required => return Err(fault("").into()),
                None => None,
                Some(given) => {
                    let value = field.content.normalize(cx, given);
                    let value = value.ok_or_else(|| fault(&format!(" to be {}", field.content)))?;
                    (field.presence != Presence::Defaulted || !field.content.is_default(cx, value))
                        .then_some(value)
                }
            };
        }
        let attr = Attr::new(cx, AttrKind::Dialect { name: self.name(cx), parameters: slots });
        table::check(cx, self.mnemonic, slots).map(|()| attr)
    }
}

/// The kind of attribute that is a `di_expression` [`Node`]. Its value is `None` for the empty expression.
#[derive(Clone, Copy, Debug)]
#[doc(alias = "DIExpressionAttr")]
pub enum Expression {}

impl AttrValue for Expression {
    type Value<'a> = Option<Attr>;

    const EXPECTED: &'static str = "a `#llvm.di_expression`";

    fn from_attr(cx: &Context, attr: Attr) -> Option<Option<Attr>> {
        let node = Node::of(cx, attr).filter(|node| node.kind() == "di_expression")?;
        Some(node.fields(cx).next().map(|_| attr))
    }

    fn to_attr(cx: &Context, value: Option<Attr>) -> Attr {
        value.unwrap_or_else(|| Node::build(cx, "di_expression").finish().expect("no field is required"))
    }
}

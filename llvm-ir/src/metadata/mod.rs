//! Numbered metadata.
//!
//! A node of the dialect gets its number when it is first mentioned, and its line at the end. So nothing here
//! recurses, however deep the nodes nest, and a node can refer to one that holds it.

mod annotations;
mod debug;
mod flags;
mod line_tables;
mod locations;

use rustc_hash::FxHashMap;
use unbraid_dialects::llvm::Node;
use unbraid_ir::{Attr, Context, Result};

pub(crate) use self::locations::{Locations, Scope};
use crate::text::{List, Piece};

/// The number of a node, written `!0`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Id(u32);

impl Piece for Id {
    #[inline]
    fn put(self, out: &mut String) {
        put!(*out, "!", self.0);
    }
}

pub(crate) struct Metadata<'a> {
    cx: &'a Context,
    count: u32,
    numbers: FxHashMap<Attr, Id>,
    /// The nodes that have a number, in its order, and how many of them have a line.
    mentioned: Vec<(Id, Attr)>,
    written: usize,
    /// The number of the node with each `recId`.
    recursive: FxHashMap<Attr, Id>,
    tuples: FxHashMap<String, Id>,
    node_lists: FxHashMap<&'a [Attr], Id>,
    /// The expressions of the globals of each compile unit.
    globals: FxHashMap<Attr, Vec<Id>>,
    units: Vec<Id>,
    /// The lines of the named lists, and of the nodes.
    lists: String,
    lines: String,
}

impl<'a> Metadata<'a> {
    pub(crate) fn new(cx: &'a Context) -> Self {
        let (numbers, mentioned, recursive, tuples, node_lists, globals, units, lists, lines) =
            Default::default();
        Self {
            cx,
            count: 0,
            written: 0,
            numbers,
            mentioned,
            recursive,
            tuples,
            node_lists,
            globals,
            units,
            lists,
            lines,
        }
    }

    fn reserve(&mut self) -> Id {
        self.count += 1;
        Id(self.count - 1)
    }

    /// A new node with this text.
    fn define(&mut self, text: impl Piece) -> Id {
        let id = self.reserve();
        put!(self.lines, id, " = ", text, "\n");
        id
    }

    /// `!{items}`.
    pub(crate) fn tuple(&mut self, items: &str) -> Id {
        self.tuples.get(items).copied().unwrap_or_else(|| {
            let id = self.define(("!{", items, "}"));
            self.tuples.insert(items.to_owned(), id);
            id
        })
    }

    /// The number of a [`Node`].
    pub(crate) fn node(&mut self, attr: Attr) -> Id {
        if let Some(&id) = self.numbers.get(&attr) {
            return id;
        }
        // The dialect unrolls a recursive node, which may so appear in many forms with one `recId`.
        let identity = Node::of(self.cx, attr).and_then(|node| node.get(self.cx, "recId"));
        let id = identity.and_then(|identity| self.recursive.get(&identity).copied()).unwrap_or_else(|| {
            let id = self.reserve();
            self.recursive.extend(identity.map(|identity| (identity, id)));
            self.mentioned.push((id, attr));
            id
        });
        self.numbers.insert(attr, id);
        id
    }

    /// The tuple of these nodes.
    pub(crate) fn nodes(&mut self, items: &[Attr]) -> Id {
        if let Some(&id) = self.node_lists.get(items) {
            return id;
        }
        let text = joined!(List(items.iter().map(|&item| self.node(item))));
        let id = self.tuple(&text);
        self.node_lists.extend(Attr::array(self.cx, items).as_array(self.cx).map(|items| (items, id)));
        id
    }

    /// The one node, or else the tuple of them.
    pub(crate) fn one_or_list(&mut self, items: &[Attr]) -> Result<Id> {
        if let Some(other) = items.iter().find(|&&item| Node::of(self.cx, item).is_none()) {
            return Err(format!("`{}` is no metadata", other.display(self.cx)).into());
        }
        Ok(if let &[one] = items { self.node(one) } else { self.nodes(items) })
    }

    /// Writes the list `name`, with a tuple for each of `tuples`, unless there is none.
    pub(crate) fn list(&mut self, name: &str, tuples: &[String]) {
        let ids: Vec<Id> = tuples.iter().map(|items| self.tuple(items)).collect();
        self.put_list(name, &ids);
    }

    fn put_list(&mut self, name: &str, ids: &[Id]) {
        if !ids.is_empty() {
            put!(self.lists, "!", name, " = !{", List(ids.iter().copied()), "}\n");
        }
    }

    /// Writes the line of each node that is mentioned so far, and of those that they mention.
    fn write_mentioned(&mut self) -> Result {
        let (cx, mut line) = (self.cx, String::new());
        while let Some(&(id, attr)) = self.mentioned.get(self.written) {
            self.written += 1;
            line.clear();
            let node = Node::of(cx, attr);
            let written = node.and_then(|node| {
                if node.kind().starts_with("di_") {
                    self.put_debug_info(id, node, &mut line)
                } else {
                    self.put_annotation(id, node, &mut line)
                }
            });
            written.ok_or_else(|| format!("LLVM has no metadata for `{}`", attr.display(cx)))?;
            put!(self.lines, id, " = ", &line, "\n");
        }
        Ok(())
    }

    /// The lines of the named lists, and of the nodes.
    pub(crate) fn finish(mut self) -> Result<[String; 2]> {
        self.write_mentioned()?;
        let units = std::mem::take(&mut self.units);
        self.put_list("llvm.dbg.cu", &units);
        Ok([self.lists, self.lines])
    }
}

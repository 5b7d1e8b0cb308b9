//! Symbols. The IR indexes them as it is edited, so a lookup never scans and is never out of date.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use crate::storage::records::OpData;
use crate::{Attr, AttrKind, Block, Build, Edit, InsertPoint, Ir, Op, Part, Result, Traits};

/// The property that names a symbol.
const NAME: &str = "sym_name";
const VISIBILITY: &str = "sym_visibility";

/// From where a symbol may be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SymbolVisibility {
    /// From anywhere, even outside the file.
    Public,
    /// From inside its own table only.
    Private,
    /// From the tables around its own too, but not from outside the file.
    Nested,
}

impl Ir {
    pub(crate) fn symbol_name_of(&self, op: &OpData) -> Option<Attr> {
        let name = match op.def.properties.iter().position(|property| property.name == NAME) {
            Some(slot) => self.slot_of(op, slot),
            None => {
                let dictionaries =
                    [op.def.undeclared_slot().and_then(|s| self.slot_of(op, s)), self.attributes_of(op)];
                let mut entries =
                    dictionaries.into_iter().filter_map(|attr| attr?.as_dictionary(self)).flatten();
                entries.find(|entry| entry.name == Attr::SYM_NAME).map(|entry| entry.value)
            }
        };
        name.filter(|name| name.as_bytes(self).is_some())
    }
}

impl Op {
    /// The name of the symbol that it defines, as a string attribute.
    pub fn symbol_name(self, ir: &Ir) -> Option<Attr> {
        let data = self.data(ir);
        ir.symbol_name_of(data).filter(|_| data.def.traits.intersects(Traits::MAY_DEFINE_SYMBOL))
    }

    /// The visibility of the symbol that it defines.
    pub fn symbol_visibility(self, ir: &Ir) -> SymbolVisibility {
        let word = self.property(ir, VISIBILITY).or_else(|| self.attribute(ir, VISIBILITY));
        match word.and_then(|word| word.as_bytes(ir)) {
            Some(b"private") => SymbolVisibility::Private,
            Some(b"nested") => SymbolVisibility::Nested,
            _ => SymbolVisibility::Public,
        }
    }

    /// Sets the visibility: as a property if its kind declares one, and otherwise as an attribute.
    pub fn set_symbol_visibility(self, editor: &mut impl Edit, visibility: SymbolVisibility) {
        let ir = editor.ir_mut();
        let word = match visibility {
            SymbolVisibility::Public => None,
            SymbolVisibility::Private => Some(Attr::string(ir, "private")),
            SymbolVisibility::Nested => Some(Attr::string(ir, "nested")),
        };
        let is_property =
            self.name(ir).property_slot(VISIBILITY).is_some() || self.property(ir, VISIBILITY).is_some();
        if !is_property || ir.set_property(self, VISIBILITY, word).is_err() {
            ir.set_attribute(self, VISIBILITY, word);
        }
    }

    /// Calls `visit` with each symbol reference in its properties and attributes, at any depth. One that is
    /// inside a part that occurs several times may come only once.
    ///
    /// In the text of an unknown attribute, each `@name` counts as a reference.
    #[inline]
    pub fn for_each_symbol_reference(self, ir: &Ir, mut visit: impl FnMut(Attr)) {
        for attr in self.properties(ir).chain([self.attributes(ir)]).flatten() {
            if Part::Attr(attr).extent(ir).has_symbol {
                references_in(ir, attr, &mut visit);
            }
        }
    }
}

fn references_in(ir: &Ir, attr: Attr, visit: &mut dyn FnMut(Attr)) {
    let (mut pending, mut seen) =
        (SmallVec::<[Part; 8]>::from_elem(Part::Attr(attr), 1), FxHashSet::default());
    while let Some(part) = pending.pop() {
        let start = pending.len();
        let push = |inner: Part| {
            if inner.extent(ir).has_symbol && seen.insert(inner) {
                pending.push(inner);
            }
        };
        match part {
            Part::Type(ty) => ty.kind(ir).for_each_part(push),
            Part::Attr(attr) => match attr.kind(ir) {
                AttrKind::SymbolRef { .. } => visit(attr),
                kind => {
                    if let AttrKind::Opaque { body, .. } = kind {
                        names_in(body.text()).for_each(|name| visit(Attr::symbol_ref(ir, name)));
                    }
                    kind.for_each_part(push);
                }
            },
        }
        pending[start..].reverse();
    }
}

/// What follows each `@` in `text`, quoted or bare.
fn names_in(text: &str) -> impl Iterator<Item = &str> {
    text.split('@').skip(1).filter_map(|rest| match rest.strip_prefix('"') {
        Some(quoted) => quoted.split('"').next(),
        None => rest.split(|c: char| !c.is_ascii_alphanumeric() && !"_$.".contains(c)).next(),
    })
}

/// The symbols defined directly inside an op, such as a module.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SymbolTable {
    body: Block,
}

impl SymbolTable {
    /// The table of `op`, if it has [`Traits::SYMBOL_TABLE`] and a body.
    pub fn of(ir: &Ir, op: Op) -> Option<Self> {
        op.has(ir, Traits::SYMBOL_TABLE).then(|| Self::inside(ir, op))?
    }

    /// As [`of`](Self::of), and also for an unknown op that holds symbols, which may be a table.
    pub fn maybe_of(ir: &Ir, op: Op) -> Option<Self> {
        let holds_symbols = |table: &Self| table.body.ops(ir).any(|op| op.symbol_name(ir).is_some());
        if op.has(ir, Traits::UNKNOWN) {
            Self::inside(ir, op).filter(holds_symbols)
        } else {
            Self::of(ir, op)
        }
    }

    pub(crate) fn inside(ir: &Ir, op: Op) -> Option<Self> {
        op.regions(ir).next()?.entry(ir).map(|body| Self { body })
    }

    /// The nearest table around `block`. An unknown op counts as one if the way out leads through a symbol
    /// directly inside it, as from a function in a `gpu.module`.
    #[doc(alias = "getNearestSymbolTable")]
    pub fn around(ir: &Ir, block: Block) -> Option<Self> {
        let mut inner: Option<Op> = None;
        block.parent_op(ir)?.ancestors(ir).find_map(|op| {
            let symbol = inner
                .replace(op)
                .filter(|inner| op.has(ir, Traits::UNKNOWN) && inner.symbol_name(ir).is_some());
            let holds = |table: &Self| symbol.and_then(|symbol| symbol.block(ir)) == Some(table.body);
            Self::of(ir, op).or_else(|| symbol.and(Self::inside(ir, op)).filter(holds))
        })
    }

    /// The block that holds the symbols.
    pub fn body(self) -> Block {
        self.body
    }

    /// The op that defines `name`.
    pub fn lookup(self, ir: &Ir, name: &str) -> Option<Op> {
        self.definitions(ir, Attr::string(ir, name)).next()
    }

    /// The op that defines `name`, which is a string.
    pub fn lookup_attr(self, ir: &Ir, name: Attr) -> Option<Op> {
        self.definitions(ir, name).next()
    }

    pub(crate) fn definitions(self, ir: &Ir, name: Attr) -> impl Iterator<Item = Op> + use<'_> {
        ir.symbols_named(self.body.checked_index(ir), name).iter().map(|&op| Op::at(ir, op))
    }

    /// The op that a reference such as `@f` or `@inner::@f` names.
    pub fn resolve(self, ir: &Ir, reference: Attr) -> Option<Op> {
        let AttrKind::SymbolRef { root, nested } = reference.kind(ir) else { return None };
        let step = |op, &name| Self::inside(ir, op)?.definitions(ir, name).next();
        nested.iter().try_fold(self.definitions(ir, root).next()?, step)
    }

    /// `name` if that is free, and otherwise a free one such as `name_0`.
    pub fn unique_name(self, ir: &Ir, name: &str) -> String {
        let numbered = |number: u64| format!("{name}_{number}");
        let taken = |name: &str| self.lookup(ir, name).is_some();
        if !taken(name) {
            return name.to_owned();
        }
        // Galloping keeps a long series of equal requests from probing every earlier name.
        let (mut low, mut high) = (0, 0);
        while taken(&numbered(high)) {
            (low, high) = (high + 1, 2 * high + 1);
        }
        while low < high {
            let middle = low + (high - low) / 2;
            if taken(&numbered(middle)) { low = middle + 1 } else { high = middle }
        }
        numbered(high)
    }

    /// Finds the symbol that `matches` among `name`, `name_0`, `name_1` and so on, in the table around
    /// the insertion point. If there is none, `create` builds it at the head of the table, under the free
    /// name that it is given. The insertion point stays where it is.
    ///
    /// It fails if there is no table, or if `create` fails, which then leaves nothing behind.
    #[doc(alias = "lookupOrCreateFn")]
    pub fn find_or_insert<B: Build, T: crate::TypedOp>(
        builder: &mut B,
        name: &str,
        mut matches: impl FnMut(&Ir, T) -> bool,
        create: impl FnOnce(&mut B, &str) -> Result<T>,
    ) -> Result<T> {
        let block = { builder.cursor().point }.block(builder);
        let table =
            Self::around(builder, block).ok_or("there is no symbol table around the insertion point")?;
        let mut candidate = name.to_owned();
        for number in 0u64.. {
            let Some(taken) = table.lookup(builder, &candidate) else { break };
            if let Some(found) = taken.cast(builder).filter(|&op| matches(builder, op)) {
                return Ok(found);
            }
            candidate = format!("{name}_{number}");
        }
        builder.transaction(|b| b.at(InsertPoint::Start(table.body), |b| create(b, &candidate)))
    }
}

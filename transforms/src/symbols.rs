//! Who refers to which symbol, and erasing the symbols that nothing needs.

use std::ops::Range;

use unbraid_ir::{Attr, AttrKind, Edit, Ir, Op, SideTable, SymbolTable, SymbolVisibility, Traits};

use crate::interfaces::{Binding, Callable};

/// A reference to a symbol.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SymbolUse {
    /// The op that holds the reference, in a property or an attribute.
    pub user: Op,
    /// The innermost symbol that is or holds `user`, or else the root.
    pub owner: Op,
    /// The op that defines the symbol. `@a::@b` is a use of both.
    pub symbol: Op,
}

/// Every reference inside an op to a symbol inside it, as they were when it was built.
///
/// A name that the nearest table lacks is looked for in those around it.
#[derive(Debug)]
#[doc(alias = "SymbolUserMap")]
pub struct SymbolUses {
    root: Op,
    uses: Vec<SymbolUse>,
    /// Each symbol, with its owner.
    symbols: Vec<(Op, Op)>,
    by_symbol: Vec<SymbolUse>,
    ranges: SideTable<Op, Range<u32>>,
}

impl SymbolUses {
    /// Finds the references in `root` and in all that it holds, in one walk.
    pub fn new(ir: &Ir, root: impl Into<Op>) -> Self {
        let root = root.into();
        let mut search = Search { tables: Vec::new(), uses: Vec::new(), symbols: Vec::new() };
        let mut pending = Vec::new();
        search.visit(ir, root, root, &mut pending);
        while let Some((first, owner, tables)) = pending.pop() {
            search.tables.truncate(tables);
            for op in Op::onward(first, ir) {
                if op.regions(ir).len() != 0 {
                    pending.extend(op.next(ir).map(|next| (next, owner, tables)));
                    search.visit(ir, op, owner, &mut pending);
                    break;
                }
                search.visit(ir, op, owner, &mut pending);
            }
        }
        let Search { uses, symbols, .. } = search;
        let (by_symbol, ranges) = grouped(&uses);
        Self { root, uses, symbols, by_symbol, ranges }
    }

    /// All references, in written order.
    pub fn all(&self) -> &[SymbolUse] {
        &self.uses
    }

    /// The references to `symbol`, in written order.
    pub fn of(&self, symbol: Op) -> &[SymbolUse] {
        self.ranges.get(symbol).map_or(&[], |range| &self.by_symbol[range.start as usize..range.end as usize])
    }

    /// The ops inside the root that define symbols, in written order.
    pub fn symbols(&self) -> impl Iterator<Item = Op> + '_ {
        self.symbols.iter().map(|&(symbol, _)| symbol)
    }

    /// Whether the visibility of `symbol` rules out references other than these.
    pub fn are_complete(&self, ir: &Ir, symbol: Op) -> bool {
        let is_in_table = symbol.parent_op(ir).is_some_and(|parent| parent.has(ir, Traits::SYMBOL_TABLE));
        is_in_table
            && symbol != self.root
            && match symbol.symbol_visibility(ir) {
                SymbolVisibility::Public => false,
                SymbolVisibility::Private => true,
                SymbolVisibility::Nested => {
                    self.root.symbol_name(ir).is_none() && self.root.block(ir).is_none()
                }
            }
    }

    /// Erases each symbol that passes `is_optional` and that no other needs, and returns how many those are.
    pub(crate) fn erase_unneeded(&self, ir: &mut Ir, is_optional: impl Fn(&Ir, Op) -> bool) -> u64 {
        let mut needs: SideTable<Op, Vec<Op>> = SideTable::new();
        let mut add = |from, to| needs.get_or_insert_with(from, Vec::new).push(to);
        self.uses.iter().for_each(|place| add(place.owner, place.symbol));
        for &(symbol, owner) in &self.symbols {
            add(symbol, owner);
            if symbol.is_used(ir) || !is_optional(ir, symbol) {
                add(owner, symbol);
            }
        }
        let (mut needed, mut pending) = (SideTable::new(), vec![self.root]);
        while let Some(op) = pending.pop() {
            if needed.insert(op, ()).is_none() {
                pending.extend(needs.remove(op).unwrap_or_default());
            }
        }
        let mut erased = 0;
        for symbol in self.symbols() {
            if !needed.contains(symbol) && symbol.is_live(ir) {
                ir.erase_op(symbol);
                erased += 1;
            }
        }
        erased
    }
}

/// `uses` with those of each symbol side by side, and where they are.
fn grouped(uses: &[SymbolUse]) -> (Vec<SymbolUse>, SideTable<Op, Range<u32>>) {
    let mut counts = SideTable::new();
    uses.iter().for_each(|place| *counts.get_or_insert_with(place.symbol, || 0u32) += 1);
    let (mut sorted, mut ranges, mut next) = (uses.to_vec(), SideTable::<Op, Range<u32>>::new(), 0);
    for &place in uses {
        let range = ranges.get_or_insert_with(place.symbol, || {
            let start = next;
            next += counts.get(place.symbol).copied().unwrap_or_default();
            start..start
        });
        sorted[range.end as usize] = place;
        range.end += 1;
    }
    (sorted, ranges)
}

struct Search {
    tables: Vec<SymbolTable>,
    uses: Vec<SymbolUse>,
    symbols: Vec<(Op, Op)>,
}

impl Search {
    /// Each block of `op` goes on `pending`, as its first op, its owner, and the number of tables around it.
    #[inline]
    fn visit(&mut self, ir: &Ir, op: Op, mut owner: Op, pending: &mut Vec<(Op, Op, usize)>) {
        if op != owner && op.symbol_name(ir).is_some() {
            self.symbols.push((op, std::mem::replace(&mut owner, op)));
        }
        self.note_references(ir, op, owner, 0);
        if op.regions(ir).len() == 0 {
            return;
        }
        if let Some(table) = SymbolTable::maybe_of(ir, op) {
            // The attributes of a table may as well mean its own symbols.
            self.tables.push(table);
            self.note_references(ir, op, owner, self.tables.len() - 1);
        }
        let start = pending.len();
        let firsts =
            op.regions(ir).flat_map(|region| region.blocks(ir)).filter_map(|block| block.first_op(ir));
        pending.extend(firsts.map(|first| (first, owner, self.tables.len())));
        pending[start..].reverse();
    }

    #[inline]
    fn note_references(&mut self, ir: &Ir, user: Op, owner: Op, outermost: usize) {
        user.for_each_symbol_reference(ir, |reference| {
            let AttrKind::SymbolRef { root, nested } = reference.kind(ir) else { return };
            let lookup = |table: SymbolTable, name: Attr| table.lookup_attr(ir, name);
            let mut found = self.tables[outermost..].iter().rev().find_map(|&table| lookup(table, root));
            let mut names = nested.iter();
            while let Some(symbol) = found {
                self.uses.push(SymbolUse { user, owner, symbol });
                found = names.next().and_then(|&name| lookup(SymbolTable::maybe_of(ir, symbol)?, name));
            }
        });
    }
}

/// Whether `symbol` defines a function that nothing but `uses` can reach.
pub(crate) fn is_optional_function(ir: &Ir, symbol: Op, uses: &SymbolUses) -> bool {
    Callable::of(ir, symbol).is_some_and(|callable| {
        let is_internal = (callable.binding)(ir, symbol) == Binding::Internal;
        !symbol.region(ir, 0).is_empty(ir) && (is_internal || uses.are_complete(ir, symbol))
    })
}

/// Erases the symbols inside `root` that are not public, and that nothing public or outside a symbol needs.
/// Returns how many those are.
#[doc(alias = "symbol-dce", alias = "createSymbolDCEPass")]
pub fn erase_dead_symbols(ir: &mut Ir, root: impl Into<Op>) -> u64 {
    let uses = SymbolUses::new(ir, root);
    uses.erase_unneeded(ir, |ir, symbol| symbol.has(ir, Traits::SYMBOL) && uses.are_complete(ir, symbol))
}

/// Makes each symbol of `table` private unless `keep` accepts its name. Returns how many changed.
#[doc(alias = "symbol-privatize")]
pub fn privatize_symbols(ir: &mut Ir, table: SymbolTable, keep: impl Fn(&str) -> bool) -> u64 {
    let changes = |op: &Op| {
        let name = op.symbol_name(ir).filter(|_| op.has(ir, Traits::SYMBOL));
        name.is_some_and(|name| !name.as_str(ir).is_some_and(&keep))
            && op.symbol_visibility(ir) != SymbolVisibility::Private
    };
    let symbols: Vec<Op> = table.body().ops(ir).filter(changes).collect();
    symbols.iter().for_each(|symbol| symbol.set_symbol_visibility(ir, SymbolVisibility::Private));
    symbols.len() as u64
}

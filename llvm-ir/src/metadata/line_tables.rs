//! The scopes that a line table needs, made up from plain locations.
//!
//! An inlined frame is named by its location, as in `callsite("area"("a.toy":3:1) at ...)`. Failing that it is
//! named after the function of the module whose lines it is among.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use unbraid_dialects::llvm::{Function, Linkage};
use unbraid_ir::builtin::Module;
use unbraid_ir::{Attr, Ir, Location, LocationKind};

use super::locations::{Scope, search};
use super::{Id, Metadata};
use crate::text::{Quoted, when};

/// What an inlined frame is called if nothing names it.
const NAMELESS: &[u8] = b"<inlined>";

/// The functions of a file by their first lines, with the last line of each.
type Extents = BTreeMap<u32, (u32, Function)>;

pub(super) struct LineTables<'a> {
    ir: &'a Ir,
    module: Module,
    /// The compile unit, and the type of every subprogram.
    unit: Option<(Id, Id)>,
    files: FxHashMap<Attr, Id>,
    functions: FxHashMap<Function, Option<Scope>>,
    /// The subprograms of inlined frames that are not in the module, by name and file.
    callees: FxHashMap<(Option<Attr>, Attr), Scope>,
    /// The parts of subprograms that are in another file.
    parts: FxHashMap<(Id, Attr), Id>,
    /// For each file, the first line of each function, and its last. It is made at the first inlined frame.
    extents: Option<FxHashMap<Attr, Extents>>,
}

/// The file and the line of the outermost frame.
fn position(ir: &Ir, location: Location) -> Option<(Attr, u32)> {
    search(ir, location, |kind| match *kind {
        LocationKind::File { file, line, .. } => Some((file, line)),
        _ => None,
    })
}

/// The position of a function, or else of its first op that has one.
fn start(ir: &Ir, function: Function) -> Option<(Attr, u32)> {
    function.walk(ir).find_map(|op| position(ir, op.location(ir)))
}

impl<'a> LineTables<'a> {
    pub(super) fn new(ir: &'a Ir, module: Module) -> Self {
        let (files, functions, callees, parts) = Default::default();
        Self { ir, module, unit: None, files, functions, callees, parts, extents: None }
    }

    pub(super) fn function(&mut self, metadata: &mut Metadata<'_>, function: Function) -> Option<Scope> {
        let ir = self.ir;
        if let Some(&known) = self.functions.get(&function) {
            return known;
        }
        let is_local = matches!(function.linkage(ir), Linkage::Internal | Linkage::Private);
        let scope =
            start(ir, function).map(|at| self.subprogram(metadata, function.symbol_name(ir), at, is_local));
        *self.functions.entry(function).or_insert(scope)
    }

    /// The subprogram of the inlined frame at `location`.
    pub(super) fn callee(&mut self, metadata: &mut Metadata<'_>, location: Location) -> Option<Scope> {
        let ir = self.ir;
        let (file, line) = position(ir, location)?;
        let name = search(ir, location, |kind| match *kind {
            LocationKind::Name { name, .. } => Some(Some(name)),
            LocationKind::Fused { metadata: Some(_), .. } => Some(None),
            _ => None,
        });
        if name.is_none()
            && let Some(function) = self.function_at(file, line)
        {
            return self.function(metadata, function);
        }
        let key = (name.flatten(), file);
        let scope = self
            .callees
            .get(&key)
            .copied()
            .unwrap_or_else(|| self.subprogram(metadata, key.0, (file, line), true));
        Some(*self.callees.entry(key).or_insert(scope))
    }

    fn function_at(&mut self, file: Attr, line: u32) -> Option<Function> {
        let (ir, module) = (self.ir, self.module);
        let extents = self.extents.get_or_insert_with(|| {
            let mut extents = FxHashMap::<_, BTreeMap<_, _>>::default();
            for function in module.body(ir).ops(ir).filter_map(|op| op.cast::<Function>(ir)) {
                if let Some((file, first)) = start(ir, function).filter(|_| !function.body(ir).is_empty(ir)) {
                    let ends = function
                        .body(ir)
                        .blocks(ir)
                        .filter_map(|it| position(ir, it.last_op(ir)?.location(ir)));
                    let last = ends.filter(|end| end.0 == file).fold(first, |last, end| last.max(end.1));
                    extents.entry(file).or_default().entry(first).or_insert((last, function));
                }
            }
            extents
        });
        let (_, &(last, function)) = extents.get(&file)?.range(..=line).next_back()?;
        (line <= last).then_some(function)
    }

    /// `scope`, or if it was made up for another file than `file`, its part in that one.
    pub(super) fn in_file(&mut self, metadata: &mut Metadata<'_>, scope: Scope, file: Attr) -> Id {
        if scope.file.is_none_or(|own| own == file) {
            return scope.node;
        }
        let fields = (("scope: ", scope.node), (", file: ", self.file(metadata, file)));
        let define = || metadata.define(("!DILexicalBlockFile(", fields, ", discriminator: 0)"));
        *self.parts.entry((scope.node, file)).or_insert_with(define)
    }

    fn file(&mut self, metadata: &mut Metadata<'_>, name: Attr) -> Id {
        let text = name.as_bytes(self.ir).map(Quoted);
        *self
            .files
            .entry(name)
            .or_insert_with(|| metadata.define(("!DIFile(filename: ", text, ", directory: \"\")")))
    }

    fn subprogram(
        &mut self,
        metadata: &mut Metadata<'_>,
        name: Option<Attr>,
        at: (Attr, u32),
        is_local: bool,
    ) -> Scope {
        let (file, line) = (self.file(metadata, at.0), at.1);
        // For a unit of mere line tables LLVM leaves out most functions, and a debugger cannot find them by name.
        let (unit, ty) = *self.unit.get_or_insert_with(|| {
            let fields = ", producer: \"unbraid\", emissionKind: FullDebug)";
            let unit = metadata.define(("distinct !DICompileUnit(language: DW_LANG_C, file: ", file, fields));
            metadata.units.push(unit);
            (unit, metadata.define("!DISubroutineType(types: !{})"))
        });
        let name = Quoted(name.and_then(|name| name.as_bytes(self.ir)).unwrap_or(NAMELESS));
        let mut text = joined!("distinct !DISubprogram(name: ", name, ", scope: ", file, ", file: ", file);
        put!(text, ", line: ", line, ", type: ", ty, ", scopeLine: ", line, ", spFlags: ");
        put!(text, when(is_local, "DISPFlagLocalToUnit | "), "DISPFlagDefinition, unit: ", unit, ")");
        Scope { node: metadata.define(&text), file: Some(at.0) }
    }
}

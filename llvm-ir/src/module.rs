//! A module: its globals, its functions and its flags, and the order of the parts of the text.

use rustc_hash::FxHashSet;
use unbraid_dialects::llvm::{
    self, Alias, Comdat, ComdatSelector, Function, Global, GlobalCtors, GlobalDtors, IFunc, Linkage,
    LinkerOptions, ModuleFlags, Node, UnnamedAddr, Visibility,
};
use unbraid_ir::builtin::Module;
use unbraid_ir::{Attr, AttrKind, Dialect as _, Ir, Op, Region, Result, SymbolTable, Type};

use crate::attributes::Attributes;
use crate::constants::Evaluator;
use crate::function::{self, Locals};
use crate::metadata::{Locations, Metadata};
use crate::opcodes::{Opcodes, blame, foreign, known_properties};
use crate::target;
use crate::text::{List, Name, Piece, Quoted, checked_name, quoted, when};
use crate::types::{Types, address_space};

/// What the functions and globals of a module share. Each table gathers the lines that define its entries.
pub(crate) struct Tables<'a> {
    pub(crate) ir: &'a Ir,
    pub(crate) symbols: SymbolTable,
    pub(crate) opcodes: Opcodes,
    pub(crate) types: Types<'a>,
    pub(crate) constants: Evaluator<'a>,
    pub(crate) attributes: Attributes,
    pub(crate) metadata: Metadata<'a>,
    pub(crate) locations: Locations<'a>,
    /// The intrinsics that are called, by their names in LLVM.
    pub(crate) intrinsics: FxHashSet<String>,
    pub(crate) declarations: String,
}

/// The text of the ops at the top of a module, by where it goes.
#[derive(Default)]
struct Sections {
    comdats: String,
    comdat_names: FxHashSet<Attr>,
    globals: String,
    functions: String,
    /// The entries of the lists of constructors and of destructors.
    startup: [Vec<String>; 2],
    linker_options: Vec<String>,
    flags: Vec<Node>,
}

pub(crate) fn write(ir: &Ir, module: Module, line_tables: bool) -> Result<String> {
    let symbols = SymbolTable::of(ir, *module).ok_or("a module needs a block")?;
    let mut tables = Tables {
        ir,
        symbols,
        opcodes: Opcodes::default(),
        types: Types::new(ir),
        constants: Evaluator::new(ir, symbols),
        attributes: Attributes::default(),
        metadata: Metadata::new(ir),
        locations: Locations::new(ir, module, line_tables),
        intrinsics: FxHashSet::default(),
        declarations: String::new(),
    };
    let (mut sections, mut locals) = (Sections::default(), Locals::default());
    for op in module.body(ir).ops(ir) {
        sections.add(&mut tables, &mut locals, op).map_err(|cause| blame(ir, op, cause))?;
    }
    sections.finish(tables, *module).map_err(|cause| blame(ir, *module, cause))
}

impl Sections {
    fn add(&mut self, tables: &mut Tables<'_>, locals: &mut Locals, op: Op) -> Result {
        let ir = tables.ir;
        known_properties(ir, op)?;
        match () {
            () if let Some(op) = op.cast::<Function>(ir) => {
                function::write(tables, locals, op, &mut self.functions)?
            }
            () if let Some(op) = op.cast::<Global>(ir) => put_global(tables, op, &mut self.globals)?,
            () if let Some(op) = op.cast::<Alias>(ir) => put_alias(tables, op, &mut self.globals)?,
            () if let Some(op) = op.cast::<IFunc>(ir) => put_ifunc(tables, op, &mut self.globals)?,
            () if let Some(op) = op.cast::<Comdat>(ir) => self.add_comdats(ir, op)?,
            () if op.is::<GlobalCtors>(ir) => self.startup[0].extend(startup_entries(tables, op)?),
            () if op.is::<GlobalDtors>(ir) => self.startup[1].extend(startup_entries(tables, op)?),
            () if let Some(op) = op.cast::<LinkerOptions>(ir) => {
                let options =
                    op.options(ir).iter().filter_map(|option| Some(("!", Quoted(option.as_bytes(ir)?))));
                self.linker_options.push(joined!(List(options)));
            }
            () if let Some(op) = op.cast::<ModuleFlags>(ir) => {
                self.flags.extend(op.flags(ir).iter().filter_map(|&flag| Node::of(ir, flag)));
            }
            () if op.is::<Module>(ir) => return Err("LLVM has no modules inside modules".into()),
            () if op.name(ir).dialect() != Some(llvm::Dialect::dialect_name()) => {
                return Err(foreign(ir, op));
            }
            // No function or global can see its result.
            () if op.effects(ir).is_none() && op.result_count(ir) != 0 => {}
            () => return Err("it must stand in a function".into()),
        }
        Ok(())
    }

    fn add_comdats(&mut self, ir: &Ir, table: Comdat) -> Result {
        let ops = table.body(ir).blocks(ir).flat_map(|block| block.ops(ir));
        for selector in ops.filter_map(|op| op.cast::<ComdatSelector>(ir)) {
            if !selector.symbol_name(ir).is_some_and(|name| self.comdat_names.insert(name)) {
                return Err(blame(ir, *selector, "another comdat has its name".into()));
            }
            put!(
                self.comdats,
                "$",
                symbol_name(ir, *selector)?,
                " = comdat ",
                selector.kind(ir).keyword(),
                "\n"
            );
        }
        Ok(())
    }

    fn finish(mut self, mut tables: Tables<'_>, module: Op) -> Result<String> {
        let (ir, metadata) = (tables.ir, &mut tables.metadata);
        for (name, entries) in
            ["ctors", "dtors"].into_iter().zip(&self.startup).filter(|(_, all)| !all.is_empty())
        {
            put!(self.globals, "@llvm.global_", name, " = appending global [", entries.len() as u64);
            put!(self.globals, " x { i32, ptr, ptr }] [", List(entries), "]\n");
        }
        let singly = |text: &[u8]| joined!("!", Quoted(text));
        for name in ["llvm.ident", "llvm.commandline"] {
            metadata.list(name, target::string(ir, module, name)?.map(singly).as_slice());
        }
        let libraries = target::strings(ir, module, "llvm.dependent_libraries")?;
        metadata.list("llvm.dependent-libraries", &libraries.into_iter().map(singly).collect::<Vec<_>>());
        metadata.list("llvm.linker.options", &self.linker_options);
        let triple = target::string(ir, module, "llvm.target_triple")?.unwrap_or_default();
        metadata.module_flags(&tables.constants, &self.flags, triple)?;

        let mut header = String::new();
        target::put_header(ir, module, &mut header)?;
        let [lists, nodes] = tables.metadata.finish()?;
        let parts = [
            &header,
            &tables.types.definitions,
            &self.comdats,
            &self.globals,
            self.functions.strip_prefix('\n').unwrap_or_default(),
            &tables.declarations,
            &tables.attributes.definitions,
            &lists,
            &nodes,
        ];
        Ok(parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n"))
    }
}

pub(crate) fn symbol_name(ir: &Ir, op: Op) -> Result<Name<'_>> {
    checked_name(op.symbol_name(ir).and_then(|name| name.as_bytes(ir)).unwrap_or_default())
}

/// How a symbol is linked and who sees it, each word after a space.
pub(crate) fn linking(linkage: Linkage, dso_local: bool, visibility: Visibility) -> impl Piece {
    let is_local = matches!(linkage, Linkage::Internal | Linkage::Private);
    (
        (linkage != Linkage::External).then_some((" ", linkage.keyword())),
        when(dso_local && !is_local, " dso_local"),
        (visibility != Visibility::Default && !is_local).then_some((" ", visibility.keyword())),
    )
}

impl Piece for UnnamedAddr {
    fn put(self, out: &mut String) {
        put!(*out, (self != Self::Nowhere).then_some((" ", self.keyword())));
    }
}

/// `comdat($name)` after `separator`, for a reference to a selector.
pub(crate) fn comdat<'a>(ir: &'a Ir, separator: &'a str, reference: Option<Attr>) -> Option<impl Piece + 'a> {
    let AttrKind::SymbolRef { root, nested } = reference?.kind(ir) else { return None };
    Some(((separator, "comdat($"), Name(nested.last().unwrap_or(&root).as_bytes(ir)?), ")"))
}

/// `align N` after `separator`.
pub(crate) fn alignment(separator: &str, bytes: Option<u64>) -> Result<Option<impl Piece>> {
    match bytes.filter(|&bytes| bytes != 0) {
        Some(bytes) if !bytes.is_power_of_two() || bytes > 1 << 32 => {
            Err(format!("an alignment must be a power of two up to 2^32, and is {bytes}").into())
        }
        bytes => Ok(bytes.map(|bytes| (separator, "align ", bytes))),
    }
}

/// Appends the type and the value that `initializer` returns.
fn put_initializer(tables: &mut Tables<'_>, initializer: Region, out: &mut String) -> Result {
    let ir = tables.ir;
    let last = initializer.entry(ir).and_then(|block| block.last_op(ir)?.operands(ir).next());
    let value = last.ok_or("its initializer returns nothing")?;
    tables.constants.evaluate(value, &mut tables.opcodes, &mut tables.types)?.put_typed(
        ir,
        &mut tables.types,
        out,
    )
}

fn put_global(tables: &mut Tables<'_>, op: Global, out: &mut String) -> Result {
    let ir = tables.ir;
    let (linkage, ty, initializer) = (op.linkage(ir), op.global_type(ir), op.initializer(ir));
    let is_unset = op.value(ir).is_none() && initializer.is_empty(ir);
    let is_external = linkage == Linkage::External && is_unset;
    put!(*out, "@", symbol_name(ir, *op)?, " =", when(is_external, " external"));
    put!(
        *out,
        linking(linkage, op.dso_local(ir), op.visibility(ir)),
        when(op.thread_local(ir), " thread_local")
    );
    put!(*out, op.unnamed_addr(ir), address_space(op.addr_space(ir).unwrap_or(0)));
    put!(*out, when(op.externally_initialized(ir), " externally_initialized"));
    put!(*out, if op.constant(ir) { " constant " } else { " global " });
    match op.value(ir) {
        _ if is_external || linkage == Linkage::ExternWeak => put!(*out, &tables.types.spell(ty)?),
        Some(value) => tables.constants.literal(value, ty)?.put_typed(ir, &mut tables.types, out)?,
        None if is_unset => {
            put!(
                *out,
                &tables.types.spell(ty)?,
                if linkage == Linkage::Common { " zeroinitializer" } else { " undef" }
            );
        }
        None => put_initializer(tables, initializer, out)?,
    }
    put!(*out, op.section(ir).map(|name| (", section ", quoted(name))), comdat(ir, ", ", op.comdat(ir)));
    put!(*out, alignment(", ", op.alignment(ir))?);
    for &expression in op.dbg_exprs(ir).unwrap_or_default() {
        put!(*out, ", !dbg ", tables.metadata.global(expression));
    }
    let passed = op.property_at(ir, Global::TARGET_SPECIFIC_ATTRS_SLOT);
    let passed = tables.attributes.passthrough(ir, passed)?.to_owned();
    put!(*out, tables.attributes.group(&passed), "\n");
    Ok(())
}

fn put_alias(tables: &mut Tables<'_>, op: Alias, out: &mut String) -> Result {
    let ir = tables.ir;
    put!(
        *out,
        "@",
        symbol_name(ir, *op)?,
        " =",
        linking(op.linkage(ir), op.dso_local(ir), op.visibility(ir))
    );
    put!(*out, when(op.thread_local(ir), " thread_local"), op.unnamed_addr(ir));
    put!(*out, " alias ", &tables.types.spell(op.alias_type(ir))?, ", ");
    put_initializer(tables, op.initializer(ir), out)?;
    put!(*out, "\n");
    Ok(())
}

fn put_ifunc(tables: &mut Tables<'_>, op: IFunc, out: &mut String) -> Result {
    let ir = tables.ir;
    let resolver =
        op.property_at(ir, IFunc::RESOLVER_SLOT).map(|it| tables.constants.symbol(it)).transpose()?;
    put!(
        *out,
        "@",
        symbol_name(ir, *op)?,
        " =",
        linking(op.linkage(ir), op.dso_local(ir), op.visibility(ir))
    );
    put!(*out, op.unnamed_addr(ir), " ifunc ", &tables.types.spell(op.function_type(ir))?, ", ptr");
    put!(*out, address_space(op.address_space(ir)), " ", resolver.as_ref(), "\n");
    Ok(())
}

fn startup_entries(tables: &mut Tables<'_>, op: Op) -> Result<Vec<String>> {
    let ir = tables.ir;
    let pointer = Type::from(llvm::Ptr::new(ir, 0));
    let entry = Type::from(llvm::Struct::literal(ir, &[Type::I32, pointer, pointer]));
    let [priorities, functions, data] =
        [GlobalCtors::PRIORITIES_SLOT, GlobalCtors::CTORS_SLOT, GlobalCtors::DATA_SLOT]
            .map(|slot| op.property_at(ir, slot).and_then(|list| list.as_array(ir)).unwrap_or_default());
    let each = priorities.iter().zip(functions).zip(data).map(|((&priority, &function), &data)| {
        let (fields, mut text) = (Attr::array(ir, &[priority, function, data]), String::new());
        tables.constants.literal(fields, entry)?.put_typed(ir, &mut tables.types, &mut text).map(|()| text)
    });
    each.collect()
}

//! From a module to code in memory or to an object file.

use std::ffi::OsStr;
use std::fmt;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_codegen::settings::{self, Configurable};
use cranelift_jit::{ArenaMemoryProvider, JITBuilder, JITModule};
use cranelift_module::{DataDescription, FuncId, Module, default_libcall_names};
use cranelift_object::{ObjectBuilder, ObjectModule};
use rustc_hash::FxHashMap;
use unbraid_dialects::llvm;
use unbraid_ir::{Context, DataLayout, Diagnostic, Edit, Ir, Op, Result, SymbolTable, text, verify};
use unbraid_passes::to_llvm::Lowering;

use crate::foreign::{Code, Library};
use crate::scalars::WORD;
use crate::translate::{self, Import, Translated, failure};
use crate::{Program, legalize, refusal};

/// The addresses that are set aside for a program, so that its code can reach its globals with 32 bits.
const ADDRESS_SPACE: usize = (translate::data::MAX_DATA + (512 << 20)) as usize;

/// How the names of the functions in `runtime.mlir` start.
const RUNTIME: [&str; 3] = ["print", "memrefCopy", "unbraid."];

/// Where C's functions and the compiler's helpers are, beyond what the process has loaded.
static SYSTEM: LazyLock<Vec<Library>> = LazyLock::new(|| {
    let others =
        ["libm.so.6", "libgcc_s.so.1"].into_iter().filter_map(|name| Library::load(name.as_ref()).ok());
    #[cfg(unix)]
    let others = [Library::process()].into_iter().chain(others);
    others.collect()
});

/// Compiles modules for the machine that it runs on. Set one up once, and use it for any number of them.
///
/// A module may hold whatever `--lower-to-llvm` takes. It is verified first, and is left as it was.
#[derive(Default)]
#[must_use]
pub struct Compiler {
    lowering: Lowering,
    is_quick: bool,
    symbols: FxHashMap<String, usize>,
    libraries: Vec<Library>,
}

impl Compiler {
    /// A compiler for the shipped dialects.
    pub fn new() -> Self {
        Self::default()
    }

    /// Uses `lowering`, which may have your dialect's patterns, to reach the LLVM dialect.
    pub fn lowering(self, lowering: Lowering) -> Self {
        Self { lowering, ..self }
    }

    /// Sets whether Cranelift optimizes, as it does by default. Without that it compiles sooner.
    pub fn optimize(self, on: bool) -> Self {
        Self { is_quick: !on, ..self }
    }

    /// Lets programs use `name` for the `extern "C"` function or the data at `address`.
    pub fn symbol(mut self, name: &str, address: *const ()) -> Self {
        self.symbols.insert(name.to_owned(), address.expose_provenance());
        self
    }

    /// Loads a shared library for programs to use. It stays loaded until the process ends.
    ///
    /// A name is looked for among the [symbols](Self::symbol), then in these libraries in order, then in C's.
    pub fn library(mut self, path: impl AsRef<OsStr>) -> Result<Self> {
        self.libraries
            .push(Library::load(path.as_ref()).map_err(|error| format!("cannot load a library: {error}"))?);
        Ok(self)
    }

    /// Compiles `module` into this process, and runs its constructors.
    pub fn compile(&self, ir: &mut Ir, module: impl Into<Op>) -> Result<Program> {
        let addresses = Arc::new(Mutex::new(FxHashMap::<String, usize>::default()));
        let mut builder = JITBuilder::with_isa(self.isa(false)?, default_libcall_names());
        let memory = ArenaMemoryProvider::new_with_size(ADDRESS_SPACE)
            .map_err(|error| format!("no memory for code: {error}"))?;
        let known = Arc::clone(&addresses);
        builder.memory_provider(Box::new(memory)).symbol_lookup_fn(Box::new(move |name| {
            let address = known.lock().unwrap_or_else(PoisonError::into_inner).get(name).copied();
            address.or_else(|| find(&SYSTEM, name)).map(std::ptr::with_exposed_provenance)
        }));

        let mut code = Code::new(JITModule::new(builder));
        let given = |name: &str| self.symbols.get(name).copied().or_else(|| find(&self.libraries, name));
        let mut translated = self.define(ir, module.into(), code.module(), &|name| given(name).is_some())?;
        for Import { name, is_weak, missing } in translated.imports.drain(..) {
            let address =
                given(&name).or_else(|| find(&SYSTEM, &name)).or(is_weak.then_some(0)).ok_or(missing)?;
            addresses.lock().unwrap_or_else(PoisonError::into_inner).insert(name, address);
        }
        Program::start(ir.context(), code, translated)
    }

    /// Compiles `module` to an object file. Link it with C's libraries, as in `cc program.o -lm`.
    pub fn object(&self, ir: &mut Ir, module: impl Into<Op>) -> Result<Vec<u8>> {
        let builder =
            ObjectBuilder::new(self.isa(true)?, "unbraid", default_libcall_names()).map_err(failure)?;
        let mut object = ObjectModule::new(builder);
        let translated = self.define(ir, module.into(), &mut object, &|_| false)?;
        for (section, functions) in
            [(".init_array", translated.constructors), (".fini_array", translated.destructors)]
        {
            if !functions.is_empty() {
                list_in_section(&mut object, section, &functions)?;
            }
        }
        object.finish().emit().map_err(|error| format!("cannot write the object file: {error}").into())
    }

    fn isa(&self, is_relocatable: bool) -> Result<OwnedTargetIsa> {
        let mut flags = settings::builder();
        let settings = [
            ("opt_level", if self.is_quick { "none" } else { "speed" }),
            ("is_pic", if is_relocatable { "true" } else { "false" }),
            ("enable_verifier", if cfg!(debug_assertions) { "true" } else { "false" }),
            ("enable_llvm_abi_extensions", "true"),
            ("enable_multi_ret_implicit_sret", "true"),
            ("enable_pinned_reg", "true"),
            ("enable_probestack", "true"),
            ("probestack_strategy", "inline"),
        ];
        settings
            .into_iter()
            .try_for_each(|(name, value)| flags.set(name, value))
            .map_err(|error| error.to_string())?;
        let host =
            cranelift_native::builder().map_err(|error| format!("Cranelift lacks this machine: {error}"))?;
        host.finish(settings::Flags::new(flags)).map_err(|error| error.to_string().into())
    }

    /// Defines `module` in `target`, with what it needs of the runtime and `is_given` does not have.
    fn define(
        &self,
        ir: &mut Ir,
        module: Op,
        target: &mut dyn Module,
        is_given: &dyn Fn(&str) -> bool,
    ) -> Result<Translated> {
        verify(ir, module)?;
        // The transaction always fails, which undoes the lowering.
        let undone: Result<std::convert::Infallible, _> =
            ir.transaction(|ir| Err(define(&self.lowering, ir, module, target, false)));
        let Err(translated) = undone;
        let mut translated = translated?;

        let is_wanted = |name: &str| {
            !is_given(name)
                && RUNTIME.iter().any(|prefix| name.starts_with(prefix))
                && find(&SYSTEM, name).is_none()
        };
        if translated.imports.iter().any(|import| is_wanted(&import.name)) {
            let ir = &mut Ir::new(&Context::with_registry(unbraid_dialects::registry()));
            let runtime = text::parse(ir, "runtime.mlir", include_str!("runtime.mlir"))?.into();
            for function in bodies(ir, runtime) {
                let name = function.sym_name(ir);
                match translated.imports.iter().position(|import| import.name == name && is_wanted(name)) {
                    Some(index) => _ = translated.imports.remove(index),
                    None => ir.erase_op(function),
                }
            }
            translated.imports.extend(define(&Lowering::new(), ir, runtime, target, true)?.imports);
        }
        Ok(translated)
    }
}

fn find(libraries: &[Library], name: &str) -> Option<usize> {
    libraries.iter().find_map(|library| library.address(name))
}

/// The functions that `module` defines.
fn bodies(ir: &Ir, module: Op) -> Vec<llvm::Function> {
    let ops = SymbolTable::of(ir, module).into_iter().flat_map(|symbols| symbols.body().ops(ir));
    ops.filter_map(|op| op.cast::<llvm::Function>(ir)).filter(|it| it.body(ir).entry(ir).is_some()).collect()
}

fn define(
    lowering: &Lowering,
    ir: &mut Ir,
    module: Op,
    target: &mut dyn Module,
    is_private: bool,
) -> Result<Translated> {
    let symbols = SymbolTable::of(ir, module).ok_or_else(|| module.error(ir, "is no module"))?;
    lowering.apply(ir, module).map_err(Diagnostic::from)?;
    let layout = DataLayout::of(ir, module)?;
    if layout.is_big_endian() || layout.pointer_width(0) != WORD {
        return Err(refusal(ir, module, "for the data layout of another machine"));
    }
    legalize::apply(ir, &layout, &bodies(ir, module))?;
    translate::module(ir, &layout, symbols, target, is_private)
}

/// Puts the addresses of `functions` where the loader looks for them.
fn list_in_section(object: &mut ObjectModule, section: &str, functions: &[FuncId]) -> Result {
    let mut list = DataDescription::new();
    list.define(vec![0; 8 * functions.len()].into());
    list.set_align(8);
    list.set_custom_section(section);
    for (offset, &id) in (0..).step_by(8).zip(functions) {
        let function = object.declare_func_in_data(id, &mut list);
        list.write_function_addr(offset, function);
    }
    let id = object.declare_anonymous_data(true, false).map_err(failure)?;
    object.define_data(id, &list).map_err(failure)
}

impl fmt::Debug for Compiler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Compiler").field("lowering", &self.lowering).finish_non_exhaustive()
    }
}

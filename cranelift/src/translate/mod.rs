//! Legal LLVM dialect to Cranelift, op for op.
//!
//! An integer of an odd width stands in the low bits of a register, with zeros above it. Functions are declared with
//! no signature and each call brings its own, so one symbol may be called in several ways, as in C.

pub(crate) mod convention;
pub(crate) mod data;
mod function;
mod instructions;

use cranelift_codegen::ir::immediates::{Ieee32, Ieee64};
use cranelift_codegen::ir::{self as clif, InstBuilder, MemFlagsData, types};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_module::{DataDescription, FuncId, FuncOrDataId, Linkage, Module, ModuleError};
use unbraid_dialects::llvm;
use unbraid_ir::{Context, DataLayout, Diagnostic, Ir, Op, Result, SymbolTable, Type};

use self::convention::Convention;
use self::function::Body;
use crate::legalize::{container, short_name};
use crate::scalars::width;
use crate::{located, refusal};

/// The bytes that each piece has in the buffer of a trampoline.
pub(crate) const CELL: usize = size_of::<u128>();

pub(crate) fn has_instruction(name: &str) -> bool {
    instructions::instruction(name).is_some() || function::step(name).is_some()
}

pub(crate) fn failure(error: ModuleError) -> Diagnostic {
    format!("Cranelift failed: {error}").into()
}

fn machine_type(cx: &Context, ty: Type) -> clif::Type {
    match ty {
        Type::F32 => types::F32,
        Type::F64 => types::F64,
        _ => clif::Type::int(container(width(cx, ty)) as u16).unwrap_or(types::I128),
    }
}

fn constant(b: &mut FunctionBuilder<'_>, ty: clif::Type, bits: u128) -> clif::Value {
    match ty {
        types::F32 => b.ins().f32const(Ieee32::with_bits(bits as u32)),
        types::F64 => b.ins().f64const(Ieee64::with_bits(bits as u64)),
        types::I128 => {
            let [low, high] = [bits, bits >> 64].map(|half| b.ins().iconst(types::I64, half as i64));
            b.ins().iconcat(low, high)
        }
        _ => b.ins().iconst(ty, bits as i64),
    }
}

/// `value` with zeros above its low `width` bits.
fn wrap(b: &mut FunctionBuilder<'_>, value: clif::Value, width: u32) -> clif::Value {
    let ty = b.func.dfg.value_type(value);
    if width == ty.bits() {
        return value;
    }
    let mask = constant(b, ty, (1 << width) - 1);
    b.ins().band(value, mask)
}

/// `value` with copies of the highest of its low `width` bits above them.
fn signed(b: &mut FunctionBuilder<'_>, value: clif::Value, width: u32) -> clif::Value {
    let padding = b.func.dfg.value_type(value).bits() - width;
    if padding == 0 {
        return value;
    }
    let padding = b.ins().iconst(types::I32, i64::from(padding));
    let raised = b.ins().ishl(value, padding);
    b.ins().sshr(raised, padding)
}

/// A function that a module defines.
#[derive(Debug)]
pub(crate) struct Defined {
    pub(crate) name: String,
    pub(crate) id: FuncId,
    pub(crate) convention: Convention,
}

/// A symbol that a module uses and does not define.
pub(crate) struct Import {
    pub(crate) name: String,
    pub(crate) is_weak: bool,
    /// The error to give if nothing defines it.
    pub(crate) missing: Diagnostic,
}

/// What translating a module has left in Cranelift's.
#[derive(Default)]
pub(crate) struct Translated {
    pub(crate) functions: Vec<Defined>,
    pub(crate) imports: Vec<Import>,
    /// The functions to call before all others, in order.
    pub(crate) constructors: Vec<FuncId>,
    /// Those to call after all others, in reverse order.
    pub(crate) destructors: Vec<FuncId>,
}

/// One module, as it is translated.
pub(crate) struct Unit<'u> {
    ir: &'u Ir,
    layout: &'u DataLayout,
    symbols: SymbolTable,
    module: &'u mut dyn Module,
    translated: Translated,
    thunk: Option<FuncId>,
    data_room: u64,
}

/// Defines the functions and globals of `symbols` in `module`. With `is_private` none of them is exported.
pub(crate) fn module(
    ir: &Ir,
    layout: &DataLayout,
    symbols: SymbolTable,
    module: &mut dyn Module,
    is_private: bool,
) -> Result<Translated> {
    let mut unit = Unit {
        ir,
        layout,
        symbols,
        module,
        translated: Translated::default(),
        thunk: None,
        data_room: data::MAX_DATA,
    };
    let mut definitions = Vec::new();
    for op in symbols.body().ops(ir) {
        definitions.extend(
            unit.declare_definition(op, is_private)
                .map_err(|error| located(ir, op, error))?
                .map(|id| (op, id)),
        );
    }
    let (mut context, mut scratch) = (unit.module.make_context(), FunctionBuilderContext::new());
    for (op, id) in definitions {
        let defined = match id {
            FuncOrDataId::Func(id) => unit.define_function(op, id, &mut context, &mut scratch),
            FuncOrDataId::Data(id) => op.cast(ir).map_or(Ok(()), |global| {
                let description = data::describe(&mut unit, global)?;
                unit.module.define_data(id, &description).map_err(failure)
            }),
        };
        defined.map_err(|error| located(ir, op, error))?;
    }
    unit.translated.constructors = unit.startup_list("ctors")?;
    unit.translated.destructors = unit.startup_list("dtors")?;
    Ok(unit.translated)
}

fn linkage(ir: &Ir, op: Op) -> Option<llvm::Linkage> {
    op.cast::<llvm::Function>(ir)
        .map(|it| it.linkage(ir))
        .or_else(|| Some(op.cast::<llvm::Global>(ir)?.linkage(ir)))
}

impl Unit<'_> {
    /// Declares `op` if it is a definition. What is only declared is imported when it is first used.
    fn declare_definition(&mut self, op: Op, is_private: bool) -> Result<Option<FuncOrDataId>> {
        use llvm::Linkage::{AvailableExternally, ExternWeak, External, Internal, Private};
        let ir = self.ir;
        let Some(own) = linkage(ir, op) else {
            let is_harmless =
                ["comdat", "module_flags", "linker_options", "mlir.global_ctors", "mlir.global_dtors"]
                    .contains(&short_name(ir, op));
            return if is_harmless {
                Ok(None)
            } else {
                Err(refusal(ir, op, &format!("`{}` in a module", op.name(ir).as_str(ir))))
            };
        };
        let has_body = op.region(ir, 0).entry(ir).is_some() || op.property(ir, "value").is_some();
        let linkage = match own {
            External | ExternWeak if !has_body => return Ok(None),
            _ if is_private => Linkage::Local,
            Internal | Private | AvailableExternally => Linkage::Local,
            External => Linkage::Export,
            _ => Linkage::Preemptible,
        };
        let name = op.symbol_name(ir).and_then(|name| name.as_str(ir)).ok_or("its name is not UTF-8")?;
        self.declare(name, Some(op), linkage).map(Some)
    }

    fn declare(&mut self, name: &str, op: Option<Op>, linkage: Linkage) -> Result<FuncOrDataId> {
        let ir = self.ir;
        if name.contains('\0') {
            return Err("the name of a symbol cannot hold a zero byte".into());
        }
        let declared = match op.and_then(|op| op.cast::<llvm::Global>(ir)) {
            Some(global) if global.thread_local(ir) => {
                return Err(refusal(ir, *global, "thread-local globals"));
            }
            Some(global) => {
                self.module.declare_data(name, linkage, !global.constant(ir), false).map(FuncOrDataId::Data)
            }
            None => self
                .module
                .declare_function(name, linkage, &self.module.make_signature())
                .map(FuncOrDataId::Func),
        };
        declared.map_err(failure)
    }

    /// The symbol `name`, which `user` needs.
    fn symbol(&mut self, name: &str, user: Op) -> Result<FuncOrDataId> {
        if let Some(known) = self.module.get_name(name) {
            return Ok(known);
        }
        let (ir, declaration) = (self.ir, self.symbols.lookup(self.ir, name));
        let missing =
            Diagnostic::new(format!("`@{name}` is defined neither here nor in any library that was given"));
        let is_weak = declaration.and_then(|op| linkage(ir, op)) == Some(llvm::Linkage::ExternWeak);
        self.translated.imports.push(Import {
            name: name.to_owned(),
            is_weak,
            missing: missing.at(ir, user.location(ir)),
        });
        self.declare(name, declaration, Linkage::Import)
    }

    fn function(&mut self, name: &str, user: Op) -> Result<FuncId> {
        match self.symbol(name, user)? {
            FuncOrDataId::Func(id) => Ok(id),
            FuncOrDataId::Data(_) => Err(format!("it calls `@{name}`, which is a global").into()),
        }
    }

    /// The symbol whose address `op` takes.
    fn referenced(&mut self, op: Op) -> Result<FuncOrDataId> {
        let (ir, mut target) = (self.ir, None);
        op.for_each_symbol_reference(ir, |reference| target = self.symbols.resolve(ir, reference));
        self.symbol(target.and_then(|it| it.symbol_name(ir)?.as_str(ir)).ok_or("it names no symbol")?, op)
    }

    fn address(&mut self, b: &mut FunctionBuilder<'_>, symbol: FuncOrDataId) -> clif::Value {
        match symbol {
            FuncOrDataId::Func(id) => {
                let function = self.module.declare_func_in_func(id, b.func);
                b.ins().func_addr(types::I64, function)
            }
            FuncOrDataId::Data(id) => {
                let global = self.module.declare_data_in_func(id, b.func);
                b.ins().symbol_value(types::I64, global)
            }
        }
    }

    fn write_address(
        &mut self,
        data: &mut DataDescription,
        offset: u32,
        symbol: FuncOrDataId,
        addend: i64,
    ) -> Result {
        match symbol {
            FuncOrDataId::Func(id) if addend == 0 => {
                let function = self.module.declare_func_in_data(id, data);
                data.write_function_addr(offset, function);
            }
            FuncOrDataId::Func(_) => return Err("it points into the middle of a function".into()),
            FuncOrDataId::Data(id) => {
                let global = self.module.declare_data_in_data(id, data);
                data.write_data_addr(offset, global, addend);
            }
        }
        Ok(())
    }

    fn call(
        &mut self,
        b: &mut FunctionBuilder<'_>,
        callee: FuncId,
        signature: clif::SigRef,
        arguments: &[clif::Value],
    ) -> clif::Inst {
        call(self.module, b, callee, signature, arguments)
    }

    /// What to call in place of a function of type `ty`, with that function in the pinned register. On x86-64 a
    /// variadic function must be told in `al` how many vector registers may hold arguments, which Cranelift cannot do.
    fn variadic_thunk(&mut self, ty: llvm::Func) -> Result<Option<FuncId>> {
        /// `mov al, 8` and `jmp r15`.
        const CODE: &[u8] = &[0xb0, 0x08, 0x41, 0xff, 0xe7];
        if !ty.variadic(self.ir) || self.module.isa().name() != "x64" {
            return Ok(None);
        }
        if self.thunk.is_none() {
            let id =
                self.module.declare_anonymous_function(&self.module.make_signature()).map_err(failure)?;
            self.module.define_function_bytes(id, 16, CODE, &[]).map_err(failure)?;
            self.thunk = Some(id);
        }
        Ok(self.thunk)
    }

    fn define_function(
        &mut self,
        op: Op,
        id: FuncId,
        context: &mut cranelift_codegen::Context,
        scratch: &mut FunctionBuilderContext,
    ) -> Result {
        let ir = self.ir;
        let function: llvm::Function = op.cast(ir).ok_or("it is no function")?;
        let (entry, passing) = (
            function.body(ir).entry(ir).ok_or("it has no body")?,
            function.arg_attrs(ir).unwrap_or_default(),
        );
        let convention =
            Convention::new(ir, self.layout, self.module.isa(), function.signature(ir), passing)?;
        self.module.clear_context(context);
        context.func.signature = convention.signature.clone();
        Body::translate(self, FunctionBuilder::new(&mut context.func, scratch), &convention, entry)?;
        self.module.define_function(id, context).map_err(failure)?;
        self.translated.functions.push(Defined { name: function.sym_name(ir).to_owned(), id, convention });
        Ok(())
    }

    /// The functions that the module lists in the property `name`, by rising priority.
    fn startup_list(&mut self, name: &str) -> Result<Vec<FuncId>> {
        let (ir, mut entries) = (self.ir, Vec::new());
        for op in self.symbols.body().ops(ir) {
            let list = |name| op.property(ir, name).and_then(|it| it.as_array(ir)).unwrap_or_default();
            for (&reference, priority) in list(name).iter().zip(list("priorities")) {
                let callee =
                    self.symbols.resolve(ir, reference).and_then(|it| it.symbol_name(ir)?.as_str(ir));
                entries
                    .push((priority.as_i64(ir), self.function(callee.ok_or("it names no function")?, op)?));
            }
        }
        entries.sort_by_key(|entry| entry.0);
        Ok(entries.into_iter().map(|entry| entry.1).collect())
    }
}

fn call(
    module: &mut dyn Module,
    b: &mut FunctionBuilder<'_>,
    callee: FuncId,
    signature: clif::SigRef,
    arguments: &[clif::Value],
) -> clif::Inst {
    let callee = module.declare_func_in_func(callee, b.func);
    b.func.dfg.ext_funcs[callee].signature = signature;
    b.ins().call(callee, arguments)
}

/// Defines a function that takes a buffer of [`CELL`]s, calls `target` on the pieces in it, and leaves the pieces
/// of the result there.
pub(crate) fn trampoline(module: &mut dyn Module, target: &Defined) -> Result<FuncId> {
    let (mut context, mut scratch) = (module.make_context(), FunctionBuilderContext::new());
    context.func.signature.params.push(clif::AbiParam::new(types::I64));
    let id = module.declare_anonymous_function(&context.func.signature).map_err(failure)?;
    let mut b = FunctionBuilder::new(&mut context.func, &mut scratch);
    let entry = b.create_block();
    let buffer = b.append_block_param(entry, types::I64);
    b.switch_to_block(entry);

    let (cells, flags, convention) = (|| (0..).step_by(CELL), MemFlagsData::trusted(), &target.convention);
    let pieces: Vec<_> = convention
        .inputs
        .pieces()
        .zip(cells())
        .map(|(it, at)| b.ins().load(it.machine, flags, buffer, at))
        .collect();
    let (arguments, signature) =
        (convention.inputs.pack(&mut b, &pieces), b.import_signature(convention.signature.clone()));
    let call = call(module, &mut b, target.id, signature, &arguments);
    let registers = b.inst_results(call).to_vec();
    for (piece, at) in convention.outputs.unpack(&mut b, &registers).into_iter().zip(cells()) {
        b.ins().store(flags, piece, buffer, at);
    }
    b.ins().return_(&[]);
    b.seal_all_blocks();
    b.finalize(module.target_config());
    module.define_function(id, &mut context).map_err(failure)?;
    Ok(id)
}

//! `llvm.emit_c_interface`: a twin `_mlir_ciface_NAME` of a function, with a signature that C can spell.
//!
//! The twin takes each memref as a pointer to its descriptor, and writes a result that is a struct through
//! a first argument. Whichever of the two has no body of its own calls the other.

use smallvec::SmallVec;
use unbraid_dialects::func;
use unbraid_dialects::llvm::{self, Function};
use unbraid_ir::{Attr, Build, Edit, InsertPoint, Ir, Op, Result, Type, TypedOp, Value, Values};
use unbraid_pipeline::{PassInfo, PassState};

use super::Rewriter;
use super::abi::{Abi, Passing, spread_attributes};
use super::emit::{Extent, stack_slot};
use super::types::{is_memref, pointer};

const REQUEST: &str = "llvm.emit_c_interface";

/// `--llvm-request-c-wrappers`: marks every `func.func` with `llvm.emit_c_interface`.
pub const LLVM_REQUEST_C_WRAPPERS: PassInfo =
    PassInfo::new("llvm-request-c-wrappers", "Asks for a C interface to every function", |_| {
        Ok(Box::new(request))
    });

fn request(ir: &mut Ir, root: Op, _: &mut PassState<'_>) -> Result {
    let functions: Vec<Op> = root.walk(ir).filter(|op| op.is::<func::Func>(ir)).collect();
    functions.into_iter().for_each(|function| ir.set_attribute(function, REQUEST, Attr::UNIT));
    Ok(())
}

/// Whether `function` asks for a twin. One that takes bare pointers needs none.
pub(super) fn is_wanted(ir: &Ir, function: Op, abi: Abi) -> bool {
    function.attribute(ir, REQUEST).is_some() && !abi.is_bare
}

/// Adds the twin of `function`, which was lowered from one with these `inputs` and their `attributes`.
pub(super) fn add(
    rw: &mut Rewriter<'_>,
    function: Function,
    inputs: &[Type],
    passings: &[Passing],
    attributes: Option<Attr>,
) -> Result {
    let in_c = |(&ty, &own): (&Type, &Passing)| if is_memref(rw, ty) { Passing::Indirect } else { own };
    let c_passings: Vec<_> = inputs.iter().zip(passings).map(in_c).collect();
    let result = function.signature(rw).result(rw);
    let written = result.filter(|ty| ty.is::<llvm::Struct>(rw));

    let (mut types, mut counts) = (Vec::from_iter(written.map(|_| pointer(rw))), Vec::new());
    for (&ty, passing) in inputs.iter().zip(&c_passings) {
        let passed = passing.types(rw, ty)?;
        counts.push(passed.len());
        types.extend(passed);
    }
    let name = format!("_mlir_ciface_{}", function.sym_name(rw));
    let signature = llvm::Func::of(rw, &types, result.filter(|_| written.is_none()));
    rw.set_insertion_point(InsertPoint::After(*function));
    let twin = Function::build(rw, &name, signature)?;
    let attributes = spread_attributes(rw, attributes, &counts);
    copy_attributes(rw, function, twin, attributes, written.is_some());

    if function.body(rw).is_empty(rw) {
        function.set_linkage(rw, llvm::Linkage::Private);
        let arguments = enter(rw, function);
        let slot = written.map(|ty| stack_slot(rw, Extent::Known(1), ty)).transpose()?;
        let passed = forward(rw, inputs, &arguments, passings, &c_passings)?;
        let mut result = llvm::Call::to(rw, twin, &[slot.as_slice(), &passed].concat())?.output(rw);
        if let Some((ty, slot)) = written.zip(slot) {
            result = Some(llvm::Load::build(rw, ty, slot)?.result(rw));
        }
        llvm::Return::build(rw, result).map(drop)
    } else {
        let arguments = enter(rw, twin);
        let (slot, arguments) = arguments.split_at(usize::from(written.is_some()));
        let passed = forward(rw, inputs, arguments, &c_passings, passings)?;
        let mut result = llvm::Call::to(rw, function, &passed)?.output(rw);
        if let Some(&slot) = slot.first() {
            result.take().map(|result| llvm::Store::build(rw, result, slot)).transpose()?;
        }
        llvm::Return::build(rw, result).map(drop)
    }
}

fn copy_attributes(
    rw: &mut impl Edit,
    from: Function,
    to: Function,
    arguments: Option<Attr>,
    writes_result: bool,
) {
    /// The properties that describe one function's symbol, signature or body, and not its twin's.
    const OWN: [&str; 7] =
        ["sym_name", "function_type", "linkage", "CConv", "sym_visibility", "memory_effects", "comdat"];
    let ir = rw.ir_mut();
    let own = OWN.map(|name| Function::op_name().property_slot(name));
    for slot in (0..from.properties(ir).len()).filter(|&slot| !own.contains(&Some(slot))) {
        ir.set_property_at(to, slot, from.property_at(ir, slot));
    }
    let shifted = arguments.and_then(|list| list.as_array(ir)).filter(|_| writes_result);
    let shifted = shifted.map(|list| Attr::array(ir, &[&[Attr::EMPTY_DICTIONARY], list].concat()));
    let results = from.property_at(ir, Function::RES_ATTRS_SLOT).filter(|_| !writes_result);
    ir.set_property_at(to, Function::ARG_ATTRS_SLOT, shifted.or(arguments));
    ir.set_property_at(to, Function::RES_ATTRS_SLOT, results);
    ir.set_attributes(to, from.attributes(ir));
}

/// Starts the body of `function`, and returns its arguments.
fn enter(rw: &mut Rewriter<'_>, function: Function) -> Values {
    let entry = function.add_entry_block(rw);
    rw.set_insertion_point(InsertPoint::End(entry));
    entry.arguments(rw).collect()
}

/// Takes `inputs` that were passed one way, and gives what to pass the other way.
fn forward(
    rw: &mut Rewriter<'_>,
    inputs: &[Type],
    mut arguments: &[Value],
    from: &[Passing],
    to: &[Passing],
) -> Result<SmallVec<[Value; 16]>> {
    let mut passed = SmallVec::new();
    for ((&ty, &from), &to) in inputs.iter().zip(from).zip(to) {
        let received;
        (received, arguments) = arguments.split_at(from.types(rw, ty)?.len());
        if from == to {
            passed.extend_from_slice(received);
        } else {
            let pieces = from.receive(rw, ty, received)?;
            passed.extend(to.send(rw, ty, &pieces)?);
        }
    }
    Ok(passed)
}

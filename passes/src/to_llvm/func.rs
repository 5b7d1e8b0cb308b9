//! Lowers `func`. A function is renamed where it stands, and keeps its body.

use smallvec::SmallVec;
use unbraid_conversion::{Adaptor, Conversion, Operands};
use unbraid_dialects::func::{Call, CallIndirect, Constant, Func, Return};
use unbraid_dialects::llvm;
use unbraid_ir::interfaces::{ARGUMENT_ATTRIBUTES, RESULT_ATTRIBUTES};
use unbraid_ir::{
    Attr, Block, Build, Context, Edit, InsertPoint, Op, Result, SymbolTable, Type, TypedOp, Use, Value,
    Values, text,
};

use super::abi::{Abi, Passing, attributes_at, spread_attributes};
use super::emit::symbols;
use super::{Options, Rewriter, c_interface};

/// Adds the patterns of `--convert-func-to-llvm`.
///
/// They heed a function's `llvm.bareptr`, `llvm.emit_c_interface`, `llvm.linkage`, `llvm.readnone` and
/// `func.varargs`. The blocks of its body, other than the first, are converted by the branches to them.
#[doc(alias = "populateFuncToLLVMConversionPatterns")]
pub fn populate_func_patterns(conversion: &mut Conversion) {
    add_patterns(conversion, &Options::default());
}

pub(super) fn add_patterns(conversion: &mut Conversion, options: &Options) {
    let usual = Abi { is_bare: options.bare_pointers };
    conversion
        .pattern("func-func-to-llvm", move |rw, op, _| function(rw, op, usual))
        .generates::<llvm::Function>();
    conversion
        .pattern("func-return-to-llvm", move |rw, op: Return, operands| return_op(rw, op, operands, usual))
        .generates::<llvm::Return>();
    conversion
        .pattern("func-call-to-llvm", move |rw, op: Call, operands| direct_call(rw, op, operands, usual))
        .generates::<llvm::Call>();
    conversion
        .pattern("func-call-indirect-to-llvm", move |rw, op: CallIndirect, operands| {
            indirect_call(rw, op, operands, usual)
        })
        .generates::<llvm::Call>();
    conversion
        .pattern("func-constant-to-llvm", move |rw, op, _| constant(rw, op, usual))
        .generates::<llvm::AddressOf>();
}

/// What a `func.func` becomes.
pub(super) struct Signature<'a> {
    inputs: &'a [Type],
    passings: SmallVec<[Passing; 8]>,
    /// How many values are passed for each input.
    counts: SmallVec<[usize; 8]>,
    pub(super) lowered: llvm::Func,
}

impl<'a> Signature<'a> {
    /// It fails for a function that cannot be lowered.
    pub(super) fn of(rw: &Rewriter<'_>, cx: &'a Context, op: Func, abi: Abi) -> Result<Self> {
        let (inputs, results) =
            op.function_type(rw).as_function(cx).ok_or("its type is not a function type")?;
        let attributes = op.property_at(rw, Func::ARG_ATTRS_SLOT);
        let (mut passings, mut counts, mut passed) =
            (SmallVec::new(), SmallVec::new(), SmallVec::<[Type; 16]>::new());
        for (index, &ty) in inputs.iter().enumerate() {
            let passing = abi.passing(rw, ty, attributes_at(rw, attributes, index));
            let types = passing.types(rw, ty)?;
            passings.push(passing);
            counts.push(types.len());
            passed.extend(types);
        }
        let output =
            abi.results(rw, results)?.map_or_else(|| llvm::Void::new(rw).into(), |packing| packing.ty);
        let is_variadic = op.attribute(rw, "func.varargs") == Some(Attr::TRUE);
        if is_variadic && c_interface::is_wanted(rw, *op, abi) {
            return Err("a variadic function cannot have a C interface".into());
        }
        Ok(Self { inputs, passings, counts, lowered: llvm::Func::new(rw, output, &passed, is_variadic) })
    }
}

fn function(rw: &mut Rewriter<'_>, op: Func, usual: Abi) -> Result {
    use llvm::Function as Lowered;
    let (cx, abi) = (rw.context(), usual.for_function(rw, *op));
    let (signature, body, attributes) =
        (Signature::of(rw, cx, op, abi)?, op.body(rw), op.property_at(rw, Func::ARG_ATTRS_SLOT));
    let mut properties = [None; Lowered::NO_INLINE_SLOT + 1];
    properties[Lowered::SYM_NAME_SLOT] = op.property_at(rw, Func::SYM_NAME_SLOT);
    properties[Lowered::SYM_VISIBILITY_SLOT] = op.property_at(rw, Func::SYM_VISIBILITY_SLOT);
    properties[Lowered::NO_INLINE_SLOT] = op.property_at(rw, Func::NO_INLINE_SLOT);
    properties[Lowered::FUNCTION_TYPE_SLOT] = Some(Attr::from_type(rw, signature.lowered.into()));
    properties[Lowered::ARG_ATTRS_SLOT] = spread_attributes(rw, attributes, &signature.counts);
    properties[Lowered::RES_ATTRS_SLOT] = result_attributes(rw, *op);
    rw.rename_op(op, Lowered::op_name(), &properties);
    adopt_attributes(rw, cx, *op)?;

    let mut next = body.entry(rw);
    while let Some(block) = next {
        if !block.is_used(rw) {
            rw.convert_block_signature(block)?;
        }
        next = block.next(rw);
    }
    if let Some(entry) = body.entry(rw).filter(|_| signature.passings.iter().any(|&it| it != Passing::Pieces))
    {
        receive_arguments(rw, entry, &signature)?;
    }
    if c_interface::is_wanted(rw, *op, abi) {
        c_interface::add(
            rw,
            Lowered::from_op_unchecked(*op),
            signature.inputs,
            &signature.passings,
            attributes,
        )?;
    }
    Ok(())
}

/// The attributes of the only result. Several results become one struct, which has none.
fn result_attributes(rw: &Rewriter<'_>, op: Op) -> Option<Attr> {
    op.property(rw, RESULT_ATTRIBUTES).filter(|list| list.as_array(rw).is_some_and(|list| list.len() == 1))
}

/// Turns the attributes that mean something to an `llvm.func` into its properties.
fn adopt_attributes(rw: &mut Rewriter<'_>, cx: &Context, op: Op) -> Result {
    const NO_MEMORY: &str = "#llvm.memory_effects<other = none, argMem = none, inaccessibleMem = none, \
                             errnoMem = none, targetMem0 = none, targetMem1 = none>";
    for entry in op.attributes(rw).and_then(|all| all.as_dictionary(cx)).unwrap_or_default() {
        let name = entry.name.as_str(cx).unwrap_or_default();
        match name {
            "func.varargs" => {}
            "llvm.linkage" => rw.set_property(op, "linkage", entry.value)?,
            "llvm.readnone" => {
                rw.set_property(op, "memory_effects", text::parse_attribute(cx, NO_MEMORY)?)?
            }
            _ if op.name(rw).property_slot(name).is_some() => rw.set_property(op, name, entry.value)?,
            _ => continue,
        }
        rw.set_attribute(op, name, None);
    }
    Ok(())
}

/// Gives `entry`, whose arguments are all pieces, the arguments that are really passed.
fn receive_arguments(rw: &mut Rewriter<'_>, entry: Block, signature: &Signature<'_>) -> Result {
    let all: Values = entry.arguments(rw).collect();
    let (mut rest, mut arguments, location) = (&all[..], Values::new(), rw.cursor().location);
    rw.at(InsertPoint::Start(entry), |rw| -> Result {
        for (&ty, &passing) in signature.inputs.iter().zip(&signature.passings) {
            let pieces;
            (pieces, rest) = rest.split_at(rw.convert_type(ty)?.len());
            if passing == Passing::Pieces {
                arguments.extend_from_slice(pieces);
                continue;
            }
            let passed = passing.types(rw, ty)?[0];
            let passed = rw.detached_value(entry, passed, location);
            arguments.push(passed);
            for (&old, new) in pieces.iter().zip(passing.receive(rw, ty, &[passed])?) {
                rw.replace_all_uses_with(old, new);
            }
        }
        Ok(())
    })?;
    rw.set_arguments(entry, &arguments);
    Ok(())
}

fn return_op(rw: &mut Rewriter<'_>, op: Return, operands: Adaptor<'_, Return>, usual: Abi) -> Result {
    let function = op.parent_op(rw).filter(|parent| parent.is::<llvm::Function>(rw));
    let abi = usual.for_function(rw, function.ok_or("its function is not lowered")?);
    let value = abi.pack_results(rw, operands.operands.iter())?;
    rw.set_operands(op, value.as_slice());
    rw.rename_op(op, llvm::Return::op_name(), &[]);
    Ok(())
}

/// The function that `reference` names, which is lowered now if its turn has not come yet. An unknown op
/// may have symbols of its own, or see those around it.
fn lowered_function(rw: &mut Rewriter<'_>, reference: Option<Attr>) -> Result<Option<llvm::Function>> {
    let nearest = symbols(rw).ok();
    let find = |rw: &Rewriter<'_>| {
        let outer = |table: &SymbolTable| {
            let owner = table.body().parent_op(rw).filter(|owner| !owner.name(rw).is_known())?;
            SymbolTable::around(rw, owner.block(rw)?)
        };
        std::iter::successors(nearest, outer).find_map(|table| table.resolve(rw, reference?))
    };
    let mut found = find(rw);
    if let Some(waiting) = found.filter(|op| op.is::<Func>(rw)) {
        rw.legalize(waiting)?;
        found = find(rw);
    }
    found.map(|op| op.cast(rw).ok_or("the function that it refers to is not lowered".into())).transpose()
}

fn constant(rw: &mut Rewriter<'_>, op: Constant, usual: Abi) -> Result {
    let (reference, address) = (op.property_at(rw, Constant::VALUE_SLOT), Op::from(op).result(rw));
    if let Some(function) = lowered_function(rw, reference)?
        && !follows(rw, function, address.ty(rw), usual)?
        && !address.uses(rw).all(|place| knows_convention(rw, place))
    {
        let reason =
            "the function has a calling convention of its own, which a call of its address cannot know";
        return Err(reason.into());
    }
    rw.convert_results(op)?;
    rw.rename_op(op, llvm::AddressOf::op_name(), &[reference]);
    Ok(())
}

/// Whether `function`, which had the type `ty`, can be called by the convention `abi`.
fn follows(rw: &Rewriter<'_>, function: llvm::Function, ty: Type, abi: Abi) -> Result<bool> {
    let (inputs, results) = ty.as_function(rw).unwrap_or_default();
    let (lowered, mut passed) = (function.signature(rw), Vec::new());
    for &input in inputs {
        passed.extend(abi.passing(rw, input, None).types(rw, input)?);
    }
    Ok(lowered.inputs(rw) == passed
        && lowered.result(rw) == abi.results(rw, results)?.map(|packing| packing.ty))
}

/// Whether a use of a function's address calls it on the spot, or hands it to code that is linked in later.
fn knows_convention(rw: &Rewriter<'_>, Use { op, index }: Use) -> bool {
    let callee =
        || SymbolTable::around(rw, op.block(rw)?)?.resolve(rw, op.property_at(rw, Call::CALLEE_SLOT)?);
    op.is::<CallIndirect>(rw) && index == 0
        || op.is::<Call>(rw)
            && callee().is_some_and(|callee| callee.regions(rw).all(|body| body.is_empty(rw)))
}

fn direct_call(rw: &mut Rewriter<'_>, op: Call, operands: Adaptor<'_, Call>, usual: Abi) -> Result {
    let (reference, no_inline) = (op.property_at(rw, Call::CALLEE_SLOT), op.no_inline(rw));
    let callee = lowered_function(rw, reference)?;
    call(rw, *op, callee, operands.operands, usual, |rw, result, arguments| {
        let call = match callee {
            Some(callee) => llvm::Call::to(rw, callee, arguments)?,
            None => {
                let name = op.callee(rw).to_owned();
                llvm::Call::build(rw, result, Some(&name), arguments)?
            }
        };
        if no_inline {
            rw.set_property(call, "no_inline", Attr::UNIT)?;
        }
        Ok(call)
    })
}

fn indirect_call(
    rw: &mut Rewriter<'_>,
    op: CallIndirect,
    operands: Adaptor<'_, CallIndirect>,
    usual: Abi,
) -> Result {
    let address = operands.callee.one()?;
    let reference = address.defined_by::<llvm::AddressOf>(rw).and_then(|known| known.property_at(rw, 0));
    let callee = lowered_function(rw, reference)?;
    call(rw, *op, callee, operands.callee_operands, usual, |rw, result, arguments| {
        llvm::Call::build(rw, result, None, &[&[address], arguments].concat())
    })
}

/// Replaces `op` with the call that `build` makes from its result type and its arguments.
fn call(
    rw: &mut Rewriter<'_>,
    op: Op,
    callee: Option<llvm::Function>,
    operands: Operands<'_>,
    usual: Abi,
    build: impl FnOnce(&mut Rewriter<'_>, Option<Type>, &[Value]) -> Result<llvm::Call>,
) -> Result {
    let abi = callee.map_or(usual, |callee| usual.for_function(rw, *callee));
    let declared = callee.and_then(|callee| callee.property_at(rw, llvm::Function::ARG_ATTRS_SLOT));
    let (mut arguments, mut counts) = (SmallVec::<[Value; 16]>::new(), SmallVec::<[usize; 8]>::new());
    for pieces in operands {
        let ty = pieces.original_type();
        let passed =
            abi.passing(rw, ty, attributes_at(rw, declared, arguments.len())).send(rw, ty, &pieces)?;
        counts.push(passed.len());
        arguments.extend(passed);
    }
    let types: SmallVec<[Type; 4]> = op.result_types(rw).collect();
    let packing = abi.results(rw, &types)?;
    let call = build(rw, packing.as_ref().map(|packing| packing.ty), &arguments)?;

    let of_arguments = spread_attributes(rw, op.property(rw, ARGUMENT_ATTRIBUTES), &counts);
    let (of_results, others) = (result_attributes(rw, op), op.attributes(rw));
    rw.set_property_at(call, llvm::Call::ARG_ATTRS_SLOT, of_arguments);
    rw.set_property_at(call, llvm::Call::RES_ATTRS_SLOT, of_results);
    rw.set_attributes(call, others);
    let results = match packing.zip(call.output(rw)) {
        Some((packing, returned)) => abi.unpack_results(rw, &types, &packing, returned)?,
        None => SmallVec::new(),
    };
    rw.replace_op_with_multiple(op, results)
}

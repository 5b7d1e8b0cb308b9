//! Lowers `memref`. The pieces of a memref are ordinary values, so most of this is address arithmetic.

use smallvec::SmallVec;
use unbraid_conversion::{Adaptor, Conversion, Pieces};
use unbraid_dialects::llvm::{self, ICmpPredicate, Linkage, NoWrap};
use unbraid_dialects::memref::{Alloc, Alloca, AssumeAlignment, Cast, Copy, Dealloc, Dim, GetGlobal, Global};
use unbraid_dialects::memref::{Load, Rank, Store};
use unbraid_dialects::{arith, scf};
use unbraid_ir::{
    Attr, BlockPoint, Build, DataLayout, Edit, InsertPoint, Result, Type, TypeKind, TypedOp, Value, Values,
    build, folded, value,
};
use unbraid_patterns::PatternSet;

use super::descriptor::{
    assemble, data_pointer, element_packing, extent_address, from_pointer, is_dense, stated_extents,
};
use super::emit::{Extent, call_external, cast_pointer, free, malloc, spill};
use super::packing::Packing;
use super::types::{index_type, is_unranked, nested_array, pointer};
use super::{MemRefDescriptor, Options, Rewriter};

/// Adds the patterns of `--finalize-memref-to-llvm`.
///
/// `memref.alloc` and `dealloc` call `malloc` and `free`. A `memref.copy` that is not one run of memory
/// calls `memrefCopy`, which is in MLIR's `libmlir_c_runner_utils`.
#[doc(alias = "populateFinalizeMemRefToLLVMConversionPatterns")]
pub fn populate_memref_patterns(conversion: &mut Conversion) {
    super::stages::add_dialect(conversion, "memref", &Options::default());
}

pub(super) fn add_patterns(conversion: &mut Conversion, options: &Options) {
    let reserve: Reserve = if options.aligned_alloc { with_aligned_alloc } else { with_malloc };
    conversion
        .pattern("memref-alloc-to-llvm", move |rw, op: Alloc, operands| alloc(rw, op, operands, reserve))
        .generates::<llvm::Call>();
    conversion.pattern("memref-alloca-to-llvm", alloca).generates::<llvm::Alloca>();
    conversion.pattern("memref-dealloc-to-llvm", dealloc).generates::<llvm::Call>();
    conversion.pattern("memref-load-to-llvm", load).generates::<llvm::Load>();
    conversion.pattern("memref-store-to-llvm", store).generates::<llvm::Store>();
    conversion.pattern("memref-copy-to-llvm", copy).generates::<llvm::Memcpy>();
    conversion.pattern("memref-cast-to-llvm", cast);
    conversion.pattern("memref-dim-to-llvm", dim);
    conversion.pattern("memref-rank-to-llvm", rank);
    conversion.pattern("memref-global-to-llvm", global).generates::<llvm::Global>();
    conversion.pattern("memref-get-global-to-llvm", get_global).generates::<llvm::AddressOf>();
    conversion.pattern("memref-assume-alignment-to-llvm", assume_alignment).generates::<llvm::Assume>();
    super::views::add_patterns(conversion);
    super::accesses::add_patterns(conversion);
}

/// The pieces of a new memref. `reserve` gives its two pointers, from the number and type of its elements.
fn allocate(
    rw: &mut Rewriter<'_>,
    ty: Type,
    dynamic_sizes: &[Value],
    reserve: impl FnOnce(&mut Rewriter<'_>, Extent, Type) -> Result<[Value; 2]>,
) -> Result<Values> {
    let element = element_packing(rw, ty)?.ty;
    let TypeKind::MemRef { shape: Some(shape), layout: None, .. } = ty.kind(rw) else {
        let extents = stated_extents(rw, ty).unwrap_or_default();
        let count = span(&extents).ok_or("a layout must be static and run forwards to be allocated")?;
        let pointers = reserve(rw, Extent::Known(count), element)?;
        return assemble(rw, pointers, extents.into_iter().map(Extent::Known));
    };
    let mut given = dynamic_sizes.iter().copied();
    let size = |&stated: &i64| match stated {
        Type::DYNAMIC => given.next().map(Extent::Value),
        _ => Some(Extent::Known(stated)),
    };
    let sizes: SmallVec<[Extent; 4]> =
        shape.iter().map(size).collect::<Option<_>>().ok_or("a size is missing")?;
    let (mut strides, mut count) = (sizes.clone(), Extent::Known(1));
    for (stride, &size) in strides.iter_mut().zip(&sizes).rev() {
        *stride = count;
        count = count.times(rw, size)?;
    }
    let pointers = reserve(rw, count, element)?;
    assemble(rw, pointers, [Extent::Known(0)].into_iter().chain(sizes).chain(strides))
}

/// How many elements an allocation needs for an offset, sizes and strides, none of which may be negative.
fn span(extents: &[i64]) -> Option<i64> {
    let (&offset, rest) = extents.split_first().filter(|_| extents.iter().all(|&extent| extent >= 0))?;
    let (sizes, strides) = rest.split_at(rest.len() / 2);
    let widen =
        |end: i64, (size, stride): (&i64, &i64)| end.checked_add((size - 1).max(0).checked_mul(*stride)?);
    sizes.iter().zip(strides).try_fold(offset.checked_add(1)?, widen)
}

/// Gives the allocated and the aligned pointer for a number of bytes, with an alignment if one is needed.
type Reserve = fn(&mut Rewriter<'_>, Type, Value, Option<i64>) -> Result<[Value; 2]>;

/// What `malloc` aligns to, which does for any scalar.
const MALLOC_ALIGNMENT: i64 = 16;

fn alloc(rw: &mut Rewriter<'_>, op: Alloc, operands: Adaptor<'_, Alloc>, reserve: Reserve) -> Result {
    let ty = op.memref(rw).ty(rw);
    let pieces = allocate(rw, ty, operands.dynamic_sizes.one_each()?, |rw, count, element| {
        let (data, bytes) = (data_pointer(rw, ty)?.into(), count.bytes(rw, element)?);
        // No target aligns a vector to more than its size, rounded up to a power of two.
        let natural = DataLayout::default().alignment(rw, element).map(|bytes| bytes as i64);
        let asked = op.alignment(rw).map(|bytes| bytes as i64).filter(|&bytes| bytes > 1);
        let is_vector = ty.element(rw).is_some_and(|ty| ty.shape(rw).is_some());
        reserve(rw, data, bytes, asked.or(natural.filter(|&bytes| is_vector || bytes > MALLOC_ALIGNMENT)))
    })?;
    rw.replace_op(op, pieces)
}

fn with_malloc(
    rw: &mut Rewriter<'_>,
    data: Type,
    bytes: Value,
    alignment: Option<i64>,
) -> Result<[Value; 2]> {
    let padded = Extent::Value(bytes).plus(rw, Extent::Known(alignment.unwrap_or(0)))?.value(rw)?;
    let allocated = malloc(rw, padded)?;
    let (allocated, index) = (cast_pointer(rw, allocated, data)?, index_type(rw));
    let Some(alignment) = alignment else { return Ok([allocated; 2]) };
    let address = llvm::PtrToInt::build(rw, index, allocated)?.result(rw);
    let gap = gap_to_multiple(rw, address, alignment)?;
    Ok([allocated, Extent::Value(gap).past(rw, allocated, Type::I8, NoWrap::NONE)?])
}

/// `aligned_alloc` takes only a size that is a multiple of the alignment.
fn with_aligned_alloc(
    rw: &mut Rewriter<'_>,
    data: Type,
    bytes: Value,
    alignment: Option<i64>,
) -> Result<[Value; 2]> {
    let (alignment, plain) = (alignment.unwrap_or(MALLOC_ALIGNMENT), pointer(rw));
    let gap = gap_to_multiple(rw, bytes, alignment)?;
    let arguments = [Extent::Known(alignment).value(rw)?, llvm::Add::build(rw, bytes, gap)?.result(rw)];
    let allocated = call_external(rw, "aligned_alloc", &arguments, Some(plain))?.result(rw);
    Ok([cast_pointer(rw, allocated, data)?; 2])
}

/// What to add to `number` to reach a multiple of `step`.
fn gap_to_multiple(rw: &mut Rewriter<'_>, number: Value, step: i64) -> Result<Value> {
    let step = Extent::Known(step).value(rw)?;
    value!(rw, llvm::URem(llvm::Sub(step, llvm::URem(number, step)), step))
}

fn alloca(rw: &mut Rewriter<'_>, op: Alloca, operands: Adaptor<'_, Alloca>) -> Result {
    let ty = op.memref(rw).ty(rw);
    let pieces = allocate(rw, ty, operands.dynamic_sizes.one_each()?, |rw, count, element| {
        let (data, count, alignment) = (data_pointer(rw, ty)?, count.value(rw)?, op.alignment(rw));
        let alignment = alignment.filter(|&alignment| alignment != 0);
        Ok([llvm::Alloca::build_with(rw, data.into(), count, element, alignment, false)?.result(rw); 2])
    })?;
    rw.replace_op(op, pieces)
}

fn dealloc(rw: &mut Rewriter<'_>, op: Dealloc, operands: Adaptor<'_, Dealloc>) -> Result {
    let (memref, ty) = (operands.memref, operands.memref.original_type());
    let allocated = if is_unranked(rw, ty) {
        let ([_, descriptor], data) = (memref.exactly()?, data_pointer(rw, ty)?);
        llvm::Load::build(rw, data.into(), descriptor)?.result(rw)
    } else {
        MemRefDescriptor::new(rw, memref)?.allocated
    };
    free(rw, allocated)?;
    rw.erase_op(op);
    Ok(())
}

fn load(rw: &mut Rewriter<'_>, op: Load, operands: Adaptor<'_, Load>) -> Result {
    let memref = MemRefDescriptor::new(rw, operands.memref)?;
    let (address, element) =
        (memref.element_address(rw, operands.indices.one_each()?)?, element_packing(rw, memref.ty)?);
    let (alignment, nontemporal, plain) =
        (op.alignment(rw), op.nontemporal(rw) == Some(true), llvm::AtomicOrdering::NotAtomic);
    let loaded =
        llvm::Load::build_with(rw, element.ty, address, alignment, false, nontemporal, false, plain)?
            .result(rw);
    let pieces = element.unpack(rw, loaded)?;
    rw.replace_op(op, pieces)
}

fn store(rw: &mut Rewriter<'_>, op: Store, operands: Adaptor<'_, Store>) -> Result {
    let memref = MemRefDescriptor::new(rw, operands.memref)?;
    let address = memref.element_address(rw, operands.indices.one_each()?)?;
    let value = element_packing(rw, memref.ty)?.pack(rw, &operands.value)?;
    let mut properties = [None; llvm::Store::NONTEMPORAL_SLOT + 1];
    properties[llvm::Store::ALIGNMENT_SLOT] = op.property_at(rw, Store::ALIGNMENT_SLOT);
    properties[llvm::Store::NONTEMPORAL_SLOT] = (op.nontemporal(rw) == Some(true)).then_some(Attr::UNIT);
    rw.set_operands(op, &[value, address]);
    rw.set_attributes(op, None);
    rw.rename_op(op, llvm::Store::op_name(), &properties);
    Ok(())
}

fn copy(rw: &mut Rewriter<'_>, op: Copy, operands: Adaptor<'_, Copy>) -> Result {
    let (source, target) = (operands.source, operands.target);
    let element = element_packing(rw, source.original_type())?.ty;
    if is_dense(rw, source.original_type()) && is_dense(rw, target.original_type()) {
        let (source, target) = (MemRefDescriptor::new(rw, source)?, MemRefDescriptor::new(rw, target)?);
        let mut count = Extent::Known(1);
        for dimension in 0..source.sizes.len() {
            let size = source.size(rw, dimension);
            count = count.times(rw, size)?;
        }
        let (from, to) = (source.element_address(rw, &[])?, target.element_address(rw, &[])?);
        let bytes = count.bytes(rw, element)?;
        llvm::Memcpy::build(rw, to, from, bytes, false)?;
    } else {
        let (ty, index) = (pointer(rw), index_type(rw));
        let mark = llvm::StackSave::build(rw, ty)?.result(rw);
        let mut arguments = Values::from_slice(&[Extent::Known(1).bytes(rw, element)?]);
        for memref in [source, target] {
            let pieces = forget_rank(rw, memref)?;
            let packed = Packing::new(rw, Type::NONE, &[index, ty]).pack(rw, &pieces)?;
            arguments.push(spill(rw, packed)?);
        }
        call_external(rw, "memrefCopy", &arguments, None)?;
        llvm::StackRestore::build(rw, mark)?;
    }
    rw.erase_op(op);
    Ok(())
}

/// The pieces of any memref as an unranked one.
fn forget_rank(rw: &mut Rewriter<'_>, memref: Pieces<'_>) -> Result<[Value; 2]> {
    let Some(rank) = memref.original_type().shape(rw).map(<[i64]>::len) else { return memref.exactly() };
    let packed = Packing::of(rw, memref.original_type())?.pack(rw, &memref)?;
    Ok([Extent::Known(rank as i64).value(rw)?, spill(rw, packed)?])
}

fn cast(rw: &mut Rewriter<'_>, op: Cast, operands: Adaptor<'_, Cast>) -> Result {
    let (source, to) = (operands.source, op.dest(rw).ty(rw));
    let pieces = if is_unranked(rw, to) {
        Values::from_slice(&forget_rank(rw, source)?)
    } else if is_unranked(rw, source.original_type()) {
        let ([_, descriptor], packing) = (source.exactly()?, Packing::of(rw, to)?);
        let packed = llvm::Load::build(rw, packing.ty, descriptor)?.result(rw);
        packing.unpack(rw, packed)?
    } else {
        Values::from_slice(&source)
    };
    rw.replace_op(op, pieces)
}

fn dim(rw: &mut Rewriter<'_>, op: Dim, operands: Adaptor<'_, Dim>) -> Result {
    let (source, index) = (operands.source, operands.index.one()?);
    if is_unranked(rw, source.original_type()) {
        let ([_, descriptor], ty) = (source.exactly()?, index_type(rw));
        let address = extent_address(rw, source.original_type(), descriptor, index)?;
        let size = llvm::Load::build(rw, ty, address)?;
        return rw.replace_op(op, size);
    }
    let memref = MemRefDescriptor::new(rw, source)?;
    let known = match Extent::of(rw, index) {
        Extent::Known(number) => Some(number),
        Extent::Value(_) => op.index(rw).constant(rw).and_then(|original| original.as_i64(rw)),
    };
    let known = known.and_then(|number| usize::try_from(number).ok());
    if let Some(dimension) = known.filter(|&dimension| dimension < memref.sizes.len()) {
        let size = memref.size(rw, dimension).value(rw)?;
        return rw.replace_op(op, size);
    }
    let mut chosen = *memref.sizes.first().ok_or("a memref of rank 0 has no dimensions")?;
    for (dimension, &size) in (0..).zip(memref.sizes).skip(1) {
        let dimension = Extent::Known(dimension).value(rw)?;
        let is_meant = llvm::ICmp::build(rw, ICmpPredicate::Eq, index, dimension)?.result(rw);
        chosen = llvm::Select::build(rw, is_meant, size, chosen)?.result(rw);
    }
    rw.replace_op(op, chosen)
}

fn rank(rw: &mut Rewriter<'_>, op: Rank, operands: Adaptor<'_, Rank>) -> Result {
    let rank = match operands.memref.original_type().shape(rw) {
        Some(shape) => Extent::Known(shape.len() as i64).value(rw)?,
        None => operands.memref.exactly::<2>()?[0],
    };
    rw.replace_op(op, rank)
}

/// A global and its uses ask this alike, so that they are lowered together or not at all.
fn check_global_layout(cx: &unbraid_ir::Context, ty: Type) -> Result {
    if !is_dense(cx, ty) || ty.strides_and_offset(cx).is_some_and(|(_, offset)| offset != 0) {
        return Err(
            "the elements of a global are stored in row-major order, and its layout says otherwise".into()
        );
    }
    Ok(())
}

fn global(rw: &mut Rewriter<'_>, op: Global, _: Adaptor<'_, Global>) -> Result {
    let (cx, ty) = (&rw.context().clone(), op.ty(rw));
    rw.convert_type(ty)?;
    check_global_layout(cx, ty)?;
    let shape = ty.shape(cx).unwrap_or_default();
    let storage = nested_array(cx, shape, element_packing(rw, ty)?.ty);
    let is_uninitialized = op.initial_value(rw) == Some(Attr::UNIT);
    let value = op.initial_value(rw).filter(|_| !is_uninitialized);
    let value = value.map(|value| value.as_splat(cx).filter(|_| shape.is_empty()).unwrap_or(value));
    let linkage = if matches!(op.sym_visibility(rw), None | Some("public")) {
        Linkage::External
    } else {
        Linkage::Private
    };
    let (name, space) = (op.symbol_name(rw), data_pointer(rw, ty)?.address_space(cx));
    let (is_constant, alignment) = (op.constant(rw), op.alignment(rw));

    let new = llvm::Global::build(
        rw,
        name.and_then(|name| name.as_str(cx)).unwrap_or_default(),
        storage,
        linkage,
        value,
    )?;
    new.set_constant(rw, is_constant);
    new.set_alignment(rw, alignment);
    new.set_addr_space(rw, Some(space));
    rw.erase_op(op);
    if is_uninitialized {
        let start = BlockPoint::Start(new.initializer(rw));
        let block = rw.create_block(start, &[]);
        rw.set_insertion_point(InsertPoint::End(block));
        let undefined = llvm::Undef::build(rw, storage)?.result(rw);
        llvm::Return::build(rw, Some(undefined))?;
    }
    Ok(())
}

fn get_global(rw: &mut Rewriter<'_>, op: GetGlobal, _: Adaptor<'_, GetGlobal>) -> Result {
    let (ty, name) = (op.result(rw).ty(rw), op.global(rw).to_owned());
    check_global_layout(rw, ty)?;
    let data = data_pointer(rw, ty)?;
    let address = llvm::AddressOf::build(rw, data.into(), &name)?.result(rw);
    let pieces = from_pointer(rw, ty, address)?;
    rw.replace_op(op, pieces)
}

fn assume_alignment(
    rw: &mut Rewriter<'_>,
    op: AssumeAlignment,
    operands: Adaptor<'_, AssumeAlignment>,
) -> Result {
    let address = MemRefDescriptor::new(rw, operands.memref)?.element_address(rw, &[])?;
    let always = llvm::Constant::build(rw, Type::I1, Attr::TRUE)?.result(rw);
    let (alignment, tag) = (Extent::Known(op.alignment(rw).into()).value(rw)?, Attr::string(rw, "align"));
    llvm::Assume::build_with(rw, always, &[&[address, alignment]], Some(&[tag]))?;
    rw.replace_op(op, operands.memref)
}

/// Makes loops of a copy that is not one run of memory, so that it needs no library.
pub(super) fn add_copy_expansion(patterns: &mut PatternSet) {
    patterns.add("memref-copy-to-loops", |rw, op: Copy| {
        let (source, target) = (op.source(rw), op.target(rw));
        let types = [source.ty(rw), target.ty(rw)];
        let [Some(rank), Some(_)] = types.map(|ty| ty.rank(rw)) else { return Err("it is unranked".into()) };
        if types.iter().all(|&ty| is_dense(rw, ty)) {
            return Err("it is one run of memory".into());
        }
        let (zero, one) =
            (value!(rw, arith::Constant::index(rw, 0))?, value!(rw, arith::Constant::index(rw, 1))?);
        let mut indices = Values::new();
        for dimension in 0..rank as i64 {
            let size = folded!(rw, Dim(source, arith::Constant::index(rw, dimension)))?;
            let nest = scf::For::over(rw, zero, size, one, &[], |_, _, _| Ok(Values::new()))?;
            let body = nest.body(rw);
            indices.push(nest.induction_var(rw));
            rw.set_insertion_point(InsertPoint::Start(body));
        }
        build!(rw, Store(Load(source, &indices), target, &indices))?;
        rw.erase_op(op);
        Ok(())
    });
}

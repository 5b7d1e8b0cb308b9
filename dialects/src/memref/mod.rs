//! Allocating, reading and writing buffers of the builtin `memref<...>` type.
//!
//! A view, such as [`SubView`], names the same memory under another type. Its `of` works out that type.

mod build;
mod fold;
mod fold_views;
mod global;
mod layout;
pub(crate) mod syntax;
pub(crate) mod verify;
mod verify_views;

use unbraid_ir::interfaces::Effect::{Allocate, Free, Read, Write};
use unbraid_ir::interfaces::{
    MemoryEffects, RegionBranchLike, RegionFlow, ReturnLike, Speculatable, SymbolUser,
};
use unbraid_ir::mixed::{parse_dynamic_index_list, print_dynamic_index_list};
use unbraid_ir::{AffineMap, Type, TypeKind, dialect};

pub use self::build::{Transfer, size};
#[cfg(feature = "affine")]
pub(crate) use self::fold::{given_size, look_through_cast};
pub use self::layout::strides_and_offset;
use crate::arith;
use crate::checks::{constraint, is_integer_or_index, is_signless_integer};
use crate::shapes::SliceLike;

constraint! {
    /// What can be indexed.
    Ranked "a ranked memref" |cx, ty| matches!(ty.kind(cx), TypeKind::MemRef { shape: Some(_), .. });
    /// What a global can hold.
    Static "a memref of static shape" |cx, ty| {
        matches!(ty.kind(cx), TypeKind::MemRef { shape: Some(shape), .. } if !shape.contains(&Type::DYNAMIC))
    };
    /// What has an offset, and a stride for each dimension.
    Strided "a strided memref" |cx, ty| ty.strides_and_offset(cx).is_some();
    /// What can grow.
    Row "a memref of one dimension" |cx, ty| matches!(ty.kind(cx), TypeKind::MemRef { shape: Some([_]), .. });
    /// What can be viewed as any elements.
    Bytes "a memref of `i8` of one dimension" |cx, ty| Row::accepts(cx, ty) && ty.element(cx) == Some(Type::I8);
    /// What holds a shape.
    Sizes "a memref of integers of one dimension" |cx, ty| {
        Row::accepts(cx, ty) && is_integer_or_index(cx, ty.element_or_self(cx))
    };
    /// What can be changed in one step.
    Atom "a signless integer or a float" |cx, ty| is_signless_integer(cx, ty) || ty.as_float(cx).is_some();
}

dialect! {
    /// The `memref` dialect.
    #[open]
    dialect memref {
        register = |registry| {
            fold::register(registry);
            crate::meaning::buffers::register(registry);
            #[cfg(feature = "transforms")]
            crate::middle_end::register_memref(registry);
        };
        materialize_constant = arith::materialize;
    }

    /// Allocates a buffer on the heap. It takes a size for each `?` in the shape, and a value for each
    /// symbol in the layout.
    #[allocates]
    op Alloc(dynamic_sizes: [Index], symbol_operands: [Index], #[attr] alignment: Option<u64>) -> (memref: Ranked) {
        format "`(` $dynamic_sizes `)` (`` `[` $symbol_operands^ `]`)? attr-dict `:` type($memref)";
        verify = verify::alloc;
        implements MemoryEffects::on(&[(Allocate, "memref")]);
        result_name = |_, _, _, name| name.push_str("alloc");
    }

    /// Allocates a buffer on the stack, as [`Alloc`] does on the heap.
    #[allocates]
    op Alloca(dynamic_sizes: [Index], symbol_operands: [Index], #[attr] alignment: Option<u64>) -> (memref: Ranked) {
        format "`(` $dynamic_sizes `)` (`` `[` $symbol_operands^ `]`)? attr-dict `:` type($memref)";
        verify = verify::alloca;
        implements MemoryEffects::on(&[(Allocate, "memref")]);
        result_name = |_, _, _, name| name.push_str("alloca");
    }

    /// Frees a buffer that [`Alloc`] made.
    #[frees]
    op Dealloc(memref: MemRef) {
        format "$memref attr-dict `:` type($memref)";
        fold = fold::dealloc;
        implements MemoryEffects::on(&[(Free, "memref")]);
    }

    /// Reads one element.
    #[reads]
    op Load(
        memref: Ranked,
        indices: [Index],
        #[attr] nontemporal: Option<bool>,
        #[attr] alignment: Option<u64>,
    ) -> (result: Any) {
        infer type(result) = |cx, memref| memref.element(cx);
        format "$memref `[` $indices `]` attr-dict `:` type($memref)";
        verify = verify::load;
        fold = fold::load;
        implements MemoryEffects::on(&[(Read, "memref")]);
    }

    /// Writes one element.
    #[writes]
    op Store(
        value: Any,
        memref: Ranked,
        indices: [Index],
        #[attr] nontemporal: Option<bool>,
        #[attr] alignment: Option<u64>,
    ) {
        infer type(value) = |cx, memref| memref.element(cx);
        format "$value `,` $memref `[` $indices `]` attr-dict `:` type($memref)";
        verify = verify::store;
        fold = fold::store;
        implements MemoryEffects::on(&[(Write, "memref")]);
    }

    /// Copies all elements to a buffer of the same shape, whose layout may differ.
    #[reads]
    #[writes]
    op Copy(source: MemRef, target: MemRef) {
        format "$source `,` $target attr-dict `:` type($source) `to` type($target)";
        verify = verify::copy;
        fold = fold::copy;
        implements MemoryEffects::on(&[(Read, "source"), (Write, "target")]);
    }

    /// The same buffer, under a type that says more or less about its shape and layout.
    #[pure]
    op Cast(source: MemRef) -> (dest: MemRef) {
        format "$source attr-dict `:` type($source) `to` type($dest)";
        verify = verify::cast;
        result_name = |_, _, _, name| name.push_str("cast");
        fold = fold::cast;
    }

    /// The size of one dimension.
    #[no_effects]
    op Dim(source: MemRef, index: Index) -> (result: Index) {
        format "attr-dict $source `,` $index `:` type($source)";
        verify = verify::dim;
        result_name = |_, _, _, name| name.push_str("dim");
        fold = fold::dim;
        implements Speculatable::when(fold::is_dimension_known);
    }

    /// The number of dimensions.
    #[pure]
    op Rank(memref: MemRef) -> (result: Index) {
        format "$memref attr-dict `:` type($memref)";
        fold = fold::rank;
    }

    /// A buffer that lasts as long as the program. Its `initial_value` is a tensor of elements, or `unit`
    /// to leave it uninitialized. Without one it is defined elsewhere.
    #[symbol]
    op Global(
        #[attr] sym_name: str,
        #[attr] sym_visibility: Option<str>,
        #[attr(name = "type")] ty: Type,
        #[attr] initial_value: Option<Attr>,
        #[attr] constant: Unit,
        #[attr] alignment: Option<u64>,
    ) {
        parse = global::parse;
        print = global::print;
        verify = global::verify;
    }

    /// The buffer of a [`Global`].
    #[pure]
    op GetGlobal(#[attr(name = "name")] global: Symbol) -> (result: Static) {
        implements SymbolUser::new(global::verify_use);
        format "$global `:` type($result) attr-dict";
    }

    /// The same buffer, with the promise that its address is a multiple of `alignment`.
    #[pure]
    op AssumeAlignment(memref: Ranked, #[attr] alignment: u32) -> (result: Ranked) {
        same type(memref, result);
        format "$memref `,` $alignment attr-dict `:` type($memref)";
        verify = verify::assume_alignment;
        result_name = |_, _, _, name| name.push_str("assume_align");
        fold = fold::assume_alignment;
    }

    /// The same buffers, with the promise that no two of them overlap.
    #[pure]
    op DistinctObjects(operands: [Ranked]) -> (results: [Ranked]) {
        same type(operands, results);
        format "$operands attr-dict `:` type($operands)";
        verify = verify::distinct_objects;
    }

    /// A buffer of another length that starts with the elements of `source`, which must not be used again.
    #[reads]
    #[allocates]
    #[frees]
    op Realloc(source: Row, size: Option<Index>, #[attr] alignment: Option<u64>) -> (result: Row) {
        implements MemoryEffects::on(&[(Read, "source"), (Free, "source"), (Allocate, "result")]);
        format "$source (`(` $size^ `)`)? attr-dict `:` type($source) `to` type($result)";
        verify = verify::realloc;
    }

    /// Runs a region once, and then frees all that [`Alloca`] made in it.
    #[recursive_effects]
    #[single_block]
    op AllocaScope(#[region] region: Region) -> (results: [Any]) {
        implements RegionBranchLike::new();
        implements RegionFlow::ONCE;
        parse = syntax::parse_alloca_scope;
        print = syntax::print_alloca_scope;
        verify = verify::alloca_scope;
    }

    /// Ends an [`AllocaScope`], and gives it its results.
    #[pure]
    #[terminator]
    op AllocaScopeReturn = "alloca_scope.return" (operands: [Any]) {
        implements ReturnLike::new("operands");
        format "attr-dict ($operands^ `:` type($operands))?";
        verify = |ir, op| crate::checks::inside::<AllocaScope>(ir, *op).map(drop);
    }

    /// A view of a [slice](crate::shapes::Slice). Its type may leave out dimensions of size 1.
    #[pure]
    op SubView = "subview" (
        source: Strided,
        offsets: [Index],
        sizes: [Index],
        strides: [Index],
        #[attr] static_offsets: [i64],
        #[attr] static_sizes: [i64],
        #[attr] static_strides: [i64],
    ) -> (result: Strided) {
        implements SliceLike::new(1);
        format "$source `` custom<DynamicIndexList>($offsets, $static_offsets)
            custom<DynamicIndexList>($sizes, $static_sizes) custom<DynamicIndexList>($strides, $static_strides)
            attr-dict `:` type($source) `to` type($result)";
        verify = verify_views::subview;
        result_name = |_, _, _, name| name.push_str("subview");
        fold = fold_views::subview;
    }

    /// The allocation of `source` with a new offset, sizes and strides. The offset counts from the
    /// allocation's start, and not from that of `source`.
    #[pure]
    op ReinterpretCast(
        source: MemRef,
        offsets: [Index],
        sizes: [Index],
        strides: [Index],
        #[attr] static_offsets: [i64],
        #[attr] static_sizes: [i64],
        #[attr] static_strides: [i64],
    ) -> (result: Strided) {
        implements SliceLike::new(1);
        format "$source `to` `offset` `` `:` custom<DynamicIndexList>($offsets, $static_offsets)
            `` `,` `sizes` `` `:` custom<DynamicIndexList>($sizes, $static_sizes)
            `` `,` `strides` `` `:` custom<DynamicIndexList>($strides, $static_strides)
            attr-dict `:` type($source) `to` type($result)";
        verify = verify_views::reinterpret_cast;
        result_name = |_, _, _, name| name.push_str("reinterpret_cast");
        fold = fold_views::reinterpret_cast;
    }

    /// A view in which each dimension is split into a group of dimensions.
    #[pure]
    op ExpandShape(
        source: Strided,
        #[attr] reassociation: [Attr],
        output_shape: [Index],
        #[attr] static_output_shape: [i64],
    ) -> (result: Strided) {
        format "$source $reassociation `output_shape` custom<DynamicIndexList>($output_shape, $static_output_shape)
            attr-dict `:` type($source) `into` type($result)";
        verify = verify_views::expand_shape;
        result_name = |_, _, _, name| name.push_str("expand_shape");
        fold = fold_views::expand_shape;
    }

    /// A view in which each group of dimensions, which must be contiguous, is merged into one.
    #[pure]
    op CollapseShape(source: Strided, #[attr] reassociation: [Attr]) -> (result: Strided) {
        format "$source $reassociation attr-dict `:` type($source) `into` type($result)";
        verify = verify_views::collapse_shape;
        result_name = |_, _, _, name| name.push_str("collapse_shape");
        fold = fold_views::collapse_shape;
    }

    /// A view of a contiguous buffer, with the sizes that `shape` holds.
    #[reads]
    op Reshape(source: MemRef, shape: Sizes) -> (result: MemRef) {
        implements MemoryEffects::on(&[(Read, "shape")]);
        format "$source `(` $shape `)` attr-dict `:` functional-type(operands, results)";
        verify = verify_views::reshape;
        result_name = |_, _, _, name| name.push_str("reshape");
    }

    /// A view whose dimensions are those of `source` that the results of `permutation` name.
    #[pure]
    op Transpose(source: Strided, #[attr] permutation: AffineMap) -> (result: Strided) {
        parse = syntax::parse_transpose;
        print = syntax::print_transpose;
        verify = verify_views::transpose;
        result_name = |_, _, _, name| name.push_str("transpose");
        fold = fold_views::transpose;
    }

    /// A view of bytes as other elements, from `byte_shift` on. It takes a size for each `?` in its shape.
    #[pure]
    op View(source: Bytes, byte_shift: Index, sizes: [Index]) -> (result: Ranked) {
        format "$source `[` $byte_shift `]` `` `[` $sizes `]` attr-dict `:` type($source) `to` type($result)";
        verify = verify_views::view;
        result_name = |_, _, _, name| name.push_str("view");
        fold = fold_views::view;
    }

    /// The same buffer, addressed through another memory space.
    #[pure]
    op MemorySpaceCast(source: MemRef) -> (dest: MemRef) {
        format "$source attr-dict `:` type($source) `to` type($dest)";
        verify = verify_views::memory_space_cast;
        result_name = |_, _, _, name| name.push_str("memspacecast");
        fold = fold_views::memory_space_cast;
    }

    /// Takes a memref apart: its allocation, its offset, and as `dimensions` all sizes and then all strides.
    #[pure]
    op ExtractStridedMetadata(source: Strided) -> (base_buffer: Ranked, offset: Index, dimensions: [Index]) {
        infer type(base_buffer) = |cx, source| layout::base(cx, source);
        infer type(dimensions) = |cx, source| source.rank(cx).map(|rank| vec![Type::INDEX; 2 * rank]);
        format "$source `:` type($source) `->` type(results) attr-dict";
        result_name = syntax::name_metadata;
        fold = |ir, op| fold::look_through_cast(ir, *op, 0);
    }

    /// The address that the offset counts from.
    #[pure]
    op ExtractAlignedPointerAsIndex(source: MemRef) -> (aligned_pointer: Index) {
        format "$source `:` type($source) `->` type($aligned_pointer) attr-dict";
        result_name = |_, _, _, name| name.push_str("intptr");
    }

    /// How two numbers are combined, by [`AtomicRMW`] or in a reduction.
    enum AtomicRMWKind: i64 {
        AddF = 0 "addf", AddI = 1 "addi", AndI = 2 "andi", Assign = 3 "assign", MaximumF = 4 "maximumf",
        MaxNumF = 5 "maxnumf", MaxS = 6 "maxs", MaxU = 7 "maxu", MinimumF = 8 "minimumf", MinNumF = 9 "minnumf",
        MinS = 10 "mins", MinU = 11 "minu", MulF = 12 "mulf", MulI = 13 "muli", OrI = 14 "ori", XOrI = 15 "xori",
    }

    /// Combines an element with `value` in one step, and gives what the element was before.
    #[reads]
    #[writes]
    op AtomicRMW = "atomic_rmw" (#[attr] kind: AtomicRMWKind, value: Atom, memref: Ranked, indices: [Index])
        -> (result: Atom)
    {
        same type(value, result);
        infer type(value) = |cx, memref| memref.element(cx);
        format "$kind $value `,` $memref `[` $indices `]` attr-dict `:` `(` type($value) `,` type($memref) `)`
            `->` type($result)";
        verify = verify::atomic_rmw;
        fold = |ir, op| fold::look_through_cast(ir, *op, 1);
    }

    /// Replaces an element with what `body` makes of it, in one step. The body may run many times, and has no effects.
    #[reads]
    #[writes]
    #[single_block]
    op GenericAtomicRMW = "generic_atomic_rmw" (memref: Ranked, indices: [Index], #[region] body: Region)
        -> (result: Atom)
    {
        infer type(result) = |cx, memref| memref.element(cx);
        format "$memref `[` $indices `]` `:` type($memref) $body attr-dict";
        verify = verify::generic_atomic_rmw;
    }

    /// Ends a [`GenericAtomicRMW`] with the new element.
    #[pure]
    #[terminator]
    op AtomicYield(value: Any) {
        format "$value attr-dict `:` type($value)";
        verify = |ir, op| crate::checks::inside::<GenericAtomicRMW>(ir, *op).map(drop);
    }

    /// Asks for an element to be brought into a cache. The `locality` goes from 0, for none, to 3.
    op Prefetch(
        memref: Ranked,
        indices: [Index],
        #[attr(name = "isWrite")] is_write: bool,
        #[attr(name = "localityHint")] locality: u32,
        #[attr(name = "isDataCache")] is_data_cache: bool,
    ) {
        parse = syntax::parse_prefetch;
        print = syntax::print_prefetch;
        verify = verify::prefetch;
        fold = |ir, op| fold::look_through_cast(ir, *op, 0);
    }

    /// Starts a copy that runs by itself. [`transfer`](Self::transfer) names its operands.
    op DmaStart(operands: [Any]) {
        parse = syntax::parse_dma_start;
        print = syntax::print_dma_start;
        verify = verify::dma_start;
    }

    /// Waits for the [`DmaStart`] that has the same element of `tag`.
    op DmaWait(tag: Ranked, tag_indices: [Index], count: Index) {
        format "$tag `[` $tag_indices `]` `,` $count attr-dict `:` type($tag)";
        verify = verify::dma_wait;
        fold = |ir, op| fold::look_through_cast(ir, *op, 0);
    }
}

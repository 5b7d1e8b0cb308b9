//! Ops on the builtin `vector<...>` type, of any rank and with scalable dimensions.
//!
//! Two interfaces describe whole families: [`Rearrangement`] for the ops that only move elements, and
//! [`Maskable`] for those that a [`Mask`] can hold.

mod build;
mod canonicalize;
mod contract;
mod evaluate;
mod execute;
mod fold;
pub(crate) mod intrinsics;
mod lists;
mod mask;
mod memory;
mod rearrange;
mod shape;
mod transfer;
mod verify;

use unbraid_ir::interfaces::{Effect, MemoryEffects};
use unbraid_ir::mixed::{parse_dynamic_index_list, print_dynamic_index_list};
use unbraid_ir::{AffineMap, Type, TypeKind, dialect};

pub use self::lists::List;
use self::lists::{Bools, Integers, IteratorTypes, Maps};
pub use self::mask::{Maskable, is_masked};
pub use self::rearrange::{Origin, Rearrangement};
use self::shape::is_vector;
pub use self::shape::{
    Dimension, Dimensions, MAX_ELEMENTS, Position, dimensions, flat_index, part_type, positions, type_of,
};
pub use self::transfer::Transfer;
use crate::arith::{self, FastMath};
use crate::checks::constraint;

/// In a position or in the mask of a [`Shuffle`], it selects poison.
pub const POISON_INDEX: i64 = -1;

constraint! {
    Ranked "a vector of rank 1 or more" |cx, ty| is_vector(cx, ty) && ty.rank(cx) != Some(0);
    Fixed "a vector with no scalable dimension" |cx, ty| is_vector(cx, ty) && !ty.is_scalable(cx);
    Line "a vector of rank 1" |cx, ty| is_vector(cx, ty) && ty.rank(cx) == Some(1);
    ScalableLine "a scalable vector of rank 1" |cx, ty| ty.is_scalable(cx) && ty.rank(cx) == Some(1);
    IndexLine "a vector of `index` of rank 1" |cx, ty| {
        matches!(ty.kind(cx), TypeKind::Vector { shape: [_], element: Type::INDEX, .. })
    };
    Floats "a vector of floats" |cx, ty| is_vector(cx, ty) && ty.element_or_self(cx).as_float(cx).is_some();
    Offsets "a vector of integers or `index`, of rank 1 or more" |cx, ty| {
        matches!(ty.kind(cx), TypeKind::Vector { shape: [_, ..], element, .. }
            if element == Type::INDEX || element.integer_width(cx).is_some())
    };
    AnyBits "a vector of `i1`" |cx, ty| matches!(ty.kind(cx), TypeKind::Vector { element: Type::I1, .. });
    Bits "a vector of `i1`, of rank 1 or more" |cx, ty| {
        matches!(ty.kind(cx), TypeKind::Vector { shape: [_, ..], element: Type::I1, .. })
    };
    FixedBits "a vector of `i1`, of rank 1 or more and not scalable" |cx, ty| {
        matches!(ty.kind(cx), TypeKind::Vector { shape: [_, ..], element: Type::I1, .. }) && !ty.is_scalable(cx)
    };
    Buffer "a ranked memref" |cx, ty| matches!(ty.kind(cx), TypeKind::MemRef { shape: Some(_), .. });
    RankedTensor "a ranked tensor" |cx, ty| matches!(ty.kind(cx), TypeKind::Tensor { shape: Some(_), .. });
    Indexable "a ranked memref or tensor" |cx, ty| ty.shape(cx).is_some() && !is_vector(cx, ty);
}

const READS_BASE: MemoryEffects = MemoryEffects::on_buffers(&[(Effect::Read, "base")]);
const WRITES_BASE: MemoryEffects = MemoryEffects::on_buffers(&[(Effect::Write, "base")]);

dialect! {
    /// The `vector` dialect.
    #[replaceable]
    dialect vector {
        register = canonicalize::register;
        materialize_constant = arith::materialize;
    }

    /// How a reduction combines two elements. Each is named after the `arith` op that does it.
    enum CombiningKind: attr "kind" {
        Add, Mul, MinUI = 2 "minui", MinSI = 3 "minsi", MinNumF = 4 "minnumf", MaxUI = 5 "maxui",
        MaxSI = 6 "maxsi", MaxNumF = 7 "maxnumf", And, Or, Xor, MinimumF = 11 "minimumf", MaximumF = 12 "maximumf",
    }

    /// What a [`Contract`] does along one dimension of its iteration space.
    enum IteratorType: attr "iterator_type" { Parallel, Reduction }

    /// What a [`Print`] writes last.
    #[doc(alias = "PrintPunctuation")]
    enum Punctuation: attr "punctuation" { None = 0 "no_punctuation", Newline, Comma, Open, Close }

    /// Repeats a scalar or a vector along new leading dimensions, and along those of size 1.
    #[pure]
    op Broadcast(source: Any) -> (vector: Vector) {
        format "$source attr-dict `:` type($source) `to` type($vector)";
        implements rearrange::BROADCAST;
        implements evaluate::REARRANGE;
        verify = verify::broadcast;
        fold = fold::broadcast;
    }

    /// The element, or the vector of lower rank, at a position. See [`Extract::at`].
    #[pure]
    op Extract(source: Vector, dynamic_position: [Index], #[attr] static_position: [i64]) -> (result: Any) {
        format "$source `` custom<DynamicIndexList>($dynamic_position, $static_position) attr-dict
                `:` type($result) `from` type($source)";
        implements rearrange::EXTRACT;
        implements evaluate::REARRANGE;
        verify = verify::extract;
        fold = fold::extract;
    }

    /// `dest`, with `value` at a position. See [`Insert::at`].
    #[pure]
    op Insert(
        value: Any,
        dest: Vector,
        dynamic_position: [Index],
        #[attr] static_position: [i64],
    ) -> (result: Vector) {
        same type(dest, result);
        format "$value `,` $dest custom<DynamicIndexList>($dynamic_position, $static_position) attr-dict
                `:` type($value) `into` type($dest)";
        implements rearrange::INSERT;
        implements evaluate::REARRANGE;
        verify = verify::insert;
        fold = fold::insert;
    }

    /// A box of elements. It takes the dimensions past those listed whole. Each stride is 1.
    #[pure]
    op ExtractStridedSlice(
        source: Ranked,
        #[attr] offsets: Integers,
        #[attr] sizes: Integers,
        #[attr] strides: Integers,
    ) -> (result: Ranked) {
        format "$source attr-dict `:` type($source) `to` type($result)";
        implements rearrange::EXTRACT_SLICE;
        implements evaluate::REARRANGE;
        verify = verify::extract_slice;
        fold = |ir, op| fold::same_or_constant(ir, *op);
    }

    /// `dest`, with `value` as the box that starts at `offsets`. Each stride is 1.
    #[pure]
    op InsertStridedSlice(
        value: Ranked,
        dest: Ranked,
        #[attr] offsets: Integers,
        #[attr] strides: Integers,
    ) -> (result: Ranked) {
        same type(dest, result);
        format "$value `,` $dest attr-dict `:` type($value) `into` type($dest)";
        implements rearrange::INSERT_SLICE;
        implements evaluate::REARRANGE;
        verify = verify::insert_slice;
        fold = |ir, op| fold::same_or_constant(ir, *op);
    }

    /// The part of a scalable vector that starts at `pos`, a multiple of the part's length.
    #[pure]
    op ScalableExtract = "scalable.extract" (source: ScalableLine, #[attr] pos: i64) -> (result: Line) {
        format "$source `[` $pos `]` attr-dict `:` type($result) `from` type($source)";
        verify = |ir, op| verify::scalable_part(ir, *op, op.result(ir), op.source(ir), op.pos(ir));
    }

    /// `dest`, with `value` as the part that starts at `pos`, a multiple of the part's length.
    #[pure]
    op ScalableInsert = "scalable.insert" (value: Line, dest: ScalableLine, #[attr] pos: i64) -> (result: ScalableLine) {
        same type(dest, result);
        format "$value `,` $dest `[` $pos `]` attr-dict `:` type($value) `into` type($dest)";
        verify = |ir, op| verify::scalable_part(ir, *op, op.value(ir), op.dest(ir), op.pos(ir));
    }

    /// A vector of the given elements, in row-major order.
    #[pure]
    op FromElements(elements: [Any]) -> (dest: Fixed) {
        infer type(elements) = |cx, dest| shape::element_types(cx, dest);
        format "$elements attr-dict `:` type($dest)";
        implements rearrange::FROM_ELEMENTS;
        implements evaluate::REARRANGE;
        fold = fold::from_elements;
    }

    /// Each element of a vector, in row-major order.
    #[pure]
    op ToElements(source: Vector) -> (elements: [Any]) {
        infer type(elements) = |cx, source| shape::element_types(cx, source);
        format "$source attr-dict `:` type($source)";
        implements rearrange::TO_ELEMENTS;
        implements evaluate::REARRANGE;
        fold = fold::to_elements;
    }

    /// The same elements in the same order, in another shape.
    #[pure]
    op ShapeCast(source: Vector) -> (result: Vector) {
        format "$source attr-dict `:` type($source) `to` type($result)";
        implements rearrange::SHAPE_CAST;
        implements evaluate::REARRANGE;
        verify = verify::shape_cast;
        fold = fold::shape_cast;
    }

    /// The bits of each row, as elements of another type.
    #[pure]
    op BitCast = "bitcast" (source: Vector) -> (result: Vector) {
        format "$source attr-dict `:` type($source) `to` type($result)";
        implements evaluate::BITCAST;
        verify = verify::bitcast;
        fold = fold::bitcast;
    }

    /// Reorders dimensions: number `i` of the result is number `permutation[i]` of `vector`.
    #[pure]
    op Transpose(vector: Vector, #[attr] permutation: [i64]) -> (result: Vector) {
        infer type(result) = |cx, vector, permutation| shape::transposed(cx, vector, permutation);
        format "$vector `,` $permutation attr-dict `:` type($vector) `to` type($result)";
        implements rearrange::TRANSPOSE;
        implements evaluate::REARRANGE;
        fold = fold::transpose;
    }

    /// Picks along the first dimension from `v1` followed by `v2`.
    #[pure]
    op Shuffle(v1: Fixed, v2: Fixed, #[attr] mask: [i64]) -> (vector: Ranked) {
        infer type(vector) = |cx, v1, mask| shape::shuffled(cx, v1, mask);
        format "$v1 `,` $v2 $mask attr-dict `:` type($v1) `,` type($v2)";
        implements rearrange::SHUFFLE;
        implements evaluate::REARRANGE;
        verify = verify::shuffle;
        fold = fold::shuffle;
    }

    /// Takes elements from `lhs` and `rhs` in turn, along the last dimension.
    #[pure]
    op Interleave(lhs: Vector, rhs: Vector) -> (result: Ranked) {
        same type(lhs, rhs);
        infer type(result) = |cx, lhs| shape::doubled(cx, lhs);
        format "$lhs `,` $rhs attr-dict `:` type($lhs) `->` type($result)";
        implements rearrange::INTERLEAVE;
        implements evaluate::REARRANGE;
        fold = |ir, op| fold::constant(ir, *op);
    }

    /// The elements at even places of the last dimension, and those at odd ones.
    #[pure]
    op Deinterleave(source: Ranked) -> (even: Ranked, odd: Ranked) {
        same type(even, odd);
        infer type(even) = |cx, source| shape::halved(cx, source);
        format "$source attr-dict `:` type($source) `->` type($even)";
        result_name = |_, _, index, name| name.push_str(["res1", "res2"][index]);
        implements rearrange::DEINTERLEAVE;
        implements evaluate::REARRANGE;
        fold = fold::deinterleave;
    }

    /// `lhs * rhs + acc` for each element, fused where the target can.
    #[pure]
    #[elementwise]
    op Fma(lhs: Floats, rhs: Floats, acc: Floats) -> (result: Floats) {
        same type(lhs, rhs, acc, result);
        format "$lhs `,` $rhs `,` $acc attr-dict `:` type($lhs)";
        implements evaluate::MULTIPLY_ADD;
    }

    /// Combines `acc` and all elements of a vector of rank 0 or 1, in order.
    #[pure]
    op Reduction(
        #[attr] kind: CombiningKind,
        vector: Vector,
        acc: Option<Any>,
        #[attr(default = FastMath::NONE)] fastmath: FastMath,
    ) -> (dest: Any) {
        same type(acc, dest);
        infer type(dest) = |cx, vector| vector.element(cx);
        format "$kind `,` $vector (`,` $acc^)? (`fastmath` `` $fastmath^)? attr-dict
                `:` type($vector) `into` type($dest)";
        implements Maskable::new(|ir, op| Some(dimensions(ir, op.operand(ir, 0).ty(ir))));
        implements evaluate::REDUCE;
        verify = verify::reduction;
    }

    /// Combines `acc` with the elements along `reduction_dims`.
    #[pure]
    op MultiReduction(
        #[attr] kind: CombiningKind,
        source: Ranked,
        acc: Any,
        #[attr] reduction_dims: [i64],
    ) -> (dest: Any) {
        same type(acc, dest);
        format "$kind `,` $source `,` $acc attr-dict $reduction_dims `:` type($source) `to` type($dest)";
        implements Maskable::new(|ir, op| Some(dimensions(ir, op.operand(ir, 0).ty(ir))));
        implements evaluate::REDUCE;
        verify = verify::multi_reduction;
    }

    /// The running results of combining along `reduction_dim`, and the last of them. An exclusive scan
    /// starts with `initial_value`, and an inclusive one with the first element.
    #[pure]
    op Scan(
        #[attr] kind: CombiningKind,
        source: Ranked,
        initial_value: Vector,
        #[attr] reduction_dim: i64,
        #[attr] inclusive: bool,
    ) -> (dest: Ranked, accumulated_value: Vector) {
        same type(source, dest);
        same type(initial_value, accumulated_value);
        format "$kind `,` $source `,` $initial_value attr-dict `:` type($source) `,` type($initial_value)";
        result_name = |_, _, index, name| name.push_str(["dest", "accumulated_value"][index]);
        implements evaluate::SCAN;
        verify = verify::scan;
    }

    /// Combines `acc` with the products of `lhs` and `rhs`, as a matrix product does. Each of the three
    /// has a map from the iteration space to its dimensions.
    #[pure]
    op Contract(
        lhs: Ranked,
        rhs: Ranked,
        acc: Any,
        #[attr] indexing_maps: Maps,
        #[attr] iterator_types: IteratorTypes,
        #[attr(default = CombiningKind::Add)] kind: CombiningKind,
    ) -> (result: Any) {
        same type(acc, result);
        parse = contract::parse;
        print = contract::print;
        implements Maskable::new(|ir, op| op.cast::<Contract>(ir)?.iteration_space(ir));
        implements evaluate::CONTRACT;
        verify = contract::verify;
    }

    /// The product of each element of `lhs` with `rhs`, a scalar or a vector, combined with `acc`.
    #[pure]
    op OuterProduct = "outerproduct" (
        lhs: Line,
        rhs: Any,
        acc: Option<Ranked>,
        #[attr(default = CombiningKind::Add)] kind: CombiningKind,
    ) -> (result: Ranked) {
        same type(acc, result);
        infer type(result) = |cx, lhs, rhs| shape::outer(cx, lhs, rhs);
        parse = contract::parse_outer_product;
        print = contract::print_outer_product;
        implements Maskable::new(|ir, op| Some(dimensions(ir, op.result(ir).ty(ir))));
        implements evaluate::OUTER_PRODUCT;
        verify = contract::verify_outer_product;
    }

    /// Reads a box of elements that starts at `indices`.
    #[reads]
    op Load(
        base: Buffer,
        indices: [Index],
        #[attr] nontemporal: Option<bool>,
        #[attr] alignment: Option<u64>,
    ) -> (result: Vector) {
        format "$base `[` $indices `]` attr-dict `:` type($base) `,` type($result)";
        implements READS_BASE;
        implements execute::ACCESS;
        verify = |ir, op| memory::verify_plain(ir, *op, op.base(ir), op.result(ir));
        fold = |ir, op| memory::look_through_cast(ir, *op, 0);
    }

    /// Writes a box of elements that starts at `indices`.
    #[writes]
    op Store(
        value: Vector,
        base: Buffer,
        indices: [Index],
        #[attr] nontemporal: Option<bool>,
        #[attr] alignment: Option<u64>,
    ) {
        format "$value `,` $base `[` $indices `]` attr-dict `:` type($base) `,` type($value)";
        implements WRITES_BASE;
        implements execute::ACCESS;
        verify = |ir, op| memory::verify_plain(ir, *op, op.base(ir), op.value(ir));
        fold = |ir, op| memory::look_through_cast(ir, *op, 1);
    }

    /// A [`Load`] of the elements that `mask` selects. The others come from `pass_thru`.
    #[reads]
    op MaskedLoad = "maskedload" (
        base: Buffer,
        indices: [Index],
        mask: Bits,
        pass_thru: Ranked,
        #[attr] alignment: Option<u64>,
    ) -> (result: Ranked) {
        same type(pass_thru, result);
        format "$base `[` $indices `]` `,` $mask `,` $pass_thru attr-dict
                `:` type($base) `,` type($mask) `,` type($pass_thru) `into` type($result)";
        implements READS_BASE;
        implements execute::ACCESS;
        verify = |ir, op| memory::verify_masked(ir, *op);
        fold = |ir, op| memory::look_through_cast(ir, *op, 0);
    }

    /// A [`Store`] of the elements that `mask` selects.
    #[writes]
    op MaskedStore = "maskedstore" (
        base: Buffer,
        indices: [Index],
        mask: Bits,
        value: Ranked,
        #[attr] alignment: Option<u64>,
    ) {
        format "$base `[` $indices `]` `,` $mask `,` $value attr-dict `:` type($base) `,` type($mask) `,` type($value)";
        implements WRITES_BASE;
        implements execute::ACCESS;
        verify = |ir, op| memory::verify_masked(ir, *op);
        fold = |ir, op| memory::look_through_cast(ir, *op, 0);
    }

    /// Reads neighbouring elements into the places that `mask` selects. The others come from `pass_thru`.
    #[reads]
    op ExpandLoad = "expandload" (
        base: Buffer,
        indices: [Index],
        mask: FixedBits,
        pass_thru: Ranked,
        #[attr] alignment: Option<u64>,
    ) -> (result: Ranked) {
        same type(pass_thru, result);
        format "$base `[` $indices `]` `,` $mask `,` $pass_thru attr-dict
                `:` type($base) `,` type($mask) `,` type($pass_thru) `into` type($result)";
        implements READS_BASE;
        implements execute::ACCESS;
        verify = |ir, op| memory::verify_masked(ir, *op);
    }

    /// Writes the elements that `mask` selects next to each other.
    #[writes]
    op CompressStore = "compressstore" (
        base: Buffer,
        indices: [Index],
        mask: FixedBits,
        value: Ranked,
        #[attr] alignment: Option<u64>,
    ) {
        format "$base `[` $indices `]` `,` $mask `,` $value attr-dict `:` type($base) `,` type($mask) `,` type($value)";
        implements WRITES_BASE;
        implements execute::ACCESS;
        verify = |ir, op| memory::verify_masked(ir, *op);
    }

    /// Reads, for each place that `mask` selects, the element that is its entry of `indices` past the one
    /// at `offsets`. The others come from `pass_thru`.
    #[reads]
    op Gather(
        base: Indexable,
        offsets: [Index],
        indices: Offsets,
        mask: Bits,
        pass_thru: Ranked,
        #[attr] alignment: Option<u64>,
    ) -> (result: Ranked) {
        same type(pass_thru, result);
        format "$base `[` $offsets `]` `[` $indices `]` `,` $mask `,` $pass_thru attr-dict
                `:` type($base) `,` type($indices) `,` type($mask) `,` type($pass_thru) `into` type($result)";
        implements READS_BASE;
        implements execute::ACCESS;
        implements Maskable::new(|ir, op| Some(dimensions(ir, op.result(ir).ty(ir)))).with_passthru();
        verify = |ir, op| memory::verify_indexed(ir, *op, op.indices(ir));
    }

    /// Writes where a [`Gather`] reads. Given a tensor, it yields the new one.
    #[writes]
    op Scatter(
        base: Indexable,
        offsets: [Index],
        indices: Offsets,
        mask: Bits,
        value: Ranked,
        #[attr] alignment: Option<u64>,
    ) -> (result: Option<RankedTensor>) {
        format "$base `[` $offsets `]` `[` $indices `]` `,` $mask `,` $value attr-dict
                `:` type($base) `,` type($indices) `,` type($mask) `,` type($value) (`->` type($result)^)?";
        implements WRITES_BASE;
        implements execute::ACCESS;
        verify = |ir, op| memory::verify_indexed(ir, *op, op.indices(ir));
    }

    /// Reads a box of elements, with `padding` for those that are out of bounds or masked off. See
    /// [`Transfer`] and [`TransferRead::contiguous`].
    #[reads]
    op TransferRead(
        base: Indexable,
        indices: [Index],
        #[attr] permutation_map: AffineMap,
        padding: Any,
        mask: Option<Bits>,
        #[attr] in_bounds: Bools,
    ) -> (vector: Vector) {
        parse = transfer::parse_read;
        print = transfer::print_read;
        implements READS_BASE;
        implements execute::ACCESS;
        implements transfer::MASKABLE;
        verify = |ir, op| transfer::verify(ir, *op);
        fold = transfer::fold_read;
    }

    /// Writes a box of elements, but for those that are out of bounds or masked off. Given a tensor, it
    /// yields the new one. See [`Transfer`] and [`TransferWrite::contiguous`].
    #[writes]
    op TransferWrite(
        value: Vector,
        base: Indexable,
        indices: [Index],
        #[attr] permutation_map: AffineMap,
        mask: Option<Bits>,
        #[attr] in_bounds: Bools,
    ) -> (result: Option<RankedTensor>) {
        parse = transfer::parse_write;
        print = transfer::print_write;
        implements WRITES_BASE;
        implements execute::ACCESS;
        implements transfer::MASKABLE;
        verify = |ir, op| transfer::verify(ir, *op);
        fold = transfer::fold_write;
    }

    /// The same buffer, with its last dimensions as those of a vector element.
    #[pure]
    op TypeCast(memref: Buffer) -> (result: Buffer) {
        format "$memref attr-dict `:` type($memref) `to` type($result)";
        implements execute::TYPE_CAST;
        verify = memory::verify_type_cast;
    }

    /// True in the box from the origin that has `mask_dim_sizes`. A scalable dimension is all true or all
    /// false.
    #[pure]
    op ConstantMask(#[attr] mask_dim_sizes: [i64]) -> (result: AnyBits) {
        format "$mask_dim_sizes attr-dict `:` type($result)";
        implements evaluate::CONSTANT_MASK;
        verify = mask::verify_constant;
        fold = mask::fold_constant;
    }

    /// True in the box from the origin that has the signed `sizes`.
    #[pure]
    op CreateMask(sizes: [Index]) -> (result: AnyBits) {
        format "$sizes attr-dict `:` type($result)";
        implements evaluate::CREATE_MASK;
        verify = mask::verify_create;
    }

    /// Runs the one [`Maskable`] op inside it on the places that `mask` selects. See [`Mask::around`].
    #[recursive_effects]
    #[single_block]
    op Mask(mask: Bits, passthru: Option<Any>, #[region] body: Region) -> (results: [Any]) {
        parse = mask::parse;
        print = mask::print;
        implements execute::MASK;
        verify = mask::verify;
    }

    /// Ends the region of a [`Mask`].
    #[pure]
    #[terminator]
    op Yield(operands: [Any]) {
        format "attr-dict ($operands^ `:` type($operands))?";
    }

    /// 0, 1, 2 and so on.
    #[pure]
    op Step() -> (result: IndexLine) {
        format "attr-dict `:` type($result)";
        implements evaluate::STEP;
    }

    /// The factor by which scalable dimensions are longer than their types say.
    #[pure]
    op VScale = "vscale" () -> (result: Index) {
        format "attr-dict";
        result_name = |_, _, _, name| name.push_str("vscale");
    }

    /// Writes a number or a vector and then `punctuation`, or else `text`, to standard output.
    #[writes]
    op Print(
        source: Option<Any>,
        #[attr(default = Punctuation::Newline)] punctuation: Punctuation,
        #[attr(name = "stringLiteral")] text: Option<str>,
    ) {
        format "($source^ `:` type($source))? oilist(`str` $text | `punctuation` $punctuation) attr-dict";
        verify = verify::print;
    }
}

//! Allocating, reading and writing buffers of the builtin `memref<...>` type.
//!
//! The other ops of MLIR's `memref`, such as `memref.subview`, pass through as unknown ops.

mod fold;
mod global;
mod layout;
mod verify;

use unbraid_ir::interfaces::SymbolUser;
use unbraid_ir::{Type, TypeKind, dialect};

pub use self::layout::strides_and_offset;
use crate::arith;
use crate::checks::constraint;

constraint! {
    /// What can be indexed.
    Ranked "a ranked memref" |cx, ty| matches!(ty.kind(cx), TypeKind::MemRef { shape: Some(_), .. });
    /// What a global can hold.
    Static "a memref of static shape" |cx, ty| {
        matches!(ty.kind(cx), TypeKind::MemRef { shape: Some(shape), .. } if !shape.contains(&Type::DYNAMIC))
    };
}

dialect! {
    /// The `memref` dialect.
    #[open]
    dialect memref {
        register = |registry| {
            fold::register(registry);
            crate::meaning::buffers::register(registry);
        };
        materialize_constant = arith::materialize;
    }

    /// Allocates a buffer on the heap. It takes a size for each `?` in the shape, and a value for each
    /// symbol in the layout.
    #[allocates]
    op Alloc(dynamic_sizes: [Index], symbol_operands: [Index], #[attr] alignment: Option<u64>) -> (memref: Ranked) {
        format "`(` $dynamic_sizes `)` (`` `[` $symbol_operands^ `]`)? attr-dict `:` type($memref)";
        verify = verify::alloc;
        result_name = |_, _, _, name| name.push_str("alloc");
    }

    /// Allocates a buffer on the stack, as [`Alloc`] does on the heap.
    #[allocates]
    op Alloca(dynamic_sizes: [Index], symbol_operands: [Index], #[attr] alignment: Option<u64>) -> (memref: Ranked) {
        format "`(` $dynamic_sizes `)` (`` `[` $symbol_operands^ `]`)? attr-dict `:` type($memref)";
        verify = verify::alloca;
        result_name = |_, _, _, name| name.push_str("alloca");
    }

    /// Frees a buffer that [`Alloc`] made.
    #[frees]
    op Dealloc(memref: MemRef) {
        format "$memref attr-dict `:` type($memref)";
        fold = fold::dealloc;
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
    }

    /// Copies all elements to a buffer of the same shape, whose layout may differ.
    #[reads]
    #[writes]
    op Copy(source: MemRef, target: MemRef) {
        format "$source `,` $target attr-dict `:` type($source) `to` type($target)";
        verify = verify::copy;
        fold = fold::copy;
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
}

//! Loops, conditions and accesses whose indices are affine maps of values.
//!
//! A map's operands are *symbols*, which do not change while the loops run, and *dimensions*, which may also be
//! made of the loops' counters. [`role`] tells which a value can be. A map with its operands is an [`Applied`].
//!
//! ```
//! use unbraid_dialects::affine::{self, Applied};
//! use unbraid_dialects::func::{Func, Return};
//! use unbraid_ir::{AffineExpr, Build, Builder, Context, InsertPoint, Ir, Type, builtin::Module, text, verify};
//!
//! let mut ir = Ir::new(&Context::new());
//! let module = Module::new(&mut ir);
//! let (top, row) = (InsertPoint::End(module.body(&ir)), text::parse_type(&ir, "memref<9xf32>")?);
//! let b = &mut Builder::new(&mut ir, top);
//! let entry = Func::build(b, "shift", &[row], &[])?.region(b, 0).entry(b).unwrap();
//! let row = entry.argument(b, 0);
//! b.set_insertion_point(InsertPoint::End(entry));
//!
//! affine::For::over(b, 0, 8, 1, &[], |b, i, _| {
//!     let next = Applied::of_dimensions([AffineExpr::dimension(0) + 1], &[i]);
//!     let element = affine::Load::at(b, row, &next)?.result(b);
//!     affine::Store::at(b, element, row, &Applied::identity(&[i]))
//! })?;
//! Return::build(b, &[])?;
//!
//! verify(&ir, module)?;
//! assert!(module.display(&ir).to_string().contains("affine.load %arg0[%arg1 + 1]"));
//! # Ok::<(), unbraid_ir::Diagnostic>(())
//! ```

mod applied;
mod build;
mod canonicalize;
mod meaning;
mod roles;
mod syntax;
mod syntax_loops;
mod verify;

use unbraid_ir::interfaces::Effect::{Read, Write};
use unbraid_ir::interfaces::{
    LoopLike, MemoryEffects, RegionBranchLike, RegionFlow, ReturnLike, Speculatable,
};
use unbraid_ir::{AffineMap, Attr, AttrValue, Context, IntegerSet, dialect};

use self::applied::Maps;
pub use self::applied::{Applied, maps};
pub use self::build::apply;
pub use self::roles::{Role, Scope, role};
use self::syntax::{parse_basis, print_basis};
use crate::arith;
use crate::checks::constraint;
pub use crate::index_attr::IndexAttr;
use crate::memref::{Ranked, look_through_cast};

constraint! {
    /// What can be moved at once.
    Run "a vector that has a dimension" |cx, ty| {
        matches!(ty.kind(cx), unbraid_ir::TypeKind::Vector { shape: [_, ..], .. })
    };
}

/// The kind of an attribute that is `unit` for yes and `false` for no.
#[derive(Clone, Copy, Debug)]
#[doc(alias = "UnitProp")]
pub enum Flag {}

impl AttrValue for Flag {
    type Value<'a> = bool;

    const EXPECTED: &'static str = "`unit` or a boolean";

    fn from_attr(_: &Context, attr: Attr) -> Option<bool> {
        if attr == Attr::UNIT { Some(true) } else { attr.as_bool() }
    }

    fn to_attr(_: &Context, value: bool) -> Attr {
        if value { Attr::UNIT } else { Attr::bool(false) }
    }
}

dialect! {
    /// The `affine` dialect.
    #[open]
    dialect affine {
        register = |registry| {
            canonicalize::register(registry);
            meaning::register(registry);
            #[cfg(feature = "transforms")]
            crate::middle_end::register_affine(registry);
        };
        materialize_constant = arith::materialize;
    }

    /// The one result of a map. [`apply`] builds one only where it is needed.
    #[no_effects]
    op Apply(#[attr] map: AffineMap, inputs: [Index]) -> (result: Index) {
        implements Maps(&[("map", 0)]);
        implements Speculatable::when(meaning::is_total);
        parse = syntax::parse_application;
        print = |p, op| syntax::print_application(p, *op);
        verify = verify::apply;
        fold = |ir, op| canonicalize::fold_application(ir, *op);
    }

    /// The least result of a map.
    #[no_effects]
    op Min(#[attr] map: AffineMap, inputs: [Index]) -> (result: Index) {
        implements Maps(&[("map", 0)]);
        implements Speculatable::when(meaning::is_total);
        parse = syntax::parse_application;
        print = |p, op| syntax::print_application(p, *op);
        verify = |ir, op| verify::extreme(ir, *op);
        fold = |ir, op| canonicalize::fold_application(ir, *op);
    }

    /// The greatest result of a map.
    #[no_effects]
    op Max(#[attr] map: AffineMap, inputs: [Index]) -> (result: Index) {
        implements Maps(&[("map", 0)]);
        implements Speculatable::when(meaning::is_total);
        parse = syntax::parse_application;
        print = |p, op| syntax::print_application(p, *op);
        verify = |ir, op| verify::extreme(ir, *op);
        fold = |ir, op| canonicalize::fold_application(ir, *op);
    }

    /// The digits of `index`, where `basis` has the number of values of each. The first is not cut to its
    /// number, which may be left out.
    #[no_effects]
    op DelinearizeIndex(index: Index, dynamic_basis: [Index], #[attr] static_basis: [i64]) -> (digits: [Index]) {
        implements Speculatable::when(|ir, op| op.operand_count(ir) == 1);
        format "$index `into` custom<Basis>($dynamic_basis, $static_basis) attr-dict `:` type($digits)";
        verify = verify::delinearize;
        fold = canonicalize::fold_delinearize;
    }

    /// The inverse of [`DelinearizeIndex`]. With `disjoint`, each digit is promised to be below its number.
    #[pure]
    op LinearizeIndex(
        digits: [Index],
        dynamic_basis: [Index],
        #[attr] static_basis: [i64],
        #[attr(default = false)] disjoint: Flag,
    ) -> (result: Index) {
        parse = syntax::parse_linearize;
        print = syntax::print_linearize;
        verify = verify::linearize;
        fold = canonicalize::fold_linearize;
    }

    /// Counts from the greatest result of one map up to but not including the least of another, and carries
    /// values from each iteration to the next.
    #[recursive_effects]
    #[single_block]
    op For(
        lower_bound_operands: [Index],
        upper_bound_operands: [Index],
        inits: [Any],
        #[attr(name = "lowerBoundMap")] lower_bound_map: AffineMap,
        #[attr(name = "upperBoundMap")] upper_bound_map: AffineMap,
        #[attr] step: IndexAttr,
        #[region] region: Region,
    ) -> (results: [Any]) {
        infer type(results) = |inits| inits;
        implements Maps(&[("lowerBoundMap", 0), ("upperBoundMap", 0)]);
        implements RegionBranchLike::forwarding("inits");
        implements RegionFlow::LOOP;
        implements LoopLike::counted(|ir, op| op.cast::<For>(ir)?.trip_count(ir));
        implements Speculatable::when(meaning::is_total);
        parse = syntax_loops::parse_for;
        print = syntax_loops::print_for;
        verify = verify::for_op;
    }

    /// Runs `then_region` if its operands are in a set, and otherwise `else_region`, which may be empty.
    #[recursive_effects]
    #[single_block]
    op If(
        inputs: [Index],
        #[attr] condition: IntegerSet,
        #[region] then_region: Region,
        #[region] else_region: Region,
    ) -> (results: [Any]) {
        implements Maps(&[("condition", 0)]);
        implements RegionBranchLike::new();
        implements RegionFlow::ONE_OF.decided_by(meaning::arm);
        implements Speculatable::when(meaning::is_total);
        parse = syntax_loops::parse_if;
        print = syntax_loops::print_if;
        verify = verify::if_op;
    }

    /// Runs its body for each point of a grid, in any order or at once. Each result combines what the
    /// iterations yield. [`dimensions`](Self::dimensions) and [`kinds`](Self::kinds) decode its properties.
    #[recursive_effects]
    #[single_block]
    op Parallel(
        #[attr] reductions: [Attr],
        #[attr(name = "lowerBoundsMap")] lower_bounds_map: AffineMap,
        #[attr(name = "lowerBoundsGroups")] lower_bounds_groups: Attr,
        #[attr(name = "upperBoundsMap")] upper_bounds_map: AffineMap,
        #[attr(name = "upperBoundsGroups")] upper_bounds_groups: Attr,
        #[attr] steps: [Attr],
        inputs: [Index],
        #[region] region: Region,
    ) -> (results: [Any]) {
        implements Maps(&[("lowerBoundsMap", 0), ("upperBoundsMap", 0)]);
        implements LoopLike::counted(|ir, op| op.cast::<Parallel>(ir)?.trip_count(ir));
        parse = syntax_loops::parse_parallel;
        print = syntax_loops::print_parallel;
        verify = verify::parallel;
    }

    /// Ends a region, and hands values to the op around it.
    #[pure]
    #[terminator]
    op Yield(operands: [Any]) {
        implements ReturnLike::new("operands");
        format "attr-dict ($operands^ `:` type($operands))?";
        verify = verify::yield_op;
    }

    /// Reads the element at the results of `map`.
    #[reads]
    op Load(memref: Ranked, inputs: [Index], #[attr] map: AffineMap) -> (result: Any) {
        infer type(result) = |cx, memref| memref.element(cx);
        implements Maps(&[("map", 1)]);
        implements MemoryEffects::on(&[(Read, "memref")]);
        parse = syntax::parse_access;
        print = |p, op| syntax::print_access(p, *op);
        verify = |ir, op| verify::access(ir, *op);
        fold = |ir, op| look_through_cast(ir, *op, 0);
    }

    /// Writes the element at the results of `map`.
    #[writes]
    op Store(value: Any, memref: Ranked, inputs: [Index], #[attr] map: AffineMap) {
        infer type(value) = |cx, memref| memref.element(cx);
        implements Maps(&[("map", 2)]);
        implements MemoryEffects::on(&[(Write, "memref")]);
        parse = syntax::parse_access;
        print = |p, op| syntax::print_access(p, *op);
        verify = |ir, op| verify::access(ir, *op);
        fold = |ir, op| look_through_cast(ir, *op, 1);
    }

    /// Reads a vector that starts at the results of `map`.
    #[reads]
    op VectorLoad(memref: Ranked, inputs: [Index], #[attr] map: AffineMap) -> (result: Run) {
        implements Maps(&[("map", 1)]);
        implements MemoryEffects::on(&[(Read, "memref")]);
        parse = syntax::parse_access;
        print = |p, op| syntax::print_access(p, *op);
        verify = |ir, op| verify::vector_access(ir, *op, op.memref(ir), op.result(ir));
    }

    /// Writes a vector that starts at the results of `map`.
    #[writes]
    op VectorStore(value: Run, memref: Ranked, inputs: [Index], #[attr] map: AffineMap) {
        implements Maps(&[("map", 2)]);
        implements MemoryEffects::on(&[(Write, "memref")]);
        parse = syntax::parse_access;
        print = |p, op| syntax::print_access(p, *op);
        verify = |ir, op| verify::vector_access(ir, *op, op.memref(ir), op.value(ir));
    }

    /// As [`memref::Prefetch`](crate::memref::Prefetch), at the results of `map`.
    op Prefetch(
        memref: Ranked,
        inputs: [Index],
        #[attr(name = "isWrite")] is_write: bool,
        #[attr(name = "localityHint")] locality: u32,
        #[attr(name = "isDataCache")] is_data_cache: bool,
        #[attr] map: AffineMap,
    ) {
        implements Maps(&[("map", 1)]);
        parse = syntax::parse_access;
        print = |p, op| syntax::print_access(p, *op);
        verify = verify::prefetch;
        fold = |ir, op| look_through_cast(ir, *op, 0);
    }

    /// As [`memref::DmaStart`](crate::memref::DmaStart). Its maps are the attributes `src_map`, `dst_map` and
    /// `tag_map`, and [`transfer`](Self::transfer) names its operands.
    op DmaStart(operands: [Any]) {
        implements Maps(&[("src_map", 1), ("dst_map", 1), ("tag_map", 1)]);
        parse = syntax::parse_dma;
        print = |p, op| syntax::print_dma(p, *op);
        verify = verify::dma_start;
    }

    /// Waits for the [`DmaStart`] that has the same element of `tag`. After the operands of its attribute
    /// `tag_map` comes the number of elements.
    op DmaWait(tag: Ranked, inputs: [Index]) {
        implements Maps(&[("tag_map", 1)]);
        parse = syntax::parse_dma;
        print = |p, op| syntax::print_dma(p, *op);
        verify = verify::dma_wait;
        fold = |ir, op| look_through_cast(ir, *op, 0);
    }
}

//! Lowers `index`, as `arith` is lowered.

use unbraid_conversion::{Conversion, Operands};
use unbraid_dialects::{index, llvm};
use unbraid_ir::{Attr, AttrValue, Edit, OpName, Type, TypedOp};
use unbraid_patterns::Root;

use super::Rewriter;
use super::arith::{Expansion, index_cast, rounded_division, unsigned_ceiling_division};
use super::elementwise::pattern_name;
use super::types::index_type;

/// Adds the patterns of `--convert-index-to-llvm`.
#[doc(alias = "populateIndexToLLVMConversionPatterns")]
pub fn populate_index_patterns(conversion: &mut Conversion) {
    macro_rules! twins {
        ($($from:ident -> $to:ident),*) => { [$((index::$from::op_name(), llvm::$to::op_name())),*] };
    }
    let twins = twins! {
        Add -> Add, Sub -> Sub, Mul -> Mul, DivS -> SDiv, DivU -> UDiv, RemS -> SRem, RemU -> URem,
        MaxS -> SMax, MaxU -> UMax, MinS -> SMin, MinU -> UMin, Shl -> Shl, ShrS -> AShr, ShrU -> LShr,
        And -> And, Or -> Or, XOr -> XOr
    };
    for (from, to) in twins {
        conversion.rename_named(from, to, pattern_name(from), |_, _, _| Ok(()));
    }
    for (name, extend) in twins! { CastS -> SExt, CastU -> ZExt } {
        let lower =
            move |rw: &mut Rewriter<'_>, op, operands: Operands<'_>| index_cast(rw, op, operands, extend);
        conversion.pattern_for(Root::Op(name), pattern_name(name), lower).generates_named(extend);
    }
    let expansions: [(OpName, Expansion); 3] = [
        (index::CeilDivS::op_name(), |b, operands| rounded_division(b, operands, true)),
        (index::FloorDivS::op_name(), |b, operands| rounded_division(b, operands, false)),
        (index::CeilDivU::op_name(), unsigned_ceiling_division),
    ];
    for (name, expand) in expansions {
        conversion.pattern_for(Root::Op(name), pattern_name(name), move |rw, op, operands| {
            let results = expand(rw, operands.one_each()?)?;
            rw.replace_op(op, results)
        });
    }
    conversion.rename::<index::Cmp, llvm::ICmp>("index-cmp-to-llvm", |ir, op, slots| {
        let predicate = llvm::ICmpPredicate::from_keyword(op.predicate(ir).keyword());
        slots[llvm::ICmp::PREDICATE_SLOT] =
            predicate.map(|predicate| llvm::ICmpPredicate::to_attr(ir, predicate));
        Ok(())
    });
    conversion.rename::<index::BoolConstant, llvm::Constant>(
        "index-bool-constant-to-llvm",
        |ir, op, slots| {
            slots[llvm::Constant::VALUE_SLOT] = Some(Attr::bool(op.value(ir)));
            Ok(())
        },
    );
    conversion.pattern("index-constant-to-llvm", |rw, op: index::Constant, _| {
        let constant = llvm::Constant::integer(rw, index_type(rw), op.value(rw))?;
        rw.replace_op(op, constant)
    });
    conversion.pattern("index-sizeof-to-llvm", |rw, op: index::SizeOf, _| {
        let ty = index_type(rw);
        let constant =
            llvm::Constant::integer(rw, ty, i64::from(ty.integer_width(rw).unwrap_or(Type::INDEX_WIDTH)))?;
        rw.replace_op(op, constant)
    });
}

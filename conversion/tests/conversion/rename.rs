//! Rename patterns, on the driver's short way and on its usual one.

use expect_test::expect;
use unbraid_conversion::{Conversion, Folding, Legality};
use unbraid_dialects::{arith, llvm};
use unbraid_ir::Attr;

use crate::support::*;

const SOURCE: &str = "func.func @f(%a: i8, %i: index) -> (i8, index) {
    %b = arith.andi %a, %a {kept} : i8
    %c = arith.constant 7 : index
    %j = arith.andi %i, %c : index
    return %b, %j : i8, index
}";

fn renaming() -> Conversion {
    let mut conversion = Conversion::new(halves());
    conversion.folding(Folding::Never);
    conversion.structural().illegal_dialect::<arith::Dialect>().legal_dialect::<llvm::Dialect>();
    conversion.rename::<arith::AndI, llvm::And>("and", |_, _, _| Ok(()));
    conversion.rename::<arith::Constant, llvm::Constant>("constant", |ir, op, slots| {
        let number = op.value(ir).as_i64(ir).filter(|&number| number != 13).ok_or("it is unlucky")?;
        slots[llvm::Constant::VALUE_SLOT] = Some(Attr::integer(ir, unbraid_ir::Type::I16, number));
        Ok(())
    });
    conversion
}

#[test]
fn an_op_is_renamed_and_retyped_where_it_stands() {
    check(
        &renaming(),
        SOURCE,
        expect![[r#"
        func.func @f(%arg0: i8, %arg1: i16) -> (i8, i16) {
          %0 = llvm.and %arg0, %arg0 {kept} : i8
          %1 = llvm.mlir.constant(7 : i16) : i16
          %2 = llvm.and %arg1, %1 : i16
          return %0, %2 : i8, i16
        }
    "#]],
    );
    let (mut ir, module) = parse(SOURCE);
    let before: Vec<_> = module.walk(&ir).collect();
    assert_eq!(renaming().apply_full(&mut ir, module).unwrap().converted, 5);
    assert_eq!(module.walk(&ir).collect::<Vec<_>>(), before);
}

#[test]
fn the_result_is_the_same_when_the_new_kind_has_to_be_asked_about() {
    let mut asking = renaming();
    asking.dialect::<llvm::Dialect>(Legality::IfTypesLegal);
    assert_eq!(convert(&asking, SOURCE).unwrap(), convert(&renaming(), SOURCE).unwrap());
    assert_eq!(convert(renaming().atomic(false), SOURCE).unwrap(), convert(&renaming(), SOURCE).unwrap());
}

#[test]
fn a_rename_declines_with_its_reason_and_all_before_it_is_undone() {
    let source = "func.func @f(%a: i8, %w: i64) {
        %b = arith.andi %a, %a : i8
        %c = arith.constant 13 : index
        %d = arith.constant 1 : i64
        %e = arith.andi %w, %w : i64
        return
    }";
    check_failure(
        &renaming(),
        source,
        expect![[r#"
        test:3:14: error: failed to legalize 'arith.constant' : () -> (index)
                %c = arith.constant 13 : index
                     ^
        note: pattern `constant` declined: it is unlucky
        test:4:14: error: failed to legalize 'arith.constant' : () -> (i64)
                %d = arith.constant 1 : i64
                     ^
        note: pattern `constant` declined: result 0 has 2 pieces, but the pattern takes 1
        test:5:14: error: failed to legalize 'arith.andi' : (i64, i64) -> (i64)
                %e = arith.andi %w, %w : i64
                     ^
        note: pattern `and` declined: an operand of type `i64` has 2 pieces, but the pattern takes 1
    "#]],
    );
}

#[test]
fn a_rename_to_a_kind_that_is_not_legal_goes_on_to_the_next_hop() {
    let mut conversion = renaming();
    conversion.rename::<arith::OrI, arith::AndI>("or", |_, _, _| Ok(()));
    let lowered = convert(&conversion, &SOURCE.replace("andi", "ori")).unwrap();
    assert_eq!(lowered, convert(&renaming(), SOURCE).unwrap());
}

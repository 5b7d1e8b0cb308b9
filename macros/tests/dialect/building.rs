//! Builders, accessors, setters, adaptors and hooks.

use std::ops::Range;

use expect_test::{Expect, expect};
use renamed::builtin::{Module, UnrealizedConversionCast};
use renamed::interfaces::BranchLike;
use renamed::{Attr, BlockPoint, Build, Builder, Dialect, Edit, Folded, InsertPoint, Ir, OperandSource};
use renamed::{Result, Traits, Type, TypedOp, Value, verify};

use crate::context;
use crate::demo::{self, Add, Align, Alloc, Clauses, Constant, Get, If, Overflow, Pack, Switch, Unpack};

/// Runs `build` at the end of an empty module, and returns the module.
fn built(build: impl FnOnce(&mut Builder<'_>) -> Result) -> (Ir, Module) {
    let mut ir = Ir::new(&context());
    let module = Module::new(&mut ir);
    let end = InsertPoint::End(module.body(&ir));
    build(&mut Builder::new(&mut ir, end)).unwrap();
    (ir, module)
}

#[track_caller]
fn check(build: impl FnOnce(&mut Builder<'_>) -> Result, expected: Expect) {
    let (ir, module) = built(build);
    verify(&ir, *module).unwrap();
    expected.assert_eq(&module.display(&ir).to_string());
}

fn constant(b: &mut Builder<'_>, ty: Type, value: i64) -> Result<Value> {
    Ok(Constant::build(b, Attr::integer(b, ty, value))?.result(b))
}

#[test]
fn builders_infer_result_types() {
    check(
        |b| {
            let (x, y) = (constant(b, Type::I32, 1)?, constant(b, Type::I8, 2)?);
            let sum = Add::build_with(b, x, x, Overflow::NSW)?;
            let packed = Pack::build(b, &[sum.result(b), y])?.packed(b);
            assert_eq!(Get::build(b, packed, 1)?.field(b).ty(b), Type::I8);
            assert_eq!(Unpack::build(b, packed)?.fields(b).len(), 2);
            Ok(())
        },
        expect![[r#"
            module {
              %cst = demo.constant 1 : i32
              %cst_0 = demo.constant 2 : i8
              %0 = demo.add %cst, %cst overflow<nsw> : i32
              %1 = demo.pack(%0, %cst_0) : !demo.struct<i32, i8>
              %2 = demo.get %1[1] : !demo.struct<i32, i8>
              %3:3 = demo.unpack %1 : !demo.struct<i32, i8>
            }
        "#]],
    );
}

#[test]
fn a_builder_that_cannot_infer_fails_and_builds_nothing() {
    check(
        |b| {
            let x = constant(b, Type::I32, 1)?;
            let packed = Pack::build(b, &[x])?.packed(b);
            expect!["'demo.get' op operand `s` must be a `!demo.struct`, but is `i32`"]
                .assert_eq(Get::build(b, x, 0).unwrap_err().message());
            expect!["'demo.get' op has no type for result `field`: its rule does not apply when operand `s` has type `!demo.struct<i32>` and attribute `index` is `1 : i32`"].assert_eq(Get::build(b, packed, 1).unwrap_err().message());
            Ok(())
        },
        expect![[r#"
            module {
              %cst = demo.constant 1 : i32
              %0 = demo.pack(%cst) : !demo.struct<i32>
            }
        "#]],
    );
}

#[test]
fn accessors_and_setters_follow_segments() {
    check(
        |b| {
            let (size, count) = (constant(b, Type::INDEX, 4)?, constant(b, Type::I32, 1)?);
            let alloc = Alloc::build(b, None, &[Type::F32, Type::F64], &[size, size], None, count)?;
            assert_eq!(
                (&alloc.sizes(b)[..], alloc.hint(b), alloc.count(b)),
                (&[size, size][..], None, count)
            );
            assert_eq!((alloc.a(b), alloc.b(b).len(), alloc.align(b)), (None, 2, None));

            let other = constant(b, Type::I32, 2)?;
            alloc.set_sizes(b, &[]);
            alloc.set_hint(b, Some(size));
            alloc.set_count(b, other);
            alloc.set_align(b, Some(Align::new(b, 8)));
            assert_eq!((alloc.hint(b), alloc.count(b)), (Some(size), other));
            Ok(())
        },
        expect![[r#"
            module {
              %cst = demo.constant 4 : index
              %cst_0 = demo.constant 1 : i32
              %0:2 = demo.alloc[] hint %cst : index %cst_1 align <8> and f32, f64
              %cst_1 = demo.constant 2 : i32
            }
        "#]],
    );
}

#[test]
fn a_default_leaves_its_slot_empty() {
    built(|b| {
        let x = constant(b, Type::I32, 1)?;
        let add = Add::build_with(b, x, x, Overflow::NUW)?;
        assert!(add.property_at(b, Add::OVERFLOW_SLOT).is_some());
        add.set_overflow(b, Overflow::NONE);
        assert_eq!((add.property_at(b, Add::OVERFLOW_SLOT), add.overflow(b)), (None, Overflow::NONE));

        let clauses = Clauses::build(b, None, &[2])?;
        assert_eq!((clauses.volatile(b), clauses.linkage(b)), (false, demo::Linkage::Private));
        Ok(())
    });
}

#[test]
fn a_stored_string_or_list_passes_to_a_builder_as_it_is() {
    built(|b| {
        let x = constant(b, Type::I32, 1)?;
        let layout = demo::Layout::new(b, demo::Order::Tiled, None, false, None);
        let global = demo::Global::build(b, &String::from("g"), Type::I8, layout)?;
        let call = demo::Call::build(b, &[], global.sym_name_attr(b), x, &[])?;
        assert_eq!(call.callee_attr(b), Attr::symbol_ref(b, "g"));
        call.set_callee(b, "h");
        global.set_sym_name(b, call.callee_attr(b));
        assert_eq!(global.sym_name(b), "h");

        let (empty, full) = (Clauses::build(b, None, &[])?, Clauses::build(b, None, &[3, 1])?);
        empty.set_strides(b, full.strides_attr(b));
        assert_eq!(empty.strides(b), [3, 1]);
        Ok(())
    });
}

/// Stands for each operand by its index.
struct Indices;

impl OperandSource for Indices {
    type One = usize;
    type Many = Range<usize>;

    fn one(&self, index: usize) -> usize {
        index
    }

    fn many(&self, range: Range<usize>) -> Range<usize> {
        range
    }
}

#[test]
fn lists_of_lists_reach_accessors_adaptors_and_interfaces() {
    built(|b| {
        let x = constant(b, Type::I32, 1)?;
        let holder = If::build(b, x, 2)?;
        assert_eq!((holder.regions(b).len(), holder.more(b).len()), (4, 2));
        let [one, two] = [(); 2].map(|()| b.create_block(BlockPoint::End(holder.then_region(b)), &[]));
        b.set_insertion_point(InsertPoint::End(one));
        let switch = Switch::build(b, x, &[x], &[&[], &[x, x]], one, &[two, one])?;

        assert_eq!((switch.default_dest(b), &switch.case_dests(b)[..]), (one, &[two, one][..]));
        assert_eq!(switch.case_operands(b).iter().map(|list| list.len()).collect::<Vec<_>>(), [0, 2]);
        let adaptor = switch.adapt(b, &Indices);
        assert_eq!(
            (adaptor.flag, adaptor.default_operands, adaptor.case_operands),
            (0, 1..2, vec![2..2, 2..4])
        );
        let branch = switch.interface::<BranchLike>(b).unwrap();
        assert_eq!(branch.ranges(b, *switch).collect::<Vec<_>>(), [1..2, 2..2, 2..4]);
        Ok(())
    });
}

#[test]
fn traits_and_hooks_reach_generic_code() {
    built(|b| {
        let x = constant(b, Type::I32, 5)?;
        let zero = Attr::integer(b, Type::I32, 0);
        let zero = demo::Dialect::dialect_name().materialize_constant(b, zero, Type::I32).unwrap();
        let add = Add::build(b, x, zero)?;
        assert!(add.has(b, Traits::PURE | Traits::COMMUTATIVE) && !add.has(b, Traits::TERMINATOR));
        assert_eq!(add.fold(b.ir_mut()), Some(Folded::Value(x)));
        Ok(())
    });
}

#[test]
fn casts_that_cancel_fold_to_their_first_inputs() {
    built(|b| {
        let (x, y) = (constant(b, Type::I32, 1)?, constant(b, Type::I8, 2)?);
        let there = UnrealizedConversionCast::build(b, &[Type::I64], &[x, y])?;
        let back = UnrealizedConversionCast::build(b, &[Type::I32, Type::I8], &there.outputs(b))?;
        let elsewhere = UnrealizedConversionCast::build(b, &[Type::I32], &there.outputs(b))?;
        let nowhere = UnrealizedConversionCast::build(b, &[Type::I32], &[x])?;
        let folded = [there, back, elsewhere, nowhere].map(|cast| cast.fold(b.ir_mut()));
        assert_eq!(folded, [None, Some(Folded::Results(vec![x.into(), y.into()])), None, Some(x.into())]);
        Ok(())
    });
}

//! The hand-written builders, and the promise that a failed one leaves nothing behind.

use std::panic::{AssertUnwindSafe, catch_unwind};

use expect_test::{Expect, expect};
use unbraid_dialects::arith::{AddI, CmpI, CmpIPredicate, Constant};
use unbraid_dialects::func::{self, Func};
use unbraid_dialects::{cf, complex, memref, scf, tuple, ub};
use unbraid_ir::builtin::Module;
use unbraid_ir::{
    Attr, BlockPoint, Build, Builder, Dialect, Edit, InsertPoint, Ir, Location, Result, SymbolTable, Type,
    Value, verify,
};

use crate::support::new_ir;

/// The parameters of the function that each test builds in.
#[derive(Clone, Copy)]
struct Given {
    flag: Value,
    int: Value,
    index: Value,
}

/// Runs `build` in a function, ends that with a return, and prints the verified module.
fn built(build: impl FnOnce(&mut Builder<'_>, Given) -> Result) -> String {
    let mut ir = new_ir();
    let module = Module::new(&mut ir);
    let top = InsertPoint::Start(module.body(&ir));
    let b = &mut Builder::new(&mut ir, top);
    let f = Func::build(b, "f", &[Type::I1, Type::I32, Type::INDEX], &[]).unwrap();
    let [flag, int, index] = [0, 1, 2].map(|position| f.argument(b, position));
    // This kind of point moves with each op, so an undone op must not leave it dangling.
    b.set_insertion_point(InsertPoint::Start(f.entry(b)));
    build(b, Given { flag, int, index }).unwrap();
    func::Return::build(b, &[]).unwrap();
    verify(&ir, module).unwrap();
    format!("{}\n", module.display(&ir).to_string().trim_end())
}

#[track_caller]
fn check(build: impl FnOnce(&mut Builder<'_>, Given) -> Result, printed: Expect) {
    printed.assert_eq(&built(build));
}

/// Checks that `build` fails with `error`, and that the module is as if it had never run.
#[track_caller]
fn check_fails<T>(build: impl FnOnce(&mut Builder<'_>, Given) -> Result<T>, error: Expect) {
    let module = built(|b, given| {
        error.assert_eq(&build(b, given).err().expect("it must fail").to_string());
        Ok(())
    });
    assert_eq!(module, built(|_, _| Ok(())));
}

#[test]
fn constants_take_their_type_from_rust() {
    check(
        |b, _| {
            Constant::of(b, true)?;
            Constant::of(b, 255_u8)?;
            Constant::of(b, -7)?;
            Constant::of(b, u64::MAX)?;
            Constant::of(b, i128::MIN)?;
            Constant::of(b, 3_usize)?;
            Constant::of(b, 0.1_f32)?;
            Constant::index(b, -4)?;
            Constant::integer(b, Type::I16, 65_537)?;
            Constant::float(b, Type::F16, 0.5)?;
            Ok(())
        },
        expect![[r#"
            module {
              func.func @f(%arg0: i1, %arg1: i32, %arg2: index) {
                %true = arith.constant true
                %c-1_i8 = arith.constant -1 : i8
                %c-7_i32 = arith.constant -7 : i32
                %c-1_i64 = arith.constant -1 : i64
                %c-170141183460469231731687303715884105728_i128 = arith.constant -170141183460469231731687303715884105728 : i128
                %c3 = arith.constant 3 : index
                %cst = arith.constant 1.000000e-01 : f32
                %c-4 = arith.constant -4 : index
                %c1_i16 = arith.constant 1 : i16
                %cst_0 = arith.constant 5.000000e-01 : f16
                return
              }
            }
        "#]],
    );
    check_fails(
        |b, _| Constant::integer(b, Type::F32, 1),
        expect!["error: an integer constant cannot have the type `f32`"],
    );
    check_fails(
        |b, _| Constant::float(b, Type::I32, 1.0),
        expect!["error: a float constant cannot have the type `i32`"],
    );
}

#[test]
fn calls_and_tuples_infer_their_results() {
    check(
        |b, given| {
            let declare = |b: &mut Builder<'_>, name: &str| {
                Func::declare(b, name, &[Type::I32], &[Type::F32, Type::I1])
            };
            let callee = SymbolTable::find_or_insert(b, "callee", |_, _| true, declare)?;
            let call = func::Call::to(b, callee, &[given.int])?;
            let pair = tuple::Make::build(b, &call.results(b))?;
            tuple::Get::build(b, pair.result(b), 1)?;
            let value = func::Constant::build(b, callee.function_type(b), "callee")?;
            func::CallIndirect::build(b, value.result(b), &[given.int])?;
            ub::Poison::build(b, Type::F64)?;
            Ok(())
        },
        expect![[r#"
            module {
              func.func private @callee(i32) -> (f32, i1)
              func.func @f(%arg0: i1, %arg1: i32, %arg2: index) {
                %0:2 = call @callee(%arg1) : (i32) -> (f32, i1)
                %1 = "tuple.make"(%0#0, %0#1) : (f32, i1) -> tuple<f32, i1>
                %2 = "tuple.get"(%1) <{index = 1 : i32}> : (tuple<f32, i1>) -> i1
                %f = constant @callee : (i32) -> (f32, i1)
                %3:2 = call_indirect %f(%arg1) : (i32) -> (f32, i1)
                %4 = ub.poison : f64
                return
              }
            }
        "#]],
    );
    check_fails(
        |b, given| func::CallIndirect::build(b, given.int, &[]),
        expect!["error: a value of type `i32` cannot be called"],
    );
    check_fails(
        |b, given| tuple::Get::build(b, given.int, 0),
        expect!["error: 'tuple.get' op operand `tuple` must be a tuple, but is `i32`"],
    );
}

#[test]
fn a_switch_gives_back_its_cases() {
    check(
        |b, given| {
            let entry = given.int.block(b).unwrap();
            let end = b.create_block(BlockPoint::After(entry), &[]);
            let middle = b.create_block(BlockPoint::After(entry), &[Type::I1]);
            let cases = [cf::Case::new(-1, middle, &[given.flag]), cf::Case::new(4, end, &[])];
            let switch = cf::Switch::build(b, given.int, end, &[], &cases)?;
            assert_eq!(switch.cases(b), cases);
            b.at(InsertPoint::End(middle), |b| {
                cf::CondBr::build(b, given.flag, middle, &[given.flag], end, &[])
            })?;
            b.set_insertion_point(InsertPoint::End(end));
            Ok(())
        },
        expect![[r#"
            module {
              func.func @f(%arg0: i1, %arg1: i32, %arg2: index) {
                cf.switch %arg1 : i32, [
                  default: ^bb2,
                  4294967295: ^bb1(%arg0 : i1),
                  4: ^bb2
                ]
              ^bb1(%0: i1):  // 2 preds: ^bb0, ^bb1
                cf.cond_br %arg0, ^bb1(%arg0 : i1), ^bb2
              ^bb2:  // 3 preds: ^bb0, ^bb0, ^bb1
                return
              }
            }
        "#]],
    );
}

#[test]
fn each_dialect_materializes_only_its_constants() {
    fn makes<D: Dialect>(b: &mut Builder<'_>, value: Attr, ty: Type) -> bool {
        D::dialect_name()
            .materialize_constant(b, value, ty)
            .is_some_and(|made| made.constant(b) == Some(value))
    }
    built(|b, _| {
        let (one, half, poison) =
            (Attr::integer(b, Type::I32, 1), Attr::float(b, Type::F32, 0.5), *ub::PoisonAttr::new(b));
        let (pair, symbol) = (Attr::array(b, &[half, half]), Attr::symbol_ref(b, "f"));
        let (complex, function) =
            (Type::complex(b, Type::F32), Type::function(b, &[Type::I1, Type::I32, Type::INDEX], &[]));
        assert!(makes::<memref::Dialect>(b, one, Type::I32) && !makes::<memref::Dialect>(b, one, Type::I64));
        assert!(
            makes::<complex::Dialect>(b, pair, complex) && !makes::<complex::Dialect>(b, pair, Type::F32)
        );
        assert!(
            makes::<complex::Dialect>(b, half, Type::F32) && makes::<complex::Dialect>(b, poison, complex)
        );
        assert!(makes::<func::Dialect>(b, symbol, function) && !makes::<func::Dialect>(b, one, Type::I32));
        assert!(makes::<ub::Dialect>(b, poison, Type::I8) && !makes::<ub::Dialect>(b, one, Type::I32));
        Ok(())
    });
}

#[test]
fn conditionals_infer_their_results() {
    check(
        |b, Given { flag, int, index }| {
            scf::If::on(b, flag).then(|_| Ok([])).finish()?;
            let inner = |b: &mut Builder<'_>| {
                scf::If::on(b, flag).then(|_| Ok([int, flag])).otherwise(|_| Ok([int, flag]))
            };
            scf::If::on(b, flag).then(inner).otherwise(|_| Ok(vec![int, flag]))?;
            scf::IndexSwitch::on(b, index)
                .case(5, |b| Constant::of(b, 50))
                .case(-1, |_| Ok(int))
                .default(|b| Constant::of(b, 0))?;
            Ok(())
        },
        expect![[r#"
            module {
              func.func @f(%arg0: i1, %arg1: i32, %arg2: index) {
                scf.if %arg0 {
                }
                %0:2 = scf.if %arg0 -> (i32, i1) {
                  %2:2 = scf.if %arg0 -> (i32, i1) {
                    scf.yield %arg1, %arg0 : i32, i1
                  } else {
                    scf.yield %arg1, %arg0 : i32, i1
                  }
                  scf.yield %2#0, %2#1 : i32, i1
                } else {
                  scf.yield %arg1, %arg0 : i32, i1
                }
                %1 = scf.index_switch %arg2 -> i32 
                case 5 {
                  %c50_i32 = arith.constant 50 : i32
                  scf.yield %c50_i32 : i32
                }
                case -1 {
                  scf.yield %arg1 : i32
                }
                default {
                  %c0_i32 = arith.constant 0 : i32
                  scf.yield %c0_i32 : i32
                }
                return
              }
            }
        "#]],
    );
}

#[test]
fn loops_infer_their_results() {
    check(
        |b, Given { int, index, .. }| {
            let sum =
                scf::For::over(b, index, index, index, &[int], |b, _, sums| AddI::build(b, sums[0], int))?;
            assert_eq!(sum.induction_var(b).ty(b), Type::INDEX);
            assert_eq!(sum.iter_args(b)[..], [sum.body(b).argument(b, 1)]);
            scf::While::on(b, &[int])
                .before(|b, carried| {
                    Ok((CmpI::build(b, CmpIPredicate::Ne, carried[0], int)?.result(b), [index, carried[0]]))
                })
                .after(|_, passed| Ok(passed[1]))?;
            Ok(())
        },
        expect![[r#"
            module {
              func.func @f(%arg0: i1, %arg1: i32, %arg2: index) {
                %0 = scf.for %arg3 = %arg2 to %arg2 step %arg2 iter_args(%arg4 = %arg1) -> (i32) {
                  %2 = arith.addi %arg4, %arg1 : i32
                  scf.yield %2 : i32
                }
                %1:2 = scf.while (%arg3 = %arg1) : (i32) -> (index, i32) {
                  %2 = arith.cmpi ne, %arg3, %arg1 : i32
                  scf.condition(%2) %arg2, %arg3 : index, i32
                } do {
                ^bb0(%arg3: index, %arg4: i32):
                  scf.yield %arg4 : i32
                }
                return
              }
            }
        "#]],
    );
}

/// Builds a region that yields `early` from one block and `last` from another.
fn two_exits(b: &mut Builder<'_>, flag: Value, early: Value, last: Value) -> Result<scf::ExecuteRegion> {
    scf::ExecuteRegion::with(b, |b| {
        let entry = { b.cursor().point }.block(b);
        let [second, first] = [(); 2].map(|()| b.create_block(BlockPoint::After(entry), &[]));
        cf::CondBr::build(b, flag, first, &[], second, &[])?;
        b.at(InsertPoint::End(first), |b| scf::Yield::build(b, &[early]))?;
        b.set_insertion_point(InsertPoint::End(second));
        Ok(last)
    })
}

#[test]
fn a_region_may_grow_blocks() {
    check(
        |b, given| two_exits(b, given.flag, given.int, given.int).map(drop),
        expect![[r#"
        module {
          func.func @f(%arg0: i1, %arg1: i32, %arg2: index) {
            %0 = scf.execute_region -> i32 {
              cf.cond_br %arg0, ^bb1, ^bb2
            ^bb1:  // pred: ^bb0
              scf.yield %arg1 : i32
            ^bb2:  // pred: ^bb0
              scf.yield %arg1 : i32
            }
            return
          }
        }
    "#]],
    );
    check_fails(
        |b, given| two_exits(b, given.flag, given.int, given.index),
        expect![
            "error: 'scf.execute_region' op types disagree: an earlier exit yields (i32), but the last exit yields (index)"
        ],
    );
}

#[test]
fn disagreements_name_both_sides() {
    let on_line = |b: &mut Builder<'_>, line, value| {
        b.set_location(Location::file(b, "a.toy", line, 1));
        Ok(value)
    };
    check_fails(
        |b, given| {
            scf::If::on(b, given.flag)
                .then(|b| on_line(b, 2, given.int))
                .otherwise(|b| on_line(b, 4, given.flag))
        },
        expect![[r#"
            error: 'scf.if' op types disagree: the `then` branch yields (i32), but the `else` branch yields (i1)
            a.toy:2:1: note: the `then` branch yields (i32)
            a.toy:4:1: note: the `else` branch yields (i1)"#]],
    );
    check_fails(
        |b, given| scf::If::on(b, given.flag).then(|b| Constant::of(b, 1)).finish(),
        expect![
            "error: 'scf.if' op types disagree: the `then` branch yields (i32), but a missing `else` branch yields ()"
        ],
    );
    check_fails(
        |b, given| scf::IndexSwitch::on(b, given.index).case(3, |_| Ok(given.int)).default(|_| Ok([])),
        expect![
            "error: 'scf.index_switch' op types disagree: case 3 yields (i32), but the default yields ()"
        ],
    );
    check_fails(
        |b, given| {
            scf::IndexSwitch::on(b, given.index).case(3, |_| Ok([])).case(3, |_| Ok([])).default(|_| Ok([]))
        },
        expect!["error: 'scf.index_switch' op has two cases for 3"],
    );
    check_fails(
        |b, Given { int, flag, .. }| scf::For::over(b, int, int, int, &[flag], |_, i, _| Ok(i)),
        expect!["error: 'scf.for' op types disagree: the initial values are (i1), but the body yields (i32)"],
    );
    check_fails(
        |b, Given { int, index, .. }| scf::For::over(b, int, index, int, &[], |_, _, _| Ok([])),
        expect!["error: 'scf.for' op needs bounds and a step of one type"],
    );
    check_fails(
        |b, given| scf::While::on(b, &[given.int]).before(|_, _| Ok((given.flag, []))).after(|_, _| Ok([])),
        expect!["error: 'scf.while' op types disagree: the initial values are (i32), but the body yields ()"],
    );
}

/// Declares a function at the head of the module, from wherever `b` is.
fn declare_helper(b: &mut Builder<'_>) -> Result<[Value; 0]> {
    SymbolTable::find_or_insert(b, "helper", |_: &Ir, _| true, |b, name| Func::declare(b, name, &[], &[]))
        .map(|_| [])
}

#[test]
fn an_unfinished_op_leaves_nothing_behind() {
    let untouched = built(|_, _| Ok(()));
    let dropped = built(|b, given| {
        drop(scf::If::on(b, given.flag).then(declare_helper));
        drop(scf::IndexSwitch::on(b, given.index).case(0, declare_helper));
        drop(scf::While::on(b, &[given.int]));
        Ok(())
    });
    assert_eq!(untouched, dropped);
    let panicked = built(|b, given| {
        let build = || {
            scf::If::on(b, given.flag).then(declare_helper).otherwise(|_| -> Result<Value> { panic!("bug") })
        };
        assert!(catch_unwind(AssertUnwindSafe(build)).is_err());
        Ok(())
    });
    assert_eq!(untouched, panicked);
    check_fails(
        |b, given| {
            scf::If::on(b, given.flag)
                .then(declare_helper)
                .otherwise(|_| Err::<Value, _>("no such variable".into()))
        },
        expect!["error: no such variable"],
    );
}

#[test]
fn a_failed_step_skips_the_later_ones() {
    check_fails(
        |b, given| {
            scf::IndexSwitch::on(b, given.index)
                .case(0, |_| Err::<Value, _>("the first case failed".into()))
                .case(1, |_| -> Result<Value> { unreachable!() })
                .default(|_| -> Result<Value> { unreachable!() })
        },
        expect!["error: the first case failed"],
    );
}

#[test]
fn an_outer_transaction_undoes_a_finished_op() {
    check_fails(
        |b, given| {
            b.transaction(|b| {
                scf::IndexSwitch::on(b, given.index)
                    .case(0, |b| Constant::of(b, 1))
                    .default(|_| Ok(given.int))?;
                Err::<(), _>("changed my mind".into())
            })
        },
        expect!["error: changed my mind"],
    );
}

//! Long and deep inputs need a number of edits in proportion to their size, one run, and no stack.

use unbraid_ir::{Change, Ir};
use unbraid_patterns::{GreedyDriver, eliminate_common_subexpressions};

use crate::support::{canonical, parse};

const SIZE: usize = 2_000;

fn repeat(piece: impl Fn(usize, usize) -> String) -> String {
    (0..SIZE).map(|index| piece(index, index + 1) + "\n").collect()
}

/// Simplifies a function with this body, and returns the number of ops left in it.
fn ops_left(body: String) -> usize {
    let run = move || {
        let (mut ir, module) =
            parse(&format!("func.func @f(%v0: i32, %c: i1, %n: index) -> i32 {{ {body} }}"));
        let (size, mut changes) = (module.walk(&ir).count(), 0);
        let mut count = |_: &Ir, _: Change| changes += 1;
        let patterns = canonical(&ir);
        GreedyDriver::new(&patterns).listener(&mut count).run(&mut ir, module).into_result().unwrap();
        assert!(changes < 40 * size, "{changes} changes for {size} ops");
        assert!(!GreedyDriver::new(&patterns).run(&mut ir, module).changed());
        eliminate_common_subexpressions(&mut ir, module);
        unbraid_ir::verify(&ir, module).unwrap();
        module.walk(&ir).count() - 2
    };
    std::thread::Builder::new().stack_size(2 << 20).spawn(run).unwrap().join().unwrap()
}

#[test]
fn a_chain_of_blocks() {
    let blocks = repeat(|i, next| {
        format!("%w{i} = arith.muli %v{i}, %v0 : i32  cf.br ^b{i}(%w{i} : i32)  ^b{i}(%v{next}: i32):")
    });
    assert_eq!(ops_left(format!("{blocks} return %v{SIZE} : i32")), SIZE + 1);
}

#[test]
fn many_edges_into_a_chain_of_empty_blocks() {
    let tests = repeat(|i, next| {
        format!("^t{i}: %c{i} = \"t.test\"() : () -> i1  cf.cond_br %c{i}, ^j{i}, ^t{next}")
    });
    let joins = repeat(|i, next| format!("^j{i}: cf.br ^j{next}"));
    let body = format!("cf.br ^t0 {tests} ^t{SIZE}: cf.br ^j{SIZE} {joins} ^j{SIZE}: return %v0 : i32");
    assert_eq!(ops_left(body), 2 * SIZE + 1);
}

#[test]
fn conditions_that_become_known_one_after_another() {
    let steps = repeat(|i, next| {
        format!(
            "cf.cond_br %k{i}, ^j{i}(%k{i} : i1), ^e{i}
             ^e{i}: %u{i} = \"t.test\"() : () -> i1  cf.br ^j{i}(%u{i} : i1)
             ^j{i}(%k{next}: i1):"
        )
    });
    assert_eq!(ops_left(format!("%k0 = arith.constant true {steps} return %v0 : i32")), 1);
}

#[test]
fn many_ifs_on_one_condition() {
    let ifs = repeat(|i, next| {
        format!(
            "%v{next} = scf.if %c -> i32 {{ %r = \"t.a\"(%v{i}) : (i32) -> i32  scf.yield %r : i32 }}
             else {{ %r = \"t.b\"(%v{i}) : (i32) -> i32  scf.yield %r : i32 }}"
        )
    });
    assert_eq!(ops_left(format!("{ifs} return %v{SIZE} : i32")), 2 * SIZE + 4);
}

#[test]
fn a_deep_else_if_chain() {
    let open = repeat(|i, _| {
        format!(
            "%k{i} = arith.constant {i} : i32  %c{i} = arith.cmpi slt, %v0, %k{i} : i32
             %r{i} = scf.if %c{i} -> i32 {{ scf.yield %k{i} : i32 }} else {{"
        )
    });
    let close = repeat(|i, _| {
        format!("}} {} %r{} : i32", if i + 1 == SIZE { "return" } else { "scf.yield" }, SIZE - 1 - i)
    });
    assert_eq!(ops_left(format!("{open} scf.yield %v0 : i32 {close}")), 5 * SIZE - 1);
}

#[test]
fn a_deep_nest_of_loops_with_one_effect_stays() {
    let open =
        repeat(|i, _| format!("%s{i} = arith.constant 1 : index  scf.for %i{i} = %s{i} to %n step %s{i} {{"));
    let body = format!("{open} \"t.effect\"() : () -> () {} return %v0 : i32", "}".repeat(SIZE));
    assert_eq!(ops_left(body), 2 * SIZE + 3);
}

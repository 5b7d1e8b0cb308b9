//! Clones nested regions, and prints what a listener hears: each parent before the blocks and ops
//! inside it, in the order of the text.

use unbraid::dialects::{self, scf};
use unbraid::ir::{Change, Mapping, text, verify};
use unbraid::prelude::*;

/// `^last` uses `%twice` before the text defines it, which a clone has to get right too.
const INPUT: &str = "
func.func @f(%c: i1, %n: index, %x: i32) {
  scf.for %i = %n to %n step %n {
    scf.if %c {
      %square = arith.muli %x, %x : i32
    } else {
      %r = scf.execute_region -> i32 {
        cf.br ^first
      ^last:
        scf.yield %twice : i32
      ^first:
        %twice = arith.addi %x, %x : i32
        cf.br ^last
      }
    }
  }
  return
}";

/// One line for a new op or block, indented by its depth.
fn describe(ir: &Ir, change: Change) -> Option<String> {
    let (depth, what) = match change {
        Change::OpInserted(op) => (2 * op.ancestors(ir).count(), format!("op {}", op.name(ir).as_str(ir))),
        Change::BlockInserted(block) => {
            (2 * block.parent_op(ir)?.ancestors(ir).count() + 1, "block".to_owned())
        }
        _ => return None,
    };
    // The clone itself is three ops deep: the module, the function and the loop.
    Some(format!("{}inserted {what}\n", "  ".repeat(depth - 2 * 3)))
}

fn run() -> Result<String> {
    let mut ir = Ir::new(&Context::with_registry(dialects::registry()));
    let module = text::parse(&mut ir, "nested.mlir", INPUT)?;
    let original = module.walk(&ir).find(|op| op.is::<scf::For>(&ir)).ok_or("the input has no loop")?;

    let mut heard = String::new();
    let mut listener = |ir: &Ir, change| heard.extend(describe(ir, change));
    Builder::new(&mut ir, InsertPoint::After(original))
        .with_listener(&mut listener, |b| Ok::<_, Diagnostic>(b.clone_op(original, &mut Mapping::new())))?;

    verify(&ir, module)?;
    Ok(heard)
}

fn main() -> Result {
    print!("{}", run()?);
    Ok(())
}

#[test]
fn parents_come_first() {
    expect_test::expect![[r#"
        inserted op scf.for
          inserted block
            inserted op scf.if
              inserted block
                inserted op arith.muli
                inserted op scf.yield
              inserted block
                inserted op scf.execute_region
                  inserted block
                    inserted op cf.br
                  inserted block
                    inserted op scf.yield
                  inserted block
                    inserted op arith.addi
                    inserted op cf.br
                inserted op scf.yield
            inserted op scf.yield
    "#]]
    .assert_eq(&run().unwrap());
}

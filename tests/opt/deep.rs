//! Regions nested 10,000 deep work everywhere, on the 2 MB stack that threads get by default.

use unbraid::ir::{Build, Builder, Edit, InsertPoint, Mapping, verify};

use crate::support::{context, pipeline, read};

const DEPTH: usize = 10_000;

fn else_if_chain(ty: &str) -> String {
    let mut text = format!("func.func private @g()\nfunc.func @f(%c: i1, %a: {ty}, %b: {ty}) -> {ty} {{\n");
    for level in 0..DEPTH {
        // Effects keep the chain from collapsing into selects.
        let effect = if level % 100 == 99 { "func.call @g() : () -> ()" } else { "" };
        text += &format!("%r{level} = scf.if %c -> {ty} {{ {effect} scf.yield %a : {ty} }} else {{\n");
    }
    text += &format!("scf.yield %b : {ty}\n");
    for level in (0..DEPTH).rev() {
        text += &format!("}}\n{} %r{level} : {ty}\n", if level == 0 { "return" } else { "scf.yield" });
    }
    text + "}\n"
}

fn on_small_stack(test: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(2 << 20).spawn(test).unwrap().join().unwrap();
}

#[test]
fn every_pass() {
    on_small_stack(|| {
        let cx = context();
        let (mut ir, module) = read(&cx, &else_if_chain("tuple<index, !llvm.struct<(i32, i64)>>"));
        for pass in unbraid::passes::registry().passes() {
            println!("{}", pass.name());
            let checkpoint = ir.checkpoint();
            pipeline(&cx, pass.name()).run(&mut ir, module).unwrap();
            ir.rollback(checkpoint);
        }
    });
}

#[test]
fn a_whole_lowering_on_worker_threads() {
    on_small_stack(|| {
        let cx = context();
        let (mut ir, module) = read(&cx, &else_if_chain("tuple<index, !llvm.struct<(i32, i64)>>"));
        let passes = "decompose-tuples,decompose-structs,func.func(cse,convert-scf-to-cf,canonicalize),\
                      convert-to-llvm{mode=full},reconcile-unrealized-casts";
        pipeline(&cx, passes).threads(2).run(&mut ir, module).unwrap();
        assert!(module.walk(&ir).skip(1).all(|op| op.name(&ir).dialect_str(&ir) == "llvm"));
    });
}

#[test]
fn printing_cloning_and_dropping() {
    on_small_stack(|| {
        let cx = context();
        let (mut ir, module) = read(&cx, &else_if_chain("i32"));
        let ops = module.walk(&ir).count();
        for generic in [false, true] {
            let (ir, reread) = read(&cx, &module.display(&ir).generic(generic).to_string());
            assert_eq!(reread.walk(&ir).count(), ops);
        }

        let outermost = module.walk(&ir).find(|op| op.name(&ir).as_str(&ir) == "scf.if").unwrap();
        let copy =
            Builder::new(&mut ir, InsertPoint::After(outermost)).clone_op(outermost, &mut Mapping::new());
        assert_eq!(copy.walk(&ir).count(), outermost.walk(&ir).count());
        verify(&ir, module).unwrap();
        ir.erase_op(copy);
        assert_eq!(module.walk(&ir).count(), ops);
    });
}

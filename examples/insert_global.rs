//! Attaches ops to an empty module, then puts a string global at the head of that module from deep inside
//! its function, without moving the insertion point.

use unbraid::dialects::{self, arith, func, llvm, memref};
use unbraid::ir::builtin::Module;
use unbraid::ir::{SymbolTable, text, verify};
use unbraid::prelude::*;

mod hal {
    unbraid::dialect! {
        dialect hal;

        /// How a binding may be used.
        #[separator = "|"]
        flags Access: i32 { READ_ONLY = 1 "ReadOnly", INDIRECT = 2 "Indirect" }

        /// A view of the buffer at one binding of a descriptor set.
        #[pure]
        op Subspan(
            #[attr] set: u32,
            #[attr] binding: u32,
            #[attr] alignment: Option<u64>,
            offset: Option<Index>,
            #[attr] flags: Option<Access>,
        ) -> (result: MemRef) {
            format "`set` `(` $set `)` `binding` `(` $binding `)`
                    oilist(`alignment` `(` $alignment `)` | `offset` `(` $offset `)` | `flags` `(` $flags `)`)
                    attr-dict `:` type($result)";
        }
    }
}

/// Builds a function that copies one element from one binding to another, and returns its store.
fn build_kernel(b: &mut Builder) -> Result<memref::Store> {
    // No dialect `dlc` is registered. Its attribute is kept as it is written.
    let hbm = text::parse_attribute(b, "#dlc.address_space<hbm>")?;
    let buffer = Type::memref(b, &[1024], Type::F32, Some(hbm));

    let kernel = func::Func::build(b, "kernel", &[], &[])?;
    b.at(InsertPoint::End(kernel.entry(b)), |b| {
        let zero = arith::Constant::index(b, 0)?.result(b);
        let input =
            hal::Subspan::build_with(b, buffer, 0, 1, Some(64), Some(zero), Some(hal::Access::READ_ONLY))?;
        let output = hal::Subspan::build(b, buffer, 0, 2, None)?;
        let element = memref::Load::build(b, input.result(b), &[zero])?.result(b);
        let store = memref::Store::build(b, element, output.result(b), &[zero])?;
        func::Return::build(b, &[])?;
        Ok(store)
    })
}

/// The address of a constant that holds `text`. Equal texts share one global, and others get a new name.
fn string_address(b: &mut impl Build, text: &str) -> Result<Value> {
    let value = Attr::string(b, text);
    let holds_text = |ir: &Ir, global: llvm::Global| global.constant(ir) && global.value(ir) == Some(value);
    let global = SymbolTable::find_or_insert(b, "message", holds_text, |b, name| {
        let bytes = llvm::Array::new(b, text.len() as u64, Type::I8);
        let global = llvm::Global::build(b, name, *bytes, llvm::Linkage::Internal, Some(value))?;
        global.set_constant(b, true);
        Ok(global)
    })?;
    Ok(llvm::AddressOf::build(b, *llvm::Ptr::new(b, 0), global.sym_name_attr(b))?.result(b))
}

fn run() -> Result<String> {
    let mut registry = dialects::registry();
    registry.add::<hal::Dialect>();
    let mut ir = Ir::new(&Context::with_registry(registry));

    let module = Module::new(&mut ir);
    let end = InsertPoint::End(module.body(&ir));
    let b = &mut Builder::new(&mut ir, end);
    let store = build_kernel(b)?;

    b.set_insertion_point(InsertPoint::Before(*store));
    for text in ["loaded\0", "storing\0", "loaded\0"] {
        string_address(b, text)?;
    }
    verify(&ir, module)?;
    Ok(module.display(&ir).to_string())
}

fn main() -> Result {
    run().map(|output| print!("{output}"))
}

#[test]
fn globals_go_to_the_head_of_the_module() {
    expect_test::expect![[r#"
        module {
          llvm.mlir.global internal constant @message_0("storing\00") {addr_space = 0 : i32}
          llvm.mlir.global internal constant @message("loaded\00") {addr_space = 0 : i32}
          func.func @kernel() {
            %c0 = arith.constant 0 : index
            %0 = hal.subspan set(0) binding(1) alignment(64) offset(%c0) flags(ReadOnly) : memref<1024xf32, #dlc.address_space<hbm>>
            %1 = hal.subspan set(0) binding(2) : memref<1024xf32, #dlc.address_space<hbm>>
            %2 = memref.load %0[%c0] : memref<1024xf32, #dlc.address_space<hbm>>
            %3 = llvm.mlir.addressof @message : !llvm.ptr
            %4 = llvm.mlir.addressof @message_0 : !llvm.ptr
            %5 = llvm.mlir.addressof @message : !llvm.ptr
            memref.store %2, %1[%c0] : memref<1024xf32, #dlc.address_space<hbm>>
            return
          }
        }
    "#]].assert_eq(&run().unwrap());
}

#[test]
fn the_output_parses_again() {
    let mut registry = dialects::registry();
    registry.add::<hal::Dialect>();
    let mut ir = Ir::new(&Context::with_registry(registry));
    let output = run().unwrap();
    let module = text::parse(&mut ir, "output.mlir", &output).unwrap();
    assert_eq!(module.display(&ir).to_string(), output);
}

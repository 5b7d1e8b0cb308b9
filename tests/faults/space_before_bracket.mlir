// A nested type was refused if a space stood before its bracket, which mlir-opt allows.
// has: !llvm.struct<(array<5 x i32>, ptr<1>, ptr)>
"a.b"() : () -> !llvm.struct<(array <5 x i32>, ptr <1>, ptr )>

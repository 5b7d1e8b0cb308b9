module {
  llvm.func @callee(i32) -> i32
  llvm.func @personality(...) -> i32
  llvm.func @known_branches(%arg0: i32, %arg1: i32) -> i32 {
    llvm.return %arg0 : i32
  }
  llvm.func @part_of_zero() -> i64 {
    %0 = llvm.mlir.constant(0 : i64) : i64
    llvm.return %0 : i64
  }
  llvm.func @part_of_undef() -> i64 {
    %0 = llvm.mlir.undef : i64
    llvm.return %0 : i64
  }
  llvm.func @known_callee(%arg0: i32) -> i32 attributes {personality = @personality} {
    %0 = llvm.call @callee(%arg0) : (i32) -> i32
    %1 = llvm.invoke @callee(%0) to ^bb1 unwind ^bb2 : (i32) -> i32
  ^bb1:  // pred: ^bb0
    llvm.return %1 : i32
  ^bb2:  // pred: ^bb0
    %2 = llvm.landingpad cleanup : !llvm.struct<(ptr, i32)>
    llvm.resume %2 : !llvm.struct<(ptr, i32)>
  }
}

llvm.func @callee(i32) -> i32
llvm.func @personality(...) -> i32

llvm.func @known_branches(%a: i32, %b: i32) -> i32 {
  %true = llvm.mlir.constant(true) : i1
  %two = llvm.mlir.constant(2 : i32) : i32
  llvm.intr.assume %true : i1
  llvm.cond_br %true, ^pick, ^done(%b : i32)
^pick:
  llvm.switch %two : i32, ^done(%b : i32) [2: ^done(%a : i32)]
^done(%result: i32):
  llvm.return %result : i32
}

llvm.func @part_of_zero() -> i64 {
  %whole = llvm.mlir.zero : !llvm.struct<(i32, i64)>
  %part = llvm.extractvalue %whole[1] : !llvm.struct<(i32, i64)>
  llvm.return %part : i64
}

llvm.func @part_of_undef() -> i64 {
  %whole = llvm.mlir.undef : !llvm.struct<(i32, i64)>
  %part = llvm.extractvalue %whole[1] : !llvm.struct<(i32, i64)>
  llvm.return %part : i64
}

llvm.func @known_callee(%x: i32) -> i32 attributes {personality = @personality} {
  %f = llvm.mlir.addressof @callee : !llvm.ptr
  %y = llvm.call %f(%x) : !llvm.ptr, (i32) -> i32
  %z = llvm.invoke %f(%y) to ^returned unwind ^unwound : !llvm.ptr, (i32) -> i32
^returned:
  llvm.return %z : i32
^unwound:
  %exception = llvm.landingpad cleanup : !llvm.struct<(ptr, i32)>
  llvm.resume %exception : !llvm.struct<(ptr, i32)>
}

!s = !llvm.struct<"s", (ptr, struct<packed (i8, array<2 x i32>)>)>
llvm.mlir.global private constant @text("hi\00") {addr_space = 0 : i32}
llvm.func @personality(...) -> i32
llvm.func @make(i32) -> !s
llvm.func @f(%c: i1, %n: i32, %p: !llvm.ptr) -> !s attributes {personality = @personality} {
  %z = llvm.mlir.zero : !s
  %r = llvm.invoke @make(%n) to ^ok unwind ^pad : (i32) -> !s
^ok:
  %t = llvm.mlir.addressof @text : !llvm.ptr
  %i = llvm.insertvalue %t, %r[0] : !s
  %e = llvm.extractvalue %i[1, 1, 0] : !s
  %g = llvm.getelementptr inbounds %p[%e, 1] : (!llvm.ptr, i32) -> !llvm.ptr, !s
  %s = llvm.select %c, %i, %z : i1, !s
  llvm.store %s, %g : !s, !llvm.ptr
  llvm.switch %e : i32, ^end(%s : !s) [
    1: ^end(%z : !s)
  ]
^pad:
  %l = llvm.landingpad cleanup : !llvm.struct<(ptr, i32)>
  llvm.resume %l : !llvm.struct<(ptr, i32)>
^end(%v: !s):
  llvm.return %v : !s
}

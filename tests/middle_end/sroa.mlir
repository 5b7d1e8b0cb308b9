// flags: --sroa --mem2reg
llvm.func @use(!llvm.ptr)

llvm.func @whole_and_by_field(%pair: !llvm.struct<(i32, f64)>, %x: i32) -> !llvm.struct<(i32, f64)> {
  %one = llvm.mlir.constant(1 : i64) : i64
  %slot = llvm.alloca %one x !llvm.struct<(i32, f64)> : (i64) -> !llvm.ptr
  llvm.store %pair, %slot : !llvm.struct<(i32, f64)>, !llvm.ptr
  llvm.store %x, %slot : i32, !llvm.ptr
  %new = llvm.load %slot : !llvm.ptr -> !llvm.struct<(i32, f64)>
  llvm.return %new : !llvm.struct<(i32, f64)>
}

llvm.func @bytes_through_a_copy(%from: !llvm.ptr) -> i64 {
  %one = llvm.mlir.constant(1 : i64) : i64
  %size = llvm.mlir.constant(24 : i64) : i64
  %slot = llvm.alloca %one x !llvm.array<24 x i8> : (i64) -> !llvm.ptr
  "llvm.intr.memcpy"(%slot, %from, %size) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
  %middle = llvm.getelementptr %slot[8] : (!llvm.ptr) -> !llvm.ptr, i8
  %x = llvm.load %middle : !llvm.ptr -> i64
  llvm.return %x : i64
}

llvm.func @escaping_volatile_and_out_of_bounds_stay(%x: i64) {
  %one = llvm.mlir.constant(1 : i64) : i64
  %escapes = llvm.alloca %one x i64 : (i64) -> !llvm.ptr
  llvm.call @use(%escapes) : (!llvm.ptr) -> ()
  %volatile = llvm.alloca %one x i64 : (i64) -> !llvm.ptr
  llvm.store volatile %x, %volatile : i64, !llvm.ptr
  %short = llvm.alloca %one x i64 : (i64) -> !llvm.ptr
  %past = llvm.getelementptr %short[4] : (!llvm.ptr) -> !llvm.ptr, i8
  llvm.store %x, %past : i64, !llvm.ptr
  llvm.store %x, %short : i64, !llvm.ptr
  llvm.return
}

module {
  llvm.func @use(!llvm.ptr)
  llvm.func @whole_and_by_field(%arg0: !llvm.struct<(i32, f64)>, %arg1: i32) -> !llvm.struct<(i32, f64)> {
    %0 = llvm.extractvalue %arg0[1] : !llvm.struct<(i32, f64)> 
    %1 = llvm.mlir.undef : !llvm.struct<(i32, f64)>
    %2 = llvm.insertvalue %arg1, %1[0] : !llvm.struct<(i32, f64)> 
    %3 = llvm.insertvalue %0, %2[1] : !llvm.struct<(i32, f64)> 
    llvm.return %3 : !llvm.struct<(i32, f64)>
  }
  llvm.func @bytes_through_a_copy(%arg0: !llvm.ptr) -> i64 {
    %0 = llvm.getelementptr inbounds %arg0[8] : (!llvm.ptr) -> !llvm.ptr, i8
    %1 = llvm.load %0 {alignment = 1 : i64} : !llvm.ptr -> i64
    llvm.return %1 : i64
  }
  llvm.func @escaping_volatile_and_out_of_bounds_stay(%arg0: i64) {
    %0 = llvm.mlir.constant(1 : i64) : i64
    %1 = llvm.alloca %0 x i64 : (i64) -> !llvm.ptr
    llvm.call @use(%1) : (!llvm.ptr) -> ()
    %2 = llvm.alloca %0 x i64 : (i64) -> !llvm.ptr
    llvm.store volatile %arg0, %2 : i64, !llvm.ptr
    %3 = llvm.alloca %0 x i64 : (i64) -> !llvm.ptr
    %4 = llvm.getelementptr %3[4] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.store %arg0, %4 : i64, !llvm.ptr
    llvm.store %arg0, %3 : i64, !llvm.ptr
    llvm.return
  }
}


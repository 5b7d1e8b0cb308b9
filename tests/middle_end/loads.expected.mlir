module {
  llvm.func @after_lowering(%arg0: !llvm.ptr, %arg1: i64) -> i64 {
    %0 = llvm.load %arg0 : !llvm.ptr -> i64
    %1 = llvm.add %0, %0 : i64
    %2 = llvm.add %1, %arg1 : i64
    llvm.return %2 : i64
  }
  func.func @only_a_write_between_keeps_a_load(%arg0: i1, %arg1: index, %arg2: index, %arg3: memref<f32>) {
    %0 = memref.load %arg3[] : memref<f32>
    scf.if %arg0 {
      "my.use"(%0, %0) : (f32, f32) -> ()
    }
    %1 = memref.load %arg3[] : memref<f32>
    scf.for %arg4 = %arg1 to %arg2 step %arg1 {
      %2 = memref.load %arg3[] : memref<f32>
      %3 = arith.addf %1, %2 : f32
      memref.store %3, %arg3[] : memref<f32>
    }
    return
  }
}


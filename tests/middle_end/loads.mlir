// flags: --canonicalize --cse
llvm.func @after_lowering(%p: !llvm.ptr, %x: i64) -> i64 {
  %none = llvm.mlir.poison : !llvm.struct<(i64, i64)>
  %pair = llvm.insertvalue %x, %none[0] : !llvm.struct<(i64, i64)>
  %part = llvm.extractvalue %pair[0] : !llvm.struct<(i64, i64)>
  %dead = llvm.load %p : !llvm.ptr -> i64
  %a = llvm.load %p : !llvm.ptr -> i64
  %b = llvm.load %p : !llvm.ptr -> i64
  %c = llvm.add %a, %b : i64
  %d = llvm.add %c, %part : i64
  llvm.return %d : i64
}

func.func @only_a_write_between_keeps_a_load(%c: i1, %n: index, %end: index, %m: memref<f32>) {
  %a = memref.load %m[] : memref<f32>
  scf.if %c {
    %same = memref.load %m[] : memref<f32>
    "my.use"(%a, %same) : (f32, f32) -> ()
  }
  %b = memref.load %m[] : memref<f32>
  scf.for %i = %n to %end step %n {
    %changed = memref.load %m[] : memref<f32>
    %sum = arith.addf %b, %changed : f32
    memref.store %sum, %m[] : memref<f32>
  }
  return
}

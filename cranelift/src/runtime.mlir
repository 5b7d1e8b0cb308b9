// What lowered programs call, beyond C's libraries. A function is compiled only if a program needs it and no
// shared library has it.

llvm.func @printf(!llvm.ptr, ...) -> i32
llvm.func @malloc(i64) -> !llvm.ptr
llvm.func @free(!llvm.ptr)

llvm.mlir.global private constant @unbraid.signed("%lld\00")
llvm.mlir.global private constant @unbraid.unsigned("%llu\00")
llvm.mlir.global private constant @unbraid.float("%g\00")
llvm.mlir.global private constant @unbraid.string("%s\00")
llvm.mlir.global private constant @unbraid.open("( \00")
llvm.mlir.global private constant @unbraid.close(" )\00")
llvm.mlir.global private constant @unbraid.comma(", \00")
llvm.mlir.global private constant @unbraid.newline("\0A\00")

llvm.func @printI64(%x: i64) {
  %format = llvm.mlir.addressof @unbraid.signed : !llvm.ptr
  llvm.call @printf(%format, %x) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i64) -> i32
  llvm.return
}

llvm.func @printU64(%x: i64) {
  %format = llvm.mlir.addressof @unbraid.unsigned : !llvm.ptr
  llvm.call @printf(%format, %x) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i64) -> i32
  llvm.return
}

llvm.func @printF64(%x: f64) {
  %format = llvm.mlir.addressof @unbraid.float : !llvm.ptr
  llvm.call @printf(%format, %x) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, f64) -> i32
  llvm.return
}

llvm.func @printF32(%x: f32) {
  %wide = llvm.fpext %x : f32 to f64
  %format = llvm.mlir.addressof @unbraid.float : !llvm.ptr
  llvm.call @printf(%format, %wide) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, f64) -> i32
  llvm.return
}

llvm.func @printF16(%bits: i16) {
  %x = llvm.bitcast %bits : i16 to f16
  %wide = llvm.fpext %x : f16 to f64
  %format = llvm.mlir.addressof @unbraid.float : !llvm.ptr
  llvm.call @printf(%format, %wide) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, f64) -> i32
  llvm.return
}

llvm.func @printBF16(%bits: i16) {
  %x = llvm.bitcast %bits : i16 to bf16
  %wide = llvm.fpext %x : bf16 to f64
  %format = llvm.mlir.addressof @unbraid.float : !llvm.ptr
  llvm.call @printf(%format, %wide) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, f64) -> i32
  llvm.return
}

llvm.func @printString(%x: !llvm.ptr) {
  %format = llvm.mlir.addressof @unbraid.string : !llvm.ptr
  llvm.call @printf(%format, %x) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, !llvm.ptr) -> i32
  llvm.return
}

llvm.func @printOpen() {
  %format = llvm.mlir.addressof @unbraid.open : !llvm.ptr
  llvm.call @printf(%format) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr) -> i32
  llvm.return
}

llvm.func @printClose() {
  %format = llvm.mlir.addressof @unbraid.close : !llvm.ptr
  llvm.call @printf(%format) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr) -> i32
  llvm.return
}

llvm.func @printComma() {
  %format = llvm.mlir.addressof @unbraid.comma : !llvm.ptr
  llvm.call @printf(%format) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr) -> i32
  llvm.return
}

llvm.func @printNewline() {
  %format = llvm.mlir.addressof @unbraid.newline : !llvm.ptr
  llvm.call @printf(%format) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr) -> i32
  llvm.return
}

// Memory for an `alloca`. Each block starts with the address of the one before it in the chain.
llvm.func @unbraid.allocate(%chain: !llvm.ptr, %bytes: i64, %alignment: i64) -> !llvm.ptr {
  %seven = llvm.mlir.constant(7 : i64) : i64
  %header = llvm.add %alignment, %seven : i64
  %total = llvm.add %bytes, %header : i64
  %block = llvm.call @malloc(%total) : (i64) -> !llvm.ptr
  %previous = llvm.load %chain : !llvm.ptr -> !llvm.ptr
  llvm.store %previous, %block : !llvm.ptr, !llvm.ptr
  llvm.store %block, %chain : !llvm.ptr, !llvm.ptr
  %start = llvm.ptrtoint %block : !llvm.ptr to i64
  %latest = llvm.add %start, %header : i64
  %excess = llvm.urem %latest, %alignment : i64
  %aligned = llvm.sub %latest, %excess : i64
  %address = llvm.inttoptr %aligned : i64 to !llvm.ptr
  llvm.return %address : !llvm.ptr
}

// Frees the blocks that were chained after `mark`.
llvm.func @unbraid.release(%chain: !llvm.ptr, %mark: !llvm.ptr) {
  llvm.br ^test
^test:
  %block = llvm.load %chain : !llvm.ptr -> !llvm.ptr
  %is_done = llvm.icmp "eq" %block, %mark : !llvm.ptr
  llvm.cond_br %is_done, ^done, ^free
^free:
  %previous = llvm.load %block : !llvm.ptr -> !llvm.ptr
  llvm.store %previous, %chain : !llvm.ptr, !llvm.ptr
  llvm.call @free(%block) : (!llvm.ptr) -> ()
  llvm.br ^test
^done:
  llvm.return
}

// `memref.copy` with strides. Each side is a rank and the address of a descriptor, which is read as words:
// two pointers, the offset, the sizes and the strides.
llvm.func @memrefCopy(%size: i64, %source: !llvm.ptr, %target: !llvm.ptr) {
  %zero = llvm.mlir.constant(0 : i64) : i64
  %one = llvm.mlir.constant(1 : i64) : i64
  %rank = llvm.load %source : !llvm.ptr -> i64
  %from_field = llvm.getelementptr %source[1] : (!llvm.ptr) -> !llvm.ptr, i64
  %to_field = llvm.getelementptr %target[1] : (!llvm.ptr) -> !llvm.ptr, i64
  %from = llvm.load %from_field : !llvm.ptr -> !llvm.ptr
  %to = llvm.load %to_field : !llvm.ptr -> !llvm.ptr
  %from_head = llvm.load %from : !llvm.ptr -> !llvm.struct<(ptr, ptr, i64)>
  %to_head = llvm.load %to : !llvm.ptr -> !llvm.struct<(ptr, ptr, i64)>
  %from_data = llvm.extractvalue %from_head[1] : !llvm.struct<(ptr, ptr, i64)>
  %to_data = llvm.extractvalue %to_head[1] : !llvm.struct<(ptr, ptr, i64)>
  %from_offset = llvm.extractvalue %from_head[2] : !llvm.struct<(ptr, ptr, i64)>
  %to_offset = llvm.extractvalue %to_head[2] : !llvm.struct<(ptr, ptr, i64)>
  %sizes = llvm.getelementptr %from[3] : (!llvm.ptr) -> !llvm.ptr, i64
  %to_sizes = llvm.getelementptr %to[3] : (!llvm.ptr) -> !llvm.ptr, i64
  %from_strides = llvm.getelementptr %sizes[%rank] : (!llvm.ptr, i64) -> !llvm.ptr, i64
  %to_strides = llvm.getelementptr %to_sizes[%rank] : (!llvm.ptr, i64) -> !llvm.ptr, i64
  %count = scf.for %axis = %zero to %rank step %one iter_args(%product = %one) -> i64 : i64 {
    %at = llvm.getelementptr %sizes[%axis] : (!llvm.ptr, i64) -> !llvm.ptr, i64
    %length = llvm.load %at : !llvm.ptr -> i64
    %next = llvm.mul %product, %length : i64
    scf.yield %next : i64
  }
  scf.for %element = %zero to %count step %one : i64 {
    %place:3 = scf.for %step = %zero to %rank step %one
        iter_args(%rest = %element, %read = %from_offset, %write = %to_offset) -> (i64, i64, i64) : i64 {
      %after = llvm.sub %rank, %step : i64
      %axis = llvm.sub %after, %one : i64
      %length_at = llvm.getelementptr %sizes[%axis] : (!llvm.ptr, i64) -> !llvm.ptr, i64
      %from_at = llvm.getelementptr %from_strides[%axis] : (!llvm.ptr, i64) -> !llvm.ptr, i64
      %to_at = llvm.getelementptr %to_strides[%axis] : (!llvm.ptr, i64) -> !llvm.ptr, i64
      %length = llvm.load %length_at : !llvm.ptr -> i64
      %from_stride = llvm.load %from_at : !llvm.ptr -> i64
      %to_stride = llvm.load %to_at : !llvm.ptr -> i64
      %index = llvm.urem %rest, %length : i64
      %outer = llvm.udiv %rest, %length : i64
      %from_step = llvm.mul %index, %from_stride : i64
      %to_step = llvm.mul %index, %to_stride : i64
      %next_read = llvm.add %read, %from_step : i64
      %next_write = llvm.add %write, %to_step : i64
      scf.yield %outer, %next_read, %next_write : i64, i64, i64
    }
    %read_bytes = llvm.mul %place#1, %size : i64
    %write_bytes = llvm.mul %place#2, %size : i64
    %read_at = llvm.getelementptr %from_data[%read_bytes] : (!llvm.ptr, i64) -> !llvm.ptr, i8
    %write_at = llvm.getelementptr %to_data[%write_bytes] : (!llvm.ptr, i64) -> !llvm.ptr, i8
    "llvm.intr.memmove"(%write_at, %read_at, %size) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
  }
  llvm.return
}

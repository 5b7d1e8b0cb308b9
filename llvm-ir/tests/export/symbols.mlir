module attributes {llvm.commandline = "cc -c", llvm.dependent_libraries = ["m"], llvm.ident = "a \22compiler\22", llvm.module_asm = [".globl mark", "mark:"], llvm.target_triple = "x86_64-unknown-linux-gnu"} {
  llvm.comdat @groups {
    llvm.comdat_selector @once any
    llvm.comdat_selector @big largest
  }
  llvm.mlir.global linkonce_odr @once(1.500000e+00 : f32) comdat(@groups::@once) {addr_space = 0 : i32, alignment = 16 : i64, section = ".data.once"} : f32
  llvm.mlir.global weak protected @"odd name\0A"(dense<[[1, 2], [3, -4]]> : tensor<2x2xi16>) comdat(@groups::@big) {addr_space = 1 : i32, externally_initialized} : !llvm.array<2 x array<2 x i16>>
  llvm.mlir.global common @zeros(dense<0.000000e+00> : tensor<1000000xf64>) {addr_space = 0 : i32} : !llvm.array<1000000 x f64>
  llvm.mlir.global private constant @rows(dense<2.500000e+00> : vector<2x2xf16>) {addr_space = 0 : i32} : !llvm.array<2 x vector<2xf16>>
  llvm.mlir.global private constant @few(sparse<1, 7> : tensor<3xi32>) {addr_space = 0 : i32} : !llvm.array<3 x i32>
  llvm.mlir.global internal @records([[1 : i32, 1.000000e-01], #llvm.zero]) {addr_space = 0 : i32} : !llvm.array<2 x struct<(i32, f64)>>
  llvm.mlir.global internal @wide(-0.100000000000000005551 : f80) {addr_space = 0 : i32} : f80
  llvm.mlir.global internal @wider(0.100000000000000005551115123125782702 : f128) {addr_space = 0 : i32} : f128
  llvm.mlir.global internal @unset() {addr_space = 0 : i32} : i128
  llvm.mlir.global extern_weak @maybe() {addr_space = 0 : i32} : i8
  llvm.mlir.global internal @table() {addr_space = 0 : i32} : !llvm.struct<"entry", packed (ptr, array<2 x i64>, ptr)> {
    %0 = llvm.mlir.poison : !llvm.struct<"entry", packed (ptr, array<2 x i64>, ptr)>
    %offset = llvm.mlir.constant(24 : i64) : i64
    %1 = llvm.mlir.addressof @zeros : !llvm.ptr
    %2 = llvm.getelementptr inbounds|nuw %1[%offset] : (!llvm.ptr, i64) -> !llvm.ptr, i8
    %3 = llvm.insertvalue %2, %0[0] : !llvm.struct<"entry", packed (ptr, array<2 x i64>, ptr)> 
    %4 = llvm.ptrtoint %1 : !llvm.ptr to i64
    %5 = llvm.mlir.constant(6 : i64) : i64
    %6 = llvm.sub %4, %5 : i64
    %7 = llvm.insertvalue %6, %3[1, 1] : !llvm.struct<"entry", packed (ptr, array<2 x i64>, ptr)> 
    %8 = llvm.dso_local_equivalent @start : !llvm.ptr
    %9 = llvm.insertvalue %8, %7[2] : !llvm.struct<"entry", packed (ptr, array<2 x i64>, ptr)> 
    llvm.return %9 : !llvm.struct<"entry", packed (ptr, array<2 x i64>, ptr)>
  }
  llvm.mlir.alias internal unnamed_addr @other : f32 {
    %0 = llvm.mlir.addressof @once : !llvm.ptr
    llvm.return %0 : !llvm.ptr
  }
  llvm.mlir.ifunc external @best : !llvm.func<void ()>, !llvm.ptr @choose
  llvm.func internal @choose() -> !llvm.ptr {
    %0 = llvm.mlir.addressof @start : !llvm.ptr
    llvm.return %0 : !llvm.ptr
  }
  llvm.func linkonce_odr hidden coldcc @start() vscale_range(1, 16) comdat(@groups::@once) attributes {alignment = 32 : i64, frame_pointer = #llvm.framePointerKind<"non-leaf">, function_entry_count = 9 : i64, garbageCollector = "shadow-stack", memory_effects = #llvm.memory_effects<other = read, argMem = readwrite, inaccessibleMem = none, errnoMem = write, targetMem0 = none, targetMem1 = none>, no_inline, no_nans_fp_math = true, no_unwind, optimize_none, passthrough = ["cold", ["alignstack", "16"], ["probe-stack", "inline-asm"], "own"], section = ".text.start", target_cpu = "x86-64", target_features = #llvm.target_features<["+sse2", "-avx"]>, uwtable_kind = #llvm.uwtableKind<sync>} {
    llvm.return
  }
  llvm.func @takes(!llvm.ptr {llvm.noalias, llvm.sret = !llvm.struct<(i64, i64)>}, !llvm.ptr {llvm.align = 8 : i64, llvm.dereferenceable = 16 : i64, llvm.nocapture, llvm.readonly}, i8 {llvm.range = #llvm.constant_range<i8, -1, 4>, llvm.signext})
  llvm.mlir.global_ctors ctors = [@start], priorities = [7 : i32], data = [#llvm.zero]
  llvm.mlir.global_dtors dtors = [@start], priorities = [65535 : i32], data = [#llvm.zero]
  llvm.linker_options ["-lm", "-lc"]
  llvm.module_flags [#llvm.mlir.module_flag<max, "PIC Level", 2 : i32>, #llvm.mlir.module_flag<append, "CG Profile", [#llvm.cgprofile_entry<from = @choose, to = @start, count = 3>]>]
}

module {
  llvm.mlir.global external thread_local @local() {addr_space = 0 : i32} : i32
  llvm.func @floats(%arg0: f32, %arg1: i32, %arg2: vector<4xf32>) {
    %0 = llvm.intr.acos(%arg0) : (f32) -> f32
    %1 = llvm.intr.asin(%arg0) : (f32) -> f32
    %2 = llvm.intr.atan(%arg0) : (f32) -> f32
    %3 = llvm.intr.ceil(%arg0) : (f32) -> f32
    %4 = llvm.intr.cos(%arg0) : (f32) -> f32
    %5 = llvm.intr.cosh(%arg0) : (f32) -> f32
    %6 = llvm.intr.exp(%arg0) : (f32) -> f32
    %7 = llvm.intr.exp10(%arg0) : (f32) -> f32
    %8 = llvm.intr.exp2(%arg0) : (f32) -> f32
    %9 = llvm.intr.floor(%arg0) : (f32) -> f32
    %10 = llvm.intr.log(%arg0) : (f32) -> f32
    %11 = llvm.intr.log10(%arg0) : (f32) -> f32
    %12 = llvm.intr.log2(%arg0) : (f32) -> f32
    %13 = llvm.intr.nearbyint(%arg0) : (f32) -> f32
    %14 = llvm.intr.rint(%arg0) : (f32) -> f32
    %15 = llvm.intr.round(%arg0) : (f32) -> f32
    %16 = llvm.intr.roundeven(%arg0) : (f32) -> f32
    %17 = llvm.intr.sin(%arg0) : (f32) -> f32
    %18 = llvm.intr.sinh(%arg0) : (f32) -> f32
    %19 = llvm.intr.tan(%arg0) : (f32) -> f32
    %20 = llvm.intr.tanh(%arg0) : (f32) -> f32
    %21 = llvm.intr.trunc(%arg0) : (f32) -> f32
    %22 = llvm.intr.atan2(%arg2, %arg2) : (vector<4xf32>, vector<4xf32>) -> vector<4xf32>
    %23 = llvm.intr.copysign(%arg2, %arg2) : (vector<4xf32>, vector<4xf32>) -> vector<4xf32>
    %24 = llvm.intr.pow(%arg2, %arg2) : (vector<4xf32>, vector<4xf32>) -> vector<4xf32>
    %25 = llvm.intr.fma(%arg0, %arg0, %arg0) {fastmathFlags = #llvm.fastmath<contract>} : (f32, f32, f32) -> f32
    %26 = llvm.intr.fmuladd(%arg0, %arg0, %arg0) {fastmathFlags = #llvm.fastmath<contract>} : (f32, f32, f32) -> f32
    %27 = llvm.intr.ldexp(%arg0, %arg1) : (f32, i32) -> f32
    %28 = llvm.intr.powi(%arg0, %arg1) : (f32, i32) -> f32
    %29 = llvm.intr.frexp(%arg0) : (f32) -> !llvm.struct<(f32, i32)>
    %30 = llvm.intr.sincos(%arg0) : (f32) -> !llvm.struct<(f32, f32)>
    %31 = llvm.intr.llrint(%arg0) : (f32) -> i64
    %32 = llvm.intr.lrint(%arg0) : (f32) -> i64
    %33 = llvm.intr.lround(%arg0) : (f32) -> i64
    %34 = llvm.intr.llround(%arg0) : (f32) -> i64
    %35 = "llvm.intr.is.fpclass"(%arg0) <{bit = 3 : i32}> : (f32) -> i1
    %36 = llvm.intr.experimental.constrained.fpext %arg0 strict : f32 to f64
    %37 = llvm.intr.experimental.constrained.sitofp %arg1 dynamic ignore : i32 to f32
    %38 = llvm.intr.experimental.constrained.uitofp %arg1 dynamic ignore : i32 to f32
    llvm.return
  }
  llvm.func @integers(%arg0: i32, %arg1: vector<4xi32>) {
    %0 = llvm.intr.bitreverse(%arg0) : (i32) -> i32
    %1 = llvm.intr.bswap(%arg0) : (i32) -> i32
    %2 = llvm.intr.ctpop(%arg0) : (i32) -> i32
    %3 = llvm.intr.sadd.sat(%arg0, %arg0) : (i32, i32) -> i32
    %4 = llvm.intr.sshl.sat(%arg0, %arg0) : (i32, i32) -> i32
    %5 = llvm.intr.ssub.sat(%arg0, %arg0) : (i32, i32) -> i32
    %6 = llvm.intr.uadd.sat(%arg0, %arg0) : (i32, i32) -> i32
    %7 = llvm.intr.ushl.sat(%arg0, %arg0) : (i32, i32) -> i32
    %8 = llvm.intr.usub.sat(%arg0, %arg0) : (i32, i32) -> i32
    %9 = llvm.intr.fshl(%arg0, %arg0, %arg0) : (i32, i32, i32) -> i32
    %10 = llvm.intr.fshr(%arg0, %arg0, %arg0) : (i32, i32, i32) -> i32
    %11 = llvm.intr.scmp(%arg0, %arg0) : (i32, i32) -> i8
    %12 = llvm.intr.ucmp(%arg0, %arg0) : (i32, i32) -> i8
    %13 = "llvm.intr.abs"(%arg0) <{is_int_min_poison = false}> : (i32) -> i32
    %14 = "llvm.intr.ctlz"(%arg1) <{is_zero_poison = true}> : (vector<4xi32>) -> vector<4xi32>
    %15 = "llvm.intr.cttz"(%arg1) <{is_zero_poison = true}> : (vector<4xi32>) -> vector<4xi32>
    %16 = "llvm.intr.sadd.with.overflow"(%arg0, %arg0) : (i32, i32) -> !llvm.struct<(i32, i1)>
    %17 = "llvm.intr.smul.with.overflow"(%arg0, %arg0) : (i32, i32) -> !llvm.struct<(i32, i1)>
    %18 = "llvm.intr.ssub.with.overflow"(%arg0, %arg0) : (i32, i32) -> !llvm.struct<(i32, i1)>
    %19 = "llvm.intr.uadd.with.overflow"(%arg0, %arg0) : (i32, i32) -> !llvm.struct<(i32, i1)>
    %20 = "llvm.intr.umul.with.overflow"(%arg0, %arg0) : (i32, i32) -> !llvm.struct<(i32, i1)>
    %21 = "llvm.intr.usub.with.overflow"(%arg0, %arg0) : (i32, i32) -> !llvm.struct<(i32, i1)>
    llvm.return
  }
  llvm.func @vectors(%arg0: f32, %arg1: i64, %arg2: vector<4xf32>, %arg3: vector<4xi32>, %arg4: vector<8xi32>, %arg5: vector<[4]xi32>) {
    %0 = "llvm.intr.vector.reduce.add"(%arg3) : (vector<4xi32>) -> i32
    %1 = "llvm.intr.vector.reduce.and"(%arg3) : (vector<4xi32>) -> i32
    %2 = "llvm.intr.vector.reduce.mul"(%arg3) : (vector<4xi32>) -> i32
    %3 = "llvm.intr.vector.reduce.or"(%arg3) : (vector<4xi32>) -> i32
    %4 = "llvm.intr.vector.reduce.smax"(%arg3) : (vector<4xi32>) -> i32
    %5 = "llvm.intr.vector.reduce.smin"(%arg3) : (vector<4xi32>) -> i32
    %6 = "llvm.intr.vector.reduce.umax"(%arg3) : (vector<4xi32>) -> i32
    %7 = "llvm.intr.vector.reduce.umin"(%arg3) : (vector<4xi32>) -> i32
    %8 = "llvm.intr.vector.reduce.xor"(%arg3) : (vector<4xi32>) -> i32
    %9 = "llvm.intr.vector.reduce.fadd"(%arg0, %arg2) <{fastmathFlags = #llvm.fastmath<none>}> : (f32, vector<4xf32>) -> f32
    %10 = "llvm.intr.vector.reduce.fmul"(%arg0, %arg2) <{fastmathFlags = #llvm.fastmath<none>}> : (f32, vector<4xf32>) -> f32
    %11 = llvm.intr.vector.reduce.fmax(%arg2) : (vector<4xf32>) -> f32
    %12 = llvm.intr.vector.reduce.fmaximum(%arg2) : (vector<4xf32>) -> f32
    %13 = llvm.intr.vector.reduce.fmin(%arg2) : (vector<4xf32>) -> f32
    %14 = llvm.intr.vector.reduce.fminimum(%arg2) : (vector<4xf32>) -> f32
    %15 = llvm.intr.vector.extract %arg4[4] : vector<4xi32> from vector<8xi32>
    %16 = llvm.intr.vector.insert %arg3, %arg5[0] : vector<4xi32> into vector<[4]xi32>
    %17 = "llvm.intr.vector.interleave2"(%arg3, %arg3) : (vector<4xi32>, vector<4xi32>) -> vector<8xi32>
    %18 = "llvm.intr.vector.deinterleave2"(%arg4) : (vector<8xi32>) -> !llvm.struct<(vector<4xi32>, vector<4xi32>)>
    %19 = llvm.intr.stepvector : vector<[4]xi32>
    %20 = "llvm.intr.vscale"() : () -> i64
    %21 = llvm.intr.get.active.lane.mask %arg1, %arg1 : i64, i64 to vector<4xi1>
    %22 = llvm.intr.matrix.transpose %arg2 {columns = 4 : i32, rows = 1 : i32} : vector<4xf32> into vector<4xf32>
    %23 = llvm.intr.matrix.multiply %arg2, %arg2 {lhs_columns = 2 : i32, lhs_rows = 2 : i32, rhs_columns = 2 : i32} : (vector<4xf32>, vector<4xf32>) -> vector<4xf32>
    llvm.return
  }
  llvm.func @memory(%arg0: i32, %arg1: i64, %arg2: i8, %arg3: !llvm.ptr, %arg4: vector<4xf32>, %arg5: vector<4xi1>, %arg6: vector<4x!llvm.ptr>, ...) {
    %0 = llvm.alloca %arg0 x i8 : (i32) -> !llvm.ptr
    %1 = llvm.mlir.addressof @local : !llvm.ptr
    %2 = llvm.mlir.constant(4 : i64) : i64
    llvm.intr.lifetime.start %0 : !llvm.ptr
    "llvm.intr.memmove"(%arg3, %arg3, %arg1) <{isVolatile = true}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
    "llvm.intr.memset"(%arg3, %arg2, %arg1) <{arg_attrs = [{llvm.align = 8 : i64}, {}, {}], isVolatile = false}> : (!llvm.ptr, i8, i64) -> ()
    "llvm.intr.memcpy.inline"(%arg3, %arg3) <{isVolatile = false, len = 8 : i64}> : (!llvm.ptr, !llvm.ptr) -> ()
    "llvm.intr.memset.inline"(%arg3, %arg2) <{isVolatile = false, len = 8 : i32}> : (!llvm.ptr, i8) -> ()
    %3 = llvm.intr.masked.load %arg3, %arg5 {alignment = 4 : i32, nontemporal} : (!llvm.ptr, vector<4xi1>) -> vector<4xf32>
    %4 = llvm.intr.masked.load %arg3, %arg5, %arg4 {alignment = 4 : i32} : (!llvm.ptr, vector<4xi1>, vector<4xf32>) -> vector<4xf32>
    llvm.intr.masked.store %arg4, %arg3, %arg5 {alignment = 4 : i32} : vector<4xf32>, vector<4xi1> into !llvm.ptr
    %5 = llvm.intr.masked.gather %arg6, %arg5, %arg4 {alignment = 4 : i32} : (vector<4x!llvm.ptr>, vector<4xi1>, vector<4xf32>) -> vector<4xf32>
    llvm.intr.masked.scatter %arg4, %arg6, %arg5 {alignment = 4 : i32} : vector<4xf32>, vector<4xi1> into vector<4x!llvm.ptr>
    %6 = "llvm.intr.masked.expandload"(%arg3, %arg5, %arg4) : (!llvm.ptr, vector<4xi1>, vector<4xf32>) -> vector<4xf32>
    "llvm.intr.masked.compressstore"(%arg4, %arg3, %arg5) : (vector<4xf32>, !llvm.ptr, vector<4xi1>) -> ()
    %7 = llvm.intr.matrix.column.major.load %arg3, <stride = %arg1> {columns = 4 : i32, isVolatile = false, rows = 1 : i32} : vector<4xf32> from !llvm.ptr stride i64
    llvm.intr.matrix.column.major.store %arg4, %arg3, <stride = %arg1> {columns = 4 : i32, isVolatile = false, rows = 1 : i32} : vector<4xf32> to !llvm.ptr stride i64
    "llvm.intr.prefetch"(%arg3) <{cache = 1 : i32, hint = 3 : i32, rw = 0 : i32}> : (!llvm.ptr) -> ()
    %8 = llvm.intr.ptrmask %arg3, %arg1 : (!llvm.ptr, i64) -> !llvm.ptr
    %9 = "llvm.intr.threadlocal.address"(%1) : (!llvm.ptr) -> !llvm.ptr
    llvm.intr.vastart %arg3 : !llvm.ptr
    llvm.intr.vaend %arg3 : !llvm.ptr
    llvm.intr.vacopy %arg3 to %0 : !llvm.ptr, !llvm.ptr
    llvm.intr.lifetime.end %0 : !llvm.ptr
    llvm.return
  }
  llvm.func @hints(%arg0: i32, %arg1: !llvm.ptr) {
    %0 = llvm.intr.expect %arg0, %arg0 : i32
    %1 = llvm.intr.expect.with.probability %arg0, %arg0, 7.500000e-01 : i32
    %2 = "llvm.intr.is.constant"(%arg0) : (i32) -> i1
    %3 = llvm.intr.ssa.copy %arg0 : i32
    %4 = llvm.intr.invariant.start 4, %arg1 : !llvm.ptr
    llvm.intr.invariant.end %arg1, 4, %arg1 : !llvm.ptr
    %5 = llvm.intr.launder.invariant.group %arg1 : !llvm.ptr
    %6 = llvm.intr.strip.invariant.group %arg1 : !llvm.ptr
    %7 = "llvm.intr.annotation"(%arg0, %arg1, %arg1, %arg0) : (i32, !llvm.ptr, !llvm.ptr, i32) -> i32
    %8 = "llvm.intr.ptr.annotation"(%arg1, %arg1, %arg1, %arg0, %arg1) : (!llvm.ptr, !llvm.ptr, !llvm.ptr, i32, !llvm.ptr) -> !llvm.ptr
    "llvm.intr.var.annotation"(%arg1, %arg1, %arg1, %arg0, %arg1) : (!llvm.ptr, !llvm.ptr, !llvm.ptr, i32, !llvm.ptr) -> ()
    llvm.return
  }
  llvm.func @control(%arg0: !llvm.ptr) {
    %0 = llvm.mlir.constant(0 : i32) : i32
    %1 = llvm.mlir.constant(false) : i1
    %2 = llvm.mlir.zero : !llvm.ptr
    %3 = llvm.mlir.none : !llvm.token
    llvm.intr.trap
    llvm.intr.debugtrap
    llvm.intr.ubsantrap <{failureKind = 7 : i8}>
    %4 = llvm.intr.eh.typeid.for %arg0 : (!llvm.ptr) -> i32
    %5 = llvm.intr.coro.save %arg0 : (!llvm.ptr) -> !llvm.token
    %6 = llvm.intr.coro.align : i64
    %7 = llvm.intr.coro.size : i64
    %8 = llvm.intr.coro.begin %3, %arg0 : (!llvm.token, !llvm.ptr) -> !llvm.ptr
    %9 = llvm.intr.coro.free %3, %arg0 : (!llvm.token, !llvm.ptr) -> !llvm.ptr
    %10 = llvm.intr.coro.end %arg0, %1, %3 : (!llvm.ptr, i1, !llvm.token) -> i1
    %11 = llvm.intr.coro.id %0, %2, %2, %2 : (i32, !llvm.ptr, !llvm.ptr, !llvm.ptr) -> !llvm.token
    %12 = llvm.intr.coro.promise %arg0, %0, %1 : (!llvm.ptr, i32, i1) -> !llvm.ptr
    llvm.intr.coro.resume %arg0 : !llvm.ptr
    %13 = llvm.intr.coro.suspend %3, %1 : i8
    llvm.return
  }
  llvm.func @predicated(%arg0: f32, %arg1: i32, %arg2: i64, %arg3: !llvm.ptr, %arg4: vector<4xf32>, %arg5: vector<4xi32>, %arg6: vector<4xi1>, %arg7: vector<4x!llvm.ptr>) {
    %0 = "llvm.intr.vp.add"(%arg5, %arg5, %arg6, %arg1) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>
    %1 = "llvm.intr.vp.and"(%arg5, %arg5, %arg6, %arg1) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>
    %2 = "llvm.intr.vp.ashr"(%arg5, %arg5, %arg6, %arg1) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>
    %3 = "llvm.intr.vp.lshr"(%arg5, %arg5, %arg6, %arg1) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>
    %4 = "llvm.intr.vp.mul"(%arg5, %arg5, %arg6, %arg1) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>
    %5 = "llvm.intr.vp.or"(%arg5, %arg5, %arg6, %arg1) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>
    %6 = "llvm.intr.vp.shl"(%arg5, %arg5, %arg6, %arg1) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>
    %7 = "llvm.intr.vp.smax"(%arg5, %arg5, %arg6, %arg1) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>
    %8 = "llvm.intr.vp.smin"(%arg5, %arg5, %arg6, %arg1) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>
    %9 = "llvm.intr.vp.sub"(%arg5, %arg5, %arg6, %arg1) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>
    %10 = "llvm.intr.vp.umax"(%arg5, %arg5, %arg6, %arg1) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>
    %11 = "llvm.intr.vp.umin"(%arg5, %arg5, %arg6, %arg1) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>
    %12 = "llvm.intr.vp.xor"(%arg5, %arg5, %arg6, %arg1) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>
    %13 = "llvm.intr.vp.sdiv"(%arg5, %arg5, %arg6, %arg1) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>
    %14 = "llvm.intr.vp.srem"(%arg5, %arg5, %arg6, %arg1) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>
    %15 = "llvm.intr.vp.udiv"(%arg5, %arg5, %arg6, %arg1) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>
    %16 = "llvm.intr.vp.urem"(%arg5, %arg5, %arg6, %arg1) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>
    %17 = "llvm.intr.vp.fadd"(%arg4, %arg4, %arg6, %arg1) : (vector<4xf32>, vector<4xf32>, vector<4xi1>, i32) -> vector<4xf32>
    %18 = "llvm.intr.vp.fdiv"(%arg4, %arg4, %arg6, %arg1) : (vector<4xf32>, vector<4xf32>, vector<4xi1>, i32) -> vector<4xf32>
    %19 = "llvm.intr.vp.fmul"(%arg4, %arg4, %arg6, %arg1) : (vector<4xf32>, vector<4xf32>, vector<4xi1>, i32) -> vector<4xf32>
    %20 = "llvm.intr.vp.frem"(%arg4, %arg4, %arg6, %arg1) : (vector<4xf32>, vector<4xf32>, vector<4xi1>, i32) -> vector<4xf32>
    %21 = "llvm.intr.vp.fsub"(%arg4, %arg4, %arg6, %arg1) : (vector<4xf32>, vector<4xf32>, vector<4xi1>, i32) -> vector<4xf32>
    %22 = "llvm.intr.vp.fma"(%arg4, %arg4, %arg4, %arg6, %arg1) : (vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xi1>, i32) -> vector<4xf32>
    %23 = "llvm.intr.vp.fmuladd"(%arg4, %arg4, %arg4, %arg6, %arg1) : (vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xi1>, i32) -> vector<4xf32>
    %24 = "llvm.intr.vp.fneg"(%arg4, %arg6, %arg1) : (vector<4xf32>, vector<4xi1>, i32) -> vector<4xf32>
    %25 = "llvm.intr.vp.fpext"(%arg4, %arg6, %arg1) : (vector<4xf32>, vector<4xi1>, i32) -> vector<4xf64>
    %26 = "llvm.intr.vp.fptrunc"(%arg4, %arg6, %arg1) : (vector<4xf32>, vector<4xi1>, i32) -> vector<4xf16>
    %27 = "llvm.intr.vp.fptosi"(%arg4, %arg6, %arg1) : (vector<4xf32>, vector<4xi1>, i32) -> vector<4xi32>
    %28 = "llvm.intr.vp.fptoui"(%arg4, %arg6, %arg1) : (vector<4xf32>, vector<4xi1>, i32) -> vector<4xi32>
    %29 = "llvm.intr.vp.inttoptr"(%arg5, %arg6, %arg1) : (vector<4xi32>, vector<4xi1>, i32) -> vector<4x!llvm.ptr>
    %30 = "llvm.intr.vp.sext"(%arg5, %arg6, %arg1) : (vector<4xi32>, vector<4xi1>, i32) -> vector<4xi64>
    %31 = "llvm.intr.vp.zext"(%arg5, %arg6, %arg1) : (vector<4xi32>, vector<4xi1>, i32) -> vector<4xi64>
    %32 = "llvm.intr.vp.trunc"(%arg5, %arg6, %arg1) : (vector<4xi32>, vector<4xi1>, i32) -> vector<4xi8>
    %33 = "llvm.intr.vp.sitofp"(%arg5, %arg6, %arg1) : (vector<4xi32>, vector<4xi1>, i32) -> vector<4xf32>
    %34 = "llvm.intr.vp.uitofp"(%arg5, %arg6, %arg1) : (vector<4xi32>, vector<4xi1>, i32) -> vector<4xf32>
    %35 = "llvm.intr.vp.ptrtoint"(%arg7, %arg6, %arg1) : (vector<4x!llvm.ptr>, vector<4xi1>, i32) -> vector<4xi64>
    %36 = "llvm.intr.vp.merge"(%arg6, %arg5, %arg5, %arg1) : (vector<4xi1>, vector<4xi32>, vector<4xi32>, i32) -> vector<4xi32>
    %37 = "llvm.intr.vp.select"(%arg6, %arg5, %arg5, %arg1) : (vector<4xi1>, vector<4xi32>, vector<4xi32>, i32) -> vector<4xi32>
    %38 = "llvm.intr.vp.reduce.add"(%arg1, %arg5, %arg6, %arg1) : (i32, vector<4xi32>, vector<4xi1>, i32) -> i32
    %39 = "llvm.intr.vp.reduce.and"(%arg1, %arg5, %arg6, %arg1) : (i32, vector<4xi32>, vector<4xi1>, i32) -> i32
    %40 = "llvm.intr.vp.reduce.mul"(%arg1, %arg5, %arg6, %arg1) : (i32, vector<4xi32>, vector<4xi1>, i32) -> i32
    %41 = "llvm.intr.vp.reduce.or"(%arg1, %arg5, %arg6, %arg1) : (i32, vector<4xi32>, vector<4xi1>, i32) -> i32
    %42 = "llvm.intr.vp.reduce.smax"(%arg1, %arg5, %arg6, %arg1) : (i32, vector<4xi32>, vector<4xi1>, i32) -> i32
    %43 = "llvm.intr.vp.reduce.smin"(%arg1, %arg5, %arg6, %arg1) : (i32, vector<4xi32>, vector<4xi1>, i32) -> i32
    %44 = "llvm.intr.vp.reduce.umax"(%arg1, %arg5, %arg6, %arg1) : (i32, vector<4xi32>, vector<4xi1>, i32) -> i32
    %45 = "llvm.intr.vp.reduce.umin"(%arg1, %arg5, %arg6, %arg1) : (i32, vector<4xi32>, vector<4xi1>, i32) -> i32
    %46 = "llvm.intr.vp.reduce.xor"(%arg1, %arg5, %arg6, %arg1) : (i32, vector<4xi32>, vector<4xi1>, i32) -> i32
    %47 = "llvm.intr.vp.reduce.fadd"(%arg0, %arg4, %arg6, %arg1) : (f32, vector<4xf32>, vector<4xi1>, i32) -> f32
    %48 = "llvm.intr.vp.reduce.fmax"(%arg0, %arg4, %arg6, %arg1) : (f32, vector<4xf32>, vector<4xi1>, i32) -> f32
    %49 = "llvm.intr.vp.reduce.fmin"(%arg0, %arg4, %arg6, %arg1) : (f32, vector<4xf32>, vector<4xi1>, i32) -> f32
    %50 = "llvm.intr.vp.reduce.fmul"(%arg0, %arg4, %arg6, %arg1) : (f32, vector<4xf32>, vector<4xi1>, i32) -> f32
    %51 = "llvm.intr.vp.load"(%arg3, %arg6, %arg1) : (!llvm.ptr, vector<4xi1>, i32) -> vector<4xi32>
    "llvm.intr.vp.store"(%arg5, %arg3, %arg6, %arg1) : (vector<4xi32>, !llvm.ptr, vector<4xi1>, i32) -> ()
    %52 = "llvm.intr.experimental.vp.strided.load"(%arg3, %arg2, %arg6, %arg1) : (!llvm.ptr, i64, vector<4xi1>, i32) -> vector<4xi32>
    "llvm.intr.experimental.vp.strided.store"(%arg5, %arg3, %arg2, %arg6, %arg1) : (vector<4xi32>, !llvm.ptr, i64, vector<4xi1>, i32) -> ()
    llvm.return
  }
  llvm.func @handles(%arg0: f32, %arg1: i32, %arg2: !llvm.ptr) {
    llvm.intr.smax(%arg1, %arg1) : (i32, i32) -> i32
    llvm.intr.smin(%arg1, %arg1) : (i32, i32) -> i32
    llvm.intr.umax(%arg1, %arg1) : (i32, i32) -> i32
    llvm.intr.umin(%arg1, %arg1) : (i32, i32) -> i32
    llvm.intr.maximum(%arg0, %arg0) : (f32, f32) -> f32
    llvm.intr.minimum(%arg0, %arg0) : (f32, f32) -> f32
    llvm.intr.maxnum(%arg0, %arg0) : (f32, f32) -> f32
    llvm.intr.minnum(%arg0, %arg0) : (f32, f32) -> f32
    llvm.intr.fabs(%arg0) : (f32) -> f32
    llvm.intr.sqrt(%arg0) : (f32) -> f32
    llvm.intr.experimental.constrained.fptrunc %arg0 tonearestaway maytrap : f32 to f16
    "llvm.intr.memcpy"(%arg2, %arg2, %arg1) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i32) -> ()
    %0 = llvm.intr.stacksave : !llvm.ptr
    llvm.intr.stackrestore %0 : !llvm.ptr
    %1 = llvm.mlir.constant(true) : i1
    llvm.intr.assume %1 ["align"(%arg2, %arg1 : !llvm.ptr, i32)] : i1
    llvm.return
  }
}

module {
  llvm.mlir.global private constant @s(dense<[1, 2]> : tensor<2xi8>) {addr_space = 0 : i32} : !llvm.array<2 x i8>
  llvm.mlir.global internal thread_local unnamed_addr constant @str("abc\00") {addr_space = 0 : i32, alignment = 4 : i64}
  llvm.mlir.global external @ext() {addr_space = 0 : i32} : i32
  llvm.mlir.global external hidden @r() {addr_space = 0 : i32, dso_local} : i32 {
    %0 = llvm.mlir.undef : i32
    llvm.return %0 : i32
  }
  llvm.func @pf(!llvm.ptr, ...) -> i32
  llvm.func extern_weak hidden local_unnamed_addr fastcc @v(i32 {llvm.noundef}) -> (i32 {llvm.noundef}) attributes {foo, no_inline, sym_visibility = "private"}
  llvm.func @f(%arg0: i32, %arg1: !llvm.ptr, %arg2: f32, %arg3: vector<4xi32>, %arg4: !llvm.struct<"a", (i32, struct<"a">, ptr<1>, array<2 x struct<packed (i8)>>, struct<"o", opaque>, struct<"q", packed ()>)>, %arg5: !llvm.ptr<3>, %arg6: !llvm.struct<(target<"x", i32, 1>, vector<2x!llvm.ptr>)>) attributes {personality = @pf} {
    %0 = llvm.mlir.zero : !llvm.ptr
    %1 = llvm.add %arg0, %arg0 : i32
    %2 = llvm.add %arg0, %arg0 overflow<nsw, nuw> : i32
    %3 = llvm.icmp "slt" %arg0, %arg0 : i32
    %4 = llvm.fcmp "_true" %arg2, %arg2 {fastmathFlags = #llvm.fastmath<nnan, ninf>} : f32
    %5 = llvm.alloca %arg0 x !llvm.struct<(i32)> {alignment = 8 : i64} : (i32) -> !llvm.ptr
    %6 = llvm.getelementptr inbounds|nuw %arg1[%arg0, 0] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.struct<(i32)>
    %7 = llvm.getelementptr nusw|nuw %arg1[1] : (!llvm.ptr) -> !llvm.ptr, i8
    %8 = llvm.load volatile %arg1 atomic acquire invariant {alignment = 4 : i64, nontemporal} : !llvm.ptr -> i32
    llvm.store %arg0, %arg1 : i32, !llvm.ptr
    %9 = llvm.call @pf(%arg1, %arg0) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i32) -> i32
    %10 = llvm.call fastcc tail %arg1(%arg0) {note} : !llvm.ptr, (i32 {llvm.noundef}) -> (i32 {llvm.noundef})
    %11 = llvm.intr.smax(%arg0, %arg0) : (i32, i32) -> i32
    %12 = llvm.intr.maxnum(%arg2, %arg2) : (f32, f32) -> f32
    %13 = llvm.intr.fabs(%arg2) : (f32) -> f32
    "llvm.intr.memcpy"(%arg1, %arg1, %arg0) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i32) -> ()
    %14 = llvm.intr.stacksave : !llvm.ptr
    llvm.intr.stackrestore %14 : !llvm.ptr
    llvm.intr.assume %3 ["align"(%arg1, %arg0 : !llvm.ptr, i32)] : i1
    llvm.intr.assume %3 : i1
    %15 = llvm.mlir.constant(1 : index) : i64
    %16 = llvm.mlir.constant(1 : i64) : i64
    %17 = llvm.mlir.constant(true) : i1
    %18 = llvm.mlir.constant([1.000000e+00, 2.000000e+00]) : !llvm.struct<(f64, f64)>
    %19 = llvm.select %3, %arg0, %arg0 : i1, i32
    %20 = llvm.trunc %arg0 overflow<nsw> : i32 to i8
    %21 = llvm.intr.experimental.constrained.fptrunc %arg2 tonearest ignore : f32 to f16
    %22 = llvm.and %arg0, %arg0 : i32
    %23 = llvm.xor %arg0, %arg0 : i32
    %24 = llvm.srem %arg0, %arg0 : i32
    %25 = llvm.urem %arg0, %arg0 : i32
    %26 = llvm.sub %arg0, %arg0 : i32
    %27 = llvm.mul %arg0, %arg0 : i32
    %28 = llvm.shl %arg0, %arg0 : i32
    %29 = llvm.sdiv %arg0, %arg0 : i32
    %30 = llvm.udiv %arg0, %arg0 : i32
    %31 = llvm.ashr %arg0, %arg0 : i32
    %32 = llvm.lshr exact %arg0, %arg0 : i32
    %33 = llvm.or disjoint %arg0, %arg0 : i32
    %34 = llvm.fadd %arg2, %arg2 : f32
    %35 = llvm.fsub %arg2, %arg2 : f32
    %36 = llvm.fmul %arg2, %arg2 : f32
    %37 = llvm.fdiv %arg2, %arg2 : f32
    %38 = llvm.frem %arg2, %arg2 : f32
    %39 = llvm.intr.smin(%arg0, %arg0) : (i32, i32) -> i32
    %40 = llvm.intr.umax(%arg0, %arg0) : (i32, i32) -> i32
    %41 = llvm.intr.umin(%arg0, %arg0) : (i32, i32) -> i32
    %42 = llvm.intr.maximum(%arg2, %arg2) : (f32, f32) -> f32
    %43 = llvm.intr.minimum(%arg2, %arg2) : (f32, f32) -> f32
    %44 = llvm.intr.minnum(%arg2, %arg2) : (f32, f32) -> f32
    %45 = llvm.intr.sqrt(%arg2) {fastmathFlags = #llvm.fastmath<fast>} : (f32) -> f32
    %46 = llvm.fneg %arg2 : f32
    %47 = llvm.sext %arg0 : i32 to i64
    %48 = llvm.zext nneg %arg0 : i32 to i64
    %49 = llvm.sitofp %arg0 : i32 to f32
    %50 = llvm.uitofp %arg0 : i32 to f32
    %51 = llvm.fptosi %arg2 : f32 to i32
    %52 = llvm.fptoui %arg2 : f32 to i32
    %53 = llvm.fpext %arg2 : f32 to f64
    %54 = llvm.fptrunc %arg2 : f32 to f16
    %55 = llvm.ptrtoint %arg1 : !llvm.ptr to i64
    %56 = llvm.inttoptr %arg0 : i32 to !llvm.ptr
    %57 = llvm.addrspacecast %arg1 : !llvm.ptr to !llvm.ptr<3>
    %58 = llvm.bitcast %arg2 : f32 to i32
    %59 = llvm.mlir.poison : vector<4xi32>
    %60 = llvm.mlir.addressof @s : !llvm.ptr
    %61 = llvm.extractvalue %18[1] : !llvm.struct<(f64, f64)> 
    %62 = llvm.insertvalue %61, %18[0] : !llvm.struct<(f64, f64)> 
    llvm.switch %arg0 : i32, ^bb1(%arg0 : i32) [
      1: ^bb2,
      -2: ^bb1(%arg0 : i32)
    ]
  ^bb1(%63: i32):  // 4 preds: ^bb0, ^bb0, ^bb3, ^bb5
    llvm.switch %arg0 : i32, ^bb2 [
    ]
  ^bb2:  // 4 preds: ^bb0, ^bb1, ^bb2, ^bb4
    llvm.cond_br %3 weights([1, 2]), ^bb2, ^bb3
  ^bb3:  // pred: ^bb2
    %64 = llvm.invoke fastcc @v(%arg0) to ^bb1(%arg0 : i32) unwind ^bb7 : (i32) -> i32
  ^bb4:  // no predecessors
    llvm.invoke %arg1(%arg0) to ^bb2 unwind ^bb7 vararg(!llvm.func<void (...)>) {foo} : !llvm.ptr, (i32) -> ()
  ^bb5:  // no predecessors
    llvm.br ^bb1(%arg0 : i32)
  ^bb6:  // no predecessors
    llvm.unreachable
  ^bb7:  // 2 preds: ^bb3, ^bb4
    %65 = llvm.landingpad cleanup (catch %0 : !llvm.ptr) : !llvm.struct<(ptr, i32)>
    llvm.resume %65 : !llvm.struct<(ptr, i32)>
  }
}

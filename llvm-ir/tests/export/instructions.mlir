#access_group = #llvm.access_group<id = distinct[0]<>>
#alias_scope_domain = #llvm.alias_scope_domain<id = distinct[1]<>, description = "all">
#loop_unroll = #llvm.loop_unroll<count = 2 : i32>
#loop_vectorize = #llvm.loop_vectorize<disable = false, width = 4 : i32>
#tbaa_root = #llvm.tbaa_root<id = "root">
#alias_scope = #llvm.alias_scope<id = distinct[2]<>, domain = #alias_scope_domain>
#loop_annotation = #llvm.loop_annotation<vectorize = #loop_vectorize, unroll = #loop_unroll, mustProgress = true, parallelAccesses = #access_group>
#tbaa_type_desc = #llvm.tbaa_type_desc<id = "int", members = {<#tbaa_root, 0>}>
#tbaa_tag = #llvm.tbaa_tag<base_type = #tbaa_type_desc, access_type = #tbaa_type_desc, offset = 0>
module {
  llvm.func @atomics(%arg0: !llvm.ptr, %arg1: i32, %arg2: i64) {
    llvm.intr.experimental.noalias.scope.decl #alias_scope
    %0 = llvm.load %arg0 atomic syncscope("agent") acquire {alias_scopes = [#alias_scope], alignment = 4 : i64, tbaa = [#tbaa_tag]} : !llvm.ptr -> i32
    llvm.store volatile %arg1, %arg0 atomic release invariant_group {alignment = 4 : i64, noalias_scopes = [#alias_scope], nontemporal} : i32, !llvm.ptr
    %1 = llvm.load %arg0 invariant dereferenceable<bytes = 4, mayBeNull = true> : !llvm.ptr -> !llvm.ptr
    %2 = llvm.inttoptr %arg2 dereferenceable<bytes = 8> : i64 to !llvm.ptr
    %3 = llvm.atomicrmw volatile _xor %arg0, %arg1 syncscope("singlethread") seq_cst {alignment = 8 : i64} : !llvm.ptr, i32
    %4 = llvm.cmpxchg weak %arg0, %arg1, %3 acq_rel monotonic : !llvm.ptr, i32
    llvm.fence syncscope("agent") seq_cst
    llvm.return
  }
  llvm.func @lanes(%arg0: vector<4xf32>, %arg1: i32) -> vector<2xf32> {
    %0 = llvm.extractelement %arg0[%arg1 : i32] : vector<4xf32>
    %1 = llvm.freeze %0 : f32
    %2 = llvm.mlir.constant(dense<[1.000000e+00, -0.000000e+00, 0x7FC00001, 1.000000e-01]> : vector<4xf32>) : vector<4xf32>
    %3 = llvm.insertelement %1, %2[%arg1 : i32] : vector<4xf32>
    %4 = llvm.shufflevector %arg0, %3 [7, -1] : vector<4xf32> 
    llvm.return %4 : vector<2xf32>
  }
  llvm.func @calls(%arg0: !llvm.ptr, %arg1: i32) -> i32 {
    %0 = llvm.va_arg %arg0 : (!llvm.ptr) -> i32
    %1 = llvm.inline_asm has_side_effects asm_dialect = intel operand_attrs = [{}, {elementtype = i32}] "mov $0, $1\0A\22", "=r,r,*m" %0, %arg0 : (i32, !llvm.ptr) -> i32
    %2 = llvm.call_intrinsic "llvm.ctpop"(%1) : (i32) -> i32
    llvm.call_intrinsic "llvm.x86.sse2.pause"() : () -> ()
    %3 = llvm.call tail @calls(%arg0, %2) ["deopt"(%arg1 : i32)] {no_inline, will_return} : (!llvm.ptr {llvm.nonnull}, i32) -> (i32 {llvm.noundef})
    llvm.return %3 : i32
  }
  llvm.func @jumps(%arg0: !llvm.ptr, %arg1: i1, %arg2: i32) -> i32 {
    %0 = llvm.blockaddress <function = @jumps, tag = <id = 1>> : !llvm.ptr
    %1 = llvm.mlir.constant(1 : i32) : i32
    llvm.indirectbr %0 : !llvm.ptr, [
    ^bb1(%arg2 : i32),
    ^bb4(%1 : i32)
    ]
  ^bb1(%2: i32):  // 2 preds: ^bb0, ^bb1
    llvm.blocktag <id = 1>
    %3 = llvm.load %arg0 {access_groups = [#access_group]} : !llvm.ptr -> i32
    llvm.cond_br %arg1 weights([9, 1]), ^bb1(%3 : i32), ^bb2 {loop_annotation = #loop_annotation}
  ^bb2:  // pred: ^bb1
    llvm.cond_br %arg1, ^bb4(%2 : i32), ^bb4(%3 : i32)
  ^bb3(%4: i32):  // no predecessors
    llvm.br ^bb4(%4 : i32)
  ^bb4(%5: i32):  // 4 preds: ^bb0, ^bb2, ^bb2, ^bb3
    llvm.return %5 : i32
  }
  llvm.func @personality(...) -> i32
  llvm.func @catches(%arg0: !llvm.ptr, %arg1: i32) -> i32 attributes {personality = @personality} {
    %0 = llvm.mlir.zero : !llvm.ptr
    %1 = llvm.mlir.zero : !llvm.array<0 x ptr>
    %2 = llvm.invoke @calls(%arg0, %arg1) to ^bb1(%arg1 : i32) unwind ^bb2 : (!llvm.ptr, i32) -> i32
  ^bb1(%3: i32):  // pred: ^bb0
    %4 = llvm.add %2, %3 overflow<nsw, nuw> : i32
    llvm.switch %4 : i32, ^bb3(%3 : i32) [
      1: ^bb3(%3 : i32),
      -2: ^bb3(%4 : i32)
    ]
  ^bb2:  // pred: ^bb0
    %5 = llvm.landingpad cleanup (catch %0 : !llvm.ptr) (filter %1 : !llvm.array<0 x ptr>) : !llvm.struct<(ptr, i32)>
    llvm.resume %5 : !llvm.struct<(ptr, i32)>
  ^bb3(%6: i32):  // 3 preds: ^bb1, ^bb1, ^bb1
    llvm.return %6 : i32
  }
}

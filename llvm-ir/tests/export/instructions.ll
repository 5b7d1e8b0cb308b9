define void @atomics(ptr %0, i32 %1, i64 %2) {
  call void @llvm.experimental.noalias.scope.decl(metadata !1)
  %4 = load atomic i32, ptr %0 syncscope("agent") acquire, align 4, !alias.scope !1, !tbaa !2
  store atomic volatile i32 %1, ptr %0 release, align 4, !nontemporal !3, !invariant.group !4, !noalias !1
  %5 = load ptr, ptr %0, !invariant.load !4, !dereferenceable_or_null !5
  %6 = inttoptr i64 %2 to ptr, !dereferenceable !6
  %7 = atomicrmw volatile xor ptr %0, i32 %1 syncscope("singlethread") seq_cst, align 8
  %8 = cmpxchg weak ptr %0, i32 %1, i32 %7 acq_rel monotonic
  fence syncscope("agent") seq_cst
  ret void
}

define <2 x float> @lanes(<4 x float> %0, i32 %1) {
  %3 = extractelement <4 x float> %0, i32 %1
  %4 = freeze float %3
  %5 = insertelement <4 x float> <float 1.000000e+00, float -0.000000e+00, float 0x7FF8000020000000, float 0x3FB99999A0000000>, float %4, i32 %1
  %6 = shufflevector <4 x float> %0, <4 x float> %5, <2 x i32> <i32 7, i32 poison>
  ret <2 x float> %6
}

define i32 @calls(ptr %0, i32 %1) {
  %3 = va_arg ptr %0, i32
  %4 = call i32 asm sideeffect inteldialect "mov $0, $1\0A\22", "=r,r,*m"(i32 %3, ptr elementtype(i32) %0)
  %5 = call i32 @llvm.ctpop(i32 %4)
  call void @llvm.x86.sse2.pause()
  %6 = tail call noundef i32 @calls(ptr nonnull %0, i32 %5) #0 [ "deopt"(i32 %1) ]
  ret i32 %6
}

define i32 @jumps(ptr %0, i1 %1, i32 %2) {
  indirectbr ptr blockaddress(@jumps, %tag1), [label %tag1, label %9]

tag1:
  %5 = phi i32 [ %2, %3 ], [ %6, %tag1 ]
  %6 = load i32, ptr %0, !llvm.access.group !7
  br i1 %1, label %tag1, label %7, !prof !8, !llvm.loop !9

7:
  br i1 %1, label %9, label %edge0

8:
  br label %9

9:
  %10 = phi i32 [ 1, %3 ], [ %5, %7 ], [ %6, %edge0 ], [ poison, %8 ]
  ret i32 %10

edge0:
  br label %9
}

declare i32 @personality(...)

define i32 @catches(ptr %0, i32 %1) personality ptr @personality {
  %3 = invoke i32 @calls(ptr %0, i32 %1) to label %4 unwind label %7

4:
  %5 = phi i32 [ %1, %2 ]
  %6 = add nuw nsw i32 %3, %5
  switch i32 %6, label %9 [
    i32 1, label %9
    i32 -2, label %edge0
  ]

7:
  %8 = landingpad { ptr, i32 } cleanup catch ptr null filter [0 x ptr] zeroinitializer
  resume { ptr, i32 } %8

9:
  %10 = phi i32 [ %5, %4 ], [ %5, %4 ], [ %6, %edge0 ]
  ret i32 %10

edge0:
  br label %9
}

declare void @llvm.experimental.noalias.scope.decl(metadata)

attributes #0 = { noinline willreturn }

!1 = !{!0}
!3 = !{i32 1}
!4 = !{}
!5 = !{i64 4}
!6 = !{i64 8}
!8 = !{!"branch_weights", i32 9, i32 1}
!10 = !{!"llvm.loop.mustprogress"}
!11 = !{!"llvm.loop.vectorize.enable", i1 true}
!12 = !{!"llvm.loop.vectorize.width", i32 4}
!13 = !{!"llvm.loop.unroll.count", i32 2}
!14 = !{!"llvm.loop.parallel_accesses", !7}
!9 = distinct !{!9, !10, !11, !12, !13, !14}
!0 = distinct !{!0, !15}
!2 = !{!16, !16, i64 0}
!7 = distinct !{}
!15 = distinct !{!15, !"all"}
!16 = !{!"int", !17, i64 0}
!17 = !{!"root"}

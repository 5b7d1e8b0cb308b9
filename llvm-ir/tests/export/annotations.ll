target datalayout = "i64:32:64-f80:128:128-p270:32:32:32:32-p0:64:64:64:32-e-m:e-S128-n8:16-A5-G1-Fn32"

@g = global i32 1 #0
@g3 = global [2 x { float, float }] [{ float, float } { float 1.000000e+00, float 2.000000e+00 }, { float, float } { float 1.000000e+00, float 2.000000e+00 }]
@g5 = linkonce global i32 undef
@g6 = global i8 62

define dso_local void @a(ptr %0, i1 %1, float %2, <2 x float> %3) #1 !vec_type_hint !0 !work_group_size_hint !1 !reqd_work_group_size !1 !intel_reqd_sub_group_size !2 {
  %5 = load i64, ptr %0, !llvm.access.group !5, !alias.scope !7, !tbaa !8, !mmra !11
  %6 = load i32, ptr %0, !mmra !9
  %7 = select i1 %1, i32 %6, i32 %6
  store <vscale x 2 x float> splat (float 1.000000e+00), ptr %0
  store i8 44, ptr %0
  store i8 1, ptr %0
  store i32 255, ptr %0
  %8 = alloca inalloca i32, i32 %6, addrspace(5)
  br label %9, !llvm.loop !12

9:
  br label %9, !llvm.loop !50
}

define void @b() #2 {
  ret void
}

define void @c() #3 {
  ret void
}

define void @d() #4 {
  ret void
}

define void @e() #5 {
  ret void
}

declare ptr @allocate(i64) #6

attributes #0 = { "a" "b"="c" }
attributes #1 = { convergent inlinehint "aarch64_pstate_sm_enabled" "aarch64_new_za" uwtable(async) "denormal-fp-math"="ieee" "denormal-fp-math-f32"="ieee" "fp-contract"="fast" "instrument-function-entry"="e" "instrument-function-exit"="x" "no-infs-fp-math"="false" "no-signed-zeros-fp-math"="true" "prefer-vector-width"="128" "reciprocal-estimates"="all" "tune-cpu"="x" }
attributes #2 = { "aarch64_pstate_sm_body" "aarch64_in_za" }
attributes #3 = { "aarch64_pstate_sm_compatible" "aarch64_out_za" }
attributes #4 = { "aarch64_inout_za" }
attributes #5 = { "aarch64_preserves_za" }
attributes #6 = { allockind("alloc,uninitialized,aligned") allocsize(0) memory(none, argmem: readwrite) }

!llvm.module.flags = !{!73, !74}

!0 = !{<4 x i32> undef, i32 1}
!1 = !{i32 1, i32 2, i32 3}
!2 = !{i32 4}
!5 = !{!3, !4}
!7 = !{!6}
!11 = !{!9, !10}
!13 = !{!"llvm.loop.mustprogress"}
!14 = !{!"llvm.loop.isvectorized", i32 1}
!15 = !{!"llvm.loop.vectorize.enable", i1 false}
!16 = !{!"llvm.loop.vectorize.predicate.enable", i1 true}
!17 = !{!"llvm.loop.vectorize.scalable.enable", i1 false}
!18 = !{!"llvm.loop.vectorize.width", i32 16}
!20 = !{!"llvm.loop.vectorize.followup_vectorized", !19}
!21 = !{!"llvm.loop.vectorize.followup_epilogue", !19}
!22 = !{!"llvm.loop.vectorize.followup_all", !19}
!23 = !{!"llvm.loop.interleave.count", i32 32}
!24 = !{!"llvm.loop.unroll.disable"}
!25 = !{!"llvm.loop.unroll.count", i32 32}
!26 = !{!"llvm.loop.unroll.runtime.disable", i1 true}
!27 = !{!"llvm.loop.unroll.full"}
!28 = !{!"llvm.loop.unroll.followup_unrolled", !19}
!29 = !{!"llvm.loop.unroll.followup_remainder", !19}
!30 = !{!"llvm.loop.unroll.followup_all", !19}
!31 = !{!"llvm.loop.unroll_and_jam.enable"}
!32 = !{!"llvm.loop.unroll_and_jam.count", i32 8}
!33 = !{!"llvm.loop.unroll_and_jam.followup_outer", !19}
!34 = !{!"llvm.loop.unroll_and_jam.followup_inner", !19}
!35 = !{!"llvm.loop.unroll_and_jam.followup_remainder_outer", !19}
!36 = !{!"llvm.loop.unroll_and_jam.followup_remainder_inner", !19}
!37 = !{!"llvm.loop.unroll_and_jam.followup_all", !19}
!38 = !{!"llvm.licm.disable"}
!39 = !{!"llvm.loop.licm_versioning.disable"}
!40 = !{!"llvm.loop.distribute.enable", i1 false}
!41 = !{!"llvm.loop.distribute.followup_coincident", !19}
!42 = !{!"llvm.loop.distribute.followup_sequential", !19}
!43 = !{!"llvm.loop.distribute.followup_fallback", !19}
!44 = !{!"llvm.loop.distribute.followup_all", !19}
!45 = !{!"llvm.loop.pipeline.disable", i1 false}
!46 = !{!"llvm.loop.pipeline.initiationinterval", i32 1}
!47 = !{!"llvm.loop.peeled.count", i32 3}
!48 = !{!"llvm.loop.unswitch.partial.disable"}
!49 = !{!"llvm.loop.parallel_accesses", !3, !4}
!12 = distinct !{!12, !13, !14, !15, !16, !17, !18, !20, !21, !22, !23, !24, !25, !26, !27, !28, !29, !30, !31, !32, !33, !34, !35, !36, !37, !38, !39, !40, !41, !42, !43, !44, !45, !46, !47, !48, !49}
!51 = !{!"llvm.loop.isvectorized", i32 0}
!52 = !{!"llvm.loop.unroll.enable"}
!53 = !{!"llvm.loop.unroll.runtime.disable", i1 false}
!54 = !{!"llvm.loop.unroll_and_jam.disable"}
!55 = !{!"llvm.loop.pipeline.disable", i1 true}
!50 = distinct !{!50, !51, !52, !53, !54, !55}
!56 = !{i64 1, i64 2, i64 3}
!57 = !{!56}
!58 = !{!"ProfileFormat", !"InstrProf"}
!59 = !{!"TotalCount", i64 2}
!60 = !{!"MaxCount", i64 3}
!61 = !{!"MaxInternalCount", i64 4}
!62 = !{!"MaxFunctionCount", i64 5}
!63 = !{!"NumCounts", i64 6}
!64 = !{!"NumFunctions", i64 7}
!65 = !{!"IsPartialProfile", i64 0}
!66 = !{!"PartialProfileRatio", double 5.000000e-01}
!67 = !{!"DetailedSummary", !57}
!68 = !{!58, !59, !60, !61, !62, !63, !64, !65, !66, !67}
!3 = distinct !{}
!4 = distinct !{}
!6 = !{!"sc", !69, !"y"}
!8 = !{!70, !70, i64 0, i64 1}
!9 = !{!"a", !"b"}
!10 = !{!"c", !"d"}
!71 = !{!"llvm.loop.disable_nonforced"}
!19 = distinct !{!19, !71}
!69 = !{!"dom", !"x"}
!70 = !{!"i", !72, i64 0}
!72 = distinct !{!72}
!73 = !{i32 1, !"ProfileSummary", !68}
!74 = !{i32 1, !"k", i32 2}

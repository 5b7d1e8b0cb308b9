target triple = "x86_64-unknown-linux-gnu"
module asm ".globl mark"
module asm "mark:"

%entry = type <{ ptr, [2 x i64], ptr }>

$once = comdat any
$big = comdat largest

@once = linkonce_odr global float 1.500000e+00, section ".data.once", comdat($once), align 16
@"odd name\0A" = weak protected addrspace(1) externally_initialized global [2 x [2 x i16]] [[2 x i16] [i16 1, i16 2], [2 x i16] [i16 3, i16 -4]], comdat($big)
@zeros = common global [1000000 x double] zeroinitializer
@rows = private constant [2 x <2 x half>] [<2 x half> splat (half 0xH4100), <2 x half> splat (half 0xH4100)]
@few = private constant [3 x i32] [i32 0, i32 7, i32 0]
@records = internal global [2 x { i32, double }] [{ i32, double } { i32 1, double 1.000000e-01 }, { i32, double } zeroinitializer]
@wide = internal global x86_fp80 0xKBFFBCCCCCCCCCCCCD000
@wider = internal global fp128 0xLA0000000000000003FFB999999999999
@unset = internal global i128 undef
@maybe = extern_weak global i8
@table = internal global %entry <{ ptr getelementptr inbounds nuw (i8, ptr @zeros, i64 24), [2 x i64] [i64 poison, i64 sub (i64 ptrtoint (ptr @zeros to i64), i64 6)], ptr dso_local_equivalent @start }>
@other = internal unnamed_addr alias float, ptr @once
@best = ifunc void (), ptr @choose
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 7, ptr @start, ptr null }]
@llvm.global_dtors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @start, ptr null }]

define internal ptr @choose() {
  ret ptr @start
}

define linkonce_odr hidden coldcc void @start() #0 section ".text.start" comdat($once) align 32 gc "shadow-stack" !prof !0 {
  ret void
}

declare void @takes(ptr noalias sret({ i64, i64 }), ptr align 8 dereferenceable(16) captures(none) readonly, i8 range(i8 -1, 4) signext)

attributes #0 = { cold alignstack=16 "probe-stack"="inline-asm" "own" noinline nounwind optnone memory(read, argmem: readwrite, inaccessiblemem: none, errnomem: write, target_mem0: none, target_mem1: none) uwtable(sync) vscale_range(1,16) "frame-pointer"="non-leaf" "no-nans-fp-math"="true" "target-cpu"="x86-64" "target-features"="+sse2,-avx" }

!llvm.ident = !{!1}
!llvm.commandline = !{!2}
!llvm.dependent-libraries = !{!3}
!llvm.linker.options = !{!4}
!llvm.module.flags = !{!7, !8}

!0 = !{!"function_entry_count", i64 9}
!1 = !{!"a \22compiler\22"}
!2 = !{!"cc -c"}
!3 = !{!"m"}
!4 = !{!"-lm", !"-lc"}
!5 = !{ptr @choose, ptr @start, i64 3}
!6 = distinct !{!5}
!7 = !{i32 7, !"PIC Level", i32 2}
!8 = !{i32 5, !"CG Profile", !6}

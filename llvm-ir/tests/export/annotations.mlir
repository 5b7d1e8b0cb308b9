#ag = #llvm.access_group<id = distinct[0]<>>
#ag2 = #llvm.access_group<id = distinct[5]<>>
#f = #llvm.loop_annotation<disableNonforced = true>
#l = #llvm.loop_annotation<disableNonforced = false, mustProgress = true, isVectorized = true, vectorize = <disable = true, predicateEnable = true, scalableEnable = false, width = 16 : i32, followupVectorized = #f, followupEpilogue = #f, followupAll = #f>, interleave = <count = 32 : i32>, unroll = <disable = true, count = 32 : i32, runtimeDisable = true, full = true, followupUnrolled = #f, followupRemainder = #f, followupAll = #f>, unrollAndJam = <disable = false, count = 8 : i32, followupOuter = #f, followupInner = #f, followupRemainderOuter = #f, followupRemainderInner = #f, followupAll = #f>, licm = <disable = true, versioningDisable = true>, distribute = <disable = true, followupCoincident = #f, followupSequential = #f, followupFallback = #f, followupAll = #f>, pipeline = <disable = false, initiationinterval = 1 : i32>, peeled = <count = 3 : i32>, unswitch = <partialDisable = true>, parallelAccesses = #ag, #ag2>
#l2 = #llvm.loop_annotation<isVectorized = false, mustProgress = false, unroll = <disable = false, runtimeDisable = false, full = false>, unrollAndJam = <disable = true>, licm = <disable=false>, pipeline = <disable = true>>
#d = #llvm.alias_scope_domain<id = "dom", description = "x">
#s = #llvm.alias_scope<id = "sc", domain = #d, description = "y">
#r = #llvm.tbaa_root
#t = #llvm.tbaa_type_desc<id = "i", members = {<#r, 0>}>
#tag = #llvm.tbaa_tag<base_type = #t, access_type = #t, offset = 0, constant = true>
module attributes {dlti.dl_spec = #dlti.dl_spec<index = 32 : i64, i64 = dense<[32,64]> : vector<2xi64>, f80 = dense<128> : vector<2xi64>, !llvm.ptr<270> = dense<32> : vector<4xi64>, !llvm.ptr = dense<[64,64,64,32]> : vector<4xi64>, "dlti.endianness" = "little", "dlti.mangling_mode" = "e", "dlti.stack_alignment" = 128 : i64, "dlti.legal_int_widths" = array<i32: 8, 16>, "dlti.alloca_memory_space" = 5 : ui64, "dlti.global_memory_space" = 1 : ui64,"dlti.program_memory_space" = 0 : ui64, "dlti.function_pointer_alignment" = #dlti.function_pointer_alignment<32, function_dependent = true>>} {
llvm.mlir.global @g(1 : i32) {target_specific_attrs = ["a", ["b", "c"]]} : i32
llvm.mlir.global @g3(dense<(1.0, 2.0)> : tensor<2xcomplex<f32>>) : !llvm.array<2 x struct<(f32, f32)>>
llvm.mlir.global linkonce @g5() : i32
llvm.mlir.global @g6(1.5 : f8E5M2) : i8
llvm.func @a(%p: !llvm.ptr, %c: i1, %x: f32, %v: vector<2xf32>) attributes {vec_type_hint = #llvm.vec_type_hint<hint = vector<4xi32>, is_signed = true>, work_group_size_hint = array<i32: 1,2,3>, reqd_work_group_size = array<i32: 1,2,3>, intel_reqd_sub_group_size = 4 : i32, tune_cpu = "x", reciprocal_estimates = "all", prefer_vector_width = "128", no_infs_fp_math = false, no_signed_zeros_fp_math = true, denormal_fp_math = "ieee", denormal_fp_math_f32 = "ieee", fp_contract = "fast", instrument_function_entry = "e", instrument_function_exit = "x", arm_streaming, arm_new_za, convergent, inline_hint, dso_local, uwtable_kind = #llvm.uwtableKind<async>} {
  %0 = llvm.load %p {access_groups = [#ag, #ag2], alias_scopes = [#s], tbaa = [#tag], llvm.mmra = [#llvm.mmra_tag<"a":"b">, #llvm.mmra_tag<"c":"d">]} : !llvm.ptr -> i64
  %1 = llvm.load %p {llvm.mmra = #llvm.mmra_tag<"a":"b">} : !llvm.ptr -> i32
  %2 = llvm.select %c, %1, %1 {fastmathFlags = #llvm.fastmath<fast>} : i1, i32
  %k = llvm.mlir.constant(dense<1.0> : vector<[2]xf32>) : vector<[2]xf32>
  llvm.store %k, %p : vector<[2]xf32>, !llvm.ptr
  %k2 = llvm.mlir.constant(300 : i32) : i8
  llvm.store %k2, %p : i8, !llvm.ptr
  %k3 = llvm.mlir.constant(true) : i8
  llvm.store %k3, %p : i8, !llvm.ptr
  %k4 = llvm.mlir.constant(255 : ui8) : i32
  llvm.store %k4, %p : i32, !llvm.ptr
  %al = llvm.alloca inalloca %1 x i32 : (i32) -> !llvm.ptr<5>
  llvm.br ^a {loop_annotation = #l}
^a:
  llvm.br ^a {loop_annotation = #l2}
}
llvm.func @b() attributes {arm_locally_streaming, arm_in_za} { llvm.return }
llvm.func @c() attributes {arm_streaming_compatible, arm_out_za} { llvm.return }
llvm.func @d() attributes {arm_inout_za} { llvm.return }
llvm.func @e() attributes {arm_preserves_za} { llvm.return }
llvm.func @allocate(i64) -> !llvm.ptr attributes {passthrough = [["allockind", "41"], ["allocsize", "4294967295"], ["memory", "3"]]}
llvm.module_flags [#llvm.mlir.module_flag<error, "ProfileSummary", #llvm.profile_summary<format = InstrProf, total_count = 2, max_count = 3, max_internal_count = 4, max_function_count = 5, num_counts = 6, num_functions = 7, is_partial_profile = 0, partial_profile_ratio = 0.5 : f64, detailed_summary = <cut_off = 1, min_count = 2, num_counts = 3>>>, #llvm.mlir.module_flag<error, "k", 2 : i64>]
}

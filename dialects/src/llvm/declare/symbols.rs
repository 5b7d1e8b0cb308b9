//! The ops that stand in a module, and those that take their addresses.

macro_rules! symbols {
    ([$next:ident $($later:ident)*] $($earlier:tt)*) => {
        $next! {
            [$($later)*] $($earlier)*

            /// A function, or with no body the declaration of one. Conversions never split its signature.
            #[doc(alias = "LLVMFuncOp")]
            #[open] #[isolated] #[symbol]
            op Function = "func" (
                #[attr] sym_name: str,
                #[attr] function_type: Type,
                #[attr(default = Linkage::External)] linkage: Linkage,
                #[attr(name = "CConv", default = CConv::C)] cconv: CConv,
                #[attr(name = "visibility_", default = Visibility::Default)] visibility: Visibility,
                #[attr] unnamed_addr: Option<UnnamedAddr>,
                #[attr] sym_visibility: Option<str>,
                #[attr] arg_attrs: Option<[Attr]>,
                #[attr] res_attrs: Option<[Attr]>,
                #[attr] alignment: Option<u64>,
                #[attr] dso_local: Unit,
                #[attr] memory_effects: Option<Attr>,
                #[attr] no_inline: Unit,
                #[attr] no_unwind: Unit,
                #[attr] passthrough: Option<[Attr]>,
                #[attr] personality: Option<Symbol>,
                #[attr(set_only)] always_inline: Unit,
                #[attr(set_only)] inline_hint: Unit,
                #[attr(set_only)] optimize_none: Unit,
                #[attr(set_only)] will_return: Unit,
                #[attr(set_only)] convergent: Unit,
                #[attr(set_only)] comdat: Option<Attr>,
                #[attr(set_only)] section: Option<str>,
                #[attr(name = "garbageCollector", set_only)] garbage_collector: Option<str>,
                #[attr(set_only)] function_entry_count: Option<u64>,
                #[attr(set_only)] frame_pointer: Option<Attr>,
                #[attr(set_only)] uwtable_kind: Option<Attr>,
                #[attr(set_only)] vscale_range: Option<Attr>,
                #[attr(set_only)] target_cpu: Option<str>,
                #[attr(set_only)] tune_cpu: Option<str>,
                #[attr(set_only)] target_features: Option<Attr>,
                #[attr(set_only)] reciprocal_estimates: Option<str>,
                #[attr(set_only)] prefer_vector_width: Option<str>,
                #[attr(set_only)] no_infs_fp_math: Option<bool>,
                #[attr(set_only)] no_nans_fp_math: Option<bool>,
                #[attr(set_only)] no_signed_zeros_fp_math: Option<bool>,
                #[attr(set_only)] denormal_fp_math: Option<str>,
                #[attr(set_only)] denormal_fp_math_f32: Option<str>,
                #[attr(set_only)] fp_contract: Option<str>,
                #[attr(set_only)] instrument_function_entry: Option<str>,
                #[attr(set_only)] instrument_function_exit: Option<str>,
                #[attr(set_only)] arm_streaming: Unit,
                #[attr(set_only)] arm_locally_streaming: Unit,
                #[attr(set_only)] arm_streaming_compatible: Unit,
                #[attr(set_only)] arm_new_za: Unit,
                #[attr(set_only)] arm_in_za: Unit,
                #[attr(set_only)] arm_out_za: Unit,
                #[attr(set_only)] arm_inout_za: Unit,
                #[attr(set_only)] arm_preserves_za: Unit,
                #[attr(set_only)] vec_type_hint: Option<Attr>,
                #[attr(set_only)] work_group_size_hint: Option<[i32]>,
                #[attr(set_only)] reqd_work_group_size: Option<[i32]>,
                #[attr(set_only)] intel_reqd_sub_group_size: Option<u32>,
                #[region] body: Region,
            ) {
                no_build;
                parse = symbols::parse_function;
                print = symbols::print_function;
                implements SymbolUser::new(verify::comdat_user);
                verify = verify::function;
            }

            /// A variable or constant of the program. With no `value` and no initializer it is defined elsewhere.
            #[open] #[isolated] #[symbol] #[single_block]
            op Global = "mlir.global" (
                #[attr] sym_name: str,
                #[attr] global_type: Type,
                #[attr] linkage: Linkage,
                #[attr] constant: Unit,
                #[attr] value: Option<Attr>,
                #[attr] addr_space: Option<u32>,
                #[attr] alignment: Option<u64>,
                #[attr(name = "visibility_", default = Visibility::Default)] visibility: Visibility,
                #[attr] unnamed_addr: Option<UnnamedAddr>,
                #[attr(name = "thread_local_")] thread_local: Unit,
                #[attr] dso_local: Unit,
                #[attr(set_only)] externally_initialized: Unit,
                #[attr(set_only)] section: Option<str>,
                #[attr(set_only)] comdat: Option<Attr>,
                #[attr(set_only)] dbg_exprs: Option<[Attr]>,
                #[attr(set_only)] target_specific_attrs: Option<[Attr]>,
                #[region] initializer: Region,
            ) {
                no_build;
                parse = symbols::parse_global;
                print = symbols::print_global;
                implements SymbolUser::new(verify::comdat_user);
                verify = verify::global;
            }

            /// Another name for the address that its initializer returns.
            #[open] #[isolated] #[symbol] #[single_block]
            op Alias = "mlir.alias" (
                #[attr] sym_name: str,
                #[attr] alias_type: Type,
                #[attr] linkage: Linkage,
                #[attr(name = "visibility_", default = Visibility::Default, set_only)] visibility: Visibility,
                #[attr(set_only)] unnamed_addr: Option<UnnamedAddr>,
                #[attr(name = "thread_local_", set_only)] thread_local: Unit,
                #[attr(set_only)] dso_local: Unit,
                #[region] initializer: Region,
            ) {
                parse = symbols::parse_alias;
                print = symbols::print_alias;
                verify = verify::alias;
            }

            /// A function whose address `resolver` returns when the program is loaded.
            #[open] #[symbol]
            op IFunc = "mlir.ifunc" (
                #[attr] sym_name: str,
                #[attr(name = "i_func_type")] function_type: Type,
                #[attr] resolver: Symbol,
                #[attr] resolver_type: Type,
                #[attr] linkage: Linkage,
                #[attr(name = "visibility_", default = Visibility::Default, set_only)] visibility: Visibility,
                #[attr(default = UnnamedAddr::Nowhere, set_only)] unnamed_addr: UnnamedAddr,
                #[attr(default = 0, set_only)] address_space: u32,
                #[attr(set_only)] dso_local: Unit,
            ) {
                implements SymbolUser::new(verify::resolver);
                parse = symbols::parse_ifunc;
                print = symbols::print_ifunc;
                verify = verify::ifunc;
            }

            /// The address of a [`Global`], a [`Function`], an [`Alias`] or an [`IFunc`].
            #[open] #[constant]
            op AddressOf = "mlir.addressof" (#[attr] global_name: Symbol) -> (result: Ptr) {
                implements SymbolUser::new(verify::address_target);
                format "$global_name attr-dict `:` qualified(type($result))";
            }

            /// The address of something in this shared object that does what a function does.
            #[open] #[pure]
            op DsoLocalEquivalent(#[attr] function_name: Symbol) -> (result: Ptr) {
                implements SymbolUser::new(verify::equivalent_target);
                format "$function_name attr-dict `:` type($result)";
            }

            /// A table of [`ComdatSelector`]s.
            #[open] #[symbol] #[symbol_table] #[no_terminator] #[single_block]
            op Comdat(#[attr] sym_name: SymbolName, #[region] body: Region) {
                format "$sym_name $body attr-dict";
                verify = verify::comdat;
            }

            /// A group of symbols that the linker keeps or drops together.
            #[open] #[symbol]
            op ComdatSelector(#[attr] sym_name: SymbolName, #[attr(name = "comdat")] kind: ComdatKind) {
                format "$sym_name $kind attr-dict";
            }

            /// Functions to run before `main`. Each has an `i32` priority, and as data a symbol or `#llvm.zero`.
            #[open]
            op GlobalCtors = "mlir.global_ctors" (#[attr] ctors: [Attr], #[attr] priorities: [Attr], #[attr] data: [Attr]) {
                implements SymbolUser::new(verify::startup_targets);
                format "`ctors` `=` $ctors `,` `priorities` `=` $priorities `,` `data` `=` $data attr-dict";
                verify = |ir, op| verify::startup_list(ir, *op);
            }

            /// Functions to run at exit, given as for [`GlobalCtors`].
            #[open]
            op GlobalDtors = "mlir.global_dtors" (#[attr] dtors: [Attr], #[attr] priorities: [Attr], #[attr] data: [Attr]) {
                implements SymbolUser::new(verify::startup_targets);
                format "`dtors` `=` $dtors `,` `priorities` `=` $priorities `,` `data` `=` $data attr-dict";
                verify = |ir, op| verify::startup_list(ir, *op);
            }

            /// Strings to pass to the linker.
            #[open]
            op LinkerOptions(#[attr] options: [Attr]) {
                format "$options attr-dict";
                verify = verify::linker_options;
            }

            /// Settings of the whole module, each a `mlir.module_flag` [`Node`].
            #[open]
            op ModuleFlags(#[attr] flags: [Attr]) {
                format "$flags attr-dict";
                verify = verify::module_flags;
            }
        }
    };
}

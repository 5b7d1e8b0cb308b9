//! The types, enums and flags.

macro_rules! vocabulary {
    ([$next:ident $($later:ident)*] $($earlier:tt)*) => {
        $next! {
            [$($later)*] $($earlier)*

            /// `!llvm.ptr`, or `!llvm.ptr<3>` in another address space than 0.
            #[doc(alias = "LLVMPointerType")]
            type Ptr { #[default = 0] address_space: u32 } {
                format "(`<` $address_space^ `>`)?";
                implements layout::POINTER;
            }

            /// `!llvm.void`, the result of a function that has none.
            type Void {}

            /// `!llvm.token`, a value that cannot be stored or selected.
            type Token {}

            /// `!llvm.label`, the type of a block.
            type Label {}

            /// `!llvm.metadata`, which only intrinsics take.
            type Metadata {}

            /// `!llvm.ppc_fp128`, PowerPC's pair of doubles.
            type PpcFp128 = "ppc_fp128" {}

            /// `!llvm.x86_amx`, a tile of x86's matrix unit.
            type X86Amx = "x86_amx" {}

            /// `!llvm.target<"spirv.Image", f32, 1>`, a type that only a target understands.
            #[doc(alias = "LLVMTargetExtType")]
            type Target { name: str, types: [Type], integers: [i64] } {
                parse = types::parse_target;
                print = types::print_target;
            }

            /// `!llvm.array<4 x i32>`.
            #[doc(alias = "LLVMArrayType")]
            type Array { length: u64, element: Type } {
                implements layout::ARRAY;
                parse = types::parse_array;
                print = types::print_array;
            }

            /// `!llvm.struct<(i32, ptr)>`, which may be named and packed. [`Struct::literal`] makes a plain one.
            ///
            /// A named struct has no `fields` if it is opaque, and where it is mentioned inside itself.
            #[doc(alias = "LLVMStructType")]
            #[recursive]
            type Struct { name: Option<Attr>, fields: Option<[Type]>, packed: Unit, opaque: Unit } {
                implements layout::STRUCT;
                parse = types::parse_struct;
                print = types::print_struct;
            }

            /// `!llvm.func<i32 (ptr, ...)>`, the type of a [`Function`].
            #[doc(alias = "LLVMFunctionType")]
            type Func { output: Type, inputs: [Type], variadic: Unit } {
                parse = types::parse_func;
                print = types::print_func;
            }

            /// The kinds of wrapping that an op promises not to do.
            #[doc(alias = "IntegerOverflowFlags")]
            flags Overflow: i32 { NSW = 1 "nsw", NUW = 2 "nuw" }

            /// What a [`GetElementPtr`] promises about the address that it computes.
            #[doc(alias = "GEPNoWrapFlags")]
            #[separator = "|"]
            flags NoWrap: i32 { INBOUNDS_FLAG = 1 "inbounds_flag", NUSW = 2 "nusw", INBOUNDS = 3 "inbounds", NUW = 4 "nuw" }

            /// The liberties that may be taken with a floating-point op.
            #[doc(alias = "FastmathFlags")]
            flags FastMath: attr "fastmath" {
                NNAN = 1 "nnan", NINF = 2 "ninf", NSZ = 4 "nsz", ARCP = 8 "arcp",
                CONTRACT = 16 "contract", AFN = 32 "afn", REASSOC = 64 "reassoc", FAST = 127 "fast",
            }

            /// What [`ICmp`] tests.
            enum ICmpPredicate: i64 {
                Eq = 0 "eq", Ne = 1 "ne", Slt = 2 "slt", Sle = 3 "sle", Sgt = 4 "sgt", Sge = 5 "sge",
                Ult = 6 "ult", Ule = 7 "ule", Ugt = 8 "ugt", Uge = 9 "uge",
            }

            /// What [`FCmp`] tests.
            enum FCmpPredicate: i64 {
                False = 0 "_false", Oeq = 1 "oeq", Ogt = 2 "ogt", Oge = 3 "oge", Olt = 4 "olt", Ole = 5 "ole",
                One = 6 "one", Ord = 7 "ord", Ueq = 8 "ueq", Ugt = 9 "ugt", Uge = 10 "uge", Ult = 11 "ult",
                Ule = 12 "ule", Une = 13 "une", Uno = 14 "uno", True = 15 "_true",
            }

            /// How [`ConstrainedFPTrunc`] rounds.
            enum RoundingMode: i64 {
                TowardZero = 0 "towardzero", ToNearest = 1 "tonearest", Upward = 2 "upward", Downward = 3 "downward",
                ToNearestAway = 4 "tonearestaway", Dynamic = 7 "dynamic", Invalid = -1 "invalid",
            }

            /// Whether floating-point exceptions matter.
            enum ExceptionBehavior: i64 { Ignore = 0 "ignore", MayTrap = 1 "maytrap", Strict = 2 "strict" }

            /// How a [`Load`] or [`Store`] synchronizes with other threads.
            enum AtomicOrdering: i64 {
                NotAtomic = 0 "not_atomic", Unordered = 1 "unordered", Monotonic = 2 "monotonic", Acquire = 4 "acquire",
                Release = 5 "release", AcqRel = 6 "acq_rel", SeqCst = 7 "seq_cst",
            }

            /// What an [`AtomicRmw`] stores, given the old value and its operand.
            enum AtomicBinOp: i64 {
                Xchg, Add, Sub, And = 3 "_and", Nand, Or = 5 "_or", Xor = 6 "_xor", Max, Min, UMax = 9 "umax",
                UMin = 10 "umin", FAdd = 11 "fadd", FSub = 12 "fsub", FMax = 13 "fmax", FMin = 14 "fmin",
                UIncWrap = 15 "uinc_wrap", UDecWrap = 16 "udec_wrap", USubCond = 17 "usub_cond",
                USubSat = 18 "usub_sat", FMaximum = 19 "fmaximum", FMinimum = 20 "fminimum",
            }

            /// The syntax of an [`InlineAsm`] for x86.
            enum AsmDialect: i64 { Att, Intel }

            /// Which of several sections with the same name the linker keeps.
            enum ComdatKind: i64 {
                Any, ExactMatch = 1 "exactmatch", Largest, NoDeduplicate = 3 "nodeduplicate", SameSize = 4 "samesize",
            }

            /// How a symbol is linked.
            enum Linkage: attr "linkage" {
                External = 0 "external", AvailableExternally = 1 "available_externally", Linkonce = 2 "linkonce",
                LinkonceOdr = 3 "linkonce_odr", Weak = 4 "weak", WeakOdr = 5 "weak_odr", Appending = 6 "appending",
                Internal = 7 "internal", Private = 8 "private", ExternWeak = 9 "extern_weak", Common = 10 "common",
            }

            /// Whether other shared objects see a symbol.
            enum Visibility: i64 { Default = 0 "default", Hidden = 1 "hidden", Protected = 2 "protected" }

            /// Where the address of a symbol is of no significance.
            enum UnnamedAddr: i64 { Nowhere = 0 "none", Local = 1 "local_unnamed_addr", Global = 2 "unnamed_addr" }

            /// Whether a [`Call`] reuses its caller's frame.
            enum TailCallKind: attr "tailcallkind" {
                Unspecified = 0 "none", Tail = 1 "tail", MustTail = 2 "musttail", NoTail = 3 "notail",
            }

            /// A calling convention.
            enum CConv: attr "cconv" {
                C = 0 "ccc", Fast = 8 "fastcc", Cold = 9 "coldcc", Ghc = 10 "cc_10", HiPe = 11 "cc_11",
                AnyReg = 13 "anyregcc", PreserveMost = 14 "preserve_mostcc", PreserveAll = 15 "preserve_allcc",
                Swift = 16 "swiftcc", CxxFastTls = 17 "cxx_fast_tlscc", Tail = 18 "tailcc",
                CfGuardCheck = 19 "cfguard_checkcc", SwiftTail = 20 "swifttailcc", X86StdCall = 64 "x86_stdcallcc",
                X86FastCall = 65 "x86_fastcallcc", ArmApcs = 66 "arm_apcscc", ArmAapcs = 67 "arm_aapcscc",
                ArmAapcsVfp = 68 "arm_aapcs_vfpcc", Msp430Intr = 69 "msp430_intrcc", X86ThisCall = 70 "x86_thiscallcc",
                PtxKernel = 71 "ptx_kernelcc", PtxDevice = 72 "ptx_devicecc", SpirFunc = 75 "spir_funccc",
                SpirKernel = 76 "spir_kernelcc", IntelOclBi = 77 "intel_ocl_bicc", X8664SysV = 78 "x86_64_sysvcc",
                Win64 = 79 "win64cc", X86VectorCall = 80 "x86_vectorcallcc", Hhvm = 81 "hhvmcc", HhvmC = 82 "hhvm_ccc",
                X86Intr = 83 "x86_intrcc", AvrIntr = 84 "avr_intrcc", AvrSignal = 85 "avr_signalcc",
                AvrBuiltin = 86 "avr_builtincc", AmdgpuVs = 87 "amdgpu_vscc", AmdgpuGs = 88 "amdgpu_gscc",
                AmdgpuPs = 89 "amdgpu_pscc", AmdgpuCs = 90 "amdgpu_cscc", AmdgpuKernel = 91 "amdgpu_kernelcc",
                X86RegCall = 92 "x86_regcallcc", AmdgpuHs = 93 "amdgpu_hscc", Msp430Builtin = 94 "msp430_builtincc",
                AmdgpuLs = 95 "amdgpu_lscc", AmdgpuEs = 96 "amdgpu_escc", Aarch64VectorCall = 97 "aarch64_vectorcallcc",
                Aarch64SveVectorCall = 98 "aarch64_sve_vectorcallcc", WasmEmscriptenInvoke = 99 "wasm_emscripten_invokecc",
                AmdgpuGfx = 100 "amdgpu_gfxcc", M68kIntr = 101 "m68k_intrcc",
            }
        }
    };
}

//! The part of MLIR's LLVM dialect that lowering produces and that splitting structs looks into.
//!
//! Every other op, type and attribute of the dialect passes through as an unknown one. An op with a
//! property that is not declared here keeps it, and prints in generic form.
//!
//! ```
//! use unbraid_dialects::llvm;
//! use unbraid_ir::builtin::Module;
//! use unbraid_ir::{Build, Builder, Context, InsertPoint, Ir, Type};
//!
//! let mut ir = Ir::new(&Context::with_registry(unbraid_dialects::registry()));
//! let module = Module::new(&mut ir);
//! let start = InsertPoint::End(module.body(&ir));
//! let b = &mut Builder::new(&mut ir, start);
//!
//! let signature = llvm::Func::of(b, &[Type::I32], Some(Type::I32));
//! let entry = llvm::Function::build(b, "twice", signature)?.add_entry_block(b);
//! b.set_insertion_point(InsertPoint::End(entry));
//! let x = entry.argument(b, 0);
//! let sum = llvm::Add::build(b, x, x)?.result(b);
//! llvm::Return::build(b, Some(sum))?;
//!
//! assert!(module.display(&ir).to_string().contains("%0 = llvm.add %arg0, %arg0 : i32"));
//! # Ok::<(), unbraid_ir::Diagnostic>(())
//! ```

mod build;
mod calls;
mod layout;
mod symbols;
mod syntax;
mod types;
mod verify;

use unbraid_ir::dialect;
use unbraid_ir::interfaces::{BranchLike, SymbolUser};

pub use self::build::GepIndex;
use self::syntax::{parse_gep_indices, print_gep_indices};
pub use self::types::field_type;
use self::types::{BoolLike, FloatLike, IntLike, PtrLike, bool_like};

/// Declares the dialect from a table for each family of ops that have the same operands and syntax.
/// A row is the op's docs and traits, and its names.
macro_rules! families {
    (
        integer { $($(#[$($im:tt)*])* $int:ident $int_name:tt)* }
        overflowing { $($(#[$($om:tt)*])* $over:ident $over_name:tt)* }
        exact { $($(#[$($em:tt)*])* $exact:ident $exact_name:tt)* }
        float { $($(#[$($fm:tt)*])* $float:ident $float_name:tt)* }
        integer_intrinsic { $($(#[$($jm:tt)*])* $int_call:ident $int_call_name:tt)* }
        float_intrinsic { $($(#[$($gm:tt)*])* $float_call:ident $float_call_name:tt)* }
        unary_intrinsic { $($(#[$($um:tt)*])* $unary:ident $unary_name:tt)* }
        cast { $($(#[$($cm:tt)*])* $cast:ident $cast_name:tt $from:ident -> $to:ident)* }
        unsigned_cast { $($(#[$($nm:tt)*])* $unsigned:ident $unsigned_name:tt -> $unsigned_to:ident)* }
        filler { $($(#[$($vm:tt)*])* $filler:ident $filler_name:tt)* }
        $($rest:tt)*
    ) => {
        dialect! {
            $($rest)*
            $(
                $(#[$($im)*])*
                #[open]
                op $int = $int_name (lhs: IntLike, rhs: IntLike) -> (result: IntLike) {
                    same type(lhs, rhs, result);
                    format "$lhs `,` $rhs attr-dict `:` type($result)";
                }
            )*
            $(
                $(#[$($om)*])*
                #[open] #[pure]
                op $over = $over_name (
                    lhs: IntLike,
                    rhs: IntLike,
                    #[attr(name = "overflowFlags", default = Overflow::NONE)] overflow: Overflow,
                ) -> (result: IntLike) {
                    same type(lhs, rhs, result);
                    format "$lhs `,` $rhs (`overflow` `<` $overflow^ `>`)? attr-dict `:` type($result)";
                }
            )*
            $(
                $(#[$($em)*])*
                #[open]
                op $exact = $exact_name (
                    lhs: IntLike,
                    rhs: IntLike,
                    #[attr(name = "isExact")] is_exact: Unit,
                ) -> (result: IntLike) {
                    same type(lhs, rhs, result);
                    format "(`exact` $is_exact^)? $lhs `,` $rhs attr-dict `:` type($result)";
                }
            )*
            $(
                $(#[$($fm)*])*
                #[open] #[pure]
                op $float = $float_name (
                    lhs: FloatLike,
                    rhs: FloatLike,
                    #[attr(name = "fastmathFlags", default = FastMath::NONE)] fastmath: FastMath,
                ) -> (result: FloatLike) {
                    same type(lhs, rhs, result);
                    format "$lhs `,` $rhs attr-dict `:` type($result)";
                }
            )*
            $(
                $(#[$($jm)*])*
                #[open] #[pure]
                op $int_call = $int_call_name (lhs: IntLike, rhs: IntLike) -> (result: IntLike) {
                    same type(lhs, rhs, result);
                    parse = syntax::parse_intrinsic;
                    print = |p, op| syntax::print_intrinsic(p, *op);
                }
            )*
            $(
                $(#[$($gm)*])*
                #[open] #[pure]
                op $float_call = $float_call_name (
                    lhs: FloatLike,
                    rhs: FloatLike,
                    #[attr(name = "fastmathFlags", default = FastMath::NONE)] fastmath: FastMath,
                ) -> (result: FloatLike) {
                    same type(lhs, rhs, result);
                    parse = syntax::parse_intrinsic;
                    print = |p, op| syntax::print_intrinsic(p, *op);
                }
            )*
            $(
                $(#[$($um)*])*
                #[open] #[pure]
                op $unary = $unary_name (
                    input: FloatLike,
                    #[attr(name = "fastmathFlags", default = FastMath::NONE)] fastmath: FastMath,
                ) -> (result: FloatLike) {
                    same type(input, result);
                    parse = syntax::parse_intrinsic;
                    print = |p, op| syntax::print_intrinsic(p, *op);
                }
            )*
            $(
                $(#[$($cm)*])*
                #[open] #[pure]
                op $cast = $cast_name (input: $from) -> (result: $to) {
                    format "$input attr-dict `:` type($input) `to` type($result)";
                }
            )*
            $(
                $(#[$($nm)*])*
                #[open] #[pure]
                op $unsigned = $unsigned_name (
                    input: IntLike,
                    #[attr(name = "nonNeg")] non_negative: Unit,
                ) -> (result: $unsigned_to) {
                    format "(`nneg` $non_negative^)? $input attr-dict `:` type($input) `to` type($result)";
                }
            )*
            $(
                $(#[$($vm)*])*
                #[open] #[pure]
                op $filler = $filler_name () -> (result: Any) {
                    format "attr-dict `:` type($result)";
                }
            )*
        }
    };
}

families! {
    integer {
        /// Bitwise and.
        #[pure] #[commutative] And "and"
        /// Bitwise exclusive or.
        #[pure] #[commutative] XOr "xor"
        /// The remainder of a signed division.
        #[no_effects] SRem "srem"
        /// The remainder of an unsigned division.
        #[no_effects] URem "urem"
    }
    overflowing {
        /// Integer addition.
        #[commutative] Add "add"
        /// Integer subtraction.
        Sub "sub"
        /// Integer multiplication.
        #[commutative] Mul "mul"
        /// A shift to the left.
        Shl "shl"
    }
    exact {
        /// Signed division.
        #[no_effects] SDiv "sdiv"
        /// Unsigned division.
        #[no_effects] UDiv "udiv"
        /// A shift to the right that copies the sign bit.
        #[pure] AShr "ashr"
        /// A shift to the right that fills with zeros.
        #[pure] LShr "lshr"
    }
    float {
        /// Floating-point addition.
        FAdd "fadd"
        /// Floating-point subtraction.
        FSub "fsub"
        /// Floating-point multiplication.
        FMul "fmul"
        /// Floating-point division.
        FDiv "fdiv"
        /// The floating-point remainder.
        FRem "frem"
    }
    integer_intrinsic {
        /// The greater of two signed integers.
        SMax "intr.smax"
        /// The lesser of two signed integers.
        SMin "intr.smin"
        /// The greater of two unsigned integers.
        UMax "intr.umax"
        /// The lesser of two unsigned integers.
        UMin "intr.umin"
    }
    float_intrinsic {
        /// The greater of two floats, or NaN if either is NaN.
        Maximum "intr.maximum"
        /// The lesser of two floats, or NaN if either is NaN.
        Minimum "intr.minimum"
        /// The greater of two floats, or the other if one is NaN.
        MaxNum "intr.maxnum"
        /// The lesser of two floats, or the other if one is NaN.
        MinNum "intr.minnum"
    }
    unary_intrinsic {
        /// The magnitude of a float.
        FAbs "intr.fabs"
        /// The square root.
        Sqrt "intr.sqrt"
    }
    cast {
        /// Widens an integer with copies of its sign bit.
        SExt "sext" IntLike -> IntLike
        /// Converts a signed integer to a float.
        SIToFP "sitofp" IntLike -> FloatLike
        /// Converts a float to a signed integer.
        FPToSI "fptosi" FloatLike -> IntLike
        /// Converts a float to an unsigned integer.
        FPToUI "fptoui" FloatLike -> IntLike
        /// Converts a float to a wider format.
        FPExt "fpext" FloatLike -> FloatLike
        /// Rounds a float to a narrower format.
        FPTrunc "fptrunc" FloatLike -> FloatLike
        /// The address that a pointer holds.
        PtrToInt "ptrtoint" PtrLike -> IntLike
        /// A pointer to an address.
        IntToPtr "inttoptr" IntLike -> PtrLike
        /// Converts a pointer to another address space.
        AddrSpaceCast "addrspacecast" PtrLike -> PtrLike
        /// Reads the same bits as another type.
        Bitcast "bitcast" Any -> Any
    }
    unsigned_cast {
        /// Widens an integer with zeros.
        ZExt "zext" -> IntLike
        /// Converts an unsigned integer to a float.
        UIToFP "uitofp" -> FloatLike
    }
    filler {
        /// A value whose bits are not specified.
        Undef "mlir.undef"
        /// A value that makes poison of what is computed from it.
        Poison "mlir.poison"
        /// The value whose bits are all zero.
        Zero "mlir.zero"
    }

    /// The `llvm` dialect.
    #[open]
    dialect llvm;

    /// `!llvm.ptr`, or `!llvm.ptr<3>` in another address space than 0.
    #[doc(alias = "LLVMPointerType")]
    type Ptr { #[default = 0] address_space: u32 } {
        format "(`<` $address_space^ `>`)?";
        implements layout::POINTER;
    }

    /// `!llvm.void`, the result of a function that has none.
    type Void {}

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

    // Values.

    /// A number, a string or an aggregate of them. The attribute's type need not be the result's.
    #[open] #[pure]
    op Constant = "mlir.constant" (#[attr] value: Attr) -> (result: Any) {
        format "`(` $value `)` attr-dict `:` type($result)";
    }

    /// Bitwise or.
    #[open] #[pure] #[commutative]
    op Or(lhs: IntLike, rhs: IntLike, #[attr(name = "isDisjoint")] is_disjoint: Unit) -> (result: IntLike) {
        same type(lhs, rhs, result);
        format "(`disjoint` $is_disjoint^)? $lhs `,` $rhs attr-dict `:` type($result)";
    }

    /// Floating-point negation.
    #[open] #[pure]
    op FNeg = "fneg" (
        input: FloatLike,
        #[attr(name = "fastmathFlags", default = FastMath::NONE)] fastmath: FastMath,
    ) -> (result: FloatLike) {
        same type(input, result);
        format "$input attr-dict `:` type($result)";
    }

    /// Keeps the low bits of an integer.
    #[open] #[pure]
    op Trunc(
        input: IntLike,
        #[attr(name = "overflowFlags", default = Overflow::NONE)] overflow: Overflow,
    ) -> (result: IntLike) {
        format "$input (`overflow` `<` $overflow^ `>`)? attr-dict `:` type($input) `to` type($result)";
    }

    /// Rounds a float to a narrower format, in a given direction.
    #[open] #[pure]
    op ConstrainedFPTrunc = "intr.experimental.constrained.fptrunc" (
        input: FloatLike,
        #[attr(name = "roundingmode")] rounding_mode: RoundingMode,
        #[attr(name = "fpExceptionBehavior")] exceptions: ExceptionBehavior,
    ) -> (result: FloatLike) {
        format "$input $rounding_mode $exceptions attr-dict `:` type($input) `to` type($result)";
    }

    /// Compares two integers or pointers.
    #[open] #[pure]
    op ICmp = "icmp" (#[attr] predicate: ICmpPredicate, lhs: Any, rhs: Any) -> (result: BoolLike) {
        same type(lhs, rhs);
        infer type(result) = |cx, lhs| bool_like(cx, lhs);
        parse = |p| syntax::parse_comparison(p, |word| ICmpPredicate::from_keyword(word).map(|it| it as i64));
        print = |p, op| syntax::print_comparison(p, *op, op.predicate(p.ir()).keyword());
    }

    /// Compares two floats.
    #[open] #[pure]
    op FCmp = "fcmp" (
        #[attr] predicate: FCmpPredicate,
        lhs: FloatLike,
        rhs: FloatLike,
        #[attr(name = "fastmathFlags", default = FastMath::NONE)] fastmath: FastMath,
    ) -> (result: BoolLike) {
        same type(lhs, rhs);
        infer type(result) = |cx, lhs| bool_like(cx, lhs);
        parse = |p| syntax::parse_comparison(p, |word| FCmpPredicate::from_keyword(word).map(|it| it as i64));
        print = |p, op| syntax::print_comparison(p, *op, op.predicate(p.ir()).keyword());
    }

    /// Picks one of two values. A vector as the condition picks each element.
    #[open] #[pure]
    op Select(
        condition: BoolLike,
        true_value: Any,
        false_value: Any,
        #[attr(name = "fastmathFlags", default = FastMath::NONE)] fastmath: FastMath,
    ) -> (result: Any) {
        same type(true_value, false_value, result);
        format "$condition `,` $true_value `,` $false_value attr-dict `:` type($condition) `,` type($result)";
    }

    /// The part of a struct or array at `position`, which has an index for each level.
    #[open] #[pure]
    op ExtractValue = "extractvalue" (container: Any, #[attr] position: [i64]) -> (result: Any) {
        infer type(result) = |cx, container, position| types::checked_field_type(cx, container, position);
        format "$container `` $position attr-dict `:` type($container) ` `";
    }

    /// A copy of a struct or array that has `value` at `position`.
    #[open] #[pure]
    op InsertValue = "insertvalue" (container: Any, value: Any, #[attr] position: [i64]) -> (result: Any) {
        same type(container, result);
        infer type(value) = |cx, container, position| types::checked_field_type(cx, container, position);
        format "$value `,` $container `` $position attr-dict `:` type($container) ` `";
    }

    // Memory.

    /// Room for `count` elements in the frame of the function.
    #[open] #[allocates]
    op Alloca(
        count: SignlessInteger,
        #[attr] elem_type: Type,
        #[attr] alignment: Option<u64>,
        #[attr] inalloca: Unit,
    ) -> (result: Ptr) {
        format "(`inalloca` $inalloca^)? $count `x` $elem_type attr-dict `:` functional-type($count, $result)";
    }

    /// The address of a part of an array of `elem_type` that starts at `base`.
    ///
    /// `constant_indices` has an entry for every index, which is [`GepIndex::DYNAMIC`] for an operand.
    #[doc(alias = "GEPOp")]
    #[open] #[pure]
    op GetElementPtr = "getelementptr" (
        base: PtrLike,
        dynamic_indices: [IntLike],
        #[attr(name = "rawConstantIndices")] constant_indices: [i32],
        #[attr] elem_type: Type,
        #[attr(name = "noWrapFlags", default = NoWrap::NONE)] no_wrap: NoWrap,
    ) -> (result: PtrLike) {
        no_build;
        format "($no_wrap^)? $base `[` custom<GepIndices>($dynamic_indices, $constant_indices) `]` attr-dict
                `:` functional-type(operands, results) `,` $elem_type";
        verify = verify::get_element_ptr;
    }

    /// Reads memory. It declares no effects, so it is assumed to have any, as a volatile or atomic one does.
    #[open]
    op Load(
        address: Ptr,
        #[attr] alignment: Option<u64>,
        #[attr(name = "volatile_")] volatile: Unit,
        #[attr] nontemporal: Unit,
        #[attr] invariant: Unit,
        #[attr(default = AtomicOrdering::NotAtomic)] ordering: AtomicOrdering,
    ) -> (result: Any) {
        format "(`volatile` $volatile^)? $address (`atomic` $ordering^)? (`invariant` $invariant^)? attr-dict
                `:` qualified(type($address)) `->` type($result)";
    }

    /// Writes memory.
    #[open] #[reads] #[writes]
    op Store(
        value: Any,
        address: Ptr,
        #[attr] alignment: Option<u64>,
        #[attr(name = "volatile_")] volatile: Unit,
        #[attr] nontemporal: Unit,
        #[attr(default = AtomicOrdering::NotAtomic)] ordering: AtomicOrdering,
    ) {
        format "(`volatile` $volatile^)? $value `,` $address (`atomic` $ordering^)? attr-dict
                `:` type($value) `,` qualified(type($address))";
    }

    /// Copies `length` bytes between places that do not overlap.
    #[open] #[reads] #[writes]
    op Memcpy = "intr.memcpy" (
        target: Ptr,
        source: Ptr,
        length: SignlessInteger,
        #[attr(name = "isVolatile")] is_volatile: bool,
    ) {}

    /// Marks the top of the stack.
    #[open]
    op StackSave = "intr.stacksave" () -> (result: Ptr) {
        format "attr-dict `:` qualified(type($result))";
    }

    /// Frees what [`Alloca`] has given out since a [`StackSave`].
    #[open]
    op StackRestore = "intr.stackrestore" (mark: Ptr) {
        format "$mark attr-dict `:` qualified(type($mark))";
    }

    /// Promises that `condition` holds, and all that the bundles say.
    #[open]
    op Assume = "intr.assume" (
        condition: I1,
        #[segments = "op_bundle_sizes"] bundle_operands: [[Any]],
        #[attr(name = "op_bundle_tags")] bundle_tags: Option<[Attr]>,
    ) {
        parse = calls::parse_assume;
        print = calls::print_assume;
        verify = |ir, op| verify::bundles(ir, *op);
    }

    // Symbols.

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
        #[region] body: Region,
    ) {
        no_build;
        parse = symbols::parse_function;
        print = symbols::print_function;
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
        #[region] initializer: Region,
    ) {
        no_build;
        parse = symbols::parse_global;
        print = symbols::print_global;
    }

    /// The address of a [`Global`] or a [`Function`].
    #[open] #[pure]
    op AddressOf = "mlir.addressof" (#[attr] global_name: Symbol) -> (result: Ptr) {
        implements SymbolUser::new(verify::address_target);
        format "$global_name attr-dict `:` qualified(type($result))";
    }

    // Control flow.

    /// Calls `callee`, or with none the pointer that is its first operand.
    #[open]
    op Call(
        #[attr] callee: Option<Symbol>,
        callee_operands: [Any],
        #[segments = "op_bundle_sizes"] bundle_operands: [[Any]],
        #[attr(name = "op_bundle_tags")] bundle_tags: Option<[Attr]>,
        #[attr] var_callee_type: Option<Type>,
        #[attr(name = "CConv", default = CConv::C)] cconv: CConv,
        #[attr(name = "TailCallKind", default = TailCallKind::Unspecified)] tail_call: TailCallKind,
        #[attr(name = "fastmathFlags", default = FastMath::NONE)] fastmath: FastMath,
        #[attr] arg_attrs: Option<[Attr]>,
        #[attr] res_attrs: Option<[Attr]>,
    ) -> (output: Option<Any>) {
        implements SymbolUser::new(verify::call_target);
        no_build;
        parse = calls::parse_call;
        print = |p, op| calls::print_call(p, *op);
        verify = |ir, op| verify::call(ir, *op);
    }

    /// A [`Call`] that goes on at `normal_dest`, or at the [`LandingPad`] of `unwind_dest` if the callee
    /// unwinds. Its result exists only in the first case.
    #[open] #[terminator]
    op Invoke(
        #[attr] callee: Option<Symbol>,
        callee_operands: [Any],
        #[successor] normal_dest: Block,
        normal_operands: [Any],
        #[successor] unwind_dest: Block,
        unwind_operands: [Any],
        #[segments = "op_bundle_sizes"] bundle_operands: [[Any]],
        #[attr(name = "op_bundle_tags")] bundle_tags: Option<[Attr]>,
        #[attr] var_callee_type: Option<Type>,
        #[attr(name = "CConv", default = CConv::C)] cconv: CConv,
        #[attr] arg_attrs: Option<[Attr]>,
        #[attr] res_attrs: Option<[Attr]>,
    ) -> (output: Option<Any>) {
        implements BranchLike::new(&["normal_operands", "unwind_operands"]);
        parse = calls::parse_call;
        print = |p, op| calls::print_call(p, *op);
        verify = |ir, op| verify::call(ir, *op);
    }

    /// Receives the exception that an [`Invoke`] catches. A clause of array type is a filter.
    #[open] #[leads_block]
    op LandingPad = "landingpad" (#[attr] cleanup: Unit, clauses: [Any]) -> (result: Any) {
        parse = syntax::parse_landing_pad;
        print = syntax::print_landing_pad;
    }

    /// Goes on unwinding.
    #[open] #[terminator]
    op Resume(exception: Any) {
        format "$exception attr-dict `:` type($exception)";
    }

    /// Leaves a [`Function`], or gives a [`Global`] its value.
    #[open] #[pure] #[terminator]
    op Return(value: Option<Any>) {
        format "attr-dict ($value^ `:` type($value))?";
        verify = verify::return_op;
    }

    /// Is never run.
    #[open] #[terminator]
    op Unreachable() {
        format "attr-dict";
    }

    /// Jumps to `dest`.
    #[open] #[pure] #[terminator]
    op Br(#[successor] dest: Block, dest_operands: [Any], #[attr] loop_annotation: Option<Attr>) {
        implements BranchLike::new(&["dest_operands"]);
        format "$dest (`(` $dest_operands^ `:` type($dest_operands) `)`)? attr-dict";
    }

    /// Jumps to one of two blocks.
    #[open] #[pure] #[terminator]
    op CondBr(
        condition: I1,
        #[successor] true_dest: Block,
        true_dest_operands: [Any],
        #[successor] false_dest: Block,
        false_dest_operands: [Any],
        #[attr] branch_weights: Option<[i32]>,
        #[attr] loop_annotation: Option<Attr>,
    ) {
        implements BranchLike::new(&["true_dest_operands", "false_dest_operands"]);
        format "$condition (`weights` `(` $branch_weights^ `)`)? `,`
                $true_dest (`(` $true_dest_operands^ `:` type($true_dest_operands) `)`)? `,`
                $false_dest (`(` $false_dest_operands^ `:` type($false_dest_operands) `)`)? attr-dict";
    }

    /// Jumps to the block of the case that equals `flag`. `case_values` is a dense vector.
    #[open] #[pure] #[terminator]
    op Switch(
        flag: SignlessInteger,
        #[successor] default_destination: Block,
        default_operands: [Any],
        #[attr] case_values: Option<Attr>,
        #[successor] case_destinations: [Block],
        #[segments = "case_operand_segments"] case_operands: [[Any]],
        #[attr] branch_weights: Option<[i32]>,
    ) {
        implements BranchLike::new(&["default_operands", "case_operands"]);
        parse = syntax::parse_switch;
        print = syntax::print_switch;
        verify = verify::switch;
    }
}

//! The keywords that fields hold: DWARF's names, and LLVM's flags.

/// Keywords that start with the same prefix.
pub(super) struct Words {
    pub(super) prefix: &'static str,
    /// What follows the prefix in each, with spaces between them.
    endings: &'static str,
}

impl Words {
    const fn new(prefix: &'static str, endings: &'static str) -> Self {
        Self { prefix, endings }
    }

    /// The endings.
    pub(super) fn iter(&self) -> impl Iterator<Item = &'static str> {
        self.endings.split(' ')
    }

    /// An ending with `*` stands for 32 of them, numbered from 0.
    pub(super) fn contains(&self, word: &str) -> bool {
        let Some(word) = word.strip_prefix(self.prefix) else { return false };
        let numbered =
            |stem| word.strip_prefix(stem).is_some_and(|digits| (0..32).any(|n| n.to_string() == digits));
        self.iter().any(|ending| ending.strip_suffix('*').map_or(ending == word, numbered))
    }
}

/// Named bits. Several names may share a bit, and a name may stand for several.
pub(super) struct Flags(&'static [(&'static str, u32)]);

impl Flags {
    /// The bits of `A|B`.
    pub(super) fn bits(&self, text: &str) -> Option<u32> {
        let bits = |word: &str| self.0.iter().find(|(name, _)| *name == word.trim()).map(|&(_, bits)| bits);
        text.split('|').filter(|word| !word.is_empty()).try_fold(0, |all, word| Some(all | bits(word)?))
    }

    /// The names of `bits`, as MLIR gives them.
    pub(super) fn spell(&self, bits: u32) -> String {
        let (mut names, mut left) = (Vec::new(), bits);
        for &(name, own) in self.0 {
            if left & own == own && own != 0 {
                names.push(name);
                left &= if own <= 3 { !own } else { !0 };
            }
        }
        names.join("|")
    }
}

#[rustfmt::skip]
pub(super) static DI_FLAGS: Flags = Flags(&[
    ("Zero", 0), ("Public", 3), ("Private", 1), ("Protected", 2), ("Bit0", 1), ("Bit1", 2),
    ("FwdDecl", 1 << 2), ("AppleBlock", 1 << 3), ("ReservedBit4", 1 << 4), ("Virtual", 1 << 5),
    ("Artificial", 1 << 6), ("Explicit", 1 << 7), ("Prototyped", 1 << 8), ("ObjcClassComplete", 1 << 9),
    ("ObjectPointer", 1 << 10), ("Vector", 1 << 11), ("StaticMember", 1 << 12),
    ("LValueReference", 1 << 13), ("RValueReference", 1 << 14), ("ExportSymbols", 1 << 15),
    ("SingleInheritance", 1 << 16), ("MultipleInheritance", 1 << 16), ("VirtualInheritance", 1 << 16),
    ("IntroducedVirtual", 1 << 18), ("BitField", 1 << 19), ("NoReturn", 1 << 20),
    ("TypePassByValue", 1 << 22), ("TypePassByReference", 1 << 23), ("EnumClass", 1 << 24),
    ("Thunk", 1 << 25), ("NonTrivial", 1 << 26), ("BigEndian", 1 << 27), ("LittleEndian", 1 << 28),
    ("AllCallsDescribed", 1 << 29),
]);

#[rustfmt::skip]
pub(super) static SUBPROGRAM_FLAGS: Flags = Flags(&[
    ("Virtual", 1), ("PureVirtual", 1 << 1), ("LocalToUnit", 1 << 2), ("Definition", 1 << 3),
    ("Optimized", 1 << 4), ("Pure", 1 << 5), ("Elemental", 1 << 6), ("Recursive", 1 << 7),
    ("MainSubprogram", 1 << 8), ("Deleted", 1 << 9), ("ObjCDirect", 1 << 11),
]);

pub(super) static EMISSION_KINDS: Words = Words::new("", "None Full LineTablesOnly DebugDirectivesOnly");
pub(super) static NAME_TABLES: Words = Words::new("", "Default GNU None Apple");
pub(super) static ACCESSES: Words = Words::new("", "none read write readwrite");
pub(super) static FRAME_POINTERS: Words = Words::new("", "none non-leaf all reserved non-leaf-no-reserve");
pub(super) static UNWIND_TABLES: Words = Words::new("", "none sync async");
pub(super) static FLAG_BEHAVIORS: Words =
    Words::new("", "error warning require override append append_unique max min");
pub(super) static PROFILE_FORMATS: Words = Words::new("", "SampleProfile InstrProf CSInstrProf");

/// What a node describes.
pub(super) static TAGS: Words = Words::new(
    "DW_TAG_",
    "array_type class_type entry_point enumeration_type formal_parameter imported_declaration label \
     lexical_block member pointer_type reference_type compile_unit string_type structure_type \
     subroutine_type typedef union_type unspecified_parameters variant common_block common_inclusion \
     inheritance inlined_subroutine module ptr_to_member_type set_type subrange_type with_stmt \
     access_declaration base_type catch_block const_type constant enumerator file_type friend namelist \
     namelist_item packed_type subprogram template_type_parameter template_value_parameter thrown_type \
     try_block variant_part variable volatile_type dwarf_procedure restrict_type interface_type namespace \
     imported_module unspecified_type partial_unit imported_unit condition shared_type type_unit \
     rvalue_reference_type template_alias coarray_type generic_subrange dynamic_type atomic_type \
     call_site call_site_parameter skeleton_unit immutable_type MIPS_loop format_label function_template \
     class_template GNU_BINCL GNU_EINCL GNU_template_template_param GNU_template_parameter_pack \
     GNU_formal_parameter_pack GNU_call_site GNU_call_site_parameter APPLE_property SUN_function_template \
     SUN_class_template SUN_struct_template SUN_union_template SUN_indirect_inheritance SUN_codeflags \
     SUN_memop_info SUN_omp_child_func SUN_rtti_descriptor SUN_dtor_info SUN_dtor SUN_f90_interface \
     SUN_fortran_vax_structure SUN_hi LLVM_ptrauth_type ALTIUM_circ_type ALTIUM_mwa_circ_type \
     ALTIUM_rev_carry_type ALTIUM_rom LLVM_annotation GHS_namespace GHS_using_namespace \
     GHS_using_declaration GHS_template_templ_param UPC_shared_type UPC_strict_type UPC_relaxed \
     PGI_kanji_type PGI_interface_block BORLAND_property BORLAND_Delphi_string \
     BORLAND_Delphi_dynamic_array BORLAND_Delphi_set BORLAND_Delphi_variant",
);

/// How the bits of a basic type are read.
pub(super) static ENCODINGS: Words = Words::new(
    "DW_ATE_",
    "address boolean complex_float float signed signed_char unsigned unsigned_char imaginary_float \
     packed_decimal numeric_string edited signed_fixed unsigned_fixed decimal_float UTF UCS ASCII \
     HP_complex_float HP_float128 HP_complex_float128 HP_floathpintel HP_imaginary_float90 \
     HP_imaginary_float128",
);

/// Source languages.
pub(super) static LANGUAGES: Words = Words::new(
    "DW_LANG_",
    "C89 C Ada83 C_plus_plus Cobol74 Cobol85 Fortran77 Fortran90 Pascal83 Modula2 Java C99 Ada95 \
     Fortran95 PLI ObjC ObjC_plus_plus UPC D Python OpenCL Go Modula3 Haskell C_plus_plus_03 \
     C_plus_plus_11 OCaml Rust C11 Swift Julia Dylan C_plus_plus_14 Fortran03 Fortran08 RenderScript \
     BLISS Kotlin Zig Crystal C_plus_plus_17 C_plus_plus_20 C17 Fortran18 Ada2005 Ada2012 HIP Assembly \
     C_sharp Mojo GLSL GLSL_ES HLSL OpenCL_CPP CPP_for_OpenCL SYCL Metal Ruby Move Hylo Mips_Assembler \
     GOOGLE_RenderScript BORLAND_Delphi",
);

/// Calling conventions.
pub(super) static CONVENTIONS: Words = Words::new(
    "DW_CC_",
    "normal program nocall pass_by_reference pass_by_value GNU_renesas_sh GNU_borland_fastcall_i386 \
     BORLAND_safecall BORLAND_stdcall BORLAND_pascal BORLAND_msfastcall BORLAND_msreturn BORLAND_thiscall \
     BORLAND_fastcall LLVM_vectorcall LLVM_Win64 LLVM_X86_64SysV LLVM_AAPCS LLVM_AAPCS_VFP \
     LLVM_IntelOclBicc LLVM_SpirFunction LLVM_DeviceKernel LLVM_Swift LLVM_PreserveMost LLVM_PreserveAll \
     LLVM_X86RegCall LLVM_M68kRTD LLVM_PreserveNone LLVM_RISCVVectorCall LLVM_SwiftTail LLVM_RISCVVLSCall \
     GDB_IBM_OpenCL",
);

/// The operations of an expression.
pub(super) static OPERATIONS: Words = Words::new(
    "DW_OP_",
    "addr deref const1u const1s const2u const2s const4u const4s const8u const8s constu consts dup drop \
     over pick swap rot xderef abs and div minus mod mul neg not or plus plus_uconst shl shr shra xor bra \
     eq ge gt le lt ne skip regx fbreg bregx piece deref_size xderef_size nop push_object_address call2 \
     call4 call_ref form_tls_address call_frame_cfa bit_piece implicit_value stack_value implicit_pointer \
     addrx constx entry_value const_type regval_type deref_type xderef_type convert reinterpret \
     GNU_push_tls_address HP_is_value HP_fltconst4 HP_fltconst8 HP_mod_range HP_unmod_range HP_tls \
     INTEL_bit_piece WASM_location WASM_location_int APPLE_uninit GNU_implicit_pointer GNU_entry_value \
     PGI_omp_thread_num GNU_addr_index GNU_const_index LLVM_user LLVM_fragment LLVM_convert \
     LLVM_tag_offset LLVM_entry_value LLVM_implicit_pointer LLVM_arg LLVM_extract_bits_sext \
     LLVM_extract_bits_zext lit* reg* breg*",
);

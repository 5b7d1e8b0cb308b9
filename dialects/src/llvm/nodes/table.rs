//! The kinds of node.

use unbraid_ir::{Attr, Context, Result};

use super::Kind;
use super::field::Content::{
    Bool, Braced, Exact, FlagSet, Large, List, Operation, Signed, Small, Text, Word,
};
use super::field::*;
use super::syntax::Layout::{self, Bracketed, Joined, Named, NamedOrBare, Range};
use super::words::*;
use crate::llvm::verify::require;

/// Hands the rows to the macro `$then`, after its other arguments.
///
/// A row is the marker type that `dialect!` declares for it, the mnemonic, the layout, whether it is written
/// through an alias, and the fields. A node `need`s a field, `may` have it, or has it unless it is `zero`.
macro_rules! with_node_kinds {
    ($then:ident $($arguments:tt)*) => {
        $then! {
            { $($arguments)* }

            AccessGroupNode "access_group" (Named) alias { need id: DISTINCT }
            AliasScopeNode "alias_scope" (Named) alias {
                need id: IDENTITY, need domain: Exact("alias_scope_domain"), may description: Text
            }
            AliasScopeDomainNode "alias_scope_domain" (Named) alias {
                need id: IDENTITY, may description: Text
            }
            TbaaRootNode "tbaa_root" (NamedOrBare) alias { may id: Text }
            TbaaMemberNode "tbaa_member" (Joined(&["<", ", ", ">"])) {
                need typeDesc: TBAA_NODE, need offset: Signed
            }
            TbaaTypeNode "tbaa_type_desc" (Named) alias {
                need id: Text, need members: Braced(&Exact("tbaa_member"))
            }
            TbaaTagNode "tbaa_tag" (Named) alias {
                need base_type: Exact("tbaa_type_desc"), need access_type: Exact("tbaa_type_desc"),
                need offset: Signed, zero constant: Bool
            }
            MmraTagNode "mmra_tag" (Joined(&["<", ":", ">"])) alias { need prefix: Text, need suffix: Text }
            DereferenceableNode "dereferenceable" (Named) { need bytes: Large, zero mayBeNull: Bool }
            RangeNode "constant_range" (Range) { need lower: INTEGER, need upper: INTEGER }
            MemoryEffectsNode "memory_effects" (Named) {
                need other: ACCESS, need argMem: ACCESS, need inaccessibleMem: ACCESS, need errnoMem: ACCESS,
                need targetMem0: ACCESS, need targetMem1: ACCESS
            }
            FramePointerNode "framePointerKind" (ONE) { need framePointerKind: Word(&FRAME_POINTERS) }
            UnwindTableNode "uwtableKind" (ONE) { need uwtableKind: Word(&UNWIND_TABLES) }
            VscaleRangeNode "vscale_range" (Named) { need minRange: INTEGER, need maxRange: INTEGER }
            VectorHintNode "vec_type_hint" (Named) { need hint: TYPE, zero is_signed: Bool }
            FeaturesNode "target_features" (Joined(&["<[", "]>"])) { zero features: List(&FEATURE) }
            TargetNode "target" (Named) {
                need triple: Text, need chip: Text, may features: Exact("target_features")
            }
            AddressSpaceNode "address_space" (ONE) { need addressSpace: Small }
            LibrariesNode "dependent_libraries" (ONE) { zero libs: List(&Text) }
            BlockTagNode "blocktag" (Named) { need id: Small }
            BlockAddressNode "blockaddress" (Named) { need function: SYMBOL, need tag: Exact("blocktag") }
            ZeroNode "zero" (NamedOrBare) {}
            UndefNode "undef" (NamedOrBare) {}
            PoisonNode "poison" (NamedOrBare) {}
            ModuleFlagNode "mlir.module_flag" (Joined(&["<", ", ", ", ", ">"])) {
                need behavior: Word(&FLAG_BEHAVIORS), need key: Text, need value: ANY
            }
            CallCountNode "cgprofile_entry" (Named) { may from: SYMBOL, may to: SYMBOL, need count: Large }
            ProfileDetailNode "profile_summary_detailed" (Named) {
                need cut_off: Small, need min_count: Large, need num_counts: Small
            }
            ProfileNode "profile_summary" (Named) {
                need format: Word(&PROFILE_FORMATS), need total_count: Large, need max_count: Large,
                need max_internal_count: Large, need max_function_count: Large, need num_counts: Large,
                need num_functions: Large, may is_partial_profile: Large, may partial_profile_ratio: FLOAT,
                need detailed_summary: List(&Exact("profile_summary_detailed"))
            }

            LoopNode "loop_annotation" (Named) alias {
                may disableNonforced: Bool, may vectorize: Exact("loop_vectorize"),
                may interleave: Exact("loop_interleave"), may unroll: Exact("loop_unroll"),
                may unrollAndJam: Exact("loop_unroll_and_jam"), may licm: Exact("loop_licm"),
                may distribute: Exact("loop_distribute"), may pipeline: Exact("loop_pipeline"),
                may peeled: Exact("loop_peeled"), may unswitch: Exact("loop_unswitch"),
                may mustProgress: Bool, may isVectorized: Bool, may startLoc: LOCATION, may endLoc: LOCATION,
                zero parallelAccesses: List(&Exact("access_group"))
            }
            VectorizeNode "loop_vectorize" (Named) alias {
                may disable: Bool, may predicateEnable: Bool, may scalableEnable: Bool, may width: INTEGER,
                may followupVectorized: LOOP, may followupEpilogue: LOOP, may followupAll: LOOP
            }
            InterleaveNode "loop_interleave" (Named) alias { need count: INTEGER }
            UnrollNode "loop_unroll" (Named) alias {
                may disable: Bool, may count: INTEGER, may runtimeDisable: Bool, may full: Bool,
                may followupUnrolled: LOOP, may followupRemainder: LOOP, may followupAll: LOOP
            }
            UnrollAndJamNode "loop_unroll_and_jam" (Named) alias {
                may disable: Bool, may count: INTEGER, may followupOuter: LOOP, may followupInner: LOOP,
                may followupRemainderOuter: LOOP, may followupRemainderInner: LOOP, may followupAll: LOOP
            }
            LicmNode "loop_licm" (Named) alias { may disable: Bool, may versioningDisable: Bool }
            DistributeNode "loop_distribute" (Named) alias {
                may disable: Bool, may followupCoincident: LOOP, may followupSequential: LOOP,
                may followupFallback: LOOP, may followupAll: LOOP
            }
            PipelineNode "loop_pipeline" (Named) alias { may disable: Bool, may initiationinterval: INTEGER }
            PeeledNode "loop_peeled" (Named) alias { may count: INTEGER }
            UnswitchNode "loop_unswitch" (Named) alias { may partialDisable: Bool }

            FileNode "di_file" (Joined(&["<", " in ", ">"])) alias { need name: Text, need directory: Text }
            UnitNode "di_compile_unit" (Named) alias {
                need id: DISTINCT, need sourceLanguage: Word(&LANGUAGES), need file: FILE, may producer: Text,
                need isOptimized: Bool, need emissionKind: Word(&EMISSION_KINDS),
                zero nameTableKind: Word(&NAME_TABLES), may splitDebugFilename: Text
            }
            SubprogramNode "di_subprogram" (Named) alias {
                may recId: DISTINCT, zero isRecSelf: Bool, may id: DISTINCT,
                may compileUnit: Exact("di_compile_unit"), may scope: DI_SCOPE, may name: Text,
                may linkageName: Text, may file: FILE, zero line: Small, zero scopeLine: Small,
                zero subprogramFlags: FlagSet(&SUBPROGRAM_FLAGS), may type: Exact("di_subroutine_type"),
                zero retainedNodes: NODES, zero annotations: NODES
            }
            BlockNode "di_lexical_block" (Named) alias {
                need scope: DI_SCOPE, may file: FILE, zero line: Small, zero column: Small
            }
            BlockFileNode "di_lexical_block_file" (Named) alias {
                need scope: DI_SCOPE, may file: FILE, need discriminator: Small
            }
            NamespaceNode "di_namespace" (Named) alias {
                may name: Text, may scope: DI_SCOPE, need exportSymbols: Bool
            }
            ModuleNode "di_module" (Named) alias {
                may file: FILE, may scope: DI_SCOPE, may name: Text, may configMacros: Text,
                may includePath: Text, may apinotes: Text, zero line: Small, zero isDecl: Bool
            }
            CommonBlockNode "di_common_block" (Named) alias {
                need scope: DI_SCOPE, may decl: Exact("di_global_variable"), need name: Text, may file: FILE,
                zero line: Small
            }
            ImportNode "di_imported_entity" (Named) alias {
                need tag: TAG, need scope: DI_SCOPE, need entity: DI_NODE, may file: FILE, zero line: Small,
                may name: Text, zero elements: NODES
            }
            LabelNode "di_label" (Named) alias {
                need scope: DI_SCOPE, may name: Text, may file: FILE, zero line: Small
            }
            LocalNode "di_local_variable" (Named) alias {
                need scope: DI_SCOPE, may name: Text, may file: FILE, zero line: Small, zero arg: Small,
                zero alignInBits: Small, may type: DI_TYPE, zero flags: FlagSet(&DI_FLAGS)
            }
            GlobalNode "di_global_variable" (Named) alias {
                may scope: DI_SCOPE, may name: Text, may linkageName: Text, need file: FILE, need line: Small,
                need type: DI_TYPE, zero isLocalToUnit: Bool, zero isDefined: Bool, zero alignInBits: Small
            }
            GlobalExpressionNode "di_global_variable_expression" (Named) alias {
                need var: Exact("di_global_variable"), may expr: EXPRESSION
            }
            ExpressionNode "di_expression" (Bracketed) { zero operations: List(&Operation) }
            AnnotationNode "di_annotation" (Named) { need name: Text, need value: Text }
            NullTypeNode "di_null_type" (NamedOrBare) alias {}
            BasicTypeNode "di_basic_type" (Named) alias {
                may tag: TAG, need name: Text, zero sizeInBits: Large, may encoding: Word(&ENCODINGS)
            }
            DerivedTypeNode "di_derived_type" (Named) alias {
                may tag: TAG, may name: Text, may baseType: DI_TYPE, zero sizeInBits: Large,
                zero alignInBits: Small, zero offsetInBits: Large, may dwarfAddressSpace: Small,
                may extraData: DI_NODE
            }
            CompositeTypeNode "di_composite_type" (Named) alias {
                may recId: DISTINCT, zero isRecSelf: Bool, may tag: TAG, may name: Text, may file: FILE,
                zero line: Small, may scope: DI_SCOPE, may baseType: DI_TYPE, zero flags: FlagSet(&DI_FLAGS),
                zero sizeInBits: Large, zero alignInBits: Large, may dataLocation: EXPRESSION,
                may rank: EXPRESSION, may allocated: EXPRESSION, may associated: EXPRESSION,
                zero elements: NODES
            }
            StringTypeNode "di_string_type" (Named) alias {
                may tag: TAG, need name: Text, zero sizeInBits: Large, zero alignInBits: Small,
                may stringLength: DI_VARIABLE, may stringLengthExp: EXPRESSION,
                may stringLocationExp: EXPRESSION, may encoding: Word(&ENCODINGS)
            }
            SubroutineTypeNode "di_subroutine_type" (Named) alias {
                may callingConvention: Word(&CONVENTIONS), zero types: List(&DI_TYPE)
            }
            SubrangeNode "di_subrange" (Named) {
                may count: ANY, may lowerBound: ANY, may upperBound: ANY, may stride: ANY
            }
            GenericSubrangeNode "di_generic_subrange" (Named) {
                may count: ANY, need lowerBound: ANY, may upperBound: ANY, need stride: ANY
            }
        }
    };
}

const ONE: Layout = Joined(&["<", ">"]);
const ACCESS: Content = Word(&ACCESSES);
const TAG: Content = Word(&TAGS);
const FILE: Content = Exact("di_file");
const LOOP: Content = Exact("loop_annotation");
const EXPRESSION: Content = Exact("di_expression");
const NODES: Content = List(&DI_NODE);

macro_rules! find {
    (need) => { Presence::Required };
    (may) => { Presence::Optional };
    (zero) => { Presence::Defaulted };
    ({} $($marker:ident $mnemonic:tt ($layout:expr) $(alias)? { $($presence:ident $name:ident: $content:expr),* })*) => {
        /// The row with this mnemonic.
        pub(super) fn find(mnemonic: &str) -> Option<&'static Kind> {
            match mnemonic {
                $($mnemonic => {
                    static KIND: Kind = Kind {
                        mnemonic: $mnemonic,
                        blank: |cx| *crate::llvm::$marker::new(cx),
                        layout: $layout,
                        fields: &[$(Field { name: stringify!($name), presence: find!($presence), content: $content }),*],
                    };
                    Some(&KIND)
                })*
                _ => None,
            }
        }
    };
}

with_node_kinds!(find);

/// What must hold between the fields of a node.
pub(super) fn check(cx: &Context, mnemonic: &str, slots: &[Option<Attr>]) -> Result {
    match (mnemonic, slots) {
        ("constant_range", &[Some(lower), Some(upper)]) => {
            let fits = lower.ty(cx) == upper.ty(cx)
                && lower.ty(cx).is_some_and(|ty| crate::checks::is_signless_integer(cx, ty));
            require(fits, "the bounds of a range must have the same signless integer type")
        }
        ("mlir.module_flag", &[_, Some(key), Some(value)]) => match key.as_str(cx) {
            Some("CG Profile") => {
                let is_entry = |&item: &Attr| super::is(cx, item, "cgprofile_entry");
                let fits = value.as_array(cx).is_some_and(|items| items.iter().all(is_entry));
                require(fits, "this module flag needs a list of `#llvm.cgprofile_entry`")
            }
            Some("ProfileSummary") => require(
                super::is(cx, value, "profile_summary"),
                "this module flag needs a `#llvm.profile_summary`",
            ),
            _ => require(
                value.as_int(cx).is_some() || value.as_bytes(cx).is_some(),
                "a module flag needs an integer or a string",
            ),
        },
        _ => Ok(()),
    }
}

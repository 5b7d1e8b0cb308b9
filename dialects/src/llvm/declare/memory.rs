//! The ops that allocate, address, read and write memory.

macro_rules! memory {
    ([$next:ident $($later:ident)*] $($earlier:tt)*) => {
        $next! {
            [$($later)*] $($earlier)*

            /// Room for `count` elements in the frame of the function.
            #[open] #[allocates]
            op Alloca(
                count: SignlessInteger,
                #[attr] elem_type: Type,
                #[attr] alignment: Option<u64>,
                #[attr] inalloca: Unit,
            ) -> (result: Ptr) {
                implements effects::ALLOCA;
                parse = syntax::parse_alloca;
                print = syntax::print_alloca;
                verify = verify::alloca;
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
                fold = fold::address;
            }

            /// Reads memory. A volatile or atomic one may have any effect.
            #[open]
            op Load(
                address: Ptr,
                #[attr] alignment: Option<u64>,
                #[attr(name = "volatile_")] volatile: Unit,
                #[attr] nontemporal: Unit,
                #[attr] invariant: Unit,
                #[attr(default = AtomicOrdering::NotAtomic)] ordering: AtomicOrdering,
                #[attr(name = "invariantGroup", set_only)] invariant_group: Unit,
                #[attr(set_only)] syncscope: Option<str>,
                #[attr(set_only)] dereferenceable: Option<Attr>,
                #[attr(set_only)] access_groups: Option<[Attr]>,
                #[attr(set_only)] alias_scopes: Option<[Attr]>,
                #[attr(set_only)] noalias_scopes: Option<[Attr]>,
                #[attr(set_only)] tbaa: Option<[Attr]>,
            ) -> (result: Loadable) {
                implements effects::LOAD;
                parse = syntax::parse_load;
                print = syntax::print_load;
                verify = verify::load;
            }

            /// Writes memory.
            #[open] #[reads] #[writes]
            op Store(
                value: Loadable,
                address: Ptr,
                #[attr] alignment: Option<u64>,
                #[attr(name = "volatile_")] volatile: Unit,
                #[attr] nontemporal: Unit,
                #[attr(default = AtomicOrdering::NotAtomic)] ordering: AtomicOrdering,
                #[attr(name = "invariantGroup", set_only)] invariant_group: Unit,
                #[attr(set_only)] syncscope: Option<str>,
                #[attr(set_only)] access_groups: Option<[Attr]>,
                #[attr(set_only)] alias_scopes: Option<[Attr]>,
                #[attr(set_only)] noalias_scopes: Option<[Attr]>,
                #[attr(set_only)] tbaa: Option<[Attr]>,
            ) {
                implements effects::STORE;
                parse = syntax::parse_store;
                print = syntax::print_store;
                verify = verify::store;
            }

            /// Combines `value` with what is at `address`, in one step, and gives what was there.
            #[doc(alias = "AtomicRMWOp")]
            #[open] #[reads] #[writes]
            op AtomicRmw = "atomicrmw" (
                #[attr(name = "bin_op")] operation: AtomicBinOp,
                address: Ptr,
                value: Compatible,
                #[attr] ordering: AtomicOrdering,
                #[attr(set_only)] syncscope: Option<str>,
                #[attr(set_only)] alignment: Option<u64>,
                #[attr(name = "volatile_", set_only)] volatile: Unit,
                #[attr(set_only)] access_groups: Option<[Attr]>,
                #[attr(set_only)] alias_scopes: Option<[Attr]>,
                #[attr(set_only)] noalias_scopes: Option<[Attr]>,
                #[attr(set_only)] tbaa: Option<[Attr]>,
            ) -> (result: Compatible) {
                same type(value, result);
                format "(`volatile` $volatile^)? $operation $address `,` $value (`syncscope` `(` $syncscope^ `)`)? $ordering
                        attr-dict `:` type($address) `,` type($value)";
                verify = verify::atomic_rmw;
            }

            /// Stores `value` if `expected` is at `address`, in one step. It gives what was there, and whether it stored.
            #[doc(alias = "AtomicCmpXchgOp")]
            #[open] #[reads] #[writes]
            op CmpXchg = "cmpxchg" (
                address: Ptr,
                expected: Any,
                value: Any,
                #[attr] success_ordering: AtomicOrdering,
                #[attr] failure_ordering: AtomicOrdering,
                #[attr(set_only)] syncscope: Option<str>,
                #[attr(set_only)] alignment: Option<u64>,
                #[attr(set_only)] weak: Unit,
                #[attr(name = "volatile_", set_only)] volatile: Unit,
                #[attr(set_only)] access_groups: Option<[Attr]>,
                #[attr(set_only)] alias_scopes: Option<[Attr]>,
                #[attr(set_only)] noalias_scopes: Option<[Attr]>,
                #[attr(set_only)] tbaa: Option<[Attr]>,
            ) -> (result: Struct) {
                same type(expected, value);
                infer type(result) = |cx, value| Struct::literal(cx, &[value, unbraid_ir::Type::I1]);
                format "(`weak` $weak^)? (`volatile` $volatile^)? $address `,` $expected `,` $value
                        (`syncscope` `(` $syncscope^ `)`)? $success_ordering $failure_ordering
                        attr-dict `:` type($address) `,` type($value)";
                verify = verify::cmp_xchg;
            }

            /// Orders the accesses before it and after it.
            #[open]
            op Fence(#[attr] ordering: AtomicOrdering, #[attr(set_only)] syncscope: Option<str>) {
                format "(`syncscope` `(` $syncscope^ `)`)? $ordering attr-dict";
                verify = verify::fence;
            }

            /// Copies `length` bytes between places that do not overlap.
            #[open] #[reads] #[writes]
            op Memcpy = "intr.memcpy" (
                target: Ptr,
                source: Ptr,
                length: SignlessInteger,
                #[attr(name = "isVolatile")] is_volatile: bool,
                #[attr(set_only)] access_groups: Option<[Attr]>,
                #[attr(set_only)] alias_scopes: Option<[Attr]>,
                #[attr(set_only)] noalias_scopes: Option<[Attr]>,
                #[attr(set_only)] tbaa: Option<[Attr]>,
                #[attr(set_only)] arg_attrs: Option<[Attr]>,
                #[attr(set_only)] res_attrs: Option<[Attr]>,
            ) {
                implements effects::COPY;
                verify = |ir, op| verify::aliasing(ir, *op, Memcpy::ACCESS_GROUPS_SLOT);
            }

            /// Copies `length` bytes between places that may overlap.
            #[open] #[reads] #[writes]
            op Memmove = "intr.memmove" (
                target: Ptr,
                source: Ptr,
                length: SignlessInteger,
                #[attr(name = "isVolatile")] is_volatile: bool,
                #[attr(set_only)] access_groups: Option<[Attr]>,
                #[attr(set_only)] alias_scopes: Option<[Attr]>,
                #[attr(set_only)] noalias_scopes: Option<[Attr]>,
                #[attr(set_only)] tbaa: Option<[Attr]>,
                #[attr(set_only)] arg_attrs: Option<[Attr]>,
                #[attr(set_only)] res_attrs: Option<[Attr]>,
            ) {
                implements effects::COPY;
                verify = |ir, op| verify::aliasing(ir, *op, Memmove::ACCESS_GROUPS_SLOT);
            }

            /// Sets `length` bytes to `value`.
            #[open] #[writes]
            op Memset = "intr.memset" (
                target: Ptr,
                value: I8,
                length: SignlessInteger,
                #[attr(name = "isVolatile")] is_volatile: bool,
                #[attr(set_only)] access_groups: Option<[Attr]>,
                #[attr(set_only)] alias_scopes: Option<[Attr]>,
                #[attr(set_only)] noalias_scopes: Option<[Attr]>,
                #[attr(set_only)] tbaa: Option<[Attr]>,
                #[attr(set_only)] arg_attrs: Option<[Attr]>,
                #[attr(set_only)] res_attrs: Option<[Attr]>,
            ) {
                implements effects::FILL;
                verify = |ir, op| verify::aliasing(ir, *op, Memset::ACCESS_GROUPS_SLOT);
            }

            /// Says that what an [`Alloca`] gave is in use from here on, and holds nothing yet.
            #[open]
            op LifetimeStart = "intr.lifetime.start" (address: Ptr) {
                format "$address attr-dict `:` type($address)";
            }

            /// Says that what an [`Alloca`] gave is not in use from here on.
            #[open]
            op LifetimeEnd = "intr.lifetime.end" (address: Ptr) {
                format "$address attr-dict `:` type($address)";
            }

            /// Takes the next argument from a list of variadic ones.
            #[open]
            op VaArg(list: Ptr) -> (result: Compatible) {
                format "$list attr-dict `:` functional-type($list, $result)";
            }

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
                #[segments = "op_bundle_sizes"] bundle_operands: [[Compatible]],
                #[attr(name = "op_bundle_tags")] bundle_tags: Option<[Attr]>,
            ) {
                parse = calls::parse_assume;
                print = calls::print_assume;
                verify = |ir, op| verify::bundles(ir, *op);
            }
        }
    };
}

//! Calls, exceptions and branches.

macro_rules! control {
    ([$next:ident $($later:ident)*] $($earlier:tt)*) => {
        $next! {
            [$($later)*] $($earlier)*

            /// Calls `callee`, or with none the pointer that is its first operand.
            #[open]
            op Call(
                #[attr] callee: Option<Symbol>,
                callee_operands: [Compatible],
                #[segments = "op_bundle_sizes"] bundle_operands: [[Compatible]],
                #[attr(name = "op_bundle_tags")] bundle_tags: Option<[Attr]>,
                #[attr] var_callee_type: Option<Type>,
                #[attr(name = "CConv", default = CConv::C)] cconv: CConv,
                #[attr(name = "TailCallKind", default = TailCallKind::Unspecified)] tail_call: TailCallKind,
                #[attr(name = "fastmathFlags", default = FastMath::NONE)] fastmath: FastMath,
                #[attr] arg_attrs: Option<[Attr]>,
                #[attr] res_attrs: Option<[Attr]>,
                #[attr(set_only)] memory_effects: Option<Attr>,
                #[attr(set_only)] convergent: Unit,
                #[attr(set_only)] no_unwind: Unit,
                #[attr(set_only)] will_return: Unit,
                #[attr(set_only)] no_inline: Unit,
                #[attr(set_only)] always_inline: Unit,
                #[attr(set_only)] inline_hint: Unit,
                #[attr(set_only)] access_groups: Option<[Attr]>,
                #[attr(set_only)] alias_scopes: Option<[Attr]>,
                #[attr(set_only)] noalias_scopes: Option<[Attr]>,
                #[attr(set_only)] tbaa: Option<[Attr]>,
            ) -> (output: Option<Compatible>) {
                implements SymbolUser::new(verify::call_target);
                no_build;
                parse = calls::parse_call;
                print = |p, op| calls::print_call(p, *op);
                verify = verify::call;
            }

            /// A [`Call`] that goes on at `normal_dest`, or at the [`LandingPad`] of `unwind_dest` if the callee
            /// unwinds. Its result exists only in the first case.
            #[open] #[terminator]
            op Invoke(
                #[attr] callee: Option<Symbol>,
                callee_operands: [Compatible],
                #[successor] normal_dest: Block,
                normal_operands: [Compatible],
                #[successor] unwind_dest: Block,
                unwind_operands: [Compatible],
                #[segments = "op_bundle_sizes"] bundle_operands: [[Compatible]],
                #[attr(name = "op_bundle_tags")] bundle_tags: Option<[Attr]>,
                #[attr] var_callee_type: Option<Type>,
                #[attr(name = "CConv", default = CConv::C)] cconv: CConv,
                #[attr] arg_attrs: Option<[Attr]>,
                #[attr] res_attrs: Option<[Attr]>,
                #[attr(set_only)] branch_weights: Option<[i32]>,
            ) -> (output: Option<Compatible>) {
                implements BranchLike::new(&["normal_operands", "unwind_operands"]);
                parse = calls::parse_call;
                print = |p, op| calls::print_call(p, *op);
                verify = verify::invoke;
            }

            /// Calls an intrinsic by its name in LLVM, for one that [`Intrinsic`] lacks.
            #[open]
            op CallIntrinsic(
                #[attr(name = "intrin")] intrinsic: str,
                arguments: [Compatible],
                #[segments = "op_bundle_sizes"] bundle_operands: [[Compatible]],
                #[attr(name = "op_bundle_tags")] bundle_tags: Option<[Attr]>,
                #[attr(name = "fastmathFlags", default = FastMath::NONE, set_only)] fastmath: FastMath,
                #[attr(set_only)] arg_attrs: Option<[Attr]>,
                #[attr(set_only)] res_attrs: Option<[Attr]>,
            ) -> (output: Option<Compatible>) {
                parse = calls::parse_call;
                print = |p, op| calls::print_call(p, *op);
                verify = verify::call_intrinsic;
            }

            /// Assembly code, with LLVM's constraints for its results and operands.
            #[open]
            op InlineAsm(
                #[attr] asm_string: str,
                #[attr] constraints: str,
                arguments: [Compatible],
                #[attr(set_only)] has_side_effects: Unit,
                #[attr(set_only)] is_align_stack: Unit,
                #[attr(name = "tail_call_kind", default = TailCallKind::Unspecified, set_only)] tail_call: TailCallKind,
                #[attr(set_only)] asm_dialect: Option<AsmDialect>,
                #[attr(set_only)] operand_attrs: Option<[Attr]>,
            ) -> (output: Option<Compatible>) {
                format "(`has_side_effects` $has_side_effects^)? (`is_align_stack` $is_align_stack^)?
                        (`tail_call_kind` `=` $tail_call^)? (`asm_dialect` `=` $asm_dialect^)?
                        (`operand_attrs` `=` $operand_attrs^)? attr-dict
                        $asm_string `,` $constraints operands `:` functional-type(operands, results)";
                verify = verify::inline_asm;
            }

            /// Receives the exception that an [`Invoke`] catches. A clause of array type is a filter.
            #[open] #[leads_block]
            op LandingPad = "landingpad" (#[attr] cleanup: Unit, clauses: [Compatible]) -> (result: Compatible) {
                parse = syntax::parse_landing_pad;
                print = syntax::print_landing_pad;
                verify = verify::landing_pad;
            }

            /// Goes on unwinding.
            #[open] #[terminator]
            op Resume(exception: Compatible) {
                format "$exception attr-dict `:` type($exception)";
            }

            /// Leaves a [`Function`], or gives a [`Global`] its value.
            #[open] #[pure] #[terminator]
            op Return(value: Option<Compatible>) {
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
            op Br(#[successor] dest: Block, dest_operands: [Compatible], #[attr] loop_annotation: Option<Attr>) {
                implements BranchLike::new(&["dest_operands"]);
                format "$dest (`(` $dest_operands^ `:` type($dest_operands) `)`)? attr-dict";
                verify = |ir, op| verify::node(ir, *op, op.loop_annotation(ir), "loop_annotation");
            }

            /// Jumps to one of two blocks.
            #[open] #[pure] #[terminator]
            op CondBr(
                condition: I1,
                #[successor] true_dest: Block,
                true_dest_operands: [Compatible],
                #[successor] false_dest: Block,
                false_dest_operands: [Compatible],
                #[attr] branch_weights: Option<[i32]>,
                #[attr] loop_annotation: Option<Attr>,
            ) {
                implements BranchLike::new(&["true_dest_operands", "false_dest_operands"]);
                format "$condition (`weights` `(` $branch_weights^ `)`)? `,`
                        $true_dest (`(` $true_dest_operands^ `:` type($true_dest_operands) `)`)? `,`
                        $false_dest (`(` $false_dest_operands^ `:` type($false_dest_operands) `)`)? attr-dict";
                verify = verify::cond_br;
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

            /// Jumps to the one of its successors whose [`BlockAddress`] is `address`.
            #[open] #[pure] #[terminator]
            op IndirectBr = "indirectbr" (
                address: Ptr,
                #[successor] destinations: [Block],
                #[segments = "indbr_operand_segments"] destination_operands: [[Any]],
            ) {
                implements BranchLike::new(&["destination_operands"]);
                parse = syntax::parse_indirect_br;
                print = syntax::print_indirect_br;
            }

            /// Marks its block for a [`BlockAddress`], with a `blocktag` [`Node`] that is unique in the function.
            #[open]
            op BlockTag = "blocktag" (#[attr] tag: Attr) {
                format "custom<BlockTag>($tag) attr-dict";
                verify = verify::block_tag;
            }

            /// The address of the block that a `blockaddress` [`Node`] names by function and tag.
            #[open] #[pure]
            op BlockAddress = "blockaddress" (#[attr(name = "block_addr")] target: Attr) -> (result: Ptr) {
                implements SymbolUser::new(verify::tagged_block);
                format "custom<BlockAddress>($target) attr-dict `:` type($result)";
                verify = |ir, op| verify::node(ir, *op, Some(op.target(ir)), "blockaddress");
            }
        }
    };
}

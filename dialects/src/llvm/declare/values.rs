//! The other ops that compute a value from values.

macro_rules! values {
    ([$next:ident $($later:ident)*] $($earlier:tt)*) => {
        $next! {
            [$($later)*] $($earlier)*

            /// A number, a string or an aggregate of them. The attribute's type need not be the result's.
            #[open] #[constant]
            op Constant = "mlir.constant" (#[attr] value: Attr) -> (result: Compatible) {
                format "`(` $value `)` attr-dict `:` type($result)";
                verify = verify::constant;
            }

            /// Bitwise or.
            #[open] #[pure] #[commutative]
            op Or(lhs: IntLike, rhs: IntLike, #[attr(name = "isDisjoint")] is_disjoint: Unit) -> (result: IntLike) {
                same type(lhs, rhs, result);
                format "(`disjoint` $is_disjoint^)? $lhs `,` $rhs attr-dict `:` type($result)";
                fold = fold::binary;
            }

            /// Floating-point negation.
            #[open] #[pure]
            op FNeg = "fneg" (
                input: FloatLike,
                #[attr(name = "fastmathFlags", default = FastMath::NONE)] fastmath: FastMath,
            ) -> (result: FloatLike) {
                same type(input, result);
                format "$input attr-dict `:` type($result)";
                fold = |ir, op| op.fold_constants(ir);
            }

            /// Keeps the low bits of an integer.
            #[open] #[pure]
            op Trunc(
                input: IntLike,
                #[attr(name = "overflowFlags", default = Overflow::NONE)] overflow: Overflow,
            ) -> (result: IntLike) {
                format "$input (`overflow` `<` $overflow^ `>`)? attr-dict `:` type($input) `to` type($result)";
                fold = |ir, op| fold::cast(ir, *op);
            }

            /// A pointer to an address.
            #[open] #[pure]
            op IntToPtr = "inttoptr" (input: IntLike, #[attr(set_only)] dereferenceable: Option<Attr>) -> (result: PtrLike) {
                format "$input (`dereferenceable` `` custom<Dereferenceable>($dereferenceable)^)? attr-dict
                        `:` type($input) `to` type($result)";
                verify = |ir, op| verify::dereferenceable(ir, *op, op.dereferenceable(ir));
            }

            /// Its input, or any one value in place of poison.
            #[open] #[pure]
            op Freeze(input: Compatible) -> (result: Compatible) {
                same type(input, result);
                format "$input attr-dict `:` type($input)";
                fold = |ir, op| op.fold_constants(ir);
            }

            /// The token that stands for none.
            #[open] #[pure]
            op NoneToken = "mlir.none" () -> (result: Token) {
                format "attr-dict `:` type($result)";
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
            op ICmp = "icmp" (#[attr] predicate: ICmpPredicate, lhs: Comparable, rhs: Comparable) -> (result: BoolLike) {
                same type(lhs, rhs);
                infer type(result) = |cx, lhs| bool_like(cx, lhs);
                parse = |p| syntax::parse_comparison(p, |word| ICmpPredicate::from_keyword(word).map(|it| it as i64));
                print = |p, op| syntax::print_comparison(p, *op, op.predicate(p.ir()).keyword());
                fold = fold::compare;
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
                fold = |ir, op| op.fold_constants(ir);
            }

            /// Picks one of two values. A vector as the condition picks each element.
            #[open] #[pure]
            op Select(
                condition: BoolLike,
                true_value: Compatible,
                false_value: Compatible,
                #[attr(name = "fastmathFlags", default = FastMath::NONE)] fastmath: FastMath,
            ) -> (result: Any) {
                same type(true_value, false_value, result);
                implements unbraid_ir::interfaces::SelectLike::new("true_value", "false_value");
                format "$condition `,` $true_value `,` $false_value attr-dict `:` type($condition) `,` type($result)";
                fold = fold::select;
            }

            /// The part of a struct or array at `position`, which has an index for each level.
            #[open] #[pure]
            op ExtractValue = "extractvalue" (container: Aggregate, #[attr] position: [i64]) -> (result: Compatible) {
                infer type(result) = |cx, container, position| types::checked_field_type(cx, container, position);
                format "$container `` $position attr-dict `:` type($container) ` `";
                fold = fold::extract;
            }

            /// A copy of a struct or array that has `value` at `position`.
            #[open] #[pure]
            op InsertValue = "insertvalue" (container: Aggregate, value: Primitive, #[attr] position: [i64]) -> (result: Any) {
                same type(container, result);
                infer type(value) = |cx, container, position| types::checked_field_type(cx, container, position);
                format "$value `,` $container `` $position attr-dict `:` type($container) ` `";
                fold = fold::insert;
            }

            /// The element of a vector at `position`.
            #[open] #[pure]
            op ExtractElement = "extractelement" (vector: AnyVector, position: SignlessInteger) -> (result: Any) {
                infer type(result) = |cx, vector| vector.element(cx);
                format "$vector `[` $position `:` type($position) `]` attr-dict `:` type($vector)";
                fold = |ir, op| op.fold_constants(ir);
            }

            /// A copy of a vector that has `value` at `position`.
            #[open] #[pure]
            op InsertElement = "insertelement" (vector: AnyVector, value: Any, position: SignlessInteger) -> (result: Any) {
                same type(vector, result);
                infer type(value) = |cx, vector| vector.element(cx);
                format "$value `,` $vector `[` $position `:` type($position) `]` attr-dict `:` type($vector)";
                fold = |ir, op| op.fold_constants(ir);
            }

            /// The elements of two vectors that `mask` picks, counting on from the first into the second. -1 picks poison.
            #[open] #[pure]
            op ShuffleVector = "shufflevector" (first: AnyVector, second: AnyVector, #[attr] mask: [i32]) -> (result: AnyVector) {
                same type(first, second);
                infer type(result) = |cx, first, mask| types::shuffled(cx, first, mask);
                format "$first `,` $second $mask attr-dict `:` type($first) ` `";
                fold = |ir, op| op.fold_constants(ir);
            }

            /// What the rows of the table of intrinsics start from.
            #[doc(hidden)] #[template] #[open]
            op TabledIntrinsic();

            /// Tells a debugger that `variable` has this value from here on.
            #[open]
            op DbgValue = "intr.dbg.value" (
                value: Compatible,
                #[attr(name = "varInfo")] variable: Attr,
                #[attr(name = "locationExpr", default = None)] expression: Expression,
            ) {
                parse = syntax::parse_debug_variable;
                print = |p, op| syntax::print_debug_variable(p, *op);
                verify = |ir, op| verify::debug_variable(ir, *op);
            }

            /// Tells a debugger that `variable` lives at the address `value`.
            #[open]
            op DbgDeclare = "intr.dbg.declare" (
                value: Ptr,
                #[attr(name = "varInfo")] variable: Attr,
                #[attr(name = "locationExpr", default = None)] expression: Expression,
            ) {
                parse = syntax::parse_debug_variable;
                print = |p, op| syntax::print_debug_variable(p, *op);
                verify = |ir, op| verify::debug_variable(ir, *op);
            }
        }
    };
}

//! Functions, calls and function values.

mod build;
mod canonicalize;
mod syntax;
mod verify;

use unbraid_ir::dialect;
use unbraid_ir::interfaces::{CallLike, FunctionLike, ReturnLike, SymbolUser};

dialect! {
    /// The `func` dialect.
    dialect func {
        register = |registry| {
            canonicalize::register(registry);
            #[cfg(feature = "transforms")]
            crate::middle_end::register_func(registry);
        };
        materialize_constant = build::materialize;
    }

    /// A function, or the declaration of one if its body has no blocks.
    #[isolated]
    #[symbol]
    op Func(
        #[attr] sym_name: str,
        #[attr] function_type: Type,
        #[attr] sym_visibility: Option<str>,
        #[attr] arg_attrs: Option<[Attr]>,
        #[attr] res_attrs: Option<[Attr]>,
        #[attr] no_inline: Unit,
        #[region] body: Region,
    ) {
        implements FunctionLike::new("function_type");
        default_dialect = "func";
        no_build;
        parse = |parser| parser.function();
        print = |printer, op| printer.function(op);
        verify = verify::func;
    }

    /// Leaves a function with its results.
    #[pure]
    #[terminator]
    op Return(operands: [Any]) {
        implements ReturnLike::new("operands");
        format "attr-dict ($operands^ `:` type($operands))?";
        verify = verify::return_op;
    }

    /// Calls a function by its name. [`Call::to`] takes the name and the result types from a [`Func`].
    op Call(
        #[attr] callee: Symbol,
        operands: [Any],
        #[attr] arg_attrs: Option<[Attr]>,
        #[attr] res_attrs: Option<[Attr]>,
        #[attr] no_inline: Unit,
    ) -> (results: [Any]) {
        implements CallLike::new("callee", "operands");
        implements SymbolUser::new(verify::call_target);
        format "$callee `(` $operands `)` attr-dict `:` functional-type($operands, $results)";
    }

    /// Calls a function value.
    op CallIndirect(
        callee: Function,
        callee_operands: [Any],
        #[attr] arg_attrs: Option<[Attr]>,
        #[attr] res_attrs: Option<[Attr]>,
    ) -> (results: [Any]) {
        implements CallLike::new("callee", "callee_operands");
        no_build;
        parse = syntax::parse_call_indirect;
        print = syntax::print_call_indirect;
        verify = verify::call_indirect;
    }

    /// A function as a value.
    #[constant]
    op Constant(#[attr] value: Symbol) -> (result: Function) {
        implements SymbolUser::new(verify::constant_target);
        format "attr-dict $value `:` type($result)";
        result_name = |_, _, _, name| name.push('f');
    }
}

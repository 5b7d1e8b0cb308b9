//! The few ops that legal code needs and the LLVM dialect lacks: those with several results.
//!
//! A function keeps its type, from which the calling convention is read, while its body works on pieces.

use unbraid_ir::dialect;

dialect! {
    dialect native;

    /// The pieces of the arguments of the function that holds it.
    op Arguments() -> (values: [Any]);

    /// Calls the symbol `callee`, which need not be declared, or else its first operand. `signature` lists every
    /// argument as it was before it was split, and `passing` has the attributes of each.
    op Call(
        #[attr] callee: Option<str>,
        #[attr] signature: Type,
        #[attr] passing: [Attr],
        arguments: [Any],
    ) -> (values: [Any]);

    #[terminator]
    op Return(values: [Any]);

    /// Stores `value` if the memory holds `expected`, as one step. It gives what the memory held.
    op CompareSwap(address: Any, expected: Any, value: Any) -> (old: Any);

    /// The address of 16 bytes in the frame, which any op may overwrite.
    op Scratch() -> (address: Any);
}

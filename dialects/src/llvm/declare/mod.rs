//! The declaration of the dialect, in parts.
//!
//! `dialect!` takes a whole dialect at once. So each part is a macro that is given the names of the parts
//! still to come and the declarations so far, adds its own, and hands all to the next.

#[macro_use]
mod arithmetic;
#[macro_use]
mod control;
#[macro_use]
mod memory;
#[macro_use]
mod nodes;
#[macro_use]
mod symbols;
#[macro_use]
mod values;
#[macro_use]
mod vocabulary;

/// The last in the chain.
macro_rules! finish {
    ([] $($all:tt)*) => {
        unbraid_ir::dialect! { $($all)* }
    };
}

//! The `dialect!` macro. A procedural macro has no `$crate`, so this wrapper hands it one.

/// Declares a dialect.
#[macro_export]
macro_rules! dialect {
    ($($declarations:tt)*) => {
        $crate::support::dialect! { $crate $($declarations)* }
    };
}

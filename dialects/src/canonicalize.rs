//! What the dialects' canonicalization patterns have in common.

use unbraid_ir::{Ir, Value};

/// Attaches patterns to ops, from a table with a name and a function for each. A mark such as `#local`
/// names a method of `PatternInfo` to call on every pattern of that op.
macro_rules! attach_patterns {
    ($registry:ident; $($(#$mark:ident)? $op:ident { $($name:literal $rewrite:expr;)* })*) => {$(
        $registry.attach::<$op>(unbraid_patterns::Canonicalize::new(|set| {
            let mark: fn(&mut unbraid_patterns::PatternInfo) = |_info| { $(_info.$mark();)? };
            $(mark(set.add::<$op>($name, $rewrite));)*
        }));
    )*};
}

pub(crate) use attach_patterns;

/// The value of the `i1` `condition`, if it is a constant.
pub(crate) fn known_truth(ir: &Ir, condition: Value) -> Option<bool> {
    condition.constant(ir)?.as_bool()
}

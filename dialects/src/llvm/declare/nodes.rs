//! An attribute for each kind of [`Node`](super::super::Node), whose fields its own table has.

macro_rules! node_attributes {
    (
        { [$next:ident $($later:ident)*] $($earlier:tt)* }
        $($marker:ident $mnemonic:tt $layout:tt $($alias:ident)? { $($fields:tt)* })*
    ) => {
        $next! {
            [$($later)*] $($earlier)*
            $(
                #[doc(hidden)]
                attr $marker = $mnemonic {} {
                    parse = |p| nodes::parse::<$marker>(p, $mnemonic);
                    print = |p, node| nodes::print(p, *node);
                    $($alias = |cx, node, name| nodes::alias(cx, *node, name);)?
                }
            )*
        }
    };
}

macro_rules! nodes {
    ($($all:tt)*) => {
        with_node_kinds! { node_attributes $($all)* }
    };
}

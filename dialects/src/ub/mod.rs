//! Undefined behaviour, made explicit.

use unbraid_ir::text::{OpParser, OpPrinter};
use unbraid_ir::{Attr, Build, Builder, Result, Type, Value, dialect};

dialect! {
    /// The `ub` dialect.
    dialect ub {
        register = |_registry| {
            #[cfg(feature = "transforms")]
            crate::middle_end::register_ub(_registry);
        };
        materialize_constant = materialize;
    }

    /// `#ub.poison`, the constant value of a [`Poison`].
    attr PoisonAttr = "poison" {}

    /// A value of any type, which taints what is computed from it, and is undefined behaviour to act on.
    #[constant]
    op Poison(#[attr] value: Option<Attr>) -> (result: Any) {
        implements crate::meaning::POISON;
        no_build;
        parse = parse_poison;
        print = print_poison;
    }

    /// Ends a block whose end is never reached.
    #[terminator]
    op Unreachable() {
        format "attr-dict";
    }
}

impl Poison {
    /// Builds a poison value of type `ty`.
    pub fn build(b: &mut impl Build, ty: Type) -> Result<Self> {
        let value = PoisonAttr::new(b).into();
        Self::build_with(b, ty, Some(value))
    }
}

pub(crate) fn materialize(b: &mut Builder<'_>, value: Attr, ty: Type) -> Option<Value> {
    if value != *PoisonAttr::new(b) {
        return None;
    }
    Some(Poison::build_with(b, ty, Some(value)).ok()?.result(b))
}

fn parse_poison(p: &mut OpParser<'_, '_>) -> Result {
    p.attr_dict()?;
    let value = if p.eat("<") {
        let value = p.attribute()?;
        p.expect(">")?;
        value
    } else {
        p.property_at(Poison::VALUE_SLOT).unwrap_or_else(|| *PoisonAttr::new(p.context()))
    };
    p.set_property_at(Poison::VALUE_SLOT, value);
    p.expect(":")?;
    p.ty().map(|ty| p.add_result(ty))
}

fn print_poison(p: &mut OpPrinter<'_, '_>, op: Poison) {
    let ir = p.ir();
    p.attr_dict(op, &["value"]);
    if let Some(value) = op.value(ir).filter(|&value| value != *PoisonAttr::new(ir)) {
        p.write(" <");
        p.attribute(value);
        p.write(">");
    }
    p.write(" : ");
    p.ty(op.result(ir).ty(ir));
}

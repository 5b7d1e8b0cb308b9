//! The syntax of `#complex.number<:f32 1.0, 2.0> : complex<f32>`, whose last type may be left out.

use unbraid_ir::text::{Parser, Printer};
use unbraid_ir::{Context, Result, Type};

use super::Number;

pub(super) fn parse(p: &mut Parser<'_>) -> Result<Number> {
    p.expect("<")?;
    p.expect(":")?;
    let (cx, start, part) = (p.context(), p.mark(), p.ty()?);
    if part.as_float(cx).is_none() {
        return Err(p.error_at(start, "expected a float type"));
    }
    let real = p.attribute_of_type(part)?;
    p.expect(",")?;
    let imaginary = p.attribute_of_type(part)?;
    p.expect(">")?;
    if p.eat(":") {
        let (start, whole) = (p.mark(), Type::complex(cx, part));
        if p.ty()? != whole {
            return Err(p.error_at(start, format!("expected `{}`", whole.display(cx))));
        }
    }
    Ok(Number::new(cx, real, imaginary))
}

pub(super) fn print(p: &mut Printer<'_>, number: Number) {
    let cx = p.context();
    let part = number.real(cx).ty(cx).unwrap_or(Type::NONE);
    p.write("<:");
    p.ty(part);
    p.write(" ");
    p.comma_separated([number.real(cx), number.imaginary(cx)], Printer::attribute_without_type);
    p.write("> : complex<");
    p.ty(part);
    p.write(">");
}

pub(super) fn verify(cx: &Context, number: Number) -> Result {
    let (real, imaginary) = (number.real(cx), number.imaginary(cx));
    if real.as_f64(cx).is_some() && imaginary.as_f64(cx).is_some() && real.ty(cx) == imaginary.ty(cx) {
        return Ok(());
    }
    Err("a complex number needs two floats of one type".into())
}

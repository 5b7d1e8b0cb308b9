//! Expressions, and their types.

use unbraid::dialects::{arith, func};
use unbraid::ir::{Build, Result, Value};

use super::{Callee, Frontend, Typed};
use crate::toy;

/// The binary operators, from the loosest to the tightest.
const LEVELS: [&[&str]; 3] = [&["<", "=="], &["+", "-"], &["*"]];

impl<'s> Frontend<'s, '_> {
    fn check(&self, (value, found): Typed<'_>, wanted: &str) -> Result<Value> {
        if found == wanted {
            Ok(value)
        } else {
            Err(self.tokens.error(format!("expected `{wanted}`, found `{found}`")))
        }
    }

    pub(super) fn expression_of(&mut self, wanted: &str) -> Result<Value> {
        self.expression(0).and_then(|found| self.check(found, wanted))
    }

    pub(super) fn expression(&mut self, level: usize) -> Result<Typed<'s>> {
        let Some(operators) = LEVELS.get(level) else { return self.fields() };
        let mut left = self.expression(level + 1)?;
        while operators.contains(&self.tokens.peek()) {
            let (operator, right) = (self.tokens.take(), self.expression(level + 1)?);
            let (x, y, b) = (self.check(left, "int")?, self.check(right, "int")?, &mut self.b);
            left = match operator {
                "+" => (arith::AddI::build(b, x, y)?.result(b), "int"),
                "-" => (arith::SubI::build(b, x, y)?.result(b), "int"),
                "*" => (arith::MulI::build(b, x, y)?.result(b), "int"),
                "<" => (arith::CmpI::build(b, arith::CmpIPredicate::Slt, x, y)?.result(b), "bool"),
                _ => (arith::CmpI::build(b, arith::CmpIPredicate::Eq, x, y)?.result(b), "bool"),
            };
        }
        Ok(left)
    }

    /// `atom.field.field`.
    fn fields(&mut self) -> Result<Typed<'s>> {
        let (mut value, mut ty) = self.atom()?;
        while self.tokens.eat(".") {
            let (name, fields) = (self.tokens.take(), &self.types[ty].1);
            let index = fields.iter().position(|&(field, _)| field == name);
            let index = index.ok_or_else(|| self.tokens.error(format!("`{ty}` has no field `{name}`")))?;
            ty = fields[index].1;
            value = toy::Get::build(&mut self.b, value, index as u32)?.field(&self.b);
        }
        Ok((value, ty))
    }

    fn atom(&mut self) -> Result<Typed<'s>> {
        let token = self.tokens.take();
        self.b.set_location(self.tokens.location());
        if let Ok(number) = token.parse::<i64>() {
            return Ok((arith::Constant::of(&mut self.b, number)?.result(&self.b), "int"));
        } else if token == "(" {
            let inner = self.expression(0)?;
            return self.tokens.expect(")").map(|()| inner);
        } else if self.enums.contains_key(token) {
            return self.tokens.expect(".").and_then(|()| self.variant(token));
        } else if self.tokens.peek() != "(" {
            return Ok(self.variables[self.variable(token)?].1);
        }
        self.application(token)
    }

    /// `(expression, expression)`, of the types `wanted`.
    fn arguments(&mut self, wanted: &[&str]) -> Result<Vec<Value>> {
        let found = self.list(["(", ")"], |this| this.expression(0))?;
        if found.len() != wanted.len() {
            return Err(self.tokens.error(format!(
                "expected {} values, found {}",
                wanted.len(),
                found.len()
            )));
        }
        found.into_iter().zip(wanted).map(|(found, wanted)| self.check(found, wanted)).collect()
    }

    /// A call of the function `name`, or a new value of the struct or the variant `name`.
    fn application(&mut self, name: &'s str) -> Result<Typed<'s>> {
        if let Some((callee, parameters, result)) = self.functions.get(name).cloned() {
            let arguments = self.arguments(&parameters)?;
            let value = match callee {
                Callee::Own(function) => func::Call::to(&mut self.b, function, &arguments)?.result(&self.b),
                Callee::C(function) => self.foreign_call(function, &arguments, self.types[result].0)?,
            };
            return Ok((value, result));
        }
        if let Some((ty, fields)) = self.types.get(name).cloned() {
            let fields = self.arguments(&fields.iter().map(|it| it.1).collect::<Vec<_>>())?;
            return Ok((toy::Make::build(&mut self.b, ty, &fields)?.result(&self.b), name));
        }
        Err(self.tokens.error(format!("no function or struct is called `{name}`")))
    }

    /// `Variant(expression, expression)`, after the name of `choice` and a dot.
    fn variant(&mut self, choice: &'s str) -> Result<Typed<'s>> {
        let (name, variants) = (self.tokens.take(), self.enums[choice].clone());
        let index = variants.iter().position(|it| it.0 == name);
        let index = index.ok_or_else(|| self.tokens.error(format!("`{choice}` has no variant `{name}`")))?;
        let (fields, ty) = (self.arguments(&variants[index].1)?, self.types[choice].0);
        let b = &mut self.b;
        let record = toy::Struct::new(b, &fields.iter().map(|it| it.ty(b)).collect::<Vec<_>>());
        let payload = toy::Make::build(b, *record, &fields)?.result(b);
        Ok((toy::Wrap::build(b, ty, payload, index as u32)?.result(b), choice))
    }
}

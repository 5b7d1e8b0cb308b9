//! Reads a program and builds its IR in one pass. A name must be declared before it is used.
//!
//! Variables need no memory: an `if` or a `while` carries all that are in scope as its results.

use std::collections::HashMap;

use unbraid::dialects::{arith, func, scf};
use unbraid::ir::builtin::Module;
use unbraid::ir::{BlockPoint, Build, Builder, InsertPoint, Ir, Op, Region, Result, Type, Value};

use crate::lexer::Tokens;
use crate::toy;

/// The binary operators, from the loosest to the tightest.
const LEVELS: [&[&str]; 3] = [&["<", "=="], &["+", "-"], &["*"]];

/// A value, and the name of its type in the source.
type Typed<'s> = (Value, &'s str);

/// The name of each field, and that of its type.
type Fields<'s> = Vec<(&'s str, &'s str)>;

struct Frontend<'s, 'b> {
    tokens: Tokens<'s>,
    b: Builder<'b>,
    /// For each type, its form in the IR, and its fields.
    types: HashMap<&'s str, (Type, Fields<'s>)>,
    /// Each function, and the type of its result.
    functions: HashMap<&'s str, (func::Func, &'s str)>,
    variables: Vec<(&'s str, Typed<'s>)>,
}

pub(crate) fn build(ir: &mut Ir, file: &str, source: &str) -> Result<Module> {
    let (module, tokens) = (Module::new(ir), Tokens::new(ir, file, source));
    let end = InsertPoint::End(module.body(ir));
    let types = HashMap::from([("int", (Type::I64, Vec::new())), ("bool", (Type::I1, Vec::new()))]);
    let b = Builder::new(ir, end);
    let mut frontend = Frontend { tokens, b, types, functions: HashMap::new(), variables: Vec::new() };
    while !frontend.tokens.peek().is_empty() {
        frontend.b.set_insertion_point(end);
        if frontend.tokens.eat("struct") { frontend.record()? } else { frontend.function()? }
    }
    Ok(module)
}

impl<'s> Frontend<'s, '_> {
    fn list<T>(&mut self, [open, close]: [&str; 2], item: fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        self.tokens.expect(open)?;
        let mut items = Vec::new();
        while !self.tokens.eat(close) {
            if !items.is_empty() {
                self.tokens.expect(",")?;
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn type_name(&mut self) -> Result<&'s str> {
        let name = self.tokens.take();
        self.types
            .get(name)
            .map(|_| name)
            .ok_or_else(|| self.tokens.error(format!("no type is called `{name}`")))
    }

    /// `name: type`.
    fn declaration(&mut self) -> Result<(&'s str, &'s str)> {
        let name = self.tokens.take();
        self.tokens.expect(":")?;
        Ok((name, self.type_name()?))
    }

    fn types_of(&self, declarations: &[(&str, &str)]) -> Vec<Type> {
        declarations.iter().map(|(_, ty)| self.types[ty].0).collect()
    }

    fn record(&mut self) -> Result {
        let (name, fields) = (self.tokens.take(), self.list(["{", "}"], Self::declaration)?);
        let ty = toy::Struct::new(&self.b, &self.types_of(&fields));
        self.types.insert(name, (ty.into(), fields));
        Ok(())
    }

    fn function(&mut self) -> Result {
        self.tokens.expect("fn")?;
        let (name, parameters) = (self.tokens.take(), self.list(["(", ")"], Self::declaration)?);
        self.tokens.expect("->")?;
        let (result, inputs) = (self.type_name()?, self.types_of(&parameters));
        self.b.set_location(self.tokens.location());
        let function = func::Func::build(&mut self.b, name, &inputs, &[self.types[result].0])?;
        self.functions.insert(name, (function, result));

        let entry = function.body(&self.b).entry(&self.b).ok_or("a new function has a body")?;
        let arguments = parameters.into_iter().zip(entry.arguments(&self.b));
        self.variables = arguments.map(|((name, ty), value)| (name, (value, ty))).collect();
        self.b.set_insertion_point(InsertPoint::End(entry));
        self.tokens.expect("{")?;
        while !self.tokens.eat("return") {
            self.statement()?;
        }
        let value = self.expression_of(result)?;
        func::Return::build(&mut self.b, &[value])?;
        self.tokens.expect(";")?;
        self.tokens.expect("}")
    }

    fn statement(&mut self) -> Result {
        match self.tokens.take() {
            "if" => return self.if_statement(),
            "while" => return self.while_statement(),
            "let" => {
                let name = self.tokens.take();
                self.tokens.expect("=")?;
                let value = self.expression(0)?;
                self.variables.push((name, value));
            }
            name => {
                let index = self.variable(name)?;
                self.tokens.expect("=")?;
                self.variables[index].1.0 = self.expression_of(self.variables[index].1.1)?;
            }
        }
        self.tokens.expect(";")
    }

    fn variable(&self, name: &str) -> Result<usize> {
        let index = self.variables.iter().rposition(|&(other, _)| other == name);
        index.ok_or_else(|| self.tokens.error(format!("no variable is called `{name}`")))
    }

    /// The values of all variables, and their types.
    fn state(&self) -> (Vec<Value>, Vec<Type>) {
        self.variables.iter().map(|&(_, (value, _))| (value, value.ty(&self.b))).unzip()
    }

    fn set_state(&mut self, values: Vec<Value>) {
        self.variables.iter_mut().zip(values).for_each(|((_, (old, _)), new)| *old = new);
    }

    /// Goes on in a new block of `region`, whose arguments, if it has any, are the variables.
    fn enter(&mut self, region: Region, arguments: &[Type]) {
        let block = self.b.create_block(BlockPoint::End(region), arguments);
        self.b.set_insertion_point(InsertPoint::End(block));
        self.set_state(block.arguments(&self.b).collect());
    }

    /// `{ statements }` if it `is_there`, and the `scf.yield` of the variables from outside it.
    fn body(&mut self, is_there: bool) -> Result {
        let outer = self.variables.len();
        if is_there {
            self.tokens.expect("{")?;
            while !self.tokens.eat("}") {
                self.statement()?;
            }
        }
        self.variables.truncate(outer);
        let (values, _) = self.state();
        scf::Yield::build(&mut self.b, &values).map(drop)
    }

    fn if_statement(&mut self) -> Result {
        let (condition, (before, types)) = (self.expression_of("bool")?, self.state());
        let op = scf::If::build(&mut self.b, &types, condition)?;
        self.enter(op.then_region(&self.b), &[]);
        self.body(true)?;
        self.set_state(before);
        self.enter(op.else_region(&self.b), &[]);
        let has_else = self.tokens.eat("else");
        self.body(has_else)?;
        self.leave(*op);
        Ok(())
    }

    fn while_statement(&mut self) -> Result {
        let (before, types) = self.state();
        let op = scf::While::build(&mut self.b, &types, &before)?;
        self.enter(op.before(&self.b), &types);
        let (condition, (values, _)) = (self.expression_of("bool")?, self.state());
        scf::Condition::build(&mut self.b, condition, &values)?;
        self.enter(op.after(&self.b), &types);
        self.body(true)?;
        self.leave(*op);
        Ok(())
    }

    /// Goes on after `op`, whose results are the variables.
    fn leave(&mut self, op: Op) {
        self.b.set_insertion_point(InsertPoint::After(op));
        self.set_state(op.results(&self.b).collect());
    }

    fn check(&self, (value, found): Typed<'_>, wanted: &str) -> Result<Value> {
        if found == wanted {
            Ok(value)
        } else {
            Err(self.tokens.error(format!("expected `{wanted}`, found `{found}`")))
        }
    }

    fn expression_of(&mut self, wanted: &str) -> Result<Value> {
        self.expression(0).and_then(|found| self.check(found, wanted))
    }

    fn expression(&mut self, level: usize) -> Result<Typed<'s>> {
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
        } else if self.tokens.peek() != "(" {
            return Ok(self.variables[self.variable(token)?].1);
        }
        let arguments = self.list(["(", ")"], |this| Ok(this.expression(0)?.0))?;
        if let Some(&(function, result)) = self.functions.get(token) {
            return Ok((func::Call::to(&mut self.b, function, &arguments)?.result(&self.b), result));
        }
        let fits = |(_, fields): &&(Type, Vec<_>)| {
            self.types_of(fields).into_iter().eq(arguments.iter().map(|it| it.ty(&self.b)))
        };
        let record = self.types.get(token).filter(fits).map(|&(ty, _)| ty);
        let ty = record
            .ok_or_else(|| self.tokens.error(format!("no function or struct `{token}` takes these")))?;
        Ok((toy::Make::build(&mut self.b, ty, &arguments)?.result(&self.b), token))
    }
}

//! Reads a program and builds its IR in one pass. A name must be declared before it is used.

mod expressions;
mod foreign;
mod statements;

use std::collections::HashMap;

use unbraid::dialects::{func, llvm};
use unbraid::ir::builtin::Module;
use unbraid::ir::{Build, Builder, InsertPoint, Ir, Result, SymbolVisibility, Type, Value};

use crate::lexer::Tokens;
use crate::toy;

/// A value, and the name of its type in the source.
type Typed<'s> = (Value, &'s str);

/// The name of each field, and that of its type.
type Fields<'s> = Vec<(&'s str, &'s str)>;

#[derive(Clone, Copy)]
enum Callee {
    Own(func::Func),
    C(llvm::Function),
}

struct Frontend<'s, 'b> {
    tokens: Tokens<'s>,
    b: Builder<'b>,
    /// For each type, its form in the IR, and its fields.
    types: HashMap<&'s str, (Type, Fields<'s>)>,
    /// For each enum, the name of each variant and those of the types in its payload.
    enums: HashMap<&'s str, Vec<(&'s str, Vec<&'s str>)>>,
    /// Each function, and the types of its parameters and its result.
    functions: HashMap<&'s str, (Callee, Vec<&'s str>, &'s str)>,
    variables: Vec<(&'s str, Typed<'s>)>,
}

pub(crate) fn build(ir: &mut Ir, file: &str, source: &str) -> Result<Module> {
    let (module, tokens) = (Module::new(ir), Tokens::new(ir, file, source));
    let end = InsertPoint::End(module.body(ir));
    let types = HashMap::from([("int", (Type::I64, Vec::new())), ("bool", (Type::I1, Vec::new()))]);
    let (b, enums, functions) = (Builder::new(ir, end), HashMap::new(), HashMap::new());
    let mut frontend = Frontend { tokens, b, types, enums, functions, variables: Vec::new() };
    while !frontend.tokens.peek().is_empty() {
        frontend.b.set_insertion_point(end);
        match frontend.tokens.take() {
            "struct" => frontend.record()?,
            "enum" => frontend.choice()?,
            "extern" => frontend.foreign_function()?,
            "fn" => frontend.function()?,
            other => return Err(frontend.tokens.error(format!("expected a declaration, found `{other}`"))),
        }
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

    /// `Name { Variant(type, type), Variant() }`.
    fn choice(&mut self) -> Result {
        let name = self.tokens.take();
        let variants =
            self.list(["{", "}"], |this| Ok((this.tokens.take(), this.list(["(", ")"], Self::type_name)?)))?;
        if variants.is_empty() {
            return Err(self.tokens.error(format!("`{name}` needs a variant")));
        }
        let payload = |(_, names): &(_, Vec<&str>)| {
            *toy::Struct::new(&self.b, &Vec::from_iter(names.iter().map(|it| self.types[it].0)))
        };
        let ty = toy::Enum::new(&self.b, &variants.iter().map(payload).collect::<Vec<_>>());
        self.types.insert(name, (ty.into(), Vec::new()));
        self.enums.insert(name, variants);
        Ok(())
    }

    /// `name(name: type) -> type`.
    fn signature(&mut self) -> Result<(&'s str, Fields<'s>, &'s str)> {
        let name = self.tokens.take();
        self.b.set_location(self.tokens.location());
        let parameters = self.list(["(", ")"], Self::declaration)?;
        self.tokens.expect("->")?;
        Ok((name, parameters, self.type_name()?))
    }

    fn function(&mut self) -> Result {
        let (name, parameters, result) = self.signature()?;
        let inputs = self.types_of(&parameters);
        let function = func::Func::build(&mut self.b, name, &inputs, &[self.types[result].0])?;
        if name != "main" {
            function.set_symbol_visibility(&mut self.b, SymbolVisibility::Private);
        }
        self.functions
            .insert(name, (Callee::Own(function), parameters.iter().map(|it| it.1).collect(), result));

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
}

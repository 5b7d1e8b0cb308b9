//! Statements. Variables need no memory: an `if`, a `while` or a `match` has all that are in scope as its results.

use unbraid::dialects::scf;
use unbraid::ir::{BlockPoint, Build, InsertPoint, Op, Region, Result, Type, Value};

use super::Frontend;
use crate::toy;

impl Frontend<'_, '_> {
    pub(super) fn statement(&mut self) -> Result {
        match self.tokens.take() {
            "if" => return self.if_statement(),
            "while" => return self.while_statement(),
            "match" => return self.match_statement(),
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

    pub(super) fn variable(&self, name: &str) -> Result<usize> {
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

    /// `{ statements }` if it `is_there`, and the `scf.yield` of the `outer` variables.
    fn body(&mut self, is_there: bool, outer: usize) -> Result {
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
        self.body(true, types.len())?;
        self.set_state(before);
        self.enter(op.else_region(&self.b), &[]);
        let has_else = self.tokens.eat("else");
        self.body(has_else, types.len())?;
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
        self.body(true, types.len())?;
        self.leave(*op);
        Ok(())
    }

    /// `match value { Variant(name, name) { statements } }`, with the variants in the order of their enum.
    fn match_statement(&mut self) -> Result {
        let ((value, ty), (before, types)) = (self.expression(0)?, self.state());
        let variants =
            self.enums.get(ty).cloned().ok_or_else(|| self.tokens.error(format!("`{ty}` is no enum")))?;
        let tag = toy::Tag::build(&mut self.b, value)?.result(&self.b);
        // The first variant is the default, whose region comes first.
        let op =
            scf::IndexSwitch::build(&mut self.b, &types, tag, &Vec::from_iter(1..variants.len() as i64))?;
        self.tokens.expect("{")?;
        for (index, (variant, payload)) in variants.into_iter().enumerate() {
            self.tokens.expect(variant)?;
            let names = self.list(["(", ")"], |this| Ok(this.tokens.take()))?;
            if names.len() != payload.len() {
                return Err(self.tokens.error(format!("`{variant}` holds {} values", payload.len())));
            }
            self.set_state(before.clone());
            self.enter(op.region(&self.b, index), &[]);
            let whole = toy::Unwrap::build(&mut self.b, value, index as u32)?.payload(&self.b);
            for (field, (name, ty)) in (0..).zip(names.into_iter().zip(payload)) {
                self.variables.push((name, (toy::Get::build(&mut self.b, whole, field)?.field(&self.b), ty)));
            }
            self.body(true, before.len())?;
        }
        self.leave(*op);
        self.tokens.expect("}")
    }

    /// Goes on after `op`, whose results are the variables.
    fn leave(&mut self, op: Op) {
        self.b.set_insertion_point(InsertPoint::After(op));
        self.set_state(op.results(&self.b).collect());
    }
}

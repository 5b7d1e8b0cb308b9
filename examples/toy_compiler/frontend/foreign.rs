//! Functions of C. They take and give a struct whole, as an `!llvm.struct`, and `CAbi` later passes it as C does.

use unbraid::dialects::llvm;
use unbraid::ir::{Builder, Context, Result, Type, Value};

use super::{Callee, Frontend};
use crate::toy;

/// What `ty` is in C. An enum is nothing there.
fn c_type(cx: &Context, ty: Type) -> Option<Type> {
    let Some(record) = ty.cast::<toy::Struct>(cx) else { return (!ty.is::<toy::Enum>(cx)).then_some(ty) };
    let fields = record.fields(cx).iter().map(|&field| c_type(cx, field)).collect::<Option<Vec<_>>>()?;
    Some(*llvm::Struct::literal(cx, &fields))
}

fn to_c(b: &mut Builder<'_>, value: Value) -> Result<Value> {
    let Some(record) = value.ty(b).cast::<toy::Struct>(b) else { return Ok(value) };
    let (ty, count) = (c_type(b, *record).ok_or("C has no such type")?, record.fields(b).len());
    (0..count as u32).try_fold(llvm::Poison::build(b, ty)?.result(b), |whole, index| {
        let field = toy::Get::build(b, value, index)?.field(b);
        let field = to_c(b, field)?;
        Ok(llvm::InsertValue::build(b, whole, field, &[index.into()])?.result(b))
    })
}

fn from_c(b: &mut Builder<'_>, value: Value, ty: Type) -> Result<Value> {
    let Some(record) = ty.cast::<toy::Struct>(b) else { return Ok(value) };
    let mut fields = Vec::new();
    for (index, ty) in (0..).zip(record.fields(b).to_vec()) {
        let field = llvm::ExtractValue::build(b, value, &[index])?.result(b);
        fields.push(from_c(b, field, ty)?);
    }
    Ok(toy::Make::build(b, ty, &fields)?.result(b))
}

impl Frontend<'_, '_> {
    /// `fn name(name: type) -> type;`, after `extern`.
    pub(super) fn foreign_function(&mut self) -> Result {
        self.tokens.expect("fn")?;
        let (name, parameters, result) = self.signature()?;
        let parameters: Vec<_> = parameters.into_iter().map(|it| it.1).collect();
        let in_c = |name: &&str| {
            c_type(&self.b, self.types[name].0).ok_or_else(|| self.tokens.error(format!("C has no `{name}`")))
        };
        let inputs = parameters.iter().map(in_c).collect::<Result<Vec<_>>>()?;
        let signature = llvm::Func::of(&self.b, &inputs, Some(in_c(&result)?));
        let function = llvm::Function::build(&mut self.b, name, signature)?;
        self.functions.insert(name, (Callee::C(function), parameters, result));
        self.tokens.expect(";")
    }

    pub(super) fn foreign_call(
        &mut self,
        function: llvm::Function,
        arguments: &[Value],
        result: Type,
    ) -> Result<Value> {
        let b = &mut self.b;
        let arguments = arguments.iter().map(|&it| to_c(b, it)).collect::<Result<Vec<_>>>()?;
        let returned = llvm::Call::to(b, function, &arguments)?.result(b);
        from_c(b, returned, result)
    }
}

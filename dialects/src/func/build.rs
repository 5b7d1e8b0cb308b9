//! Builders and accessors that take more than a declaration gives.

use smallvec::SmallVec;
use unbraid_ir::{Attr, Block, BlockPoint, Build, Builder, Ir, OpState, Result, Type, TypedOp, Value};

use super::{Call, CallIndirect, Constant, Func};

impl Func {
    /// Builds a public function with an empty entry block, whose arguments are its parameters.
    ///
    /// ```
    /// use unbraid_dialects::func::{Func, Return};
    /// use unbraid_ir::{Build, Builder, Context, InsertPoint, Ir, Type, builtin::Module, verify};
    ///
    /// let mut ir = Ir::new(&Context::new());
    /// let module = Module::new(&mut ir);
    /// let top = InsertPoint::End(module.body(&ir));
    /// let b = &mut Builder::new(&mut ir, top);
    ///
    /// let identity = Func::build(b, "identity", &[Type::I32], &[Type::I32])?;
    /// let x = identity.argument(b, 0);
    /// b.at(InsertPoint::End(identity.entry(b)), |b| Return::build(b, &[x]))?;
    /// verify(&ir, module)?;
    /// # Ok::<(), unbraid_ir::Diagnostic>(())
    /// ```
    pub fn build(b: &mut impl Build, name: &str, inputs: &[Type], outputs: &[Type]) -> Result<Self> {
        let signature = Type::function(b, inputs, outputs);
        let func = Self::build_with(b, name, signature, None, None, None, false)?;
        b.create_block(BlockPoint::End(func.body(b)), inputs);
        Ok(func)
    }

    /// Builds the private declaration of a function that is defined elsewhere.
    pub fn declare(b: &mut impl Build, name: &str, inputs: &[Type], outputs: &[Type]) -> Result<Self> {
        let signature = Type::function(b, inputs, outputs);
        Self::build_with(b, name, signature, Some("private"), None, None, false)
    }

    /// The types of its parameters.
    #[doc(alias = "getArgumentTypes")]
    pub fn inputs(self, ir: &Ir) -> &[Type] {
        self.function_type(ir).as_function(ir).unwrap_or_default().0
    }

    /// The types that it returns.
    #[doc(alias = "getResultTypes")]
    pub fn outputs(self, ir: &Ir) -> &[Type] {
        self.function_type(ir).as_function(ir).unwrap_or_default().1
    }

    /// Whether it has no body.
    #[doc(alias = "isExternal")]
    pub fn is_declaration(self, ir: &Ir) -> bool {
        self.body(ir).is_empty(ir)
    }

    /// The first block of its body.
    ///
    /// # Panics
    /// If it is a declaration.
    pub fn entry(self, ir: &Ir) -> Block {
        self.body(ir).entry(ir).expect("a declaration has no entry block; ask `is_declaration` first")
    }

    /// The parameter at `index`, as the body sees it.
    ///
    /// # Panics
    /// If it is a declaration, or has no such parameter.
    pub fn argument(self, ir: &Ir, index: usize) -> Value {
        self.entry(ir).argument(ir, index)
    }
}

impl Call {
    /// Builds a call of `callee`, which gives the name and the result types.
    pub fn to(b: &mut impl Build, callee: Func, arguments: &[Value]) -> Result<Self> {
        let results = SmallVec::<[Type; 4]>::from_slice(callee.outputs(b));
        let properties = [Some(Attr::symbol_ref(b, callee.sym_name(b)))];
        let state =
            OpState::new(Self::op_name()).operands(arguments).results(&results).properties(&properties);
        Ok(Self::from_op_unchecked(b.create(state)))
    }
}

impl CallIndirect {
    /// Builds a call of the function value `callee`, whose type gives the result types.
    pub fn build(b: &mut impl Build, callee: Value, arguments: &[Value]) -> Result<Self> {
        let ty = callee.ty(b);
        let Some((_, results)) = ty.as_function(b) else {
            return Err(format!("a value of type `{}` cannot be called", ty.display(b)).into());
        };
        let results = SmallVec::<[Type; 4]>::from_slice(results);
        Self::build_with(b, &results, callee, arguments, None, None)
    }
}

pub(super) fn materialize(b: &mut Builder<'_>, value: Attr, ty: Type) -> Option<Value> {
    let is_flat = matches!(value.kind(b), unbraid_ir::AttrKind::SymbolRef { nested: [], .. });
    (is_flat && ty.as_function(b).is_some()).then(|| {
        b.create(OpState::new(Constant::op_name()).results(&[ty]).properties(&[Some(value)])).result(b)
    })
}

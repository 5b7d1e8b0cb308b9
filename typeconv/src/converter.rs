//! The type converter: its rules, and the questions that it answers.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use unbraid_ir::{Attr, Block, Context, Ir, Op, Region, Result, Type, TypedType, Value};

use crate::cache::Cache;
use crate::materialize::{SourceHook, TargetHook};
use crate::rule::Rule;
use crate::{OneToNTypeMapping, SignatureConversion, TypeContext, TypeRule};

/// Pieces that still change after this many conversions are taken never to settle.
const MOST_HOPS: usize = 32;

type AttributeRule = dyn Fn(&TypeContext<'_>, Type, Attr) -> Result<Option<Attr>> + Send + Sync;

/// Says which pieces each type becomes, and how to get from a value to its pieces and back.
///
/// Rules are asked newest first. Each may decline, reject the type with an error, or give its pieces. A
/// type is *legal* if it becomes just itself.
///
/// A converter is `Sync`, and serves any number of threads and contexts. It asks its rules about a type
/// once, so they must always give the same answer; after that the answer is a table lookup with no lock.
///
/// ```
/// use unbraid_ir::{Context, Type};
/// use unbraid_typeconv::TypeConverter;
///
/// let mut types = TypeConverter::identity();
/// types.add_conversion(|_, ty| Ok((ty == Type::INDEX).then_some(Type::I64)));
/// // A rule reaches the other rules through the context that it is handed.
/// types.add_conversion(|cx, ty| ty.as_tuple(cx).map(|fields| cx.convert_types(fields)).transpose());
///
/// let cx = Context::new();
/// let pair = Type::tuple(&cx, &[Type::INDEX, Type::F32]);
/// assert_eq!(types.convert_type(&cx, pair)?, [Type::I64, Type::F32]);
/// # Ok::<(), unbraid_ir::Diagnostic>(())
/// ```
#[derive(Clone)]
pub struct TypeConverter {
    pub(crate) rules: Vec<Rule>,
    oldest_value_rule: Option<usize>,
    pub(crate) attribute_rules: Vec<Arc<AttributeRule>>,
    pub(crate) source_hooks: Vec<Arc<SourceHook>>,
    pub(crate) target_hooks: Vec<Arc<TargetHook>>,
    piece_limit: usize,
    pub(crate) cache: Cache,
}

/// Setting up.
impl TypeConverter {
    /// The most pieces that one type may become, unless [`set_piece_limit`](Self::set_piece_limit) says otherwise.
    pub const DEFAULT_PIECE_LIMIT: usize = 1 << 20;

    /// A converter with no rules, which rejects every type.
    pub fn new() -> Self {
        Self {
            rules: Vec::new(),
            oldest_value_rule: None,
            attribute_rules: Vec::new(),
            source_hooks: Vec::new(),
            target_hooks: Vec::new(),
            piece_limit: Self::DEFAULT_PIECE_LIMIT,
            cache: Cache::default(),
        }
    }

    /// A converter that keeps every type that no later rule takes, except that it converts the inputs and
    /// results of a function type.
    pub fn identity() -> Self {
        let mut converter = Self::new();
        converter.add_conversion(convert_parts);
        converter
    }

    /// Adds a rule. See [`TypeRule`] for what it may return.
    ///
    /// If the pieces are not legal themselves, they are converted in turn, unless that would never end.
    /// So `T → (T, i64)` applies once.
    pub fn add_conversion<R: Into<TypeRule>>(
        &mut self,
        rule: impl Fn(&TypeContext<'_>, Type) -> Result<R> + Send + Sync + 'static,
    ) -> &mut Self {
        self.add_rule(Rule::Type(Arc::new(move |cx, ty| rule(cx, ty).map(Into::into))))
    }

    /// Adds a rule that is asked only about types of kind `T`.
    pub fn add_conversion_for<T: TypedType, R: Into<TypeRule>>(
        &mut self,
        rule: impl Fn(&TypeContext<'_>, T) -> Result<R> + Send + Sync + 'static,
    ) -> &mut Self {
        self.add_conversion(move |cx, ty| ty.cast(cx).map(|ty| rule(cx, ty)).transpose())
    }

    /// Adds a rule that looks at a value, and not only at its type. Its answers are not cached, and it is
    /// not asked where there is no value, as in the signature of a function, nor for a value that has to
    /// agree with others, as what a branch passes does.
    pub fn add_value_conversion<R: Into<TypeRule>>(
        &mut self,
        rule: impl Fn(&TypeContext<'_>, &Ir, Value) -> Result<R> + Send + Sync + 'static,
    ) -> &mut Self {
        self.oldest_value_rule.get_or_insert(self.rules.len());
        self.add_rule(Rule::Value(Arc::new(move |cx, ir, value| rule(cx, ir, value).map(Into::into))))
    }

    /// Adds a rule for an attribute within a type, such as the memory space of a memref. `None` declines.
    /// Type rules reach it through [`TypeContext::convert_type_attribute`].
    pub fn add_type_attribute_conversion(
        &mut self,
        rule: impl Fn(&TypeContext<'_>, Type, Attr) -> Result<Option<Attr>> + Send + Sync + 'static,
    ) -> &mut Self {
        self.attribute_rules.push(Arc::new(rule));
        self.forget()
    }

    /// Sets the most pieces that one type may become. A list of types may have 16 times as many.
    pub fn set_piece_limit(&mut self, limit: usize) -> &mut Self {
        self.piece_limit = limit;
        self.forget()
    }

    /// The most pieces that one type may become.
    pub fn piece_limit(&self) -> usize {
        self.piece_limit
    }

    /// A copy that never looks at a value, or `None` if this one has no rule that does.
    pub fn without_value_conversions(&self) -> Option<Self> {
        self.oldest_value_rule.map(|_| Self { oldest_value_rule: None, ..self.clone() })
    }

    pub(crate) fn add_rule(&mut self, rule: Rule) -> &mut Self {
        self.rules.push(rule);
        self.forget()
    }

    fn forget(&mut self) -> &mut Self {
        self.cache = Cache::default();
        self
    }
}

/// Converting. Each fails with the reason of the rule that rejected a type, or because none took it.
impl TypeConverter {
    /// The pieces that `ty` becomes.
    #[inline(always)]
    pub fn convert_type<'a>(&'a self, cx: &Context, ty: Type) -> Result<&'a [Type]> {
        Ok(self.pieces(cx, self.converted(cx, ty)?))
    }

    /// The one type that `ty` becomes. It fails if there are more, or none.
    #[inline]
    pub fn convert_to_one(&self, cx: &Context, ty: Type) -> Result<Type> {
        TypeContext::new(self, cx).convert_to_one(ty)
    }

    /// The pieces that each of `types` becomes.
    #[doc(alias = "convertSignatureArgs", alias = "computeTypeMapping")]
    pub fn convert_types(&self, cx: &Context, types: &[Type]) -> Result<OneToNTypeMapping> {
        TypeContext::new(self, cx).convert_types(types)
    }

    /// The types of the pieces that `value` becomes.
    #[inline(always)]
    pub fn convert_value<'a>(&'a self, ir: &Ir, value: Value) -> Result<Cow<'a, [Type]>> {
        match self.oldest_value_rule {
            None => self.convert_type(ir, value.ty(ir)).map(Cow::Borrowed),
            Some(oldest) => self.ask_value_rules(ir, value, oldest),
        }
    }

    #[inline(never)]
    fn ask_value_rules<'a>(&'a self, ir: &Ir, value: Value, oldest: usize) -> Result<Cow<'a, [Type]>> {
        let ty = value.ty(ir);
        match TypeContext::new(self, ir).run_rules(ty, Some((ir, value)), oldest)? {
            Some(converted) => Ok(Cow::Owned(self.pieces(ir, &converted).to_vec())),
            None => self.convert_type(ir, ty).map(Cow::Borrowed),
        }
    }

    /// The plan that turns each argument of `block` into its pieces.
    pub fn convert_block_signature(&self, ir: &Ir, block: Block) -> Result<SignatureConversion> {
        let mut signature = SignatureConversion::new(block.argument_count(ir));
        for (index, argument) in block.arguments(ir).enumerate() {
            signature.add_inputs(index, &self.convert_value(ir, argument)?);
        }
        Ok(signature)
    }

    /// What `attr` becomes as a part of `ty`, or `None` if every rule declines.
    pub fn convert_type_attribute(&self, cx: &Context, ty: Type, attr: Attr) -> Result<Option<Attr>> {
        TypeContext::new(self, cx).convert_type_attribute(ty, attr)
    }

    /// The fields of `ty` and their pieces, if it is an [aggregate](crate::OneToNTypeConverter).
    #[inline]
    pub fn fields<'a>(&'a self, cx: &Context, ty: Type) -> Option<&'a OneToNTypeMapping> {
        let fields = self.converted(cx, ty).ok()?.fields.as_ref()?;
        Some(fields.mapping.get_or_init(|| self.convert_types(cx, &fields.types).unwrap_or_default()))
    }

    /// Whether converting the pieces of `ty`, then theirs and so on, would never end, as with
    /// `T → (T, i64)`. A conversion then takes the first pieces as final.
    #[inline(always)]
    pub fn applies_once(&self, cx: &Context, ty: Type) -> bool {
        let converted = self.converted(cx, ty);
        converted.is_ok_and(|converted| *converted.applies_once.get_or_init(|| self.never_settles(cx, ty)))
    }

    fn never_settles(&self, cx: &Context, ty: Type) -> bool {
        let mut unsettled = vec![ty];
        for _ in 0..MOST_HOPS {
            let mut seen = FxHashSet::default();
            let pieces = unsettled.iter().flat_map(|&ty| self.convert_type(cx, ty).unwrap_or_default());
            let changes = |&ty: &Type| self.convert_type(cx, ty).is_ok_and(|pieces| pieces != [ty]);
            unsettled = pieces.copied().filter(changes).filter(|&ty| seen.insert(ty)).collect();
            if unsettled.is_empty() || unsettled.len() > self.piece_limit {
                break;
            }
        }
        !unsettled.is_empty()
    }
}

/// Legality.
impl TypeConverter {
    /// Whether `ty` becomes just itself.
    #[inline]
    pub fn is_legal(&self, cx: &Context, ty: Type) -> bool {
        self.converted(cx, ty)
            .is_ok_and(|converted| converted.count == 1 && self.pieces(cx, converted) == [ty])
    }

    /// Whether `value` keeps its type.
    #[inline(always)]
    pub fn is_legal_value(&self, ir: &Ir, value: Value) -> bool {
        self.cache.legality.get(ir, value.ty(ir)).unwrap_or_else(|| self.look_up_legality(ir, value))
    }

    #[cold]
    #[inline(never)]
    fn look_up_legality(&self, ir: &Ir, value: Value) -> bool {
        let ty = value.ty(ir);
        if self.oldest_value_rule.is_some() {
            return self.convert_value(ir, value).is_ok_and(|pieces| *pieces == [ty]);
        }
        let is_legal = self.is_legal(ir, ty);
        self.cache.legality.offer(ir, ty, is_legal);
        is_legal
    }

    /// Whether all operands and results of `op` keep their types.
    pub fn is_legal_op(&self, ir: &Ir, op: Op) -> bool {
        let (mut operands, mut results) = (op.operands(ir), op.results(ir));
        operands.all(|value| self.is_legal_value(ir, value))
            && results.all(|value| self.is_legal_value(ir, value))
    }

    /// Whether the arguments of all blocks of `region` keep their types.
    pub fn is_legal_region(&self, ir: &Ir, region: Region) -> bool {
        region.blocks(ir).flat_map(|block| block.arguments(ir)).all(|value| self.is_legal_value(ir, value))
    }

    /// Whether `signature` is a function type whose inputs and results are all legal.
    #[doc(alias = "isSignatureLegal")]
    pub fn is_legal_signature(&self, cx: &Context, signature: Type) -> bool {
        let Some((inputs, results)) = signature.as_function(cx) else { return false };
        inputs.iter().chain(results).all(|&ty| self.is_legal(cx, ty))
    }
}

fn convert_parts(cx: &TypeContext<'_>, ty: Type) -> Result<Type> {
    let Some((inputs, results)) = ty.as_function(cx) else { return Ok(ty) };
    let (inputs, results) = (cx.convert_types(inputs)?, cx.convert_types(results)?);
    Ok(Type::function(cx, inputs.converted_types(), results.converted_types()))
}

impl Default for TypeConverter {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for TypeConverter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TypeConverter")
            .field("rules", &self.rules.len())
            .field("source_materializations", &self.source_hooks.len())
            .field("target_materializations", &self.target_hooks.len())
            .field("piece_limit", &self.piece_limit)
            .finish_non_exhaustive()
    }
}

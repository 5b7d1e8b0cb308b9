//! Works out the constraints, type rules and defaults of loaded dialects.

use std::cell::{Cell, RefCell};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock, PoisonError, RwLock};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use unbraid_ir::support::Memo;
use unbraid_ir::{Attr, Context, Type, text};
use unbraid_spec::{Check, Expr, Function as F, Name};

use super::parametric::Kind;
use super::value::{self, Value, all};

/// What the expressions of one load can name.
#[derive(Default)]
pub(super) struct World {
    /// The types and attributes that are not kept as text.
    pub(super) kinds: OnceLock<FxHashMap<Name, &'static Kind>>,
    constants: RwLock<FxHashMap<Arc<str>, Memo>>,
}

/// Where an expression is worked out.
pub(super) struct Scope<'s, 'a> {
    cx: &'s Context,
    world: &'s World,
    fields: &'s dyn Fn(usize) -> Option<Value<'a>>,
    /// The name of the op around the one that is checked.
    pub(super) parent: Option<&'s dyn Fn() -> Option<&'a str>>,
    variables: RefCell<Vec<Option<Value<'a>>>>,
}

/// Runs `make`, which may check the constraints of a type and so come back here. A definition that refers to
/// itself gives an unknown value after a few rounds.
fn reentering<T>(make: impl FnOnce() -> Option<T>) -> Option<T> {
    thread_local!(static DEPTH: Cell<u32> = const { Cell::new(0) });
    let depth = Some(DEPTH.get()).filter(|&depth| depth < 4)?;
    DEPTH.set(depth + 1);
    let made = make();
    DEPTH.set(depth);
    made
}

impl World {
    pub(super) fn kind(&self, name: &Name) -> Option<&'static Kind> {
        self.kinds.get()?.get(name).copied()
    }

    /// Whether `expr` has a value for all valid IR, as far as the model can tell.
    pub(super) fn can_compute(&self, expr: &Expr) -> bool {
        expr.walk().all(|part| match part {
            Expr::Native(_) => false,
            Expr::Parameter(name, ..) => self.kind(name).is_some_and(|kind| kind.is_registered),
            Expr::Make(name, given) => self.kind(name).is_some_and(|kind| {
                kind.spec.fields.iter().skip(given.len()).all(|field| !field.is_required())
            }),
            _ => true,
        })
    }

    /// The attribute or the type that `text` spells. It is parsed once for each context.
    pub(super) fn constant(&self, cx: &Context, text: &str) -> Option<Attr> {
        let known =
            self.constants.read().unwrap_or_else(PoisonError::into_inner).get(text).and_then(|it| it.get(cx));
        known.or_else(|| {
            let attr = reentering(|| text::parse_attribute(cx, text).ok())?;
            let mut constants = self.constants.write().unwrap_or_else(PoisonError::into_inner);
            constants.entry(text.into()).or_default().set(cx, attr);
            Some(attr)
        })
    }

    #[inline]
    pub(super) fn constant_type(&self, cx: &Context, text: &str) -> Option<Type> {
        match text {
            "i1" => Some(Type::I1),
            "i32" => Some(Type::I32),
            "i64" => Some(Type::I64),
            "index" => Some(Type::INDEX),
            "f32" => Some(Type::F32),
            "f64" => Some(Type::F64),
            "none" => Some(Type::NONE),
            _ => self.constant(cx, text)?.as_type(cx),
        }
    }

    /// The value of an expression that names no field.
    pub(super) fn evaluate<'a>(&self, cx: &Context, expr: &'a Expr, it: &Value<'a>) -> Option<Value<'a>> {
        Scope::new(cx, self, &|_| None).value(expr, it)
    }

    /// Whether `it` is not known to break `constraint`.
    pub(super) fn accepts<'a>(&self, cx: &Context, constraint: &'a Expr, it: &Value<'a>) -> bool {
        self.evaluate(cx, constraint, it).and_then(|outcome| outcome.truth()) != Some(false)
    }
}

impl<'s, 'a> Scope<'s, 'a> {
    pub(super) fn new(
        cx: &'s Context,
        world: &'s World,
        fields: &'s dyn Fn(usize) -> Option<Value<'a>>,
    ) -> Self {
        Self { cx, world, fields, parent: None, variables: RefCell::default() }
    }

    /// Fails with the message of the first check that is known not to hold.
    pub(super) fn check(&self, checks: &'a [Check]) -> unbraid_ir::Result {
        match checks.iter().find(|check| self.truth(&check.holds, &Value::Absent) == Some(false)) {
            Some(broken) => Err(broken.message.clone().into()),
            None => Ok(()),
        }
    }

    fn truth(&self, expr: &'a Expr, it: &Value<'a>) -> Option<bool> {
        self.value(expr, it)?.truth()
    }

    pub(super) fn value(&self, expr: &'a Expr, it: &Value<'a>) -> Option<Value<'a>> {
        let Self { cx, world, .. } = *self;
        Some(match expr {
            Expr::Native(_) => return None,
            Expr::It => it.clone(),
            &Expr::Field(position) => (self.fields)(position)?,
            &Expr::Bool(truth) => Value::Bool(truth),
            &Expr::Integer(number) => Value::Integer(number),
            &Expr::Float(number) => Value::Float(number),
            Expr::Text(text) => Value::Text(text),
            Expr::Type(text) => Value::Type(world.constant_type(cx, text)?),
            Expr::Attr(text) => Value::Attr(world.constant(cx, text)?),
            Expr::Is(class, subject) => Value::Bool(self.value(subject, it)?.is(cx, class)?),
            Expr::Call(function, arguments) => self.call(*function, arguments, it)?,
            Expr::Parameter(name, position, of) => {
                world.kind(name)?.parameter(cx, self.value(of, it)?.part(cx)?, *position)?
            }
            Expr::Make(name, arguments) => {
                let arguments = self.values(arguments, it)?;
                reentering(|| world.kind(name)?.make(cx, &arguments))?
            }
            Expr::With(pair) => self.value(&pair[1], &self.value(&pair[0], it)?)?,
            Expr::Each(pair) => Value::Bool(match self.value(&pair[0], it)? {
                Value::Absent => true,
                list => all(list.items(cx)?.iter().map(|item| self.truth(&pair[1], item)))?,
            }),
            Expr::Variable(number, constraint) => Value::Bool(self.bind(*number, constraint, it)?),
        })
    }

    fn values(&self, exprs: &'a [Expr], it: &Value<'a>) -> Option<SmallVec<[Value<'a>; 2]>> {
        exprs.iter().map(|expr| self.value(expr, it)).collect()
    }

    fn call(&self, function: F, arguments: &'a [Expr], it: &Value<'a>) -> Option<Value<'a>> {
        let truths = || arguments.iter().map(|argument| self.truth(argument, it));
        match (function, arguments) {
            (F::All, _) => all(truths()).map(Value::Bool),
            (F::Any, _) => all(truths().map(|truth| truth.map(|it| !it))).map(|none| Value::Bool(!none)),
            (F::If, [condition, then, otherwise]) => {
                self.value(if self.truth(condition, it)? { then } else { otherwise }, it)
            }
            (F::Equal, [first, others @ ..]) if !others.is_empty() => {
                let first = self.value(first, it)?;
                all(others.iter().map(|other| first.equals(self.cx, &self.value(other, it)?)))
                    .map(Value::Bool)
            }
            (F::ParentName, _) => self.parent?().map(Value::Text),
            _ => value::apply(self.cx, function, &self.values(arguments, it)?),
        }
    }

    fn bind(&self, number: usize, constraint: &'a Expr, it: &Value<'a>) -> Option<bool> {
        if let Some(Some(bound)) = self.variables.borrow().get(number) {
            return bound.equals(self.cx, it);
        }
        let truth = self.truth(constraint, it);
        if truth != Some(false) {
            let mut variables = self.variables.borrow_mut();
            let length = variables.len().max(number + 1);
            variables.resize(length, None);
            variables[number] = Some(it.clone());
        }
        truth
    }
}

/// Some of the types that have met one constraint, so that most are not checked again. Threads may share it.
#[derive(Default)]
pub(super) struct Accepted([AtomicU64; 8]);

impl Accepted {
    #[inline]
    pub(super) fn get_or(&self, cx: &Context, ty: Type, accepts: impl FnOnce() -> bool) -> bool {
        let key = !(u64::from(cx.id()) << 32 | u64::from(ty.index()));
        let place = &self.0[ty.index() as usize % self.0.len()];
        let is_known = place.load(Ordering::Relaxed) == key;
        if !is_known && accepts() {
            place.store(key, Ordering::Relaxed);
            return true;
        }
        is_known
    }
}

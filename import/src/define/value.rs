//! The values of [`Expr`](unbraid_spec::Expr), and the functions on them. `None` stands for an unknown value.
//!
//! An attribute passes for what it holds: a type, a number or a list.

use std::rc::Rc;

use smallvec::SmallVec;
use unbraid_ir::{Attr, AttrKind, Context, Opaque, Part, Signedness, Type, TypeKind};
use unbraid_spec::{Class, Function as F, Name};

#[derive(Clone, PartialEq)]
pub(super) enum Value<'a> {
    /// An optional operand or attribute that is not there.
    Absent,
    Bool(bool),
    Integer(i64),
    Float(f64),
    Text(&'a str),
    Type(Type),
    Attr(Attr),
    /// The number of blocks, and the types of the first one's arguments.
    Region(usize, Rc<[Self]>),
    List(Rc<[Self]>),
}

impl<'a> FromIterator<Self> for Value<'a> {
    fn from_iter<I: IntoIterator<Item = Self>>(items: I) -> Self {
        Self::List(items.into_iter().collect())
    }
}

fn types<'a>(types: &[Type]) -> Value<'a> {
    types.iter().copied().map(Value::Type).collect()
}

fn count<'a>(number: impl TryInto<i64>) -> Option<Value<'a>> {
    number.try_into().ok().map(Value::Integer)
}

/// Whether a text is of the kind `name`. C++ may have other spellings for it within its own dialect.
fn is_spelled(body: &Opaque, name: &Name) -> Option<bool> {
    if body.dialect() != name.dialect {
        return Some(false);
    }
    let rest = body.text()[name.dialect.len()..].get(1..)?.strip_prefix(&name.mnemonic)?;
    (!rest.starts_with(|c: char| c.is_alphanumeric() || c == '_' || c == '.')).then_some(true)
}

impl<'a> Value<'a> {
    pub(super) fn truth(&self) -> Option<bool> {
        match *self {
            Self::Absent => Some(false),
            Self::Bool(truth) => Some(truth),
            Self::Integer(number) => Some(number != 0),
            // C++ may mean the attribute, which is there, or its value.
            Self::Attr(Attr::FALSE) => None,
            Self::Type(_) | Self::Attr(_) => Some(true),
            _ => None,
        }
    }

    pub(super) fn ty(&self, cx: &Context) -> Option<Type> {
        match *self {
            Self::Type(ty) => Some(ty),
            Self::Attr(attr) => attr.as_type(cx),
            _ => None,
        }
    }

    pub(super) fn part(&self, cx: &Context) -> Option<Part> {
        let attr = || if let Self::Attr(attr) = *self { Some(Part::Attr(attr)) } else { None };
        self.ty(cx).map(Part::Type).or_else(attr)
    }

    pub(super) fn integer(&self, cx: &Context) -> Option<i64> {
        match *self {
            Self::Integer(number) => Some(number),
            Self::Bool(truth) => Some(truth.into()),
            Self::Attr(attr) => attr.as_bool().map(i64::from).or_else(|| attr.as_i64(cx)),
            _ => None,
        }
    }

    fn float(&self, cx: &Context) -> Option<f64> {
        match *self {
            Self::Float(number) => Some(number),
            Self::Attr(attr) if self.integer(cx).is_none() => attr.as_f64(cx),
            _ => self.integer(cx).map(|number| number as f64),
        }
    }

    pub(super) fn items(&self, cx: &Context) -> Option<Rc<[Self]>> {
        match (self, self.part(cx)) {
            (Self::List(items), _) => Some(items.clone()),
            (_, Some(Part::Type(ty))) => Some(ty.as_tuple(cx)?.iter().copied().map(Self::Type).collect()),
            (_, Some(Part::Attr(attr))) => match attr.kind(cx) {
                AttrKind::Array(items) => Some(items.iter().copied().map(Self::Attr).collect()),
                AttrKind::DenseArray { element, values } if element.integer_width(cx)? <= 64 => {
                    Some(values.iter().copied().map(Self::Integer).collect())
                }
                _ => None,
            },
            _ => None,
        }
    }

    /// It as an attribute, with `ty` as the type of any number in it.
    pub(super) fn attr(&self, cx: &Context, ty: Option<Type>) -> Option<Attr> {
        let is_integer = |ty: Type| ty == Type::INDEX || ty.integer_width(cx).is_some();
        Some(match *self {
            Self::Attr(attr) => attr,
            Self::Type(ty) => Attr::from_type(cx, ty),
            Self::Text(text) => Attr::string(cx, text),
            Self::Bool(truth) if ty.is_none() => Attr::bool(truth),
            Self::List(ref items) => {
                Attr::array(cx, &items.iter().map(|it| it.attr(cx, ty)).collect::<Option<Vec<_>>>()?)
            }
            _ if is_integer(ty?) => Attr::integer(cx, ty?, self.integer(cx)?),
            _ => ty?
                .as_float(cx)
                .and(self.float(cx))
                .map(|number| Attr::float(cx, ty.unwrap_or(Type::F64), number))?,
        })
    }

    pub(super) fn equals(&self, cx: &Context, other: &Self) -> Option<bool> {
        match (self, other) {
            (Self::Type(a), Self::Type(b)) => Some(a == b),
            (Self::Attr(a), Self::Attr(b)) => Some(a == b),
            (Self::Text(a), Self::Text(b)) => Some(a == b),
            (Self::Absent, _) | (_, Self::Absent) => None,
            (&Self::Text(text), Self::Attr(attr)) | (Self::Attr(attr), &Self::Text(text)) => {
                Some(attr.as_str(cx)? == text)
            }
            (Self::List(_), _) | (_, Self::List(_)) => {
                let (a, b) = (self.items(cx)?, other.items(cx)?);
                if a.len() == b.len() {
                    all(a.iter().zip(&*b).map(|(a, b)| a.equals(cx, b)))
                } else {
                    Some(false)
                }
            }
            (Self::Type(_), _) | (_, Self::Type(_)) => Some(self.part(cx)? == other.part(cx)?),
            (Self::Float(_), _) | (_, Self::Float(_)) => Some(self.float(cx)? == other.float(cx)?),
            _ => Some(self.integer(cx)? == other.integer(cx)?),
        }
    }

    pub(super) fn is(&self, cx: &Context, class: &Class) -> Option<bool> {
        match self.part(cx)? {
            Part::Type(ty) => is_type_of(ty.kind(cx), class),
            Part::Attr(attr) => is_attribute_of(cx, attr, class),
        }
    }

    fn type_of(&self, cx: &Context) -> Option<Self> {
        match (self, self.part(cx)) {
            (Self::List(_) | Self::Absent, _) => Some(self.clone()),
            (_, Some(Part::Attr(attr))) => attr.ty(cx).map(Self::Type),
            _ => self.ty(cx).map(Self::Type),
        }
    }

    /// The type that says what its shape is.
    fn shaped(&self, cx: &Context) -> Option<Type> {
        self.type_of(cx)?.ty(cx).filter(|ty| !is_foreign(ty.kind(cx)))
    }

    fn dimensions(&self, cx: &Context) -> Option<SmallVec<[i64; 4]>> {
        self.items(cx)?.iter().map(|size| size.integer(cx)).collect()
    }
}

/// False if any is, and else unknown if any is.
pub(super) fn all(truths: impl Iterator<Item = Option<bool>>) -> Option<bool> {
    let mut outcome = Some(true);
    for truth in truths {
        match truth {
            Some(false) => return truth,
            Some(true) => {}
            None => outcome = None,
        }
    }
    outcome
}

/// Whether it is a dialect's, and so may implement any interface.
fn is_foreign(kind: TypeKind<'_>) -> bool {
    matches!(kind, TypeKind::Dialect { .. } | TypeKind::Opaque(_))
}

fn is_type_of(kind: TypeKind<'_>, class: &Class) -> Option<bool> {
    Some(match (class, kind) {
        (Class::Declared(name), TypeKind::Opaque(body)) => name.is_type && is_spelled(body, name)?,
        (Class::Declared(name), TypeKind::Dialect { name: found, .. }) => {
            name.is_type && found.mnemonic() == name.mnemonic && found.dialect().as_str() == name.dialect
        }
        (Class::Shaped, _) if is_foreign(kind) => return None,
        (Class::Type | Class::TypeAttr | Class::Attribute, _)
        | (Class::IntegerType, TypeKind::Integer { .. })
        | (Class::FloatType, TypeKind::Float(_))
        | (Class::Complex, TypeKind::Complex(_))
        | (Class::Tuple, TypeKind::Tuple(_))
        | (Class::Function, TypeKind::Function { .. })
        | (Class::Vector | Class::Shaped, TypeKind::Vector { .. })
        | (Class::Tensor | Class::Shaped, TypeKind::Tensor { .. })
        | (Class::MemRef | Class::Shaped, TypeKind::MemRef { .. }) => true,
        _ => false,
    })
}

fn is_attribute_of(cx: &Context, attr: Attr, class: &Class) -> Option<bool> {
    Some(match (class, attr.kind(cx)) {
        (Class::Declared(name), AttrKind::Opaque { body, .. }) => !name.is_type && is_spelled(body, name)?,
        (Class::Declared(name), AttrKind::Dialect { name: found, .. }) => {
            !name.is_type && found.mnemonic() == name.mnemonic && found.dialect().as_str() == name.dialect
        }
        (
            Class::Typed | Class::Elements | Class::Location,
            AttrKind::Dialect { .. } | AttrKind::Opaque { .. },
        ) => return None,
        (Class::Attribute, _)
        | (Class::Unit, AttrKind::Unit)
        | (Class::Integer, AttrKind::Integer { .. })
        | (Class::Float, AttrKind::Float { .. })
        | (Class::String | Class::Typed, AttrKind::String { .. })
        | (Class::Array, AttrKind::Array(_))
        | (Class::Dictionary, AttrKind::Dictionary(_))
        | (Class::SymbolRef, AttrKind::SymbolRef { .. })
        | (Class::FlatSymbolRef, AttrKind::SymbolRef { nested: [], .. })
        | (Class::DenseArray, AttrKind::DenseArray { .. })
        | (
            Class::Elements | Class::DenseElements,
            AttrKind::DenseElements { .. } | AttrKind::DenseStrings { .. },
        )
        | (Class::Elements, AttrKind::SparseElements { .. } | AttrKind::DenseResource { .. })
        | (Class::AffineMap, AttrKind::AffineMap(_))
        | (Class::IntegerSet, AttrKind::IntegerSet(_))
        | (Class::Location, AttrKind::Location(_)) => true,
        (Class::Typed, _) => attr.ty(cx).is_some(),
        _ => false,
    })
}

/// The bits of an integer attribute, as a number that is not negative unless it takes all 64.
pub(super) fn unsigned(cx: &Context, attr: Attr) -> Option<i64> {
    let width = attr.ty(cx)?.integer_width(cx).unwrap_or(Type::INDEX_WIDTH);
    attr.as_int(cx)?.wrap_unsigned(width).to::<u64>().map(u64::cast_signed)
}

/// A function whose arguments are all known.
pub(super) fn apply<'a>(cx: &Context, function: F, arguments: &[Value<'a>]) -> Option<Value<'a>> {
    match (function, arguments) {
        (F::List, _) => Some(arguments.iter().cloned().collect()),
        (F::Flatten, _) => {
            let items = arguments.iter().flat_map(|argument| match argument {
                Value::List(items) => items,
                Value::Absent => &[][..],
                one => std::slice::from_ref(one),
            });
            Some(items.cloned().collect())
        }
        (F::Equal, [list]) => {
            all(list.items(cx)?.windows(2).map(|it| it[0].equals(cx, &it[1]))).map(Value::Bool)
        }
        (F::BitOr, _) => {
            arguments.iter().try_fold(0, |bits, it| Some(bits | it.integer(cx)?)).map(Value::Integer)
        }
        (_, [only]) => unary(cx, function, only),
        (_, [left, right]) => binary(cx, function, left, right),
        _ => None,
    }
}

fn unary<'a>(cx: &Context, function: F, it: &Value<'a>) -> Option<Value<'a>> {
    let each = |part: &dyn Fn(Type) -> Option<Value<'a>>| {
        let parts =
            it.items(cx)?.iter().map(|item| Some(part(item.shaped(cx)?))).collect::<Option<Vec<_>>>()?;
        apply(cx, F::Equal, &[parts.into_iter().flatten().collect()])
    };
    let has_sign = |sign| {
        Some(matches!(it.ty(cx)?.kind(cx), TypeKind::Integer { signedness, .. } if signedness == sign))
    };
    Some(match (function, it) {
        (F::Not, _) => Value::Bool(!it.truth()?),
        (F::IsPowerOfTwo, _) => Value::Bool(it.integer(cx)?.count_ones() == 1),
        (F::Unsigned, &Value::Attr(attr)) => Value::Integer(unsigned(cx, attr)?),
        (F::Unsigned, _) => Value::Integer(it.integer(cx)?),
        (F::Size, &Value::Region(blocks, _)) => count(blocks)?,
        (F::Size, &Value::Attr(attr)) if it.items(cx).is_none() => count(attr.as_bytes(cx)?.len())?,
        (F::Size, _) => count(it.items(cx)?.len())?,
        (F::TypeOf, _) => it.type_of(cx)?,
        (F::Element, _) => Value::Type(match it.part(cx)? {
            Part::Attr(attr) if let AttrKind::DenseArray { element, .. } = attr.kind(cx) => element,
            Part::Type(ty) if let TypeKind::Complex(element) = ty.kind(cx) => element,
            _ => it.shaped(cx)?.element(cx)?,
        }),
        (F::ElementOrSelf, _) => Value::Type(it.shaped(cx)?.element_or_self(cx)),
        (F::HasRank, _) => Value::Bool(it.shaped(cx)?.rank(cx).is_some()),
        (F::HasStaticShape, _) => {
            Value::Bool(it.shaped(cx)?.shape(cx).is_some_and(|it| !it.contains(&Type::DYNAMIC)))
        }
        (F::Shape, _) => it.shaped(cx)?.shape(cx)?.iter().copied().map(Value::Integer).collect(),
        (F::ElementCount, _) => {
            let mut sizes = it.shaped(cx)?.shape(cx)?.iter();
            Value::Integer(
                sizes.try_fold(1_i64, |count, &size| count.checked_mul(size).filter(|_| size >= 0))?,
            )
        }
        (F::ScalableDimensions, _) => match it.ty(cx)?.kind(cx) {
            TypeKind::Vector { scalable, .. } => scalable.iter().copied().map(Value::Bool).collect(),
            _ => return None,
        },
        (F::Width, _) => count(it.ty(cx)?.bit_width(cx)?)?,
        (F::IsSigned, _) => Value::Bool(has_sign(Signedness::Signed)?),
        (F::IsUnsigned, _) => Value::Bool(has_sign(Signedness::Unsigned)?),
        (F::Inputs, Value::Region(_, arguments)) => Value::List(arguments.clone()),
        (F::Inputs, _) => types(it.ty(cx)?.as_function(cx)?.0),
        (F::Results, _) => types(it.ty(cx)?.as_function(cx)?.1),
        (F::SameElements, _) => each(&|ty| Some(Value::Type(ty.element_or_self(cx))))?,
        (F::SameRanks, _) => each(&|ty| count(ty.rank(cx)?))?,
        (F::CompatibleShapes, _) => Value::Bool(have_compatible_shapes(cx, &it.items(cx)?)?),
        (F::IntegerType, _) => {
            Value::Type(Type::integer(cx, it.integer(cx)?.try_into().ok().filter(|&it| it < 1 << 24)?))
        }
        _ => return None,
    })
}

fn have_compatible_shapes(cx: &Context, items: &[Value<'_>]) -> Option<bool> {
    let types = items.iter().map(|item| item.shaped(cx)).collect::<Option<SmallVec<[_; 4]>>>()?;
    let shaped = types.iter().filter(|ty| ty.element_or_self(cx) != **ty).count();
    let mut shapes = types.iter().filter_map(|ty| ty.shape(cx));
    let mut known = SmallVec::<[i64; 4]>::from(shapes.next().unwrap_or_default());
    let refine = |(known, &size): (&mut i64, &i64)| {
        *known = if *known == Type::DYNAMIC { size } else { *known };
        size == Type::DYNAMIC || size == *known
    };
    let agree = shapes.all(|shape| shape.len() == known.len() && known.iter_mut().zip(shape).all(refine));
    Some(agree && (shaped == 0 || shaped == types.len()))
}

fn binary<'a>(cx: &Context, function: F, left: &Value<'a>, right: &Value<'a>) -> Option<Value<'a>> {
    let arithmetic =
        |operation: fn(i64, i64) -> Option<i64>| operation(left.integer(cx)?, right.integer(cx)?);
    let is_scalar = |ty: &Type| ty.element_or_self(cx) == *ty;
    Some(match function {
        F::Less => Value::Bool(match left.integer(cx).zip(right.integer(cx)) {
            Some((left, right)) => left < right,
            None => left.float(cx)? < right.float(cx)?,
        }),
        F::Add => Value::Integer(arithmetic(i64::checked_add)?),
        F::Subtract => Value::Integer(arithmetic(i64::checked_sub)?),
        F::Multiply => Value::Integer(arithmetic(i64::checked_mul)?),
        F::Divide => Value::Integer(arithmetic(i64::checked_div)?),
        F::Remainder => Value::Integer(arithmetic(i64::checked_rem)?),
        F::BitAnd => Value::Integer(arithmetic(|a, b| Some(a & b))?),
        F::BitXor => Value::Integer(arithmetic(|a, b| Some(a ^ b))?),
        F::Item => left.items(cx)?.get(usize::try_from(right.integer(cx)?).ok()?)?.clone(),
        F::Contains => {
            Value::Bool(!all(left.items(cx)?.iter().map(|item| item.equals(cx, right).map(|it| !it)))?)
        }
        F::VectorType => {
            let shape = left.dimensions(cx).filter(|shape| shape.iter().all(|&size| size > 0))?;
            Value::Type(Type::vector(cx, &shape, right.ty(cx).filter(is_scalar)?))
        }
        F::TensorType => {
            let shape =
                left.dimensions(cx).filter(|shape| shape.iter().all(|&it| it >= 0 || it == Type::DYNAMIC))?;
            Value::Type(Type::tensor(cx, &shape, right.ty(cx)?))
        }
        F::WithElement => Value::Type(left.shaped(cx)?.with_element(cx, right.ty(cx)?)),
        F::NumberAttr | F::ArrayAttr => Value::Attr(right.attr(cx, Some(left.ty(cx)?))?),
        F::DenseArrayAttr => {
            let values = right.dimensions(cx)?;
            let element = left
                .ty(cx)
                .filter(|it| values.is_empty() || it.integer_width(cx).is_some_and(|it| it > 1))?;
            Value::Attr(Attr::dense_array(cx, element, &values))
        }
        _ => return None,
    })
}

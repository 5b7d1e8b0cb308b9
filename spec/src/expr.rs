//! Constraints, computed types and defaults, as one small language of expressions.
//!
//! A value is a type, an attribute, a number, a truth, a text or a list, or else it is *unknown*. All that
//! depends on an unknown value is unknown too, except that `false && x` is false and `true || x` is true. A
//! constraint whose outcome is unknown accepts, so a model that lacks something never refuses valid IR.

use std::sync::Arc;

use crate::Name;

#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    /// Code in the language of the definition, whose value is unknown here.
    Native(Arc<str>),
    /// The subject: what a constraint is about.
    It,
    /// The field at this position. An operand or a result stands for its type, and a variadic one for a list.
    Field(usize),
    Bool(bool),
    Integer(i64),
    Float(f64),
    Text(Arc<str>),
    /// The type that this is the text of.
    Type(Arc<str>),
    /// The attribute that this is the text of.
    Attr(Arc<str>),
    Is(Class, Arc<Expr>),
    Call(Function, Arc<[Expr]>),
    /// The parameter at this position of a dialect's type or attribute.
    Parameter(Arc<Name>, usize, Arc<Expr>),
    /// A dialect's type or attribute with these parameters.
    Make(Arc<Name>, Arc<[Expr]>),
    /// The second, with the first as its subject.
    With(Arc<[Expr; 2]>),
    /// Whether the second holds with each item of the first as its subject.
    Each(Arc<[Expr; 2]>),
    /// Whether the subject meets the constraint, and equals all others that this variable has accepted.
    Variable(usize, Arc<Expr>),
}

/// A family of types or of attributes.
#[derive(Clone, Debug, PartialEq)]
pub enum Class {
    Declared(Arc<Name>),
    Type,
    IntegerType,
    FloatType,
    Complex,
    Tuple,
    Function,
    Shaped,
    Vector,
    Tensor,
    MemRef,
    Attribute,
    Unit,
    Integer,
    Float,
    String,
    TypeAttr,
    Array,
    Dictionary,
    SymbolRef,
    FlatSymbolRef,
    DenseArray,
    Elements,
    DenseElements,
    AffineMap,
    IntegerSet,
    Location,
    Typed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    All,
    Any,
    Not,
    If,
    /// Whether all arguments are equal, or all items of a lone list.
    Equal,
    Less,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    BitAnd,
    BitOr,
    BitXor,
    IsPowerOfTwo,
    /// An integer attribute, read as unsigned.
    Unsigned,

    List,
    /// The items of all arguments, as one list.
    Flatten,
    /// The number of items of a list, of bytes of a string, or of blocks of a region.
    Size,
    /// A list and a position.
    Item,
    /// A list and a value.
    Contains,

    /// The type of an attribute. That of a type is itself.
    TypeOf,
    Element,
    ElementOrSelf,
    HasRank,
    HasStaticShape,
    Shape,
    ElementCount,
    ScalableDimensions,
    Width,
    IsSigned,
    IsUnsigned,
    /// Of a function type, or of a region's entry block.
    Inputs,
    Results,
    /// Whether the types of a list have equal element types.
    SameElements,
    /// Whether the types of a list have shapes that agree wherever they are known.
    CompatibleShapes,
    /// Whether the types of a list that have a rank have the same.
    SameRanks,

    /// Of a width.
    IntegerType,
    /// Of a shape and an element type.
    VectorType,
    /// Of a shape and an element type.
    TensorType,
    /// A type and the element type to give it. For one that has no elements that is the element type itself.
    WithElement,

    /// Of a type and a number.
    NumberAttr,
    /// Of an element type and a list.
    DenseArrayAttr,
    /// Of the type of any numbers, and a list.
    ArrayAttr,

    /// The name of the op around the op that is checked.
    ParentName,
}

impl Expr {
    pub fn native(code: &str) -> Self {
        Self::Native(code.into())
    }

    pub fn ty(text: &str) -> Self {
        Self::Type(text.into())
    }

    pub fn call(function: Function, arguments: impl IntoIterator<Item = Self>) -> Self {
        Self::Call(function, arguments.into_iter().collect())
    }

    /// `function` of this alone.
    pub fn then(self, function: Function) -> Self {
        Self::call(function, [self])
    }

    pub fn is(self, class: Class) -> Self {
        Self::Is(class, Arc::new(self))
    }

    pub fn equals(self, other: Self) -> Self {
        Self::call(Function::Equal, [self, other])
    }

    pub fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::combine(Function::All, true, parts)
    }

    pub fn any(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::combine(Function::Any, false, parts)
    }

    fn combine(function: Function, neutral: bool, parts: impl IntoIterator<Item = Self>) -> Self {
        let mut parts: Vec<_> = parts.into_iter().filter(|part| *part != Self::Bool(neutral)).collect();
        match parts.len() {
            0 => Self::Bool(neutral),
            1 => parts.remove(0),
            _ => Self::call(function, parts),
        }
    }

    /// This, about `subject`.
    pub fn about(self, subject: Self) -> Self {
        match (self, subject) {
            (body, Self::It) | (body @ Self::Bool(_), _) | (Self::It, body) => body,
            (body, subject) => Self::With(Arc::new([subject, body])),
        }
    }

    /// This, about each item of `list`.
    pub fn about_each(self, list: Self) -> Self {
        Self::Each(Arc::new([list, self]))
    }

    /// The expressions directly inside it.
    pub fn parts(&self) -> &[Self] {
        match self {
            Self::Is(_, part) | Self::Parameter(_, _, part) | Self::Variable(_, part) => {
                std::slice::from_ref(part)
            }
            Self::Call(_, parts) | Self::Make(_, parts) => parts,
            Self::With(pair) | Self::Each(pair) => &pair[..],
            _ => &[],
        }
    }

    /// It and all expressions inside it, outermost first.
    pub fn walk(&self) -> impl Iterator<Item = &Self> {
        let mut pending = vec![self];
        std::iter::from_fn(move || pending.pop().inspect(|next| pending.extend(next.parts().iter().rev())))
    }

    /// The first piece of native code in it.
    pub fn first_native(&self) -> Option<&str> {
        self.walk().find_map(|part| if let Self::Native(code) = part { Some(&**code) } else { None })
    }
}

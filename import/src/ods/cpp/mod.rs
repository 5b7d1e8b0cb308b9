//! Gives the C++ in predicates, type builders and defaults its meaning as an [`Expr`].
//!
//! Only idioms of MLIR's own library are known. Anything else becomes [`Expr::Native`], and is never guessed at.

pub(super) mod builtin;
mod syntax;

use std::sync::Arc;

use unbraid_spec::{Class, Expr, Field, Function as F, Role};

use self::builtin::unqualified;
use self::syntax::{Kind, Node, Path};
use super::catalog::{Catalog, Entity};

const CASTS: &[&str] =
    &["cast", "dyn_cast", "cast_if_present", "dyn_cast_if_present", "dyn_cast_or_null", "type_cast"];

/// What a piece of code can name.
#[derive(Clone, Copy)]
pub(super) struct Scope<'a> {
    pub(super) catalog: &'a Catalog,
    pub(super) namespace: &'a str,
    /// Those of the op that it is about, if any.
    pub(super) fields: &'a [Field],
    /// What it calls [`Expr::It`].
    pub(super) subject: &'a str,
}

/// A C++ class.
pub(super) enum Known<'a> {
    Builtin(&'a str),
    Listed(&'a Entity),
}

/// Whether `getter` is the accessor of the field or parameter `name`.
fn is_getter(getter: &str, name: &str) -> bool {
    let letters = |text: &str| text.replace('_', "").to_lowercase();
    getter.strip_prefix("get").is_some_and(|rest| letters(rest) == letters(name))
}

fn not(operand: Expr) -> Expr {
    operand.then(F::Not)
}

fn less(left: Expr, right: Expr) -> Expr {
    Expr::call(F::Less, [left, right])
}

fn is_context(node: &Node<'_>) -> bool {
    node.text.ends_with("getContext()") || matches!(node.text, "$_ctxt" | "context" | "ctx")
}

impl<'a> Scope<'a> {
    pub(super) fn read(self, code: &str) -> Expr {
        self.value(&syntax::parse(code))
    }

    pub(super) fn class<'p>(self, path: &'p str) -> Option<Known<'p>>
    where
        'a: 'p,
    {
        let (path, short) = (path.trim(), unqualified(path));
        let own = self.catalog.in_scope(self.namespace, path);
        match own.filter(|entity| !matches!(entity, Entity::Family { .. })) {
            None if builtin::test(short).is_some() => Some(Known::Builtin(short)),
            _ => self.catalog.find(self.namespace, path).map(Known::Listed),
        }
    }

    /// The test that the subject is of the class `path`.
    pub(super) fn test(self, path: &str) -> Expr {
        let test = match self.class(path) {
            Some(Known::Builtin(class)) => builtin::test(class),
            Some(Known::Listed(Entity::Parametric(name, _))) => {
                Some(Expr::It.is(Class::Declared(name.clone())))
            }
            _ => None,
        };
        test.unwrap_or_else(|| Expr::native(&format!("isa<{}>", path.trim())))
    }

    fn value(self, node: &Node<'_>) -> Expr {
        let known = match &node.kind {
            Kind::Unknown | Kind::Lambda(..) => None,
            &Kind::Integer(value) => Some(Expr::Integer(value)),
            &Kind::Float(value) => Some(Expr::Float(value)),
            &Kind::String(text) => Some(Expr::Text(text.into())),
            Kind::Name(path) => self.name(&path.name),
            Kind::Call(path, arguments) => self.call(path, arguments),
            Kind::Method(receiver, path, arguments) => self.method(receiver, path, arguments),
            Kind::Apply(callee, arguments) => self.apply(callee, arguments),
            Kind::Operator(operator, operands) => self.operator(operator, self.values(operands)),
        };
        known.unwrap_or_else(|| Expr::native(node.text))
    }

    /// The arguments of a call, but for the context.
    fn values(self, nodes: &[Node<'_>]) -> Vec<Expr> {
        nodes.iter().filter(|node| !is_context(node)).map(|node| self.value(node)).collect()
    }

    fn name(self, name: &str) -> Option<Expr> {
        if let Some(position) =
            self.fields.iter().position(|field| name.strip_prefix('$') == Some(&field.name))
        {
            return Some(Expr::Field(position));
        }
        Some(match unqualified(name) {
            _ if name == self.subject => Expr::It,
            "true" => Expr::Bool(true),
            "false" => Expr::Bool(false),
            "ShapedType::kDynamic" => Expr::Integer(i64::MIN),
            _ => {
                let (owner, ident) = name.rsplit_once("::")?;
                let Entity::Enum(of, _) = self.catalog.find(self.namespace, owner)? else { return None };
                Expr::Integer(of.cases.iter().find(|case| case.ident == ident)?.value)
            }
        })
    }

    fn operator(self, operator: &str, operands: Vec<Expr>) -> Option<Expr> {
        let function = match (operator, &operands[..]) {
            ("&&", _) => return Some(Expr::all(operands)),
            ("||", _) => return Some(Expr::any(operands)),
            ("*", [only]) => return Some(only.clone()),
            ("-", &[Expr::Integer(value)]) => return value.checked_neg().map(Expr::Integer),
            ("-", &[Expr::Float(value)]) => return Some(Expr::Float(-value)),
            ("-", [only]) => return Some(Expr::call(F::Subtract, [Expr::Integer(0), only.clone()])),
            ("~", [only]) => return Some(Expr::call(F::BitXor, [Expr::Integer(-1), only.clone()])),
            ("!=", _) => return Some(not(Expr::call(F::Equal, operands))),
            (">=", _) => return Some(not(Expr::call(F::Less, operands))),
            (">", [a, b]) => return Some(less(b.clone(), a.clone())),
            ("<=", [a, b]) => return Some(not(less(b.clone(), a.clone()))),
            ("!", _) => F::Not,
            ("?", _) => F::If,
            ("==", _) => F::Equal,
            ("<", _) => F::Less,
            ("+", _) => F::Add,
            ("-", _) => F::Subtract,
            ("*", _) => F::Multiply,
            ("/", _) => F::Divide,
            ("%", _) => F::Remainder,
            ("&", _) => F::BitAnd,
            ("|", _) => F::BitOr,
            ("^", _) => F::BitXor,
            ("[]", _) => F::Item,
            ("{}", _) => F::List,
            _ => return None,
        };
        Some(Expr::call(function, operands))
    }

    /// The body of a lambda, with its parameter as the subject.
    fn lambda(self, node: &Node<'_>) -> Option<Expr> {
        let Kind::Lambda(subject, body) = &node.kind else { return None };
        Some(Scope { subject, ..self }.value(body))
    }

    fn apply(self, callee: &Node<'_>, arguments: &[Node<'_>]) -> Option<Expr> {
        match (&callee.kind, arguments) {
            (Kind::Call(path, _), [_, _]) if unqualified(&path.name) == "equal_to" => {
                Some(Expr::call(F::Equal, self.values(arguments)))
            }
            (_, [argument]) => Some(self.lambda(callee)?.about(self.value(argument))),
            _ => None,
        }
    }

    fn is_any_of(self, classes: &str, subject: Expr) -> Expr {
        Expr::any(classes.split(',').map(|class| self.test(class))).about(subject)
    }

    fn call(self, path: &Path<'_>, nodes: &[Node<'_>]) -> Option<Expr> {
        let name = unqualified(&path.name);
        match (name, nodes) {
            ("all_of", [list, test]) => return Some(self.lambda(test)?.about_each(self.value(list))),
            ("none_of", [list, test]) => return Some(not(self.lambda(test)?).about_each(self.value(list))),
            ("any_of", [list, test]) => {
                return Some(not(not(self.lambda(test)?).about_each(self.value(list))));
            }
            _ => {}
        }
        let arguments = self.values(nodes);
        if let Some(class) = path.name.strip_suffix("::get") {
            return self.construct(class, arguments);
        }
        let size = |list: &Expr| list.clone().then(F::Size);
        Some(match (name, &arguments[..]) {
            ("isa" | "isa_and_nonnull" | "isa_and_present", [it]) => {
                self.is_any_of(path.template, it.clone())
            }
            ("cast" | "type_cast" | "static_cast" | "ArrayRef" | "SmallVector" | "to_vector", [it])
            | ("StringRef" | "APFloat", [it])
            | ("APInt", [_, it] | [_, it, _]) => it.clone(),
            (_, [it]) if CASTS.contains(&name) => {
                let test = self.is_any_of(path.template, Expr::It);
                Expr::call(F::If, [test, Expr::It, Expr::Bool(false)]).about(it.clone())
            }
            ("ArrayRef" | "SmallVector", []) => Expr::call(F::List, []),
            ("getElementTypeOrSelf", [it]) => it.clone().then(F::TypeOf).then(F::ElementOrSelf),
            ("getI1SameShape", [it]) => Expr::call(F::WithElement, [it.clone(), Expr::ty("i1")]),
            ("is_contained", [_, _]) => Expr::call(F::Contains, arguments),
            ("all_equal", [_]) | ("equal", [_, _]) => Expr::call(F::Equal, arguments),
            ("isPowerOf2_32" | "isPowerOf2_64", [_]) => Expr::call(F::IsPowerOfTwo, arguments),
            ("hasSingleElement", [list]) => size(list).equals(Expr::Integer(1)),
            ("hasNItems", [list, count]) => size(list).equals(count.clone()),
            ("hasNItemsOrMore", [list, count]) => not(less(size(list), count.clone())),
            ("hasNItemsOrLess", [list, count]) => not(less(count.clone(), size(list))),
            _ => return self.op_method(name, &arguments),
        })
    }

    /// `class::get(arguments)`.
    fn construct(self, class: &str, arguments: Vec<Expr>) -> Option<Expr> {
        let Some(known) = self.class(class) else { return builtin::upstream_type(class, &arguments) };
        let class = match known {
            Known::Builtin(class) => class,
            Known::Listed(Entity::Parametric(name, parameters)) if arguments.len() <= parameters.len() => {
                return Some(Expr::Make(name.clone(), arguments.into()));
            }
            Known::Listed(_) => return None,
        };
        let function = match (class, &arguments[..]) {
            ("IntegerType", [Expr::Integer(width)]) => return Some(Expr::ty(&format!("i{width}"))),
            ("TypeAttr" | "BoolAttr" | "StringAttr" | "ArrayAttr", [only]) => return Some(only.clone()),
            ("UnitAttr", []) => return Some(Expr::Attr("unit".into())),
            ("DictionaryAttr", [] | [Expr::Call(F::List, _)])
                if arguments.iter().all(|it| it.parts().is_empty()) =>
            {
                return Some(Expr::Attr("{}".into()));
            }
            ("IntegerType", [_]) => F::IntegerType,
            ("VectorType", [_, _]) => F::VectorType,
            ("RankedTensorType", [_, _]) => F::TensorType,
            ("IntegerAttr" | "FloatAttr", [_, _]) => F::NumberAttr,
            (_, []) => return builtin::only_type(class),
            (_, [list]) => {
                return Some(Expr::call(F::DenseArrayAttr, [builtin::dense_element(class)?, list.clone()]));
            }
            _ => return None,
        };
        Some(Expr::call(function, arguments))
    }

    /// A method of `mlir::Builder`.
    fn build(self, path: &Path<'_>, mut arguments: Vec<Expr>) -> Option<Expr> {
        let made = path.name.strip_prefix("get")?;
        let number = |suffix| {
            let name = made.strip_suffix(suffix)?.to_lowercase();
            matches!(&*name, "i1" | "i8" | "i16" | "i32" | "i64" | "f16" | "f32" | "f64" | "index")
                .then(|| Expr::ty(&name))
        };
        if let (Some(ty), [list]) = (number("ArrayAttr"), &arguments[..]) {
            return Some(Expr::call(F::ArrayAttr, [ty, list.clone()]));
        }
        if let Some(ty) = number("IntegerAttr").or(number("FloatAttr")).or(number("Attr")) {
            arguments.insert(0, ty);
            return self.construct("::mlir::IntegerAttr", arguments);
        }
        match (made, &arguments[..]) {
            ("Type" | "Attr", _) => self.construct(path.template, arguments),
            ("IntegerType", &[Expr::Integer(width), Expr::Bool(is_signed)]) => {
                Some(Expr::ty(&format!("{}i{width}", if is_signed { 's' } else { 'u' })))
            }
            ("StrArrayAttr" | "TypeArrayAttr" | "BoolArrayAttr", [list]) => Some(list.clone()),
            (_, []) => {
                number("Type").or(builtin::only_type(made)).or_else(|| self.construct(made, arguments))
            }
            _ => self.construct(&format!("::mlir::{made}"), arguments),
        }
    }

    /// A method of the op that is checked.
    fn op_method(self, name: &str, arguments: &[Expr]) -> Option<Expr> {
        let all = |role| {
            let positions = self.fields.iter().enumerate().filter(|(_, field)| field.role == role);
            Expr::call(F::Flatten, positions.map(|(position, _)| Expr::Field(position)))
        };
        Some(match (name, arguments) {
            _ if self.fields.is_empty() => return None,
            ("getOperand", [index]) => Expr::call(F::Item, [all(Role::Operand), index.clone()]),
            ("getResult", [index]) => Expr::call(F::Item, [all(Role::Result), index.clone()]),
            ("getNumOperands", []) => all(Role::Operand).then(F::Size),
            ("getNumResults", []) => all(Role::Result).then(F::Size),
            ("getOperandTypes", []) => all(Role::Operand),
            ("getResultTypes", []) => all(Role::Result),
            (_, []) => {
                Expr::Field(self.fields.iter().position(|it| it.is_value() && is_getter(name, &it.name))?)
            }
            _ => return None,
        })
    }

    fn method(self, receiver: &Node<'_>, path: &Path<'_>, nodes: &[Node<'_>]) -> Option<Expr> {
        let (name, arguments) = (path.name.as_str(), self.values(nodes));
        match receiver.text {
            "$_builder" => return self.build(path, arguments),
            "$_op" => return self.op_method(name, &arguments),
            _ => {}
        }
        let it = self.value(receiver);
        if let Kind::Call(cast, _) | Kind::Method(_, cast, _) = &receiver.kind
            && CASTS.contains(&cast.name.rsplit("::").next()?)
        {
            match self.class(cast.template)? {
                Known::Builtin(_) => {}
                Known::Listed(Entity::Parametric(owner, parameters)) if arguments.is_empty() => {
                    let position = parameters.iter().position(|parameter| is_getter(name, parameter))?;
                    return Some(Expr::Parameter(owner.clone(), position, Arc::new(it)));
                }
                Known::Listed(_) => return None,
            }
        }
        match (name, &arguments[..]) {
            _ if matches!(it, Expr::Native(_)) => None,
            ("isa", []) => Some(self.is_any_of(path.template, it)),
            ("cast", []) => Some(it),
            (_, []) => type_test(name, None).or_else(|| query(name)).map(|query| query.about(it)),
            ("eq", [other]) => Some(it.equals(other.clone())),
            ("getDimSize", [index]) => Some(Expr::call(F::Item, [it.then(F::Shape), index.clone()])),
            ("getType", [index]) => Some(Expr::call(F::Item, [it, index.clone()])),
            ("clone", [element]) => Some(Expr::call(F::WithElement, [it, element.clone()])),
            (_, &[Expr::Integer(width)]) => type_test(name, Some(width)).map(|test| test.about(it)),
            _ => None,
        }
    }
}

/// A method such as `isSignlessInteger`, about the subject.
fn type_test(name: &str, width: Option<i64>) -> Option<Expr> {
    let has = |function| Expr::It.then(function);
    let (integer, float) = (Expr::It.is(Class::IntegerType), Expr::It.is(Class::FloatType));
    let signless = || Expr::all([integer.clone(), not(has(F::IsSigned)), not(has(F::IsUnsigned))]);
    let index = Expr::It.equals(Expr::ty("index"));
    let family = match (name.strip_prefix("is")?, width) {
        ("SignlessInteger", Some(width)) => return Some(Expr::It.equals(Expr::ty(&format!("i{width}")))),
        ("SignlessInteger", _) => signless(),
        ("Integer", _) => integer,
        ("Float", _) => float,
        ("SignedInteger", _) => Expr::all([integer, has(F::IsSigned)]),
        ("UnsignedInteger", _) => Expr::all([integer, has(F::IsUnsigned)]),
        ("SignlessIntOrIndex", _) => Expr::any([signless(), index]),
        ("SignlessIntOrFloat", _) => Expr::any([signless(), float]),
        ("SignlessIntOrIndexOrFloat", _) => Expr::any([signless(), index, float]),
        ("IntOrIndex", _) => Expr::any([integer, index]),
        ("IntOrFloat", _) => Expr::any([integer, float]),
        ("IntOrIndexOrFloat", _) => Expr::any([integer, index, float]),
        (name, _) => Expr::It.equals(builtin::only_type(&format!("{name}Type"))?),
    };
    Some(Expr::all([family].into_iter().chain(width.map(|width| has(F::Width).equals(Expr::Integer(width))))))
}

/// A method with no arguments of a builtin type or attribute, about the subject.
fn query(name: &str) -> Option<Expr> {
    let (has, zero) = (|function| Expr::It.then(function), Expr::Integer(0));
    Some(match name {
        "getValue" | "getInt" | "getSInt" | "getUInt" | "getSExtValue" | "asArrayRef" | "getTypes" => {
            Expr::It
        }
        "getZExtValue" => has(F::Unsigned),
        "getType" => has(F::TypeOf),
        "getElementType" => has(F::Element),
        "hasRank" => has(F::HasRank),
        "hasStaticShape" => has(F::HasStaticShape),
        "getShape" => has(F::Shape),
        "getRank" => has(F::Shape).then(F::Size),
        "getNumElements" => has(F::ElementCount),
        "getScalableDims" => has(F::ScalableDimensions),
        "isScalable" => Expr::call(F::Contains, [has(F::ScalableDimensions), Expr::Bool(true)]),
        "allDimsScalable" => Expr::It.about_each(has(F::ScalableDimensions)),
        "getWidth" | "getIntOrFloatBitWidth" => has(F::Width),
        "getElementTypeBitWidth" => has(F::Element).then(F::Width),
        "isSigned" => has(F::IsSigned),
        "isUnsigned" => has(F::IsUnsigned),
        "isSignless" => not(Expr::any([has(F::IsSigned), has(F::IsUnsigned)])),
        "getInputs" | "getArgumentTypes" => has(F::Inputs),
        "getResults" => has(F::Results),
        "getNumInputs" | "getNumArguments" => has(F::Inputs).then(F::Size),
        "getNumResults" => has(F::Results).then(F::Size),
        "size" => has(F::Size),
        "empty" => has(F::Size).equals(zero),
        "front" => Expr::call(F::Item, [Expr::It, zero]),
        "back" => Expr::call(F::Item, [Expr::It, Expr::call(F::Subtract, [has(F::Size), Expr::Integer(1)])]),
        "isNegative" => less(Expr::It, zero),
        "isStrictlyPositive" => less(zero, Expr::It),
        "isPowerOf2" => has(F::Unsigned).then(F::IsPowerOfTwo),
        _ => return None,
    })
}

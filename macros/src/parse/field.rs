//! Reads `name: Type` lists, and resolves the names that need no `use`.

use std::collections::HashMap;

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::parse::ParseStream;
use syn::{Attribute, GenericArgument, Ident, LitStr, Meta, PathArguments, Result, Token, Type};
use unbraid_spec::{Form, Name};

use super::{Attributes, expect, fail, support, unknown};
use crate::model::{Arity, Class, Dialect, Field, OPERAND_SEGMENTS, Op, RESULT_SEGMENTS, Role};
use crate::names::plain;

/// Where a list of fields stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    Arguments,
    Results,
    Parameters,
}

/// Reads all of `input` as fields, and adds them to `fields`.
pub(super) fn parse_list(input: ParseStream<'_>, place: Place, fields: &mut Vec<Field>) -> Result<()> {
    while !input.is_empty() {
        let mut field = parse(input, place)?;
        field.index = fields.iter().filter(|other| other.role == field.role).count();
        check_against(&field, fields)?;
        fields.push(field);
        if !input.is_empty() {
            expect::<Token![,]>(input, "expected `,`")?;
        }
    }
    Ok(())
}

fn parse(input: ParseStream<'_>, place: Place) -> Result<Field> {
    let mut attributes = Attributes::parse(input)?;
    let ident: Ident = input.parse()?;
    expect::<Token![:]>(
        input,
        format!("expected a name and a type, as in `{ident}: Any` or `value: {ident}`"),
    )?;
    let written: Type = input.parse()?;
    let mut field = Field {
        docs: Vec::new(),
        spec: unbraid_spec::Field::new(&plain(&ident), Role::Operand),
        ident,
        ty: TokenStream::new(),
        class: Class::Foreign,
        default: None,
        set_only: false,
    };
    field.set_class(Class::Foreign);
    field.docs = match place {
        Place::Arguments => {
            read_role(&mut field, &mut attributes)?;
            let segments: Option<LitStr> = attributes.take_value("segments")?;
            read_type(&mut field, &written)?;
            read_segments(&mut field, segments)?;
            attributes.finish("attribute of an op's argument", ["attr", "region", "successor", "segments"])?
        }
        Place::Results => {
            field.role = Role::Result;
            read_type(&mut field, &written)?;
            attributes.finish("attribute of a result", ["doc"])?
        }
        Place::Parameters => {
            field.role = Role::Attribute;
            field.set_default(attributes.take_value("default")?);
            read_type(&mut field, &written)?;
            attributes.finish("attribute of a parameter", ["default"])?
        }
    };
    Ok(field)
}

fn read_role(field: &mut Field, attributes: &mut Attributes) -> Result<()> {
    for (name, role) in [("attr", Role::Attribute), ("region", Role::Region), ("successor", Role::Successor)]
    {
        let Some(attribute) = attributes.take(name)? else { continue };
        if field.role != Role::Operand {
            return fail(attribute, format!("`{}` is declared as two things; remove one", field.ident));
        }
        field.role = role;
        match role {
            Role::Attribute => read_options(field, &attribute)?,
            _ => _ = attribute.meta.require_path_only()?,
        }
    }
    Ok(())
}

fn read_options(field: &mut Field, attribute: &Attribute) -> Result<()> {
    if let Meta::Path(_) = attribute.meta {
        return Ok(());
    }
    attribute.parse_nested_meta(|option| {
        if option.path.is_ident("name") {
            field.property = option.value()?.parse::<LitStr>()?.value();
        } else if option.path.is_ident("default") {
            field.set_default(Some(option.value()?.parse()?));
        } else if option.path.is_ident("set_only") {
            field.set_only = true;
        } else {
            return unknown(&option.path, "option of `#[attr]`", ["name", "default", "set_only"]);
        }
        Ok(())
    })
}

fn read_segments(field: &mut Field, segments: Option<LitStr>) -> Result<()> {
    match (segments, field.arity) {
        (Some(name), Arity::Nested) => field.property = name.value(),
        (Some(name), _) => {
            return fail(name, "only a list of lists, such as `[[Any]]`, names its segments; remove this");
        }
        (None, Arity::Nested) => field.property += "_segments",
        (None, _) => {}
    }
    Ok(())
}

fn read_type(field: &mut Field, written: &Type) -> Result<()> {
    let (arity, inner) = match (option_of(written), list_of(written)) {
        (Some(inner), _) => (Arity::Optional, inner),
        (_, Some(inner)) if field.role != Role::Attribute => {
            list_of(inner).map_or((Arity::Variadic, inner), |inner| (Arity::Nested, inner))
        }
        _ => (Arity::One, written),
    };
    (field.spec.arity, field.ty) = (arity, inner.to_token_stream());
    let is = |name: &str| simple_name(inner).is_some_and(|ident| ident == name);
    let is_primitive = simple_name(inner).is_some_and(|name| PRIMITIVES.contains(&&*name.to_string()));
    let is_generic = |name: &str| argument_of(written, name).is_some();
    let mistake = match (field.role, arity) {
        _ if is_generic("Vec") || matches!(written, Type::Reference(_)) => {
            "write a list as `[T]`, and a string as `str`"
        }
        (Role::Attribute, Arity::Optional) if is("Unit") => "a `Unit` may be absent already; remove `Option`",
        (Role::Attribute, _) if field.default.is_some() && (arity == Arity::Optional || is("Unit")) => {
            "with a default it always has a value; remove the default, or `Option` or `Unit`"
        }
        (Role::Attribute, Arity::One) if field.set_only && field.default.is_none() && !is("Unit") => {
            "no builder takes a `set_only` attribute, so it needs `Option` or a default"
        }
        (Role::Attribute, _) => return Ok(()),
        (Role::Region, Arity::One | Arity::Variadic) if is("Region") => return Ok(()),
        (Role::Region, _) => "a region is a `Region` or a `[Region]`; an optional one is left empty",
        (Role::Successor, Arity::One | Arity::Variadic) if is("Block") => return Ok(()),
        (Role::Successor, _) => "a successor is a `Block` or a `[Block]`",
        (Role::Result, Arity::Nested) => "only operands can be a list of lists; write `[T]`",
        _ if is("Value") => "write what its type must be, such as `Any` or `I32`",
        (Role::Operand, _) if is("Region") => "a region needs `#[region]` before its name",
        (Role::Operand, _) if is("Block") => "a successor needs `#[successor]` before its name",
        (Role::Operand, _) if is_primitive || is("str") || is("Attr") => {
            "an attribute needs `#[attr]` before its name; an operand's type is written as in `I32` or `Any`"
        }
        _ if option_of(inner).is_some() || list_of(inner).is_some() => {
            "write `T`, `Option<T>`, `[T]` or `[[T]]`"
        }
        _ => return Ok(()),
    };
    fail(written, mistake)
}

fn check_against(field: &Field, earlier: &[Field]) -> Result<()> {
    let ident = &field.ident;
    if earlier.iter().any(|other| other.name() == field.name()) {
        return fail(ident, format!("`{ident}` is declared twice; rename one"));
    }
    let is_property = |field: &Field| field.role == Role::Attribute || field.arity == Arity::Nested;
    let properties = earlier.iter().filter(|other| is_property(other)).map(|other| other.property.as_str());
    if is_property(field)
        && properties.chain([OPERAND_SEGMENTS, RESULT_SEGMENTS]).any(|p| p == field.property)
    {
        return fail(ident, format!("the property `{}` is taken; choose another name", field.property));
    }
    let last_of_role = earlier.iter().rfind(|other| other.role == field.role);
    match last_of_role.filter(|last| last.is_list() && matches!(last.role, Role::Region | Role::Successor)) {
        Some(list) => {
            fail(ident, format!("the variadic {} must be last; move this before it", list.describe()))
        }
        None => Ok(()),
    }
}

fn simple_name(ty: &Type) -> Option<&Ident> {
    match ty {
        Type::Path(path) if path.qself.is_none() => path.path.get_ident(),
        Type::Group(group) => simple_name(&group.elem),
        _ => None,
    }
}

fn list_of(ty: &Type) -> Option<&Type> {
    match ty {
        Type::Slice(slice) => Some(&slice.elem),
        Type::Group(group) => list_of(&group.elem),
        _ => None,
    }
}

fn option_of(ty: &Type) -> Option<&Type> {
    argument_of(ty, "Option")
}

/// The `T` of `generic<T>`.
fn argument_of<'a>(ty: &'a Type, generic: &str) -> Option<&'a Type> {
    let segment = match ty {
        Type::Path(path) => path.path.segments.last().filter(|segment| segment.ident == generic)?,
        Type::Group(group) => return argument_of(&group.elem, generic),
        _ => return None,
    };
    let PathArguments::AngleBracketed(arguments) = &segment.arguments else { return None };
    if let GenericArgument::Type(inner) = arguments.args.first()? { Some(inner) } else { None }
}

const PRIMITIVES: &[&str] = &["bool", "i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64", "f32", "f64"];
/// The constraints that one type meets. In upper case, each is that constant of `Type`.
const SINGLE_TYPES: &[&str] = &["I1", "I8", "I16", "I32", "I64", "Index", "F16", "BF16", "F32", "F64"];
const TYPE_FAMILIES: &[&str] =
    &["Integer", "SignlessInteger", "Float", "Complex", "Tuple", "Function", "Vector", "Tensor", "MemRef"];

/// What a name that this dialect declares can stand for in a field.
enum Declared {
    Type { has_parameters: bool, name: Name },
    Attribute,
}

/// Gives each field its [`Class`], and a full path if its type is one that ships with the IR.
pub(super) fn resolve(dialect: &mut Dialect) -> Result<()> {
    let parametrics = dialect.parametrics.iter().map(|item| {
        let has_parameters = !item.fields.is_empty();
        let name = Name { is_type: true, dialect: dialect.name.clone(), mnemonic: item.mnemonic.clone() };
        (
            item.ident.clone(),
            if item.is_type { Declared::Type { has_parameters, name } } else { Declared::Attribute },
        )
    });
    let enums = dialect.enums.iter().map(|item| (item.ident.clone(), Declared::Attribute));
    let declared: HashMap<Ident, Declared> = parametrics.chain(enums).collect();
    let parameters = dialect.parametrics.iter_mut().flat_map(|item| &mut item.fields);
    for field in dialect.ops.iter_mut().flat_map(|op| &mut op.fields).chain(parameters) {
        let Ok(ty) = syn::parse2::<Type>(field.ty.clone()) else { continue };
        if simple_name(&ty).is_some_and(|name| name == "String" && !declared.contains_key(name)) {
            return fail(ty, "write a string as `#[attr] name: str`");
        }
        let resolved = match field.role {
            Role::Operand | Role::Result => simple_name(&ty).and_then(|name| constraint(name, &declared)),
            Role::Attribute => attribute_type(&ty, &declared),
            Role::Region | Role::Successor => None,
        };
        if let Some((path, class)) = resolved {
            field.ty = path;
            field.set_class(class);
        }
        if let Some(Declared::Type { name, .. }) = simple_name(&ty).and_then(|name| declared.get(name))
            && field.is_value()
        {
            field.form = Form::Stripped(name.clone());
        }
    }
    dialect.ops.iter_mut().for_each(Op::finish);
    Ok(())
}

fn constraint(name: &Ident, declared: &HashMap<Ident, Declared>) -> Option<(TokenStream, Class)> {
    let text = name.to_string();
    let class = match declared.get(name) {
        Some(Declared::Type { has_parameters: false, .. }) => {
            return Some((quote!(#name), Class::OnlyType(quote!(*#name::new(cx)))));
        }
        Some(Declared::Type { .. }) => return None,
        _ if text == "Any" => Class::Unconstrained,
        _ if TYPE_FAMILIES.contains(&&*text) => Class::Foreign,
        _ if SINGLE_TYPES.contains(&&*text) => {
            let constant = format_ident!("{}", text.to_uppercase());
            Class::OnlyType(quote!(__ir::Type::#constant))
        }
        _ => return None,
    };
    Some((support(quote!(constraints::#name), name.span()), class))
}

fn attribute_type(ty: &Type, declared: &HashMap<Ident, Declared>) -> Option<(TokenStream, Class)> {
    if let Some(item) = list_of(ty) {
        let (path, _) = attribute_type(item, declared)?;
        let is_dense = simple_name(item).is_some_and(|name| name == "i32");
        return Some((quote!([#path]), Class::List(if is_dense { quote!(i64) } else { path })));
    }
    let name = simple_name(ty)?;
    let shipped = support(quote!(#name), name.span());
    Some(match name.to_string().as_str() {
        _ if declared.contains_key(name) => (quote!(#name), Class::Owned),
        "Attr" => (shipped, Class::AnyAttr),
        "Type" => (shipped, Class::Owned),
        "Unit" => (shipped, Class::Flag),
        "Symbol" | "SymbolName" => (shipped, Class::Text),
        "str" => (quote!(#name), Class::Text),
        text if PRIMITIVES.contains(&text) => (quote!(#name), Class::Owned),
        _ => return None,
    })
}

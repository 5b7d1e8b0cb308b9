//! The custom syntax of functions, globals, aliases and ifuncs.

use unbraid_ir::interfaces::{ARGUMENT_ATTRIBUTES, RESULT_ATTRIBUTES};
use unbraid_ir::text::{OpParser, OpPrinter, RegionStyle};
use unbraid_ir::{Attr, AttrValue, Context, Result, Type};

use super::calls::{Attributed, attributes_at, parse_result, parse_word, print_attributed, print_result};
use super::syntax::parse_flag;
use super::types::print_ellipsis;
use super::{
    Alias, Array, CConv, Func, Function, Global, IFunc, Linkage, Node, UnnamedAddr, Visibility, Void,
};

/// `internal hidden`, of which each word is optional.
fn parse_linking(p: &mut OpParser<'_, '_>) {
    let cx = p.context();
    let linkage = parse_word(p, Linkage::from_keyword).unwrap_or(Linkage::External);
    p.set_attribute("linkage", Linkage::to_attr(cx, linkage));
    if let Some(visibility) = parse_word(p, Visibility::from_keyword) {
        p.set_attribute("visibility_", Visibility::to_attr(cx, visibility));
    }
}

fn parse_unnamed_addr(p: &mut OpParser<'_, '_>) {
    let unnamed = parse_word(p, UnnamedAddr::from_keyword).unwrap_or(UnnamedAddr::Nowhere);
    let unnamed = UnnamedAddr::to_attr(p.context(), unnamed);
    p.set_attribute("unnamed_addr", unnamed);
}

/// `thread_local unnamed_addr`, in either order, of which each word is optional.
fn parse_storage(p: &mut OpParser<'_, '_>, thread_local_slot: usize) {
    parse_flag(p, "thread_local", thread_local_slot);
    parse_unnamed_addr(p);
    parse_flag(p, "thread_local", thread_local_slot);
}

/// `comdat(@table::@selector)`, if it is next.
fn parse_comdat(p: &mut OpParser<'_, '_>, slot: usize) -> Result {
    if !p.eat("comdat") {
        return Ok(());
    }
    p.expect("(")?;
    p.attribute().map(|selector| p.set_property_at(slot, selector))?;
    p.expect(")")
}

fn print_comdat(p: &mut OpPrinter<'_, '_>, selector: Option<Attr>) {
    if let Some(selector) = selector {
        p.write(" comdat(");
        p.attribute(selector);
        p.write(")");
    }
}

/// `vscale_range(1, 16)`, if it is next.
fn parse_vscale_range(p: &mut OpParser<'_, '_>) -> Result {
    if !p.eat("vscale_range") {
        return Ok(());
    }
    let (cx, mut range) = (p.context(), Node::build(p.context(), "vscale_range"));
    for (before, field) in [("(", "minRange"), (",", "maxRange")] {
        p.expect(before)?;
        range = range.attr(field, Attr::integer(cx, Type::I32, p.integer::<i64>()?));
    }
    p.set_property_at(Function::VSCALE_RANGE_SLOT, range.finish()?);
    p.expect(")")
}

/// Writes each word that is there, and then the symbol's name.
fn print_head(p: &mut OpPrinter<'_, '_>, words: &[Option<&str>], name: Option<Attr>) {
    words.iter().flatten().for_each(|word| write!(p, " {word}"));
    p.write(" ");
    let name = name.and_then(|name| name.as_bytes(p.context()));
    p.symbol_name(name.unwrap_or_default());
}

fn visibility_word(visibility: Visibility) -> Option<&'static str> {
    (visibility != Visibility::Default).then(|| visibility.keyword())
}

fn unnamed_addr_word(unnamed: Option<UnnamedAddr>) -> Option<&'static str> {
    unnamed.filter(|&unnamed| unnamed != UnnamedAddr::Nowhere).map(UnnamedAddr::keyword)
}

/// `internal fastcc @f(%a: i32 {llvm.noundef}, ...) -> i32 attributes {...} { body }`.
pub(super) fn parse_function(p: &mut OpParser<'_, '_>) -> Result {
    let cx = p.context();
    parse_linking(p);
    parse_unnamed_addr(p);
    if let Some(convention) = parse_word(p, CConv::from_keyword) {
        p.set_property_at(Function::CCONV_SLOT, CConv::to_attr(cx, convention));
    }
    p.symbol_name().map(|name| p.set_property_at(Function::SYM_NAME_SLOT, name))?;

    let (mut inputs, mut arguments, mut variadic) = (Attributed::default(), Vec::new(), false);
    p.delimited("(", ")", |p| {
        if variadic {
            return Err(p.error("`...` must come last"));
        } else if p.eat("...") {
            variadic = true;
        } else if p.peek("%") {
            let argument = p.argument()?;
            inputs.push(argument.ty, argument.attributes);
            arguments.push(argument);
        } else {
            inputs.parse_one(p)?;
        }
        Ok(())
    })?;
    let inputs = inputs.finish(p, ARGUMENT_ATTRIBUTES);
    let result = if p.eat("->") { parse_result(p)? } else { None };
    let signature = Func::new(cx, result.unwrap_or_else(|| Void::new(cx).into()), &inputs, variadic);
    p.set_property_at(Function::FUNCTION_TYPE_SLOT, Attr::from_type(cx, signature.into()));
    parse_vscale_range(p)?;
    parse_comdat(p, Function::COMDAT_SLOT)?;
    p.attr_dict_with_keyword()?;
    p.optional_region(&arguments).map(|body| p.add_region(body))
}

pub(super) fn print_function(p: &mut OpPrinter<'_, '_>, op: Function) {
    let ir = p.ir();
    let (linkage, convention) = (op.linkage(ir), op.cconv(ir));
    let words = [
        (linkage != Linkage::External).then(|| linkage.keyword()),
        visibility_word(op.visibility(ir)),
        unnamed_addr_word(op.unnamed_addr(ir)),
        (convention != CConv::C).then(|| convention.keyword()),
    ];
    print_head(p, &words, op.symbol_name(ir));

    let (signature, entry) = (op.signature(ir), op.body(ir).entry(ir));
    p.write("(");
    p.comma_separated(signature.inputs(ir).iter().enumerate(), |p, (index, &ty)| {
        let attributes = attributes_at(ir, *op, ARGUMENT_ATTRIBUTES, index);
        match entry {
            Some(entry) => p.argument(entry.argument(ir, index), attributes),
            None => print_attributed(p, ty, attributes),
        }
    });
    print_ellipsis(p, signature);
    p.write(")");
    if let Some(result) = signature.result(ir) {
        p.write(" -> ");
        print_result(p, *op, result);
    }
    if let Some(range) = op.vscale_range(ir).and_then(|range| Node::of(ir, range)) {
        p.write(" vscale_range(");
        p.comma_separated(range.fields(ir), |p, (_, bound)| p.attribute_without_type(bound));
        p.write(")");
    }
    print_comdat(p, op.comdat(ir));
    p.attr_dict_with_keyword(op, FUNCTION_SYNTAX);
    if entry.is_some() {
        p.write(" ");
        p.region(op.body(ir), RegionStyle::FULL.entry_arguments(false));
    }
}

/// The properties of a function that its syntax shows outside the dictionary.
const FUNCTION_SYNTAX: &[&str] = &[
    "sym_name",
    "function_type",
    "linkage",
    "CConv",
    "visibility_",
    "unnamed_addr",
    "vscale_range",
    "comdat",
    ARGUMENT_ATTRIBUTES,
    RESULT_ATTRIBUTES,
];

/// The type that a global has if `value` is a string.
fn string_type(cx: &Context, value: Option<Attr>) -> Option<Type> {
    Some(Array::new(cx, value?.as_bytes(cx)?.len() as u64, Type::I8).into())
}

/// `private constant @g(value) {attributes} : type { initializer }`.
pub(super) fn parse_global(p: &mut OpParser<'_, '_>) -> Result {
    let cx = p.context();
    parse_linking(p);
    parse_storage(p, Global::THREAD_LOCAL_SLOT);
    parse_flag(p, "constant", Global::CONSTANT_SLOT);
    p.symbol_name().map(|name| p.set_property_at(Global::SYM_NAME_SLOT, name))?;
    p.expect("(")?;
    let value = if p.peek(")") { None } else { Some(p.attribute()?) };
    p.set_property_at(Global::VALUE_SLOT, value);
    p.expect(")")?;
    parse_comdat(p, Global::COMDAT_SLOT)?;
    p.attr_dict()?;
    if p.property_at(Global::ADDR_SPACE_SLOT).is_none() {
        p.set_property_at(Global::ADDR_SPACE_SLOT, Attr::integer(cx, Type::I32, 0));
    }
    let ty = if p.eat(":") { Some(p.ty()?) } else { string_type(cx, value) };
    let ty = ty.ok_or_else(|| p.expected("`:` and a type, which only a string may leave out"))?;
    p.set_property_at(Global::GLOBAL_TYPE_SLOT, Attr::from_type(cx, ty));
    p.optional_region(&[]).map(|initializer| p.add_region(initializer))
}

pub(super) fn print_global(p: &mut OpPrinter<'_, '_>, op: Global) {
    let ir = p.ir();
    let words = [
        Some(op.linkage(ir).keyword()),
        visibility_word(op.visibility(ir)),
        op.thread_local(ir).then_some("thread_local"),
        unnamed_addr_word(op.unnamed_addr(ir)),
        op.constant(ir).then_some("constant"),
    ];
    print_head(p, &words, op.symbol_name(ir));
    p.write("(");
    op.value(ir).into_iter().for_each(|value| p.attribute(value));
    p.write(")");
    print_comdat(p, op.comdat(ir));
    let shown = [
        "sym_name",
        "global_type",
        "constant",
        "value",
        "linkage",
        "visibility_",
        "unnamed_addr",
        "thread_local_",
        "comdat",
    ];
    p.attr_dict(op, &shown);

    let (ty, initializer) = (op.global_type(ir), op.initializer(ir));
    if string_type(ir, op.value(ir)) != Some(ty) || !initializer.is_empty(ir) {
        p.write(" : ");
        p.ty(ty);
    }
    if !initializer.is_empty(ir) {
        p.write(" ");
        p.region(initializer, RegionStyle::FULL);
    }
}

/// `private thread_local @a {attributes} : type { initializer }`.
pub(super) fn parse_alias(p: &mut OpParser<'_, '_>) -> Result {
    let cx = p.context();
    parse_linking(p);
    parse_storage(p, Alias::THREAD_LOCAL_SLOT);
    p.symbol_name().map(|name| p.set_property_at(Alias::SYM_NAME_SLOT, name))?;
    p.attr_dict()?;
    p.expect(":")?;
    p.ty().map(|ty| p.set_property_at(Alias::ALIAS_TYPE_SLOT, Attr::from_type(cx, ty)))?;
    p.region(&[]).map(|initializer| p.add_region(initializer))
}

pub(super) fn print_alias(p: &mut OpPrinter<'_, '_>, op: Alias) {
    let ir = p.ir();
    let words = [
        Some(op.linkage(ir).keyword()),
        visibility_word(op.visibility(ir)),
        op.thread_local(ir).then_some("thread_local"),
        unnamed_addr_word(op.unnamed_addr(ir)),
    ];
    print_head(p, &words, op.symbol_name(ir));
    p.attr_dict(op, &["sym_name", "alias_type", "linkage", "visibility_", "unnamed_addr", "thread_local_"]);
    p.write(" : ");
    p.ty(op.alias_type(ir));
    p.write(" ");
    p.region(op.initializer(ir), RegionStyle::FULL);
}

/// `external hidden @f : !llvm.func<void ()>, !llvm.ptr @resolver`.
pub(super) fn parse_ifunc(p: &mut OpParser<'_, '_>) -> Result {
    let cx = p.context();
    parse_linking(p);
    parse_unnamed_addr(p);
    p.symbol_name().map(|name| p.set_property_at(IFunc::SYM_NAME_SLOT, name))?;
    for (before, slot) in [(":", IFunc::FUNCTION_TYPE_SLOT), (",", IFunc::RESOLVER_TYPE_SLOT)] {
        p.expect(before)?;
        p.ty().map(|ty| p.set_property_at(slot, Attr::from_type(cx, ty)))?;
    }
    p.attribute().map(|resolver| p.set_property_at(IFunc::RESOLVER_SLOT, resolver))?;
    p.attr_dict()
}

pub(super) fn print_ifunc(p: &mut OpPrinter<'_, '_>, op: IFunc) {
    let ir = p.ir();
    let words = [
        Some(op.linkage(ir).keyword()),
        visibility_word(op.visibility(ir)),
        unnamed_addr_word(Some(op.unnamed_addr(ir))),
    ];
    print_head(p, &words, op.symbol_name(ir));
    p.write(" : ");
    p.types([op.function_type(ir), op.resolver_type(ir)]);
    p.write(" ");
    p.attribute(op.resolver_attr(ir));
    let shown =
        ["sym_name", "i_func_type", "resolver", "resolver_type", "linkage", "visibility_", "unnamed_addr"];
    p.attr_dict(op, &shown);
}

//! The types and attributes of loaded dialects.

use std::sync::{Arc, OnceLock};

use smallvec::SmallVec;
use unbraid_ir::support::{
    DialectDef, Element, Interned, ParametricDef, ParametricDirective, ParametricFormat, Stripped,
};
use unbraid_ir::text::{Parser, Printer};
use unbraid_ir::{Attr, Context, ParametricName, Part, Result, Type};
use unbraid_spec::format::{self, Argument, Custom, Flavor, Subject, compile_parametric};
use unbraid_spec::{Form, Parametric, Syntax};

use super::elements::{Gap, Table};
use super::evaluate::{Scope, World};
use super::form::{fetch, store};
use super::value::Value;
use super::{Linker, leak};
use crate::hooks::{ParameterDirective, ParametricVerifier};

type Compiled = Vec<format::Element<format::ParametricDirective>>;

/// A type or an attribute whose syntax is known. Its definition has it as its one interface.
pub(super) struct Kind {
    pub(super) spec: &'static Parametric,
    /// Whether the IR holds it. If not, the registry has its own idea of it, and this one only spells it.
    pub(super) is_registered: bool,
    world: &'static World,
    compiled: Compiled,
    verify: Option<ParametricVerifier>,
    /// Kinds refer to each other, so these are set once all of them exist.
    def: OnceLock<&'static ParametricDef>,
    format: OnceLock<ParametricFormat>,
}

fn declared(cx: &Context, part: Part) -> Option<(ParametricName, &[Option<Attr>])> {
    match part {
        Part::Type(ty) => ty.declared(cx),
        Part::Attr(attr) => attr.declared(cx),
    }
}

fn kind_of(name: ParametricName) -> Option<&'static Kind> {
    name.interface::<&'static Kind>().copied()
}

fn parse(parser: &mut Parser<'_>, name: ParametricName) -> Result<Part> {
    let (cx, kind) = (parser.context(), kind_of(name).expect("a loaded definition has its kind"));
    let part = if kind.spec.name.is_type {
        Part::Type(kind.format().parse(parser, name.def())?)
    } else {
        Part::Attr(kind.format().parse(parser, name.def())?)
    };
    Scope::new(cx, kind.world, &|position| kind.parameter(cx, part, position)).check(&kind.spec.checks)?;
    kind.verify.as_ref().map_or(Ok(()), |verify| verify(cx, part)).map(|()| part)
}

fn print(printer: &mut Printer<'_>, part: Part) {
    let kind = declared(printer.context(), part).and_then(|(name, _)| kind_of(name));
    kind.expect("a loaded definition has its kind").format().print(printer, part);
}

/// Whether what follows the mnemonic of `kind` may be next.
pub(super) fn body_is_next(kind: Stripped, parser: &Parser<'_>) -> bool {
    let loaded = if let Stripped::Declared(def) = kind { kind_of(ParametricName::new(def)) } else { None };
    match loaded.and_then(|kind| kind.format().elements.iter().find(|it| !matches!(it, Element::Space))) {
        Some(Element::Literal(text)) => parser.peek(text.trim_ascii_start()),
        Some(Element::Attribute { syntax, .. }) => syntax.0.is_next(parser),
        _ => parser.peek("<"),
    }
}

impl Kind {
    pub(super) fn def(&self) -> &'static ParametricDef {
        self.def.get().expect("it is set when the kind is made")
    }

    fn format(&self) -> &ParametricFormat {
        self.format.get().expect("it is set before the dialect is registered")
    }

    pub(super) fn parameter<'a>(&self, cx: &Context, of: Part, position: usize) -> Option<Value<'a>> {
        let (_, slots) = declared(cx, of).filter(|&(name, _)| name == ParametricName::new(self.def()))?;
        let attr = slots.get(position)?.or_else(|| self.format().parameters[position].default?(cx));
        attr.map_or(Some(Value::Absent), |attr| fetch(cx, &self.spec.fields[position].form, attr))
    }

    /// The type or attribute whose first parameters are `arguments`.
    pub(super) fn make<'a>(&self, cx: &Context, arguments: &[Value<'_>]) -> Option<Value<'a>> {
        let parameters = self.spec.fields.iter().zip(self.format().parameters).enumerate();
        let slots = parameters.map(|(position, (field, definition))| {
            let Some(argument) = arguments.get(position) else {
                return (!definition.required).then_some(None);
            };
            let attr = store(cx, self.world, &field.form, argument)
                .filter(|&attr| (definition.accepts)(cx, attr))?;
            Some(Some(attr).filter(|&attr| definition.default.and_then(|default| default(cx)) != Some(attr)))
        });
        let slots = slots.collect::<Option<SmallVec<[_; 4]>>>()?;
        let made = if self.spec.name.is_type {
            Attr::from_type(cx, Type::intern(cx, self.def(), &slots))
        } else {
            Attr::intern(cx, self.def(), &slots)
        };
        let spelled = || self.world.constant(cx, &format!("{:#}", made.display(cx)));
        if self.is_registered { Some(made) } else { spelled() }.map(Value::Attr)
    }
}

/// The C++ type in `form` that has a syntax of its own, if there is one.
fn native(form: &Form) -> Option<&str> {
    match form {
        Form::Native(ty) => Some(ty),
        Form::List(item) | Form::Maybe(item) | Form::Between(_, item, _) => native(item),
        _ => None,
    }
}

impl Linker<'_> {
    /// Declares `spec`, unless it must be kept as text.
    pub(super) fn declare(
        &self,
        dialect: &'static DialectDef,
        spec: &'static Parametric,
        is_registered: bool,
    ) -> Result<&'static Kind, Gap> {
        let (name, compiled) = (spec.name.to_string(), self.compile(spec)?);
        let verify = self.hooks.parametric_verifiers.get(&name).cloned();
        let (def, format) = (OnceLock::new(), OnceLock::new());
        let kind: &'static Kind =
            leak(Kind { spec, is_registered, world: self.world, compiled, verify, def, format });
        let alias = |cx: &Context, part, alias: &mut String| {
            alias.push_str(declared(cx, part).map_or("", |(name, _)| name.mnemonic()));
        };
        kind.def.get_or_init(|| {
            leak(ParametricDef {
                dialect,
                mnemonic: &spec.name.mnemonic,
                interfaces: leak([leak(kind) as _]),
                parse,
                print,
                alias: (spec.has_alias && is_registered).then_some(alias),
                recursive: false,
            })
        });
        Ok(kind)
    }

    /// The format of `spec`, if all that it needs is here.
    fn compile(&self, spec: &Parametric) -> Result<Compiled, Gap> {
        let name = spec.name.to_string();
        let all =
            (0..spec.fields.len()).map(|it| Argument { subject: Subject::Field(it), is_reference: false });
        let whole = Custom { name, arguments: all.collect() };
        if self.parameter_directive(spec, &whole).is_ok() {
            return Ok(vec![format::Element::Directive(format::ParametricDirective::Custom(whole))]);
        }
        let Syntax::Format(text) = &spec.syntax else { return Err("the syntax is C++".to_owned()) };
        let compiled = compile_parametric(&spec.fields, text, Flavor::Ods).map_err(super::unusable)?;
        let (mut gaps, of) = (Vec::new(), |position: usize| native(&spec.fields[position].form));
        let mut visit = |element: &format::Element<_>| {
            let ty = match element {
                &format::Element::Attribute { field, .. } => of(field),
                format::Element::Directive(format::ParametricDirective::Struct(entries)) => {
                    entries.iter().find_map(|it| of(it.0))
                }
                format::Element::Directive(format::ParametricDirective::Custom(custom)) => {
                    return gaps.extend(self.parameter_directive(spec, custom).err());
                }
                _ => None,
            };
            gaps.extend(ty.map(|ty| format!("the syntax of `{ty}` is C++")));
        };
        compiled.iter().for_each(|element| element.walk(&mut visit));
        gaps.into_iter().next().map_or(Ok(compiled), Err)
    }

    fn parameter_directive(
        &self,
        spec: &Parametric,
        custom: &Custom,
    ) -> Result<Arc<ParameterDirective>, Gap> {
        let supplied = self.hooks.parameter_directives.get(&custom.name).cloned();
        let found = supplied.or_else(|| crate::directives::of_parametric(&spec.fields, custom).map(Arc::new));
        found.ok_or_else(|| format!("`custom<{}>` is C++", custom.name))
    }

    /// Gives `kind` its format, now that those that it names are declared.
    pub(super) fn complete(&self, kind: &'static Kind) {
        let fields = &kind.spec.fields;
        let directive = |directive: &_| match directive {
            format::ParametricDirective::Struct(entries) => {
                let entries =
                    entries.iter().map(|&(slot, style)| Ok((slot, self.syntax(&fields[slot], style)?)));
                Ok(ParametricDirective::Struct(entries.collect::<Result<Vec<_>, Gap>>()?.leak()))
            }
            format::ParametricDirective::Custom(custom) => {
                Ok(call(self.parameter_directive(kind.spec, custom)?, custom))
            }
        };
        let elements = Table { linker: self, fields, directive: &directive }.elements(&kind.compiled);
        kind.format.get_or_init(|| ParametricFormat {
            parameters: fields.iter().map(|field| self.property(field)).collect::<Vec<_>>().leak(),
            elements: elements.expect("a kind is declared only if its format has no gap"),
        });
    }
}

fn call(directive: Arc<ParameterDirective>, custom: &Custom) -> ParametricDirective {
    let slots = custom
        .arguments
        .iter()
        .filter_map(|it| if let Subject::Field(slot) = it.subject { Some(slot) } else { None });
    let (slots, directive) = (leak(slots.collect::<Vec<_>>()), leak(directive));
    let pick = move |all: &[Option<Attr>]| slots.iter().map(|&slot| all[slot]).collect::<SmallVec<[_; 4]>>();
    ParametricDirective::Custom {
        parse: leak(move |parser: &mut Parser<'_>, all: &mut [Option<Attr>]| {
            let mut own = pick(all);
            (directive.parse)(parser, &mut own)?;
            slots.iter().zip(own).for_each(|(&slot, attr)| all[slot] = attr);
            Ok(())
        }),
        print: leak(move |printer: &mut Printer<'_>, all: &[Option<Attr>]| {
            (directive.print)(printer, &pick(all))
        }),
    }
}

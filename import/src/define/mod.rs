//! Makes the model into the same tables that `dialect!` compiles to. They live as long as the process.
//!
//! What the registry has already stays as it is: a loaded dialect only adds what is missing.

mod custom;
mod elements;
mod evaluate;
mod form;
mod op;
mod op_format;
mod parametric;
mod value;

use std::fmt::Write;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;
use unbraid_ir::support::{DialectDef, Members, Stripped};
use unbraid_ir::{DialectName, DialectRegistry};
use unbraid_spec::{Check, Dialect, Expr, Field, Name, format};

use self::elements::Gap;
use self::evaluate::World;
use self::parametric::Kind;
use crate::hooks::Hooks;

/// A dialect that is ready to be registered.
#[derive(Debug)]
pub(crate) struct Defined {
    pub(crate) name: DialectName,
    /// What `--describe-dialect` prints.
    pub(crate) description: String,
}

struct Linker<'a> {
    world: &'static World,
    registry: &'a DialectRegistry,
    hooks: &'a Hooks,
}

fn leak<T>(value: T) -> &'static T {
    Box::leak(Box::new(value))
}

fn unusable(error: format::Error) -> Gap {
    error.message.lines().next().unwrap_or_default().to_owned()
}

pub(crate) fn define(dialects: Vec<Dialect>, registry: &DialectRegistry, hooks: &Hooks) -> Vec<Defined> {
    let linker = Linker { world: leak(World::default()), registry, hooks };
    let dialects: Vec<_> = dialects.leak().iter().map(|spec| linker.declare_dialect(spec)).collect();
    let kinds = || dialects.iter().flat_map(|dialect| &dialect.kinds).flatten();
    linker
        .world
        .kinds
        .get_or_init(|| kinds().map(|&kind| (kind.spec.name.clone(), kind)).collect::<FxHashMap<_, _>>());
    kinds().for_each(|kind| linker.complete(kind));
    dialects.iter().map(|dialect| linker.define_dialect(dialect)).collect()
}

/// A dialect whose types and attributes exist, and have no formats yet.
struct Declared {
    spec: &'static Dialect,
    def: &'static DialectDef,
    kinds: Vec<Result<&'static Kind, Gap>>,
}

impl Linker<'_> {
    fn declare_dialect(&self, spec: &'static Dialect) -> Declared {
        let compiled =
            self.registry.dialect(&spec.name).map(DialectName::def).filter(|def| def.loaded.is_none());
        let def = leak(DialectDef {
            loaded: Some(leak(OnceLock::new())),
            open: spec.is_open && compiled.is_none(),
            materialize_constant: self.hooks.constant_builders.get(&spec.name).copied(),
            ..DialectDef::new(&spec.name)
        });
        // The code of a compiled dialect relies on what it leaves undeclared being text.
        let is_settled = |name: &Name| {
            compiled.is_some_and(|it| it.open) || self.registry.parametric(&name.to_string()).is_some()
        };
        let kinds = spec.parametrics.iter().map(|it| self.declare(def, it, !is_settled(&it.name))).collect();
        Declared { spec, def, kinds }
    }

    fn define_dialect(&self, Declared { spec, def, kinds }: &Declared) -> Defined {
        let (mut ops, mut lines) = (Vec::new(), String::new());
        let mut list = |name: &dyn std::fmt::Display, gaps: &[String]| {
            _ = writeln!(lines, "{name}");
            gaps.iter().for_each(|gap| _ = writeln!(lines, "    {gap}"));
        };
        for op in &spec.ops {
            if self.registry.op(&op.name).is_some() {
                list(&op.name, &["not loaded: it is registered already".to_owned()]);
            } else {
                let (defined, gaps) = self.define(def, op);
                ops.push(defined);
                list(&op.name, &gaps);
            }
        }
        for (parametric, kind) in spec.parametrics.iter().zip(kinds) {
            let is_verified = self.hooks.parametric_verifiers.contains_key(&parametric.name.to_string());
            let gaps = match kind {
                Ok(kind) if !kind.is_registered => {
                    vec!["not loaded: its dialect is registered already".to_owned()]
                }
                Ok(_) => self
                    .unchecked(&parametric.fields, &parametric.checks)
                    .chain(parametric.gaps.iter().filter(|_| !is_verified).cloned())
                    .collect(),
                Err(gap) => vec![format!("kept as text: {gap}")],
            };
            list(&parametric.name, &gaps);
        }
        let members = |is_type| {
            let own =
                kinds.iter().flatten().filter(|kind| kind.is_registered && kind.spec.name.is_type == is_type);
            &*own.map(|kind| kind.def()).collect::<Vec<_>>().leak()
        };
        let with_syntax = ops.iter().filter(|op| op.parse.is_some()).count();
        let description = format!(
            "Dialect `{}`: {} ops loaded, {with_syntax} with a custom form\n\n{lines}",
            spec.name,
            ops.len()
        );
        def.loaded.inspect(|loaded| {
            _ = loaded.set(Members { ops: ops.leak(), types: members(true), attributes: members(false) })
        });
        Defined { name: DialectName::new(def), description }
    }

    fn stripped(&self, name: &Name) -> Stripped {
        let own = self.world.kind(name).filter(|kind| kind.is_registered).map(Kind::def);
        match own.or_else(|| self.registry.parametric(&name.to_string()).map(|name| name.def())) {
            Some(def) => Stripped::Declared(def),
            None => Stripped::Text(name.dialect.clone().leak(), name.mnemonic.clone().leak()),
        }
    }

    /// Says which constraints and defaults hold something unknown.
    fn unchecked(&self, fields: &[Field], checks: &[Check]) -> impl Iterator<Item = String> + use<> {
        let mut gaps = Vec::new();
        let mut note = |what: &dyn Fn() -> String, expr: &Expr| {
            if !self.world.can_compute(expr) {
                let code =
                    expr.first_native().map(|code| code.split_whitespace().collect::<Vec<_>>().join(" "));
                gaps.push(match code {
                    Some(code) => format!("{} needs C++: {}", what(), &code[..code.floor_char_boundary(100)]),
                    None => format!("{} needs a type or an attribute that is not loaded", what()),
                });
            }
        };
        for field in fields {
            note(&|| format!("the constraint of {}", field.describe()), &field.constraint);
            field
                .default
                .iter()
                .for_each(|default| note(&|| format!("the default of {}", field.describe()), default));
        }
        checks.iter().for_each(|check| {
            note(
                &|| format!("the check \"{}\"", check.message.trim_start_matches("failed to verify that ")),
                &check.holds,
            )
        });
        gaps.into_iter()
    }
}

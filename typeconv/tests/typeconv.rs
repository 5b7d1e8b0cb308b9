//! Tests of type converters, through the public API.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use unbraid_ir::builtin::Module;
use unbraid_ir::{Attr, Build, Builder, Context, InsertPoint, Ir, OpName, OpState, Type, TypeKind, Value};
use unbraid_typeconv::{OneToNTypeConverter, TypeConverter, TypeRule, display_types};

fn create(b: &mut Builder<'_>, name: &str, operands: &[Value], ty: Type) -> Value {
    b.create(OpState::new(OpName::get(b, name)).operands(operands).results(&[ty])).result(b)
}

fn tuples() -> OneToNTypeConverter {
    OneToNTypeConverter::new().aggregate_matching(
        |cx, ty| ty.as_tuple(cx).map(Vec::from),
        |b, ty, fields| Ok(create(b, "t.make", fields, ty)),
        |b, value, index| {
            let ty = value.ty(b).as_tuple(b).ok_or("not a tuple")?[index];
            Ok(create(b, &format!("t.get{index}"), &[value], ty))
        },
    )
}

/// The names of the ops that `build` makes.
fn built(cx: &Context, build: impl FnOnce(&mut Builder<'_>)) -> Vec<String> {
    let mut ir = Ir::new(cx);
    let body = Module::new(&mut ir).body(&ir);
    build(&mut Builder::new(&mut ir, InsertPoint::End(body)));
    body.ops(&ir).map(|op| op.name(&ir).as_str(&ir).to_owned()).collect()
}

#[test]
fn rules_are_asked_newest_first_and_may_decline_or_reject() {
    let (cx, mut types) = (Context::new(), TypeConverter::new());
    assert!(types.convert_type(&cx, Type::I8).unwrap_err().message().contains("no rule takes `i8`"));
    types.add_conversion(|_, _| Ok(Type::F32));
    types.add_conversion(|_, ty| match ty {
        Type::I8 => Ok(TypeRule::from([])),
        Type::I16 => Err("too odd".into()),
        _ => Ok(TypeRule::Declined),
    });
    assert_eq!(types.convert_type(&cx, Type::I8).unwrap(), []);
    assert_eq!(types.convert_type(&cx, Type::I16).unwrap_err().message(), "cannot convert `i16`: too odd");
    assert_eq!(types.convert_to_one(&cx, Type::I32).unwrap(), Type::F32);
    assert!(types.convert_to_one(&cx, Type::I8).is_err());
    assert!(types.is_legal(&cx, Type::F32) && !types.is_legal(&cx, Type::I16));
    assert!(!types.is_legal_signature(&cx, Type::function(&cx, &[Type::F32], &[Type::I32])));
}

#[test]
fn a_type_is_asked_about_once_in_each_context() {
    let (calls, mut types) = (Arc::new(AtomicUsize::new(0)), TypeConverter::new());
    let counter = Arc::clone(&calls);
    types.add_conversion(move |cx, ty| {
        counter.fetch_add(1, Ordering::Relaxed);
        Ok(ty.as_tuple(cx).map(Vec::from))
    });
    for field in [Type::I1, Type::I8, Type::I16] {
        let cx = Context::new();
        (0..3)
            .for_each(|_| assert_eq!(types.convert_type(&cx, Type::tuple(&cx, &[field])).unwrap(), [field]));
    }
    assert_eq!(calls.load(Ordering::Relaxed), 3);
}

#[test]
fn attributes_within_types_have_rules_of_their_own() {
    let (cx, mut types) = (Context::new(), TypeConverter::identity());
    types.add_type_attribute_conversion(|cx, _, attr| match attr.as_str(cx) {
        Some("shared") => Ok(Some(Attr::integer(cx, Type::I64, 3))),
        Some(_) => Err("no such space".into()),
        None => Ok(None),
    });
    types.add_conversion(|cx, ty| {
        let TypeKind::MemRef { shape: Some(shape), element, memory_space: Some(space), .. } = ty.kind(cx)
        else {
            return Ok(None);
        };
        Ok(cx.convert_type_attribute(ty, space)?.map(|space| Type::memref(cx, shape, element, Some(space))))
    });
    let memref = |space| Type::memref(&cx, &[2], Type::I8, Some(space));
    let numbered = memref(Attr::integer(&cx, Type::I64, 3));
    assert_eq!(types.convert_type(&cx, memref(Attr::string(&cx, "shared"))).unwrap(), [numbered]);
    assert!(
        types.is_legal(&cx, numbered) && types.convert_type(&cx, memref(Attr::string(&cx, "odd"))).is_err()
    );
}

#[test]
fn one_level_gives_nesting_offsets_and_both_materializations() {
    let (cx, types) = (Context::new(), tuples());
    let (empty, pair) = (Type::tuple(&cx, &[]), Type::tuple(&cx, &[Type::I8, Type::I16]));
    let nested = Type::tuple(&cx, &[Type::I1, empty, pair]);
    let leaves = [Type::I1, Type::I8, Type::I16];
    assert_eq!(types.convert_type(&cx, nested).unwrap(), leaves);
    assert_eq!([0, 1, 2].map(|field| types.fields(&cx, nested).unwrap().range(field)), [0..1, 1..1, 1..3]);
    let function = Type::function(&cx, &[nested], &[empty]);
    assert_eq!(types.convert_type(&cx, function).unwrap(), [Type::function(&cx, &leaves, &[])]);

    let names = built(&cx, |b| {
        let whole = create(b, "x.make", &[], nested);
        let pieces = types.materialize_target(b, &leaves, &[whole], nested).unwrap().unwrap();
        assert_eq!(types.materialize_source(b, nested, &pieces).unwrap().unwrap().ty(b), nested);
        assert_eq!(types.materialize_source(b, nested, &pieces[1..]).unwrap(), None);
    });
    assert_eq!(names, ["x.make", "t.get0", "t.get2", "t.get0", "t.get1", "t.make", "t.make", "t.make"]);
}

#[test]
fn a_hook_that_declines_leaves_nothing_behind() {
    let mut types = TypeConverter::identity();
    types.add_source_materialization(|b, ty, _| Ok(Some(create(b, "x.older", &[], ty))));
    types.add_source_materialization(|b, ty, _| Ok(Some(create(b, "x.newer", &[], ty)).filter(|_| false)));
    assert_eq!(built(&Context::new(), |b| _ = types.materialize_source(b, Type::I8, &[])), ["x.older"]);
}

#[test]
fn a_very_deep_type_takes_little_stack() {
    let (cx, types) = (Context::new(), tuples());
    let deep = (0..20_000).fold(Type::I8, |inner, _| Type::tuple(&cx, &[inner]));
    assert_eq!(types.convert_type(&cx, deep).unwrap(), [Type::I8]);
    let names = built(&cx, |b| {
        let leaf = create(b, "x.make", &[], Type::I8);
        types.materialize_source(b, deep, &[leaf]).unwrap().unwrap();
    });
    assert_eq!(names.len(), 20_001);
}

#[test]
fn a_rule_that_recurses_for_ever_is_stopped() {
    let (cx, mut types) = (Context::new(), TypeConverter::new());
    types.add_conversion(|cx, ty| cx.convert_types(&[Type::tuple(cx, &[ty])]));
    assert!(types.convert_type(&cx, Type::I8).unwrap_err().message().contains("limit"));
}

#[test]
fn a_million_pieces_are_allowed_and_the_limit_moves() {
    let (cx, mut types) = (Context::new(), tuples());
    let wide = Type::tuple(&cx, &[Type::tuple(&cx, &[Type::I8; 1000]); 1000]);
    assert_eq!(types.convert_type(&cx, wide).unwrap().len(), 1_000_000);
    assert!(types.convert_types(&cx, &[wide; 17]).unwrap_err().message().contains("limit"));
    assert!(
        types
            .set_piece_limit(999_999)
            .convert_type(&cx, wide)
            .unwrap_err()
            .message()
            .contains("limit of 999999")
    );
    assert!(display_types(&cx, [wide; 3]).len() < 250);
}

#[test]
fn only_a_rule_that_never_settles_applies_once() {
    let (cx, mut types) = (Context::new(), tuples());
    types.add_conversion(|_, ty| {
        Ok(match ty {
            Type::F32 => Some([Type::F32, Type::I1]),
            Type::I128 => Some([Type::I64; 2]),
            Type::I64 => Some([Type::I32; 2]),
            _ => None,
        })
    });
    let all = [Type::F32, Type::function(&cx, &[Type::F32], &[]), Type::I128, Type::I8];
    assert_eq!(all.map(|ty| types.applies_once(&cx, ty)), [true, true, false, false]);
}

use unbraid_ir::{Context, DataLayout, Ir, Type, text};

fn declared(attributes: &str) -> unbraid_ir::Result<DataLayout> {
    let mut ir = Ir::new(&Context::new());
    let module = text::parse(&mut ir, "input", &format!("module attributes {{{attributes}}} {{}}"))?;
    DataLayout::of(&ir, *module)
}

fn room(layout: &DataLayout, ty: &str) -> Option<(u64, u64)> {
    let cx = Context::new();
    let ty = text::parse_type(&cx, ty).unwrap();
    layout.size(&cx, ty).zip(layout.alignment(&cx, ty))
}

#[test]
fn the_default_is_what_c_does_on_a_64_bit_host() {
    for (ty, expected) in [
        ("i1", Some((1, 1))),
        ("i24", Some((4, 4))),
        ("i200", Some((32, 16))),
        ("f80", Some((16, 16))),
        ("index", Some((8, 8))),
        ("complex<f32>", Some((8, 4))),
        ("tuple<>", Some((0, 1))),
        ("tuple<i8, tuple<i64, i8>, i16>", Some((32, 8))),
        ("vector<3xf32>", Some((16, 16))),
        ("vector<16xi1>", Some((2, 2))),
        ("vector<5x3xf32>", Some((80, 16))),
        ("vector<[4]xf32>", None),
        ("tuple<i8, tensor<2xi8>>", None),
        ("vector<4611686018427387904x4xi64>", None),
    ] {
        assert_eq!(room(&DataLayout::default(), ty), expected, "{ty}");
    }
}

#[test]
fn both_spellings_of_a_small_target_are_read() {
    for attributes in [
        r#"llvm.data_layout = "E-m:e-p:32:32-p270:64:64-f64:32:64-n8:16:32-S128""#,
        r#"dlti.dl_spec = #dlti.dl_spec<index = 32, i64 = dense<[32, 64]> : vector<2xi64>,
           #dlti.dl_entry<f64, dense<32> : vector<2xi64>>, "dlti.endianness" = "big">"#,
    ] {
        let layout = declared(attributes).unwrap();
        assert_eq!((layout.index_width(), layout.is_big_endian()), (32, true));
        assert_eq!(room(&layout, "tuple<i8, i64, index, f64>"), Some((24, 4)));
    }
}

#[test]
fn a_senseless_entry_is_an_error_at_the_module() {
    let error = declared(r#"llvm.data_layout = "e-i64:0""#).unwrap_err();
    assert!(error.message().contains("`i64:0` is no size") && error.position().is_some(), "{error}");
    assert!(declared("dlti.dl_spec = #dlti.dl_spec<index = 0>").is_err());
}

#[test]
fn a_type_is_measured_once_however_often_it_occurs() {
    let cx = Context::new();
    let doubled = (0..50).fold(Type::I8, |ty, _| Type::tuple(&cx, &[ty, ty]));
    assert_eq!(DataLayout::default().size(&cx, doubled), Some(1 << 50));
    let deep = (0..50_000).fold(Type::I16, |ty, _| Type::tuple(&cx, &[ty]));
    assert_eq!(DataLayout::default().size(&cx, deep), Some(2));
}

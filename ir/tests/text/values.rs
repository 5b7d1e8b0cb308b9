//! Making and taking apart floats, elements and nested parts.

use unbraid_ir::{Attr, Context, FloatKind, Part, Type, text};

#[test]
fn f32_converts_as_the_hardware_does() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..20_000 {
        let narrow = f32::from_bits(rng.u32(..));
        let wide = f64::from_bits(f64::from(narrow).to_bits() ^ (rng.u64(..8) << 26));
        if !narrow.is_nan() && !wide.is_nan() {
            assert_eq!(
                FloatKind::F32.bits_to_f64(narrow.to_bits().into()).to_bits(),
                f64::from(narrow).to_bits()
            );
            assert_eq!(FloatKind::F32.bits_from_f64(wide), (wide as f32).to_bits().into());
        }
    }
}

#[test]
fn every_number_of_a_narrow_format_survives_f64() {
    use FloatKind::*;
    let narrow = [F4E2M1FN, F6E2M3FN, F6E3M2FN, F8E3M4, F8E4M3, F8E4M3FN, F8E4M3FNUZ, F8E4M3B11FNUZ];
    for kind in narrow.into_iter().chain([F8E5M2, F8E5M2FNUZ, F8E8M0FNU, F16, BF16]) {
        for bits in 0..1 << kind.width() {
            let (value, back) = (kind.bits_to_f64(bits), kind.bits_from_f64(kind.bits_to_f64(bits)));
            assert!(
                if value.is_nan() { kind.bits_to_f64(back).is_nan() } else { back == bits },
                "{kind:?} {bits:#x}"
            );
        }
    }
}

#[test]
fn elements_are_taken_apart_and_put_together() {
    let cx = Context::new();
    for (text, count, is_splat) in [
        ("dense<[[1, -2], [3, 4]]> : tensor<2x2xi3000>", 4, false),
        ("dense<(1.0, 2.0)> : tensor<3xcomplex<f80>>", 3, true),
        ("dense<[true, false]> : vector<2xi1>", 2, false),
        ("dense<[\"a\", \"a\"]> : tensor<2x!a.s>", 2, true),
        ("dense<> : tensor<0xf32>", 0, false),
    ] {
        let attr = text::parse_attribute(&cx, text).unwrap();
        let elements: Vec<Attr> = attr.elements(&cx).unwrap().collect();
        assert_eq!((elements.len(), attr.as_splat(&cx).is_some()), (count, is_splat));
        assert_eq!(Attr::dense(&cx, attr.ty(&cx).unwrap(), &elements), attr);
    }
}

fn lower_index(cx: &Context, part: Part) -> Result<Part, ()> {
    Ok(match part {
        Part::Type(Type::INDEX) => Part::Type(Type::I64),
        Part::Type(ty) => Part::Type(ty.map_parts(cx, |part| lower_index(cx, part))?),
        Part::Attr(attr) => Part::Attr(attr.map_parts(cx, |part| lower_index(cx, part))?),
    })
}

#[test]
fn parts_are_mapped_through_types_and_attributes() {
    let cx = Context::new();
    let text = "[1 : index, {a = ($) -> tensor<2x$, [memref<*xvector<2x$>, {b = $}>]>}, loc(fused<$>[\"a\"]), #a.b : $]";
    let [before, after] =
        ["index", "i64"].map(|ty| text::parse_attribute(&cx, &text.replace('$', ty)).unwrap());
    assert_eq!(lower_index(&cx, Part::Attr(before)), Ok(Part::Attr(after)));
    assert_eq!(before.map_parts(&cx, |_| Err("refused")), Err("refused"));
}

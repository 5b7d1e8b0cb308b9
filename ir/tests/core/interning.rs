//! Equal attributes have one handle and different ones do not, however they are made.

use unbraid_ir::*;

#[test]
fn short_arrays_keep_their_identity() {
    let cx = &Context::new();
    let items = [0, 1, 126, 127, 128, -1, i32::MIN.into()];
    let mut arrays = vec![vec![]];
    for _length in 0..=5 {
        for values in &arrays {
            // The second call for an element type finds a recent hit.
            for element in [Type::I32, Type::I32, Type::I64, Type::I64] {
                let general = Attr::new(cx, AttrKind::DenseArray { element, values });
                assert_eq!(Attr::dense_array(cx, element, values), general, "{values:?}");
            }
        }
        arrays = arrays.iter().flat_map(|values| items.map(|item| [values, &[item][..]].concat())).collect();
    }
}

#[test]
fn types_are_not_taken_for_arrays() {
    let cx = &Context::new();
    let arrays = [&[][..], &[0], &[1]].map(|values| (values, Attr::dense_array(cx, Type::I32, values)));
    for width in 1..2000 {
        let ty = Type::integer(cx, width);
        assert_eq!(Attr::from_type(cx, ty), Attr::new(cx, AttrKind::Type(ty)));
        assert!(arrays.iter().all(|&(values, array)| Attr::dense_array(cx, Type::I32, values) == array));
    }
}

//! The strides of memref types.

use unbraid_dialects::memref::strides_and_offset;
use unbraid_ir::{Context, Type, text};

const ANY: i64 = Type::DYNAMIC;

fn strides(ty: &str) -> Option<(Vec<i64>, i64)> {
    let cx = Context::new();
    strides_and_offset(&cx, text::parse_type(&cx, ty).unwrap())
}

fn strides_of_map(results: &str) -> Option<(Vec<i64>, i64)> {
    strides(&format!("memref<8x8xi8, affine_map<(d0, d1)[s0] -> ({results})>>"))
}

#[test]
fn plain_layouts() {
    assert_eq!(strides("memref<i8>"), Some((vec![], 0)));
    assert_eq!(strides("memref<2x?x3x4xi8>"), Some((vec![ANY, 12, 4, 1], 0)));
    assert_eq!(strides("memref<2x2xi8, strided<[?, -1], offset: 5>>"), Some((vec![ANY, -1], 5)));
    assert_eq!(strides("memref<*xi8>"), None);
    assert_eq!(strides("tensor<2xi8>"), None);
}

#[test]
fn affine_layouts() {
    assert_eq!(strides_of_map("d0 * 16 + d1 - 3"), Some((vec![16, 1], -3)));
    assert_eq!(strides_of_map("-d0 - d1 * 2 + s0"), Some((vec![-1, -2], ANY)));
    assert_eq!(strides_of_map("d1 * s0"), Some((vec![0, ANY], 0)));
    assert_eq!(strides_of_map("d0 floordiv 2 + d1"), None);
    assert_eq!(strides_of_map("d1, d0"), None);
}

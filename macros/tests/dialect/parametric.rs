//! Declared types, attributes, enums and flags.

use expect_test::expect;
use renamed::text::{parse_attribute, parse_type};
use renamed::{AttrValue, Type};

use crate::context;
use crate::demo::{Access, Align, Array, Bits, Layout, Order, Overflow, Ptr, Record, Struct, Token};

#[test]
fn types_print_as_they_parse() {
    let cx = context();
    for text in [
        "!demo.token",
        "!demo.struct<>",
        "!demo.struct<i32, !demo.struct<f32>>",
        "!demo.ptr<f32>",
        "!demo.ptr<f32, 3>",
        "!demo.arr<4 x i8>",
        "!demo.pair<i1, !demo.ptr<i1>>",
        "!demo.record<packed \"r\"[1, -2]>",
        "!demo.bits<4>",
        "!demo.range<1>",
        "!demo.range<1 to 5>",
    ] {
        assert_eq!(parse_type(&cx, text).unwrap().display(&cx).to_string(), text);
    }
}

#[test]
fn attributes_print_as_they_parse() {
    let cx = context();
    for text in [
        "#demo.align<4>",
        "#demo.linkage<weak>",
        "#demo.overflow<none>",
        "#demo.overflow<nsw, nuw>",
        "#demo.layout<order = tile, stride = 2, dense = true, align = <8>>",
    ] {
        assert_eq!(parse_attribute(&cx, text).unwrap().display(&cx).to_string(), text);
    }
}

#[test]
fn what_is_built_equals_what_is_parsed() {
    let cx = &context();
    let parsed = |text| parse_type(cx, text).unwrap();
    assert_eq!(*Token::new(cx), parsed("!demo.token"));
    assert_eq!(*Ptr::new(cx, Type::F32, 0), parsed("!demo.ptr<f32, 0>"));
    assert_eq!(*Bits::new(cx, 32), parsed("!demo.bits<4>"));
    assert_eq!(*Record::new(cx, None, false, &[]), parsed("!demo.record<[]>"));
    let layout = parse_attribute(cx, "#demo.layout<dense = false, order = column_major>").unwrap();
    assert_eq!(*Layout::new(cx, Order::ColumnMajor, None, false, None), layout);
}

#[test]
fn parameters_are_read_back() {
    let cx = &context();
    let ty: Type = Struct::new(cx, &[Type::I1, Type::F64]).into();
    assert_eq!(ty.cast::<Struct>(cx).unwrap().fields(cx), [Type::I1, Type::F64]);
    assert!(!ty.is::<Ptr>(cx));

    let record = Record::new(cx, Some("r"), true, &[7]);
    assert_eq!((record.name(cx), record.packed(cx), record.shape(cx)), (Some("r"), true, &[7][..]));
    assert_eq!(Align::from_attr(cx, *Align::new(cx, u32::MAX)).unwrap().bytes(cx), u32::MAX);
}

#[test]
fn try_new_runs_the_verifier() {
    let cx = &context();
    assert_eq!(Array::try_new(cx, 2, Type::I8).unwrap(), Array::new(cx, 2, Type::I8));
    assert_eq!(Array::try_new(cx, 0, Type::I8).unwrap_err().message(), "an array is not empty");
}

#[test]
fn bad_text_is_refused() {
    crate::check_errors(
        r#"
        "test.t"() {a = !demo.arr<0 x i8>} : () -> ()
        "test.t"() {a = !demo.pair<i1, i1>} : () -> ()
        "test.t"() {a = !demo.ptr<f32, 4294967296>} : () -> ()
        "test.t"() {a = #demo.layout<stride = 1>} : () -> ()
        "test.t"() {a = #demo.layout<order = tile, order = tile>} : () -> ()
        "test.t"() {a = #demo.layout<order = tile, stride = >} : () -> ()
        "test.t"() {a = #demo.layout<step = 1>} : () -> ()
        "test.t"() {a = #demo.linkage<none>} : () -> ()
        "#,
        expect![[r#"
            17: an array is not empty
            32: `second` must be a `!demo.ptr`
            32: 4294967296 is out of range for `u32`
            29: needs the parameter `order`, an i32 that stands for `row_major`, `column_major`, `tile`, `unknown`
            44: this parameter is given twice
            53: expected an integer, found `>`
            30: expected one of the parameters `order`, `stride`, `dense`, `align`, found `step`
            31: expected one of `private`, `weak`
        "#]],
    );
}

#[test]
fn enums_have_keywords_and_numbers() {
    assert_eq!(Order::ALL.iter().map(|order| order.value()).collect::<Vec<_>>(), [0, 1, 7, -1]);
    assert_eq!(Order::from_keyword("column_major"), Some(Order::ColumnMajor));
    assert_eq!((Order::from_value(7), Order::from_value(2)), (Some(Order::Tiled), None));
    assert_eq!(Order::Tiled.to_string(), "tile");
}

#[test]
fn flags_are_sets() {
    let cx = &context();
    let all = Access::READ | Access::WRITE | Access::RUN;
    assert_eq!(
        format!("{all} {} {:?}", all.without(Access::READ), Overflow::NONE),
        "data|run write|run Overflow(none)"
    );
    assert!(all.contains(Access::DATA) && (Access::READ & Access::RUN).is_empty());
    assert_eq!((Access::from_bits(all.bits()), Access::from_bits(4)), (Some(all), None));
    assert_eq!(Access::from_attr(cx, Access::to_attr(cx, all)), Some(all));
}

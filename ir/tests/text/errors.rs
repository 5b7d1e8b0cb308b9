//! Bad text gets a located error, and leaves nothing behind.

use expect_test::expect;
use unbraid_ir::{Change, Edit, Ir, text};

use crate::support::{holding, new_ir, refusal, reprint};

#[test]
fn bad_types_and_attributes_are_explained() {
    let attributes = [
        "tupel<i1>",
        "tuple<i1 i8>",
        "i16777216",
        "complex<index>",
        "vector<0xi8>",
        "vector<?xi8>",
        "tensor<2xtuple<>>",
        "tensor<*xi8, 1>",
        "tensor<99999999999999999999xi8>",
        "memref<2xi8, strided<[1, 1]>>",
        "memref<2xi8, 1, 1>",
        "memref<2xi8, [1]>",
        "256 : i8",
        "128 : si8",
        "-1 : ui8",
        "1.5 : i8",
        "1 : f32",
        "0x10000 : f16",
        "1 : none",
        r#""\q""#,
        "{a, b, a}",
        "@1",
        "array<i3: 1>",
        "dense<[1, 2]> : tensor<3xi8>",
        "dense<[[1], [2, 3]]> : tensor<2x2xi8>",
        "dense<[1, [2]]> : tensor<2xi8>",
        "dense<1> : tensor<?xi8>",
        "dense<\"0x0102\"> : tensor<3xi8>",
        "sparse<[[2]], [1]> : tensor<2xi8>",
        "[distinct[0]<1>, distinct[0]<2>]",
        "affine_map<(i, i) -> ()>",
        "affine_map<(i) -> (i * i)>",
        "affine_map<(i) -> (j)>",
        "loc(nowhere)",
        "#missing",
        "#a.b<(]>",
    ];
    let refusals = attributes.map(|attribute| format!("{attribute}\n    {}", refusal(&holding(attribute))));
    expect![[r#"
        tupel<i1>
            1:14: expected an attribute, found `tupel`; did you mean `tuple`?
        tuple<i1 i8>
            1:23: expected `>`, found `i8`
        i16777216
            1:14: this integer type is wider than the limit of 16777215 bits
        complex<index>
            1:22: `index` cannot be the element type of a complex
        vector<0xi8>
            1:21: the dimensions of a vector must be static and positive
        vector<?xi8>
            1:21: the dimensions of a vector must be static and positive
        tensor<2xtuple<>>
            1:23: `tuple<>` cannot be the element type of a tensor
        tensor<*xi8, 1>
            1:27: an unranked tensor cannot have an encoding
        tensor<99999999999999999999xi8>
            1:21: expected a dimension below 2^63, found `99999999999999999999xi8`
        memref<2xi8, strided<[1, 1]>>
            1:27: this layout has 2 dimensions, but the memref has 1
        memref<2xi8, 1, 1>
            1:27: expected a layout, which comes before the memory space
        memref<2xi8, [1]>
            1:27: a memory space is an integer, a string, a dictionary or a dialect's attribute
        256 : i8
            1:14: 256 is out of range for `i8`
        128 : si8
            1:14: 128 is out of range for `si8`
        -1 : ui8
            1:14: -1 is out of range for `ui8`
        1.5 : i8
            1:14: expected an integer, found a float
        1 : f32
            1:14: expected a float, found an integer; write `1.0`
        0x10000 : f16
            1:14: 0x10000 has more bits than `f16`
        1 : none
            1:14: a number cannot have the type `none`
        "\q"
            1:15: unknown escape; a string may hold \", \\, \n, \t and bytes such as \0D
        {a, b, a}
            1:21: duplicate key "a" in this dictionary
        @1
            1:15: expected a letter, `_` or a string after `@`, found `1`
        array<i3: 1>
            1:20: a dense array holds `i1`, or integers or floats of whole bytes
        dense<[1, 2]> : tensor<3xi8>
            1:20: lists of shape [2] cannot be the elements of `tensor<3xi8>`
        dense<[[1], [2, 3]]> : tensor<2x2xi8>
            1:31: the lists of these elements differ in length or depth
        dense<[1, [2]]> : tensor<2xi8>
            1:25: the lists of these elements differ in length or depth
        dense<1> : tensor<?xi8>
            1:25: elements need a type with a static shape, not `tensor<?xi8>`
        dense<"0x0102"> : tensor<3xi8>
            1:20: 2 bytes cannot be the elements of `tensor<3xi8>`
        sparse<[[2]], [1]> : tensor<2xi8>
            1:21: an index lies outside `tensor<2xi8>`
        [distinct[0]<1>, distinct[0]<2>]
            1:40: `distinct[0]` already refers to `1 : i64`
        affine_map<(i, i) -> ()>
            1:29: redefinition of `i`
        affine_map<(i) -> (i * i)>
            1:35: this is not affine: one side of `*` must hold no dimension
        affine_map<(i) -> (j)>
            1:33: `j` is neither a dimension nor a symbol here
        loc(nowhere)
            1:18: expected a location, found `nowhere`
        #missing
            1:14: the alias `#missing` is not defined
        #a.b<(]>
            1:20: unbalanced brackets: expected `)`, found `]`"#]]
    .assert_eq(&refusals.join("\n"));
}

#[test]
fn bad_structure_is_explained() {
    let inputs = [
        r#""a.b"(%x) : (i1) -> ()"#,
        r#""a.b"() ({ %x = "a.b"() : () -> i1 }) : () -> () "a.b"(%x) : (i1) -> ()"#,
        r#"%x = "a.b"() : () -> i1 %x = "a.b"() : () -> i1"#,
        r#"%x = "a.b"() : () -> i1 "a.b"(%x) : (i8) -> ()"#,
        r#""a.b"(%x) : (i8) -> () %x = "a.b"() : () -> i1"#,
        r#"%x:2 = "a.b"() : () -> (i1, i1) "a.b"(%x#2) : (i1) -> ()"#,
        r#"%x, %y = "a.b"() : () -> i1"#,
        r#""a.b"() : (i1) -> ()"#,
        r#""a.b"() : i1"#,
        r#""a.b"()[^x] : () -> ()"#,
        r#""a.b"() ({ ^x: ^x: }) : () -> ()"#,
        r#""a.b"() : () -> () loc(#never)"#,
        "\"a.b\"()\n\"a.b\"() : () -> ()",
        "\"\"() : () -> ()",
        "!t = i1\n!t = i1",
        "#a.b = 1",
        "{-# other: {} #-}",
    ];
    expect![[r#"
        1:7: `%x` is not defined in this scope
        1:56: `%x` is not defined in this scope
        1:25: `%x` is defined twice
        1:31: `%x` is used as `i8`, but its type is `i1`
        1:7: `%x` is used as `i8`, but its type is `i1`
        1:39: `%x` has no result #2: it names only 2
        1:1: `a.b` has 1 results here, but the names before `=` stand for 2
        1:11: there are 0 operands, but 1 types for them
        1:11: expected a function type such as `(i32) -> i32`, found `i1`
        1:9: `^x` is not defined in this region
        1:16: `^x` is defined twice
        1:24: the alias `#never` is not defined
        1:8: expected `:`, found `"a.b"`
        1:1: the name of an op must be text, and not empty
        2:1: redefinition of the alias `!t`
        1:1: the name of an alias cannot hold a `.`, which marks a dialect's name
        1:5: expected `dialect_resources` or `external_resources`, found `other`"#]]
    .assert_eq(&inputs.map(refusal).join("\n"));
}

#[test]
fn an_error_shows_its_line_and_its_notes() {
    let error = reprint("%x = \"é\"() : () -> i1\n\"é\"() : () -> () \"a.b\"(%x) : (i8) -> ()").unwrap_err();
    expect![[r#"
        in.mlir:2:25: error: `%x` is used as `i8`, but its type is `i1`
        "é"() : () -> () "a.b"(%x) : (i8) -> ()
                               ^
        in.mlir:1:1: note: it gets that type here
        %x = "é"() : () -> i1
        ^"#]]
    .assert_eq(&error.to_string());
}

#[test]
fn a_file_that_is_cut_anywhere_says_so() {
    let whole = r#"module @m attributes {a.b = dense<[1, 2]> : tensor<2xi8>, a.c = #a.b<"x">} {
  toy.scope(%arg0: tuple<index, !toy.list<f32>>) {
    "a.b"(%arg0) : (tuple<index, !toy.list<f32>>) -> () loc(callsite("a" at unknown))
  }
}"#;
    for end in "module ".len()..whole.len() {
        let message = refusal(&whole[..end]);
        assert!(message.contains("end of file"), "{message} for {}", &whole[..end]);
    }
}

#[test]
fn a_refused_file_leaves_no_op_and_no_block() {
    let input = r#"%a = "a.b"(%never) : (i1) -> i1
        "a.b"() ({ ^e(%x: i1): "a.c"(%a, %y) : (i1, i1) -> () "a.c"()[^next] ({ %y = "a.d"(%x) : (i1) -> i1 oops"#;
    let (mut ir, mut left) = (new_ir(), Vec::new());
    let mut listener = |_: &Ir, change| {
        left.extend(matches!(change, Change::OpInserted(_) | Change::BlockInserted(_)).then_some(change));
    };
    ir.with_listener(&mut listener, |ir| text::parse(ir, "in.mlir", input).err().ok_or("it was read"))
        .unwrap();
    assert_eq!(left, []);
}

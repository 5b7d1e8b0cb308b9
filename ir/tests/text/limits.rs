//! Deep input works on a small stack, and past a limit the refusal names it.

use expect_test::expect;
use unbraid_ir::text::ParseOptions;

use crate::support::{holding, new_ir, refusal, reprint};

fn nest(open: &str, inside: &str, close: &str, depth: usize) -> String {
    [&open.repeat(depth), inside, &close.repeat(depth)].concat()
}

fn nests(depth: usize) -> [String; 9] {
    let chain: String = (0..depth).map(|n| format!("#a{} = #a.b<#a{n}>\n", n + 1)).collect();
    [
        nest("\"a.b\"() ({\n", "", "}) : () -> ()\n", depth),
        nest("toy.scope() {\n", "", "}\n", depth),
        holding(&nest("tuple<", "", ">", depth)),
        holding(&nest("(", "i1", ") -> i1", depth)),
        holding(&nest("[", "", "]", depth)),
        holding(&nest("{a = ", "1", "}", depth)),
        holding(&format!("loc({})", nest("\"a\"(", "\"b\"", ")", depth - 10))),
        holding(&format!("affine_map<() -> ({})>", nest("(", "1", ")", depth))),
        format!("#a0 = 0\n{chain}{}", holding(&format!("#a{depth}"))),
    ]
}

fn on_a_small_stack(test: fn()) {
    std::thread::Builder::new().stack_size(2 << 20).spawn(test).unwrap().join().unwrap();
}

#[test]
fn ten_thousand_levels_are_read_and_written() {
    on_a_small_stack(|| {
        for input in nests(10_000) {
            let output = reprint(&input).unwrap();
            assert!(output.len() < 20 * input.len(), "{} bytes for {}", output.len(), &input[..40]);
            assert!(reprint(&output).unwrap() == output, "{}", &input[..40]);
        }
    });
}

#[test]
fn two_hundred_thousand_levels_are_refused() {
    on_a_small_stack(|| {
        for input in nests(200_000) {
            let error = reprint(&input).unwrap_err().to_string();
            assert!(error.contains("limit") && error.len() < 1000, "{error}");
        }
    });
}

#[test]
fn each_limit_can_be_changed() {
    let mut options = ParseOptions::default();
    (options.max_region_depth, options.max_type_depth) = (2, 4);
    (options.max_integer_digits, options.max_wide_element_bytes) = (3, 100);
    let inputs: [fn(usize) -> String; 4] = [
        |n| nest("module {", "", "}", n),
        |n| format!("#a = {}", nest("[[", "", "]]", n)),
        |n| holding(&"9".repeat(n + 1)),
        |n| holding(&format!("array<i400: {}1>", "1, ".repeat(n - 1))),
    ];
    let messages = inputs.map(|input| {
        options.parse(&mut new_ir(), "in.mlir", input(2)).unwrap();
        options.parse(&mut new_ir(), "in.mlir", input(3)).unwrap_err().message().to_owned()
    });
    expect![[r#"
        regions nest deeper than the limit of 2; raise `max-region-depth` to read this
        types or attributes nest deeper than the limit of 4; raise `max-type-depth` to read this
        this integer has more digits than the limit of 3; raise `max-integer-digits` to read this
        wide elements take more bytes than the limit of 100; raise `max-wide-element-bytes` to read this"#]]
    .assert_eq(&messages.join("\n"));
}

#[test]
fn huge_widths_and_shapes_take_little_room() {
    for attribute in [
        "-1 : i16777215",
        "dense<1> : tensor<9223372036854775807x9223372036854775807xi64>",
        "dense<-1> : tensor<1000000xi16777215>",
        "sparse<[[1, 2]], 3> : tensor<4000000000x4000000000xi8>",
    ] {
        assert!(reprint(&holding(attribute)).unwrap().contains(attribute));
    }
    assert!(refusal(&holding("dense<\"0x01\"> : tensor<9223372036854775807xi1>")).contains("1 bytes cannot"));
    assert!(
        refusal(&holding(&format!("dense<{}> : tensor<1xi8>", nest("[", "1", "]", 200_000)))).len() < 200
    );
    assert!(
        refusal(&holding(&format!("affine_map<(i, j) -> ({}i)>", "i + j + ".repeat(1000)))).contains("limit")
    );
}

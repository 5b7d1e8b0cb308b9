//! Aliases: those that MLIR gives, those that opaque texts mention, and those that keep the output small.

use expect_test::expect;

use crate::support::{check, holding, read, reprint};

#[test]
fn maps_sets_and_long_tuples_are_named_as_mlir_names_them() {
    let long = format!("tuple<{}memref<2xi8, affine_map<(d0) -> (1)>>>", "i1, ".repeat(16));
    check(
        &[
            &long,
            "affine_set<(d0) : (d0 >= 0)>",
            "affine_map<(d0) -> (2)>",
            "distinct[4]<1>",
            "affine_map<(d0) -> (1)>",
        ]
        .map(holding)
        .concat(),
        expect![[r##"
            #distinct = distinct[0]<1 : i64>
            #map = affine_map<(d0) -> (1)>
            #map1 = affine_map<(d0) -> (2)>
            #set = affine_set<(d0) : (d0 >= 0)>
            !tuple = tuple<i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, memref<2xi8, #map>>
            module {
              "a.b"() {a = !tuple} : () -> ()
              "a.b"() {a = #set} : () -> ()
              "a.b"() {a = #map1} : () -> ()
              "a.b"() {a = #distinct} : () -> ()
              "a.b"() {a = #map} : () -> ()
            }
        "##]],
    );
}

#[test]
fn what_an_opaque_text_mentions_survives_under_its_name() {
    check(
        r#"
        !int = i32
        #map = affine_map<(d0) -> (d0 + 1)>
        #same = #map
        #scope = #a.scope<id = distinct[7]<>, "not #map">
        "a.b"() {
          a = affine_map<() -> ()>,
          b = #a.b<#scope, #map, #same, #undefined, #a.c<!int>, (!int)->!int>,
          c = distinct[7]<>,
          d = i32
        } : () -> ()"#,
        expect![[r#"
            !int = i32
            #map1 = affine_map<() -> ()>
            #map = affine_map<(d0) -> (d0 + 1)>
            #same = #map
            #scope = #a.scope<id = distinct[0]<>, "not #map">
            #b = #a.b<#scope, #map, #same, #undefined, #a.c<!int>, (!int)->!int>
            module {
              "a.b"() {a = #map1, b = #b, c = distinct[0]<>, d = i32} : () -> ()
            }
        "#]],
    );
}

#[test]
fn a_location_that_an_attribute_mentions_is_defined_before_it() {
    let (ir, module) =
        read("#here = loc(\"f\":1:2)\n\"a.b\"() {a = #a.b<#here>} : () -> () loc(fused[#here, \"x\"])");
    expect![[r##"
        #here = loc("f":1:2)
        #b = #a.b<#here>
        module {
          "a.b"() {a = #b} : () -> () loc(#loc2)
        } loc(#loc)
        #loc = loc("in.mlir":0:0)
        #loc1 = loc("x")
        #loc2 = loc(fused[#here, #loc1])
    "##]]
    .assert_eq(&module.display(&ir).locations(true).to_string());
}

/// `link` doubles the alias `$` sixty times over `first`.
fn doubling(sigil: char, first: &str, link: &str) -> String {
    let links =
        (0..60).map(|n| format!("{sigil}x{} = {}\n", n + 1, link.replace('$', &format!("{sigil}x{n}"))));
    format!("{sigil}x0 = {first}\n{}{}", links.collect::<String>(), holding(&format!("{sigil}x60")))
}

#[test]
fn output_is_proportional_to_input() {
    let wide = format!("!wide = (i8) -> ({}i8)\n{}", "i8, ".repeat(2000), holding("[!wide]").repeat(2000));
    let long = format!("#long = \"{}\"\n{}", "x".repeat(20_000), holding("{b = #long}").repeat(2000));
    let inputs = [
        doubling('!', "i8", "tuple<$, $>"),
        doubling('!', "i8", "($) -> ($)"),
        doubling('!', "i8", "!toy.list<$, $>"),
        doubling('!', "i8", "!a.b<$, $>"),
        doubling('#', "1", "[$, {a = $}]"),
        doubling('#', "loc(\"f\")", "loc(callsite($ at $))"),
        wide,
        long,
    ];
    for input in inputs {
        let output = reprint(&input).unwrap();
        assert!(output.len() < 3 * input.len() + 100_000, "{} bytes for {}", output.len(), &input[..40]);
        assert_eq!(reprint(&output).unwrap(), output);
    }
}

#[test]
fn a_huge_type_is_cut_short_in_a_message() {
    let (ir, module) = read(&doubling('!', "i8", "tuple<$, $>"));
    let op = module.body(&ir).first_op(&ir).unwrap();
    let ty = op.attribute(&ir, "a").unwrap().as_type(&ir).unwrap();
    for text in [ty.display(&ir).to_string(), op.display(&ir).summary(true).to_string()] {
        assert!(text.len() < 500 && text.contains("tuple<tuple<") && text.ends_with("..."), "{text}");
    }
    assert!(op.display(&ir).to_string().len() < 100_000);
}

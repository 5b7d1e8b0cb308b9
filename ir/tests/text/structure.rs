//! Ops, regions, blocks and the names of values, in generic form.

use std::io;

use expect_test::expect;
use unbraid_ir::text::{self, ParseOptions};

use crate::support::{check, new_ir, read, refusal};

#[test]
fn values_and_blocks_may_be_used_before_they_are_defined() {
    check(
        r#"
        "a.use"(%pair#1, %last) : (i8, i16) -> ()
        %pair:2, %last = "a.define"() <{p = 1 : i8}> ({
          "a.br"()[^exit, ^exit] : () -> ()
        ^dead(%x: i1):
          "a.br"()[^late] : () -> ()
        ^exit:
          "a.end"(%pair) : (i1) -> ()
        ^late:
          "a.end"() : () -> ()
        }, {}, { ^empty: }) {tag} : () -> (i1, i8, i16)
        "a.odd"() <[1]> : () -> ()"#,
        expect![[r#"
            module {
              "a.use"(%0#1, %0#2) : (i8, i16) -> ()
              %0:3 = "a.define"() <{p = 1 : i8}> ({
                "a.br"()[^bb2, ^bb2] : () -> ()
              ^bb1(%1: i1):  // no predecessors
                "a.br"()[^bb3] : () -> ()
              ^bb2:  // 2 preds: ^bb0, ^bb0
                "a.end"(%0#0) : (i1) -> ()
              ^bb3:  // pred: ^bb1
                "a.end"() : () -> ()
              }, {
              }, {
              ^bb0:
              }) {tag} : () -> (i1, i8, i16)
              "a.odd"() <[1]> : () -> ()
            }
        "#]],
    );
}

#[test]
fn sibling_regions_share_numbers_except_in_generic_form() {
    let region = r#""a.f"() ({ ^entry(%a: i1): %b = "a.g"(%a) : (i1) -> i1 }) : () -> ()"#;
    let (ir, module) = read(&format!("{region}\n{region}"));
    expect![[r#"
        module {
          "a.f"() ({
          ^bb0(%arg0: i1):
            %0 = "a.g"(%arg0) : (i1) -> i1
          }) : () -> ()
          "a.f"() ({
          ^bb0(%arg0: i1):
            %0 = "a.g"(%arg0) : (i1) -> i1
          }) : () -> ()
        }
        "builtin.module"() ({
          "a.f"() ({
          ^bb0(%arg1: i1):
            %1 = "a.g"(%arg1) : (i1) -> i1
          }) : () -> ()
          "a.f"() ({
          ^bb0(%arg0: i1):
            %0 = "a.g"(%arg0) : (i1) -> i1
          }) : () -> ()
        }) : () -> ()
    "#]]
    .assert_eq(&format!("{}{}", module.display(&ir), module.display(&ir).generic(true)));
}

#[test]
fn only_a_file_that_is_one_module_gets_no_other() {
    check(
        "",
        expect![[r#"
        module {
        }
    "#]],
    );
    check(
        "module @m attributes {a.b} {}",
        expect![[r#"
        module @m attributes {a.b} {
        }
    "#]],
    );
    check(
        "module {}\nmodule {}",
        expect![[r#"
        module {
          module {
          }
          module {
          }
        }
    "#]],
    );
}

#[test]
fn locations_are_positions_unless_they_are_written() {
    let input = "\"a.b\"() ({\n^e(%a: i1, %b: i1 loc(#late)):\n  \"a.c\"() : () -> () loc(#late)\n}) : () -> ()\n#late = loc(\"x\")";
    let (mut ir, mut options) = (new_ir(), ParseOptions::default());
    options.first_line = 10;
    let module = options.parse(&mut ir, "part.mlir", input).unwrap();
    expect![[r##"
        #loc2 = loc("part.mlir":11:4)
        #loc3 = loc("x")
        module {
          "a.b"() ({
          ^bb0(%arg0: i1 loc("part.mlir":11:4), %arg1: i1 loc("x")):
            "a.c"() : () -> () loc(#loc3)
          }) : () -> () loc(#loc1)
        } loc(#loc)
        #loc = loc("part.mlir":0:0)
        #loc1 = loc("part.mlir":10:1)
    "##]]
    .assert_eq(&module.display(&ir).locations(true).to_string());
}

#[test]
fn a_nested_op_is_written_without_those_around_it() {
    let (ir, module) = read(
        r#"%x = "a.x"() : () -> i1
        %y = "a.y"(%x) ({ "a.z"(%x) {m = affine_map<(d0) -> (0)>} : (i1) -> () }) : (i1) -> i1"#,
    );
    let op = module.body(&ir).last_op(&ir).unwrap();
    expect![[r#"
        %0 = "a.y"(%outer0) ({
          "a.z"(%outer0) {m = affine_map<(d0) -> (0)>} : (i1) -> ()
        }) : (i1) -> i1
        %0 = "a.y"(%outer0) ({...}) : (i1) -> i1"#]]
    .assert_eq(&format!("{}\n{}", op.display(&ir), op.display(&ir).summary(true)));
}

#[test]
fn resources_travel_with_their_attributes() {
    check(
        r#"
        "a.b"() {a = dense_resource<used> : tensor<1xi8>, b = #a.b<dense_resource<inner> : tensor<1xi8>>, c = "{-#"} : () -> ()
        {-#
          external_resources: { reproducer: { pipeline: "cse", "dry run": true } },
          dialect_resources: { builtin: { unused: "0x01000000", inner: "0x0100000006", used: "0x0100000005" } }
        #-}"#,
        expect![[r##"
            #b = #a.b<dense_resource<inner> : tensor<1xi8>>
            module {
              "a.b"() {a = dense_resource<used> : tensor<1xi8>, b = #b, c = "{-#"} : () -> ()
            }

            {-#
              dialect_resources: {
                builtin: {
                  inner: "0x0100000006",
                  used: "0x0100000005"
                }
              },
              external_resources: {
                reproducer: {
                  pipeline: "cse",
                  "dry run": true
                }
              }
            #-}
        "##]],
    );
}

#[test]
fn files_that_are_merged_keep_their_blobs_and_aliases_apart() {
    use unbraid_ir::{Edit, InsertPoint};
    let file = |n: u8| {
        format!(
            "#n = {n}\n\"a.b\"() {{a = dense_resource<k> : tensor<1xi8>, b = #a.b<#n, distinct[0]<>>}} : () -> ()\n\
             {{-# dialect_resources: {{ builtin: {{ k: \"0x010000000{n}\" }} }} #-}}"
        )
    };
    let (mut ir, first) = read(&file(1));
    let second = text::parse(&mut ir, "second.mlir", &file(2)).unwrap();
    let (op, end) = (second.body(&ir).first_op(&ir).unwrap(), InsertPoint::End(first.body(&ir)));
    ir.move_op(op, end);
    expect![[r##"
        #n = 1 : i64
        #attr = 2 : i64
        #b = #a.b<#n, distinct[0]<>>
        #b1 = #a.b<#attr, distinct[1]<>>
        module {
          "a.b"() {a = dense_resource<k> : tensor<1xi8>, b = #b} : () -> ()
          "a.b"() {a = dense_resource<k_1> : tensor<1xi8>, b = #b1} : () -> ()
        }

        {-#
          dialect_resources: {
            builtin: {
              k: "0x0100000001",
              k_1: "0x0100000002"
            }
          }
        #-}
    "##]]
    .assert_eq(&first.display(&ir).to_string());
}

/// Counts what it is given, and fails once it has had `capacity` bytes.
#[derive(Default)]
struct Disk {
    bytes: Vec<u8>,
    writes: usize,
    capacity: usize,
}

impl io::Write for Disk {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writes += 1;
        if self.bytes.len() >= self.capacity {
            Err(io::ErrorKind::StorageFull.into())
        } else {
            self.bytes.write(bytes)
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn output_is_streamed_and_stops_at_the_first_error() {
    let (ir, module) = read(&"\"a.b\"() : () -> ()\n".repeat(20_000));
    let mut roomy = Disk { capacity: usize::MAX, ..Disk::default() };
    module.display(&ir).write_to(&mut roomy).unwrap();
    assert_eq!(roomy.bytes, module.display(&ir).to_string().as_bytes());
    assert!((3..20).contains(&roomy.writes));

    let mut full = Disk { capacity: 1, ..Disk::default() };
    assert_eq!(module.display(&ir).write_to(&mut full).unwrap_err().kind(), io::ErrorKind::StorageFull);
    assert_eq!(full.writes, 2);
}

#[test]
fn a_signature_that_only_starts_like_the_last_one_is_read_in_full() {
    let input = r#"%0 = "a.b"() : () -> i1
                   %1 = "a.b"() : () -> i16
                   %2 = "a.b"() : () -> i16
                   loc("here")
                   %3 = "a.b"() : () -> !a.t
                   %4 = "a.b"() : () -> !a.t<1>"#;
    let (ir, module) = read(input);
    let types: Vec<_> =
        module.body(&ir).ops(&ir).map(|op| op.result(&ir).ty(&ir).display(&ir).to_string()).collect();
    assert_eq!(types, ["i1", "i16", "i16", "!a.t", "!a.t<1>"]);
}

#[test]
fn a_property_cannot_be_given_twice_in_any_spelling() {
    let input = r#""builtin.module"() <{sym_name = "a", "sym_name" = "a"}> ({}) : () -> ()"#;
    assert_eq!(refusal(input), r#"1:38: duplicate key "sym_name" in this dictionary"#);
}

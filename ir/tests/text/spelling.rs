//! Every builtin type and attribute is spelled as MLIR spells it.

use std::io::Write;
use std::process::{Command, Stdio};

use unbraid_ir::{Context, text};

use crate::support::{holding, reprint};

/// One case a line: what is read, then `=>` and what is written, unless that is the same.
const CASES: &str = r#"
i0
si7
ui16777215
index
none
tuple<>
tuple < i1 , tuple<f16> > => tuple<i1, tuple<f16>>
complex<bf16>
() -> ()
(i1) -> (i8) => (i1) -> i8
(i1, i8) -> (() -> i1)
vector<f32>
vector<2x[4]xindex>
tensor<0x4xf32>
tensor<? x 4 x complex<f32>, "sparse"> => tensor<?x4xcomplex<f32>, "sparse">
tensor<*xvector<2xi1>>
memref<*xf32, 1>
memref<2xf32, 0> => memref<2xf32>
memref<2xf32, 1 : i32>
memref<2xf32, affine_map<(i) -> (i)>, #gpu.address_space<private>> => memref<2xf32, #gpu.address_space<private>>
memref<2x?xmemref<i8>, strided<[?, -1], offset: ?>, "far">
strided<[], offset: 0> => strided<[]>
!a.b
!a.b<(i32) -> "}>", [{x}]>
!a<b<c>> => !a.b<c>
!a<"b">
#a<b c>
#a.b<> : i8
1 => 1 : i64
255 : i8 => -1 : i8
0xFF : ui8 => 255 : ui8
1 : i1 => true
1 : ui1
-9223372036854775808 : index
-170141183460469231731687303715884105729 : i200
1.5 => 1.500000e+00 : f64
-0.0 : f16 => -0.000000e+00 : f16
0.7 : f32 => 0.699999988 : f32
0.1 : f80 => 0.100000000000000005551 : f80
0.1 : f128 => 0.100000000000000005551115123125782702 : f128
16777216.0 : f32 => 0x4B800000 : f32
1.17549435E-38 : f32
4.9e-324 => 4.940660e-324 : f64
1.0e400 => 0x7FF0000000000000 : f64
0x7FC00001 : f32
1.0e10 : f8E4M3FN => 0x7F : f8E4M3FN
1.0e10 : f4E2M1FN => 6.000000e+00 : f4E2M1FN
-0.0 : f8E5M2FNUZ => 0.000000e+00 : f8E5M2FNUZ
0.0 : f8E8M0FNU => 5.877470e-39 : f8E8M0FNU
"\n\t\"\\é\00" => "\0A\09\22\\\C3\A9\00"
"typed" : i32
[1, 2.0, 3 : i32, 0x7FF0000000000000 : f64, unit, []] => [1, 2.000000e+00, 3 : i32, 0x7FF0000000000000 : f64, unit, []]
{z, "a b" = 1, "m" = unit} => {"a b" = 1 : i64, m, z}
@"a"::@"b c" => @a::@"b c"
array<i64>
array<i1: true, false>
array<ui8: 255>
array<i128: -1, 18446744073709551616>
array<f32: 1.0> => array<f32: 1.000000e+00>
dense<[[1, 2], [3, 4]]> : tensor<2x2xi8>
dense<[7, 7]> : vector<2xindex> => dense<7> : vector<2xindex>
dense<[1, 0]> : tensor<2xi1> => dense<[true, false]> : tensor<2xi1>
dense<"0x05"> : tensor<3xi1> => dense<[true, false, true]> : tensor<3xi1>
dense<"0x0100FFFF"> : tensor<2xi16> => dense<[1, -1]> : tensor<2xi16>
dense<[(1, 2), (3, -4)]> : tensor<2xcomplex<i8>> => dense<[(1,2), (3,-4)]> : tensor<2xcomplex<i8>>
dense<["a>", "b"]> : tensor<2x!a.s>
dense<[[], []]> : tensor<2x0xi8> => dense<> : tensor<2x0xi8>
dense_resource<absent> : tensor<2xi8>
sparse<> : tensor<2xi8>
sparse<[[0, 1], [1, 0]], [5, 6]> : tensor<2x2xi8>
sparse<[[1, 1]], [1]> : tensor<2x2xi8> => sparse<1, 1> : tensor<2x2xi8>
distinct[9]<> => distinct[0]<>
affine_map<() -> ()>
affine_map<(i, j)[n] -> (n + j + 2 + i - 3, 2 * i * 3)> => affine_map<(d0, d1)[s0] -> (d1 + s0 + d0 - 1, d0 * 6)>
affine_map<(i) -> (i - i floordiv 4 * 4, (i * 8 + 3) mod 4)> => affine_map<(d0) -> (d0 mod 4, 3)>
affine_map<(i, j) -> ((i * 4 + j) floordiv 4, -(i + j))> => affine_map<(d0, d1) -> (d0 + d1 floordiv 4, -(d0 + d1))>
affine_map<() -> (-7 floordiv 2, -7 ceildiv 2, -7 mod 2)> => affine_map<() -> (-4, -3, 1)>
affine_set<(i)[n] : (i <= n, i == 3)> => affine_set<(d0)[s0] : (-d0 + s0 >= 0, d0 - 3 == 0)>
affine_set<(d0) : ()> => affine_set<(d0) : (0 == 0)>
loc("f":1) => loc("f":1:0)
loc("f":1:2 to :5)
loc("f":1:2 to 3:4)
loc(callsite("a"("f":1:2) at unknown))
loc(fused["a", unknown, "a", fused["b", "c"]]) => loc(fused["a", "b", "c"])
loc(fused["a"]) => loc("a")
loc(fused<"why">[]) => loc(fused<"why">[unknown])
"#;

fn cases() -> impl Iterator<Item = (&'static str, &'static str)> {
    CASES.trim().lines().map(|line| line.split_once(" => ").unwrap_or((line, line)))
}

#[test]
fn each_case_is_written_as_listed() {
    let cx = Context::new();
    for (input, expected) in cases() {
        let attr = text::parse_attribute(&cx, input).unwrap();
        assert_eq!(attr.display(&cx).to_string(), expected);
        assert!(input.starts_with("distinct") || text::parse_attribute(&cx, expected).is_ok(), "{expected}");
    }
}

#[test]
fn more_than_a_hundred_elements_are_written_in_hexadecimal() {
    let cx = Context::new();
    let attr =
        text::parse_attribute(&cx, &format!("dense<[{}0]> : tensor<101xi1>", "1, ".repeat(100))).unwrap();
    let written = attr.display(&cx).to_string();
    assert_eq!(written, format!("dense<\"0x{}0F\"> : tensor<101xi1>", "FF".repeat(12)));
    assert_eq!(text::parse_attribute(&cx, &written), Ok(attr));
}

#[test]
#[ignore = "needs MLIR 22"]
fn mlir_writes_the_cases_alike() {
    let input: String = cases().map(|(input, _)| holding(input)).collect();
    let mut command = Command::new("mlir-opt-22");
    command.arg("--allow-unregistered-dialect").stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let theirs = String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap();
    assert_eq!(reprint(&input).unwrap().trim_end(), theirs.trim_end());
}

// A case above 2^64 was printed in a form that mlir-opt cannot read.
// has: 36893488147419103237
func.func @f(%x: i128) {
  "cf.switch"(%x)[^a, ^b] <{case_operand_segments = array<i32: 0>, case_values = dense<36893488147419103237> : vector<1xi128>, operandSegmentSizes = array<i32: 1, 0, 0>}> : (i128) -> ()
^a:
  return
^b:
  return
}

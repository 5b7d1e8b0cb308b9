"memref.global"() <{constant, initial_value = dense<[[1, 2], [3, 4]]> : tensor<2x2xi64>, sym_name = "x", sym_visibility = "private", type = memref<2x2xi64, strided<[1, 2]>>}> : () -> ()
"func.func"() <{function_type = () -> i64, sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = 0 : index}> : () -> index
  %1 = "arith.constant"() <{value = 1 : index}> : () -> index
  %2 = "memref.get_global"() <{name = @x}> : () -> memref<2x2xi64, strided<[1, 2]>>
  %3 = "memref.load"(%2, %0, %1) : (memref<2x2xi64, strided<[1, 2]>>, index, index) -> i64
  "func.return"(%3) : (i64) -> ()
}) : () -> ()

// @main folds the results of most kinds of op that are lowered into one number.

memref.global "private" constant @table : memref<2x3xi64> = dense<[[1, 2, 3], [4, 5, 6]]>
memref.global "private" @cell : memref<i64> = dense<7>

func.func @mix(%total: i64, %value: i64) -> i64 {
  %factor = arith.constant 1000003 : i64
  %scaled = arith.muli %total, %factor : i64
  %sum = arith.addi %scaled, %value : i64
  return %sum : i64
}

func.func @divisions(%x: i64, %y: i64) -> i64 {
  %up = arith.ceildivsi %x, %y : i64
  %down = arith.floordivsi %x, %y : i64
  %unsigned = arith.ceildivui %x, %y : i64
  %signed:2 = arith.mulsi_extended %x, %y : i64
  %wide:2 = arith.mului_extended %x, %y : i64
  %sum, %carry = arith.addui_extended %x, %y : i64, i1
  %0 = arith.extui %carry : i1 to i64
  %1 = call @mix(%0, %up) : (i64, i64) -> i64
  %2 = call @mix(%1, %down) : (i64, i64) -> i64
  %3 = call @mix(%2, %unsigned) : (i64, i64) -> i64
  %4 = call @mix(%3, %signed#1) : (i64, i64) -> i64
  %5 = call @mix(%4, %wide#1) : (i64, i64) -> i64
  %6 = call @mix(%5, %sum) : (i64, i64) -> i64
  return %6 : i64
}

func.func @rotate(%z: complex<f64>) -> (complex<f64>, i1) {
  %w = complex.constant [0.5, -2.0] : complex<f64>
  %0 = complex.mul %z, %w : complex<f64>
  %1 = complex.mul %0, %z : complex<f64>
  %2 = complex.div %1, %w : complex<f64>
  %3 = complex.add %2, %2 : complex<f64>
  %4 = complex.sub %3, %z : complex<f64>
  %5 = complex.add %4, %w : complex<f64>
  %before = complex.re %z : complex<f64>
  %after = complex.re %5 : complex<f64>
  %differs = arith.cmpf une, %before, %after : f64
  return %5, %differs : complex<f64>, i1
}

func.func @forget(%m: memref<?x3xi64>) -> memref<*xi64> {
  %unranked = memref.cast %m : memref<?x3xi64> to memref<*xi64>
  return %unranked : memref<*xi64>
}

func.func @corner(%m: memref<2x3xi64>) -> i64 attributes {llvm.bareptr} {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %value = memref.load %m[%c1, %c2] : memref<2x3xi64>
  return %value : i64
}

func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %two = arith.constant 2 : i64
  %minus_seven = arith.constant -7 : i64
  %divisions = constant @divisions : (i64, i64) -> i64
  %a = call_indirect %divisions(%minus_seven, %two) : (i64, i64) -> i64
  %b = call @divisions(%a, %minus_seven) : (i64, i64) -> i64

  %table = memref.get_global @table : memref<2x3xi64>
  %heap = memref.alloc(%c2) {alignment = 64} : memref<?x3xi64>
  memref.copy %table, %heap : memref<2x3xi64> to memref<?x3xi64>
  %unranked = call @forget(%heap) : (memref<?x3xi64>) -> memref<*xi64>
  %rank = memref.rank %unranked : memref<*xi64>
  %columns = memref.dim %unranked, %c1 : memref<*xi64>
  %strided = memref.cast %unranked : memref<*xi64> to memref<?x?xi64, strided<[?, ?], offset: ?>>
  %c = scf.for %dimension = %c0 to %rank step %c1 iter_args(%outer = %b) -> i64 {
    %size = memref.dim %strided, %dimension : memref<?x?xi64, strided<[?, ?], offset: ?>>
    %inner = scf.for %column = %c0 to %size step %c1 iter_args(%total = %outer) -> i64 {
      %value = memref.load %strided[%dimension, %column] : memref<?x?xi64, strided<[?, ?], offset: ?>>
      %next = func.call @mix(%total, %value) : (i64, i64) -> i64
      scf.yield %next : i64
    }
    scf.yield %inner : i64
  }

  %stack = memref.alloca() : memref<2x3xi64>
  memref.store %c, %stack[%c1, %c2] : memref<2x3xi64>
  %is_wide = arith.cmpi ugt, %columns, %c2 : index
  %chosen = arith.select %is_wide, %stack, %table : memref<2x3xi64>
  %d = call @corner(%chosen) : (memref<2x3xi64>) -> i64
  memref.dealloc %unranked : memref<*xi64>

  %cell = memref.get_global @cell : memref<i64>
  %seven = memref.load %cell[] : memref<i64>
  %real = arith.sitofp %seven : i64 to f64
  %z = complex.create %real, %real : complex<f64>
  %turned, %differs = call @rotate(%z) : (complex<f64>) -> (complex<f64>, i1)
  cf.assert %differs, "the number should have moved"
  %e = scf.index_switch %columns -> f64
  case 3 {
    %im = complex.im %turned : complex<f64>
    scf.yield %im : f64
  }
  default {
    scf.yield %real : f64
  }
  %bits = arith.bitcast %e : f64 to i64
  %result = call @mix(%d, %bits) : (i64, i64) -> i64
  return %result : i64
}

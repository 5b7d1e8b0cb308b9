func.func @constants(%i: index) -> (tensor<2xi32>, tensor<1x2xi32>, i32, tensor<2xi32>, index, index) {
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %pair = tensor.from_elements %one, %two : tensor<2xi32>
  %row = tensor.expand_shape %pair [[0, 1]] output_shape [1, 2] : tensor<2xi32> into tensor<1x2xi32>
  %second = tensor.extract %pair[%c1] : tensor<2xi32>
  %ones = tensor.splat %one : tensor<4000000000xi32>
  %some = tensor.extract_slice %ones[%i] [2] [1] : tensor<4000000000xi32> to tensor<2xi32>
  %size = tensor.dim %row, %c1 : tensor<1x2xi32>
  %rank = tensor.rank %pair : tensor<2xi32>
  return %pair, %row, %second, %some, %size, %rank : tensor<2xi32>, tensor<1x2xi32>, i32, tensor<2xi32>, index, index
}

func.func @elements(%a: f32, %b: f32, %i: index, %t: tensor<4xf32>) -> (f32, f32, index, tensor<2xf32>, tensor<4xf32>) {
  %c1 = arith.constant 1 : index
  %pair = tensor.from_elements %a, %b : tensor<2xf32>
  %second = tensor.extract %pair[%c1] : tensor<2xf32>
  %with = tensor.insert %a into %t[%i] : tensor<4xf32>
  %again = tensor.extract %with[%i] : tensor<4xf32>
  %squares = tensor.generate {
  ^bb0(%x: index):
    %square = arith.muli %x, %x : index
    tensor.yield %square : index
  } : tensor<8xindex>
  %square = tensor.extract %squares[%i] : tensor<8xindex>
  %row = tensor.expand_shape %pair [[0, 1, 2]] output_shape [1, 2, 1] : tensor<2xf32> into tensor<1x2x1xf32>
  %flat = tensor.collapse_shape %row [[0, 1, 2]] : tensor<1x2x1xf32> into tensor<2xf32>
  %all = tensor.splat %a : tensor<2x2xf32>
  %four = tensor.collapse_shape %all [[0, 1]] : tensor<2x2xf32> into tensor<4xf32>
  return %second, %again, %square, %flat, %four : f32, f32, index, tensor<2xf32>, tensor<4xf32>
}

func.func @static_sizes(%a: f32, %n: index) -> (tensor<4x?xf32>, tensor<?xf32>, tensor<?xindex>, tensor<3xf32>, index) {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %empty = tensor.empty(%c4, %n) : tensor<?x?xf32>
  %known = tensor.cast %empty : tensor<?x?xf32> to tensor<4x?xf32>
  %splat = tensor.splat %a[%c4] : tensor<?xf32>
  %counting = tensor.generate %c4 {
  ^bb0(%x: index):
    tensor.yield %x : index
  } : tensor<?xindex>
  %open = tensor.empty(%n) : tensor<?xf32>
  %three = tensor.cast %open : tensor<?xf32> to tensor<3xf32>
  %changed = tensor.insert %a into %empty[%c1, %c1] : tensor<?x?xf32>
  %columns = tensor.dim %changed, %c1 : tensor<?x?xf32>
  return %known, %splat, %counting, %three, %columns : tensor<4x?xf32>, tensor<?xf32>, tensor<?xindex>, tensor<3xf32>, index
}

func.func @slices(%t: tensor<8xf32>, %p: tensor<?xf32>, %i: index) -> (tensor<?xf32>, tensor<?xf32>, tensor<8xf32>, tensor<8xf32>, tensor<?xf32>) {
  %c2 = arith.constant 2 : index
  %vague = tensor.cast %t : tensor<8xf32> to tensor<?xf32>
  %part = tensor.extract_slice %vague[%i] [%c2] [%c2] : tensor<?xf32> to tensor<?xf32>
  %with = tensor.insert_slice %p into %vague[%c2] [%c2] [1] : tensor<?xf32> into tensor<?xf32>
  %whole = tensor.extract_slice %t[0] [8] [1] : tensor<8xf32> to tensor<8xf32>
  %taken = tensor.extract_slice %t[%i] [3] [1] : tensor<8xf32> to tensor<3xf32>
  %back = tensor.insert_slice %taken into %t[%i] [3] [1] : tensor<3xf32> into tensor<8xf32>
  %put = tensor.insert_slice %p into %t[0] [%i] [1] : tensor<?xf32> into tensor<8xf32>
  %got = tensor.extract_slice %put[0] [%i] [1] : tensor<8xf32> to tensor<?xf32>
  return %part, %with, %whole, %back, %got : tensor<?xf32>, tensor<?xf32>, tensor<8xf32>, tensor<8xf32>, tensor<?xf32>
}

func.func @parallel(%t: tensor<8xf32>, %p: tensor<?xf32>) -> tensor<8xf32> {
  %c2 = arith.constant 2 : index
  %all = "test.gather"() ({
    tensor.parallel_insert_slice %p into %t[0] [%c2] [4] : tensor<?xf32> into tensor<8xf32>
  }) : () -> tensor<8xf32>
  return %all : tensor<8xf32>
}

// A constant that would make the op invalid stays a value.
func.func @out_of_bounds(%t: tensor<8xf32>) -> tensor<?xf32> {
  %c9 = arith.constant 9 : index
  %part = tensor.extract_slice %t[0] [%c9] [1] : tensor<8xf32> to tensor<?xf32>
  return %part : tensor<?xf32>
}

func.func @casts(%t: tensor<4x?xf32>) -> (tensor<4x?xf32>, tensor<?x?xf32>, tensor<?x?xf32>) {
  %unranked = tensor.cast %t : tensor<4x?xf32> to tensor<*xf32>
  %same = tensor.cast %unranked : tensor<*xf32> to tensor<4x?xf32>
  %promise = tensor.cast %t : tensor<4x?xf32> to tensor<4x8xf32>
  %kept = tensor.cast %promise : tensor<4x8xf32> to tensor<?x?xf32>
  %one = tensor.concat dim(0) %t : (tensor<4x?xf32>) -> tensor<?x?xf32>
  return %same, %kept, %one : tensor<4x?xf32>, tensor<?x?xf32>, tensor<?x?xf32>
}

func.func @reshapes(%t: tensor<2x3x4xf32>, %v: tensor<24xf32>, %d: tensor<?x?xf32>, %n: index) -> (tensor<24xf32>, tensor<2x3x4xf32>, tensor<?xf32>, tensor<?x?xf32>) {
  %0 = tensor.collapse_shape %t [[0, 1], [2]] : tensor<2x3x4xf32> into tensor<6x4xf32>
  %1 = tensor.collapse_shape %0 [[0, 1]] : tensor<6x4xf32> into tensor<24xf32>
  %2 = tensor.expand_shape %v [[0, 1]] output_shape [6, 4] : tensor<24xf32> into tensor<6x4xf32>
  %3 = tensor.expand_shape %2 [[0, 1], [2]] output_shape [2, 3, 4] : tensor<6x4xf32> into tensor<2x3x4xf32>
  %4 = tensor.cast %t : tensor<2x3x4xf32> to tensor<?x3x4xf32>
  %5 = tensor.collapse_shape %4 [[0, 1, 2]] : tensor<?x3x4xf32> into tensor<?xf32>
  %6 = tensor.collapse_shape %d [[0, 1]] : tensor<?x?xf32> into tensor<?xf32>
  %7 = tensor.expand_shape %6 [[0, 1]] output_shape [%n, %n] : tensor<?xf32> into tensor<?x?xf32>
  return %1, %3, %5, %7 : tensor<24xf32>, tensor<2x3x4xf32>, tensor<?xf32>, tensor<?x?xf32>
}

func.func @pads(%t: tensor<4xf32>, %a: f32) -> (tensor<?xf32>, tensor<4xf32>) {
  %c2 = arith.constant 2 : index
  %wider = tensor.pad %t low[%c2] high[1] {
  ^bb0(%x: index):
    tensor.yield %a : f32
  } : tensor<4xf32> to tensor<?xf32>
  %same = tensor.pad %t low[0] high[0] {
  ^bb0(%x: index):
    tensor.yield %a : f32
  } : tensor<4xf32> to tensor<4xf32>
  return %wider, %same : tensor<?xf32>, tensor<4xf32>
}

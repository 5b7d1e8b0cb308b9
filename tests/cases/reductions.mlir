// A sum and a product split. A maximum with its position does not.
func.func @reduce(%n: index, %init: tuple<f32, i32>, %x: tuple<f32, i32>, %y: f32) -> (tuple<f32, i32>, f32, tuple<f32, i32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r:3 = scf.parallel (%i) = (%c0) to (%n) step (%c1) init (%init, %y, %init) -> (tuple<f32, i32>, f32, tuple<f32, i32>) {
    %k = arith.index_cast %i : index to i32
    %own = "tuple.make"(%y, %k) : (f32, i32) -> tuple<f32, i32>
    scf.reduce(%own, %y, %x : tuple<f32, i32>, f32, tuple<f32, i32>) {
    ^bb0(%a: tuple<f32, i32>, %b: tuple<f32, i32>):
      %a0 = "tuple.get"(%a) <{index = 0 : i32}> : (tuple<f32, i32>) -> f32
      %a1 = "tuple.get"(%a) <{index = 1 : i32}> : (tuple<f32, i32>) -> i32
      %b0 = "tuple.get"(%b) <{index = 0 : i32}> : (tuple<f32, i32>) -> f32
      %b1 = "tuple.get"(%b) <{index = 1 : i32}> : (tuple<f32, i32>) -> i32
      %sum = arith.addf %a0, %b0 : f32
      %product = arith.muli %a1, %b1 : i32
      %both = "tuple.make"(%sum, %product) : (f32, i32) -> tuple<f32, i32>
      scf.reduce.return %both : tuple<f32, i32>
    }, {
    ^bb0(%a: f32, %b: f32):
      scf.reduce.return %a : f32
    }, {
    ^bb0(%a: tuple<f32, i32>, %b: tuple<f32, i32>):
      %a0 = "tuple.get"(%a) <{index = 0 : i32}> : (tuple<f32, i32>) -> f32
      %b0 = "tuple.get"(%b) <{index = 0 : i32}> : (tuple<f32, i32>) -> f32
      %more = arith.cmpf ogt, %a0, %b0 : f32
      %best = arith.select %more, %a, %b : tuple<f32, i32>
      scf.reduce.return %best : tuple<f32, i32>
    }
  }
  return %r#0, %r#1, %r#2 : tuple<f32, i32>, f32, tuple<f32, i32>
}

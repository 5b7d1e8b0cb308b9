#map = affine_map<(d0, d1)[s0] -> (d0 * 2 + s0, d1 floordiv 4, d0 mod 3)>
#set = affine_set<(d0)[s0] : (d0 - s0 >= 0, d0 == 0)>
!pair = tuple<i1, si8>
#id = distinct[0]<"x">
module @outer attributes {a.b = #id, a.c = #x.y<#id, !pair>} {
  %0:2 = "x.a"() <{p = [1, 2.5 : f16, 0x7FC00000 : f32, "s\0A", unit, @a::@b, #map, #set]}> : () -> (!pair, !x.t<[1]>)
  "x.b"(%0#1) {d = dense<[[1, -2], [3, 4]]> : tensor<2x2xi7>, s = sparse<[[0]], [1.0]> : tensor<4xbf16>} : (!x.t<[1]>) -> ()
  "x.c"() {a = array<i64: 1, 2>, h = dense<"0x0102"> : vector<2xi8>, w = 340282366920938463463374607431768211456 : i200} : () -> ()
  "x.d"() {c = dense<(1.0, 2.0)> : tensor<1xcomplex<f80>>, r = dense_resource<blob> : tensor<1xi32>} : () -> ()
  %1:3 = "x.e"() : () -> (memref<?x4xf8E5M2, strided<[?, 1], offset: 2>, 3>, vector<[4]x2xindex>, tensor<*xf128>) loc(fused<"m">["f":1:2, callsite("n"("g":3:4 to 5:6) at unknown)])
  %2 = builtin.unrealized_conversion_cast %0#0 : !pair to i32
  "x.f"() ({
  ^bb0(%a: none loc("h":1:1)):
    "x.g"(%a)[^bb1] : (none) -> ()
  ^bb1:
    "x.h"() : () -> ()
  }, {}) : () -> ()
}
{-# dialect_resources: { builtin: { blob: "0x0400000001000000" } } #-}

// RUN: geo-opt %s --lower-geo | FileCheck %s

// CHECK-LABEL: func.func @shift(%arg0: f32, %arg1: f32, %arg2: f32) -> (f32, f32)
// CHECK-NEXT:    %[[X:.*]] = arith.addf %arg0, %arg2 : f32
// CHECK-NEXT:    %[[Y:.*]] = arith.addf %arg1, %arg1 : f32
// CHECK-NEXT:    return %[[X]], %[[Y]] : f32, f32
func.func @shift(%p: !geo.point<f32>, %dx: f32) -> !geo.point<f32> {
  %y = geo.get y of %p : <f32>
  %step = geo.make %dx, %y : <f32>
  %moved = geo.add %p, %step : <f32>
  return %moved : !geo.point<f32>
}

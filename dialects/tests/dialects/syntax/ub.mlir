module {
  func.func @never() {
    %0 = ub.poison : i32
    %1 = ub.poison {note} : tuple<f32>
    ub.unreachable
  }
}

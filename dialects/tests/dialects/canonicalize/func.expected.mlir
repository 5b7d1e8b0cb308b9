module {
  func.func @f(%arg0: i32) -> i32 {
    %0 = call @f(%arg0) {tag} : (i32) -> i32
    return %0 : i32
  }
}

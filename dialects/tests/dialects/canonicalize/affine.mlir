func.func @functions(%n: index, %k: index) -> (index, index, index, index, index, index) {
  %three = arith.constant 3 : index
  %wide = affine.apply affine_map<(a, b) -> (a * 8 + b)>(%n, %three)
  %same = affine.apply affine_map<(a) -> (a floordiv 8)>(%wide)
  %inner = affine.min affine_map<(a) -> (a, 100)>(%wide)
  %least = affine.min affine_map<(a, b) -> (a, b, 7)>(%inner, %k)
  %most = affine.max affine_map<(a, b) -> (a + 1, b + 1)>(%k, %k)
  %known = affine.max affine_map<(a) -> (a - 9, a mod 2)>(%three)
  %digits:2 = affine.delinearize_index %n into (%three) : index, index
  %undone = affine.linearize_index [%digits#0, %digits#1] by (%three) : index
  %kept = affine.linearize_index [%digits#1, %k] by (%three) : index
  return %same, %least, %most, %known, %undone, %kept : index, index, index, index, index, index
}

func.func @loops(%m: memref<?xindex>, %n: index) -> (index, index) {
  %four = arith.constant 4 : index
  %never = affine.for %i = 4 to %four iter_args(%x = %n) -> index {
    affine.store %i, %m[%i] : memref<?xindex>
    affine.yield %four : index
  }
  %fixed = affine.for %i = 0 to min affine_map<()[a, b] -> (a, b, 9)>()[%four, %n] iter_args(%x = %n) -> index {
    affine.store %x, %m[%i] : memref<?xindex>
    affine.yield %x : index
  }
  affine.parallel (%i) = (0) to (%four * 2) {
    affine.store %i, %m[%i] : memref<?xindex>
  }
  return %never, %fixed : index, index
}

func.func @conditions(%m: memref<?xindex>, %n: index) -> index {
  %four = arith.constant 4 : index
  affine.if affine_set<(a, b) : (a >= 0, b - 5 >= 0)>(%n, %four) {
    affine.store %n, %m[0] : memref<?xindex>
  }
  %both = affine.if affine_set<(a) : (a mod 2 == 0)>(%n) -> index {
    affine.store %n, %m[1] : memref<?xindex>
    affine.yield %n : index
  } else {
    affine.yield %n : index
  }
  return %both : index
}

func.func @accesses(%m: memref<64xf32>, %tag: memref<1xi32>, %n: index) {
  %zero = arith.constant 0 : index
  %vague = memref.cast %m : memref<64xf32> to memref<?xf32>
  affine.for %i = 0 to 4 {
    %j = affine.apply affine_map<(a)[b] -> (a * 4 + b)>(%i)[%n]
    %x = affine.load %vague[%j + 1] : memref<?xf32>
    affine.store %x, %m[%j - %n] : memref<64xf32>
    %v = affine.vector_load %m[%j] : memref<64xf32>, vector<4xf32>
    affine.vector_store %v, %m[%zero] : memref<64xf32>, vector<4xf32>
    affine.prefetch %m[%j], read, locality<1>, data : memref<64xf32>
    affine.dma_start %m[%j], %m[%zero], %tag[%zero], %n : memref<64xf32>, memref<64xf32>, memref<1xi32>
    affine.dma_wait %tag[%zero], %n : memref<1xi32>
  }
  return
}

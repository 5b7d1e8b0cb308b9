// Each public function is run on random arguments, before and after each pass on vectors.

func.func private @twice(%v: vector<2x3xi32>) -> vector<2x3xi32> {
  %sum = arith.addi %v, %v : vector<2x3xi32>
  return %sum : vector<2x3xi32>
}

func.func @control(%v: vector<2x3xi32>, %c: i1) -> vector<2x3xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %steps = arith.constant dense<[[1, -2, 3], [4, 5, 6]]> : vector<2x3xi32>
  %all = scf.for %i = %c0 to %c2 step %c1 iter_args(%now = %v) -> vector<2x3xi32> {
    %next = scf.if %c -> vector<2x3xi32> {
      %double = func.call @twice(%now) : (vector<2x3xi32>) -> vector<2x3xi32>
      scf.yield %double : vector<2x3xi32>
    } else {
      %j = arith.subi %c1, %i : index
      %row = vector.extract %steps[%j] : vector<3xi32> from vector<2x3xi32>
      %one = vector.extract %now[%j, %i] : i32 from vector<2x3xi32>
      %changed = vector.insert %row, %now[%i] : vector<3xi32> into vector<2x3xi32>
      %again = vector.insert %one, %changed[%i, %j] : i32 into vector<2x3xi32>
      scf.yield %again : vector<2x3xi32>
    }
    scf.yield %next : vector<2x3xi32>
  }
  %less = arith.cmpi slt, %all, %v : vector<2x3xi32>
  %least = arith.select %less, %all, %v : vector<2x3xi1>, vector<2x3xi32>
  %either = arith.select %c, %least, %steps : vector<2x3xi32>
  cf.cond_br %c, ^exit(%either : vector<2x3xi32>), ^exit(%all : vector<2x3xi32>)
^exit(%last: vector<2x3xi32>):
  return %last : vector<2x3xi32>
}

func.func @shapes(%v: vector<2x3xi32>, %w: vector<3x2x4xi32>) -> (vector<3x2xi32>, vector<4x3x2xi32>, vector<24xi32>, vector<4x6xi32>, vector<2x3x2x4xi32>, vector<3x3xi32>) {
  %0 = vector.transpose %v, [1, 0] : vector<2x3xi32> to vector<3x2xi32>
  %1 = vector.transpose %w, [2, 0, 1] : vector<3x2x4xi32> to vector<4x3x2xi32>
  %2 = vector.shape_cast %w : vector<3x2x4xi32> to vector<24xi32>
  %3 = vector.shape_cast %w : vector<3x2x4xi32> to vector<4x6xi32>
  %column = vector.extract_strided_slice %w {offsets = [0, 1, 2], sizes = [3, 1, 1], strides = [1, 1, 1]} : vector<3x2x4xi32> to vector<3x1x1xi32>
  %4 = vector.broadcast %column : vector<3x1x1xi32> to vector<2x3x2x4xi32>
  %5 = vector.shuffle %v, %v [3, 0, 1] : vector<2x3xi32>, vector<2x3xi32>
  return %0, %1, %2, %3, %4, %5 : vector<3x2xi32>, vector<4x3x2xi32>, vector<24xi32>, vector<4x6xi32>, vector<2x3x2x4xi32>, vector<3x3xi32>
}

func.func @parts(%v: vector<2x3xi32>, %w: vector<3x2x4xi32>, %x: i32) -> (vector<3x2x4xi32>, vector<2x6xi32>, vector<3x2x2xi32>, vector<2x2xi32>, vector<4xi32>, vector<2x6xi16>, vector<i32>) {
  %slice = vector.insert_strided_slice %v, %w {offsets = [1, 0, 1], strides = [1, 1]} : vector<2x3xi32> into vector<3x2x4xi32>
  %plane = vector.extract %slice[1] : vector<2x4xi32> from vector<3x2x4xi32>
  %moved = vector.insert %plane, %slice[2] : vector<2x4xi32> into vector<3x2x4xi32>
  %0 = vector.insert %x, %moved[0, 1, 3] : i32 into vector<3x2x4xi32>
  %all = vector.broadcast %x : i32 to vector<2x3xi32>
  %1 = vector.interleave %v, %all : vector<2x3xi32> -> vector<2x6xi32>
  %even, %odd = vector.deinterleave %w : vector<3x2x4xi32> -> vector<3x2x2xi32>
  %2 = arith.subi %even, %odd : vector<3x2x2xi32>
  %e:6 = vector.to_elements %v : vector<2x3xi32>
  %3 = vector.from_elements %e#5, %x, %e#0, %e#3 : vector<2x2xi32>
  %short = vector.extract %v[1] : vector<3xi32> from vector<2x3xi32>
  %long = vector.extract %w[2, 0] : vector<4xi32> from vector<3x2x4xi32>
  %4 = vector.shuffle %short, %long [6, 2, 3, 0] : vector<3xi32>, vector<4xi32>
  %5 = vector.bitcast %v : vector<2x3xi32> to vector<2x6xi16>
  %lone = vector.from_elements %e#1 : vector<1x1xi32>
  %6 = vector.shape_cast %lone : vector<1x1xi32> to vector<i32>
  return %0, %1, %2, %3, %4, %5, %6 : vector<3x2x4xi32>, vector<2x6xi32>, vector<3x2x2xi32>, vector<2x2xi32>, vector<4xi32>, vector<2x6xi16>, vector<i32>
}

func.func @reductions(%w: vector<3x2x4xi32>, %acc: vector<2x4xi32>, %f: vector<2x3xf32>, %x: f32) -> (vector<2x4xi32>, vector<2xi32>, f32, vector<3x2x4xi32>, vector<2x4xi32>, vector<2x3xf32>, vector<2xf32>) {
  %0 = vector.multi_reduction <maxsi>, %w, %acc [0] : vector<3x2x4xi32> to vector<2x4xi32>
  %ones = arith.constant dense<1> : vector<2xi32>
  %1 = vector.multi_reduction <mul>, %w, %ones [0, 2] : vector<3x2x4xi32> to vector<2xi32>
  %2 = vector.multi_reduction <add>, %f, %x [0, 1] : vector<2x3xf32> to f32
  %3:2 = vector.scan <add>, %w, %acc {inclusive = false, reduction_dim = 0} : vector<3x2x4xi32>, vector<2x4xi32>
  %start = vector.broadcast %x : f32 to vector<2xf32>
  %4:2 = vector.scan <add>, %f, %start {inclusive = true, reduction_dim = 1} : vector<2x3xf32>, vector<2xf32>
  return %0, %1, %2, %3#0, %3#1, %4#0, %4#1 : vector<2x4xi32>, vector<2xi32>, f32, vector<3x2x4xi32>, vector<2x4xi32>, vector<2x3xf32>, vector<2xf32>
}

func.func @products(%a: vector<2x3xf32>, %b: vector<3x2xf32>, %c: vector<2x2xf32>, %p: vector<2x3xi8>, %x: i32) -> (vector<2x2xf32>, vector<2x2xf32>, vector<2x2xf32>, i32, vector<2x2xf32>, vector<2x2xf32>) {
  %0 = vector.contract {indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>, affine_map<(i, j, k) -> (i, j)>], iterator_types = ["parallel", "parallel", "reduction"]} %a, %b, %c : vector<2x3xf32>, vector<3x2xf32> into vector<2x2xf32>
  %1 = vector.contract {indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>, affine_map<(i, j, k) -> (j, i)>], iterator_types = ["parallel", "parallel", "reduction"]} %a, %b, %c : vector<2x3xf32>, vector<3x2xf32> into vector<2x2xf32>
  %2 = vector.contract {indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (j, k)>, affine_map<(i, j, k) -> (i, j)>], iterator_types = ["parallel", "parallel", "reduction"]} %a, %a, %c : vector<2x3xf32>, vector<2x3xf32> into vector<2x2xf32>
  %3 = vector.contract {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> ()>], iterator_types = ["reduction", "reduction"]} %p, %p, %x : vector<2x3xi8>, vector<2x3xi8> into i32
  %u = vector.extract %b[0] : vector<2xf32> from vector<3x2xf32>
  %v = vector.extract %b[2] : vector<2xf32> from vector<3x2xf32>
  %4 = vector.outerproduct %u, %v, %c : vector<2xf32>, vector<2xf32>
  %5 = vector.fma %c, %c, %4 : vector<2x2xf32>
  return %0, %1, %2, %3, %4, %5 : vector<2x2xf32>, vector<2x2xf32>, vector<2x2xf32>, i32, vector<2x2xf32>, vector<2x2xf32>
}

func.func @masks(%v: vector<2x3xi32>, %acc: vector<3xi32>, %x: i32, %i: index, %j: index) -> (vector<2x3xi32>, vector<3xi32>, i32, i32, vector<2x3xi32>) {
  %some = vector.create_mask %i, %j : vector<2x3xi1>
  %fixed = vector.constant_mask [1, 2] : vector<2x3xi1>
  %both = arith.xori %some, %fixed : vector<2x3xi1>
  %0 = arith.extui %both : vector<2x3xi1> to vector<2x3xi32>
  %1 = vector.mask %some { vector.multi_reduction <add>, %v, %acc [0] : vector<2x3xi32> to vector<3xi32> } : vector<2x3xi1> -> vector<3xi32>
  %2 = vector.mask %both { vector.multi_reduction <minui>, %v, %x [0, 1] : vector<2x3xi32> to i32 } : vector<2x3xi1> -> i32
  %two = vector.constant_mask [2] : vector<3xi1>
  %3 = vector.mask %two { vector.reduction <maxsi>, %acc : vector<3xi32> into i32 } : vector<3xi1> -> i32
  %pair = vector.broadcast %x : i32 to vector<2xi32>
  %4 = vector.mask %both { vector.outerproduct %pair, %acc, %v : vector<2xi32>, vector<3xi32> } : vector<2x3xi1> -> vector<2x3xi32>
  return %0, %1, %2, %3, %4 : vector<2x3xi32>, vector<3xi32>, i32, i32, vector<2x3xi32>
}

func.func @accesses(%all: vector<3x4xi32>, %v: vector<2x3xi32>, %bits: vector<2x3xi1>) -> (vector<2x3xi32>, vector<2x3xi32>, vector<3xi32>, vector<3x4xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %m = memref.alloca() : memref<3x4xi32>
  vector.store %all, %m[%c0, %c0] : memref<3x4xi32>, vector<3x4xi32>
  %0 = vector.maskedload %m[%c1, %c1], %bits, %v : memref<3x4xi32>, vector<2x3xi1>, vector<2x3xi32> into vector<2x3xi32>
  vector.maskedstore %m[%c0, %c1], %bits, %v : memref<3x4xi32>, vector<2x3xi1>, vector<2x3xi32>
  %at = arith.constant dense<[[7, 0, 3], [2, 9, 5]]> : vector<2x3xi16>
  %1 = vector.gather %m[%c0, %c1] [%at], %bits, %v : memref<3x4xi32>, vector<2x3xi16>, vector<2x3xi1>, vector<2x3xi32> into vector<2x3xi32>
  vector.scatter %m[%c0, %c0] [%at], %bits, %0 : memref<3x4xi32>, vector<2x3xi16>, vector<2x3xi1>, vector<2x3xi32>
  %on = vector.extract %bits[1] : vector<3xi1> from vector<2x3xi1>
  %row = vector.extract %v[0] : vector<3xi32> from vector<2x3xi32>
  %2 = vector.expandload %m[%c1, %c1], %on, %row : memref<3x4xi32>, vector<3xi1>, vector<3xi32> into vector<3xi32>
  vector.compressstore %m[%c0, %c0], %on, %row : memref<3x4xi32>, vector<3xi1>, vector<3xi32>
  %3 = vector.load %m[%c0, %c0] : memref<3x4xi32>, vector<3x4xi32>
  return %0, %1, %2, %3 : vector<2x3xi32>, vector<2x3xi32>, vector<3xi32>, vector<3x4xi32>
}

func.func @transfers(%all: vector<3x4xi32>, %v: vector<2x3xi32>, %bits: vector<2x3xi1>, %pad: i32, %a: index, %b: index) -> (vector<2x3xi32>, vector<3x2xi32>, vector<2x3xi32>, vector<2x2xi32>, vector<i32>, vector<3x4xi32>) {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %i = arith.andi %a, %c3 : index
  %j = arith.andi %b, %c3 : index
  %m = memref.alloca(%c3) : memref<?x4xi32>
  vector.transfer_write %all, %m[%c0, %c0] {in_bounds = [true, true]} : vector<3x4xi32>, memref<?x4xi32>
  %0 = vector.transfer_read %m[%i, %j], %pad : memref<?x4xi32>, vector<2x3xi32>
  %1 = vector.transfer_read %m[%i, %j], %pad, %bits {permutation_map = affine_map<(r, c) -> (c, r)>} : memref<?x4xi32>, vector<3x2xi32>
  %2 = vector.mask %bits { vector.transfer_read %m[%i, %j], %pad : memref<?x4xi32>, vector<2x3xi32> } : vector<2x3xi1> -> vector<2x3xi32>
  %3 = vector.transfer_read %m[%i, %j], %pad {permutation_map = affine_map<(r, c) -> (r, 0)>, in_bounds = [false, true]} : memref<?x4xi32>, vector<2x2xi32>
  %4 = vector.transfer_read %m[%c0, %j], %pad : memref<?x4xi32>, vector<i32>
  vector.transfer_write %v, %m[%i, %j], %bits : vector<2x3xi32>, memref<?x4xi32>
  vector.transfer_write %3, %m[%j, %i] {permutation_map = affine_map<(r, c) -> (c, r)>} : vector<2x2xi32>, memref<?x4xi32>
  vector.transfer_write %4, %m[%c0, %i] : vector<i32>, memref<?x4xi32>
  %5 = vector.transfer_read %m[%c0, %c0], %pad {in_bounds = [true, true]} : memref<?x4xi32>, vector<3x4xi32>
  return %0, %1, %2, %3, %4, %5 : vector<2x3xi32>, vector<3x2xi32>, vector<2x3xi32>, vector<2x2xi32>, vector<i32>, vector<3x4xi32>
}

func.func @buffers_of_vectors(%v: vector<2x4xi32>, %pad: vector<4xi32>) -> (vector<2x4xi32>, vector<4xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %flat = memref.alloca() {alignment = 16} : memref<2xvector<4xi32>>
  vector.transfer_write %v, %flat[%c0] : vector<2x4xi32>, memref<2xvector<4xi32>>
  %0 = vector.transfer_read %flat[%c1], %pad : memref<2xvector<4xi32>>, vector<2x4xi32>
  %1 = vector.load %flat[%c0] : memref<2xvector<4xi32>>, vector<4xi32>
  return %0, %1 : vector<2x4xi32>, vector<4xi32>
}

func.func @numbers(%a: index, %b: index, %v: vector<2x2xi32>, %f: vector<2x2xf32>) -> (index, index, i32, vector<2x2xi32>, vector<2x2xi32>, vector<2x2xf32>, vector<2x2xi32>) {
  %seven = index.constant 7
  %bits = index.sizeof
  %up = index.ceildivs %a, %seven
  %down = index.floordivs %b, %bits
  %0 = index.maxu %up, %down
  %less = index.cmp slt(%a, %b)
  %one = index.castu %less : i1 to index
  %share = index.ceildivu %a, %seven
  %1 = index.shl %share, %one
  %2 = index.casts %b : index to i32
  %size = math.absi %v : vector<2x2xi32>
  %zeros = math.ctlz %v : vector<2x2xi32>
  %3 = arith.subi %size, %zeros : vector<2x2xi32>
  %ones = arith.constant dense<1> : vector<2x2xi32>
  %odd = arith.ori %v, %ones : vector<2x2xi32>
  %powers = arith.constant dense<[[5, 0], [-3, -2]]> : vector<2x2xi32>
  %4 = math.ipowi %odd, %powers : vector<2x2xi32>
  %5 = math.floor %f : vector<2x2xf32>
  %normal = math.isnormal %f : vector<2x2xf32>
  %finite = math.isfinite %f : vector<2x2xf32>
  %tiny = arith.xori %normal, %finite : vector<2x2xi1>
  %6 = arith.extui %tiny : vector<2x2xi1> to vector<2x2xi32>
  return %0, %1, %2, %3, %4, %5, %6 : index, index, i32, vector<2x2xi32>, vector<2x2xi32>, vector<2x2xf32>, vector<2x2xi32>
}

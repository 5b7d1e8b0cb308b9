//! Dominance against its definition.

use unbraid_ir::*;

use crate::support::*;

/// The blocks that a path from the entry reaches without passing `avoided`.
fn reached(ir: &Ir, entry: Block, avoided: Option<Block>) -> Vec<Block> {
    let (mut seen, mut pending) = (Vec::new(), vec![entry]);
    while let Some(block) = pending.pop() {
        if Some(block) != avoided && !seen.contains(&block) {
            seen.push(block);
            pending.extend(block.successors(ir));
        }
    }
    seen
}

#[test]
fn a_block_dominates_those_that_cannot_be_reached_without_it() {
    for seed in 0..300 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let (mut ir, module) = new_module();
        let b = &mut at_end(&mut ir, module);
        let region = b.create(state(b, "t.cfg").empty_regions(1)).region(b, 0);
        let blocks =
            Vec::from_iter((0..rng.usize(2..16)).map(|_| b.create_block(BlockPoint::End(region), &[])));
        for &block in &blocks {
            let successors = Vec::from_iter((0..rng.usize(1..3)).map(|_| blocks[rng.usize(1..blocks.len())]));
            b.at(InsertPoint::End(block), |b| b.create(state(b, "t.br").successors(&successors)));
        }
        let (tree, order) = (DominatorTree::new(&ir, region), region.reverse_post_order(&ir));
        assert_eq!(order.len(), reached(&ir, blocks[0], None).len());
        for &a in &blocks {
            let without = reached(&ir, blocks[0], Some(a));
            for &b in &blocks {
                assert_eq!(tree.dominates(a, b), !without.contains(&b), "seed {seed}");
                assert_eq!(tree.parent(b) == Some(a), tree.children(a).any(|child| child == b));
            }
            let position = |block| order.iter().position(|&other| other == block);
            assert!(tree.parent(a).is_none_or(|parent| position(parent) < position(a)));
        }
        check_frontiers(&ir, &tree, &order, &mut rng);
    }
}

fn check_frontiers(ir: &Ir, tree: &DominatorTree, blocks: &[Block], rng: &mut fastrand::Rng) {
    let sorted = |mut found: Vec<Block>| {
        found.sort_by_key(|&block| blocks.iter().position(|&other| other == block));
        found
    };
    let is_in_frontier = |a: Block, b: Block| {
        let follows = b.predecessors(ir).any(|from| tree.is_reachable(from) && tree.dominates(a, from));
        follows && (a == b || !tree.dominates(a, b))
    };
    let mut frontiers = DominanceFrontiers::new(ir, tree.clone());
    for &a in blocks {
        let expected = Vec::from_iter(blocks.iter().copied().filter(|&b| is_in_frontier(a, b)));
        assert_eq!(sorted(frontiers.of(a)), expected);

        let given = [a, blocks[rng.usize(..blocks.len())]];
        let mut expected = Vec::new();
        for _ in blocks {
            let meets = |&b: &Block| given.iter().chain(&expected).any(|&a| is_in_frontier(a, b));
            expected = blocks.iter().copied().filter(meets).collect();
        }
        assert_eq!(sorted(frontiers.iterated(given, |_| true)), expected);
    }
}

#[test]
fn a_value_is_visible_after_its_op_and_inside_later_ones() {
    let (ir, module) = parse(
        r#""t.cfg"() ({
          %a = "t.a"() ({ "t.in_a"() : () -> () }) : () -> i32
          %b = "t.b"() ({ "t.in_b"() : () -> () }) : () -> i32
          "t.br"()[^next] : () -> ()
        ^next:
          %c = "t.c"() : () -> i32
        }) : () -> ()"#,
    );
    let mut dominance = Dominance::new();
    let mut users_of = |name| {
        let value = find(&ir, module, name).result(&ir);
        names(&ir, module.walk(&ir).filter(|&op| dominance.value_dominates(&ir, value, op)))
    };
    assert_eq!(["t.a", "t.b", "t.c"].map(&mut users_of), ["t.b t.in_b t.br t.c", "t.br t.c", ""]);
}

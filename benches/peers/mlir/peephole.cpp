// Peephole patterns on MLIR's greedy driver, run once for each function. The argument is `three-rules` or
// `500-rules`, for the driver's default settings, or `plain` for the three with all else turned off.
//
// Reads a program as `benches/workloads/straight_line.rs` writes it. Prints the driver's time in
// nanoseconds, the number of ops left, and a digest of what they compute.

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

#include <chrono>
#include <iostream>

using namespace mlir;

static const StringRef signs = "+*-&|^><Mm";
static const StringRef kinds[] = {"arith.addi", "arith.muli",  "arith.subi",  "arith.andi",  "arith.ori",
                                  "arith.xori", "arith.maxsi", "arith.minsi", "arith.maxui", "arith.minui"};

static Operation *createBinary(OpBuilder &b, Location location, OperationName kind, Value lhs, Value rhs) {
  OperationState state(location, kind);
  state.addOperands({lhs, rhs});
  state.addTypes(lhs.getType());
  return b.create(state);
}

static std::optional<int64_t> constantOf(Value value) {
  if (auto op = value.getDefiningOp<arith::ConstantOp>())
    return cast<IntegerAttr>(op.getValue()).getInt();
  return std::nullopt;
}

static LogicalResult addZero(arith::AddIOp op, PatternRewriter &rewriter) {
  if (constantOf(op.getRhs()) != 0)
    return failure();
  rewriter.replaceOp(op, op.getLhs());
  return success();
}

static LogicalResult addConstants(arith::AddIOp op, PatternRewriter &rewriter) {
  std::optional<int64_t> lhs = constantOf(op.getLhs()), rhs;
  if (!lhs || !(rhs = constantOf(op.getRhs())))
    return failure();
  rewriter.replaceOpWithNewOp<arith::ConstantOp>(op, IntegerAttr::get(op.getType(), *lhs + *rhs));
  return success();
}

static LogicalResult doubleToAdd(arith::MulIOp op, PatternRewriter &rewriter) {
  if (constantOf(op.getRhs()) != 2)
    return failure();
  rewriter.replaceOpWithNewOp<arith::AddIOp>(op, op.getLhs(), op.getLhs());
  return success();
}

// outer(inner(x, y), number) -> outer(x, y), or outer(inner(deepest(x, _), z), number) -> deepest(x, z).
// Comparing two names compares two pointers, as `isa` does.
struct Nested : RewritePattern {
  Nested(MLIRContext *context, StringRef outer, StringRef inner, std::optional<OperationName> deepest, int number)
      : RewritePattern(outer, 1, context), inner(inner, context), deepest(deepest), number(number) {}

  LogicalResult matchAndRewrite(Operation *op, PatternRewriter &rewriter) const override {
    Operation *middle = op->getOperand(0).getDefiningOp();
    if (!middle || middle->getName() != inner || constantOf(op->getOperand(1)) != number)
      return failure();
    Value x = middle->getOperand(0);
    if (deepest) {
      Operation *last = x.getDefiningOp();
      if (!last || last->getName() != *deepest)
        return failure();
      x = last->getOperand(0);
    }
    OperationName kind = deepest.value_or(op->getName());
    rewriter.replaceOp(op, createBinary(rewriter, op->getLoc(), kind, x, middle->getOperand(1)));
    return success();
  }

  OperationName inner;
  std::optional<OperationName> deepest;
  int64_t number;
};

static void addManyRules(RewritePatternSet &set, MLIRContext *context) {
  for (StringRef outer : kinds)
    for (StringRef inner : kinds) {
      for (int number : {2, 3})
        set.add<Nested>(context, outer, inner, std::nullopt, number);
      for (int deepest : {2, 5, 7})
        set.add<Nested>(context, outer, inner, OperationName(kinds[deepest], context), 7);
    }
}

static std::vector<func::FuncOp> readProgram(ModuleOp module) {
  OpBuilder b(module.getContext());
  Location here = b.getUnknownLoc();
  Type i32 = b.getI32Type();
  std::vector<func::FuncOp> functions;
  std::vector<Value> values;
  char kind;
  int first, second;
  while (std::cin >> kind >> first >> second) {
    if (kind == 'f') {
      b.setInsertionPointToEnd(module.getBody());
      std::string name = "f" + std::to_string(functions.size());
      functions.push_back(func::FuncOp::create(b, here, name, b.getFunctionType({i32}, {i32})));
      b.setInsertionPointToEnd(functions.back().addEntryBlock());
      values = {functions.back().getArgument(0)};
    } else if (kind == 'c') {
      values.push_back(arith::ConstantOp::create(b, here, b.getI32IntegerAttr(first)));
    } else if (signs.contains(kind)) {
      OperationName name(kinds[signs.find(kind)], module.getContext());
      values.push_back(createBinary(b, here, name, values[first], values[second])->getResult(0));
    } else {
      func::ReturnOp::create(b, here, values[first]);
    }
  }
  return functions;
}

int main(int argc, char **argv) {
  StringRef mode = argc > 1 ? argv[1] : "plain";
  std::ios::sync_with_stdio(false);
  MLIRContext context(MLIRContext::Threading::DISABLED);
  context.loadDialect<arith::ArithDialect, func::FuncDialect>();
  ModuleOp module = ModuleOp::create(UnknownLoc::get(&context));
  std::vector<func::FuncOp> functions = readProgram(module);

  RewritePatternSet set(&context);
  if (mode == "500-rules")
    addManyRules(set, &context);
  else
    set.add(addZero).add(addConstants).add(doubleToAdd);
  FrozenRewritePatternSet patterns(std::move(set));
  GreedyRewriteConfig config;
  if (mode == "plain") {
    // Only the three patterns and the removal of dead ops, as in the other programs.
    config.setUseTopDownTraversal().enableFolding(false).enableConstantCSE(false);
    config.setRegionSimplificationLevel(GreedySimplifyRegionLevel::Disabled);
  }

  auto start = std::chrono::steady_clock::now();
  for (func::FuncOp function : functions)
    if (failed(applyPatternsGreedily(function, patterns, config)))
      return 1;
  std::chrono::nanoseconds elapsed = std::chrono::steady_clock::now() - start;

  uint64_t ops = 0, digest = 0;
  for (func::FuncOp function : functions) {
    DenseMap<Value, uint64_t> digests;
    for (Operation &op : function.front()) {
      const StringRef *kind = llvm::find(kinds, op.getName().getStringRef());
      uint64_t own = kind == std::end(kinds) ? 0 : kind - kinds + 1;
      for (Value operand : op.getOperands())
        own = own * 1000003 + digests.lookup(operand);
      if (op.getNumResults() == 0)
        digest += own;
      else
        digests[op.getResult(0)] = own + constantOf(op.getResult(0)).value_or(0);
      ++ops;
    }
  }
  std::cout << elapsed.count() << ' ' << ops << ' ' << digest << std::endl;
  std::_Exit(0);
}

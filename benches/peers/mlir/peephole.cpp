// The three peephole patterns on MLIR's greedy driver, run once for each function.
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
    } else if (kind == '+') {
      values.push_back(arith::AddIOp::create(b, here, values[first], values[second]));
    } else if (kind == '*') {
      values.push_back(arith::MulIOp::create(b, here, values[first], values[second]));
    } else {
      func::ReturnOp::create(b, here, values[first]);
    }
  }
  return functions;
}

int main() {
  std::ios::sync_with_stdio(false);
  MLIRContext context(MLIRContext::Threading::DISABLED);
  context.loadDialect<arith::ArithDialect, func::FuncDialect>();
  ModuleOp module = ModuleOp::create(UnknownLoc::get(&context));
  std::vector<func::FuncOp> functions = readProgram(module);

  RewritePatternSet set(&context);
  set.add(addZero).add(addConstants).add(doubleToAdd);
  FrozenRewritePatternSet patterns(std::move(set));
  // Only the three patterns and the removal of dead ops, as in the other programs.
  GreedyRewriteConfig config;
  config.setUseTopDownTraversal().enableFolding(false).enableConstantCSE(false);
  config.setRegionSimplificationLevel(GreedySimplifyRegionLevel::Disabled);

  auto start = std::chrono::steady_clock::now();
  for (func::FuncOp function : functions)
    if (failed(applyPatternsGreedily(function, patterns, config)))
      return 1;
  std::chrono::nanoseconds elapsed = std::chrono::steady_clock::now() - start;

  uint64_t ops = 0, digest = 0;
  for (func::FuncOp function : functions) {
    DenseMap<Value, uint64_t> digests;
    for (Operation &op : function.front()) {
      uint64_t own = isa<arith::AddIOp>(op) ? 1 : isa<arith::MulIOp>(op) ? 2 : 0;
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

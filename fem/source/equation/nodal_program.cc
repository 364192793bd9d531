#include "equation/nodal_program.h"

#include <set>

namespace wavecert::fem {
namespace {

enum Dependence : unsigned { on_place = 1, on_time = 2, on_unknown = 4 };

bool has_operands(const Program::Instruction& step) {
  return step.operation != Operation::constant && step.operation != Operation::variable;
}

} // namespace

NodalProgram::NodalProgram(const std::vector<Formula>& formulas, const Table& coordinates)
    : program_(formulas), size_(coordinates.rows()) {
  const auto& steps = program_.instructions();
  std::vector<unsigned> dependence(steps.size());
  std::set<unsigned> needed(program_.results().begin(), program_.results().end());
  for (unsigned k = 0; k < steps.size(); ++k) {
    const Program::Instruction& step = steps[k];
    if (step.operation == Operation::variable)
      dependence[k] = step.variable == Variable::t ? on_time : step.variable == Variable::u ? on_unknown : on_place;
    else if (has_operands(step))
      dependence[k] = dependence[step.left] | dependence[step.right];
    if ((dependence[k] & ~on_time) == 0)
      uniform_.push_back(k);
    else if (dependence[k] != on_place) {
      varying_.push_back(k);
      if (has_operands(step))
        needed.insert({step.left, step.right});
    }
  }
  for (const unsigned k : needed)
    if (dependence[k] == on_place)
      stored_.emplace_back(k, Array(size_));
    else if ((dependence[k] & ~on_time) == 0)
      spread_.push_back(k);

  constexpr Index block = 128;
  Table work(block, steps.size());
  for (Index begin = 0; begin < size_ && !stored_.empty(); begin += block) {
    const Index count = std::min(block, size_ - begin);
    for (unsigned k = 0; k < steps.size(); ++k) {
      const Program::Instruction& step = steps[k];
      if ((dependence[k] & ~on_place) != 0)
        continue;
      if (has_operands(step))
        operate(step.operation, step.number, &work(0, step.left), &work(0, step.right), &work(0, k), count);
      else if (step.operation == Operation::constant)
        work.col(k) = step.number;
      else
        work.col(k).head(count) = coordinates.col(static_cast<Index>(step.variable)).segment(begin, count);
    }
    for (auto& [k, values] : stored_)
      values.segment(begin, count) = work.col(k).head(count);
  }
}

void NodalProgram::run(double time, const double* unknown, std::span<double* const> outputs) const {
  if (size_ == 0)
    return;
  const auto& steps = program_.instructions();
  const Index block = std::min<Index>(256, size_);
  Table work(block, steps.size());
  std::vector<const double*> values(steps.size());
  for (const unsigned k : uniform_) {
    const Program::Instruction& step = steps[k];
    values[k] = &work(0, k);
    if (has_operands(step))
      operate(step.operation, step.number, values[step.left], values[step.right], &work(0, k), 1);
    else
      work(0, k) = step.operation == Operation::constant ? step.number : time;
  }
  for (const unsigned k : spread_)
    work.col(k).setConstant(double{work(0, k)});

  for (Index begin = 0; begin < size_; begin += block) {
    const Index count = std::min(block, size_ - begin);
    for (const auto& [k, stored] : stored_)
      values[k] = stored.data() + begin;
    for (const unsigned k : varying_) {
      const Program::Instruction& step = steps[k];
      values[k] = has_operands(step) ? &work(0, k) : unknown + begin;
      if (has_operands(step))
        operate(step.operation, step.number, values[step.left], values[step.right], &work(0, k), count);
    }
    for (std::size_t k = 0; k < outputs.size(); ++k)
      std::copy_n(values[program_.results()[k]], count, outputs[k] + begin);
  }
}

} // namespace wavecert::fem

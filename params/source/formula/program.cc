#include "formula/nodes.h"

#include <wavecert/params/parallel.h>
#include <wavecert/params/program.h>

#include <bit>
#include <stdexcept>

namespace wavecert {

template void Program::run<double>(const Inputs<double>&, std::span<double* const>, Index) const;

Program::Program(const std::vector<Formula>& formulas) {
  std::map<std::tuple<Operation, std::uint64_t, Variable, unsigned, unsigned>, unsigned> known;
  for (const Formula& formula : formulas)
    results_.push_back(fold_nodes<unsigned>(formula, [&](const Formula& part, const auto& recurse) {
      const Formula::Node& node = part.root();
      const unsigned left = node.left ? recurse(left_operand(part)) : 0;
      const unsigned right = node.right ? recurse(right_operand(part)) : left;
      const auto [entry, is_new] =
          known.try_emplace({node.operation, std::bit_cast<std::uint64_t>(node.number), node.variable, left, right},
                            instructions_.size());
      if (is_new)
        instructions_.push_back({node.operation, node.number, node.variable, left, right});
      return entry->second;
    }));
}

Table Program::evaluate(const Points& points, const Array& unknown) const {
  Table values(points.rows(), results_.size());
  if (points.rows() == 0)
    return values;
  Inputs<double> columns{};
  for (unsigned column = 0; column < points.cols(); ++column)
    columns[static_cast<unsigned>(column_variable(column, points.cols() - 1))] = points.col(column).data();
  if (unknown.size() == points.rows())
    columns[static_cast<unsigned>(Variable::u)] = unknown.data();
  for (const Instruction& step : instructions_)
    if (step.operation == Operation::variable && !columns[static_cast<unsigned>(step.variable)])
      throw std::invalid_argument("a formula is evaluated without values for " + Formula(step.variable).text());

  for_each_block(points.rows(), 2048, [&](Index begin, Index count) {
    Inputs<double> inputs = columns;
    for (const double*& input : inputs)
      input = input ? input + begin : nullptr;
    std::vector<double*> outputs(results_.size());
    for (std::size_t k = 0; k < outputs.size(); ++k)
      outputs[k] = &values(begin, k);
    run<double>(inputs, outputs, count);
  });
  return values;
}

} // namespace wavecert

#include <wavecert/params/field.h>

namespace wavecert {

Jets::Jets(Index count, unsigned dimension, JetOrder order) : value(count), time(count) {
  if (order >= JetOrder::first)
    gradient.resize(count, dimension);
  if (order >= JetOrder::second) {
    time_time.resize(count);
    space_space.resize(count, dimension);
  }
  if (order >= JetOrder::mixed)
    gradient_time.resize(count, dimension);
}

FormulaField::FormulaField(const Formula& formula, unsigned dimension) : dimension_(dimension) {
  // In the order of the members of Jets.
  std::vector<Formula> parts{formula, formula.derivative(Variable::t)};
  const auto add_for_each_axis = [&](const auto& part) {
    for (unsigned axis = 0; axis < dimension; ++axis)
      parts.push_back(part(axis).derivative(space_variable(axis)));
    programs_.emplace_back(parts);
  };
  programs_.emplace_back(parts);
  add_for_each_axis([&](unsigned) { return formula; });
  parts.push_back(parts[1].derivative(Variable::t));
  add_for_each_axis([&](unsigned axis) { return parts[2 + axis]; });
  add_for_each_axis([&](unsigned) { return parts[1]; });
}

Jets FormulaField::evaluate(const Points& points, JetOrder order) const {
  const Table values = programs_[static_cast<unsigned>(order)].evaluate(points);
  Jets jets(points.rows(), dimension_, order);
  const double* next = values.data();
  const auto fill = [&](auto&... members) {
    ((std::copy_n(next, members.size(), members.data()), next += members.size()), ...);
  };
  fill(jets.value, jets.time, jets.gradient, jets.time_time, jets.space_space, jets.gradient_time);
  return jets;
}

} // namespace wavecert

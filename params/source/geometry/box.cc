#include <wavecert/params/domain.h>

#include <fmt/format.h>

#include <numeric>

namespace wavecert {
namespace {

std::vector<LineRule> axis_rules(const Box& box, Quadrature family, const std::vector<Index>& counts) {
  std::vector<LineRule> rules(box.dimension());
  for (unsigned axis = 0; axis < box.dimension(); ++axis)
    rules[axis] = line_rule(family, counts.at(axis), box.lower()[axis], box.upper()[axis]);
  return rules;
}

} // namespace

double Box::volume() const {
  return sides().prod();
}

double Box::surface() const {
  return 2 * (volume() / sides()).sum();
}

double Box::diameter() const {
  return sides().matrix().norm();
}

bool Box::contains(const Array& point) const {
  const Array slack = 1e-12 * (lower().abs() + upper().abs());
  return (point >= lower() - slack && point <= upper() + slack).all();
}

std::vector<unsigned> Box::boundary_ids() const {
  std::vector<unsigned> ids(2 * dimension());
  std::iota(ids.begin(), ids.end(), 0);
  return ids;
}

SpaceRule Box::interior_rule(Quadrature family, const std::vector<Index>& counts) const {
  return tensor_rule(axis_rules(*this, family, counts));
}

std::vector<BoundaryRule> Box::boundary_rules(Quadrature family, const std::vector<Index>& counts) const {
  const std::vector<LineRule> interior = axis_rules(*this, family, counts);
  std::vector<BoundaryRule> rules;
  for (const unsigned id : boundary_ids()) {
    const unsigned axis = id / 2;
    const bool is_upper = id % 2 == 1;
    std::vector<LineRule> axes = interior;
    axes[axis] = {Array::Constant(1, is_upper ? upper()[axis] : lower()[axis]), Array::Ones(1)};
    BoundaryRule rule{tensor_rule(axes), {}, id};
    rule.normals.setZero(rule.size(), dimension());
    rule.normals.col(axis) = is_upper ? 1 : -1;
    rules.push_back(std::move(rule));
  }
  return rules;
}

std::string Box::identity() const {
  return fmt::format("box from {} to {}", fmt::join(lower(), ", "), fmt::join(upper(), ", "));
}

} // namespace wavecert

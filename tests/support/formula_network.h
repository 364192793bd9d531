#pragma once

#include <wavecert/pinn/network.h>

namespace wavecert::testing {

/// A closed form in the place of a network, so that its error is known. No weights announce its features.
class FormulaNetwork final : public pinn::Network {
public:
  FormulaNetwork(const Formula& formula, unsigned dimension, std::optional<std::string> kink = {})
      : field_(formula, dimension), kink_(std::move(kink)) {}
  FormulaNetwork(const std::string& text, unsigned dimension)
      : FormulaNetwork(Formula::parse(text, {dimension}), dimension) {}

  unsigned dimension() const override { return field_.dimension(); }
  Jets evaluate(const Points& points, JetOrder order) const override { return field_.evaluate(points, order); }
  std::optional<std::string> kink() const override { return kink_; }

private:
  FormulaField field_;
  std::optional<std::string> kink_;
};

} // namespace wavecert::testing

#pragma once

#include <wavecert/params/quadrature.h>

#include <string>

namespace wavecert {

/// The set Ω, as far as training and comparing need it.
class Domain {
public:
  virtual ~Domain() = default;

  unsigned dimension() const { return static_cast<unsigned>(lower_.size()); }
  /// The corners of the bounding box.
  const Array& lower() const { return lower_; }
  const Array& upper() const { return upper_; }
  Array sides() const { return upper_ - lower_; }

  virtual double volume() const = 0;
  /// The measure of the boundary; 2 in one dimension.
  virtual double surface() const = 0;
  virtual double diameter() const = 0;
  virtual bool is_convex() const = 0;
  /// Whether a point lies in the closure, up to rounding.
  virtual bool contains(const Array& point) const = 0;
  virtual std::vector<unsigned> boundary_ids() const = 0;

  /// A rule as fine as counts[i] points across side i of the bounding box; on a box, exactly that.
  virtual SpaceRule interior_rule(Quadrature family, const std::vector<Index>& counts) const = 0;
  /// One rule for each boundary id, as fine as interior_rule's.
  virtual std::vector<BoundaryRule> boundary_rules(Quadrature family, const std::vector<Index>& counts) const = 0;

  /// Equal for equal domains, in every release: stored results are matched to their problem by it.
  virtual std::string identity() const = 0;

protected:
  Domain(Array lower, Array upper) : lower_(std::move(lower)), upper_(std::move(upper)) {}

private:
  Array lower_, upper_;
};

/// Its faces have the ids 0 (lower x), 1 (upper x), 2 (lower y), ...
class Box final : public Domain {
public:
  Box(Array lower, Array upper) : Domain(std::move(lower), std::move(upper)) {}

  double volume() const override;
  double surface() const override;
  double diameter() const override;
  bool is_convex() const override { return true; }
  bool contains(const Array& point) const override;
  std::vector<unsigned> boundary_ids() const override;
  SpaceRule interior_rule(Quadrature family, const std::vector<Index>& counts) const override;
  std::vector<BoundaryRule> boundary_rules(Quadrature family, const std::vector<Index>& counts) const override;
  std::string identity() const override;
};

/// A disc or a ball, in 2 or 3 dimensions. Its boundary has the id 0.
class Ball final : public Domain {
public:
  Ball(const Array& center, double radius)
      : Domain(center - radius, center + radius), center_(center), radius_(radius) {}

  const Array& center() const { return center_; }
  double radius() const { return radius_; }

  double volume() const override;
  double surface() const override;
  double diameter() const override { return 2 * radius_; }
  bool is_convex() const override { return true; }
  bool contains(const Array& point) const override;
  std::vector<unsigned> boundary_ids() const override { return {0}; }
  SpaceRule interior_rule(Quadrature family, const std::vector<Index>& counts) const override;
  std::vector<BoundaryRule> boundary_rules(Quadrature family, const std::vector<Index>& counts) const override;
  std::string identity() const override;

private:
  Array center_;
  double radius_;
};

} // namespace wavecert

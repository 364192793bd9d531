#pragma once

#include <wavecert/params/program.h>
#include <wavecert/params/quadrature.h>

namespace wavecert {

/// How much of a jet to compute. Each level includes those before it.
enum class JetOrder {
  velocity, ///< value, time
  first,    ///< gradient
  second,   ///< time_time, space_space
  mixed,    ///< gradient_time
};

/// A function v and its derivatives on a batch of points. Members above the requested order are empty.
struct Jets {
  Array value;
  Array time;          ///< v_t
  Table gradient;      ///< column i: ∂v/∂x_i
  Array time_time;     ///< v_tt
  Table space_space;   ///< column i: ∂²v/∂x_i²
  Table gradient_time; ///< column i: ∂²v/∂x_i∂t

  Jets() = default;
  /// Uninitialised members of the right size.
  Jets(Index count, unsigned dimension, JetOrder order);
};

/// A function of space and time: a network, a closed form or the reference. Evaluation is thread-safe, and uses all
/// threads for large batches.
class Field {
public:
  virtual ~Field() = default;

  virtual unsigned dimension() const = 0;
  virtual Jets evaluate(const Points& points, JetOrder order) const = 0;

  /// The same at space_time_points(space, times), for fields that can use the structure.
  virtual Jets evaluate_grid(const SpacePoints& space, const Array& times, JetOrder order) const {
    return evaluate(space_time_points(space, times), order);
  }
};

/// A closed form in x and t.
class FormulaField final : public Field {
public:
  FormulaField(const Formula& formula, unsigned dimension);

  unsigned dimension() const override { return dimension_; }
  Jets evaluate(const Points& points, JetOrder order) const override;

private:
  unsigned dimension_;
  std::vector<Program> programs_; ///< one for each JetOrder
};

} // namespace wavecert

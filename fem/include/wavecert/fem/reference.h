#pragma once

#include <wavecert/params/field.h>
#include <wavecert/params/monitor.h>
#include <wavecert/params/problem.h>
#include <wavecert/params/reference_options.h>

#include <filesystem>

namespace wavecert::fem {

/// What was computed, and how well. Errors are estimates, absolute, in the H¹(0,T;L²) norm.
struct ReferenceSummary {
  double error_estimate = 0;
  double space_error_estimate = 0;
  double time_error_estimate = 0;
  double solution_norm = 0;
  double tolerance = 0; ///< relative, as requested
  /// Why the tolerance was missed, in words; empty if it was met.
  std::string shortfall;
  unsigned degree = 0;
  std::vector<unsigned> cells_per_axis; ///< empty unless the domain is a box
  std::size_t cells = 0;
  std::size_t unknowns = 0;
  unsigned time_steps = 0; ///< of the coarsest run
  unsigned extrapolation_levels = 0;
};

/// A flux σ ≈ c²∇U that lies in H(div), and is continuous in time.
struct Flux {
  Table value;      ///< column i: σ_i
  Table time;       ///< column i: ∂σ_i/∂t
  Array divergence; ///< div σ
};

/// The finite-element solution U: continuous in space, and a C¹ piecewise polynomial in time.
/// Derivatives are those of the polynomial pieces. On several ranks, evaluating and saving are collective: every
/// rank calls them from its main thread, with the same arguments, and gets the whole result.
class Reference : public Field {
public:
  virtual const ReferenceSummary& summary() const = 0;

  /// A Gauss rule on the cells, with `points` a cell in each direction.
  virtual SpaceRule cell_rule(unsigned points) const = 0;
  /// The ends of the polynomial pieces in time, from 0 to T, and their degree.
  virtual Array time_breaks() const = 0;
  virtual unsigned time_degree() const = 0;

  /// The reconstructed flux at space_time_points(space, times).
  virtual Flux flux(const SpacePoints& space, const Array& times) const = 0;

  virtual void save(const std::filesystem::path& file) const = 0;
};

/// Throws ComputationError, with the time and the likely cause, if Newton diverges or the solution blows up.
std::shared_ptr<const Reference> solve(const Problem& problem, const ReferenceOptions& options = {},
                                       const Monitor& monitor = {});

/// Throws InputError if the file is damaged or belongs to another problem.
std::shared_ptr<const Reference> load_reference(const std::filesystem::path& file, const Problem& problem);

} // namespace wavecert::fem

#include "training/optimizers.h"
#include "training/symmetric.h"

namespace wavecert::pinn::fitting {
namespace {

/// Anderson's acceleration of the iteration δ ← δ + A⁻¹z(δ), which minimises z in the norm of A⁻¹.
class Anderson {
public:
  /// The next iterate, from δ + A⁻¹z, from z and from A⁻¹z.
  Vector next(const Vector& plain, const Vector& defect, const Vector& update) {
    const Record record{plain, defect, update};
    if (last_) {
      Record change = record;
      change.subtract(1, *last_);
      for (const Record& earlier : changes_)
        change.subtract(earlier.share_of(change), earlier);
      if (change.defect.dot(change.update) > 0)
        changes_.push_back(std::move(change));
    }
    last_ = record;
    Record mixed = record;
    for (const Record& change : changes_)
      mixed.subtract(change.share_of(mixed), change);
    return mixed.plain;
  }

private:
  struct Record {
    Vector plain, defect, update;

    double share_of(const Record& other) const { return defect.dot(other.update) / defect.dot(update); }
    void subtract(double factor, const Record& other) {
      plain -= factor * other.plain;
      defect -= factor * other.defect;
      update -= factor * other.update;
    }
  };

  std::optional<Record> last_;
  std::vector<Record> changes_; ///< orthogonal to each other
};

/// Levenberg–Marquardt. A step solves Jᵀr(θ + δ) + λδ = 0 with J fixed at θ, by iterating with the factors of
/// JᵀJ + λI. The first iterate is the usual step, the second adds the geodesic acceleration, and later ones add the
/// higher orders. Each costs a few passes through the network, far less than JᵀJ does.
class GaussNewton {
public:
  std::optional<double> operator()(Loss& loss, Eigen::Ref<Vector> parameters, OptimizerMemory& memory,
                                   unsigned iteration) {
    Vector gradient;
    const double before = loss.normal_equations(parameters, gram_, gradient);
    const auto size = static_cast<double>(parameters.size());
    const double scale = gram_.trace() / size;
    require_finite(before + scale, iteration);
    if (before == 0 || scale == 0)
      return std::nullopt;
    double damping = memory.damping > 0 ? std::max(memory.damping, 1e-17 * scale) : 1e-3 * scale;
    for (double raise = 3; damping < 1e12 * scale; damping *= raise, raise *= 1.5) {
      loss.charge(size * size * size / 2);
      if (!factors_.factorize(gram_, damping))
        continue;
      const Trial trial = corrected_step(loss, parameters, gradient, damping, before);
      if (trial.loss < before) {
        parameters += trial.step;
        // The sooner the corrections settle, the longer a step they could have handled.
        memory.damping = trial.corrections == most_corrections ? damping : damping / (trial.corrections > 2 ? 3 : 6);
        return trial.loss;
      }
    }
    return std::nullopt;
  }

private:
  static constexpr int most_corrections = 8;

  struct Trial {
    Vector step;
    double loss;
    int corrections; ///< until more of them gained little; most_corrections if they never did, or diverged
  };

  Trial corrected_step(Loss& loss, const Parameters& parameters, const Vector& gradient, double damping,
                       double before) const {
    Vector residuals;
    Trial best{-factors_.solve(gradient), 0, most_corrections};
    best.loss = loss.evaluate(parameters + best.step, residuals);
    Anderson anderson;
    for (int correction = 1; correction <= most_corrections; ++correction) {
      const Vector defect = -loss.pull_back(parameters, residuals) - damping * best.step;
      const Vector update = factors_.solve(defect);
      const Vector step = anderson.next(best.step + update, defect, update);
      const double value = loss.evaluate(parameters + step, residuals);
      const double gain = std::sqrt(best.loss) - std::sqrt(value);
      if (gain > 0)
        best = {step, value, most_corrections};
      if (std::abs(gain) < 0.1 * (std::sqrt(before) - std::sqrt(best.loss))) {
        best.corrections = correction;
        break;
      }
      if (!(gain > 0))
        break;
    }
    return best;
  }

  Eigen::MatrixXd gram_;
  Cholesky factors_;
};

} // namespace

Stepper gauss_newton_stepper() {
  return GaussNewton();
}

} // namespace wavecert::pinn::fitting

// wavecert's side of each row of compare_peers.py. Only training or solving is timed.
#include "support.h"

#include <wavecert/fem/mpi.h>
#include <wavecert/fem/reference.h>
#include <wavecert/params/parallel.h>
#include <wavecert/params/ranks.h>
#include <wavecert/pinn/training.h>

#include <fmt/core.h>

#include <chrono>
#include <optional>

namespace wavecert::testing {
namespace {

// The harness watches the error, and the trainer only learns when to stop.
void train_to(const Parameters& parameters, bool with_velocity, double target) {
  const Problem& problem = parameters.problem;
  const SpaceRule space = problem.domain->interior_rule(Quadrature::gauss, std::vector<Index>(problem.dimension(), 26));
  const LineRule time = line_rule(Quadrature::gauss, 26, 0, problem.end_time);
  const Array weights = space_time_weights(space, time);
  ReferenceOptions accurate;
  accurate.tolerance = 1e-9;
  const Jets truth = fem::solve(problem, accurate)->evaluate_grid(space, time.points, JetOrder::velocity);

  double error = 0, seconds = 0;
  pinn::TrainingControl control;
  control.stop_when = [&](const pinn::TrainingStep& step, const auto& network) {
    const Jets v = network()->evaluate_grid(space, time.points, JetOrder::velocity);
    error = std::sqrt(
        (weights * ((v.value - truth.value).square() + with_velocity * (v.time - truth.time).square())).sum());
    seconds = step.seconds;
    return error <= target;
  };
  pinn::train(problem, parameters.network, parameters.training, control);
  fmt::print("seconds {} error {}\n", seconds, error);
}

void time_training(const Parameters& parameters) {
  const pinn::TrainingSummary summary =
      pinn::train(parameters.problem, parameters.network, parameters.training).summary;
  const double seconds = summary.history.back().seconds;
  fmt::print("seconds {} ms_per_evaluation {}\n", seconds, 1e3 * seconds / summary.evaluations);
}

double seconds_since(std::chrono::steady_clock::time_point start) {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

void time_solving(const Parameters& parameters) {
  std::optional<fem::MpiSession> mpi;
  if (is_launched_by_mpi())
    mpi.emplace();
  const auto start = std::chrono::steady_clock::now();
  const std::size_t unknowns = fem::solve(parameters.problem, parameters.reference)->summary().unknowns;
  if (ranks().index == 0)
    fmt::print("seconds {} unknowns {}\n", seconds_since(start), unknowns);
}

// Lowers the tolerance until u and u_t meet the target at the case's probe points.
void solve_to(Parameters parameters, const TrueValues& truth, double target) {
  double error = std::numeric_limits<double>::infinity(), seconds = 0;
  for (double& tolerance = parameters.reference.tolerance = 100 * target; error > target && tolerance > 1e-13;
       tolerance /= 3) {
    const auto start = std::chrono::steady_clock::now();
    const Jets u = fem::solve(parameters.problem, parameters.reference)->evaluate(truth.points, JetOrder::velocity);
    seconds = seconds_since(start);
    error = std::max((u.value - truth.value).abs().maxCoeff(), (u.time - truth.time).abs().maxCoeff());
  }
  fmt::print("seconds {} error {}\n", seconds, error);
}

} // namespace
} // namespace wavecert::testing

int main(int count, char** words) try {
  using namespace wavecert::testing;
  if (count < 5)
    throw wavecert::InputError(
        "usage: benchmark l2|h1_l2|training|reference|solving CASE TARGET THREADS [Section/Key=value...]");
  const std::string work = words[1];
  const wavecert::Parameters parameters = shipped_case(words[2], {words + 5, words + count});
  wavecert::set_thread_count(std::stoi(words[4]));
  if (work == "reference")
    solve_to(parameters, true_values(words[2]), std::stod(words[3]));
  else if (work == "solving")
    time_solving(parameters);
  else if (work == "training")
    time_training(parameters);
  else
    train_to(parameters, work == "h1_l2", std::stod(words[3]));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}

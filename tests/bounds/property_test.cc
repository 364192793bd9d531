// Seeded manufactured problems with known errors. WAVECERT_DRAWS sets how many, and WAVECERT_FIRST_DRAW the first seed.
#include "manufactured.h"

#include <wavecert/compare/theorems.h>

#include <fmt/format.h>

#include <numbers>
#include <random>

namespace wavecert::testing::property {
namespace {

constexpr std::array perturbations = {"smooth", "oscillating", "resonant", "bump", "boundary", "initial"};
constexpr std::array nonlinearities = {
    "0",        "4*u",      "-2*u",       "u^2",           "u^3",          "-u^3",    "u + u^3",     "u^3 - u",
    "4*sin(u)", "abs(u)*u", "abs(u)^3*u", "-abs(u)^1.5*u", "abs(u)^0.5*u", "sinh(u)", "u/(1 + u^2)", "u^3*cos(x)"};

class Draw {
public:
  explicit Draw(unsigned seed) : kind(perturbations.at(seed % perturbations.size())), generator_(seed) {
    const unsigned dimension = pick(std::array{1U, 1U, 1U, 1U, 1U, 1U, 2U, 2U, 2U, 3U});
    length_ = pick(std::array{0.1, 1.0, 1.0, 3.0, 20.0});
    speed_ = pick(std::array{0.3, 1.0, 1.0, 1.0, 2.0});
    // Up to ten crossings of the domain, and up to T = 10.
    const double crossings = pick(std::array{0.05, 0.5, 1.0, dimension == 3 ? 1.0 : 2.0, dimension == 1 ? 10.0 : 1.0});
    problem = cube_problem(dimension, length_, std::min(10.0, crossings * length_ / speed_));
    choose_coefficients();
    choose_boundary();

    solution = uniform(0.2, 1.5) * wave(uniform(0, 4), Variable::t, problem.end_time);
    for (unsigned i = 0; i < dimension; ++i)
      solution =
          solution * wave(problem.periodic_directions.contains(i) ? 2 * pi : uniform(0, 5), space_variable(i), length_);
    problem = solved_by(problem, solution);
    error = std::pow(10, uniform(-8, -2)) * perturbation();
  }

  std::string describe() const {
    return fmt::format("{} on {}, T = {}, c = {}, a = {}, f = {}, error {}", kind, problem.domain->identity(),
                       problem.end_time, problem.wave_speed.text(), problem.damping.text(), problem.nonlinearity.text(),
                       error.text());
  }

  /// Enough for the narrowest feature of the error.
  Index points() const { return std::array<Index, 3>{300, 56, 24}.at(problem.dimension() - 1); }

  std::string kind;
  Problem problem;
  Formula solution, error;

private:
  static constexpr double pi = std::numbers::pi;

  // The standard's distributions differ between libraries; its engines do not.
  double uniform(double lower, double upper) {
    return lower + (upper - lower) * static_cast<double>(generator_()) / 0x1p32;
  }
  template <class Choices>
  typename Choices::value_type pick(const Choices& choices) {
    return choices.at(generator_() % choices.size());
  }
  Formula wave(double phase_range, Variable variable, double span) {
    return apply(Operation::cos, phase_range / span * Formula(variable) + uniform(0, 2 * pi));
  }

  void choose_coefficients() {
    problem.nonlinearity = formula(pick(nonlinearities));
    problem.wave_speed = speed_;
    if (uniform(0, 1) < 0.25)
      problem.wave_speed = speed_ * (1.0 + 0.3 * wave(2 * pi, Variable::x1, length_));
    problem.damping = pick(std::array{0.0, 0.0, 0.5, 5.0});
    if (uniform(0, 1) < 0.3)
      problem.damping = problem.damping * (1.0 + wave(3, Variable::x1, length_));
  }

  void choose_boundary() {
    const double chance = uniform(0, 1);
    if (chance < 0.1)
      problem.neumann_boundaries = {1};
    else if (chance < 0.2)
      problem.neumann_boundaries = {0, 1};
    else if (chance < 0.3)
      problem.periodic_directions = {0};
    else if (chance < 0.45 && problem.dimension() > 1)
      problem.domain = std::make_shared<Ball>(Array::Constant(problem.dimension(), length_ / 2), length_ / 2);
  }

  Formula perturbation() {
    const unsigned dimension = problem.dimension();
    const double detail = std::array{40.0, 14.0, 6.0}.at(dimension - 1), time_span = problem.end_time;
    const Formula t = Variable::t;
    Formula product = 1.0;
    if (kind == "smooth" || kind == "oscillating" || kind == "bump") {
      for (unsigned column = 0; column <= dimension; ++column) {
        const Variable variable = column_variable(column, dimension);
        const double span = column == dimension ? time_span : length_;
        if (kind == "bump")
          product =
              product * apply(Operation::exp, -pow(detail * (Formula(variable) / span - uniform(0.25, 0.75)), 2.0));
        else
          product = product * wave(kind == "smooth" ? uniform(0, 3) : uniform(1, 2) * detail, variable, span);
      }
      // A bump alone would be the only thing to see, which is too easy.
      return kind == "bump" ? product + 1e-3 * wave(3, Variable::t, time_span) : product;
    }
    // A wave that comes in through the boundary, and an eigenfunction of the box, free or forced at its frequency.
    if (kind == "boundary")
      return apply(Operation::exp,
                   5 * (speed_ * (t - time_span) - Variable::x1) / std::min(length_, speed_ * time_span));
    double square = 0;
    for (unsigned i = 0; i < dimension; ++i) {
      const double wavenumber = pick(std::array{1, 1, 2, 3}) * pi / length_;
      product = product * apply(Operation::sin, wavenumber * Formula(space_variable(i)));
      square += wavenumber * wavenumber;
    }
    const double frequency = speed_ * std::sqrt(square);
    return product *
           (kind == "initial" ? wave(frequency, Variable::t, 1) : t / time_span * apply(Operation::sin, frequency * t));
  }

  std::mt19937 generator_;
  double length_ = 1, speed_ = 1;
};

unsigned setting(const char* name, unsigned otherwise) {
  const char* text = std::getenv(name);
  return text ? static_cast<unsigned>(std::stoul(text)) : otherwise;
}

void print_spread(const std::string& name, std::vector<double> ratios) {
  std::ranges::sort(ratios);
  const auto at = [&](double fraction) {
    const double logarithm = ratios[std::lround(fraction * (static_cast<double>(ratios.size()) - 1))];
    return logarithm < 100 ? fmt::format("{:.3g}", std::pow(10, logarithm)) : fmt::format("10^{:.3g}", logarithm);
  };
  fmt::print("{:22} {:5} bounds / error: least {}, median {}, 90% {}, 99% {}, most {}\n", name, ratios.size(), at(0),
             at(0.5), at(0.9), at(0.99), at(1));
}

TEST(Property, NoBoundIsUnderTheTrueError) {
  const unsigned draws = setting("WAVECERT_DRAWS", 30), first = setting("WAVECERT_FIRST_DRAW", 0);
  std::map<std::string, std::vector<double>> log_ratios;
  for (unsigned seed = first; seed < first + draws; ++seed) {
    const Draw draw(seed);
    SCOPED_TRACE(fmt::format("draw {}: {}", seed, draw.describe()));
    const FormulaNetwork network(draw.solution + draw.error, draw.problem.dimension());
    const double log_error = std::log10(norm(draw.problem, draw.error, draw.points()));
    const auto check = [&](std::optional<double> log_bound, const std::vector<std::string>& groups) {
      if (!log_bound)
        return;
      EXPECT_GE(*log_bound, log_error) << groups[0];
      for (const std::string& group : groups)
        log_ratios[group].push_back(*log_bound - log_error);
    };

    const compare::Bound energy = compare::energy_bound(draw.problem, network);
    check(energy.log10, {"energy", "energy, " + draw.kind, draw.problem.box() ? "energy, box" : "energy, ball",
                         fmt::format("energy, {}", name(energy.evidence))});
    if (!energy.log10)
      fmt::print("draw {} has no energy bound: {}\n", seed, energy.reason);
    if (const auto plain = energy.constants.find("log10_without_correction"); plain != energy.constants.end())
      check(plain->second, {"energy, uncorrected"});

    const FormulaField solution(draw.solution, draw.problem.dimension());
    const compare::ErrorNorms error = compare::measure_error(draw.problem, network, solution, 1e-2);
    const compare::Residuals residuals = compare::measure_residuals(draw.problem, network, 1e-2);
    const compare::TheoremBounds theorems =
        compare::theorem_bounds({draw.problem, network, residuals, &solution, &error});
    check(theorems.theorem_4_6.log10, {"Theorem 4.6"});
    check(theorems.theorem_4_8_measured.log10, {"Theorem 4.8, measured"});
  }
  for (const auto& [group, ratios] : log_ratios)
    print_spread(group, ratios);
  EXPECT_GE(static_cast<double>(log_ratios["energy"].size()), 0.9 * draws);
}

} // namespace
} // namespace wavecert::testing::property

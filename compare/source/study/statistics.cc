#include "study/statistics.h"

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>

namespace wavecert::compare::studies {
namespace {

std::map<std::string, Statistics> over_seeds(const std::vector<StudyRun>& runs, Quantities StudyRun::*member) {
  std::map<std::string, std::vector<double>> samples;
  for (const StudyRun& run : runs)
    for (const auto& [key, value] : run.*member)
      samples[key].push_back(value);

  std::map<std::string, Statistics> result;
  for (const auto& [key, list] : samples) {
    const Eigen::Map<const Array> values(list.data(), static_cast<Index>(list.size()));
    Statistics& each = result[key];
    each.count = static_cast<unsigned>(list.size());
    each.least = values.minCoeff();
    each.most = values.maxCoeff();
    for (const double value : list) // in order, since a vectorised sum depends on the alignment
      each.mean += (value - each.least) / each.count;
    each.mean += each.least;
    double length = 0;
    for (const double value : list)
      length = std::hypot(length, value - each.mean); // the square of a bound may overflow
    if (each.count > 1)
      each.deviation = length / std::sqrt(each.count - 1);
  }
  return result;
}

/// Empty unless the text is a list of numbers.
std::vector<double> numbers_in(const std::string& text) {
  std::vector<std::string> parts;
  boost::split(parts, text, boost::is_any_of(","));
  std::vector<double> numbers;
  try {
    for (const std::string& part : parts)
      numbers.push_back(Formula::parse(part, {0, false, false}).constant().value_or(NAN));
  } catch (const InputError&) {
    return {};
  }
  return numbers;
}

/// Lists, such as hidden layers, count by their first entry or, where that does not tell them apart, by their length.
void set_parameter_abscissae(StudySeries& series) {
  std::vector<double> firsts, lengths;
  for (const StudyPoint& point : series.points) {
    const auto value = std::ranges::find_if(point.values, [](const std::string& each) { return !each.empty(); });
    const std::vector<double> numbers = value == point.values.end() ? std::vector<double>() : numbers_in(*value);
    if (numbers.empty() || !std::isfinite(numbers.front()))
      return;
    firsts.push_back(numbers.front());
    lengths.push_back(static_cast<double>(numbers.size()));
  }
  const auto differ = [](const std::vector<double>& all) {
    return std::set(all.begin(), all.end()).size() == all.size();
  };
  if (!differ(firsts) && !differ(lengths))
    return;
  if (!differ(firsts))
    series.abscissa += ": count";
  const std::vector<double>& chosen = differ(firsts) ? firsts : lengths;
  for (std::size_t index = 0; index < chosen.size(); ++index)
    series.points[index].abscissa = chosen[index];
}

/// The least-squares slope of −log y against log x.
std::optional<double> fitted_order(const std::vector<std::pair<double, double>>& samples) {
  double centre = 0, covariance = 0, variance = 0;
  for (const auto& [x, y] : samples)
    centre += std::log(x) / static_cast<double>(samples.size());
  for (const auto& [x, y] : samples) {
    covariance += (std::log(x) - centre) * (std::log(samples.front().second) - std::log(y));
    variance += (std::log(x) - centre) * (std::log(x) - centre);
  }
  return variance > 1e-20 ? std::optional(covariance / variance) : std::nullopt;
}

void add_orders(StudySeries& series) {
  std::map<std::string, std::vector<std::pair<double, double>>> curves;
  for (StudyPoint& point : series.points)
    for (auto& [key, each] : point.quantities) {
      const double abscissa = point.abscissa.value_or(0);
      if (abscissa <= 0 || each.mean <= 0 || key.ends_with(".log10"))
        continue;
      auto& curve = curves[key];
      if (!curve.empty())
        each.order = fitted_order({curve.back(), {abscissa, each.mean}});
      curve.emplace_back(abscissa, each.mean);
    }
  for (const auto& [key, curve] : curves)
    if (const std::optional<double> order = fitted_order(curve))
      series.orders[key] = *order;
}

/// Null unless every seed of the point gave an error.
const Statistics* complete_error(const StudyPoint& point) {
  const Statistics* error = find(point, "error.h1_l2");
  return error && error->count == point.runs.size() ? error : nullptr;
}

} // namespace

void add_statistics(StudyResults& results, StudyAbscissa abscissa) {
  for (StudySeries& series : results.series) {
    for (StudyPoint& point : series.points) {
      point.quantities = over_seeds(point.runs, &StudyRun::quantities);
      point.seconds = over_seeds(point.runs, &StudyRun::seconds);
      const Statistics* size =
          find(point, abscissa == StudyAbscissa::points ? "training.points" : "reference.unknowns");
      if (abscissa != StudyAbscissa::parameter && size)
        point.abscissa = size->mean;
      for (const StudyRun& run : point.runs)
        if (run.verdict != Verdict::ok && results.verdict != Verdict::failed)
          results.verdict = run.verdict;
    }
    if (abscissa == StudyAbscissa::parameter)
      set_parameter_abscissae(series);
    add_orders(series);
  }
}

const Statistics* find(const StudyPoint& point, const std::string& quantity) {
  const auto found = point.quantities.find(quantity);
  return found == point.quantities.end() ? nullptr : &found->second;
}

const Statistics* method_seconds(const StudyPoint& point, StudyCommand command) {
  const auto found = point.seconds.find(command == StudyCommand::solve ? "reference" : "training");
  return found == point.seconds.end() ? nullptr : &found->second;
}

std::size_t count_incomplete(const StudyPoint& point) {
  return std::ranges::count(point.runs, false, &StudyRun::completed);
}

std::vector<Race> races(const StudyResults& results) {
  double worst = 0;
  for (const StudySeries& series : results.series)
    for (const StudyPoint& point : series.points)
      if (const Statistics* error = complete_error(point))
        worst = std::max(worst, error->most);
  if (results.series.size() < 2 || worst == 0)
    return {};

  std::vector<Race> all;
  for (int exponent = std::min(0, static_cast<int>(std::floor(std::log10(worst)))); exponent >= -16; --exponent) {
    Race race{std::pow(10.0, exponent), {}};
    double record = INFINITY;
    for (const StudySeries& series : results.series) {
      double best = INFINITY;
      for (const StudyPoint& point : series.points) {
        const Statistics *error = complete_error(point), *seconds = method_seconds(point, series.command);
        if (error && seconds && error->most <= race.error)
          best = std::min(best, seconds->mean);
      }
      if (best < record) {
        record = best;
        race.fastest = race.seconds.size();
      }
      race.seconds.push_back(std::isfinite(best) ? std::optional(best) : std::nullopt);
    }
    if (std::isfinite(record))
      all.push_back(race);
  }
  return all;
}

} // namespace wavecert::compare::studies

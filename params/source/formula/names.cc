#include "formula/names.h"

#include "formula/nodes.h"
#include "words.h"

#include <wavecert/params/errors.h>

#include <fmt/core.h>

#include <numbers>

namespace wavecert {
namespace {

using Arguments = const std::vector<Formula>&;

struct Function {
  std::size_t arity;
  std::function<Formula(Arguments)> build;
};

const std::map<std::string, Variable>& variable_names() {
  using enum Variable;
  static const std::map<std::string, Variable> names{{"x", x1},  {"y", x2},  {"z", x3},  {"x1", x1}, {"x2", x2},
                                                     {"x3", x3}, {"x4", x4}, {"x5", x5}, {"t", t},   {"u", u}};
  return names;
}

Formula logarithm(const Formula& a) {
  return apply(Operation::log, a);
}

std::map<std::string, Function> make_functions() {
  std::map<std::string, Function> all{
      {"log10", {1, [](Arguments a) { return logarithm(a[0]) / std::numbers::ln10; }}},
      {"log2", {1, [](Arguments a) { return logarithm(a[0]) / std::numbers::ln2; }}},
      {"acosh", {1, [](Arguments a) { return logarithm(a[0] + apply(Operation::sqrt, a[0] * a[0] - 1.0)); }}},
      {"atanh", {1, [](Arguments a) { return 0.5 * logarithm((1.0 + a[0]) / (1.0 - a[0])); }}},
      {"erfc", {1, [](Arguments a) { return 1.0 - apply(Operation::erf, a[0]); }}},
      {"heaviside", {1, [](Arguments a) { return unit_step(a[0]); }}},
      {"pow", {2, [](Arguments a) { return pow(a[0], a[1]); }}},
      {"min", {2, [](Arguments a) { return 0.5 * (a[0] + a[1] - apply(Operation::abs, a[0] - a[1])); }}},
      {"max", {2, [](Arguments a) { return 0.5 * (a[0] + a[1] + apply(Operation::abs, a[0] - a[1])); }}},
      {"if", {3, [](Arguments a) { return a[0] * a[1] + (1.0 - a[0]) * a[2]; }}},
  };
  for (const auto& entry : named_operations())
    all[entry.first] = {1, [operation = entry.second](Arguments a) { return apply(operation, a[0]); }};
  const std::map<std::string, std::string> reciprocals{{"sec", "cos"},   {"csc", "sin"},   {"cot", "tan"},
                                                       {"sech", "cosh"}, {"csch", "sinh"}, {"coth", "tanh"}};
  for (const auto& entry : reciprocals)
    all[entry.first] = {1, [of = all.at(entry.second).build](Arguments a) { return 1.0 / of(a); }};
  for (const std::string name : {"sin", "cos", "tan", "sinh", "cosh", "tanh"})
    all["arc" + name] = all.at("a" + name);
  all["ln"] = all.at("log");
  return all;
}

const std::map<std::string, Function>& functions() {
  static const auto all = make_functions();
  return all;
}

bool is_in_scope(Variable variable, const FormulaScope& scope) {
  return variable == Variable::t   ? scope.has_time
         : variable == Variable::u ? scope.has_unknown
                                   : static_cast<unsigned>(variable) < scope.dimension;
}

} // namespace

Formula unit_step(const Formula& a) {
  return 0.5 * (1.0 + apply(Operation::sign, a));
}

bool is_variable_name(const std::string& name) {
  return variable_names().contains(name);
}

Formula named_value(const std::string& name, const FormulaScope& scope) {
  if (const auto constant = scope.constants.find(name); constant != scope.constants.end())
    return constant->second;
  if (name == "T")
    throw InputError("'T' could mean the time or the end time. Write t, or define T under Constants.");
  const std::string word = folded(name);
  if (word == "pi" || name == "e")
    return word == "pi" ? std::numbers::pi : std::numbers::e;
  if (const auto variable = variable_names().find(word); variable != variable_names().end()) {
    if (is_in_scope(variable->second, scope))
      return variable->second;
    if (variable->second < Variable::t && scope.dimension > 0)
      throw InputError(
          fmt::format("there is no '{}' when Dimension is {}. Remove it, or raise Dimension.", name, scope.dimension));
    throw InputError(fmt::format("this value cannot depend on '{}'. Remove it.", name));
  }
  if (functions().contains(word))
    throw InputError(fmt::format("'{0}' is a function. Write {0}(...).", name));
  std::vector<std::string> known{"pi"};
  for (const auto& [text, variable] : variable_names())
    if (is_in_scope(variable, scope))
      known.push_back(text);
  for (const auto& constant : scope.constants)
    known.push_back(constant.first);
  throw InputError(
      fmt::format("unknown name '{}'. {} Other names can be defined under Constants.", name, suggestion(name, known)));
}

Formula named_function(const std::string& name, Arguments arguments) {
  const auto function = functions().find(folded(name));
  if (function == functions().end()) {
    if (is_variable_name(name) || name == "pi")
      throw InputError(fmt::format("'{0}' is not a function. For a product, write {0}*(...).", name));
    std::vector<std::string> known;
    known.reserve(functions().size());
    for (const auto& entry : functions())
      known.push_back(entry.first);
    throw InputError(fmt::format("unknown function '{}'. {}", name, suggestion(name, known)));
  }
  if (arguments.size() != function->second.arity)
    throw InputError(fmt::format("'{}' takes {} argument(s), not {}. Decimals are written with a point.", name,
                                 function->second.arity, arguments.size()));
  return function->second.build(arguments);
}

} // namespace wavecert

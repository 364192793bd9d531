#include "formula/names.h"
#include "formula/nodes.h"

#include <wavecert/params/errors.h>

#include <boost/algorithm/string/replace.hpp>
#include <boost/spirit/home/x3.hpp>
#include <fmt/core.h>

#include <charconv>

namespace wavecert {
namespace grammar {

namespace x3 = boost::spirit::x3;

constexpr std::size_t max_length = 100000;
constexpr unsigned max_nesting = 200;
constexpr double max_expanded_nodes = 1e6;

struct State {
  const FormulaScope& scope;
  unsigned nesting = 0;
};

/// The terms of a sum or the factors of a product; an inverse one is subtracted or divides.
struct Chain {
  struct Link {
    Formula formula;
    bool is_inverse;
  };
  std::vector<Link> links;

  // Halving keeps the tree shallow, however long the chain.
  Formula join(bool is_sum, std::size_t begin, std::size_t end) const {
    if (end == begin + 1)
      return links[begin].formula;
    const std::size_t middle = end - begin <= 4 ? end - 1 : (begin + end) / 2;
    const Formula a = join(is_sum, begin, middle), b = join(is_sum, middle, end);
    const bool is_inverse = links[begin].is_inverse != links[middle].is_inverse;
    return is_sum ? (is_inverse ? a - b : a + b) : (is_inverse ? a / b : a * b);
  }
};

struct Call {
  std::string name;
  std::vector<Formula> arguments;
};

Formula value_of(const Formula& formula) {
  return formula;
}
template <bool is_sum>
struct ChainOf : Chain {};
template <bool is_sum>
Formula value_of(const ChainOf<is_sum>& chain) {
  return chain.join(is_sum, 0, chain.links.size());
}

const auto state = [](auto& context) -> State& { return x3::get<State>(context); };
const auto take = [](auto& context) { _val(context) = value_of(_attr(context)); };
const auto link = [](auto& context) { _val(context).links.push_back({value_of(_attr(context)), false}); };
const auto link_inverse = [](auto& context) { _val(context).links.push_back({value_of(_attr(context)), true}); };
const auto less = [](auto& context) { _val(context) = unit_step(value_of(_attr(context)) - _val(context)); };
const auto greater = [](auto& context) { _val(context) = unit_step(_val(context) - value_of(_attr(context))); };
const auto negate = [](auto& context) { _val(context) = -_attr(context); };
const auto raise = [](auto& context) { _val(context) = pow(_val(context), _attr(context)); };
const auto leave = [](auto& context) { --state(context).nesting; };
const auto enter = [](auto& context) {
  if (++state(context).nesting > max_nesting)
    throw InputError(fmt::format("the formula is nested more than {} deep. Simplify it.", max_nesting));
};
const auto take_number = [](auto& context) {
  const std::string digits(_attr(context).begin(), _attr(context).end());
  double number = 0;
  if (std::from_chars(digits.data(), digits.data() + digits.size(), number).ec != std::errc())
    throw InputError(fmt::format("the number {} is out of range. Rescale the problem.", digits));
  _val(context) = number;
};
const auto take_name = [](auto& context) { _val(context).name.assign(_attr(context).begin(), _attr(context).end()); };
const auto take_argument = [](auto& context) { _val(context).arguments.push_back(_attr(context)); };
const auto resolve = [](auto& context) {
  const Call& named = _attr(context);
  _val(context) = named.arguments.empty() ? named_value(named.name, state(context).scope)
                                          : named_function(named.name, named.arguments);
};

constexpr const char* operand = "a number, a name or '('";
const x3::rule<class Expression, Formula> expression = operand;
const x3::rule<class Sum, ChainOf<true>> sum = operand;
const x3::rule<class Product, ChainOf<false>> product = operand;
const x3::rule<class Factor, Formula> factor = operand;
const x3::rule<class Primary, Formula> primary = operand;
const x3::rule<class Named, Call> call = operand;

const auto digit = x3::char_('0', '9');
const auto letter = x3::char_('a', 'z') | x3::char_('A', 'Z') | '_';
const auto number = x3::raw[x3::lexeme[((+digit >> -('.' >> *digit)) | ('.' >> +digit)) >>
                                       -((x3::lit('e') | 'E') >> -(x3::lit('+') | '-') >> +digit)]];
const auto name = x3::raw[x3::lexeme[letter >> *(letter | digit)]];

const auto expression_def = sum[take] >>
                            -(((x3::lit("<=") | '<') > sum[less]) | ((x3::lit(">=") | '>') > sum[greater]));
const auto sum_def = product[link] >> *(('+' > product[link]) | ('-' > product[link_inverse]));
const auto product_def = factor[link] >> *(('*' > factor[link]) | ('/' > factor[link_inverse]));
const auto factor_def = x3::eps[enter] >> (('-' > factor[negate]) | ('+' > factor[take]) |
                                           (primary[take] >> -((x3::lit('^') | "**") > factor[raise]))) >>
                        x3::eps[leave];
// NOLINTBEGIN(bugprone-chained-comparison): in a grammar, > means "must be followed by"
const auto primary_def = number[take_number] | call[resolve] | ('(' > expression[take] > ')');
const auto call_def = name[take_name] >> -('(' > expression[take_argument] > *(',' > expression[take_argument]) > ')');
// NOLINTEND(bugprone-chained-comparison)

BOOST_SPIRIT_DEFINE(expression, sum, product, factor, primary, call)

// What typeset mathematics brings along when it is pasted.
std::string plain_symbols(std::string text) {
  for (const auto& [symbol, plain] : {std::pair{"−", "-"}, {"π", " pi "}, {"·", "*"}, {"×", "*"}, {"\u00a0", " "}})
    boost::replace_all(text, symbol, plain);
  if (std::any_of(text.begin(), text.end(), [](unsigned char byte) { return byte > 127; }))
    throw InputError("the formula has a character outside ASCII. Spell names in plain letters, and powers with ^.");
  return text;
}

[[noreturn]] void fail(const std::string& text, std::string::const_iterator where, const std::string& expected) {
  const auto position = static_cast<std::size_t>(where - text.begin());
  const std::size_t column = std::min(text.find_first_not_of(" \t", position), text.size());
  if (column == text.size())
    throw InputError(fmt::format("the formula ends where {} should follow.", expected));
  const char found = text[column];
  const char* hint = found == ','   ? " Decimals are written with a point."
                     : found == ')' ? " Check the parentheses."
                     : expected != operand && (std::isalnum(found) || found == '(') ? " Products are written with *."
                                                                                    : "";
  throw InputError(
      fmt::format("expected {} at character {}, before '{}'.{}", expected, column + 1, text.substr(column, 20), hint));
}

void check_parts(const Formula& formula) {
  const double nodes = fold_nodes<double>(formula, [](const Formula& part, const auto& recurse) {
    if (!std::isfinite(part.root().number) ||
        (part.root().operation == Operation::divide && right_operand(part).is_zero()))
      throw InputError("a constant part of the formula is undefined or infinite. Look for a division by zero, or a "
                       "root or logarithm of a negative number.");
    return 1 + (part.root().left ? recurse(left_operand(part)) : 0) +
           (part.root().right ? recurse(right_operand(part)) : 0);
  });
  if (nodes > max_expanded_nodes)
    throw InputError("min, max and if are nested too deeply: the formula has over a million parts. Simplify it.");
}

} // namespace grammar

Formula Formula::parse(std::string_view text, const FormulaScope& scope) {
  namespace x3 = grammar::x3;
  if (text.size() > grammar::max_length)
    throw InputError(fmt::format("the formula is longer than {} characters. Shorten it.", grammar::max_length));
  const std::string plain = grammar::plain_symbols(std::string(text));
  grammar::State state{scope};
  Formula formula;
  auto position = plain.begin();
  try {
    if (!x3::phrase_parse(position, plain.end(), x3::with<grammar::State>(state)[grammar::expression], x3::space,
                          formula))
      grammar::fail(plain, position, grammar::operand);
  } catch (const x3::expectation_failure<std::string::const_iterator>& failure) {
    grammar::fail(plain, failure.where(), failure.which());
  }
  if (position != plain.end())
    grammar::fail(plain, position, "an operator");
  grammar::check_parts(formula);
  return formula;
}

} // namespace wavecert

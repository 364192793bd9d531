#include "analysis/sampling.h"
#include "formula/names.h"
#include "reader/declarations.h"
#include "words.h"

#include <wavecert/params/errors.h>
#include <wavecert/params/mesh.h>

#include <fmt/format.h>

namespace wavecert {
namespace {

enum class Shape { box, ball, mesh };

/// Reads the keys of `subsection Problem`, each of which may use those before it.
class ProblemReader : public std::enable_shared_from_this<ProblemReader> {
public:
  ProblemReader(Section& section, Parameters& parameters)
      : section_(section), parameters_(parameters), problem_(parameters.problem) {}

  void declare_domain() {
    section_.count("Dimension", dimension_, 1, max_dimension,
                   "The number of space dimensions. There is a finite-element reference for up to 3.");
    key("Constants", "", "a list such as L = 2, k = pi/L", "Names for use in the values below.",
        [this](const std::string& text) { read_constants(text); });
    section_.choice<Shape>("Domain", shape_, {{"box", Shape::box}, {"ball", Shape::ball}, {"mesh", Shape::mesh}},
                           "The kind of domain.");
    shape_key(Shape::box, "Lower corner", "one number for each dimension", "Of a box. If empty, 0 on every axis.",
              [this](const std::string& text) { lower_ = point(text, 0); });
    shape_key(Shape::box, "Upper corner", "one number for each dimension", "Of a box. If empty, 1 on every axis.",
              [this](const std::string& text) { read_box(point(text, 1)); });
    shape_key(Shape::ball, "Center", "one number for each dimension", "Of a ball. If empty, the origin.",
              [this](const std::string& text) { center_ = point(text, 0); });
    shape_key(Shape::ball, "Radius", "a positive number", "Of a ball. If empty, 1.", [this](const std::string& text) {
      require_two_or_three_dimensions("a ball");
      problem_.domain = std::make_shared<Ball>(center_, text.empty() ? 1 : positive(text));
    });
    shape_key(Shape::mesh, "Mesh file", "a path, relative to the parameter file",
              "A Gmsh file in format 2.2 or 4.1. Its physical groups are the boundary ids.",
              [this](const std::string& text) {
                require_two_or_three_dimensions("a mesh");
                if (text.empty())
                  throw InputError("Domain = mesh needs a file. Set Mesh file.");
                problem_.domain = read_gmsh(text, dimension_);
              });
    key("End time", "1", "a positive number", "T. Time runs from 0 to T.",
        [this](const std::string& text) { problem_.end_time = positive(text); });
  }

  void declare_equation() {
    key("Wave speed", "1", "a formula in x", "c in u_tt - div(c^2 grad u) + a u_t + f(x,u) = g.",
        [this](const std::string& text) {
          problem_.wave_speed = text.empty() ? 1.0 : interior_formula(text, false);
          require_positive(problem_.wave_speed, problem_);
        });
    interior_key("Damping", problem_.damping, false, "a.");
    key("Nonlinearity", "0", "a formula in x and u", "f.",
        [this](const std::string& text) { problem_.nonlinearity = formula(text, false, true); });
    interior_key("Source", problem_.source, true, "g.");
    key("Initial displacement", "0", "a formula in x", "u at t = 0.", [this](const std::string& text) {
      problem_.initial_displacement = interior_formula(text, false);
      require_defined(problem_.nonlinearity.substitute(Variable::u, problem_.initial_displacement), problem_,
                      "with these values of u, the Nonlinearity");
    });
    interior_key("Initial velocity", problem_.initial_velocity, false, "u_t at t = 0.");
  }

  void declare_boundary() {
    key("Periodic directions", "", "a list of axes, such as x, y or 0, 1", "The axes along which a box is periodic.",
        [this](const std::string& text) { read_periodic_directions(text); });
    key("Neumann boundaries", "", "a list of boundary ids",
        "Where the flux is given instead of u. A box has the ids 0 and 1 for x, 2 and 3 for y, and so on; a ball has "
        "0.",
        [this](const std::string& text) { read_neumann_boundaries(text); });
    boundary_key("Boundary value", problem_.boundary_value, BoundaryKind::dirichlet,
                 "u on the boundaries that are neither Neumann nor periodic. Only its values there count.");
    boundary_key("Boundary flux", problem_.boundary_flux, BoundaryKind::neumann,
                 "c^2 du/dn on the Neumann boundaries, with the outward normal. Only its values there count.");
    key("Exact solution", "", "a formula in x and t",
        "Optional. It adds a second comparison, and must solve the problem. Neither solver sees it.",
        [this](const std::string& text) {
          if (!text.empty())
            parameters_.exact_solution = interior_formula(text, true);
        });
  }

private:
  using Read = std::function<void(const std::string&)>;

  void key(const char* name, const char* default_text, const char* allowed, const char* documentation, Read read) {
    section_.key({name, documentation, allowed, default_text,
                  [keep_alive = shared_from_this(), read = std::move(read)](const std::string& text) { read(text); }});
  }

  // Ignoring a key of another shape would solve a problem that the user did not mean.
  void shape_key(Shape shape, const char* name, const char* allowed, const char* documentation, const Read& read) {
    key(name, "", allowed, documentation, [this, shape, read](const std::string& text) {
      if (shape == shape_)
        read(text);
      else if (!text.empty())
        throw InputError(fmt::format("this key is for Domain = {}. Set that, or leave the key empty.",
                                     std::array{"box", "ball", "mesh"}[static_cast<unsigned>(shape)]));
    });
  }

  void interior_key(const char* name, Formula& target, bool has_time, const char* documentation) {
    key(name, "0", has_time ? "a formula in x and t" : "a formula in x", documentation,
        [this, &target, has_time](const std::string& text) { target = interior_formula(text, has_time); });
  }

  void boundary_key(const char* name, Formula& target, BoundaryKind kind, const char* documentation) {
    key(name, "0", "a formula in x and t", documentation, [this, &target, kind](const std::string& text) {
      target = formula(text, true);
      const Points points = boundary_samples(problem_, kind);
      if (points.rows() == 0 && !target.is_zero())
        throw InputError(
            "no boundary is of this kind. Check Neumann boundaries and Periodic directions, or remove it.");
      require_finite(target, points);
    });
  }

  Formula formula(const std::string& text, bool has_time, bool has_unknown = false) const {
    return text.empty() ? 0.0 : Formula::parse(text, {dimension_, has_time, has_unknown, constants_});
  }

  Formula interior_formula(const std::string& text, bool has_time) const {
    Formula parsed = formula(text, has_time);
    require_defined(parsed, problem_);
    return parsed;
  }

  double number(const std::string& text) const {
    return Formula::parse(text, {0, false, false, constants_}).root().number + 0.0; // adding 0 turns −0 into 0
  }

  double positive(const std::string& text) const {
    const double value = number(text);
    if (value <= 0)
      throw InputError(fmt::format("{} is not allowed. Give a positive number.", value));
    return value;
  }

  Array point(const std::string& text, double if_empty) const {
    const std::vector<std::string> parts = split_list(text);
    if (!parts.empty() && parts.size() != dimension_)
      throw InputError(
          fmt::format("there are {} numbers, but Dimension is {}. Give one for each dimension, with commas "
                      "between them and decimal points, or change Dimension.",
                      parts.size(), dimension_));
    Array coordinates = Array::Constant(dimension_, if_empty);
    std::transform(parts.begin(), parts.end(), coordinates.begin(), [&](const auto& part) { return number(part); });
    return coordinates;
  }

  void require_two_or_three_dimensions(const char* shape) const {
    if (dimension_ != 2 && dimension_ != 3)
      throw InputError(
          fmt::format("{} needs Dimension 2 or 3, not {}. Change Dimension, or use a box.", shape, dimension_));
  }

  void read_constants(const std::string& text) {
    for (const std::string& definition : split_list(text)) {
      const std::size_t equals = definition.find('=');
      const std::string name = trimmed(definition.substr(0, equals));
      const auto is_letter = [](unsigned char letter) {
        return letter < 128 && (std::isalnum(letter) || letter == '_');
      };
      if (equals == std::string::npos || name.empty() || std::isdigit(static_cast<unsigned char>(name[0])) ||
          !std::all_of(name.begin(), name.end(), is_letter))
        throw InputError(
            fmt::format("'{:.40}' is no definition. Write name = value, with a decimal point.", definition));
      if (is_variable_name(name) || constants_.contains(name))
        throw InputError(fmt::format("the name '{}' is taken. Choose another.", name));
      constants_.emplace(name, number(definition.substr(equals + 1)));
    }
  }

  void read_box(const Array& upper) {
    if (!(upper > lower_).all())
      throw InputError(fmt::format("({}) is not above the lower corner ({}) on every axis. Correct one of them.",
                                   fmt::join(upper, ", "), fmt::join(lower_, ", ")));
    problem_.domain = std::make_shared<Box>(lower_, upper);
  }

  void read_periodic_directions(const std::string& text) {
    for (const std::string& part : split_list(text)) {
      if (shape_ != Shape::box)
        throw InputError("only a box can be periodic. Remove the directions.");
      const Formula::Node axis = formula(part, false).root();
      const bool is_number = axis.operation == Operation::constant && axis.number == std::round(axis.number) &&
                             axis.number >= 0 && axis.number < dimension_;
      if (part.empty() || (!is_number && axis.operation != Operation::variable))
        throw InputError(
            fmt::format("'{:.40}' is no axis. Give names such as x, or numbers from 0 to {}.", part, dimension_ - 1));
      problem_.periodic_directions.insert(is_number ? static_cast<unsigned>(axis.number)
                                                    : static_cast<unsigned>(axis.variable));
    }
  }

  void read_neumann_boundaries(const std::string& text) {
    const std::vector<unsigned> ids = problem_.domain->boundary_ids();
    for (const std::string& part : split_list(text)) {
      const auto id = std::find(ids.begin(), ids.end(), number(part));
      if (id == ids.end())
        throw InputError(fmt::format("the domain has no boundary {}. Its ids are {}.", part, fmt::join(ids, ", ")));
      if (problem_.boundary_kind(*id) == BoundaryKind::periodic)
        throw InputError(
            fmt::format("boundary {} is periodic. Remove it here, or its axis from Periodic directions.", *id));
      problem_.neumann_boundaries.insert(*id);
    }
  }

  Section& section_; ///< valid only while keys are declared
  Parameters& parameters_;
  Problem& problem_;
  unsigned dimension_ = 1;
  Shape shape_ = Shape::box;
  std::map<std::string, double> constants_;
  Array lower_, center_;
};

} // namespace

void declare_problem(Section& section, Parameters& parameters) {
  const auto reader = std::make_shared<ProblemReader>(section, parameters);
  reader->declare_domain();
  reader->declare_equation();
  reader->declare_boundary();
}

} // namespace wavecert

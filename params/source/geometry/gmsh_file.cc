// Gmsh's own library is under the GPL, and deal.II's reader refuses tagged interior surfaces.
#include "geometry/mesh_elements.h"

#include <wavecert/params/errors.h>
#include <wavecert/params/files.h>

#include <fmt/core.h>

#include <charconv>
#include <map>
#include <unordered_map>

namespace wavecert {
namespace {

constexpr std::uintmax_t max_mesh_bytes = 1 << 30;

struct ElementType {
  unsigned dimension;
  std::vector<unsigned> order; ///< from Gmsh's numbering of the vertices to ours
};

const std::map<long, ElementType> element_types{{15, {0, {0}}},         {1, {1, {0, 1}}},
                                                {2, {2, {0, 1, 2}}},    {3, {2, {0, 1, 3, 2}}},
                                                {4, {3, {0, 1, 2, 3}}}, {5, {3, {0, 1, 3, 2, 4, 5, 7, 6}}}};

class GmshReader {
public:
  GmshReader(std::string text, unsigned dimension) : text_(std::move(text)) { elements_.dimension = dimension; }

  MeshElements read() {
    if (!enter("$MeshFormat"))
      throw InputError("this is no Gmsh mesh. Mesh the geometry with gmsh, and give the .msh file.");
    const auto version = next<double>();
    if (version != 2.2 && version != 4.1)
      fail(fmt::format("format {} is not supported. Save the mesh in format 4.1 or 2.2.", version));
    if (next() != 0)
      fail("the mesh is binary. Save it as text, without -bin.");
    if (version == 4.1 && enter("$Entities"))
      read_entities();
    for (const auto& [name, read_block] :
         {std::pair{"$Nodes", version == 4.1 ? &GmshReader::read_nodes_4 : &GmshReader::read_nodes_2},
          {"$Elements", version == 4.1 ? &GmshReader::read_elements_4 : &GmshReader::read_elements_2}}) {
      if (!enter(name))
        fail(fmt::format("the section {} is missing. Save the mesh again.", name));
      (this->*read_block)();
    }
    if (!enter("$EndElements"))
      fail("the file is cut short. Save the mesh again.");
    if (elements_.cells.empty())
      throw InputError(fmt::format("the mesh has no cells of dimension {0}. Run gmsh with -{0}. If there are physical "
                                   "groups, the domain needs one too.",
                                   elements_.dimension));
    return std::move(elements_);
  }

private:
  [[noreturn]] void fail(const std::string& cause) const {
    throw InputError(fmt::format("line {}: {}", 1 + std::count(text_.begin(), text_.begin() + position_, '\n'), cause));
  }

  bool enter(std::string_view section) {
    const std::size_t found = text_.find(section, position_);
    if (found != std::string::npos)
      position_ = found + section.size();
    return found != std::string::npos;
  }

  template <class Number = long>
  Number next() {
    position_ = std::min(text_.find_first_not_of(" \t\r\n", position_), text_.size());
    Number number{};
    const auto [end, error] = std::from_chars(text_.data() + position_, text_.data() + text_.size(), number);
    if (error != std::errc() || !std::isfinite(number))
      fail("a number is missing, so the file is cut short or damaged. Save the mesh again.");
    position_ = end - text_.data();
    return number;
  }

  void skip(long numbers) {
    for (long k = 0; k < numbers; ++k)
      next<double>();
  }

  std::vector<long> next_list(long count) {
    std::vector<long> list;
    while (std::ssize(list) < count)
      list.push_back(next());
    return list;
  }

  void read_entities() {
    const std::vector<long> counts = next_list(4);
    for (long dimension = 0; dimension < 4; ++dimension)
      for (long k = 0; k < counts[dimension]; ++k) {
        const long tag = next();
        skip(dimension == 0 ? 3 : 6);
        groups_[{dimension, tag}] = next_list(next());
        if (dimension > 0)
          skip(next());
      }
  }

  void read_node(long tag) {
    vertex_numbers_[tag] = elements_.vertices.size();
    for (double& coordinate : elements_.vertices.emplace_back())
      coordinate = next<double>();
  }

  void read_nodes_2() {
    for (long count = next(); count > 0; --count)
      read_node(next());
  }

  void read_nodes_4() {
    for (long blocks = next_list(4)[0]; blocks > 0; --blocks) {
      const std::vector<long> header = next_list(4); // dimension, entity, whether parametric, count
      for (const long tag : next_list(header[3])) {
        read_node(tag);
        skip(header[2] != 0 ? header[0] : 0);
      }
    }
  }

  void read_element(long type_number, const std::vector<long>& groups) {
    const auto type = element_types.find(type_number);
    if (type == element_types.end())
      fail(fmt::format("elements of type {} are not supported. Use first-order triangles, quadrilaterals, tetrahedra "
                       "or hexahedra.",
                       type_number));
    if (type->second.dimension > elements_.dimension)
      fail(fmt::format("the mesh has cells of dimension {0}. Set Dimension = {0}.", type->second.dimension));
    const std::vector<long> tags = next_list(std::ssize(type->second.order));
    Mesh::Cell vertices;
    for (const unsigned k : type->second.order) {
      const auto vertex = vertex_numbers_.find(tags[k]);
      if (vertex == vertex_numbers_.end())
        fail(fmt::format("there is no node {}, so the file is damaged. Save the mesh again.", tags[k]));
      vertices.push_back(vertex->second);
    }
    // Format 2.2 repeats a cell for each physical group that it is in.
    if (type->second.dimension == elements_.dimension &&
        (elements_.cells.empty() || elements_.cells.back() != vertices))
      elements_.cells.push_back(vertices);
    if (type->second.dimension + 1 == elements_.dimension)
      for (const long group : groups)
        if (group != 0) // the sign is an orientation
          elements_.facets.push_back({vertices, static_cast<unsigned>(std::abs(group % (1L << 31)))});
  }

  void read_elements_2() {
    for (long count = next(); count > 0; --count) {
      const long type = next_list(2)[1];
      std::vector<long> tags = next_list(next());
      tags.resize(1); // the first is the physical group
      read_element(type, tags);
    }
  }

  void read_elements_4() {
    for (long blocks = next_list(4)[0]; blocks > 0; --blocks) {
      const std::vector<long> header = next_list(4); // dimension, entity, type, count
      for (long k = 0; k < header[3]; ++k) {
        skip(1);
        read_element(header[2], groups_[{header[0], header[1]}]);
      }
    }
  }

  std::string text_;
  std::size_t position_ = 0;
  std::map<std::pair<long, long>, std::vector<long>> groups_; ///< of each entity, by its dimension and tag
  std::unordered_map<long, unsigned> vertex_numbers_;
  MeshElements elements_;
};

} // namespace

std::shared_ptr<const Mesh> read_gmsh(const std::filesystem::path& file, unsigned dimension) {
  std::string text = read_bytes(file, max_mesh_bytes);
  try {
    MeshElements elements = GmshReader(std::move(text), dimension).read();
    split_simplices(elements);
    return make_mesh(elements);
  } catch (const InputError& error) {
    throw InputError(file.string() + ": " + error.what());
  }
}

} // namespace wavecert

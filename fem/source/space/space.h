#pragma once

#include "space/line_basis.h"
#include "space/partition.h"
#include "space/tensor.h"

#include <wavecert/params/problem.h>

namespace wavecert::fem {

/// Continuous Q_p elements on this rank's cells, as plain tables. Within a cell, nodes are in tensor-product order.
struct Space {
  std::shared_ptr<const Domain> domain;
  /// On a box, the number of equal cells along each axis; otherwise empty.
  std::vector<unsigned> cells_per_axis;
  LineBasis basis;
  /// Each cell is the image of the unit cell under a polynomial in this basis.
  LineBasis shape_basis;
  /// Column d·cell + i: coordinate i of the cell at the nodes of shape_basis.
  Table shapes;
  /// Column `cell`: the numbers of its nodes on this rank.
  IndexTable cell_nodes;
  /// Entry (2i + s, cell): the boundary id of the face on which unit coordinate i is s, or −1 inside the domain.
  IndexTable face_ids;
  std::shared_ptr<const Partition> partition;

  unsigned dimension() const { return domain->dimension(); }
  bool is_box() const { return !cells_per_axis.empty(); }
  Index cell_count() const { return cell_nodes.cols(); }
  Index node_count() const { return partition->size(); }
  Table shape(Index cell) const { return shapes.middleCols(cell * dimension(), dimension()); }

  /// The rows of a cell's nodes, in `count` columns from `first` on.
  Table gather(const Table& nodal, Index cell, Index first, Index count) const;

  /// On a box: the width of the cells along an axis, and how many lie before `cell`.
  double cell_width(unsigned axis) const;
  Index cell_position(Index cell, unsigned axis) const;

  /// Sets cell_nodes and partition from the global number of each node of each cell.
  void number_nodes(const std::vector<Index>& global_numbers, Index global_size, bool is_distributed);
};

/// The nodes along one axis of a box, of which `count` from `first` on are kept. A periodic axis wraps around.
struct LatticeAxis {
  Index first, count;
  bool is_periodic;

  /// The number of a node among the kept ones, or −1.
  Index place(Index node) const {
    return is_periodic ? node % count : node >= first && node < first + count ? node - first : -1;
  }
};

/// For each node of each cell of a box, its number in the lattice of the kept nodes, or −1.
std::vector<Index> lattice_numbers(const Space& space, const std::vector<LatticeAxis>& axes);

/// A function of `from`, at the nodes of `to`, which has the same cells.
Array change_degree(const Space& from, const Array& values, const Space& to);

} // namespace wavecert::fem

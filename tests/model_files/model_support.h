#pragma once

#include <wavecert/params/files.h>
#include <wavecert/pinn/model_files.h>

#include <support.h>

namespace wavecert::testing {

inline std::filesystem::path exported(const std::string& name) {
  return source_path("tests/data/exported/" + name);
}

inline std::string bytes_of(const std::filesystem::path& file) {
  return read_bytes(file, 1U << 20U);
}

/// A problem on the unit square, up to t = 1.
inline const Problem& unit_square() {
  static const Problem problem =
      parameters_with({"Dimension=2", "Lower corner=0, 0", "Upper corner=1, 1", "End time=1"}).problem;
  return problem;
}

/// The columns are v, v_t, ∇v, v_tt, ∂_i²v and ∂_i v_t, as far as `order` goes.
inline Table jet_table(const Field& field, const Points& points, JetOrder order = JetOrder::mixed) {
  const Jets jets = field.evaluate(points, order);
  Table table(points.rows(), 0);
  for (const Table& member :
       std::vector<Table>{jets.value, jets.time, jets.gradient, jets.time_time, jets.space_space, jets.gradient_time})
    if (member.size() > 0) {
      table.conservativeResize(Eigen::NoChange, table.cols() + member.cols());
      table.rightCols(member.cols()) = member;
    }
  return table;
}

/// The largest difference, relative to the largest expected entry. NaN if any entry is.
inline double relative_difference(const Table& actual, const Table& expected) {
  return (actual - expected).abs().maxCoeff<Eigen::PropagateNaN>() / expected.abs().maxCoeff();
}

} // namespace wavecert::testing

#pragma once

#include <wavecert/params/mesh.h>

#include <Eigen/LU>

#include <optional>

namespace wavecert {

/// The multilinear map from the unit square or cube onto a cell. In 2D the third coordinate is left as it is.
class CellMap {
public:
  struct Image {
    Eigen::Vector3d point;
    Eigen::Matrix3d jacobian;
  };

  CellMap(const Table& vertices, const Mesh::Cell& cell) : dimension_(vertices.cols()), count_(std::ssize(cell)) {
    corners_.setZero();
    // Repeating the corners of a square leaves its bounding box as it is.
    for (Index k = 0; k < corners_.cols(); ++k)
      corners_.col(k).head(dimension_) = vertices.row(cell[k % count_]).matrix();
  }

  Eigen::Array3d lower() const { return corners_.rowwise().minCoeff(); }
  Eigen::Array3d upper() const { return corners_.rowwise().maxCoeff(); }

  Image at(const Eigen::Vector3d& reference) const {
    Image image{Eigen::Vector3d::Zero(), Eigen::Matrix3d::Zero()};
    for (Index k = 0; k < count_; ++k) {
      Eigen::Array3d factors = Eigen::Array3d::Ones();
      for (Index axis = 0; axis < dimension_; ++axis)
        factors[axis] = (k >> axis & 1) != 0 ? reference[axis] : 1 - reference[axis];
      image.point += factors.prod() * corners_.col(k);
      for (Index axis = 0; axis < dimension_; ++axis)
        image.jacobian.col(axis) +=
            ((k >> axis & 1) != 0 ? 1 : -1) * factors[(axis + 1) % 3] * factors[(axis + 2) % 3] * corners_.col(k);
    }
    if (dimension_ == 2)
      image.jacobian(2, 2) = 1;
    return image;
  }

  /// The reference coordinates of a point, if the cell contains it.
  std::optional<Eigen::Vector3d> locate(const Eigen::Vector3d& point) const {
    Eigen::Vector3d reference = Eigen::Vector3d::Constant(0.5);
    for (int iteration = 0; iteration < 20; ++iteration) {
      const Image image = at(reference);
      const Eigen::Vector3d step = image.jacobian.inverse() * (point - image.point);
      reference += step;
      if (step.norm() < 1e-8)
        return (reference.array() - 0.5).abs().maxCoeff() <= 0.5 + 1e-9 ? std::optional(reference) : std::nullopt;
    }
    return std::nullopt;
  }

private:
  Index dimension_, count_;
  Eigen::Matrix<double, 3, 8> corners_;
};

} // namespace wavecert

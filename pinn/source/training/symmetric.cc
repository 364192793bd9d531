#include "training/symmetric.h"

#include "kernels/kernels.h"

#include <wavecert/params/parallel.h>

// Fortran's calling convention, which every BLAS and LAPACK offers: the lengths of the strings come last.
extern "C" {
void dpotrf_(const char* triangle, const int* size, double* a, const int* stride, int* info, std::size_t);
void dtrsm_(const char* side, const char* triangle, const char* transpose, const char* diagonal, const int* rows,
            const int* columns, const double* scale, const double* a, const int* a_stride, double* b,
            const int* b_stride, std::size_t, std::size_t, std::size_t, std::size_t);
void dtrsv_(const char* triangle, const char* transpose, const char* diagonal, const int* size, const double* a,
            const int* stride, double* x, const int* increment, std::size_t, std::size_t, std::size_t);
}

namespace wavecert::pinn::fitting {

using kernels::panel_width;

void add_symmetric_product(const Panels& panels, double sign, Eigen::MatrixXd& matrix) {
  const Index corner = matrix.rows() - panels.count * panel_width;
  // A long column of the triangle is paired with a short one, so that all tasks are equal.
  for_each_block(panels.count, 2, [&](Index first, Index count) {
    for (Index member = 0; member < count; ++member)
      kernels::add_gram(panels.data, panels.stride, panels.count, panels.rows,
                        member == 0 ? first / 2 : panels.count - 1 - first / 2, sign, &matrix(corner, corner),
                        matrix.rows());
  });
}

// LAPACK factorises the diagonal blocks only. Nearly all the work is in the updates, which use our threads and kernels.
bool Cholesky::factorize(const Eigen::MatrixXd& gram, double damping) {
  constexpr Index step = 3 * panel_width;
  const int size = static_cast<int>(gram.rows());
  factor_.resize(size, size);
  packed_.resize(size * step);
  for_each_block(size, panel_width, [&](Index first, Index count) {
    factor_.block(first, first, size - first, count) = gram.block(first, first, size - first, count);
  });
  factor_.diagonal().array() += damping;

  for (Index first = 0; first < size; first += step) {
    const int width = static_cast<int>(std::min(step, size - first));
    const Index below = first + width;
    int info = 0;
    dpotrf_("L", &width, &factor_(first, first), &size, &info, 1);
    if (info != 0)
      return false;
    if (below == size)
      break;
    for_each_block(size - below, 4 * panel_width, [&](Index begin, Index count) {
      const int rows = static_cast<int>(count);
      const double one = 1;
      dtrsm_("R", "L", "T", "N", &rows, &width, &one, &factor_(first, first), &size, &factor_(below + begin, first),
             &size, 1, 1, 1, 1);
      for (Index row = begin; row < begin + count; row += panel_width)
        Eigen::Map<Eigen::Matrix<double, panel_width, step>>(packed_.data() + row * step) =
            factor_.block<panel_width, step>(below + row, first);
    });
    add_symmetric_product({packed_.data(), panel_width * step, (size - below) / panel_width, step}, -1, factor_);
  }
  return true;
}

Vector Cholesky::solve(Vector right_side) const {
  const int size = static_cast<int>(right_side.size()), stride = static_cast<int>(factor_.rows()), increment = 1;
  for (const char* transpose : {"N", "T"})
    dtrsv_("L", transpose, "N", &size, factor_.data(), &stride, right_side.data(), &increment, 1, 1, 1);
  return right_side;
}

} // namespace wavecert::pinn::fitting

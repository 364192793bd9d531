#pragma once

#include <wavecert/params/arrays.h>

namespace wavecert::fem {

/// Turns u and u_t at some times into a C¹ piecewise polynomial. Each piece is the Hermite interpolant of the nearest
/// `stencil` times, its own two ends among them. The data are columns: u and u_t at time j are 2j and 2j + 1.
struct TimeBasis {
  Array breaks;
  Index stencil = 2;

  Index piece_count() const { return breaks.size() - 1; }
  /// The number of columns that a piece uses.
  Index width() const { return 2 * stencil; }
  /// The piece that holds a time, or the nearest one.
  Index piece(double time) const;
  Index first_column(Index piece) const;

  /// Entry (i, k): the weight of column first_column(piece) + i in a derivative of the polynomial at times[k].
  Table weights(Index piece, const Array& times, unsigned derivative) const;
};

/// The weights of runs with 1, 2, …, `levels` times the steps, whose sum cancels the error's terms in step², step⁴, ….
Array extrapolation_weights(unsigned levels);

} // namespace wavecert::fem

#pragma once

#include "architecture.h"

/// The vectorised inner loops, each on the calling thread. They work on one block of points at a time, stored as
/// [channel][neuron][point], so that no width wastes vector lanes and a block stays in the cache.
namespace wavecert::pinn::kernels {

constexpr Index block_size = 32;
/// The Jacobian is packed as [panel][row][column], in panels of this many columns.
constexpr Index panel_width = 24;

/// The channels of a jet: the value, `firsts` first derivatives, then a second derivative for each pair of channels.
struct JetChannels {
  Index firsts = 0;
  std::vector<std::pair<Index, Index>> pairs;

  Index size() const { return 1 + firsts + static_cast<Index>(pairs.size()); }
};

/// The doubles that push_jets needs.
Index jet_workspace_size(const Architecture& architecture, const JetChannels& channels);

/// Replaces the jets of the inputs, at the start of `workspace`, by those of the network's output.
void push_jets(const Architecture& architecture, const double* parameters, const JetChannels& channels,
               double* workspace);

/// out = weights · in in each channel, for a row-major matrix of rows × depth.
void multiply_jets(const double* weights, Index rows, Index depth, Index channels, const double* in, double* out);

/// values = σ(sums + bias) for one channel. `slopes` receives σ', σ'' and σ''', one after the other.
void activate(Activation activation, const double* sums, const double* bias, Index neurons, double* values,
              double* slopes);

/// The operator K = Σ s_j ∂_j² + b·∇ on one block. Each member has a column for each input, `stride` apart.
struct OperatorBlock {
  const double* inputs;
  const double* first_order;  ///< b
  const double* second_order; ///< s; null if K is of first order
  Index stride;
};

/// What a forward pass leaves for the adjoint. It keeps its memory from block to block.
struct Tape {
  struct Layer {
    double* inputs;
    double* sums;   ///< before the activation; after pull_back, the adjoints of these
    double* slopes; ///< σ', σ'' and σ''' of the value channel
  };

  const Architecture* architecture = nullptr;
  const double* parameters = nullptr;
  OperatorBlock block = {};
  Index channels = 0;
  std::vector<Layer> layers;
  double* scratch = nullptr;
  Array storage;

  /// Lays out the memory, and fills in the channels of the inputs.
  void start(const Architecture& network, const double* weights, const OperatorBlock& points);
  /// N, then K N. The caller replaces them by the derivatives of the residual with respect to them.
  double* outputs() const { return layers.back().sums; }
};

/// Evaluates N and K N. Every layer but the last must have an activation.
void push_forward(const Architecture& architecture, const double* parameters, const OperatorBlock& block, Tape& tape);
/// Carries the adjoints from tape.outputs() back through the layers.
void pull_back(Tape& tape);
/// After pull_back: adds the sum of the block's rows of the Jacobian to `gradient`.
void add_gradient(const Tape& tape, double* gradient);
/// After pull_back: writes the block's rows of the Jacobian into panels that are `panel_stride` apart.
void write_jacobian(const Tape& tape, double* panels, Index panel_stride);

/// Adds `sign` · AᵀA to the lower triangle of a column-major matrix, in the columns of one panel only. A has `rows`
/// rows, in `panel_count` panels that are `panel_stride` apart. Entries just above the diagonal change too.
void add_gram(const double* panels, Index panel_stride, Index panel_count, Index rows, Index panel, double sign,
              double* matrix, Index matrix_stride);

} // namespace wavecert::pinn::kernels

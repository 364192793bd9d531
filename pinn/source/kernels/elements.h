#pragma once

#include <wavecert/params/training_options.h>

#include <cmath>

#ifdef __CUDACC__
#define WAVECERT_POINTWISE __host__ __device__ inline
#else
#define WAVECERT_POINTWISE inline
#endif

/// The bodies of the CUDA kernels: each does one of its size() independent elements, on a card or on the host.
/// Jets are stored as [neuron][channel][point], so that a layer is one matrix product.
namespace wavecert::pinn::elements {

using Number = double;

// clang-format off
WAVECERT_POINTWISE Number number(double value) { return value; }
WAVECERT_POINTWISE Number load(const double* address) { return *address; }
WAVECERT_POINTWISE void store(Number value, double* address) { *address = value; }
WAVECERT_POINTWISE Number tanh_of(Number z) { return std::tanh(z); }
WAVECERT_POINTWISE Number sin_of(Number z) { return std::sin(z); }
WAVECERT_POINTWISE Number cos_of(Number z) { return std::cos(z); }
WAVECERT_POINTWISE Number exp_of(Number z) { return std::exp(z); }
WAVECERT_POINTWISE Number erf_of(Number z) { return std::erf(z); }
WAVECERT_POINTWISE Number softplus_of(Number z) { return std::fmax(z, 0.0) + std::log1p(std::exp(-std::fabs(z))); }
// clang-format on

#include "kernels/pointwise.inc"

/// What both directions of a hidden layer need. An element is one neuron at one point.
struct Neurons {
  Activation activation;
  long neurons, points;
  int channels;
  const double* bias;
  const double* second_order; ///< s as [input][point]
  double* sums;               ///< without the bias

  WAVECERT_POINTWISE long size() const { return neurons * points; }

  WAVECERT_POINTWISE Slopes slopes(long neuron, long at) const {
    const Number z = sums[at] + bias[neuron];
    switch (activation) {
    case Activation::tanh: return tanh_slopes(z);
    case Activation::sin: return sin_slopes(z);
    case Activation::sigmoid: return sigmoid_slopes(z);
    case Activation::silu: return silu_slopes(z);
    case Activation::gelu: return gelu_slopes(z);
    case Activation::softplus: break;
    }
    return softplus_slopes(z);
  }
};

/// The jets of the layer's outputs, from its sums.
struct Push : Neurons {
  double* outputs;

  WAVECERT_POINTWISE void operator()(long element) const {
    const long neuron = element / points, point = element % points, at = neuron * channels * points + point;
    const Slopes sigma = slopes(neuron, at);
    outputs[at] = sigma.value;
    push_operator(sigma.first, sigma.second, sums + at, outputs + at, points, channels - 2, second_order + point,
                  points);
  }
};

/// Replaces the sums by their adjoints, given those of the outputs. It evaluates σ again, which spares a card the
/// traffic of three stored derivatives.
struct Pull : Neurons {
  const double* adjoints;

  WAVECERT_POINTWISE void operator()(long element) const {
    const long neuron = element / points, point = element % points, at = neuron * channels * points + point;
    const Slopes sigma = slopes(neuron, at);
    pull_operator(sigma.first, sigma.second, sigma.third, adjoints + at, sums + at, points, channels - 2,
                  second_order + point, points);
  }
};

/// The columns of J for one layer's matrix, as [weight][point].
struct Columns {
  long outputs, inputs, points;
  int channels;
  const double *adjoints, *values; ///< of the layer's sums, and of its inputs
  double* columns;

  WAVECERT_POINTWISE long size() const { return outputs * inputs * points; }

  WAVECERT_POINTWISE void operator()(long element) const {
    const long weight = element / points, point = element % points;
    const double* left = adjoints + weight / inputs * channels * points + point;
    const double* right = values + weight % inputs * channels * points + point;
    double sum = 0;
    for (int channel = 0; channel < channels; ++channel)
      sum += left[channel * points] * right[channel * points];
    columns[element] = sum;
  }
};

/// Queues all elements on a cudaStream_t. Returns CUDA's description of a failure, or null.
template <class Body>
const char* launch(const Body& body, void* stream);

} // namespace wavecert::pinn::elements

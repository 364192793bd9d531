#include "kernels/kernels.h"

#include <algorithm>
#include <cmath>
#include <numbers>

// Arrays of vectors need a vector length that the compiler knows, and SSE alone is too rare to pay for its build.
#ifndef HWY_DISABLED_TARGETS
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_DL | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
#endif
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/kernels.cc"
#include <hwy/foreach_target.h>

#include <hwy/cache_control.h>
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace wavecert::pinn::kernels::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::CappedTag<double, 8> tag;
constexpr Index lanes = hn::MaxLanes(tag);
using Number = hn::Vec<hn::CappedTag<double, 8>>;

HWY_INLINE Number number(double value) {
  return hn::Set(tag, value);
}
HWY_INLINE Number load(const double* address) {
  return hn::LoadU(tag, address);
}
HWY_INLINE void store(Number value, double* address) {
  hn::StoreU(value, tag, address);
}
HWY_INLINE double sum_of(Number value) {
  return hn::GetLane(hn::SumOfLanes(tag, value));
}

HWY_NOINLINE Number each_lane(double (*function)(double), Number z) {
  double values[lanes];
  store(z, values);
  for (double& value : values)
    value = function(value);
  return load(values);
}

/// Highway's sine and cosine are accurate in this range only.
HWY_INLINE bool is_moderate(Number z) {
  return hn::AllTrue(tag, hn::Lt(hn::Abs(z), number(39000)));
}
HWY_INLINE Number sin_of(Number z) {
  return HWY_LIKELY(is_moderate(z)) ? hn::Sin(tag, z) : each_lane(std::sin, z);
}
HWY_INLINE Number cos_of(Number z) {
  return HWY_LIKELY(is_moderate(z)) ? hn::Cos(tag, z) : each_lane(std::cos, z);
}
/// eˣ − 1 for 0 ≤ x ≤ 40. Highway's covers all x, and is slower.
HWY_INLINE Number small_expm1(Number x) {
  // x = k ln 2 + r. Adding `rounder` leaves the exponent field of 2ᵏ in the lowest bits.
  const Number rounder = number(0x1.8p52 + 1023), shifted = hn::MulAdd(x, number(std::numbers::log2e), rounder);
  const Number k = shifted - rounder;
  const Number scale = hn::BitCast(tag, hn::ShiftLeft<52>(hn::BitCast(hn::RebindToUnsigned<decltype(tag)>(), shifted)));
  const Number r = hn::NegMulAdd(k, number(0x1.a39ef35793c76p-33), hn::NegMulAdd(k, number(0x1.62e42feep-1), x));
  const Number square = r * r;
  // Taylor's series up to r¹³, two terms at a time.
  Number sum = number(0);
  double factorial = 6227020800;
#pragma GCC unroll 6
  for (int n = 13; n > 2; factorial /= n * (n - 1), n -= 2) {
    const Number pair = hn::MulAdd(r, number(1 / factorial), number(n / factorial));
    sum = n == 13 ? pair : hn::MulAdd(sum, square, pair);
  }
  return hn::MulAdd(scale, hn::MulAdd(sum, square, r), scale - number(1));
}
/// The last term turns an argument that is not finite into NaN, which Highway does not promise.
HWY_INLINE Number tanh_of(Number z) {
  const Number growth = small_expm1(hn::Min(hn::Abs(z + z), number(40)));
  return hn::MulAdd(z, number(0), hn::CopySignToAbs(growth / (growth + number(2)), z));
}
HWY_INLINE Number exp_of(Number z) {
  return hn::MulAdd(z, number(0), hn::CallExp(tag, z));
}
HWY_INLINE Number erf_of(Number z) {
  return each_lane(std::erf, z);
}
HWY_INLINE Number softplus_of(Number z) {
  return number(0.5) * (z + hn::Abs(z)) + hn::CallLog1p(tag, exp_of(hn::Neg(hn::Abs(z))));
}

#undef WAVECERT_POINTWISE
#define WAVECERT_POINTWISE HWY_INLINE
#include "kernels/pointwise.inc"
#include "kernels/products.inc"

template <Slopes (*activation)(Number)>
void activate_with(const double* sums, const double* bias, Index neurons, double* values, double* slopes) {
  const Index size = neurons * block_size;
  for (Index at = 0; at < size; at += lanes) {
    const Slopes sigma = activation(load(sums + at) + number(bias[at / block_size]));
    store(sigma.value, values + at);
    store(sigma.first, slopes + at);
    store(sigma.second, slopes + size + at);
    store(sigma.third, slopes + 2 * size + at);
  }
}

void multiply_jets(const double* weights, Index rows, Index depth, Index channels, const double* in, double* out) {
  multiply({weights, depth, 1}, rows, depth, channels, in, out);
}

void activate(Activation activation, const double* sums, const double* bias, Index neurons, double* values,
              double* slopes) {
  switch (activation) {
  case Activation::tanh: return activate_with<tanh_slopes>(sums, bias, neurons, values, slopes);
  case Activation::sin: return activate_with<sin_slopes>(sums, bias, neurons, values, slopes);
  case Activation::sigmoid: return activate_with<sigmoid_slopes>(sums, bias, neurons, values, slopes);
  case Activation::silu: return activate_with<silu_slopes>(sums, bias, neurons, values, slopes);
  case Activation::gelu: return activate_with<gelu_slopes>(sums, bias, neurons, values, slopes);
  case Activation::softplus: return activate_with<softplus_slopes>(sums, bias, neurons, values, slopes);
  }
}

/// Applies the layer's matrix to all channels. Then applies the bias and the activation to the value channel, which
/// goes to `values`; without an activation it stays in `sums`.
void apply_layer(const Architecture::Layer& layer, const double* parameters, Index channels, const double* inputs,
                 double* sums, double* values, double* slopes) {
  multiply({parameters + layer.weights, layer.inputs, 1}, layer.outputs, layer.inputs, channels, inputs, sums);
  const double* bias = parameters + layer.bias;
  if (!layer.activation) {
    for (Index at = 0; at < layer.outputs * block_size; at += lanes)
      store(load(sums + at) + number(bias[at / block_size]), sums + at);
    return;
  }
  activate(*layer.activation, sums, bias, layer.outputs, values, slopes);
}

void push_jets(const Architecture& architecture, const double* parameters, const JetChannels& channels,
               double* workspace) {
  const Index room = channels.size() * architecture.width() * block_size;
  double *jets = workspace, *sums = workspace + room, *slopes = workspace + 2 * room;
  for (const Architecture::Layer& layer : architecture.layers()) {
    const Index size = layer.outputs * block_size;
    apply_layer(layer, parameters, channels.size(), jets, sums, jets, slopes);
    if (!layer.activation) {
      std::copy_n(sums, channels.size() * size, jets);
      continue;
    }
    Index channel = 1;
    for (; channel <= channels.firsts; ++channel)
      for (Index at = 0; at < size; at += lanes)
        store(load(slopes + at) * load(sums + channel * size + at), jets + channel * size + at);
    for (const auto& [one, other] : channels.pairs) {
      const double *left = sums + one * size, *right = sums + other * size;
      for (Index at = 0; at < size; at += lanes)
        store(chain_second(load(slopes + at), load(slopes + size + at), load(sums + channel * size + at),
                           load(left + at) * load(right + at)),
              jets + channel * size + at);
      ++channel;
    }
  }
}

void push_forward(Tape& tape) {
  const auto& layers = tape.architecture->layers();
  const int directions = static_cast<int>(tape.channels) - 2;
  const double* coefficients = directions > 0 ? tape.block.second_order : tape.block.inputs;
  const Index stride = tape.block.stride;
  for (std::size_t k = 0; k + 1 < layers.size(); ++k) {
    const auto [inputs, sums, slopes] = tape.layers[k];
    double* outputs = tape.layers[k + 1].inputs;
    const Index size = layers[k].outputs * block_size;
    apply_layer(layers[k], tape.parameters, tape.channels, inputs, sums, outputs, slopes);
    for (Index at = 0; at < size; at += lanes)
      push_operator(load(slopes + at), load(slopes + size + at), sums + at, outputs + at, size, directions,
                    coefficients + at % block_size, stride);
  }
  apply_layer(layers.back(), tape.parameters, 2, tape.layers.back().inputs, tape.outputs(), nullptr, nullptr);
}

void pull_back(Tape& tape) {
  const auto& layers = tape.architecture->layers();
  const int directions = static_cast<int>(tape.channels) - 2;
  const double* coefficients = directions > 0 ? tape.block.second_order : tape.block.inputs;
  const Index stride = tape.block.stride;
  double* adjoints = tape.scratch;
  std::fill_n(tape.outputs() + 2 * block_size, directions * block_size, 0.0);
  for (std::size_t k = layers.size() - 1; k > 0; --k) {
    const Architecture::Layer& layer = layers[k];
    multiply({tape.parameters + layer.weights, 1, layer.inputs}, layer.inputs, layer.outputs, tape.channels,
             tape.layers[k].sums, adjoints);
    const Index size = layer.inputs * block_size;
    double *sums = tape.layers[k - 1].sums, *slopes = tape.layers[k - 1].slopes;
    for (Index at = 0; at < size; at += lanes)
      pull_operator(load(slopes + at), load(slopes + size + at), load(slopes + 2 * size + at), adjoints + at, sums + at,
                    size, directions, coefficients + at % block_size, stride);
  }
}

void add_gradient(const Tape& tape, double* gradient) {
  const auto& layers = tape.architecture->layers();
  for (std::size_t k = 0; k < layers.size(); ++k) {
    const Architecture::Layer& layer = layers[k];
    const double* adjoints = tape.layers[k].sums;
    add_dots({adjoints, tape.layers[k].inputs, layer.outputs, layer.inputs, tape.channels}, gradient + layer.weights);
    for (Index neuron = 0; neuron < layer.outputs; ++neuron) {
      Number sum = number(0);
      for (Index point = 0; point < block_size; point += lanes)
        sum = sum + load(adjoints + neuron * block_size + point);
      gradient[layer.bias + neuron] += sum_of(sum);
    }
  }
}

/// Collects columns of the Jacobian, and transposes them into a panel whenever one is full.
class PanelWriter {
public:
  PanelWriter(double* panels, Index panel_stride) : panel_(panels), stride_(panel_stride) {}

  double* next_column() {
    if (filled_ == panel_width)
      flush();
    return columns_ + filled_++ * block_size;
  }

  void flush() {
    std::fill(columns_ + filled_ * block_size, std::end(columns_), 0.0);
    for (Index point = 0; point < block_size; ++point)
      for (Index column = 0; column < panel_width; ++column)
        panel_[point * panel_width + column] = columns_[column * block_size + point];
    panel_ += stride_;
    filled_ = 0;
  }

private:
  HWY_ALIGN double columns_[panel_width * block_size];
  double* panel_;
  Index stride_, filled_ = 0;
};

void write_jacobian(const Tape& tape, double* panels, Index panel_stride) {
  constexpr Index vectors = 4;
  PanelWriter writer(panels, panel_stride);
  const auto& layers = tape.architecture->layers();
  const Index channels = tape.channels;
  for (std::size_t k = 0; k < layers.size(); ++k) {
    const Index inputs = layers[k].inputs, outputs = layers[k].outputs;
    const double *adjoints = tape.layers[k].sums, *values = tape.layers[k].inputs;
    for (Index output = 0; output < outputs; ++output)
      for (Index input = 0; input < inputs; ++input) {
        double* column = writer.next_column();
        for (Index point = 0; point < block_size; point += vectors * lanes) {
          Number sums[vectors] = {number(0), number(0), number(0), number(0)};
          for (Index channel = 0; channel < channels; ++channel)
            for (Index j = 0; j < vectors; ++j)
              sums[j] = hn::MulAdd(load(adjoints + (channel * outputs + output) * block_size + point + j * lanes),
                                   load(values + (channel * inputs + input) * block_size + point + j * lanes), sums[j]);
          for (Index j = 0; j < vectors; ++j)
            store(sums[j], column + point + j * lanes);
        }
      }
    for (Index output = 0; output < outputs; ++output)
      std::copy_n(adjoints + output * block_size, block_size, writer.next_column());
  }
  writer.flush();
}

} // namespace
} // namespace wavecert::pinn::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wavecert::pinn::kernels {

HWY_EXPORT(multiply_jets);
HWY_EXPORT(activate);
HWY_EXPORT(push_jets);
HWY_EXPORT(push_forward);
HWY_EXPORT(pull_back);
HWY_EXPORT(add_gradient);
HWY_EXPORT(write_jacobian);
HWY_EXPORT(add_gram);

void multiply_jets(const double* weights, Index rows, Index depth, Index channels, const double* in, double* out) {
  HWY_DYNAMIC_DISPATCH(multiply_jets)(weights, rows, depth, channels, in, out);
}

void activate(Activation activation, const double* sums, const double* bias, Index neurons, double* values,
              double* slopes) {
  HWY_DYNAMIC_DISPATCH(activate)(activation, sums, bias, neurons, values, slopes);
}

Index jet_workspace_size(const Architecture& architecture, const JetChannels& channels) {
  return (2 * channels.size() + 3) * architecture.width() * block_size;
}

void push_jets(const Architecture& architecture, const double* parameters, const JetChannels& channels,
               double* workspace) {
  HWY_DYNAMIC_DISPATCH(push_jets)(architecture, parameters, channels, workspace);
}

void push_forward(const Architecture& architecture, const double* parameters, const OperatorBlock& block, Tape& tape) {
  tape.start(architecture, parameters, block);
  HWY_DYNAMIC_DISPATCH(push_forward)(tape);
}

void pull_back(Tape& tape) {
  HWY_DYNAMIC_DISPATCH(pull_back)(tape);
}

void add_gradient(const Tape& tape, double* gradient) {
  HWY_DYNAMIC_DISPATCH(add_gradient)(tape, gradient);
}

void write_jacobian(const Tape& tape, double* panels, Index panel_stride) {
  HWY_DYNAMIC_DISPATCH(write_jacobian)(tape, panels, panel_stride);
}

void add_gram(const double* panels, Index panel_stride, Index panel_count, Index rows, Index panel, double sign,
              double* matrix, Index matrix_stride) {
  HWY_DYNAMIC_DISPATCH(add_gram)(panels, panel_stride, panel_count, rows, panel, sign, matrix, matrix_stride);
}

} // namespace wavecert::pinn::kernels
#endif

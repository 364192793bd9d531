#include "training/device_passes.h"

#include "kernels/elements.h"
#include "kernels/kernels.h"

#include <wavecert/params/errors.h>

#include <ATen/core/Tensor.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/eye.h>
#include <ATen/ops/from_blob.h>
#include <ATen/ops/zeros.h>
#ifdef WAVECERT_WITH_CUDA
#include <c10/cuda/CUDAStream.h>
#endif

namespace wavecert::pinn::fitting {
namespace {

using at::Tensor;
using kernels::block_size;

double* data_of(const Tensor& tensor) {
  return tensor.data_ptr<double>();
}

/// A view of a matrix's memory, in which its columns are rows.
template <class Matrix>
Tensor host_view(const Matrix& matrix) {
  return at::from_blob(const_cast<double*>(matrix.data()), {matrix.cols(), matrix.rows()}, at::kDouble);
}

template <class Body>
void run_elements(const Body& body, [[maybe_unused]] at::Device device) {
#ifdef WAVECERT_WITH_CUDA
  if (device.is_cuda()) {
    const char* failure = elements::launch(body, c10::cuda::getCurrentCUDAStream().stream());
    TORCH_CHECK(failure == nullptr, failure);
    return;
  }
#endif
  for (long element = 0; element < body.size(); ++element)
    body(element);
}

/// The rest of LibTorch's messages is advice on debugging it.
std::string first_line(const std::exception& error) {
  const std::string text = error.what();
  return text.substr(0, text.find('\n'));
}

[[noreturn]] void fail_on_device(const c10::Error& error) {
  throw ComputationError("the device failed: " + first_line(error) +
                         "\nIf it lacks memory, lower Training/Points per axis or Network/Hidden layers.");
}

/// Rows with the same channels.
struct DeviceRows {
  Tensor jets;         ///< of the inputs, as [input][channel][point]
  Tensor second_order; ///< s as [input][point]; zero where K is of first order
};

/// One chunk's way through the network and back. Jets are matrices with a row for each neuron.
class DeviceTape {
public:
  DeviceTape(const Architecture& architecture, Tensor parameters, const DeviceRows& rows)
      : layers_(architecture.layers()), parameters_(std::move(parameters)), second_order_(rows.second_order),
        points_(rows.jets.size(2)), channels_(static_cast<int>(rows.jets.size(1))), inputs_{rows.jets.flatten(1)} {
    for (std::size_t k = 0; k + 1 < layers_.size(); ++k) {
      sums_.push_back(weights(k).mm(inputs_[k]));
      inputs_.push_back(at::empty(sums_[k].sizes(), sums_[k].options()));
      run_elements(elements::Push{neurons(k), data_of(inputs_.back())}, parameters_.device());
    }
    sums_.push_back(weights(layers_.size() - 1).mm(inputs_.back()));
  }

  /// N without its bias, and K N.
  Tensor outputs() const { return sums_.back().view({channels_, points_}).narrow(0, 0, 2); }

  /// Replaces every layer's sums by their adjoints, from those of N and K N in the columns of `seeds`.
  void pull_back(const Table& seeds) {
    sums_.back().zero_();
    outputs().copy_(host_view(seeds));
    for (std::size_t k = layers_.size() - 1; k > 0; --k) {
      const Tensor adjoints = weights(k).t().mm(sums_[k]);
      run_elements(elements::Pull{neurons(k - 1), data_of(adjoints)}, parameters_.device());
    }
  }

  /// After pull_back: the sum of the chunk's rows of J.
  Tensor gradient() const {
    // One product over all points has too few entries to occupy a card, so it is a batch of shorter ones.
    const auto batch = [](const Tensor& jets) { return jets.view({jets.size(0), block_size, -1}).transpose(0, 1); };
    std::vector<Tensor> parts;
    for (std::size_t k = 0; k < layers_.size(); ++k) {
      parts.push_back(batch(sums_[k]).bmm(batch(inputs_[k]).transpose(1, 2)).sum(0).flatten());
      parts.push_back(bias_columns(k).sum(1));
    }
    return at::cat(parts);
  }

  /// After pull_back: writes the chunk's Jᵀ into the first rows of a matrix.
  void write_jacobian(const Tensor& columns) const {
    for (std::size_t k = 0; k < layers_.size(); ++k) {
      const Architecture::Layer& layer = layers_[k];
      run_elements(elements::Columns{layer.outputs, layer.inputs, points_, channels_, data_of(sums_[k]),
                                     data_of(inputs_[k]), data_of(columns) + layer.weights * points_},
                   parameters_.device());
      columns.narrow(0, layer.bias, layer.outputs).copy_(bias_columns(k));
    }
  }

private:
  Tensor weights(std::size_t k) const {
    return parameters_.slice(0, layers_[k].weights, layers_[k].bias).view({layers_[k].outputs, layers_[k].inputs});
  }

  Tensor bias_columns(std::size_t k) const { return sums_[k].narrow(1, 0, points_); }

  elements::Neurons neurons(std::size_t k) const {
    const Architecture::Layer& layer = layers_[k];
    if (!layer.activation)
      throw std::logic_error("a hidden layer has no activation");
    return {*layer.activation,      layer.outputs,    points_, channels_, data_of(parameters_) + layer.bias,
            data_of(second_order_), data_of(sums_[k])};
  }

  const std::vector<Architecture::Layer>& layers_;
  Tensor parameters_, second_order_;
  Index points_;
  int channels_;
  std::vector<Tensor> inputs_, sums_;
};

class TensorPasses : public DevicePasses {
public:
  TensorPasses(Architecture architecture, const std::vector<ResidualRows>& terms, at::Device device)
      : architecture_(std::move(architecture)), options_(at::TensorOptions(device).dtype(at::kDouble)),
        // On the host, small chunks stay in the cache.
        chunk_doubles_(device.is_cuda() ? 1 << 27 : 1 << 17) {
    // Neighbouring terms are joined where they can be, since each costs as many launches as all do together.
    for (const ResidualRows& term : terms) {
      if (term.size() == 0)
        continue;
      const DeviceRows rows = upload(term);
      if (groups_.empty() || groups_.back().jets.size(1) != rows.jets.size(1))
        groups_.push_back(rows);
      else
        groups_.back() = {at::cat({groups_.back().jets, rows.jets}, 2),
                          at::cat({groups_.back().second_order, rows.second_order}, 1)};
    }
  }

  void push_forward(const Parameters& parameters, const Lineariser& linearise) const override try {
    for_each_chunk(parameters, linearise, 0, [](DeviceTape&, Table&) {});
  } catch (const c10::Error& error) {
    fail_on_device(error);
  }

  Vector pull_back(const Parameters& parameters, const Lineariser& linearise) const override try {
    const Tensor sum = at::zeros({parameters.size()}, options_);
    for_each_chunk(parameters, linearise, 0, [&](DeviceTape& tape, Table& rows) {
      rows.col(0) *= rows.col(1);
      tape.pull_back(rows);
      sum.add_(tape.gradient());
    });
    Vector product(parameters.size());
    host_view(product).copy_(sum);
    return product;
  } catch (const c10::Error& error) {
    fail_on_device(error);
  }

  void gram_matrix(const Parameters& parameters, const Lineariser& linearise, Eigen::MatrixXd& gram) const override
      try {
    // ATen has no symmetric product. Strips that start at the diagonal save most of what that would.
    const Index size = parameters.size() + 1, strip = std::max<Index>(256, size / 8);
    const Tensor sum = at::zeros({gram.cols(), gram.rows()}, options_);
    for_each_chunk(parameters, linearise, size, [&](DeviceTape& tape, Table& rows) {
      const Tensor columns = at::empty({size, rows.rows()}, options_);
      columns[size - 1].copy_(host_view(rows)[1]);
      rows.col(1) = 1;
      tape.pull_back(rows);
      tape.write_jacobian(columns);
      for (Index first = 0; first < size; first += strip) {
        const Index end = std::min(first + strip, size);
        sum.slice(0, first, end)
            .slice(1, first, size)
            .addmm_(columns.slice(0, first, end), columns.slice(0, first, size).t());
      }
    });
    host_view(gram).copy_(sum);
  } catch (const c10::Error& error) {
    fail_on_device(error);
  }

private:
  template <class Matrix>
  Tensor to_device(const Matrix& matrix) const {
    return at::empty({matrix.cols(), matrix.rows()}, options_).copy_(host_view(matrix));
  }

  DeviceRows upload(const ResidualRows& term) const {
    // K x_i = b_i, and ∂_j x_i = δ_ij.
    const Index inputs = architecture_.inputs();
    std::vector channels{to_device(term.inputs).unsqueeze(1), to_device(term.first_order).unsqueeze(1)};
    if (term.second_order.size() == 0)
      return {at::cat(channels, 1), at::zeros({inputs, term.size()}, options_)};
    channels.push_back(at::eye(inputs, options_).unsqueeze(2).expand({inputs, inputs, term.size()}));
    return {at::cat(channels, 1), to_device(term.second_order)};
  }

  /// Calls `finish` with each chunk's tape and linearised rows. It may take `extra` doubles a row on the device.
  void for_each_chunk(const Parameters& parameters, const Lineariser& linearise, Index extra,
                      const std::function<void(DeviceTape&, Table&)>& finish) const {
    const Tensor weights = to_device(parameters).flatten();
    Index done = 0;
    for (const auto& [jets, second_order] : groups_) {
      const Index per_row = extra + jets.size(1) * (2 * architecture_.neurons() + 2 * architecture_.width());
      const Index chunk = std::max<Index>(1, chunk_doubles_ / per_row / block_size) * block_size;
      for (Index first = 0; first < jets.size(2); first += chunk) {
        Table rows(std::min(chunk, jets.size(2) - first), 2);
        DeviceTape tape(
            architecture_, weights,
            {jets.narrow(2, first, rows.rows()).contiguous(), second_order.narrow(1, first, rows.rows()).contiguous()});
        host_view(rows).copy_(tape.outputs());
        rows.col(0) += parameters[parameters.size() - 1];
        linearise(std::exchange(done, done + rows.rows()), rows);
        finish(tape, rows);
      }
    }
  }

  Architecture architecture_;
  at::TensorOptions options_;
  Index chunk_doubles_;
  std::vector<DeviceRows> groups_;
};

} // namespace

std::unique_ptr<DevicePasses> make_device_passes(const Architecture& architecture,
                                                 const std::vector<ResidualRows>& terms, Device device) try {
  return std::make_unique<TensorPasses>(architecture, terms, device == Device::cuda ? at::kCUDA : at::kCPU);
} catch (const c10::Error& error) {
  fail_on_device(error);
}

std::string cuda_obstacle() {
#ifdef WAVECERT_WITH_CUDA
  try {
    // A card can be there and still fit neither LibTorch's kernels nor ours, so both are tried.
    const Tensor one = at::eye(1, at::TensorOptions(at::kCUDA).dtype(at::kDouble)), product = one.mm(one);
    run_elements(elements::Columns{1, 1, 1, 1, data_of(one), data_of(one), data_of(product)}, one.device());
    c10::cuda::getCurrentCUDAStream().synchronize();
    return "";
  } catch (const std::exception& error) {
    return "no usable NVIDIA card (" + first_line(error) +
           "). Check nvidia-smi, CUDA_VISIBLE_DEVICES and the build's TORCH_CUDA_ARCH_LIST";
  }
#else
  return "wavecert was built with a LibTorch that has no CUDA. Build it with PyTorch's wheel, as docs/training.md "
         "shows";
#endif
}

} // namespace wavecert::pinn::fitting

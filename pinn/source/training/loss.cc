#include "training/loss.h"

#include "training/symmetric.h"

#include <wavecert/params/parallel.h>
#include <wavecert/params/ranks.h>

namespace wavecert::pinn::fitting {
namespace {

using kernels::block_size;
using kernels::panel_width;

kernels::Tape& tape_of_thread() {
  thread_local kernels::Tape tape;
  return tape;
}

template <class Values>
void sum_over_ranks(Values& values) {
  ranks().sum({values.data(), static_cast<std::size_t>(values.size())});
}

/// Carries `seeds` times the residuals of a block back through the network.
template <class Seeds, class Slopes>
void seed_and_pull_back(kernels::Tape& tape, const Seeds& seeds, const Slopes& slopes) {
  Eigen::Map<Eigen::Array<double, block_size, 2>> adjoints(tape.outputs());
  adjoints.col(0) = seeds * slopes;
  adjoints.col(1) = seeds;
  kernels::pull_back(tape);
}

} // namespace

Loss::Loss(Architecture architecture, std::vector<Index> frozen, const Formula& nonlinearity, Residuals residuals,
           Device device)
    : architecture_(std::move(architecture)), frozen_(std::move(frozen)),
      nonlinearity_({nonlinearity, nonlinearity.derivative(Variable::u)}), residuals_(std::move(residuals)) {
  for (const ResidualRows& term : residuals_.terms)
    for (Index begin = 0; begin < term.size(); begin += block_size)
      blocks_.push_back({&term, begin});
  if (device != Device::cpu)
    device_ = make_device_passes(architecture_, residuals_.terms, device);
}

Loss::Linearisation Loss::push_forward(Index block, const Parameters& parameters, kernels::Tape& tape) const {
  const ResidualRows& term = *blocks_[block].term;
  const Index begin = blocks_[block].begin;
  kernels::push_forward(architecture_, parameters.data(),
                        {term.inputs.data() + begin, term.first_order.data() + begin,
                         term.second_order.size() > 0 ? term.second_order.data() + begin : nullptr, term.size()},
                        tape);
  return linearise(block, BlockValues::Map(tape.outputs()), BlockValues::Map(tape.outputs() + block_size));
}

Loss::Linearisation Loss::linearise(Index block, const BlockValues& network, const BlockValues& derivatives) const {
  const ResidualRows& term = *blocks_[block].term;
  const Index begin = blocks_[block].begin;
  const auto part = [begin](const Array& column) { return column.segment<block_size>(begin); };
  Linearisation result{part(term.multiplier) * network + derivatives + part(term.shift), part(term.multiplier)};
  if (term.positions.size() == 0)
    return result;

  const BlockValues unknown = part(term.offset) + part(term.factor) * network;
  Program::Inputs<double> inputs{};
  for (Index axis = 0; axis < term.positions.cols(); ++axis)
    inputs[axis] = &term.positions(begin, axis);
  inputs[static_cast<unsigned>(Variable::u)] = unknown.data();
  BlockValues value, slope;
  nonlinearity_.run<double>(inputs, std::array{value.data(), slope.data()}, block_size);
  result.residuals += part(term.root_weight) * value;
  result.slopes += part(term.root_weight) * part(term.factor) * slope;
  return result;
}

DevicePasses::Lineariser Loss::lineariser(Vector& residuals, const Vector* y) const {
  residuals.resize(std::ssize(blocks_) * block_size);
  return [this, &residuals, y](Index first_row, Table& rows) {
    for_each_block(rows.rows(), 128 * block_size, [&](Index begin, Index count) {
      for (Index row = begin; row < begin + count; row += block_size) {
        auto part = rows.middleRows<block_size>(row);
        const Linearisation result = linearise((first_row + row) / block_size, part.col(0), part.col(1));
        residuals.segment<block_size>(first_row + row) = result.residuals;
        part.col(0) = result.slopes;
      }
    });
    rows.col(1) = (y ? *y : residuals).segment(first_row, rows.rows());
  };
}

void Loss::charge_passes(double passes) {
  // An activation takes about as long as 100 operations of a matrix product.
  const Index per_row = 2 * (architecture_.inputs() + 2) * architecture_.size() + 100 * architecture_.neurons();
  charge(passes * static_cast<double>(per_row) * static_cast<double>(rows()));
}

double Loss::evaluate(const Parameters& parameters, Vector& residuals) {
  residuals.resize(std::ssize(blocks_) * block_size);
  if (device_)
    device_->push_forward(parameters, lineariser(residuals));
  else
    for_each_block(std::ssize(blocks_), 4, [&](Index first, Index count) {
      for (Index block = first; block < first + count; ++block)
        residuals.segment<block_size>(block * block_size) = push_forward(block, parameters, tape_of_thread()).residuals;
    });
  ++cost_.evaluations;
  charge_passes(1);
  std::array loss{residuals.squaredNorm()};
  sum_over_ranks(loss);
  return loss[0];
}

Vector Loss::product_on_cpu(const Parameters& parameters, const Vector* y) const {
  constexpr Index most_groups = 64;
  const Index size = architecture_.size(), blocks = std::ssize(blocks_);
  const Index group_size = std::max<Index>(4, (blocks + most_groups - 1) / most_groups);
  // One column for each group of blocks: its share of the gradient, then of the loss.
  Eigen::MatrixXd shares(size + 1, (blocks + group_size - 1) / group_size);
  for_each_block(blocks, group_size, [&](Index first, Index count) {
    kernels::Tape& tape = tape_of_thread();
    auto share = shares.col(first / group_size);
    share.setZero();
    for (Index block = first; block < first + count; ++block) {
      const auto [residuals, slopes] = push_forward(block, parameters, tape);
      share[size] += residuals.square().sum();
      seed_and_pull_back(tape, y ? BlockValues(y->segment<block_size>(block * block_size)) : residuals, slopes);
      kernels::add_gradient(tape, share.data());
    }
  });
  Vector total = Vector::Zero(size + 1);
  for (Index group = 0; group < shares.cols(); ++group)
    total += shares.col(group);
  return total;
}

Vector Loss::product_on_device(const Parameters& parameters, const Vector* y) const {
  Vector residuals, total = device_->pull_back(parameters, lineariser(residuals, y));
  total.conservativeResize(total.size() + 1);
  total[total.size() - 1] = residuals.squaredNorm();
  return total;
}

double Loss::accumulate(const Parameters& parameters, const Vector* y, Vector& gradient) {
  const Index size = architecture_.size();
  Vector total = device_ ? product_on_device(parameters, y) : product_on_cpu(parameters, y);
  sum_over_ranks(total);
  gradient = total.head(size);
  for (const Index parameter : frozen_)
    gradient[parameter] = 0;
  charge_passes(3);
  return total[size];
}

double Loss::gradient(const Parameters& parameters, Vector& gradient) {
  ++cost_.evaluations;
  return accumulate(parameters, nullptr, gradient);
}

Vector Loss::pull_back(const Parameters& parameters, const Vector& y) {
  Vector product;
  accumulate(parameters, &y, product);
  return product;
}

void Loss::gram_on_cpu(const Parameters& parameters, Eigen::MatrixXd& gram) {
  const Index size = architecture_.size(), panel_count = gram.rows() / panel_width;
  const Index chunk = Index{8} * std::max(2U, thread_count()), panel_stride = chunk * block_size * panel_width;
  if (panels_.size() != panel_count * panel_stride)
    panels_.setZero(panel_count * panel_stride);
  gram.setZero();
  for (Index first = 0; first < std::ssize(blocks_); first += chunk) {
    const Index count = std::min(chunk, std::ssize(blocks_) - first);
    for_each_block(count, 1, [&](Index block, Index) {
      kernels::Tape& tape = tape_of_thread();
      const auto [residuals, slopes] = push_forward(first + block, parameters, tape);
      seed_and_pull_back(tape, BlockValues::Ones(), slopes);
      double* top = panels_.data() + block * block_size * panel_width;
      kernels::write_jacobian(tape, top, panel_stride);
      for (Index row = 0; row < block_size; ++row)
        top[(panel_count - 1) * panel_stride + row * panel_width + size % panel_width] = residuals[row];
    });
    add_symmetric_product({panels_.data(), panel_stride, panel_count, count * block_size}, 1, gram);
  }
}

double Loss::normal_equations(const Parameters& parameters, Eigen::MatrixXd& gram, Vector& gradient) {
  // r is one more column of J, so the same product gives Jᵀr and |r|².
  const Index size = architecture_.size(), filled = (size / panel_width + 1) * panel_width;
  gram.resize(filled, filled);
  if (Vector residuals; device_)
    device_->gram_matrix(parameters, lineariser(residuals), gram);
  else
    gram_on_cpu(parameters, gram);
  sum_over_ranks(gram);
  for (const Index parameter : frozen_) {
    gram.row(parameter).setZero();
    gram.col(parameter).setZero();
  }
  const double loss = gram(size, size);
  gradient = gram.row(size).head(size);
  gram.row(size).setZero();
  ++cost_.evaluations;
  charge_passes(4);
  charge(static_cast<double>(rows()) * static_cast<double>(size * size));
  return loss;
}

} // namespace wavecert::pinn::fitting

#include "training/sampling.h"

namespace wavecert::pinn::fitting {

PointSet::PointSet(BoundaryRule space, LineRule time, std::optional<Index> most, unsigned draw)
    : space_(std::move(space)), time_(std::move(time)), size_(space_.size() * time_.points.size()),
      shift_(0.5 + 0.2317 * draw) {
  if (!most || size_ <= *most)
    return;
  size_ = *most;
  for (const Array& axis : space_.axes)
    digits_.push_back(axis.size());
  if (digits_.empty())
    digits_.push_back(space_.size());
  digits_.push_back(time_.points.size());

  // Roberts' sequence steps by the inverse powers of the root of x^(n+1) = x + 1.
  const auto moving = static_cast<double>(std::ranges::count_if(digits_, [](Index size) { return size > 1; }));
  double root = 2;
  for (int iteration = 0; iteration < 64; ++iteration)
    root = std::pow(1 + root, 1 / (moving + 1));
  steps_.resize(std::ssize(digits_));
  double step = 1;
  for (Index digit = 0; digit < steps_.size(); ++digit)
    steps_[digit] = digits_[digit] > 1 ? step /= root : 0;
}

Index PointSet::position_of(Index point) const {
  if (digits_.empty())
    return point;
  Index position = 0;
  for (Index digit = steps_.size() - 1; digit >= 0; --digit) {
    const double turns = shift_ + static_cast<double>(point) * steps_[digit];
    const Index size = digits_[digit];
    const auto chosen = static_cast<Index>((turns - std::floor(turns)) * static_cast<double>(size));
    position = position * size + std::min(chosen, size - 1);
  }
  return position;
}

PointSet::Batch PointSet::batch(Index begin, Index count) const {
  const Index dimension = space_.dimension();
  const double thinning = static_cast<double>(space_.size() * time_.points.size()) / static_cast<double>(size_);
  Batch batch{Points(count, dimension + 1), Array(count), Table(count, space_.normals.cols())};
  for (Index row = 0; row < count; ++row) {
    const Index position = position_of(begin + row);
    const Index place = position % space_.size(), moment = position / space_.size();
    batch.points.row(row).head(dimension) = space_.coordinates.row(place);
    batch.points(row, dimension) = time_.points[moment];
    batch.weights[row] = thinning * space_.weights[place] * time_.weights[moment];
    if (batch.normals.size() > 0)
      batch.normals.row(row) = space_.normals.row(place);
  }
  return batch;
}

TrainingPoints training_points(const Problem& problem, const Sampling& sampling) {
  const std::vector<Index> counts(sampling.counts.begin(), sampling.counts.end() - 1);
  const LineRule time = line_rule(sampling.family, sampling.counts.back(), 0, problem.end_time);
  const BoundaryRule space{problem.domain->interior_rule(sampling.family, counts), {}, 0};
  const auto share = [&](std::size_t parts) {
    return sampling.most ? std::optional(std::max<Index>(64, *sampling.most / static_cast<Index>(parts)))
                         : std::nullopt;
  };
  TrainingPoints points{{space, time, sampling.most, sampling.draw},
                        {space, {Array::Zero(1), Array::Ones(1)}, share(6), sampling.draw},
                        {},
                        {}};
  std::vector<BoundaryRule> faces = problem.domain->boundary_rules(sampling.family, counts);
  for (BoundaryRule& face : faces) {
    const BoundaryKind kind = problem.boundary_kind(face.id);
    if (kind != BoundaryKind::periodic)
      (kind == BoundaryKind::dirichlet ? points.dirichlet : points.neumann)
          .emplace_back(std::move(face), time, share(6 * faces.size()), sampling.draw);
  }
  return points;
}

} // namespace wavecert::pinn::fitting

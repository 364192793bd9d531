#pragma once

#include "study/plan.h"

#include <wavecert/compare/verify.h>

namespace wavecert::compare::studies {

/// Does jobs on this process alone, and keeps what they produce in the study's folder.
class Runner {
public:
  Runner(std::filesystem::path folder, Monitor monitor, pinn::Device device)
      : folder_(std::move(folder)), monitor_(std::move(monitor)), device_(device) {}

  /// A computation that fails is recorded, not thrown. Progress is reported after `label`.
  void run(const Job& job, const std::string& run_folder, const std::string& label);

  /// What a run with these parameters is measured against; null if nothing.
  std::shared_ptr<const Field> solution(const Parameters& parameters);

  /// The network of a finished run; null if it has none.
  std::shared_ptr<const pinn::Network> network(const StudyRun& run, const Problem& problem) const;

private:
  Results compute(const Parameters& parameters, Inputs inputs);
  /// The reference that a run is measured against, if any. Each is solved for once.
  std::shared_ptr<const fem::Reference> reference(const Parameters& parameters);

  std::filesystem::path folder_;
  Monitor monitor_;
  pinn::Device device_;
  std::filesystem::path loaded_file_;
  std::shared_ptr<const fem::Reference> loaded_;
};

} // namespace wavecert::compare::studies

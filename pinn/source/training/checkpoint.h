#pragma once

#include "training/plan.h"
#include "training/state.h"

namespace wavecert::pinn::fitting {

struct Checkpoint {
  State state;
  Vector parameters;
};

void write_checkpoint(const std::filesystem::path& file, const Plan& plan, const State& state,
                      const Parameters& parameters);

/// Throws InputError if the file is damaged, of a newer format, or from another problem or other settings.
Checkpoint read_checkpoint(const std::filesystem::path& file, const Plan& plan);

} // namespace wavecert::pinn::fitting

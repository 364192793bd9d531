#pragma once

#include "training/plan.h"
#include "training/state.h"

/// When training grows and when it stops. Every decision follows from the state alone, never from a clock.
namespace wavecert::pinn::fitting {

Stage first_stage(const Plan& plan);

/// A tiny network gets the first try, since an easy problem then ends ten times sooner. If it slows down it is dropped:
/// widening it gives worse networks than a fresh start does.
bool is_trial(const Plan& plan, const Stage& stage);

/// More points if the network fits its own points better than unseen ones; more neurons if it has stopped improving;
/// a later horizon if it fits the present one. Trained on a long interval at once, a network lets the wave die out.
std::optional<Stage> next_stage(const Plan& plan, const State& state);

std::optional<std::string> reason_to_stop(const Plan& plan, const State& state);

/// Whether the residual on unseen points is measured after this iteration.
bool is_watched(const Plan& plan, unsigned iteration);

} // namespace wavecert::pinn::fitting

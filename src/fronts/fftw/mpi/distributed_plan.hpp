#pragma once

#include "request.hpp"

namespace ANYFFT_FFTW_NAMESPACE {

// Collective. Gives a plan on every rank, or a null pointer on every rank.
FFTW(plan) distributed_plan_or_null(detail::distributed::Handle comm, const MpiRequest& request) noexcept;

}  // namespace ANYFFT_FFTW_NAMESPACE

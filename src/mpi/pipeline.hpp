// A schedule with its local plans.
#pragma once

#include "mpi/runner.hpp"
#include "mpi/schedule.hpp"

namespace anyfft::detail::distributed {

class Pipeline final : public Runner {
 public:
  Pipeline(Schedule schedule, Backend& backend, const Limits& limits);

  // Makes the local plans. Until then the footprint has only a guess at their least scratch.
  void prepare();

  [[nodiscard]] std::string recipe() const override;
  [[nodiscard]] Footprint footprint() const override { return footprint_; }

 private:
  void measure(const std::vector<Bytes>& engine_bytes);
  [[nodiscard]] std::byte* address(Place place, std::size_t batch) const;
  [[nodiscard]] std::byte* staging(bool outgoing, std::size_t batch) const;
  void copy_all(const std::vector<Copy>& copies, std::size_t batch);
  void stage_all(const Batch& batch, bool outgoing, std::size_t number);
  void post_all(const Batch& batch, bool outgoing, std::size_t number);
  void run_stage(std::byte* engine_scratch);
  void run_all(std::byte* scratch, std::byte* staging) override;

  Schedule schedule_;
  std::vector<Backend::LocalPlan> plans_;
  Footprint footprint_;
  Bytes staging_slot_bytes_ = 0;

  // Of the call in hand.
  const Stage* stage_ = nullptr;
  std::byte* staging_ = nullptr;
};

}  // namespace anyfft::detail::distributed

// Plans on a portable::Queue of the test's making, which can stand in for a device that is not here.
#pragma once

#include <anyfft/plan.hpp>
#include <bit>
#include <memory>
#include <stdexcept>
#include <vector>

#include "backends/sycl/runtime.hpp"

namespace anyfft::verify {

namespace portable = detail::portable;

// Takes the place of libanyfft_sycl in the process. The options refer to `queue`.
inline options options_for(std::shared_ptr<portable::Queue>& queue) {
  static constexpr portable::Runtime runtime{
      [](const options& options) { return *static_cast<std::shared_ptr<portable::Queue>*>(options.queue); },
      [] { return std::vector<portable::Capabilities>(); }};
  anyfft_detail_attach_sycl(anyfft_version(), &runtime);
  return {.engine = engine::sycl, .queue = static_cast<void*>(&queue)};
}

// A device and its one stream. It runs nothing and has no compiler, except as a derived class adds them.
class StandIn : public portable::Device, public portable::Stream {
 public:
  using Device::Device;

  [[nodiscard]] std::shared_ptr<std::byte> allocate(std::size_t bytes,
                                                    const char* /*purpose*/) const override {
    const auto memory = std::make_shared<std::vector<std::byte>>(bytes);
    return {memory, memory->data()};
  }
  void upload(std::byte* /*to*/, std::span<const std::byte> /*bytes*/) const override {}
  int prepare(precision /*precision*/, portable::KernelSize /*size*/) override {
    return capabilities.max_group_size;
  }
  [[nodiscard]] std::string compiler_identity() const override { throw std::logic_error("no compiler"); }
  [[nodiscard]] std::string compile(const std::string& /*source*/,
                                    const detail::gpu::Headers& /*headers*/) const override {
    throw std::logic_error("no compiler");
  }
  [[nodiscard]] std::shared_ptr<const detail::gpu::Kernel> load(
      const std::string& /*binary*/, const detail::gpu::Pass& /*pass*/) const override {
    throw std::logic_error("no compiler");
  }

  void check_reachable(const char* /*name*/, const void* /*pointer*/) const override {}
  void* lend_scratch(std::size_t /*bytes*/) override { return nullptr; }
  void keep(std::shared_ptr<const void> /*held*/) override {}
};

inline std::shared_ptr<portable::Queue> queue_of(const std::shared_ptr<StandIn>& device) {
  struct Queue final : portable::Queue {
    explicit Queue(std::shared_ptr<StandIn> stand_in) : stand_in(std::move(stand_in)) {}
    [[nodiscard]] std::shared_ptr<portable::Device> device() const override { return stand_in; }
    void reserve_scratch(std::size_t /*bytes*/) override {}
    void submit(const anyfft_submission& /*submission*/,
                const std::function<void(portable::Stream&)>& execute) override {
      execute(*stand_in);
    }
    std::shared_ptr<StandIn> stand_in;
  };
  return std::make_shared<Queue>(device);
}

// Makes a plan on the device, and hands it the launches of one call. Returns the recipe.
inline std::string rehearse(const problem& problem, const std::shared_ptr<StandIn>& device) {
  std::shared_ptr<portable::Queue> queue = queue_of(device);
  const plan plan(problem, options_for(queue));
  auto* const in = std::bit_cast<void*>(std::uintptr_t{1} << 44);
  auto* const out = std::bit_cast<void*>(std::uintptr_t{1} << 45);
  plan.execute(in, problem.placement == placement::in_place ? in : out);
  return std::string(plan.recipe());
}

}  // namespace anyfft::verify

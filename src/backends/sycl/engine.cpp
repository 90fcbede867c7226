#include "backends/sycl/engine.hpp"

#include <algorithm>
#include <anyfft/error.hpp>
#include <climits>
#include <map>
#include <mutex>
#include <vector>

#include "backends/sycl/rounds.hpp"
#include "core/factors.hpp"
#include "cpu/engine.hpp"
#include "gpu/plan/schedule.hpp"
#include "gpu/run/tables.hpp"

namespace anyfft::detail::portable {
namespace {

struct Registry {
  std::mutex mutex;
  int next = 0;
  std::map<int, std::weak_ptr<Device>> attached;
  std::vector<Capabilities> announced;
};

Registry& registry() {
  static auto* const instance = new Registry;
  return *instance;
}

gpu::Limits limits_of(const Capabilities& device, precision precision) {
  constexpr std::size_t most_local_bytes = 224 << 10;  // So that a Place's fields fit 16 bits.
  const auto local_bytes = static_cast<int>(std::min(device.local_bytes, most_local_bytes));
  const int threads = precision == precision::f32 ? resident_threads<float> : resident_threads<double>;
  return {.multiprocessors = device.compute_units,
          .max_threads = std::clamp(device.max_group_size, gpu::warp_threads, threads),
          .shared_bytes = local_bytes,
          .resident_threads = threads,
          .resident_shared_bytes = local_bytes + gpu::reserved_shared_bytes,
          .l2_bytes = 0,  // A chunk that stays in the cache takes less time than a submission.
          .specialised = false};
}

// All of a plan's tables, to be uploaded as one.
class Image {
 public:
  std::size_t reserve(std::size_t bytes) {
    constexpr std::int64_t alignment = 128;
    const std::size_t at = round_up(std::ssize(bytes_), alignment);
    bytes_.resize(at + bytes);
    return at;
  }

  template <class T>
  std::size_t add(const std::vector<T>& values) {
    const std::size_t at = reserve(values.size() * sizeof(T));
    std::ranges::copy(std::as_bytes(std::span(values)), bytes_.data() + at);
    return at;
  }

  template <class Real>
  std::size_t add_tables(const gpu::Pass& pass) {
    const std::size_t at = reserve(pass.table_entries * sizeof(std::complex<Real>));
    gpu::fill_tables(pass, cpu::transform_in_place,
                     reinterpret_cast<std::complex<Real>*>(bytes_.data() + at));
    return at;
  }

  [[nodiscard]] std::span<const std::byte> bytes() const { return bytes_; }

 private:
  std::vector<std::byte> bytes_;
};

template <class Action>
struct LauncherOf final : gpu::Launcher {
  explicit LauncherOf(const Action& action) : action(action) {}
  void launch(gpu::Launch& launch) override { action(launch); }
  Action action;
};

class SyclExecutable final : public Executable {
 public:
  SyclExecutable(const Problem& problem, std::shared_ptr<Device> device)
      : problem_(problem),
        device_(std::move(device)),
        schedule_(gpu::plan(problem, limits_of(device_->capabilities, problem.precision))) {
    const bool single = problem.precision == precision::f32;
    Image image;
    std::vector<std::size_t> starts;
    for (const gpu::Pass& pass : schedule_.passes) {
      const KernelSize size = kernel_size(pass.shape);
      const int threads = std::min({pass.shape.threads, device_->capabilities.max_group_size,
                                    device_->prepare(problem.precision, size)});
      const Program program = spell_out(pass, threads, single ? copied_items<float> : copied_items<double>);
      const std::size_t start =
          starts.emplace_back(single ? image.add_tables<float>(pass) : image.add_tables<double>(pass));
      const auto add = [&](const auto& values) { return static_cast<long long>(image.add(values) - start); };
      const Offsets offsets{add(std::vector{program.outline}), add(program.rounds), add(program.places),
                            add(gpu::grid_axes(pass))};
      const auto chunked = std::ranges::find_if(pass.grid, &gpu::Dimension::chunked);
      const int chunked_axis =
          chunked == pass.grid.end() ? -1 : static_cast<int>(chunked - pass.grid.begin());
      const int slots = pass.shared_bytes / (2 * static_cast<int>(problem.real_bytes()));
      passes_.push_back({problem.precision, size, threads, slots, chunked_axis, offsets, nullptr});
      max_groups_ = std::min(max_groups_, INT_MAX / threads);  // DPC++ keeps a global id in an int.
    }
    table_bytes_ = image.bytes().size();
    const std::shared_ptr<const std::byte> tables = device_->upload(image.bytes());
    for (std::size_t i = 0; i < passes_.size(); ++i) passes_[i].tables = {tables, tables.get() + starts[i]};
  }

  void run(const Operands& operands, const resources& resources) const override {
    auto* const stream = static_cast<Stream*>(resources.stream);
    if (stream == nullptr) throw error(errc::invalid_argument, "stream", "is a null pointer");
    void* const scratch = resources.scratch != nullptr || schedule_.scratch_bytes == 0
                              ? resources.scratch
                              : stream->lend_scratch(schedule_.scratch_bytes);
    LauncherOf launcher([&](const gpu::Launch& launch) { stream->launch(passes_[launch.pass], launch); });
    gpu::launch_all(problem_, schedule_, max_groups_, operands, scratch, launcher);
  }

  [[nodiscard]] std::string recipe() const override { return gpu::describe(schedule_); }
  [[nodiscard]] std::size_t scratch_bytes() const override { return schedule_.scratch_bytes; }
  [[nodiscard]] std::size_t held_bytes() const override { return table_bytes_; }

 private:
  Problem problem_;
  std::shared_ptr<Device> device_;
  gpu::Schedule schedule_;
  std::vector<LoadedPass> passes_;
  std::size_t table_bytes_ = 0;
  int max_groups_ = INT_MAX;
};

std::shared_ptr<Device> attached(int number) {
  const std::scoped_lock lock(registry().mutex);
  const auto found = registry().attached.find(number);
  return found != registry().attached.end() ? found->second.lock() : nullptr;
}

}  // namespace

int attach(const std::shared_ptr<Device>& device) {
  Registry& all = registry();
  const std::scoped_lock lock(all.mutex);
  std::erase_if(all.attached, [](const auto& each) { return each.second.expired(); });
  all.attached[all.next] = device;
  return all.next++;
}

void announce(const Capabilities& capabilities) {
  Registry& all = registry();
  const std::scoped_lock lock(all.mutex);
  if (capabilities.local_bytes >= least_local_bytes && std::ranges::count(all.announced, capabilities) == 0)
    all.announced.push_back(capabilities);
}

std::size_t max_scratch_bytes(const Problem& problem) {
  const std::scoped_lock lock(registry().mutex);
  std::size_t bytes = 0;
  for (const Capabilities& each : registry().announced)
    bytes = std::max(bytes, gpu::plan(problem, limits_of(each, problem.precision)).scratch_bytes);
  return bytes;
}

std::unique_ptr<Executable> build(const Problem& problem, const options& options) {
  std::shared_ptr<Device> device = attached(options.device);
  if (device == nullptr) {
    throw error(errc::unavailable, "engine", "is sycl, which takes a descriptor committed to a SYCL queue");
  }
  if (problem.precision == precision::f64 && !device->capabilities.fp64) {
    throw error(
        errc::unsupported, "precision",
        "is f64, but the device has no double-precision arithmetic. Use f32 (precision::SINGLE), or a "
        "CPU queue");
  }
  return std::make_unique<SyclExecutable>(problem, std::move(device));
}

}  // namespace anyfft::detail::portable

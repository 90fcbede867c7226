#include "backends/sycl/runner.hpp"

#include <algorithm>
#include <bit>
#include <iterator>
#include <span>
#include <utility>

#include "backends/sycl/compiler.hpp"
#include "backends/sycl/tables/kernels.hpp"

namespace anyfft::detail::portable {
namespace {

SyclBuffer* last_of(std::span<SyclBuffer* const> buffers) {
  const auto last =
      std::find_if(buffers.rbegin(), buffers.rend(), [](SyclBuffer* each) { return each != nullptr; });
  return last == buffers.rend() ? nullptr : *last;
}

template <class Calls>
void drop_finished(Calls& calls) {
  std::erase_if(calls, [](const auto& call) {
    return call.done.template get_info<sycl::info::event::command_execution_status>() ==
           sycl::info::event_command_status::complete;
  });
}

}  // namespace

class Runner::Call final : public Stream {
 public:
  Call(Runner& runner, std::span<const sycl::event> dependencies, std::span<SyclBuffer* const> buffers)
      : runner_(runner),
        dependencies_(dependencies.begin(), dependencies.end()),
        buffers_(buffers),
        output_(last_of(buffers)),
        recorded_(is_recording(runner.queue_)) {}

  void check_reachable(const char* name, const void* pointer) const override {
    if (buffers_.empty()) runner_.check_pointer_(name, pointer);
  }

  void* lend_scratch(std::size_t bytes) override {
    if (recorded_ && runner_.graph_ != runner_.queue_.ext_oneapi_get_graph()) {
      runner_.graph_ = runner_.queue_.ext_oneapi_get_graph();
      runner_.graph_scratch_ = {};
    }
    Scratch& scratch = recorded_ ? runner_.graph_scratch_ : runner_.scratch_;
    runner_.grow(scratch, bytes);
    if (scratch.last_use && !runner_.queue_.is_in_order()) dependencies_.push_back(*scratch.last_use);
    scratch_ = &scratch;
    return buffers_.empty() ? scratch.memory.get() : address_of_buffer(buffers_.size());
  }

  void keep(std::shared_ptr<const void> held) override { held_.push_back(std::move(held)); }

  void launch(const gpu::Kernel& kernel, const gpu::Launch& launch) override {
    const gpu::Arguments<>& arguments = launch.arguments;
    const Locations locations{locate(arguments.in), locate(arguments.in_imag), locate(arguments.out),
                              locate(arguments.out_imag)};
    last_ = runner_.queue_.submit([&](sycl::handler& group) {
      group.depends_on(dependencies_);
      runner_.device_->capabilities.compiles_kernels
          ? static_cast<const CompiledKernel&>(kernel).enqueue(group, launch, locations)
          : enqueue(group, static_cast<const TableKernel&>(kernel), launch, locations, output_);
    });
    dependencies_.clear();
    if (!runner_.queue_.is_in_order()) dependencies_.push_back(*last_);
  }

  // Also after a launch has failed, since those before it will run.
  sycl::event finish() {
    if (!last_) return {};
    if (scratch_ != nullptr) scratch_->last_use = last_;
    runner_.keep({*last_, std::move(held_), scratch_ != nullptr ? scratch_->memory : nullptr}, recorded_);
    return *last_;
  }

 private:
  [[nodiscard]] Location locate(const void* pointer) const {
    const auto address = std::bit_cast<std::intptr_t>(pointer);
    if (buffers_.empty()) return {nullptr, address};
    const auto index = static_cast<std::size_t>((address >> (buffer_range_bits - 1)) - 1) / 2;
    const std::intptr_t offset = address - std::bit_cast<std::intptr_t>(address_of_buffer(index));
    if (index < buffers_.size()) return {buffers_[index], offset};
    return {nullptr, std::bit_cast<std::intptr_t>(scratch_->memory.get()) + offset};
  }

  Runner& runner_;
  std::vector<sycl::event> dependencies_;
  std::span<SyclBuffer* const> buffers_;
  SyclBuffer* output_;
  bool recorded_;
  Scratch* scratch_ = nullptr;
  std::vector<std::shared_ptr<const void>> held_;
  std::optional<sycl::event> last_;
};

std::shared_ptr<Queue> Runner::open(const options& options) {
  const auto& queue = *static_cast<const sycl::queue*>(options.queue);
  const auto make = [&] { return std::make_shared<Runner>(queue, SyclDevice::of(queue)); };
  if (options.scratch_group == nullptr || options.external_scratch) return make();

  static std::mutex mutex;
  static auto* const groups = new std::vector<std::pair<const void*, std::weak_ptr<Runner>>>;
  const std::scoped_lock lock(mutex);
  std::erase_if(*groups, [](const auto& each) { return each.second.expired(); });
  for (const auto& [group, weak] : *groups) {
    auto found = group == options.scratch_group ? weak.lock() : nullptr;
    if (found != nullptr && found->queue_ == queue) return found;
  }
  auto made = make();
  groups->emplace_back(options.scratch_group, made);
  return made;
}

Runner::Runner(const sycl::queue& queue, std::shared_ptr<SyclDevice> device)
    : queue_(queue), device_(std::move(device)), check_pointer_(queue) {
  orphan({});
}

Runner::~Runner() { orphan(std::move(in_flight_)); }

// What is still running is freed when a later Runner comes or goes.
void Runner::orphan(std::vector<InFlight> calls) {
  static std::mutex mutex;
  static auto* const orphans = new std::vector<InFlight>;
  const std::scoped_lock lock(mutex);
  std::ranges::move(calls, std::back_inserter(*orphans));
  try {
    drop_finished(*orphans);
  } catch (const sycl::exception&) {  // The device is lost, and nothing on it will run.
    orphans->clear();
  }
}

void Runner::keep(InFlight call, bool recorded) {
  std::vector<InFlight>& calls = recorded ? recorded_ : in_flight_;
  // In order, a call outlasts those before it. Recorded ones all last the same.
  if (recorded || queue_.is_in_order()) {
    std::erase_if(
        calls, [&](const InFlight& each) { return each.held == call.held && each.scratch == call.scratch; });
  }
  if (in_flight_.size() > next_pruning_) {
    drop_finished(in_flight_);
    next_pruning_ = 2 * in_flight_.size() + 8;
  }
  calls.push_back(std::move(call));
}

void Runner::grow(Scratch& scratch, std::size_t bytes) const {
  if (scratch.bytes >= bytes) return;
  scratch = {};  // First, so that the two need not fit together.
  scratch = {device_->allocate(bytes, "scratch"), bytes, {}};
}

void Runner::reserve_scratch(std::size_t bytes) {
  const std::scoped_lock lock(mutex_);
  drop_finished(in_flight_);
  grow(scratch_, bytes);
}

void Runner::submit(const anyfft_submission& submission, const std::function<void(Stream&)>& execute) {
  SubmissionDetail none;
  auto& detail = submission.detail != nullptr ? *static_cast<SubmissionDetail*>(submission.detail) : none;
  const std::scoped_lock lock(mutex_);
  Call call(*this, {static_cast<const sycl::event*>(submission.dependencies), submission.dependency_count},
            detail.buffers);
  try {
    execute(call);
  } catch (const sycl::exception&) {
    detail.sycl_exception = std::current_exception();
    call.finish();
    throw;
  } catch (...) {
    call.finish();
    throw;
  }
  sycl::event done = call.finish();
  if (submission.event != nullptr) *static_cast<sycl::event*>(submission.event) = std::move(done);
}

}  // namespace anyfft::detail::portable

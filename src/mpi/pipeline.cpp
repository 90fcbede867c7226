// Each stage lays out the scratch afresh: work array 0, the outbox, the inbox, the engine's own, and at the
// far end work array 1. So a stage has the room of any work array that it does not use.
#include "mpi/pipeline.hpp"

namespace anyfft::detail::distributed {
namespace {

// A large prime factor is a convolution of twice its length, of which the CPU engine has three copies. Its
// tables are as large, and should not be made only to find that.
Bytes convolution_bytes(const problem& local, bool on_host) {
  std::int64_t longest = 0;
  for (const axis& each : local.axes) longest = std::max(longest, rough_part(each.length) - 1);
  return longest * (local.precision == precision::f32 ? 8 : 16) * (on_host ? 6 : 2);
}

}  // namespace

Pipeline::Pipeline(Schedule schedule, Backend& backend, const Limits& limits)
    : Runner(backend, limits), schedule_(std::move(schedule)) {
  if (backend.needs_staging()) {
    int most_slots = 0;
    for (const Stage& stage : schedule_.stages) {
      staging_slot_bytes_ = std::max(staging_slot_bytes_, stage.largest_batch_bytes());
      if (stage.largest_batch_bytes() != 0) most_slots = std::max(most_slots, stage.slots_used());
    }
    footprint_.staging = Bytes{2} * most_slots * staging_slot_bytes_;
  }
  std::vector<Bytes> guesses(schedule_.problems.size());
  std::ranges::transform(schedule_.problems, guesses.begin(),
                         [&](const problem& each) { return convolution_bytes(each, backend.is_host()); });
  measure(guesses);
}

void Pipeline::prepare() {
  std::vector<Bytes> engine_bytes;
  engine_bytes.reserve(schedule_.problems.size());
  try {
    for (const problem& each : schedule_.problems)
      engine_bytes.push_back(static_cast<Bytes>(plans_.emplace_back(backend_.prepare(each)).scratch_bytes));
  } catch (const error& local) {
    if (local.code() != errc::out_of_memory || local.parameter() == "device") throw;
    throw error(local.code(), "lengths", local.reason());
  }
  measure(engine_bytes);
}

void Pipeline::measure(const std::vector<Bytes>& engine_bytes) {
  footprint_.scratch = 0;
  for (const Stage& stage : schedule_.stages) {
    Bytes engine = 0;
    for (const Batch& batch : stage.outgoing) {
      if (batch.pass) engine = std::max(engine, engine_bytes[batch.pass->problem]);
    }
    footprint_.scratch = std::max(footprint_.scratch, stage.scratch_bytes() + round_up(engine, alignment));
  }
}

std::string Pipeline::recipe() const {
  return schedule_.recipe + (staging_slot_bytes_ != 0 ? "; staged on the host" : "");
}

std::byte* Pipeline::address(Place place, std::size_t batch) const {
  const Bytes slot =
      place.area >= area_outbox ? static_cast<Bytes>(batch % slots) * stage_->area_bytes[place.area] : 0;
  return areas_[place.area] + slot + place.offset;
}

std::byte* Pipeline::staging(bool outgoing, std::size_t batch) const {
  return staging_ + (2 * (batch % slots) + (outgoing ? 1 : 0)) * staging_slot_bytes_;
}

void Pipeline::copy_all(const std::vector<Copy>& copies, std::size_t batch) {
  for (const Copy& copy : copies)
    backend_.copy(copy.shape, address(copy.from, batch), address(copy.to, batch));
}

// Between the engine's memory and the host's, where a batch's messages lie one after another.
void Pipeline::stage_all(const Batch& batch, bool outgoing, std::size_t number) {
  if (staging_slot_bytes_ == 0) return;
  std::byte* host = staging(outgoing, number);
  for (const Message& message : batch.messages) {
    std::byte* const device = address(message.place, number);
    backend_.copy({message.bytes}, outgoing ? device : host, outgoing ? host : device);
    host += message.bytes;
  }
}

void Pipeline::post_all(const Batch& batch, bool outgoing, std::size_t number) {
  Bytes staged = 0;
  for (const Message& message : batch.messages) {
    std::byte* const data =
        staging_slot_bytes_ != 0 ? staging(outgoing, number) + staged : address(message.place, number);
    staged += message.bytes;
    post(outgoing, message.peer, data, message.bytes, number % slots);
  }
}

// Receiving comes first, since it frees the peers' slots.
void Pipeline::run_stage(std::byte* engine_scratch) {
  const Stage& stage = *stage_;
  std::size_t expected = 0, unpacked = 0, started = 0, delivered = 0;
  while (unpacked < stage.incoming.size() || delivered < stage.outgoing.size()) {
    if (expected < std::min(stage.incoming.size(), unpacked + slots)) {
      post_all(stage.incoming[expected], false, expected);
      ++expected;
    } else if (unpacked < expected && finished(false, unpacked % slots)) {
      locally([&] {
        stage_all(stage.incoming[unpacked], false, unpacked);
        copy_all(stage.incoming[unpacked].after, unpacked);
      });
      ++unpacked;
    } else if (delivered < started && finished(true, delivered % slots)) {
      ++delivered;
    } else if (started < std::min(stage.outgoing.size(), delivered + slots)) {
      const Batch& batch = stage.outgoing[started];
      locally([&] {
        if (const auto& pass = batch.pass)
          plans_[pass->problem].run(address(pass->from, started), address(pass->to, started), engine_scratch);
        copy_all(batch.before, started);
        stage_all(batch, true, started);
      });
      post_all(batch, true, started);
      locally([&] { copy_all(batch.after, started); });
      ++started;
    } else {
      pause();
    }
  }
}

void Pipeline::run_all(std::byte* scratch, std::byte* staging) {
  staging_ = staging;
  for (const Stage& stage : schedule_.stages) {
    stage_ = &stage;
    std::byte* next = scratch;
    for (const Area area : {area_work0, area_outbox, area_inbox}) {
      areas_[area] = next;
      next += stage.area_bytes[area] * (area == area_work0 ? 1 : stage.slots_used());
    }
    areas_[area_work1] = scratch + (footprint_.scratch - stage.area_bytes[area_work1]);
    run_stage(next);
  }
}

}  // namespace anyfft::detail::distributed

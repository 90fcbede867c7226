#include "mpi/pipeline.hpp"

#include <bit>
#include <cstdio>

#include "core/os.hpp"

namespace anyfft::detail::distributed {
namespace {

// Scratch that a caller brings need only be aligned to one real.
constexpr Bytes scratch_alignment = 256;

std::uintptr_t number_of(const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }

}  // namespace

Workspace allocate_workspace(Backend& backend, std::size_t scratch_bytes, std::size_t staging_bytes) {
  return {scratch_bytes != 0 ? backend.allocate(scratch_bytes, false) : nullptr,
          staging_bytes != 0 ? backend.allocate(staging_bytes, true) : nullptr};
}

Pipeline::Pipeline(Communicator& comm, Backend& backend, const mpi::problem& problem, Limits limits)
    : comm_(comm), backend_(backend), piece_bytes_(limits.piece_bytes) {
  comm.together(Call::commit, [&] { request_ = validated(problem); });
  const Transform& transform = request_.transform;
  comm.require_same({{"precision", static_cast<int>(transform.precision)},
                     {"kind", static_cast<int>(transform.kind)},
                     {"lengths", transform.dimensions},
                     {"lengths", transform.lengths[1]},
                     {"lengths", transform.lengths[2]},
                     {"lengths", transform.lengths[3]},
                     {"count", transform.lengths[batch_axis]},
                     {"placement", transform.in_place ? 1 : 0},
                     {"scale", std::bit_cast<std::int64_t>(transform.scale)}});
  const std::vector<Box> in = comm.gather(request_.in.box), out = comm.gather(request_.out.box);
  if (limits.chunk_bytes == 0) limits.chunk_bytes = std::ranges::max(comm.gather(backend.chunk_bytes()));

  // No rank plans before all know that the boxes are good.
  Geometry geometry{transform, comm.ranks(), {}, {}};
  comm.together(Call::commit, [&] {
    geometry.in = checked_tiling(transform, false, in, comm.rank());
    geometry.out = checked_tiling(transform, true, out, comm.rank());
  });
  comm.together(Call::commit, [&] {
    schedule_ = make_schedule(geometry, request_, comm.rank(), limits);
    slots_ = schedule_.slots_used();
    if (backend.needs_staging()) staging_slot_bytes_ = schedule_.staging_slot_bytes();
    std::size_t engine_bytes = 0;
    for (const anyfft::problem& each : schedule_.problems)
      engine_bytes = std::max(engine_bytes, plans_.emplace_back(backend.prepare(each)).scratch_bytes);
    scratch_bytes_ = schedule_.scratch_bytes() + round_up(static_cast<Bytes>(engine_bytes), 8);
    if (scratch_bytes_ != 0) scratch_bytes_ += scratch_alignment;
    if (staging_slot_bytes_ != 0) schedule_.recipe += "; staged on the host";
  });
  if (os::environment("ANYFFT_VERBOSE") == "1") {
    (void)std::fprintf(stderr, "anyfft: rank %d of %d, recipe %s, scratch %zu bytes\n", comm.rank(),
                       comm.ranks(), recipe().c_str(), scratch_bytes());
  }
}

void Pipeline::check_arrays(const void* in, const void* out, std::string_view placement_name) const {
  const Transform& transform = request_.transform;
  const auto refuse = [](std::string_view parameter, const char* reason) {
    throw error(errc::invalid_argument, parameter, reason);
  };
  for (const bool output : {false, true}) {
    const void* const array = output ? out : in;
    if (array == nullptr && request_.array_bytes(output) != 0)
      refuse(output ? "out" : "in", "is a null pointer");
    if (number_of(array) % transform.element_bytes(true) != 0)
      refuse(output ? "out" : "in", "is not aligned to the size of one real");
  }
  if (transform.in_place) {
    if (in != out) refuse(placement_name, "is in place, but the call has two different arrays");
    return;
  }
  if (request_.in.box.size() == 0 || request_.out.box.size() == 0) return;
  // Strided arrays may weave through each other, so for them only a common first element is an error.
  const bool dense = request_.in.footprint() == request_.in.box.size() &&
                     request_.out.footprint() == request_.out.box.size();
  const auto gap = static_cast<Bytes>(number_of(in) - number_of(out));
  if (dense ? gap < request_.array_bytes(true) && gap > -request_.array_bytes(false) : gap == 0)
    refuse(placement_name, "is out of place, but the input and the output share memory");
}

// Gives work to the engine and waits for it, while messages go on.
template <class Work>
void Pipeline::locally(const Work& work) {
  if (failure_) return;
  try {
    work();
    while (!backend_.is_idle()) comm_.pause();
  } catch (...) {
    if (comm_.is_broken()) throw;
    failure_ = std::current_exception();
  }
}

std::byte* Pipeline::address(Place place, std::size_t batch) const {
  const Bytes slot =
      place.area >= area_outbox ? static_cast<Bytes>(batch % slots) * schedule_.area_bytes[place.area] : 0;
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

void Pipeline::post(const Batch& batch, bool outgoing, std::size_t number) {
  Bytes staged = 0;
  for (const Message& message : batch.messages) {
    std::byte* const data =
        staging_slot_bytes_ != 0 ? staging(outgoing, number) + staged : address(message.place, number);
    staged += message.bytes;
    for (Bytes at = 0; at < message.bytes; at += piece_bytes_) {
      const auto bytes = static_cast<int>(std::min(piece_bytes_, message.bytes - at));
      outgoing ? comm_.send(message.peer, data + at, bytes, sends_[number % slots])
               : comm_.receive(message.peer, data + at, bytes, receives_[number % slots]);
    }
  }
}

// Receiving comes first, since it frees the peers' slots.
void Pipeline::run_stage(const Stage& stage) {
  std::size_t expected = 0, unpacked = 0, started = 0, delivered = 0;
  while (unpacked < stage.incoming.size() || delivered < stage.outgoing.size()) {
    if (expected < std::min(stage.incoming.size(), unpacked + slots)) {
      post(stage.incoming[expected], false, expected);
      ++expected;
    } else if (unpacked < expected && comm_.finished(receives_[unpacked % slots])) {
      locally([&] {
        stage_all(stage.incoming[unpacked], false, unpacked);
        copy_all(stage.incoming[unpacked].after, unpacked);
      });
      ++unpacked;
    } else if (delivered < started && comm_.finished(sends_[delivered % slots])) {
      ++delivered;
    } else if (started < std::min(stage.outgoing.size(), delivered + slots)) {
      const Batch& batch = stage.outgoing[started];
      locally([&] {
        if (const auto& pass = batch.pass)
          plans_[pass->problem].run(address(pass->from, started), address(pass->to, started),
                                    engine_scratch_);
        copy_all(batch.before, started);
        stage_all(batch, true, started);
      });
      post(batch, true, started);
      locally([&] { copy_all(batch.after, started); });
      ++started;
    } else {
      comm_.pause();
    }
  }
}

void Pipeline::run(Call call, const void* in, void* out, const Workspace& workspace, void* stream) {
  areas_[area_in] = const_cast<std::byte*>(static_cast<const std::byte*>(in));  // Written only in place.
  areas_[area_out] = static_cast<std::byte*>(out);
  std::byte* next = workspace.scratch.get() + -number_of(workspace.scratch.get()) % scratch_alignment;
  for (const Area area : {area_work0, area_work1, area_outbox, area_inbox}) {
    areas_[area] = next;
    next += schedule_.area_bytes[area] * (area >= area_outbox ? slots_ : 1);
  }
  engine_scratch_ = next;
  staging_ = workspace.staging.get();

  failure_ = nullptr;
  try {
    locally([&] { backend_.begin(stream); });
    for (const Stage& stage : schedule_.stages) run_stage(stage);
  } catch (...) {
    comm_.alarm();
    for (Requests& requests : receives_) Communicator::abandon(requests, true);
    for (Requests& requests : sends_) Communicator::abandon(requests, false);
    backend_.end();
    [[maybe_unused]] const auto* kept = new Workspace(workspace);  // MPI may not have let go of it.
    throw;
  }
  backend_.end();
  comm_.agree(call, failure_);
}

}  // namespace anyfft::detail::distributed

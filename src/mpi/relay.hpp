// The way that needs least memory, for lines too long to be held or transformed by one rank within the bound.
// The data is never dealt out anew. For each axis, in rounds, every rank fetches a tile from the ranks that
// hold it, transforms that on the host, and stores it with the ranks that hold the result. Between axes the
// bins are in one work array, of which each rank has an even share.
#pragma once

#include "mpi/runner.hpp"

namespace anyfft::detail::distributed {

// What one rank fetches or stores in a round. It may be empty, or reach beyond the array.
struct Window {
  Box box{};
  // With a pitch, `line` is seen as a matrix whose element [i][j] is at i * pitch + j along `axis`. The last
  // two axes of the box are i and j.
  std::int64_t pitch = 0;
  Box line{};
  int axis = 0;
};

class Relay;

// The transforms along one axis. Its memory is work array 1.
class Leg {
 public:
  struct Setting {
    const Task& task;
    int axis;
    const Holding &source, &target;  // They may be the same.
    double scale;
    Bytes tile_bytes;
    Bytes room;  // For its memory and both mailboxes. The same on every rank.
  };

  Leg() = default;
  Leg(const Leg&) = delete;
  Leg& operator=(const Leg&) = delete;
  virtual ~Leg() = default;

  virtual void run(Relay& relay, std::byte* memory) const = 0;

  Bytes tile_bytes = 0;  // Of its largest window.
  Bytes memory_bytes = 0;
  std::string recipe;
};

// On one thread of the CPU, so that its scratch is a small multiple of its data.
inline plan host_plan(const problem& problem) {
  return plan(problem, {.threads = 1, .external_scratch = true});
}

// For lines that no tile holds.
std::unique_ptr<Leg> make_split_lines(const Leg::Setting& setting);

class Relay final : public Runner {
 public:
  Relay(const Task& task, Backend& backend, const Limits& limits);

  [[nodiscard]] std::string recipe() const override;
  [[nodiscard]] Footprint footprint() const override;

  // Collective. Copies each rank's window_of(rank) from the array to that rank's tile, or back.
  enum Direction : std::uint8_t { fetch, store };
  template <class WindowOf>
  void move(Direction direction, const Holding& array, const View& tile, const WindowOf& window_of) {
    for (int rank = 0; rank < std::ssize(windows_); ++rank) windows_[rank] = window_of(rank);
    move_windows(direction, array, tile);
  }

 private:
  template <class Visit>
  void for_each_piece(const Holding& array, const View& tile, int holder, int worker, bool as_holder,
                      const Visit& visit) const;
  void copy(const Box& box, const View& from, const View& to);
  void move_windows(Direction direction, const Holding& array, const View& tile);
  void run_all(std::byte* scratch, std::byte* staging) override;

  int rank_;
  Holding in_, out_, bins_{};
  std::vector<std::unique_ptr<Leg>> legs_;
  std::vector<Window> windows_;
  std::shared_ptr<Backend> host_ = make_backend({.threads = 1}, 1);
};

}  // namespace anyfft::detail::distributed

// A descriptor's life between a commit and the next change: its queue, plans and workspace.
#pragma once

#include <memory>
#include <mutex>
#include <variant>

#include "fronts/mkl/sycl/engine.hpp"

namespace anyfft::detail::onemkl {

// The last call that used a USM workspace, for the next one to follow. It outlives a commit, because the same
// workspace may be set again after it.
struct WorkspaceUse {
  std::mutex mutex;
  sycl::event last;
  bool recorded = false;  // In a graph, whose events order nothing outside it.
};

class Committed {
 public:
  Committed(const descriptor::Configuration& configuration, const sycl::queue& queue);

  [[nodiscard]] const descriptor::Plans& plans() const { return *plans_; }

  // `configuration` is the committed one, with an external workspace.
  void set_workspace(const descriptor::Configuration& configuration, void* workspace);
  void set_workspace(const descriptor::Configuration& configuration, const Buffer& workspace);
  void forget_workspace() { workspace_ = {}; }

  sycl::event compute(descriptor::Direction direction, const Containers<void>& arrays,
                      const Events& dependencies, WorkspaceUse& use);
  void compute(descriptor::Direction direction, const Containers<Buffer>& buffers);

 private:
  [[nodiscard]] std::shared_ptr<const descriptor::Plans> plans_with_external_workspace(
      const descriptor::Configuration& configuration) const;
  void adopt(std::shared_ptr<const descriptor::Plans> plans);
  template <class Workspace>
  Workspace* workspace_for(const descriptor::Transform& transform);
  [[nodiscard]] bool may_run_now(const Events& dependencies) const;

  std::shared_ptr<sycl::queue> queue_;  // The options of the plans point to it, and copies share those.
  Engine engine_;
  bool runs_inline_;
  sycl::event complete_;
  std::shared_ptr<const descriptor::Plans> plans_;  // Queued work shares it.
  std::variant<std::monostate, void*, Buffer> workspace_;
};

}  // namespace anyfft::detail::onemkl

// A pack is untrusted, and neither a compiler nor a driver can be interrupted, so they run in a child
// process.
#pragma once

#include "minecraft/packs/finding.hpp"

#include <tarn/result.hpp>

namespace tarn::packs {

using GuardedWork = std::function<Result<void>(const StepListener&)>;

/// Each step that `work` names gets `limit_s`. It must not use the caller's threads.
Result<void> run_guarded(double limit_s, const GuardedWork& work);

} // namespace tarn::packs

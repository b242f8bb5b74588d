#pragma once

#include <cstdint>
#include <exception>
#include <functional>
#include <stop_token>

namespace vitrine {

/// Thrown out of long work that was asked to stop. It is not an Error: nothing is shown.
struct Cancelled : std::exception {
    const char* what() const noexcept override { return "Cancelled."; }
};

/// The link between long work and whoever waits for it.
struct Progress {
    std::stop_token stop;
    std::function<void(std::int64_t done, std::int64_t total)> listener;

    void throwIfCancelled() const
    {
        if (stop.stop_requested())
            throw Cancelled();
    }

    /// Tells the listener, and is a point at which the work can be cancelled.
    void report(std::int64_t done, std::int64_t total) const
    {
        throwIfCancelled();
        if (listener)
            listener(done, total);
    }
};

} // namespace vitrine

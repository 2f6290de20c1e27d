#pragma once

#include "core/base/task.h"

namespace tellurion {

struct Scene;

/// A model that exists from its first use, through `Models::get`. Its constructor takes `Models &`.
/// Its question is part of the scene, so that a session keeps it.
class Model {
public:
    virtual ~Model() = default;
    /// Takes what is finished, and starts on what the scene asks. Warnings go to `task`.
    virtual void follow(const Scene &scene, Task &task) = 0;
    /// Waits for what a picture shows of it. Throws Cancelled if `task` is.
    virtual void wait(Task &task) = 0;
    virtual bool isBusy() const = 0;
};

} // namespace tellurion

#pragma once

#include "core/base/latest.h"
#include "operations/visibility.h"
#include "ui/models/model.h"

namespace tellurion {

class Models;

/// The skyline round a camera that stands on the ground. The view that is drawn asks for it.
class ViewSkyline : public Model {
public:
    explicit ViewSkyline(Models &models);

    void follow(const Scene &, Task &task) override { m_latest.collect(task); }
    void wait(Task &task) override { m_latest.wait(task); }
    bool isBusy() const override { return m_latest.isBusy(); }

    /// A request without a terrain has no skyline.
    void ask(const HorizonRequest &request) { m_latest.ask(request); }
    /// Of the last request that was answered. Null if that has none.
    const Skyline *skyline() const;

private:
    Latest<HorizonRequest, Skyline> m_latest;
};

} // namespace tellurion

#pragma once

#include "ui/workspace/workspace.h"

namespace tellurion {

/// Keeps each dataset with a time axis at the step nearest the clock. A job reads it, and the step
/// before stays in view meanwhile.
class StepFollower : public QObject {
public:
    StepFollower(Workspace &workspace, QObject *parent);

private:
    struct Step {
        int dataset = 0;
        std::shared_ptr<const TimeAxis> axis;
        int step = 0;

        bool operator==(const Step &) const = default;
    };

    std::vector<Step> wantedSteps() const;
    void follow();
    void show(const std::vector<Step> &steps, const std::vector<Data> &data);

    Workspace &m_workspace;
    std::vector<Step> m_asked; ///< until they are shown; those that failed are not asked again
    /// Lives as long as the job, which is left to end so that a fast clock still shows something.
    std::weak_ptr<void> m_reading;
};

} // namespace tellurion

#pragma once

#include "core/base/latest.h"
#include "core/base/pool.h"
#include "operations/recipes.h"
#include "ui/models/device_grid.h"

namespace tellurion {

/// The answer to a recipe.
struct Computed {
    Result result;                             ///< of a comparison, that of its first other terrain
    Data data = NoData();                      ///< its first grid, as values
    std::optional<DeviceGrid> deviceGrid = {}; ///< in place of that
    std::vector<KernelTime> kernelTimes = {};

    /// Gives a dataset the data, at the step that is nearest a date.
    void fill(Dataset &dataset, Time now) const;
};

/// Keeps the answers to a scene's recipes. Each follows its inputs, and is computed again only when
/// its own question changes. For one thread.
class Results {
public:
    struct Question : RecipeQuestion {
        bool staysOnDevice = false;

        bool operator==(const Question &) const = default;
    };
    using Answer = Latest<Question, Computed>::Answer;

    /// The devices outlast it.
    Results(std::shared_ptr<Device> device, std::shared_ptr<Device> orbitDevice, Wake wake);

    using Answers = std::vector<std::shared_ptr<const Answer>>;
    /// Those that hold nothing on a device.
    Answers portableAnswers() const;
    /// Another's, which spare it their work. Call it before it follows a scene.
    void know(Answers answers) { m_known = std::move(answers); }

    /// Takes what is finished, and starts on these datasets and on what they are made from.
    void follow(const Scene &scene, const QList<int> &wanted, Task &task);
    /// The same, until they have their answers. Throws Cancelled if `task` is.
    void complete(const Scene &scene, const QList<int> &wanted, Task &task);

    /// The last answer, which may be to an earlier question. Null if there is none.
    std::shared_ptr<const Answer> answer(int dataset) const;
    /// Null unless it is to the question that was last asked.
    std::shared_ptr<const Answer> currentAnswer(int dataset) const;
    /// The scene with the grids of its results as their data.
    /// Outlines that are coloured by a result's column have it as an attribute.
    Scene filledIn(Scene scene) const;
    /// The results that the layers of a view name in their settings.
    static QList<int> namedIn(const Scene &scene, int view);

    /// Those that came with the present answers.
    QStringList warnings() const;
    bool isBusy() const;
    /// Empty if it is not being computed.
    std::optional<Task::Progress> progress(int dataset) const;
    /// Gives it up until its question changes.
    void cancel(int dataset);

    /// Work for any thread that runs a recipe again, for files. It may outlast this.
    std::function<void(Task &)> writer(const RecipeQuestion &question,
                                       const Arguments &outputs) const;

private:
    struct Entry {
        Entry(const Results &results, Wake wake);

        std::any memory;
        Pool<ScratchBuffer> grids; ///< since freeing memory stalls some devices
        Latest<Question, Computed> latest;
        QStringList warnings; ///< of its answer
    };

    Environment environment() const;
    Computed compute(const Question &question, Entry &entry, Task &task) const;
    /// Whether it has its answer. `scene` gains it.
    bool ask(Scene &scene, int id, QList<int> path);

    std::shared_ptr<Device> m_device;
    std::shared_ptr<Device> m_orbitDevice;
    Wake m_wake;
    Answers m_known;
    std::map<int, Entry> m_entries;
};

} // namespace tellurion

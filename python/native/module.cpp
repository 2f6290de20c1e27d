#include "python/native/binding.h"

#include "core/base/host.h"

#include <QFile>
#include <QGuiApplication>
#include <QJsonDocument>

#include <clocale>

namespace tellurion::python {
namespace {

/// Labels need Qt's fonts, and so an application. It has no display, and lasts with the process.
void startQt(const QString &prefix)
{
    if (QCoreApplication::instance())
        return;
    if (QFile::exists(prefix + "/plugins"))
        QCoreApplication::setLibraryPaths({prefix + "/plugins"});
    // Qt complains of a missing runtime folder, which is usual in a batch job and harms nothing.
    qInstallMessageHandler([](QtMsgType, const QMessageLogContext &, const QString &message) {
        if (!message.startsWith("QStandardPaths:"))
            std::fprintf(stderr, "pytellurion: %s\n", qUtf8Printable(message));
    });
    QCoreApplication::setApplicationName("tellurion");
    QCoreApplication::setApplicationVersion(TELLURION_VERSION);
    QGuiApplication::setDesktopSettingsAware(false);
    static std::array<std::string, 3> words{"tellurion", "-platform", "offscreen"};
    static std::array<char *, 4> arguments{words[0].data(), words[1].data(), words[2].data()};
    static int count = words.size();
    // Qt applies the user's locale, which is Python's to choose.
    const std::string locale = std::setlocale(LC_ALL, nullptr);
    [[maybe_unused]] static const auto *application = new QGuiApplication(count, arguments.data());
    std::setlocale(LC_ALL, locale.c_str());
}

std::vector<QJsonObject> describeDevices()
{
    std::vector<QJsonObject> devices;
    for (const DeviceInfo &info : listDevices())
        devices.push_back(jsonOf(info));
    return devices;
}

std::vector<QJsonObject> describeSettings()
{
    std::vector<QJsonObject> settings;
    for (const SettingSpec &spec : settingSpecs())
        settings.push_back({{"key", spec.key},
                            {"default", spec.defaultValue},
                            {"unit", spec.unit},
                            {"range", spec.rangeText()},
                            {"help", spec.help}});
    return settings;
}

std::vector<QString> utcTexts(const std::vector<Time> &times, int decimals)
{
    std::vector<QString> texts;
    texts.reserve(times.size());
    for (const Time time : times)
        texts.push_back(std::isfinite(time.days()) ? time.toUtcText(decimals) : QString());
    return texts;
}

std::vector<QString> takeNames(const Names &names, const std::vector<std::int64_t> &numbers)
{
    std::vector<QString> texts(numbers.size());
    std::ranges::transform(numbers, texts.begin(), names.of);
    return texts;
}

void bindBasics(nb::module_ &module)
{
    // Results and open devices may outlast the interpreter.
    nb::set_leak_warnings(false);
    module.attr("version") = TELLURION_VERSION;
    const nb::exception<Error> error(module, "Error");

    nb::class_<Task>(module, "Task")
        .def(nb::init<>())
        .def("cancel", &Task::cancel)
        .def("warnings", &Task::warnings)
        .def("progress", [](const Task &task) {
            const Task::Progress progress = task.progress();
            return std::pair(progress.stage, progress.fraction);
        });
    nb::class_<Names>(module, "Names").def("take", takeNames);

    module.def("start", [](const QString &prefix) {
        Host::set(Host::installedIn(prefix));
        startQt(prefix);
    });
    module.def(
        "devices", [](Task &) { return describeDevices(); }, WithoutGil());
    module.def("settings", describeSettings);
    module.def("parse_time", Time::parse);
    module.def("time_of_mjd_utc", [](double date) { return Time::fromUtc({2400000.5, date}); });
    module.def("parse_step", parseStepDays);
    module.def("utc_texts", utcTexts);
}

} // namespace

std::string Crossing<QJsonObject>::to(const QJsonObject &object)
{
    return QJsonDocument(object).toJson(QJsonDocument::Compact).toStdString();
}

nb::ndarray<nb::numpy> Crossing<Array>::to(const Array &array)
{
    using Owner = std::shared_ptr<const void>;
    const nb::capsule owner(new Owner(array.owner),
                            [](void *held) noexcept { delete static_cast<Owner *>(held); });
    // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): Python protects what is shared.
    void *data = const_cast<void *>(array.data);
    return {data, array.shape.size(), array.shape.data(), owner, nullptr, array.type};
}

Device &keptDevice(const QString &choice, Precision precision, Task &task)
{
    static std::mutex mutex;
    // Never destroyed: drivers unload before static objects do.
    static auto *devices = new std::map<std::pair<QString, Precision>, std::shared_ptr<Device>>;
    const std::scoped_lock lock(mutex);
    std::shared_ptr<Device> &device = (*devices)[{choice, precision}];
    if (!device)
        device = openDevice(choice, precision, task);
    return *device;
}

Settings settingsFrom(const Texts &texts)
{
    Settings settings;
    for (const auto &[key, text] : texts) {
        if (settingSpec(key).scope() == SettingSpec::Scope::Layer)
            throw UsageError(QString("%1 belongs to one layer. Give it with .layer(%2=...).")
                                 .arg(key, key.section('.', 1)));
        settings.set(key, text);
    }
    return settings;
}

} // namespace tellurion::python

NB_MODULE(_native, module) // NOLINT
{
    using namespace tellurion::python;
    bindBasics(module);
    bindData(module);
    bindBodies(module);
    bindOrbits(module);
    bindMeasures(module);
    bindPictures(module);
}

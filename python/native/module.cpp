#include "python/native/binding.h"

#include "core/base/host.h"
#include "core/base/mentions.h"
#include "ui/export/render_operation.h"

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

QString asArguments(const QString &message)
{
    return spelled(message, [](const Mention &named) {
        const QString name =
            QStringList{"as", "from", "with"}.contains(named.name) ? named.name + '_' : named.name;
        return '`' + name + (named.value.isEmpty() ? "" : '=' + named.value) + '`';
    });
}

Table describeDevices(Task &)
{
    std::vector<Report> devices;
    for (const DeviceInfo &info : listDevices()) {
        const QJsonObject json = jsonOf(info);
        Report &report = devices.emplace_back();
        for (const char *key :
             {"id", "name", "backend", "driver", "memory_bytes", "usable", "fp64", "reason"})
            report.emplace_back(key, json[key].isNull() ? "" : json[key].toVariant());
    }
    return Table::of(devices, devices.front());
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
        addOperation(renderOperation());
    });
    module.def("devices", describeDevices, WithoutGil());
    module.def("settings", [] {
        std::vector<Report> rows;
        for (const auto &[key, spec] : assignableKeys())
            rows.push_back(reportOf(key, *spec));
        return Table::of(rows, rows.front());
    });
    module.def("as_arguments", asArguments);
    module.def("parse_time", Time::parse);
    module.def("utc_texts", utcTexts);
}

} // namespace

Crossing<QVariant>::Plain Crossing<QVariant>::to(const QVariant &figure)
{
    std::vector<double> numbers;
    switch (isKnownFigure(figure) ? figure.typeId() : QMetaType::UnknownType) {
    case QMetaType::UnknownType:
        return {};
    case QMetaType::Bool:
        return figure.toBool();
    case QMetaType::LongLong:
        return std::int64_t(figure.toLongLong());
    case QMetaType::Double:
        return figure.toDouble();
    case QMetaType::QVariantList:
        for (const QVariant &number : figure.toList())
            numbers.push_back(number.toDouble());
        return numbers;
    default:
        return figure.toString();
    }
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

} // namespace tellurion::python

NB_MODULE(_native, module) // NOLINT
{
    using namespace tellurion::python;
    bindBasics(module);
    bindData(module);
    bindBodies(module);
    bindOperations(module);
    bindPictures(module);
}

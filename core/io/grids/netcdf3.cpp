// The layout is that of Unidata's "NetCDF Classic Format Specification", and of CDF-5.
#include "core/io/grids/netcdf3.h"

#include "core/base/error.h"

#include <QFile>
#include <QFileInfo>
#include <QtEndian>

#include <array>

namespace tellurion {
namespace {

template<typename Number>
void widenBigEndian(const char *bytes, std::span<double> values)
{
    for (double &value : values) {
        value = double(qFromBigEndian<Number>(bytes));
        bytes += sizeof(Number);
    }
}

struct ElementType {
    std::size_t bytes;
    bool isInteger;
    void (*widen)(const char *, std::span<double>); ///< null for text
};

template<typename Number>
constexpr ElementType elementType{sizeof(Number), std::is_integral_v<Number>,
                                  widenBigEndian<Number>};

/// By nc_type, from 1.
constexpr std::array elementTypes{elementType<qint8>,   ElementType{1, false, nullptr},
                                  elementType<qint16>,  elementType<qint32>,
                                  elementType<float>,   elementType<double>,
                                  elementType<quint8>,  elementType<quint16>,
                                  elementType<quint32>, elementType<qint64>,
                                  elementType<quint64>};

/// Where a variable's values lie.
struct Storage {
    ElementType type;
    double begin = 0;
    std::vector<double> strides = {}; ///< in bytes, for each dimension
    bool hasRecords = false;
};

class NetCdf3 : public VariableFile {
public:
    NetCdf3(std::shared_ptr<QFile> file, int version) : m_file(std::move(file)), m_version(version)
    {
        const std::uint64_t recordCount = takeCount();
        takeList([&](const QString &name) { m_dimensions.emplace_back(name, takeCount()); });
        m_attributes = takeAttributes();
        std::vector<std::pair<Variable, Storage>> found;
        takeList([&](const QString &name) { found.push_back(takeVariable(name, recordCount)); });

        // A record holds one slice of each such variable. A lone one is not padded.
        const auto sliced =
            std::ranges::count_if(found, [](auto &v) { return v.second.hasRecords; });
        double recordBytes = 0;
        for (const auto &[variable, storage] : found) {
            if (storage.hasRecords)
                recordBytes +=
                    sliced > 1 ? 4 * std::ceil(storage.strides[0] / 4) : storage.strides[0];
        }
        for (auto &[variable, storage] : found) {
            if (storage.hasRecords)
                storage.strides[0] = recordBytes;
            refuseTruncated(variable, storage);
            variable.read = std::bind_front(readBlock, m_file, storage);
            m_variables.insert(variable.path, variable);
        }
    }

    std::optional<Variable> variable(const QString &path) const override
    {
        return m_variables.contains(path) ? std::optional(m_variables[path]) : std::nullopt;
    }

    Attributes attributesOf(const QString &path) const override
    {
        return path == "/" ? m_attributes : m_variables.value(path).attributes;
    }

    QStringList namesIn(const QString &groupPath) const override
    {
        QStringList names;
        for (const Variable &variable : m_variables)
            names << variable.name();
        return groupPath == "/" ? names : QStringList();
    }

    std::function<std::unique_ptr<VariableFile>()> opener() const override
    {
        return [path = QFileInfo(*m_file).absoluteFilePath()] { return openNetCdf3(path); };
    }

private:
    [[noreturn]] void refuseHeader() const
    {
        throw Error(m_file->fileName()
                    + ": the netCDF header is damaged or truncated. Copy or download it again.");
    }

    void refuseTruncated(const Variable &variable, const Storage &storage) const
    {
        double end = storage.begin + double(storage.type.bytes);
        for (std::size_t i = 0; i < variable.shape.size(); ++i)
            end += (double(variable.shape[i]) - 1) * storage.strides[i];
        if (variable.storedBytes > 0 && !(end <= double(m_file->size())))
            throw Error(
                QString("%1: the file is truncated: its %2 bytes end before the last value "
                        "of %3. Copy or download it again.")
                    .arg(m_file->fileName(), QString::number(m_file->size()), variable.name()));
    }

    /// Everything in the header is padded to four bytes.
    QByteArray take(double bytes) const
    {
        if (4 * std::ceil(bytes / 4) > double(m_file->size() - m_file->pos()))
            refuseHeader();
        return m_file->read(4 * qint64(std::ceil(bytes / 4))).left(qsizetype(bytes));
    }

    std::uint64_t takeNumber(bool isWide) const
    {
        return isWide ? qFromBigEndian<quint64>(take(8).constData())
                      : qFromBigEndian<quint32>(take(4).constData());
    }

    std::uint64_t takeCount() const { return takeNumber(m_version == 5); }

    ElementType takeType() const
    {
        const std::uint64_t index = takeNumber(false) - 1;
        if (index >= elementTypes.size())
            refuseHeader();
        return elementTypes.at(index);
    }

    void takeList(const std::function<void(const QString &name)> &takeEntry) const
    {
        takeNumber(false); // what it is a list of
        for (std::uint64_t left = takeCount(); left > 0; --left)
            takeEntry(QString::fromUtf8(take(double(takeCount()))));
    }

    Attributes takeAttributes() const
    {
        QMap<QString, Attributes::Value> values;
        takeList([&](const QString &name) {
            const ElementType type = takeType();
            const QByteArray bytes = take(double(takeCount()) * double(type.bytes));
            Attributes::Value &value = values[name];
            if (!type.widen) {
                value.text = QString::fromUtf8(bytes.constData());
                return;
            }
            value.isFloat = !type.isInteger;
            value.numbers.resize(bytes.size() / type.bytes);
            type.widen(bytes.constData(), value.numbers);
        });
        return {[values](const char *name) { return values.value(name); },
                [values] { return values.keys(); }};
    }

    std::pair<Variable, Storage> takeVariable(const QString &name, std::uint64_t recordCount) const
    {
        Variable variable;
        variable.path = '/' + name;
        bool hasRecords = false;
        for (std::uint64_t left = takeCount(); left > 0; --left) {
            const std::uint64_t index = takeCount();
            if (index >= m_dimensions.size())
                refuseHeader();
            const auto &[dimension, length] = m_dimensions[index];
            hasRecords = hasRecords || (length == 0 && variable.shape.empty());
            variable.shape.push_back(length > 0 ? length : recordCount);
            variable.axes << '/' + dimension;
        }
        variable.attributes = takeAttributes();
        Storage storage{takeType()};
        takeCount(); // its size, which overflows for a large variable
        storage.begin = double(takeNumber(m_version > 1));
        storage.hasRecords = hasRecords;
        storage.strides.resize(variable.shape.size());
        auto bytes = double(storage.type.bytes);
        for (std::size_t i = variable.shape.size(); i-- > 0;)
            storage.strides[i] = std::exchange(bytes, bytes * double(variable.shape[i]));
        variable.storedBytes = bytes;
        variable.isNumeric = storage.type.widen != nullptr;
        variable.isInteger = storage.type.isInteger;
        variable.elementBytes = storage.type.bytes;
        return {variable, storage};
    }

    static void readBlock(const std::shared_ptr<QFile> &file, const Storage &storage,
                          const Extent &start, const Extent &count, std::span<double> values)
    {
        const bool isContiguous = storage.strides.back() == double(storage.type.bytes);
        const std::size_t run = isContiguous ? count.back() : 1;
        QByteArray bytes(qsizetype(run * storage.type.bytes), Qt::Uninitialized);
        for (std::size_t done = 0; done < values.size(); done += run) {
            double offset = storage.begin;
            for (std::size_t i = count.size(), rest = done; i-- > 0; rest /= count[i])
                offset += double(start[i] + rest % count[i]) * storage.strides[i];
            if (!file->seek(qint64(offset))
                || file->read(bytes.data(), bytes.size()) != bytes.size())
                throw Error(file->fileName()
                            + ": the file has been cut short since it was opened.");
            storage.type.widen(bytes.constData(), values.subspan(done, run));
        }
    }

    std::shared_ptr<QFile> m_file;
    int m_version;
    std::vector<std::pair<QString, std::uint64_t>> m_dimensions; ///< a length of 0 is unlimited
    Attributes m_attributes;
    QMap<QString, Variable> m_variables;
};

} // namespace

std::unique_ptr<VariableFile> openNetCdf3(const QString &path)
{
    const auto file = std::make_shared<QFile>(path);
    const QByteArray mark = file->open(QIODevice::ReadOnly) ? file->read(4) : QByteArray();
    if (mark != "CDF\x01" && mark != "CDF\x02" && mark != "CDF\x05")
        return nullptr;
    return std::make_unique<NetCdf3>(file, mark.back());
}

} // namespace tellurion

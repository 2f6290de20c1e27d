// The files that a dataset is made of. Only a raster's tiles may lie outside its folder unasked.

#include "app/gdal_helper/requests.h"

#include <QDir>
#include <QFileInfo>
#include <QRegularExpression>
#include <QXmlStreamReader>

#include <cpl_vsi.h>

namespace tellurion::helper {
namespace {

/// The file on disk behind one of GDAL's names: "/vsizip/a.zip/b.tif", "CSV:a.txt", "vrt://a?b".
QString fileBehind(QString name)
{
    static const QRegularExpression prefix(R"(^(/vsisubfile/[^,]*,|/vsi\w+/\{?|vrt://|\w+:"?))");
    static const QRegularExpression last(R"([/:?"}][^/:?"}]*$)");
    while (!QFileInfo::exists(name) && name.contains(prefix))
        name.remove(prefix);
    if (QFileInfo::exists(name))
        return name;
    while (!QFileInfo(name).isFile() && name.contains(last))
        name.remove(last);
    return QFileInfo(name).isFile() ? name : QString();
}

class Members {
public:
    explicit Members(bool followsLinks) : m_followsLinks(followsLinks) {}

    QStringList files;

    void add(GDALDatasetH dataset, const QString &name, const QString &parent, int depth)
    {
        constexpr int deepest = 16;
        if (depth > deepest)
            throw Failure("its VRT files refer to each other too deeply.");
        const QString own = fileBehind(name);
        const QString owner = own.isEmpty() ? parent : own;
        const QString driver = driverOf(dataset);
        files << own;
        if (driver == "VRT") {
            CSLConstList xml = GDALGetMetadata(dataset, "xml:VRT");
            addSources(xml && *xml ? *xml : "", name, owner, depth);
        } else if (driver == "OGR_VRT") {
            GByte *bytes = nullptr;
            const bool isFile =
                VSIIngestFile(nullptr, name.toUtf8(), &bytes, nullptr, 1 << 26) != 0;
            const Owned<void *, VSIFree> xml(bytes);
            addSources(isFile ? QByteArray(static_cast<const char *>(xml.get())) : name.toUtf8(),
                       name, owner, depth);
        } else {
            for (const QString &member : filesOf(dataset))
                addInside(member, owner);
        }
    }

private:
    void addInside(const QString &name, const QString &owner)
    {
        const QFileInfo file(fileBehind(name));
        const QFileInfo main(owner);
        const auto holds = [&](const QString &folder, const QString &path) {
            return !path.isEmpty() && !QDir(folder).relativeFilePath(path).startsWith("..");
        };
        const QString folder =
            main.isDir() ? main.canonicalFilePath() : main.absoluteDir().canonicalPath();
        // Where the file is a link itself, those beside it may be too.
        if (!m_followsLinks && !holds(folder, file.canonicalFilePath())
            && !(main.isSymLink() && holds(folder, file.absoluteDir().canonicalPath())))
            refuse(name);
        files << file.filePath();
    }

    [[noreturn]] static void refuse(const QString &name)
    {
        if (name.contains("://") || name.contains("/vsis3"))
            throw Failure::ofNetwork();
        throw Failure(QString("its data is in %1, which is missing or outside its folder. Pass "
                              "--follow-links if you trust the file.")
                          .arg(name.left(200)));
    }

    void addSources(const QByteArray &xml, const QString &name, const QString &owner, int depth)
    {
        QXmlStreamReader reader(xml);
        reader.setNamespaceProcessing(false);
        QStringList parents;
        while (!reader.atEnd()) {
            reader.readNext();
            if (reader.isEndElement())
                parents.removeLast();
            if (!reader.isStartElement())
                continue;
            // GDAL reads names in any case, and takes an attribute for an element.
            const QString element = reader.qualifiedName().toString().toLower();
            QMap<QString, QString> attributes;
            for (const QXmlStreamAttribute &attribute : reader.attributes())
                attributes[attribute.qualifiedName().toString().toLower()] =
                    attribute.value().toString();
            for (const auto &[key, value] : attributes.asKeyValueRange())
                addSource(key, value, element, owner, depth);
            if (!sourceElements.contains(element)) {
                parents << element;
                continue;
            }
            const QString text = reader.readElementText().trimmed();
            const bool isRelative =
                CPLTestBoolean(attributes.value("relativetovrt", "0").toUtf8()) != 0;
            const QString prefix =
                text.startsWith("CSV:", Qt::CaseInsensitive) ? text.left(4) : QString();
            addSource(element,
                      isRelative ? prefix + QFileInfo(name).dir().filePath(text.mid(prefix.size()))
                                 : text,
                      parents.value(parents.size() - 1), owner, depth);
        }
        if (reader.hasError() && !m_followsLinks)
            throw Failure("its XML is not well formed: " + reader.errorString());
    }

    void addSource(const QString &element, const QString &source, const QString &parent,
                   const QString &owner, int depth)
    {
        static const QRegularExpression otherFile(R"(['"]\s*\.|ogr_datasource_load_layers|/\*|--)",
                                                  QRegularExpression::CaseInsensitiveOption);
        if (!sourceElements.contains(element))
            return;
        if (element == "srcsql") {
            if (source.contains(otherFile) && !m_followsLinks)
                refuse("the query " + source);
            return;
        }
        const bool isTable = element == "srcdatasource";
        const bool isRaw = parent == "vrtrasterband";
        if (isTable || isRaw)
            addInside(source, owner);
        if (isRaw || std::exchange(m_visited[source], true))
            return;
        // There may be thousands of tiles, and a GeoTIFF refers to no other file.
        if (GDALDriverH driver = isTable ? nullptr : GDALIdentifyDriver(source.toUtf8(), nullptr);
            driver && GDALGetDriverShortName(driver) == QByteArray("GTiff"))
            files << fileBehind(source);
        else if (const Dataset member =
                     openDataset(source, isTable ? GDAL_OF_VECTOR : GDAL_OF_RASTER))
            add(member.get(), source, owner, depth + 1);
    }

    static inline const QStringList sourceElements{"sourcefilename", "sourcedataset",
                                                   "srcdatasource", "srcsql"};
    bool m_followsLinks;
    QHash<QString, bool> m_visited;
};

} // namespace

QJsonArray membersOf(GDALDatasetH dataset, const QJsonObject &request)
{
    Members members(request["followsLinks"].toBool());
    members.add(dataset, QString::fromUtf8(GDALGetDescription(dataset)),
                request["dataset"].toString(), 0);
    members.files.removeAll(QString());
    members.files.removeDuplicates();
    CPLErrorReset();
    return QJsonArray::fromStringList(members.files);
}

} // namespace tellurion::helper

#include "core/io/file_tree.h"
#include "core/io/hdf5/hdf5.h"
#include "core/io/hdf5/hdf5_chunks.h"
#include "tests/support/files.h"

#include <random>

using namespace tellurion;
using namespace tellurion::test;

/// The library's own filters are the reference. Each dataset has more chunks than are taken at
/// once, and ends inside the last.
class Hdf5ChunksTest : public QObject {
    Q_OBJECT

    Scratch m_scratch;
    std::vector<std::uint8_t> m_bytes = std::vector<std::uint8_t>(std::size_t(3) * 6'000'001);
    TextColumn m_texts;

private slots:
    void initTestCase()
    {
        // Sums of all zeros and of all ones are the checksum's special cases.
        std::generate(m_bytes.begin() + (5 << 20), m_bytes.end(), std::mt19937(1));
        std::fill_n(m_bytes.begin(), 2 << 20, 255);
        for (int i = 0; i < 200'000; ++i)
            m_texts.push_back(std::string(i % 90, 'a') + std::to_string(i));
        hdf5::NewFile file(m_scratch.path("whole.h5"), "bodies");
        hdf5::writeArray(file.root(), "bytes", m_bytes.data(), {m_bytes.size() / 3, 3}, {});
        hdf5::writeTexts(file.root(), "texts", m_texts);
        file.commit();
    }

    void bothReadersGetWhatWasWritten()
    {
        const hdf5::Handle file = hdf5::openFile(m_scratch.path("whole.h5"));
        const hdf5::Handle bytes = hdf5::open(file, "bytes");
        QVERIFY(hdf5::readArray<std::uint8_t>(bytes, m_bytes.size()) == m_bytes);
        std::vector<std::uint8_t> read(m_bytes.size());
        hdf5::readWhole(bytes, H5T_NATIVE_UINT8, read.data());
        QVERIFY(read == m_bytes);
        std::vector<float> converted(m_bytes.size());
        hdf5::readWhole(bytes, H5T_NATIVE_FLOAT, converted.data());
        QVERIFY(std::ranges::equal(converted, m_bytes));

        const hdf5::Handle texts = hdf5::open(file, "texts");
        QVERIFY(hdf5::readTextColumn(texts, m_texts.size()) == m_texts);
        const hdf5::Handle type(H5Dget_type(texts));
        QByteArray ours(qsizetype(m_texts.size() * H5Tget_size(type)), 'x');
        QByteArray theirs(ours.size(), 'y');
        hdf5::readWhole(texts, type, ours.data());
        QVERIFY(H5Dread(texts, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, theirs.data()) >= 0);
        QVERIFY(ours == theirs);
    }

    void aDatasetThatIsOpenElsewhereIsLookedAt()
    {
        const QString path = m_scratch.path("whole.h5");
        const hdf5::Handle held = hdf5::open(hdf5::openFile(path), "bytes");
        for (const QString &spelling : {path, m_scratch.path("./whole.h5")})
            QCOMPARE(FileTree(spelling).node("/bytes").shape.back(), 3U);
    }

    void aChangedBitIsRefused()
    {
        QByteArray content = readFile(m_scratch.path("whole.h5"));
        content[10 << 20] = char(content[10 << 20] ^ 4);
        const hdf5::Handle file = hdf5::openFile(m_scratch.save("damaged.h5", content));
        std::vector<std::uint8_t> read(m_bytes.size());
        VERIFY_CONTAINS(errorOf([&] {
                            hdf5::readWhole(hdf5::open(file, "bytes"), H5T_NATIVE_UINT8,
                                            read.data());
                        }),
                        "cannot read /bytes");
    }
};

REGISTER_TEST(Hdf5ChunksTest)
#include "hdf5_chunks_test.moc"

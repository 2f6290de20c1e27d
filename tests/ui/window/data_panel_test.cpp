#include "core/io/hdf5/hdf5.h"
#include "core/terrain/terrain.h"
#include "tests/ui/window_driver.h"
#include "ui/widgets/plot.h"

#include <QLineEdit>
#include <QPlainTextEdit>
#include <QSlider>
#include <QTemporaryDir>
#include <QTreeView>

#include <numeric>

using namespace tellurion;
using namespace tellurion::test;

class DataPanelTest : public QObject {
    Q_OBJECT

    /// The numbers count up from 0.
    QString fileWith(const QString &name, const std::vector<hsize_t> &shape)
    {
        const QString path = m_folder.filePath(name + ".h5");
        hdf5::NewFile file(path, "other");
        std::vector<float> values(60);
        std::iota(values.begin(), values.end(), 0.0F);
        hdf5::writeArray(hdf5::createGroup(file.root(), "deep/down"), name, values.data(), shape,
                         "furlong");
        file.commit();
        return path;
    }

    QTemporaryDir m_folder;

private slots:
    void aFileWithNothingKnownOpensHereAndIsNoError()
    {
        WindowDriver driver("cpu");
        driver.open({fileWith("series", {60})});
        QCOMPARE(driver.failures(), QStringList());
        auto *tree = driver.find<QTreeView>("dataTree");
        QVERIFY(tree->isVisible());
        QCOMPARE(tree->model()->index(0, 0).data(), "deep");
        QTest::keyClicks(driver.find<QLineEdit>("dataSearch"), "furlong");
        QVERIFY(driver.settle());
        tree->setCurrentIndex(tree->model()->index(0, 0));
        QVERIFY(driver.settle());
        QCOMPARE(driver.find<QPlainTextEdit>("dataFacts")->toPlainText(),
                 "float32 60\nunits = furlong");
        QCOMPARE(driver.find<Plot>("dataPlot")->data().series.at(0).points.back(), QPointF(59, 59));
    }

    void aSliceIsPreviewedAndAdded()
    {
        WindowDriver driver("cpu");
        WindowDriver::answerFileDialog(fileWith("stack", {3, 4, 5}),
                                       [&] { driver.trigger("lookInside"); });
        QVERIFY(driver.settle());
        auto *tree = driver.find<QTreeView>("dataTree");
        const QAbstractItemModel &model = *tree->model();
        tree->setCurrentIndex(model.index(0, 0, model.index(0, 0, model.index(0, 0))));
        driver.find<QSlider>("slice 0")->setValue(2);
        QVERIFY(driver.settle());
        QCOMPARE(driver.failures().join('\n'), "");
        QCOMPARE(driver.find<Plot>("dataPlot")->data().yLabel, "As stored: 40 to 59");
        driver.click("add terrain");
        QCOMPARE(driver.workspace().scene().datasets.at(0).terrain()->minMetres(), 40);
    }
};

REGISTER_TEST(DataPanelTest)
#include "data_panel_test.moc"

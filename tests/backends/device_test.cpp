#include "tests/support/devices.h"

#include <numeric>

using namespace tellurion;

class DeviceTest : public QObject {
    Q_OBJECT

private slots:
    void kernelsSeeCopiesAndFills_data() { test::addDeviceRows(); }
    void kernelsSeeCopiesAndFills()
    {
        OPEN_DEVICE(device, Precision::Any);
        constexpr std::uint32_t count = 1001;
        std::vector<std::uint32_t> words(count);
        std::iota(words.begin(), words.end(), 5U);
        const auto first = device->allocate(count * 4UL);
        const auto second = device->allocate(count * 4UL);
        const auto queue = device->createQueue();
        queue->setTimed(true);
        queue->write(*first, words);
        queue->copy(*first, 0, *second, 0, first->bytes());
        queue->zero(*second, 40, 8);
        queue->launch(Launch::over("writePattern", count - 1), {*second, count - 1, 3U});

        words = queue->read<std::uint32_t>(*second, count);
        QCOMPARE(words[9], 14U + 27U);
        QCOMPARE(words[11], 33U);
        QCOMPARE(words[999], 1004U + 2997U);
        QCOMPARE(words[1000], 1005U);
        const std::vector<KernelTime> times = queue->takeTimes();
        QCOMPARE(times.size(), 1U);
        QCOMPARE(times[0].kernel, "writePattern");
        QVERIFY(times[0].milliseconds > 0);
    }

    void tooMuchMemoryIsRefusedWithFigures_data() { test::addDeviceRows(); }
    void tooMuchMemoryIsRefusedWithFigures()
    {
        OPEN_DEVICE(device, Precision::Any);
        VERIFY_CONTAINS(test::errorOf([&] { device->allocate(4ULL << 40); }), "4.00 TiB");
    }

    void everyBackendIsListedAndUnusableOnesSayWhy()
    {
        QSet<QString> backends;
        for (const DeviceInfo &info : listDevices()) {
            backends.insert(info.backend);
            QVERIFY(info.isUsable || !info.reason.isEmpty());
        }
        QCOMPARE(backends, QSet<QString>({"cpu", "cuda", "opencl"}));
    }

    void aNamedDeviceThatIsMissingIsAnError()
    {
        VERIFY_CONTAINS(test::errorOf([] { test::openTestDevice("cuda:99", Precision::Any); }),
                        "cuda:99");
    }
};

REGISTER_TEST(DeviceTest)
#include "device_test.moc"

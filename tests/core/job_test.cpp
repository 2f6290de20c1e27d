#include "core/base/latest.h"
#include "core/base/pool.h"
#include "tests/support/test.h"

#include <list>
#include <semaphore>
#include <thread>

using namespace tellurion;

class JobTest : public QObject {
    Q_OBJECT

private slots:
    void aJobGivesItsResultAndWarningsAndWakesOnce()
    {
        std::atomic<int> wakes = 0;
        Task waiter;
        {
            Job<int> job(
                [](Task &task) {
                    task.warn("odd");
                    return 7;
                },
                [&] { ++wakes; });
            QCOMPARE(job.take(waiter), 7);
        }
        QCOMPARE(wakes, 1);
        QCOMPARE(waiter.warnings(), {"odd"});
    }

    void anyExceptionBecomesAnError()
    {
        Job<> hungry([](Task &) { throw std::bad_alloc(); });
        Job<> wrong([](Task &) { throw std::logic_error("wrong"); });
        VERIFY_CONTAINS(test::errorOf([&] { hungry.take(); }), "not enough memory");
        QCOMPARE(test::errorOf([&] { wrong.take(); }), "wrong");
        QVERIFY(hungry.isDone());
    }

    void destroyingAJobCancelsItAndWaits()
    {
        bool hasEnded = false;
        {
            const Job<> job([&](Task &task) {
                while (!task.isCancelled())
                    std::this_thread::yield();
                hasEnded = true;
            });
        }
        QVERIFY(hasEnded);
    }

    void jobsNeverWaitForAThread()
    {
        constexpr int count = 40;
        std::atomic<int> running = 0;
        std::list<Job<>> jobs;
        for (int i = 0; i < count; ++i) {
            jobs.emplace_back([&](Task &) {
                for (++running; running < count;)
                    std::this_thread::yield();
            });
        }
        for (Job<> &job : jobs)
            job.take();
        QCOMPARE(running, count);
    }

    void theLatestPolicySkipsToTheLastQuestion()
    {
        std::binary_semaphore started(0);
        std::vector<int> worked;
        Latest<int, int> latest(
            [&](int question, Task &task) {
                worked.push_back(question);
                if (question == 1)
                    started.release();
                while (question == 1)
                    task.throwIfCancelled();
                if (question == 5)
                    throw Error("no");
                return 10 * question;
            },
            {});
        Task task;
        latest.ask(1);
        started.acquire();
        latest.ask(2);
        latest.ask(3, Superseded::Cancel);
        latest.wait(task);
        const auto third = latest.answer();
        latest.ask(3);
        QVERIFY(!latest.isBusy());
        latest.ask(5);
        latest.wait(task);
        QCOMPARE(third->result, 30);
        QCOMPARE(latest.answer()->failure, "no");
        QCOMPARE(worked, std::vector({1, 3, 5}));
    }

    void aPoolReusesOnlyWhatNobodyHolds()
    {
        Pool<int> pool;
        int made = 0;
        const auto make = [&] { return std::make_unique<int>(++made); };
        std::shared_ptr<int> first = pool.take(make);
        QCOMPARE(*pool.take(make), 2);
        QCOMPARE(*pool.take(make), 2);
        QCOMPARE(*first, 1);
    }
};

REGISTER_TEST(JobTest)
#include "job_test.moc"

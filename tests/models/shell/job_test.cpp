#include "../fixtures.hpp"

#include <models/shell/job.hpp>

#include <QSemaphore>
#include <QSignalSpy>

using namespace sample;

namespace {

SlicedWork countForEver(int& count) {
    for (;; ++count) {
        co_yield SlicedWork::stride;
    }
}

SlicedWork failAfterAStep() {
    co_yield SlicedWork::stride;
    throw oecs::Error("torn");
}

} // namespace

class JobTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void workRunsOnAnotherThreadAndFinishesOnThisOne() {
        QSemaphore seen;
        QList<QThread*> threads;
        Job job(nullptr);
        job.start([&](const Job::Progress& progress) {
            progress(0.5);
            (void)seen.tryAcquire(1, 60'000);
            return [&, worker = QThread::currentThread()] { threads << worker << QThread::currentThread(); };
        });
        QTRY_COMPARE_WITH_TIMEOUT(job.progress(), 0.5, 60'000);
        QVERIFY(job.isBusy());
        seen.release();
        QVERIFY(finishes(&job));
        QCOMPARE(threads.size(), 2);
        QVERIFY(threads[0] != thread());
        QCOMPARE(threads[1], thread());
    }

    void newWorkStopsTheOldAndOnlyItFinishes() {
        QString finished;
        Job job(nullptr);
        job.start([&](const Job::Progress& progress) {
            while (progress(0)) {
                QThread::msleep(1);
            }
            return [&] { finished += "old"; };
        });
        job.start([&](const Job::Progress&) { return [&] { finished += "new"; }; });
        QVERIFY(finishes(&job));
        QCOMPARE(finished, "new");
    }

    void workThatIsCancelledAfterItsThreadHasEndedDoesNotFinish() {
        QThreadPool pool;
        QObject receiver;
        QString finished;
        const auto start = [&](const char* name) {
            const auto work = [&, name](const Job::Progress&) { return [&, name] { finished += name; }; };
            return runOnThread(pool, &receiver, std::identity(), work);
        };
        QFuture<void> cancelled = start("cancelled");
        start("kept");
        pool.waitForDone();
        cancelled.cancel();
        QTRY_VERIFY(receiver.children().isEmpty());
        QCOMPARE(finished, "kept");
    }

    void slicedWorkLeavesTheWindowItsTurnsAndEndsWhenCancelled() {
        int count = 0;
        Job job(nullptr);
        job.start(countForEver(count));
        QCOMPARE(count, 0);
        QTRY_VERIFY(count > 0);
        job.cancel();
        const int last = count;
        QCoreApplication::processEvents();
        QCOMPARE(count, last);
        QVERIFY(!job.isBusy());
    }

    void whatEitherKindOfWorkThrowsIsReported() {
        Job job(nullptr);
        const QSignalSpy failures(&job, &Job::failed);
        job.start([](const Job::Progress&) -> Job::Finish { throw oecs::Error("full"); });
        QVERIFY(finishes(&job));
        job.start(failAfterAStep());
        QVERIFY(finishes(&job));
        QCOMPARE(QList<QVariantList>(failures), (QList<QVariantList>{{"full"}, {"torn"}}));
    }
};

OECS_TEST_CLASS(JobTest);
#include "job_test.moc"

#pragma once

#include <QProcess>

#include <csignal>
#include <stdexcept>

/// The example game, in a process of its own.
class Fountain {
public:
    Fountain() {
        process_.start(OECS_FOUNTAIN, {});
        if (!process_.waitForReadyRead(patience)) {
            throw std::runtime_error("the game did not start");
        }
        id = QString("fountain@%1").arg(process_.processId());
    }
    Fountain(const Fountain&) = delete;
    Fountain& operator=(const Fountain&) = delete;
    ~Fountain() { kill(); }

    void signal(int number) const { ::kill(static_cast<pid_t>(process_.processId()), number); }
    void kill() {
        process_.kill();
        process_.waitForFinished(patience);
    }

    QString id;

private:
    static constexpr int patience = 60'000;

    QProcess process_;
};

#pragma once

#include "core/io/hdf5/hdf5.h"
#include "tests/support/test.h"

#include <QTemporaryDir>

namespace tellurion::test {

/// Runs `tellurion measure`, and reads what it writes into a folder of its own.
class MeasureCommand {
protected:
    QString path(const QString &name) const { return m_folder.filePath(name); }

    static QJsonDocument measure(const QStringList &arguments)
    {
        const ProgramResult result = runProgram(QStringList{"measure", "--json"} + arguments);
        if (result.status != 0)
            qWarning() << result.errors;
        return result.json();
    }

    static std::vector<float> valuesOf(const QString &file, const QString &dataset)
    {
        return hdf5::readArray<float>(hdf5::open(hdf5::openFile(file), dataset), 1 << 24);
    }

    QTemporaryDir m_folder;
};

} // namespace tellurion::test

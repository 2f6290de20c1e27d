#pragma once

#include "core/io/grids/variable.h"
#include "core/io/hdf5/hdf5.h"

namespace tellurion {

/// The members of a compound dataset that hold one number each. None for any other object.
QStringList numericFieldsOf(hid_t object);

/// The datasets of an HDF5 or netCDF-4 file, and as /dataset/field the fields of compound ones.
/// A Variable keeps the file open.
class Hdf5Variables : public VariableFile {
public:
    explicit Hdf5Variables(hdf5::Handle file) : m_file(std::move(file)) {}

    std::optional<Variable> variable(const QString &path) const override;
    Attributes attributesOf(const QString &path) const override;
    QString targetOf(const QString &path) const override;
    QString identityOf(const QString &path) const override;
    QStringList fieldsOf(const QString &path) const override;
    QString textOf(const QString &path) const override;
    QStringList namesIn(const QString &groupPath) const override;
    std::function<std::unique_ptr<VariableFile>()> opener() const override;

private:
    hdf5::Handle find(const QString &path) const;

    hdf5::Handle m_file;
};

} // namespace tellurion

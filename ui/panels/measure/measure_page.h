#pragma once

#include "core/base/limits.h"

#include "core/base/limits.h"
#include "core/geodata/vectors.h"
#include "ui/models/models.h"
#include "ui/render/analysis/result_style.h"

#include <QWidget>

class QBoxLayout;
class QComboBox;
class QDoubleSpinBox;
class QLabel;
class QProgressBar;
class QPushButton;
class QTimer;

namespace tellurion {

class Workspace;

/// One tab of the Measure dock. While it can be seen, it refreshes after each edit and each result.
class MeasurePage : public QWidget {
public:
    explicit MeasurePage(Workspace &workspace);

protected:
    virtual void refresh() = 0;

    Workspace &workspace() const { return m_workspace; }
    const Measurements &measurements() const;
    const Models &models() const;
    void edit(const std::function<void(Measurements &)> &change) const;

    QBoxLayout *column() const { return m_column; }
    void addRow(std::initializer_list<QWidget *> widgets) const;
    /// A line or two of plain text: a hint, the result, or why there is none.
    QLabel *status() const { return m_status; }
    static QPushButton *createButton(const QString &label, const QString &name, const QString &tip);
    /// Lists, after `none`, the scene's vectors that have parts of this kind, with their ids as
    /// data.
    void listVectors(QComboBox *box, const QString &none, Vectors::Kind kind, int chosen) const;
    /// Asks for a path, and has `write` fill it.
    void save(const QString &title, const QString &suggestedName, const QString &filters,
              const std::function<void(const QString &path)> &write);

private:
    void showEvent(QShowEvent *event) override;

    Workspace &m_workspace;
    QBoxLayout *m_column;
    QLabel *m_status;
};

/// A page whose measurement is a grid over the terrain.
class MapPage : public MeasurePage {
public:
    /// `noun` starts the object names of its widgets, and names its exported file.
    MapPage(Workspace &workspace, Measurements::Map kind, QString noun);

protected:
    bool isOn() const { return measurements().map == m_kind; }
    /// The latest answer, if it is of this page's kind and the page is on.
    const ResultMap *result() const;

    /// A button that is down while the overlay is on. `prepare` runs in the edit that turns it on.
    QPushButton *createSwitch(const QString &label, const QString &tip,
                              const std::function<void(Scene &)> &prepare);
    /// Buttons that draw and clear the region.
    void addRegionRow();
    QDoubleSpinBox *createMetresBox(const QString &name, const Limits &limits, const QString &tip,
                                    const std::function<void(Measurements &, double)> &set);
    /// Leaves a box alone while the user types in it.
    static void showValue(QDoubleSpinBox *box, double value);
    /// The status, the progress and the button that exports the grid.
    void addFooter();
    /// Shows `text` unless there is a failure to show.
    void refreshFooter(const QString &text);

private:
    void exportGrid();
    void refreshProgress();

    Measurements::Map m_kind;
    QString m_noun;
    QPushButton *m_switch = nullptr;
    QPushButton *m_clearRegion = nullptr;
    QPushButton *m_export = nullptr;
    QProgressBar *m_progress = nullptr;
    QTimer *m_progressTimer = nullptr;
};

MeasurePage *createProfilePage(Workspace &workspace);
MeasurePage *createDifferencePage(Workspace &workspace);
MeasurePage *createViewshedPage(Workspace &workspace);
MeasurePage *createSunHoursPage(Workspace &workspace);
MeasurePage *createSitePage(Workspace &workspace);
MeasurePage *createDerivePage(Workspace &workspace);

} // namespace tellurion

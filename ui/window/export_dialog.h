#pragma once

#include "ui/export/film.h"
#include "ui/workspace/workspace.h"

#include <QComboBox>
#include <QDialog>

class QCheckBox;
class QComboBox;
class QDoubleSpinBox;
class QLabel;
class QLineEdit;
class QSpinBox;

namespace tellurion {

/// Asks how to export the active view, and on acceptance does so in the background, through the
/// same code as `render`.
class ExportDialog : public QDialog {
public:
    /// With `isFilm`, it starts out with a video through the viewpoints.
    ExportDialog(Workspace &workspace, QSize viewPixels, bool isFilm, QWidget *parent);
    ~ExportDialog() override;

    void accept() override;

private:
    QLayout *createFileRow();
    QLayout *createSizeRow();
    QLayout *createPaperRow();
    QWidget *createMotionGroup();
    /// Throws Error if the date cannot be read.
    Film film() const;
    Scene scene() const;
    void followShape();
    void drawPreview();

    Workspace &m_workspace;
    QComboBox *m_kind;
    QLineEdit *m_path;
    QSpinBox *m_width;
    QSpinBox *m_height;
    QCheckBox *m_isForPaper;
    QSpinBox *m_paperWidth;
    QSpinBox *m_paperHeight;
    QSpinBox *m_dpi;
    QComboBox *m_background;
    QComboBox *m_panels;
    QSpinBox *m_frames;
    QLineEdit *m_lastDate;
    QDoubleSpinBox *m_turn;
    QCheckBox *m_viewpoints;
    QLabel *m_problem;
    QSize m_viewPixels;
    QCheckBox *m_keepsShape;
    QLabel *m_preview;
    Delay m_previewSoon{*this, 250, [this] { drawPreview(); }};
};

/// Draws the active view at full quality in the background, and puts it on the clipboard.
void copyFrame(Workspace &workspace, QSize size);

} // namespace tellurion

#pragma once

#include <QBoxLayout>
#include <QLabel>
#include <QWidget>

namespace tellurion {

class Workspace;

/// One tab of the inspector. It is made for one dataset, or for the active view if that is 0.
class InspectorPage : public QWidget {
public:
    /// Shows the workspace as it is now. The dataset is still in the scene.
    virtual void refresh() = 0;
};

/// The form that follows from an operation's declaration, with its figures.
InspectorPage *createRecipePage(Workspace &workspace, int dataset);
/// The settings that bear on it.
InspectorPage *createStylePage(Workspace &workspace, int dataset);
InspectorPage *createInfoPage(Workspace &workspace, int dataset);

} // namespace tellurion

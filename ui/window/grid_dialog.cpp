#include "ui/window/grid_dialog.h"

#include "ui/widgets/controls.h"

#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFileInfo>
#include <QHeaderView>
#include <QPushButton>
#include <QRegularExpression>
#include <QTreeWidget>

namespace tellurion {
namespace {

enum GridRole { LeftOut, AsTerrain, AsValues };

/// The first whose name is one that heights usually have, or else the end.
std::size_t likeliestTerrain(const std::vector<SeveralGrids::Choice> &choices)
{
    static const QRegularExpression heights(
        "/(z|h|dem|topo|topography|elevation|height|surface|usurf|orog)$",
        QRegularExpression::CaseInsensitiveOption);
    const auto found = std::ranges::find_if(choices, [](const SeveralGrids::Choice &choice) {
        return choice.argument.contains(heights);
    });
    return std::size_t(found - choices.begin());
}

} // namespace

std::vector<FileRequest> askForGrids(QWidget *parent, const FileRequest &request,
                                     const SeveralGrids &several, bool hasTerrain)
{
    const std::vector<SeveralGrids::Choice> &choices = several.choices();
    QDialog dialog(parent);
    dialog.setWindowTitle("Grids of " + QFileInfo(pathOfArgument(request.argument)).fileName());
    auto *list = new QTreeWidget;
    list->setAccessibleName("Grids of the file");
    list->setHeaderLabels({"Open as", "Grid", "What it holds"});
    list->setRootIsDecorated(false);
    list->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    QDialogButtonBox *buttons =
        createDialogButtons(dialog, QDialogButtonBox::Open | QDialogButtonBox::Cancel);
    QList<QComboBox *> roles;
    for (const SeveralGrids::Choice &choice : choices) {
        QComboBox *role = roles.emplace_back(new QComboBox);
        role->setAccessibleName("Open " + choice.label + " as");
        role->setObjectName(choice.argument.mid(pathOfArgument(choice.argument).size() + 1));
        role->addItems({"—", "Terrain", "Values"});
        list->setItemWidget(new QTreeWidgetItem(list, {{}, choice.label, choice.title}), 0, role);
        QObject::connect(role, &QComboBox::currentIndexChanged, &dialog, [&] {
            buttons->button(QDialogButtonBox::Open)
                ->setEnabled(std::ranges::any_of(
                    roles, [](const QComboBox *one) { return one->currentIndex() != LeftOut; }));
        });
    }
    buttons->button(QDialogButtonBox::Open)->setEnabled(false);
    if (const std::size_t likeliest = likeliestTerrain(choices);
        !hasTerrain && likeliest < choices.size())
        roles[qsizetype(likeliest)]->setCurrentIndex(AsTerrain);
    dialog.setLayout(createColumn({list, buttons}));
    dialog.resize(640, std::min(160 + 28 * int(choices.size()), 600));

    std::vector<FileRequest> requests;
    if (dialog.exec() != QDialog::Accepted)
        return requests;
    for (const GridRole role : {AsTerrain, AsValues}) {
        for (qsizetype i = 0; i < roles.size(); ++i) {
            if (roles[i]->currentIndex() != role)
                continue;
            FileRequest &chosen = requests.emplace_back(request);
            chosen.argument = choices[i].argument;
            chosen.overrides.remove("as");
            if (role == AsValues)
                chosen.overrides.insert("as", "values");
        }
    }
    return requests;
}

} // namespace tellurion

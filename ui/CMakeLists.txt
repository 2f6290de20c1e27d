# The models and the renderer are libraries of their own, so that they cannot come to need a widget.
file(GLOB sources CONFIGURE_DEPENDS models/*.cpp)
add_library(tellurion_models STATIC ${sources})
target_link_libraries(tellurion_models PUBLIC tellurion_operations)
tellurion_configure(tellurion_models <QStringList> <QMap> <QJsonObject>)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS render/*.cpp export/*.cpp)
add_library(tellurion_render STATIC ${sources})
target_link_libraries(tellurion_render PUBLIC tellurion_models Qt6::Gui PRIVATE OpenGL::EGL xcb)
tellurion_configure(tellurion_render <QImage> <QPainter> <QMap>)
tellurion_gather(tellurion_render FUNCTION allPassKinds TYPE PassKind
                 HEADER ui/render/render_pass.h PATTERN render/*_pass.cpp)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
list(FILTER sources EXCLUDE REGEX "/ui/(models|render|export)/")
add_library(tellurion_ui STATIC ${sources})
set_target_properties(tellurion_ui PROPERTIES AUTOMOC ON)
target_link_libraries(tellurion_ui
    PUBLIC tellurion_render Qt6::Widgets Qt6::OpenGLWidgets)
# Widgets only wire things together, and -O1 builds them in two thirds of the time.
target_compile_options(tellurion_ui PRIVATE $<$<CONFIG:Release>:-O1>)
tellurion_configure(tellurion_ui <QWidget> <QPainter> <QLabel> <QPushButton> <QFormLayout>
                    <QComboBox> <QDialog> <QTimer>)
tellurion_gather(tellurion_ui FUNCTION allPanels TYPE Panel
                 HEADER ui/panels/panel.h PATTERN panels/*_panel.cpp)

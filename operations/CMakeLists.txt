file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(tellurion_operations STATIC ${sources})
target_link_libraries(tellurion_operations PUBLIC tellurion_backends)
tellurion_configure(tellurion_operations <QStringList> <QMap> <QJsonObject>)
tellurion_gather(tellurion_operations FUNCTION libraryOperations TYPE OperationMaker
                 HEADER operations/operation.h PATTERN *_operation.cpp)

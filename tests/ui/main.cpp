#include "tests/support/test.h"
#include "ui/render/gl_context.h"

#include <QApplication>

int main(int argc, char **argv)
{
    tellurion::GlContext::prepareApplication();
    const QApplication application(argc, argv);
    return tellurion::test::runAll();
}

#pragma once

#include "core/io/reading/load_context.h"

/// A made-up valley glacier that thins from 2000 to 2020: the samples that no file holds.
namespace tellurion {

/// "sample:glacier-2000" and so on.
QStringList glacierSampleNames();

/// False if the request names none of those.
bool loadGlacierSample(LoadContext &context, LoadedFile &loaded);

} // namespace tellurion

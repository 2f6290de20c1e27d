#include "app/gdal_helper/requests.h"

#include <algorithm>
#include <cmath>

namespace tellurion::helper {
namespace {

/// What a band of integers says is its greatest value, by its number of bits; else 0.
float statedFullScale(GDALRasterBandH band)
{
    const char *text = GDALGetMetadataItem(band, "NBITS", "IMAGE_STRUCTURE");
    const int bits =
        text ? QByteArray(text).toInt() : 8 * int(GDALGetRasterDataType(band) == GDT_Byte);
    return bits > 0 && bits <= 8 ? std::ldexp(1.0F, bits) - 1 : 0;
}

/// The least of the usual full scales that holds a value.
float usualFullScale(float greatest)
{
    return greatest <= 1 ? 1 : greatest <= 255 ? 255 : 65535;
}

std::uint8_t byteOf(float share)
{
    return share > 0 ? std::uint8_t(std::min(share, 1.0F) * 255 + 0.5F) : 0;
}

} // namespace

RgbaBands::RgbaBands(GDALDatasetH image) : m_image(image)
{
    chooseBands();
    for (int i = 0; i < m_colours; ++i) {
        GDALRasterBandH band = GDALGetRasterBand(image, m_bands[i]);
        int hasNodata = 0;
        const double nodata = GDALGetRasterNoDataValue(band, &hasNodata);
        m_nodata.at(i) = hasNodata != 0 ? float(nodata) : NAN;
    }
    GDALRasterBandH first = GDALGetRasterBand(image, m_bands[0]);
    if (const int flags = GDALGetMaskFlags(first);
        flags != GMF_ALL_VALID && flags != GMF_NODATA && (flags & GMF_ALPHA) == 0)
        m_mask = GDALGetMaskBand(first);
    if (GDALColorTableH table = m_colours == 1 ? GDALGetRasterColorTable(first) : nullptr) {
        m_palette.resize(GDALGetColorEntryCount(table));
        for (int i = 0; i < std::ssize(m_palette); ++i)
            GDALGetColorEntryAsRGB(table, i, &m_palette[i]);
    }
    chooseScales();
}

/// Bands that state no colour take the colours that are left, in their order.
void RgbaBands::chooseBands()
{
    std::array<int, 3> stated{};
    std::vector<int> others;
    int alpha = 0;
    for (int number = 1; number <= GDALGetRasterCount(m_image); ++number) {
        const GDALColorInterp colour =
            GDALGetRasterColorInterpretation(GDALGetRasterBand(m_image, number));
        if (colour == GCI_AlphaBand && alpha == 0 && GDALGetRasterCount(m_image) > 1)
            alpha = number;
        else if (colour >= GCI_RedBand && colour <= GCI_BlueBand
                 && stated.at(colour - GCI_RedBand) == 0)
            stated.at(colour - GCI_RedBand) = number;
        else
            others.push_back(number);
    }
    std::size_t taken = 0;
    for (const int number : stated) {
        if (number != 0 || taken < others.size())
            m_bands.push_back(number != 0 ? number : others[taken++]);
    }
    if (m_bands.empty())
        throw Failure("the image has no band.");
    if (m_bands.size() < 3 || GDALGetRasterColorTable(GDALGetRasterBand(m_image, m_bands[0])))
        m_bands.resize(1);
    m_colours = int(m_bands.size());
    if (alpha != 0)
        m_bands.push_back(alpha);
}

/// Colours that reach the upper half of a usual scale are on it. Others, such as a satellite's
/// counts, are stretched, all by one factor.
void RgbaBands::chooseScales()
{
    const bool hasAlpha = std::ssize(m_bands) > m_colours;
    m_white = m_palette.empty() ? statedFullScale(GDALGetRasterBand(m_image, m_bands[0])) : 1;
    m_opaque = hasAlpha ? statedFullScale(GDALGetRasterBand(m_image, m_bands.back())) : 1;
    if (m_white > 0 && m_opaque > 0)
        return;
    constexpr int mostSamples = 1024;
    const std::array whole{0, 0, GDALGetRasterXSize(m_image), GDALGetRasterYSize(m_image)};
    float low = HUGE_VALF;
    float high = -HUGE_VALF;
    float mostAlpha = 0;
    forPixels(whole, std::min(whole[2], mostSamples), std::min(whole[3], mostSamples),
              [&](std::size_t, const float *samples, float alpha) {
                  low = std::min(low, *std::min_element(samples, samples + m_colours));
                  high = std::max(high, *std::max_element(samples, samples + m_colours));
                  mostAlpha = std::max(mostAlpha, alpha);
              });
    if (m_opaque == 0)
        m_opaque = GDALGetRasterDataType(GDALGetRasterBand(m_image, m_bands.back())) == GDT_Int16
                           && mostAlpha > 255
                       ? 32767
                       : usualFullScale(mostAlpha);
    if (m_white > 0)
        return;
    m_white = usualFullScale(high);
    if (low < high && (low < 0 || high > m_white || high <= m_white / 2)) {
        m_black = low;
        m_white = high;
    }
}

void RgbaBands::forPixels(const std::array<int, 4> &window, int columns, int rows,
                          const auto &visit)
{
    const std::size_t count = std::size_t(columns) * rows;
    const int bands = int(m_bands.size());
    const GSpacing pixelBytes = bands * GSpacing(sizeof(float));
    const auto [left, top, width, height] = window;
    std::vector<float> samples(count * bands);
    std::vector<GByte> mask(m_mask ? count : 0);
    CPLErrorReset();
    if (GDALDatasetRasterIOEx(m_image, GF_Read, left, top, width, height, samples.data(), columns,
                              rows, GDT_Float32, bands, m_bands.data(), pixelBytes,
                              pixelBytes * columns, sizeof(float), nullptr)
            != CE_None
        || (m_mask
            && GDALRasterIO(m_mask, GF_Read, left, top, width, height, mask.data(), columns, rows,
                            GDT_Byte, 0, 0)
                   != CE_None)
        || CPLGetLastErrorType() >= CE_Failure)
        throw Failure::withCause("the image is damaged or incomplete");
    for (std::size_t i = 0; i < count; ++i) {
        const float *pixel = &samples[i * bands];
        const float alpha = bands > m_colours ? pixel[m_colours] : 1;
        // Only where all colours are nodata: snow is not missing for its full red.
        if (alpha > 0 && (!m_mask || mask[i] != 0)
            && !std::equal(pixel, pixel + m_colours, m_nodata.begin())
            && std::all_of(pixel, pixel + m_colours, [](float v) { return std::isfinite(v); }))
            visit(i, pixel, alpha);
    }
}

QByteArray RgbaBands::read(const std::array<int, 4> &window)
{
    QByteArray bytes(qsizetype(4) * window[2] * window[3], '\0');
    auto *pixels = reinterpret_cast<std::array<std::uint8_t, 4> *>(bytes.data());
    const float perValue = 1 / (m_white - m_black);
    forPixels(window, window[2], window[3], [&](std::size_t i, const float *samples, float alpha) {
        const auto colour = [&](int k) {
            return byteOf((samples[m_colours == 3 ? k : 0] - m_black) * perValue);
        };
        if (m_palette.empty()) {
            pixels[i] = {colour(0), colour(1), colour(2), byteOf(alpha / m_opaque)};
        } else if (*samples >= 0 && *samples < float(m_palette.size())) {
            const GDALColorEntry &entry = m_palette[std::size_t(*samples)];
            pixels[i] = {std::uint8_t(entry.c1), std::uint8_t(entry.c2), std::uint8_t(entry.c3),
                         byteOf(alpha / m_opaque * float(entry.c4) / 255)};
        }
    });
    return bytes;
}

} // namespace tellurion::helper

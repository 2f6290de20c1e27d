#include "core/io/bodies/naif_names.h"

#include "core/orbits/identity.h"

#include <QStringList>

#include <map>

namespace tellurion {

QString naifName(int id)
{
    // Each planet's moons, from its first.
    static const std::map<int, QString> moons{
        {4, "Phobos Deimos"},
        {5, "Io Europa Ganymede Callisto Amalthea Himalia Elara Pasiphae Sinope Lysithea Carme "
            "Ananke Leda Thebe Adrastea Metis"},
        {6, "Mimas Enceladus Tethys Dione Rhea Titan Hyperion Iapetus Phoebe Janus Epimetheus "
            "Helene Telesto Calypso Atlas Prometheus Pandora Pan"},
        {7, "Ariel Umbriel Titania Oberon Miranda Cordelia Ophelia Bianca Cressida Desdemona "
            "Juliet Portia Rosalind Belinda Puck"},
        {8, "Triton Nereid Naiad Thalassa Despina Galatea Larissa Proteus"},
        {9, "Charon Nix Hydra Kerberos Styx"}};
    static const std::map<int, QString> spacecraft{{-21, "SOHO"},
                                                   {-23, "Pioneer 10"},
                                                   {-24, "Pioneer 11"},
                                                   {-28, "JUICE"},
                                                   {-31, "Voyager 1"},
                                                   {-32, "Voyager 2"},
                                                   {-37, "Hayabusa 2"},
                                                   {-41, "Mars Express"},
                                                   {-48, "Hubble"},
                                                   {-49, "Lucy"},
                                                   {-53, "Mars Odyssey"},
                                                   {-55, "Ulysses"},
                                                   {-61, "Juno"},
                                                   {-64, "OSIRIS-REx"},
                                                   {-74, "MRO"},
                                                   {-77, "Galileo"},
                                                   {-79, "Spitzer"},
                                                   {-82, "Cassini"},
                                                   {-85, "LRO"},
                                                   {-96, "Parker Solar Probe"},
                                                   {-98, "New Horizons"},
                                                   {-121, "BepiColombo"},
                                                   {-144, "Solar Orbiter"},
                                                   {-159, "Europa Clipper"},
                                                   {-170, "JWST"},
                                                   {-202, "MAVEN"},
                                                   {-203, "Dawn"},
                                                   {-226, "Rosetta"},
                                                   {-227, "Kepler"},
                                                   {-236, "MESSENGER"}};
    if (spacecraft.contains(id))
        return spacecraft.at(id);
    if (const QString moon = moons.contains(id / 100)
                                 ? moons.at(id / 100).split(' ').value(id % 100 - 1)
                                 : QString();
        !moon.isEmpty())
        return moon;
    const Identity identity = Identity::ofNaifId(id);
    return identity.kind == Identity::Kind::MinorPlanet && identity.number > 0
               ? QString("(%1)").arg(identity.number)
               : QString("NAIF %1").arg(id);
}

} // namespace tellurion
